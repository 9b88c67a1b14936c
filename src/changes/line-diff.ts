import { diffArrays } from "diff";
import { countWhile } from "../model/collections.js";

/** Lines that differ. Both ranges count from 1 and exclude their end, so one of them may be empty. */
export interface Hunk {
  baseStart: number;
  baseEnd: number;
  headStart: number;
  headEnd: number;
}

/** Past this many edits with no unique line between them, a stretch counts as rewritten. */
const MAX_EDITS = 600;

/** Which lines of a file survive a patch. Indentation is ignored. */
export class LineDiff {
  readonly hunks: Hunk[] = [];
  private readonly baseOf: (number | undefined)[] = [];
  private readonly headOf: (number | undefined)[] = [];

  constructor(baseText: string, headText: string) {
    const [base, head] = [baseText, headText].map((text) =>
      text === "" ? [] : text.split("\n").map((line) => line.trim()),
    );
    if (!base || !head) return;
    this.baseOf = new Array(head.length + 2).fill(undefined);
    this.headOf = new Array(base.length + 2).fill(undefined);
    let [baseAt, headAt] = [0, 0];
    const keep = (baseIndex: number, headIndex: number) => {
      if (baseIndex > baseAt || headIndex > headAt) {
        this.hunks.push({
          baseStart: baseAt + 1,
          baseEnd: baseIndex + 1,
          headStart: headAt + 1,
          headEnd: headIndex + 1,
        });
      }
      baseAt = this.baseOf[headIndex + 1] = baseIndex + 1;
      headAt = this.headOf[baseIndex + 1] = headIndex + 1;
    };
    for (const [baseAnchor, headAnchor] of [...anchors(base, head), [base.length, head.length] as const]) {
      // The differ starts with the lines that both sides begin with, so most gaps need not reach it.
      while (baseAt < baseAnchor && headAt < headAnchor && base[baseAt] === head[headAt]) keep(baseAt, headAt);
      let baseIndex = baseAt;
      let headIndex = headAt;
      const gap = baseAnchor > baseAt && headAnchor > headAt;
      const parts =
        gap && diffArrays(base.slice(baseAt, baseAnchor), head.slice(headAt, headAnchor), { maxEditLength: MAX_EDITS });
      for (const { added, removed, count } of parts || []) {
        if (added) headIndex += count;
        else if (removed) baseIndex += count;
        else for (let kept = 0; kept < count; kept += 1) keep(baseIndex++, headIndex++);
      }
      keep(baseAnchor, headAnchor);
    }
  }

  /** The base line that a head line is, or nothing for a line that the patch wrote. */
  baseLine(headLine: number): number | undefined {
    return this.baseOf[headLine];
  }

  isWritten(headLine: number): boolean {
    return this.baseLine(headLine) === undefined;
  }

  headLine(baseLine: number): number | undefined {
    return this.headOf[baseLine];
  }

  hunkAtHead(line: number): Hunk | undefined {
    const hunk = this.hunks[countWhile(this.hunks, ({ headEnd }) => headEnd <= line)];
    return hunk && hunk.headStart <= line ? hunk : undefined;
  }

  hunkAtBase(line: number): Hunk | undefined {
    const hunk = this.hunks[countWhile(this.hunks, ({ baseEnd }) => baseEnd <= line)];
    return hunk && hunk.baseStart <= line ? hunk : undefined;
  }
}

/** The longest run, in order, of lines that stand once on each side. Cutting there keeps a large diff fast. */
function anchors(base: string[], head: string[]): (readonly [number, number])[] {
  const uniqueIndexes = (lines: string[]) => {
    const indexes = new Map<string, number>();
    lines.forEach((line, index) => void indexes.set(line, indexes.has(line) ? -1 : index));
    return indexes;
  };
  const inHead = uniqueIndexes(head);
  type Link = { pair: readonly [number, number]; previous?: Link };
  const tails: Link[] = [];
  for (const [line, baseIndex] of uniqueIndexes(base)) {
    const headIndex = inHead.get(line) ?? -1;
    if (baseIndex < 0 || headIndex < 0) continue;
    const isEarlier = (tail: Link | undefined) => (tail?.pair[1] ?? 0) < headIndex;
    // Most lines keep their order.
    const low = isEarlier(tails.at(-1)) ? tails.length : countWhile(tails, isEarlier);
    tails[low] = { pair: [baseIndex, headIndex], previous: tails[low - 1] };
  }
  const pairs: (readonly [number, number])[] = [];
  for (let link = tails.at(-1); link; link = link.previous) pairs.push(link.pair);
  return pairs.reverse();
}
