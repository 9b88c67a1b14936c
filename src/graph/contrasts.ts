/** Judges in both trees each demand that a changed type feeds, and keeps those that the patch may have broken. */

import { memoisedPer } from "../base/collections.js";
import { contains, type Span } from "../base/text.js";
import type { SymbolChange } from "../changes/patch.js";
import { NO_TWIN, type Twins } from "../changes/twins.js";
import { roleOf } from "../config/roles.js";
import { MACRO_TOKENS } from "../model/gaps.js";
import { argumentsOf, type Fit, isBuiltin, no, UNKNOWN_TYPE } from "../model/types.js";
import { symbolsOf, type Type } from "../semantics/names/binding.js";
import type { Resolver } from "../semantics/resolver.js";
import type { SourceFile } from "../semantics/source-file.js";
import { type Demand, demandOf, isFlow, type Judgement, judge, spanOf } from "../semantics/types/obligations.js";
import { mayInheritOverload } from "../semantics/types/signatures.js";
import { carriedOver, fillsIn, isAlike, isNameless } from "./carried-types.js";
import { Feeds } from "./feeds.js";
import { type FedDemand, retypingsOf } from "./retypings.js";
import type { Trees } from "./schema.js";

export interface Contrast extends FedDemand {
  file: SourceFile;
  span: Span;
  after: Judgement;
  /** Which of the judgement's types are not what they were. All, at a place that the patch wrote. */
  differs: readonly boolean[];
  /** Why it may work all the same. Nothing if it held, and surely no longer does. */
  doubt?: string;
  /** Nothing speaks for or against it, in either tree. */
  isUnchecked?: boolean;
}

