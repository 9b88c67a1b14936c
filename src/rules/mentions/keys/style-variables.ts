/** A custom property of CSS is one name for the whole page, whichever sheet or script sets it. */

import { isPartOfLongerName, type Mention } from "../../../artifacts/names/mentions.js";
import type { LostKey } from "../../../changes/keys.js";
import { CERTAIN, decide, UNRELATED } from "../../../model/certainty.js";
import type { Context } from "../../rule.js";
import { searchMentions } from "../mention-search.js";
import { findLeftovers, type Leftover, MAY_BE_EXTERNAL } from "./search.js";

const setsIt = (mention: Mention): boolean =>
  mention.role !== "docs" &&
  !mention.isComment &&
  !isPartOfLongerName(mention) &&
  (/^["'`]?\]?\s*[:=]/.test(mention.after) || /(setProperty\(\s*["'`]|@property +)$/.test(mention.before));

export async function usesOfStyleVariable(context: Context, key: LostKey): Promise<Leftover[]> {
  if ((await searchMentions(context, key.name, {})).some(setsIt)) return [];
  // One that only overrides a library's keeps its meaning. Where its readers follow it, it was ours.
  const isFollowed = key.newName !== undefined && context.head.tree.search(`var(${key.newName}`).length > 0;
  return findLeftovers(context, key, (mention) =>
    decide([
      [isPartOfLongerName(mention) || !/(\bvar\(\s*|getPropertyValue\(\s*["'`])$/.test(mention.before), UNRELATED],
      [/^\s*,/.test(mention.after), key.newName ? { doubt: "it has a fallback" } : UNRELATED],
      [true, isFollowed ? CERTAIN : MAY_BE_EXTERNAL],
    ]),
  );
}
