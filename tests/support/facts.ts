import type { FileFacts } from "../../src/model/facts.js";

/** One sorted line for each fact, with places where it has indexes, so that the order of reading does not show. */
export function spelledOut(facts: FileFacts): string[] {
  const { scopes, declarations, references } = facts;
  const placeOf = (item) => item && `${item.name ?? item.kind}@${item.start}`;
  const spell = (fact) =>
    JSON.stringify(fact, function (key, value) {
      if (typeof value !== "number") return value;
      if (key === "index") return placeOf((this.kind === "reference" ? references : declarations)[value]);
      if (key === "owner") return placeOf(declarations[value]);
      return ["scope", "parent", "body"].includes(key) ? placeOf(scopes[value]) : value;
    });
  const { unread, ...rest } = facts;
  return Object.entries(rest)
    .flatMap(([kind, all]) => [all ?? []].flat().map((fact) => `${kind} ${spell(fact)}`))
    .sort();
}
