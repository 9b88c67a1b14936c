/**
 * What a call means: which overloads its arguments can go to, what their type variables stand for, and what it gives.
 * A lambda takes part twice. Its number of parameters helps to choose the overload, which gives its parameters their
 * types, and only then can its body say what it returns.
 */

import { once } from "../../base/collections.js";
import { type Argument, type Call, type Expression, hasFlag, isCallable, type Parameter } from "../../model/facts.js";
import { allOf, argumentOf, builtin, type Fit, isBuiltin, isNominal, UNKNOWN_TYPE, YES } from "../../model/types.js";
import { type Declared, isTypeName, type Type } from "../names/binding.js";
import { canReach } from "../names/reach.js";
import type { Application, Resolver } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { fitsSignature, matchArguments } from "./arguments.js";
import {
  asSupertype,
  byPosition,
  holdsVariable,
  nominal,
  ownType,
  type Substitution,
  substitute,
  unify,
  unsolved,
  variablesAround,
  variablesOf,
} from "./generics.js";
import { type Signature, signaturesOf } from "./signatures.js";

export interface CallSite {
  file: SourceFile;
  scope: number;
  call: Call;
}

const ANYTHING: Type = { ...builtin("any"), variance: "out" };

export const parameterType = (
  { types }: Resolver,
  { file, declaration }: CodeSymbol,
  { value }: Pick<Parameter, "value">,
): Type => types.of(file, declaration.body ?? declaration.scope, value);

/** The call against each signature that takes its number of arguments. */
export function applicationsOf(resolver: Resolver, callee: Declared, site: CallSite): Application[] {
  const all = { ...callee, symbols: [...instantiable(callee.symbols, site.call), ...(callee.standardOverloads ?? [])] };
  return signaturesOf(resolver, all).flatMap((signature) => apply(resolver, callee, signature, site) ?? []);
}

/** `read<T>()` means a template, and `read()` none that has to be told its type. */
function instantiable(overloads: readonly CodeSymbol[], { typeArguments }: Call): readonly CodeSymbol[] {
  if (overloads.every(({ declaration }) => declaration.form?.undeduced === undefined)) return overloads;
  const kept = overloads.filter(({ declaration: { form } }) =>
    form?.undeduced === undefined ? !typeArguments : form.undeduced <= (typeArguments?.length ?? 0),
  );
  return kept.length > 0 ? kept : overloads;
}

