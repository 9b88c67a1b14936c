import { plural } from "../../base/text.js";
import { changeTo, unproven } from "../causes.js";
import { defineRule } from "../rule.js";
import { unboundCalls } from "./calls.js";
import { forwardedKeywords } from "./forwarded-keywords.js";
import { unreadOptions } from "./unread-options.js";

export const extraArgument = defineRule({
  id: "extra-argument",
  summary: "A call passes an argument that its callee has no parameter for, by position or by name.",
  limits:
    "A callee that takes any arguments, or whose decorator may change them, is not confirmed. A keyword that is handed on through `**kwargs` is suspected, as is an option that a function now reads under another key.",
  mend: "Drop the argument, or pass it under the parameter's new name.",
  example: `
@@ tax.py
-def gross(net, rate):
+def gross(net):
     return net * 1.2
@@ cart.py
 from tax import gross
 due = gross(40, rate=1.1)`,
  *check(context) {
    for (const { use, call, after, before, cause, doubt } of unboundCalls(context)) {
      const [{ match, parameters, symbol }] = after;
      const { file, reference } = use;
      const isTolerated = file.language.traits.ignoresArguments?.(file.path, "extra");
      if (isTolerated && before.length === 0) continue;
      const common = {
        path: file.path,
        cause,
        weight: 0.9,
        doubt: doubt ?? unproven(isTolerated ? "the language ignores surplus arguments" : undefined),
      };
      const surplus = match.extra.filter(({ name }) => name === undefined);
      const olds = before[0]?.parameters ?? [];
      if (surplus.length > 0) {
        const positional = new Set(parameters.filter(({ passing }) => passing !== "keyword").map(({ name }) => name));
        const lost = olds.filter(({ name, passing }) => name && passing !== "keyword" && !positional.has(name));
        const [keywordOnly] = lost.filter(({ name }) => parameters.some((parameter) => parameter.name === name));
        const names = lost.map(({ name }) => `\`${name}\``).join(", ");
        yield {
          ...common,
          span: reference,
          message: `call to \`${reference.name}\` passes ${plural(surplus.length, "argument")} too many`,
          help: keywordOnly
            ? `pass \`${keywordOnly.name}\` by name`
            : lost.length === surplus.length
              ? `remove the argument for ${names}`
              : "match the new signature",
        };
      }
      for (const { name, start } of match.extra) {
        if (name === undefined) continue;
        const isTaken = parameters.some((parameter) => parameter.name === name);
        const heir =
          olds.length === parameters.length ? parameters[olds.findIndex((old) => old.name === name)] : undefined;
        const isRenamed =
          heir &&
          !isTaken &&
          !olds.some((old) => old.name === heir.name) &&
          !call.arguments.some((other) => other.name === heir.name);
        const span = { start, end: start + name.length };
        yield {
          ...common,
          span,
          message: isTaken
            ? `\`${reference.name}\` cannot take \`${name}\` by name here`
            : `\`${reference.name}\` has no parameter \`${name}\``,
          help: isRenamed ? `pass it as \`${heir.name}\`` : "remove the argument, or match the new signature",
          edit:
            isRenamed && changeTo(context, [symbol], ["signature"])?.isProved ? { span, text: heir.name } : undefined,
        };
      }
    }
    yield* [...forwardedKeywords(context), ...unreadOptions(context)];
  },
});
