// Measures checks beside their floor, and beside other tools, in one run. docs/speed.md explains the rows.
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { measure, medians } from "./measure.js";
import { chooseFunction, filesOf, git, grow, plantUses, rename, sourcesOf, startTree, undoEdits } from "./trees.js";

const PARTS = ["rename", "patch", "huge"];
const USAGE = `usage: npm run bench -- [REPOSITORY] [--name FUNCTION] [--only ${PARTS.join("|")}] [--rounds N]
                        [--codegraph PROGRAM] [--pyright PROGRAM] [--keep]`;
const [HUGE_FILES, PATCH_FILES, USING_FILES] = [100_000, 250, 2000];

const text = { type: "string" };
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { name: text, only: text, rounds: text, codegraph: text, pyright: text, keep: { type: "boolean" } },
});
const rounds = Number(options.rounds ?? 7);
if (positionals.length > 1 || !(Number.isInteger(rounds) && rounds > 0) || !PARTS.includes(options.only ?? "rename")) {
  console.error(USAGE);
  process.exit(2);
}
const longRounds = Math.min(rounds, 3);
/** npm runs a script in the project's folder, wherever it was typed. */
const asTyped = (path) => resolve(process.env.INIT_CWD ?? ".", path);
const inProject = (path) => new URL(`../../${path}`, import.meta.url);

const scratch = mkdtempSync(join(tmpdir(), "leftout-benchmark-"));
const root = join(scratch, "repository");
const [figures, targets] = [{}, {}];

const run = (command, env) => measure(command, { cwd: root, scratch, env });

/** It leaves the cache filled for `again`. */
function cold() {
  rmSync(join(scratch, "cache"), { recursive: true, force: true });
  return again();
}

function again() {
  const command = [process.execPath, fileURLToPath(inProject("bin/leftout.js")), "check", "--format", "json"];
  return run(command, { XDG_CACHE_HOME: join(scratch, "cache") });
}

const floor = (name) => run(["bash", "-c", '"$0" -e 0; git status; git grep -nw "$1"', process.execPath, name]);

/** Git reads a file whole for as long as its time is too close to the index's. */
function settle() {
  run(["sleep", "1.1"]);
  git(root, "status");
}

function record(results) {
  for (const [label, { cpu, wall, megabytes }] of Object.entries(results))
    figures[label] = { "CPU ms": Math.round(cpu), "wall ms": Math.round(wall), MB: Math.round(megabytes) };
  return Object.values(results);
}

function aim(label, value, relation, limit) {
  const holds = relation === "at most" ? value <= limit : value >= limit;
  targets[label] = { measured: Number(value.toPrecision(3)), needed: `${relation} ${limit}`, holds };
}

const confirmedIn = ({ output }) => JSON.parse(output).findings.filter(({ status }) => status === "confirmed");

/** A quick answer counts only if it is the right one. */
function requireRename(first, ...others) {
  if (confirmedIn(first).length === 0) throw new Error("The check missed the rename.");
  if (others.some(({ output }) => output !== first.output)) throw new Error("The cache changed the report.");
}

function parseEverything() {
  const script = `const { Workspace } = await import(${JSON.stringify(inProject("dist/index.js").href)});
    const graph = await new Workspace(".", { cache: false }).graph();
    for (const path of graph.tree.paths) graph.unit(path);`;
  return run([process.execPath, "--input-type=module", "-e", script]);
}

