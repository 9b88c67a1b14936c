/**
 * The implicit conversions of C and C++. In C, what the standard forbids counts as refused even where an old compiler
 * only warns, as with an integer for a pointer. What current compilers still let pass carries a doubt.
 */

import {
  allOf,
  anyOf,
  argumentOf,
  argumentsOf,
  builtin,
  type Fit,
  isBuiltin,
  maybe,
  NO,
  type Nominal,
  no,
  type Type,
  UNKNOWN_TYPE,
  YES,
} from "../../../model/types.js";
import type { Place, TypeQueries } from "../../typing.js";
import { isNumber, isZero, nameOf, sameNumber, withoutSign } from "./numbers.js";
import {
  asValue,
  constructorsOf,
  conversionsOf,
  isAddress,
  isAggregate,
  isArithmetic,
  isClass,
  isConst,
  isCpp,
  isEnum,
  isExplicit,
  isKnown,
  isPointer,
  lineageOf,
  type Methods,
  methodsNamed,
  standardName,
} from "./values.js";

const DEPENDS = maybe("it depends on a type that is declared elsewhere");
const UNSEEN = maybe("a conversion that we cannot see may apply");

type Slot = (value: Type, target: Type, types: TypeQueries, written: Type) => Fit;

/** The ways other than initialisation in which a value gets somewhere. The extractor wraps a target in one of these. */
export const SLOTS: ReadonlyMap<string, Slot> = new Map<string, Slot>([
  ["assignee", assigned],
  ["reference", bound],
  ["direct", direct],
  ["listed", listed],
  [
    "lone",
    (value, target, types) =>
      isClass(target) || isAggregate(target) ? loneItem(value, target, types) : direct(value, target, types),
  ],
]);

const unwrapped = (type: Type): Type => (SLOTS.has(nameOf(type)) ? unwrapped(argumentOf(type, 0)) : type);

export function converts(given: Type, to: Type, types: TypeQueries, place: Place): Fit {
  const [written, target] = [unwrapped(given), unwrapped(to)];
  if (place === "result") return overrides(written, target, types);
  if (written.kind === "invalid" || target.kind === "invalid" || isBuiltin(target, "any")) return YES;
  // The initialiser of a base class is judged as a call.
  if (target.kind === "name") return types.instanceOf(target).kind === "unknown" ? DEPENDS : YES;
  const value = asValue(written, types);
  if (value.kind === "unknown" || target.kind === "unknown") return maybe("its type is not known");
  if (isBuiltin(value, "void")) return isBuiltin(target, "void") ? YES : no("there is no value");
  const slot = SLOTS.get(nameOf(to));
  if (slot) return slot(value, target, types, written);
  if (isBuiltin(target, "array") && place !== "argument") return fillsArray(written, target, types);
  const fit = implicit(value, asValue(target, types), types);
  return fit.is === "no" && isAddress(target) && mayBeZero(written, types) ? no("", "the enumerator may be zero") : fit;
}

/** In C the first enumerator is usually zero, which is also the null pointer. */
function mayBeZero(written: Type, types: TypeQueries): boolean {
  const instance = written.kind === "name" && !isCpp(types) ? types.instanceOf(written) : undefined;
  return instance?.kind === "named" && instance.symbol.owner?.members[0] === instance.symbol;
}

const fillsArray = (written: Type, array: Type, types: TypeQueries): Fit =>
  isBuiltin(written, "text") ? YES : isKnown(written) ? types.same(written, array) : DEPENDS;

/** At most one constructor or conversion operator takes part. */
export function implicit(from: Type, to: Type, types: TypeQueries, isDirect = false): Fit {
  const plain = standard(from, to, types);
  if (plain.is !== "no" || !(isClass(from) || isClass(to))) return plain;
  // The iterator of an array or a view is a pointer in some libraries.
  if (standardName(from) === "iterator" && isPointer(to)) return UNSEEN;
  const library = intoStandardClass(from, to, types);
  if (library?.is === "yes") return library;
  const tried = ({ all, areAll }: Methods, fits: (takes: Type, gives: Type) => Fit) => [
    ...all
      .filter((each) => isDirect || !isExplicit(each))
      .map(({ takes: [first = UNKNOWN_TYPE], gives }) => fits(asValue(unwrapped(first), types), asValue(gives, types))),
    areAll || !isCpp(types) ? NO : UNSEEN,
  ];
  const argument = isDirect ? implicit : standard;
  return anyOf([
    library ?? NO,
    ...(isClass(to) ? tried(constructorsOf(to, types), (takes) => argument(from, takes, types)) : []),
    ...(isClass(from) ? tried(conversionsOf(from, types), (_, gives) => standard(gives, to, types)) : []),
  ]);
}

