/**
 * Which types a macro may give members. No macro is expanded, so it is any type that is named in a call among items, in
 * an `impl` that holds such a call, or in a template that takes the names of its functions from its caller. This is
 * asked whenever a member is not found, so it goes by the text and its indentation, and parses nothing.
 */

import { memoised } from "../../base/collections.js";
import { mentions } from "../../base/text.js";
import { NAMING_MACRO } from "../../model/gaps.js";
import type { Tree } from "../../snapshot/tree.js";
import { EMPTY_TRAITS, STANDARD_MACROS, TRAIT_MEMBERS } from "./standard-library.js";

const MACRO_CALL = /^[ \t]*(?:\w+::)*(\w+)!\s*[({[]/gm;
const FUNCTION = /^[\w\s()"]*\bfn\s+\$?\w+/;

/** The top-level items of a file, without comments and with each function cut down to its name. */
function outlineOf(text: string): string[] {
  const items: string[] = [];
  let functionDepth = Infinity;
  for (const line of text.split("\n")) {
    const depth = line.search(/\S/);
    const goesOn = /^\s*(where\b|[){])/.test(line);
    if (depth < 0 || depth > functionDepth || (depth === functionDepth && goesOn) || line.startsWith("//", depth))
      continue;
    const heading = FUNCTION.exec(line)?.[0];
    functionDepth = heading ? depth : Infinity;
    items.push(`${/^\w/.test(line) && !goesOn ? "" : (items.pop() ?? "")}\n${heading ?? line}`);
  }
  return items;
}

const macrosCalledIn = (item: string): string[] =>
  [...item.matchAll(MACRO_CALL)].map(([, name = ""]) => name).filter((name) => !STANDARD_MACROS.has(name));

/** Whether a template implements a trait for its caller's type that may bring the member along, as `Iterator` does. */
const mayComeWithTrait = (template: string, member: string): boolean =>
  [...template.matchAll(/(\w+)(?:<.*>)?\s+for\s+\$/g)].some(
    ([, trait = ""]) => !EMPTY_TRAITS.has(trait) && TRAIT_MEMBERS.get(trait)?.has(member) !== false,
  );

/** Gives the reason why a type may have a member that no `impl` spells out. */
export function memberGenerators(tree: Tree, definitionsOf: (macro: string) => readonly string[]) {
  const generatorsIn = memoised((path) => {
    const text = tree.text(path) ?? "";
    const isGenerator = (item: string) => /\bfn\s+\$/.test(item) || macrosCalledIn(item).length > 0;
    return isGenerator(text) ? outlineOf(text).filter(isGenerator) : [];
  });
  const templateOf = memoised((macro) =>
    definitionsOf(macro)
      .flatMap((path) => outlineOf(tree.text(path) ?? ""))
      .filter((item) => item.startsWith(`\nmacro_rules! ${macro} `)),
  );
  const textsFor = memoised((type) => {
    const sources = tree.search(type).filter((path) => path.endsWith(".rs"));
    const items = sources.flatMap(generatorsIn).filter((item) => mentions(item, type));
    return [...items, ...[...new Set(items.flatMap(macrosCalledIn))].flatMap(templateOf)].join("");
  });
  return (type: string, member: string): string | undefined => {
    const text = textsFor(type);
    // The two reasons differ, so that a method which a patch moves into a macro is seen to have gone there.
    if (mentions(text, member)) return NAMING_MACRO;
    const spellsAllItMakes =
      !/\bderive\b|\bfn\s+\$/.test(text) &&
      !mayComeWithTrait(text, member) &&
      macrosCalledIn(text).every((macro) => text.includes(`\nmacro_rules! ${macro} `));
    return spellsAllItMakes ? undefined : "a macro call";
  };
}
