/** Learns the token rewrites that a patch makes, and finds where their old form remains. */

import { diffArrays } from "diff";
import { countWhile, groupBy, unique } from "../../base/collections.js";
import type { Span } from "../../base/text.js";
import { isHistory, isVendored } from "../../config/roles.js";
import { isSourcePath } from "../../languages/index.js";
import { type EditedFile, editsOf, isOpenToSignals, type LinePair, type Sides } from "./edits.js";
import {
  isName,
  isWord,
  looksLikeComment,
  looksLikeImport,
  patternOf,
  spansNear,
  spansOnLinesOf,
  tokensOf,
} from "./tokens.js";

const MAX_SIDE_TOKENS = 10;
const MAX_CONTEXT_TOKENS = 3;
/** An old form in more files than this is the repository's ordinary way of writing. */
const MAX_FILES = 150;
const ACCESS = new Set([".", "::", "->", "/", "-"]);

/** One stretch of a line that the patch replaced, with the tokens on either side. */
interface Replacement {
  file: EditedFile;
  pair: LinePair;
  left: string[];
  from: string[];
  to: string[];
  right: string[];
}

export interface Rewrite {
  /** The old and the new form, with the context that all the edited places share. */
  before: string[];
  after: string[];
  /** The tokens that differ. */
  from: string[];
  to: string[];
  done: { file: EditedFile; pair: LinePair }[];
}

export interface Remnant {
  path: string;
  span: Span;
  line: number;
}

/** The most repeated rewrites first. */
export function learnRewrites(sides: Sides): Rewrite[] {
  const edits = editsOf(sides);
  const replacements = edits.files.flatMap((file) =>
    file.pairs.flatMap((pair) => (edits.addedLines.has(pair.before.text) ? [] : replacementsIn(file, pair))),
  );
  const groups = groupBy(replacements, ({ from, to }) => `${from.join(" ")}\n${to.join(" ")}`);
  return [...groups.values()].flatMap(generalise).sort((a, b) => b.done.length - a.done.length);
}

/** The places in the head tree that still have the old form, or nothing where it is too common to mean anything. */
export function remnantsOf({ before, after }: Rewrite, { head: { tree } }: Sides): Remnant[] | undefined {
  const [longest = "", ...others] = unique(before.filter(isWord)).sort((a, b) => b.length - a.length);
  const paths = tree.searchLikely(longest, others, (path) => !isVendored(path) && !isHistory(path, isSourcePath(path)));
  const [oldForm, newForm] = [patternOf(before), after.length > 0 ? patternOf(after) : undefined];
  const remnants: Remnant[] = [];
  let files = 0;
  for (const path of paths) {
    const spans = spansNear(longest, oldForm, tree.text(path) ?? "");
    const lines = spans.length > 0 && isOpenToSignals(tree, path) ? tree.lines(path) : undefined;
    if (!lines) continue;
    files += 1;
    if (files > MAX_FILES) return undefined;
    const rewritten = newForm ? spansOnLinesOf(spans, newForm, lines.text) : [];
    for (const span of spans) {
      const nearest = rewritten[countWhile(rewritten, ({ start }) => start <= span.start) - 1];
      if (nearest && nearest.end >= span.end) continue;
      remnants.push({ path, span, line: lines.lineAt(span.start) });
    }
  }
  return remnants;
}

/** A form as one of the edited lines spells it. */
export function spell(tokens: readonly string[], line: string): string {
  return (tokens.length > 0 && line.match(patternOf(tokens))?.[0]) || tokens.join(" ");
}

