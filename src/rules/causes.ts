/** Ties a broken reference to the edit that broke it. */

import { extensionOf } from "../base/paths.js";
import { mentions, type Span } from "../base/text.js";
import type { SymbolChange, SymbolChangeKind } from "../changes/patch.js";
import { symbolChange } from "../changes/symbols.js";
import { isGenerated, roleOf } from "../config/roles.js";
import type { Resolved, Use } from "../graph/schema.js";
import { languageOf } from "../languages/index.js";
import { receiverOf } from "../model/facts.js";
import type { Cause } from "../model/report.js";
import { type Missing, symbolsOf, viaOf } from "../semantics/names/binding.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import type { Context, Proposal } from "./rule.js";

export const TAKES_NAME_AWAY: readonly SymbolChangeKind[] = ["renamed", "removed", "moved", "export-dropped"];

export const unreachable = (reason: string | undefined): Proposal["doubt"] =>
  reason === undefined ? undefined : { gate: "reachable", reason };

export const unproven = (reason: string | undefined): Proposal["doubt"] =>
  reason === undefined ? undefined : { gate: "contract", reason };

/** The first change to any of `entities`, trying the kinds in order. */
export function changeTo(
  { patch }: Context,
  symbols: readonly CodeSymbol[],
  kinds: readonly SymbolChangeKind[],
): SymbolChange | undefined {
  const changes = symbols.flatMap((symbol) => patch.changesTo(symbol));
  return kinds.flatMap((kind) => changes.filter((change) => change.kind === kind))[0];
}

/** `super(...)` refers to a type without naming it, so only its arguments can go stale. */
export const isSpelledOut = ({ file, reference }: Use): boolean =>
  !reference.call || file.lines.slice(reference).includes(reference.name);

/** A folder of this name may as well hold the tests of a package `data`, so only files that are no tests count. */
const TEST_INPUT = /(^|\/)tests?\/data\/(?!(.*\/)?[^/]*(test|spec)[^/]*$)/;

/** New source among the fixtures is data, and need not hold together. */
export const isNewTestInput = ({ file: { path }, isWritten, before }: Use): boolean =>
  isWritten && !before && (roleOf(path, true) === "fixture" || TEST_INPUT.test(path));

/** It describes code that we do not read, and nothing that runs is held to it. */
export const isStubFile = (path: string): boolean => extensionOf(path) === languageOf(path)?.traits.stubEnding;
export const INCOMPLETE_STUB = "the stub may not say all that the code behind it does";

export const WAIVED = "its author knows that it is ill-typed";

/** Why a reference that resolved in the base no longer does. */
export function causeOfLoss(context: Context, use: Use, before: Resolved): Cause {
  const { patch } = context;
  const symbols = symbolsOf(before.binding);
  const reExports = viaOf(before.binding).filter(({ file }) => file !== before.file || before.reference.receiver);
  const change = changeTo(context, [...symbols, ...reExports], TAKES_NAME_AWAY);
  const files = before.binding.kind === "module" ? before.binding.module.files : symbols.map(({ path }) => path);
  const gone = files.find((path) => patch.headPathOf(path) !== path && path !== before.file.path);
  // The line that declared a module goes when its file is renamed, and the new name says more.
  const hasMoved = before.binding.kind === "module" && gone !== undefined && patch.headPathOf(gone) !== undefined;
  if (change && !(hasMoved && use.file.language.traits.sealedModules)) return change.cause;
  if (gone !== undefined) return patch.causeForPath(gone);
  const enums = symbols.flatMap(({ kind, owner }) => (kind === "enum-member" && owner) || []);
  const scoped = changeTo(context, enums, ["type"]);
  if (scoped) return scoped.cause;
  const lost = [...viaOf(before.binding), ...symbols].find((symbol) => !patch.successorOf(symbol));
  if (lost) {
    const { cause } = symbolChange("removed", lost, undefined);
    return lost.kind === "import" ? { ...cause, summary: `removed the import of \`${lost.name}\`` } : cause;
  }
  return causeInReceiver(context, before) ?? causeInFile(context, use, before);
}

function causeInReceiver(context: Context, { file, reference, binding }: Resolved): Cause | undefined {
  const on = binding.kind === "declared" ? binding.receiver : undefined;
  const types = on?.kind === "named" ? [on.symbol] : symbolsOf(on);
  const lineage = types.flatMap((type) => [type, ...context.base.hierarchy.ancestry(type).ancestors]);
  const source = receiverOf(file.facts, reference);
  const holders = source ? symbolsOf(context.base.resolve(file, source)) : [];
  const change =
    changeTo(context, [...holders, ...lineage], ["type", "supertypes"]) ??
    changeTo(context, holders, ["signature", "edited"]);
  return change?.cause;
}

/** The nearest edit on the way from the reference to what it meant. */
function causeInFile({ patch, head }: Context, use: Use, before: Resolved): Cause {
  if (before.file.path !== use.file.path) return patch.causeForPath(before.file.path);
  const on = before.binding.kind === "declared" ? before.binding.receiver : undefined;
  const route = [
    use.file.path,
    ...viaOf(before.binding).map(({ path }) => path),
    ...(on?.kind === "module" ? on.module.files : []),
  ];
  const sources = patch.files.filter(
    ({ headPath }) => headPath !== undefined && head.file(headPath)?.language.family === use.file.language.family,
  );
  const file =
    [...route, ...symbolsOf(before.binding).map(({ path }) => path)]
      .map((path) => patch.fileAtBase(path))
      .find(Boolean) ??
    sources[0] ??
    patch.files[0];
  const path = file?.headPath;
  if (path === undefined) return patch.causeForPath(file?.basePath ?? use.file.path);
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

/** Whether the patch took a name from a module, and wrote it there as a string for a hook such as `__getattr__`. */
export function isServedOnRequest({ head, patch }: Context, old: CodeSymbol, { open }: Missing): boolean {
  const home = head.file(patch.headPathOf(old.path) ?? old.path);
  if (!home?.language.traits.dynamic || old.isMember || open.length === 0) return false;
  return home.scope(0).open !== undefined && stringsWritten(patch, home, old.name).length > 0;
}

/** The strings that the patch wrote in a file, and that are just a name. */
export const stringsWritten = (patch: Context["patch"], { facts, lines, path }: SourceFile, name: string): Span[] =>
  facts.strings.filter((span) => lines.slice(span) === name && patch.wrote(path, lines.lineAt(span.start)));

const BANNER_LENGTH = 600;

/** Whether the patch deleted a file that a tool had written. */
export function wasGenerated({ base, patch }: Context, path: string): boolean {
  const text = patch.headPathOf(path) === undefined ? base.tree.text(path) : undefined;
  return text !== undefined && (isGenerated(text) || /auto-?(generated|coded)/i.test(text.slice(0, BANNER_LENGTH)));
}
