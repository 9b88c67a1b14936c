import { docCommentsOf, documentedAt } from "../../artifacts/names/doc-parameters.js";
import { groupBy } from "../../base/collections.js";
import type { Span } from "../../base/text.js";
import type { Patch } from "../../changes/patch.js";
import { CERTAIN } from "../../model/certainty.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { defineRule } from "../rule.js";
import { proposeFor } from "./mention-search.js";

export const staleDocParameter = defineRule({
  id: "stale-doc-parameter",
  summary: "A doc comment describes a parameter that the patch renamed or removed.",
  details: [
    "It reads the parameter lists of Javadoc, JSDoc, Doxygen, Sphinx, rustdoc and the Google and NumPy styles.",
  ],
  limits: "A function that takes arbitrary keywords may still accept it, so there it is only suspected.",
  mend: "Rename the parameter in the comment, or remove its entry.",
  example: `
@@ tax.py
-def gross(net):
+def gross(amount):
     """:param net: the price before tax"""`,
  *check({ patch }) {
    for (const changes of groupBy(patch.symbols, ({ after }) => after).values()) {
      const { before, after, cause } = changes.find(({ kind }) => kind === "signature") ?? changes[0] ?? {};
      const [old, now] = [before?.declaration.parameters, after?.declaration.parameters];
      if (!after || !cause || !old || !now) continue;
      const takesAny = now.some(({ passing }) => passing === "keyword-rest");
      for (const [position, { name }] of old.entries()) {
        if (!/^\w+$/.test(name) || now.some((parameter) => parameter.name === name)) continue;
        const heir = old.length === now.length ? now[position] : undefined;
        // A pattern has no name of its own, so the docs may go on giving it one.
        if (heir?.name.endsWith("…}") || heir?.name.endsWith("…]")) continue;
        const isRenamed = heir?.typeText === old[position]?.typeText && !old.some((other) => other.name === heir?.name);
        for (const documented of documentedBy(after, name)) {
          if (isNowDeprecated(patch, after, documented)) continue;
          const newName = isRenamed && heir && documentedBy(after, heir.name).length === 0 ? heir.name : undefined;
          const certainty = takesAny ? { doubt: "the function takes arbitrary keywords" } : CERTAIN;
          yield proposeFor({ path: after.path, ...documented }, certainty, {
            message: `\`${after.qualifiedName}\` no longer has a parameter \`${name}\``,
            help: newName ? `document it as \`${newName}\`` : "remove its description",
            cause,
            replacement: takesAny ? undefined : newName,
          });
        }
      }
    }
  },
});

/** The parameters of a constructor are often described on its class. */
function documentedBy(symbol: CodeSymbol, name: string) {
  const { lines, facts } = symbol.file;
  const { owner } = symbol;
  const isBuiltBy = symbol.kind === "constructor" || symbol.name === "__init__";
  const isSole = owner?.members.filter((member) => member.name === symbol.name).length === 1;
  return [symbol, ...(owner && isBuiltBy && isSole ? [owner] : [])].flatMap(({ declaration }) =>
    documentedAt(lines, docCommentsOf(lines, facts.comments, declaration.extent), name),
  );
}

/** Who calls a parameter deprecated, in the lines that are indented under its entry, keeps that on purpose. */
function isNowDeprecated(patch: Patch, { file: { lines }, path }: CodeSymbol, { start }: Span): boolean {
  const first = lines.lineAt(start);
  const indentOf = (line: number) => lines.line(line).search(/\S/);
  for (let line = first + 1; line <= lines.count; line += 1) {
    if (indentOf(line) < 0) continue;
    if (indentOf(line) <= indentOf(first)) break;
    if (patch.wrote(path, line) && /deprecated/i.test(lines.line(line))) return true;
  }
  return false;
}
