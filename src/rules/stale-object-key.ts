import { roleAt } from "../artifacts/names/mentions.js";
import type { Unit } from "../graph/unit.js";
import { isSourcePath } from "../languages/index.js";
import { unique } from "../model/collections.js";
import type { Reference } from "../model/facts.js";
import { contains, occurrences, type Span, wordsOf } from "../model/text.js";
import { defineRule } from "./rule.js";
import { isNewlyWritten, proposeFor } from "./support/mention-search.js";

const UNTYPED = /\.[cm]?jsx?$/;
const LITERAL_REACH = 2000;

export const staleObjectKey = defineRule({
  id: "stale-object-key",
  summary: "A JavaScript file still reads a property that the patch took out of the only object literal that gave it.",
  limits:
    "The object is not followed, so the name must have two words and stand in no other source file. It is only suspected.",
  *check(context) {
    const { base, head, patch } = context;
    for (const { basePath, headPath, diff } of patch.files) {
      if (basePath === undefined || headPath === undefined || !UNTYPED.test(headPath) || roleAt(headPath) !== "code")
        continue;
      const [before, after] = [base.unit(basePath), head.unit(headPath)];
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
function keysNamed(unit: Unit, name: string): Span[] {
  const { text } = unit.lines;
  return [...occurrences(text, name)].filter(({ start, end }) => {
    const isTaken = unit.referencesTo(name).some((reference) => reference.start === start && isRead(reference));
    if (isTaken || unit.facts.comments.some((comment) => contains(comment, start))) return false;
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

const isSetOtherwise = (unit: Unit, name: string): boolean =>
  unit.referencesTo(name).some(({ usage, receiver }) => receiver && usage === "write") ||
  unit.named(name).some(({ isMember }) => isMember) ||
  unit.facts.strings.some((string) => unit.lines.slice(string) === name);
