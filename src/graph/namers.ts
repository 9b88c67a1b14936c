/** Finds, by their text alone, the files that may name a declaration. Every file that is ruled out spares a parse. */

import { languageOf } from "../languages/index.js";
import { unique } from "../model/collections.js";
import type { Graph } from "./graph.js";
import { canReach, sourcesMentioning } from "./referrers.js";
import type { Entity } from "./unit.js";

/** Importers give it a name of their own. */
export const isDefaultExport = ({ name, isMember, unit }: Entity): boolean =>
  name === "default" && !isMember && unit.language.family === "typescript";

export const mayImport = (graph: Graph, from: string, path: string): boolean => {
  const language = languageOf(from);
  return !language || graph.modules(language).mayImport?.(from, path) !== false;
};

export const mayUse = (graph: Graph, path: string, name: string): boolean =>
  languageOf(path)?.mayUse?.(graph.tree.text(path) ?? "", name) !== false;

/** Those of some files that mention a declaration's name in which the name can mean it. */
export function ableToName(graph: Graph, entity: Entity, paths: readonly string[]): string[] {
  const { declaration, path, isMember, unit } = entity;
  const allowed = paths.filter((from) => canReach(graph, entity, from));
  if (isMember || entity.kind === "extension") return allowed;
  if (unit.language.traits.importsByHome) return allowed.filter((from) => mayImport(graph, from, path));
  return graph.modules(unit.language).whoMaySee?.(declaration, path, allowed) ?? allowed;
}

/** Its own file is always one of them. */
export function filesThatMayName(graph: Graph, entity: Entity, among?: readonly string[]): string[] {
  const { name, path, declaration, unit } = entity;
  if (name === "" || declaration.visibility === "file" || entity.isLocal) return [path];
  if (isDefaultExport(entity)) {
    const terms = graph.modules(unit.language).importTerms(path);
    const likely = unique(terms.flatMap((term) => sourcesMentioning(graph, unit.language, term)));
    return unique([path, ...likely.filter((from) => mayImport(graph, from, path))]);
  }
  const mentioning = among ? graph.tree.searchIn(among, name) : sourcesMentioning(graph, unit.language, name);
  return unique([path, ...ableToName(graph, entity, mentioning).filter((from) => mayUse(graph, from, name))]);
}
