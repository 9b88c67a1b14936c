/** The types of C and C++. Templates are not instantiated: what depends on a function template's argument is unknown. */

import { plural } from "../../../base/text.js";
import {
  argumentOf,
  argumentsOf,
  builtin,
  type Fit,
  invalid,
  isBuiltin,
  type Notation,
  no,
  type Type,
  UNKNOWN_TYPE,
  YES,
} from "../../../model/types.js";
import { wordSet } from "../../builder.js";
import { formatted } from "../../printf.js";
import type { TypeQueries, Typing } from "../../typing.js";
import { converts, direct, SLOTS, sameness } from "./conversions.js";
import { admits } from "./forms.js";
import { isFloating, isNumber, isZero, LOOSE_NUMBERS, NUMBERS, numberRefuses } from "./numbers.js";
import { binary, byFreeFunction, choice, condition, isStreamed, mayOverload, unary, unsuited } from "./operators.js";
import { arrow, dereference, emplacedIn, fieldOf, itemOf, iterate, iteratorOf, partOf, subscript } from "./parts.js";
import { C_STUBS } from "./stubs.js";
import {
  asValue,
  isAddress,
  isArithmetic,
  isClass,
  isConst,
  isCpp,
  isEnum,
  isKnown,
  isPointer,
  standardName,
} from "./values.js";

/** `written` is the first operand before an array decays. */
type Operation = (first: Type, second: Type, types: TypeQueries, written: Type) => Type;

const textOf = (type: Type): string => (type.kind === "builtin" && type.literal) || "";
const orUnknown = (type: Type): Type => (type.kind === "invalid" ? UNKNOWN_TYPE : type);

/** For what only a conversion operator could make a class suit. */
const demanding =
  (what: string, suits: (type: Type) => boolean): Operation =>
  (type, _, types) => {
    if (suits(type)) return type;
    return !isKnown(type) || mayOverload(type, "->", types) ? UNKNOWN_TYPE : unsuited(type, what, types);
  };

/** A class of the repository may allow a change though it is `const`. */
const changed = (type: Type, types: TypeQueries): Type =>
  isConst(type) &&
  (isArithmetic(type) || /^(string|vector|deque|list|(unordered_)?(map|set))$/.test(standardName(type)))
    ? invalid(`${types.show(type)} cannot be changed`)
    : type;

const copied = (type: Type, into: Type, types: TypeQueries): Type =>
  [type, into].every((each) => standardName(each) === "unique_ptr")
    ? invalid(`${types.show(type)} cannot be copied`)
    : type;

function refusesVerb(type: Type, verb: string): boolean {
  if (verb === "s") return isArithmetic(type) || isEnum(type) || isClass(type);
  return /[diuxXofeg]$/.test(verb) && (isAddress(type) || isClass(type) || numberRefuses(type, verb));
}

/** An operand that is not known casts no doubt on these. Most only work a type out. */
const DERIVATIONS = new Map<string, Operation>([
  ["pointee", (type, _, types) => orUnknown(arrow(type, types))],
  ["emplaced", (type, method) => emplacedIn(type, textOf(method))],
  ["iterator", (type, _, types) => iteratorOf(type, types)],
  ["item", (_, place, types, written) => itemOf(written, textOf(place), types)],
  ["field", (_, place, types, written) => fieldOf(written, textOf(place), types)],
  ["part", (type, position) => partOf(type, Number(textOf(position)))],
  // If the name in parentheses is a variable, a number is still right, and a pointer may not be.
  ["either cast", (type) => (isNumber(type) ? builtin("number") : UNKNOWN_TYPE)],
  ["auto", (type) => type],
  ["change", (_, __, types, written) => changed(written, types)],
  ["copy", copied],
  ["if class", (type) => (isClass(type) ? type : UNKNOWN_TYPE)],
  // A class may overload it.
  [",", (left, right, types) => (isCpp(types) && (isClass(left) || !isKnown(left)) ? UNKNOWN_TYPE : right)],
  ["format", (type, verb, types) => formatted(type, verb, types, (text) => refusesVerb(type, text))],
]);

const OPERATIONS = new Map<string, Operation>([
  ...DERIVATIONS,
  ["condition", (type, _, types) => condition(type, types)],
  ["!", (type, _, types) => condition(type, types, true)],
  ["->", (type, _, types) => arrow(type, types)],
  ["dereference", (type, _, types) => dereference(type, types)],
  ["[]", subscript],
  ["?:", choice],
  ["iterate", (_, __, types, written) => iterate(written, types)],
  ["delete", demanding("`delete`", isAddress)],
  ["switch on", demanding("a switch", (type) => isEnum(type) || (isNumber(type) && !isFloating(type)))],
  [
    "auto*",
    (type, _, types) => (isAddress(type) ? type : isKnown(type) ? unsuited(type, "`auto*`", types) : UNKNOWN_TYPE),
  ],
  ["cast", (from, to, types) => cast(from, to, types, false)],
  ["static_cast", (from, to, types) => cast(from, to, types, true)],
]);

