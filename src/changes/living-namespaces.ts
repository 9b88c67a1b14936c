/** A namespace that any file may add to outlives an edit of one of its blocks, so it is the block's members that change. */

import { remember } from "../base/collections.js";
import { escapeRegExp } from "../base/text.js";
import { sourcesMentioning } from "../semantics/names/reach.js";
import type { Resolver } from "../semantics/resolver.js";
import type { CodeSymbol } from "../semantics/source-file.js";

const known = new WeakMap<Resolver, Map<string, boolean>>();

/** Whether some file of the head still opens a namespace of this name. */
export function isLivingNamespace(head: Resolver, symbol: CodeSymbol): boolean {
  const {
    kind,
    name,
    file: { language },
  } = symbol;
  if (kind !== "namespace" || !language.traits.openNamespaces) return false;
  return remember(
    remember(known, head, () => new Map<string, boolean>()),
    name,
    () => {
      const opening = new RegExp(String.raw`\bnamespace\s[\w\s:]*\b(?<=[\s:])${escapeRegExp(name)}\b`);
      const isLikely = (path: string) => opening.test(head.tree.text(path) ?? "");
      const opensIt = (path: string) =>
        head
          .file(path)
          ?.named(name)
          .some((each) => each.kind === "namespace");
      const holders = sourcesMentioning(head, language, name);
      return holders.filter(isLikely).some(opensIt) || holders.some(opensIt);
    },
  );
}

/** Whether a declaration left such a namespace because the block around it was given another name. */
export function leavesLivingNamespace(head: Resolver, old: CodeSymbol, fresh: CodeSymbol): boolean {
  if (old.isMember) return false;
  for (let [was, is] = [old.owner, fresh.owner]; was && is; [was, is] = [was.owner, is.owner])
    if (was.name !== is.name && isLivingNamespace(head, was)) return true;
  return false;
}