/** The conversions that the language makes by itself. */
function standard(from: Type, to: Type, types: TypeQueries): Fit {
  if (!isKnown(from) || !isKnown(to)) return types.same(from, to).is === "yes" ? YES : DEPENDS;
  if (isClass(to)) return isClass(from) ? derives(from, to, types) : NO;
  if (isBuiltin(to, "bool")) return isArithmetic(from) || isAddress(from) ? YES : NO;
  if (isEnum(to) && isCpp(types)) return isEnum(from) ? types.same(from, to) : NO;
  if (isNumber(to) || isEnum(to))
    return isArithmetic(from) || (isEnum(from) && types.same(from, to).is === "yes") ? YES : NO;
  if (!isAddress(to)) return types.same(from, to);
  if (isBuiltin(from, "null") || isZero(from)) return YES;
  if (!isAddress(from) || isBuiltin(to, "null")) return NO;
  if (isPointer(from) && isPointer(to)) return pointee(argumentOf(from, 0), argumentOf(to, 0), types);
  const [data] = [from, to].filter(isPointer).map((each) => argumentOf(each, 0));
  if (!data || isBuiltin(data, "function")) return types.same(from, to);
  return isBuiltin(data, "void") ? YES : isKnown(data) ? NO : DEPENDS;
}

function derives(from: Type, to: Nominal, types: TypeQueries): Fit {
  return anyOf(
    lineageOf(from, types).map((each) => {
      // A dependency's class extends one of ours only if it is given that as an argument.
      if (each.kind === "opaque") return each.arguments.length > 0 || to.symbol.isStandard ? DEPENDS : NO;
      return types.same(each, to);
    }),
  );
}

/** Whether a pointer to one type converts to a pointer to another. */
export function pointee(from: Type, to: Type, types: TypeQueries): Fit {
  const fit = pointeeIgnoringConst(from, to, types);
  if (fit.is !== "yes" || !isConst(from) || isConst(to) || /^(array|function|any)$/.test(nameOf(to))) return fit;
  return no("it would lose its `const`", isCpp(types) ? undefined : "a C compiler only warns of a lost `const`");
}

function pointeeIgnoringConst(from: Type, to: Type, types: TypeQueries): Fit {
  // What a `unique_ptr<T[]>` gives points to the first item.
  if (
    isCpp(types) &&
    isBuiltin(from, "array") &&
    !isBuiltin(to, "array") &&
    isPointer(to) === isPointer(argumentOf(from, 0))
  )
    return pointeeIgnoringConst(argumentOf(from, 0), to, types);
  if (isBuiltin(to, "void") || from.kind === "invalid" || (isBuiltin(from, "void") && !isCpp(types))) return YES;
  if (!isKnown(from) || !isKnown(to)) return types.same(from, to).is === "yes" ? YES : DEPENDS;
  if (isClass(from) && isClass(to)) return derives(from, to, types);
  if (isNumber(from) && isNumber(to) && !isCpp(types))
    return sameNumber(withoutSign(nameOf(from)), withoutSign(nameOf(to)));
  const fit = types.same(from, to);
  if (fit.is !== "no" || !isPointer(from) || !isPointer(to)) return fit;
  const inner = types.same(argumentOf(from, 0), argumentOf(to, 0));
  // `char**` may become `const char* const*`.
  if (isCpp(types)) return isConst(to) ? inner : fit;
  return inner.is === "no" ? fit : no("", "most C compilers only warn where the two differ in `const`");
}

/** What the templates among the standard classes' constructors take. The stubs declare the other constructors. */
function intoStandardClass(from: Type, to: Type, types: TypeQueries): Fit | undefined {
  const [source, held] = [standardName(from), argumentOf(to, 0)];
  const item = (type: Type) => (isBuiltin(type, "array") ? argumentOf(type, 0) : type);
  const owned = () => pointee(item(argumentOf(from, 0)), item(held), types);
  switch (standardName(to)) {
    case "unique_ptr":
      return source === "unique_ptr" ? owned() : undefined;
    case "shared_ptr":
      return source === "unique_ptr" || source === "shared_ptr" ? owned() : undefined;
    case "weak_ptr":
      return source === "weak_ptr" || source === "shared_ptr" ? owned() : undefined;
    case "optional":
      // An assignment builds what it holds, by an explicit constructor too.
      if (source === "string_view" && standardName(held) === "string") return YES;
      return types.fit(source === "optional" ? argumentOf(from, 0) : from, held);
    case "pair":
      return source === "pair"
        ? allOf(argumentsOf(to).map((part, at) => types.fit(argumentOf(from, at), part)))
        : undefined;
    case "function":
      return callableAs(from, held, types);
    case "span":
      return isClass(from) || isPointer(from) ? UNSEEN : undefined;
    case "iterator":
      return source === "iterator" || isPointer(from) ? UNSEEN : undefined;
    default:
      return undefined;
  }
}

function callableAs(from: Type, wanted: Type, types: TypeQueries): Fit | undefined {
  const shape = types.functionOf(isPointer(from) ? argumentOf(from, 0) : from);
  if (!shape) return isClass(from) || (isPointer(from) && !isKnown(argumentOf(from, 0))) ? UNSEEN : undefined;
  const [takes, passed] = [argumentOf(shape, 0), argumentOf(wanted, 0)];
  const [own, given] = [argumentsOf(takes), argumentsOf(passed)];
  if (!isKnown(takes) || !isKnown(passed) || [...own, ...given].some((each) => isBuiltin(each, "..."))) return DEPENDS;
  if (own.length !== given.length) return NO;
  const [gives, expected] = [argumentOf(shape, 1), argumentOf(wanted, 1)];
  return allOf([
    ...own.map((each, at) => types.fit(given[at] ?? UNKNOWN_TYPE, each, "argument")),
    isBuiltin(expected, "void") || isBuiltin(gives, "any") ? YES : types.fit(gives, expected),
  ]);
}

