/** Names that resolve, and are not there when their use runs: not yet, or only for a type checker. */

import { groupBy } from "../base/collections.js";
import { contains } from "../base/text.js";
import { type Declaration, hasFlag, type Reference } from "../model/facts.js";
import type { SyntaxNode } from "../syntax/syntax.js";
import type { FactsBuilder } from "./builder.js";

/** How a language runs the text of a module. */
export interface Evaluation {
  /** Whether a reference reads a value, unless a node around it is erased. */
  reads(reference: Reference): boolean;
  /** What it holds is never run. */
  isErased(node: SyntaxNode): boolean;
  /** What it holds may run later, again or not at all. */
  isPutOff(node: SyntaxNode): boolean;
  /** Its name means something before the declaration has run. */
  isHoisted(declaration: Declaration): boolean;
  /** How to make an import one for the running code. */
  importHelp: string;
}

function isWithin(root: SyntaxNode, offset: number, test: (node: SyntaxNode) => boolean): boolean {
  for (let node: SyntaxNode | undefined = root; node; node = node.children.find((child) => contains(child, offset)))
    if (test(node)) return true;
  return false;
}

export function refuseAbsentNames(out: FactsBuilder, root: SyntaxNode, evaluation: Evaluation): void {
  const { declarations, references } = out.facts;
  const { reads, isErased, isPutOff, isHoisted, importHelp } = evaluation;
  const byName = groupBy(declarations, (each) => !hasFlag(each, "export-only") && each.name);
  const isAtTop = (index: number): boolean =>
    index === 0 || (out.scopeAt(index).kind === "members" && isAtTop(out.scopeAt(index).parent));
  for (const reference of references) {
    const { name, receiver, usage, lenient, scope, start } = reference;
    const all = receiver || usage || lenient ? undefined : byName.get(name);
    if (!all || !reads(reference)) continue;
    if (all.every((each) => each.kind === "import" && hasFlag(each, "typing-only"))) {
      const message = `\`${name}\` is imported only for type checkers, and is used when the code runs`;
      // A module can bind its names by other means, as a lazy loader does.
      if (!isWithin(root, start, isErased)) out.refuse(reference, { message, help: importHelp, needsTwin: true });
    } else if (isAtTop(scope)) {
      const inSight = all.filter((each) => each.scope === 0 || each.scope === scope);
      const isLate = (each: Declaration) => each.scope === 0 && each.extent.start > start && !isHoisted(each);
      if (inSight.length === 0 || !inSight.every(isLate)) continue;
      if (!isWithin(root, start, (node) => isErased(node) || isPutOff(node)))
        out.refuse(reference, { message: `\`${name}\` is used before it is defined`, help: "define it first" });
    }
  }
}
