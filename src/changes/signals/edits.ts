/** The patch as lines taken away and lines written, which every signal starts from. */

import { isInBuiltSite } from "../../artifacts/built-sites.js";
import { remember, similarity } from "../../base/collections.js";
import type { Lines } from "../../base/text.js";
import { isCatalogue, isGenerated, isHistory, isVendored, roleOf } from "../../config/roles.js";
import { isSourcePath } from "../../languages/index.js";
import type { Cause } from "../../model/report.js";
import type { Content } from "../../snapshot/content.js";
import type { Tree } from "../../snapshot/tree.js";
import type { FileChange, Patch } from "../patch.js";
import { namesIn, tokensOf } from "./tokens.js";

/** Longer lines are data or minified code. */
const MAX_LINE_LENGTH = 400;
/** How far ahead in a hunk the new form of a line is looked for. */
const PAIRING_REACH = 25;
const MIN_PAIR_SIMILARITY = 0.5;

/** The part of a rule's context that signals read. */
export interface Sides {
  base: { tree: Tree };
  head: { tree: Tree };
  patch: Patch;
}

/** A line that is not blank, without its indentation. */
export interface EditedLine {
  line: number;
  text: string;
}

export interface LinePair {
  before: EditedLine;
  after: EditedLine;
}

export interface EditedFile {
  /** Its path in the head tree, or in the base tree if it was deleted. */
  path: string;
  change: FileChange;
  removed: EditedLine[];
  added: EditedLine[];
  /** Removed lines with the added lines that they became. */
  pairs: LinePair[];
}

export class Edits {
  readonly files: readonly EditedFile[];
  /** How often each name stands on removed lines, and on added ones. */
  readonly removedNames = new Map<string, number>();
  readonly addedNames = new Map<string, number>();
  /** The text of every added line. A removed line that is among them only moved. */
  readonly addedLines = new Set<string>();
  private readonly byPath: Map<string, EditedFile>;

  constructor({ base, head, patch }: Sides) {
    this.files = patch.files.flatMap((change) => readEdits(change, base.tree, head.tree) ?? []);
    this.byPath = new Map(this.files.map((file) => [file.path, file]));
    for (const { removed, added } of this.files) {
      countNames(removed, this.removedNames);
      countNames(added, this.addedNames);
      for (const { text } of added) this.addedLines.add(text);
    }
  }

  at(path: string): EditedFile | undefined {
    return this.byPath.get(path);
  }

  /** How many more times the patch took a name away than wrote it. */
  lossOf(name: string): number {
    return (this.removedNames.get(name) ?? 0) - (this.addedNames.get(name) ?? 0);
  }
}

const generated = new WeakMap<Content, boolean>();
const EDITS = new WeakMap<Patch, Edits>();

export const editsOf = (sides: Sides): Edits => remember(EDITS, sides.patch, () => new Edits(sides));

/** Whether a file is written by hand and describes the present. Others neither teach a signal nor receive one. */
export function isOpenToSignals(tree: Tree, path: string): boolean {
  if (isVendored(path) || isCatalogue(path) || isHistory(path, isSourcePath(path))) return false;
  if (isInBuiltSite(tree, path)) return false;
  const [content, text] = [tree.contentOf(path), tree.text(path)];
  return content !== undefined && text !== undefined && !remember(generated, content, () => isGenerated(text));
}

export const isProductCode = (path: string): boolean => isSourcePath(path) && roleOf(path, true) === "code";

/** The edit of a file as a whole, placed at its first changed line. */
export function causeOfEdit({ basePath, headPath, diff }: FileChange): Cause {
  const path = headPath ?? basePath ?? "";
  if (!headPath)
    return { kind: "file-deleted", name: path, path, line: 1, tree: "base", summary: `deleted \`${path}\`` };
  const line = diff.hunks[0]?.headStart ?? 1;
  return {
    kind: basePath ? "edited" : "added",
    name: path,
    path,
    line,
    summary: `${basePath ? "edited" : "added"} \`${path}\``,
  };
}

/** The removal of one line of the base tree. */
export function causeOfRemoval({ path, change }: EditedFile, line: number, name: string, summary: string): Cause {
  return { kind: "edited", name, path: change.basePath ?? path, line, tree: "base", summary };
}

function readEdits(change: FileChange, base: Tree, head: Tree): EditedFile | undefined {
  const { basePath, headPath } = change;
  const path = headPath ?? basePath;
  if (!path || !isOpenToSignals(headPath ? head : base, path)) return undefined;
  const [before, after] = [basePath ? base.lines(basePath) : undefined, headPath ? head.lines(headPath) : undefined];
  const hunks = change.diff.hunks.map((hunk) => ({
    removed: linesOf(before, hunk.baseStart, hunk.baseEnd),
    added: linesOf(after, hunk.headStart, hunk.headEnd),
  }));
  return {
    path,
    change,
    removed: hunks.flatMap(({ removed }) => removed),
    added: hunks.flatMap(({ added }) => added),
    pairs: hunks.flatMap(({ removed, added }) => pairLines(removed, added)),
  };
}

function linesOf(lines: Lines | undefined, start: number, end: number): EditedLine[] {
  const found: EditedLine[] = [];
  for (let line = start; lines && line < end; line += 1) {
    const text = lines.line(line).trim();
    if (text !== "" && text.length <= MAX_LINE_LENGTH) found.push({ line, text });
  }
  return found;
}

function pairLines(removed: EditedLine[], added: EditedLine[]): LinePair[] {
  if (removed.length === 0 || added.length === 0) return [];
  const candidates = added.map((after) => ({ after, tokens: tokensOf(after.text) }));
  const pairs: LinePair[] = [];
  let next = 0;
  for (const before of removed) {
    const tokens = tokensOf(before.text);
    if (tokens.length < 2 && removed.length + added.length > 2) continue;
    const scores = candidates.slice(next, next + PAIRING_REACH).map((other) => similarity(tokens, other.tokens));
    const best = Math.max(...scores);
    const match = candidates[next + scores.indexOf(best)];
    if (!match || best < MIN_PAIR_SIMILARITY) continue;
    pairs.push({ before, after: match.after });
    next += scores.indexOf(best) + 1;
  }
  return pairs;
}

function countNames(lines: readonly EditedLine[], counts: Map<string, number>): void {
  for (const { text } of lines) for (const name of namesIn(text)) counts.set(name, (counts.get(name) ?? 0) + 1);
}
