import { conflictsIn } from "../../base/conflicts.js";
import type { Span } from "../../base/text.js";
import { editAt } from "../../changes/symbols.js";
import { isInText } from "../../model/facts.js";
import type { SourceFile } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import { defineRule } from "../rule.js";

/** Character literals and escapes, which the facts do not list as strings, and then the brackets themselves. */
const BRACKET_OR_NOISE = /'(?:\\.|[^\\'\n])'|"(?:\\.|[^\\"\n])*"|\\.|[()[\]{}]/g;

/** Whether each kind of bracket opens as often as it closes, outside strings and comments. */
function isBalanced({ facts, lines: { text } }: SourceFile): boolean {
  // The quotes of a string stay, so the code is searched as one text, in which they pair up.
  let [code, at] = ["", 0];
  for (const { start, end } of [...facts.strings, ...facts.comments].sort((a, b) => a.start - b.start)) {
    if (start >= at) code += `${text.slice(at, start)}_`;
    at = Math.max(at, end);
  }
  const counts = new Map<string, number>();
  for (const [token] of (code + text.slice(at)).matchAll(BRACKET_OR_NOISE))
    counts.set(token, (counts.get(token) ?? 0) + 1);
  return ["()", "[]", "{}"].every(([open = "", close = ""]) => counts.get(open) === counts.get(close));
}

/** The first marker of a merge conflict. One in a string or a comment may be an example. */
function conflictIn({ facts, lines }: SourceFile): Span | undefined {
  return conflictsIn(lines.text)
    .flatMap(([opening]) => opening ?? [])
    .find(({ start }) => !isInText(facts, start));
}

export const brokenSyntax = defineRule({
  id: "broken-syntax",
  summary: "A file that parsed before the patch no longer does.",
  limits:
    "A grammar has gaps of its own, so it is confirmed only with unbalanced brackets or conflict markers. " +
    "Where a preprocessor is at work, other errors are passed over.",
  mend: "Close the bracket, or resolve the conflict.",
  example: `
@@ cart.ts
-export const due = gross(40);
+export const due = gross(40;`,
  *check({ patch, graph }) {
    for (const file of graph.files) {
      const twins = patch.fileAtHead(file.path) && graph.twinsOf(file);
      if (!twins) continue;
      const errors = file.facts.errors.toSorted((a, b) => a.start - b.start);
      const conflict = conflictIn(twins.before) ? undefined : conflictIn(file);
      if (!conflict && errors.length <= twins.before.facts.errors.length) continue;
      const [error] = [...errors.filter(({ start }) => twins.isWritten(start)), ...errors];
      const hasPreprocessor = file.language.traits.preprocessor === true;
      const branches = ({ lines }: SourceFile) =>
        hasPreprocessor ? lines.text.match(/^[ \t]*#[ \t]*(if|el|define)/gm)?.length : 0;
      const isUnbalanced = branches(file) === branches(twins.before) && isBalanced(twins.before) && !isBalanced(file);
      const span = conflict ?? error;
      if (!span || (!conflict && !isUnbalanced && (hasPreprocessor || twins.before.facts.errors.length > 0))) continue;
      yield {
        path: file.path,
        span,
        message: conflict
          ? "the file holds an unresolved merge conflict"
          : `the file no longer parses${isUnbalanced ? ": its brackets do not balance" : ""}`,
        help: "repair the syntax here",
        cause: editAt(file, span.start),
        doubt: unproven(conflict || isUnbalanced ? undefined : "our grammar may lack this syntax"),
        weight: 0.9,
      };
    }
  },
});
