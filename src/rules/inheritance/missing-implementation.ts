import { mentions } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { displayName, editAt } from "../../changes/symbols.js";
import { hasFlag } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { lineageOf, nominal } from "../../semantics/types/generics.js";
import { changeTo, unproven, unreachable } from "../causes.js";
import { type Context, defineRule, type Proposal } from "../rule.js";
import { brokenImplicitImplementations } from "./implicit-interfaces.js";
import { lackingTraits, underivable } from "./lacking-traits.js";

const isAbstract = ({ declaration }: CodeSymbol) => hasFlag(declaration, "abstract");
const arity = ({ declaration }: CodeSymbol) => declaration.parameters?.length;

export const missingImplementation = defineRule({
  id: "missing-implementation",
  summary: "A type lacks a member that its interface, trait or abstract class now requires.",
  limits: "Where interfaces are implicit, it is confirmed only for a type that is seen to be used as the interface.",
  mend: "Implement the member in each type, mocks included, or give it a default body.",
  example: `
@@ Store.java
 interface Store {
+    void close();
 }
@@ Disk.java
 class Disk implements Store {}`,
  *check(context) {
    const { patch, graph } = context;
    const hasNewDuties = patch.symbols.some(
      ({ kind, after }) => after && kind !== "edited" && (isAbstract(after) || kind === "supertypes"),
    );
    const losesMembers = patch.symbols.some(({ kind, before }) => before?.isMember && kind !== "edited");
    const proposals = new Map<string, Proposal>();
    for (const file of graph.files) {
      const { interfaces, implicitlyAbstract } = file.language.traits;
      // Where a new class may be abstract unasked, only an old one that lost something can be at fault.
      const isAtStake = patch.fileAtHead(file.path) && (losesMembers || !implicitlyAbstract);
      if (interfaces === "implicit" || !(hasNewDuties || isAtStake)) continue;
      for (const type of file.symbols) {
        const isConcrete =
          (type.kind === "class" || type.kind === "extension" || type.kind === "enum") && !isAbstract(type);
        const proposal = isConcrete && type.declaration.supertypes?.length ? examine(context, type) : undefined;
        if (proposal) proposals.set(`${proposal.path} ${proposal.span.start}`, proposal);
      }
    }
    yield* proposals.values();
    for (const change of patch.symbols)
      for (const find of [abstractValues, lackingTraits, underivable]) yield* find(context, change);
    yield* brokenImplicitImplementations(context, "lacking");
  },
});

/** The standard interfaces of a type that has no other supertype outside the repository, and so gets no member unseen. */
function standardInterfacesOf(resolver: Resolver, type: CodeSymbol): CodeSymbol[] {
  const lineage = lineageOf(resolver, nominal(type)).map((each) => (each.kind === "named" ? each.symbol : undefined));
  const outside = lineage.filter((each) => !each || each.isStandard);
  return outside.every((each): each is CodeSymbol => each?.kind === "interface") ? outside : [];
}

/** The abstract members that a type inherits and that nothing in its hierarchy implements. */
function unimplemented(resolver: Resolver, type: CodeSymbol): CodeSymbol[] {
  const direct = () =>
    resolver.hierarchy
      .supertypes(nominal(type))
      .flatMap((each) => (each.kind === "named" && !each.symbol.isStandard ? each.symbol : []));
  // An extension answers for its own trait alone; that trait's parents have extensions of their own.
  const all = () => [...resolver.hierarchy.ancestry(type).ancestors, ...standardInterfacesOf(resolver, type)];
  const ancestors = type.kind === "extension" ? direct() : all();
  const members = [type, ...ancestors].flatMap((holder) => holder.members);
  // Each constant of an enum may have a body of its own.
  const constants = type.members.filter(({ kind }) => kind === "enum-member");
  const { overloads, overrides, universalMembers } = type.file.language.traits;
  const isSuppliedBy = (duty: CodeSymbol, member: CodeSymbol) =>
    member.name === duty.name &&
    !isAbstract(member) &&
    (!overloads || overrides === "compatible" || arity(member) === arity(duty));
  // An interface of a class's own name is merged into the class, which is then taken to have all that it lists.
  const merged = [type, ...ancestors]
    .flatMap((each) => (each.kind === "class" ? resolver.hierarchy.parts(each) : []))
    .flatMap((part) => (part.kind === "interface" ? [part, ...resolver.hierarchy.ancestry(part).ancestors] : []));
  return members.filter(
    (duty) =>
      !resolver.hierarchy.isSameType(duty.owner, type) &&
      !(duty.owner?.kind === "interface" && merged.includes(duty.owner)) &&
      isAbstract(duty) &&
      (duty.declaration.supertypes === undefined || duty.kind === "alias") &&
      duty.kind !== "class" &&
      duty.kind !== "interface" &&
      !universalMembers.has(duty.name) &&
      !members.some((member) => isSuppliedBy(duty, member)) &&
      !(constants.length > 0 && constants.every(({ text }) => mentions(text, duty.name))),
  );
}

