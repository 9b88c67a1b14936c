/**
 * A prelude is the text of the definitions that a file's expansion takes from other files. With it, the facts of a file
 * follow from two strings, so they can be made on any thread and cached by those strings.
 */

import { groupBy } from "../../../base/collections.js";
import { lex } from "../lexer.js";
import { type Macro, readMacro } from "./macro.js";
import type { Outside } from "./preprocess.js";

export const writePrelude = (macros: Iterable<Macro>): string =>
  [...macros].map(({ text }) => `#define ${text}\n`).join("");

export function readPrelude(prelude: string): Outside {
  const macros = lex(prelude).directives.map(({ tokens }) => readMacro(tokens));
  const byName = groupBy(macros, ({ name }) => name);
  const none: Macro[] = [];
  return (name) => byName.get(name) ?? none;
}
