/** Where files are included as text, the ways in which a build may supply a name that we no longer find. */

import { remember } from "../../base/collections.js";
import { folderOf, nameOf } from "../../base/paths.js";
import { contains, isDistinctive, occurrences, type Span } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { roleOf } from "../../config/roles.js";
import type { Graph } from "../../graph/graph.js";
import type { Resolved, Use } from "../../graph/schema.js";
import { isSourcePath } from "../../languages/index.js";
import { hasFlag, receiverOf } from "../../model/facts.js";
import { type Missing, symbolsOf, typeBehind } from "../../semantics/names/binding.js";
import { isOrIncludes } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import type { Context } from "../rule.js";
import { excusedByCondition, isIncludedForSomeBuilds } from "./c-conditions.js";
import { templateHolding } from "./c-hidden-meanings.js";

const LONGEST_COMMAND = 400;
const submoduleGains = new WeakMap<Context["patch"], boolean>();
const externalHeaders = new WeakMap<Graph, Use[]>();

export const SYSTEM_COPY = "the patch deleted a bundled library, and the system may have it";

export const wasBundled = ({ patch }: Context, path: string): boolean =>
  /(^|\/)(deps|dependencies|extern(als?)?|bundled|vendor|(third|3rd)[-_]?party)\/.*\.h(pp|h)?$/i.test(path) &&
  patch.headPathOf(path) === undefined;

