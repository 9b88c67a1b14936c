/** What became of the declarations of a patch, and how a person would say it. */

import { contains } from "../base/text.js";
import { roleOf } from "../config/roles.js";
import { hasFlag, isData } from "../model/facts.js";
import type { Cause } from "../model/report.js";
import type { Resolver } from "../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { differences, isNewlyGated } from "./differences.js";
import { leavesLivingNamespace } from "./living-namespaces.js";
import type { Pairing } from "./pairing.js";
import type { FileChange, Patch, SymbolChange, SymbolChangeKind } from "./patch.js";
import { provedRenames } from "./same-body.js";

/** The declarations of a file that other code can come to depend on. */
export function reachableSymbols(file: SourceFile | undefined): CodeSymbol[] {
  const skipped = new Set(["import", "extension", "parameter", "type-parameter"]);
  return file?.symbols.filter((symbol) => !skipped.has(symbol.kind) && symbol.name !== "" && !symbol.isLocal) ?? [];
}

/** The file that now declares a type of the base, or the type around a member, in a language that we do not read. */
export function translationOf(trees: Record<"base" | "head", Resolver>, symbol: CodeSymbol): string | undefined {
  const { owner, name, path, file } = symbol;
  if (owner) return translationOf(trees, owner);
  const { foreignSource } = trees.head.modules(file.language);
  return trees.head.tree.has(path) ? undefined : foreignSource?.(trees.base.modules(file.language).idOf(path), name);
}

/** How a person would name it: a member with its type, a constructor by its type alone. */
export function displayName(symbol: CodeSymbol): string {
  const owner = symbol.isMember ? symbol.owner?.name : undefined;
  if (!owner) return symbol.name;
  return symbol.kind === "constructor" ? owner : `${owner}.${symbol.name}`;
}

/** What became of a declaration that lost its name, to follow "was". */
export function fateOf({ kind, after, isProved }: SymbolChange): string {
  if (kind !== "renamed") return kind;
  return `${isProved ? "renamed to" : "replaced by"} \`${after?.name}\``;
}

/** Its file, or where that is the same, its name in full. */
export function newPlaceOf(before: CodeSymbol, after: CodeSymbol): string {
  const [was, is] = [before, after].map((each) => {
    const holder = holderOf(each);
    return holder ? `${holder.qualifiedName}.${each.name}` : each.qualifiedName;
  });
  return after.path === before.path && was !== is ? `\`${is}\`` : after.path;
}

function summaryOf({ kind, before, after, isProved }: Omit<SymbolChange, "cause">): string {
  const subject = before ?? after;
  const name = `\`${subject ? displayName(subject) : ""}\``;
  switch (kind) {
    case "renamed":
      return isProved ? `renamed ${name} to \`${after?.name}\`` : `replaced ${name} with \`${after?.name}\``;
    case "moved":
      return `moved ${name} to ${before && after && newPlaceOf(before, after)}`;
    case "signature":
    case "type":
    case "supertypes":
      return `changed the ${kind} of ${name}`;
    case "visibility":
      return before && after && isNewlyGated(before, after)
        ? `left ${name} out of some builds`
        : `made ${name} ${after?.declaration.visibility}`;
    case "export-dropped":
      return `stopped exporting ${name}`;
    default:
      return `${kind} ${name}`;
  }
}

export function symbolChange(
  kind: SymbolChangeKind,
  before: CodeSymbol | undefined,
  after: CodeSymbol | undefined,
  isProved?: boolean,
): SymbolChange {
  const place = after ?? before;
  const cause: Cause = {
    kind,
    name: (before ?? after)?.name ?? "",
    newName: before && after && before.name !== after.name ? after.name : undefined,
    path: place?.path ?? "",
    line: place?.line ?? 1,
    tree: after ? undefined : "base",
    oldPath: before && after && before.path !== after.path ? before.path : undefined,
    summary: summaryOf({ kind, before, after, isProved }),
  };
  return { kind, before, after, cause, isProved };
}

/** An edit at a place in the head tree, for a fault that the patch wrote itself. */
export function editAt(file: SourceFile, offset: number): Cause {
  const { path } = file;
  return { kind: "edited", name: path, path, line: file.lines.lineAt(offset), summary: `edited ${path}` };
}

const isInTests = ({ path }: CodeSymbol): boolean => roleOf(path, true) === "test";

/** The field or variable through which alone a member of an unnamed type is reached, as `at` is in `struct { int x; } at`. */
function holderOf({ owner, file, isMember }: CodeSymbol): CodeSymbol | undefined {
  if (!isMember || owner?.name !== "") return undefined;
  if (hasFlag(owner.declaration, "transparent")) return holderOf(owner);
  const { scope, start } = owner.declaration;
  return file.declaredIn(scope).find(({ declaration }) => isData(declaration) && contains(declaration.extent, start));
}

