/** Which of the changed declarations of its name a use could have meant in the base, where that could not be resolved. */

import { stemOf } from "../base/paths.js";
import { mentions } from "../base/text.js";
import { roleOf } from "../config/roles.js";
import type { Resolved, Use } from "../graph/schema.js";
import { hasFlag, isCallable, type Reference } from "../model/facts.js";
import { type Binding, symbolsOf, type Type } from "../semantics/names/binding.js";
import { EXTERNAL_SUPERTYPE } from "../semantics/names/members.js";
import { canReach } from "../semantics/names/reach.js";
import type { Resolver } from "../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { fitsSignature, matchArguments } from "../semantics/types/arguments.js";
import { nominal } from "../semantics/types/generics.js";
import { type Signature, signaturesOf } from "../semantics/types/signatures.js";
import { wasGenerated } from "./causes.js";
import type { Context } from "./rule.js";

export function couldHaveMeant(context: Context, use: Use, old: CodeSymbol): boolean {
  const { binding, before } = use;
  return (
    couldMean(use, old) &&
    couldHave(context, before?.binding ?? binding, old) &&
    (!before || (couldMeet(context, before, old) && couldCall(context, before, old))) &&
    !wentToDependency(context, old) &&
    !hasFlag(old.declaration, "backport") &&
    !isOfGoneShape(context, old) &&
    !isOfOneExpansion(context, use, old) &&
    !wasGenerated(context, old.path) &&
    !isOverrideOfGoneType(context, old) &&
    canReach(context.base, old, (before ?? use).file.path)
  );
}

export function couldMean({ file, reference }: Use, { declaration, isMember, kind, owner }: CodeSymbol): boolean {
  // The keys of one object literal do not refer to those of another.
  const isOfLiteral = file.language.traits.structuralTypes && owner?.kind === "class" && owner.name === "";
  if (reference.usage === "key" && isOfLiteral) return false;
  // Only a pattern or a literal names the field of a variant.
  if (
    owner?.kind === "enum-member" &&
    kind === "field" &&
    file.language.traits.sealedModules &&
    reference.usage !== "key"
  )
    return false;
  if (kind === "import" || hasFlag(declaration, "out-of-line") || hasFlag(declaration, "forward")) return false;
  if (reference.space === (isCallable(declaration) ? "data" : "method") && kind !== "macro") return false;
  return reference.receiver ? isMember : file.language.traits.bareMembers === "everywhere" || !isMember;
}

/** A value has what its type lacks if it is of a subtype, or if it is a mixin's `self`. A module is no value. */
function couldHave({ base }: Context, binding: Binding, { owner }: CodeSymbol): boolean {
  const on = binding.kind === "missing" ? binding.receiver : undefined;
  if (on?.kind === "module") return false;
  if (binding.kind !== "missing" || on?.kind !== "named") return true;
  const { file, declaration, name } = on.symbol;
  // Whatever a macro adds to a struct, it is no member of another.
  if (
    file.language.traits.preprocessor &&
    !declaration.supertypes &&
    on.symbol.kind === "class" &&
    !hasFlag(declaration, "forward")
  )
    return !owner?.name || owner.name === name;
  // What an outside supertype gives is its own, and no member of ours.
  if (binding.open.some((reason) => !reason.startsWith(EXTERNAL_SUPERTYPE))) return true;
  return on.role === "self" || (owner !== undefined && base.hierarchy.isSubtype(owner, on.symbol));
}

/** Whether a value of the type that has a member can get to a use at all. */
function couldMeet({ base }: Context, { file, reference }: Resolved, old: CodeSymbol): boolean {
  const { hierarchy, tree } = base;
  const { language, path } = file;
  const type = old.isMember ? hierarchy.typeOf(old) : undefined;
  if (!type || path === old.path) return true;
  if (!reference.receiver && reference.usage !== "key" && !couldMeanBare(base, file, reference, type)) return false;
  const on = base.types.of(file, reference.scope, reference.receiver);
  const own = on.kind === "named" && on.role ? on.symbol : undefined;
  // A class that extends a dependency's is no mixin, so its `self` is of its own line.
  if (own && extendsDependency(base, own)) return hierarchy.isSubtype(type, own) || hierarchy.isSubtype(own, type);
  if (isTestCase(old.path) && roleOf(old.path, true) !== "code" && roleOf(path, true) === "code") return false;
  // The mocks of one file of tests do not get into another, where each file is a module of its own.
  const isApart =
    language.traits.dynamic && roleOf(path, true) === "test" && !mentions(file.lines.text, stemOf(old.path));
  if (isTestCase(old.path) && isApart) return false;
  if (isTestCase(old.path) && isTestCase(path) && tree.search(type.name).every((each) => each === old.path))
    return false;
  const isNominal = !language.traits.dynamic && !language.traits.structuralTypes;
  return !(isNominal && base.modules(language).strangersTo?.(old.path, [path]).length);
}

