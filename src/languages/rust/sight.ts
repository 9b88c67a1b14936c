/** Tells, by its text alone, what a file can give to others and what it can mean of theirs. */

import { standsAfter, standsBefore } from "../text-tests.js";

/** An item's heading as far as its name, or all of a `use`. */
const SHARED_ITEM = /\bpub\b(?:\s*\([^)]*\))?\s*(?:use\b[^;]*|(?:"[^"\n]*"|[\w\s#]){1,200})/g;

/** Every word that may be the name of a `pub` item or import. Nothing if a wildcard may add others. */
export function sharedWordsOf(text: string | undefined): ReadonlySet<string> | undefined {
  if (text === undefined || text.includes("macro_export")) return undefined;
  const items = text.match(SHARED_ITEM)?.join(" ") ?? "";
  return /[*\P{ASCII}]/u.test(items) ? undefined : new Set(items.match(/\w+/g));
}

const isCalled = standsBefore(/(?<!\.\w+|\bfn \w+)\s*(\(|::\s*<)/);
const isQualified = standsAfter(/::\s*|\buse\s[\w\s:{},*#]{0,2000}/);
const isBound = standsAfter(/\blet\s+(mut\s+)?\(?[\w\s,]{0,80}|\|\s*|\./);
const isTyped = standsBefore(/\s*:(?!:)/);

/** A file in which the word is a variable, and is neither called nor imported, is taken not to mean a function by it. */
export const mayMeanFunction = (text: string, name: string): boolean =>
  isCalled(text, name) || isQualified(text, name) || !(isBound(text, name) || isTyped(text, name));
