import { occurrences } from "../model/text.js";

const REACH = 300;

/** A `mayAlias` for a language in which `as` follows a name that is given another, or `lead` matches the text before it. */
export const aliasTest =
  (lead: RegExp) =>
  (text: string, name: string): boolean => {
    for (const { start, end } of occurrences(text, name)) {
      if (/^(\s|\\\n|::\{\s*self\b)+as\s/.test(text.slice(end, end + REACH))) return true;
      if (lead.test(text.slice(Math.max(0, start - REACH), start))) return true;
    }
    return false;
  };
