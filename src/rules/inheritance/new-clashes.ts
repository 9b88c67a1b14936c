/** What a change to a type makes illegal in a subtype that the patch left alone, and that overrode nothing of it. */

import type { SymbolChange } from "../../changes/patch.js";
import { displayName } from "../../changes/symbols.js";
import { hasFlag, isCallable, isRequired } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { canReach } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { nominal } from "../../semantics/types/generics.js";
import { constructorsOf } from "../../semantics/types/signatures.js";
import type { Context, Proposal } from "../rule.js";
import { type Couple, modifierClash, takesSameTypes } from "./shapes.js";

/** The types that extend one at any depth, were there before, and lie in the files that the walk reached. */
export const heirsOf = ({ head, patch, graph }: Context, type: CodeSymbol): CodeSymbol[] =>
  graph.files
    .flatMap(({ symbols }) => symbols)
    .filter((each) => each.kind === "class" && each !== type && each.declaration.supertypes?.length)
    .filter((each) => patch.predecessorOf(each) && head.hierarchy.isSubtype(each, type));

export function* newClashes(context: Context, change: SymbolChange): Iterable<Proposal> {
  yield* withNewMember(context, change);
  yield* withNewDefault(context, change);
  yield* withLostBase(context, change);
}

/** Completes "it ...". */
function clashOf(head: Resolver, couple: Couple): string | undefined {
  const { own, model } = couple;
  const { overloads, overrides, structuralTypes } = own.file.language.traits;
  const isPrivate = ({ declaration }: CodeSymbol) => declaration.visibility === "private";
  const areOnOneSide = hasFlag(own.declaration, "static") === hasFlag(model.declaration, "static");
  if (structuralTypes)
    return areOnOneSide && [own, model].some(isPrivate) ? "is declared twice, and one is private" : undefined;
  if (model.declaration.visibility === "package" && !canReach(head, model, own.path)) return undefined;
  const areMethods = [own, model].every(({ declaration }) => isCallable(declaration));
  if (!overloads || overrides !== "exact" || !areMethods || isPrivate(model) || !takesSameTypes(head, couple))
    return undefined;
  const qualifiersOf = ({ declaration }: CodeSymbol) => declaration.form?.qualifiers?.join();
  if (hasFlag(model.declaration, "non-virtual") || qualifiersOf(own) !== qualifiersOf(model)) return undefined;
  if (hasFlag(model.declaration, "final")) return "overrides a `final` method";
  const [types, given, asked] = [head.types.in(own.file), head.types.declared(own), head.types.declared(model)];
  const isPlain = asked.kind === "builtin" || (asked.kind === "named" && asked.arguments.length === 0);
  const isInherited = !(hasFlag(model.declaration, "static") && model.owner?.kind === "interface");
  const givesOther = isPlain && isInherited && types.fit(given, asked, "result").is === "no";
  return modifierClash(couple) ?? (givesOther ? `gives ${types.show(given)}, not ${types.show(asked)}` : undefined);
}

/** A member that went up into a supertype meets the namesakes that other subtypes already had. */
function* withNewMember(context: Context, { kind, after: model, cause }: SymbolChange): Iterable<Proposal> {
  const { head, patch, graph } = context;
  if (kind !== "added" || !model?.isMember || model.kind === "constructor") return;
  const namesakes = graph.files.flatMap((file) =>
    file.language.typing.isEnforced(file.path) ? file.named(model.name) : [],
  );
  for (const own of namesakes.filter((each) => each.isMember && each.owner?.declaration.supertypes?.length)) {
    const isOld = patch.predecessorOf(own) !== undefined && patch.changesTo(own).length === 0;
    const clash = isOld && symbolsOf(head.hierarchy.inherited(own)).includes(model) && clashOf(head, { own, model });
    if (!clash) continue;
    yield {
      path: own.path,
      span: own.declaration,
      message: `\`${displayName(own)}\` now meets the new \`${displayName(model)}\`: it ${clash}`,
      help: "rename one of the two, or make them agree",
      cause,
      weight: 0.9,
    };
  }
}

/** The first field of a record's constructor that has no default, and follows one that has. */
function misplacedField(resolver: Resolver, type: CodeSymbol): string | undefined {
  const [signature] = hasFlag(type.declaration, "inherits-parameters") ? constructorsOf(resolver, type) : [];
  const fields = signature?.symbol === type ? signature.parameters.filter(({ passing }) => !passing) : [];
  return fields.find((field, at) => isRequired(field) && fields[at - 1]?.optional)?.name;
}

function* withNewDefault(context: Context, { kind, after: type, cause }: SymbolChange): Iterable<Proposal> {
  const { base, head, patch } = context;
  if (kind !== "signature" || type?.kind !== "class" || !hasFlag(type.declaration, "ordered-defaults")) return;
  for (const heir of [type, ...heirsOf(context, type)].filter(({ declaration }) =>
    hasFlag(declaration, "ordered-defaults"),
  )) {
    const [name, old] = [misplacedField(head, heir), patch.predecessorOf(heir)];
    const field = heir.members.find((each) => each.name === name);
    if (!field || !old || misplacedField(base, old)) continue;
    yield {
      path: field.path,
      span: field.declaration,
      message: `\`${displayName(field)}\` has no default, and now follows a field that has one`,
      help: "give it a default, or make one of the two keyword-only",
      cause,
      weight: 0.9,
    };
  }
}

/** A constructor still lists a class that is no longer a direct base of its own. */
function* withLostBase(
  { base, head, patch, graph }: Context,
  { kind, before, after, cause }: SymbolChange,
): Iterable<Proposal> {
  if (kind !== "supertypes" || !before || !after?.file.language.traits.copyConstructors) return;
  const basesOf = (resolver: Resolver, type: CodeSymbol) =>
    resolver.hierarchy.supertypes(nominal(type)).map((each) => (each.kind === "named" ? each.symbol : undefined));
  const kept = basesOf(head, after);
  // A virtual base is built by every class below it, and an unknown one may be an alias.
  const mayStillBeBuilt = head.hierarchy.ancestry(after).ancestors.some(({ text }) => /^[^{]*\bvirtual\b/.test(text));
  if (kept.includes(undefined) || mayStillBeBuilt) return;
  // A name that is no longer a class's is missed as a name, or is an alias of the new base.
  const isStillClass = (old: CodeSymbol) => patch.successorOf(old)?.kind === "class";
  const lost = basesOf(base, before).flatMap((old) =>
    old && isStillClass(old) && kept.every((each) => each?.name !== old.name) ? old.name : [],
  );
  for (const own of graph.files.flatMap((file) => file.named(after.name))) {
    const name = own.declaration.initialises?.find((each) => lost.includes(each));
    if (!name || head.hierarchy.typeOf(own) !== after || after.members.some((each) => each.name === name)) continue;
    yield {
      path: own.path,
      span: own.declaration,
      message: `this constructor initialises \`${name}\`, which is no longer a direct base of \`${after.name}\``,
      help: "initialise the base that it has now",
      cause,
      weight: 0.9,
    };
  }
}
