/**
 * What is left after expansion: macros of dependencies and of the build, which have no definition here, and those that
 * stand for a string. A word is taken for one where no name could stand, and is hidden so that the code around it
 * parses. What it may declare, or the type that it may give, stays undecided. Where a name could stand as well, only a
 * word in capitals or a reserved one is taken.
 */

import { wordSet } from "../../builder.js";
import { endsType } from "../macros/shapes.js";
import { isName, looksLikeMacro, PRIMITIVES, QUALIFIERS, TAGS, type Token } from "../tokens.js";
import type { Mask } from "./mask.js";

const STARTS_ANEW = wordSet(`public private protected signals Q_SIGNALS namespace class struct union enum typedef
  template using extern static virtual explicit friend if for while switch do return try ~ }`);
const STANDARD_TYPE = /^(u?int(\d+|ptr)|s?size|ptrdiff|char\d+)_t$/;
const ENDS_RUN = wordSet("( ) [ ] , ; . -> = ==");
const FUNCTION_SUFFIXES = wordSet("const noexcept override final");

/** Some projects write the macros for attributes in lower case. Unlike a function, one takes no plain arguments. */
const isAttribute = ({ list, level }: Mask, index: number): boolean =>
  level !== "code" &&
  /_(attr(ibute)?|nothrow|noreturn|nonnull)(_|$)/.test(list.textAt(index)) &&
  (list.textAt(index + 1) !== "(" || list.textAt(index + 2) === "(");

export function maskUnexpanded(mask: Mask, token: Token, index: number): void {
  if (stringPart(mask, token, index) || besideExplicit(mask, token, index)) return;
  if (mask.level === "list") {
    listMacro(mask, token, index);
    if (!mask.isHidden(index + 1)) macroArguments(mask, index);
    return;
  }
  if (index === mask.statementStart && (leadingAttribute(mask, index) || statementMacro(mask, token, index))) return;
  const takesArguments = mask.list.textAt(index + 1) === "(" && looksLikeMacro(token.text);
  if (takesArguments && QUALIFIERS.has(mask.list.textAt(index - 1)))
    givesType(mask, index, mask.list.endOfInvocation(index));
  if (takesArguments && wrapsParameterName(mask, index)) return;
  if (suffixMacro(mask, token, index) || callingConvention(mask, index)) return;
  if (TAGS.has(token.text)) tagMacros(mask, index);
  if (mask.level === "code" && !mask.isHidden(index + 1)) macroArguments(mask, index);
  if (index >= mask.runEnd) specifiers(mask, index);
}

/** A macro that is joined to a string, as in `"%" PRIu32`. */
function stringPart(mask: Mask, token: Token, index: number): boolean {
  const last = mask.list.endOfInvocation(index);
  const follows = mask.tokens[index - 1]?.kind === "string" && !/^(extern|operator)$/.test(mask.shown(index - 2));
  const isJoined = (follows || mask.tokens[last + 1]?.kind === "string") && isName(token);
  if (isJoined) mask.hide(index, last);
  return isJoined;
}

/** What is `explicit` has no type, so a word beside that is a macro, unless it is the constructor. */
function besideExplicit(mask: Mask, { text }: Token, index: number): boolean {
  const next = /^(constexpr|inline)$/.test(mask.list.textAt(index + 1)) ? index + 2 : index + 1;
  const follows = mask.list.textAt(index - 1) === "explicit" && mask.tokens[index + 1]?.kind === "word";
  const isMacro = mask.isCpp && (follows || mask.list.textAt(next) === "explicit") && looksLikeMacro(text);
  if (isMacro) mask.hide(index);
  return isMacro;
}

/** `Event *UNUSED(event)`, which would read as a parameter that is a function. */
function wrapsParameterName(mask: Mask, index: number): boolean {
  const { list, tokens } = mask;
  const isInHeading = mask.parentheses === 1 && (mask.level === "file" || mask.level === "class");
  const followsType = endsType(tokens[index - 1]) || /^[*&]$/.test(list.textAt(index - 1));
  const isLast = list.endOfInvocation(index) === index + 3 && /^[,)]$/.test(list.textAt(index + 4));
  if (!isInHeading || !followsType || !isLast || !isName(tokens[index + 2]) || mask.head(index).includes("="))
    return false;
  mask.hide(index, index + 1);
  mask.hide(index + 3);
  return true;
}

