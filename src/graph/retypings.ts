/**
 * The declarations whose type a patch changed, and the code that they feed. A change spreads in two ways as the walk
 * goes on. What is inferred from a retyped value may be retyped in turn, as a function is that returns it. And when a
 * type itself is reshaped, so is everything that is declared with it. A patch that changes no type pays nothing here.
 */

import { remember } from "../base/collections.js";
import { contains } from "../base/text.js";
import type { Patch, SymbolChange } from "../changes/patch.js";
import { editAt } from "../changes/symbols.js";
import type { Twins } from "../changes/twins.js";
import { hasFlag, isCallable, isData, isType, type Obligation, type Reference } from "../model/facts.js";
import { symbolsOf } from "../semantics/names/binding.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { parameterType } from "../semantics/types/applications.js";
import { dutiesOf } from "../semantics/types/contracts.js";
import { casesOf, sealedParentsOf, variantsOf } from "../semantics/types/coverage.js";
import { nominal } from "../semantics/types/generics.js";
import { type Demand, demandOf, spanOf, variantsBeside } from "../semantics/types/obligations.js";
import { isStandardMember } from "../semantics/types/stubs.js";
import { carriedOver, isAlike } from "./carried-types.js";
import { Feeds, type Sources } from "./feeds.js";
import { type Lead, listsOf, usesOf } from "./leads.js";
import type { Trees } from "./schema.js";

export interface FedDemand {
  demand: Demand;
  change: SymbolChange;
  /** No changed type feeds it. The patch wrote it, perhaps for a change that it did not get to. */
  isUnfed?: boolean;
}

const known = new WeakMap<Patch, Retypings>();

/** The walk adds to them, and the rules then read them. */
export const retypingsOf = (trees: Trees): Retypings => remember(known, trees.patch, () => new Retypings(trees));

const isInferred = ({ declaration }: CodeSymbol): boolean =>
  declaration.value !== undefined && !declaration.typeText && (isCallable(declaration) || isData(declaration));

const isLocalData = ({ isLocal, declaration }: CodeSymbol): boolean => isLocal && isData(declaration);

const RETYPING_KINDS: ReadonlySet<SymbolChange["kind"]> = new Set(["type", "signature", "supertypes"]);

class Retypings implements Sources {
  readonly symbols = new Map<CodeSymbol, SymbolChange>();
  readonly names = new Set<string>();
  /** The variants that have a new sibling. */
  private readonly variants = new Map<CodeSymbol, SymbolChange>();
  /** The changes after which a type of the same name is another, or can stand for others than it could. */
  private readonly reshapings = new Set<SymbolChange>();

  /** A new declaration brings its type along. */
  private addsTypes = false;

  constructor(private readonly trees: Trees) {}

  /** Where the types that one change alters may be used. */
  *leadsFrom(change: SymbolChange): Iterable<Lead> {
    const { kind, before, after } = change;
    const { patch } = this.trees;
    if (before?.kind === "method" && before.file.language.traits.interfaces === "implicit" && kind !== "edited")
      yield this.interfacesWith(before, change);
    if ((after ?? before)?.file.language.checker) return;
    for (const operand of this.operandsLosing(change)) yield* this.reshape(operand, change);
    for (const overload of this.overloadsLeftBy(change)) yield* this.follow(overload, change);
    if (!after) return;
    const contract = this.lambdaTypeChangedBy(change);
    if (contract) yield* this.reshape(contract, change);
    yield* this.madeIncomparableBy(after, change);
    if (kind === "added" || kind === "supertypes") yield* this.matchesOver(after, change);
    if (kind === "added") {
      this.addsTypes = true;
      const siblings = variantsBeside(after).filter((each) => patch.predecessorOf(each));
      for (const sibling of siblings) this.variants.set(sibling, change);
      // A match that handled every variant names each of the old ones, so one of them finds it.
      if (siblings[0]) yield usesOf(this.trees, { symbol: siblings[0], side: "head" });
      return;
    }
    if (!RETYPING_KINDS.has(kind) && !(isInferred(after) && this.isRetyped(after))) return;
    if (kind === "type" && isType(after.declaration)) this.reshapings.add(change);
    const { owner } = after;
    // A constructor is called by its type's name, and a field may be given by its position.
    const isPositional =
      after.kind === "field" && (after.file.language.traits.positionalLiterals || owner?.declaration.parameters);
    if (owner && (after.kind === "constructor" || isPositional)) yield* this.follow(owner, change);
    else if (owner && after.kind === "field") yield* listsOf(this.trees, owner, (each) => this.follow(each, change));
    // An associated type is part of what its implementer is.
    const implementer =
      after.kind === "alias" && owner?.kind === "extension" && this.trees.head.hierarchy.extended(owner);
    if (implementer && !implementer.isStandard) yield* this.follow(implementer, change);
    yield* this.follow(after, change);
  }

