/** The format of Codex's `apply_patch` tool, which has no line numbers and no counts. */

import { type FilePatch, type Hunk, PatchError, pathOf } from "./model.js";
import { plainName } from "./names.js";

const DIRECTIVE = /^\*\*\* (Add File|Delete File|Update File|Move to): (.+)$/;

/** The shell command that carried the patch may stand before the marker. */
export const opensCodexPatch = (line: string): boolean => /(^|['"])\*\*\* Begin Patch$/.test(line.trim());

export function parseCodex(lines: readonly string[]): FilePatch[] {
  const files: FilePatch[] = [];
  let file: FilePatch | undefined;
  let isOpen = false;
  for (const [index, line] of lines.entries()) {
    // Within an update, a leading space makes a line context, whatever follows it.
    const marker = file?.from && file.to && index < lines.length - 1 ? line.trimEnd() : line.trim();
    const [, verb, name = ""] = DIRECTIVE.exec(marker) ?? [];
    const path = plainName(name.trim());
    if (!isOpen) isOpen = opensCodexPatch(line);
    else if (marker.startsWith("*** End Patch")) [isOpen, file] = [false, undefined];
    else if (verb === "Move to" && file) file.to = path;
    else if (verb && verb !== "Move to") {
      const [from, to] = [verb === "Add File" ? undefined : path, verb === "Delete File" ? undefined : path];
      file = { format: "codex", from, to, hunks: [], step: files.length };
      files.push(file);
    } else if (!(file?.to && addLine(file, line, index + 1)) && marker !== "") {
      const place = `line ${index + 1}${file ? `, in ${pathOf(file)},` : ""}`;
      throw new PatchError(
        "unreadable",
        `${place} is neither a \`***\` marker nor a line of a hunk`,
        file && pathOf(file),
      );
    }
  }
  if (isOpen) throw new PatchError("unreadable", "it is cut short, with no `*** End Patch`");
  for (const each of files) each.hunks = each.hunks.filter((hunk) => hunk.lines.length > 0);
  const idle = files.find(({ from, to, hunks }) => from === to && hunks.length === 0);
  if (idle) throw new PatchError("unreadable", `its update of ${idle.from} has no hunk`, idle.from);
  return files;
}

function addLine({ from, hunks }: FilePatch, line: string, patchLine: number): boolean {
  const last = hunks.at(-1);
  const open = (): Hunk => {
    const hunk = { lines: [], patchLine };
    hunks.push(hunk);
    return hunk;
  };
  if (from === undefined && line[0] !== "+") return false;
  if (line.startsWith("@@")) {
    const hunk = last?.lines.length === 0 ? last : open();
    // Models mix in the line numbers of a unified diff, which are no text to look for.
    const anchor = line.replace(/^@@( -\d[\d,]* \+\d[\d,]* @@.*)?/, "").trim();
    hunk.anchors ??= [];
    if (anchor !== "") hunk.anchors.push(anchor);
  } else if (line.trimEnd() === "*** End of File" && last) last.isAtEnd = true;
  else if (/^[ +-]/.test(line)) (last ?? open()).lines.push(line);
  else if (line === "" && last && !last.isAtEnd) last.lines.push(" ");
  else return false;
  return true;
}
