import { readPatch } from "../changes/read-patch.js";
import { Uses } from "../changes/uses.js";
import { CONFIG_FILE, type Config } from "../config/config.js";
import type { FactsStore } from "../facts/facts-store.js";
import { Graph } from "../graph/graph.js";
import { InputError } from "../model/errors.js";
import { type Report, type Unchecked, verdictOf } from "../model/report.js";
import { RULES } from "../rules/index.js";
import type { Context, Rule } from "../rules/rule.js";
import type { Snapshots } from "../snapshot/snapshots.js";
import { ChangeList } from "./change-list.js";
import { toFindings } from "./findings.js";
import { scopeGate, statusOf } from "./gates.js";
import { applyRulings } from "./rulings.js";
import { type Candidate, STATUS_ORDER, select } from "./selection.js";
import { tidyUnchecked, unreadFiles } from "./unchecked.js";

export interface Progress {
  /** What is being done: "reading the patch", or a rule's id. */
  stage: string;
  filesParsed: number;
}

export interface ReviewOptions {
  /** The text of the task that the patch answers. */
  task?: string;
  /** Ids of rules not to run, besides those that the config names. */
  disable?: readonly string[];
  onProgress?(progress: Progress): void;
}

export interface Setting extends Pick<Context, "config" | "history"> {
  facts: FactsStore;
}

const DEFAULT_WEIGHT = 0.5;

function enabledRules(config: Config, alsoDisabled: readonly string[] = []): Rule[] {
  const disabled = [...config.disable, ...alsoDisabled];
  const unknown = disabled.find((id) => !RULES.some((rule) => rule.id === id));
  if (unknown !== undefined)
    throw new InputError(`\`${unknown}\` cannot be disabled, since no rule has that id (see ${CONFIG_FILE}).`);
  return RULES.filter(({ id }) => !disabled.includes(id));
}

/** The pipeline of a check, from two loaded trees to a report. */
export async function review(
  snapshots: Snapshots,
  { facts, config, history }: Setting,
  options: ReviewOptions,
): Promise<Report> {
  const rules = enabledRules(config, options.disable);
  const unchecked: Unchecked[] = [];
  const parsed = new Set<string>();
  let stage = "reading the patch";
  const enter = (next: string) => {
    stage = next;
    options.onProgress?.({ stage, filesParsed: parsed.size });
  };
  const listener = {
    read: (path: string) => void (parsed.add(path) && enter(stage)),
    failed: (path: string, reason: string) => void unchecked.push({ path, reason }),
  };
  const [base, head] = [new Graph(snapshots.base, facts, listener), new Graph(snapshots.head, facts, listener)];
  const patch = readPatch(base, head);
  enter("resolving references");
  const note = (item: Unchecked) => void unchecked.push(item);
  const uses = new Uses(base, head, patch, config.limits, note);
  enter("asking the type checker");
  await uses.consultCheckers();
  const context: Context = { base, head, patch, uses, config, history, task: options.task, unchecked: note };
  const isOurs = scopeGate(config.ignore);
  const candidates: Candidate[] = [];
  for (const rule of rules) {
    enter(rule.id);
    for await (const proposal of rule.check(context)) {
      if (!isOurs(proposal.path)) continue;
      const line = head.tree.lines(proposal.path)?.lineAt(proposal.span.start) ?? 1;
      candidates.push({
        ...proposal,
        rule: rule.id,
        status: statusOf(proposal),
        weight: proposal.weight ?? DEFAULT_WEIGHT,
        line,
      });
    }
  }
  enter("writing the report");
  const changes = new ChangeList(context);
  const { findings, addedRulings } = applyRulings(toFindings(select(candidates, head.tree), head, changes), context);
  findings.sort((a, b) => STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status));
  const left = tidyUnchecked([...unchecked, ...unreadFiles(context)].filter(({ path }) => isOurs(path)));
  return {
    schemaVersion: 1,
    verdict: verdictOf(findings, left),
    changes: changes.finish(findings),
    findings,
    unchecked: left,
    addedRulings,
    stats: { filesChanged: patch.files.length, filesParsed: parsed.size },
  };
}
