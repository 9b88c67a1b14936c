/** From everything on one attempt to its line of `instances.jsonl`. */

import { differingPaths } from "../../changes/files.js";
import { unique } from "../../model/collections.js";
import type { Report } from "../../model/report.js";
import type { Workspace } from "../../review/workspace.js";
import { PatchError } from "../../snapshot/patch/index.js";
import type { Snapshots } from "../../snapshot/snapshots.js";
import { Tree } from "../../snapshot/tree.js";
import type { Attempt } from "../attempt.js";
import type { Task } from "../datasets/task.js";
import type { Instance, LeftOutFile, Problem } from "../instance.js";
import { Explored } from "../trajectories/exploration.js";
import { locateSteps } from "../trajectories/locate.js";
import { replay } from "../trajectories/replay.js";
import { stepsOf } from "../trajectories/steps.js";
import type { Step } from "../trajectories/trajectory.js";
import { diagnose } from "./causes.js";
import type { Dossier } from "./dossier.js";
import { compare, examine, laidOn } from "./examine.js";
import { filesIn, languageFor, roleAt } from "./files.js";

/** The task's repository, with both snapshots at its base commit. */
export interface Checkout {
  workspace: Workspace;
  snapshots: Snapshots;
}

function storedPatch({ prediction, outcome, trajectory }: Attempt): [Instance["patchSource"], string | undefined] {
  if (prediction) return ["predictions", prediction.patch];
  if (outcome?.patch !== undefined) return ["results", outcome.patch];
  return [trajectory?.patch === undefined ? null : "trajectory", trajectory?.patch];
}

/** Without a checkout, it says what the patches' headers, the results and the trajectory show by themselves. */
export async function triageAttempt(
  attempt: Attempt,
  checkout: Checkout | undefined,
  known: readonly Problem[] = [],
): Promise<Instance> {
  const { task, trajectory, outcome = {} } = attempt;
  const problems: Problem[] = [
    ...attempt.unreadable.map((message) => ({ kind: "bad-input" as const, message })),
    ...known,
  ];
  const filesOf = (patch: string | undefined, what: string) => {
    const files = patch === undefined ? undefined : filesIn(patch);
    if (!(files instanceof PatchError)) return files;
    problems.push({ kind: "bad-input", message: `The dataset's ${what} is of no use. ${files.message}` });
    return undefined;
  };
  const goldFiles = filesOf(task?.goldPatch, "gold patch");
  const testFiles = filesOf(task?.testPatch, "test patch") ?? [];
  let [patchSource, patch] = storedPatch(attempt);
  const named = patch === undefined ? undefined : filesIn(patch);
  const base = checkout?.snapshots.base;
  let edited = named instanceof PatchError ? undefined : named;
  const listed = new Set([...(edited ?? []), ...(goldFiles ?? []), ...testFiles]);
  const isFile = (path: string) => listed.has(path) || !!base?.has(path);
  let steps = trajectory && locateSteps(stepsOf(trajectory), isFile);

  const dossier: Dossier = {
    statement: task?.statement ?? "",
    outcome,
    exitStatus: trajectory?.exitStatus,
    scratch: [],
    goldFiles,
    testFiles,
  };
  const laid = base && patch !== undefined ? laidOn(base, patch) : named;
  const rebuilt = base && steps && patch === undefined ? replay(steps, base) : undefined;
  const head = [laid, rebuilt].find((tree) => tree instanceof Tree);
  if (laid instanceof PatchError) {
    dossier.misfit = laid.message;
    problems.push({ kind: "not-applied", message: laid.message });
  } else if (patch === undefined && !head && outcome.mishap?.kind !== "empty-patch") {
    const why = typeof rebuilt === "string" ? `, and it cannot be rebuilt exactly: ${rebuilt}` : "";
    problems.push({ kind: "no-patch", message: `No patch is stored${why}.` });
  }
  if (checkout && task && head) {
    const examined = await examine(checkout.workspace, { ...checkout.snapshots, head }, task, goldFiles ?? []);
    edited = examined.edited;
    for (const path of edited) listed.add(path);
    Object.assign(dossier, { report: examined.report, scratch: examined.scratch });
    if (patch === undefined) patchSource = "rebuilt";
    else steps &&= turnsUpTo(head, steps, checkout.snapshots.base);
    if (outcome.resolved === false && goldFiles)
      dossier.comparison = await compareWithGold(checkout, head, task, dossier, problems);
  }
  dossier.edited = edited?.filter((path) => !dossier.scratch.includes(path));

  const explored = steps && new Explored(steps, isFile);
  const diagnosis = outcome.resolved ? undefined : diagnose(dossier);
  const { report } = dossier;
  // What an unknown patch misses is unknown too.
  const missedGoldFiles = edited ? (goldFiles ?? []).filter((path) => !edited.includes(path)) : [];
  const leftOut = leftOutFiles(missedGoldFiles, edited ?? [], report, explored);
  const { tests } = outcome;
  return {
    schemaVersion: 1,
    instanceId: attempt.id,
    run: attempt.run,
    repo: task?.repo ?? null,
    language: languageFor(task?.language, goldFiles ?? dossier.edited ?? []),
    resolved: outcome.resolved ?? null,
    cause: diagnosis?.cause ?? null,
    certainty: diagnosis?.certainty ?? null,
    evidence: diagnosis?.evidence ?? [],
    patchSource,
    verdict: report?.verdict ?? null,
    findings: report?.findings ?? [],
    changes: report?.changes ?? [],
    unchecked: report?.unchecked ?? [],
    editedFiles: edited ?? [],
    goldFiles: goldFiles ?? null,
    missedGoldFiles,
    foundGoldFiles: leftOut.filter(({ inGold, found }) => inGold && found).map(({ path }) => path),
    addedFiles: (edited ?? [])
      .filter((path) => goldFiles && !goldFiles.includes(path))
      .map((path) => ({ path, role: roleAt(path) })),
    leftOut,
    tests: tests ? { ...tests, stillFailing: tests.stillFailing.length, broken: tests.broken.length } : null,
    trajectory:
      trajectory && explored
        ? {
            format: trajectory.format,
            steps: explored.timeline.length,
            exitStatus: trajectory.exitStatus ?? null,
            cost: trajectory.cost ?? null,
            ...explored.exploration,
            timeline: explored.timeline,
          }
        : null,
    problems,
  };
}

