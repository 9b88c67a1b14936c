/** What a declaration or a header no longer offers though nothing names it, such as a derive. Only a compiler finds its users. */

import { unique } from "../base/collections.js";
import type { Unchecked } from "../model/report.js";
import type { Context } from "../rules/rule.js";
import type { Resolver } from "../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { nominal } from "../semantics/types/generics.js";

export const lostGrants = (context: Context): Unchecked[] => [...ofTypes(context), ...ofHeaders(context)];

const directivesOf = (file: SourceFile): string[] => [
  ...file.facts.wildcards.flatMap((each) => (each.exported && each.scope === 0 ? file.lines.slice(each) : [])),
  ...file.declaredIn(0).flatMap(({ kind, text }) => (kind === "import" && text.startsWith("using std::") ? text : [])),
];

/** A header's `using namespace` serves all that include it, and a dependency's namespace may hold any name. */
function ofHeaders({ head, patch, graph }: Context): Unchecked[] {
  return patch.files.flatMap(({ headPath: path = "" }) => {
    const file = head.file(path);
    const old = file?.language.traits.preprocessor ? graph.twinsOf(file)?.before : undefined;
    if (!file || !old) return [];
    const kept = directivesOf(file);
    const lost = directivesOf(old).find((text) => !kept.includes(text));
    if (!lost) return [];
    const lacksIt = (unit: string) => !patch.fileAtHead(unit) && !head.tree.text(unit)?.includes(lost);
    const reason = `the patch takes \`${lost}\` from this header, and the names in what includes it are not checked`;
    return head.modules(file.language).unitsWith?.(path).some(lacksIt)
      ? { path, line: patch.fileAtHead(path)?.diff.hunks[0]?.headStart, reason }
      : [];
  });
}

function ofTypes(context: Context): Unchecked[] {
  const { base, head, patch } = context;
  return typesAtRisk(context).flatMap((old) => {
    const heir = patch.successorOf(old);
    const aliased = heir?.kind === "alias" ? head.types.declared(heir) : undefined;
    const type = aliased?.kind === "named" ? aliased.symbol : heir;
    if (!type?.declaration.form || type.isStandard) return [];
    const kept = grantsOf(head, type, (trait) => trait);
    // A type may implement a generic trait several times, so each that it keeps answers for only one.
    const isKept = (grant: string) => kept.includes(grant) && kept.splice(kept.indexOf(grant), 1).length > 0;
    const lost = grantsOf(base, old, (trait) => patch.successorOf(trait)).filter((grant) => !isKept(grant));
    if (lost.length === 0) return [];
    const reason = `the patch takes ${unique(lost).join(", ")} from \`${type.name}\`, and what needs that is not followed`;
    return { path: type.path, line: type.line, reason };
  });
}

/** The types of the base whose own list got shorter, or that had an implementation on a line which the patch took. */
function typesAtRisk({ base, patch }: Context): CodeSymbol[] {
  const shortened = patch.symbols.flatMap(({ before, after }) =>
    before?.declaration.form?.grants?.some((grant) => !after?.declaration.form?.grants?.includes(grant)) ? before : [],
  );
  const extended = patch.files.flatMap(({ basePath, diff }) =>
    (basePath === undefined ? [] : (base.file(basePath)?.symbols ?? []))
      .filter(({ kind, declaration, line }) => kind === "extension" && declaration.supertypes && !diff.headLine(line))
      .flatMap((extension) => base.hierarchy.extended(extension) ?? []),
  );
  return unique([...shortened, ...extended]).filter(({ isStandard }) => !isStandard);
}

/** `inHead` gives a trait of the repository as the head has it. One that is gone is missed by its name. */
function grantsOf(
  { hierarchy }: Resolver,
  type: CodeSymbol,
  inHead: (trait: CodeSymbol) => CodeSymbol | undefined,
): string[] {
  const traits = hierarchy.supertypes(nominal(type)).flatMap((each) => {
    if (each.kind === "opaque") return each.name;
    return each.kind === "named" ? ((each.symbol.isStandard ? each.symbol : inHead(each.symbol))?.name ?? []) : [];
  });
  return [...(type.declaration.form?.grants ?? []), ...traits.map((name) => `\`${name}\``)];
}
