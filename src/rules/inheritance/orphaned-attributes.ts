/** Where a subclass overrides an attribute just by setting it, nothing tells it that the attribute has a new name. */

import { displayName, fateOf } from "../../changes/symbols.js";
import { hasFlag } from "../../model/facts.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

export function* orphanedAttributes(context: Context): Iterable<Proposal> {
  const { head, patch, graph } = context;
  for (const change of patch.symbols) {
    const { kind, before, after, cause } = change;
    const isAttribute = before && (before.kind === "field" || hasFlag(before.declaration, "property"));
    if (kind !== "renamed" || !isAttribute || after?.owner?.kind !== "class") continue;
    const { dynamic, structuralTypes } = after.file.language.traits;
    for (const field of dynamic || structuralTypes ? graph.files.flatMap((file) => file.named(before.name)) : []) {
      const { owner, path, declaration } = field;
      if (field.kind !== "field" || !owner || owner === after.owner || !patch.predecessorOf(field)) continue;
      if (!head.hierarchy.isSubtype(owner, after.owner) || owner.members.some(({ name }) => name === after.name))
        continue;
      if (head.hierarchy.inherited(field).kind !== "missing") continue;
      yield {
        path,
        span: declaration,
        message: `\`${field.name}\` no longer overrides anything: \`${displayName(before)}\` was ${fateOf(change)}`,
        help: `rename it to \`${after.name}\``,
        cause,
        doubt: unproven(hasFlag(after.declaration, "abstract") ? undefined : "it may be of use on its own"),
        isGeneral: true,
        weight: 0.85,
      };
    }
  }
}
