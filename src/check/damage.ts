/**
 * A damaged parse proves nothing. Where the grammar misread some code, in either tree, a declaration may only seem to
 * have gone, moved or changed, and a name may only seem to be missing. What rests on such code is dropped or put in
 * doubt, and the code is listed as unchecked if the patch bears on it.
 */

import { once } from "../base/collections.js";
import { contains, mentions, occurrences, type Span } from "../base/text.js";
import type { LineDiff } from "../changes/line-diff.js";
import { isVendored } from "../config/roles.js";
import { isInText } from "../model/facts.js";
import type { Cause, Unchecked } from "../model/report.js";
import { unreachable } from "../rules/causes.js";
import type { Context, Proposal } from "../rules/rule.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";

const MISREAD = "the grammar could not read this code";
const NAME = /[\p{L}\p{N}_$]+/gu;

/** The two versions of a file. Without a diff the patch left it alone. */
interface Versions {
  before: SourceFile | undefined;
  after: SourceFile | undefined;
  diff: LineDiff | undefined;
}

function versionsOf({ base, head, patch }: Context, path: string, tree?: "base"): Versions {
  const change = (tree ? undefined : patch.fileAtHead(path)) ?? patch.fileAtBase(path);
  const { basePath, headPath } = change ?? { basePath: path, headPath: path };
  return {
    before: basePath === undefined ? undefined : base.file(basePath),
    after: headPath === undefined ? undefined : head.file(headPath),
    diff: change?.diff,
  };
}

const linesOf = ({ lines }: SourceFile, { start, end }: Span): [number, number] => [
  lines.lineAt(start),
  lines.lineAt(Math.max(start, end - 1)),
];

/** Whether the patch wrote or took away a line within a span of one version. */
function isEdited({ before, diff }: Versions, file: SourceFile, span: Span): boolean {
  const [first, last] = linesOf(file, span);
  return !!diff?.hunks.some(({ baseStart, baseEnd, headStart, headEnd }) =>
    file === before ? baseStart <= last && baseEnd > first : headStart <= last && headEnd > first,
  );
}

const isMisread = ({ file, declaration }: CodeSymbol): boolean =>
  file.facts.damage.some((damage) => contains(damage, declaration.start));

/** Gives a proposal as certain as it can be without the misread code, or nothing if it only follows from that. */
export function allowanceForDamage(context: Context): (proposal: Proposal) => Proposal | undefined {
  const touched = once(() =>
    context.patch.files.flatMap(({ headPath }) =>
      headPath === undefined || isVendored(headPath) ? [] : versionsOf(context, headPath),
    ),
  );
  return (proposal) => {
    const { cause, path, span } = proposal;
    if (cause.kind === "file-moved" || cause.kind === "file-deleted") return proposal;
    const home = versionsOf(context, cause.oldPath ?? cause.path, cause.oldPath ? "base" : cause.tree);
    const olds = home.before?.named(cause.name) ?? [];
    const declared = [...olds, ...(versionsOf(context, cause.path).after?.named(cause.newName ?? cause.name) ?? [])];
    // A preprocessor finds its macros without any parse.
    if (olds.length > 0 && olds.every(({ kind, file }) => kind === "macro" && file.language.traits.preprocessor))
      return proposal;
    if (
      /^(removed|renamed|moved)$/.test(cause.kind) &&
      [home, ...touched()].some((each) => hides(context, each, cause, olds))
    )
      return undefined;
    const misread = declared.filter((symbol) => !symbol.isLocal && isMisread(symbol));
    const isReal = ({ file, declaration }: CodeSymbol) =>
      isEdited(file === home.before ? home : versionsOf(context, file.path), file, declaration.extent);
    if (misread.length > 0 && !declared.some(isReal)) return undefined;
    if (proposal.optional) return proposal;
    const doubt = misread[0]
      ? `the grammar could not read the code that declares \`${misread[0].name}\``
      : doubtAt(context, versionsOf(context, path), span, home);
    if (doubt === undefined) return proposal;
    return cause.kind === "edited" ? undefined : { ...proposal, doubt: proposal.doubt ?? unreachable(doubt) };
  };
}

/**
 * Whether a name that seems to have gone may live on in code that we cannot read: where it was declared, or on a line
 * that the patch wrote. A macro may paste the name together, so there a part of it is enough.
 */
function hides(
  context: Context,
  { before, after, diff }: Versions,
  { name }: Cause,
  olds: readonly CodeSymbol[],
): boolean {
  if (!after) return false;
  const wasDeclaredAt = (line: number) =>
    olds.some((old) => old.file === before && old.line === (diff ? diff.baseLine(line) : line));
  const placesIn = (span: Span, isWanted: (word: string) => boolean) =>
    [...after.lines.slice(span).matchAll(NAME)].flatMap(({ 0: word, index }) =>
      isWanted(word) ? after.lines.lineAt(span.start + index) : [],
    );
  const isLikely = (line: number) => diff?.isWritten(line) || wasDeclaredAt(line);
  if (after.outerDamage.some((span) => placesIn(span, (word) => word === name).some(isLikely))) return true;
  const isPart = (word: string) => word === name || name.startsWith(`${word}_`) || name.endsWith(`_${word}`);
  const use = after.facts.unexpanded?.find(
    (span) => wasDeclaredAt(linesOf(after, span)[0]) || placesIn(span, isPart).some(isLikely),
  );
  if (use) {
    const reason = `a macro that could not be expanded may now declare \`${name}\``;
    context.unchecked({ path: after.path, line: after.lines.lineAt(use.start), reason });
  }
  return use !== undefined;
}

