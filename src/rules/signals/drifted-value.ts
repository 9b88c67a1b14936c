import { contains, isDistinctive, type Lines, mentions, occurrences, type Span } from "../../base/text.js";
import { isOpenToSignals } from "../../changes/signals/edits.js";
import { excerpt, looksLikeComment } from "../../changes/signals/tokens.js";
import { spellingsOf, type ValueChange, valueChanges } from "../../changes/signals/values.js";
import { roleOf } from "../../config/roles.js";
import { isSourcePath } from "../../languages/index.js";
import { type Context, defineRule } from "../rule.js";

/** How many lines below a name its default may be stated. */
const DESCRIPTION_LINES = 3;
const ASSERTION = /assert|expect|require\.|verify|should/i;
const DEFAULT = /default/i;

export const driftedValue = defineRule({
  id: "drifted-value",
  summary: "A constant or default changed, and a doc, comment, config or assertion still gives it the old value.",
  details: [
    "When the literal value of a constant, field, parameter default or command-line default changes, the rule looks for the old value after the name, on its line or in a statement of the default just below. It reads docs, configs, comments and test assertions, and matches `MAX_RETRIES` as `max_retries`, `max-retries` and `maxRetries` too. A plain name such as `timeout` counts only in a file that also names its function or type.",
    "",
    "Findings are `suspected`. Code that passes the old value is taken to mean it. A value in other units or another format is not found.",
  ],
  limits: "The value must be one literal, written the same way, and stand beside the name.",
  mend: "Write the new value, or refer to the constant by name.",
  example: `
@@ queue.py
-QUEUE_DEPTH = 1024
+QUEUE_DEPTH = 2048
@@ README.md
 \`QUEUE_DEPTH\` is 1024 by default.`,
  *check(context) {
    const { tree } = context.head;
    for (const change of valueChanges(context)) {
      const { name, owner, before, after, cause } = change;
      for (const spelling of spellingsOf(name)) {
        for (const path of tree.searchIn(tree.search(spelling), before)) {
          const lines = isOpenToSignals(tree, path) ? tree.lines(path) : undefined;
          const isAboutIt = isDistinctive(name) || name.startsWith("--") || path === cause.path;
          if (!lines || !(isAboutIt || (owner && mentions(lines.text, owner)))) continue;
          for (const named of occurrences(lines.text, spelling)) {
            const span = oldValueAfter(lines, named, change);
            if (!span || !statesValue(context, path, lines, span, before)) continue;
            yield {
              path,
              span,
              message: `\`${name}\` is now \`${excerpt(after)}\`, and this still gives \`${excerpt(before)}\``,
              help: "give the new value, unless the old one is meant",
              cause,
              doubt: { gate: "contract", reason: "the old value may be chosen here on purpose" },
              weight: 0.75,
            };
          }
        }
      }
    }
  },
});

/** The old value on the line of a name, or in a statement of the default just below it. */
function oldValueAfter(lines: Lines, named: Span, { before, after }: ValueChange): Span | undefined {
  const first = lines.lineAt(named.start);
  for (let line = first; line <= first + DESCRIPTION_LINES; line += 1) {
    const [text, { start }] = [lines.line(line), lines.spanOf(line)];
    // Another entry's default is not this one's.
    if (line > first && /^\s*(\||#+ |[-*] |--\w|(?!default)[\w.-]+(\s*\(.*\))?\s*[:=])/i.test(text)) return undefined;
    if (line > first && !DEFAULT.test(text)) continue;
    const isWhole = (span: Span) =>
      !/\d[.-]$/.test(text.slice(0, span.start)) && !/^.?\.\d/.test(text.slice(span.end - 1));
    // Only an assertion gives the value before the name.
    const isPlaced = (span: Span) => start + span.start >= named.end || ASSERTION.test(text.slice(0, span.start));
    const old = [...occurrences(text, before)].filter(isWhole).find(isPlaced);
    const fresh = [...occurrences(text, after)].find(isWhole);
    if (old && (!fresh || contains(old, fresh.start))) return { start: start + old.start, end: start + old.end };
    if (line > first) return undefined;
  }
  return undefined;
}

/** Code that passes the old value has chosen it. Only a comment or an assertion says what the value is. */
function statesValue({ head, patch }: Context, path: string, lines: Lines, span: Span, value: string): boolean {
  const line = lines.lineAt(span.start);
  const text = lines.line(line);
  // A bound on a version stays what it was.
  if (patch.wrote(path, line) || /[<>]=\s*$/.test(lines.slice({ ...lines.spanOf(line), end: span.start })))
    return false;
  const isPlainWord = /^[a-z]+$/.test(value) && !/["'`=:]\s*$/.test(lines.text.slice(span.start - 2, span.start));
  if (isPlainWord && !DEFAULT.test(text) && roleOf(path, isSourcePath(path)) === "docs" && !text.includes("|"))
    return false;
  if (
    /^(true|false|0|1)$/i.test(value) &&
    !DEFAULT.test(text) &&
    !text.trimStart().startsWith("|") &&
    !isSourcePath(path)
  )
    return false;
  if (!isSourcePath(path) || looksLikeComment(text)) return true;
  if (roleOf(path, true) !== "code" && ASSERTION.test(text)) return true;
  return head.file(path)?.facts.comments.some((comment) => contains(comment, span.start)) ?? false;
}
