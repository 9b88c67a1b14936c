/** One name in the case styles that code, data, flags and the environment give it. */

import { unique } from "../../base/collections.js";
import { wordsOf } from "../../base/text.js";

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

const STYLES = {
  snake: (words) => words.join("_"),
  kebab: (words) => words.join("-"),
  camel: (words) => words.map((word, index) => (index === 0 ? word : capital(word))).join(""),
  pascal: (words) => words.map(capital).join(""),
  upper: (words) => words.join("_").toUpperCase(),
} satisfies Record<string, (words: string[]) => string>;

export type CaseStyle = keyof typeof STYLES;

export const spell = (name: string, style: CaseStyle): string => STYLES[style](wordsOf(name));

/** What all spellings of a name have in common. */
export const essenceOf = (name: string): string => name.replace(/[^\p{L}\d]/gu, "").toLowerCase();

export interface Spelling {
  name: string;
  newName?: string;
}

/** A name as written and in other styles, each with the name that replaced it in the same style. */
export function spellingsOf({ name, newName }: Spelling, styles: readonly CaseStyle[]): Spelling[] {
  const spellings = new Map<string, Spelling>([[name, { name, newName }]]);
  for (const style of styles) {
    const respelled = spell(name, style);
    if (respelled === "" || spellings.has(respelled) || respelled === (newName && spell(newName, style))) continue;
    spellings.set(respelled, { name: respelled, newName: newName && spell(newName, style) });
  }
  return [...spellings.values()];
}

/** How a file that defines a command-line flag may write it: without its dashes, or as the field that it is derived from. */
export function spellingsOfFlag(flag: string): string[] {
  const bare = flag.replace(/^--/, "");
  return unique([bare, spell(bare, "snake")]);
}