/** Of a class and its superclasses, the one that implements most of the duty's siblings. One edit there mends them all. */
function homeFor(resolver: Resolver, duty: CodeSymbol, lineage: CodeSymbol[]): CodeSymbol | undefined {
  const contract = duty.owner;
  const siblings = new Set(contract?.members.filter(isAbstract).map(({ name }) => name));
  const count = ({ members }: CodeSymbol) =>
    members.filter((member) => !isAbstract(member) && siblings.has(member.name)).length;
  const heirs = lineage.filter((each) => contract && each !== contract && resolver.hierarchy.isSubtype(each, contract));
  return heirs.sort((a, b) => count(b) - count(a))[0];
}

function isUnenforced(type: CodeSymbol, ancestors: readonly CodeSymbol[]): boolean {
  const { enforcesAbstract } = type.file.language.traits;
  const headingOf = ({ file: { lines }, declaration: { end } }: CodeSymbol) =>
    lines.slice({ start: end, end: lines.text.indexOf(":", end) });
  return !!enforcesAbstract && ![type, ...ancestors].some((each) => enforcesAbstract.test(headingOf(each)));
}

/** The places that make a value of exactly this type. A subtype's constructor only initialises its part. */
function* constructionsOf({ graph, head }: Context, type: CodeSymbol): Iterable<Pick<Proposal, "path" | "span">> {
  for (const file of graph.files) {
    for (const reference of file.referencesTo(type.name)) {
      if (!reference.call || !symbolsOf(head.resolve(file, reference)).includes(type)) continue;
      if (file.enclosing(reference.start)?.kind !== "constructor") yield { path: file.path, span: reference };
    }
  }
}

/** Such a class may leave a new duty to its subtypes, which are judged themselves. */
function isOnlyExtended(context: Context, type: CodeSymbol): boolean {
  const { graph, head } = context;
  const extendsIt = (other: CodeSymbol) =>
    other !== type && other.declaration.supertypes?.length && head.hierarchy.isSubtype(other, type);
  const users = graph.files.filter((file) => file.referencesTo(type.name).length > 0);
  return users.some(({ symbols }) => symbols.some(extendsIt)) && [...constructionsOf(context, type)].length === 0;
}

/** Where one abstract member is enough to make a class abstract, the places that still make a value of it. */
function* abstractValues(context: Context, { kind, after, cause }: SymbolChange): Iterable<Proposal> {
  if (kind !== "added" || after?.kind !== "method" || !isAbstract(after)) return;
  const type = after.owner;
  const old = type && context.patch.predecessorOf(type);
  if (!old || !type.file.language.traits.implicitlyAbstract || !isAbstract(type) || isAbstract(old)) return;
  if (type.file.language.traits.enforcesAbstract || hasFlag(after.declaration, "conditional")) return;
  for (const place of constructionsOf(context, type)) {
    const message = `\`${type.name}\` is now abstract: nothing implements \`${after.name}\``;
    yield { ...place, message, help: "use a subclass that implements it", cause, weight: 0.9 };
  }
}

