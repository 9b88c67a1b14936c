/** Judges, in one tree, what a piece of code asks of its types. */

import { type Span, wordsOf } from "../../base/text.js";
import { hasFlag, type Obligation, type Parameter, type Reference } from "../../model/facts.js";
import { anyOf, argumentOf, argumentsOf, builtin, type Fit, isBuiltin, maybe, no, YES } from "../../model/types.js";
import { symbolsOf, type Type } from "../names/binding.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { applicationsOf, chosenAmong, fitOfApplication } from "./applications.js";
import { coverageOf } from "./coverage.js";
import { nominal } from "./generics.js";
import { raisesOn } from "./parameter-uses.js";
import { functionsInSight, signaturesOf } from "./signatures.js";
import { unlistedMembers } from "./stubs.js";

/** A place in a file where types must agree. An `argument` is the one at `position` in the reference's call. */
export type Demand =
  | { kind: "flow" | "operation" | "match"; obligation: Obligation }
  | { kind: "member" | "call"; reference: Reference }
  | { kind: "argument"; reference: Reference; position: number };

export interface Judgement {
  fit: Fit;
  /** The operands, the receiver, or a value and then what is expected of it. */
  types: readonly Type[];
  /** The parameter that an argument goes to, and its function. */
  parameter?: Parameter;
  callee?: CodeSymbol;
}

const MATCHES = new Set(["match", "cover", "switch"]);

export function demandOf(obligation: Obligation): Demand {
  const { operator } = obligation;
  return {
    kind: operator === "flow" ? "flow" : MATCHES.has(operator) ? "match" : "operation",
    obligation,
  };
}

export const demandsIn = ({ facts }: SourceFile): Demand[] => [
  ...facts.obligations.map(demandOf),
  ...facts.references.flatMap((reference): Demand[] => [
    ...(reference.receiver ? [{ kind: "member", reference } as const] : []),
    ...(reference.call ? [{ kind: "call", reference } as const] : []),
    ...(reference.call?.arguments ?? []).map((_, position) => ({ kind: "argument", reference, position }) as const),
  ]),
];

/** Whether it puts a value where a type is expected. */
export const isFlow = ({ kind }: Demand): boolean => kind === "flow" || kind === "argument";

export function valueOfFlow({ types }: Resolver, file: SourceFile, demand: Demand): Type {
  if ("obligation" in demand) return types.of(file, demand.obligation.scope, demand.obligation.operands[0]);
  const { call, scope } = demand.reference;
  return types.of(file, scope, demand.kind === "argument" ? call?.arguments[demand.position]?.value : undefined);
}

export function spanOf(demand: Demand): Span {
  if ("obligation" in demand) return demand.obligation;
  return (demand.kind === "argument" && demand.reference.call?.arguments[demand.position]) || demand.reference;
}

/** Nothing where the question does not arise, as for an argument of a call that has too many. */
export function judge(resolver: Resolver, file: SourceFile, demand: Demand): Judgement | undefined {
  if (demand.kind === "argument") return judgeArgument(resolver, file, demand.reference, demand.position);
  if ("reference" in demand)
    return (demand.kind === "call" ? judgeCall : judgeMember)(resolver, file, demand.reference);
  const { obligation } = demand;
  if (obligation.operator === "cover") return { types: [], fit: coverageOf(resolver, file, obligation) };
  if (demand.kind === "match") return judgeMatch(resolver, file, obligation);
  const types = obligation.operands.map((operand) => resolver.types.of(file, obligation.scope, operand));
  const [value, target] = types;
  if (demand.kind === "flow")
    return value && target && { types, fit: enforced(file, resolver.types.in(file).fit(value, target)) };
  const outcome = resolver.types.outcome(file, obligation);
  if (outcome.kind === "invalid") return { types, fit: outcome.why ? no(outcome.why, outcome.doubt) : YES };
  if (file.language.typing.derivations?.has(obligation.operator)) return { types, fit: YES };
  const isKnown = outcome.kind !== "unknown" && types.every(({ kind }) => kind !== "unknown" && kind !== "opaque");
  const isServed = isKnown || file.language.typing.isOverloaded?.(obligation.operator, types, resolver.types.in(file));
  return { types, fit: isServed ? YES : maybe("the type of an operand is not known") };
}

