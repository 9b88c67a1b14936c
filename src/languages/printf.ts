/** The verbs of a format such as `"%s: %d"`. Each asks something of the value that it takes, though no compiler insists. */

import type { Argument } from "../model/facts.js";
import { invalid, type Type, UNKNOWN_TYPE } from "../model/types.js";
import { type FactsBuilder, literal, type Name } from "./builder.js";
import type { TypeQueries } from "./typing.js";

const VERB = /%[%n]|%[-+ #0,]*\d*(?:\.\d*)?((?:hh?|ll?|[zjtL])(?=[diuxXofeg]))?([a-zA-Z*$[])/g;

/** A format that picks or counts its values in some other way is passed over. */
export function readFormat(out: FactsBuilder, given: readonly Argument[], written: readonly Name[]): void {
  const at = written.findIndex(({ text }) => /^"[^"]*%[^"]*"$/.test(text));
  const verbs = [...(written[at]?.text ?? "").matchAll(VERB)].flatMap(([, size = "", verb]) =>
    verb ? size + verb : [],
  );
  const values = given.slice(at + 1);
  if (verbs.length !== values.length || /[*$[]/.test(verbs.join()) || values.some(({ spread }) => spread)) return;
  for (const [position, each] of values.entries())
    if (each.value.kind !== "external" && each.value.kind !== "unknown")
      out.operate(each, "format", each.value, literal("int", verbs[position]));
}

/** What the operation `format` gives, by a language's word on whether a verb surely cannot show a type. */
export function formatted(value: Type, verb: Type, types: TypeQueries, refuses: (verb: string) => boolean): Type {
  const text = (verb.kind === "builtin" && verb.literal) || "";
  return refuses(text) ? invalid(`${types.show(value)} does not suit \`%${text}\``, "it still compiles") : UNKNOWN_TYPE;
}
