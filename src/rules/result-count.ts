import { plural } from "../model/text.js";
import { defineCodeRule } from "./rule.js";
import { examinedCalls } from "./support/calls.js";

export const resultCount = defineCodeRule({
  id: "result-count",
  summary: "A call takes another number of results than its function now returns.",
  limits: "Only for languages in which a call must take every result.",
  *check(context) {
    for (const { use, call, after, before, cause, doubt } of examinedCalls(context)) {
      const [returned, ...variants] = after.map(({ entity }) => entity.declaration.results);
      if (returned === undefined || variants.some((count) => count !== returned)) continue;
      const was = before[0]?.entity.declaration.results;
      const taken = call.results ?? (call.result === "consumed" || call.result === "passed" ? was : undefined);
      const wasRight =
        use.before === undefined || was === undefined || (use.before.reference.call?.results ?? was) === was;
      if (taken === undefined || taken === returned || !wasRight || (call.results === undefined && use.isWritten))
        continue;
      yield {
        path: use.unit.path,
        span: use.reference,
        message: `\`${use.reference.name}\` returns ${plural(returned, "value")}, and this call takes ${taken}`,
        help: "take every result",
        cause,
        doubt:
          doubt ??
          (call.results === undefined && call.result === "passed"
            ? { gate: "contract", reason: "what the results are passed to may have changed too" }
            : undefined),
        weight: 0.9,
      };
    }
  },
});
