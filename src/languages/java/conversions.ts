/** Java's conversions in assignments, calls and casts. What is left to subtyping is decided by the type layer. */

import {
  anyOf,
  argumentOf,
  builtin,
  type Fit,
  isBuiltin,
  isStandard,
  maybe,
  NO,
  type Type,
  UNKNOWN_TYPE,
  YES,
} from "../../model/types.js";
import { wordSet } from "../builder.js";
import type { Place, TypeQueries } from "../typing.js";
import { BOXES } from "./standard-library.js";
import { FINAL_TYPES } from "./stubs/index.js";

/** Each widens to those after it. `char` widens as `short` does, and nothing widens to it. */
export const NUMBERS = ["byte", "short", "int", "long", "float", "double"];
const SMALL_RANGES = new Map([
  ["byte", [-128, 127]],
  ["short", [-32768, 32767]],
  ["char", [0, 65535]],
]);
const PRIMITIVE_IN = new Map([...BOXES].map(([primitive, box]) => [box, primitive]));
const OF_ENUMS = wordSet("Enum Comparable Serializable Constable");
const OF_ARRAYS = wordSet("Serializable Cloneable");

const DEPENDS = maybe("it depends on a type argument");

export const isPrimitive = (type: Type): boolean => type.kind === "builtin" && BOXES.has(type.name);
export const rankOf = (name: string): number => NUMBERS.indexOf(name === "char" ? "short" : name);
const standardName = (type: Type) => (type.kind === "named" && type.symbol.isStandard ? type.symbol.name : "");
const isEnum = (type: Type) => type.kind === "named" && type.symbol.kind === "enum";
const isFinal = (type: Type) => FINAL_TYPES.has(standardName(type)) || isEnum(type);

/** Whether it is surely the type that it seems, so that an operator which does not take it is at fault. */
export const isKnown = (type: Type): boolean =>
  type.kind === "variable"
    ? isRigid(type)
    : "arguments" in type && !isBuiltin(type, "any") && !isBuiltin(type, "union");

/**
 * Whether a type variable is only ever met inside its own declaration, where it is like no other type. The members of
 * an inner class carry those of the class around it outside, without their arguments.
 */
function isRigid(type: Type): boolean {
  const holder = type.kind === "variable" ? type.symbol.owner : undefined;
  const isInner = (member: NonNullable<typeof holder>) =>
    member.kind === "class" && member.name !== "" && !member.members.some(({ kind }) => kind === "type-parameter");
  return !holder || (!holder.isStandard && !holder.members.some(isInner));
}

/** The name of the primitive that a value is, or is unboxed to. */
export function unboxed(type: Type, types: TypeQueries): string | undefined {
  if (type.kind === "builtin") return isPrimitive(type) ? type.name : undefined;
  return PRIMITIVE_IN.get(standardName(type.kind === "variable" ? (types.supertypes(type)[0] ?? type) : type));
}

export function boxed(type: Type, types: TypeQueries): Type {
  const box = type.kind === "builtin" && BOXES.get(type.name);
  return box ? types.standard(box) : type;
}

const widens = (from: string, to: string) =>
  from === to || (to !== "char" && rankOf(from) >= 0 && rankOf(from) < rankOf(to));

/** An assignment narrows a constant whose value the smaller type can hold. */
function narrowsConstant(from: Type, to: string | undefined): Fit | undefined {
  const [least = 0, most] = SMALL_RANGES.get(to ?? "") ?? [];
  if (from.kind !== "builtin" || from.literal === undefined || most === undefined) return undefined;
  if (from.name !== "int" && !SMALL_RANGES.has(from.name)) return undefined;
  if (from.literal === "") return maybe("the value of the constant is not known");
  return Number(from.literal) >= least && Number(from.literal) <= most ? YES : NO;
}

