import { binds } from "../graph/binding.js";
import type { Graph } from "../graph/graph.js";
import type { Meaning } from "../graph/meaning.js";
import { clashes, convertsNothing } from "../graph/type-fit.js";
import type { Argument, Parameter } from "../model/facts.js";
import { type CodeContext, defineCodeRule } from "./rule.js";
import { type Attempt, type ExaminedCall, examinedCalls } from "./support/calls.js";
import { unproven } from "./support/causes.js";
import { isPlainlyAnotherType } from "./support/types.js";

const expectedBy = (graph: Graph, { entity: { unit, declaration } }: Attempt, parameter: Parameter): Meaning =>
  graph.evaluate(unit, declaration.body ?? declaration.scope, parameter.value);

export const argumentType = defineCodeRule({
  id: "argument-type",
  summary: "A parameter now has a plainly different type, and a call still passes the old one.",
  limits: "It is confirmed only where the types of both sides are known and the language enforces them.",
  *check(context) {
    for (const examined of examinedCalls(context)) {
      const { use, after, before, isUntouched, cause, doubt } = examined;
      const fitting = after.filter(({ binding }) => binds(binding));
      if (!isUntouched || !before.some((old) => fitting.some((now) => haveOtherTypes(old, now)))) continue;
      const was = before.find((old) => !firstClash(context.base, examined, old, true));
      if (!was) continue;
      const problems = fitting.map((now) => problemWith(context, examined, was, now));
      const [problem] = problems;
      if (!problem || problems.includes(undefined)) continue;
      const { argument, parameter, isProven } = problem;
      const isEnforced =
        !use.unit.language.traits.keywordArguments &&
        !use.unit.language.traits.ignoresArguments?.(use.unit.path, "extra");
      const reason = !isProven
        ? "the argument may convert to the new type"
        : isEnforced
          ? undefined
          : "the language does not enforce declared types";
      yield {
        path: use.unit.path,
        span: argument,
        message: `\`${use.reference.name}\` now takes \`${parameter.typeText}\` for \`${parameter.name}\``,
        help: "pass a value of the new type",
        cause,
        doubt: doubt ?? unproven(reason),
        weight: isProven ? 0.9 : 0.6,
      };
    }
  },
});

/** Whether some argument of one call meets another written type. Evaluating the arguments may cost parses. */
function haveOtherTypes(...attempts: [Attempt, Attempt]): boolean {
  const [before, after] = attempts.map(({ binding }) =>
    [...binding.bound].sort(([a], [b]) => a.start - b.start).map(([, { typeText }]) => typeText),
  );
  return before?.join("\n") !== after?.join("\n");
}

function firstClash(
  graph: Graph,
  { use }: ExaminedCall,
  attempt: Attempt,
  inBase: boolean,
): [Argument, Parameter] | undefined {
  const { unit, reference } = (inBase && use.before) || use;
  return [...attempt.binding.bound].find(([argument, parameter]) => {
    const value = graph.evaluate(unit, reference.scope, argument.value);
    return (
      parameter.passing !== "rest" && clashes(graph, value, expectedBy(graph, attempt, parameter), unit.language.traits)
    );
  });
}

function problemWith(context: CodeContext, examined: ExaminedCall, was: Attempt, now: Attempt) {
  const { base, head } = context;
  const { use, call } = examined;
  const oldCall = use.before?.reference.call;
  const [clashing] = firstClash(head, examined, now, false) ?? [];
  for (const [argument, parameter] of now.binding.bound) {
    const oldArgument = oldCall?.arguments[call.arguments.indexOf(argument)];
    const old = oldArgument && was.binding.bound.get(oldArgument);
    if (!use.before || !oldArgument || !old?.typeText || !parameter.typeText || old.typeText === parameter.typeText)
      continue;
    // A function that is passed by name is reported where it is declared, by `mismatched-value`.
    if (
      convertsNothing(use.unit.language.traits) &&
      head.evaluate(use.unit, use.reference.scope, argument.value).kind === "declared"
    )
      continue;
    if (argument === clashing) return { argument, parameter, isProven: true };
    const given = {
      before: base.evaluate(use.before.unit, use.before.reference.scope, oldArgument.value),
      after: head.evaluate(use.unit, use.reference.scope, argument.value),
    };
    const expected = { before: expectedBy(base, was, old), after: expectedBy(head, now, parameter) };
    if (isPlainlyAnotherType(context, use, argument, given, expected)) return { argument, parameter, isProven: false };
  }
  return undefined;
}
