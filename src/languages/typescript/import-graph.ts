/** Which files a module's types can get to. It reads the text, and takes whatever looks like an import for one. */

import { append, memoised } from "../../base/collections.js";
import type { Tree } from "../../snapshot/tree.js";
import type { ModuleSystem } from "../language.js";
import type { Manifests } from "./manifests.js";
import { TYPED_FILE } from "./resolver.js";

const SPECIFIER = /\b(?:from|import|require|reference path=)\s*\(?\s*(?:\/\*.*?\*\/\s*)*["'`]([^"'`\n]+)["'`]/g;
/** Stands for an import that leads to a file which we cannot tell. */
const ANY_FILE = "";
const WRITTEN_ANY = /(?:[:<,|]|\bas)\s*any\b/;

export function importGraph(
  tree: Tree,
  manifests: Manifests,
  resolve: ModuleSystem["resolve"],
  globalFiles: () => readonly string[],
): Pick<ModuleSystem, "strangersTo" | "mayImport"> {
  /** An `any`, written or implied, can hold a value of a type that the file knows nothing of. */
  const isFullyTyped = memoised(
    (path) =>
      TYPED_FILE.test(path) &&
      manifests.configsFor(path).some(({ options }) => (options.noImplicitAny ?? options.strict) === true) &&
      !WRITTEN_ANY.test(tree.text(path) ?? ""),
  );

  const importsOf = memoised((path): string[] => {
    const text = tree.text(path);
    if (text === undefined) return [ANY_FILE];
    return [...text.matchAll(SPECIFIER)].flatMap(([, specifier = ""]) => {
      const lookup = resolve(specifier, path);
      if (lookup.kind === "module") return lookup.module.files;
      return lookup.kind === "external" || specifier.startsWith(".") ? [] : ANY_FILE;
    });
  });

  /** The fully typed files among some that do not import `path`, at any remove. What a global file imports, all can see. */
  function strangersTo(path: string, others: readonly string[]): string[] {
    const typed = others.filter(isFullyTyped);
    if (typed.length === 0) return [];
    const importers = new Map<string, string[]>();
    const reached = new Set([...typed, ...globalFiles()]);
    for (const file of reached)
      for (const imported of file === ANY_FILE ? [] : importsOf(file)) {
        append(importers, imported, file);
        reached.add(imported);
      }
    const acquainted = new Set([path]);
    const spread = () => {
      for (const file of acquainted) for (const importer of importers.get(file) ?? []) acquainted.add(importer);
    };
    spread();
    if (globalFiles().some((file) => acquainted.has(file))) return [];
    acquainted.add(ANY_FILE);
    spread();
    return typed.filter((other) => !acquainted.has(other));
  }

  return { strangersTo, mayImport: (from, path) => importsOf(from).some((each) => each === path || each === ANY_FILE) };
}
