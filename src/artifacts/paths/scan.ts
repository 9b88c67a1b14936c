/** Finds what is spelled like a path in any text. Whether it is one is settled by resolving it. */

import { remember } from "../../base/collections.js";
import { nameOf } from "../../base/paths.js";
import { contains, escapeRegExp } from "../../base/text.js";
import type { ProjectUrls } from "./project-urls.js";
import { decodeUrl, type Origin, type Spelling } from "./spelling.js";

/** Stands for a space within a known file name, so that the name stays one token. */
const HELD_SPACE = "\uE000";
const TOKEN =
  /(?:\bhttps?:\/\/)?(?:(?![\u3040-\u9fff])[\p{L}\d_@.+*~%/\\\uE000-]|(?<!\$)\{[\w./*-]*(?:,[\w./*-]*)+\}|(?<=[/_-])[\u3040-\u9fff]+|[\u3040-\u9fff]+(?=\.[a-z]|\/))+/gu;
const LONGEST_PATH = 500;
const LOOK_BEHIND = 80;
const VARIABLE_BEFORE = /(\$\{\{[^{}]*\}\}|\$?\{[^{}]*\}+|\$\(.*\)|<\w+>|\$\w+)["']?$/;
const HERE = /CURRENT_(LIST|SOURCE)_DIR|dirname|__file__|~dp0|\$\$PWD|_PRO_FILE_PWD_|basedir|PSScriptRoot|SCRIPT_?DIR/i;
const ROOT = /(PROJECT|CMAKE)_SOURCE_DIR|workspace|top_?(src)?dir|CI_PROJECT_DIR|rootDir|MANIFEST_DIR/i;
/** What is built, installed or downloaded is not in the tree, whatever it is called. */
const ELSEWHERE = /BINARY_DIR|\bHOME\b|TMP|TEMP\b|DESTDIR|PREFIX|INSTALL|OUT(PUT)?_?DIR|APPDATA|XDG_/i;
const SYSTEM_FOLDER = /^(~|\/(usr|etc|var|tmp|dev|proc|sys|bin))\//;
/** It starts from the bracket, which is much quicker to find than any of the names. */
const JOIN_CALL = /\((?<=\b(?:[jJ]oin(?:path|Path)?|resolve|Paths\.get|Path(?:\.of)?|File)\()|\/ (?=["'])/g;
const PIECE = /["']([\w@.*/-]+)["']/y;
const JOINER = /\s*,\s*|\s*\/\s*|\)\s*\.(?:join|resolve)\(/y;

export interface ScanOptions {
  urls: ProjectUrls;
  /** Names with spaces that should be read whole. */
  spacedNames?: readonly string[];
  /** Whether a token is worth a closer look. */
  wants(token: string): boolean;
  /** A global pattern that matches within every token that is wanted. Words without a match are passed over. */
  clue?: RegExp;
}

export function scanPaths(
  path: string,
  written: string,
  { urls, spacedNames = [], wants, clue }: ScanOptions,
): Spelling[] {
  const text = spacedNames.reduce(
    (held, name) => held.replace(new RegExp(escapeRegExp(name), "g"), () => name.replaceAll(" ", HELD_SPACE)),
    written,
  );
  const labels = labelsIn(path, text);
  const joined = joinedPieces(text).filter(({ segments }) => wants(segments.join("/")));
  const found = [...labels.filter(({ segments }) => wants(segments.join("/"))), ...joined];
  const wanted = new Map<string, boolean>();
  const taken = [...labels, ...joined];
  for (const { 0: token, index } of clue ? tokensNear(text, clue) : text.matchAll(TOKEN)) {
    if (token.length > LONGEST_PATH) continue;
    if (!remember(wanted, token, () => wants(decodeUrl(token).replaceAll(HELD_SPACE, " ")))) continue;
    if (taken.some((span) => contains(span, index) || contains(span, index + token.length - 1))) continue;
    for (const part of withoutEscapes(token, index)) {
      const spelling = spell(text, part.token, part.start, urls);
      if (spelling) found.push(spelling);
    }
  }
  return found;
}

const endsWord = (code: number) => code === 32 || code === 10 || code === 34;

function tokensNear(text: string, clue: RegExp): { 0: string; index: number }[] {
  const tokens: { 0: string; index: number }[] = [];
  for (clue.lastIndex = 0; clue.test(text); ) {
    let [start, end] = [clue.lastIndex - 1, clue.lastIndex];
    while (start > 0 && !endsWord(text.charCodeAt(start - 1))) start -= 1;
    while (end < text.length && !endsWord(text.charCodeAt(end))) end += 1;
    const word = text.slice(start, end);
    TOKEN.lastIndex = 0;
    for (let match = TOKEN.exec(word); match; match = TOKEN.exec(word))
      if (start + match.index > (tokens.at(-1)?.index ?? -1)) tokens.push({ 0: match[0], index: start + match.index });
    clue.lastIndex = end;
  }
  TOKEN.lastIndex = 0;
  return tokens;
}

/** A backslash separates folders, escapes a dot in a pattern, or starts an escape such as `\n`. */
function withoutEscapes(token: string, start: number): { token: string; start: number }[] {
  const isWindows = !token.includes("/") && !/\.\w+\\(?!\.)|\\[nrt]?$/.test(token);
  if (isWindows || !token.includes("\\")) return [{ token, start }];
  return [...token.matchAll(/\\[nrt]|((?:[^\\]|\\+\.)+)/g)].flatMap((match) =>
    match[1] ? [{ token: match[1], start: start + match.index }] : [],
  );
}

function spell(text: string, whole: string, at: number, urls: ProjectUrls): Spelling | undefined {
  const emphasis = /^(\*{1,2}|_{1,2})(?=[\w.]).*[^/]\1\.?$/.exec(whole)?.[1]?.length ?? 0;
  const trimmed = whole.replace(/(?<=[^./\\])\.+$|\/\.\.\.$/, "");
  let [start, end] = [at + emphasis, at + trimmed.length - emphasis];
  const lead = leadOf(text.slice(Math.max(0, start - LOOK_BEHIND), start), text.slice(start, end), urls);
  if (!lead) return undefined;
  start += lead.start;
  if (lead.length !== undefined) end = start + lead.length;
  const isCut = /^(\$[{(\w]|\{|<\w+>|\[\w+\](?![(:]))/.test(text.slice(end, end + 30));
  if (isCut) end = Math.max(start, text.lastIndexOf("/", end - 1));
  const body = text.slice(start, end);
  const style = /\\(?![\\.])|\\\.\./.test(body) ? "backslashes" : "slashes";
  const plain = decodeUrl(style === "slashes" ? body.replace(/\\+\./g, ".") : body).replaceAll(HELD_SPACE, " ");
  const segments = `${lead.folder ?? ""}/${plain}`.split(/[/\\]+/).filter((part) => part !== "" && part !== ".");
  if (segments.every((segment) => segment === "..")) return undefined;
  const fragment = /^\/?#([\p{L}\d_%-]+(?:[.:][\p{L}\d_%-]+)*)/u.exec(text.slice(end, end + 200));
  const spelling: Spelling = { start, end, origin: lead.origin, segments, style, isCut };
  if (fragment?.[1]) {
    const last = end + fragment[0].length;
    spelling.fragment = { start: last - fragment[1].length, end: last, text: fragment[1] };
  }
  return spelling;
}

/** Where a token starts from, and how much of it only says so. Nothing for a path outside the repository. */
function leadOf(
  before: string,
  token: string,
  urls: ProjectUrls,
): { origin: Origin; start: number; length?: number; folder?: string } | undefined {
  const host = /^https?:\/\/|^(?=(?:[\w-]+\.)+(?:com|org|io|dev|net)\/)/.exec(token);
  if (host) {
    const inner = urls.pathIn(token.slice(host[0].length));
    return inner && { ...inner, start: inner.start + host[0].length };
  }
  // The query of an address is its server's to read.
  if (/:\/\/[^\s"'<>()]*\?[^\s"'<>()]*$/.test(before)) return undefined;
  // A module that a bundler or a runtime supplies.
  if (/["'`](virtual|node|astro):$/.test(before)) return undefined;
  // A comment, such as `/*file*/`.
  if (/^\/\*\w+\*\/$/.test(token)) return undefined;
  // A closing tag, such as `</summary>`.
  if (before.endsWith("<") && /^\/[\w.-]+$/.test(token)) return undefined;
  if (token.startsWith("//") && /\w:$/.test(before)) return undefined;
  const own = /^(%~dp0|%\w+%|@\w+@)[/\\]*|^[@~]\//.exec(token);
  const sigil = /\$+$/.exec(before)?.[0];
  const outer = /^[/\\]/.test(token) || /[})]$/.test(before) ? VARIABLE_BEFORE.exec(before)?.[0] : undefined;
  if (SYSTEM_FOLDER.test(token) && !outer) return undefined;
  if (own || sigil || outer) {
    // What touches a variable is the rest of a name that we cannot read.
    const first = own?.[0] ?? /^[^/\\]*[/\\]*/.exec(token)?.[0] ?? "";
    const variable = `${outer ?? sigil ?? ""}${first}`;
    if (ELSEWHERE.test(variable)) return undefined;
    const isWhole = !outer || /^[/\\]/.test(token);
    const origin = isWhole && ROOT.test(variable) ? "root" : isWhole && HERE.test(variable) ? "here" : "variable";
    return { origin, start: first.length };
  }
  const flag = /^-[IL](?=.*\/)|^[@+-](?=\.{0,2}\/)/.exec(token)?.[0].length ?? 0;
  const rest = token.slice(flag);
  if (/^[/\\]/.test(rest)) return { origin: "root", start: flag + (/^[/\\]+/.exec(rest)?.[0].length ?? 0) };
  return { origin: /^\.\.?[/\\]/.test(rest) ? "relative" : "unstated", start: flag };
}

/** Paths such as `join(root, "data", "a.csv")` and `root / "data" / "a.csv"`. */
function joinedPieces(text: string): Spelling[] {
  const found: Spelling[] = [];
  for (const call of text.matchAll(JOIN_CALL)) {
    const from = call.index + call[0].length;
    const lead = /^\s*(?:[\w.]+(?:\([\w.()]*\))?,\s*)*(?=["'])/.exec(text.slice(from, from + 200))?.[0];
    if (lead === undefined || from < (found.at(-1)?.end ?? 0)) continue;
    const pieces: string[] = [];
    const start = from + lead.length + 1;
    let [next, end] = [start - 1, start];
    for (PIECE.lastIndex = next; PIECE.test(text); PIECE.lastIndex = next) {
      end = PIECE.lastIndex - 1;
      pieces.push(text.slice(next + 1, end));
      JOINER.lastIndex = end + 1;
      if (!JOINER.test(text)) break;
      next = JOINER.lastIndex;
    }
    const segments = pieces.flatMap((piece) => piece.split("/")).filter((part) => part !== "" && part !== ".");
    const receiver =
      call[0] === "/ " ? (/\S*\s?$/.exec(text.slice(Math.max(0, from - 60), call.index))?.[0] ?? "") : lead;
    const isHere = HERE.test(receiver) && !/parent\W*(s|parent)|dirname\(.*dirname|,.*,/.test(receiver);
    if (segments.every((segment) => segment === "..") || (pieces.length < 2 && !isHere)) continue;
    const origin = isHere ? "here" : receiver.trim() === "" ? "unstated" : "variable";
    found.push({ start, end, origin, segments, style: pieces.length > 1 ? "pieces" : "slashes" });
  }
  return found;
}

/** Bazel labels and Gradle project paths. */
function labelsIn(path: string, text: string): Spelling[] {
  const isBazel = /^(BUILD|WORKSPACE|MODULE)(\.bazel)?$|\.bzl$/.test(nameOf(path));
  if (!isBazel && !/\.gradle(\.kts)?$/.test(path)) return [];
  const pattern = isBazel ? /(?<=["']\/\/)[\w./-]+(?::[\w./-]+\.\w+)?/g : /(?<=\b(?:include|project)\b.*["']:)[\w:-]+/g;
  return [...text.matchAll(pattern)].map(({ 0: label, index }) => ({
    start: index,
    end: index + label.length,
    origin: "root",
    segments: label.split(/[/:]/),
    style: "label",
  }));
}
