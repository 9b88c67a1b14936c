/** What Rust's operators, statements and patterns ask of their operands, and what they give. */

import { argumentOf, argumentsOf, builtin, invalid, isBuiltin, type Type, UNKNOWN_TYPE } from "../../model/types.js";
import { wordSet } from "../builder.js";
import type { TypeQueries } from "../typing.js";
import { areApart, haveOneHead, isOneNumber, itemOf } from "./conversions.js";
import {
  ANY_FLOAT,
  ANY_INTEGER,
  BOOL,
  completed,
  dereference,
  dereferences,
  enumOf,
  INTEGERS,
  implementations,
  isConcrete,
  isFallible,
  isNumber,
  isOurs,
  isPlain,
  isRange,
  isReference,
  isScalar,
  nameOf,
  referent,
  USIZE,
} from "./shapes.js";

export type Operation = (types: TypeQueries, first: Type, second: Type, ...others: Type[]) => Type;

const BINARY_TRAITS = {
  "+": "Add",
  "-": "Sub",
  "*": "Mul",
  "/": "Div",
  "%": "Rem",
  "&": "BitAnd",
  "|": "BitOr",
  "^": "BitXor",
  "<<": "Shl",
  ">>": "Shr",
};
const BY_MACRO = "a macro or a derive may implement the operator";

export const unsuited = (types: TypeQueries, type: Type, use: string, doubt?: string): Type =>
  invalid(`${types.show(type)} does not suit ${use}`, doubt);

const clash = (types: TypeQueries, a: Type, b: Type, operator: string, doubt?: string): Type =>
  invalid(`${types.show(a)} and ${types.show(b)} do not go together in \`${operator}\``, doubt);

/** What an operator gives on a type of ours: the `Output` on which its implementations agree. */
function overloaded(types: TypeQueries, type: Type, trait: string, operator: string): Type {
  const [first, ...others] = implementations(type, trait, types).map((each) => argumentOf(each, -1));
  if (!first)
    return isOurs(type) && isConcrete(type) ? unsuited(types, type, `\`${operator}\``, BY_MACRO) : UNKNOWN_TYPE;
  if (trait.endsWith("Assign")) return type;
  return others.every((other) => types.same(first, other).is === "yes") ? first : UNKNOWN_TYPE;
}

const arithmetic =
  (operator: string, trait: string): Operation =>
  (types, first, second) => {
    const [left, right] = [enumOf(referent(first)), referent(second)];
    // Another type may implement the operator for any left side, but hardly for an `Option`.
    if (isFallible(left) || (isFallible(right) && isPlain(left))) return clash(types, first, second, operator);
    if (!isPlain(left)) return overloaded(types, left, trait, operator);
    if (!isScalar(left)) {
      if (/^(Vec|slice|array|tuple|str)$/.test(nameOf(left)) && isPlain(right))
        return clash(types, first, second, operator);
      return nameOf(left) === "String" && isNumber(right) ? clash(types, first, second, operator) : UNKNOWN_TYPE;
    }
    const isShift = trait.startsWith("Sh");
    if (!isPlain(right))
      return isShift || trait.endsWith("Assign") || !trait.startsWith("Mul") ? orOurs(left, right) : UNKNOWN_TYPE;
    const isBitwise = isShift || trait.startsWith("Bit");
    const suits = (type: Type) =>
      isBitwise ? INTEGERS.has(nameOf(type)) || (!isShift && isBuiltin(type, "bool")) : isNumber(type);
    if (!suits(left) || !suits(right) || !(isShift || isOneNumber(left, right)))
      return clash(types, first, second, operator);
    return isShift ? left : completed(left, right);
  };

/** A number with something unknown is taken to stay that number. A literal or a type of ours says nothing. */
const orOurs = (number: Type, other: Type): Type =>
  other.kind === "unknown" && nameOf(number) !== ANY_INTEGER && nameOf(number) !== ANY_FLOAT ? number : UNKNOWN_TYPE;

