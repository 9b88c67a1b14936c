/** The names in a diff's headers, and the paths that they stand for. */

import type { FilePatch } from "./model.js";

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };
const QUOTED = /^"((?:[^"\\]|\\.){0,16384})"/;
/** Git's own prefixes, with those of `diff.mnemonicPrefix`. */
const GIT_PREFIX = /^[abciow12]\//;
/** No file system has a longer path. */
const MAX_HEADER_LENGTH = 16_384;

/** A name in C quotes, as git and diff write one that has unusual characters. */
function unquoted(text: string): string | undefined {
  return QUOTED.exec(text)?.[1]?.replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal: string | undefined, letter: string) => {
    if (octal === undefined) return ESCAPES[letter] ?? letter;
    return Buffer.from((octal.match(/\d+/g) ?? []).map((digits) => Number.parseInt(digits, 8))).toString();
  });
}

/** Diff tools quote a backslash that is part of a name, so a bare one is a Windows separator. */
export const plainName = (text: string): string => text.replaceAll("\\", "/");

export const nameIn = (text: string): string => unquoted(text) ?? plainName(text);

/** The name on a `---` or `+++` line, without its time. Nothing for `/dev/null`. */
export function sideName(text: string): string | undefined {
  const [name = ""] = text.slice(0, MAX_HEADER_LENGTH).split(/\t| \d{4}-\d\d-\d\d \d\d:/);
  return /^([ab]?\/dev\/null|nul)$/i.test(name.trim()) ? undefined : nameIn(name.trim());
}

/** The two names in `a/x y SEPARATOR b/x y`, where a name may hold the separator too. */
export function namePair(given: string, separator: string): [string, string] {
  const text = given.slice(0, MAX_HEADER_LENGTH);
  const pairs: [string, string][] = [];
  for (let at = text.indexOf(separator); at !== -1; at = text.indexOf(separator, at + 1)) {
    pairs.push([text.slice(0, at), text.slice(at + separator.length)]);
  }
  const tail = (name: string) => name.slice(name.indexOf("/") + 1);
  const [left, right] = pairs.find(([a, b]) => a === b || tail(a) === tail(b)) ??
    pairs.find(([, b]) => /^("|b\/|\/dev\/null$)/.test(b)) ??
    pairs[0] ?? [text, text];
  return [nameIn(left), nameIn(right)];
}

function sharedEnding(left: string, right: string): string {
  const [a, b] = [left.split("/"), right.split("/")];
  let count = 0;
  while (count < Math.min(a.length, b.length) && a.at(-1 - count) === b.at(-1 - count)) count += 1;
  return a.slice(a.length - count).join("/");
}

/** A file's names as its headers spell them, prefixes and all. */
export interface Spelling {
  file: FilePatch;
  old?: string;
  new?: string;
  isGit: boolean;
  isCreated?: boolean;
  isDeleted?: boolean;
}

/** Sets `from` and `to`. What the two names of a file do not share is a prefix, such as `a/` or `project.orig/`. */
export function settlePaths(spellings: readonly Spelling[]): void {
  const roots = new Set<string>();
  for (const { file, old, new: next, isGit } of spellings) {
    // The folders of a file that moves are no prefixes.
    const mayMove = file.from !== undefined || (isGit && !file.ids);
    const path = old && next && !mayMove && sharedEnding(old, next);
    if (path && roots.size < 16) for (const name of [old, next]) roots.add(name.slice(0, -path.length));
  }
  const longestFirst = [...roots, "a/", "b/"].sort((a, b) => b.length - a.length);
  const withoutRoot = (name: string) => name.slice(longestFirst.find((root) => name.startsWith(root))?.length);
  for (const spelling of spellings) {
    const { file, old, new: next, isGit, isCreated, isDeleted } = spelling;
    if (file.from !== undefined && file.to !== undefined) continue;
    if (old === undefined || next === undefined) {
      [file.from, file.to] = [old && withoutRoot(old), next && withoutRoot(next)];
      continue;
    }
    const hasPrefixes = old[0] !== next[0] && GIT_PREFIX.test(old) && GIT_PREFIX.test(next);
    const [from, to] = hasPrefixes ? [old.slice(2), next.slice(2)] : [old, next];
    const shared = sharedEnding(from, to);
    // Git itself always announces a rename. Two names and no object ids were typed by someone who meant one.
    if (isGit && from !== to && !file.ids) [file.from, file.to] = [from, to];
    else if (shared === "") Object.assign(file, { from: to, to, otherName: from });
    // `git diff --no-index old new` names a created file `a/new/x b/new/x`.
    else if (hasPrefixes && from === to && (isCreated || isDeleted)) {
      const path = withoutRoot(isCreated ? next : old);
      file.from = file.to = path.length < shared.length ? path : shared;
    } else file.from = file.to = shared;
    if (isCreated) file.from = undefined;
    else if (isDeleted) file.to = undefined;
  }
}
