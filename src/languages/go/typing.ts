/** What Go's operators, statements and builtin functions ask of their operands, and what they give. */

import { hasFlag } from "../../model/facts.js";
import {
  allOf,
  argumentOf,
  argumentsOf,
  builtin,
  type Fit,
  INVALID,
  invalid,
  isBuiltin,
  maybe,
  NO,
  no,
  type Type,
  type TypeSymbol,
  UNKNOWN_TYPE,
  YES,
} from "../../model/types.js";
import { wordSet } from "../builder.js";
import { constantFits, typeArgumentsFit, writeFits } from "../forms.js";
import { formatted } from "../printf.js";
import type { TypeQueries, Typing, Usage } from "../typing.js";
import { call, callOfValue } from "./calls.js";
import {
  conversion,
  converts,
  dereference,
  INTEGERS,
  impliedBy,
  isComparable,
  isConstant,
  isInterface,
  isKnown,
  isNoValue,
  nameOf,
  underlying,
} from "./conversions.js";
import { NUMBER_TYPES } from "./standard-library.js";
import { GO_STUBS } from "./stubs.js";

const [INT, BYTE, RUNE] = [builtin("int"), builtin("uint8"), builtin("int32")];
const TRUTH: Type = { ...builtin("bool"), literal: "" };

const ORDERED = new Set([...NUMBER_TYPES, "string"]);
const SIZED = wordSet("string slice array map chan <-chan chan<-");

const each = (operators: string, takes: ReadonlySet<string>) =>
  [...wordSet(operators)].map((name) => [name, takes] as const);

/** The underlying types that the first operand of an operator may have. */
const DOMAINS = new Map([
  ...each("condition ! && ||", wordSet("bool")),
  ...each("+ < <= > >=", ORDERED),
  ...each("- * / ++", NUMBER_TYPES),
  ...each("% & | ^ &^ << >> size", INTEGERS),
  ...each("len cap", SIZED),
  ...each("index", wordSet("string slice array map")),
  ...each("slice", wordSet("string slice array")),
  ...each("append copy", wordSet("slice")),
  ...each("dereference", wordSet("pointer")),
  ...each("delete", wordSet("map")),
  ...each("<-", wordSet("chan <-chan")),
  ...each("send close", wordSet("chan chan<-")),
  ["append all", wordSet("slice")],
  ["range", new Set([...INTEGERS, ...wordSet("string slice array map chan <-chan function")])],
  ["range over pairs", wordSet("string slice array map function")],
]);

const FIXED_RESULTS = new Map<string, Type>([
  ...[...wordSet("== != < <= > >= && || ! condition")].map((name) => [name, TRUTH] as const),
  ...[...wordSet("len cap copy size")].map((name) => [name, INT] as const),
]);

/** The operands of one operation, and the first seen through its definitions and a pointer to an array. */
interface Operands {
  first: Type;
  second: Type;
  all: readonly Type[];
  shape: Type;
  /** What indexing it gives. */
  item: Type;
  types: TypeQueries;
}

const asFault = (fit: Fit): Type | undefined => (fit.is === "no" ? invalid(fit.why ?? "") : undefined);

const misfit = (value: Type, wanted: Type, types: TypeQueries): Type | undefined =>
  types.fit(value, wanted).is === "no" ? invalid(`${types.show(value)} is not ${types.show(wanted)}`) : undefined;

function badIndex({ all, types }: Operands): Type | undefined {
  const bad = all.slice(1).find((index) => !suits(index, INTEGERS, types));
  return bad && invalid(`${types.show(bad)} is not an integer`);
}

/** An untyped constant such as `1e3` may stand for an integer. */
function suits(type: Type, domain: ReadonlySet<string>, types: TypeQueries): boolean {
  const shape = underlying(type, types);
  const isWhole = domain === INTEGERS && isConstant(type) && NUMBER_TYPES.has(nameOf(type));
  return !isKnown(shape) || isWhole || domain.has(nameOf(domain.has("array") ? throughPointer(shape, types) : shape));
}

function throughPointer(shape: Type, types: TypeQueries): Type {
  const held = isBuiltin(shape, "pointer") ? underlying(argumentOf(shape, 0), types) : shape;
  return isBuiltin(held, "array") ? held : isKnown(held) ? shape : builtin("array");
}

function index(operands: Operands): Type {
  const { shape, second, item, types } = operands;
  if (shape.kind !== "builtin") return UNKNOWN_TYPE;
  return (isBuiltin(shape, "map") ? misfit(second, argumentOf(shape, 0), types) : badIndex(operands)) ?? item;
}

