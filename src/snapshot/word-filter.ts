import { isWordCode } from "../model/text.js";

const WORD_CODES = Uint8Array.from({ length: 128 }, (_, code) => Number(isWordCode(code)));
const SEED = 0x811c9dc5 | 0;
const PRIME = 0x01000193;

/** A Bloom filter of the ASCII words in a text. It rules a file out of a search without reading it. */
export class WordFilter {
  private readonly bits: Int32Array;
  private readonly mask: number;

  constructor(text: string) {
    const size = 2 ** Math.max(9, Math.ceil(Math.log2(text.length / 2 + 1)));
    const [bits, mask] = [new Int32Array(size >> 5), size - 1];
    let hash = SEED;
    for (let at = 0; at <= text.length; at += 1) {
      const code = at < text.length ? text.charCodeAt(at) : 0;
      if (code < 128 && WORD_CODES[code]) hash = Math.imul(hash ^ code, PRIME);
      else if (hash !== SEED) {
        const [first, second] = [hash & mask, scramble(hash) & mask];
        bits[first >> 5] = (bits[first >> 5] ?? 0) | (1 << first);
        bits[second >> 5] = (bits[second >> 5] ?? 0) | (1 << second);
        hash = SEED;
      }
    }
    this.bits = bits;
    this.mask = mask;
  }

  /** False only when the text lacks one of the words. */
  mayHold(hashes: readonly number[]): boolean {
    for (const hash of hashes) if (!this.has(hash & this.mask) || !this.has(scramble(hash) & this.mask)) return false;
    return true;
  }

  private has(bit: number): boolean {
    return ((this.bits[bit >> 5] ?? 0) & (1 << bit)) !== 0;
  }
}

const scramble = (hash: number): number => Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 7;

export function wordHashes(term: string): number[] {
  return (term.match(/\w+/g) ?? []).map((word) => {
    let hash = SEED;
    for (let at = 0; at < word.length; at += 1) hash = Math.imul(hash ^ word.charCodeAt(at), PRIME);
    return hash;
  });
}
