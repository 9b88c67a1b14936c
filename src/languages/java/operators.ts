/** What Java's operators and statements ask of their operands, and what they give. */

import { plural } from "../../base/text.js";
import {
  argumentOf,
  argumentsOf,
  builtin,
  invalid,
  isBuiltin,
  isStandard,
  type Type,
  UNKNOWN_TYPE,
} from "../../model/types.js";
import { wordSet } from "../builder.js";
import { formatted } from "../printf.js";
import type { TypeQueries } from "../typing.js";
import { areDisjoint, boxed, isKnown, isPrimitive, promoted, rankOf, unboxed } from "./conversions.js";

type Operation = (operands: readonly Type[], types: TypeQueries, operator: string) => Type;

const BOOLEAN = builtin("boolean");
const INDEXES = wordSet("byte short char int");
const INTEGERS = new Set([...INDEXES, "long"]);
const NUMERIC = new Set([...INTEGERS, "float", "double"]);
const TRUTHS = wordSet("boolean");

const isConstant = (type: Type) => type.kind === "builtin" && type.literal !== undefined;
const unsuited = (type: Type, purpose: string, types: TypeQueries) =>
  invalid(`${types.show(type)} does not suit ${/^\w/.test(purpose) ? purpose : `\`${purpose}\``}`);

/** An operation on primitives of some kinds. `give` has their names, once all are known. */
const over =
  (
    domain: ReadonlySet<string>,
    give: (names: string[], operands: readonly Type[]) => Type,
    purpose?: string,
  ): Operation =>
  (operands, types, operator) => {
    const names = operands.map((operand) => unboxed(operand, types) ?? "");
    const bad = operands.find((operand, at) => isKnown(operand) && !domain.has(names[at] ?? ""));
    if (bad) return unsuited(bad, purpose ?? operator, types);
    if (names.includes("")) return UNKNOWN_TYPE;
    const result = give(names, operands);
    return result.kind === "builtin" && operands.every(isConstant) ? { ...result, literal: "" } : result;
  };

const arithmetic = over(NUMERIC, (names) => promoted(...names));
const integral = over(INTEGERS, (names) => promoted(...names));
const logical = over(TRUTHS, () => BOOLEAN);
const size = over(INDEXES, () => builtin("int"), "an index or a size");

const plus: Operation = (operands, types, operator) => {
  if (operands.some((operand) => isBuiltin(operand, "void"))) return unsuited(builtin("void"), operator, types);
  const text = operands.find((operand) => isStandard(operand, "String"));
  return text ?? (operands.every(isKnown) ? arithmetic(operands, types, operator) : UNKNOWN_TYPE);
};

const bitwise: Operation = (operands, types, operator) =>
  (operands.some((operand) => unboxed(operand, types) === "boolean") ? logical : integral)(operands, types, operator);

const equality: Operation = ([left = UNKNOWN_TYPE, right = UNKNOWN_TYPE], types, operator) => {
  const areNumbers = [left, right].every((type) => NUMERIC.has(unboxed(type, types) ?? ""));
  const isSound = (areNumbers && [left, right].some(isPrimitive)) || !areDisjoint(left, right, types);
  return isSound
    ? BOOLEAN
    : invalid(`${types.show(left)} and ${types.show(right)} do not go together in \`${operator}\``);
};

const cast: Operation = ([value = UNKNOWN_TYPE, type = UNKNOWN_TYPE], types) =>
  areDisjoint(value, type, types) ? invalid(`${types.show(value)} can never be ${types.show(type)}`) : type;

const reference: Operation = ([value = UNKNOWN_TYPE], types, operator) =>
  isPrimitive(value) || isBuiltin(value, "void") ? unsuited(value, `\`${operator}\``, types) : value;

/** A lambda that takes its parameters from a method with varargs has those as an array. */
const isArray = (type: Type): boolean => isBuiltin(type, "array") || isBuiltin(type, "...");

const index: Operation = ([array = UNKNOWN_TYPE, ...position], types, operator) => {
  if (isKnown(array) && !isArray(array)) return unsuited(array, "indexing", types);
  const fault = size(position, types, operator);
  return fault.kind === "invalid" ? fault : isArray(array) ? argumentOf(array, 0) : UNKNOWN_TYPE;
};

