import { unique, uniqueBy } from "../../base/collections.js";
import { hasFlag, isCallable, isType } from "../../model/facts.js";
import { argumentsOf, builtin, isBuiltin, isNominal } from "../../model/types.js";
import type { Members, Query, Resolver } from "../resolver.js";
import type { CodeSymbol } from "../source-file.js";
import { nominal } from "../types/generics.js";
import { standardNamed, stubOf, unlistedMembers } from "../types/stubs.js";
import { AttachedMembers } from "./attached.js";
import {
  type Binding,
  CIRCULAR,
  type Declared,
  fullNameOf,
  Gaps,
  type Nominal,
  symbolsOf,
  type Type,
  UNDECIDED,
} from "./binding.js";
import { bindsName, follow } from "./names.js";
import { UNREAD_TEXT } from "./wildcards.js";

export const EXTERNAL_SUPERTYPE = "the outside supertype";
export const UNKNOWN_SUPERTYPE = "a supertype that is not known";

/** A type may dereference to itself, or to an ever larger one. Compilers stop too. */
const MAX_DEREFERENCES = 16;

export class MemberLookup implements Members {
  private readonly attached: AttachedMembers;

  constructor(private readonly resolver: Resolver) {
    this.attached = new AttachedMembers(resolver);
  }

  lookUp(on: Binding, query: Query): Binding {
    switch (on.kind) {
      case "module":
        return this.resolver.scopes.inModule(on.module, query);
      case "declared":
        return this.ofDeclared(on, query);
      case "external": {
        const stub = stubOf(query.from.language, on);
        const isPrimitive = on.qualifier === undefined && query.from.language.typing.builtins.has(on.name);
        const member = isPrimitive ? this.ofValue(builtin(on.name), query) : stub && this.ofDeclared(stub, query);
        if (isPrimitive && member?.kind === "missing" && query.space === "method") return foundOn(member, on);
        const isFound = member?.kind === "declared" || (member?.kind === "external" && member.stub);
        if (isFound) return foundOn(member, stub ?? on);
        const outside: Binding = { kind: "external", name: query.name, qualifier: fullNameOf(on) };
        const attached =
          /^[A-Z]/.test(on.name) && this.orAttached(outside, { kind: "opaque", name: on.name, arguments: [] }, query);
        return attached && attached.kind === "declared" ? { ...attached, receiver: on } : outside;
      }
      default:
        return UNDECIDED;
    }
  }

  ofValue(type: Type, query: Query): Binding {
    if (type.kind === "name") return foundOn(this.lookUp(type.binding, query), type.binding);
    if (type.kind === "invalid") return UNDECIDED;
    if (type.kind === "unknown") {
      const bound = type.bound && this.ofValue(type.bound, query);
      return bound?.kind === "declared" ? bound : UNDECIDED;
    }
    if (isBuiltin(type, "union")) return this.ofUnion(argumentsOf(type), query);
    const receivers = [type];
    const member = this.throughPointers(type, query, receivers);
    if (type.kind === "opaque") return this.orAttached(member, type, query);
    const mayBeAttached = member.kind === "missing" || member.kind === "unknown";
    const attached = mayBeAttached && query.space !== "data" ? this.attached.lookUp(receivers, query) : undefined;
    if (attached?.kind !== "missing") return attached ?? member;
    return member.kind === "missing" ? { ...member, open: [...member.open, ...attached.open] } : member;
  }

  /** A dependency's type may have a member from a trait of ours. */
  private orAttached(member: Binding, type: Type, query: Query): Binding {
    const attached =
      member.kind !== "declared" && query.space !== "data" ? this.attached.lookUp([type], query) : undefined;
    return attached?.kind === "missing" ? UNDECIDED : (attached ?? member);
  }

