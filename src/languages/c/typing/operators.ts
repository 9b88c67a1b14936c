/**
 * What the operators of C and C++ ask of their operands, and what they give. A friend or a dependency's template can
 * overload one out of sight, so a C++ class of the repository is never said to lack a binary operator.
 */

import { argumentOf, builtin, invalid, isBuiltin, type Type, UNKNOWN_TYPE } from "../../../model/types.js";
import { wordSet } from "../../builder.js";
import type { MemberTypes, TypeQueries } from "../../typing.js";
import { pointee } from "./conversions.js";
import { isFloating, isNumber, isZero, nameOf, promoted } from "./numbers.js";
import {
  asValue,
  BOOL,
  conversionsOf,
  isAddress,
  isArithmetic,
  isClass,
  isCpp,
  isEnum,
  isExplicit,
  isKnown,
  isPointer,
  isScopedEnum,
  methodsNamed,
  standardName,
} from "./values.js";

const COMPARISONS = wordSet("== != < <= > >=");
const BITWISE = wordSet("% & | ^ << >> ~");
const ARITHMETIC = new Set([...BITWISE, ...wordSet("+ - * / ++ --")]);
const ONLY_MEMBERS = wordSet("[] ->");
const OWNERS = wordSet("unique_ptr shared_ptr");

export const unsuited = (type: Type, what: string, types: TypeQueries): Type =>
  invalid(`${types.show(type)} does not suit ${what}`);

const apart = (operator: string, a: Type, b: Type, types: TypeQueries, doubt?: string): Type =>
  invalid(`${types.show(a)} and ${types.show(b)} do not go together in \`${operator}\``, doubt);

/** What the overloads that may take some operands give, or with none stated, what they all do. */
function resultAmong(all: readonly MemberTypes[], given: readonly Type[] | undefined, types: TypeQueries) {
  const mayTake = ({ takes }: MemberTypes) =>
    !given ||
    (takes.length === given.length &&
      given.every((each, at) => types.fit(each, takes[at] ?? UNKNOWN_TYPE, "argument").is !== "no"));
  const [first, ...others] = all.filter(mayTake).map(({ gives }) => gives);
  return first && (others.every((each) => types.same(first, each).is === "yes") ? first : UNKNOWN_TYPE);
}

/** What a member operator gives. Nothing if the class has none that may take the operand. */
export function byMember(type: Type, operator: string, given: readonly Type[], types: TypeQueries): Type | undefined {
  const isStep = operator === "++" || operator === "--";
  return resultAmong(methodsNamed(type, `operator${operator}`, types).all, isStep ? undefined : given, types);
}

/** Whether a class may suit an operator by a conversion, or by an overload that we do not see. */
export function mayOverload(type: Type, operator: string, types: TypeQueries): boolean {
  if (!isClass(type)) return false;
  const { all, areAll } = conversionsOf(type, types);
  const converts = all.some((each) => !isExplicit(each) && !isClass(each.gives));
  if (type.symbol.isStandard) return converts;
  const isOfCpp =
    isCpp(types) || type.symbol.members.some(({ declaration }) => declaration.parameters && declaration.body);
  return isOfCpp && (converts || !areAll || !ONLY_MEMBERS.has(operator));
}

/** What an operator that is declared outside any class gives. Nothing if none may take these operands. */
export function byFreeFunction(operation: string, given: readonly Type[], types: TypeQueries): Type | undefined {
  const operator = operation === "dereference" ? "*" : operation;
  if (!isCpp(types) || /^\w/.test(operator) || !given.some((each) => each.kind === "named")) return undefined;
  return resultAmong(types.functionsInSight(`operator${operator}`), given, types);
}

/** Whether an overload in sight writes a class of the repository to a stream, or reads one from it. */
export function isStreamed(operator: string, [, value]: readonly Type[], types: TypeQueries): boolean {
  if ((operator !== "<<" && operator !== ">>") || value?.kind !== "named" || value.symbol.isStandard) return false;
  const takesIt = ({ takes: [, taken] }: MemberTypes) => taken && types.fit(value, taken, "argument").is === "yes";
  return isCpp(types) && types.functionsInSight(`operator${operator}`).some(takesIt);
}

