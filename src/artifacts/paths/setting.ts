/** What surrounds a spelling, which decides how far it can be trusted to be a path. */

import { nameOf } from "../../base/paths.js";
import { contains, type Lines, type Span, wordsOf } from "../../base/text.js";
import { roleOf } from "../../config/roles.js";
import { isSourcePath } from "../../languages/index.js";
import type { FileFacts } from "../../model/facts.js";
import type { Tree } from "../../snapshot/tree.js";
import { entriesOf } from "../data/index.js";
import { hasExtension, isGlob, type Spelling } from "./spelling.js";
import type { Mention } from "./trace.js";
import { isDockerfile } from "./working-folder.js";

export type Setting =
  /** The target of a link or include in a document. */
  | "link"
  /** A config, build file or script, outside its comments. */
  | "config"
  /** A list of patterns for a tool to pass over, where an entry that matches nothing does no harm. */
  | "ignore-list"
  | "prose"
  | "comment"
  | "string"
  | "fixture";

const HASH_COMMENT = /(^|\s)#(\s|#|$)|^\s*#(?!include|!)|^\s*(\/\/\s|\/?\*\s|;|::|@?rem\s|dnl\s)/i;
/** The commands and keys after which a plain word is a file or folder. */
const TAKES_A_PATH = new RegExp(
  `(?:${[
    String.raw`\b(?:add_\w*subdirectory|subdir|include|(?:target_)?include_directories)\s*\(\s*`,
    String.raw`<(?:module|subproject|directory|relativePath|file|include|exclude)>\s*`,
    String.raw`\b(?:working[-_]directory|context|dockerfile|directory|path|folder|cwd|(?:src|source|docs|root)[-_]?dir)["']?\s*[:=]\s*`,
    String.raw`(?:^|[\s;&("'])(?:cd|pushd|-C|COPY|ADD|include|graft|prune|recursive-include)\s+`,
    String.raw`\b(?:SUBDIRS|members|workspaces|testpaths)"?\s*[+:]?=?[^\])\n]*`,
    String.raw`\b(?:members|workspaces|testpaths)"?\s*[:=]\s*\[[^\]]*`,
  ].join("|")})["']?$`,
);
const CREATES = /\b(mkdir|touch|savefig|MAKE_DIRECTORY)\s[^;&|]*$|(\s>>?|\s-o|--output|\btee)[ =]+["']?\S*$/;
const TOLERATES =
  /\brm\s+-\w*f[^;&|]*$|(\[|\btest)\s+(!\s+)?-[defsx]\s+\S*$|\b(exists|existsSync|is_?file)[\s(]+\S*$|^\s*[-s]include\s/i;
const EXCLUDES = /^(ignore[ds]?|exclude[ds]?|exclusions?|skip|omit)$/;
const LISTS_OLD_ADDRESSES = /(^|\n)(aliases|redirect_from):.*(\n[ \t]*- .*)*$/;
/** A message that a script prints, as in `echo "checking the build of tax.c"`. */
const IN_QUOTED_SENTENCE = /^[^"]*"([A-Za-z]+ ){2,}(of|in|for|the|from|to) $/;
const LOOK_BEHIND = 400;
const PATTERN_LIST = /^(\.\w*ignore|\.gitattributes|CODEOWNERS)$/;
const IGNORE_LIST = /^\.\w*ignore$/;

/** Nothing for code, for a module specifier, which the graph resolves, and for a path that need not exist. */
export function settingOf(
  tree: Tree,
  mention: Mention,
  lines: Lines,
  facts: FileFacts | undefined,
): Setting | undefined {
  const { headPath: path, spelling } = mention;
  const holdsIt = (span: Span) => contains(span, spelling.start);
  if (mention.isLink) return "link";
  if (isMeantToBeAbsent(path, lines, spelling) || isFolderOfContainer(path, lines, spelling)) return undefined;
  if (isExportName(tree, path, spelling)) return undefined;
  if (isSourcePath(path)) {
    if (facts?.references.some((reference) => reference.usage === "module" && holdsIt(reference))) return undefined;
    if (facts?.comments.some(holdsIt))
      return /^\/\/go:(embed|generate) /.test(lineBefore(lines, spelling.start)) ? "config" : "comment";
    return facts?.strings.some(holdsIt) ? "string" : undefined;
  }
  const role = roleOf(path, false);
  if (role !== "config") return role === "docs" ? "prose" : "fixture";
  if (isConfigComment(lines, spelling.start)) return "comment";
  if (IN_QUOTED_SENTENCE.test(lineBefore(lines, spelling.start)) && spelling.segments.length === 1) return "prose";
  // An exception for one file needs that file. One for a pattern is as much for files to come.
  const isException = lineBefore(lines, spelling.start).startsWith("!") && !isGlob(spelling);
  return IGNORE_LIST.test(nameOf(path)) && !isException ? "ignore-list" : "config";
}

/** The old side of a redirect, or what a command creates. */
function isMeantToBeAbsent(path: string, lines: Lines, { start, end }: Span): boolean {
  const before = lineBefore(lines, start);
  const above = lines.text.slice(Math.max(0, start - LOOK_BEHIND), start);
  if (CREATES.test(before) || LISTS_OLD_ADDRESSES.test(above)) return true;
  if (!/redirect/i.test(path) && !/redirect/i.test(lines.text.slice(0, start))) return false;
  const goesOn = /redirect/i.test(path) ? /^\S*[ \t]+\S/ : /^["']?\s*[:=]/;
  const isFirstOfPair = /^\W*$/.test(before) && goesOn.test(lines.text.slice(end, end + LOOK_BEHIND));
  return isFirstOfPair || /\b(from|source)["']?\s*[:=]\s*\S*$/.test(before);
}

/** A key under `exports` is the name by which a package is imported, and only its value is a file. */
const isExportName = (tree: Tree, path: string, { start }: Span): boolean =>
  /^(package|jsr|deno)\.jsonc?$/.test(nameOf(path)) &&
  entriesOf(tree, path)?.some(({ path: keys, key }) => keys.includes("exports") && key && contains(key, start)) ===
    true;

/** `WORKDIR /app` makes a folder in the image, whatever the repository has of that name. */
function isFolderOfContainer(path: string, lines: Lines, { start, origin, segments }: Spelling): boolean {
  if (origin !== "root" || hasExtension(segments.at(-1) ?? "")) return false;
  const before = lineBefore(lines, start);
  const isContainerFile = isDockerfile(path) || /compose[\w.-]*\.ya?ml$/.test(path);
  return isContainerFile ? /[\s"'=:]\/$/.test(before) : /\b(mountPath|workingDir): ["']?\/$/.test(before);
}

/** Whether the block of lines that leads up to a path speaks of redirects. */
export const isAmongRedirects = ({ text }: Lines, { start }: Span): boolean =>
  /redirect/i.test(text.slice(text.lastIndexOf("\n\n", start) + 1, start));

/** Whether the line checks for the path or clears it away, and so works without it. */
export const toleratesAbsence = (lines: Lines, { start }: Span): boolean => TOLERATES.test(lineBefore(lines, start));

/** Whether a pattern stands in Make's `$(wildcard ...)`, which may run over many lines. */
export function isInWildcard({ text }: Lines, { start }: Span): boolean {
  const call = text.lastIndexOf("$(wildcard", start);
  return (
    call >= 0 &&
    !text
      .slice(call + 2, start)
      .replace(/\$\([^()]*\)?/g, "")
      .includes(")")
  );
}

/** Whether a config gives the path under a key or an option that tells a tool what to pass over. */
export function isExclusion(tree: Tree, path: string, lines: Lines, { start }: Span): boolean {
  if (PATTERN_LIST.test(nameOf(path))) return true;
  const entry = entriesOf(tree, path)?.find(({ value }) => value && contains(value, start));
  const option = /--([\w-]+)[= ]+\S*$/.exec(lineBefore(lines, start))?.[1] ?? "";
  if (/\be?grep -\w*v\w* +\S*$/.test(lineBefore(lines, start))) return true;
  return [option, ...(entry?.path ?? [])].some((key) => wordsOf(key).some((word) => EXCLUDES.test(word)));
}

const lineBefore = (lines: Lines, offset: number): string =>
  lines.text.slice(lines.spanOf(lines.lineAt(offset)).start, offset);

export function isConfigComment(lines: Lines, offset: number): boolean {
  const { text } = lines;
  if (text.lastIndexOf("<!--", offset) > text.lastIndexOf("-->", offset)) return true;
  return HASH_COMMENT.test(lineBefore(lines, offset));
}

/** Whether a word with no extension ends in a slash, or stands where only a path can. */
export function standsAsPath(path: string, { text }: Lines, { start, end }: Span): boolean {
  if (text[end - 1] === "/") return true;
  if (!/^(["')<,;\]\s]|$)/.test(text.slice(end, end + 1))) return false;
  const before = text.slice(Math.max(0, start - LOOK_BEHIND), start);
  return PATTERN_LIST.test(nameOf(path)) ? /(^|\n)!?$/.test(before) : TAKES_A_PATH.test(before);
}