export function converts(from: Type, to: Type, types: TypeQueries, place: Place): Fit | undefined {
  // The result of a lambda whose value may be dropped is marked as one that takes any narrower type.
  if (to.kind === "builtin" && to.name === "void") return to.variance || isBuiltin(from, "void") ? YES : NO;
  if (to.kind === "name" || isBuiltin(to, "union")) return maybe("the type that is expected is not known");
  if (from.kind === "name" || isBuiltin(from, "function") || isBuiltin(from, "union")) return undefined;
  // The call as a whole is refused, whatever it is to.
  if (isBuiltin(from, "void")) return place === "argument" ? YES : NO;
  if (isBuiltin(from, "null")) return isPrimitive(to) ? NO : YES;
  if (isStandard(to, "Object")) return YES;
  if (isStandard(to, "Throwable") && from.kind === "opaque" && from.name.endsWith("Exception")) return YES;
  if (from.kind === "builtin" && from.name === "any") return from.variance === "in" ? YES : DEPENDS;
  if (isPrimitive(from) || isPrimitive(to)) return convertsPrimitive(from, to, types, place);
  if (from.kind === "variable" || to.kind === "variable") return convertsVariable(from, to, types);
  if (isBuiltin(from, "array")) return convertsArray(from, to, types);
  if (isBuiltin(to, "array")) return NO;
  if (isEnum(from) && OF_ENUMS.has(standardName(to))) return YES;
  if (isStandard(to, "Record")) return from.kind === "named" && from.symbol.kind === "class" ? DEPENDS : undefined;
  if (isFinal(to) && (from.kind === "opaque" || standardName(from) !== ""))
    return standardName(from) !== "" && standardName(from) === standardName(to) ? undefined : NO;
  const isAnnotation = to.kind === "opaque" && to.name === "Annotation";
  return to.kind === "opaque" && from.kind === "named" && !isAnnotation && types.isWhole(from) ? NO : undefined;
}

function convertsPrimitive(from: Type, to: Type, types: TypeQueries, place: Place): Fit {
  const [have, want] = [unboxed(from, types), unboxed(to, types)];
  if (isPrimitive(to) && have && want && widens(have, want)) return YES;
  const narrowed = place === "assignment" && have !== want ? narrowsConstant(from, want) : undefined;
  if (narrowed) return narrowed;
  if (isPrimitive(to)) return isKnown(from) ? NO : DEPENDS;
  return types.fit(boxed(from, types), to, place);
}

function convertsVariable(from: Type, to: Type, types: TypeQueries): Fit {
  if (from.kind === "variable" && to.kind === "variable" && from.symbol === to.symbol) return YES;
  const bounds = from.kind === "variable" ? types.supertypes(from) : [];
  return anyOf(
    bounds.map((bound) => types.fit(bound, to)),
    isKnown(from) && isKnown(to) ? NO : DEPENDS,
  );
}

function convertsArray(from: Type, to: Type, types: TypeQueries): Fit {
  if (!isBuiltin(to, "array")) return OF_ARRAYS.has(standardName(to)) ? YES : NO;
  const [have, want] = [argumentOf(from, 0), argumentOf(to, 0)];
  if (!isPrimitive(have) && !isPrimitive(want)) return types.fit(have, want);
  return isBuiltin(want, "any") ? NO : types.same(have, want);
}

/** Whether no value can have both types, so that a cast, a pattern or `==` between them is refused. */
export function areDisjoint(a: Type, b: Type, types: TypeQueries): boolean {
  if (![a, b].every((type) => isKnown(type) && type.kind !== "variable" && !isBuiltin(type, "function"))) return false;
  if (isPrimitive(a) && isPrimitive(b)) return isBuiltin(a, "boolean") !== isBuiltin(b, "boolean");
  if (isBuiltin(a, "array") && isBuiltin(b, "array")) return areDisjoint(argumentOf(a, 0), argumentOf(b, 0), types);
  const erased = (type: Type): Type => (type.kind === "named" ? { ...type, arguments: [] } : type);
  if (types.fit(erased(a), erased(b)).is !== "no" || types.fit(erased(b), erased(a)).is !== "no") return false;
  const mayBeInterface = (type: Type) =>
    type.kind === "opaque" || (type.kind === "named" && type.symbol.kind === "interface");
  const isClosed = (type: Type) => type.kind === "builtin" || isFinal(type);
  return [a, b].some(isClosed) || ![a, b].some(mayBeInterface);
}

/** The type that the binary operators bring two numbers to. */
export const promoted = (...names: string[]): Type =>
  builtin(NUMBERS[Math.max(rankOf("int"), ...names.map(rankOf))] ?? "int");

/** What a `var` or a lambda's parameter is declared as. */
export function settle(type: Type): Type | undefined {
  if (type.kind === "unknown" && type.isFree) return { kind: "unknown", bound: type.bound };
  const isNoType = type.kind === "name" || ["union", "function", "void"].some((name) => isBuiltin(type, name));
  return isNoType ? UNKNOWN_TYPE : undefined;
}
