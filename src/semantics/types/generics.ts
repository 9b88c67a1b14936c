/** Type variables: what they stand for at a use, and putting that in their place. */

import { remember } from "../../base/collections.js";
import {
  argumentOf,
  argumentsOf,
  type Builtin,
  builtin,
  INVALID,
  isBuiltin,
  isNominal,
  UNKNOWN_TYPE,
} from "../../model/types.js";
import type { Declared, Nominal, Type } from "../names/binding.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol } from "../source-file.js";

/** What each type parameter stands for, and under `self`, the type that a member is used on. */
export type Substitution = Map<CodeSymbol | "self", Type>;

/** A use of a type that gives no type arguments. */
export const nominal = (symbol: CodeSymbol, typeArguments: readonly Type[] = []): Nominal => ({
  kind: symbol.kind === "type-parameter" ? "variable" : "named",
  symbol,
  arguments: typeArguments,
});

const variables = new WeakMap<CodeSymbol, readonly CodeSymbol[]>();

export const variablesOf = (generic: CodeSymbol): readonly CodeSymbol[] =>
  generic.kind === "enum-member" && generic.owner
    ? variablesOf(generic.owner)
    : remember(variables, generic, () => generic.members.filter(({ kind }) => kind === "type-parameter"));

/** A type as its own body sees it. */
export const ownType = (symbol: CodeSymbol): Nominal =>
  nominal(
    symbol,
    variablesOf(symbol).map((variable) => nominal(variable)),
  );

/** A variable that nothing is known of still has the members of its bounds. */
export const unsolved = (variable: CodeSymbol): Type => ({ kind: "unknown", bound: nominal(variable) });

/** The type parameters of a declaration, each with the argument at its position. */
export const byPosition = (generic: CodeSymbol, typeArguments: readonly Type[]): Substitution =>
  new Map(
    variablesOf(generic).map((variable, position) => {
      const given = typeArguments[position];
      // A wildcard still has the members of the bounds that its variable declares.
      const saysLess =
        isBuiltin(given, "any") && !(given as Builtin).variance && variable.declaration.supertypes?.length;
      return [variable, given && (given.kind !== "unknown" || given.bound) && !saysLess ? given : unsolved(variable)];
    }),
  );

export function substitute(type: Type, given: Substitution): Type {
  if (given.size === 0 || !("arguments" in type)) return type;
  const found = isNominal(type) ? given.get(type.role === "self" ? "self" : type.symbol) : undefined;
  if (found && type.isConst && "arguments" in found) return { ...found, isConst: true };
  if (found) return type.variance && "arguments" in found ? { ...found, variance: type.variance } : found;
  const parts = type.arguments.map((part) => substitute(part, given));
  if (type.kind === "named" && type.outer) return { ...type, arguments: parts, outer: substitute(type.outer, given) };
  // A type that stays the same object keeps the answers that are remembered about it.
  return parts.every((part, at) => part === type.arguments[at]) ? type : { ...type, arguments: parts };
}

/** A nested type, or what a nested alias stands for, given the type arguments of the type around it. */
export function asMemberOf(outer: Type, type: Type): Type {
  if (outer.kind !== "named") return type;
  const isNested = type.kind === "named" && type.symbol.owner === outer.symbol;
  const given = substitute(type, byPosition(outer.symbol, outer.arguments));
  return isNested && given.kind === "named" ? { ...given, outer } : given;
}

export const holdsVariable = (type: Type, isSought: (variable: CodeSymbol) => boolean): boolean =>
  type.kind === "variable" ? isSought(type.symbol) : argumentsOf(type).some((part) => holdsVariable(part, isSought));

/** A type and everything that it extends, nearest first, with its type arguments passed on. */
export function lineageOf({ hierarchy }: Resolver, type: Type): Type[] {
  const [found, seen] = [[type], new Set<CodeSymbol>()];
  for (const each of found) {
    if (!isNominal(each) || seen.size === seen.add(each.symbol).size) continue;
    found.push(...hierarchy.supertypes(each));
  }
  return found;
}

export function asSupertype(resolver: Resolver, type: Type, wanted: CodeSymbol): Nominal | undefined {
  if (isNominal(type) && type.symbol === wanted) return type;
  return lineageOf(resolver, type)
    .filter(isNominal)
    .find(({ symbol }) => resolver.hierarchy.isSameType(symbol, wanted));
}

/** What the variables of a type, or of one of its extensions, stand for on a value of that type. */
export function variablesOn(resolver: Resolver, part: CodeSymbol, holder: Nominal): Substitution {
  const target = part.kind === "extension" && variablesOf(part).length > 0 ? resolver.types.declared(part) : undefined;
  if (!target || argumentsOf(target).length === 0) return byPosition(part, holder.arguments);
  // `impl<T> Pair<u8, T>` has variables of its own.
  const given = byPosition(part, []);
  const written = target.kind === "builtin" ? resolver.types.dereference(part.file, target) : target;
  for (const [at, pattern] of argumentsOf(written).entries()) unify(resolver, pattern, argumentOf(holder, at), given);
  return given;
}

