/** Hides from the grammar what it cannot read. Offsets stay as they are, and hidden names are read later from their tokens. */

import { wordSet } from "../../builder.js";
import type { Token, TokenList } from "../tokens.js";
import { defaultArgument } from "./cpp-gaps.js";
import { GRAMMAR_GAPS } from "./grammar-gaps.js";
import { libraryMacro } from "./libraries.js";
import { Mask } from "./mask.js";
import { maskUnexpanded } from "./unexpanded.js";

const ENDS_OPERAND = wordSet(", ) ; . -> ] [ = == !=");
/** The grammars want two digits. */
const SHORT_ESCAPE = /\\x[\da-fA-F](?![\da-fA-F])/;
const LOWER_A = "a".charCodeAt(0);

export function maskOf(list: TokenList, isCpp: boolean): Mask {
  const mask = new Mask(list, isCpp);
  for (let index = 0; index < list.tokens.length; index += 1) {
    const mend = GRAMMAR_GAPS.get(list.textAt(index));
    // A mend within hidden code would bring some of it back.
    if (mend && !mask.isHidden(index)) mend(mask, index);
  }
  list.tokens.forEach((token, index) => {
    if (token.text === "=" && !mask.replacements.has(index)) defaultArgument(mask, index);
    else if (token.kind === "string" && SHORT_ESCAPE.test(token.text) && !mask.replacements.has(index))
      mask.replace(index, token.text.replaceAll("\\x", "\\0"));
    else if (token.text === ";" && isEmptyDeclaration(mask, index)) mask.hide(index);
    else if (token.kind === "word" && !isLoneWord(mask, token, index) && !mask.replacements.has(index)) {
      if (!libraryMacro(mask, token, index)) maskUnexpanded(mask, token, index);
    }
    mask.pass(token, index);
  });
  return mask;
}

/** A lone semicolon outside any function, which the C grammar cannot read. One after a `}` may end a type or a list. */
function isEmptyDeclaration(mask: Mask, index: number): boolean {
  if (mask.isCpp || mask.level === "code" || index !== mask.statementStart) return false;
  let before = index - 1;
  while (mask.isHidden(before)) before -= 1;
  const opener = mask.list.textAt(before) === "}" ? mask.list.partnerOf(before) : undefined;
  return opener === undefined || (mask.levels[before] === "code" && mask.list.textAt(opener - 1) === ")");
}

/** Most words stand between marks, within a statement, and are in lower case. No rule applies to those. */
function isLoneWord(mask: Mask, { text }: Token, index: number): boolean {
  const next = mask.tokens[index + 1];
  return (
    index !== mask.statementStart &&
    text.charCodeAt(0) >= LOWER_A &&
    next !== undefined &&
    ENDS_OPERAND.has(next.text) &&
    mask.tokens[index - 1]?.kind === "mark" &&
    !mask.replacements.has(index + 1)
  );
}
