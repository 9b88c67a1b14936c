/** Which packages import which, at any remove. A package's types get only to those that import it. */

import { memoised, unique } from "../../base/collections.js";
import { folderOf } from "../../base/paths.js";
import type { Tree } from "../../snapshot/tree.js";

/** `importPathOf` gives nothing for a folder outside any module, which may be imported by paths that we cannot tell. */
export function importGraph(tree: Tree, importPathOf: (folder: string) => string | undefined) {
  const importersOf = memoised((folder) => {
    const path = importPathOf(folder);
    const holders = path && tree.searchWhere(`"${path}"`, (file) => file.endsWith(".go"));
    return holders ? holders.map(folderOf) : undefined;
  });

  const acquaintedWith = memoised((home): ReadonlySet<string> | undefined => {
    const reached = new Set([home]);
    for (const folder of reached) {
      const importers = importersOf(folder);
      if (!importers) return undefined;
      for (const importer of importers) reached.add(importer);
    }
    return reached;
  });

  return function strangersTo(path: string, others: readonly string[]): string[] {
    const acquainted = acquaintedWith(folderOf(path));
    return acquainted ? others.filter((other) => !acquainted.has(folderOf(other))) : [];
  };
}

/** The paths that a file imports, read without a parse. Imports come before all other declarations. */
export function importsIn(text: string): string[] {
  const end = text.search(/^(func|type|var|const)\b/m);
  const header = text.slice(0, end < 0 ? undefined : end).replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "");
  return [...header.matchAll(/"([^"\n]+)"/g)].map(([, path = ""]) => path);
}

/** The shortest way of imports from a folder, through one of `firsts`, back to itself. */
export function cycleBack(
  home: string,
  firsts: readonly string[],
  onward: (folder: string) => string[],
): string[] | undefined {
  const ways = new Map(firsts.map((first) => [first, [home, first]]));
  for (const [folder, way] of ways) {
    if (folder === home) return way;
    for (const next of onward(folder)) if (!ways.has(next)) ways.set(next, [...way, next]);
  }
  return undefined;
}

/** The name in a file's package clause, read without a parse. */
export function packageIn(text: string): string {
  const clause = /^(?:\s|\/\/.*\n|\/\*[\s\S]*?\*\/)*/.exec(text)?.[0].length ?? 0;
  return /^package\s+([\p{L}\w]+)/u.exec(text.slice(clause, clause + 200))?.[1] ?? "";
}

/** The files that may import a package whose clause was given another name where it stands. */
export function importersOfRenamed(base: Tree, head: Tree, touched: readonly string[]): string[] {
  const nameIn = (tree: Tree, path: string) => packageIn(tree.text(path) ?? "");
  const isRenamed = (path: string) =>
    path.endsWith(".go") && !path.endsWith("_test.go") && base.has(path) && nameIn(base, path) !== nameIn(head, path);
  const oldNames = unique(touched.filter(isRenamed).map((path) => nameIn(base, path)));
  return oldNames.flatMap((name) => head.searchWhere(`${name}.`, (path) => path.endsWith(".go")));
}
