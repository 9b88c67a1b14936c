import type { Use } from "../../graph/schema.js";
import { type Call, hasFlag } from "../../model/facts.js";
import { argumentsOf, isBuiltin, type Type } from "../../model/types.js";
import type { Resolver } from "../../semantics/resolver.js";
import { demandsIn, isFlow, judge, spanOf } from "../../semantics/types/obligations.js";
import { unproven } from "../causes.js";
import { defineRule } from "../rule.js";
import { type Attempt, examinedCalls } from "./calls.js";

const isAsync = ({ symbol }: Attempt) => hasFlag(symbol.declaration, "async");
const returnsPromise = ({ symbol }: Attempt) =>
  /Promise|Future|Awaitable|Coroutine/.test(symbol.declaration.typeText ?? "");

/** Whether a call is put where its awaited result is declared to go, and nothing that can be awaited. */
function standsForResult(head: Resolver, { file }: Use, { start, end }: Call): boolean {
  if (file.language.typing.isEnforced(file.path)) return false;
  const flow = demandsIn(file).find((each) => isFlow(each) && spanOf(each).start === start && spanOf(each).end === end);
  const target = flow && judge(head, file, flow)?.types[1];
  const types = head.types.in(file);
  const takesNoPromise = (type: Type): boolean =>
    isBuiltin(type, "union")
      ? argumentsOf(type).every(takesNoPromise)
      : (type.kind === "builtin" && type.name !== "any") ||
        (type.kind === "named" && types.isWhole(type) && !types.asStandard(type, "Awaitable"));
  return target !== undefined && takesNoPromise(target);
}

export const missingAwait = defineRule({
  id: "missing-await",
  summary: "A function became async, and a call does not await it.",
  limits:
    "A result that is handed on may be awaited elsewhere, so it is only suspected, unless its place is declared to take the result. In JavaScript and TypeScript, one that is returned gives a hint.",
  mend: "Await the call, and make the function around it async too.",
  example: `
@@ store.py
-def save(cart):
+async def save(cart):
     print(cart)
@@ cart.py
 from store import save
 def close(cart):
     save(cart)`,
  *check(context) {
    for (const { use, call, after, before, cause, doubt } of examinedCalls(context)) {
      const oldResult = use.before?.reference.call?.result;
      if (before.length === 0 || before.some(isAsync) || before.some(returnsPromise) || !after.every(isAsync)) continue;
      if (call.result === undefined || call.result === "awaited" || oldResult === "awaited") continue;
      if (use.isWritten && call.result === "passed") continue;
      // Some languages start the work at once, so that a call whose result is dropped still runs.
      const runsUnawaited = call.result === "discarded" && use.file.language.traits.ignoresArguments !== undefined;
      const mayBeFine =
        call.result === "passed" && !standsForResult(context.head, use, call)
          ? "the result may be awaited where it is used"
          : runsUnawaited
            ? "the call still runs, though later"
            : undefined;
      yield {
        path: use.file.path,
        span: use.reference,
        message: `\`${use.reference.name}\` is now async, and this call does not await it`,
        help: "await the call",
        cause,
        // A promise that is returned changes the result of its function, and a checker follows that to the callers.
        ...(call.isReturned && mayBeFine
          ? { optional: true, weight: 0.4 }
          : { doubt: doubt ?? unproven(mayBeFine), weight: 0.85 }),
      };
    }
  },
});
