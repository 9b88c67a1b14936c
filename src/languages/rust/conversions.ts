/**
 * Rust's coercions. They are allowed at any depth, since an expected type reaches into `Some(..)` and tuples. Lifetimes,
 * array lengths and constant arguments are not compared. A trait that no visible `impl` supplies may still come from a
 * macro or a blanket, so that is never a no.
 */

import {
  allOf,
  anyOf,
  argumentOf,
  argumentsOf,
  builtin,
  differInLength,
  type Fit,
  isBuiltin,
  maybe,
  NO,
  type Type,
  UNKNOWN_TYPE,
  YES,
} from "../../model/types.js";
import type { TypeQueries } from "../typing.js";
import {
  ANY_FLOAT,
  ANY_INTEGER,
  borrowed,
  dereferences,
  enumOf,
  FLOATS,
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
  isTrait,
  nameOf,
  partOf,
  referent,
} from "./shapes.js";
import { IMPLEMENTERS } from "./standard-library.js";

const C_INTEGER = /^(c_[su]?(char|short|int|long|longlong)|s?size_t)$/;
const DEPENDS = maybe("it depends on a type that is declared elsewhere");
const UNSEEN = maybe("no implementation of the trait is in sight");

export function converts(given: Type, wanted: Type, types: TypeQueries): Fit {
  const [from, to] = [given.kind === "name" ? types.functionOf(given) : enumOf(given), enumOf(wanted)];
  if (isBuiltin(to, "_") || isBuiltin(from, "_")) return YES;
  if (!from || to.kind === "name") return DEPENDS;
  if (isBuiltin(from, "converted")) return convertsInto(argumentOf(from, 0), to, types);
  if (isBuiltin(from, "collected"))
    return nameOf(to) === "Vec" ? types.fit(argumentOf(from, 0), argumentOf(to, 0)) : isScalar(to) ? NO : YES;
  if (isBuiltin(from, "function") && isBuiltin(to, "function")) return functionFits(from, to, types);
  if (differInLength(from, to)) return NO;
  const isOtherTrait = isBuiltin(to, "dyn") && !haveOneHead(argumentOf(from, 0), argumentOf(to, 0), types);
  if (haveOneHead(from, to, types) && !isReference(to) && !isOtherTrait) return partsFit(from, to, types);
  if (isTrait(to)) return implementsTrait(from, to, types);
  // The stubs give `Iterator` itself for every adapter, which is whichever standard iterator is asked for.
  const adapter = nameOf(from) === "Iterator" && isPlain(to) && !isRange(to) && types.asStandard(to, "Iterator");
  if (adapter) return partsFit(from, adapter, types);
  if (nameOf(from) === ANY_INTEGER && to.kind === "opaque" && C_INTEGER.test(to.name)) return YES;
  if (isNumber(from) && isNumber(to)) return isOneNumber(from, to) ? YES : NO;
  if (isReference(from) && (isReference(to) || isBuiltin(to, "pointer"))) return borrowFits(from, to, types);
  if (isBuiltin(from, "array") && isBuiltin(to, "slice")) return partsFit(from, to, types);
  if (from.kind === "variable" || to.kind === "variable") return types.same(from, to);
  // References to a function and boxes of one can be called too.
  if (isBuiltin(to, "function")) return isScalar(from) || isFallible(from) ? NO : DEPENDS;
  // Before the 2021 edition a trait object needs no `dyn`, so only an `impl` shows that a dependency's name is a trait.
  if (to.kind === "opaque" && implementsTrait(from, to, types).is === "yes") return YES;
  return areApart(from, to) ? NO : DEPENDS;
}

export function isOneNumber(a: Type, b: Type): boolean {
  const [left, right] = [nameOf(a), nameOf(b)];
  const takes = (open: string, other: string) =>
    (open === ANY_INTEGER && INTEGERS.has(other)) || (open === ANY_FLOAT && FLOATS.has(other));
  return left === right || takes(left, right) || takes(right, left);
}

const headOf = (type: Type): Type => ("arguments" in type ? { ...type, arguments: [] } : type);

