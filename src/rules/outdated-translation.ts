import { causeOfEdit, type EditedFile, editsOf, isMaintained } from "../changes/signals/edits.js";
import { translationGroups } from "../changes/signals/relatives.js";
import { contentOf, namesIn } from "../changes/signals/tokens.js";
import { isDefined, unique } from "../model/collections.js";
import { type Lines, mentions, occurrences, type Span, wordsOf } from "../model/text.js";
import { defineRule } from "./rule.js";

/** What a translator leaves as it is: code in backticks, and the key of an entry. */
const VERBATIM = /`([^`]+)`|^\|?\s*["']?([A-Za-z_][\w.-]*)["']?\s*[:=|]/g;
const MAX_ANCHOR_LINES = 15;

export const outdatedTranslation = defineRule({
  id: "outdated-translation",
  summary: "At least half of the translations of a file were edited, and this one was not.",
  limits: "Translations are told by a locale in the path. An edit of prose alone gives only a hint.",
  *check(context) {
    const {
      head: { tree },
      patch,
    } = context;
    const edits = editsOf(context);
    for (const group of translationGroups(tree)) {
      const edited = group
        .map((path) => edits.at(path))
        .filter(isDefined)
        .filter(({ change }) => change.basePath);
      const [first] = edited;
      if (!first || edited.length * 2 < group.length || first.added.length + first.removed.length === 0) continue;
      const [before = "", after = ""] = [context.base.tree.text(first.change.basePath ?? ""), tree.text(first.path)];
      const lost = verbatimIn(first.removed).filter((term) => !mentions(after, term));
      const gained = verbatimIn(first.added).filter((term) => !mentions(before, term));
      for (const path of group) {
        const lines = patch.fileAtHead(path) || !isMaintained(tree, path) ? undefined : tree.lines(path);
        if (!lines) continue;
        const [kept, lacked] = [
          lost.find((term) => mentions(lines.text, term)),
          gained.find((term) => !mentions(lines.text, term)),
        ];
        const [place] = occurrences(lines.text, kept ?? "");
        const edit = kept ? `dropped \`${kept}\`` : lacked ? `gained \`${lacked}\`` : "was edited";
        yield {
          path,
          span: place ?? counterpartIn(lines, first, tree.lines(first.path)),
          message: `\`${first.path}\` ${edit}, and this translation did not follow (${edited.length} of ${group.length} edited)`,
          help: "carry the edit over",
          cause: causeOfEdit(first.change),
          ...(kept || lacked
            ? { doubt: { gate: "contract", reason: "translations may be updated apart" } }
            : { optional: true }),
          weight: kept || lacked ? 0.9 : 0.5,
        };
      }
    }
  },
});

function verbatimIn(lines: readonly { text: string }[]): string[] {
  const marked = lines.flatMap(({ text }) =>
    [...text.matchAll(VERBATIM)].flatMap(([, code, key]) =>
      code ? namesIn(code) : key && !/^[A-Z][a-z]+$/.test(key) ? [key] : [],
    ),
  );
  const compound = lines
    .flatMap(({ text }) => namesIn(text))
    .filter((name) => wordsOf(name).length > 1 && /^[a-z]|_/.test(name));
  return unique([...marked, ...compound]);
}

/** The nearest name above the edit that stands in the translation too, or else the same line. */
function counterpartIn(translation: Lines, { change }: EditedFile, edited: Lines | undefined): Span {
  const start = change.diff.hunks[0]?.headStart ?? 1;
  for (let line = start; edited && line >= Math.max(1, start - MAX_ANCHOR_LINES); line -= 1) {
    for (const term of verbatimIn([{ text: edited.line(line).trim() }])) {
      const [place, ...others] = occurrences(translation.text, term);
      if (place && others.length === 0) return place;
    }
  }
  return contentOf(translation, Math.min(start, translation.count));
}
