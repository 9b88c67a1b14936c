/**
 * A Bloom filter of the ASCII words in a file, which rules it out of a search without reading it. A word sets four bits
 * of one slot, so a test touches memory once.
 */

import { compileHotWasm, compileWasm, PAGE_BYTES, Wasm, type WasmMemory } from "../config/wasm.js";
import { remember } from "../model/collections.js";

const TEXT_BYTES_PER_SLOT = 48;
const MIN_SLOTS = 4;
const MAX_SLOTS = 0x7fff;
const SLAB_SLOTS = 1 << 18;
const BANDS = 32;
/** A word's choice of slot has 16 bits. */
const BAND_CHOICES = 0x10000 / BANDS;
const TESTS_BEFORE_BAND = 6;

/** Filters lie side by side in large arrays, since a repository has too many for each to have its own. */
export interface WordFilter {
  slab: Int32Array;
  at: number;
  slots: number;
}

const KERNEL_FILE = "dist/word-filter.wasm";
/** The kernel's memory holds the filter, then the text, then the zeros that it may read past the text. */
const TEXT_START = 4 * (MAX_SLOTS + 1);
const PADDING_BYTES = 72;

let kernel: { memory: WasmMemory; build: (start: number, stop: number, slots: number) => number } | undefined;
let heap = new Uint8Array(0);
let built = new Int32Array(0);
let slab: Int32Array = new Int32Array(0);
let used = 0;

function loadKernel(): NonNullable<typeof kernel> {
  const memory = new Wasm.Memory({ initial: 1 });
  const plain = compileWasm(KERNEL_FILE);
  const { build } = new Wasm.Instance(compileHotWasm(KERNEL_FILE) ?? plain, { env: { memory } }).exports;
  if (!build) throw new Error(`${KERNEL_FILE} is damaged; reinstall leftout.`);
  return { memory, build };
}

/** Leaves the filter in `built`, and gives the number that chose the slot of the last word. */
function build(bytes: Uint8Array, slots: number): number {
  kernel ??= loadKernel();
  const stop = TEXT_START + bytes.length;
  if (stop + PADDING_BYTES > heap.length) {
    const { memory } = kernel;
    memory.grow(Math.ceil((stop + PADDING_BYTES + bytes.length - memory.buffer.byteLength) / PAGE_BYTES));
    [heap, built] = [new Uint8Array(memory.buffer), new Int32Array(memory.buffer)];
  }
  heap.set(bytes, TEXT_START);
  heap.fill(0, stop, stop + PADDING_BYTES);
  return kernel.build(TEXT_START, stop, slots);
}

/** The filter of a text in any encoding that spells ASCII as itself. */
export function filterOf(bytes: Uint8Array): WordFilter {
  // About a slot for each distinct word, of which a short text has more for its length.
  const words = Math.max(0.6 * bytes.length ** 0.7, bytes.length / TEXT_BYTES_PER_SLOT);
  const slots = Math.min(MAX_SLOTS, MIN_SLOTS + Math.floor(words));
  if (used + slots > slab.length) [slab, used] = [new Int32Array(new SharedArrayBuffer(4 * SLAB_SLOTS)), 0];
  build(bytes, slots);
  slab.set(built.subarray(0, slots), used);
  used += slots;
  return { slab, at: used - slots, slots };
}

/** For each word of a term, two numbers: one that chooses its slot, and its bits. */
export type Probe = readonly number[];

const MAX_REMEMBERED_TERMS = 50_000;
const probes = new Map<string, Probe>();

export function probeFor(term: string): Probe {
  if (probes.size > MAX_REMEMBERED_TERMS) probes.clear();
  return remember(probes, term, () =>
    (term.match(/\w+/g) ?? []).flatMap((word) => [build(Buffer.from(word), 1), built[0] ?? 0]),
  );
}

/** The filters of many files, laid out to be tested in one tight loop. A file without a filter passes every test. */
export class FilterTable {
  private readonly slabs: Int32Array[] = [Int32Array.of(-1)];
  /** For each file, three numbers: its slab, where it starts there, and its number of slots. */
  private readonly rows: Int32Array;
  private readonly passed: Int32Array;
  private readonly bands: ({ slabs: Int32Array[]; rows: Int32Array } | number)[] = new Array(BANDS).fill(0);
  private last?: { probe: Probe; rows: Int32Array };