const iterate: Operation = ([value = UNKNOWN_TYPE], types) => {
  const source = isArray(value) ? value : types.asStandard(value, "Iterable");
  if (source) return argumentOf(source, 0);
  return isKnown(value) && types.isWhole(value) ? unsuited(value, "a loop", types) : UNKNOWN_TYPE;
};

/** A switch without patterns. */
const select: Operation = ([value = UNKNOWN_TYPE], types) => {
  const mayBeEnum = value.kind === "opaque" || (value.kind === "named" && value.symbol.kind === "enum");
  const isTaken = mayBeEnum || isStandard(value, "String") || INDEXES.has(unboxed(value, types) ?? "");
  return isTaken || !isKnown(value) ? value : unsuited(value, "a switch", types);
};

/** The type of a conditional or a switch. Where no branch takes all the others, each is held to the target by itself. */
const either: Operation = (branches, types) => {
  const flat = branches.flatMap((branch) => (isBuiltin(branch, "union") ? argumentsOf(branch) : branch));
  const values = flat.filter((branch) => !isBuiltin(branch, "null"));
  const names = values.map((value) => unboxed(value, types) ?? "");
  const [first] = values;
  if (!first) return builtin("null");
  if (values.length > 1 && names.every((name) => NUMERIC.has(name))) {
    const plain = names.filter((name, at) => name !== "int" || !isConstant(values[at] ?? first));
    const small = plain.toSorted((a, b) => rankOf(a) - rankOf(b)).at(-1);
    const isSmall = small && rankOf(small) < rankOf("int") && new Set(plain.map((name) => name === "char")).size === 1;
    const number = isSmall ? builtin(small) : promoted(...names);
    return values.every(isConstant) && number.kind === "builtin" ? { ...number, literal: "" } : number;
  }
  // An `int` constant may take the type of the other branch.
  if (!values.every(isKnown) && values.some(isConstant)) return UNKNOWN_TYPE;
  const isMixed = new Set(values.map(isPrimitive)).size > 1 || new Set(names).size > 1;
  const widest = isMixed
    ? undefined
    : values.find((wide) => values.every((value) => types.fit(value, wide).is === "yes"));
  if (widest && isKnown(widest)) return values.length < flat.length ? boxed(widest, types) : widest;
  return values.some(isKnown) ? builtin("union", values) : UNKNOWN_TYPE;
};

/** What a record pattern takes from a subject. The last operand counts its parts. */
const components: Operation = ([written = UNKNOWN_TYPE, subject = UNKNOWN_TYPE, count], types) => {
  if (written.kind !== "named") return UNKNOWN_TYPE;
  const record = subject.kind === "named" && subject.symbol === written.symbol ? subject : written;
  const fields = written.symbol.members.filter(
    ({ kind, declaration }) => kind === "field" && !declaration.flags?.includes("static"),
  );
  if (count?.kind === "builtin" && Number(count.literal) !== fields.length)
    return invalid(`${types.show(written)} has ${plural(fields.length, "component")}, and this gives ${count.literal}`);
  return builtin(
    "tuple",
    fields.map(({ name }) => types.memberType(record, name)),
  );
};

const functional: Operation = ([contract = UNKNOWN_TYPE], types) => {
  const fit = types.fit(builtin("function", [UNKNOWN_TYPE, UNKNOWN_TYPE]), contract);
  return fit.is === "no" && fit.why ? invalid(`${fit.why}, so it is no functional interface`) : contract;
};

/** A method of `Object` that gives the same on every receiver. */
const ofObject =
  (give: (receiver: Type, types: TypeQueries) => Type): Operation =>
  (operands, types, operator) => {
    const receiver = reference(operands, types, operator);
    return receiver.kind === "invalid" ? receiver : give(receiver, types);
  };

const classOf = (type: Type): Type =>
  type.kind === "named" ? { kind: "named", symbol: type.symbol, arguments: [], variance: "out" } : UNKNOWN_TYPE;

const each = (operators: string, operation: Operation) =>
  [...wordSet(operators)].map((name) => [name, operation] as const);