function apply(resolver: Resolver, callee: Declared, signature: Signature, site: CallSite): Application | undefined {
  const { symbol, parameters, offset } = signature;
  const { types } = resolver;
  const match = matchArguments(site.call, parameters, offset);
  if (!fitsSignature(match)) return undefined;
  const queries = types.in(site.file);
  const constructs = symbol.kind === "constructor" || !isCallable(symbol.declaration);
  const built = constructs ? builtBy(resolver, callee) : undefined;
  // `Vec::new()` and `new Box<>(x)` leave the variables of the type open too.
  const isOpen = constructs || callee.receiver?.kind === "declared";
  const holder = symbol.kind === "constructor" || (isOpen && !constructs) ? symbol.owner : undefined;
  const open = [...variablesOf(symbol), ...(holder && symbol.isMember ? variablesOf(holder) : [])];
  const around = once(() => {
    const given = variablesAround(resolver, symbol, callee);
    for (const variable of open) given.delete(variable);
    return given;
  });
  const declared = (parameter: Parameter) => substitute(parameterType(resolver, symbol, parameter), around());
  const typeOf = ({ value }: Argument) => types.of(site.file, site.scope, value);
  const isOpenIn = (type: Type) => holdsVariable(type, (variable) => open.includes(variable));

  const { typing } = site.file.language;
  const resultType = () => built ?? substitute(types.declared(symbol), around());
  const written = once(() => {
    const given = (site.call.typeArguments ?? []).map((each) => types.of(site.file, site.scope, each));
    return given.flatMap((type, at) => (open[at] && type.kind !== "unknown" ? [[open[at], type] as const] : []));
  });

  const solve = (readsLambdas: boolean): Substitution => {
    const solved = new Map(open.map((variable) => [variable, unsolved(variable)])) as Substitution;
    const read: Type[] = [];
    for (const [argument, parameter] of open.length > 0 ? match.bound : []) {
      const [{ value }, pattern] = [argument, declared(parameter)];
      if (!isOpenIn(pattern) || (!readsLambdas && awaitsTarget(site.file, value))) continue;
      const actual =
        value.kind === "lambda"
          ? builtin("function", [UNKNOWN_TYPE, types.of(site.file, site.scope, value.result)])
          : typeOf(argument);
      if (!isBuiltin(actual, "null")) read.push(pattern);
      unify(
        resolver,
        pattern,
        parameter.passing === "rest" && isArrayOfObjects(actual) ? passedWhole(actual) : actual,
        solved,
      );
    }
    const byTarget = new Map(open.map((variable) => [variable, unsolved(variable)])) as Substitution;
    if (site.call.target)
      solveFromTarget(resolver, resultType(), types.of(site.file, site.scope, site.call.target), byTarget);
    for (const variable of open) {
      const type = [solved, byTarget].map((each) => each.get(variable)).find((each) => each?.kind !== "unknown");
      if (type) {
        const settled = types.settle(site.file, type);
        const boxed = (typing.asTypeArgument?.(settled, queries) as Type | undefined) ?? settled;
        // Where the result goes may call for a wider type than the arguments do.
        solved.set(variable, "arguments" in boxed ? { ...boxed, variance: "out" } : boxed);
      } else if (typing.freeTypeArguments && !read.some((each) => holds(each, variable)))
        solved.set(variable, { kind: "unknown", bound: nominal(variable), isFree: true });
    }
    return new Map([...solved, ...written()]);
  };
  const passedWhole = (actual: Type) =>
    match.bound.size === parameters.length && actual.kind === "builtin" && actual.name === "array"
      ? (actual.arguments[0] ?? actual)
      : actual;
  /** One of primitives is a single item to a variable, which stands only for objects. */
  const isArrayOfObjects = (actual: Type) => {
    const item = passedWhole(actual);
    return item !== actual && (typing.asTypeArgument?.(item, queries) ?? item) === item;
  };
  const solvedEarly = once(() => solve(false));

  const wanted = (parameter: Parameter) => {
    const type = declared(parameter);
    if (!isOpenIn(type)) return type;
    const isRaw = typing.rawTypes && site.call.typeArguments?.length === 0;
    if (isRaw && type.kind === "named") return nominal(type.symbol);
    // What consumes a variable need not take all that its bound allows.
    const isLowerBound = (part: Type) => part.kind === "variable" && part.variance === "in";
    const isConsumer =
      type.kind === "named" &&
      (type.arguments.some(isLowerBound) || (typing.functionalInterfaces && types.functionOf(type)));
    const limits = open.map((variable) => [variable, isConsumer ? ANYTHING : widest(resolver, variable)] as const);
    return substitute(type, new Map([...limits, ...written()]));
  };
  const fitOf = (argument: Argument, parameter: Parameter): Fit => {
    // C's `...` takes any value.
    if (parameter.name === "..." && symbol.kind === "function") return YES;
    const [value, target] = [typeOf(argument), wanted(parameter)];
    const fit = queries.fit(value, target, "argument");
    const isWhole = fit.is !== "yes" && parameter.passing === "rest" && passedWhole(value) !== value;
    return isWhole ? queries.fit(passedWhole(value), target, "argument") : fit;
  };
  const fits = once(() =>
    [...match.bound].map(([argument, parameter]) => ({
      argument,
      parameter,
      value: typeOf(argument),
      target: wanted(parameter),
      fit: fitOf(argument, parameter),
    })),
  );
  return {
    symbol,
    isVariadic: parameters.some(({ passing }) => passing === "rest"),
    takesArrayWhole: () =>
      fits().some(({ parameter, value }) => parameter.passing === "rest" && isArrayOfObjects(value)),
    fits,
    expected(argument) {
      const parameter = match.bound.get(argument);
      const type = parameter ? declared(parameter) : UNKNOWN_TYPE;
      if (!isOpenIn(type)) return type;
      const widenable = typing.functionalInterfaces ? open.filter((each) => isOnlyResultOf(resolver, type, each)) : [];
      const shared = widenable.filter((variable) =>
        [...match.bound].some(([other, taker]) => other !== argument && holds(declared(taker), variable)),
      );
      const reopened = shared.map((variable) => [variable, unsolved(variable)] as const);
      return substitute(withCallableBound(resolver, type), new Map([...solvedEarly(), ...reopened, ...written()]));
    },
    result() {
      if (hasFlag(symbol.declaration, "wrapped") && !constructs) return UNKNOWN_TYPE;
      const type = resultType();
      return isOpenIn(type) ? substitute(type, solve(true)) : type;
    },
  };
}

