import { editAt } from "../../changes/symbols.js";
import type { Use } from "../../graph/schema.js";
import { type Call, hasFlag } from "../../model/facts.js";
import { argumentsOf, isBuiltin, type Type } from "../../model/types.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import { demandsIn, isFlow, judge, spanOf } from "../../semantics/types/obligations.js";
import { unproven } from "../causes.js";
import { defineRule, type Proposal } from "../rule.js";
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

/** The patch took the `await` from a call whose function is still async, and whose result is needed at once. */
function lostAwait({ file, reference, binding, before }: Use): Proposal | undefined {
  if (before?.reference.call?.result !== "awaited" || reference.call?.result !== "consumed") return undefined;
  const callees = symbolsOf(binding).map(({ declaration }) => declaration);
  if (callees.length === 0 || !callees.every((each) => hasFlag(each, "async") && !hasFlag(each, "wrapped")))
    return undefined;
  // A future has members of its own where the repository or a dependency can attach them.
  const mayBeExtended = file.language.traits.extendsExternalTypes || reference.lenient;
  return {
    path: file.path,
    span: reference,
    message: `\`${reference.name}\` is async, and this call no longer awaits it`,
    help: "await the call",
    cause: editAt(file, reference.start),
    doubt: unproven(mayBeExtended ? "what is done with the result may suit it before it is awaited" : undefined),
    weight: 0.85,
  };
}

export const missingAwait = defineRule({
  id: "missing-await",
  summary: "A function became async, and a call does not await it. Or a call lost its `await`.",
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
    yield* context.graph.uses.flatMap((use) => lostAwait(use) ?? []);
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
