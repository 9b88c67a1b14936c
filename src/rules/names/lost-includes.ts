/** Where headers are included as text: the uses of what a file no longer includes, at any remove, or never did. */

import { groupBy, remember, uniqueBy } from "../../base/collections.js";
import { isDistinctive } from "../../base/text.js";
import { editAt } from "../../changes/symbols.js";
import type { Use } from "../../graph/schema.js";
import type { Reference } from "../../model/facts.js";
import { type Resolved, symbolsOf } from "../../semantics/names/binding.js";
import { isOrIncludes } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { causeOfLoss, unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

const COMPUTED_INCLUDE = /#\s*include\s+\w/;
const UNSEEN_ROUTE = "a build may include it in a way that we cannot see";

const unseenRoutes = new WeakMap<SourceFile, boolean>();

/** One `#include` mends a file, so only its first use of each header is reported. */
export function* usesOfLostIncludes(context: Context): Iterable<Proposal> {
  const { base, head, graph } = context;
  const losses = graph.uses.flatMap((use) => lossAt(context, use) ?? []);
  for (const { use, before, symbol } of uniqueBy(losses, ({ use, symbol }) => `${use.file.path} ${symbol.path}`)) {
    const { file, reference } = use;
    const name = (symbol.isMember && symbol.owner?.name) || symbol.name;
    const message = `\`${name}\` is defined in ${symbol.path}, which this file no longer includes`;
    const [unseen] = head.modules(file.language).absentIncludes?.(file.path) ?? [];
    if (unseen !== undefined || hadUnseenRoute(base, before.file)) {
      const reason = `${message}, unless by way of ${unseen ?? "the build"}`;
      context.unchecked({ path: file.path, line: file.lines.lineAt(reference.start), reason });
      continue;
    }
    yield {
      path: file.path,
      span: reference,
      message,
      help: "include it here",
      cause: droppedAt(context, use, symbol) ?? causeOfLoss(context, use, before),
      doubt: unreachable(UNSEEN_ROUTE),
      isGeneral: true,
      weight: 0.7,
    };
  }
}

/** The uses that the patch wrote of what a header declares, in a source file that does not include it. */
export function* usesOfUnincluded(context: Context): Iterable<Proposal> {
  const isUnincluded = (use: Use) => {
    const { file, reference, before, isWritten } = use;
    const isNew = isWritten && !before && !reference.lenient && reference.space !== "tag";
    return isNew && headerOf(use) && isDistinctive(reference.name) && file.enclosing(reference.start)?.kind !== "macro";
  };
  const byFile = groupBy(context.graph.uses.filter(isUnincluded), ({ file }) => file);
  const uses = [...byFile].flatMap(([file, own]) => (showsAllIncludes(context, file) ? uniqueBy(own, headerOf) : []));
  for (const use of uses) {
    const { file, reference } = use;
    yield {
      path: file.path,
      span: reference,
      message: `\`${reference.name}\` is declared in ${headerOf(use)}, which this file does not include`,
      help: "include it here",
      cause: editAt(file, reference.start),
      doubt: unreachable(UNSEEN_ROUTE),
      isGeneral: true,
      weight: 0.7,
    };
  }
}

/** The file out of sight that declares a bare name. */
const headerOf = ({ reference, binding }: Omit<Resolved, "file">) =>
  !reference.receiver && binding.kind === "declared" && binding.distant ? binding.symbols[0]?.path : undefined;

/** A file that already used something out of its sight gets it by a route that we cannot follow. */
export function hadUnseenRoute(base: Resolver, old: SourceFile): boolean {
  const isOutOfSight = (reference: Reference) =>
    !reference.receiver && headerOf({ reference, binding: base.resolve(old, reference) });
  return remember(unseenRoutes, old, () => old.written.some(isOutOfSight));
}

function showsAllIncludes({ base, head, graph }: Context, file: SourceFile): boolean {
  const { unitsWith, absentIncludes } = head.modules(file.language);
  const old = graph.twinsOf(file)?.before;
  if (!old || !unitsWith?.(file.path).includes(file.path) || absentIncludes?.(file.path).length !== 0) return false;
  return !COMPUTED_INCLUDE.test(file.lines.text) && !hadUnseenRoute(base, old);
}

/** A type that is only declared ahead resolves to its definition wherever that is. That serves a pointer, and no member. */
function lossAt({ base, head }: Context, use: Use) {
  const { file, reference, binding, before, isWritten } = use;
  const [symbol] = symbolsOf(binding);
  const { unitsWith } = head.modules(file.language);
  if (!unitsWith || !symbol || !before || isWritten || reference.lenient || reference.space === "tag") return undefined;
  const isNeeded = (binding.kind === "declared" && binding.distant) || (symbol.isMember && reference.receiver);
  if (!isNeeded || !isInSight(base, before) || isInSight(head, use)) return undefined;
  // A macro has what its users include, and a header what the units that hold it do.
  const mayBorrow = file.enclosing(reference.start)?.kind === "macro" || !unitsWith(file.path).includes(file.path);
  return mayBorrow ? undefined : { use, before, symbol };
}

const isInSight = (resolver: Resolver, { file, binding }: Resolved): boolean =>
  symbolsOf(binding).some(({ path }) => isOrIncludes(resolver, file, path));

/** The edit of the file that no longer leads to the header. */
function droppedAt({ base, head, patch }: Context, { file }: Use, { path: header }: CodeSymbol) {
  const [old, fresh] = [base.modules(file.language), head.modules(file.language)];
  const route = [file.path, ...(fresh.inclusions?.(file.path) ?? [])];
  const path = route.findLast((each) => patch.fileAtHead(each) && old.inclusions?.(each).has(header));
  const dropper = path === undefined ? undefined : head.file(path);
  const line = patch.fileAtHead(path ?? "")?.diff.hunks[0]?.headStart ?? 1;
  return dropper && editAt(dropper, dropper.lines.spanOf(line).start);
}
