/** Which files can come by a type's members. A macro's template is compiled where it is used, so it may meet anything. */

import { memoised } from "../../base/collections.js";
import { escapeRegExp } from "../../base/text.js";
import type { Tree } from "../../snapshot/tree.js";
import type { ModuleSystem } from "../language.js";
import type { Manifests } from "./manifests.js";
import type { ModuleTree } from "./module-tree.js";

const TEMPLATE = /\b(macro_rules|quote\w*)\s*!/;

const isRust = (path: string) => path.endsWith(".rs");

export function acquaintance(
  tree: Tree,
  manifests: Manifests,
  modules: ModuleTree,
): Pick<ModuleSystem, "strangersTo" | "namersOf" | "standInsFor"> {
  const hasTemplate = memoised((path) => TEMPLATE.test(tree.text(path) ?? ""));

  /** The folders of a package and of all that it depends on in the repository. */
  const seenFrom = memoised((home) => {
    const folders = new Set([home]);
    for (const each of folders)
      for (const { folder } of manifests.packageAt(each)?.dependencies.values() ?? [])
        if (folder !== undefined) folders.add(folder);
    return folders;
  });

  /** Nothing for a file that may be compiled as part of another package. */
  const packageOf = (path: string) =>
    modules.rootOf(path) === undefined ||
    modules.parentOf(path)?.link === "none" ||
    modules.isRedirected(modules.lineageOf(path))
      ? undefined
      : manifests.packageOf(path)?.folder;

  const sourcesWith = (word: string) => tree.searchWhere(word, isRust);

  /** The files that hold a type's name, or one that a `use` or a `type` gives it at any remove. */
  const holdersOf = memoised((type) => {
    const names = new Set([type]);
    for (const name of names) {
      const word = escapeRegExp(name);
      const alias = new RegExp(String.raw`\b${word}\s+as\s+(\w+)|\btype\s+(\w+)[^;]*=\s*[\w:$]*\b${word}\b`, "g");
      for (const path of sourcesWith(name))
        for (const [, used, defined] of (tree.text(path) ?? "").matchAll(alias)) names.add(used ?? defined ?? name);
    }
    return new Set([...names].flatMap(sourcesWith));
  });

  /** A template may be given the type: `$kind::new()`, `<#kind>::new()`, or `Self::new()` in its `impl`. */
  const asksOfVariable = (path: string, member: string) =>
    new RegExp(String.raw`([$#]\w+|>|\bSelf)\s*::\s*${escapeRegExp(member)}\b`).test(tree.text(path) ?? "");

  return {
    strangersTo(path, others) {
      const home = packageOf(path);
      if (home === undefined) return [];
      return others.filter((other) => {
        const from = packageOf(other);
        return from !== undefined && !seenFrom(from).has(home) && !hasTemplate(other);
      });
    },
    standInsFor(name) {
      const namesIn = (paths: string[], pattern: RegExp) =>
        paths.flatMap((path) => [...(tree.text(path) ?? "").matchAll(pattern)].map(([, found = ""]) => found));
      const alias = new RegExp(String.raw`\b${escapeRegExp(name)}(?<=\buse\s[\w\s:{},*]*)\s+as\s+(\w+)\s*[,;}]`, "g");
      return [
        ...namesIn(tree.searchLikely(name, ["as", "use"], isRust), alias),
        ...namesIn(tree.searchLikely(name, ["macro_rules"], isRust), /\bmacro_rules!\s*(\w+)/g),
      ];
    },
    namersOf: (type, member, paths) =>
      paths.filter((path) => holdersOf(type).has(path) || (hasTemplate(path) && asksOfVariable(path, member))),
  };
}