export function contrastOf(
  trees: Trees,
  file: SourceFile,
  twins: Twins | undefined,
  fed: FedDemand,
): Contrast | undefined {
  const { demand } = fed;
  const after = judge(trees.head, file, demand);
  if (!after || after.fit.is === "yes") return undefined;
  if (
    fed.isUnfed &&
    (!isPlainMisfit(file, demand, after) ||
      ("reference" in demand && mayInheritOverload(trees.head, file, demand.reference)))
  )
    return undefined;
  const twin = twins && twinOf(twins, demand);
  const before = twins && twin && judge(trees.base, twins.before, twin);
  const olds = before?.types.map((type) => carriedOver(trees.patch, asValue(trees.base, type)));
  const news = after.types.map((type) => asValue(trees.head, type));
  const differs = news.map((type, at) => !olds || !isAlike(olds[at] ?? UNKNOWN_TYPE, type));
  const found = { ...fed, file, span: spanOf(demand), after, differs };
  const isEnforced = file.language.typing.isEnforced(file.path);
  // An author who writes a waiver knows better than the types, whatever they say would raise.
  const mayRaise = after.fit.is === "no" && !after.fit.doubt && !twins?.isWritten(found.span.start);
  if (!isEnforced && !mayRaise && file.isWaived(found.span.start)) return undefined;
  // An annotation where there was none describes a value, and does not change it.
  const isDescribed =
    !isEnforced &&
    fed.change.kind !== "edited" &&
    differs.includes(true) &&
    before?.parameter?.name === after.parameter?.name &&
    olds?.every((old, at) => fillsIn(old, news[at] ?? UNKNOWN_TYPE));
  if (isDescribed && (after.fit.is === "maybe" || after.fit.doubt)) return undefined;
  if (after.fit.is === "no") {
    // A mismatch that raises nothing tells of a refactor only if it was seen to hold, or is old code that meets a rewritten type.
    const isUntied = fed.change.kind === "edited" || !twins || twins.isWritten(found.span.start);
    if (!isEnforced && after.fit.doubt && before?.fit.is !== "yes" && isUntied) return undefined;
    const doubt =
      after.fit.doubt ??
      (!isEnforced && gainsAnnotation(fed.change) ? ONLY_ANNOTATED : undefined) ??
      (isOnlyLoosened(trees, file, olds, news) ? LOOSENED : undefined);
    const verdict = failure(demand, before?.fit, doubt, differs.includes(true) || fed.change.kind === "removed");
    return verdict && { ...found, ...verdict };
  }
  if (!olds || before?.fit.is === "no" || twins?.isWritten(found.span.start)) return undefined;
  if (demand.kind === "member" && haveSameMembers(file, olds[0], news[0])) return undefined;
  const types = trees.head.types.in(file);
  const [[value, target], [, oldTarget]] = [news, olds];
  if (
    isFlow(demand) &&
    value?.kind === "opaque" &&
    !differs[0] &&
    target &&
    oldTarget &&
    !mayHaveFollowed(trees, file, twins, demand)
  ) {
    const implied = file.language.typing.impliedBy?.(oldTarget, target, types);
    const why = `it was taken as ${types.show(oldTarget)}, which is not ${types.show(target)}`;
    if (implied && types.fit(implied, target).is === "no") return { ...found, after: { ...after, fit: no(why) } };
  }
  if (isEnforced && before?.fit.is === "yes" && !differs.includes(true)) {
    // With the same types on both sides, it is the target that now asks for more, or the operator that is gone.
    if (isFlow(demand)) return { ...found, doubt: after.fit.why };
    if (demand.kind === "operation" && /^(removed|renamed)$/.test(fed.change.kind))
      return { ...found, doubt: "an overload that we cannot see may serve it" };
  }
  // A value may become narrower and a target wider, whatever stands on the other side.
  const drifts = news.map((type, at) => {
    const old = olds[at] ?? UNKNOWN_TYPE;
    if (differs[at] && [wraps(type, old), wraps(old, type)].includes(true)) return "no";
    if (!differs[at]) return "yes";
    if (!isEnforced && !isFlow(demand) && givesWayToForeign(old, type)) return "no";
    const fit = isFlow(demand) && at === 1 ? types.fit(old, type) : types.fit(type, old);
    // What a compiler lets pass where the other side is known, it lets pass here.
    return isEnforced && fit.is === "no" && fit.doubt ? "yes" : fit.is;
  });
  // Where nothing enforces a type, only one that surely conflicts with the old is a sign that the values changed.
  if (!isEnforced && !drifts.includes("no")) return undefined;
  const isByName = after.types[0]?.kind === "name" && isBuiltin(value, "function");
  if (drifts.every((fit, at) => fit === "yes" || (isByName && at === 0 && fit === "maybe"))) return undefined;
  if (!isEnforced && isFlow(demand) && value && target && agreeAsFarAsKnown(value, target, differs[1] === true))
    return undefined;
  // An annotation that was only narrowed or widened may describe the same values.
  const overlaps = (type: Type, at: number) =>
    !wraps(type, olds[at] ?? UNKNOWN_TYPE) &&
    [types.fit(type, olds[at] ?? UNKNOWN_TYPE), types.fit(olds[at] ?? UNKNOWN_TYPE, type)].some(
      ({ is }) => is !== "no",
    );
  if (!isEnforced && news.every(overlaps)) {
    const gainsNull = news.some((type, at) => mayBeNull(type) && !mayBeNull(olds[at]));
    const isAtRisk = demand.kind !== "flow" && (gainsNull || !isAdapted(trees, file, fed));
    return isAtRisk ? { ...found, doubt: after.fit.why, isUnchecked: true } : undefined;
  }
  const isKnownIfChanged = (type: Type, at: number) => !differs[at] || !isNameless(type);
  const wasSure = before?.fit.is === "yes" && differs.includes(true) && news.every(isKnownIfChanged);
  // A trait of ours that takes functions is implemented for many signatures, most often by a macro.
  const takesOneShape = target?.kind !== "named" || types.functionOf(target) !== undefined;
  const isTied = wasSure || (isFlow(demand) && (differs[0] ? isByName && takesOneShape : drifts[1] === "no"));
  return { ...found, doubt: after.fit.why, isUnchecked: !isTied || isAdapted(trees, file, fed) };
}

