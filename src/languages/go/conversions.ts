/** Go's assignability, as its specification gives it. */

import {
  argumentOf,
  argumentsOf,
  builtin,
  type Fit,
  isBuiltin,
  maybe,
  NO,
  no,
  type Type,
  type TypeSymbol,
  YES,
} from "../../model/types.js";
import { wordSet } from "../builder.js";
import type { TypeQueries } from "../typing.js";
import { NUMBER_TYPES } from "./standard-library.js";

export const INTEGERS: ReadonlySet<string> = new Set([...NUMBER_TYPES].filter((name) => name.includes("int")));
const NILABLE = wordSet("pointer slice map chan <-chan chan<- function any");
const CONTAINERS = wordSet("pointer slice array map chan <-chan chan<-");
/** `type A B` may be written in a circle. */
const MAX_DEFINITIONS = 8;

const DEPENDS = maybe("it depends on a type that is declared elsewhere");

export const nameOf = (type: Type): string => (type.kind === "builtin" ? type.name : "");
export const isConstant = (type: Type): boolean => type.kind === "builtin" && type.literal !== undefined;
const isBasic = (type: Type): boolean => NUMBER_TYPES.has(nameOf(type)) || /^(string|bool)$/.test(nameOf(type));
export const isInterface = (type: Type): boolean =>
  isBuiltin(type, "any") || (type.kind === "named" && type.symbol.kind === "interface");
/** Whether its shape is in plain sight: it is builtin, a struct or an interface. */
export const isKnown = ({ kind }: Type): boolean => kind === "builtin" || kind === "named";
/** What a call gives that has no result or several. `result-count` reports where one value is taken from it. */
export const isNoValue = (type: Type): boolean => isBuiltin(type, "tuple") || isBuiltin(type, "void");

export function underlying(type: Type, types: TypeQueries): Type {
  let found = type;
  for (let step = 0; step < MAX_DEFINITIONS; step += 1) {
    const next = types.underlying(found);
    if (!next) break;
    found = next;
  }
  return found;
}

export function converts(given: Type, to: Type, types: TypeQueries): Fit {
  const wanted = underlying(to, types);
  const from = given.kind === "name" ? types.functionOf(given) : given;
  if (!from) return DEPENDS;
  if (isNoValue(from) || isBuiltin(wanted, "any")) return YES;
  if (isNoValue(to)) return no("the function has another number of results");
  const same = types.same(from, to);
  if (same.is === "yes") return same;
  if (isBuiltin(from, "null"))
    return !isKnown(wanted) ? DEPENDS : NILABLE.has(nameOf(wanted)) || isInterface(wanted) ? YES : NO;
  if (isInterface(wanted)) return from.kind === "variable" ? DEPENDS : types.hasMethodsOf(from, wanted);
  if (from.kind === "variable" || to.kind === "variable" || to.kind === "opaque") return DEPENDS;
  if (isConstant(from)) return isKnown(wanted) ? constantFits(nameOf(from), nameOf(wanted)) : DEPENDS;
  if (from.kind === "opaque") {
    const isStruct = wanted.kind === "named" && !wanted.symbol.isStandard && wanted.symbol.name !== "";
    const wrapsIt = CONTAINERS.has(nameOf(to)) && types.same(from, argumentOf(to, -1)).is === "yes";
    return isStruct || wrapsIt || (from.name !== "" && isBasic(to)) ? NO : DEPENDS;
  }
  const isUnnamed = (type: Type) => (type.kind === "named" ? type.symbol.name === "" : !isBasic(type));
  return isUnnamed(from) || isUnnamed(to) ? types.same(turned(underlying(from, types), wanted), wanted) : same;
}

/** A type that cannot be seen into is taken to be. */
export function isComparable(type: Type, types: TypeQueries, around: readonly TypeSymbol[] = []): boolean {
  const shape = underlying(type, types);
  if (isBuiltin(shape, "array")) return isComparable(argumentOf(shape, 0), types, around);
  if (shape.kind !== "named") return !/^(slice|map|function)$/.test(nameOf(shape));
  const fields = around.includes(shape.symbol) ? [] : shape.symbol.members.filter(({ kind }) => kind === "field");
  return fields.every((field) => isComparable(types.typesOf(field, shape).gives, types, [...around, shape.symbol]));
}

/** A channel that goes both ways serves as one that goes either. */
const turned = (type: Type, wanted: Type): Type =>
  isBuiltin(type, "chan") && /^(<-chan|chan<-)$/.test(nameOf(wanted))
    ? builtin(nameOf(wanted), argumentsOf(type))
    : type;

function constantFits(kind: string, wanted: string): Fit {
  if (!NUMBER_TYPES.has(kind) || !NUMBER_TYPES.has(wanted)) return kind === wanted ? YES : NO;
  return kind.includes("int") || !wanted.includes("int") ? YES : maybe("the constant may have a fraction");
}

/** Whether `to(from)` may be written. Two structs are taken to have the same fields. */
export function conversion(from: Type, to: Type, types: TypeQueries): Fit {
  const refusal = no(`${types.show(from)} does not convert to ${types.show(to)}`);
  const [have, want] = [underlying(from, types), underlying(to, types)];
  if (!isKnown(have) || !isKnown(want) || types.fit(from, to).is !== "no") return YES;
  const isText = (type: Type) => {
    const item = underlying(argumentOf(type, 0), types);
    return isBuiltin(type, "slice") && (!isKnown(item) || /^(uint8|int32)$/.test(nameOf(item)));
  };
  const [a, b] = [nameOf(have), nameOf(want)];
  const allowed = [
    a === b &&
      !isInterface(have) &&
      !isInterface(want) &&
      (a === "" || a === "pointer" || types.same(have, want).is !== "no"),
    NUMBER_TYPES.has(a) && NUMBER_TYPES.has(b),
    b === "string" && (INTEGERS.has(a) || isText(have)),
    a === "string" && isText(want),
    a === "slice" && (b === "array" || b === "pointer"),
  ];
  return allowed.includes(true) ? YES : refusal;
}

/** Only an interface takes values of other types than its own, apart from constants, which a dependency's name may be. */
export function impliedBy(target: Type, next: Type, types: TypeQueries): Type | undefined {
  const [shape, nextShape] = [underlying(target, types), underlying(next, types)];
  if ([shape, nextShape].some((each) => !isKnown(each) || isInterface(each))) return undefined;
  if (!isBasic(shape)) return shape;
  return { ...builtin(NUMBER_TYPES.has(nameOf(shape)) ? "int" : nameOf(shape)), literal: "" };
}

/** A selector sees through one pointer, unless that points at an interface. */
export function dereference(type: Type): Type | undefined {
  if (isNoValue(type)) return { kind: "invalid" };
  const target = isBuiltin(type, "pointer") ? argumentOf(type, 0) : undefined;
  return target && !isInterface(target) && !isBuiltin(target, "pointer") ? target : undefined;
}