const enforced = ({ language, path }: SourceFile, fit: Fit): Fit =>
  fit.is === "no" && !language.typing.isEnforced(path)
    ? { ...fit, doubt: fit.doubt ?? "the language does not enforce declared types" }
    : fit;

/** Where an enum's member is an object like any other, its name is a value of the enum. */
function asEnumValue({ language }: SourceFile, type: Type): Type {
  const [member] = type.kind === "name" && language.traits.dynamic ? symbolsOf(type.binding) : [];
  return member?.kind === "enum-member" && member.owner ? nominal(member.owner) : type;
}

function judgeMember(resolver: Resolver, file: SourceFile, reference: Reference): Judgement {
  const { name, space, scope, receiver } = reference;
  const on = asEnumValue(file, resolver.types.of(file, scope, receiver));
  const queries = resolver.types.in(file);
  const has = (type: Type): Fit => {
    if (type.kind === "invalid" || type.kind === "name") return YES;
    const binding =
      reference.usage === "case" || reference.usage === "destructor"
        ? resolver.resolve(file, reference)
        : resolver.members.ofValue(type, { name, space, from: file });
    const lack = `${queries.show(type)} has no \`${name}\``;
    if (isBuiltin(type, "null")) return no(lack);
    if (binding.kind === "missing") return binding.open[0] ? maybe(`${binding.open[0]} may supply it`) : no(lack);
    const isSure = binding.kind === "declared" || (binding.kind === "external" && binding.isListed);
    return isSure
      ? YES
      : maybe(type.kind === "unknown" ? "the type of its receiver is not known" : "a dependency may supply it");
  };
  const fits = (isBuiltin(on, "union") ? argumentsOf(on) : [on]).map(has);
  const lacking = fits.find((fit) => fit.is === "no");
  // Where nothing checks, a member may be added by assigning to it, and a value may have more than its interface.
  const mayWork =
    lacking &&
    (fits.some(({ is }) => is !== "no") ||
      reference.lenient ||
      reference.usage === "write" ||
      (on.kind === "named" && on.symbol.kind === "interface"));
  return { types: [on], fit: mayWork ? enforced(file, lacking) : (lacking ?? anyOf(fits)) };
}

function judgeCall(resolver: Resolver, file: SourceFile, reference: Reference): Judgement | undefined {
  const { call, scope } = reference;
  const { typing } = file.language;
  if (!call || !typing.call) return undefined;
  const binding = resolver.resolve(file, reference);
  const callee = resolver.types.heldAt(file, reference, binding);
  // After a value, what reads as type arguments is a subscript, as in `handlers[key](x)`.
  if (call.typeArguments?.length && callee.kind !== "name") return undefined;
  const given = call.arguments.map(({ value, spread }) => {
    const type = resolver.types.of(file, scope, value);
    return spread ? builtin("...", [type]) : type;
  });
  const types = [callee, ...given];
  if (refusedByCallOperator(resolver, file, reference, callee))
    return { types, fit: no(`${resolver.types.in(file).show(callee)} cannot be called with these arguments`) };
  // The rules that count arguments know only the repository's functions, and a stub may leave a form of one out.
  const isMethod = binding.kind === "external" && binding.stub?.symbols[0]?.kind === "method";
  if (isMethod && file.language.traits.dynamic && resolver.types.applications(file, reference).length === 0)
    return { types, fit: no(`\`${reference.name}\` does not take these arguments`, "it may have another form") };
  return {
    types,
    fit: types.some(({ kind }) => kind === "invalid") ? YES : typing.call(callee, given, resolver.types.in(file)),
  };
}

