import { isMinified } from "../facts/facts-store.js";
import { isSourcePath } from "../languages/index.js";
import type { Unchecked } from "../model/report.js";
import { compareText } from "../model/text.js";
import type { Context } from "../rules/rule.js";

/** Files that could not be read. One matters if the patch touched it, or took away a name that it might hold. */
export function unreadFiles({ head, patch }: Context): Unchecked[] {
  const takesNames =
    patch.symbols.some(({ kind }) => kind !== "added" && kind !== "edited") ||
    patch.files.some(({ basePath, headPath }) => basePath !== undefined && basePath !== headPath);
  const touched = patch.files.flatMap(({ headPath }) => headPath ?? []);
  const unread = (takesNames ? head.tree.paths : touched).flatMap((path) => {
    const reason = head.tree.problemWith(path);
    return reason ? [{ path, reason }] : [];
  });
  const unparsed = touched.filter(isSourcePath).flatMap((path) => {
    const text = head.tree.text(path);
    if (head.tree.problemWith(path) || head.tree.entries.get(path)?.isLink) return [];
    if (text === undefined) return [{ path, reason: "not text" }];
    return isMinified(text) ? [{ path, reason: "minified, so not parsed" }] : [];
  });
  return [...unread, ...unparsed];
}

/** One entry for each file and reason, in a stable order. */
export function tidyUnchecked(items: readonly Unchecked[]): Unchecked[] {
  const sorted = items.toSorted(
    (a, b) => compareText(a.path, b.path) || (a.line ?? 0) - (b.line ?? 0) || compareText(a.reason, b.reason),
  );
  const seen = new Set<string>();
  return sorted.filter(({ path, reason }) => seen.size < seen.add(`${path}\0${reason}`).size);
}