function benchRename(chosen) {
  rename(root, chosen);
  settle();
  const jobs = { floor: () => floor(chosen.name), "rename, empty cache": cold, "rename, second run": again };
  const [least, first, second] = record(medians(rounds, jobs));
  requireRename(first, second);
  aim("rename, empty cache: CPU / floor", first.cpu / least.cpu, "at most", 3);
  aim("rename, empty cache: MB", first.megabytes, "at most", 200);
  aim("rename, second run: CPU / floor", second.cpu / least.cpu, "at most", 2);
  const [everything] = record({ "parsing every file": parseEverything() });
  aim("rename, empty cache: CPU / parsing every file", first.cpu / everything.cpu, "at most", 0.1);
  for (const [peer, args] of Object.entries({ pyright: [], codegraph: ["init"] })) {
    if (!options[peer]) continue;
    const program = options[peer].includes("/") ? asTyped(options[peer]) : options[peer];
    const [result] = record({ [peer]: run([program, ...args], { DO_NOT_TRACK: "1", CODEGRAPH_TELEMETRY: "0" }) });
    aim(`${peer}: CPU / ours with an empty cache`, result.cpu / first.cpu, "at least", 50);
    git(root, "clean", "-dfxq");
  }
  undoEdits(root);
}

function benchPatch() {
  const start = git(root, "rev-parse", "HEAD").trim();
  const { shared, separate } = plantUses(root, PATCH_FILES, USING_FILES);
  const edits = {
    [`patch of ${PATCH_FILES / 10} files`]: separate.filter((_, at) => at % 10 === 0),
    [`patch of ${PATCH_FILES} files`]: separate,
    [`name used in ${USING_FILES} files`]: [shared],
  };
  const [small, large] = Object.entries(edits).map(([label, functions], index) => {
    for (const planted of functions) rename(root, planted);
    settle();
    const [result] = record(medians(longRounds, { [label]: cold }));
    undoEdits(root);
    if (index === 0) return result;
    const found = new Set(confirmedIn(result).map(({ path, message }) => `${path} ${/\w+_helper\w*/.exec(message)}`));
    const uses = functions.flatMap(({ name, users }) => users.map((path) => `${path} ${name}`));
    aim(`${label}: cores busy`, result.cpu / result.wall, "at least", 1.5);
    aim(`${label}: MB`, result.megabytes, "at most", 1024);
    aim(`${label}: uses missed`, uses.filter((use) => !found.has(use)).length, "at most", 0);
    return result;
  });
  aim("ten times the patch: wall time", large.wall / small.wall, "at most", 12);
  git(root, "reset", "--quiet", "--hard", start);
}

function benchHuge(chosen) {
  const originals = filesOf(root);
  const sizes = [HUGE_FILES / 10, HUGE_FILES].filter((total) => total >= originals.length);
  const results = sizes.map((total) => {
    grow(root, originals, total, chosen.name);
    rename(root, chosen);
    settle();
    const jobs = {
      [`${total} files: floor`]: () => floor(chosen.name),
      [`${total} files: empty cache`]: cold,
      [`${total} files: second run`]: again,
    };
    const [least, first, second] = record(medians(longRounds, jobs));
    requireRename(first, second);
    if (!(options.keep && total === HUGE_FILES)) undoEdits(root);
    return { least, first };
  });
  const [huge, tenth] = results.reverse();
  if (!huge) return;
  aim(`${HUGE_FILES} files, empty cache: CPU / floor`, huge.first.cpu / huge.least.cpu, "at most", 3);
  aim(`${HUGE_FILES} files, empty cache: MB`, huge.first.megabytes, "at most", 500);
  if (tenth) aim("ten times the files: wall time", huge.first.wall / tenth.first.wall, "at most", 12);
}

try {
  startTree(root, positionals[0] && asTyped(positionals[0]));
  const chosen = chooseFunction(root, options.name);
  console.log(
    `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}, ${git(root, "version").trim()}`,
  );
  console.log(
    `${filesOf(root).length} files, ${sourcesOf(root).length} of them source; renaming ${chosen.name} in ${chosen.path}`,
  );
  for (const [part, bench] of Object.entries({ rename: benchRename, patch: benchPatch, huge: benchHuge })) {
    if ((options.only ?? part) !== part) continue;
    console.error(`Measuring: ${part}`);
    bench(chosen);
  }
} finally {
  console.table(figures);
  console.table(targets);
  if (options.keep) console.log(`Kept ${root}`);
  else rmSync(scratch, { recursive: true, force: true });
}
