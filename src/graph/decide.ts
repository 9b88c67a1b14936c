import type { Decision, Language } from "../languages/language.js";
import type { Graph } from "./graph.js";
import { type Meaning, NOT_KNOWN, outsideName } from "./meaning.js";
import type { Referrer } from "./referrers.js";

/** Replaces the meaning of each reference with what the language's type checker says. */
export async function decide(graph: Graph, language: Language, references: readonly Referrer[]): Promise<void> {
  if (!language.decide || references.length === 0) return;
  const sites = references.map(({ unit, reference: { start, end } }) => ({ path: unit.path, start, end }));
  const decisions = await language.decide(graph, sites);
  for (const [index, each] of references.entries()) {
    const meaning = meaningFrom(graph, decisions[index], each.reference.name);
    const isSettled = each.meaning.kind === "missing" && each.meaning.open.length === 0;
    if (meaning.kind !== "unknown" || !isSettled) each.meaning = meaning;
  }
}

function meaningFrom(graph: Graph, decision: Decision | undefined, name: string): Meaning {
  if (decision?.kind === "missing") return { kind: "missing", open: [] };
  if (decision?.kind === "outside") return outsideName(name);
  if (decision?.kind !== "declared") return NOT_KNOWN;
  const entities = decision.sites.flatMap(
    ({ path, start, end }) =>
      graph
        .unit(path)
        ?.named(name)
        .filter(({ declaration }) => declaration.start >= start && declaration.end <= end) ?? [],
  );
  // The facts leave out some declarations, such as the keys of a literal in an argument. No change is known to those.
  return entities.length > 0 ? { kind: "declared", entities } : outsideName(name);
}