/** With no changed type to blame, a misfit is worth a word only where nothing about it is unknown or a macro's to reword. */
function isPlainMisfit(file: SourceFile, demand: Demand, { fit, types }: Judgement): boolean {
  if (fit.is !== "no" || fit.doubt || !types.every(isFullyKnown)) return false;
  const isInMacro = file.scopesFrom(scopeOf(demand)).some((index) => file.scope(index).open === MACRO_TOKENS);
  return !isInMacro && roleOf(file.path, true) !== "fixture";
}

const scopeOf = (demand: Demand): number => ("obligation" in demand ? demand.obligation : demand.reference).scope;

const isFullyKnown = (type: Type): boolean =>
  type.kind !== "name" &&
  type.kind !== "variable" &&
  (type.kind !== "unknown" || type.isFree === true) &&
  argumentsOf(type).every(isFullyKnown);

const mayBeNull = (type: Type | undefined): boolean =>
  isBuiltin(type, "union") && argumentsOf(type).some((part) => isBuiltin(part, "null"));

/** A library's type has its members whatever its type arguments, and whether or not a pointer leads to it. */
function haveSameMembers({ language }: SourceFile, ...both: (Type | undefined)[]): boolean {
  const isIndirect = (type: Type | undefined) => isBuiltin(type, "pointer") && !language.traits.preprocessor;
  const [old, fresh] = both.map((type) => (isIndirect(type) ? argumentsOf(type)[0] : type));
  if (old && fresh && old.kind === "named" && isAlike(old, fresh))
    return both.some(isIndirect) && !both.every(isIndirect);
  if (!old || !fresh || libraryNameOf(old) === undefined) return false;
  // What dereferences to its argument has that one's members.
  const mayForward = language.traits.extendsExternalTypes && [old, fresh].some(holdsOwnType);
  return libraryNameOf(old) === libraryNameOf(fresh) && !mayForward;
}

function libraryNameOf(type: Type): string | undefined {
  if (type.kind === "named") return type.symbol.isStandard ? `${type.symbol.path} ${type.symbol.name}` : undefined;
  return type.kind === "opaque" && !isNameless(type) ? `${type.qualifier} ${type.name}` : undefined;
}

const holdsOwnType = (type: Type): boolean =>
  argumentsOf(type).some(({ kind }) => kind === "named" || kind === "builtin");

/** What a dependency's generic gives changes with its type arguments, which a retyped field or an edited line may hold. */
function mayHaveFollowed(trees: Trees, file: SourceFile, twins: Twins | undefined, demand: Demand): boolean {
  const argument = demand.kind === "argument" ? demand.reference.call?.arguments[demand.position] : undefined;
  const value = "obligation" in demand ? demand.obligation.operands[0] : argument?.value;
  const reference = value?.kind === "reference" ? file.facts.references[value.index] : undefined;
  const locals = reference ? symbolsOf(trees.head.resolve(file, reference)).filter(({ isLocal }) => isLocal) : [];
  const isRewritten = locals.some(({ declaration }) => twins?.isWritten(declaration.start));
  return isRewritten || new Feeds(trees, retypingsOf(trees), file).of(value, scopeOf(demand)) !== undefined;
}

/** A dependency's type in place of a standard one is seldom an alias of it. */
const givesWayToForeign = (old: Type, fresh: Type): boolean =>
  old.kind === "named" &&
  old.symbol.isStandard &&
  old.symbol.kind === "class" &&
  fresh.kind === "opaque" &&
  !isNameless(fresh);

/** `list[Stream]` is no `Stream`, however little is known of that. */
const wraps = (outer: Type, inner: Type): boolean =>
  outer.kind === "named" && inner.kind === "opaque" && outer.arguments.some((part) => isAlike(part, inner));

/**
 * Whether the patch edited a file in more than the changed declaration, or wrote a use of that anywhere. Its author has
 * then been through its uses.
 */
