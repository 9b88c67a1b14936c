/** The operations that lead from a value to a part of it: arrows, subscripts, loops and the items of a braced list. */

import { hasFlag } from "../../../model/facts.js";
import {
  argumentOf,
  argumentsOf,
  builtin,
  isBuiltin,
  type Nominal,
  type Type,
  UNKNOWN_TYPE,
} from "../../../model/types.js";
import { wordSet } from "../../builder.js";
import type { TypeQueries } from "../../typing.js";
import { isFloating } from "./numbers.js";
import { byMember, mayOverload, unsuited } from "./operators.js";
import { asValue, isAggregate, isArithmetic, isClass, isKnown, isPointer, standardName } from "./values.js";

const SEQUENCES = wordSet("vector deque list array set unordered_set");
/** `operator->` may give another class that has one. */
const MAX_ARROWS = 4;

/** A dependency's template is taken to hold its argument, as a smart pointer or a container does. */
const heldBy = (type: Type, position: number): Type =>
  type.kind === "opaque" ? argumentOf(type, position) : UNKNOWN_TYPE;

/** Its other arguments are a map's keys, or a size, a policy or an allocator. */
const itemHeldBy = (type: Type): Type =>
  heldBy(type, type.kind === "opaque" && /map|hash|dict/i.test(type.name) ? 1 : 0);

export function arrow(type: Type, types: TypeQueries, depth = 0): Type {
  if (isPointer(type)) return argumentOf(type, 0);
  if (!isKnown(type) || depth > MAX_ARROWS) return heldBy(type, 0);
  const next = isClass(type) ? byMember(type, "->", [], types) : undefined;
  if (next) return arrow(asValue(next, types), types, depth + 1);
  return mayOverload(type, "->", types) ? UNKNOWN_TYPE : unsuited(type, "`->`", types);
}

export function dereference(type: Type, types: TypeQueries): Type {
  if (isPointer(type)) return argumentOf(type, 0);
  if (isBuiltin(type, "function")) return type;
  if (!isKnown(type)) return heldBy(type, 0);
  const own = isClass(type) ? byMember(type, "*", [], types) : undefined;
  // Hardly anyone overloads this star outside its class.
  return own ?? (mayOverload(type, "->", types) ? UNKNOWN_TYPE : unsuited(type, "`*`", types));
}

export function subscript(type: Type, index: Type, types: TypeQueries): Type {
  if (!isKnown(type)) return itemHeldBy(type);
  if (standardName(type).endsWith("_ptr") && isBuiltin(argumentOf(type, 0), "array"))
    return subscript(asValue(argumentOf(type, 0), types), index, types);
  if (isClass(type)) {
    const own = byMember(type, "[]", [index], types);
    return (
      own ?? (mayOverload(type, "[]", types) ? UNKNOWN_TYPE : unsuited(type, `\`[]\` with ${types.show(index)}`, types))
    );
  }
  if (isArithmetic(type) && isPointer(index)) return argumentOf(index, 0);
  if (!isPointer(type)) return unsuited(type, "`[]`", types);
  const isIndex = !isKnown(index) || (isArithmetic(index) && !isFloating(index)) || mayOverload(index, "[]", types);
  return isIndex ? argumentOf(type, 0) : unsuited(index, "an index", types);
}

export function iteratorOf(type: Type, types: TypeQueries): Type {
  const iterator = standardName(type) ? types.memberType(type, "begin") : UNKNOWN_TYPE;
  return iterator.kind === "invalid" ? UNKNOWN_TYPE : iterator;
}

/** `begin` may be a free function, so only a standard class is said to have none. */
export function iterate(type: Type, types: TypeQueries): Type {
  if (isBuiltin(type, "array") || isBuiltin(type, "text")) return argumentOf(asValue(type, types), 0);
  if (!isKnown(type)) return argumentsOf(type).length === 1 ? heldBy(type, 0) : UNKNOWN_TYPE;
  if (isPointer(type) && types.functionsInSight("begin").length > 0) return UNKNOWN_TYPE;
  const iterator = isClass(type) ? types.memberType(type, "begin") : undefined;
  if (!iterator || (iterator.kind === "invalid" && standardName(type))) return unsuited(type, "a loop", types);
  const item = iterator.kind === "invalid" || iterator.kind === "opaque" ? UNKNOWN_TYPE : dereference(iterator, types);
  return item.kind === "invalid" ? UNKNOWN_TYPE : item;
}

/**
 * What an item of a braced list fills. `place` has a `{` or a `.` for each item up to this one, and is empty where the
 * item cannot be counted.
 */
export function itemOf(type: Type, place: string, types: TypeQueries): Type {
  if (isBuiltin(type, "array")) return argumentOf(type, 0);
  // A value without braces may be an argument of some other constructor of a container.
  if (SEQUENCES.has(standardName(type))) return place.endsWith(".") ? UNKNOWN_TYPE : itemInBraces(type);
  if (!isClass(type)) return place === "." ? type : place.endsWith("{") ? itemHeldBy(type) : UNKNOWN_TYPE;
  const fields = place === "" ? [] : fieldsOf(type, types).slice(0, place.length);
  const isShifted = (field: Type, at: number) =>
    place[at] === "." &&
    !isBuiltin(field, "pointer") &&
    (isAggregate(field) ? !isCharacterArray(field) : !isKnown(field));
  return (fields.slice(0, -1).some(isShifted) ? undefined : fields[place.length - 1]) ?? UNKNOWN_TYPE;
}

function itemInBraces(type: Type): Type {
  const item = argumentOf(type, 0);
  const isOurs = isAggregate(item) || (isClass(item) && !standardName(item));
  return isOurs && standardName(type) !== "array" ? item : UNKNOWN_TYPE;
}

const isCharacterArray = (type: Type): boolean => isBuiltin(type, "array") && isBuiltin(argumentOf(type, 0), "char");

/** The types of the fields that a list fills in order. None where a build or a base class may add some. */
function fieldsOf(type: Nominal, types: TypeQueries): Type[] {
  const { members, declaration } = type.symbol;
  const fields = members.filter((each) => each.kind === "field" && !hasFlag(each.declaration, "static"));
  const isPlain = (each: (typeof fields)[number]) =>
    each.owner === type.symbol && !hasFlag(each.declaration, "conditional");
  if (!isAggregate(type) || declaration.supertypes || types.isOpen(type) || !fields.every(isPlain)) return [];
  const filled = hasFlag(declaration, "overlaid") ? fields.slice(0, 1) : fields;
  return filled.map((field) => types.typesOf(field, type).gives);
}

/** The same for `Type name{a, b}`, whose items are judged as arguments unless the type is an aggregate. */
export const fieldOf = (type: Type, place: string, types: TypeQueries): Type =>
  isAggregate(type) ? itemOf(type, place, types) : builtin("any");

/** One name of a structured binding. */
export const partOf = (type: Type, position: number): Type =>
  standardName(type) === "pair" ? argumentOf(type, position) : UNKNOWN_TYPE;

/** What a method such as `emplace_back` builds from all its arguments. A sequence's `emplace` takes a place first. */
export function emplacedIn(type: Type, method: string): Type {
  const holders = method === "emplace" ? /^(optional|queue|stack|set|unordered_set)$/ : /^(vector|deque|list)$/;
  return holders.test(standardName(type)) ? argumentOf(type, 0) : UNKNOWN_TYPE;
}
