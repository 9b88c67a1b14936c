/** What a declaration or a header no longer offers though nothing names it, such as a derive. Only a compiler finds its users. */

import { unique } from "../base/collections.js";
import { carriedOver } from "../graph/carried-types.js";
import type { Unchecked } from "../model/report.js";
import type { Context } from "../rules/rule.js";
import type { Type } from "../semantics/names/binding.js";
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
  const { head, patch } = context;
  return typesAtRisk(context).flatMap((old) => {
    const heir = patch.successorOf(old);
    const aliased = heir?.kind === "alias" ? head.types.declared(heir) : undefined;
    const type = aliased?.kind === "named" ? aliased.symbol : heir;
    if (!type?.declaration.form || type.isStandard) return [];
    const kept = grantsOf(context, "head", type);
    // A type may implement a generic trait several times, so each that it keeps answers for only one.
    const isKept = (grant: string) => kept.includes(grant) && kept.splice(kept.indexOf(grant), 1).length > 0;
    const lost = grantsOf(context, "base", old).filter((grant) => !isKept(grant));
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

/** Each trait is written with its arguments, as the head has them. One that is gone is missed by its name. */
function grantsOf({ base, head, patch }: Context, side: "base" | "head", type: CodeSymbol): string[] {
  const { hierarchy, types } = side === "base" ? base : head;
  const isGone = (trait: Type) =>
    side === "base" && trait.kind === "named" && !trait.symbol.isStandard && !patch.successorOf(trait.symbol);
  const traits = hierarchy
    .supertypes(nominal(type))
    .filter((each) => each.kind === "opaque" || (each.kind === "named" && !isGone(each)))
    .map((each) => (side === "base" ? carriedOver(patch, each) : each))
    .map((each) =>
      type.file.language.traits.importsTraits || !("arguments" in each) ? each : { ...each, arguments: [] },
    );
  return [...(type.declaration.form?.grants ?? []), ...traits.map((each) => types.in(type.file).show(each))];
}
