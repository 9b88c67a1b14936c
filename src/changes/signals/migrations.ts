/** Weighs how far a rewrite got against what is left of it. Only one that was mostly carried through is a migration. */

import { groupBy, unique } from "../../base/collections.js";
import { extensionOf } from "../../base/paths.js";
import { isDistinctive } from "../../base/text.js";
import { isSourcePath } from "../../languages/index.js";
import { holdsAt } from "../../semantics/frameworks/uses.js";
import { followsPlainKey, followsRename, mayMeanTheSame, renamesLocal } from "./rewrite-meaning.js";
import { type Remnant, type Rewrite, remnantsOf } from "./rewrites.js";
import type { Resolvers } from "./siblings.js";
import { isName, isWord, looksLikeComment, looksLikeImport } from "./tokens.js";

const MIN_PLACES_DONE = 3;
/** How many files were rewritten for each that remains. A form that the patch introduced needs fewer. */
const DONE_PER_LEFT = { suspected: 3, suspectedIfNew: 1, hint: 0.5 };
/** A few edits in source are most often about those places alone. A migration there has many, and leaves few. */
const IN_SOURCE = { places: 10, perLeft: 2.5 };
/** Four plain words in a row. Rewording them in one place says nothing of another. */
const PROSE = /(\b[A-Za-z]+ ){4}/;

const withoutDigits = (tokens: readonly string[]): string => tokens.join("").replace(/\d/g, "");

export interface Leftover extends Remnant {
  /** The share of the files with the old form that the patch rewrote. */
  progress: number;
  /** Whether the evidence is strong enough to suspect it. */
  isLikely: boolean;
  /** How many places have the old form in all. */
  remaining: number;
}

/** The places in untouched files that a rewrite may have missed. A file with weak evidence gives only its first. */
export function* leftoversOf(resolvers: Resolvers, rewrite: Rewrite): Generator<Leftover> {
  const { base, head, patch } = resolvers;
  const { from, to, done } = rewrite;
  if (done.length < MIN_PLACES_DONE || renamesLocal(resolvers, rewrite) || followsPlainKey(resolvers, rewrite)) return;
  // A file's years follow its own edits.
  if (done.every(({ pair }) => /copyright|©/i.test(pair.after.text))) return;
  const remnants = remnantsOf(rewrite, resolvers)?.filter(({ path, line }) => !patch.wrote(path, line)) ?? [];
  const byFile = groupBy(remnants, ({ path }) => path);
  const left = [...byFile].filter(([path]) => !patch.fileAtHead(path));
  const donePaths = unique(done.map(({ file }) => file.path));
  const pace = donePaths.length / left.length;
  if (left.length === 0 || pace < DONE_PER_LEFT.hint) return;

  // The author has seen the old form in an edited file, and let it be.
  const isPassedOver = left.length < byFile.size;
  // A name such as `fast-path` is no code, so it means the same in a file of any kind, and a part of it is no argument.
  const isHyphenated = /^[a-z]+(-[a-z]+)+$/.test(rewrite.before.join(""));
  // What was only added or dropped, such as one more argument, belongs to the places that needed it.
  const isReplacement = isHyphenated || (from.some(isWord) && to.some(isWord));
  const isNew = to.some((token) => isName(token) && !base.tree.mentions(token));
  const isNearlyDone =
    pace >= (isNew ? DONE_PER_LEFT.suspectedIfNew : DONE_PER_LEFT.suspected) && done.length >= remnants.length;
  const isWording =
    [...from, ...to].every((token) => /^[A-Z]?[a-z]+$/.test(token)) &&
    done.every(({ pair }) => PROSE.test(pair.after.text) || looksLikeComment(pair.after.text));
  // An import that still resolves may take other names from the old place.
  const isImport = done.every(({ pair }) => looksLikeImport(pair.after.text)) && !isNew;
  // The lines of a recorded traceback move with its own source.
  const isLineNumber =
    done.every(({ pair }) => /\bline\b/.test(pair.after.text)) && withoutDigits(from) === withoutDigits(to);
  const isIncidental = isPassedOver || isWording || isImport || isLineNumber;
  const isRename = followsRename(resolvers, rewrite);
  const isTellingRename = isRename && from.some(isDistinctive);
  const isSweeping = done.length >= Math.max(IN_SOURCE.places, IN_SOURCE.perLeft * remnants.length);
  const isOfCode = done.some(({ pair }) => !looksLikeComment(pair.after.text));
  const isInComment = ({ path, line }: Remnant) => looksLikeComment(head.tree.lines(path)?.line(line) ?? "");
  const progress = donePaths.length / (donePaths.length + left.length);
  for (const [path, places] of left) {
    const isAlike = isHyphenated || donePaths.some((other) => extensionOf(other) === extensionOf(path));
    const isEnough = isHyphenated || isTellingRename || !isSourcePath(path) || isSweeping;
    const isLikely = isReplacement && isNearlyDone && isEnough && isAlike && !isIncidental;
    if (!isLikely && (isRename || donePaths.length < 2)) continue;
    const isNamesake = ({ span }: Remnant) => isRename && holdsAt(head, path, span.start);
    const isRemark = (place: Remnant) =>
      !isTellingRename && !isHyphenated && isOfCode && isSourcePath(path) && isInComment(place);
    for (const place of places) {
      if (isRemark(place) || isNamesake(place) || !mayMeanTheSame(resolvers, rewrite, place)) continue;
      yield { ...place, progress, isLikely, remaining: remnants.length };
      if (!isLikely) break;
    }
  }
}
