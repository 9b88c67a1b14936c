/** Lays the patches on the repository, runs `check`, and compares the agent's work with the gold patch. */

import { differingPaths } from "../../changes/files.js";
import type { Report } from "../../model/report.js";
import type { Workspace } from "../../review/workspace.js";
import { applyPatch, HARNESS_FUZZ, PatchError } from "../../snapshot/patch/index.js";
import type { Snapshots } from "../../snapshot/snapshots.js";
import type { Tree } from "../../snapshot/tree.js";
import type { Task } from "../datasets/task.js";
import type { Outcome } from "../runs/outcome.js";
import type { Comparison } from "./dossier.js";
import { isScratch, sitesOf } from "./edits.js";
import { goldNames } from "./gold-names.js";
import { writtenTests } from "./tests.js";

export function laidOn(base: Tree, patch: string): Tree | PatchError {
  try {
    return applyPatch(base, patch, { fuzz: HARNESS_FUZZ });
  } catch (error) {
    if (error instanceof PatchError) return error;
    throw error;
  }
}

export interface Examined {
  report: Report;
  edited: string[];
  scratch: string[];
}

export async function examine(
  workspace: Workspace,
  snapshots: Snapshots,
  task: Task,
  goldFiles: readonly string[],
): Promise<Examined> {
  const { base, head } = snapshots;
  // An agent must not be able to switch off the check that judges it.
  const report = await workspace.review(snapshots, { task: task.statement || undefined, configFrom: "base" });
  const edited = differingPaths(base, head).sort();
  const scratch = edited.filter((path) => !goldFiles.includes(path) && isScratch(path, base, head, edited));
  return { report, edited, scratch };
}

export async function compare(
  workspace: Workspace,
  trees: { base: Tree; head: Tree; gold: Tree; tested: Tree },
  scratch: readonly string[],
  { tests }: Outcome,
): Promise<Comparison> {
  const base = await workspace.graph(trees.base);
  const head = await workspace.graph(trees.head);
  const gold = await workspace.graph(trees.gold);
  const written = writtenTests(trees.gold, await workspace.graph(trees.tested), tests?.stillFailing);
  return {
    agent: sitesOf(base, head, (path) => !scratch.includes(path)),
    gold: sitesOf(base, gold, () => true),
    goldNames: goldNames({ base, head, gold }, written),
    tests: written,
  };
}
