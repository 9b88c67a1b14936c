import { hasFlag, isCallable, isData, isType, type Parameter, type Reference } from "../../model/facts.js";
import { type Binding, type Declared, isTypeName, typeBehind } from "../names/binding.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { nominal } from "./generics.js";

/** One way to call something. */
export interface Signature {
  /** The function, or the type whose constructor is implicit. */
  symbol: CodeSymbol;
  parameters: readonly Parameter[];
  /** How many leading arguments go to the receiver: 1 for a method called through its type. */
  offset: number;
}

/** Every way to call what a name means. None when any part of that is not known. */
export function signaturesOf(resolver: Resolver, callee: Binding): Signature[] {
  if (callee.kind !== "declared") return [];
  const callable = callee.symbols.filter(({ kind }) => kind !== "namespace" && kind !== "interface");
  const each = callable.map((symbol) => signaturesOfSymbol(resolver, symbol, callee));
  return each.some((signatures) => signatures.length === 0) ? [] : each.flat();
}

function signaturesOfSymbol(resolver: Resolver, symbol: CodeSymbol, { receiver }: Declared): Signature[] {
  const { declaration } = symbol;
  if (symbol.kind === "alias") {
    const aliased = resolver.types.declared(symbol);
    return aliased.kind === "named" ? constructorsOf(resolver, aliased.symbol) : [];
  }
  if (symbol.kind === "class" || symbol.kind === "enum") return constructorsOf(resolver, symbol);
  if (isData(declaration) && !declaration.parameters && (!symbol.file.language.traits.dynamic || isShorthand(symbol))) {
    const held = resolver.types.declared(symbol);
    return held.kind === "name" ? signaturesOf(resolver, held.binding) : [];
  }
  if (!declaration.parameters || hasFlag(declaration, "property")) return [];
  const passesSelf = isCallable(declaration) && hasFlag(declaration, "takes-self") && isTypeName(receiver);
  return [{ symbol, parameters: declaration.parameters, offset: Number(passesSelf) }];
}

/** A variable that is bound once, to a name, as in `add = cart.add`. */
export const isShorthand = ({ kind, declaration: { value, typeText, scope }, file, name }: CodeSymbol): boolean =>
  kind === "variable" && value?.kind === "reference" && !typeText && file.named(name, scope).length === 1;

export const takesParents = ({ declaration }: CodeSymbol): boolean =>
  hasFlag(declaration, "inherits-parameters") && declaration.kind === "constructor";

export function constructorsOf(resolver: Resolver, type: CodeSymbol, seen = new Set<CodeSymbol>()): Signature[] {
  if (seen.has(type)) return [];
  seen.add(type);
  const { traits } = type.file.language;
  const declared = type.members.filter(({ kind }) => kind === "constructor");
  const explicit = declared.map((symbol) => ({ symbol, parameters: symbol.declaration.parameters ?? [], offset: 0 }));
  if (explicit.length > 0 && !traits.overloads) return explicit;
  const [parent, ...others] = declared.some(takesParents) ? resolver.hierarchy.supertypes(nominal(type)) : [];
  const taken =
    parent?.kind === "named" && !parent.symbol.isStandard && others.length === 0
      ? constructorsOf(resolver, parent.symbol, seen)
      : [];
  if (taken.length > 0)
    return [
      ...explicit.filter(({ symbol }) => !takesParents(symbol)),
      ...taken,
      { symbol: type, parameters: [], offset: 0 },
    ];
  const implicit = type.declaration.parameters && fieldParameters(resolver, type);
  if (implicit) return [...explicit, { symbol: type, parameters: implicit, offset: 0 }];
  if (explicit.length > 0 || type.declaration.parameters || !traits.inheritsConstructors) return explicit;
  const { body } = type.declaration;
  if (body !== undefined && type.file.scope(body).open) return [];
  for (const supertype of resolver.hierarchy.supertypes(nominal(type))) {
    const name =
      supertype.kind === "named" && supertype.symbol.isStandard
        ? supertype.symbol.name
        : supertype.kind === "opaque" && supertype.name;
    if (name && traits.emptySupertypes.has(name)) continue;
    if (supertype.kind !== "named" || supertype.symbol.isStandard) return [];
    const inherited = constructorsOf(resolver, supertype.symbol, seen);
    // The constructor that a record is given lies in the method which this type replaces.
    const replacesIt = type.members.some(({ name }) => name === traits.allocator?.name);
    if (replacesIt && inherited[0]?.symbol.kind === "class") return [];
    if (inherited.length > 0 || !resolver.hierarchy.ancestry(supertype.symbol).isComplete) return inherited;
  }
  return [];
}

