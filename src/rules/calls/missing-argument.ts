import { contains } from "../../base/text.js";
import { isRequired, type Parameter } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { fitsSignature } from "../../semantics/types/arguments.js";
import { defineRule } from "../rule.js";
import { examinedCalls } from "./calls.js";
import { impliedConstructions } from "./implied-constructions.js";
import { unfilledTemplates } from "./unfilled-templates.js";
import { unnamedConstructions } from "./unnamed-constructions.js";

const listOf = (parameters: readonly Parameter[]) =>
  parameters.map(({ name, typeText }) => `\`${name || typeText}\``).join(", ");

/** Whether the first thing that a function does with a parameter is to ask if it was given. */
function isGuarded({ file, declaration }: CodeSymbol, { name }: Parameter): boolean {
  const uses = file.referencesTo(name).filter(({ start }) => contains(declaration.extent, start));
  const first = uses.find(({ usage }) => usage !== "write");
  if (!first) return false;
  // An earlier line gives it a value.
  if (uses.some(({ start }) => file.lines.lineAt(start) < file.lines.lineAt(first.start))) return true;
  const [before, after] = [
    file.lines.slice({ start: first.start - 10, end: first.start }),
    file.lines.slice({ start: first.end, end: first.end + 20 }),
  ];
  return (
    /^\s*(\|\||\?|&&|[=!]==?\s*(undefined|null|void))/.test(after) ||
    (/(typeof |if \(!?)$/.test(before) && !/^[.[(]/.test(after))
  );
}

export const missingArgument = defineRule({
  id: "missing-argument",
  summary:
    "A call does not pass a parameter that its callee requires, or a field that a template for `str.format` gained.",
  details: [
    "In C++ it also follows a constructor to the calls that do not name its class: a member's initialiser, a member that no constructor lists, `emplace_back` and `return {…}`.",
  ],
  limits: "A call that spreads its arguments is listed as unchecked.",
  mend: "Pass the argument, or give the parameter a default.",
  example: `
@@ tax.py
-def gross(net):
+def gross(net, rate):
     return net * 1.2
@@ cart.py
 from tax import gross
 due = gross(40)`,
  *check(context) {
    yield* impliedConstructions(context);
    yield* unnamedConstructions(context);
    yield* unfilledTemplates(context);
    for (const { use, call, after, before, cause, doubt } of examinedCalls(context)) {
      const [{ match, parameters, symbol }] = after;
      const { file, reference } = use;
      const known = new Set(
        before.flatMap((old) => old.parameters.filter(({ optional }) => !optional).map(({ name }) => name)),
      );
      const unsure = match.unsure.filter(({ name }) => !known.has(name));
      if (fitsSignature(match) && before.length > 0 && unsure.length > 0 && !use.isWritten) {
        const reason = `the arguments of \`${reference.name}\` are spread, so ${listOf(unsure)} may be missing`;
        context.unchecked({ path: file.path, line: file.lines.lineAt(call.start), reason });
      }
      if (match.missing.length === 0 || match.extra.length > 0) continue;
      if (file.language.traits.ignoresArguments?.(file.path, "missing") && before.length === 0) continue;
      // Passed by position, the arguments fill from the left, so the gap shows at the end wherever it is.
      const added = parameters.filter((parameter) => !known.has(parameter.name) && isRequired(parameter));
      const lacking = listOf(before.length > 0 && added.length === match.missing.length ? added : match.missing);
      const isTolerated = file.language.traits.ignoresArguments?.(file.path, "missing");
      if (isTolerated && match.missing.every((parameter) => isGuarded(symbol, parameter))) continue;
      yield {
        path: file.path,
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
