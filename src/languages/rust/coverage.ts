/** Which variants a `match` must list. That holds at each place within its patterns where no arm takes anything. */

import { groupBy } from "../../base/collections.js";
import type { Expression } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { isRest, partsOf } from "./patterns.js";
import { isCapitalised, type Reader } from "./reader.js";

const SEE_THROUGH = /^(reference|captured)_pattern$/;

function alternatives(pattern: SyntaxNode): SyntaxNode[] {
  const parts = partsOf(pattern);
  if (pattern.type === "or_pattern") return parts.flatMap(alternatives);
  const isWrapped = SEE_THROUGH.test(pattern.type) || (pattern.type === "tuple_pattern" && !pattern.child(","));
  const inner = isWrapped ? parts.at(-1) : undefined;
  return inner ? alternatives(inner) : [pattern];
}

/** The name of the variant or struct that a pattern starts with. */
function constructorOf(pattern: SyntaxNode): SyntaxNode | undefined {
  const path = pattern.field("type") ?? pattern;
  const name = path.field("name") ?? path;
  return /identifier$/.test(name.type) && isCapitalised(name.text) ? name : undefined;
}

/** The patterns of each field, by its name or position. Nothing for a field that some pattern passes over. */
function columnsOf(patterns: readonly SyntaxNode[]): SyntaxNode[][] {
  const cells = patterns.flatMap((pattern) => {
    const parts = /^(tuple|tuple_struct|struct)_pattern$/.test(pattern.type) ? partsOf(pattern) : [];
    if (pattern.type === "struct_pattern")
      return parts.map((part) => ({ key: part.field("name")?.text, node: part.field("pattern") ?? part }));
    return parts.some(isRest) ? [] : parts.map((node, position) => ({ key: String(position), node }));
  });
  const columns = [...groupBy(cells, ({ key }) => key).values()];
  return columns.filter(({ length }) => length === patterns.length).map((column) => column.map(({ node }) => node));
}

/** The patterns of a `match` that count. An arm with a guard covers nothing, and one that a macro makes anything. */
export function patternsOf(match: SyntaxNode): SyntaxNode[] {
  const arms = match.field("body")?.children ?? [];
  const patterns = arms.map((arm) => (arm.type === "match_arm" ? arm.field("pattern") : undefined));
  if (patterns.includes(undefined)) return [];
  return patterns.flatMap((pattern) => (!pattern || pattern.field("condition") ? [] : partsOf(pattern)));
}

/** `firstReference` is the index of the first reference that the patterns made. */
export function readCoverage(
  { out }: Reader,
  subject: SyntaxNode,
  patterns: SyntaxNode[],
  firstReference: number,
): void {
  const made = new Map(out.facts.references.slice(firstReference).map(({ end }, at) => [end, firstReference + at]));

  function cover(column: readonly SyntaxNode[]): void {
    const all = column.flatMap(alternatives);
    if (all.every(({ type }) => type === "tuple_pattern")) {
      for (const inner of columnsOf(all)) cover(inner);
      return;
    }
    const variants = all.flatMap((pattern): Expression[] => {
      const index = made.get(constructorOf(pattern)?.end ?? -1);
      return index === undefined ? [] : [{ kind: "reference", index }];
    });
    if (variants.length < all.length) return;
    const groups = groupBy(all, (pattern) => constructorOf(pattern)?.text);
    out.operate(subject, "match", ...variants);
    for (const group of groups.values()) for (const inner of columnsOf(group)) cover(inner);
  }

  if (patterns.length > 0) cover(patterns);
}