/** What the variables around a member stand for, where it was found on a receiver. */
export function variablesAround(resolver: Resolver, member: CodeSymbol, { receiver, holder }: Declared): Substitution {
  const { owner } = member;
  if (!owner || !member.isMember) return new Map();
  const on = receiver?.kind === "declared" ? resolver.types.instanceOf(receiver) : receiver;
  const self = on?.kind === "named" || on?.kind === "variable" ? on : undefined;
  const home = holder && variablesOf(owner).length > 0 ? resolver.hierarchy.typeOf(member) : undefined;
  const seenAs = home && (holder?.symbol === home ? holder : self && asSupertype(resolver, self, home));
  const given = seenAs ? variablesOn(resolver, owner, seenAs) : byPosition(owner, []);
  const outer = (holder ?? self)?.outer;
  if (outer?.kind === "named") for (const entry of byPosition(outer.symbol, outer.arguments)) given.set(...entry);
  if (self && self.role !== "super" && (receiver === self || owner.kind !== "extension")) given.set("self", self);
  // A builtin type has members that it borrows from a stub, or that a trait attaches.
  const isBuiltinName = receiver?.kind === "external" && member.file.language.typing.builtins.has(receiver.name);
  const primitive: Declared["receiver"] = isBuiltinName ? builtin(receiver.name) : receiver;
  if (primitive?.kind === "builtin" && owner.kind === "interface") given.set("self", primitive);
  // A trait may be implemented for a dependency's type, which `Self` then is.
  if (receiver && !given.has("self") && !self && owner.kind === "interface") given.set("self", UNKNOWN_TYPE);
  // On the name of a standard class, as in `datetime.now()`, it is that class.
  if (receiver?.kind === "external" && !given.has("self") && owner.isStandard) given.set("self", nominal(owner));
  return given;
}

/**
 * Solves the variables in `pattern` that `given` holds as unknown, from the type that stands where it is expected. One
 * that meets two types takes the wider, or else is given up: the language may find a common supertype.
 */
export function unify(resolver: Resolver, pattern: Type, actual: Type, given: Substitution, isFirst = true): void {
  if (!("arguments" in pattern) || actual.kind === "unknown") return;
  if (actual.kind === "invalid") {
    // What is built from a faulty value is not blamed again.
    if (pattern.kind === "variable" && given.get(pattern.symbol)?.kind === "unknown")
      given.set(pattern.symbol, INVALID);
    return;
  }
  const { types } = resolver;
  const known = pattern.kind === "variable" ? given.get(pattern.symbol) : undefined;
  if (pattern.kind === "variable") {
    if (!known || known === UNKNOWN_TYPE || isBuiltin(actual, "null")) return;
    if (pattern.variance === "in") {
      // It only says that the variable stands for this type or a subtype.
      if (known.kind === "unknown") given.set(pattern.symbol, { kind: "unknown", bound: actual });
      return;
    }
    const queries = types.in(pattern.symbol.file);
    const met = known.kind === "unknown" ? undefined : known;
    if (met && queries.fit(actual, met).is === "yes") return;
    given.set(pattern.symbol, !met || queries.fit(met, actual).is === "yes" ? actual : UNKNOWN_TYPE);
    // `F: Fn(A) -> B` and `I: Iterator<T>` say more about other variables.
    const bounds = isFirst ? resolver.hierarchy.supertypes(pattern) : [];
    for (const bound of bounds) if (argumentsOf(bound).length > 0) unify(resolver, bound, actual, given, false);
    return;
  }
  if (pattern.arguments.length === 0) return;
  if (isBuiltin(pattern, "union")) {
    const [only, ...others] = pattern.arguments.filter((part) => !isBuiltin(part, "null"));
    if (only && others.length === 0) unify(resolver, only, actual, given, isFirst);
    return;
  }
  const isCallable = actual.kind === "name" || isBuiltin(actual, "function") || isBuiltin(pattern, "function");
  const shape = isCallable ? types.functionOf(pattern) : undefined;
  const counterpart = shape
    ? types.functionOf(actual)
    : pattern.kind === "named"
      ? asSupertype(resolver, actual, pattern.symbol)
      : lineageOf(resolver, actual).find((each) => "name" in each && "name" in pattern && each.name === pattern.name);
  for (const [position, part] of argumentsOf(shape ?? pattern).entries()) {
    const other = argumentsOf(counterpart)[position];
    const takes = shape && position === 0 && pattern.kind === "named" ? asUpperBounds(part) : part;
    if (other) unify(resolver, takes, other, given, isFirst);
  }
}

/** A function can stand for an interface whose method takes narrower types than it does. */
const asUpperBounds = (parameters: Type): Type =>
  builtin(
    "tuple",
    argumentsOf(parameters).map((each) => (each.kind === "variable" ? { ...each, variance: "in" } : each)),
  );
