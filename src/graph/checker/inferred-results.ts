/** Whether an edit touched what a declaration with no written type takes its type from. Only a checker can say more. */

import { contains, type Span, withoutSpace } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import type { CodeSymbol } from "../../semantics/source-file.js";

export const mayInferOtherType = ({ kind, before, after }: SymbolChange): boolean =>
  kind !== "added" &&
  before !== undefined &&
  after?.declaration.inferredFrom !== undefined &&
  sourcesOf(before) !== sourcesOf(after);

/** The text of its values, and of the locals that they are made from. */
function sourcesOf({ file, declaration }: CodeSymbol): string {
  const spans = new Set<Span>(declaration.inferredFrom);
  const references = file.written.filter(({ start, receiver }) => !receiver && contains(declaration.extent, start));
  for (const span of spans)
    for (const { name } of references.filter(({ start }) => contains(span, start)))
      for (const local of file.named(name))
        if (local.kind !== "parameter" && contains(declaration.extent, local.declaration.start) && local.isLocal)
          spans.add(local.declaration.extent);
  return [...spans].map((span) => withoutSpace(file.lines.slice(span))).join("\n");
}
