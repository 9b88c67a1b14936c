/**
 * What is known of a repository's files without reading them, as bytes for the cache. In order: a count; a size and a
 * number of filter slots for each file; all the filters; and the object ids, which are of one length.
 */

import type { WordFilter } from "./word-filter.js";

/** Stands for the number of slots of a file that was too large to read. A binary file has none. */
const UNREAD = -1;

export interface IndexEntry {
  id: string;
  size: number;
  filter: WordFilter | undefined;
  isBinary: boolean;
}

export function encodeIndex(entries: readonly IndexEntry[]): Uint8Array {
  const ids = entries.map(({ id }) => id).join("");
  let at = 1 + 2 * entries.length;
  const total = entries.reduce((sum, { filter }) => sum + (filter?.slots ?? 0), at);
  const bytes = Buffer.from(new ArrayBuffer(4 * total + ids.length));
  const numbers = new Int32Array(bytes.buffer, 0, total);
  numbers[0] = entries.length;
  // Most filters follow the one before in their slab, and are copied together with it.
  let run: WordFilter = { slab: numbers, at: 0, slots: 0 };
  const copyRun = () => {
    numbers.set(run.slab.subarray(run.at, run.at + run.slots), at);
    at += run.slots;
  };
  entries.forEach(({ size, filter, isBinary }, index) => {
    numbers[1 + 2 * index] = Math.min(size, 2 ** 31 - 1);
    numbers[2 + 2 * index] = filter?.slots ?? (isBinary ? 0 : UNREAD);
    if (!filter) return;
    if (filter.slab === run.slab && filter.at === run.at + run.slots) run.slots += filter.slots;
    else {
      copyRun();
      run = { ...filter };
    }
  });
  copyRun();
  bytes.write(ids, 4 * total, "latin1");
  return bytes;
}

export function decodeIndex(stored: Buffer, receive: (entry: IndexEntry) => void): void {
  const aligned = stored.byteOffset % 4 === 0 ? stored : new Uint8Array(stored);
  const slab = new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length >> 2);
  const count = slab[0] ?? 0;
  let at = 1 + 2 * count;
  let end = at;
  for (let index = 0; index < count; index += 1) end += Math.max(0, slab[2 + 2 * index] ?? 0);
  const ids = stored.toString("latin1", 4 * end);
  const idLength = ids.length / count;
  for (let index = 0; index < count; index += 1) {
    const slots = slab[2 + 2 * index] ?? 0;
    receive({
      id: ids.slice(index * idLength, (index + 1) * idLength),
      size: slab[1 + 2 * index] ?? 0,
      filter: slots > 0 ? { slab, at, slots } : undefined,
      isBinary: slots === 0,
    });
    if (slots > 0) at += slots;
  }
}