function examine(context: Context, type: CodeSymbol): Proposal | undefined {
  const { base, head, patch } = context;
  const { checker, typing } = type.file.language;
  // JavaScript has no abstract members, whatever the declaration file of its parent says.
  if (checker && !typing.isEnforced(type.path) && !patch.predecessorOf(type)) return undefined;
  const duties = unimplemented(head, type);
  if (duties.length === 0) return undefined;
  const old = patch.predecessorOf(type);
  // A class that is just abstract is wrong only if it was not before.
  const mayStayAbstract = type.file.language.traits.implicitlyAbstract === true;
  const oldDuties = old ? unimplemented(base, old) : [];
  if (mayStayAbstract && (!old || oldDuties.length > 0 || isAbstract(old))) return undefined;
  // What a parent that we could not see asked for is not known.
  const hadUnseenParent =
    old && !base.hierarchy.ancestry(old).isComplete && duties.every((duty) => !patch.predecessorOf(duty.owner ?? duty));
  if (mayStayAbstract && hadUnseenParent && [...constructionsOf(context, type)].length === 0) return undefined;
  if (mayStayAbstract && isOnlyExtended(context, type)) return undefined;
  const { ancestors, isComplete, isKnown } = head.hierarchy.ancestry(type);
  const lineage = [type, ...ancestors.filter(({ kind }) => kind === "class")];
  const owed = duties.filter((duty) => {
    const before = patch.predecessorOf(duty);
    // An override that kept the old name or signature is reported where it stands.
    const isOverridden =
      before &&
      patch.changesTo(duty).length > 0 &&
      lineage.some(({ members }) =>
        members.some((member) => member.name === before.name && !isAbstract(member) && patch.predecessorOf(member)),
      );
    // An interface that repeats a dependency's method asks for nothing that a dependency's class did not owe already.
    const isRepeated =
      !isComplete && hasFlag(duty.declaration, "override") && head.hierarchy.overridden(duty).length === 0;
    return !isOverridden && !isRepeated && !oldDuties.some(({ name }) => name === (before ?? duty).name);
  });
  const [first] = owed;
  if (!first) return undefined;

  const change =
    changeTo(context, owed, ["added", "signature", "renamed", "moved"]) ??
    changeTo(context, [type, ...ancestors], ["supertypes"]);
  const dropped =
    old &&
    changeTo(
      context,
      [old, ...base.hierarchy.ancestry(old).ancestors]
        .flatMap(({ members }) => members)
        .filter(({ name }) => name === first.name),
      ["removed", "renamed", "moved"],
    );
  const open = type.declaration.body === undefined ? undefined : type.file.scope(type.declaration.body).open;
  const gainsDuty = change?.kind === "added" && first.owner && patch.predecessorOf(first.owner);
  const isWhole = type.kind === "extension" || isComplete || first.isStandard || (isKnown && gainsDuty);
  const gap = open ?? (isWhole ? undefined : "a supertype outside the repository");
  if (gap && (!change || (change.kind === "added" && !gainsDuty && !old))) return undefined;
  const isInMacro = (symbol: CodeSymbol) => symbol.kind === "macro" && mentions(symbol.text, first.name);
  const isCalledHere = (symbol: CodeSymbol) => isInMacro(symbol) && mentions(type.text, symbol.name);
  const mentioning = () => head.filesMentioning(sourcesMentioning(head, type.file.language, first.name), first.name);
  if (open && (type.file.symbols.some(isInMacro) || mentioning().some(({ symbols }) => symbols.some(isCalledHere))))
    return undefined;
  // An author who gives such a class a new interface most often knows that its parent meets it.
  if (gap && !open && !gainsDuty && changeTo(context, [type], ["supertypes"])) {
    const reason = `only ${gap} can supply \`${displayName(first)}\``;
    return void context.unchecked({ path: type.path, line: type.line, reason });
  }
  const names = [...new Set(owed.map((duty) => `\`${displayName(duty)}\``))].join(", ");
  const isConditional = ({ declaration }: CodeSymbol) => hasFlag(declaration, "conditional");
  const isOptional =
    type.file.language.traits.preprocessor && owed.every(isConditional) && !isConditional(first.owner ?? first);
  const ofSomeBuilds = isOptional ? "only some builds ask for it, and those may not have this class" : undefined;
  const home = homeFor(head, first, lineage) ?? type;
  const subject = type.name ? `\`${type.name}\`` : "an anonymous class";
  return {
    path: home.path,
    span: home.declaration,
    message:
      home === type || !isAbstract(home)
        ? `${home.name ? `\`${home.name}\`` : "this class"} does not implement ${names}`
        : `\`${home.name}\` does not implement ${names}, and its subtype ${subject} is left without`,
    help: first.isStandard ? "implement it" : `implement what ${first.path}:${first.line} declares`,
    cause: change?.cause ?? dropped?.cause ?? editAt(type.file, type.declaration.start),
    doubt: gap
      ? unreachable(`${gap} may supply it`)
      : unproven(isUnenforced(type, ancestors) ? "only a subclass of `ABC` has to implement it" : ofSomeBuilds),
    weight: 0.9,
  };
}
