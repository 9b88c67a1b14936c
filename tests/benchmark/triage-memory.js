// Triages a made-up OpenHands output.jsonl of 200 MB and one of 2 GB, and prints the peak memory of each.
// Usage: node tests/benchmark/triage-memory.js [MEGABYTES...]
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const BIN = fileURLToPath(new URL("../../bin/leftout.js", import.meta.url));
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
const STEPS = 100;
const PATCH = "--- a/tax.py\n+++ b/tax.py\n@@ -1,2 +1,2 @@\n-def total(net):\n+def gross(net):\n     return net\n";

const scratch = mkdtempSync(join(tmpdir(), "leftout-memory-"));
const shop = join(scratch, "repos", "acme__shop");
mkdirSync(shop, { recursive: true });
writeFileSync(join(shop, "tax.py"), "def total(net):\n    return net\n");
writeFileSync(join(shop, "cart.py"), "import tax\n\ndue = tax.total(1)\n");
const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
for (const step of ["init --initial-branch=main", "add .", "commit --message=shop"])
  execFileSync("git", [...identity, ...step.split(" ")], { cwd: shop });

// About 2 MB a row, as in a real run of 100 steps.
const history = Array.from({ length: STEPS }, (_, id) => [
  { id, action: "run", args: { command: id % 10 === 0 ? "grep -rn total ." : "cat cart.py" } },
  { cause: id, observation: "run", content: "./cart.py:3:due = tax.total(1)\n".repeat(625) },
]).flat();

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [200, 2000];
const file = join(scratch, "output.jsonl");
writeFileSync(file, "");
let [rows, firstPeak] = [0, 0];
try {
  for (const megabytes of sizes) {
    for (; statSync(file).size < megabytes * 1e6; rows += 1) {
      const instance = { repo: "acme/shop", base_commit: "main", problem_statement: "Rename it." };
      const row = { instance_id: `acme__shop-${rows}`, instance, test_result: { git_patch: PATCH }, history };
      appendFileSync(file, `${JSON.stringify(row)}\n`);
    }
    const out = join(scratch, `out-${megabytes}`);
    const args = ["triage", "--trajectories", file, "--repos", join(scratch, "repos"), "--out", out, "--jobs", "1"];
    const { stderr } = spawnSync(process.execPath, ["--import", REPORT_PEAK, BIN, ...args], { encoding: "utf8" });
    const peak = Number([...stderr.matchAll(/^peak (\d+)/gm)].at(-1)?.[1]) / 1024;
    const [{ causes }] = JSON.parse(readFileSync(join(out, "summary.json"), "utf8")).groups;
    if (causes["unfinished-cascade"] !== rows) throw new Error(`Not every row was diagnosed:\n${stderr}`);
    firstPeak ||= peak;
    console.log(
      `${megabytes} MB, ${rows} rows: peak ${peak.toFixed(0)} MB, ${(peak / firstPeak).toFixed(2)} of the first`,
    );
  }
} finally {
  rmSync(scratch, { recursive: true });
}