function appendAll({ second, item, types }: Operands): Type {
  const shape = underlying(second, types);
  if (isKnown(shape) && !/^(slice|string|null)$/.test(nameOf(shape)))
    return invalid(`${types.show(second)} is no slice`);
  const isText = isBuiltin(item, "uint8") && isBuiltin(shape, "string");
  return (isText || item.kind === "unknown" ? undefined : misfit(second, builtin("slice", [item]), types)) ?? INT;
}

function assertion({ first, second, shape, types }: Operands): Type {
  if (isKnown(shape) && !isInterface(shape)) return invalid(`${types.show(first)} is not an interface`);
  const fit = isInterface(underlying(second, types)) ? YES : types.fit(second, first);
  return fit.is === "no" ? invalid(`${types.show(first)} cannot hold ${types.show(second)}`) : first;
}

const shift = (operands: Operands): Type => badIndex(operands) ?? operands.first;
const range = ({ first, shape, item }: Operands): Type => rangeOver(first, shape, item);
const countIn = (type: Type): number => Number(type.kind === "builtin" && type.literal);

/** The operations that are neither arithmetic nor comparisons. */
const SPECIAL = new Map<string, (operands: Operands) => Type>([
  ["assert", assertion],
  ["convert", ({ first, second, types }) => asFault(conversion(first, second, types)) ?? second],
  ["call", ({ first, all, types }) => asFault(callOfValue(first, all.slice(1), types)) ?? TRUTH],
  ["index", index],
  ["delete", index],
  ["slice", (each) => badIndex(each) ?? (isBuiltin(each.shape, "array") ? builtin("slice", [each.item]) : each.first)],
  ["<-", ({ item }) => item],
  ["send", ({ item }) => item],
  ["append", ({ item }) => item],
  ["append all", appendAll],
  ["copy", appendAll],
  ["range", range],
  ["range over pairs", range],
  [
    "item",
    ({ first, second, types }) =>
      itemOf(underlying(isBuiltin(first, "pointer") ? argumentOf(first, 0) : first, types), countIn(second), types),
  ],
  ["dereference", ({ shape }) => argumentOf(shape, 0)],
  ["<<", shift],
  [">>", shift],
]);

/** How a message names what is no operator in the source. */
const PHRASES: Record<string, string> = {
  condition: "a condition",
  size: "a size",
  send: "sending",
  index: "indexing",
  slice: "slicing",
  dereference: "`*`",
  "append all": "`append`",
  "range over pairs": "`range` with two variables",
};

/** A defined type may format itself, so only the basic ones are judged. */
const VERBS_REFUSED = new Map([
  ["string", /[dfegtc]/],
  ["bool", /[dfegsq]/],
  ...[...NUMBER_TYPES].map((name) => [name, INTEGERS.has(name) ? /[sfegt]/ : /[dsqt]/] as const),
]);

function operate(operator: string, all: readonly Type[], types: TypeQueries): Type {
  const [first = UNKNOWN_TYPE, second = UNKNOWN_TYPE] = all;
  if (operator === "instantiated") return instantiated(first, second, all.slice(2), types);
  if (operator === "unpack") return unpack(first, countIn(second));
  if (operator === "key")
    return isComparable(first, types) ? first : invalid(`${types.show(first)} cannot be a map's key`);
  if (all.some(isNoValue)) return INVALID;
  if (operator === "format")
    return formatted(first, second, types, (verb) => VERBS_REFUSED.get(nameOf(first))?.test(verb) === true);
  const domain = DOMAINS.get(operator);
  const unsuited = domain && (SPECIAL.has(operator) ? [first] : all).find((each) => !suits(each, domain, types));
  if (unsuited) return invalid(`${types.show(unsuited)} does not suit ${PHRASES[operator] ?? `\`${operator}\``}`);
  const plain = underlying(first, types);
  const shape = domain?.has("array") && isKnown(plain) ? throughPointer(plain, types) : plain;
  const item = isBuiltin(shape, "string") ? BYTE : shape.kind === "builtin" ? argumentOf(shape, -1) : UNKNOWN_TYPE;
  const special = SPECIAL.get(operator);
  if (special) return special({ first, second, all, shape, item, types });
  return all.length === 1 ? (FIXED_RESULTS.get(operator) ?? first) : binary(operator, first, second, types);
}

function binary(operator: string, left: Type, right: Type, types: TypeQueries): Type {
  const isWithNil = [left, right].some((type) => isBuiltin(type, "null"));
  const unfit = isWithNil ? undefined : [left, right].find((type) => !isComparable(type, types));
  if (unfit) return invalid(`${types.show(unfit)} cannot be compared`);
  if (types.fit(left, right).is === "no" && types.fit(right, left).is === "no")
    return invalid(`${types.show(left)} and ${types.show(right)} do not go together in \`${operator}\``);
  const takesRight =
    left.kind === "opaque" || left.kind === "unknown"
      ? isKnown(right) && !isConstant(right)
      : isConstant(left) && (!isConstant(right) || /float|complex|int32/.test(nameOf(right)));
  return FIXED_RESULTS.get(operator) ?? (takesRight ? right : left);
}