export function condition(type: Type, types: TypeQueries, isNegated = false): Type {
  if (!isKnown(type)) return UNKNOWN_TYPE;
  if (isArithmetic(type) || isAddress(type)) return BOOL;
  if (isScopedEnum(type) && isNegated) return UNKNOWN_TYPE;
  if (isClass(type)) {
    const { all, areAll } = conversionsOf(type, types);
    if (all.some((each) => isBuiltin(each.gives, "bool") || (!isExplicit(each) && !isClass(each.gives)))) return BOOL;
    const overloads = (isNegated ? ["!"] : ["&&", "||"]).flatMap(
      (each) => methodsNamed(type, `operator${each}`, types).all,
    );
    if (overloads.length > 0) return BOOL;
    if (isCpp(types) && types.functionsInSight(isNegated ? "operator!" : "operator&&").length > 0) return BOOL;
    if (!areAll && isCpp(types)) return UNKNOWN_TYPE;
  }
  return unsuited(type, "a condition", types);
}

export function unary(operator: string, type: Type, types: TypeQueries): Type {
  if (!isKnown(type) || !ARITHMETIC.has(operator) || (isEnum(type) && isCpp(types))) return UNKNOWN_TYPE;
  const isStep = operator === "++" || operator === "--";
  if (isArithmetic(type) && !(operator === "~" && isFloating(type))) return isStep ? type : promoted(type, type);
  if (isAddress(type) && (isStep || (operator === "+" && isCpp(types)))) return type;
  const own = isClass(type) ? byMember(type, operator, [], types) : undefined;
  return own ?? (mayOverload(type, operator, types) ? UNKNOWN_TYPE : unsuited(type, `\`${operator}\``, types));
}

export function binary(written: string, left: Type, right: Type, types: TypeQueries): Type {
  const isAssignment = written.endsWith("=") && !COMPARISONS.has(written);
  const operator = isAssignment ? written.slice(0, -1) : written;
  if (!COMPARISONS.has(operator) && !ARITHMETIC.has(operator)) return UNKNOWN_TYPE;
  if (isClass(left) || isClass(right)) return onClasses(written, left, right, types);
  if (!isKnown(left) || !isKnown(right)) return withUnknown(operator, left, right, types);
  if (COMPARISONS.has(operator)) return comparison(operator, left, right, types);
  // Flags are often enums with operators of their own.
  if (
    isCpp(types) &&
    [left, right].some(isEnum) &&
    ([left, right].some(isScopedEnum) || [left, right].every(isEnum) || BITWISE.has(operator))
  )
    return UNKNOWN_TYPE;
  const result = arithmetic(operator, left, right);
  const isRefused = !result || (isAssignment && isPointer(result) !== isPointer(left));
  return isRefused ? apart(written, left, right, types) : result;
}

function arithmetic(operator: string, left: Type, right: Type): Type | undefined {
  const isWhole = (type: Type) => isArithmetic(type) && !isFloating(type);
  if (isArithmetic(left) && isArithmetic(right)) {
    if (BITWISE.has(operator) && !(isWhole(left) && isWhole(right))) return undefined;
    return promoted(left, operator === "<<" || operator === ">>" ? left : right);
  }
  if (operator !== "+" && operator !== "-") return undefined;
  if (isPointer(left) && isWhole(right)) return builtin("pointer", [argumentOf(left, 0)]);
  if (operator === "+")
    return isWhole(left) && isPointer(right) ? builtin("pointer", [argumentOf(right, 0)]) : undefined;
  return isPointer(left) && isPointer(right) ? builtin("ptrdiff_t") : undefined;
}

/** In C the other operand cannot be a class, so one operand may be enough to go by. */
function withUnknown(operator: string, left: Type, right: Type, types: TypeQueries): Type {
  const address = isCpp(types) ? undefined : [left, right].find(isPointer);
  if (!address || COMPARISONS.has(operator) || operator === "-") return UNKNOWN_TYPE;
  return operator === "+" ? address : unsuited(address, `\`${operator}\``, types);
}

function comparison(operator: string, left: Type, right: Type, types: TypeQueries): Type {
  const refusal = (doubt?: string) => apart(operator, left, right, types, doubt);
  const warning = isCpp(types) ? undefined : "a C compiler only warns of it";
  if (isArithmetic(left) && isArithmetic(right)) return BOOL;
  if (isEnum(left) && isEnum(right)) return types.same(left, right).is === "no" ? refusal() : BOOL;
  if (!isAddress(left) || !isAddress(right)) {
    if (![left, right].some(isAddress) || ![left, right].some(isZero)) return refusal();
    const isOrdered = operator !== "==" && operator !== "!=";
    return isOrdered ? refusal(warning) : BOOL;
  }
  if (!isPointer(left) || !isPointer(right)) return BOOL;
  const [a, b] = [left, right]
    .map((each) => argumentOf(each, 0))
    .map((each) => ("arguments" in each ? { ...each, isConst: true } : each)) as [Type, Type];
  return pointee(a, b, types).is === "no" && pointee(b, a, types).is === "no" ? refusal(warning) : BOOL;
}

