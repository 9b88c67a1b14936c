import { isWritten } from "../changes/signals/edits.js";
import { chanceOf, grade, nearnessTo } from "../changes/signals/odds.js";
import { mayMeanTheSame, renamesLocal } from "../changes/signals/rewrite-meaning.js";
import { learnRewrites, type Rewrite, remnantsOf, spell } from "../changes/signals/rewrites.js";
import { excerpt, isWord } from "../changes/signals/tokens.js";
import { groupBy, unique } from "../model/collections.js";
import { extensionOf } from "../model/paths.js";
import type { Cause } from "../model/report.js";
import { isDistinctive, plural } from "../model/text.js";
import { type Context, defineRule, type Proposal } from "./rule.js";

/** Counts enter as logarithms. */
const WEIGHTS = {
  prior: -0.75,
  filesDone: 0.3,
  placesDone: 0.2,
  filesLeft: -0.45,
  filesLeftPastFifteen: -0.6,
  /** The old form stays in a file that the patch edited, so its author has seen it and let it be. */
  passedOver: -1.25,
  toNewName: 0.85,
  distinctive: 0.55,
  onlyAddsOrDrops: -0.25,
  nearness: 1.55,
  placesHere: 0.25,
};
const SUSPECTED = { chance: 0.8, places: 3, filesDonePerFileLeft: 3 };
const MIN_CHANCE = 0.1;

export const unfinishedMigration = defineRule({
  id: "unfinished-migration",
  summary: "The patch repeats a rewrite, and the old form remains elsewhere.",
  limits: "It learns rewrites within one line, up to ten tokens long, and matches them as text.",
  *check(context) {
    const best = new Map<string, Proposal>();
    for (const rewrite of learnRewrites(context)) {
      for (const [place, proposal] of proposalsFor(context, rewrite)) {
        const rank = (one: Proposal) => (one.weight ?? 0) + Number(!one.optional);
        const rival = best.get(place);
        if (!rival || rank(proposal) > rank(rival)) best.set(place, proposal);
      }
    }
    yield* best.values();
  },
});

function* proposalsFor(context: Context, rewrite: Rewrite): Generator<[place: string, Proposal]> {
  const { base, patch } = context;
  const { before, after, from, to, done } = rewrite;
  const [example] = done;
  const remnants = remnantsOf(rewrite, context)?.filter(({ path, line }) => !isWritten(patch, path, line));
  if (!example || !remnants) return;
  const byFile = groupBy(remnants, ({ path }) => path);
  const left = [...byFile].filter(([path]) => !patch.fileAtHead(path));
  if (left.length === 0) return;
  const donePaths = unique(done.map(({ file }) => file.path));
  const isLocal = renamesLocal(context, rewrite);
  if (isLocal && donePaths.length === 1) return;
  const [name, newName] = [spell(before, example.pair.before.text), spell(after, example.pair.after.text)];
  const became = `\`${excerpt(name)}\` ${newName ? `became \`${excerpt(newName)}\`` : "was dropped"}`;
  const cause: Cause = {
    kind: "rewrite",
    name,
    newName,
    path: example.file.path,
    line: example.pair.after.line,
    summary: became,
  };
  const measures = {
    prior: 1,
    filesDone: Math.log(donePaths.length),
    placesDone: Math.log(done.length),
    filesLeft: Math.log(left.length),
    filesLeftPastFifteen: Math.max(0, Math.log(left.length / 15)),
    passedOver: left.length < byFile.size,
    toNewName: to.some((token) => /^\w{3}/.test(token) && base.tree.search(token).length === 0),
    distinctive: before.some(isDistinctive),
    onlyAddsOrDrops: !from.some(isWord) || !to.some(isWord),
  };
  const isNearlyDone = !measures.passedOver && donePaths.length >= SUSPECTED.filesDonePerFileLeft * left.length;
  for (const [path, places] of left) {
    const weight = chanceOf(WEIGHTS, {
      ...measures,
      nearness: nearnessTo(donePaths, path),
      placesHere: Math.log(places.length),
    });
    if (weight < MIN_CHANCE) continue;
    const isAlike = donePaths.some((other) => extensionOf(other) === extensionOf(path));
    const isLikely = isAlike && done.length >= SUSPECTED.places && (weight >= SUSPECTED.chance || isNearlyDone);
    const isSuspected = isLikely && !isLocal;
    const alike = isSuspected ? places.filter((place) => mayMeanTheSame(context, rewrite, place)) : places.slice(0, 1);
    for (const { span, line } of alike) {
      yield [
        `${path}:${line}`,
        {
          path,
          span,
          message: `${became} in ${plural(done.length, "place")}; ${remnants.length} remain${remnants.length === 1 ? "s" : ""}`,
          help: "rewrite this one too, unless it is meant to differ",
          cause,
          ...grade(isSuspected, weight, "the old form may still be right here"),
          evidence: done
            .slice(0, 3)
            .map(({ file, pair }) => ({ path: file.path, line: pair.after.line, note: "rewritten" })),
        },
      ];
    }
  }
}
