/** A declaration that the patch left out of some builds, and the uses that every build still compiles. */

import { isNewlyGated } from "../../changes/differences.js";
import type { Use } from "../../graph/schema.js";
import { symbolsOf, viaOf } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

const FOR_TESTS = /#\[\s*cfg\s*\(\s*test\s*\)/;

export function gatedName({ head, patch }: Context, use: Use): Proposal | undefined {
  const { file, reference, binding, before } = use;
  const { isAlwaysBuilt } = head.modules(file.language);
  if (!isAlwaysBuilt || !before || reference.lenient || reference.usage === "module") return undefined;
  const gateOf = (symbol: CodeSymbol) =>
    patch.changesTo(symbol).find(({ kind, before }) => kind === "visibility" && before && isNewlyGated(before, symbol));
  const hasTwin = ({ file, name, declaration }: CodeSymbol) => file.named(name, declaration.scope).length > 1;
  const { after: gated, cause } = [...viaOf(binding), ...symbolsOf(binding)].map(gateOf).find(Boolean) ?? {};
  // A wildcard, a macro or another `impl` may give the other builds their own.
  const mayHaveStandIn = (symbol: CodeSymbol) =>
    hasTwin(symbol) ||
    symbolsOf(binding).length > 1 ||
    symbol.file.wildcardsIn(symbol.declaration.scope).some(({ isConditional }) => isConditional);
  if (!gated || !cause || mayHaveStandIn(gated) || !isAlwaysBuilt(file.path, reference.start, gated.path))
    return undefined;
  const attributes = gated.file.lines.slice({ start: gated.declaration.extent.start, end: gated.declaration.start });
  return {
    path: file.path,
    span: reference,
    message: `\`${reference.name}\` is now left out of some builds, and this is in all of them`,
    help: `put this under the same condition as ${gated.path}:${gated.line}`,
    cause,
    doubt: unproven(FOR_TESTS.test(attributes) ? undefined : "every build that is made may meet the condition"),
    weight: 0.8,
  };
}
