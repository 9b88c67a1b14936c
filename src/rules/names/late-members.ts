/** Ways in which a receiver can have a member that its type does not declare. */

import { memoisedPer } from "../../base/collections.js";
import { escapeRegExp } from "../../base/text.js";
import type { Use } from "../../graph/schema.js";
import { hasFlag, type Reference, receiverOf } from "../../model/facts.js";
import { type Binding, fullNameOf, type Missing, symbolsOf, typeBehind } from "../../semantics/names/binding.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { nominal } from "../../semantics/types/generics.js";
import type { Context } from "../rule.js";
import { subtypeSupplies } from "./counter-explanations.js";

/** Where methods can be attached to every type at once, as by a blanket `impl`, one may come from any trait in sight. */
export function mayBeAttachedToAnyType(
  { head, graph }: Context,
  { file, reference }: Use,
  { receiver }: Missing,
): boolean {
  if (!file.language.traits.extendsExternalTypes || reference.space !== "method" || !receiver) return false;
  // What stands behind a trait, as the `Self` of `<Vec<T> as Trait>::new()` does, may be any type.
  if (receiver.kind !== "module" && (typeBehind(receiver)?.kind ?? "interface") === "interface") return true;
  const isGeneral = (member: CodeSymbol) =>
    member.isMember && !["class", "enum"].includes(head.hierarchy.typeOf(member)?.kind ?? "");
  if (graph.declares(reference.name, file.language, isGeneral)) return true;
  return (
    file.facts.wildcards.some(({ scope, of }) => isForeign(file, head.denote(file, scope, of))) ||
    foreignTraitsIn(head, file).length > 0
  );
}

/** What the standard library gives to every type is listed. */
const isForeign = ({ language }: SourceFile, binding: Binding): boolean =>
  binding.kind === "unknown" ||
  (binding.kind === "external" && !language.traits.standardPackages?.test(fullNameOf(binding)));

/** The imports of a dependency's traits. One that is imported for its methods is named nowhere else. */
export function foreignTraitsIn(resolver: Resolver, file: SourceFile): Reference[] {
  const isUnnamed = ({ usage, name }: Reference) =>
    usage === "import" && /^[A-Z]/.test(name) && file.referencesTo(name).length === 1;
  const imports = file.language.traits.extendsExternalTypes ? file.facts.references.filter(isUnnamed) : [];
  return imports.filter((each) => isForeign(file, resolver.resolve(file, each)));
}

/** Where objects can gain members, one that is assigned or quoted anywhere may be there. */
export function mayBeSetAtRunTime(context: Context, use: Use, missing: Missing): boolean {
  const { file, reference } = use;
  if (!file.language.traits.dynamic || !reference.receiver || reference.usage === "import") return false;
  if (missing.receiver?.kind === "builtin") return true;
  const type = typeBehind(missing.receiver);
  // What it is mixed into may have the member from a dependency, and then other code uses that name too.
  if (isMixin(context, type?.name) && context.head.tree.search(reference.name).length > 1) return true;
  if (type && isOnSelf(use) && !reference.name.startsWith("_") && joinsOutsideParent(context.head, type)) return true;
  if (
    reference.usage === "write" ||
    isNarrowed(use) ||
    isRebound(context, use) ||
    mayBeReplaced(context, use) ||
    subtypeSupplies(context, use, missing)
  )
    return true;
  // A mixin uses what the classes that it is mixed into declare, and a declared type may have been narrowed.
  const isOnObject = missing.receiver !== undefined && "arguments" in missing.receiver;
  const mayBeOfSubtype = isOnObject || file.lines.text.endsWith("this.", reference.start);
  if (mayBeOfSubtype && file.language.traits.readsAbsentMembers && !reference.call) return true;
  // No subtype has it, and what another class gives its own instances does not reach this one.
  if (isOnSelf(use) && isOnObject && reference.name.startsWith("_"))
    return isAssignedOutsideOrQuoted(context.head, reference.name);
  const isExact = !isOnObject || isConstructedHere(use);
  const isSomeTypes = () =>
    (!file.language.typing.isEnforced(file.path) && file.language.traits.commonMembers.has(reference.name)) ||
    context.graph.declares(reference.name, file.language, ({ isMember }) => isMember);
  if (!isExact && isSomeTypes() && !wasReplacedInPlace(context, use, missing)) return true;
  return isAssignedOrQuoted(context.head, reference.name);
}

const isOnSelf = ({ file, reference }: Pick<Use, "file" | "reference">): boolean =>
  reference.receiver?.kind === "self" || receiverOf(file.facts, reference)?.name === "self";

const assignedOrQuoted = (counts: (write: Pick<Use, "file" | "reference">) => boolean) =>
  memoisedPer((head: Resolver, name) =>
    head.tree.search(name).some((path) => {
      const file = head.file(path);
      if (file?.referencesTo(name).some((reference) => reference.usage === "write" && counts({ file, reference })))
        return true;
      return file?.facts.strings.some(
        (span) => file.lines.slice(span) === name && !file.facts.publicNames?.includes(name),
      );
    }),
  );