/** A macro that brings its own comma. */
function listMacro(mask: Mask, token: Token, index: number): void {
  if (mask.parentheses > 0 || !looksLikeMacro(token.text)) return;
  const last = mask.list.endOfInvocation(index);
  let after = last + 1;
  while (mask.isHidden(after)) after += 1;
  const next = mask.tokens[after];
  const opensItem = next?.startsLine ? /^[{.]$/.test(next.text) : next?.text === "{" && !mask.isCpp;
  const lacksComma = next?.kind === "word" || opensItem;
  if (!lacksComma && !(isName(mask.tokens[index - 1]) && !token.startsLine)) return;
  mask.hideCall(index, last);
}

/** An attribute's macro before a storage class, or before another such as `lib_attribute((cold))`. */
function leadingAttribute(mask: Mask, index: number): boolean {
  if (!isAttribute(mask, index)) return false;
  const last = mask.list.endOfInvocation(index);
  const isLeading =
    /^(extern|static|inline)$/.test(mask.list.textAt(last + 1)) ||
    (isAttribute(mask, last + 1) && mask.list.textAt(last + 2) === "(");
  if (isLeading) mask.hide(index, last);
  return isLeading;
}

/** A macro that stands for a statement or declaration, or for the head of one. */
function statementMacro(mask: Mask, token: Token, index: number): boolean {
  if (!isName(token) || token.text === mask.className) return false;
  const last = mask.list.endOfInvocation(index);
  const next = mask.tokens[last + 1];
  const isMacro = looksLikeMacro(token.text);
  if (last === index) {
    const beforeCall = next?.startsLine && looksLikeMacro(next.text) && mask.list.endOfInvocation(last + 1) > last + 1;
    // Macros that stand for a run of fields, or open a namespace, have a line to themselves.
    const beforeLone = next?.startsLine && looksLikeMacro(next.text) && mask.tokens[last + 2]?.startsLine;
    const beforeMacro =
      mask.level === "file"
        ? beforeLone && STARTS_ANEW.has(mask.list.textAt(last + 2))
        : beforeCall || (beforeLone && mask.level === "class") || next?.text.startsWith("Q_");
    if (!isMacro || !(!next || next.text === "{" || STARTS_ANEW.has(next.text) || beforeMacro)) return false;
  } else if (next?.text === "{") {
    if (!isMacro && mask.level !== "code") return false;
    mask.macroBlocks.set(next.start, index);
    if (mask.level === "class") mask.hide(last + 1, mask.list.partnerOf(last + 1));
  } else if (next?.text === ";") {
    if (mask.level === "code" || (!isMacro && mask.level === "class")) return false;
    mask.hide(last + 1);
  } else if (isMacro && next?.text === "=" && mask.level === "class") {
    // It declares a field, and the rest is that field's value.
    mask.hide(last + 1, endOfStatement(mask, last));
  } else if (isMacro && next?.text === "*") {
    givesType(mask, index, last);
    return false;
  } else if (next && next.kind !== "word" && !STARTS_ANEW.has(next.text)) return false;
  else if (givesType(mask, index, last) || (!isMacro && (next?.startsLine === false || mask.level === "class")))
    return false;
  mask.hideCall(index, last);
  return true;
}

function endOfStatement({ list }: Mask, from: number): number {
  let end = from + 1;
  while (/^[^;}]/.test(list.textAt(end))) end = Math.max(end, list.partnerOf(end) ?? 0) + 1;
  return list.textAt(end) === ";" ? end : end - 1;
}

