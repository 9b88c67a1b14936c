/** Chooses which proposals are reported, and in which order. */

import { groupBy } from "../model/collections.js";
import type { Status } from "../model/report.js";
import { isGenerated } from "../model/roles.js";
import { compareText } from "../model/text.js";
import type { Proposal } from "../rules/rule.js";
import type { Tree } from "../snapshot/tree.js";

export const STATUS_ORDER: readonly Status[] = ["confirmed", "suspected", "optional", "intended", "dismissed"];

/** Hints are cheap to make and cost attention. The best few files are always shown, and more only when likely. */
const HINT_FILES_ALWAYS = 5;
const HINT_FILES_AT_MOST = 20;
const LIKELY_HINT_WEIGHT = 0.15;

export interface Candidate extends Proposal {
  rule: string;
  status: Status;
  weight: number;
  line: number;
}

const certainty = ({ status }: Candidate) => STATUS_ORDER.indexOf(status);

/** `candidates` come in the order of their rules, which settles ties. */
export function select(candidates: readonly Candidate[], head: Tree): Candidate[] {
  const perFile = [...groupBy(candidates, ({ path }) => path)].map(([path, all]) => {
    const distinct = [...groupBy(all, ({ line }) => line).values()].flatMap(withoutEchoes);
    return isGenerated(head.text(path) ?? "") ? folded(distinct) : distinct;
  });
  const weightOf = (file: Candidate[]) => Math.max(...file.map(({ weight }) => weight));
  const isHint = (file: Candidate[]) => file.every(({ status }) => status === "optional");
  const hints = perFile
    .filter(isHint)
    .sort((a, b) => weightOf(b) - weightOf(a) || compareText(a[0]?.path ?? "", b[0]?.path ?? ""))
    .filter(
      (file, rank) => rank < HINT_FILES_ALWAYS || (rank < HINT_FILES_AT_MOST && weightOf(file) >= LIKELY_HINT_WEIGHT),
    );
  // A file that is flagged will be opened anyway, so a hint adds nothing to it.
  const flagged = perFile
    .filter((file) => !isHint(file))
    .flatMap((file) => file.filter(({ status }) => status !== "optional"));
  return [...flagged, ...hints.flat()].sort(
    (a, b) =>
      certainty(a) - certainty(b) ||
      b.weight - a.weight ||
      compareText(a.path, b.path) ||
      a.span.start - b.span.start ||
      compareText(a.rule, b.rule),
  );
}

/** On one line, keeps the most certain word on each place. A lesser finding beside a surer one adds nothing. */
function withoutEchoes(onLine: Candidate[]): Candidate[] {
  const kept: Candidate[] = [];
  for (const candidate of onLine.toSorted((a, b) => certainty(a) - certainty(b))) {
    const isEcho = (other: Candidate) =>
      other.span.start === candidate.span.start ||
      (other.span.start < candidate.span.end &&
        candidate.span.start < other.span.end &&
        other.cause.name === candidate.cause.name) ||
      (other.rule !== candidate.rule && certainty(other) < certainty(candidate));
    if (!kept.some(isEcho)) kept.push(candidate);
  }
  return kept;
}

/** A generated file is mended by its generator, so it is reported once. */
function folded(candidates: Candidate[]): Candidate[] {
  const [first] = candidates.toSorted((a, b) => certainty(a) - certainty(b) || a.span.start - b.span.start);
  const places = candidates.length > 1 ? ` (${candidates.length} places are stale)` : "";
  return first ? [{ ...first, help: `regenerate this file${places}`, edit: undefined }] : [];
}
