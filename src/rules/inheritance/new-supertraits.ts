/** Where each trait is implemented apart: the types that implement one, and lack a supertrait that it gained. */

import type { SymbolChange } from "../../changes/patch.js";
import { describe } from "../../model/types.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { nominal } from "../../semantics/types/generics.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

/** The compiler implements these unasked. */
const AUTOMATIC = /^(Send|Sync|Sized|Unpin|Any|(Ref)?UnwindSafe|\?)$/;

const parentsOf = ({ hierarchy }: Resolver, type: CodeSymbol): string[] =>
  hierarchy.supertypes(nominal(type)).map((each) => describe(each).replace(/<.*/, ""));

export function* lackingSupertraits(
  context: Context,
  { kind, before, after, cause }: SymbolChange,
): Iterable<Proposal> {
  const { base, head, graph, patch } = context;
  if (kind !== "supertypes" || !before || after?.kind !== "interface" || !after.file.language.traits.importsTraits)
    return;
  const olds = parentsOf(base, before).map(
    (name) => graph.changesNamed(name, after.file.language)[0]?.after?.name ?? name,
  );
  const gained = parentsOf(head, after).filter((name) => !olds.includes(name) && !AUTOMATIC.test(name));
  const isBlanket = (each: CodeSymbol) => each.kind === "extension" && head.types.declared(each).kind === "variable";
  const isForAll = (name: string) =>
    (head.modules(after.file.language).implementationFiles?.(name) ?? []).some((path) =>
      head.file(path)?.symbols.some((each) => isBlanket(each) && parentsOf(head, each).includes(name)),
    );
  const owed = gained.filter((name) => !isForAll(name));
  for (const extension of owed.length > 0 ? graph.files.flatMap(({ symbols }) => symbols) : []) {
    const implementsIt = extension.kind === "extension" && parentsOf(head, extension).includes(after.name);
    const type = implementsIt ? head.hierarchy.extended(extension) : undefined;
    if (!type || type.isStandard || !/^(class|enum)$/.test(type.kind) || !patch.predecessorOf(type)) continue;
    const has = (name: string) =>
      parentsOf(head, type).includes(name) || type.declaration.form?.grants?.includes(`\`${name}\``);
    const lacking = owed.filter((name) => !has(name)).map((name) => `\`${name}\``);
    if (lacking.length === 0) continue;
    yield {
      path: extension.path,
      span: extension.declaration,
      message: `\`${type.name}\` does not implement ${lacking.join(", ")}, which \`${after.name}\` now asks for`,
      help: "implement or derive it",
      cause,
      doubt: unreachable("a macro or a dependency may implement it"),
      weight: 0.8,
    };
  }
}