  /** `passed` gains each type that is dereferenced to. */
  private throughPointers(type: Extract<Type, { arguments: unknown }>, query: Query, passed: Type[]): Binding {
    const own = this.ofOwn(type, query);
    if (own && own.kind !== "missing") return this.behindStatic(own, type, query, passed) ?? foundOn(own, type);
    const { commonMembers } = query.from.language.traits;
    const isOurs = isNominal(type) && !type.symbol.isStandard;
    const isForeign = !own || (own.open.length > 0 && !isOurs);
    const inner = passed.length > MAX_DEREFERENCES ? undefined : this.resolver.types.dereference(query.from, type);
    if (!inner)
      return isForeign ? this.orUniversal(ofForeign(type, query), query) : this.orUniversal(foundOn(own, type), query);
    passed.push(inner);
    const isPlain = "arguments" in inner && !isBuiltin(inner, "union");
    const member = isPlain ? this.throughPointers(inner, query, passed) : this.ofValue(inner, query);
    if (member.kind !== "missing") return member;
    const name = "name" in type ? type.name : type.symbol.name;
    const outside = isForeign && commonMembers.has(query.name) ? [`${EXTERNAL_SUPERTYPE} \`${name}\``] : [];
    return { ...member, open: [...member.open, ...(isOurs && own ? own.open : outside)] };
  }

  /** The method that a call on a value reaches, where the type's own function of that name takes no receiver. */
  private behindStatic(own: Binding, type: Type, query: Query, passed: Type[]): Binding | undefined {
    if (!query.isOnValue || !query.from.language.traits.passesOverStatics || own.kind !== "declared") return undefined;
    if (!own.symbols.every(({ kind, declaration }) => kind === "method" && hasFlag(declaration, "static")))
      return undefined;
    const inner = passed.length > MAX_DEREFERENCES ? undefined : this.resolver.types.dereference(query.from, type);
    if (!inner) return undefined;
    passed.push(inner);
    const member = "arguments" in inner ? this.throughPointers(inner, query, passed) : UNDECIDED;
    return member.kind === "missing" && member.open.length === 0 ? undefined : member;
  }

  /** Nothing where the members of the type are not known at all. */
  private ofOwn(type: Type, query: Query): Binding | undefined {
    if (isNominal(type)) return this.ofType(type, query, type.role === "super");
    if (type.kind !== "builtin") return undefined;
    const { builtins } = query.from.language.typing;
    const lender = lenderOf(type, query);
    if (lender) return this.ofType(lender, query);
    return builtins.has(type.name) || (builtins.size > 0 && !/^(any|never|null)$/.test(type.name))
      ? { kind: "missing", open: [] }
      : undefined;
  }

  /** What the parts have that have it. Whether all of them do is an obligation of its own. */
  private ofUnion(parts: readonly Type[], query: Query): Binding {
    const found = parts.filter((part) => !isBuiltin(part, "null")).map((part) => this.ofValue(part, query));
    const declared = found.find((each) => each.kind === "declared");
    if (declared) return { ...declared, symbols: unique(found.flatMap(symbolsOf)) };
    return (
      found.find(({ kind }) => kind !== "missing") ??
      found.find((each) => each.kind === "missing" && each.open.length > 0) ??
      found[0] ??
      UNDECIDED
    );
  }

  ofType(instance: Nominal, query: Query, inheritedOnly = false): Binding {
    const gaps = new Gaps();
    const { overloads, interfaces } = query.from.language.traits;
    const gathers = overloads && (inheritedOnly || !query.from.language.traits.hidesInheritedOverloads);
    const found: Declared[] = [];
    const queue = [instance];
    const seen = new Set([instance.symbol]);
    for (const holder of queue) {
      const declared = inheritedOnly && holder === instance ? undefined : this.own(holder.symbol, query, gaps);
      const own = holder !== instance && overloads && staysWithInterface(declared) ? undefined : declared;
      if (own && own.kind !== "declared") {
        if (found.length > 0) break;
        return own;
      }
      if (own) found.push({ ...own, holder });
      if (own && !(gathers && own.symbols.every(({ declaration }) => isCallable(declaration)))) break;
      const inherited = this.resolver.hierarchy.supertypes(holder).flatMap((written) => {
        const supertype = lenderOf(written, query) ?? written;
        if (!isNominal(supertype)) gaps.add(gapIn(supertype, query));
        if ("binding" in supertype) gaps.sift(supertype.binding);
        return isNominal(supertype) && seen.size < seen.add(supertype.symbol).size ? [supertype] : [];
      });
      // Method resolution orders go depth first. Embedding promotes the shallowest member.
      queue.splice(interfaces === "implicit" ? queue.length : queue.indexOf(holder) + 1, 0, ...inherited);
    }
    const [nearest] = found;
    if (nearest) {
      const symbols = found.flatMap((each) => each.symbols);
      const standard = symbols.filter(({ isStandard }) => isStandard);
      if (standard.length === 0 || query.from.isStub) return { ...nearest, symbols };
      if (nearest.symbols[0]?.isStandard)
        return { kind: "external", name: query.name, isListed: true, stub: { ...nearest, symbols } };
      return { ...nearest, symbols: symbols.filter(({ isStandard }) => !isStandard), standardOverloads: standard };
    }
    for (const { file, path, name, kind, isStandard } of seen) {
      if (isStandard) continue;
      const modules = this.resolver.modules(file.language);
      gaps.add(this.resolver.gapAmong(modules.extensionFiles?.(path, name, query.name) ?? [], query.name));
      if (query.space !== "data" && kind !== "type-parameter") gaps.add(modules.generatorOf?.(name, query.name));
    }
    return gaps.missing();
  }

