/**
 * An inverted index from the ASCII words of files to the files' ids. It keeps only hashes of words, so it may name a
 * file that lacks a word, and never misses one that holds it.
 *
 * Files are added in batches. Each batch becomes a segment, which never changes again and is plain data for the cache.
 */

import { countWhile } from "../base/collections.js";
import { hashWords } from "./word-hashes.js";

/** The files of a batch, in buckets by the leading bits of their words' hashes. */
export interface Segment {
  ids: string[];
  bits: number;
  /** A bucket's files are `rows[starts[bucket]]` up to `rows[starts[bucket + 1]]`, as ascending indexes into `ids`. */
  starts: Int32Array;
  rows: Uint16Array;
  /** For each row, the next eight bits of its word's hash. The files that share a bucket by chance are mostly the largest. */
  tags: Uint8Array;
}

const MAX_SEGMENT_FILES = 2 ** 16;
/** This bounds the memory that a segment takes while it is built. */
const MAX_SEGMENT_WORDS = 2 ** 21;
const WORDS_PER_BUCKET = 4;

const tagOf = (hash: number, bits: number): number => (hash << bits) >>> 24;

class SegmentBuilder {
  private readonly ids: string[] = [];
  /** The words of each file follow those of the one before, and begin at its place in `firsts`. */
  private hashes = new Int32Array(0);
  private readonly firsts: number[] = [];
  private count = 0;

  get isFull(): boolean {
    return this.ids.length >= MAX_SEGMENT_FILES || this.count >= MAX_SEGMENT_WORDS;
  }

  add(id: string, text: Uint8Array): void {
    this.ids.push(id);
    this.firsts.push(this.count);
    hashWords(text, (found) => {
      const earlier = this.hashes;
      if (this.count + found.length > earlier.length) {
        this.hashes = new Int32Array(2 * (this.count + found.length));
        this.hashes.set(earlier);
      }
      this.hashes.set(found, this.count);
      this.count += found.length;
    });
  }

  /** A counting sort: find where each bucket ends, and then fill the buckets from their ends. */
  build(): Segment {
    const { ids, hashes, firsts, count } = this;
    const bits = Math.max(1, Math.ceil(Math.log2(count / WORDS_PER_BUCKET)));
    const starts = new Int32Array(2 ** bits + 1);
    const [rows, tags] = [new Uint16Array(count), new Uint8Array(count)];
    countBuckets(hashes.subarray(0, count), bits, starts);
    for (let row = ids.length - 1, at = count - 1; row >= 0; row -= 1) {
      for (const first = firsts[row] as number; at >= first; at -= 1) {
        const hash = hashes[at] as number;
        const place = --(starts[hash >>> (32 - bits)] as number);
        rows[place] = row;
        tags[place] = tagOf(hash, bits);
      }
    }
    return { ids, bits, starts, rows, tags };
  }
}

/** Leaves in `ends` how many hashes fall into each bucket or an earlier one. */
function countBuckets(hashes: Int32Array, bits: number, ends: Int32Array): void {
  for (let at = 0; at < hashes.length; at += 1) (ends[(hashes[at] as number) >>> (32 - bits)] as number) += 1;
  for (let bucket = 1; bucket < ends.length; bucket += 1) (ends[bucket] as number) += ends[bucket - 1] as number;
}

function rowsOf({ bits, starts, rows, tags }: Segment, hash: number): number[] {
  const [bucket, tag] = [hash >>> (32 - bits), tagOf(hash, bits)];
  const found: number[] = [];
  for (let place = starts[bucket] as number; place < (starts[bucket + 1] as number); place += 1)
    if (tags[place] === tag) found.push(rows[place] as number);
  return found;
}

const includes = (rows: readonly number[], row: number): boolean =>
  rows[countWhile(rows, (each) => each < row)] === row;

export class WordIndex {
  readonly segments: Segment[] = [];
  private readonly ids = new Set<string>();

  /** A segment that is mostly of files which are no longer `current` is dropped, so old versions do not pile up. */
  constructor(segments: readonly Segment[] = [], current?: { has(id: string): boolean }) {
    for (const segment of segments) {
      if (2 * segment.ids.filter((id) => current?.has(id)).length >= segment.ids.length) this.append(segment);
    }
  }

  has(id: string): boolean {
    return this.ids.has(id);
  }

  add(files: Iterable<{ id: string; text: Uint8Array }>): void {
    let builder: SegmentBuilder | undefined;
    for (const { id, text } of files) {
      builder ??= new SegmentBuilder();
      builder.add(id, text);
      if (!builder.isFull) continue;
      this.append(builder.build());
      builder = undefined;
    }
    if (builder) this.append(builder.build());
  }

  /** The files that may hold every word of a term. A term without words may be in any. */
  candidates(term: string): ReadonlySet<string> {
    const hashes: number[] = [];
    hashWords(Buffer.from(term), (found) => hashes.push(...found));
    if (hashes.length === 0) return this.ids;
    const ids = new Set<string>();
    for (const segment of this.segments) {
      const [rarest = [], ...others] = hashes.map((hash) => rowsOf(segment, hash)).sort((a, b) => a.length - b.length);
      for (const row of rarest) if (others.every((rows) => includes(rows, row))) ids.add(segment.ids[row] as string);
    }
    return ids;
  }

  private append(segment: Segment): void {
    this.segments.push(segment);
    for (const id of segment.ids) this.ids.add(id);
  }
}