function replacementsIn(file: EditedFile, pair: LinePair): Replacement[] {
  const [old, fresh] = [tokensOf(pair.before.text), tokensOf(pair.after.text)];
  const stretches: { oldStart: number; oldEnd: number; newStart: number; newEnd: number }[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of diffArrays(old, fresh, { maxEditLength: 3 * MAX_SIDE_TOKENS }) ?? []) {
    const [oldEnd, newEnd] = [added ? oldAt : oldAt + count, removed ? newAt : newAt + count];
    const last = stretches.at(-1);
    // Two edits with only a mark between them are one, as when `a.b` becomes `c.d`.
    const continues = last && oldAt - last.oldEnd <= 1 && !old.slice(last.oldEnd, oldAt).some(isWord);
    if ((added || removed) && continues) Object.assign(last, { oldEnd, newEnd });
    else if (added || removed) stretches.push({ oldStart: oldAt, oldEnd, newStart: newAt, newEnd });
    [oldAt, newAt] = [oldEnd, newEnd];
  }
  return stretches.flatMap(({ oldStart, oldEnd, newStart, newEnd }, index) => {
    const [from, to] = [old.slice(oldStart, oldEnd), fresh.slice(newStart, newEnd)];
    if (Math.max(from.length, to.length) > MAX_SIDE_TOKENS || ![...from, ...to].some(isWord)) return [];
    // A name added to an import list, or dropped from one, says nothing about other lists.
    if (looksLikeImport(pair.before.text) && !(from.some(isWord) && to.some(isWord))) return [];
    const left = old.slice(Math.max(stretches[index - 1]?.oldEnd ?? 0, oldStart - MAX_CONTEXT_TOKENS), oldStart);
    const right = old.slice(
      oldEnd,
      Math.min(stretches[index + 1]?.oldStart ?? old.length, oldEnd + MAX_CONTEXT_TOKENS),
    );
    return [{ file, pair, left, from, to, right }];
  });
}

/** The narrowest rewrite that covers a group, or one for each name that the group's replacements are attached to. */
function generalise(group: Replacement[]): Rewrite[] {
  const attached = groupBy(group, (one) => `${qualifierOf(one).join(" ")}\n${memberOf(one).join(" ")}`);
  const whole = narrowest(group);
  const parts = attached.size > 1 ? [...attached.values()].map(narrowest) : [];
  return [whole, ...parts].filter(({ before, done }) => {
    const isProse = done.every(({ pair }) => looksLikeComment(pair.before.text));
    return before.some(isName) && readsAsAWhole(before) && (done.length > 1 || !isProse);
  });
}

/** A form that closes a bracket which it did not open, such as `) -> bytes`, is a piece of unrelated things. */
function readsAsAWhole(tokens: readonly string[]): boolean {
  let depth = 0;
  for (const token of tokens) {
    depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token));
    if (depth < 0) return false;
  }
  return true;
}

const qualifierOf = ({ left, from }: Replacement): string[] =>
  ACCESS.has(left.at(-1) ?? "") ? left.slice(-2) : isWord(from[0]) ? [] : left.slice(-1);

const memberOf = ({ right, from }: Replacement): string[] =>
  ACCESS.has(right[0] ?? "") ? right.slice(0, 2) : isWord(from.at(-1)) ? [] : right.slice(0, 1);

function narrowest(group: Replacement[]): Rewrite {
  const { from = [], to = [] } = group[0] ?? {};
  // With no name of its own, an insertion or a number is known only by what stands around it.
  const isAnchored = from.some(isName);
  // A word before every edited place, such as `extends` or `new`, says which uses of the name are meant.
  const leadOf = (one: Replacement) =>
    group.length > 1 && isWord(one.left.at(-1)) ? one.left.slice(-1) : qualifierOf(one);
  const left = commonStart(group.map((one) => (isAnchored ? leadOf(one) : one.left).toReversed())).reverse();
  const right = commonStart(group.map((one) => (isAnchored ? memberOf(one) : one.right)));
  return { before: [...left, ...from, ...right], after: [...left, ...to, ...right], from, to, done: group };
}

function commonStart([first = [], ...rest]: string[][]): string[] {
  const length = first.findIndex((token, index) => rest.some((other) => other[index] !== token));
  return first.slice(0, length === -1 ? first.length : length);
}
