// Measures how often the default brief cites a file of a task's gold patch, and checks every citation against git.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { brief as briefOn } from "../../dist/index.js";
import { borrowing, cloneOf, git, isolate, percent, rowsOf, stop } from "./clones.js";

const USAGE = "usage: node tests/benchmark/brief.js CLONES DATASET [--repository OWNER/NAME]... [--json FILE]";
const REPOSITORIES = ["sympy/sympy", "sphinx-doc/sphinx", "pytest-dev/pytest", "pydata/xarray", "pylint-dev/pylint"];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { repository: { type: "string", multiple: true, default: REPOSITORIES }, json: { type: "string" } },
});
const [clones, dataset] = positionals.length === 2 ? positionals : stop(USAGE);
isolate();

/** The brief sees the task's text and the files of its base commit, and nothing else. */
async function measure(folder, { instance_id: id, repo, base_commit: commit, problem_statement: task, patch }) {
  git(folder, ["update-ref", "--no-deref", "HEAD", commit]);
  const brief = await briefOn(task, { cwd: folder });
  const citations = brief.pairs.flatMap(({ answer }) => answer).flatMap((statement) => statement.citations);
  const files = [...new Set(citations.map(({ path }) => path))];
  const lines = new Map(files.map((path) => [path, git(folder, ["show", `${commit}:${path}`]).split("\n")]));
  const gold = [...patch.matchAll(/^diff --git a\/(\S+) /gm)].map(([, path]) => path);
  const invalid = citations.filter(({ path, line, holds }) => !holds || !lines.get(path)[line - 1]?.includes(holds));
  for (const { path, line, holds } of invalid) console.error(`${id}: ${path}:${line} does not hold ${holds}`);
  return { id, repo, commit, gold, files, citations: citations.length, invalid: invalid.length, brief };
}

function summary(results) {
  const sum = (count) => results.reduce((total, result) => total + count(result), 0);
  const share = (holds) => percent(results.filter(holds).length, results.length);
  return {
    tasks: results.length,
    citesGold: share(({ files, gold }) => files.some((path) => gold.includes(path))),
    goldFirst: share(({ files, gold }) => gold.includes(files[0])),
    meanFiles: Number((sum(({ files }) => files.length) / results.length).toFixed(1)),
    mostFiles: Math.max(...results.map(({ files }) => files.length)),
    citations: sum(({ citations }) => citations),
    invalid: sum(({ invalid }) => invalid),
  };
}

const tasks = rowsOf(dataset);
const byRepository = [];
for (const repository of flags.repository) {
  const own = tasks.filter(({ repo }) => repo === repository);
  if (own.length === 0) stop(`${dataset} has no task of ${repository}.`);
  const folder = borrowing(cloneOf(clones, repository));
  const results = [];
  for (const task of own) results.push(await measure(folder, task));
  byRepository.push([repository, results]);
}
const all = byRepository.flatMap(([, results]) => results);
console.table(Object.fromEntries([...byRepository, ["all", all]].map(([name, results]) => [name, summary(results)])));
if (flags.json) writeFileSync(flags.json, JSON.stringify(all));
