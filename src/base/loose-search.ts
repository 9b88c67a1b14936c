/** Searches bytes for names in any case style, and whatever zero bytes or marks stand between the letters. */

import { isWordCode } from "./text.js";

/** For each byte, the lower case of an ASCII letter or digit, and 0 for any other. */
const LETTERS = Uint8Array.from({ length: 256 }, (_, byte) =>
  isWordCode(byte) && byte !== 95 ? String.fromCharCode(byte).toLowerCase().charCodeAt(0) : 0,
);
const STEM_LENGTH = 4;
const SLOT_BITS = 20;

const slotOf = (stem: number): number => Math.imul(stem, 0x9e3779b1) >>> (32 - SLOT_BITS);

/** Whether some bytes hold one of the names. Only those names are sought whose every run of four letters is there. */
export function holdsLoosely(bytes: Buffer, names: readonly string[]): boolean {
  const stems = new Uint8Array(2 ** SLOT_BITS);
  const letters = lettersOf(bytes, stems);
  const hasStems = (name: Buffer) =>
    name.subarray(STEM_LENGTH - 1).every((_, at) => stems[slotOf(name.readInt32BE(at))] === 1);
  return names.map((name) => lettersOf(Buffer.from(name))).some((name) => hasStems(name) && letters.includes(name));
}

/** It marks the slot of each run of four in `stems`. */
function lettersOf(bytes: Buffer, stems?: Uint8Array): Buffer {
  const kept = Buffer.allocUnsafe(bytes.length);
  let count = 0;
  for (let at = 0, stem = 0; at < bytes.length; at += 1) {
    const letter = LETTERS[bytes[at] as number] as number;
    if (letter === 0) continue;
    kept[count++] = letter;
    stem = (stem << 8) | letter;
    if (stems) stems[slotOf(stem)] = 1;
  }
  return kept.subarray(0, count);
}
