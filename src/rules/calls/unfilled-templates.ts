/** The calls that fill in a named template, and do not give a field that it gained. */

import { newTemplateFields } from "../../changes/differences.js";
import { receiverOf } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { changeTo, unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

export function* unfilledTemplates(context: Context): Iterable<Proposal> {
  for (const { file, reference } of context.graph.uses) {
    const { name, call, receiver, lenient } = reference;
    if (!call || name !== file.language.traits.fillsTemplate || receiver?.kind !== "reference") continue;
    const template = receiverOf(file.facts, reference);
    const meant = symbolsOf(template && context.head.resolve(file, template));
    const { before, after, cause } = changeTo(context, meant, ["edited"]) ?? {};
    if (!before || !after || !cause) continue;
    const given = new Set(call.arguments.map((argument) => argument.name));
    const lacking = newTemplateFields(before, after).filter((field) => !given.has(field));
    if (lacking.length === 0) continue;
    const fields = lacking.map((field) => `\`${field}\``).join(", ");
    if (call.arguments.some(({ spread }) => spread === "keyword")) {
      const reason = `the arguments that fill in \`${after.name}\` are spread, so ${fields} may be missing`;
      context.unchecked({ path: file.path, line: file.lines.lineAt(call.start), reason });
      continue;
    }
    yield {
      path: file.path,
      span: reference,
      message: `this fills in \`${after.name}\` without ${fields}`,
      help: `pass ${fields} here`,
      cause,
      doubt: unproven(
        lenient || meant.length > 1 ? "it may be given another template, or be meant to fail" : undefined,
      ),
      weight: 0.9,
    };
  }
}
