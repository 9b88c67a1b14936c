/**
 * Finds the preprocessor lines of a text without reading its code. The includes of one firmware file can reach a hundred
 * megabytes, so this leaps from mark to mark with `indexOf`, which is several times as fast as a pattern.
 */

import { endOfMatch, LINE_COMMENT, STRING } from "./lexer.js";

const [TAB, LINE_END, SPACE, STAR] = [9, 10, 32, 42];

const isBlank = (code: number): boolean => code === SPACE || code === TAB;

function opensLine(text: string, offset: number): boolean {
  let at = offset;
  while (at > 0 && isBlank(text.charCodeAt(at - 1))) at -= 1;
  return at === 0 || text.charCodeAt(at - 1) === LINE_END;
}

/** The offset of each `#` that opens a line, outside comments and literals. */
export function directiveStarts(text: string): number[] {
  const next = (mark: string, from: number) => {
    const found = text.indexOf(mark, from);
    return found === -1 ? text.length : found;
  };
  const starts: number[] = [];
  for (let at = 0, hash = -1, slash = -1, quote = -1, apostrophe = -1; ; ) {
    if (hash < at) hash = next("#", at);
    if (hash === text.length) return starts;
    if (slash < at) slash = next("/", at);
    if (quote < at) quote = next('"', at);
    if (apostrophe < at) apostrophe = next("'", at);
    const first = Math.min(hash, slash, quote, apostrophe);
    if (first === hash) {
      if (opensLine(text, hash)) starts.push(hash);
      at = hash + 1;
    } else if (first === slash && text.charCodeAt(slash + 1) === STAR) at = next("*/", slash + 2) + 2;
    else if (first === slash) at = endOfMatch(LINE_COMMENT, text, slash) || slash + 1;
    else at = endOfMatch(STRING, text, text.startsWith('R"', first - 1) ? first - 1 : first) || first + 1;
  }
}