const isAssignedOrQuoted = assignedOrQuoted(() => true);
const isAssignedOutsideOrQuoted = assignedOrQuoted((write) => !isOnSelf(write));

/** Whether the file tests what the receiver is, after which it may be of any type at all. */
function isNarrowed({ file, reference }: Use): boolean {
  const name = receiverOf(file.facts, reference)?.name ?? "";
  return name !== "" && testsTypeOf(file, name);
}

/** Whether the receiver is a parameter that was given another value, which nothing holds to its declared type. */
function isRebound({ head }: Context, { file, reference }: Use): boolean {
  const holder = file.language.typing.isEnforced(file.path) ? undefined : receiverOf(file.facts, reference);
  const [local] = holder && !holder.receiver ? symbolsOf(head.resolve(file, holder)) : [];
  if (!local?.isLocal) return false;
  const bindings = file.named(local.name, local.declaration.scope);
  return (
    bindings[0]?.kind === "parameter" &&
    bindings.slice(1).some(({ declaration }) => declaration.start < reference.start)
  );
}

/** Whether the receiver is a field that a metaclass or `setattr` may turn into something else, or that a supertype has too. */
function mayBeReplaced({ head }: Context, { file, reference }: Use): boolean {
  const holder = file.language.typing.isEnforced(file.path) ? undefined : receiverOf(file.facts, reference);
  const [field] = symbolsOf(holder && head.resolve(file, holder));
  if (field?.kind !== "field" || !field.owner || field.declaration.typeText !== undefined) return false;
  const { ancestors } = head.hierarchy.ancestry(field.owner);
  const isOpen = ({ file, declaration }: CodeSymbol) => file.scope(declaration.body ?? 0).open !== undefined;
  return hasFlag(field.declaration, "assigned")
    ? ancestors.some(({ members }) =>
        members.some(({ name, declaration }) => name === field.name && !hasFlag(declaration, "assigned")),
      )
    : [field.owner, ...ancestors].some(isOpen);
}

const testsTypeOf = memoisedPer(({ lines }: SourceFile, receiver) => {
  const name = escapeRegExp(receiver);
  const test = `(?<!\\b(def|function) )\\b(isinstance|hasattr|is[A-Z_]\\w*)\\([\\w.]*\\b${name}\\b|\\b${name} instanceof\\b|\\btypeof ${name}\\b`;
  return new RegExp(test).test(lines.text);
});

function isConstructedHere({ file, reference: { receiver } }: Use): boolean {
  return (
    receiver?.kind === "result" &&
    receiver.of.kind === "reference" &&
    /^[A-Z]/.test(file.facts.references[receiver.of.index]?.name ?? "")
  );
}

/** A find-and-replace hit a namesake: the receiver still has the member under the name that was replaced. */
function wasReplacedInPlace({ patch, head }: Context, { file, reference }: Use, { receiver }: Missing): boolean {
  const type = typeBehind(receiver);
  return patch.symbols.some(
    ({ kind, before, after }) =>
      kind === "renamed" &&
      after?.name === reference.name &&
      before &&
      type &&
      head.members.ofValue(nominal(type), { name: before.name, from: file }).kind === "declared",
  );
}

/**
 * Whether the receiver is of a standard type, or an alias of something that is not ours. A later release may have more
 * members than our stubs list, and a dependency's subclass is often declared as just that type.
 */
export function isStandardReceiver({ head }: Context, { receiver }: Missing): boolean {
  const type = typeBehind(receiver);
  const isEnumValue = type?.kind === "enum-member" || (type?.kind === "enum" && receiver?.kind === "named");
  if (isEnumValue && type.file.language.traits.primitiveEnums) return true;
  const aliased = type?.kind === "alias" ? head.types.declared(type) : undefined;
  return aliased ? aliased.kind !== "named" || aliased.symbol.isStandard : type?.isStandard === true;
}

/** By its name, or because some class lists it beside another parent. */
function isMixin({ head: { tree } }: Context, name = ""): boolean {
  if (/Mix[Ii]n/.test(name)) return true;
  const besideAnother = new RegExp(String.raw`\bclass \w+\((?=[^)]*,)[^)]*\b${escapeRegExp(name)}\b`);
  return name !== "" && tree.search(name).some((path) => besideAnother.test(tree.text(path) ?? ""));
}

/** Whether a class below it, at any remove, also has a parent from outside, as a test case does that shares its tests. */
function joinsOutsideParent(head: Resolver, type: CodeSymbol): boolean {
  const heirs = new Set([type]);
  for (const { name, file } of heirs) {
    for (const { symbols } of name ? head.filesMentioning(sourcesMentioning(head, file.language, name), name) : []) {
      for (const each of symbols)
        if (each.declaration.supertypes?.length && head.hierarchy.isSubtype(each, type)) heirs.add(each);
    }
  }
  return [...heirs].some((heir) => heir !== type && !head.hierarchy.ancestry(heir).isComplete);
}
