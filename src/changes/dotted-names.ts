/** Resolves names that are written out in full outside code, such as `shop.tax.total` in a string or a document. */

import { Reading } from "../facts/reader.js";
import type { Graph } from "../graph/graph.js";
import { type Meaning, NOT_KNOWN } from "../graph/meaning.js";
import { Unit } from "../graph/unit.js";
import type { Language } from "../languages/language.js";
import { extensionOf, folderOf, joinPath } from "../model/paths.js";
import { Lines } from "../model/text.js";

/** A source file that is in no tree, made of `text` and standing beside `neighbour`. */
export function scratchUnit(language: Language, neighbour: string, text = ""): Unit {
  const extension = language.extensions.includes(extensionOf(neighbour))
    ? extensionOf(neighbour)
    : (language.extensions[0] ?? "");
  const path = joinPath(folderOf(neighbour), `__scratch__${extension}`);
  return new Unit(path, language, new Reading(language.extract(text, extension)), new Lines(text));
}

/** What a name means, from the longest start of it that is a module. Nothing when no start is one. */
export function resolveDotted(graph: Graph, parts: readonly string[], from: Unit): Meaning | undefined {
  const { id } = from.language;
  const modules = graph.modules(from.language);
  for (let count = parts.length; count > 0; count -= 1) {
    const specifier = parts.slice(0, count).join(".");
    const isCrate = id === "rust" && count === 1 && !/^(self|super)$/.test(specifier);
    const isDotted = id === "python" || id === "java";
    if (!isDotted && !isCrate) continue;
    const start =
      isDotted || specifier === "crate" ? modules.resolve(specifier, from.path) : modules.global(specifier, from.path);
    if (start?.kind !== "module") continue;
    let meaning: Meaning = start;
    for (const name of parts.slice(count)) {
      if (meaning.kind === "missing") break;
      meaning = meaning.kind === "outside" ? NOT_KNOWN : graph.members.lookUp(meaning, { name, from });
    }
    return meaning;
  }
  return undefined;
}