const holds = (type: Type, variable: CodeSymbol): boolean => holdsVariable(type, (held) => held === variable);

/** What a lambda gives for such a variable is not held to what other arguments give: it may widen the variable. */
function isOnlyResultOf({ types }: Resolver, type: Type, variable: CodeSymbol): boolean {
  const shape = types.functionOf(type);
  const result = argumentOf(shape, 1);
  return result.kind === "variable" && result.symbol === variable && !holds(argumentOf(shape, 0), variable);
}

/** The type that a constructor or a variant builds, with its own variables as its arguments. */
function builtBy({ types }: Resolver, callee: Declared): Type | undefined {
  const instance = types.instanceOf(callee);
  if (instance.kind !== "named") return undefined;
  const { symbol } = instance;
  return instance.arguments.length > 0 ? instance : ownType((symbol.kind === "enum-member" && symbol.owner) || symbol);
}

/** What an argument must be for a variable to stand for it. */
function widest({ hierarchy }: Resolver, variable: CodeSymbol): Type {
  const [bound, ...others] = hierarchy.supertypes(nominal(variable));
  if (bound && isBuiltin(bound, "function"))
    return substitute(bound, variable.owner ? byPosition(variable.owner, []) : new Map());
  const isClass = bound?.kind === "named" && others.length === 0 && !bound.symbol.isStandard;
  return isClass ? { ...nominal(bound.symbol), variance: "out" } : ANYTHING;
}

/** A lambda takes its type from where it is put, and so does a call that hands that on to a lambda. */
function awaitsTarget({ facts }: SourceFile, value: Expression): boolean {
  const callee =
    value.kind === "result" && value.of.kind === "reference" ? facts.references[value.of.index] : undefined;
  return value.kind === "lambda" || callee?.call?.target !== undefined;
}

function solveFromTarget(resolver: Resolver, result: Type, target: Type, solved: Substitution): void {
  const seenAs = target.kind === "named" ? asSupertype(resolver, result, target.symbol) : undefined;
  if (seenAs) unify(resolver, seenAs, target, solved);
}

/** A lambda that is passed as `F: Fn(A) -> B` takes its parameters from the bound. */
const withCallableBound = ({ types }: Resolver, type: Type): Type =>
  (type.kind === "variable" && types.functionOf(type)) || type;

export const fitOfApplication = (application: Application): Fit => allOf(application.fits().map(({ fit }) => fit));

/** Whether each lambda gives a value where one is asked for, and none where none is. */
const suitsLambdas = ({ types }: Resolver, application: Application): boolean =>
  application.fits().every(({ argument: { value }, target }) => {
    const shape = value.kind === "lambda" && value.givesValue !== undefined && types.functionOf(target);
    return !shape || isBuiltin(argumentOf(shape, 1), "void") !== value.givesValue;
  });

/** Overloads that stand side by side look alike when `widest` has passed over the bound that tells them apart. */
const mayDifferInBounds = (a: CodeSymbol, b: CodeSymbol): boolean =>
  a.file === b.file &&
  a.owner === b.owner &&
  [a, b].flatMap(variablesOf).some(({ declaration }) => declaration.supertypes?.length);

