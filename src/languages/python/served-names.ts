/** A module's `__getattr__` serves the names that it tests for, as one does that keeps deprecated aliases. */

import type { SyntaxNode } from "../../syntax/syntax.js";
import type { FactsBuilder } from "../builder.js";

export function declareServedNames(out: FactsBuilder, hook: SyntaxNode): void {
  const asked = hook.field("parameters")?.children[0]?.text.match(/\w+/)?.[0];
  const tests = hook.field("body")?.children.filter(({ type }) => type === "if_statement") ?? [];
  for (const branch of tests.flatMap((test) => [test, ...test.fields("alternative")])) {
    const condition = branch.field("condition");
    const [left, right] = condition?.children ?? [];
    // A branch may raise, to say where the name has gone.
    const returns = branch.field("consequence")?.children.at(-1)?.type === "return_statement";
    if (!right || !returns || left?.text !== asked || !(condition?.child("==") ?? condition?.child("in"))) continue;
    for (const text of right.type === "string" ? [right] : right.children) {
      const name = text.child("string_content");
      if (name) out.declare(name, { kind: "variable", flags: ["synthetic", "export-only"] });
    }
  }
}
