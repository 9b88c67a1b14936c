import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { codeOf, InputError } from "../model/errors.js";
import { joinPath } from "../model/paths.js";
import type { ContentStore } from "./contents.js";
import type { Git, Repository } from "./git.js";
import { Tree, type TreeEntry } from "./tree.js";

const SUBMODULE_MODE = "160000";
const LINK_MODES = new Set(["120000", SUBMODULE_MODE]);
const NEVER_SOURCE = new Set([".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv"]);

/** Splits "FIELD FIELD FIELD<tab>PATH". */
function splitRecord(record: string): { fields: string[]; path: string } {
  const tab = record.indexOf("\t");
  return { fields: record.slice(0, tab).split(" "), path: record.slice(tab + 1) };
}

export function commitTree({ git }: Repository, commit: string, store: ContentStore): Tree {
  const entries = new Map<string, TreeEntry>();
  for (const record of git.records(["ls-tree", "-r", "-z", "--full-tree", commit])) {
    const { fields, path } = splitRecord(record);
    const [mode = "", , id = ""] = fields;
    entries.set(path, { content: store.get(id), isLink: LINK_MODES.has(mode) });
  }
  return new Tree(entries, store);
}

function indexRecords(git: Git) {
  return git.records(["ls-files", "--stage", "-v", "-z"]).map((record) => {
    const { fields, path } = splitRecord(record);
    const [tag = "", mode = "", id = "", stage = ""] = fields;
    return { path, mode, id, isUnmerged: stage !== "0", isTrusted: tag === "H", isSparse: tag.toUpperCase() === "S" };
  });
}

export function indexTree({ git }: Repository, store: ContentStore): Tree {
  const entries = new Map<string, TreeEntry>();
  for (const { path, mode, id, isUnmerged } of indexRecords(git)) {
    if (isUnmerged) throw new InputError(`${path} has an unresolved merge conflict, so the index is not one tree.`);
    entries.set(path, { content: store.get(id), isLink: LINK_MODES.has(mode) });
  }
  return new Tree(entries, store);
}

/** Tracked and untracked files as they are on disk. Files outside a sparse checkout come from the index. */
export function workTree({ root, git }: Repository, store: ContentStore): Tree {
  const entries = new Map<string, TreeEntry>();
  const dirty = new Set(
    git.records([...withoutFilters(git), "diff-files", "--name-only", "--ignore-submodules", "-z"]),
  );
  const readFromDisk = (path: string) => {
    const entry = diskEntry(join(root, path), store);
    if (entry) entries.set(path, entry);
  };
  for (const { path, mode, id, isUnmerged, isTrusted, isSparse } of indexRecords(git)) {
    if (mode !== SUBMODULE_MODE && !isSparse && (isUnmerged || !isTrusted || dirty.has(path))) readFromDisk(path);
    else {
      const content = store.get(id);
      if (!isSparse && !LINK_MODES.has(mode)) content.file = join(root, path);
      entries.set(path, { content, isLink: LINK_MODES.has(mode) });
    }
  }
  for (const path of git.records(["ls-files", "--others", "--exclude-standard", "-z"])) readFromDisk(path);
  return new Tree(entries, store);
}

/** Git would run a repository's clean filters to compare a file with the index. These options switch them off. */
function withoutFilters(git: Git): string[] {
  const keys = git.attempt(["config", "--name-only", "--get-regexp", "^filter\\."]).output.toString().split("\n");
  const drivers = new Set(keys.filter(Boolean).map((key) => key.slice(0, key.lastIndexOf("."))));
  return [...drivers].flatMap((driver) =>
    ["clean=", "process=", "required=false"].flatMap((off) => ["-c", `${driver}.${off}`]),
  );
}

/** A folder that is no repository. */
export function folderTree(root: string, store: ContentStore): Tree {
  const entries = new Map<string, TreeEntry>();
  const visit = (folder: string) => {
    for (const child of readdirSync(join(root, folder), { withFileTypes: true })) {
      if (NEVER_SOURCE.has(child.name)) continue;
      const path = joinPath(folder, child.name);
      const entry = diskEntry(join(root, path), store);
      if (entry) entries.set(path, entry);
      else if (child.isDirectory()) visit(path);
    }
  };
  visit("");
  return new Tree(entries, store);
}

export function diskEntry(file: string, store: ContentStore): TreeEntry | undefined {
  try {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return { content: store.add(readlinkSync(file, "buffer")), isLink: true };
    return stats.isFile() ? { content: store.addFile(file) } : undefined;
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    return { content: store.addFile(file) };
  }
}