/** Types that can be compared with each other, though they differ. */
const COMPARABLE = wordSet("str String Cow Path PathBuf Vec VecDeque slice array");

const comparison =
  (operator: string): Operation =>
  (types, first, second) => {
    const [left, right] = [enumOf(referent(first)), enumOf(referent(second))];
    const depth = (type: Type): number => (isReference(type) ? 1 + depth(argumentOf(type, 0)) : 0);
    if (isScalar(left) && isScalar(right))
      return isOneNumber(left, right) && depth(first) === depth(second) ? BOOL : clash(types, first, second, operator);
    if (haveOneHead(left, right, types)) {
      const isRefused = types.fit(left, right).is === "no" && types.fit(right, left).is === "no";
      return isRefused && (isFallible(left) || isBuiltin(left, "tuple")) ? clash(types, first, second, operator) : BOOL;
    }
    const isOpen = (type: Type, other: Type) =>
      (COMPARABLE.has(nameOf(type)) && !isScalar(other) && !isFallible(other)) ||
      (type.kind === "opaque" && !isFallible(other)) ||
      implementations(type, "PartialEq", types).some((each) => argumentsOf(each).length > 0);
    if (!areApart(left, right) || isOpen(left, right) || isOpen(right, left)) return BOOL;
    const isSure = (isPlain(left) && isPlain(right)) || isFallible(left) || isFallible(right);
    return clash(types, first, second, operator, isSure ? undefined : BY_MACRO);
  };

const unary =
  (operator: string, trait: string, suits: (type: Type) => boolean): Operation =>
  (types, operand) => {
    const type = referent(operand);
    if (!isPlain(type)) return overloaded(types, type, trait, operator);
    return suits(type) ? type : unsuited(types, operand, `\`${operator}\``);
  };

const range =
  (name: string): Operation =>
  (types, first, second) => {
    // The bounds are of one type, and a range of one bound is given it twice.
    const isRefused = isPlain(first) && isPlain(second) && types.fit(first, second).is === "no";
    return isRefused ? clash(types, first, second, "..") : types.standard(name, [completed(first, second)]);
  };

/** What a slice gives at a position or over a range of positions. */
export function sliced(types: TypeQueries, slice: Type, index: Type): Type {
  const position = isRange(index) ? (argumentsOf(index)[0] ?? USIZE) : index;
  if (isPlain(position) && !isBuiltin(position, "tuple") && !isOneNumber(position, USIZE))
    return invalid(`${types.show(index)} cannot index a slice`);
  if (isRange(index)) return slice;
  return isNumber(index) ? argumentOf(slice, 0) : UNKNOWN_TYPE;
}

const index: Operation = (types, collection, key) => {
  const isIndexed = (type: Type) => implementations(type, "Index", types).length > 0;
  const held = dereferences(collection, types, isIndexed).at(-1) ?? collection;
  const name = nameOf(held);
  // A type of ours may index a vector or an array, by an `impl` of its own.
  if (name === "slice" || name === "str") return sliced(types, held, key);
  if (name.endsWith("Map") || name === "VecDeque") return argumentOf(held, -1);
  return isPlain(held) ? unsuited(types, collection, "indexing") : overloaded(types, held, "Index", "[]");
};

/** `?` hands a failure on to the function around it, whose result is the second operand. */
const attempt: Operation = (types, value, result) => {
  const kindOf = (type: Type) =>
    isFallible(type) ? nameOf(type) : type.kind === "opaque" && type.name.endsWith("Result") ? "Result" : undefined;
  const [kind, around] = [kindOf(value), kindOf(result)];
  if (!kind) {
    const isRefused = isPlain(value) || (isOurs(value) && isConcrete(value)) || nameOf(value) === "Future";
    return isRefused ? unsuited(types, value, "`?`") : UNKNOWN_TYPE;
  }
  const isMisplaced = around ? around !== kind : isPlain(result);
  if (isMisplaced) return invalid(`\`?\` cannot hand the failure of ${types.show(value)} on as ${types.show(result)}`);
  // A dependency's `ParseResult<Input, Output>` may give both.
  const isOwnShape = value.kind === "opaque" && value.name !== "Result" && value.arguments.length > 1;
  return isOwnShape ? UNKNOWN_TYPE : argumentOf(value, 0);
};