/** Where the compiler counts arguments, a call that built did not mean a method that takes another number. */
function couldCall({ base }: Context, { file, reference: { call, receiver } }: Resolved, old: CodeSymbol): boolean {
  const { dynamic, preprocessor, structuralTypes } = file.language.traits;
  if (!call || !receiver || dynamic || preprocessor || structuralTypes || old.kind !== "method") return true;
  const signatures = signaturesOf(base, { kind: "declared", symbols: [old] });
  // A call through the type passes the receiver, and a sole argument may give several values.
  const offsets = hasFlag(old.declaration, "takes-self") ? [0, 1] : [0];
  const fits = ({ parameters }: Signature) =>
    offsets.some((offset) => fitsSignature(matchArguments(call, parameters, offset)));
  const mayUnpack = call.arguments.length === 1 && call.arguments[0]?.value.kind === "result";
  return signatures.length === 0 || mayUnpack || signatures.some(fits);
}

/** A bare name means a member only within a type, or in a macro that a method may use. */
function couldMeanBare(base: Resolver, file: SourceFile, { scope, start }: Reference, type: CodeSymbol): boolean {
  if (!file.language.traits.preprocessor || type.kind === "enum" || file.facts.damage.length > 0) return true;
  const holder = file.enclosing(start);
  if (holder?.kind === "macro") return type.members.some(({ kind }) => kind === "method");
  const [own] = symbolsOf(base.denote(file, scope, { kind: "self" }));
  if (!own) return holder?.isMember === true || (holder !== undefined && hasFlag(holder.declaration, "out-of-line"));
  return base.hierarchy.isSubtype(own, type) || own.owner !== undefined || !extendsDependency(base, own);
}

function extendsDependency({ hierarchy }: Resolver, type: CodeSymbol): boolean {
  const { ancestors, isComplete } = hierarchy.ancestry(type);
  const isTold = (parent: Type) => "arguments" in parent || parent.binding?.kind === "external";
  return !isComplete && [type, ...ancestors].every((each) => hierarchy.supertypes(nominal(each)).every(isTold));
}

/** A file of tests, as opposed to the fixtures and helpers that it shares with others. */
const isTestCase = (path: string): boolean => /^test_|[._](test|spec)$/.test(stemOf(path));

/** Whether a member's whole type was swapped for a dependency's of the same name. */
function wentToDependency({ graph, patch }: Context, { owner }: CodeSymbol): boolean {
  if (!owner || patch.successorOf(owner)) return false;
  return graph.usesOf(owner.name).some(({ binding }) => binding.kind === "external");
}

/** Where types are structural, objects keep their members when the type that described them is deleted. */
const isOfGoneShape = ({ patch }: Context, { file, owner }: CodeSymbol): boolean =>
  file.language.traits.structuralTypes === true && owner?.kind === "interface" && !patch.successorOf(owner);

/** The body of a macro that makes types speaks of them all, and loses nothing with one of them. */
const isOfOneExpansion = ({ patch }: Context, { file, reference }: Use, { owner, declaration }: CodeSymbol): boolean =>
  hasFlag(declaration, "synthetic") &&
  owner !== undefined &&
  !patch.successorOf(owner) &&
  file.enclosing(reference.start)?.kind === "macro";

/** No value of that type is left, and whatever took its place has the member from the supertype that they share. */
function isOverrideOfGoneType({ base, patch }: Context, old: CodeSymbol): boolean {
  const type = hasFlag(old.declaration, "override") ? base.hierarchy.typeOf(old) : undefined;
  return type !== undefined && !patch.successorOf(type);
}
