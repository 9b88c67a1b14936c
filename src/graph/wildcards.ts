/** Looks a name up through the wildcard imports of a scope. */

import type { Wildcard } from "../model/facts.js";
import type { Graph } from "./graph.js";
import { CIRCULAR, type Gaps, type Meaning } from "./meaning.js";
import type { Query } from "./names.js";
import { canSee } from "./referrers.js";
import type { Unit } from "./unit.js";

export const OUTSIDE_WILDCARD = "a wildcard import from outside the repository";
export const UNREAD_TEXT = "text that the grammar could not read";

/** Also notes why the scope may hold names that we cannot see. */
export function throughWildcards(
  graph: Graph,
  unit: Unit,
  scope: number,
  query: Query,
  gaps: Gaps,
  fromOutside: boolean,
) {
  gaps.add(unit.scope(scope).open);
  if (unit.scope(scope).kind === "block" && unit.facts.wildcards.length === 0) return undefined;
  if (unit.scope(scope).kind !== "block" && unit.hasErrorNaming(query.name, scope) && unit !== query.from)
    gaps.add(UNREAD_TEXT);
  const { path } = query.importer ?? query.from;
  const isVisible = (wildcard: Wildcard) => canSee(graph, unit, wildcard, path);
  query.followed ??= new Set();
  let found: Meaning | undefined;
  for (const wildcard of unit.wildcardsIn(scope)) {
    const { of, exported, exportOnly, visibility } = wildcard;
    if (query.followed.has(wildcard) || (fromOutside ? !exported || !isVisible(wildcard) : exportOnly)) continue;
    query.followed.add(wildcard);
    const source = graph.evaluate(unit, scope, of);
    if (source === CIRCULAR) continue;
    if (source.kind === "outside" || source.kind === "unknown") gaps.add(OUTSIDE_WILDCARD);
    else if (source.kind === "missing") {
      const reference = of.kind === "reference" ? unit.facts.references[of.index] : undefined;
      gaps.sift({ ...source, origin: source.origin ?? (reference && { unit, reference }) });
    } else if (wildcardTakes(graph, unit, source, query.name)) {
      const member = gaps.sift(graph.members.lookUp(source, { ...query, importer: visibility && unit }));
      if (found?.kind === "declared" && member?.kind === "declared") {
        found = { ...found, entities: [...found.entities, ...member.entities] };
      } else found ??= member;
      if (found && !unit.language.traits.overloads) break;
    }
  }
  return found;
}

function wildcardTakes(graph: Graph, { language }: Unit, source: Meaning, name: string): boolean {
  const [path] = language.wildcardTakes && source.kind === "module" ? source.module.files : [];
  const facts = path === undefined ? undefined : graph.factsOf(path);
  return !facts || (language.wildcardTakes?.(name, facts) ?? true);
}
