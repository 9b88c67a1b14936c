/** The output of git that a store keeps open, to read texts from again. */

import { closeSync, readSync } from "node:fs";
import { RESIDENT_BYTES } from "../config/limits.js";
import type { SpoolPlace } from "./spool.js";

const MOST_OPEN = 8;

/** For each open file, its size. */
type OpenFiles = Map<number, number>;

const closing = new FinalizationRegistry((files: OpenFiles) => {
  for (const file of files.keys()) closeSync(file);
});

let scratch = Buffer.alloc(0);

/** The bytes are good until the next call. */
export function readSpooled({ file, at }: SpoolPlace, size: number): Buffer | undefined {
  if (scratch.length < size) scratch = Buffer.allocUnsafeSlow(2 * size);
  return readSync(file, scratch, 0, size, at) === size ? scratch.subarray(0, size) : undefined;
}

export class Spools {
  private readonly files: OpenFiles = new Map();

  constructor() {
    closing.register(this, this.files);
  }

  add(file: number, bytes: number): void {
    this.files.set(file, bytes);
  }

  /** Closes the smallest until the rest are within the limits, and says which those were. */
  trim(): number[] {
    let total = 0;
    const surplus = [...this.files]
      .sort(([, a], [, b]) => b - a)
      .flatMap(([file, bytes], rank) => {
        total += bytes;
        return rank < MOST_OPEN && total <= 2 * RESIDENT_BYTES ? [] : file;
      });
    for (const file of surplus) if (this.files.delete(file)) closeSync(file);
    return surplus;
  }
}
