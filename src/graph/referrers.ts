import { languageOf } from "../languages/index.js";
import type { Language } from "../languages/language.js";
import type { Reference, Wildcard } from "../model/facts.js";
import { sharedDepth } from "../model/paths.js";
import { isVendored } from "../model/roles.js";
import { occurrences } from "../model/text.js";
import type { Graph } from "./graph.js";
import { entitiesOf, type Meaning } from "./meaning.js";
import type { Entity, Unit } from "./unit.js";

/** The source files of a language family that mention a term, outside vendored code. */
export function sourcesMentioning(graph: Graph, language: Language, term: string): string[] {
  return graph.tree.searchWhere(term, (path) => languageOf(path)?.family === language.family && !isVendored(path));
}

/** Whether a file is allowed to name a declaration at all. */
export function canReach(graph: Graph, { declaration, path, unit }: Entity, from: string): boolean {
  if (from === path || declaration.visibility === undefined || declaration.visibility === "public") return true;
  return (
    declaration.visibility !== "file" && (graph.modules(unit.language).canAccess?.(declaration, path, from) ?? true)
  );
}

/** Whether a file sees the names that a wildcard of `unit` brings. */
export function canSee(graph: Graph, { path, language }: Unit, wildcard: Wildcard, from: string): boolean {
  if (from === path || (wildcard.visibility ?? "public") === "public") return true;
  return (
    graph.modules(language).canAccess?.({ ...wildcard, name: "*", kind: "import", extent: wildcard }, path, from) ??
    true
  );
}

/** Those of `paths` that name the type or module of `entity`. */
export function namingHome(graph: Graph, { owner, unit, path }: Entity, paths: readonly string[]): Set<string> {
  const terms = owner?.name ? [owner.name] : graph.modules(unit.language).importTerms(path);
  return new Set(terms.flatMap((term) => graph.tree.searchIn(paths, term)));
}

/** Orders files by how likely they are to mean `entity`: those that name its type or module, then the nearest. */
export function likeliestFirst(graph: Graph, entity: Entity, paths: readonly string[]): string[] {
  const qualified = namingHome(graph, entity, paths);
  const scored = paths.map((path) => ({
    path,
    score: (qualified.has(path) ? 1000 : 0) + sharedDepth(path, entity.path),
  }));
  return scored.sort((a, b) => b.score - a.score).map(({ path }) => path);
}

/** The imports in a file that bring `name` in under another name. */
export function aliasesOf(unit: Unit, name: string): Entity[] {
  return unit.entities.filter(({ kind, declaration, name: own }) => {
    const { value } = declaration;
    const named = kind === "alias" && value?.kind === "instance" ? value.of : kind === "import" ? value : undefined;
    return own !== name && named?.kind === "reference" && unit.facts.references[named.index]?.name === name;
  });
}

export interface Referrer {
  unit: Unit;
  reference: Reference;
  meaning: Meaning;
}

export interface Referrers {
  /** References that resolve to the entity, under any alias. */
  certain: Referrer[];
  /** References with its name whose receiver could not be typed. */
  possible: Referrer[];
  /** How many files that mention it were left unread because of `maxFiles`. */
  skipped: number;
}

export function referrersOf(graph: Graph, entity: Entity, maxFiles: number): Referrers {
  const found: Referrers = { certain: [], possible: [], skipped: 0 };
  const { language } = entity.unit;
  const searches = [{ name: entity.name, declaredBy: entity }];
  const seen = new Set<string>();
  for (const { name, declaredBy } of searches) {
    const terms = name === "default" ? graph.modules(language).importTerms(declaredBy.path) : [name];
    const mentioning =
      declaredBy.isLocal || declaredBy.declaration.visibility === "file"
        ? []
        : terms.flatMap((term) => sourcesMentioning(graph, language, term));
    const paths = [...new Set([declaredBy.path, ...mentioning])].filter((path) => canReach(graph, declaredBy, path));
    found.skipped += Math.max(0, paths.length - maxFiles);
    for (const path of paths.length > maxFiles ? likeliestFirst(graph, declaredBy, paths).slice(0, maxFiles) : paths) {
      const unit = graph.unitNaming(path, name);
      if (!unit || seen.has(`${name} ${path}`)) continue;
      seen.add(`${name} ${path}`);
      const before = found.certain.length;
      for (const reference of unit.referencesTo(name)) {
        const meaning = graph.resolve(unit, reference);
        if (entitiesOf(meaning).includes(entity)) found.certain.push({ unit, reference, meaning });
        else if (meaning.kind === "unknown" && entity.isMember) found.possible.push({ unit, reference, meaning });
      }
      if (found.certain.length === before) continue;
      for (const alias of aliasesOf(unit, name))
        if (alias.kind === "import") searches.push({ name: alias.name, declaredBy: alias });
    }
  }
  return found;
}

const HEADING_REACH = 400;
/** The start of a type's heading, with nothing after it that would end the heading. */
const OPEN_HEADING = /\b(class|interface|struct|trait|impl|enum|record|type)\b(?:(?!\):|\bdef\b|\n\n)[^{};])*$/;
/** A name alone on its line is embedded, and one after `new` and before a body is an anonymous class. */
const EMBEDDED = /^[ \t]*\*?[\w.]+(\[.*\])?[ \t]*(`.*|\/\/.*)?$|\bnew\s.*\{|\{\s*\*?[\w.]+\s*\}\s*$/;

/** Whether a text names a type where a supertype could stand. Most files that name one only use it, and need no parse. */
function mayExtend(text: string, name: string): boolean {
  for (const { start, end } of occurrences(text, name)) {
    const lineEnd = text.indexOf("\n", end);
    if (EMBEDDED.test(text.slice(text.lastIndexOf("\n", start) + 1, lineEnd < 0 ? undefined : lineEnd))) return true;
    if (OPEN_HEADING.test(text.slice(Math.max(0, start - HEADING_REACH), start))) return true;
  }
  return false;
}

/** The files that may declare a direct subtype. */
export const likelyHeirsOf = (graph: Graph, { name, unit }: Entity): string[] =>
  sourcesMentioning(graph, unit.language, name).filter((path) =>
    (unit.language.mayExtend ?? mayExtend)(graph.tree.text(path) ?? "", name),
  );

/** The types that descend from one, found by searching for its name and then for theirs. */
export function subtypesOf(graph: Graph, type: Entity, maxFiles: number): Entity[] {
  const found = new Set([type]);
  let budget = maxFiles;
  for (const current of found) {
    // What implements a trait does not pass its duties on.
    const paths = current.kind === "extension" && current !== type ? [] : likelyHeirsOf(graph, current);
    const affordable = paths.slice(0, Math.max(0, budget));
    graph.foresee(affordable, current.name);
    graph.expect(affordable);
    for (const path of affordable) {
      for (const entity of graph.unitNaming(path, current.name)?.entities ?? []) {
        if (!entity.declaration.supertypes?.length || entity.kind === "type-parameter" || found.has(entity)) continue;
        if (graph.hierarchy.isSubtype(entity, type)) found.add(entity);
      }
    }
    budget -= paths.length;
  }
  return [...found].slice(1);
}
