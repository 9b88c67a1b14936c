/** Whether an edit touched what a declaration with no written type takes its type from. Only a checker can say more. */

import { contains, withoutSpace } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import type { CodeSymbol } from "../../semantics/source-file.js";

export const mayInferOtherType = ({ kind, before, after }: SymbolChange): boolean =>
  kind !== "added" &&
  before !== undefined &&
  after !== undefined &&
  (after.isLocal
    ? after.declaration.typeText === undefined && makerOf(before) !== makerOf(after)
    : after.declaration.inferredFrom !== undefined && sourcesOf(before) !== sourcesOf(after));

/** The last name that gives a local its value, and what is done with that. Other arguments seldom give another type. */
function makerOf({ file, declaration }: CodeSymbol): string {
  const steps: string[] = [];
  for (let value = declaration.value; value; value = "of" in value ? value.of : undefined)
    steps.push(value.kind === "reference" ? (file.facts.references[value.index]?.name ?? "") : value.kind);
  return steps.join(" ");
}

/** The text of its values, and of the locals that they are made from. */
function sourcesOf({ file, declaration, index }: CodeSymbol): string {
  const texts = (declaration.inferredFrom ?? []).map((span) => file.lines.slice(span));
  const unused = new Set<CodeSymbol>();
  // A declaration's locals follow it.
  for (let at = index + 1; contains(declaration.extent, file.symbols[at]?.declaration.start ?? -1); at += 1)
    unused.add(file.symbols[at] as CodeSymbol);
  for (const text of texts) {
    const words = new Set(text.match(/(?<![\w$]|[^.]\.)[\w$]+/g));
    for (const local of unused)
      if (local.isLocal && !local.isMember && words.has(local.name) && unused.delete(local)) texts.push(local.text);
  }
  return texts.map(withoutSpace).join("\n");
}
