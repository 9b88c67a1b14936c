/** From what the user typed to the declarations that it means. */

import type { Graph } from "../../graph/graph.js";
import { likeliestFirst, sourcesMentioning } from "../../graph/referrers.js";
import type { Entity } from "../../graph/unit.js";
import { isSourcePath } from "../../languages/index.js";
import { groupBy, unique } from "../../model/collections.js";
import { InputError } from "../../model/errors.js";
import { hasFlag } from "../../model/facts.js";
import { joinPath } from "../../model/paths.js";
import { isVendored } from "../../model/roles.js";
import { declarationHint, fitsQualifiers, isSymbol } from "../symbols.js";

/** One thing, with all that declare it: overloads, a prototype and its definition, a field's assignments. */
export type Declarations = [Entity, ...Entity[]];

export interface Candidates {
  symbols: Declarations[];
  /** How many files that mention the name were not searched for a declaration. */
  unread: number;
}

/** Takes `name`, `Owner.name`, `module.name`, `path:name` and `path:line`. */
export function symbolsFor(graph: Graph, query: string, maxFiles: number): Candidates {
  const { tree } = graph;
  const [, file = "", inFile = ""] = /^(.+?)(?::+|#)(.+)$/.exec(query) ?? [];
  const path = tree.has(joinPath(file)) ? joinPath(file) : undefined;
  const onLine = path !== undefined && /^\d+$/.test(inFile) ? declarationOn(graph, path, Number(inFile)) : undefined;
  const qualifiers = (path === undefined ? query : inFile).replace(/\(\)$/, "").split(/\.|::|#/);
  const name = onLine?.name ?? qualifiers.pop() ?? "";
  const mentioning = tree.search(name).filter((other) => other === path || (isSourcePath(other) && !isVendored(other)));
  const hints = new Map(
    mentioning.map((other) => [other, other === path ? 3 : declarationHint(tree.text(other) ?? "", name)]),
  );
  const read = mentioning
    .toSorted((a, b) => (hints.get(b) ?? 0) - (hints.get(a) ?? 0))
    .slice(0, maxFiles)
    .sort();
  const all = grouped(graph, read.flatMap((other) => graph.unit(other)?.named(name) ?? []).filter(isSymbol));
  const fits = (entity: Entity) =>
    onLine ? entity === onLine : (path ?? entity.path) === entity.path && fitsQualifiers(entity, qualifiers);
  return {
    symbols: withoutOverrides(
      graph,
      all.filter((symbol) => symbol.some(fits)),
    ),
    unread: mentioning.length - read.length,
  };
}

/** The declarations that make one thing with `entity`, looked for in the files likeliest to use it. */
export function declarationsOf(graph: Graph, entity: Entity, maxFiles: number): Declarations {
  const { name, unit } = entity;
  const paths = likeliestFirst(graph, entity, sourcesMentioning(graph, unit.language, name)).slice(0, maxFiles);
  const namesakes = unique([entity.path, ...paths]).flatMap((path) => graph.unit(path)?.named(name) ?? []);
  return grouped(graph, namesakes.filter(isSymbol)).find((group) => group.includes(entity)) ?? [entity];
}

function declarationOn(graph: Graph, path: string, line: number): Entity {
  const entity = graph.unit(path)?.entities.find((candidate) => candidate.line === line && isSymbol(candidate));
  if (!entity) throw new InputError(`${path}:${line} declares nothing that other code can name.`);
  return entity;
}

function grouped(graph: Graph, entities: readonly Entity[]): Declarations[] {
  const keyOf = ({ unit: { language }, path, declaration, qualifiedName }: Entity) => {
    const isGlobal = language.family === "c" && declaration.visibility !== "file";
    return `${language.family} ${isGlobal ? "" : graph.modules(language).idOf(path)} ${qualifiedName}`;
  };
  // A constructor with its type's name is reached through the type.
  const own = entities.filter(({ kind, name, owner }) => kind !== "constructor" || name !== owner?.name);
  const isPrototype = ({ declaration }: Entity) => Number(hasFlag(declaration, "prototype"));
  return [...groupBy(own, keyOf).values()].flatMap((group): Declarations[] => {
    const [first, ...rest] = group.sort((a, b) => isPrototype(b) - isPrototype(a));
    return first ? [[first, ...rest]] : [];
  });
}

/** An override is part of the impact of what it overrides, so it is no choice of its own beside that. */
function withoutOverrides(graph: Graph, symbols: Declarations[]): Declarations[] {
  const all = new Set(symbols.flat());
  const overridesOne = (entity: Entity) =>
    entity.kind !== "constructor" && graph.hierarchy.overridden(entity).some((parent) => all.has(parent));
  const roots = symbols.filter((symbol) => !symbol.some(overridesOne));
  return roots.length > 0 ? roots : symbols;
}