  private own(type: CodeSymbol, query: Query, gaps: Gaps): Binding | undefined {
    const { name, space } = query;
    if (type.kind === "type-parameter") gaps.add("the type that is given for a type parameter");
    const parts = [...this.resolver.hierarchy.parts(type), ...this.resolver.hierarchy.extensions(type, name)];
    const symbols = parts.flatMap(({ file, declaration: { body } }) => {
      if (body === undefined) return [];
      gaps.add(file.scope(body).open);
      if (file.hasDamageNaming(name, body)) gaps.add(UNREAD_TEXT);
      return file.named(name, body).filter((member) => member.kind !== "type-parameter" && bindsName(member, space));
    });
    if (type.isStandard && symbols.length === 0) {
      const unlisted = unlistedMembers(type);
      if (unlisted?.has(name)) return { kind: "external", name, isOpaque: true, isListed: true };
      if (!unlisted && type.kind !== "type-parameter") gaps.add(gapInOutside(type.name, query));
    }
    if (hasFlag(type.declaration, "forward") && parts.length === 1) gaps.add("a forward declaration");
    const isForward = symbols.length > 0 && symbols.every(({ declaration }) => hasFlag(declaration, "forward"));
    const defined = isForward ? this.definedOutOfLine(type, query) : [];
    return follow(this.resolver, defined.length > 0 ? defined : symbols, space);
  }

  /** The `struct Outer::Inner { ... }` of a nested type that the body of `Outer` only announces. */
  private definedOutOfLine({ file, path, name: outer }: CodeSymbol, { name }: Query): CodeSymbol[] {
    const paths = this.resolver.modules(file.language).extensionFiles?.(path, outer, name) ?? [];
    return this.resolver
      .filesMentioning(paths, name)
      .flatMap((otherFile) => otherFile.named(name))
      .filter(({ declaration, owner }) => isType(declaration) && owner?.kind === "extension" && owner.name === outer);
  }

  private ofDeclared({ symbols }: Declared, query: Query): Binding {
    const gaps = new Gaps();
    const holders = symbols.filter(
      ({ kind, declaration }) => kind === "namespace" || kind === "enum-member" || isType(declaration),
    );
    // A function can be given properties, so a miss on it proves nothing.
    if (holders.length < symbols.length) gaps.add("a property of a function");
    const [first, ...others] = holders;
    const isOfSeveralBuilds =
      query.from.language.traits.sealedModules && others.some(({ file }) => file !== first?.file);
    if (isOfSeveralBuilds)
      return this.ofUnion(
        holders.map((each) => this.resolver.types.instanceOf({ kind: "declared", symbols: [each] })),
        query,
      );
    // One part of an open namespace answers for them all.
    const isOpen = query.from.language.traits.openNamespaces;
    for (const symbol of uniqueBy(holders, (each) =>
      isOpen && each.kind === "namespace" ? each.qualifiedName : each,
    )) {
      const type =
        symbol.kind === "namespace"
          ? undefined
          : this.resolver.types.instanceOf({ kind: "declared", symbols: [symbol] });
      const binding = type ? this.ofValue(type, query) : this.resolver.scopes.inNamespace(symbol, query);
      if (gaps.sift(binding)) return binding;
      if (symbol.kind === "class" && query.from.language.traits.membersOfClasses?.has(query.name))
        return { kind: "external", name: query.name, isOpaque: true, isListed: true };
      const own = symbol.kind === "alias" && type?.kind === "named" ? type.symbol : symbol;
      const isInjected = query.from.language.traits.injectsClassName && own.kind === "class";
      const lineage = isInjected ? [own, ...this.resolver.hierarchy.ancestry(own).ancestors] : [];
      const injected = lineage.find(({ name }) => name === query.name);
      if (injected) return { kind: "declared", symbols: [injected] };
    }
    return holders.length > 0 ? gaps.missing() : UNDECIDED;
  }

