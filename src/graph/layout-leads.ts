/** What a type's body can lose though no member changes: their order and number, their place in its header, its friends. */

import { fieldsOf, firstShifted, lostFriends } from "../changes/differences.js";
import { hasFlag, isType } from "../model/facts.js";
import { sourcesMentioning } from "../semantics/names/reach.js";
import type { CodeSymbol } from "../semantics/source-file.js";
import { type Lead, listsOf, usesBesideOwner, usesOf } from "./leads.js";
import type { Trees } from "./schema.js";

export function* fromLayout(trees: Trees, before: CodeSymbol, after: CodeSymbol): Iterable<Lead> {
  const usesInHead = (symbol: CodeSymbol) => [usesOf(trees, { symbol, side: "head" })];
  if (firstShifted(trees.patch, before, after) >= 0) yield* listsOf(trees, after, usesInHead);
  if (isMadeOpaque(trees, before)) {
    yield usesOf(trees, { symbol: before, side: "base" });
    for (const symbol of before.members) yield usesBesideOwner(trees, { symbol, side: "base" });
  }
  // The members of an enum that became scoped, or of a namespace that is no longer inline, leave the scope around it.
  if (hasFlag(before.declaration, "transparent") && !hasFlag(after.declaration, "transparent"))
    for (const symbol of before.members) yield usesOf(trees, { symbol, side: "base" });
  yield* unpackingsOf(trees, before, after);
  for (const friend of lostFriends(before, after)) yield* usesByFriend(trees, before, friend);
}

/** The places that give a name to each field, where the type now has more or fewer. */
function* unpackingsOf(trees: Trees, before: CodeSymbol, after: CodeSymbol): Iterable<Lead> {
  const { unpackingFiles } = trees.head.modules(after.file.language);
  const fields = after.kind === "class" ? fieldsOf(before) : [];
  if (!unpackingFiles || fields.length === 0 || fields.length === fieldsOf(after).length || !fields.every(isPublic))
    return;
  const lead = usesOf(trees, { symbol: after, side: "head" });
  yield {
    ...lead,
    id: `${lead.id} unpacked`,
    paths: () => unpackingFiles(after.path, fields.length),
    onward: undefined,
  };
}

function* usesByFriend(trees: Trees, type: CodeSymbol, friend: string): Iterable<Lead> {
  const { head } = trees;
  for (const symbol of type.members.filter((member) => !isPublic(member))) {
    const lead = usesOf(trees, { symbol, side: "base" });
    const paths = () => head.tree.searchIn(sourcesMentioning(head, type.file.language, friend), lead.word);
    yield { ...lead, id: `${lead.id} by ${friend}`, paths };
  }
}

const isPublic = ({ declaration }: CodeSymbol): boolean => (declaration.visibility ?? "public") === "public";

/** A type that its header now only declares ahead keeps its name there, and its members go out of sight. */
function isMadeOpaque({ head }: Trees, { path, name, declaration, members }: CodeSymbol): boolean {
  const left = members.length > 0 && isType(declaration) ? (head.file(path)?.named(name) ?? []) : [];
  return left.some((each) => hasFlag(each.declaration, "forward")) && left.every((each) => each.members.length === 0);
}