/** `LIST_OF(item) items;` or `LIST_OF(item) *items;` */
function givesType(mask: Mask, index: number, last: number): boolean {
  const { list, tokens } = mask;
  const ending = looksLikeMacro(list.textAt(index)) ? /^[;=,[(]$/ : /^[;=,]$/;
  let name = last + 1;
  while (list.textAt(name) === "*") name += 1;
  if (!isName(tokens[name]) || tokens[name]?.startsLine || !ending.test(list.textAt(name + 1))) return false;
  mask.hide(index + 1, last);
  mask.undecided.add(tokens[index]?.start ?? 0);
  return true;
}

/** `unconst(char *)text`, where only the cast is left to read. */
const makesCast = ({ list, tokens, statementStart }: Mask, index: number, [, close = 0, more]: number[]): boolean =>
  more === undefined && index !== statementStart && list.textAt(close - 1) === "*" && isName(tokens[close + 1]);

/** No function takes a type, a designator, a declaration or a statement, as `va_arg(list, char *)` does. */
function macroArguments(mask: Mask, index: number): void {
  const { list, tokens } = mask;
  if (list.textAt(index + 1) !== "(" || !(isName(tokens[index]) || (!mask.isCpp && list.textAt(index) === "new")))
    return;
  const mayBeDeclared = endsType(tokens[index - 1]) || /^([*&>~]|::)$/.test(list.textAt(index - 1));
  if (mayBeDeclared && list.textAt(index) !== "va_arg" && list.textAt(index + 2) !== ".") return;
  const separators = list.separators(index + 1);
  if (makesCast(mask, index, separators)) {
    mask.hide(index);
    return;
  }
  separators.slice(1).forEach((end, position) => {
    const first = (separators[position] ?? end) + 1;
    const text = list.textAt(first);
    const second = tokens[first + 1];
    const opensNoValue =
      text === "." ||
      (text === "[" && second?.text === "[") ||
      TAGS.has(text) ||
      QUALIFIERS.has(text) ||
      ((PRIMITIVES.has(text) || STANDARD_TYPE.test(text)) && !/^[({]$/.test(second?.text ?? ""));
    const isStatement =
      /^(if|for|while|switch|do|try|return|goto)$/.test(text) || (text === "{" && list.textAt(end - 2) === ";");
    let last = first;
    while (list.textAt(last + 1) === "::") last += 2;
    const isTwoWords = isName(tokens[last]) && (isName(tokens[last + 1]) || tokens[last + 1]?.kind === "number");
    const isInTemplate = () =>
      tokens.slice(index, first).some((token) => token.text === "<") ||
      (!isStatement && list.openAngles(first, end) > 0);
    if (
      first === end ||
      !(opensNoValue || isStatement || isTwoWords || /^[*&;]$/.test(list.textAt(end - 1))) ||
      isInTemplate()
    )
      return;
    mask.hideCall(first, end - 1);
    mask.replace(first, "0");
  });
}

/** A macro after a declarator, as in `void stop(void) NO_RETURN;`. */
function suffixMacro(mask: Mask, token: Token, index: number): boolean {
  const mayBeMacro = looksLikeMacro(token.text) || isAttribute(mask, index);
  if (!mayBeMacro || !isName(token) || index === mask.statementStart) return false;
  let before = index - 1;
  while (mask.isHidden(before) || FUNCTION_SUFFIXES.has(mask.list.textAt(before))) before -= 1;
  const text = mask.list.textAt(before);
  const opener = mask.list.partnerOf(before) ?? 0;
  const followsCall = text === ")" && (isName(mask.tokens[opener - 1]) || mask.level !== "code");
  const isOperator = mask.list.textAt(opener - 2) === "operator";
  const isValue = mask.list.textAt(opener - 1) === "=" && !isOperator;
  if (before < mask.statementStart || !(text === "]" || (followsCall && !isValue))) return false;
  const last = mask.list.endOfInvocation(index);
  const next = mask.tokens[last + 1];
  if (next?.kind !== "word" && !/^[;{=:]$/.test(next?.text ?? "")) return false;
  if (text === ")" && !isOperator && !isName(mask.tokens[opener - 1]) && isInValue(mask, index)) return false;
  mask.hide(index, last);
  return true;
}

const isInValue = (mask: Mask, index: number): boolean => mask.parentheses > 0 || mask.head(index).includes(" = ");

/** `int (WINAPI *handler)(int)`, with or without the name. */
function callingConvention(mask: Mask, first: number): boolean {
  const { list } = mask;
  if (list.textAt(first - 1) !== "(") return false;
  let star = first;
  while (looksLikeMacro(list.textAt(star))) star += 1;
  const close = isName(mask.tokens[star + 1]) ? star + 2 : star + 1;
  if (star === first || [star, close, close + 1].map((index) => list.textAt(index)).join("") !== "*)(") return false;
  mask.hide(first, star - 1);
  return true;
}

/** `class EXPORTED Name {`. */
function tagMacros(mask: Mask, tag: number): void {
  const { list } = mask;
  for (let at = tag + 1; looksLikeMacro(list.textAt(at)); ) {
    const next = list.endOfInvocation(at) + 1;
    const isAnotherMacro = looksLikeMacro(list.textAt(next)) && !/^[;,=)[]$/.test(list.textAt(next + 1));
    const isDefinition = /^([{:]|final|::)$/.test(list.textAt(next + 1)) || isAnotherMacro;
    const isForward = list.textAt(tag) === "class" && list.textAt(next + 1) === ";";
    const isAnonymous = list.textAt(next) === "{" && (next > at + 1 || list.textAt(at).startsWith("__"));
    if (!isAnonymous && !(isName(mask.tokens[next]) && (isDefinition || isForward))) return;
    mask.hide(at, next - 1);
    at = next;
  }
}

/** A declaration has one type and one name. Where more words stand side by side, the rest are macros. */
function specifiers(mask: Mask, first: number): void {
  const { list, tokens } = mask;
  if (ENDS_RUN.has(mask.shown(first + 1)) && !looksLikeMacro(list.textAt(first))) return;
  const words: { index: number; last: number; isFixed: boolean }[] = [];
  let at = first;
  let room = 2;
  let hasPrimitive = false;
  let hasNeighbours = false;
  for (; at < tokens.length; at += 1) {
    const text = list.textAt(at);
    const previous = words.at(-1);
    if (mask.isHidden(at) || QUALIFIERS.has(text) || TAGS.has(text)) continue;
    if (text === "*" || text === "&" || text === "&&") {
      if (previous && !hasPrimitive && words.every(({ isFixed }) => !isFixed)) previous.isFixed = true;
    } else if (text === "::" && previous) {
      previous.isFixed = true;
      at += 1;
    } else if (PRIMITIVES.has(text)) {
      hasNeighbours ||= previous !== undefined;
      if (!hasPrimitive) words.push({ index: at, last: at, isFixed: true });
      hasPrimitive = true;
    } else if (isName(tokens[at])) {
      hasNeighbours ||= previous !== undefined && !/^[*&]/.test(list.textAt(at - 1));
      const end = looksLikeMacro(text) ? list.endOfInvocation(at) : at;
      const next = tokens[end + 1];
      const takesArguments =
        words.length >= 2 || (next?.kind === "word" && (mask.parentheses > 0 || !FUNCTION_SUFFIXES.has(next.text)));
      const last = takesArguments ? end : at;
      words.push({ index: at, last, isFixed: !looksLikeMacro(text) || TAGS.has(list.textAt(at - 1)) });
      at = last;
    } else break;
  }
  mask.runEnd = Math.max(at, first + 1);
  if (!hasNeighbours) return;
  const isUnnamed =
    (list.textAt(at - 1) === "*" && /^[),>]$/.test(list.textAt(at))) ||
    (PRIMITIVES.has(list.textAt(at - 1)) && list.textAt(at) + list.textAt(at + 1) === "(*");
  const isConstructor = list.textAt(at - 2) === "::" && [list.textAt(at - 3), "~"].includes(list.textAt(at - 1));
  if (isUnnamed || isConstructor || first === mask.afterType || /^(<|operator)$/.test(list.textAt(at))) room = 1;
  if (words.length <= room) return;
  const typeAt = words.findIndex(({ index }) => PRIMITIVES.has(list.textAt(index)));
  // Surest first: a word before a primitive type, one that is reserved to the compiler, and one with arguments.
  const rank = ({ index, last }: (typeof words)[number], place: number) =>
    [place < typeAt, list.textAt(index).startsWith("_"), last > index && place < words.length - 1, true].indexOf(true);
  const candidates = words
    .map((word, place) => ({ ...word, rank: rank(word, place) }))
    .filter((word) => !word.isFixed || (word.rank === 0 && mask.level !== "code"))
    .sort((a, b) => a.rank - b.rank);
  for (const { index, last } of candidates.splice(0, words.length - room)) mask.hide(index, last);
  for (const { index } of candidates) mask.undecided.add(tokens[index]?.start ?? 0);
}
