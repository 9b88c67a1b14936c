// Triages a made-up run of six tasks on a small shop. Triage reads clones, so the shop is made a repository first.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "leftout-triage-"));
const [repos, shop] = [join(scratch, "repos"), join(scratch, "repos", "example__shop")];
cpSync(beside("shop"), shop, { recursive: true });
const identity = ["-c", "user.name=example", "-c", "user.email=example@example.com", "-c", "commit.gpgsign=false"];
for (const step of ["init --initial-branch=start", "add .", "commit --no-verify --message=shop"])
  execFileSync("git", [...identity, ...step.split(" ")], { cwd: shop });

const inputs = ["dataset.jsonl", "predictions.jsonl", "trajectories", "results"];
const flags = inputs.flatMap((name) => [`--${name.replace(".jsonl", "")}`, beside(name)]);
const args = ["triage", ...flags, "--repos", repos, "--out", join(scratch, "out"), ...process.argv.slice(2)];
const { status } = spawnSync(process.execPath, [beside("../../bin/leftout.js"), ...args], { stdio: "inherit" });
rmSync(repos, { recursive: true });
process.exitCode = status ?? 2;
