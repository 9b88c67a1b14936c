import { SMALLEST_READ_IN_PART } from "../config/economies.js";
import { type ReaderOptions, UNTOUCHED } from "../facts/reader.js";
import type { Tree } from "../snapshot/tree.js";
import type { FileChange } from "./patch.js";

/** Where a patch edited each version of a file. All of a new file matters, and no function of a deleted one does. */
export function editedSpans(base: Tree, head: Tree, files: readonly FileChange[]): ReaderOptions["editsIn"] {
  const differing = new Set(head.differingFrom(base));
  const inBase = new Map(files.map((file) => [file.basePath, file]));
  const inHead = new Map(files.map((file) => [file.headPath, file]));
  return (tree, path) => {
    if (tree.idOf(path) === head.idOf(path) && !differing.has(path)) return UNTOUCHED;
    const isBase = tree === base;
    const file = isBase ? inBase.get(path) : tree.idOf(path) === head.idOf(path) ? inHead.get(path) : undefined;
    if (file?.basePath === undefined || (base.text(file.basePath)?.length ?? 0) < SMALLEST_READ_IN_PART)
      return undefined;
    if (file.headPath === undefined) return [];
    const lines = tree.lines(path);
    return (
      lines &&
      file.diff.hunks.map(({ baseStart, baseEnd, headStart, headEnd }) => ({
        start: lines.spanOf(isBase ? baseStart : headStart).start,
        end: lines.spanOf(isBase ? baseEnd : headEnd).start,
      }))
    );
  };
}