function assigned(value: Type, target: Type, types: TypeQueries, written: Type): Fit {
  if (isBuiltin(target, "array")) return no("an array cannot be assigned to");
  const fit = types.fit(written, target);
  if (fit.is === "yes" || !isClass(target)) return fit;
  if (standardName(target) === "string" && isArithmetic(value))
    return isBuiltin(value, "char") ? YES : no("", "a string takes a number for one character");
  if (standardName(target) === "string" && standardName(value) === "string_view") return YES;
  // Its `operator=` takes a C string as it is, which leaves the one conversion to the value's own class.
  const givesText = ({ gives }: Methods["all"][number]) => isPointer(gives) && isBuiltin(argumentOf(gives, 0), "char");
  if (standardName(target) === "string" && isClass(value) && conversionsOf(value, types).all.some(givesText))
    return YES;
  const { all } = methodsNamed(target, "operator=", types);
  return anyOf([fit, ...all.map(({ takes }) => types.fit(value, unwrapped(takes[0] ?? UNKNOWN_TYPE), "argument"))]);
}

/** A reference that can be written through needs an object of its own type. */
function bound(value: Type, target: Type, types: TypeQueries, written: Type): Fit {
  if (isConst(target) || !isKnown(target) || !isKnown(value)) return implicit(value, asValue(target, types), types);
  if (written.kind === "builtin" && written.literal !== undefined && !isBuiltin(target, "array"))
    return no("a constant cannot be written to");
  if (isBuiltin(target, "array") || isBuiltin(target, "function")) return types.same(value, asValue(target, types));
  const fit = isClass(value) && isClass(target) ? derives(value, target, types) : types.same(value, target);
  if (fit.is === "yes") return isConst(value) ? no("it would lose its `const`") : YES;
  const conversions = isClass(value) ? conversionsOf(value, types) : undefined;
  return conversions && (conversions.all.length > 0 || !conversions.areAll) && !standardName(value) ? UNSEEN : fit;
}

/** `Type name(value)`, where `explicit` is no bar. The stubs do not list every explicit constructor. */
export function direct(value: Type, target: Type, types: TypeQueries): Fit {
  if (isBuiltin(target, "array")) return DEPENDS;
  const fit = implicit(value, target, types, true);
  return fit.is === "no" && (standardName(target) || isAggregate(target)) ? UNSEEN : fit;
}

function listed(value: Type, target: Type, types: TypeQueries, written: Type): Fit {
  const fit = types.fit(written, target);
  if (fit.is !== "no" || !isAggregate(target)) return fit;
  return isZero(value) ? YES : no("", "without braces, the value goes to the first part of it");
}

/** The only item of a C++ list may be the object to copy, an argument of a constructor, or the first part. */
const loneItem = (value: Type, target: Type, types: TypeQueries): Fit =>
  isZero(value) || direct(value, target, types).is === "yes" ? YES : UNSEEN;

/** An override gives its parent's type, or a pointer or reference to a class that derives from that. */
function overrides(own: Type, parent: Type, types: TypeQueries): Fit {
  const [from, to] = [own, parent].map((each) => (isPointer(own) && isPointer(parent) ? argumentOf(each, 0) : each));
  return from && to && isClass(from) && isClass(to) ? derives(from, to, types) : types.same(own, parent);
}

/** Where two types are one though their names differ, or differ though their names are one. */
export function sameness(a: Type, b: Type, types: TypeQueries): Fit | undefined {
  if (isBuiltin(a, "any") || isBuiltin(b, "any") || (isBuiltin(a, "...") && isBuiltin(b, "..."))) return YES;
  if (isNumber(a) && isNumber(b)) return sameNumber(nameOf(a), nameOf(b));
  // A reference may hide behind a typedef, where it is read as what it refers to.
  if (isBuiltin(a, "reference") !== isBuiltin(b, "reference")) return types.same(unwrapped(a), unwrapped(b));
  if (!isCpp(types) && [a, b].some(isEnum) && [a, b].every(isArithmetic) && types.show(a) !== types.show(b))
    return maybe("in C an enum is some integer type");
  const [x, y] = [a, b].map((each) => {
    const isIndirect = isPointer(each) && isBuiltin(argumentOf(each, 0), "function");
    return isIndirect ? argumentOf(each, 0) : isBuiltin(each, "array") ? builtin("pointer", argumentsOf(each)) : each;
  }) as [Type, Type];
  // A typedef can make a parameter an array or a function, and then it is a pointer all the same.
  if (x !== a || y !== b) return types.same(x, y);
  const [p, q] = [argumentOf(a, 0), argumentOf(b, 0)];
  return isPointer(a) && isPointer(b) && isKnown(p) && isKnown(q) && isConst(p) !== isConst(q) ? NO : undefined;
}
