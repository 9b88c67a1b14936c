import { join } from "node:path";
import { InputError } from "../model/errors.js";
import type { ContentStore } from "./contents.js";
import { Disk, leavesRoot } from "./disk.js";
import type { Git, Repository } from "./git.js";
import { Tree, type TreeEntry } from "./tree.js";

const SUBMODULE_MODE = "160000";
const LINK_MODES = new Set(["120000", SUBMODULE_MODE]);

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
  const dirty = new Set(git.records(["diff-files", "--name-only", "--ignore-submodules", "-z"]));
  const disk = new Disk(root, store);
  const readFromDisk = (path: string | undefined) => {
    const entry = path !== undefined && disk.entry(path);
    return entry && entries.set(path, entry);
  };
  for (const { path, mode, id, isUnmerged, isTrusted, isSparse } of indexRecords(git)) {
    if (leavesRoot(path)) continue;
    if (mode !== SUBMODULE_MODE && (isUnmerged || !isTrusted || dirty.has(path))) {
      if (readFromDisk(path)) continue;
      if (!isSparse) {
        readFromDisk(disk.respelled(path));
        continue;
      }
    }
    const content = store.get(id);
    if (!isSparse && !LINK_MODES.has(mode)) content.file = join(root, path);
    entries.set(path, { content, isLink: LINK_MODES.has(mode) });
  }
  for (const path of git.records(["ls-files", "--others", "--exclude-standard", "-z"])) readFromDisk(path);
  return new Tree(entries, store);
}
