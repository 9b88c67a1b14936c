import { roleAt } from "../../artifacts/names/mentions.js";
import { unique } from "../../base/collections.js";
import { contains, occurrences, type Span, wordsOf } from "../../base/text.js";
import { isSourcePath } from "../../languages/index.js";
import type { Reference } from "../../model/facts.js";
import type { SourceFile } from "../../semantics/source-file.js";
import { defineRule } from "../rule.js";
import { isNewlyWritten, proposeFor } from "./mention-search.js";

const UNTYPED = /\.[cm]?jsx?$/;
const LITERAL_REACH = 2000;

export const staleObjectKey = defineRule({
  id: "stale-object-key",
  summary: "A JavaScript file still reads a property that the patch took out of the only object literal that gave it.",
  limits:
    "The object is not followed, so the name must have two words and stand in no other source file. It is only suspected.",
  mend: "Stop reading the property, or give it again.",
  example: `
@@ chart.js
 const boxes = new Map();
 export function place(id, left) {
-  boxes.set(id, { left, label_x: left + 4 });
+  boxes.set(id, { left });
 }
 export const labelOf = (id) => boxes.get(id).label_x;`,
  *check(context) {
    const { base, head, patch } = context;
    for (const { basePath, headPath, diff } of patch.files) {
      if (basePath === undefined || headPath === undefined || !UNTYPED.test(headPath) || roleAt(headPath) !== "code")
        continue;
      const [before, after] = [base.file(basePath), head.file(headPath)];
      if (!before || !after) continue;
      const reads = after.facts.references.filter(isRead);
      for (const name of unique(reads.map((read) => read.name)).filter((each) => wordsOf(each).length > 1)) {
        const given = keysNamed(before, name).find(({ start }) => diff.hunkAtBase(before.lines.lineAt(start)));
        if (!given || keysNamed(after, name).length > 0 || isSetOtherwise(after, name)) continue;
        if (head.tree.search(name).some((path) => path !== headPath && (isSourcePath(path) || roleAt(path) !== "docs")))
          continue;
        const line = before.lines.lineAt(given.start);
        for (const read of reads.filter((each) => each.name === name)) {
          const place = { path: headPath, start: read.start, end: read.end, line: after.lines.lineAt(read.start) };
          if (isNewlyWritten(context, place) || head.resolve(after, read).kind === "declared") continue;
          yield proposeFor(
            place,
            { doubt: "the object may come from elsewhere" },
            {
              message: `no object in this file has \`${name}\` any more`,
              help: "stop reading it, or give it to the object again",
              cause: {
                kind: "removed",
                name,
                path: basePath,
                line,
                tree: "base",
                summary: `removed the property \`${name}\``,
              },
            },
          );
        }
      }
    }
  },
});

const isRead = ({ receiver, usage, call }: Reference): boolean => !!receiver && !usage && !call;

/** Where object literals give a key. The keys of a pattern are references on the value that it takes apart. */
function keysNamed(file: SourceFile, name: string): Span[] {
  const { text } = file.lines;
  return [...occurrences(text, name)].filter(({ start, end }) => {
    const isTaken = file.referencesAt(start).some((reference) => reference.name === name && isRead(reference));
    if (isTaken || file.facts.comments.some((comment) => contains(comment, start))) return false;
    const before = text.slice(Math.max(0, start - LITERAL_REACH), start);
    return (
      /^\s*[:,}]/.test(text.slice(end, end + 80)) &&
      "{,".includes(before.trimEnd().at(-1) ?? " ") &&
      openBracket(before) === "{"
    );
  });
}

function openBracket(text: string): string | undefined {
  const open: string[] = [];
  for (const [mark] of text.matchAll(/[()[\]{}]/g)) {
    if ("([{".includes(mark)) open.push(mark);
    else open.pop();
  }
  return open.at(-1);
}

const isSetOtherwise = (file: SourceFile, name: string): boolean =>
  file.referencesTo(name).some(({ usage, receiver }) => receiver && usage === "write") ||
  file.named(name).some(({ isMember }) => isMember) ||
  file.facts.strings.some((string) => file.lines.slice(string) === name);