  /** The types that a special method or an operator served, which code calls without naming it. */
  private operandsLosing({ kind, before }: SymbolChange): CodeSymbol[] {
    const { base, patch } = this.trees;
    const isLost =
      kind === "removed" ||
      kind === "renamed" ||
      (kind === "signature" && before?.name === before?.file.language.traits.callOperator);
    if (!isLost || !before?.file.language.traits.protocolMembers?.test(before.name)) return [];
    // A friend that takes its place is declared only where it is defined.
    const isHeir = ({ kind, after }: SymbolChange) =>
      kind === "added" && after?.name === before.name && !after.isMember;
    if (before.file.language.traits.friends && patch.symbols.some(isHeir)) return [];
    const taken = () =>
      (before.declaration.parameters ?? []).flatMap((parameter) => {
        const type = base.types.settle(before.file, parameterType(base, before, parameter));
        return type.kind === "named" ? type.symbol : [];
      });
    return (before.isMember && before.owner ? [before.owner] : taken()).flatMap((old) => patch.successorOf(old) ?? []);
  }

  /** The uses of a struct whose values could be compared until one of its fields changed. */
  private madeIncomparableBy({ kind, owner, file }: CodeSymbol, change: SymbolChange): Iterable<Lead> {
    const { base, head, patch } = this.trees;
    const { isComparable } = file.language.typing;
    const old = isComparable && kind === "field" && owner && !this.symbols.has(owner) && patch.predecessorOf(owner);
    if (!isComparable || !owner || !old || isComparable(nominal(owner), head.types.in(file))) return [];
    return isComparable(nominal(old), base.types.in(old.file)) ? this.reshape(owner, change) : [];
  }

  /** The functions that a call is left to choose among when one of their name was removed. */
  private overloadsLeftBy({ kind, before }: SymbolChange): readonly CodeSymbol[] {
    const isGone = kind === "removed" && before?.file.language.traits.overloads;
    const holder = isGone && before.isMember && before.owner && this.trees.patch.successorOf(before.owner);
    if (!holder || !isCallable(before.declaration)) return [];
    if (before.kind === "constructor") return [holder];
    const query = { name: before.name, space: "method", from: holder.file } as const;
    return symbolsOf(this.trees.head.members.ofType(nominal(holder), query));
  }

  /** An interface that a lambda could stand for, and that now asks for something else. */
  private lambdaTypeChangedBy({ kind, before, after }: SymbolChange): CodeSymbol | undefined {
    if (!after?.file.language.typing.functionalInterfaces) return undefined;
    const isDuty = [before, after].some((each) => each?.kind === "method" && hasFlag(each.declaration, "abstract"));
    const contract =
      kind === "supertypes" ? after : isDuty && (kind === "added" || RETYPING_KINDS.has(kind)) && after.owner;
    const old = contract && contract.kind === "interface" && this.trees.patch.predecessorOf(contract);
    return old && dutiesOf(this.trees.base, nominal(old)).length < 2 ? contract : undefined;
  }

