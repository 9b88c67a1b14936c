// Gives the accuracy figures of the docs, by replaying the public commits in ./commits. docs/replay.md defines them.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { averageFigures, replay } from "../../dist/index.js";
import { casesOf } from "./cases.js";
import { cloneOf, isolate, percent, stop } from "./clones.js";

const USAGE = "usage: npm run accuracy -- CLONES [--only LANGUAGE|REPOSITORY|ID]... [--verbose] [--json FILE]";
/** A finding this near to a line that the authors missed is taken to mean it. */
const NEAR_LINES = 3;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", multiple: true }, verbose: { type: "boolean" }, json: { type: "string" } },
});
const [clones] = positionals.length === 1 ? positionals : stop(USAGE);
const { refactors, misses } = casesOf(flags.only);
const repositories = [...new Set([...refactors, ...misses].map(({ repo }) => repo))];
const folders = new Map(repositories.map((repo) => [repo, cloneOf(clones, repo)]));
isolate();

/** Pairs each case of one repository with its replay. */
async function replayed(repo, all, options) {
  const cases = all.filter((each) => each.repo === repo);
  const { commits } = await replay({
    cwd: folders.get(repo),
    commits: cases.map(({ id, base, head, periphery }) => ({ base, head, periphery, seed: id })),
    onProgress: (progress) => process.stderr.isTTY && process.stderr.write(`${cases[progress.replayed].id}\x1b[K\r`),
    ...options,
  });
  return cases.map(({ periphery, ...labels }, index) => [labels, commits[index]]);
}

function runsOfRefactor([labels, { blocking, problem, figures, trials }]) {
  const whole = blocking.map(({ path, line, message }) => `blocks the real commit: ${path}:${line} ${message}`);
  return [
    { ...labels, scenario: "complete", problem, figures, notes: whole },
    ...trials.map(({ scenario, problem, figures, missed, strays }) => {
      const notes = [...missed.map((path) => `missed: ${path}`), ...strays.map((path) => `stray: ${path}`)];
      return { ...labels, scenario, problem, figures, notes };
    }),
  ];
}

function runOfMiss([{ missed, ...labels }, { blocking, problem }]) {
  const places = Object.entries(missed).flatMap(([path, lines]) => lines.map((line) => ({ path, line })));
  const slipped = places.filter(
    (place) => !blocking.some(({ path, line }) => path === place.path && Math.abs(line - place.line) <= NEAR_LINES),
  );
  const notes = slipped.map(({ path, line }) => `missed: ${path}:${line}`);
  return { ...labels, scenario: "real-miss", problem, figures: {}, caught: 1 - slipped.length / places.length, notes };
}

function summary(runs) {
  const shares = runs.flatMap(({ caught }) => caught ?? []);
  const caught = percent(
    shares.reduce((sum, share) => sum + share, 0),
    shares.length,
  );
  const failed = runs.filter(({ problem }) => problem).length;
  return { runs: runs.length, failed, ...averageFigures(runs), ...(caught === undefined ? {} : { caught }) };
}

const runs = [];
for (const repo of repositories) {
  const fresh = [
    ...(await replayed(repo, refactors, { withhold: true, failOn: "confirmed" })).flatMap(runsOfRefactor),
    ...(await replayed(repo, misses, { failOn: "suspected" })).map(runOfMiss),
  ];
  for (const { id, scenario, problem, notes } of fresh) {
    const lines = problem ? [`could not be checked: ${problem}`] : flags.verbose ? notes : [];
    if (lines.length > 0) console.log([`${id} ${scenario}`, ...lines].join("\n  "));
  }
  runs.push(...fresh);
}
const groups = [
  ...[...new Set(runs.map(({ language }) => language))].map((name) => [name, ({ language }) => language === name]),
  ["promax", ({ promax }) => promax !== undefined],
  ["all", () => true],
];
const table = Object.fromEntries(
  groups.filter(([, holds]) => runs.some(holds)).map(([name, holds]) => [name, summary(runs.filter(holds))]),
);
console.table(table);
if (flags.json) writeFileSync(flags.json, JSON.stringify({ table, runs }));
process.exitCode = table.all.failed > 0 ? 1 : 0;
