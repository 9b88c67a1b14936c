/** Tells a rewrite's old form from text that only looks like it, where the names in it resolve. */

import type { Graph } from "../../graph/graph.js";
import { entitiesOf, type Meaning } from "../../graph/meaning.js";
import { isDistinctive } from "../../model/text.js";
import { lostKeys } from "../keys.js";
import type { Remnant, Rewrite } from "./rewrites.js";
import type { Graphs } from "./siblings.js";
import { isWord } from "./tokens.js";

/** Whether all that it replaces is local variables, whose namesakes elsewhere are other things. */
export function renamesLocal({ base }: Graphs, { from, done: [example] }: Rewrite): boolean {
  const unit = base.unit(example?.file.change.basePath ?? "");
  const words = from.filter(isWord);
  if (!unit || !example || words.length === 0) return false;
  const { start, end } = unit.lines.spanOf(example.pair.before.line);
  return words.every((word) => {
    if (
      unit
        .named(word)
        .some(({ isLocal, declaration }) => isLocal && declaration.start >= start && declaration.end <= end)
    )
      return true;
    return entitiesOf(meaningOn(base, unit.path, example.pair.before.line, word)).some(({ isLocal }) => isLocal);
  });
}

/** Whether it only follows the new name of a declaration. Resolution finds those uses, and knows the namesakes. */
export function followsRename({ patch }: Graphs, { from, to }: Rewrite): boolean {
  const [name, newName] = [from.join(""), to.join("")];
  return patch.symbols.some(
    ({ kind, before, after }) => kind === "renamed" && before?.name === name && after?.name === newName,
  );
}

/** Whether it only follows the new name of a key that is a plain word. `stale-key` knows which files mean that key. */
export function followsPlainKey({ base, head, patch }: Graphs, { before: [word = "", ...rest], to }: Rewrite): boolean {
  if (rest.length > 0 || isDistinctive(word)) return false;
  return lostKeys(base, head, patch.original ?? patch).some(
    ({ name, newName }) => name === word && newName === to.join(""),
  );
}

/** False only where the replaced name is known to mean one thing in the edited places and another here. */
export function mayMeanTheSame(
  { base, head, patch }: Graphs,
  { from, done }: Rewrite,
  { path, line }: Remnant,
): boolean {
  const word = from.findLast(isWord) ?? "";
  if (
    head
      .unitNaming(path, word)
      ?.named(word)
      .some((entity) => entity.line === line && entity.kind !== "import")
  )
    return false;
  const here = meaningOn(head, path, line, word);
  if (here?.kind !== "declared" && here?.kind !== "outside") return true;
  const namesakes = entitiesOf(here).map((entity) => patch.predecessorOf(entity));
  return done.some(({ file, pair }) => {
    const [basePath = "", { line: baseLine }] = [file.change.basePath, pair.before];
    const there = meaningOn(base, basePath, baseLine, word);
    const declared = there ? [] : (base.unit(basePath)?.named(word) ?? []).filter((entity) => entity.line === baseLine);
    if (declared.length > 0) return declared.some((entity) => namesakes.includes(entity));
    if (there?.kind === "declared") return there.entities.some((entity) => namesakes.includes(entity));
    return there?.kind !== "outside" || here.kind === "outside";
  });
}

function meaningOn(graph: Graph, path: string, line: number, name: string): Meaning | undefined {
  const unit = graph.unit(path);
  const reference = unit
    ?.readLine(line)
    .referencesReadTo(name)
    .find(({ start }) => unit.lines.lineAt(start) === line);
  return unit && reference && graph.resolve(unit, reference);
}
