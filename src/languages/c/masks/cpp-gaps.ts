/** Valid C++ that its grammar cannot read, or that we do not need. */

import { isName, TAGS, UNNAMED } from "../tokens.js";
import type { Mask } from "./mask.js";
import { argumentsAlone, type Mend, seek } from "./mends.js";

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

export const CPP_MENDS: Record<string, Mend> = {
  "::": memberPointer,
  new(mask, index) {
    if (mask.list.textAt(index + 1) === "const") mask.hide(index + 1);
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
  /** Only a literal is read as its message. */
  static_assert(mask, index) {
    const [comma, close] = mask.list.separators(index + 1).slice(-2);
    const isNamed = comma !== undefined && close === comma + 2 && isName(mask.tokens[comma + 1]);
    if (mask.isCpp && isNamed && mask.list.textAt(comma) === ",") mask.hide(comma, comma + 1);
  },
  /** No specifier is read before it. */
  friend: hideSpecifiersBefore,
  unsigned: sizedCast,
  long: sizedCast,
  short: sizedCast,
  typeid: argumentsAlone,
  /** As the parameters of a function type that is a template's argument. */
  void(mask, index) {
    if ([-2, -1, 1, 2].map((step) => mask.list.textAt(index + step)).join("") === ">()>") mask.hide(index);
  },
  /** After a lambda's parameters, or as a condition. */
  consteval(mask, index) {
    if (mask.list.textAt(index - 1) === ")") return mask.hide(index);
    if (mask.list.textAt(index + 1) !== "{") return;
    mask.replace(index, "(true)");
    if (mask.list.textAt(index - 1) === "!") mask.hide(index - 1);
  },
  /** `const Path& path(*this);` is taken for the declaration of a function. */
  "&"(mask, index) {
    const [open, first, second] = [2, 3, 4].map((step) => mask.list.textAt(index + step));
    const isDeclared = mask.list.textAt(index - 2) === "const" && isName(mask.tokens[index + 1]) && open === "(";
    if (mask.isCpp && isDeclared && (first === "*" || second === "->" || second === ".")) mask.hide(index);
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
  /** It is not read as the type of a braced value. And only the last operand of a comma gives the type. */
  decltype(mask, index) {
    const next = mask.list.textAt(mask.list.endOfInvocation(index) + 1);
    const isBuilt =
      next === "{" ||
      (next === "(" && /^(=|return)$/.test(mask.list.textAt(index - 1)) && mask.list.textAt(index - 3) !== "using");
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

/** The grammar can read neither a braced default nor that of an unnamed pointer. */
export function defaultArgument(mask: Mask, equals: number): void {
  const { list } = mask;
  if (mask.parentheses === 0 || mask.level === "code" || mask.level === "list") return;
  if (list.textAt(equals + 1) !== "{" && !/^[*&]$/.test(list.textAt(equals - 1))) return;
  let end = equals;
  while (/^[^,);]/.test(list.textAt(end + 1))) end = Math.max(end + 1, list.partnerOf(end + 1) ?? 0);
  mask.hide(equals, end);
}
