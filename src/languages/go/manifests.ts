/** Which import paths mean which folders, from `go.mod` and `go.work`. */

import { groupBy } from "../../base/collections.js";
import { ancestorsOf, joinPath } from "../../base/paths.js";
import { isVendored } from "../../config/roles.js";
import type { Tree } from "../../snapshot/tree.js";

/** An import path and all below it. Without a folder, it is a dependency. */
export interface ImportRoot {
  prefix: string;
  folder?: string;
}

/** How many files are read to learn the import path of a repository that has no `go.mod`. */
const SAMPLED_FILES = 200;

/** A package is named by its own clause, which nearly always follows from its path in this way. */
export function likelyPackageName(specifier: string): string {
  const last =
    specifier
      .replace(/[/.]v([2-9]|[1-9]\d+)$|\.v[01]$/, "")
      .split("/")
      .at(-1) ?? "";
  return last.replace(/^go[-.]|[-.]go$/, "").replace(/[-.]/g, "");
}

/** The words of each use of a directive, on a line of its own or in a block. */
function directives(text: string, verb: string): string[][] {
  const uses = text
    .replace(/\/\/.*/g, "")
    .matchAll(new RegExp(`^[ \\t]*${verb}\\b[ \\t]*(?:\\(([^)]*)\\)|(.*))`, "gm"));
  const lines = [...uses].flatMap(([, block, line = ""]) => (block ?? line).split("\n"));
  return lines.map((line) => line.match(/[^\s"`]+/g) ?? []).filter((words) => words.length > 0);
}

export function moduleIn(tree: Tree, folder: string): ImportRoot[] {
  const prefix = directives(tree.text(joinPath(folder, "go.mod")) ?? "", "module")[0]?.[0];
  return prefix ? [{ prefix, folder }] : [];
}

function localReplacements(text: string, folder: string): ImportRoot[] {
  return directives(text, "replace").flatMap(([prefix = "", ...rest]) => {
    const target = rest[rest.indexOf("=>") + 1] ?? "";
    const local = joinPath(folder, target);
    return [{ prefix, folder: target.startsWith(".") && !local.startsWith("..") ? local : undefined }];
  });
}

/** What the module in a folder can import, longest prefix first. Other modules of the repository count only if it uses their source. */
export function importRootsOf(tree: Tree, folder: string): ImportRoot[] {
  const manifest = joinPath(folder, "go.mod");
  const workspace = ancestorsOf(manifest).find((candidate) => tree.has(joinPath(candidate, "go.work")));
  const work = workspace === undefined ? "" : (tree.text(joinPath(workspace, "go.work")) ?? "");
  const used = directives(work, "use").map(([path = ""]) => joinPath(workspace ?? "", path));
  const members = used.includes(folder) ? used : [folder];
  const texts = members.map((member) => ({ member, text: tree.text(joinPath(member, "go.mod")) ?? "" }));
  return [
    ...members.flatMap((member) => moduleIn(tree, member)),
    ...localReplacements(work, workspace ?? ""),
    ...texts.flatMap(({ member, text }) => localReplacements(text, member)),
    ...texts.flatMap(({ text }) => directives(text, "require").map(([prefix = ""]) => ({ prefix }))),
  ].sort((a, b) => b.prefix.length - a.prefix.length);
}

/** Without `go.mod`, the repository's import path is the one under which its files most often name its own folders. */
export function inferredRoots(tree: Tree): ImportRoot[] {
  const sources = tree.paths.filter((path) => path.endsWith(".go") && !isVendored(path));
  const step = Math.ceil(sources.length / SAMPLED_FILES);
  const imports = sources
    .filter((_, index) => index % step === 0)
    .flatMap((path) => [...(tree.text(path) ?? "").matchAll(/"([\w-]+\.[\w.-]+\/[\w.-]+\/[\w.-]+)\/([\w./-]+)"$/gm)])
    .filter(([, , folder = ""]) => tree.filesIn(folder).some((path) => path.endsWith(".go")));
  const [commonest] = [...groupBy(imports, ([, prefix = ""]) => prefix)].sort((a, b) => b[1].length - a[1].length);
  return commonest ? [{ prefix: commonest[0], folder: "" }] : [];
}

export const isStandard = (specifier: string): boolean => !/^[^/]*\./.test(specifier);