export const haveOneHead = (a: Type, b: Type, types: TypeQueries): boolean =>
  "arguments" in a && a.kind === b.kind && types.same(headOf(a), headOf(b)).is === "yes";

/** Whether two types with different heads are surely not one. */
export function areApart(a: Type, b: Type): boolean {
  const spelling = (type: Type) => ("symbol" in type ? type.symbol.name : "name" in type ? type.name : "");
  // A dependency's plain name may be an alias of anything that it can see, which is nothing of ours.
  const isImported = (type: Type) =>
    type.kind === "opaque" && type.arguments.length === 0 && /(^|\.)[a-z]\w*$/.test(type.qualifier ?? "");
  const isLazy = (type: Type) => /^(Iterator|Future)$/.test(nameOf(type));
  const differs = (one: Type, other: Type) =>
    isConcrete(other) &&
    (isConcrete(one) ||
      (isImported(one) && isOurs(other)) ||
      (isLazy(one) && isPlain(other) && !/^(Range|&mut|Box|Pin)/.test(nameOf(other))));
  // Each platform's module may declare its own type of one name.
  return spelling(a) !== spelling(b) && (differs(a, b) || differs(b, a));
}

/** A type argument that nothing has settled takes what it is given. */
const partFits = (from: Type, to: Type, types: TypeQueries): Fit =>
  to.kind === "unknown" && to.bound ? YES : types.fit(from, to);

function partsFit(from: Type, to: Type, types: TypeQueries): Fit {
  const [have, want] = [argumentsOf(from), argumentsOf(to)];
  if (isBuiltin(to, "tuple") && have.length !== want.length) return NO;
  const fit = allOf(have.slice(0, want.length).map((part, at) => partFits(part, argumentOf(to, at), types)));
  // A dependency's alias may leave an argument unused.
  return fit.is === "no" && to.kind === "opaque" && !to.name.endsWith("Result") && !isConcrete(to) ? DEPENDS : fit;
}

function borrowFits(from: Type, to: Type, types: TypeQueries): Fit {
  if (isBuiltin(from, "&") && isBuiltin(to, "&mut")) return NO;
  const fitOf = (type: Type) => partFits(type, argumentOf(to, 0), types);
  const chain = dereferences(argumentOf(from, 0), types, (type) => fitOf(type).is === "yes");
  const mayGoOn = (type: Type) =>
    type.kind === "opaque" || (type.kind === "named" && type.symbol.declaration.flags?.includes("wrapped"));
  return anyOf(chain.map(fitOf), chain.some(mayGoOn) ? DEPENDS : NO);
}

/** What a closure leaves unwritten is taken from the target, and its body has obligations of its own. */
function functionFits(from: Type, to: Type, types: TypeQueries): Fit {
  const [takes, given] = [argumentOf(from, 0), argumentOf(to, 0)];
  if (takes.kind !== "builtin" || given.kind !== "builtin") return DEPENDS;
  if (takes.arguments.length !== given.arguments.length) return NO;
  const result = argumentOf(from, 1);
  return allOf([
    ...takes.arguments.map((own, at) => (own.kind === "unknown" ? YES : types.fit(argumentOf(given, at), own))),
    result.kind === "unknown" ? YES : partFits(result, argumentOf(to, 1), types),
  ]);
}