/** Those that a compiler may choose: they are visible, their arguments may fit, and none that surely fits is closer. */
export function chosenAmong(resolver: Resolver, all: readonly Application[], file: SourceFile): readonly Application[] {
  if (all.length < 2) return all;
  const orAll = (kept: readonly Application[], among: readonly Application[]) => (kept.length > 0 ? kept : among);
  const visible = orAll(
    all.filter(({ symbol }) => canReach(resolver, symbol, file.path)),
    all,
  );
  const possible = visible.filter((each) => fitOfApplication(each).is !== "no");
  const fitting = orAll(
    possible.filter((each) => suitsLambdas(resolver, each)),
    possible,
  );
  const isDirect = (each: Application) =>
    (!each.isVariadic || each.takesArrayWhole()) &&
    !each.fits().some(({ value, target }) => file.language.typing.isLastResort?.(value, target));
  const hasDirect = fitting.some((each) => isDirect(each) && fitOfApplication(each).is === "yes");
  const viable = hasDirect && file.language.typing.isLastResort ? fitting.filter(isDirect) : orAll(fitting, visible);
  if (!file.language.traits.overloads || viable.length < 2) return viable;
  const queries = resolver.types.in(file);
  const sure = viable.filter((each) => fitOfApplication(each).is === "yes");
  const exact = sure.find(
    (each) => !each.isVariadic && each.fits().every(({ value, target }) => queries.same(value, target).is === "yes"),
  );
  if (exact) return [exact];
  const whole = sure.find((each) => each.takesArrayWhole());
  if (whole && viable.every((each) => each === whole || isBuiltin(each.fits().at(-1)?.target ?? UNKNOWN_TYPE, "any")))
    return [whole];
  const isAsClose = (a: Application, b: Application) =>
    a.isVariadic !== b.isVariadic
      ? b.isVariadic
      : a.fits().every(({ target }, at) => {
          const other = b.fits()[at]?.target ?? UNKNOWN_TYPE;
          return queries.fit(target, other, "argument").is === "yes";
        });
  // An override comes before what it overrides, and hides it whether or not the arguments are known.
  const isHidden = (each: Application, at: number) =>
    viable.some((other, place) =>
      place < at && isAsClose(other, each) && isAsClose(each, other) && !mayDifferInBounds(other.symbol, each.symbol)
        ? true
        : sure.includes(other) && other !== each && isAsClose(other, each) && !isAsClose(each, other),
    );
  return viable.filter((each, at) => !isHidden(each, at));
}

/** The `function` that a function's name stands for. Through its type, a method takes its receiver first. */
export function functionNamed(resolver: Resolver, callee: Declared, { symbol, parameters }: Signature): Type {
  const given = new Map([...variablesAround(resolver, symbol, callee), ...byPosition(symbol, [])]);
  const { receiver } = callee;
  const isUnbound = isTypeName(receiver) && symbol.kind === "method" && !hasFlag(symbol.declaration, "static");
  const takes = parameters.map((parameter) => {
    const type = parameterType(resolver, symbol, parameter);
    return parameter.passing === "rest" ? builtin("...", [type]) : type;
  });
  // A receiver that is declared as a parameter may be taken by reference.
  const isPlain = isUnbound && !hasFlag(symbol.declaration, "takes-self");
  const self = isPlain ? resolver.types.in(symbol.file).instanceOf({ kind: "name", binding: receiver }) : UNKNOWN_TYPE;
  const isFixed = !parameters.some(({ optional, passing }) => optional || passing?.startsWith("keyword"));
  const isWrapped = hasFlag(symbol.declaration, "wrapped");
  const isFunction = symbol.kind !== "constructor" && isCallable(symbol.declaration);
  const built = isFunction ? undefined : builtBy(resolver, callee);
  const result = built && isNominal(built) ? nominal(built.symbol) : resolver.types.declared(symbol);
  const shape = builtin("function", [
    isFixed && !isWrapped ? builtin("tuple", isUnbound ? [self as Type, ...takes] : takes) : UNKNOWN_TYPE,
    isWrapped ? UNKNOWN_TYPE : result,
  ]);
  return substitute(shape, given);
}