function hasOtherHolder({ successors }: Pairing, old: CodeSymbol, fresh: CodeSymbol): boolean {
  const [was, is] = [holderOf(old), holderOf(fresh)];
  return (was && successors.get(was)) !== is;
}

export function compareSymbols(
  base: Resolver,
  head: Resolver,
  before: CodeSymbol[],
  after: CodeSymbol[],
  pairing: Pairing,
  patch: Pick<Patch, "fileAtBase">,
): SymbolChange[] {
  const survivors = new Set(pairing.successors.values());
  const changes = before.flatMap((old) => {
    const fresh = pairing.successors.get(old);
    if (!fresh) return [symbolChange("removed", old, undefined)];
    const { language } = old.file;
    const hasOtherOwner =
      pairing.ownerNameAfter(old) !== (fresh.owner?.qualifiedName ?? "") ||
      leavesLivingNamespace(head, old, fresh) ||
      hasOtherHolder(pairing, old, fresh);
    const isTopLevel = !old.isMember && old.kind !== "namespace";
    const hasOtherModule =
      isTopLevel && base.modules(language).idOf(old.path) !== head.modules(language).idOf(fresh.path);
    // A package's tests are part of it, and are seen only by each other.
    const joinsTests = language.traits.packagesSpanFiles === true && isInTests(fresh) && !isInTests(old);
    const isOnItsOwn = isTopLevel || old.owner?.kind === "extension";
    const changesBuilds = old.path !== fresh.path && head.modules(language).isForSomeBuilds?.(fresh.path) === true;
    return differences(
      old,
      fresh,
      hasOtherOwner || hasOtherModule || ((joinsTests || changesBuilds) && isOnItsOwn),
    ).map((kind) => symbolChange(kind, old, fresh));
  });
  const proved = provedRenames(base, head, patch, changes);
  return [
    ...changes.map((each) => (proved.has(each) ? symbolChange(each.kind, each.before, each.after, true) : each)),
    ...after.filter((fresh) => !survivors.has(fresh)).map((fresh) => symbolChange("added", undefined, fresh)),
  ];
}

/**
 * What became of the declarations of a file that are not paired, and can still break a use: the signatures of the
 * functions within functions, where the build enforces those, and what an import lets through.
 */
export function unpairedChanges(base: Resolver, head: Resolver, { basePath, headPath }: FileChange): SymbolChange[] {
  const [before, after] = [basePath ? base.file(basePath) : undefined, headPath ? head.file(headPath) : undefined];
  if (!before || !after?.language.typing.isEnforced(after.path)) return [];
  const namesakes = (file: SourceFile, { name, kind, qualifiedName }: CodeSymbol) =>
    file.named(name).filter((each) => each.kind === kind && each.qualifiedName === qualifiedName);
  return before.symbols.flatMap((old) => {
    const isNested = old.kind === "function" && old.isLocal;
    const { checker } = after.language;
    if (isNested ? checker : old.kind !== "import" || (checker && !hasFlag(old.declaration, "export-only"))) return [];
    // Twins for different builds are paired in their order.
    const [olds, news] = [namesakes(before, old), namesakes(after, old)];
    const fresh = olds.length === news.length ? news[olds.indexOf(old)] : undefined;
    const kinds = fresh ? differences(old, fresh, false) : [];
    const isTold = (kind: SymbolChangeKind) =>
      isNested ? kind === "signature" || kind === "type" : kind === (checker ? "signature" : "visibility");
    return kinds.filter(isTold).map((kind) => symbolChange(kind, old, fresh));
  });
}

/** Imports that other files could import in turn, and names that left the list of what a wildcard takes. */
export function droppedExports(base: Resolver, head: Resolver, { basePath, headPath }: FileChange): SymbolChange[] {
  const [before, after] = [basePath ? base.file(basePath) : undefined, headPath ? head.file(headPath) : undefined];
  if (!before) return [];
  const isExported = (symbol: CodeSymbol) => symbol.declaration.visibility !== "file" && !symbol.isLocal;
  const isWhole = ({ declaration }: CodeSymbol) => hasFlag(declaration, "whole-export");
  const standsFor = (old: CodeSymbol, fresh: CodeSymbol) =>
    isExported(fresh) && fresh.qualifiedName === old.qualifiedName && (isWhole(fresh) || !isWhole(old));
  const isKept = (old: CodeSymbol) => after?.named(old.name).some((fresh) => standsFor(old, fresh));
  const imports = before.symbols.filter((symbol) => symbol.kind === "import" && isExported(symbol) && !isKept(symbol));
  const listed = after?.facts.publicNames;
  const wasPublic = ({ name }: CodeSymbol) => before.facts.publicNames?.includes(name) ?? true;
  const unlisted = listed
    ? before.declaredIn(0).filter((symbol) => wasPublic(symbol) && !listed.includes(symbol.name) && isKept(symbol))
    : [];
  return [...imports, ...unlisted].map((symbol) => symbolChange("export-dropped", symbol, undefined));
}
