/** What a check could not see: it is listed, and no finding rests on it. */

import { unreadArtifacts } from "../artifacts/bounded.js";
import { groupBy, isDefined, once, unique, uniqueBy } from "../base/collections.js";
import { conflictsIn } from "../base/conflicts.js";
import { holdsLoosely } from "../base/loose-search.js";
import { isMinified, MINIFIED } from "../base/minified.js";
import { ancestorsOf, stemOf } from "../base/paths.js";
import { compareText, isDistinctive, mentions } from "../base/text.js";
import { lostKeys } from "../changes/keys.js";
import { isGenerated, isVendored, roleOf } from "../config/roles.js";
import { isSourcePath, languageOf } from "../languages/index.js";
import type { Cause, Unchecked } from "../model/report.js";
import type { Context, Proposal } from "../rules/rule.js";
import { LFS_POINTER, MISSING, TOO_LARGE, UNMARKED_UTF16 } from "../snapshot/content.js";
import { decode } from "../snapshot/encoding.js";
import { isPartialClone } from "../snapshot/git.js";
import type { Tree } from "../snapshot/tree.js";
import type { Scope } from "./scope.js";

const MAX_SEARCHED_BYTES = 16 * 1024 * 1024;
const NOT_TEXT = "not text";
/** Text that describes a picture. One that cannot be read hides no use of the code. */
const DRAWING = /\.(svg|eps|ps)$/i;

const REMEDIES: Readonly<Record<string, string>> = {
  [MISSING]: "clone without --filter, or fetch the changed files by running `git diff` on the two commits",
  [TOO_LARGE]: "raise `limits.maxFileBytes` in leftout.json, or list the file under `ignore`",
  [LFS_POINTER]: "run `git lfs pull` and check the work tree, or list the file under `ignore` in leftout.json",
  [UNMARKED_UTF16]: "save it as UTF-8, or with a byte order mark",
};
const USUAL_REMEDY = "make it readable, or list it under `ignore` in leftout.json";

const isLink = (tree: Tree, path: string): boolean => tree.entries.get(path)?.isLink === true;

function problemWith(tree: Tree, path: string): string | undefined {
  if (!tree.has(path) || isLink(tree, path)) return undefined;
  const text = tree.text(path);
  const problem = tree.problemWith(path) ?? unreadArtifacts(tree).get(path);
  if (problem || !isSourcePath(path)) return problem;
  if (text === undefined) return NOT_TEXT;
  return isMinified(path, text) ? MINIFIED : undefined;
}

/** The link or submodule that the patch put where a file was, or one of its folders. */
function linkOver({ base, head }: Context, path: string): string | undefined {
  if (!base.tree.has(path) && !base.tree.hasFolder(path)) return undefined;
  return [path, ...ancestorsOf(path)].find((each) => isLink(head.tree, each) && !isLink(base.tree, each));
}

/** Whether a change only seems to have happened, because one version of its file cannot be seen. */
function isIllusory(context: Context, { kind, path, oldPath }: Cause): boolean {
  if (linkOver(context, oldPath ?? path) !== undefined) return true;
  if (kind === "file-moved" || kind === "file-deleted") return false;
  const file = context.patch.fileAtBase(path) ?? context.patch.fileAtHead(path);
  const [before, after] = [file?.basePath, file?.headPath];
  if (before === undefined || after === undefined) return false;
  return Boolean(problemWith(context.base.tree, before) ?? problemWith(context.head.tree, after));
}

/** Gives a proposal as certain as it can be without the files that cannot be read, or nothing if it rests on one. */
export function allowanceForUnread(context: Context): (proposal: Proposal) => Proposal | undefined {
  const { head, patch } = context;
  const unparsed = patch.files
    .flatMap(({ headPath }) => headPath ?? [])
    .filter((path) => isSourcePath(path) && !isVendored(path) && !isLink(head.tree, path) && !head.file(path));
  return (proposal) => {
    const { cause, doubt, optional } = proposal;
    if (isIllusory(context, cause)) return undefined;
    if (doubt || optional || cause.kind !== "removed") return proposal;
    const refuge = unparsed.find(
      (path) =>
        languageOf(path)?.family === languageOf(cause.path)?.family &&
        mentions(head.tree.text(path) ?? cause.name, cause.name.replace(/.*\./, "")),
    );
    return refuge
      ? { ...proposal, doubt: { gate: "reachable", reason: `it may have moved to ${refuge}, which is not parsed` } }
      : proposal;
  };
}

/** Files that could not be read. One matters if the patch touched it, or took away a name that it might hold. */
export function unreadFiles(context: Context): Unchecked[] {
  const { base, head, patch } = context;
  const listed = (path: string, reason: string | undefined): Unchecked[] => (reason ? [{ path, reason }] : []);
  const touched = patch.files.flatMap(({ basePath, headPath }) => {
    const link = basePath === undefined ? undefined : linkOver(context, basePath);
    if (link !== undefined) return listed(link, "now a link or a submodule, which is not followed");
    const now = headPath === undefined ? undefined : problemWith(head.tree, headPath);
    const before = basePath === undefined ? undefined : problemWith(base.tree, basePath);
    return listed(headPath ?? basePath ?? "", now ?? (before && `before the patch, ${before}`));
  });
  const taken = once(() => namesTaken(context));
  const unread = unreadHolders(head.tree, (path) => (isSourcePath(path) ? taken().inCode : taken().inText));
  const artifacts = [...unreadArtifacts(head.tree)].flatMap(([path, reason]) => listed(path, reason));
  const all = [...touched, ...unread, ...artifacts].filter(({ path }) => !DRAWING.test(path));
  return [...all, ...addedConflicts(context)];
}