const awaited: Operation = (types, value) => {
  const chain = dereferences(value, types, (type) => types.asStandard(type, "Future") !== undefined);
  const last = chain.at(-1) ?? value;
  const future = types.asStandard(last, "Future");
  if (future) return argumentOf(future, 0);
  const isRefused = isPlain(last) || (isOurs(last) && isConcrete(last) && types.isWhole(last));
  return isRefused ? unsuited(types, value, "`await`") : UNKNOWN_TYPE;
};

const cast: Operation = (types, value, target) => {
  const isData = value.kind === "named" && value.symbol.kind === "class";
  const isRefused =
    isNumber(target) && (isData || isFallible(value) || isReference(value) || isBuiltin(value, "tuple"));
  const isNoCharacter = isBuiltin(target, "char") && isNumber(value) && !isOneNumber(value, builtin("u8"));
  return isRefused || isNoCharacter ? invalid(`${types.show(value)} cannot be cast to ${types.show(target)}`) : target;
};

/** Whether a pattern, which is given as a value that it matches, can be tried on a subject. */
const pattern: Operation = (types, subject, example) => {
  const [value, shape] = [enumOf(referent(subject)), enumOf(referent(example))];
  const isRefused =
    isScalar(value) && isScalar(shape)
      ? !isOneNumber(value, shape)
      : isBuiltin(value, "tuple") && isBuiltin(shape, "tuple")
        ? argumentsOf(value).length !== argumentsOf(shape).length
        : areApart(value, shape) && !(isBuiltin(value, "slice") && isBuiltin(shape, "array"));
  return isRefused ? invalid(`a pattern for ${types.show(shape)} cannot match ${types.show(subject)}`) : subject;
};

/** The tuple or tuple struct in which `.0` finds its field. */
const positional: Operation = (types, value) => {
  const hasPositions = (type: Type) =>
    isBuiltin(type, "tuple") || (type.kind === "named" && type.symbol.declaration.parameters !== undefined);
  const holder = dereferences(value, types, hasPositions).at(-1) ?? value;
  if (hasPositions(holder)) return holder;
  return isPlain(holder) ? invalid(`${types.show(value)} has no numbered fields`) : UNKNOWN_TYPE;
};

export const OPERATORS: Readonly<Record<string, Operation>> = {
  ...Object.fromEntries(
    Object.entries(BINARY_TRAITS).flatMap(([operator, trait]) => [
      [operator, arithmetic(operator, trait)],
      [`${operator}=`, arithmetic(`${operator}=`, `${trait}Assign`)],
    ]),
  ),
  ...Object.fromEntries([...wordSet("== != < <= > >=")].map((operator) => [operator, comparison(operator)])),
  ...Object.fromEntries(
    [...wordSet("Range RangeInclusive RangeFrom RangeTo RangeToInclusive")].map((name) => [name, range(name)]),
  ),
  "unary -": unary("-", "Neg", (type) => isNumber(type) && !nameOf(type).startsWith("u")),
  "unary !": unary("!", "Not", (type) => INTEGERS.has(nameOf(type)) || isBuiltin(type, "bool")),
  "unary *": (types, value) =>
    (isBuiltin(value, "pointer") ? argumentOf(value, 0) : dereference(value, types)) ??
    (isPlain(value) ? unsuited(types, value, "`*`") : UNKNOWN_TYPE),
  iterate: (types, value) =>
    itemOf(value, types) ??
    (isScalar(referent(value)) || /^(str|String|tuple)$/.test(nameOf(referent(value)))
      ? unsuited(types, value, "a loop")
      : UNKNOWN_TYPE),
  index,
  "?": attempt,
  await: awaited,
  as: cast,
  pattern,
  positional,
};
