/** Names the files that a check is about to parse, so that other cores can start on them. No answer depends on it. */

import type { Limits } from "../config/limits.js";
import type { Graph } from "../graph/graph.js";
import { canReach, sourcesMentioning } from "../graph/referrers.js";
import type { Unit } from "../graph/unit.js";
import { receiverOf } from "../model/facts.js";
import { isVendored } from "../model/roles.js";
import { isDistinctive } from "../model/text.js";
import { BREAKING_KINDS, type Patch } from "./patch.js";

/** It needs no search, so it can be done while git reads the other files. */
export function parseTouchedFiles(base: Graph, head: Graph): void {
  const paths = head.tree.differingFrom(base.tree);
  base.tree.store.expect(paths.flatMap((path) => [base, head].flatMap(({ tree }) => tree.contentOf(path) ?? [])));
  const own = paths.filter((path) => !isVendored(path));
  base.expectWith(own, head);
  for (const graph of [base, head]) for (const path of own) graph.unit(path);
}

/** Each distinctive name that the patch changed, with the files that mention it. */
export function likelyUsers(base: Graph, head: Graph, patch: Patch, { maxFilesPerName }: Limits) {
  return patch.symbols.flatMap(({ kind, before }): [name: string, paths: string[]][] => {
    // A file that moves takes all its names along, and few of those are followed.
    if (!before || !BREAKING_KINDS.has(kind) || kind === "moved" || !isDistinctive(before.name)) return [];
    if (before.declaration.visibility === "file") return [];
    const paths = sourcesMentioning(head, before.unit.language, before.name);
    return paths.length > maxFilesPerName
      ? []
      : [[before.name, paths.filter((path) => canReach(base, before, patch.basePathOf(path) ?? path))]];
  });
}

/** The files that may declare what a file imports by name. */
export function importedFiles(graph: Graph, { facts, language, path }: Unit): readonly string[] {
  return facts.references.flatMap((reference) => {
    const source = reference.usage === "import" ? receiverOf(facts, reference) : undefined;
    const lookup = source?.usage === "module" ? graph.modules(language).resolve(source.name, path) : undefined;
    if (lookup?.kind !== "module") return [];
    const { files } = lookup.module;
    return files.length === 1 ? files : graph.tree.searchIn(files, reference.name);
  });
}