/** Why the place of a finding may not mean what it seems to. */
function doubtAt({ head }: Context, { before, after, diff }: Versions, span: Span, home: Versions): string | undefined {
  if (!after) return undefined;
  const { facts, lines, language, path } = after;
  if (isInText(facts, span.start)) return undefined;
  if (facts.damage.some((damage) => contains(damage, span.start))) return MISREAD;
  const baseLine = diff?.baseLine(lines.lineAt(span.start));
  const wasMisread = (damage: Span) => {
    const [first, last] = before ? linesOf(before, damage) : [0, 0];
    return baseLine !== undefined && first <= baseLine && baseLine <= last;
  };
  if (before?.facts.damage.some(wasMisread)) return `before the patch, ${MISREAD}`;
  const reference = after.referencesNear(span.start).find(({ start }) => contains(span, start));
  if (!reference) {
    const defined =
      language.traits.overloads && after.symbols.find(({ declaration }) => declaration.start === span.start);
    return defined ? hiddenOverload([home.after], defined.name) : undefined;
  }
  const { name, receiver, call, scope } = reference;
  if (!receiver && after.scopesFrom(scope).some((index) => after.hasDamageNaming(name, index)))
    return `code that the grammar could not read may declare \`${name}\``;
  if (!call || !language.traits.overloads) return undefined;
  const others = (head.modules(language).ambientFiles?.(path, name) ?? []).map((other) => head.file(other));
  return hiddenOverload([home.after, ...others], name);
}

function hiddenOverload(files: readonly (SourceFile | undefined)[], name: string): string | undefined {
  const hides = (file: SourceFile | undefined) =>
    file &&
    [...file.outerDamage, ...(file.facts.unexpanded ?? [])].some((span) => isDeclaredIn(file.lines.slice(span), name));
  const hider = files.find(hides);
  return hider && `code in ${hider.path} that could not be read may declare another \`${name}\``;
}

const isDeclaredIn = (text: string, name: string): boolean =>
  [...occurrences(text, name)].some(({ end }) => /^\s*[()<]/.test(text.slice(end)));

/** Whether misread text that holds a declaration's name may mean it. Away from its type, a member follows a receiver. */
function mayUse({ graph }: Context, file: SourceFile, text: string, symbol: CodeSymbol): boolean {
  const { name, isMember, owner, path } = symbol;
  if (symbol.file.language.family !== file.language.family) return false;
  if (path === file.path) return true;
  if (!graph.namesIn(file).has(name) && !graph.namesIn(file).has(owner?.name ?? name)) return false;
  if (!isMember || !owner?.name || mentions(file.lines.text, owner.name)) return true;
  return [...occurrences(text, name)].some(({ start }) =>
    /(\.|->|::)\s*$/.test(text.slice(Math.max(0, start - 80), start)),
  );
}

/** Lists as unchecked the misread code that the patch edited, or that holds a name which it changed. */
export function noteDamage(context: Context): void {
  const entry = ({ path, lines }: SourceFile, offset: number, reason: string) => ({
    path,
    line: lines.lineAt(offset),
    reason,
  });
  const edited = context.patch.files.flatMap(({ basePath, headPath }): Unchecked | [] => {
    if (isVendored(headPath ?? basePath ?? "")) return [];
    const versions = versionsOf(context, headPath ?? basePath ?? "", headPath === undefined ? "base" : undefined);
    const [now, earlier] = [versions.after, versions.before].map((file) =>
      file?.facts.damage.find((damage) => !damage.isCut && isEdited(versions, file, damage)),
    );
    if (versions.after && now) return entry(versions.after, now.start, `${MISREAD}, which the patch edited`);
    return earlier
      ? { path: headPath ?? basePath ?? "", reason: `the patch edited code that the grammar could not read before it` }
      : [];
  });
  const changed = context.patch.symbols.flatMap(({ kind, before }) => (before && kind !== "edited" ? before : []));
  const naming = context.graph.files.flatMap((file) =>
    file.facts.damage.flatMap((damage) => {
      if (damage.isCut) return [];
      const text = file.lines.slice(damage);
      const words = new Set(text.match(NAME));
      // A grammar that has lost its way may take code for a string. A preprocessor's lexer does not.
      const lexesApart = file.language.traits.preprocessor;
      for (const symbol of changed.filter(({ name }) => words.has(name))) {
        const offsets = [...occurrences(text, symbol.name)].map(({ start }) => damage.start + start);
        const offset = offsets.find((each) => !(lexesApart && isInText(file.facts, each)));
        if (offset !== undefined && mayUse(context, file, text, symbol))
          return entry(file, offset, `${MISREAD}, which holds \`${symbol.name}\``);
      }
      return [];
    }),
  );
  for (const gap of [...edited, ...naming]) context.budget.note(gap);
  // An expansion that was cut may make any name, so it matters wherever the walk seeks one.
  for (const file of context.graph.files) {
    const isSought = context.graph.namesIn(file).size > 0;
    for (const cut of file.facts.damage.filter(({ isCut }) => isCut))
      if (isSought || isEdited(versionsOf(context, file.path), file, cut))
        context.budget.noteUnexpanded(file.path, file.lines.lineAt(cut.start));
  }
}