/** How a class is called that has no constructor. Where those are inherited, nothing in its ancestry may have or make one. */
export function bareConstructorOf(resolver: Resolver, callee: Binding): Signature[] {
  const [type, ...others] = callee.kind === "declared" ? callee.symbols : [];
  const { allocator } = type?.file.language.traits ?? {};
  if (type?.kind !== "class" || others.length > 0) return [];
  if (type.file.language.traits.copyConstructors) return impliedConstructorOf(type);
  if (!allocator) return [];
  const { ancestors, isComplete } = resolver.hierarchy.ancestry(type);
  const isPlain = ({ declaration, file, members, isStandard }: CodeSymbol) =>
    !isStandard &&
    !declaration.parameters &&
    !file.scope(declaration.body ?? 0).open &&
    !members.some(({ name, kind }) => kind === "constructor" || name === allocator.name);
  return isComplete && [type, ...ancestors].every(isPlain) ? [{ symbol: type, parameters: [], offset: 0 }] : [];
}

/** A C++ class that declares no constructor is built from nothing, from a copy, or from a list that is not counted here. */
export function impliedConstructorOf(type: CodeSymbol): Signature[] {
  const { declaration, file, members, isStandard } = type;
  const isPlain = declaration.body !== undefined && !file.scope(declaration.body).open && !isStandard;
  if (!isPlain || members.some(({ kind }) => kind === "constructor")) return [];
  const isHiding = members.some(
    ({ kind, declaration }) => kind === "field" && declaration.visibility && !hasFlag(declaration, "static"),
  );
  const list: Parameter = { name: "...", start: declaration.start, end: declaration.end, passing: "rest" };
  return [{ symbol: type, parameters: isHiding ? [] : [list], offset: 0 }];
}

/** The parameters of an implicit constructor. A field that a subtype declares again keeps its place. */
function fieldParameters(resolver: Resolver, type: CodeSymbol): readonly Parameter[] | undefined {
  if (!hasFlag(type.declaration, "inherits-parameters")) return type.declaration.parameters;
  const { ancestors, isComplete } = resolver.hierarchy.ancestry(type);
  if (!isComplete) return undefined;
  const all = [...ancestors.reverse(), type].flatMap(({ declaration }) => declaration.parameters ?? []);
  return [...new Map(all.map((parameter) => [parameter.name, parameter])).values()];
}

/** The free functions of a name, in any namespace, that a file declares or includes. */
export function functionsInSight(resolver: Resolver, { path, language }: SourceFile, name: string): CodeSymbol[] {
  const paths = [path, ...(resolver.modules(language).ambientFiles?.(path, name) ?? [])];
  return paths.flatMap((each) => resolver.file(each)?.named(name) ?? []).filter(({ kind }) => kind === "function");
}

/** Whether a supertype that we cannot see into may have the overload that a call of a method means. */
export function mayInheritOverload(resolver: Resolver, file: SourceFile, reference: Reference): boolean {
  const binding = resolver.resolve(file, reference);
  if (!file.language.traits.overloads || binding.kind !== "declared" || binding.symbols[0]?.kind !== "method")
    return false;
  const around = reference.receiver ? [] : file.scopesFrom(reference.scope).map((index) => file.ownerOf(index));
  return [typeBehind(binding.receiver), ...around].some(
    (type) => type && isType(type.declaration) && !resolver.types.in(file).isWhole(nominal(type)),
  );
}
