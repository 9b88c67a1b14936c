/** From the declarations that bind a name in one scope to what the name means. */

import { memoisedPer, unique } from "../../base/collections.js";
import { hasFlag, isCallable, isType, type NameSpace, type Reference } from "../../model/facts.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol } from "../source-file.js";
import { type Binding, CIRCULAR, symbolsOf, UNDECIDED } from "./binding.js";

function fitsSpace({ declaration, isMember, file }: CodeSymbol, space: NameSpace | undefined): boolean {
  const { kind } = declaration;
  if (kind === "import" || space === undefined) return true;
  // Where macros replace text, one can stand for anything.
  if (kind === "macro") return space === "macro" || (file.language.traits.preprocessor === true && !isMember);
  switch (space) {
    case "type":
      return isType(declaration) || kind === "namespace";
    case "value":
      return (
        kind !== "interface" &&
        kind !== "alias" &&
        ((kind !== "namespace" && kind !== "enum") || !file.language.traits.sealedModules) &&
        (kind !== "type-parameter" || hasFlag(declaration, "stands-for-value"))
      );
    case "method":
      return isCallable(declaration);
    case "data":
      return kind !== "method";
    case "tag":
    case "untagged":
      return hasFlag(declaration, "tag") === (space === "tag");
    case "macro":
      return false;
  }
}

/** Whether a declaration is what a lookup of its name can find. */
export function bindsName(symbol: CodeSymbol, space: NameSpace | undefined): boolean {
  if (symbol.kind === "extension" || hasFlag(symbol.declaration, "out-of-line")) return false;
  // A constructor that has its type's name must not hide the type.
  return !(symbol.kind === "constructor" && symbol.name === symbol.owner?.name) && fitsSpace(symbol, space);
}

/** A plain name means a tag only if nothing else has the name. Beside its typedef, the tag is a build's variant of it. */
export function withoutHiddenTags(binding: Binding): Binding {
  const symbols = symbolsOf(binding);
  const tag = symbols.length > 1 ? symbols.find(({ declaration }) => hasFlag(declaration, "tag")) : undefined;
  const others = tag ? symbols.filter(({ declaration }) => !hasFlag(declaration, "tag")) : [];
  const hides = ({ kind, file }: CodeSymbol) => kind !== "macro" && (kind !== "alias" || file !== tag?.file);
  return binding.kind === "declared" && others.some(hides) ? { ...binding, symbols: others } : binding;
}

/** Follows the imports among `entities`. Nothing when none of them gives a thing of the right kind. */
export function follow(
  resolver: Resolver,
  symbols: readonly CodeSymbol[],
  space: NameSpace | undefined,
): Binding | undefined {
  if (symbols.length === 0) return undefined;
  const own = symbols.filter(({ kind }) => kind !== "import");
  if (own.length === symbols.length) return own.length > 0 ? { kind: "declared", symbols } : undefined;
  const imported = symbols.flatMap((symbol) =>
    symbol.kind === "import" ? (target(resolver, symbol, space) ?? []) : [],
  );
  // What a file declares beside an outside import of the same name is only the fallback for a missing dependency.
  const isFallback = ({ file, declaration }: CodeSymbol) =>
    file.language.traits.dynamic || hasFlag(declaration, "conditional");
  const declared = imported.filter((binding) => binding.kind === "declared");
  const isOverload = ({ file, declaration }: CodeSymbol) => file.language.traits.overloads && isCallable(declaration);
  const isPerBuild = declared.length > 0 && symbols.every(({ declaration }) => hasFlag(declaration, "conditional"));
  // Overloads may be imported from a dependency and from the repository side by side.
  const hasRival =
    own.some(isFallback) || isPerBuild || (space === "method" && declared.flatMap(symbolsOf).some(isOverload));
  if (hasRival && imported.some(({ kind }) => kind === "external")) return UNDECIDED;
  if (own.length + declared.length > 0) {
    const all = unique([...own, ...declared.flatMap(symbolsOf)]);
    return { ...declared[0], kind: "declared", symbols: all, via: declared.flatMap(({ via }) => via ?? []) };
  }
  const isForEachBuild = symbols.every(({ declaration }) => hasFlag(declaration, "conditional"));
  return (isForEachBuild && asOneModule(imported)) || (imported.find(({ kind }) => kind !== "missing") ?? imported[0]);
}

/** Where each build imports another module under one name, that name has the members of them all. */
function asOneModule(choices: readonly Binding[]): Binding | undefined {
  const modules = choices.filter((each) => each.kind === "module");
  const [first] = modules;
  if (!first || choices.length < 2) return undefined;
  const files = unique(modules.flatMap(({ module }) => module.files));
  const unseen = modules.length < choices.length ? "the module of another build" : undefined;
  const open = modules.find(({ module }) => module.open)?.module.open ?? unseen;
  return { ...first, module: { ...first.module, files, open }, via: modules.flatMap(({ via }) => via ?? []) };
}

/** It is made once, since the resolver notices a cycle by meeting the same reference again. */
const narrowed = memoisedPer((reference: Reference, space): Reference => ({ ...reference, space: space as NameSpace }));

function target(resolver: Resolver, symbol: CodeSymbol, space: NameSpace | undefined): Binding | undefined {
  const { file, declaration } = symbol;
  const reference =
    declaration.value?.kind === "reference" ? file.facts.references[declaration.value.index] : undefined;
  const { value } = declaration;
  const own: Binding | undefined =
    value?.kind === "declaration"
      ? { kind: "declared", symbols: file.symbols.slice(value.index, value.index + 1) }
      : undefined;
  const binding = reference
    ? resolver.resolve(file, reference)
    : (own ?? resolver.denote(file, declaration.scope, value));
  const throughIt = (found: Binding & { kind: "declared" | "module" }) => ({
    ...found,
    via: [symbol, ...(found.via ?? [])],
  });
  // One import takes a function, a macro and a module of its name, of which a binding holds only one.
  const namesake = () => {
    const mayHaveOne =
      reference && (space === "type" || space === "value" || space === "macro") && file.language.traits.sealedModules;
    const other = mayHaveOne ? resolver.resolve(file, narrowed(reference, space)) : undefined;
    if (other?.kind === "external" || (other?.kind === "missing" && other.open.length > 0)) return other;
    return other?.kind === "declared" || (other?.kind === "module" && space === "type") ? throughIt(other) : undefined;
  };
  switch (binding.kind) {
    case "declared": {
      const symbols = binding.symbols.filter((found) => fitsSpace(found, space));
      return symbols.length > 0 ? throughIt({ ...binding, symbols }) : namesake();
    }
    case "module":
      if ((space === "value" || space === "macro") && file.language.traits.sealedModules) return namesake();
      return space === "macro" || space === "method" ? undefined : throughIt(binding);
    case "missing":
      return { kind: "missing", open: binding.open, origin: binding.origin ?? (reference && { file, reference }) };
    default:
      return binding === CIRCULAR ? undefined : binding;
  }
}
