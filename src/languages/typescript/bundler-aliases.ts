/** The aliases in a bundler's config. That is a program, so only those are read whose paths stand in it as strings. */

import { memoisedPer } from "../../base/collections.js";
import { ancestorsOf, joinPath, nameOf } from "../../base/paths.js";
import type { Tree } from "../../snapshot/tree.js";

const CONFIG =
  /^((vite|vitest|rollup|rspack|rsbuild|vue|craco|babel)\.config|webpack(\.[\w-]+)*)\.[cm]?[jt]s$|^\.babelrc$/;
/** `name: "./src"` or `name: resolve(here, "src", "lib")`, and the same after `find: "name", replacement:`. */
const ENTRY =
  /(?:find:\s*)?["']?([\w@#~$/.-]+)["']?\s*(?::|,\s*replacement:)\s*((?:[\w.]+\((?:[^()]|\([^()]*\))*\)|["'][^"'\n]*["']))/g;

const aliasesIn = memoisedPer((tree: Tree, folder) =>
  tree
    .filesIn(folder)
    .filter((path) => CONFIG.test(nameOf(path)))
    .flatMap((path) => [...(tree.text(path) ?? "").matchAll(/\balias["']?\s*:\s*(\{[^}]*\}|\[[^\]]*\])/g)])
    .flatMap(([, table = ""]) => [...table.matchAll(ENTRY)])
    .map(([, name = "", value = ""]) => {
      const steps = [...value.matchAll(/["']([^"'\n]*)["']/g)].map(([, step = ""]) => step.replace(/^\//, ""));
      return { name, target: joinPath(folder, ...steps) };
    }),
);

/** The paths that the configs around a file give to a specifier, nearest first. */
export const aliasedPaths = (tree: Tree, specifier: string, from: string): string[] =>
  ancestorsOf(from)
    .flatMap((folder) => aliasesIn(tree, folder))
    .filter(({ name }) => specifier === name || specifier.startsWith(`${name}/`))
    .map(({ name, target }) => joinPath(target, specifier.slice(name.length + 1)));
