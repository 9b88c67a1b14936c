/** Entry points and tests name what a build writes. These are the sources that it may write that from. */

import { isInside, joinPath, relativePath } from "../../base/paths.js";
import type { Tree } from "../../snapshot/tree.js";
import { type Manifests, stringsIn } from "./manifests.js";

export const SOURCE_ENDING = /(\.d)?\.([cm]?[jt]s|[jt]sx)$/;
const BUILD_FOLDER = /^(dist|build|lib|out|es|esm|cjs|types)\/((esm?|cjs|src|types(?=.*\.d\.))\/)?/;
const SOURCE_FOLDERS = ["src", "source", "lib"];

/** Without their endings. Like `output`, they are paths within the package at `folder`. */
export function sourcesOf(manifests: Manifests, folder: string, output: string): string[] {
  const configured = manifests
    .configsFor(joinPath(folder, "package.json"))
    .flatMap(({ options }) => stringsIn(options.outDir).map((each) => joinPath(each)))
    .filter((outDir) => outDir !== "" && isInside(output, outDir))
    .map((outDir) => relativePath(outDir, output));
  const conventional = BUILD_FOLDER.test(output) ? [output.replace(BUILD_FOLDER, "")] : [];
  return [...conventional, ...configured].flatMap((path) =>
    SOURCE_FOLDERS.map((source) => joinPath(source, path.replace(SOURCE_ENDING, ""))),
  );
}

/** The same by paths of the repository. Nothing for a file in a folder that is committed. */
export function sourcesBehind(tree: Tree, manifests: Manifests, path: string): string[] {
  const folder = manifests.packagesAround(path)[0]?.folder ?? "";
  const output = relativePath(folder, path);
  if (tree.hasFolder(joinPath(folder, output.split("/")[0] ?? ""))) return [];
  return sourcesOf(manifests, folder, output).map((source) => joinPath(folder, source));
}
