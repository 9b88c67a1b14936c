/** From what the user typed to the declarations that it means. */

import type { Budget } from "../../base/budget.js";
import { groupBy, unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { joinPath } from "../../base/paths.js";
import { mentions } from "../../base/text.js";
import { isVendored } from "../../config/roles.js";
import { isSourcePath } from "../../languages/index.js";
import { hasFlag } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { likeliestFirst, sourcesMentioning } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { declarationHint, fitsQualifiers, isSymbol } from "../symbols.js";

/** One thing, with all that declare it: overloads, a prototype and its definition, a field's assignments. */
export type Declarations = [CodeSymbol, ...CodeSymbol[]];

/** Takes `name`, `Owner.name`, `module.name`, `path:name` and `path:line`. */
export async function symbolsFor(resolver: Resolver, query: string): Promise<Declarations[]> {
  const { tree } = resolver;
  const [, file = "", inFile = ""] = /^(.+?)(?::+|#)(.+)$/.exec(query) ?? [];
  const path = tree.has(joinPath(file)) ? joinPath(file) : undefined;
  const onLine = path !== undefined && /^\d+$/.test(inFile) ? declarationOn(resolver, path, Number(inFile)) : undefined;
  const qualifiers = (path === undefined ? query : inFile).replace(/\(\)$/, "").split(/\.|::|#/);
  const name = onLine?.name ?? qualifiers.pop() ?? "";
  const mentioning = tree.search(name).filter((other) => other === path || (isSourcePath(other) && !isVendored(other)));
  const hint = (other: string) => (other === path ? 3 : declarationHint(tree.text(other) ?? "", name));
  const likeliest = () => mentioning.toSorted((a, b) => hint(b) - hint(a));
  const read = resolver.budget.filesHolding(name, mentioning, path ?? mentioning[0] ?? "", likeliest).toSorted();
  await resolver.load(read);
  const files = read.flatMap((other) => resolver.file(other) ?? []);
  const written = files.flatMap((each) => each.named(name)).filter(isSymbol);
  // What a macro declares is spelled only where it is used.
  const meantIn = (some: readonly SourceFile[]) =>
    some
      .flatMap((each) => each.referencesTo(name).flatMap((use) => symbolsOf(resolver.resolve(each, use))))
      .filter((each) => each.name === name && !each.isLocal);
  const pasted = () =>
    meantIn(files.filter(({ language }) => language.traits.preprocessor)).filter(
      ({ file, isStandard }) => !isStandard && !mentions(file.lines.text, name),
    );
  const all = grouped(resolver, unique(written.length > 0 ? [...written, ...pasted()] : meantIn(files)));
  const exact = all.filter((group) => group.some((each) => each.path === path && each.qualifiedName === inFile));
  if (exact.length > 0) return exact;
  const fits = (symbol: CodeSymbol) =>
    onLine ? symbol === onLine : (path ?? symbol.path) === symbol.path && fitsQualifiers(symbol, qualifiers);
  return withoutOverrides(
    resolver,
    all.filter((declarations) => declarations.some(fits)),
  );
}

/** The declarations that make one thing with `entity`. */
export function declarationsOf(resolver: Resolver, symbol: CodeSymbol, budget: Budget): Declarations {
  const { name, file } = symbol;
  const holding = sourcesMentioning(resolver, file.language, name);
  const paths = budget.filesHolding(name, holding, symbol.path, () => likeliestFirst(resolver, symbol, holding));
  const namesakes = unique([symbol.path, ...paths]).flatMap((path) => resolver.file(path)?.named(name) ?? []);
  return grouped(resolver, namesakes.filter(isSymbol)).find((group) => group.includes(symbol)) ?? [symbol];
}

function declarationOn(resolver: Resolver, path: string, line: number): CodeSymbol {
  const symbol = resolver.file(path)?.symbols.find((candidate) => candidate.line === line && isSymbol(candidate));
  if (!symbol) throw new InputError(`${path}:${line} declares nothing that other code can name.`);
  return symbol;
}

function grouped(resolver: Resolver, symbols: readonly CodeSymbol[]): Declarations[] {
  const keyOf = ({ file: { language }, path, declaration, qualifiedName }: CodeSymbol) => {
    const isGlobal = language.traits.openNamespaces && declaration.visibility !== "file";
    return `${language.family} ${isGlobal ? "" : resolver.modules(language).idOf(path)} ${qualifiedName}`;
  };
  // A constructor with its type's name is reached through the type.
  const own = symbols.filter(({ kind, name, owner }) => kind !== "constructor" || name !== owner?.name);
  const isPrototype = ({ declaration }: CodeSymbol) => Number(hasFlag(declaration, "prototype"));
  return [...groupBy(own, keyOf).values()].flatMap((group): Declarations[] => {
    const [first, ...rest] = group.sort((a, b) => isPrototype(b) - isPrototype(a));
    return first ? [[first, ...rest]] : [];
  });
}

/** An override is part of the impact of what it overrides, so it is no choice of its own beside that. */
function withoutOverrides(resolver: Resolver, symbols: Declarations[]): Declarations[] {
  const all = new Set(symbols.flat());
  const overridesOne = (symbol: CodeSymbol) =>
    symbol.kind !== "constructor" && resolver.hierarchy.overridden(symbol).some((parent) => all.has(parent));
  const roots = symbols.filter((declarations) => !declarations.some(overridesOne));
  return roots.length > 0 ? roots : symbols;
}