/** Merge conflicts that the patch brings, but for those that `broken-syntax` reports in source that it edited. */
function addedConflicts({ base, head, patch }: Context): Unchecked[] {
  return patch.files.flatMap(({ basePath, headPath: path }) => {
    if (path === undefined || (isSourcePath(path) && basePath !== undefined)) return [];
    const openings = conflictsIn(head.tree.text(path) ?? "").flatMap(([opening]) => opening ?? []);
    if (openings.length <= conflictsIn(base.tree.text(basePath ?? "") ?? "").length) return [];
    const lines = openings.map(({ start }) => head.tree.lines(path)?.lineAt(start) ?? 1);
    const line = lines.find((each) => patch.wrote(path, each)) ?? lines[0];
    return { path, line, reason: "it holds an unresolved merge conflict" };
  });
}

/** A gap keeps the check from passing if it is a whole source file of the patch that people maintain. */
export function withRemedy(gap: Unchecked, context: Context, scope: Scope): Unchecked {
  const { base, head, patch } = context;
  const { path } = gap;
  const file = patch.fileAtHead(path) ?? patch.fileAtBase(path);
  if (!file || !isSourcePath(path) || scope.isGenerated(path) || roleOf(path, true) === "fixture") return gap;
  const versions = [
    { side: head, path: file.headPath },
    { side: base, path: file.basePath },
  ];
  for (const { side, path } of versions) {
    const content = path === undefined ? undefined : side.tree.contentOf(path);
    if (path === undefined || !content || side.file(path)) continue;
    const problem = problemWith(side.tree, path) ?? "";
    if (problem === MISSING) return isStrippedMirror(context) ? gap : { ...gap, remedy: REMEDIES[problem] };
    const opening = side.tree.text(path) ?? decode(side.tree.store.opening(content));
    // A `.ts` file that was never text is a video.
    const isBinary = problem === NOT_TEXT && !(file.basePath && base.file(file.basePath));
    const isBundle = problem === MINIFIED || (problem === TOO_LARGE && !opening.slice(-1000).includes("\n"));
    return isBinary || isBundle || isGenerated(opening) ? gap : { ...gap, remedy: REMEDIES[problem] ?? USUAL_REMEDY };
  }
  return gap;
}

/**
 * Mirrors are often stripped of their largest objects, and no command brings those back. So a
 * missing object is excused where the clone is not a partial one, and other source of the patch was compared.
 */
function isStrippedMirror({ base, head, patch, history }: Context): boolean {
  if (!history || isPartialClone(history.repository)) return false;
  return patch.files.some(
    ({ basePath, headPath }) => basePath && base.file(basePath) && (!headPath || head.file(headPath)),
  );
}

/** Outside code, a declaration is missed only if it lost its name. An everyday word counts only after its holder's. */
function namesTaken({ base, head, patch }: Context): { inCode: string[]; inText: string[] } {
  const changes = patch.symbols.filter(({ kind }) => kind !== "added" && kind !== "edited");
  const lost = changes
    .filter(({ kind }) => /^(removed|renamed|moved)$/.test(kind))
    .map(({ before, cause: { name, path } }) =>
      isDistinctive(name) ? name : `${before?.owner?.name ?? stemOf(before?.path ?? path)}.${name}`,
    );
  const others = [
    ...patch.files.flatMap(({ basePath, headPath }) =>
      basePath !== undefined && basePath !== headPath ? stemOf(basePath) : [],
    ),
    ...lostKeys(base, head, patch).map(({ name }) => name),
  ];
  return {
    inCode: unique([...changes.map(({ cause }) => cause.name), ...others]),
    inText: unique([...lost, ...others]),
  };
}

/** Those of the files without a text that may hold one of their names. Most can still be searched as bytes. */
function unreadHolders(tree: Tree, namesFor: (path: string) => readonly string[]): Unchecked[] {
  const unread = tree.problems().filter(({ path }) => namesFor(path).length > 0);
  const searchable = unread.filter(
    ({ path, reason }) => reason !== LFS_POINTER && (tree.contentOf(path)?.size ?? 0) <= MAX_SEARCHED_BYTES,
  );
  const byContent = groupBy(searchable, ({ path }) => tree.contentOf(path));
  const lacking = new Set<Unchecked>();
  for (const [content, bytes] of tree.store.bytesOfEach([...byContent.keys()].filter(isDefined)))
    for (const file of byContent.get(content) ?? [])
      if (bytes && !holdsLoosely(bytes, namesFor(file.path))) lacking.add(file);
  return unread.filter((file) => !lacking.has(file));
}

/** One entry for each file and reason, in a stable order. */
export function tidyUnchecked(items: readonly Unchecked[]): Unchecked[] {
  const sorted = items.toSorted(
    (a, b) => compareText(a.path, b.path) || (a.line ?? 0) - (b.line ?? 0) || compareText(a.reason, b.reason),
  );
  return uniqueBy(sorted, ({ path, reason }) => `${path}\0${reason}`);
}
