// Checks a half-done refactor of a small shop. The shop is copied out, since here it lies inside leftout's repository.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const shop = mkdtempSync(join(tmpdir(), "leftout-example-"));
cpSync(beside("shop"), shop, { recursive: true });
const args = ["check", "-C", shop, "--patch", beside("half-done.patch"), "--fail-on", "never"];
const { status } = spawnSync(process.execPath, [beside("../../bin/leftout.js"), ...args], { stdio: "inherit" });
rmSync(shop, { recursive: true });
process.exitCode = status ?? 2;
