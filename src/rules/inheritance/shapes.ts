/** Whether two declarations that must agree still do: an override and its parent, a definition and its prototype. */

import { memoised } from "../../base/collections.js";
import { plural } from "../../base/text.js";
import { opennessOf } from "../../changes/differences.js";
import { type Expression, hasFlag, type Parameter } from "../../model/facts.js";
import { isNominal } from "../../model/types.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { parameterType } from "../../semantics/types/applications.js";
import { asSupertype, holdsVariable, ownType, substitute, variablesOn } from "../../semantics/types/generics.js";

/** A declaration, and the one that sets its shape. */
export interface Couple {
  own: CodeSymbol;
  model: CodeSymbol;
}

export interface Disagreement {
  /** Completes "it ...". */
  detail: string;
  /** Why it may be harmless. */
  doubt?: string;
}

const parametersOf = ({ declaration }: CodeSymbol): readonly Parameter[] => declaration.parameters ?? [];
/** A type without the packages and namespaces that one side may spell out. */
const unqualified = memoised((typeText) => typeText.replace(/\w+(\.|::)(?=\w)/g, ""));
const plain = (typeText: string | undefined) => typeText && unqualified(typeText);

/** How many parameters are spelled with the same type, or -1 when their numbers differ. */
export function agreement({ own, model }: Couple): number {
  const [mine, theirs] = [parametersOf(own), parametersOf(model)];
  if (mine.length !== theirs.length) return -1;
  return mine.filter((parameter, index) => plain(parameter.typeText) === plain(theirs[index]?.typeText)).length;
}

export const agreesFully = (couple: Couple): boolean => agreement(couple) === parametersOf(couple.own).length;

/** Whether an override takes the parameters of its model, given what its own type says of the model's type variables. */
export function takesSameTypes(resolver: Resolver, couple: Couple): boolean {
  const { own, model } = couple;
  if (agreesFully(couple)) return true;
  const holder = own.owner && model.owner && asSupertype(resolver, ownType(own.owner), model.owner);
  if (!holder || !model.owner || agreement(couple) < 0) return false;
  const given = variablesOn(resolver, model.owner, holder);
  return parametersOf(model).every((theirs, index) => {
    const mine: Typed = parametersOf(own)[index] ?? {};
    const wanted = parameterType(resolver, model, theirs);
    if (!holdsVariable(wanted, () => true)) return plain(mine.typeText) === plain(theirs.typeText);
    return resolver.types.in(own.file).same(parameterType(resolver, own, mine), substitute(wanted, given)).is === "yes";
  });
}

/** How `now` disagrees, counting only what agreed in `was`. Without `was`, only the number of parameters counts. */
export function strictDisagreement(resolver: Resolver, now: Couple, was: Couple | undefined): Disagreement | undefined {
  const [mine, theirs] = [parametersOf(now.own), parametersOf(now.model)];
  if (agreement(now) < 0 && !(was && agreement(was) < 0)) {
    return {
      detail: `takes ${plural(mine.length, "parameter")} where ${theirs.length} ${theirs.length === 1 ? "is" : "are"} declared`,
    };
  }
  if (!was) return undefined;
  const [oldMine, oldTheirs] = [parametersOf(was.own), parametersOf(was.model)];
  for (const [index, parameter] of mine.entries()) {
    const expected = theirs[index];
    const agreed =
      oldMine.length !== mine.length
        ? agreesFully(was)
        : plain(oldMine[index]?.typeText) === plain(oldTheirs[index]?.typeText);
    const problem = agreed && expected && typeDisagreement(resolver, now, parameter, expected);
    if (!problem) continue;
    const [taken, declared] = [now.own.spell(parameter.typeText), now.model.spell(expected.typeText)];
    return { ...problem, detail: `takes \`${taken}\` where \`${declared}\` is declared` };
  }
  const [own, model] = [now.own.declaration, now.model.declaration];
  const receiverDiffers = (couple: Couple) =>
    couple.own.declaration.form?.receiver !== couple.model.declaration.form?.receiver;
  if (receiverDiffers(now) && !receiverDiffers(was)) return { detail: "takes another receiver than is declared" };
  const qualifier = QUALIFIERS.find((each) => differsIn(each, now) && !differsIn(each, was));
  if (qualifier) return { detail: `is ${isQualified(now.own, qualifier) ? "" : "not "}\`${qualifier}\`` };
  const flagDiffers = (couple: Couple) =>
    hasFlag(couple.own.declaration, "async") !== hasFlag(couple.model.declaration, "async");
  if (flagDiffers(now) && [own, model].some(({ typeText }) => /^impl.*Future</.test(typeText ?? ""))) return undefined;
  if (flagDiffers(now) && !flagDiffers(was))
    return { detail: "differs in being async", doubt: "it may return a future of its own" };
  if (own.results !== model.results && was.own.declaration.results === was.model.declaration.results) {
    return { detail: `returns ${plural(own.results ?? 0, "value")} where ${model.results} are declared` };
  }
  if (plain(was.own.declaration.typeText) !== plain(was.model.declaration.typeText)) return undefined;
  const problem = typeDisagreement(resolver, now, own, model, true);
  return (
    problem && {
      ...problem,
      detail: `gives \`${now.own.spell(own.typeText) ?? "nothing"}\` where \`${now.model.spell(model.typeText) ?? "nothing"}\` is declared`,
    }
  );
}

