import { escapeRegExp } from "../base/text.js";
import { sourcesMentioning } from "../semantics/names/reach.js";
import type { CodeSymbol } from "../semantics/source-file.js";
import { othersThatMayName } from "./holders.js";
import { type Lead, usesOf } from "./leads.js";
import type { Trees } from "./schema.js";

/** The calls that a new overload may leave with two to choose from. */
export function* callsPassingNull(trees: Trees, added: CodeSymbol): Iterable<Lead> {
  const { name, file, declaration, kind, owner } = added;
  const { nullLiteral } = file.language.traits;
  const count = declaration.parameters?.length;
  const isRival = (other: CodeSymbol) =>
    other.declaration.parameters?.length === count && trees.patch.predecessorOf(other);
  if (!nullLiteral || !count || !file.named(name, declaration.scope).some(isRival)) return;
  const lead = usesOf(trees, { symbol: (kind === "constructor" && owner) || added, side: "head" });
  const call = new RegExp(String.raw`\b${escapeRegExp(name)}(<[^(]*>)?\(([^;]*,)?\s*${nullLiteral}\s*[,)]`);
  const passesNull = (path: string) => call.test(trees.head.tree.text(path) ?? "");
  const paths = () =>
    othersThatMayName(
      trees,
      { symbol: added, side: "head" },
      sourcesMentioning(trees.head, file.language, name).filter(passesNull),
    );
  yield { ...lead, id: `${lead.id} with null`, paths, onward: undefined };
}
