/** A `break` or `continue` with nowhere to go, as when the body of a loop becomes a function, or a label is renamed. */

import type { SyntaxNode } from "../syntax/syntax.js";
import type { FactsBuilder } from "./builder.js";

/** The types of a grammar's nodes that have a say in where a jump goes. */
export interface Jumps {
  loops: RegExp;
  /** What only `break` leaves. */
  switches?: RegExp;
  /** What no jump leaves. */
  bodies: RegExp;
  /** A label, both where a statement carries it and where a jump names it. */
  label?: string;
}

export function judgeJump(out: FactsBuilder, node: SyntaxNode, { loops, switches, bodies, label }: Jumps): void {
  // What could not be parsed may be the head of the loop.
  if (out.facts.errors.length > 0) return;
  const labelOf = ({ children: [first] }: SyntaxNode) => (first?.type === label ? first?.text : undefined);
  const [keyword, named] = [node.type.startsWith("break") ? "break" : "continue", labelOf(node)];
  const isTarget = (each: SyntaxNode) =>
    named ? labelOf(each) === named : loops.test(each.type) || (keyword === "break" && switches?.test(each.type));
  let around = node.parent;
  for (; around && !bodies.test(around.type); around = around.parent) if (isTarget(around)) return;
  out.refuse(
    node,
    named
      ? { message: `nothing around this \`${keyword}\` has the label \`${named}\``, help: "use the label as it is now" }
      : { message: `\`${keyword}\` stands outside any loop`, help: "`return` instead, or restore the loop" },
  );
}
