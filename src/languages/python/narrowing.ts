/** The operations that only derive one type from others: what a test leaves of a value, and what a name then holds. */

import { argumentOf, argumentsOf, isBuiltin, isNominal, type Type, UNKNOWN_TYPE } from "../../model/types.js";
import type { TypeQueries } from "../typing.js";
import { classOf, declarerOf, lacks, partsOf, textOf, unionOf, widened } from "./values.js";

type Derivation = (value: Type, others: readonly Type[], types: TypeQueries) => Type;

/** No class has it, so a class that may have it can have anything. */
const ABSENT_NAME = "leftout absent";

/** The alternatives of a type that pass a test. */
function keeping(value: Type, types: TypeQueries, passes: (part: Type) => boolean): Type {
  const parts = partsOf(value);
  const kept = parts.filter(passes);
  return kept.length === parts.length ? value : unionOf(kept, types);
}

const present = (value: Type, types: TypeQueries): Type => keeping(value, types, (part) => !isBuiltin(part, "null"));

const bare = (type: Type): Type => (isNominal(type) ? { ...type, arguments: [] } : type);

/** A constant of the file may hold the classes, as a tuple of their names. */
const classesIn = (tested: readonly Type[], types: TypeQueries): Type[] =>
  tested
    .flatMap(partsOf)
    .flatMap((each) => (isBuiltin(each, "tuple") ? argumentsOf(each).map((name) => types.instanceOf(name)) : each));

function isInstance(part: Type, tested: Type, types: TypeQueries): boolean {
  // An `int` may be put where a `float` is declared, and is no instance of one.
  if (tested.kind === "named" && tested.symbol.isStandard)
    return types.asStandard(classOf(part, types), tested.symbol.name) !== undefined;
  return "arguments" in part && types.fit(part, bare(tested)).is === "yes";
}

const instancesOf: Derivation = (value, tested, types) => {
  const classes = classesIn(tested, types);
  const found = classes.flatMap((each) => {
    const own = partsOf(value).filter((part) => isInstance(part, each, types));
    return own.length > 0 || types.fit(each, value).is === "no" ? own : [each];
  });
  // A test is believed over an annotation that leaves it no room.
  return unionOf(found.length > 0 ? found : classes, types);
};

const noInstancesOf: Derivation = (value, tested, types) =>
  keeping(value, types, (part) => !classesIn(tested, types).some((each) => isInstance(part, each, types)));

const orUnknown = (type: Type): Type => (isBuiltin(type, "never") ? UNKNOWN_TYPE : type);

const guarded: Derivation = (value, [result = UNKNOWN_TYPE], types) =>
  isBuiltin(result, "guard") ? instancesOf(value, argumentsOf(result), types) : value;

/** A value takes the place of its annotation where it says more, or where it breaks it, which nothing forbids. */
const assigned: Derivation = (declared, [given = UNKNOWN_TYPE], types) => {
  const value = widened(given, types);
  if (declared.kind === "unknown" || declared.kind === "name") return value;
  if (value.kind === "unknown" || isBuiltin(value, "any")) return orUnknown(present(declared, types));
  if (isBuiltin(value, "null")) return declared;
  const fitting = keeping(declared, types, (part) => partsOf(given).some((each) => types.fit(each, part).is !== "no"));
  const isOurs = value.kind === "named" && !value.symbol.isStandard && value.arguments.length === 0;
  return isOurs || isBuiltin(fitting, "never") ? value : fitting;
};

/** A class may turn its attributes into something else: an enum into its members, and a descriptor into what it gets. */
const classAttribute: Derivation = (holder, [given = UNKNOWN_TYPE], types) => {
  const value = widened(given, types);
  const isPlain = value.kind === "builtin" || (value.kind === "named" && value.symbol.isStandard);
  // A function becomes a method, and loses its first parameter to the receiver.
  if (value.kind === "name" && types.instanceOf(value).kind === "unknown" && types.functionOf(value))
    return UNKNOWN_TYPE;
  if (isPlain) return lacks(holder, ABSENT_NAME, types) ? value : UNKNOWN_TYPE;
  return throughDescriptor(value, types);
};

function throughDescriptor(value: Type, types: TypeQueries): Type {
  if (!declarerOf(value, "__get__", types)) return value;
  const got = types.memberType(value, "__get__");
  // It gives itself only to its class, and something else to an instance.
  const isItself = got.kind === "named" && (got.role === "self" || declarerOf(got, "__get__", types));
  return got.kind === "named" && !isItself ? got : UNKNOWN_TYPE;
}

function argumentAs(type: Type, types: TypeQueries, ...names: string[]): Type | undefined {
  const [seenAs] = names.flatMap((name) => types.asStandard(type, name) ?? []);
  return seenAs && argumentOf(seenAs, 0);
}

const awaited: Derivation = (value, _, types) =>
  argumentAs(value, types, "Awaitable") ?? (declarerOf(value, "__await__", types) ? UNKNOWN_TYPE : value);

const isCallable = (part: Type) => isBuiltin(part, "function") || part.kind === "name";

export const DERIVATIONS = new Map<string, Derivation>([
  ["either", (value, others, types) => unionOf([value, ...others], types)],
  ["present", (value, _, types) => present(value, types)],
  // A test of a tuple's length is believed over an annotation that fixes it.
  ["measured", (value) => (partsOf(value).some((part) => isBuiltin(part, "tuple")) ? UNKNOWN_TYPE : value)],
  ["instance of", instancesOf],
  ["no instance of", noInstancesOf],
  [
    "having",
    (value, [name], types) => orUnknown(keeping(value, types, (part) => !lacks(part, textOf(name) ?? "", types))),
  ],
  ["callable", (value, _, types) => orUnknown(keeping(value, types, (part) => !lacks(part, "__call__", types)))],
  ["not callable", (value, _, types) => keeping(value, types, (part) => !isCallable(part))],
  ["guarded", guarded],
  // A function such as `is_ready` may rule out some alternatives without saying which.
  ["tested", (value, others, types) => guarded(present(value, types), others, types)],
  [
    "unguarded",
    (value, [result], types) => (isBuiltin(result, "guard") ? noInstancesOf(value, argumentsOf(result), types) : value),
  ],
  ["assigned", assigned],
  ["class attribute", classAttribute],
  ["descriptor", (value, _, types) => throughDescriptor(value, types)],
  ["awaited", awaited],
  ["yielded", (value, _, types) => argumentAs(value, types, "Iterable", "AsyncIterable") ?? UNKNOWN_TYPE],
]);