function implementsTrait(from: Type, trait: Type, types: TypeQueries): Fit {
  const wanted = isBuiltin(trait, "dyn") ? argumentOf(trait, 0) : trait;
  const name = wanted.kind === "opaque" ? wanted.name : nameOf(wanted);
  if (name === "Into") return convertsInto(from, argumentOf(wanted, 0), types);
  const isIterable = name === "IntoIterator";
  const item = isIterable || name === "Iterator" ? itemOf(from, types, isIterable) : undefined;
  if (item) return wanted.kind === "named" && wanted.arguments[0] ? partFits(item, wanted.arguments[0], types) : YES;
  const isNever = /^(Iterator|IntoIterator|Future)$/.test(name)
    ? isScalar(from) || (isFallible(from) && !isIterable)
    : /^(AsRef|Display|ToString)$/.test(name) && isFallible(referent(from));
  if (isNever) return NO;
  if (name === "AsRef" && /^(str|String|Path|PathBuf|Vec|slice|array)$/.test(nameOf(referent(from)))) return YES;
  const lineage = new Set(dereferences(from, types));
  for (const each of lineage) {
    if (haveOneHead(each, wanted, types) || isStandardImplementer(each, wanted)) return YES;
    const isNew = (type: Type) => ![...lineage].some((other) => haveOneHead(type, other, types));
    for (const supertype of types.supertypes(each))
      if ("arguments" in supertype && isNew(supertype)) lineage.add(supertype);
  }
  return UNSEEN;
}

function isStandardImplementer(type: Type, trait: Type): boolean {
  const standardName = (each: Type) => {
    if (each.kind === "opaque") return /^(std|core)\./.test(each.qualifier ?? "") ? each.name : "";
    return isOurs(each) ? "" : nameOf(each);
  };
  return IMPLEMENTERS.get(standardName(trait))?.has(standardName(type)) ?? false;
}

/** Whether `From` leads from one type to another. */
export function convertsInto(from: Type, to: Type, types: TypeQueries): Fit {
  const direct = types.fit(from, to);
  if (direct.is === "yes" || from.kind === "unknown") return direct;
  if (isScalar(from) && isScalar(to)) return isLossless(nameOf(from), nameOf(to)) ? YES : NO;
  const isText = (type: Type) => /^(str|String|Cow|Path|PathBuf)$/.test(nameOf(referent(type)));
  if (isFallible(from) && (isScalar(to) || isText(to))) return NO;
  if (isText(from) && isText(to)) return YES;
  if (/^(Option|Box|Rc|Arc)$/.test(nameOf(to)) && types.fit(from, argumentOf(to, 0)).is === "yes") return YES;
  const leadsThere = (each: Type) => types.fit(from, argumentOf(each, 0)).is === "yes";
  return implementations(to, "From", types).some(leadsThere) ? YES : UNSEEN;
}

/** `usize` counts as 16 bits where it is the target, and as too wide for all others where it is the source. */
function isLossless(from: string, to: string): boolean {
  if (from.startsWith("{") || to.startsWith("{") || from === "bool") return true;
  if (to === "char") return from === "u8";
  if (to === "bool" || from.endsWith("size") || (from === "char" && !/^u(32|64|128)$/.test(to))) return false;
  if (from === "char" || (from === "u16" && to === "usize") || (from === "i16" && to === "isize")) return true;
  const bits = (name: string) => Number(name.slice(1)) || 16;
  return bits(from) < bits(to) && (from[0] === "u" || to[0] === "f" || from[0] === to[0]);
}

/** What iterating over a value gives, where it is known that one can. With `orInto`, by `IntoIterator` too. */
export function itemOf(type: Type, types: TypeQueries, orInto = true): Type | undefined {
  const held = referent(type);
  const iterator = types.asStandard(nameOf(held) === "Box" ? argumentOf(held, 0) : held, "Iterator");
  if (iterator || !orInto) return iterator && argumentOf(iterator, 0);
  const lend = (part: Type) => partOf(type, part);
  const name = nameOf(held);
  if (/^(slice|array|Vec|VecDeque|HashSet|BTreeSet|Option|Result)$/.test(name)) return lend(argumentOf(held, 0));
  if (/^(Hash|BTree)Map$/.test(name)) {
    const [key, value] = [argumentOf(held, 0), argumentOf(held, 1)];
    const shared = isReference(type) ? borrowed(key) : key;
    return builtin("tuple", [shared, lend(value)]);
  }
  if (name === "IntoIterator") return argumentOf(held, 0);
  // The implementations for a type and for a reference to it are not told apart.
  const [only, ...others] = implementations(held, "IntoIterator", types);
  return only && (others.length === 0 ? argumentOf(only, 0) : UNKNOWN_TYPE);
}
