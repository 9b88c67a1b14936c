/** A `catch` of a checked exception that its `try` no longer throws does not compile. */

import { contains } from "../../base/text.js";
import { carriedOver } from "../../graph/carried-types.js";
import type { Handler } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { catchFits, mayCatch, thrownBy } from "../../semantics/types/exceptions.js";
import { changeTo } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

export function* needlessCatches(context: Context): Generator<Proposal> {
  const { base, head, graph } = context;
  const judged = new Set<Handler>();
  for (const { file, reference, binding } of graph.uses) {
    const change = reference.call && changeTo(context, symbolsOf(binding), ["signature"]);
    if (!change?.before?.declaration.throws || !change.after) continue;
    const queries = head.types.in(file);
    const kept = thrownBy(head, change.after).map((type) => queries.show(type));
    const lost = thrownBy(base, change.before).filter((type) => !kept.includes(queries.show(type)));
    for (const handler of lost.length > 0 ? (file.facts.handlers ?? []) : []) {
      const span = handler.caughtAt;
      if (!span || !contains(handler, reference.start) || judged.has(handler)) continue;
      const caught = head.types.of(file, handler.scope, handler.of);
      if (lost.every((type) => mayCatch(head, file, handler, carriedOver(context.patch, type)).is === "no")) continue;
      judged.add(handler);
      const { is } = catchFits(head, file, handler);
      if (is === "maybe") {
        const reason = `the patch ${change.cause.summary}, and whether anything else in this \`try\` throws ${queries.show(caught)} is not known`;
        context.unchecked({ path: file.path, line: file.lines.lineAt(span.start), reason });
      } else if (is === "no") {
        const message = `nothing in this \`try\` throws ${queries.show(caught)} any more`;
        yield { path: file.path, span, message, help: "stop catching it", cause: change.cause, weight: 0.9 };
      }
    }
  }
}