function isAdapted(trees: Trees, { path }: SourceFile, { change }: FedDemand): boolean {
  const hunks = trees.patch.fileAtHead(path)?.diff.hunks.length ?? 0;
  return hunks > Number(change.after?.path === path) || hasWrittenUse(trees, change.cause.name);
}

const hasWrittenUse = memoisedPer(({ head, patch }: Trees, name) =>
  patch.files.some(({ headPath = "" }) => {
    const file = head.file(headPath);
    const isInDeclaration = (start: number) =>
      file?.named(name).some(({ declaration }) => contains(declaration.extent, start));
    return file
      ?.referencesTo(name)
      .some(({ start }) => patch.wrote(headPath, file.lines.lineAt(start)) && !isInDeclaration(start));
  }),
);

/** Any function has all that `Callable[..., Any]` declares, and `[]` is a list of anything. */
const agreeAsFarAsKnown = (value: Type, target: Type, isTargetNew: boolean): boolean =>
  (!isTargetNew && "arguments" in target && fillsIn(target, value)) ||
  (value.kind !== "unknown" && fillsIn(value, target));

export const ONLY_ANNOTATED = "only a new annotation says what the value is";

/** A type that is written where there was none may be wrong about a value that is what it was. */
export const gainsAnnotation = ({ before, after }: SymbolChange): boolean =>
  before !== undefined && before.declaration.typeText === undefined && after?.declaration.typeText !== undefined;

const LOOSENED = "its declared type was only widened, and the value may be what it was";

/** Where declared types are not enforced, a wider one breaks nothing by itself. */
function isOnlyLoosened({ head }: Trees, file: SourceFile, olds: readonly Type[] = [], news: readonly Type[]): boolean {
  if (file.language.typing.isEnforced(file.path)) return false;
  const changed = news.flatMap((type, at) => {
    const old = olds[at];
    return old && !isAlike(old, type) ? head.types.in(file).fit(old, type) : [];
  });
  return changed.length > 0 && changed.every(({ is }) => is === "yes");
}

/** What to make of a demand that fails in the head, by how it stood in the base. Nothing if the patch is not to blame. */
function failure(demand: Demand, before: Fit | undefined, doubt: string | undefined, isRetyped: boolean) {
  switch (before?.is) {
    case "yes":
      return { doubt };
    case "maybe":
      // A value and its target may keep their types while one of those gains or loses a method.
      return isRetyped || (isFlow(demand) && !doubt)
        ? { doubt: doubt ?? `before the patch, ${before.why}` }
        : undefined;
    case "no":
      return before.doubt && !doubt ? { doubt } : undefined;
    default:
      // `unresolved-reference` knows what else may supply a member that the patch wrote. A new switch need not be whole.
      return demand.kind === "member" || (demand.kind === "match" && doubt) ? undefined : { doubt: doubt ?? NO_TWIN };
  }
}

/** A function that is passed by name is compared by its signature. */
function asValue({ types }: Resolver, type: Type): Type {
  const [pointee] = isBuiltin(type, "pointer") ? argumentsOf(type) : [];
  if (pointee?.kind === "name" && types.functionOf(pointee)) return types.functionOf(pointee) ?? type;
  if (type.kind !== "name") return type;
  return (
    types.functionOf(type) ?? (type.binding.kind === "external" ? { kind: "opaque", name: "", arguments: [] } : type)
  );
}

/** The same demand in the base, with the same text. */
function twinOf(twins: Twins, demand: Demand): Demand | undefined {
  if ("obligation" in demand) {
    const old = twins.ofObligation(demand.obligation);
    return old && demandOf(old);
  }
  const reference = twins.ofReference(demand.reference);
  const old = reference && { ...demand, reference };
  const textOf = (each: Demand) => (each.kind === "call" && each.reference.call) || spanOf(each);
  return old && twins.haveSameText(textOf(old), textOf(demand)) ? old : undefined;
}
