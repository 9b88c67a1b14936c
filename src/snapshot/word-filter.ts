/**
 * A Bloom filter of the ASCII words in a file, which rules it out of a search without reading it. A word sets four bits
 * of one slot, so a test touches memory once. About one file in 500 passes for a word that it lacks.
 */

import { isWordCode } from "../model/text.js";

const TEXT_BYTES_PER_SLOT = 48;
const MIN_SLOTS = 4;
const MAX_SLOTS = 0xffff;
const SLAB_SLOTS = 1 << 18;
const STRETCH_BYTES = 8192;

/** Filters lie side by side in large arrays, since a repository has too many for each to have its own. */
export interface WordFilter {
  slab: Int32Array;
  at: number;
  slots: number;
}

/** Zero for a byte that is no part of a word, and otherwise a scattered number with its sign bit set. */
const CODES = Int32Array.from({ length: 256 }, (_, byte) => {
  const mixed = Math.imul(byte, 0x9e3779b1);
  return isWordCode(byte) ? Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) | 0x80000000 : 0;
});
const hashes = new Int32Array(STRETCH_BYTES + 1);
let slab = new Int32Array(0);
let used = 0;

const extend = (hash: number, code: number): number => (((hash << 5) | (hash >>> 27)) + code) | 0;

const slotOf = (hash: number, slots: number): number => Math.imul(Math.imul(hash, 0x9e3779b1) >>> 16, slots) >>> 16;

function bitsOf(hash: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
  return (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17)) | (1 << (mixed >>> 12));
}

/** The filter of a text in any encoding that spells ASCII as itself. */
export function filterOf(bytes: Uint8Array): WordFilter {
  const slots = Math.min(MAX_SLOTS, MIN_SLOTS + Math.floor(bytes.length / TEXT_BYTES_PER_SLOT));
  if (used + slots > slab.length) [slab, used] = [new Int32Array(SLAB_SLOTS), 0];
  const filter = { slab, at: used, slots };
  used += slots;
  hashes[0] = 0;
  for (let start = 0; start < bytes.length; start += STRETCH_BYTES) {
    const count = hashWords(
      bytes,
      start,
      Math.min(bytes.length, start + STRETCH_BYTES),
      start > 0 && CODES[bytes[start - 1] as number] !== 0,
    );
    addWords(slab, filter.at, slots, count);
    hashes[0] = hashes[count] as number;
  }
  if (CODES[bytes[bytes.length - 1] ?? 0] !== 0) addWords(slab, filter.at, slots, 1);
  return filter;
}

/**
 * Fills `hashes` with the words that end in a stretch and counts them. After those comes the word still open, and the
 * first continues the one that was. Every byte of a repository passes here, so no branch depends on one.
 */
function hashWords(bytes: Uint8Array, start: number, end: number, isInWord: boolean): number {
  const [codes, found] = [CODES, hashes];
  let hash = found[0] as number;
  let wasWord = isInWord ? -1 : 0;
  let count = 0;
  for (let at = start; at < end; at += 1) {
    const code = codes[bytes[at] as number] as number;
    const isWord = code >> 31;
    found[count] = hash;
    count = (count - (wasWord & ~isWord)) | 0;
    hash = (((hash << 5) | (hash >>> 27)) + code) & isWord;
    wasWord = isWord;
  }
  found[count] = hash;
  return count;
}

/** It spells out `slotOf` and `bitsOf`, as `hashWords` does `extend`, since the command line runs without inlining. */
function addWords(bits: Int32Array, at: number, slots: number, count: number): void {
  const found = hashes;
  for (let index = 0; index < count; index += 1) {
    const hash = found[index] as number;
    const slot = at + (Math.imul(Math.imul(hash, 0x9e3779b1) >>> 16, slots) >>> 16);
    const mixed = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
    const mask = (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17)) | (1 << (mixed >>> 12));
    bits[slot] = (bits[slot] as number) | mask;
  }
}

export function wordHashes(term: string): Int32Array {
  return Int32Array.from(term.match(/\w+/g) ?? [], (word) => {
    let hash = 0;
    for (let at = 0; at < word.length; at += 1) hash = extend(hash, CODES[word.charCodeAt(at)] as number);
    return hash;
  });
}

/** False only when the text lacks one of the words. */
export function mayHold({ slab: bits, at, slots }: WordFilter, words: Int32Array): boolean {
  for (let index = 0; index < words.length; index += 1) {
    const hash = words[index] as number;
    if ((bitsOf(hash) & ~(bits[at + slotOf(hash, slots)] as number)) !== 0) return false;
  }
  return true;
}
