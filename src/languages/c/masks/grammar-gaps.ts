/** Syntax that is valid, and that a grammar cannot read or we do not need. */

import { endsType } from "../macros/shapes.js";
import { ATTRIBUTES, isName, TAGS, TYPE_OF, UNNAMED } from "../tokens.js";
import type { Mask } from "./mask.js";

type Mend = (mask: Mask, index: number) => void;

const REACH = 24;

const withArguments: Mend = (mask, index) => mask.hide(index, mask.list.endOfInvocation(index));
const argumentsAlone: Mend = (mask, index) => mask.hide(index + 1, mask.list.endOfInvocation(index));

/** `pointer->*member`, and the `Type::*` of its declaration. */
const memberPointer: Mend = (mask, index) => {
  const { list, tokens } = mask;
  if (list.textAt(index + 1) !== "*") return;
  if (list.textAt(index) !== "::") mask.hide(index);
  for (let at = index; list.textAt(at) === "::" && isName(tokens[at - 1]); at -= 2) mask.hide(at - 1, at);
};

/** `[this, file{std::move(file)}]`, whose names are then read from their tokens. */
function bracedCapture(mask: Mask, open: number): void {
  const { list } = mask;
  const close = list.partnerOf(open) ?? open;
  if (!mask.isCpp || !/^[({,=]$|^return$/.test(list.textAt(open - 1))) return;
  for (let at = open + 2; at < close; at += 1)
    if (list.textAt(at) === "{" && /^[[,]$/.test(list.textAt(at - 2))) mask.hide(at, list.partnerOf(at));
}

/** `.size{3}` in a list of designated initialisers. */
const bracedDesignator: Mend = (mask, index) => {
  const { list } = mask;
  const close = list.textAt(index + 2) === "{" ? list.partnerOf(index + 2) : undefined;
  if (!mask.isCpp || close === undefined || !/^[{,]$/.test(list.textAt(index - 1))) return;
  mask.hide(index, close);
  mask.replace(index, "0");
};

/** `= default;` and `= delete;` are read only within a class. */
const asEmptyBody: Mend = (mask, index) => {
  if (mask.list.textAt(index - 1) !== "=" || mask.list.textAt(index + 1) !== ";") return;
  mask.hide(index - 1, index + 1);
  mask.replace(index, "{}");
};

/** The first token from an index on that matches, within a short reach. */
function seek({ list }: Mask, from: number, pattern: RegExp, step = 1): number | undefined {
  for (let at = from; Math.abs(at - from) < REACH; at += step) if (pattern.test(list.textAt(at))) return at;
  return undefined;
}

/** Hides the tokens from an index up to the next `end`, if that comes before the statement ends. */
function hideUpTo(mask: Mask, first: number, end: string): void {
  const stop = seek(mask, first + 1, /^[;:{}]$/);
  if (stop !== undefined && mask.list.textAt(stop) === end) mask.hide(first, stop - 1);
}

function hideSpecifiersBefore(mask: Mask, index: number): void {
  for (let at = index - 1; !/^[;:{}]?$/.test(mask.list.textAt(at)); at -= 1)
    if (/^(inline|constexpr|consteval|static)$/.test(mask.list.textAt(at))) mask.hide(at);
}

const BEFORE_OPERAND = /^([-+*/%&|^?:(,=]|<<|[-+|=!]=|return)$/;

/** `unsigned(count)`, which is read as a cast to `int`. */
const sizedCast: Mend = (mask, index) => {
  const { list } = mask;
  const isCast = BEFORE_OPERAND.test(list.textAt(index - 1)) && list.textAt(index + 1) === "(";
  if (mask.isCpp && isCast && !/^[*&)]$/.test(list.textAt(index + 2))) mask.replace(index, "int");
};

/** `Outer::Inner(` or `Outer<T>::Inner{`. */
function isConstruction(mask: Mask, first: number): boolean {
  const open = seek(mask, first, /^[(){;=]$/) ?? first;
  const angles = mask.list.openAngles(first, open);
  return angles === 0 && /^[({]$/.test(mask.list.textAt(open)) && mask.list.textAt(open - 2) === "::";
}

/** Only the names of a template's parameters are read from the tree, and the grammar fails on many a default. */
function templateDefaults(mask: Mask, open: number): void {
  const { list } = mask;
  const defaults: number[] = [];
  let isDefault = false;
  for (let at = open + 1, depth = 1; !/^[;{}]?$/.test(list.textAt(at)); at += 1) {
    const text = list.textAt(at);
    depth += Number(text === "<") - Number(text === ">");
    if (depth === 0) {
      for (const index of defaults) mask.hide(index);
      return;
    }
    if (depth === 1 && (text === "=" || text === ",")) isDefault = text === "=";
    const last = text === "(" ? (list.partnerOf(at) ?? at) : at;
    // The star of an unnamed parameter goes with its default.
    const isStar = depth === 1 && text === "*" && list.textAt(at + 1) === "=";
    for (let index = at; (isDefault || isStar) && index <= last; index += 1) defaults.push(index);
    at = last;
  }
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
  ...Object.fromEntries([...ATTRIBUTES].map((word) => [word, withArguments])),
  ...Object.fromEntries([...TYPE_OF].map((word) => [word, argumentsAlone])),
  "::": memberPointer,
  new(mask, index) {
    if (mask.list.textAt(index + 1) === "const") mask.hide(index + 1);
  },
  /** `switch (0) case 0: default:`, with which a macro guards its `else`. And a loop that a `switch` jumps into. */
  switch(mask, index) {
    let last = mask.list.endOfInvocation(index);
    if (mask.list.textAt(last + 1) === "while") mask.hide(last + 1, mask.list.endOfInvocation(last + 1));
    while (/^(case|default)$/.test(mask.list.textAt(last + 1))) {
      last = seek(mask, last + 1, /^:$/) ?? last + 1;
      mask.hide(index, last);
    }
  },
  /** `this->Base<T>::run()` would be read as two comparisons. */
  "->"(mask, index) {
    const { list } = mask;
    memberPointer(mask, index);
    const close = list.textAt(index + 2) === "<" ? seek(mask, index + 2, /^[>;(){}]$/) : undefined;
    const isQualifier = close !== undefined && list.textAt(close) === ">" && list.textAt(close + 1) === "::";
    if (isQualifier && list.textAt(index - 1) === "this") mask.hide(index - 1, index);
  },
  "."(mask, index) {
    memberPointer(mask, index);
    bracedDesignator(mask, index);
  },
  /** What a module exports is declared as it would be without the word. */
  export(mask, index) {
    const next = mask.list.textAt(index + 1);
    if (!mask.isCpp || next === "module" || next === "import") return;
    const close = next === "{" ? mask.list.partnerOf(index + 1) : undefined;
    for (const at of close === undefined ? [index] : [index, index + 1, close]) mask.hide(at);
  },
  /** `if unlikely(failed)`, where a macro brings the brackets. */
  if(mask, index) {
    const { list, tokens } = mask;
    const isMacro = isName(tokens[index + 1]) && list.textAt(index + 1) !== "constexpr";
    if (isMacro && list.textAt(index + 2) === "(") mask.hide(index + 1);
  },
  /** A declaration as the condition of a loop, whose name is then read from its tokens. */
  for(mask, index) {
    const { list } = mask;
    const close = mask.isCpp ? (list.partnerOf(index + 1) ?? index) : index;
    let first = index + 2;
    while (first < close && list.textAt(first - 1) !== ";") first += 1;
    const equals = first < close ? seek(mask, first, /^[=;(]$/) : undefined;
    const head = list.tokens.slice(first, equals ?? first).map(({ text }) => text);
    if (equals && list.textAt(equals) === "=" && /^\w[\w :<>]* [*& ]*\w+$/.test(head.join(" ")))
      mask.hide(first, equals - 2);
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
  /** Only a literal is read as its message. */
  static_assert(mask, index) {
    const [comma, close] = mask.list.separators(index + 1).slice(-2);
    const isNamed = comma !== undefined && close === comma + 2 && isName(mask.tokens[comma + 1]);
    if (mask.isCpp && isNamed && mask.list.textAt(comma) === ",") mask.hide(comma, comma + 1);
  },
  /** No specifier is read before it. */
  friend: hideSpecifiersBefore,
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
  unsigned: sizedCast,
  long: sizedCast,
  short: sizedCast,
  typeid: argumentsAlone,
  /** As the parameters of a function type that is a template's argument. */
  void(mask, index) {
    if ([-2, -1, 1, 2].map((step) => mask.list.textAt(index + step)).join("") === ">()>") mask.hide(index);
  },
  _BitInt(mask, index) {
    argumentsAlone(mask, index);
    mask.replace(index, "int");
  },
  _Atomic(mask, index) {
    const close = mask.list.endOfInvocation(index);
    for (const at of close > index ? [index, index + 1, close] : []) mask.hide(at);
  },
  /** C23 infers a type too. */
  auto(mask, index) {
    const name = mask.list.textAt(index + 1) === "const" ? index + 2 : index + 1;
    if (!mask.isCpp && mask.list.textAt(name + 1) === "=") mask.replace(index, UNNAMED);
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
  /** After a lambda's parameters, or as a condition. */
  consteval(mask, index) {
    if (mask.list.textAt(index - 1) === ")") return mask.hide(index);
    if (mask.list.textAt(index + 1) !== "{") return;
    mask.replace(index, "(true)");
    if (mask.list.textAt(index - 1) === "!") mask.hide(index - 1);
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
  /** `const Path& path(*this);` is taken for the declaration of a function. */
  "&"(mask, index) {
    const [open, first, second] = [2, 3, 4].map((step) => mask.list.textAt(index + step));
    const isDeclared = mask.list.textAt(index - 2) === "const" && isName(mask.tokens[index + 1]) && open === "(";
    if (mask.isCpp && isDeclared && (first === "*" || second === "->" || second === ".")) mask.hide(index);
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
  /** As the last operand of a conditional. */
  throw(mask, index) {
    const { list } = mask;
    if (list.textAt(index - 1) === ":" && list.textAt(seek(mask, index, /^[?;{}]$/, -1) ?? -1) === "?")
      mask.hide(index);
  },
  /** The launch of a CUDA kernel. */
  "<<"(mask, index) {
    const { list } = mask;
    if (list.textAt(index + 1) !== "<" || list.textAt(index - 1) === "operator") return;
    let last = index;
    while (!/^(>>>|.*;|)$/.test([2, 1, 0].map((back) => list.textAt(last - back)).join(""))) last += 1;
    if (list.textAt(last) === ">") mask.hide(index, last);
  },
  /** A capture, an attribute, `delete[]`, and the stars of `new char*[count]`. */
  "["(mask, index) {
    const { list } = mask;
    bracedCapture(mask, index);
    const isDelete = mask.isCpp && list.textAt(index - 1) === "delete" && list.textAt(index - 2) !== "operator";
    if (isDelete || list.textAt(index + 1) === "[") mask.hide(index, list.partnerOf(index));
    else if (list.textAt(index - 1) === "*" && list.textAt(seek(mask, index, /^(new|[;={])$/, -1) ?? -1) === "new")
      for (let at = index - 1; list.textAt(at) === "*"; at -= 1) mask.hide(at);
  },
  /** `"width"_a = 80`, where only a name can be assigned to. And `(at = next(), at < end)` and `if (Pair both = {1, 2})`. */
  "="(mask, index) {
    const { list } = mask;
    if (mask.tokens[index - 2]?.kind === "string" && /^_[a-z]/.test(list.textAt(index - 1))) mask.replace(index, "+");
    const opensGroup = list.textAt(index - 2) === "(" && /^(\(|\|\||&&)$/.test(list.textAt(index - 3));
    if (mask.isCpp && opensGroup && list.separators(index - 2).length > 2) mask.replace(index, ",");
    const close = list.textAt(index + 1) === "{" ? list.partnerOf(index + 1) : undefined;
    const open = close !== undefined && list.textAt(close + 1) === ")" ? list.partnerOf(close + 1) : undefined;
    if (open !== undefined && /^(if|while|switch)$/.test(list.textAt(open - 1))) mask.hide(index);
  },
  /** Only a single field name is read there. */
  offsetof(mask, index) {
    if (mask.list.textAt(index + 1) !== "(") return;
    mask.replace(index, "0");
    argumentsAlone(mask, index);
  },
  /** It is not read as the type of a braced value. And only the last operand of a comma gives the type. */
  decltype(mask, index) {
    const next = mask.list.textAt(mask.list.endOfInvocation(index) + 1);
    const isBuilt =
      next === "{" ||
      (next === "(" && /^(=|return)$/.test(mask.list.textAt(index - 1)) && mask.head(index).split(" ")[0] !== "using");
    if (isBuilt && BEFORE_OPERAND.test(mask.list.textAt(index - 1))) {
      argumentsAlone(mask, index);
      return mask.replace(index, UNNAMED);
    }
    const [, ...commas] = mask.list.separators(index + 1).slice(0, -1);
    if (commas.length > 0 && mask.list.openAngles(index, commas.at(-1) ?? index) === 0)
      mask.hide(index + 2, commas.at(-1));
  },
  /** `return operator*();`. And after a specifier, the `Type::operator` of a conversion is taken for a result type. */
  operator(mask, index) {
    const { list } = mask;
    const isCallOperator = list.textAt(index + 1) === "(" && list.textAt(index + 2) === ")";
    const last = isCallOperator ? index + 2 : index + 1;
    const isCalled = /^(return|[=;{}(!])$/.test(list.textAt(index - 1)) && list.textAt(last + 1) === "(";
    if (mask.isCpp && isCalled && mask.tokens[last]?.kind === "mark") {
      mask.replace(index, "0");
      mask.hide(index + 1, last);
    }
    const isConversion = list.textAt(index - 1) === "::" && mask.tokens[index + 1]?.kind === "word";
    if (isConversion && !/^(new|delete)$/.test(list.textAt(index + 1))) hideSpecifiersBefore(mask, index);
  },
  default: asEmptyBody,
  delete: asEmptyBody,
  typename(mask, index) {
    const { list } = mask;
    const followsMark = BEFORE_OPERAND.test(list.textAt(index - 1)) || list.textAt(index - 1) === "{";
    const isInValue = () => followsMark && isConstruction(mask, index + 1);
    if (list.textAt(index - 1) === "using" || list.textAt(index - 2) === "sizeof" || isInValue()) mask.hide(index);
  },
  /** The defaults of its parameters, or an explicit instantiation of a class. */
  template(mask, index) {
    if (mask.list.textAt(index + 1) === "<") templateDefaults(mask, index + 1);
    else if (TAGS.has(mask.list.textAt(index + 1)))
      mask.hide(mask.list.textAt(index - 1) === "extern" ? index - 1 : index, index);
  },
};

/** By the token at which each starts. */
export const GRAMMAR_GAPS: ReadonlyMap<string, Mend> = new Map(Object.entries(MENDS));

/** The grammar can read neither a braced default nor that of an unnamed pointer. */
export function defaultArgument(mask: Mask, equals: number): void {
  const { list } = mask;
  if (mask.parentheses === 0 || mask.level === "code" || mask.level === "list") return;
  if (list.textAt(equals + 1) !== "{" && !/^[*&]$/.test(list.textAt(equals - 1))) return;
  let end = equals;
  while (/^[^,);]/.test(list.textAt(end + 1))) end = Math.max(end + 1, list.partnerOf(end + 1) ?? 0);
  mask.hide(equals, end);
}
