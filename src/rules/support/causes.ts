/** Ties a broken reference to the edit that broke it. */

import type { SymbolChange, SymbolChangeKind } from "../../changes/patch.js";
import { symbolChange } from "../../changes/symbols.js";
import type { Resolved, Use } from "../../changes/uses.js";
import { entitiesOf, type Meaning } from "../../graph/meaning.js";
import type { Entity, Unit } from "../../graph/unit.js";
import { receiverOf } from "../../model/facts.js";
import type { Cause } from "../../model/report.js";
import { mentions } from "../../model/text.js";
import type { Context, Proposal } from "../rule.js";

export const TAKES_NAME_AWAY: readonly SymbolChangeKind[] = ["renamed", "removed", "moved", "export-dropped"];

export const unreachable = (reason: string | undefined): Proposal["doubt"] =>
  reason === undefined ? undefined : { gate: "reachable", reason };

export const unproven = (reason: string | undefined): Proposal["doubt"] =>
  reason === undefined ? undefined : { gate: "contract", reason };

/** The first change to any of `entities`, trying the kinds in order. */
export function changeTo(
  { patch }: Context,
  entities: readonly Entity[],
  kinds: readonly SymbolChangeKind[],
): SymbolChange | undefined {
  const changes = entities.flatMap((entity) => patch.changesTo(entity));
  return kinds.flatMap((kind) => changes.filter((change) => change.kind === kind))[0];
}

export const viaOf = (meaning: Meaning | undefined): readonly Entity[] =>
  (meaning?.kind === "declared" || meaning?.kind === "module" ? meaning.via : undefined) ?? [];

/** An edit at a place in the head tree, for a fault that the patch wrote itself. */
export function editAt(unit: Unit, offset: number): Cause {
  const { path } = unit;
  return { kind: "edited", name: path, path, line: unit.lines.lineAt(offset), summary: `edited ${path}` };
}

/** Why a reference that resolved in the base no longer does. */
export function causeOfLoss(context: Context, use: Use, before: Resolved): Cause {
  const { patch } = context;
  const entities = entitiesOf(before.meaning);
  const reExports = viaOf(before.meaning).filter(({ unit }) => unit !== before.unit || before.reference.receiver);
  const change = changeTo(context, [...entities, ...reExports], TAKES_NAME_AWAY);
  if (change) return change.cause;
  const files = before.meaning.kind === "module" ? before.meaning.module.files : entities.map(({ path }) => path);
  const gone = files.find((path) => patch.headPathOf(path) !== path && path !== before.unit.path);
  if (gone !== undefined) return patch.causeForPath(gone);
  const lost = [...viaOf(before.meaning), ...entities].find((entity) => !patch.successorOf(entity));
  if (lost) {
    const { cause } = symbolChange("removed", lost, undefined);
    return lost.kind === "import" ? { ...cause, summary: `removed the import of \`${lost.name}\`` } : cause;
  }
  return causeInReceiver(context, before) ?? causeInFile(context, use, before);
}

function causeInReceiver(context: Context, { unit, reference, meaning }: Resolved): Cause | undefined {
  const on = meaning.kind === "declared" ? meaning.receiver : undefined;
  const types = on?.kind === "instance" || on?.kind === "super" ? [on.type] : entitiesOf(on);
  const lineage = types.flatMap((type) => [type, ...context.base.hierarchy.ancestry(type).ancestors]);
  const source = receiverOf(unit.facts, reference);
  const holders = source ? entitiesOf(context.base.resolve(unit, source)) : [];
  const change =
    changeTo(context, [...holders, ...lineage], ["type", "supertypes"]) ??
    changeTo(context, holders, ["signature", "edited"]);
  return change?.cause;
}

/** The nearest edit on the way from the reference to what it meant. */
function causeInFile({ patch, head }: Context, use: Use, before: Resolved): Cause {
  if (before.unit.path !== use.unit.path) return patch.causeForPath(before.unit.path);
  const on = before.meaning.kind === "declared" ? before.meaning.receiver : undefined;
  const route = [
    use.unit.path,
    ...viaOf(before.meaning).map(({ path }) => path),
    ...(on?.kind === "module" ? on.module.files : []),
  ];
  const sources = patch.files.filter(
    ({ headPath }) => headPath !== undefined && head.unit(headPath)?.language.family === use.unit.language.family,
  );
  const file =
    [...route, ...entitiesOf(before.meaning).map(({ path }) => path)]
      .map((path) => patch.fileAtBase(path))
      .find(Boolean) ??
    sources[0] ??
    patch.files[0];
  const path = file?.headPath;
  if (path === undefined) return patch.causeForPath(file?.basePath ?? use.unit.path);
  return { kind: "edited", name: path, path, line: file?.diff.hunks[0]?.headStart ?? 1, summary: `edited ${path}` };
}

/** A file in which the patch wrote a line that holds `term`. */
export function fileThatGained(
  { patch, head }: Context,
  term: string,
  accepts: (path: string) => boolean,
): string | undefined {
  const paths = patch.files.flatMap(({ headPath }) => (headPath !== undefined && accepts(headPath) ? headPath : []));
  return head.tree.searchIn(paths, term).find((path) => {
    const lines = head.tree.lines(path);
    return patch.fileAtHead(path)?.diff.hunks.some(({ headStart, headEnd }) => {
      return (
        lines && mentions(lines.slice({ start: lines.spanOf(headStart).start, end: lines.spanOf(headEnd).start }), term)
      );
    });
  });
}