/** Whether a value of one of our classes is called, and its method for that takes other arguments. */
function refusedByCallOperator(
  resolver: Resolver,
  file: SourceFile,
  { call, scope }: Reference,
  callee: Type,
): boolean {
  const name = file.language.traits.callOperator;
  if (!name || !call || callee.kind !== "named" || callee.symbol.isStandard) return false;
  const operator = resolver.members.ofValue(callee, { name, from: file });
  if (operator.kind !== "declared" || operator.symbols.some(({ declaration }) => hasFlag(declaration, "wrapped")))
    return false;
  return (
    signaturesOf(resolver, operator).length > 0 &&
    applicationsOf(resolver, operator, { file, scope, call }).length === 0
  );
}

/** With several overloads, a call is at fault only if none fits, and then at the arguments that the closest refuses. */
function judgeArgument(
  resolver: Resolver,
  file: SourceFile,
  reference: Reference,
  position: number,
): Judgement | undefined {
  const argument = reference.call?.arguments[position];
  if (!argument) return undefined;
  const chosen = chosenAmong(resolver, resolver.types.applications(file, reference), file);
  if (chosen.length === 0) {
    const callee = resolver.resolve(file, reference);
    const isUnbound =
      callee.kind === "missing"
        ? callee.open.length === 0
        : symbolsOf(callee).some(({ declaration }) => declaration.parameters || declaration.body !== undefined);
    if (isUnbound || argument.spread) return undefined;
    const [value, held] = [
      resolver.types.of(file, reference.scope, argument.value),
      resolver.types.heldBy(file, callee),
    ];
    const called = isBuiltin(held, "pointer") ? argumentOf(held, 0) : held;
    const shape = called.kind === "name" ? undefined : resolver.types.functionOf(called as Type);
    const target = argumentsOf(argumentsOf(shape)[0])[position];
    const isPlain = target && !isBuiltin(target, "...");
    return isPlain
      ? { types: [value, target], fit: enforced(file, resolver.types.in(file).fit(value, target, "argument")) }
      : {
          types: [value, { kind: "unknown" }],
          fit: value.kind === "invalid" || held.kind === "invalid" ? YES : maybe("what it is passed to is not known"),
        };
  }
  const rank = { yes: 0, maybe: 1, no: 2 };
  const faults = (each: (typeof chosen)[number]) => each.fits().filter(({ fit }) => fit.is === "no").length;
  const [best] = chosen.toSorted(
    (a, b) => rank[fitOfApplication(a).is] - rank[fitOfApplication(b).is] || faults(a) - faults(b),
  );
  const found = best?.fits().find((each) => each.argument === argument);
  if (!best || !found) return undefined;
  const { value, target, fit, parameter } = found;
  const copied = fit.is === "no" ? asCopy(resolver, file, reference, best.symbol, value) : undefined;
  if (copied && copied.fit.is !== "no") return copied;
  const isHidden = fit.is === "no" && mayHaveOtherOverloads(resolver, file, reference, best.symbol);
  const judged = enforced(file, fit);
  const raises =
    judged !== fit && chosen.length === 1 && !reference.lenient && raisesOn(resolver, best.symbol, parameter, value);
  return {
    types: [value, target],
    fit: isHidden ? maybe("an overload that we cannot see may take it") : raises ? fit : judged,
    parameter,
    callee: best.symbol,
  };
}

/** Where every class has a copy constructor, a sole argument may go to that. */
function asCopy({ types }: Resolver, file: SourceFile, { call }: Reference, callee: CodeSymbol, value: Type) {
  const { kind, owner } = callee;
  if (!file.language.traits.copyConstructors || kind !== "constructor" || !owner || call?.arguments.length !== 1)
    return undefined;
  const target = nominal(owner, argumentsOf(value));
  return { types: [value, target], fit: types.in(file).fit(value, target, "argument") };
}