  /** A match that took every variant names the first of them, or the first of that one's own, and so on down. */
  private *matchesOver(added: CodeSymbol, change: SymbolChange): Iterable<Lead> {
    const { head, patch } = this.trees;
    const parents = added.declaration.supertypes?.length ? sealedParentsOf(head, added) : [];
    const named = new Set(parents.filter((parent) => patch.predecessorOf(parent)));
    for (const type of named) {
      const first = variantsOf(head, type).find((each) => each && each !== added && patch.predecessorOf(each));
      if (!first) continue;
      named.add(first);
      this.variants.set(first, change);
      yield usesOf(this.trees, { symbol: first, side: "head" });
    }
  }

  private reshape(type: CodeSymbol, change: SymbolChange): Iterable<Lead> {
    const reshaping = { ...change };
    this.reshapings.add(reshaping);
    return this.follow(type, reshaping);
  }

  private *follow(symbol: CodeSymbol, change: SymbolChange): Iterable<Lead> {
    if (this.symbols.has(symbol) && !this.reshapings.has(change)) return;
    this.symbols.set(symbol, change);
    this.names.add(symbol.name);
    if (symbol.kind === "constructor" || symbol.name === "") return;
    const uses = usesOf(this.trees, { symbol, side: "head" });
    // One lead serves all the locals of a name in a file.
    if (isLocalData(symbol)) return yield { ...uses, id: `locals ${symbol.path} ${symbol.name}`, onward: undefined };
    yield {
      ...uses,
      id: `${uses.id} ${this.reshapings.has(change) ? "reshaped" : "retyped"}`,
      onward: (files, slice) => {
        const aliases = [...(uses.onward?.(files, slice) ?? [])];
        for (const { word } of aliases) this.names.add(word);
        return [...aliases, ...files.flatMap((file) => [...this.spreadIn(file, symbol)])];
      },
    };
  }

  /** Follows the declarations of a file that take their type from a retyped one. */
  private *spreadIn(file: SourceFile, source: CodeSymbol): Iterable<Lead> {
    const isReshaped = this.reshapings.has(this.symbols.get(source) as SymbolChange);
    const isOpen = (symbol: CodeSymbol) =>
      (isInferred(symbol) || isReshaped) && !this.symbols.has(symbol) && !symbol.isLocal && symbol.kind !== "import";
    const open = file.symbols.filter(isOpen).filter(({ kind }) => kind !== "extension");
    if (open.length === 0) return;
    const feeds = new Feeds(this.trees, this, file);
    for (const symbol of open) {
      const { value, parameters = [], supertypes = [], body, scope } = symbol.declaration;
      const written = isReshaped ? [...parameters.map((each) => each.value), ...supertypes] : [];
      const change = feeds.ofAny([value, ...written], body ?? scope);
      if (!change || !(this.reshapings.has(change) || (isInferred(symbol) && this.isRetyped(symbol)))) continue;
      const called = symbol.kind === "constructor" ? symbol.owner : undefined;
      // Only the calls of a type's name are at stake, and not all that is declared with it.
      if (called) yield* this.follow(called, { ...change });
      yield* [...this.follow(symbol, change), ...this.madeIncomparableBy(symbol, change)];
    }
  }

  private isRetyped(symbol: CodeSymbol): boolean {
    const { base, head, patch } = this.trees;
    const old = patch.predecessorOf(symbol);
    if (!old) return false;
    const [was, is] = [base.types.declared(old), head.types.declared(symbol)];
    // Where nothing is declared, what a function plainly gives now may be what its old callers cannot use.
    const isTold = "arguments" in was || (symbol.file.language.traits.dynamic && isCallable(symbol.declaration));
    return isTold && "arguments" in is && !isAlike(carriedOver(patch, was), is);
  }

  /**
   * Where interfaces are implicit, a type whose method changed may no longer meet one that asks for the old method.
   * That shows only where a value of the type is used as the interface.
   */
  private interfacesWith(method: CodeSymbol, change: SymbolChange): Lead {
    const { base, patch } = this.trees;
    const uses = usesOf(this.trees, { symbol: method, side: "base" });
    const isDuty = ({ declaration }: CodeSymbol) => hasFlag(declaration, "abstract");
    const isKeptDuty = (symbol: CodeSymbol) =>
      isDuty(symbol) && patch.changesTo(symbol).every(({ kind }) => kind === "edited");
    const old = base.hierarchy.typeOf(method);
    const type = old && patch.successorOf(old);
    return {
      ...uses,
      id: `${uses.id} as a duty`,
      paths: type ? uses.paths : () => [],
      onward: (files) => {
        const { name, file } = method;
        const isAsked =
          isStandardMember(file.language, name) || files.some((each) => each.named(name).some(isKeptDuty));
        if (!type || !isAsked || isDuty(method)) return [];
        return this.reshape(type, change);
      },
    };
  }

