/** Turns changes and resolved references into edges. */

import { groupBy } from "../base/collections.js";
import type { Patch } from "../changes/patch.js";
import { type Binding, isUndecided, symbolsOf, typeBehind } from "../semantics/names/binding.js";
import type { CodeSymbol } from "../semantics/source-file.js";
import type { Subject } from "./holders.js";
import type { Lead } from "./leads.js";
import type { Edge, NodeId, Resolved, Side, Trees, Use } from "./schema.js";
import { idOfFile, type Slice } from "./slice.js";

export function linkChanges(slice: Slice, patch: Patch): void {
  for (const { kind, before, after, cause } of patch.symbols) {
    const [symbol, side] = before ? [before, "base" as const] : [after, "head" as const];
    if (!symbol || kind === "edited") continue;
    const node = slice.addSymbol(symbol, side);
    slice.link(node, slice.addChange(cause), { kind: "changed", side, isCertain: true });
    const owner = symbol.isMember ? symbol.owner : undefined;
    if (owner) slice.link(slice.addSymbol(owner, side), node, { kind: "declares", side, isCertain: true });
  }
  for (const { basePath, headPath } of patch.files) {
    if (basePath === undefined || basePath === headPath) continue;
    const change = slice.addChange(patch.causeForPath(basePath));
    slice.link(slice.addFile(basePath), change, { kind: "changed", side: "base", isCertain: true });
  }
}

interface Sites {
  uses: readonly Use[];
  rewritten: readonly Resolved[];
  leads: readonly Lead[];
}

/** Every use becomes a site. One that binds alike in both trees, to something outside the slice, needs no edges. */
export function linkSites(trees: Trees, slice: Slice, { uses, rewritten, leads }: Sites): void {
  const members = groupBy(
    leads.flatMap(({ subject }) => (subject?.symbol.isMember && subject.symbol.kind !== "constructor" ? subject : [])),
    ({ symbol }) => symbol.name,
  );
  const concerned = new Set(slice.nodes().map(({ id }) => id));
  const isConcerned = (binding: Binding, side: Side) =>
    stepsOf(binding).some((symbol) => concerned.has(slice.idOfSymbol(symbol, side))) ||
    (binding.kind === "module" && binding.module.files.some((path) => concerned.has(idOfFile(path))));

  for (const use of uses) {
    const { reference, binding } = use;
    const before = trees.base === trees.head ? undefined : use.before;
    const site = slice.add({ kind: "site", form: "use", use });
    const differs =
      before && (before.binding.kind !== binding.kind || (binding.kind === "declared" && binding.distant));
    if (differs || isConcerned(binding, "head") || (before && isConcerned(before.binding, "base"))) {
      linkBinding(trees, slice, site, use, "head");
      if (before) linkBinding(trees, slice, site, before, "base");
    }
    if (isUndecided(binding) && (!before || isUndecided(before.binding)))
      linkByName(slice, site, use, members.get(reference.name) ?? []);
    else if (trees.base === trees.head)
      linkByName(slice, site, use, members.get(reference.name)?.filter((each) => isOfSubtype(trees, use, each)) ?? []);
  }
  for (const before of rewritten.filter(({ binding }) => isConcerned(binding, "base")))
    linkBinding(trees, slice, slice.add({ kind: "site", form: "rewritten", before }), before, "base");
}

const importsOn = (binding: Binding): readonly CodeSymbol[] =>
  (binding.kind === "declared" || binding.kind === "module" ? binding.via : undefined) ?? [];

const stepsOf = (binding: Binding): CodeSymbol[] => [...importsOn(binding), ...symbolsOf(binding)];

/** From a site, through each import on the way, to the declarations or the module's files. */
function linkBinding(trees: Trees, slice: Slice, site: NodeId, { file, binding }: Resolved, side: Side): void {
  // A declaration that the file does not visibly include may or may not be the one that is meant.
  const isCertain = !(binding.kind === "declared" && binding.distant && side === "head" && trees.base !== trees.head);
  const receiver = linkReceiver(trees, slice, binding, side);
  let from = site;
  let edge: Edge = { kind: binding.kind === "module" ? "imports" : "refers", side, isCertain, receiver };
  for (const step of importsOn(binding)) {
    const node = slice.addSymbol(step, side);
    slice.link(from, node, edge);
    [from, edge] = [node, { kind: step.file === file ? "imports" : "re-exports", side, isCertain: true }];
  }
  for (const symbol of symbolsOf(binding)) slice.link(from, slice.addSymbol(symbol, side), edge);
  if (binding.kind !== "module") return;
  // A package may have hundreds of files, so its own name stands for those that the slice lacks.
  const { id, files } = binding.module;
  const known = files.filter((path) => slice.has(idOfFile(path)));
  for (const path of known.length > 0 ? known : [id]) slice.link(from, slice.addFile(path), edge);
}

/** For a member that is read from a subtype, links that subtype up to the type that has the member. */
function linkReceiver(trees: Trees, slice: Slice, binding: Binding, side: Side): NodeId | undefined {
  if (binding.kind !== "declared" || !binding.holder) return undefined;
  const { hierarchy } = trees[side];
  const { receiver, holder } = binding;
  const type = typeBehind(receiver);
  if (!type || type === holder.symbol) return undefined;
  const between = hierarchy.ancestry(type).ancestors.filter((each) => hierarchy.isSubtype(each, holder.symbol));
  let heir = type;
  for (const ancestor of between) {
    if (!hierarchy.isSubtype(heir, ancestor)) continue;
    slice.link(slice.addSymbol(heir, side), slice.addSymbol(ancestor, side), {
      kind: "extends",
      side,
      isCertain: true,
    });
    heir = ancestor;
  }
  return slice.addSymbol(type, side);
}

/** A use on a receiver of unknown type may mean any followed member of its name. */
function linkByName(slice: Slice, site: NodeId, { file, reference }: Use, members: readonly Subject[]): void {
  if (!reference.receiver && file.language.traits.bareMembers !== "everywhere") return;
  for (const { symbol, side } of members) {
    if (symbol.file.language.family !== file.language.family) continue;
    slice.link(site, slice.addSymbol(symbol, side), { kind: "refers", side, isCertain: false });
  }
}

/** Where nothing checks, a value may be used as the subtype that it really is. */
function isOfSubtype({ head }: Trees, { file, binding }: Use, { symbol: { owner } }: Subject): boolean {
  const on = binding.kind === "missing" && file.language.traits.dynamic ? binding.receiver : undefined;
  return on?.kind === "named" && owner !== undefined && head.hierarchy.isSubtype(owner, on.symbol);
}
