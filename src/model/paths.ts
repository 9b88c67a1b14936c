/** Paths are relative to the repository root, with forward slashes. The root itself is the empty string. */

import { posix } from "node:path";

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** With its dot, or empty. */
export const extensionOf = (path: string): string => posix.extname(path);

export const stemOf = (path: string): string => posix.basename(path, extensionOf(path));

/** Joins and normalises. A path that leaves the root starts with `..`. */
export function joinPath(...parts: string[]): string {
  const joined = posix.join(".", ...parts).replace(/\/$/, "");
  return joined === "." ? "" : joined;
}

export const relativePath = (fromFolder: string, to: string): string => posix.relative(`/${fromFolder}`, `/${to}`);

export const isInside = (path: string, folder: string): boolean => folder === "" || path.startsWith(`${folder}/`);

/** The folders that hold a path, nearest first, ending with the root. */
export function ancestorsOf(path: string): string[] {
  const folders: string[] = [];
  for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) folders.push(folder);
  return [...folders, ""];
}

/** How many leading folders two paths have in common. */
export function sharedDepth(left: string, right: string): number {
  const [a, b] = [left.split("/"), right.split("/")];
  let depth = 0;
  while (depth < a.length - 1 && depth < b.length - 1 && a[depth] === b[depth]) depth += 1;
  return depth;
}
