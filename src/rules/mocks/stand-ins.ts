/** What a test runs in the place of a function, where no type says that it does. */

import type { Span } from "../../base/text.js";
import { roleOf } from "../../config/roles.js";
import { hasFlag, type Parameter } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import type { Context } from "../rule.js";

export interface StandIn {
  path: string;
  span: Span;
  parameters: readonly Parameter[];
  /** Nothing where that cannot be told, or does not matter. */
  isAsync?: boolean;
}

const MARK_OF_A_FAKE = /^_?(Fake|Stub|Mock|Dummy)(?=[A-Z])|(?<=\w)(Fake|Stub|Mock)$/;

/** The methods of a name in the tests' classes that are named after a class and extend nothing, as `FakeStore`. */
export function fakesOf({ graph }: Context, { owner, name, file }: CodeSymbol): CodeSymbol[] {
  const { family, traits } = file.language;
  if (!owner?.name || !(traits.dynamic || traits.structuralTypes)) return [];
  const isFake = ({ name: own, declaration }: CodeSymbol) =>
    own !== owner.name && own.replace(MARK_OF_A_FAKE, "") === owner.name && !declaration.supertypes?.length;
  return graph.files
    .filter(({ path, language }) => language.family === family && roleOf(path, true) !== "code")
    .flatMap((test) => test.named(name))
    .filter((method) => method.kind === "method" && method.owner && isFake(method.owner));
}

export const asStandIn = ({ path, declaration, file }: CodeSymbol): StandIn => ({
  path,
  span: declaration,
  parameters: declaration.parameters ?? [],
  // Where any value can be awaited, a plain one serves.
  isAsync: file.language.typing.awaited ? undefined : hasFlag(declaration, "async"),
});