const QUALIFIERS = ["const", "noexcept"] as const;
type Qualifier = (typeof QUALIFIERS)[number];
/** What may stand for a qualifier: a macro after the parameters, or a condition. */
const UNREAD_QUALIFIER = /^[^{;]*\)\s*(const\s*)?(_*[A-Z]\w*|noexcept\s*\()/;

const isQualified = ({ declaration }: CodeSymbol, qualifier: Qualifier): boolean =>
  declaration.form?.qualifiers?.includes(qualifier) ?? false;

/** An override may promise more than its parent, and a destructor throws nothing unasked. */
function differsIn(qualifier: Qualifier, { own, model }: Couple): boolean {
  const [has, needs] = [isQualified(own, qualifier), isQualified(model, qualifier)];
  if (has === needs || UNREAD_QUALIFIER.test((has ? model : own).text) || own.name.startsWith("~")) return false;
  const isOverride = own.isMember && ![own, model].some(({ declaration }) => hasFlag(declaration, "out-of-line"));
  return qualifier === "const" || needs || !isOverride;
}

interface Typed {
  typeText?: string;
  value?: Expression;
}

/** Nothing if two types that are written differently are one, or if a result may be narrower than its model's and is. */
function typeDisagreement(resolver: Resolver, { own, model }: Couple, mine: Typed, theirs: Typed, isResult = false) {
  const [written, wanted] = [plain(mine.typeText), plain(theirs.typeText)];
  if (written === wanted || written === undefined || wanted === undefined) return undefined;
  // Each implementation says for itself what an associated type is.
  if (/\bSelf::/.test(theirs.typeText ?? "")) return undefined;
  const [have, want] = [parameterType(resolver, own, mine), parameterType(resolver, model, theirs)];
  if (holdsVariable(want, () => true) || (isNominal(want) && want.role === "self") || have.kind === "invalid")
    return undefined;
  const { typing } = own.file.language;
  if (typing.areWrittenApart?.(written, wanted)) return {};
  if (typing.rawTypes && written === wanted.replace(/<.*>/, "")) return undefined;
  const types = resolver.types.in(own.file);
  const fit = isResult && typing.covariant?.results ? types.fit(have, want, "result") : types.same(have, want);
  if (fit.is === "yes") return undefined;
  const isProved = fit.is === "no" || types.fit(have, want).is === "no";
  return { doubt: isProved ? undefined : "the two types may be the same under different names" };
}

/** How an override fails to accept the calls that its parent does, in a language that asks no more than that. */
export function looseDisagreement({ own, model }: Couple): Disagreement | undefined {
  const [mine, theirs] = [parametersOf(own), parametersOf(model)];
  const takesAny = (parameters: readonly Parameter[], passing: Parameter["passing"]) =>
    parameters.some((each) => each.passing === passing);
  const named = (parameters: readonly Parameter[]) => parameters.filter(({ passing }) => !passing?.endsWith("rest"));
  const byPosition = (parameters: readonly Parameter[]) =>
    named(parameters).filter(({ passing }) => passing !== "keyword");
  const isGivenByName = ({ name, passing }: Parameter) =>
    passing === undefined && theirs.some((each) => each.passing === "keyword" && each.name === name);
  const surplus = byPosition(mine)
    .slice(byPosition(theirs).length)
    .find((each) => !each.optional && !isGivenByName(each));
  if (surplus && !takesAny(theirs, "rest")) return { detail: `requires \`${surplus.name}\`, which is not declared` };
  if (hasFlag(own.declaration, "property") !== hasFlag(model.declaration, "property"))
    return { detail: "differs in being a property" };
  if (!own.file.language.traits.keywordArguments) return undefined;
  if (hasFlag(own.declaration, "async") !== hasFlag(model.declaration, "async"))
    return { detail: "differs in being async" };
  const lacking = named(theirs).filter(({ name }) => !mine.some((each) => each.name === name));
  const isAccepted = (parameter: Parameter) =>
    parameter.passing === "keyword"
      ? takesAny(mine, "keyword-rest")
      : takesAny(mine, "rest") || (parameter.optional && takesAny(mine, "keyword-rest"));
  const [first] = lacking.filter((parameter) => !isAccepted(parameter));
  if (!first) return undefined;
  const isShort = first.passing === "keyword" || byPosition(mine).length < byPosition(theirs).length;
  if (!isShort)
    return { detail: `has no parameter named \`${first.name}\``, doubt: "callers may pass it by position only" };
  return { detail: `does not take \`${first.name}\``, doubt: first.optional ? "callers may never pass it" : undefined };
}

export function modifierClash({ own, model }: Couple): string | undefined {
  if (!own.file.language.traits.overridesKeepModifiers) return undefined;
  const [isStatic, needsStatic] = [own, model].map(({ declaration }) => hasFlag(declaration, "static"));
  // An interface's static method is not inherited.
  if (needsStatic && model.owner?.kind === "interface") return undefined;
  if (isStatic !== needsStatic) return isStatic ? "is `static`" : "is not `static`";
  return opennessOf(own) < opennessOf(model) ? "is less visible" : undefined;
}
