/** Splits C or C++ text into tokens of code, preprocessor lines and comments. */

import { type Directive, type Lexed, type Token, tokenOf } from "./tokens.js";

const BLANKS = /[^\S\n]+/y;
const CONTINUATION = /\\[ \t]*\n/y;
export const LINE_COMMENT = /\/\/(?:\\\n|.)*/y;
export const STRING =
  /(?:u8|[uUL])?(?:R"([^\s()\\]{0,16})\([\s\S]*?\)\1"|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.|[^'\\\n])+')/y;
const NUMBER = /\.?\d(?:[eEpP][+-]|'?\w|\.)*/y;
const WORD = /[A-Za-z_$\u00c0-\ufefe][\w$\u00c0-\ufefe]*/y;
const LONG_MARK = /::|->|##|\.\.\.|&&|\|\||[=!<>+*/%&|^-]=|<</y;

/** What a character may open. Each pattern is tried only where it can match. */
type Opening =
  "lone" | "mark" | "word" | "prefix" | "quote" | "digit" | "dot" | "slash" | "backslash" | "blank" | "end";

const OPENINGS: readonly (readonly [RegExp, Opening])[] = [
  [/\n/, "end"],
  [/\s/, "blank"],
  [/[uULR]/, "prefix"],
  [/[A-Za-z_$\u00c0-\ufefe]/, "word"],
  [/\d/, "digit"],
  [/["']/, "quote"],
  [/\./, "dot"],
  [/\//, "slash"],
  [/\\/, "backslash"],
  [/[:#=!<>+*%&|^-]/, "mark"],
];

const openingOf = (code: number): Opening =>
  OPENINGS.find(([pattern]) => pattern.test(String.fromCharCode(code)))?.[1] ?? "lone";
const ASCII_OPENINGS = Array.from({ length: 128 }, (_, code) => openingOf(code));

/** Where the match of a sticky pattern ends, or 0. */
export function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** With `directiveAt`, only the directive that starts at that offset is read. */
export const lex = (text: string, directiveAt?: number): Lexed => new Lexer(text).read(directiveAt);

class Lexer {
  private readonly lexed: Lexed = { code: [], directives: [], comments: [] };
  private directive: Directive | undefined = undefined;
  private startsLine = true;
  private previousEnd = 0;

  constructor(private readonly text: string) {}

  read(directiveAt: number | undefined): Lexed {
    const { text } = this;
    for (let at = directiveAt ?? 0; at < text.length; ) {
      const code = text.charCodeAt(at);
      const opening = code < ASCII_OPENINGS.length ? (ASCII_OPENINGS[code] as Opening) : openingOf(code);
      if (opening === "end" && directiveAt !== undefined) break;
      at = this.take(opening, at);
    }
    return this.lexed;
  }

  /** Gives the end of what it took. */
  private take(opening: Opening, start: number): number {
    const { text } = this;
    switch (opening) {
      case "blank":
        return text.charCodeAt(start + 1) > 32 ? start + 1 : endOfMatch(BLANKS, text, start);
      case "word":
        return this.token("word", start, endOfMatch(WORD, text, start));
      case "lone":
        return this.token("mark", start, start + 1);
      case "end":
        this.directive = undefined;
        this.startsLine = true;
        return start + 1;
      case "prefix":
        return this.token("string", start, endOfMatch(STRING, text, start)) || this.take("word", start);
      case "quote":
        return this.token("string", start, endOfMatch(STRING, text, start)) || this.take("lone", start);
      case "digit":
      case "dot":
        return this.token("number", start, endOfMatch(NUMBER, text, start)) || this.take("mark", start);
      case "slash":
        return this.comment(start) || this.take("mark", start);
      case "backslash":
        return endOfMatch(CONTINUATION, text, start) || start + 1;
      case "mark":
        return this.token("mark", start, endOfMatch(LONG_MARK, text, start) || start + 1);
    }
  }

  /** Gives its end, or 0 where none starts. */
  private comment(start: number): number {
    const { text } = this;
    const close = text[start + 1] === "*" ? text.indexOf("*/", start + 2) : undefined;
    const end = close === undefined ? endOfMatch(LINE_COMMENT, text, start) : close === -1 ? text.length : close + 2;
    if (end > 0) this.lexed.comments.push({ start, end });
    return end;
  }

  /** Gives its end back. With an end of 0 there is no token. */
  private token(kind: Token["kind"], start: number, end: number): number {
    if (end === 0) return 0;
    const { directive, lexed, startsLine } = this;
    const found = this.text.slice(start, end);
    if (directive) {
      if (directive.keyword === "") directive.keyword = found;
      else directive.tokens.push(tokenOf(kind, found, start, end, startsLine, start > this.previousEnd));
      directive.end = end;
    } else if (startsLine && found === "#") {
      this.directive = { keyword: "", tokens: [], start, end, position: lexed.code.length };
      lexed.directives.push(this.directive);
    } else lexed.code.push(tokenOf(kind, found, start, end, startsLine, start > this.previousEnd));
    this.previousEnd = end;
    this.startsLine = false;
    return end;
  }
}
