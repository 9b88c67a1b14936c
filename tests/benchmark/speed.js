// Compares a cold check of a one-function rename with parsing a whole repository, in one run.
// usage: node tests/benchmark/speed.js [REPOSITORY FILE OLD_NAME]
// With no arguments it writes a repository of 2,000 Python files. A given repository is cloned, never edited.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const FILES = 2000;
const ROUNDS = 5;
const scratch = mkdtempSync(join(tmpdir(), "leftout-benchmark-"));
const root = join(scratch, "repository");
const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", ...args], {
    cwd,
    stdio: "pipe",
  });

function generate() {
  const method = (file, index) => `    def step_${index}(self, items, limit=${index}):
        """Keeps the items of group ${file} that are below a limit."""
        kept = [item for item in items if item.weight < limit and item.group == ${file}]
        self.totals["step_${index}"] = sum(item.weight for item in kept) / max(len(kept), 1)
        return sorted(kept, key=lambda item: (item.weight, item.name))
`;
  mkdirSync(join(root, "app"), { recursive: true });
  writeFileSync(join(root, "app", "__init__.py"), "");
  for (let file = 0; file < FILES; file += 1) {
    const other = Math.floor(file / 5);
    const methods = Array.from({ length: 24 }, (_, index) => method(file, index)).join("\n");
    const header = `from app.part_${other} import helper_${other}\n\n\ndef helper_${file}(value):\n    return helper_${other}(value) + ${file}\n`;
    writeFileSync(join(root, "app", `part_${file}.py`), `${header}\n\nclass Part${file}:\n${methods}`);
  }
  git(root, "init", "--quiet");
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--message=start");
}

/** Runs Node with an empty cache, and gives the wall time and the peak memory. */
function measure(args) {
  const report = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const env = { ...process.env, XDG_CACHE_HOME: mkdtempSync(join(scratch, "cache-")) };
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, ["--import", report, ...args], {
    env,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  return {
    ms: performance.now() - start,
    megabytes: Number(stderr.trim().split("\n").at(-1)) / 1024,
    output: JSON.parse(stdout),
  };
}

const [given, file = "app/part_7.py", name = "helper_7"] = process.argv.slice(2);
if (given) git(process.cwd(), "clone", "--quiet", "--shared", given, root);
else generate();
const source = readFileSync(join(root, file), "utf8");
writeFileSync(join(root, file), source.replace(new RegExp(`\\b${name}\\b`), `${name}_renamed`));

const inProject = (path) => new URL(`../../${path}`, import.meta.url);
const parseAll = `const { Workspace } = await import(${JSON.stringify(inProject("dist/index.js").href)});
const graph = await new Workspace(${JSON.stringify(root)}).graph();
console.log(graph.tree.paths.filter((path) => path.endsWith("${extname(file)}") && graph.unit(path)).length);`;
const median = (runs) => runs.sort((a, b) => a.ms - b.ms)[runs.length >> 1];
const check = median(
  Array.from({ length: ROUNDS }, () =>
    measure([fileURLToPath(inProject("bin/leftout.js")), "check", "-C", root, "--format", "json"]),
  ),
);
const all = measure(["--input-type=module", "-e", parseAll]);
rmSync(scratch, { recursive: true });

const row = ({ ms, megabytes }, parsed) => ({ "files parsed": parsed, ms: Math.round(ms), MB: Math.round(megabytes) });
console.table({ "cold check": row(check, check.output.stats.filesParsed), "parse everything": row(all, all.output) });
console.log(
  `${check.output.findings.length} findings; time ratio ${(check.ms / all.ms).toFixed(3)}, memory ratio ${(check.megabytes / all.megabytes).toFixed(3)}`,
);
