/** Sets V8 up for a short run. The library leaves such flags to its host. */

import { setFlagsFromString } from "node:v8";

/** V8 complains on standard error of a flag that it lacks, so those that later versions may drop are kept from them. */
const FLAGS: readonly { flag: string; beforeVersion: number }[] = [
  // Optimising a grammar's lexer takes longer than most checks do.
  { flag: "--no-wasm-dynamic-tiering", beforeVersion: Infinity },
  { flag: "--no-wasm-tier-up", beforeVersion: Infinity },
  // Inlining any but the smallest functions costs the compiler more time than a run of a few seconds wins back.
  { flag: "--max-inlined-bytecode-size-cumulative=0", beforeVersion: 14 },
  // A pattern that runs twice would be compiled twice, and the first, to bytecode, is the slower.
  { flag: "--no-regexp-tier-up", beforeVersion: 14 },
  // The young generation starts small, and each of its early collections copies the facts that were just made.
  { flag: "--semi-space-growth-factor=16", beforeVersion: 14 },
  // One large file would teach V8 that tokens and nodes live long, and those of every later file would pile up.
  { flag: "--no-allocation-site-pretenuring", beforeVersion: 14 },
  // This V8 has no middle tier, and sends functions to its slowest compiler too soon.
  { flag: "--interrupt-budget=500000", beforeVersion: 11.4 },
  { flag: "--no-incremental-marking", beforeVersion: 11.4 },
];

export function tuneEngine(): void {
  const version = Number.parseFloat(process.versions.v8);
  setFlagsFromString(FLAGS.flatMap(({ flag, beforeVersion }) => (version < beforeVersion ? flag : [])).join(" "));
}