/** The methods that take any object, each with the types whose first argument that is to equal. */
export const SEEKERS: ReadonlyMap<string, readonly string[]> = new Map([
  ["equals", []],
  ["get", ["Map"]],
  ["containsKey", ["Map"]],
  ["remove", ["Map", "Set"]],
  ["contains", ["Collection"]],
]);

/** Such a call compiles whatever it is given, and never finds a value of an unrelated class. */
const seeking =
  (holders: readonly string[]): Operation =>
  ([receiver = UNKNOWN_TYPE, sought = UNKNOWN_TYPE], types) => {
    const holder = holders.map((name) => types.asStandard(receiver, name)).find(Boolean);
    const [held, given] = [boxed(holders.length > 0 ? argumentOf(holder, 0) : receiver, types), boxed(sought, types)];
    return !isPrimitive(receiver) && areDisjoint(held, given, types)
      ? invalid(`${types.show(held)} never equals ${types.show(given)}`, "it still compiles")
      : BOOLEAN;
  };

const format: Operation = ([value = UNKNOWN_TYPE, verb = UNKNOWN_TYPE], types) => {
  const name = unboxed(value, types) ?? "";
  const isText = isStandard(value, "String") || (value.kind === "named" && !value.symbol.isStandard);
  return formatted(value, verb, types, (letter) =>
    /^[dxo]$/.test(letter)
      ? isText || /float|double/.test(name)
      : /^[fe]$/.test(letter) && (isText || INTEGERS.has(name)),
  );
};

/** An operand that is not known, or is a dependency's, casts no doubt on these. */
const LENIENT = new Map<string, Operation>([
  ...each("== !=", equality),
  ...each("equals synchronized", reference),
  ...[...SEEKERS].map(([name, holders]) => [`${name} by`, seeking(holders)] as const),
  ["cast", cast],
  ["format", format],
  ["concatenate", (operands, types) => plus([...operands, types.standard("String")], types, "+")],
  ["toString", ofObject((_, types) => types.standard("String"))],
  ["hashCode", ofObject(() => builtin("int"))],
  ["getClass", ofObject((receiver, types) => types.standard("Class", [classOf(receiver)]))],
  ["either", either],
  ["first known", (operands) => operands.find(({ kind }) => kind !== "unknown") ?? UNKNOWN_TYPE],
  ["components", components],
  ["functional", functional],
  ["item or whole", ([type = UNKNOWN_TYPE]) => (isBuiltin(type, "array") ? argumentOf(type, 0) : type)],
]);

const OPERATIONS = new Map<string, Operation>([
  ...LENIENT,
  ...each("- * / %", arithmetic),
  ...each(
    "< <= > >=",
    over(NUMERIC, () => BOOLEAN),
  ),
  ...each(
    "<< >> >>>",
    over(INTEGERS, ([left = ""]) => promoted(left)),
  ),
  ...each("& | ^", bitwise),
  ...each("! && ||", logical),
  ...each(
    "++ --",
    over(NUMERIC, (_, [value = UNKNOWN_TYPE]) => value),
  ),
  ["+", plus],
  ["~", integral],
  ["condition", over(TRUTHS, () => BOOLEAN, "a condition")],
  ["size", size],
  ["index", index],
  ["iterate", iterate],
  ["select", select],
  [
    "items",
    ([type = UNKNOWN_TYPE], types) =>
      isBuiltin(type, "array")
        ? argumentOf(type, 0)
        : isKnown(type)
          ? unsuited(type, "a list in braces", types)
          : UNKNOWN_TYPE,
  ],
]);

export const LENIENT_OPERATORS: ReadonlySet<string> = new Set(LENIENT.keys());

export function operate(operator: string, operands: readonly Type[], types: TypeQueries): Type {
  const operation = OPERATIONS.get(operator);
  if (operation) return operation(operands, types, operator);
  // `a += b` casts what `a + b` gives to the type of `a`.
  const [target = UNKNOWN_TYPE] = operands;
  const result = OPERATIONS.get(operator.slice(0, -1))?.(operands, types, operator) ?? UNKNOWN_TYPE;
  return result.kind === "invalid" || result.kind === "unknown" ? result : cast([result, target], types, operator);
}
