/** Quick tests of a file's text, with which a language can tell that a parse would find nothing. */

import { occurrences } from "../model/text.js";

const FOLLOWED_BY_AS = /(\s|\\\n|::\{\s*self\b)+as\s/y;

function matchesAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}

/** A test of whether `lead` matches just before some mention of a name. */
export function standsAfter(lead: RegExp): (text: string, name: string) => boolean {
  const behind = new RegExp(`(?<=${lead.source})`, "y");
  return (text, name) => {
    for (const { start } of occurrences(text, name)) if (matchesAt(behind, text, start)) return true;
    return false;
  };
}

/** A `mayAlias` for a language in which a name that is given another stands before `as`, or after `lead`. */
export function aliasTest(lead: RegExp): (text: string, name: string) => boolean {
  const isLed = standsAfter(lead);
  return (text, name) =>
    isLed(text, name) || [...occurrences(text, name)].some(({ end }) => matchesAt(FOLLOWED_BY_AS, text, end));
}
