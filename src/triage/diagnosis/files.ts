/** Which files a patch touches, and what they are for. */

import { isSourcePath, languageOf } from "../../languages/index.js";
import { groupBy, isDefined, unique } from "../../model/collections.js";
import { extensionOf } from "../../model/paths.js";
import type { Role } from "../../model/report.js";
import { roleOf } from "../../model/roles.js";
import { PatchError, parsePatch } from "../../snapshot/patch/index.js";

/** Benchmarks have languages that `check` does not read. Their files are code all the same. */
const OTHER_LANGUAGES = new Map(
  Object.entries({ rb: "ruby", php: "php", kt: "kotlin", scala: "scala", cs: "c#", swift: "swift", pyx: "python" }),
);
const SPELLINGS = new Map(
  Object.entries({ "c++": "cpp", ts: "typescript", js: "javascript", golang: "go", py: "python" }),
);

function languageAt(path: string): string | undefined {
  if (/\.[cm]?jsx?$/.test(path)) return "javascript";
  return languageOf(path)?.id ?? OTHER_LANGUAGES.get(extensionOf(path).slice(1));
}

export const roleAt = (path: string): Role => roleOf(path, isSourcePath(path) || languageAt(path) !== undefined);

/** The dataset's word for it, or else that of most of the files. */
export function languageFor(stated: string | undefined, paths: readonly string[]): string {
  if (stated) return SPELLINGS.get(stated.toLowerCase()) ?? stated.toLowerCase();
  const groups = [...groupBy(paths.map(languageAt).filter(isDefined), (language) => language)];
  return groups.sort((a, b) => b[1].length - a[1].length)[0]?.[0] ?? "unknown";
}

/** By its headers alone, so it needs no repository. A moved file counts under both names. */
export function filesIn(patch: string): string[] | PatchError {
  try {
    return unique(parsePatch(patch).flatMap(({ from, to, isCopy }) => (isCopy ? [to] : [from, to])))
      .filter(isDefined)
      .sort();
  } catch (error) {
    if (error instanceof PatchError) return error;
    throw error;
  }
}
