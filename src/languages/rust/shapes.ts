/** The kinds of Rust type that the conversions and operators tell apart. */

import { argumentOf, argumentsOf, builtin, isBuiltin, type Type, UNKNOWN_TYPE } from "../../model/types.js";
import { wordSet } from "../builder.js";
import type { TypeQueries } from "../typing.js";
import { NUMBER_TYPES } from "./standard-library.js";

/** An unsuffixed literal takes whichever width its use asks for. */
export const [ANY_INTEGER, ANY_FLOAT] = ["{integer}", "{float}"];
export const INTEGERS: ReadonlySet<string> = new Set([ANY_INTEGER, ...[...NUMBER_TYPES].filter((n) => n[0] !== "f")]);
export const FLOATS: ReadonlySet<string> = new Set([ANY_FLOAT, "f32", "f64"]);

/** Types that the compiler takes from their use. What `collect` and `into` give keeps its source as an argument. */
export const INFERRED = wordSet("_ collected converted");

export const WRAPPERS = wordSet("Box Rc Arc Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard LazyLock");
const STANDARD_ALIAS = /Result$|^c_|_t$|^Raw|^NonZero|^(Target|Item|Output|Error|Err)$/;

/** `ref` and `&` must not run away on a type that dereferences to itself. */
const MAX_DEREFERENCES = 8;

export const BOOL: Type = builtin("bool");
export const USIZE: Type = builtin("usize");
export const FREE: Type = builtin("_");

/** The name of a builtin or standard type, and nothing for any other. */
export function nameOf(type: Type): string {
  if (type.kind === "builtin") return type.name;
  return type.kind === "named" && type.symbol.isStandard ? type.symbol.name : "";
}

export const isReference = (type: Type): boolean => isBuiltin(type, "&") || isBuiltin(type, "&mut");
export const isNumber = (type: Type): boolean => INTEGERS.has(nameOf(type)) || FLOATS.has(nameOf(type));
export const isScalar = (type: Type): boolean => isNumber(type) || /^(bool|char)$/.test(nameOf(type));
export const isFallible = (type: Type): boolean => /^(Option|Result)$/.test(nameOf(type));
export const isRange = (type: Type): boolean => nameOf(type).startsWith("Range");
export const isOurs = (type: Type): boolean => type.kind === "named" && !type.symbol.isStandard;
/** `impl Trait` and `dyn Trait` are written as the trait itself, and as `dyn` where that is a dependency's. */
export const isTrait = (type: Type): boolean =>
  isBuiltin(type, "dyn") || (type.kind === "named" && type.symbol.kind === "interface");

/** Whether a type is surely itself: no alias, trait, variable or associated type that may stand for another. */
export function isConcrete(type: Type): boolean {
  if (type.kind === "builtin") return !INFERRED.has(type.name) && !/^(dyn|any|never)$/.test(type.name);
  if (type.kind === "named") return type.symbol.kind !== "interface" && type.symbol.kind !== "alias";
  return (
    type.kind === "opaque" &&
    /^(std|core|alloc)(\.[a-z_]+)+$/.test(type.qualifier ?? "") &&
    !STANDARD_ALIAS.test(type.name)
  );
}

/** Whether a type is the language's or a stub's, so that the tables know all that it can do. */
export const isPlain = (type: Type): boolean => isConcrete(type) && nameOf(type) !== "";

export const borrowed = (type: Type, like: Type = FREE): Type =>
  builtin(isBuiltin(like, "&mut") ? "&mut" : "&", [type]);

/** What lies behind any number of references. */
export const referent = (type: Type): Type => (isReference(type) ? referent(argumentOf(type, 0)) : type);

/** A part of what a value holds: borrowed as the value is, and shared if any reference on the way is. */
export function partOf(whole: Type, part: Type): Type {
  if (!isReference(whole)) return part;
  const inner = argumentOf(whole, 0);
  return isBuiltin(whole, "&mut") && isReference(inner) ? partOf(inner, part) : borrowed(part, whole);
}