/** What comes before a macro's name where a build defines it: in a header's template, a flag, autoconf, CMake or Meson. */
const BUILD_DEFINES =
  /(#\s*(cmakedefine(01)?|mesondefine|define|undef)\s+|[-/]D|AC_DEFINE\w*\(\s*\[?|_definitions\([^)]*|\.set\w*\(\s*')$/;

/** Whether a macro that a header no longer defines is a switch that the build sets, so that code may go on testing it. */
export function isBuildSwitch({ tree }: Resolver, { kind, name, file }: CodeSymbol): boolean {
  if (kind !== "macro" || !file.language.traits.preprocessor) return false;
  const isBuildFile = (path: string) => !isSourcePath(path) && roleOf(path, false) !== "docs";
  return [name, `D${name}`].some((word) =>
    tree.searchWhere(word, isBuildFile).some((path) => {
      const text = tree.text(path) ?? "";
      const before = ({ end }: Span) => text.slice(Math.max(0, end - LONGEST_COMMAND), end - name.length);
      return [...occurrences(text, word)].some((place) => BUILD_DEFINES.test(before(place)));
    }),
  );
}

/**
 * Whether a member that new code misses more likely means that we took the type of another build, scope or
 * specialisation: a number or a pointer, a stand-in for a system's type, or a template.
 */
export function mayHaveOtherType({ head }: Context, { file }: Use, { receiver }: Missing): boolean {
  if (!file.language.traits.preprocessor) return false;
  const type = typeBehind(receiver);
  if (!type) return receiver?.kind === "builtin";
  const isIncluded = type.file === file || head.modules(file.language).inclusions?.(file.path).has(type.path);
  // A `using namespace` may bring a dependency's type of the same name.
  const usesDependency = () =>
    file.facts.wildcards.some(({ scope, of }) => head.denote(file, scope, of).kind !== "declared");
  const isInOtherUnit = (type.file !== file && /\.c(c|pp|xx)?$/.test(type.path)) || (!isIncluded && usesDependency());
  const isTemplate = type.members.some(({ kind }) => kind === "type-parameter");
  const isStandIn = () => hasFlag(type.declaration, "tag") && isIncludedForSomeBuilds(head, file, type.path);
  return isInOtherUnit || isTemplate || hasFlag(type.declaration, "conditional") || isStandIn();
}

export const isPassedToConditionalMacro = ({ head }: Context, { file, reference: { start } }: Use): boolean =>
  file
    .referencesNear(start)
    .some(
      (callee) =>
        callee.call?.arguments.some((argument) => contains(argument, start)) &&
        symbolsOf(head.resolve(file, callee)).some(
          ({ kind, declaration }) => kind === "macro" && hasFlag(declaration, "conditional"),
        ),
    );

export function suppliedByBuild(
  context: Context,
  use: Use,
  before: Resolved,
  change: SymbolChange | undefined,
): string | undefined {
  if (isIgnoredByMacro(context, use)) return "the macro that it is passed to makes no use of it";
  if (change?.kind !== "renamed" && mayBePasted(use, before))
    return "a macro that is not expanded may paste it to another word";
  const byCondition = excusedByCondition(context, use, symbolsOf(before.binding), change);
  if (byCondition) return byCondition;
  const variant = buildVariant(context, use, before) ?? unseenVariant(context, use, before);
  if (variant) return `${variant.path} also declares it, and another build may use that`;
  if (change?.kind === "renamed") return undefined;
  if (receiverOf(use.file.facts, use.reference)?.templateArguments?.includes("$"))
    return "a specialisation of the template may supply it";
  const isForSomeBuilds = ({ declaration }: CodeSymbol) => hasFlag(declaration, "conditional");
  if (before.binding.kind === "declared" && before.binding.distant && before.binding.symbols.every(isForSomeBuilds))
    return "it stood in for a system's on some platforms, in a header that this file does not include";
  if (wasOutOfSight(context, use, before))
    return "this file includes only a system's headers, and may always have meant theirs";
  const headers = symbolsOf(before.binding).map(({ path }) => path);
  const template = templateHolding(context, use.reference.name, headers);
  if (template) return `${template} still has it, and the build may make the header from that`;
  const alternative = externalAlternative(context, before);
  if (alternative) return `the deleted header stood in for \`${alternative}\`, which may declare it`;
  return inUnseenNamespace(context, use) ?? stillDefined(context, use);
}

/** The call of a macro that only the build defines, and that may open a namespace around an offset. */
export const namespaceOpener = (head: Resolver, file: SourceFile, offset: number): Span | undefined =>
  file.facts.references.find(
    (each) =>
      each.start < offset &&
      each.name.includes("NAMESPACE") &&
      file.lines.positionAt(each.start).column === 1 &&
      head.resolve(file, each).kind !== "declared",
  );

/** An included header may declare the name in the namespace that such a macro opens. */
function inUnseenNamespace({ head, graph }: Context, { file, reference }: Use): string | undefined {
  const opener = reference.receiver ? undefined : namespaceOpener(head, file, reference.start);
  if (!opener) return undefined;
  const included = head.modules(file.language).ambientFiles?.(file.path, reference.name) ?? [];
  const home = graph.declarationsIn(included, reference.name).find(({ owner }) => owner?.kind === "namespace")?.owner;
  return home && `\`${file.lines.slice(opener)}\` may open the namespace \`${home.name}\`, which declares it`;
}

/** Whether a file that stands by itself was only taken to mean a function from some other folder. */
function wasOutOfSight({ head }: Context, { file, reference }: Use, { binding }: Resolved): boolean {
  const isElsewhere = ({ path, kind }: CodeSymbol) => kind === "function" && folderOf(path) !== folderOf(file.path);
  if (reference.receiver || binding.kind !== "declared" || !binding.distant || !binding.symbols.every(isElsewhere))
    return false;
  const includes = file.facts.references.filter(({ usage }) => usage === "module");
  return (
    includes.length > 0 &&
    includes.every((each) => each.name.startsWith("<") && head.resolve(file, each).kind === "external")
  );
}

/** Outside any function, such a macro is often given a function to register, and seldom a variable. */
const mayBePasted = ({ file, reference }: Use, { binding }: Resolved): boolean =>
  symbolsOf(binding).some(({ kind }) => kind === "variable") &&
  file.facts.unexpanded?.some((call) => contains(call, reference.start)) === true;

function isIgnoredByMacro({ head }: Context, { file, reference }: Use): boolean {
  return file.referencesNear(reference.start).some((callee) => {
    const position = callee.call?.arguments.findIndex((argument) => contains(argument, reference.start)) ?? -1;
    if (position < 0) return false;
    const macros = symbolsOf(head.resolve(file, callee));
    const ignores = ({ kind, declaration, text }: CodeSymbol) => {
      const parameter = kind === "macro" ? declaration.parameters?.[position] : undefined;
      return parameter?.passing === undefined && !!parameter && [...occurrences(text, parameter.name)].length === 1;
    };
    return macros.length > 0 && macros.every(ignores);
  });
}

/** The name lost its place in a header, and a source file still has it. */
function stillDefined({ head, graph }: Context, { file, reference }: Use): string | undefined {
  if (reference.receiver) return undefined;
  const isInMacro = file.symbols.some(
    ({ kind, declaration }) => kind === "macro" && contains(declaration.extent, reference.start),
  );
  const ignored = head
    .modules(file.language)
    .absentIncludes?.(file.path)
    .find((path) => head.tree.isIgnored(path));
  const header = roleOf(file.path, true) === "test" ? "a header generated for the tests" : ignored;
  if (!isInMacro && !header) return undefined;
  const remaining = graph.declarationsNamed(reference.name, file.language);
  const other = remaining.find(
    ({ isMember, owner }) => !isMember || (owner && hasFlag(owner.declaration, "transparent")),
  );
  if (isInMacro && other) return `${other.path} declares it, and the macro may be expanded only there`;
  const linked = remaining.find(
    ({ kind, declaration, file: { language } }) =>
      language.id === "c" &&
      kind === "function" &&
      declaration.visibility !== "file" &&
      !hasFlag(declaration, "prototype"),
  );
  return linked && header && `${linked.path} still defines it, and ${header} may declare it`;
}

const SYSTEM_HEADER = /^<((sys|net|netinet|arpa|linux)\/|[^/]*>)/;

const gainsSubmodule = ({ head, patch }: Context): boolean =>
  remember(submoduleGains, patch, () =>
    patch.files.some(({ basePath, headPath = "" }) => !basePath && head.tree.entries.get(headPath)?.isSubmodule),
  );

/** A header from outside the repository that the patch includes where a name was declared, or that is named after it. */
export function newExternalHeader(context: Context, use: Use, before: Resolved): string | undefined {
  const { patch, graph, head } = context;
  const { reference, file: user } = use;
  if (!user.language.traits.preprocessor) return undefined;
  const olds = symbolsOf(before.binding).filter(
    ({ isMember, isLocal, kind }) => !isLocal && (!isMember || kind === "enum-member"),
  );
  const homes = olds.map(({ path }) => patch.headPathOf(path));
  const names = olds.flatMap(({ owner, isMember }) => (isMember && owner?.name ? [owner.name] : [reference.name]));
  const added = remember(externalHeaders, graph, () =>
    graph.uses.filter((each) => each.reference.usage === "module" && each.binding.kind === "external" && !each.before),
  );
  // A header of our own was deleted, and a dependency's is included in its place.
  const standsIn = ({ path }: SourceFile, header: string) =>
    homes.includes(undefined) &&
    (!SYSTEM_HEADER.test(header) || gainsSubmodule(context)) &&
    isOrIncludes(head, user, path);
  return added.find(
    ({ file, reference: { name } }) =>
      name.includes(".") &&
      (homes.includes(file.path) ||
        standsIn(file, name) ||
        names.some((declared) => isDistinctive(declared) && name.includes(declared))),
  )?.reference.name;
}

/** The header from outside the repository that a branch included where its neighbour included one that is now deleted. */
function externalAlternative({ base, patch }: Context, { binding }: Resolved): string | undefined {
  const deleted = symbolsOf(binding).find(({ path }) => patch.headPathOf(path) === undefined)?.path;
  if (deleted === undefined) return undefined;
  for (const file of base.filesMentioning(base.tree.search(nameOf(deleted)), nameOf(deleted))) {
    const includes = file.facts.references.filter(({ usage }) => usage === "module");
    for (const [at, include] of includes.entries()) {
      const own = base.resolve(file, include);
      if (own.kind !== "module" || !own.module.files.includes(deleted)) continue;
      const isInOtherBranch = ({ start }: Span) => {
        const between = file.lines.slice({
          start: Math.min(start, include.start),
          end: Math.max(start, include.start),
        });
        return /#\s*el(se|if)/.test(between) && !/#\s*endif/.test(between);
      };
      const other = [includes[at - 1], includes[at + 1]].find(
        (each) => each && isInOtherBranch(each) && base.resolve(file, each).kind !== "module",
      );
      if (other) return file.lines.slice(other);
    }
  }
  return undefined;
}

/** Where the build chooses among headers, the one that the name resolved to may never have been the right one. */
function buildVariant(
  { head, patch, graph }: Context,
  { file, reference }: Use,
  before: Resolved,
): CodeSymbol | undefined {
  const olds = symbolsOf(before.binding).filter((old) => old.file !== before.file);
  const outermostOf = (symbol: CodeSymbol) => (symbol.isMember ? (symbol.owner ?? symbol) : symbol);
  const included = olds.flatMap(
    (old) => head.modules(file.language).ambientFiles?.(file.path, outermostOf(old).name) ?? [],
  );
  const namesakes = graph.declarationsIn(included, reference.name);
  return namesakes.find((other) => {
    const isSibling = (old: CodeSymbol) =>
      old.qualifiedName === other.qualifiedName && patch.headPathOf(old.path) !== other.path;
    return olds.some(isSibling) && !hasFlag(other.declaration, "out-of-line") && !hasFlag(other.declaration, "forward");
  });
}

/** The name resolved to one of several headers of one name, and a header that is reached in some other way has it too. */
function unseenVariant(
  { base, head, patch }: Context,
  { file, reference }: Use,
  before: Resolved,
): CodeSymbol | undefined {
  const isOneOfMany = ({ path }: CodeSymbol) =>
    folderOf(path) !== folderOf(before.file.path) && base.tree.filesNamed(nameOf(path)).length > 1;
  for (const old of symbolsOf(before.binding).filter(isOneOfMany)) {
    const modules = head.modules(file.language);
    const { name } = old.isMember ? (old.owner ?? old) : old;
    const twin = [
      ...(modules.ambientFiles?.(file.path, name) ?? []),
      ...(modules.distantFiles?.(file.path, name) ?? []),
    ]
      .filter((path) => path !== patch.headPathOf(old.path))
      .flatMap((path) => head.file(path)?.named(reference.name) ?? [])
      .find(({ qualifiedName }) => qualifiedName === old.qualifiedName);
    if (twin) return twin;
  }
  return undefined;
}