async function compareWithGold(
  { workspace, snapshots: { base } }: Checkout,
  head: Tree,
  task: Task,
  { scratch, outcome }: Dossier,
  problems: Problem[],
) {
  const lay = (tree: Tree, patch: string, what: string) => {
    const laid = laidOn(tree, patch);
    if (!(laid instanceof PatchError)) return laid;
    problems.push({ kind: "bad-input", message: `The dataset's ${what} is of no use. ${laid.message}` });
    return undefined;
  };
  const gold = lay(base, task.goldPatch ?? "", "gold patch");
  if (!gold) return undefined;
  const tested = lay(gold, task.testPatch ?? "", "test patch") ?? gold;
  return compare(workspace, { base, head, gold, tested }, scratch, outcome);
}

/** A session may go on after the patch was taken. Its later turns are dropped where an earlier one ends in that patch. */
function turnsUpTo(head: Tree, steps: Step[], base: Tree): Step[] {
  for (const last of unique(steps.map(({ turn }) => turn)).slice(0, -1)) {
    const early = steps.filter(({ turn }) => turn <= last);
    const tree = replay(early, base);
    if (typeof tree !== "string" && differingPaths(tree, head).length === 0) return early;
  }
  return steps;
}

function leftOutFiles(
  missed: readonly string[],
  edited: readonly string[],
  report: Report | undefined,
  explored: Explored | undefined,
): LeftOutFile[] {
  const findings = (report?.findings ?? []).filter(({ ruling }) => !ruling);
  const flagged = findings.filter(({ status, path }) => status !== "optional" && !edited.includes(path));
  return unique([...missed, ...flagged.map(({ path }) => path)]).map((path) => ({
    path,
    role: roleAt(path),
    inGold: missed.includes(path),
    found: findings.find((finding) => finding.path === path)?.status ?? null,
    exposure: explored?.exposureOf(path) ?? null,
    steps: explored?.stepsOn(path) ?? null,
  }));
}
