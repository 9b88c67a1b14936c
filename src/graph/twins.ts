import { remember } from "../base/collections.js";
import type { Patch } from "../changes/patch.js";
import { Twins } from "../changes/twins.js";
import type { SourceFile } from "../semantics/source-file.js";
import type { Trees } from "./schema.js";

const known = new WeakMap<Patch, Map<SourceFile, Twins | undefined>>();

/** A file of the head beside its base version. Nothing for a file that the patch added. */
export function twinsOf({ base, patch }: Trees, file: SourceFile): Twins | undefined {
  const pairs = remember(known, patch, () => new Map<SourceFile, Twins | undefined>());
  return remember(pairs, file, () => {
    const path = patch.basePathOf(file.path);
    const before = path === undefined ? undefined : base.file(path);
    return (
      before && new Twins(before, file, before.facts === file.facts ? undefined : patch.fileAtHead(file.path)?.diff)
    );
  });
}

/** Whether a file moved between two parts of the build, of which one does not see the other. */
export function leavesItsModule({ head }: Trees, { path: old }: SourceFile, { path, language }: SourceFile): boolean {
  const { lackingDependency } = old === path ? {} : head.modules(language);
  return (lackingDependency?.(old, path) ?? lackingDependency?.(path, old)) !== undefined;
}
