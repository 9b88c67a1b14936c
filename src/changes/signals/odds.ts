/** Turns evidence into a chance. */

import { sharedDepth } from "../../model/paths.js";

/** The logistic function of a weighted sum: each weight is what one unit of its measure adds to the log odds. */
export function chanceOf<K extends string>(
  weights: Record<K, number>,
  measures: Partial<Record<K, number | boolean>>,
): number {
  const keys = Object.keys(weights) as K[];
  return 1 / (1 + Math.exp(-keys.reduce((sum, key) => sum + weights[key] * Number(measures[key] ?? 0), 0)));
}

/** How near the nearest of some files is: 1 in the same folder, and towards 0 in another part of the tree. */
export function nearnessTo(paths: readonly string[], path: string): number {
  const depthOf = (one: string) => one.split("/").length;
  return paths.reduce(
    (best, other) => Math.max(best, (sharedDepth(path, other) + 1) / Math.max(depthOf(path), depthOf(other))),
    0,
  );
}