/** The implementations of a trait that a type, a bound or a trait is seen to have. */
export const implementations = (type: Type, trait: string, types: TypeQueries): Type[] =>
  types.supertypes(type).filter((each) => (each.kind === "opaque" ? each.name : nameOf(each)) === trait);

export function dereference(type: Type, types: TypeQueries): Type | undefined {
  const name = nameOf(type);
  if (name === "Pin") return dereference(argumentOf(type, 0), types) ?? UNKNOWN_TYPE;
  if (isReference(type) || WRAPPERS.has(name) || name === "dyn") return argumentOf(type, 0);
  if (INFERRED.has(name) || name === "never") return UNKNOWN_TYPE;
  if (name === "Vec" || name === "array") return builtin("slice", [argumentOf(type, 0)]);
  if (name === "String") return builtin("str");
  if (name === "PathBuf") return types.standard("std.path.Path");
  const [deref] = name === "" ? implementations(type, "Deref", types) : [];
  const target = deref && argumentOf(deref, 0);
  return target && "symbol" in target && "symbol" in type && target.symbol === type.symbol ? undefined : target;
}

/** A type and then each that it dereferences to. The last is the first that `isSought`. */
export function dereferences(type: Type, types: TypeQueries, isSought = (_: Type) => false): Type[] {
  const chain = [type];
  for (const each of chain) {
    const next = isSought(each) || chain.length > MAX_DEREFERENCES ? undefined : dereference(each, types);
    if (next) chain.push(next);
  }
  return chain;
}

/** The type of which a variant is a value. */
export const enumOf = (type: Type): Type =>
  type.kind === "named" && type.symbol.kind === "enum-member" && type.symbol.owner
    ? { ...type, symbol: type.symbol.owner }
    : type;

export const mapParts = (type: Type, change: (part: Type, position: number) => Type): Type =>
  "arguments" in type && type.arguments.length > 0 ? { ...type, arguments: type.arguments.map(change) } : type;

/** A type whose open parts are taken from another type of the same value. */
export function completed(type: Type, other: Type): Type {
  const name = nameOf(type);
  if (type.kind === "unknown" || INFERRED.has(name) || name === "never")
    return other.kind === "unknown" && name !== "never" ? type : other;
  if ((name === ANY_INTEGER || name === ANY_FLOAT) && isNumber(referent(other))) return referent(other);
  const item = isBuiltin(other, "collected") ? argumentOf(other, 0) : undefined;
  if (item && /^(Vec|VecDeque|HashSet|BTreeSet)$/.test(name)) return mapParts(type, (part) => completed(part, item));
  if (item && isFallible(type) && nameOf(item) === name)
    return completed(
      type,
      mapParts(item, (part, at) => (at === 0 ? builtin("collected", [part]) : part)),
    );
  const source = item && name.endsWith("Map") && isBuiltin(item, "tuple") ? item : other;
  const isAlike = source !== other || (name !== "" && name === nameOf(other));
  return isAlike ? mapParts(type, (part, at) => completed(part, argumentsOf(source)[at] ?? part)) : type;
}

const UNORDERED = "HashMap HashSet";
const LACKING: Readonly<Record<string, ReadonlySet<string>>> = {
  Copy: wordSet(`${UNORDERED} &mut Arc Box BTreeMap BTreeSet Cow PathBuf Rc String Vec VecDeque`),
  Eq: wordSet("f32 f64"),
  Hash: wordSet(`${UNORDERED} f32 f64`),
  Ord: wordSet(`${UNORDERED} f32 f64`),
  PartialOrd: wordSet(UNORDERED),
};

export const lacksTrait = (type: Type, trait: string): boolean =>
  !isOurs(type) &&
  (LACKING[trait]?.has(nameOf(type)) ||
    (/^(Option|Vec|Box|tuple|array)$/.test(nameOf(type)) && argumentsOf(type).some((part) => lacksTrait(part, trait))));
