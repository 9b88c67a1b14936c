import { plural } from "../../base/text.js";
import { type Leftover, leftoversOf } from "../../changes/signals/migrations.js";
import { learnRewrites, type Rewrite, spell } from "../../changes/signals/rewrites.js";
import { excerpt } from "../../changes/signals/tokens.js";
import { defineRule } from "../rule.js";
import { grade } from "./grade.js";

const MAX_EVIDENCE = 3;

export const unfinishedMigration = defineRule({
  id: "unfinished-migration",
  summary: "The patch repeats a rewrite, and the old form remains elsewhere.",
  details: [
    "Each edited line is compared with its old self, token by token. Equal replacements form one rewrite, which keeps the context that they share (`log.`, or `checkout@` before a version). The rule then looks for the old form in the files that the patch left alone.",
    "",
    "A rewrite that was made at least 3 times is `suspected` in files of the same kind once three files were rewritten for each that remains, or as many as remain if the new form holds a name that the patch introduced. No more places may remain than were rewritten. In source it takes at least 10 places, and 5 for every 2 that remain, unless it follows the rename of a distinctive name. It is a hint if it got less far, if it only adds or drops something, or if the old form also survives in an edited file, whose author has seen it. A name that resolves to another declaration than in the edited places is passed over, as are local variables.",
    "",
    "A rewrite lies within one line and has at most 10 tokens on each side. An old form found in more than 150 files is ignored.",
  ],
  limits: "It learns rewrites within one line, up to ten tokens long, and matches them as text.",
  mend: "Make the same rewrite in the remaining places.",
  example: `
@@ ci/lint.yml
-- uses: actions/checkout@v3
+- uses: actions/checkout@v4
@@ ci/build.yml
-- uses: actions/checkout@v3
+- uses: actions/checkout@v4
@@ ci/docs.yml
-- uses: actions/checkout@v3
+- uses: actions/checkout@v4
@@ ci/publish.yml
 - uses: actions/checkout@v3`,
  learnsFromEdits: true,
  *check(context) {
    // One edit may be learned in a wide and a narrow form, so each line keeps only its best.
    const best = new Map<string, { rewrite: Rewrite; leftover: Leftover }>();
    for (const rewrite of learnRewrites(context)) {
      for (const leftover of leftoversOf(context, rewrite)) {
        const place = `${leftover.path}:${leftover.line}`;
        const rival = best.get(place)?.leftover;
        if (!rival || rankOf(leftover) > rankOf(rival)) best.set(place, { rewrite, leftover });
      }
    }
    for (const { rewrite, leftover } of best.values()) {
      const { before, after, done } = rewrite;
      const { path, span, progress, isLikely, remaining } = leftover;
      const [example] = done;
      if (!example) continue;
      const [name, newName] = [spell(before, example.pair.before.text), spell(after, example.pair.after.text)];
      const summary = `\`${excerpt(name)}\` ${newName ? `became \`${excerpt(newName)}\`` : "was dropped"}`;
      const shown = done.slice(0, MAX_EVIDENCE);
      yield {
        path,
        span,
        message: `${summary} in ${plural(done.length, "place")}; ${remaining} ${remaining === 1 ? "remains" : "remain"}`,
        help: "rewrite this one too, unless it is meant to differ",
        cause: { kind: "rewrite", name, newName, path: example.file.path, line: example.pair.after.line, summary },
        ...grade(isLikely, progress, "the old form may still be right here"),
        evidence: shown.map(({ file, pair }) => ({ path: file.path, line: pair.after.line, note: "rewritten" })),
      };
    }
  },
});

const rankOf = ({ isLikely, progress }: Leftover): number => Number(isLikely) + progress;