  constructor(filters: readonly (WordFilter | undefined)[]) {
    this.rows = new Int32Array(3 * filters.length);
    this.passed = new Int32Array(filters.length);
    const numbers = new Map<Int32Array, number>();
    filters.forEach((filter, row) => {
      if (!filter) return;
      if (!numbers.has(filter.slab)) numbers.set(filter.slab, this.slabs.push(filter.slab) - 1);
      this.rows[3 * row] = numbers.get(filter.slab) ?? 0;
      this.rows[3 * row + 1] = filter.at;
      this.rows[3 * row + 2] = filter.slots;
    });
  }

  /** The rows of the files that may hold all the words, good until the next call. */
  passing(probe: Probe): Int32Array {
    if (this.last?.probe === probe) return this.last.rows;
    let count = this.passed.length;
    for (let index = 0; index === 0 || index < probe.length; index += 2) {
      const choice = probe[index] ?? 0;
      const { slabs, rows } = index === 0 ? this.layoutFor(choice) : this.whole();
      count = keepPassing(slabs, rows, this.passed, count, index === 0, choice, probe[index + 1] ?? 0);
    }
    this.last = { probe, rows: this.passed.subarray(0, count) };
    return this.last.rows;
  }

  private whole() {
    return { slabs: this.slabs, rows: this.rows };
  }

  /**
   * A test of every file reads one slot of each, and waits for memory each time. So once words keep choosing the same
   * stretch of the filters, that stretch of them all is copied into one small array.
   */
  private layoutFor(choice: number) {
    const number = Math.floor(choice / BAND_CHOICES);
    const known = this.bands[number] ?? 0;
    if (typeof known !== "number") return known;
    if (known < TESTS_BEFORE_BAND) {
      this.bands[number] = known + 1;
      return this.whole();
    }
    const band = bandOf(this.slabs, this.rows, number * BAND_CHOICES, (number + 1) * BAND_CHOICES - 1);
    this.bands[number] = band;
    return band;
  }
}

/** Keeps the rows that pass at the front of `passed`, out of every row or of the `count` that are there. */
function keepPassing(
  slabs: Int32Array[],
  rows: Int32Array,
  passed: Int32Array,
  count: number,
  isEvery: boolean,
  choice: number,
  bits: number,
): number {
  let kept = 0;
  for (let at = 0; at < count; at += 1) {
    const row = isEvery ? at : (passed[at] as number);
    const slot = (rows[3 * row + 1] as number) + ((choice * (rows[3 * row + 2] as number)) >>> 16);
    if ((bits & ~((slabs[rows[3 * row] as number] as Int32Array)[slot] as number)) === 0) passed[kept++] = row;
  }
  return kept;
}

/** The slots that the choices from `first` to `last` can pick, with rows that lead to them. */
function bandOf(slabs: Int32Array[], all: Int32Array, first: number, last: number) {
  let size = 0;
  for (let at = 2; at < all.length; at += 3) size += Math.floor((all[at] as number) / BANDS) + 2;
  const [band, rows] = [new Int32Array(size), new Int32Array(all.length)];
  for (let at = 0, filled = 0; at < all.length; at += 3) {
    const slab = slabs[all[at] as number] as Int32Array;
    const start = all[at + 1] as number;
    const slots = all[at + 2] as number;
    const from = (first * slots) >>> 16;
    const to = (last * slots) >>> 16;
    rows[at + 1] = filled - from;
    rows[at + 2] = slots;
    for (let slot = from; slot <= to; slot += 1) band[filled++] = slab[start + slot] as number;
  }
  return { slabs: [band], rows };
}

/** False only when the text lacks one of the words. */
export function mayHold(filter: WordFilter, probe: Probe): boolean {
  for (let index = 0; index < probe.length; index += 2) {
    const slot = filter.at + (Math.imul(probe[index] as number, filter.slots) >>> 16);
    if (((probe[index + 1] as number) & ~(filter.slab[slot] as number)) !== 0) return false;
  }
  return true;
}
