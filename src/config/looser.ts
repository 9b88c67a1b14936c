/** The ways in which one config lets more through than another. */

import { type Config, FILE_ROLES, LEVELS, THRESHOLDS } from "./config.js";
import { isException } from "./globs.js";
import type { KeyPath } from "./validate.js";

export interface LooserSetting {
  /** Where it is set, or would be, in the later config. */
  key: KeyPath;
  message: string;
}

export function* looserSettings(before: Config, after: Config): Generator<LooserSetting> {
  if (THRESHOLDS.indexOf(after.failOn) > THRESHOLDS.indexOf(before.failOn)) {
    yield lowered(["failOn"], before.failOn, after.failOn);
  }
  yield* globChanges(["ignore"], before.ignore, after.ignore, "widens");
  yield* globChanges(["history"], before.history, after.history, "widens");
  for (const role of FILE_ROLES) {
    // Rules ask most of code and configs.
    const loosens = role === "code" || role === "config" ? "narrows" : "widens";
    yield* globChanges(["roles", role], before.roles[role], after.roles[role], loosens);
  }
  for (const [id, level = "confirmed"] of Object.entries(after.rules)) {
    const earlier = before.rules[id] ?? "confirmed";
    if (LEVELS.indexOf(level) > LEVELS.indexOf(earlier)) yield lowered(["rules", id], earlier, level);
  }
  for (const { when, change } of before.couplings) {
    if (after.couplings.some((kept) => kept.when === when && kept.change === change)) continue;
    yield { key: ["couplings"], message: `drops the coupling of \`${when}\` to \`${change}\`` };
  }
  const numbers: [KeyPath, number, number][] = [
    ...(Object.keys(after.limits) as (keyof Config["limits"])[]).map((name): [KeyPath, number, number] => [
      ["limits", name],
      before.limits[name],
      after.limits[name],
    ]),
    [["historyCommits"], before.historyCommits, after.historyCommits],
    [["agent", "maxBlocks"], before.agent.maxBlocks, after.agent.maxBlocks],
  ];
  for (const [key, from, to] of numbers) if (to < from) yield lowered(key, from, to);
}

const lowered = (key: KeyPath, from: string | number, to: string | number): LooserSetting => ({
  key,
  message: `lowers \`${key.join(".")}\` from ${from} to ${to}`,
});

function* globChanges(
  key: KeyPath,
  before: readonly string[],
  after: readonly string[],
  loosens: "widens" | "narrows",
): Generator<LooserSetting> {
  const addingLoosens = (glob: string) => isException(glob) === (loosens === "narrows");
  for (const [index, glob] of after.entries()) {
    if (before.includes(glob) || !addingLoosens(glob)) continue;
    yield { key: [...key, index], message: `adds \`${glob}\` to \`${key.join(".")}\`` };
  }
  for (const glob of before) {
    if (!after.includes(glob) && !addingLoosens(glob))
      yield { key, message: `drops \`${glob}\` from \`${key.join(".")}\`` };
  }
}
