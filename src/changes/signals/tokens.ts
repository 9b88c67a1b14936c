/** Reads any text as tokens, so that signals hold for every kind of file. */

import { escapeRegExp, isWordCode, type Lines, type Span } from "../../model/text.js";

const TOKEN = /\d+(?:\.\d+)+|\w+|::|->|=>|[=!<>]=|\S/g;
const NAME = /\b[A-Za-z_]\w{2,}/g;
const COMMENT_LINE = /^\s*(\/\/|\/\*|\*(\s|\/|$)|#(\s|#|$)|<!--|--\s)/;
const IMPORT_LINE =
  /^\s*(import\b|from\s+\S+\s+import\b|(pub(\(\w+\))?\s+)?use\s|#\s*include\b|using\s|package\s|"[\w./-]+"$)/;

export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

/** The identifiers of three or more characters, with repeats. */
export const namesIn = (text: string): string[] => text.match(NAME) ?? [];

export const isWord = (token: string | undefined): boolean => token !== undefined && isWordCode(token.charCodeAt(0));

export const isName = (token: string): boolean => /^[A-Za-z_]\w{2}/.test(token);

export const looksLikeComment = (line: string): boolean => COMMENT_LINE.test(line);

export const looksLikeImport = (line: string): boolean => IMPORT_LINE.test(line);

/** Matches the tokens within one line, however they are spaced. */
export function patternOf(tokens: readonly string[]): RegExp {
  const body = tokens.map((token, index) => {
    const gap = index === 0 ? "" : isWord(token) && isWord(tokens[index - 1]) ? "[ \\t]+" : "[ \\t]*";
    return gap + escapeRegExp(token);
  });
  return new RegExp(`${isWord(tokens[0]) ? "\\b" : ""}${body.join("")}${isWord(tokens.at(-1)) ? "\\b" : ""}`, "g");
}

export function spansOf(pattern: RegExp, text: string): Span[] {
  return [...text.matchAll(pattern)].map((match) => ({ start: match.index, end: match.index + match[0].length }));
}

/** The span of a line without its indentation. */
export function contentOf(lines: Lines, line: number): Span {
  const { start, end } = lines.spanOf(line);
  return { start: end - lines.slice({ start, end }).trimStart().length, end };
}

/** A text cut to a length that suits a message. */
export const excerpt = (text: string, length = 60): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).trimEnd()}…`;
