import type { Mask } from "./mask.js";

/** Rewrites the tokens around one that a grammar would stumble on. */
export type Mend = (mask: Mask, index: number) => void;

const REACH = 24;

export const withArguments: Mend = (mask, index) => mask.hide(index, mask.list.endOfInvocation(index));
export const argumentsAlone: Mend = (mask, index) => mask.hide(index + 1, mask.list.endOfInvocation(index));

/** The first token from an index on that matches, within a short reach. */
export function seek({ list }: Mask, from: number, pattern: RegExp, step = 1): number | undefined {
  for (let at = from; Math.abs(at - from) < REACH; at += step) if (pattern.test(list.textAt(at))) return at;
  return undefined;
}
