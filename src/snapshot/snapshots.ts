import { readFileSync, readlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../model/errors.js";
import { ContentStore } from "./contents.js";
import { findCommit, findRepository, type Repository, requireCommit } from "./git.js";
import { applyPatch } from "./patch.js";
import { commitTree, folderTree, indexTree, workTree } from "./read-tree.js";
import { Tree } from "./tree.js";

/** Which two trees to compare. By default, the work tree with `HEAD`. */
export interface Inputs {
  /** The base is the merge base of this and the head's commit. A patch is laid on exactly this. */
  base?: string;
  head?: string;
  staged?: boolean;
  /** The text of a patch, not its path. */
  patch?: string | Uint8Array;
}

export interface Snapshots {
  base: Tree;
  head: Tree;
  /** The commit that the base is, or descends from. */
  baseCommit?: string;
}

/** A repository or plain folder, and the file contents read from it so far. */
export class Source {
  readonly root: string;
  readonly repository: Repository | undefined;
  readonly store: ContentStore;

  constructor(folder: string) {
    this.repository = findRepository(resolve(folder));
    this.root = this.repository?.root ?? resolve(folder);
    this.store = new ContentStore(this.repository?.git);
  }

  /** The files as they stand now: the work tree, `HEAD` in a bare repository, or the plain folder. */
  current(): Tree {
    if (!this.repository) return folderTree(this.root, this.store);
    if (!this.repository.isBare) return workTree(this.repository, this.store);
    return commitTree(this.repository, requireCommit(this.repository, "HEAD"), this.store);
  }

  snapshots(inputs: Inputs): Snapshots {
    if ([inputs.head !== undefined, inputs.staged, inputs.patch !== undefined].filter(Boolean).length > 1) {
      throw new InputError("Give only one of --head, --staged and --patch.");
    }
    if (inputs.patch !== undefined) return this.patched(Buffer.from(inputs.patch), inputs.base);
    const { repository, store } = this;
    if (!repository) {
      throw new InputError(`${this.root} is not in a git repository, so there is nothing to compare without --patch.`);
    }
    if (repository.isBare && inputs.head === undefined) {
      throw new InputError(`${this.root} has no work tree or index, so give --head or --patch.`);
    }
    const headCommit = inputs.head === undefined ? undefined : requireCommit(repository, inputs.head);
    const baseCommit =
      inputs.base === undefined ? findCommit(repository, "HEAD") : mergeBase(repository, inputs.base, headCommit);
    if (!baseCommit) throw new InputError(`${this.root} has no commit at HEAD, so there is nothing to compare with.`);
    const base = commitTree(repository, baseCommit, store);
    if (headCommit) return { base, head: commitTree(repository, headCommit, store), baseCommit };
    return { base, head: inputs.staged ? indexTree(repository, store) : workTree(repository, store), baseCommit };
  }

  private patched(patch: Buffer, revision: string | undefined): Snapshots {
    const { repository, store, root } = this;
    if (!repository && revision !== undefined) {
      throw new InputError(`${root} is not in a git repository, so --base names nothing.`);
    }
    const baseCommit =
      repository && (revision === undefined ? findCommit(repository, "HEAD") : requireCommit(repository, revision));
    if (repository && baseCommit) {
      const base = commitTree(repository, baseCommit, store);
      return {
        base,
        head: applyPatch(base, patch, (path) => store.bytes(store.get(base.idOf(path) ?? ""))),
        baseCommit,
      };
    }
    const base = repository?.isBare ? new Tree(new Map(), store) : this.current();
    const bytesOf = (path: string) =>
      base.entries.get(path)?.isLink ? readlinkSync(join(root, path), "buffer") : readFileSync(join(root, path));
    return { base, head: applyPatch(base, patch, bytesOf) };
  }
}

function mergeBase(repository: Repository, revision: string, headCommit: string | undefined): string {
  const commits = [requireCommit(repository, revision), headCommit ?? requireCommit(repository, "HEAD")];
  const { ok, output } = repository.git.attempt(["merge-base", ...commits]);
  if (ok) return output.toString().trim();
  throw new InputError(`\`${revision}\` shares no history with the head; in a shallow clone, fetch more of it.`);
}
