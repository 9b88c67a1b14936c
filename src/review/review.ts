import { parseTouchedFiles, readPatch } from "../changes/read-patch.js";
import { Uses } from "../changes/uses.js";
import { CONFIG_FILE, type Config, type ConfigSide } from "../config/config.js";
import type { FactsStore } from "../facts/facts-store.js";
import { FactsReader } from "../facts/reader.js";
import { Graph } from "../graph/graph.js";
import { groupBy } from "../model/collections.js";
import { InputError } from "../model/errors.js";
import { didYouMean } from "../model/nearest.js";
import { type Report, type Unchecked, verdictOf } from "../model/report.js";
import { withDeclared } from "../model/roles.js";
import { RULES } from "../rules/index.js";
import type { Context, Rule } from "../rules/rule.js";
import { SIGNAL_RULES } from "../rules/signal-rules.js";
import { readHistoryAhead } from "../snapshot/history.js";
import type { Snapshots } from "../snapshot/snapshots.js";
import { ChangeList } from "./change-list.js";
import { toFindings } from "./findings.js";
import { capped, statusOf } from "./gates.js";
import { looseningsIn } from "./loosenings.js";
import { onceMended } from "./once-mended.js";
import { applyRulings } from "./rulings.js";
import { Scope } from "./scope.js";
import { type Candidate, STATUS_ORDER, select } from "./selection.js";
import { configOfBase } from "./settings.js";
import { allowanceForUnread, tidyUnchecked, unreadFiles } from "./unchecked.js";

export interface Progress {
  /** What is being done: "reading the patch", or a rule's id. */
  stage: string;
  filesParsed: number;
}

export interface ReviewOptions {
  /** The text of the task that the patch answers. */
  task?: string;
  /** Ids of rules not to run, besides those that the config switches off. */
  disable?: readonly string[];
  /** The tree whose `leftout.json` and `.gitattributes` govern. With `base`, a patch cannot loosen its own check. */
  configFrom?: ConfigSide;
  onProgress?(progress: Progress): void;
}

export interface Setting extends Pick<Context, "config" | "history"> {
  facts: FactsStore;
  /** The trees cannot be searched quickly until it settles. */
  indexing?: Promise<void>;
}

const HISTORY_RULES = ["missed-co-change", "untouched-dependent"];
const DEFAULT_WEIGHT = 0.5;

function enabledRules(config: Config, disabled: readonly string[] = []): Rule[] {
  const ids = RULES.map(({ id }) => id);
  const unknown = disabled.find((id) => !ids.includes(id));
  if (unknown !== undefined) {
    throw new InputError(`\`${unknown}\` cannot be disabled, since no rule has that id${didYouMean(unknown, ids)}.`);
  }
  return RULES.filter(({ id }) => config.rules[id] !== "off" && !disabled.includes(id));
}

/** The pipeline of a check, from two loaded trees to a report. */
export function review(snapshots: Snapshots, setting: Setting, options: ReviewOptions): Promise<Report> {
  const scope = new Scope(setting.config, snapshots[options.configFrom ?? "head"]);
  return withDeclared(scope, () => reviewWithin(scope, snapshots, setting, options));
}

async function reviewWithin(
  scope: Scope,
  snapshots: Snapshots,
  { facts, config, history, indexing }: Setting,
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
  const touched = new Set(snapshots.head.differingFrom(snapshots.base));
  const reader = new FactsReader(facts, { listener, mayBePartial: (path) => !touched.has(path) });
  const [base, head] = [new Graph(snapshots.base, reader), new Graph(snapshots.head, reader)];
  const wantsHistory =
    history &&
    snapshots.head.differingFrom(snapshots.base).length > 0 &&
    rules.some(({ id }) => HISTORY_RULES.includes(id));
  const historyRead = wantsHistory && readHistoryAhead(history.repository, history.baseCommit, config.historyCommits);
  parseTouchedFiles(base, head);
  enter("indexing words");
  await indexing;
  enter("reading the patch");
  const patch = readPatch(base, head);
  enter("resolving references");
  const note = (item: Unchecked) => void unchecked.push(item);
  const uses = new Uses(base, head, patch, config.limits, note);
  enter("asking the type checker");
  await uses.consultCheckers();
  const context: Context = { base, head, patch, uses, config, history, task: options.task, unchecked: note };
  const candidates: Candidate[] = [];
  const allowingForUnread = allowanceForUnread(context);
  const run = async (rule: Rule) => {
    enter(rule.id);
    if (HISTORY_RULES.includes(rule.id)) await historyRead;
    for await (const found of rule.check(context)) {
      const proposed = scope.includes(found.path) ? allowingForUnread(found) : undefined;
      if (!proposed) continue;
      // Signals are about what people write.
      if (SIGNAL_RULES.some(({ id }) => id === rule.id) && scope.isGenerated(proposed.path)) continue;
      const proposal = capped(proposed, config.rules[rule.id]);
      const line = head.tree.lines(proposal.path)?.lineAt(proposal.span.start) ?? 1;
      candidates.push({
        ...proposal,
        rule: rule.id,
        status: statusOf(proposal),
        weight: proposal.weight ?? DEFAULT_WEIGHT,
        line,
      });
    }
  };
  for (const rule of rules) await run(rule);
  let selected = onceIfGenerated(select(candidates, head.tree), scope);
  const learners = rules.filter(({ learnsFromEdits }) => learnsFromEdits);
  if (learners.length > 0 && selected.some(({ status, edit }) => status === "confirmed" && edit)) {
    for (const rule of learners.map(onceMended(context, reader, selected))) await run(rule);
    selected = onceIfGenerated(select(candidates, head.tree), scope);
  }
  enter("writing the report");
  const changes = new ChangeList(context);
  const { findings, addedRulings } = applyRulings(toFindings(selected, head, changes), context);
  findings.sort((a, b) => STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status));
  const left = tidyUnchecked([...unchecked, ...unreadFiles(context)].filter(({ path }) => scope.includes(path)));
  const isGovernedByBase = options.configFrom === "base";
  const problem = isGovernedByBase && (await configOfBase(base.tree)).problem;
  if (problem) left.unshift({ path: CONFIG_FILE, reason: `not valid in the base, so the defaults held (${problem})` });
  return {
    schemaVersion: 1,
    verdict: verdictOf(findings, left),
    changes: changes.finish(findings),
    findings,
    unchecked: left,
    addedRulings,
    loosenings: await looseningsIn(snapshots, patch, !isGovernedByBase),
    stats: { filesChanged: patch.files.length, filesParsed: parsed.size },
  };
}

/** A file that its attributes mark as generated is mended by its generator, so its surest finding stands for all. */
function onceIfGenerated(selected: readonly Candidate[], scope: Scope): Candidate[] {
  const byPath = groupBy(selected, ({ path }) => path);
  return selected.flatMap((candidate) => {
    if (!scope.isGenerated(candidate.path)) return [candidate];
    return byPath.get(candidate.path)?.[0] === candidate
      ? [{ ...candidate, help: "regenerate this file", edit: undefined }]
      : [];
  });
}
