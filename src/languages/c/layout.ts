/** Lays preprocessed tokens out as one text for the grammar, and maps places in that text back to the written one. */

import type { Span } from "../../base/text.js";
import { wordSet } from "../builder.js";
import { isName, type Token, TokenList, tokenOf } from "./tokens.js";

const ENDS_COMPARISON = wordSet("; { } && || ? = )");

/** How many angle brackets may be open after a mark. */
const anglesAfter = (mark: string, open: number): number =>
  mark === "<" ? open + 1 : mark === ">" ? Math.max(0, open - 1) : ENDS_COMPARISON.has(mark) ? 0 : open;

/**
 * Each list of template arguments within another may also be a comparison, and with a few such readings at once the
 * parser drops the right one. No value starts with this qualifier, and it changes nothing that we read of a type.
 */
const TYPE_CUE = " volatile ";
const LONGEST_ARGUMENTS = 200;

/** Whether a token starts a template's name with arguments, which are the whole of another template's argument. */
function isTemplateAsArgument(tokens: readonly Token[], first: number): boolean {
  const textAt = (index: number) => tokens[index]?.text ?? "";
  if (textAt(first - 1) !== "<" && textAt(first - 1) !== ",") return false;
  let at = first;
  while (isName(tokens[at]) && textAt(at + 1) === "::") at += 2;
  if (!isName(tokens[at]) || textAt(at + 1) !== "<") return false;
  for (let depth = 0; at < first + LONGEST_ARGUMENTS && !ENDS_COMPARISON.has(textAt(at + 1)); ) {
    at += 1;
    depth = anglesAfter(textAt(at), depth);
    if (depth === 0) return textAt(at + 1) === ">" || (textAt(at + 1) === "," && textAt(first - 1) === "<");
  }
  return false;
}

export class Layout {
  /** The tokens, with their offsets in the new text. */
  readonly code: TokenList;
  /** For each offset of the new text, the token there, or for a space the one after it. */
  private readonly indexes: Int32Array;
  /** The tokens with room for `TYPE_CUE` before them. */
  private readonly cued = new Set<number>();

  constructor(
    private readonly origins: readonly Token[],
    isCpp: boolean,
  ) {
    let end = 0;
    let angles = 0;
    const tokens = origins.map(({ kind, text, startsLine, isSpaced, isMade, start: written }, index): Token => {
      const previous = origins[index - 1];
      // Tokens that only an expansion brought together must not read as one.
      const wereNeighbours = isMade ? previous?.isMade && previous.start === written : previous?.end === written;
      const isTight = !isSpaced && wereNeighbours && (kind === "mark" || previous?.kind === "mark" || !isMade);
      // The grammar may take the ends of two lists of template arguments for a shift.
      const gap = isTight && !(text === ">" && angles > 0) ? 0 : 1;
      const isCued = isCpp && angles > 0 && isTemplateAsArgument(origins, index);
      if (isCued) this.cued.add(index);
      const start = end + (isCued ? TYPE_CUE.length : gap);
      if (isCpp && kind === "mark") angles = anglesAfter(text, angles);
      end = start + text.length;
      return tokenOf(kind, text, start, end, startsLine, isSpaced);
    });
    this.code = new TokenList(tokens);
    this.indexes = new Int32Array(end);
    for (let index = 0, offset = 0; index < tokens.length; index += 1)
      for (const { end: stop } = tokens[index] as Token; offset < stop; offset += 1) this.indexes[offset] = index;
  }

  /** The new text, with other text in place of some tokens: as nodes are to give it, and as the grammar is to see it. */
  texts(replacements: ReadonlyMap<number, string>): { source: string; forGrammar: string } {
    let end = 0;
    const pieces = this.code.tokens.map((token, index) => {
      const shown = replacements.get(index)?.padEnd(token.text.length) ?? token.text;
      const gap = token.start - end;
      end = token.end;
      return gap === 0 ? shown : " ".repeat(gap) + shown;
    });
    const source = pieces.join("");
    const cued = [...this.cued].filter((index) => !replacements.has(index - 1));
    for (const index of cued) pieces[index] = TYPE_CUE + pieces[index]?.slice(TYPE_CUE.length);
    return { source, forGrammar: cued.length > 0 ? pieces.join("") : source };
  }

  /** The token at an offset, as the preprocessor gave it. */
  originAt(offset: number): Token | undefined {
    return this.origins[this.indexes[offset] ?? this.origins.length - 1];
  }

  /** Where a span is written. What a macro made is written at that macro's use. */
  place({ start, end }: Span): Span {
    const first = this.originAt(start);
    const last = this.originAt(end - 1);
    if (!first || !last) return { start: 0, end: 0 };
    // What is missing stands right after the token before it. At the end of the text there is no token after it.
    const gap = start < this.indexes.length ? Math.min(first.start, last.end) : last.end;
    if (start >= end) return { start: gap, end: gap };
    return { start: Math.min(first.start, last.start), end: Math.max(first.end, last.end) };
  }

  /** Moves spans to where they are written. */
  placeAll(spans: readonly Span[] = []): void {
    for (const span of spans) {
      const { start, end } = this.place(span);
      span.start = start;
      span.end = end;
    }
  }
}
