import { binds } from "../graph/binding.js";
import type { Parameter } from "../model/facts.js";
import { defineCodeRule } from "./rule.js";
import { examinedCalls } from "./support/calls.js";

const listOf = (parameters: readonly Parameter[]) =>
  parameters.map(({ name, typeText }) => `\`${name || typeText}\``).join(", ");

export const missingArgument = defineCodeRule({
  id: "missing-argument",
  summary: "A call does not pass a parameter that its callee requires.",
  limits: "A call that spreads its arguments is listed as unchecked.",
  *check(context) {
    for (const { use, call, after, before, cause, doubt } of examinedCalls(context)) {
      const [{ binding, parameters }] = after;
      const { unit, reference } = use;
      const known = new Set(
        before.flatMap((old) => old.parameters.filter(({ optional }) => !optional).map(({ name }) => name)),
      );
      const unsure = binding.unsure.filter(({ name }) => !known.has(name));
      if (binds(binding) && before.length > 0 && unsure.length > 0 && !use.isWritten) {
        const reason = `the arguments of \`${reference.name}\` are spread, so ${listOf(unsure)} may be missing`;
        context.unchecked({ path: unit.path, line: unit.lines.lineAt(call.start), reason });
      }
      if (binding.missing.length === 0 || binding.extra.length > 0) continue;
      if (unit.language.traits.ignoresArguments?.(unit.path, "missing") && before.length === 0) continue;
      // Passed by position, the arguments fill from the left, so the gap shows at the end wherever it is.
      const added = parameters.filter(
        ({ name, optional, passing }) => !known.has(name) && !optional && !passing?.endsWith("rest"),
      );
      const lacking = listOf(before.length > 0 && added.length === binding.missing.length ? added : binding.missing);
      const isTolerated = unit.language.traits.ignoresArguments?.(unit.path, "missing");
      yield {
        path: unit.path,
        span: reference,
        message: `call to \`${reference.name}\` does not pass ${lacking}`,
        help: `pass ${lacking} here`,
        cause,
        doubt:
          doubt ??
          (isTolerated ? { gate: "contract", reason: "the language lets a call pass fewer arguments" } : undefined),
        weight: 0.9,
      };
    }
  },
});