/** Whether another namespace has a function of this name, which the types of the arguments may bring into play. */
function hasNamesakeInSight(resolver: Resolver, file: SourceFile, reference: Reference): boolean {
  const { name, receiver } = reference;
  if (receiver || !file.language.traits.argumentDependentLookup) return false;
  const found = symbolsOf(resolver.resolve(file, reference));
  const headers = resolver.modules(file.language).ambientFiles?.(file.path, name) ?? [];
  const isMisread = headers.some((path) => resolver.file(path)?.hasDamageNaming(name, 0));
  return isMisread || functionsInSight(resolver, file, name).some((other) => !found.includes(other));
}

/** A stub need not list every overload, and a dependency's supertype may add some. */
function mayHaveOtherOverloads(
  resolver: Resolver,
  file: SourceFile,
  reference: Reference,
  callee: CodeSymbol,
): boolean {
  const { owner, declaration } = callee;
  // A generic trait can be implemented again with other arguments, by a macro too.
  const [trait] = owner?.kind === "extension" ? resolver.hierarchy.supertypes(nominal(owner)) : [];
  if (argumentsOf(trait).length > 0 || (file.language.traits.extendsExternalTypes && hasFlag(declaration, "wrapped")))
    return true;
  if (!file.language.traits.overloads) return false;
  if (callee.isStandard) return !callee.owner || (unlistedMembers(callee.owner)?.has(callee.name) ?? true);
  const binding = resolver.resolve(file, reference);
  const on = binding.kind === "declared" && callee.kind === "method" ? binding.receiver : undefined;
  const { commonMembers } = file.language.traits;
  if (on?.kind === "declared" && on.isAmbiguous) return true;
  if (callee.kind === "function") return hasNamesakeInSight(resolver, file, reference);
  // A class of static helpers extends a library's to add overloads to it.
  if (owner && hasFlag(declaration, "static") && !resolver.hierarchy.ancestry(owner).isComplete) return true;
  return on?.kind === "named" && commonMembers.has(callee.name) && !resolver.types.in(file).isWhole(on);
}

/** The others of its kind: the members of its enum, or the constants beside it that have its declared type. */
export function variantsBeside(variant: CodeSymbol): readonly CodeSymbol[] {
  const { kind, file, declaration } = variant;
  const siblings = file.declaredIn(declaration.scope).filter((other) => other.kind === kind);
  if (kind === "enum-member") return siblings;
  const isTyped =
    kind === "constant" && declaration.typeText && !file.language.typing.builtins.has(declaration.typeText);
  return isTyped ? siblings.filter((other) => other.declaration.typeText === declaration.typeText) : [];
}

/** Whether a variant only marks the end of the others, as `SHAPE_COUNT` does. */
export const isSentinel = (name: string): boolean =>
  /^(count|min|max|first|last|end|sentinel)$/.test(wordsOf(name).at(-1) ?? "") || /^(MAX|NUM)_/.test(name);

function judgeMatch(resolver: Resolver, file: SourceFile, { operator, operands, scope }: Obligation): Judgement {
  const cases = operands.map((operand) =>
    symbolsOf(
      operand.kind === "reference"
        ? resolver.resolve(file, file.facts.references[operand.index] as Reference)
        : resolver.denote(file, scope, operand),
    ),
  );
  const handled = new Set(cases.flat());
  const [first] = handled;
  const variants = first && (operator === "switch" || first.kind === "enum-member") ? variantsBeside(first) : [];
  if (variants.length === 0 || cases.some((each) => each.length === 0))
    return { types: [], fit: maybe("what it matches is not known") };
  const left = variants.filter(
    (variant) => !handled.has(variant) && !(operator === "switch" && isSentinel(variant.name)),
  );
  const isOptional = left.every(({ declaration }) => hasFlag(declaration, "conditional"));
  const forMatch = isOptional ? "only some builds have the variant" : undefined;
  const doubt = operator === "switch" ? "doing nothing may be right for it" : forMatch;
  return { types: [], fit: left.length > 0 ? no(left.map(({ name }) => `\`${name}\``).join(", "), doubt) : YES };
}
