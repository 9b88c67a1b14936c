import { plural } from "../../base/text.js";
import type { Expression } from "../../model/facts.js";
import { isBuiltin } from "../../model/types.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { changeTo, unproven } from "../causes.js";
import { type Context, defineRule, type Proposal } from "../rule.js";
import { examinedCalls } from "./calls.js";

export const resultCount = defineRule({
  id: "result-count",
  summary: "A call takes another number of results than its function now returns.",
  limits:
    "Where a call need not take every result, a variable that now gets a tuple is only suspected. So is a call that drops a new `error` or `Result`.",
  mend: "Take every result, and handle a new error where it arises.",
  example: `
@@ tax.go
 package shop
-func Rate() int { return 20 }
+func Rate() (int, error) { return 20, nil }
@@ cart.go
 package shop
 func due() int {
     rate := Rate()
     return rate
 }`,
  *check(context) {
    yield* tuplesKeptWhole(context);
    yield* droppedFailures(context);
    for (const { use, call, after, before, cause, doubt } of examinedCalls(context)) {
      const [returned, ...variants] = after.map(({ symbol }) => symbol.declaration.results);
      if (returned === undefined || variants.some((count) => count !== returned)) continue;
      const was = before[0]?.symbol.declaration.results;
      const taken = call.results ?? (call.result === "consumed" || call.result === "passed" ? was : undefined);
      const wasRight =
        use.before === undefined || was === undefined || (use.before.reference.call?.results ?? was) === was;
      if (taken === undefined || taken === returned || !wasRight || (call.results === undefined && use.isWritten))
        continue;
      yield {
        path: use.file.path,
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

/** A call that stands as a statement still builds when its function comes to report failure, and ignores that. */
function* droppedFailures(context: Context): Iterable<Proposal> {
  for (const { file, reference, binding, isWritten } of context.graph.uses) {
    const { failingResult } = file.language.traits;
    if (!failingResult || isWritten || reference.call?.result !== "discarded") continue;
    const change = changeTo(context, symbolsOf(binding), ["type"]);
    const [was, is] = [change?.before, change?.after].map((each) =>
      failingResult.test(each?.declaration.typeText ?? ""),
    );
    // A deferred call has no way to hand a failure on.
    const isPlain = !/^\s*(defer|go)\b/.test(file.lines.line(file.lines.lineAt(reference.start)));
    if (!change || was || !is || !isPlain) continue;
    yield {
      path: file.path,
      span: reference,
      message: `\`${reference.name}\` can now fail, and this call drops its result`,
      help: "handle the failure, or pass it on",
      cause: change.cause,
      doubt: unproven("it still compiles"),
      isGeneral: true,
      weight: 0.7,
    };
  }
}

/** Where declared types are not enforced, a variable takes several results as silently as it took one. */
function* tuplesKeptWhole(context: Context): Iterable<Proposal> {
  const { base, head, graph } = context;
  for (const { file, reference, binding, before, isWritten } of graph.uses) {
    if (isWritten || reference.call?.result !== "passed" || file.language.typing.isEnforced(file.path)) continue;
    const [[old], [fresh]] = [symbolsOf(before?.binding), symbolsOf(binding)];
    const change = old && changeTo(context, [old], ["type", "edited"]);
    if (!change || !fresh) continue;
    const [was, result] = [base.types.declared(old), head.types.declared(fresh)];
    if (!isBuiltin(result, "tuple") || was.kind !== "named" || base.types.in(old.file).asStandard(was, "tuple"))
      continue;
    const isGivenIt = (value?: Expression) =>
      value?.kind === "result" && value.of.kind === "reference" && file.facts.references[value.of.index] === reference;
    const variable = file.facts.declarations.find(({ kind, value }) => kind === "variable" && isGivenIt(value));
    if (!variable) continue;
    yield {
      path: file.path,
      span: reference,
      message: `\`${reference.name}\` now returns ${head.types.in(file).show(result)}, and \`${variable.name}\` takes all of it`,
      help: "unpack the results",
      cause: change.cause,
      doubt: unproven("the tuple may be wanted as it is"),
      weight: 0.7,
    };
  }
}
