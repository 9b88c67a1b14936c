import { Budget, type WorkLimits } from "../base/budget.js";
import { readPatch } from "../changes/read-patch.js";
import type { Config, ConfigSide } from "../config/config.js";
import { workLimitsOf } from "../config/limits.js";
import { isVendored, withDeclared } from "../config/roles.js";
import type { FactsStore } from "../facts/facts-store.js";
import { expand } from "../graph/expand.js";
import { seedsOf } from "../graph/seeds.js";
import { applyRulings } from "../ledger/rulings.js";
import { type Report, type Unchecked, verdictOf } from "../model/report.js";
import type { Context } from "../rules/rule.js";
import type { Snapshots } from "../snapshot/snapshots.js";
import { ChangeList } from "./change-list.js";
import { noteDamage } from "./damage.js";
import { withSafeEdits } from "./edits/safe-edits.js";
import { toFindings } from "./findings.js";
import { enabledRules, judge } from "./judge.js";
import { lostGrants } from "./lost-grants.js";
import { withoutSecrets } from "./masking.js";
import { Scope } from "./scope.js";
import { type Candidate, STATUS_ORDER } from "./selection.js";
import type { Settings } from "./settings.js";
import { type Progress, Sides } from "./sides.js";
import { tidyUnchecked, unreadFiles, withRemedy } from "./unchecked.js";
import { unfollowedPlaces } from "./unfollowed.js";
import { unreadUsers } from "./unread-users.js";

export interface ReviewOptions {
  /** The text of the task that the patch answers. */
  task?: string;
  /** Ids of rules not to run, besides those that the config switches off. */
  disable?: readonly string[];
  /** Whose `leftout.json` and `.gitattributes` govern: `stricter` with a base, a head or a patch, and else `head`. */
  configFrom?: ConfigSide;
  /** Rulings that the patch adds are listed, and dismiss nothing. */
  refuseNewRulings?: boolean;
  /** The time limit, in place of the config's. */
  maxSeconds?: number;
  /** The ids of suspected findings whose edits must be safe without those of the other suspected ones. */
  acceptedEdits?: readonly string[];
  onProgress?(progress: Progress): void;
}

export interface Setting extends Partial<Settings>, Pick<Context, "history"> {
  config: Config;
  facts: FactsStore;
  /** In place of the usual ones. */
  limits?: Partial<WorkLimits>;
}

/** The pipeline of a check, from two loaded trees to a report. */
export function review(snapshots: Snapshots, setting: Setting, options: ReviewOptions): Promise<Report> {
  const { config, history } = setting;
  const scope = new Scope(config, snapshots[setting.attributesFrom ?? "head"]);
  return withDeclared(scope, async () => {
    const rules = enabledRules(config, options.disable);
    const budget = new Budget({ ...workLimitsOf(config.limits), ...setting.limits });
    const sides = new Sides(snapshots, setting.facts, budget, options.onProgress);
    const { base, head } = sides;

    sides.enter("reading the patch");
    const touched = head.tree.differingFrom(base.tree).filter((path) => !isVendored(path));
    await setting.facts.prepare(base.tree, head.tree);
    await Promise.all([base.load(touched), head.load(touched)]);
    const trees = { base, head, patch: readPatch(base, head) };

    sides.enter("resolving references");
    const graph = await expand(trees, seedsOf(trees), budget);

    const unchecked = (item: Unchecked) => budget.note(item);
    const context: Context = { ...trees, graph, budget, config, history, task: options.task, unchecked };
    const selected = await judge(rules, context, scope, sides);
    noteDamage(context);

    sides.enter("writing the report");
    const report = reportOf(selected, context, { ...setting, ...options }, scope, sides);

    sides.enter("trying the edits");
    const findings = await withSafeEdits(report, context, sides.reader, options.acceptedEdits);
    return withoutSecrets({ ...report, findings }, snapshots, trees.patch);
  });
}

function reportOf(
  selected: Candidate[],
  context: Context,
  setting: Setting & ReviewOptions,
  scope: Scope,
  sides: Sides,
): Report {
  const changes = new ChangeList(context);
  const { findings, addedRulings } = applyRulings(
    toFindings(selected, context, changes),
    context,
    setting.refuseNewRulings,
  );
  findings.sort((a, b) => STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status));
  const hasFinding = new Set(findings.flatMap(({ path, status }) => (status === "optional" ? [] : path)));
  const users = unreadUsers(context).filter(({ path }) => !hasFinding.has(path));
  const gaps = [
    ...unreadFiles(context),
    ...users,
    ...unfollowedPlaces(context),
    ...lostGrants(context),
    ...context.budget.gaps,
  ]
    .filter(({ path }) => scope.includes(path))
    .map((gap) => withRemedy(gap, context, scope));
  const unchecked = [...(setting.unchecked ?? []), ...tidyUnchecked(gaps)];
  return {
    schemaVersion: 1,
    verdict: verdictOf(findings, unchecked),
    changes: changes.finish(findings),
    findings,
    unchecked,
    addedRulings,
    loosenings: setting.loosenings ?? [],
    stats: { filesChanged: context.patch.files.length, filesParsed: sides.parsed.size },
  };
}