function cast(from: Type, to: Type, types: TypeQueries, isStatic: boolean): Type {
  if (!isKnown(from) || !isKnown(to)) return isKnown(to) && !isClass(from) && !isClass(to) ? to : UNKNOWN_TYPE;
  const isNumeric = (type: Type) => isArithmetic(type) || isEnum(type);
  const mixes =
    (isNumeric(from) && isAddress(to) && !isZero(from)) || (isAddress(from) && isNumeric(to) && !isBuiltin(to, "bool"));
  const isRefused = isClass(from)
    ? !isClass(to) && direct(from, to, types).is === "no"
    : mixes && (isStatic || [from, to].some(isFloating));
  return isRefused ? invalid(`${types.show(from)} cannot be cast to ${types.show(to)}`) : to;
}

function operate(operator: string, operands: readonly Type[], types: TypeQueries): Type {
  const [written = UNKNOWN_TYPE] = operands;
  const [first = UNKNOWN_TYPE, second] = operands.map((each) => asValue(each, types));
  const takesVoid = operator === "?:" || (operator.endsWith("cast") && isBuiltin(second, "void"));
  if (takesVoid && [first, second].some((each) => isBuiltin(each, "void"))) return UNKNOWN_TYPE;
  const needsValue = !DERIVATIONS.has(operator) || operator === "auto";
  if (needsValue && [first, second].some((each) => isBuiltin(each, "void"))) return invalid("there is no value to use");
  const operation = OPERATIONS.get(operator);
  const outcome =
    operation?.(first, second ?? UNKNOWN_TYPE, types, written) ??
    (second ? binary(operator, first, second, types) : unary(operator, first, types));
  const given = second ? [first, second] : [first];
  return (outcome.kind === "invalid" && byFreeFunction(operator, given, types)) || outcome;
}

/** `missing-argument` and `extra-argument` count for a function that is called by its name. */
function call(callee: Type, given: readonly Type[], types: TypeQueries): Fit {
  const shape =
    callee.kind === "name" ? undefined : types.functionOf(isPointer(callee) ? argumentOf(callee, 0) : callee);
  const takes = argumentOf(shape, 0);
  const isVariadic = [...argumentsOf(takes), ...given].some((each) => isBuiltin(each, "..."));
  return !shape || !isKnown(takes) || isVariadic || argumentsOf(takes).length === given.length
    ? YES
    : no(`${types.show(shape)} does not take ${plural(given.length, "argument")}`);
}

const NOTATION: Notation = {
  ...Object.fromEntries([...SLOTS.keys()].map((slot) => [slot, (type: string) => type])),
  reference: (to) => `${to}&`,
  pointer: (to) => `${to}*`,
  array: (item) => `${item}[]`,
  function: (parameters = "(?)", result = "?") => `${result === "any" ? "auto" : result}${parameters}`,
  text: () => "const char*",
  null: () => "nullptr",
  "...": () => "...",
};

/** What the methods of a dependency's template are taken to give: the receiver, or its first or last argument. */
const [SAME, FIRST, LAST] = [wordSet("get lock release"), wordSet("front back top"), wordSet("value at")];

function withoutConst(type: Type): Type {
  if (!("isConst" in type)) return type;
  const { isConst: _, ...plain } = type;
  return plain;
}

const bare = (text: string) => text.replace(/^const |[*&]|\[\]/g, "");

export const cTyping: Typing = {
  builtins: new Set([...NUMBERS, ...LOOSE_NUMBERS.keys(), ...SLOTS.keys(), ...wordSet("text array ... nullptr_t")]),
  synonyms: new Map([["nullptr_t", "null"], ...LOOSE_NUMBERS]),
  notation: NOTATION,
  stubs: C_STUBS,
  isEnforced: () => true,
  covariant: { results: true },
  areWrittenApart: (a, b) => bare(a) === bare(b),
  derivations: new Set([...DERIVATIONS.keys()]),
  sameness,
  admits,
  converts,
  operate,
  isOverloaded: isStreamed,
  call,
  settle(type, types) {
    const value = asValue(type, types);
    return value.kind === "builtin" ? builtin(value.name, value.arguments) : withoutConst(value);
  },
  resultOfMethod(receiver, name) {
    if (receiver.kind !== "opaque") return undefined;
    // Of several arguments, only a map is known to hold the last.
    if (LAST.has(name) && receiver.arguments.length > 1 && !/map|hash/i.test(receiver.name)) return undefined;
    return SAME.has(name)
      ? receiver
      : FIRST.has(name) || LAST.has(name)
        ? argumentOf(receiver, FIRST.has(name) ? 0 : -1)
        : undefined;
  },
};