  /** The demands of a file whose types may have changed, and those that the patch wrote, if it adds or changes any type. */
  demandsIn(file: SourceFile, twins: Twins | undefined): FedDemand[] {
    if (this.symbols.size + this.variants.size === 0 && !(this.addsTypes && this.trees.patch.fileAtHead(file.path)))
      return [];
    const ifWritten = (demand: Demand): FedDemand[] => {
      const { start } = spanOf(demand);
      if (file.language.checker || demand.kind === "match" || twins?.isWritten(start) === false) return [];
      return [{ demand, change: { kind: "edited", cause: editAt(file, start) }, isUnfed: true }];
    };
    const feeds = new Feeds(this.trees, this, file);
    const changed = [...this.symbols].filter(
      ([symbol, { after }]) =>
        symbol.file === file && symbol === after && !isType(symbol.declaration) && !isLocalData(symbol),
    );
    // What a function returns goes to its result type, though no operand names the function.
    const around = ({ start, operator }: Obligation) =>
      operator === "flow" || operator === file.language.traits.earlyReturn
        ? changed.find(([{ declaration }]) => contains(declaration.extent, start))?.[1]
        : undefined;
    const ofObligation = (obligation: Obligation): FedDemand[] => {
      const demand = demandOf(obligation);
      const change =
        demand.kind === "match"
          ? this.newVariant(file, obligation)
          : (feeds.ofObligation(obligation) ?? around(obligation));
      return change ? [{ demand, change }] : ifWritten(demand);
    };
    // In the order of evaluation, a long chain of calls or operators needs no deep recursion.
    const endOf = (item: Obligation | Reference) => ("name" in item && item.call ? item.call.end : item.end);
    return [...file.facts.obligations, ...file.facts.references]
      .sort((a, b) => endOf(a) - endOf(b))
      .flatMap((item) => ("name" in item ? demandsOfReference(feeds, item, ifWritten) : ofObligation(item)));
  }

  private newVariant(file: SourceFile, match: Obligation): SymbolChange | undefined {
    if (match.operator === "cover" && this.variants.size > 0)
      return casesOf(this.trees.head, file, match).flatMap((each) => (each && this.variants.get(each)) ?? [])[0];
    const [first] = match.operands;
    const reference = first?.kind === "reference" ? file.facts.references[first.index] : undefined;
    if (!reference || this.variants.size === 0) return undefined;
    const [variant] = symbolsOf(this.trees.head.resolve(file, reference));
    return variant && this.variants.get(variant);
  }
}

function demandsOfReference(feeds: Feeds, reference: Reference, unfed: (demand: Demand) => FedDemand[]): FedDemand[] {
  const { receiver, scope, call } = reference;
  const demands = call?.arguments.map((_, position): Demand => ({ kind: "argument", reference, position })) ?? [];
  if (!feeds.ofReference(reference)) return demands.flatMap(unfed);
  const ofReceiver = feeds.of(receiver, scope);
  const ofCallee = call && (feeds.ofName(reference) ?? ofReceiver);
  const found = demands.flatMap((demand, position) => {
    const change = feeds.of(call?.arguments[position]?.value, scope) ?? ofCallee;
    return change ? [{ demand, change }] : unfed(demand);
  });
  const ofCall = ofCallee ?? found.find(({ isUnfed }) => !isUnfed)?.change;
  if (ofCall) found.unshift({ demand: { kind: "call", reference }, change: ofCall });
  if (ofReceiver) found.unshift({ demand: { kind: "member", reference }, change: ofReceiver });
  return found;
}
