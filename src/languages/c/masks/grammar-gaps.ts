/** Valid C and its dialects, where a grammar cannot read it or we do not need it. */

import { endsType } from "../macros/shapes.js";
import { ATTRIBUTES, isName, TYPE_OF, UNNAMED } from "../tokens.js";
import { CPP_MENDS } from "./cpp-gaps.js";
import type { Mask } from "./mask.js";
import { argumentsAlone, type Mend, seek, withArguments } from "./mends.js";

/** Hides the tokens from an index up to the next `end`, if that comes before the statement ends. */
function hideUpTo(mask: Mask, first: number, end: string): void {
  const stop = seek(mask, first + 1, /^[;:{}]$/);
  if (stop !== undefined && mask.list.textAt(stop) === end) mask.hide(first, stop - 1);
}

/** The names among its operands are read from their tokens. */
const assembly: Mend = (mask, index) => {
  const { list } = mask;
  let open = index + 1;
  while (/^_*(volatile|inline|goto)_*$/.test(list.textAt(open))) open += 1;
  if (/^[({]$/.test(list.textAt(open)) && !/^(\.|->)$/.test(list.textAt(index - 1)))
    mask.hide(index, list.partnerOf(open));
  // Microsoft's form runs to the end of its line.
  else if (list.textAt(index) === "__asm" && mask.tokens[open]?.kind === "word") {
    mask.hide(index);
    for (let at = open; mask.tokens[at]?.startsLine === false; at += 1) mask.hide(at);
  }
};

const MENDS: Record<string, Mend> = {
  ...CPP_MENDS,
  ...Object.fromEntries([...ATTRIBUTES].map((word) => [word, withArguments])),
  ...Object.fromEntries([...TYPE_OF].map((word) => [word, argumentsAlone])),
  /** `switch (0) case 0: default:`, with which a macro guards its `else`. And a loop that a `switch` jumps into. */
  switch(mask, index) {
    let last = mask.list.endOfInvocation(index);
    if (mask.list.textAt(last + 1) === "while") mask.hide(last + 1, mask.list.endOfInvocation(last + 1));
    while (/^(case|default)$/.test(mask.list.textAt(last + 1))) {
      last = seek(mask, last + 1, /^:$/) ?? last + 1;
      mask.hide(index, last);
    }
  },
  /** `if unlikely(failed)`, where a macro brings the brackets. */
  if(mask, index) {
    const { list, tokens } = mask;
    const isMacro = isName(tokens[index + 1]) && list.textAt(index + 1) !== "constexpr";
    if (isMacro && list.textAt(index + 2) === "(") mask.hide(index + 1);
  },
  __extension__: (mask, index) => mask.hide(index),
  _Complex: (mask, index) => mask.hide(index),
  /** As `<complex.h>` spells it. */
  complex(mask, index) {
    if (/^(float|double)$/.test(mask.list.textAt(index - 1)) && /^[*\w]/.test(mask.list.textAt(index + 1)))
      mask.hide(index);
  },
  /** A calling convention that Apple's compilers know. */
  pascal(mask, index) {
    if ([1, 2].every((step) => mask.tokens[index + step]?.kind === "word")) mask.hide(index);
  },
  /** Clang declares a block as a pointer to a function is declared. */
  "^"(mask, index) {
    if (mask.list.textAt(index - 1) === "(" && /^[\w)]/.test(mask.list.textAt(index + 1))) mask.replace(index, "*");
  },
  _Thread_local: (mask, index) => mask.hide(index),
  __alignof__: (mask, index) => mask.replace(index, "sizeof"),
  _Static_assert: withArguments,
  /** The C grammar has no statements within an expression. */
  "{"(mask, index) {
    const close = mask.isCpp || mask.list.textAt(index - 1) !== "(" ? undefined : mask.list.partnerOf(index);
    if (close === undefined || mask.list.textAt(close - 1) !== ";") return;
    mask.hideCall(index, close - 1);
    mask.replace(index, "0");
    mask.hide(close);
  },
  asm: assembly,
  __asm: assembly,
  __asm__: assembly,
  _BitInt(mask, index) {
    argumentsAlone(mask, index);
    mask.replace(index, "int");
  },
  _Atomic(mask, index) {
    const close = mask.list.endOfInvocation(index);
    for (const at of close > index ? [index, index + 1, close] : []) mask.hide(at);
  },
  /** C23 infers a type too. In `auto (max)() -> int`, the brackets only keep a macro of that name away. */
  auto(mask, index) {
    const name = mask.list.textAt(index + 1) === "const" ? index + 2 : index + 1;
    if (!mask.isCpp && mask.list.textAt(name + 1) === "=") mask.replace(index, UNNAMED);
    const isShielded = [1, 3, 4].map((ahead) => mask.list.textAt(index + ahead)).join("") === "()(";
    if (isShielded) for (const at of [index + 1, index + 3]) mask.hide(at);
  },
  /** In the size of a parameter's array, or in a compound literal. */
  static(mask, index) {
    if (!mask.isCpp && /^[[(]$/.test(mask.list.textAt(index - 1))) mask.hide(index);
  },
  /** The underlying type. */
  enum(mask, index) {
    const colon = isName(mask.tokens[index + 1]) ? index + 2 : index + 1;
    if (mask.list.textAt(colon) === ":") hideUpTo(mask, colon, "{");
  },
  /** A range of cases, `using Bases::operator()...;`, and a pack of constant pointers. */
  "..."(mask, index) {
    const { list } = mask;
    if (list.textAt(index + 1) === ";") mask.hide(index);
    else if (list.textAt(index - 1) === "const" && list.textAt(index - 2) === "*") mask.hide(index - 2, index - 1);
    else if (list.textAt(seek(mask, index, /^(case|[;:{}])$/, -1) ?? -1) === "case") hideUpTo(mask, index, ":");
  },
  /** A label at the end of a block, or before a declaration. */
  ":"(mask, index) {
    const { list, tokens } = mask;
    const isBare =
      list.textAt(index + 1) === "}" || (!mask.isCpp && endsType(tokens[index + 1]) && isName(tokens[index + 2]));
    if (isBare && isName(tokens[index - 1]) && /^[;}]$/.test(list.textAt(index - 2))) mask.hide(index - 1, index);
  },
  /** A jump to the address of a label, and that address. */
  goto(mask, index) {
    if (mask.list.textAt(index + 1) === "*") mask.hide(index, index + 1);
  },
  "&&"(mask, index) {
    if (!/^[=,{]$/.test(mask.list.textAt(index - 1))) return;
    mask.replace(index, "0");
    mask.hide(index + 1);
  },
  /** An operator that is a macro's whole argument, as in `assert_cmp(a, ==, b)`. */
  ","(mask, index) {
    const { list } = mask;
    const width = list.textAt(index + 1) === ">" && list.textAt(index + 2) === "=" ? 2 : 1;
    if (!/^([=!<>]=|[<>])$/.test(list.textAt(index + 1)) || list.textAt(index + width + 1) !== ",") return;
    mask.hide(index + 1, index + width);
    mask.replace(index + 1, "0");
  },
  /** Only a single field name is read there. */
  offsetof(mask, index) {
    if (mask.list.textAt(index + 1) !== "(") return;
    mask.replace(index, "0");
    argumentsAlone(mask, index);
  },
};

/** By the token at which each starts. */
export const GRAMMAR_GAPS: ReadonlyMap<string, Mend> = new Map(Object.entries(MENDS));