const isCharacters = (type: Type): boolean =>
  /^string(_view)?$/.test(standardName(type)) ||
  (isPointer(type) && (isBuiltin(argumentOf(type, 0), "char") || !isKnown(argumentOf(type, 0))));

/** Whether an overload in sight may serve. Since C++20, `<=>` serves every comparison, and `==` serves `!=`, either way round. */
const isCompared = (operator: string, left: Type, right: Type, types: TypeQueries): boolean =>
  (/^[=!]=$/.test(operator) ? [operator, "<=>", "=="] : [operator, "<=>"]).some((other) =>
    [[left, right] as const, [right, left] as const].some(
      ([a, b]) => (isClass(a) && byMember(a, other, [b], types)) || byFreeFunction(other, [a, b], types),
    ),
  );

function onClasses(operator: string, left: Type, right: Type, types: TypeQueries): Type {
  const own = isClass(left) ? byMember(left, operator, [right], types) : undefined;
  if (own) return own;
  const both = [left, right];
  if (COMPARISONS.has(operator) && both.every(isKnown) && isCompared(operator, left, right, types)) return BOOL;
  const isStream = operator === "<<" || operator === ">>";
  const mayBeFree = (type: Type) => (isKnown(type) ? mayOverload(type, operator, types) || isEnum(type) : true);
  if (
    isCpp(types)
      ? both.some(mayBeFree) || (isStream && isClass(left))
      : both.some((each) => mayOverload(each, operator, types))
  )
    return UNKNOWN_TYPE;
  return onStandardClasses(operator, left, right, types) ?? apart(operator, left, right, types);
}

/** The operators that the standard library declares outside its classes. */
function onStandardClasses(operator: string, left: Type, right: Type, types: TypeQueries): Type | undefined {
  const both = [left, right];
  const names = both.map(standardName);
  if (names.includes("iterator")) return COMPARISONS.has(operator) ? BOOL : UNKNOWN_TYPE;
  if (operator === "+" && names.includes("string")) {
    const isPart = (type: Type) => isCharacters(type) || /^(char|number)$/.test(nameOf(type));
    return both.every(isPart) ? types.standard("string") : undefined;
  }
  if (!COMPARISONS.has(operator)) return undefined;
  if (both.every(isCharacters) || (names[0] !== "" && names[0] === names[1])) return BOOL;
  if (names.includes("optional")) {
    const [a = left, b = right] = both.map((each, at) =>
      names[at] === "optional" ? asValue(argumentOf(each, 0), types) : each,
    );
    return binary(operator, a, b, types);
  }
  const isNull = (type: Type) => isBuiltin(type, "null") || isZero(type);
  return names.some((name) => OWNERS.has(name) || name === "function") && both.some(isNull) ? BOOL : undefined;
}

/** `a ? b : c`, by its two branches. */
export function choice(a: Type, b: Type, types: TypeQueries): Type {
  if (!isKnown(a) || !isKnown(b)) return UNKNOWN_TYPE;
  if (isNumber(a) && isNumber(b)) return nameOf(a) === nameOf(b) ? builtin(nameOf(a)) : promoted(a, b);
  if (types.same(a, b).is === "yes") return a;
  const [address, other] = isAddress(a) && !isBuiltin(a, "null") ? [a, b] : [b, a];
  if (isAddress(address) && (isZero(other) || isBuiltin(other, "null")))
    return isBuiltin(address, "null") ? UNKNOWN_TYPE : address;
  if (isAddress(address) && isArithmetic(other)) return apart("?:", a, b, types);
  if (isArithmetic(a) && isArithmetic(b)) return builtin("number");
  const fits = [types.fit(a, b), types.fit(b, a)].map(({ is }) => is);
  const depthsDiffer =
    isCpp(types) && [a, b].every(isPointer) && isPointer(argumentOf(a, 0)) !== isPointer(argumentOf(b, 0));
  const areApart = fits.every((fit) => fit === "no") && (isClass(a) || isClass(b) || depthsDiffer);
  return areApart ? apart("?:", a, b, types) : UNKNOWN_TYPE;
}