  private orUniversal(binding: Binding, { name, from }: Query): Binding {
    const isUniversal =
      (binding.kind === "missing" || binding.kind === "unknown") && from.language.traits.universalMembers.has(name);
    return isUniversal ? { kind: "external", name, isOpaque: true, isListed: true } : binding;
  }
}

/** The static methods of an interface are not inherited. */
const staysWithInterface = (member: Binding | undefined): boolean =>
  member?.kind === "declared" &&
  member.symbols.every(
    ({ kind, owner, declaration }) =>
      kind === "method" && owner?.kind === "interface" && hasFlag(declaration, "static"),
  );

function foundOn(member: Binding, receiver: Binding | Type): Binding {
  if (member.kind === "external" && member.stub) return { ...member, stub: { ...member.stub, receiver } };
  return member.kind === "declared" || member.kind === "missing" ? { ...member, receiver } : member;
}

/** A member of a type whose members are not all known. One that holds something of ours may hand that on. */
function ofForeign(type: Type, { name, from }: Query): Binding {
  const { commonMembers, extendsExternalTypes, externalStaysExternal } = from.language.traits;
  const mayHoldOurs = argumentsOf(type).some(
    (part) => !("arguments" in part) || (isNominal(part) && !part.symbol.isStandard),
  );
  const isKnownName = commonMembers.has(name) || from.language.typing.resultOfMethod?.(type, name) !== undefined;
  if (isBuiltin(type, "null") || isBuiltin(type, "any") || (!isKnownName && (mayHoldOurs || extendsExternalTypes)))
    return UNDECIDED;
  return { kind: "external", name, qualifier: "", isOpaque: mayHoldOurs || !externalStaysExternal };
}

/** The standard type whose members a builtin one has, as a tuple has those of an array. */
function lenderOf(type: Type, { from: { language } }: Query): Nominal | undefined {
  const name = type.kind === "builtin" ? language.typing.membersOf?.get(type.name) : undefined;
  const [stub] = name === undefined ? [] : standardNamed(language, name);
  return stub && nominal(stub, argumentsOf(type));
}

/** The gap that an outside supertype leaves, unless it surely lacks the member. */
function gapInOutside(supertype: string, { name, from }: Query): string | undefined {
  const { emptySupertypes, listedSupertypes, exportedNames } = from.language.traits;
  const lacksIt =
    emptySupertypes.has(supertype) ||
    listedSupertypes?.get(supertype)?.has(name) === false ||
    exportedNames?.test(name) === false;
  return lacksIt ? undefined : `${EXTERNAL_SUPERTYPE} \`${supertype}\``;
}

function gapIn(supertype: Type, query: Query): string | undefined {
  const { from } = query;
  if (supertype.kind === "name" && supertype.binding === CIRCULAR) return undefined;
  const areBuiltinsKnown = from.language.typing.builtins.size > 0;
  if (supertype.kind === "builtin") return areBuiltinsKnown ? undefined : `${EXTERNAL_SUPERTYPE} \`${supertype.name}\``;
  return supertype.kind === "opaque" ? gapInOutside(supertype.name, query) : UNKNOWN_SUPERTYPE;
}
