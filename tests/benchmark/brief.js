// Measures how often the default brief cites a file of a task's gold patch, and checks every citation against git.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { borrowing, cloneOf, git, percent, rowsOf, scratchFolder, stop } from "./clones.js";

const USAGE = "usage: node tests/benchmark/brief.js CLONES DATASET [--repository OWNER/NAME]... [--json FILE]";
const BIN = fileURLToPath(new URL("../../bin/leftout.js", import.meta.url));
const REPOSITORIES = ["sympy/sympy", "sphinx-doc/sphinx", "pytest-dev/pytest", "pydata/xarray", "pylint-dev/pylint"];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { repository: { type: "string", multiple: true, default: REPOSITORIES }, json: { type: "string" } },
});
const [clones, dataset] = positionals.length === 2 ? positionals : stop(USAGE);
const env = { ...process.env, XDG_CACHE_HOME: scratchFolder() };

/** The brief sees the task's text and the files of its base commit, and nothing else. */
function measure(folder, { instance_id: id, repo, base_commit: commit, problem_statement: input, patch }) {
  git(folder, ["update-ref", "--no-deref", "HEAD", commit]);
  const args = [BIN, "brief", "-C", folder, "--task", "-", "--format", "json"];
  const brief = JSON.parse(execFileSync(process.execPath, args, { input, env, encoding: "utf8" }));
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
const byRepository = flags.repository.map((repository) => {
  const own = tasks.filter(({ repo }) => repo === repository);
  if (own.length === 0) stop(`${dataset} has no task of ${repository}.`);
  const folder = borrowing(cloneOf(clones, repository));
  return [repository, own.map((task) => measure(folder, task))];
});
const all = byRepository.flatMap(([, results]) => results);
console.table(Object.fromEntries([...byRepository, ["all", all]].map(([name, results]) => [name, summary(results)])));
if (flags.json) writeFileSync(flags.json, JSON.stringify(all));