/** What `callee[given](...)` gives: a generic function's result, a conversion, or the result of an item that is called. */
function instantiated(result: Type, callee: Type, given: readonly Type[], types: TypeQueries): Type {
  if (callee.kind !== "name") return argumentOf(types.functionOf(itemOf(underlying(callee, types), -1, types)), 1);
  return types.instanceOf(callee).kind === "named" && result.kind === "named"
    ? { ...result, arguments: given }
    : result;
}

/** `result-count` reports a call that gives another number of values. */
function unpack(type: Type, count: number): Type {
  if (type.kind === "opaque" && type.name === "") return builtin("tuple", Array(count).fill(type));
  if (type.kind === "unknown") return type;
  return isBuiltin(type, "tuple") && argumentsOf(type).length === count ? type : INVALID;
}

/** The key and the item that a loop gets. */
function rangeOver(type: Type, shape: Type, item: Type): Type {
  const name = nameOf(shape);
  if (name === "function") return argumentOf(argumentOf(argumentOf(shape, 0), 0), 0);
  if (name === "map") return builtin("tuple", argumentsOf(shape));
  if (name.endsWith("chan") || INTEGERS.has(name)) return builtin("tuple", [INTEGERS.has(name) ? type : item]);
  return name === "" ? UNKNOWN_TYPE : builtin("tuple", [INT, name === "string" ? RUNE : item]);
}

/** What a literal holds at a position, or with -1, under a key. */
function itemOf(shape: Type, position: number, types: TypeQueries): Type {
  if (shape.kind === "builtin") return argumentOf(shape, -1);
  const field =
    shape.kind === "named" ? shape.symbol.members.filter(({ kind }) => kind === "field")[position] : undefined;
  return field && field.name !== "_" ? types.memberType(shape, field.name) : UNKNOWN_TYPE;
}

/** A dependency's type may be a map or a struct, but no literal can name a field that such a struct hides. */
function keysAreValues(type: Type, key: string, types: TypeQueries): Fit {
  const shape = underlying(type, types);
  if (isKnown(shape)) return /^(map|array|slice)$/.test(nameOf(shape)) ? YES : NO;
  // A struct of cgo's has its fields as C spells them.
  if (shape.kind !== "opaque" || shape.qualifier === "C") return NO;
  return /^\p{Lu}/u.test(key) ? maybe("it may be a field of a dependency's type") : YES;
}

/** Only a variable has an address to take. A result or a literal has none. */
function receiverFits({ declaration, owner }: TypeSymbol, { holders: [holder], reference }: Usage): Fit {
  const isOwnValue = holder?.type.kind === "named" && holder.type.symbol.name === owner?.name;
  const isTemporary = reference.receiver?.kind === "result" || reference.receiver?.kind === "instance";
  return hasFlag(declaration, "takes-pointer") && reference.call && isOwnValue && isTemporary
    ? no("takes a pointer, and its receiver has no address")
    : YES;
}

const literalFits = ({ declaration }: TypeSymbol, { reference }: Usage): Fit =>
  reference.form?.isInstantiated && declaration.form?.sort === "interface"
    ? no("is an interface, and has no literal")
    : YES;

export const goTyping: Typing = {
  admits: (symbol, usage) =>
    allOf([typeArgumentsFit, writeFits, constantFits, receiverFits, literalFits].map((fits) => fits(symbol, usage))),
  builtins: new Set([...NUMBER_TYPES, ...wordSet("string bool any slice array map chan <-chan chan<- ...")]),
  synonyms: new Map([
    ["byte", "uint8"],
    ["rune", "int32"],
  ]),
  notation: {
    slice: (item) => `[]${item}`,
    array: (item, length = "...") => `[${length}]${item}`,
    map: (key, item) => `map[${key}]${item}`,
    chan: (item) => `chan ${item}`,
    "<-chan": (item) => `<-chan ${item}`,
    "chan<-": (item) => `chan<- ${item}`,
    function: (parameters, result) => `func${parameters}${result === "void" ? "" : ` ${result}`}`,
    null: () => "nil",
  },
  stubs: GO_STUBS,
  isEnforced: () => true,
  converts,
  impliedBy,
  operate,
  derivations: wordSet("instantiated format key"),
  call,
  dereference,
  isComparable,
  keysAreValues,
  settle: (type) => (isNoValue(type) ? INVALID : undefined),
};
