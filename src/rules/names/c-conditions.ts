/** What the `#if` lines around a lost name, and around its old declaration, say about who else may supply it. */

import { folderOf, nameOf } from "../../base/paths.js";
import { escapeRegExp, mentions } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import type { Use } from "../../graph/schema.js";
import { hasFlag, isCallable, type Reference } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import type { Context } from "../rule.js";

const CONDITIONAL = /^[ \t]*#[ \t]*(if|el|endif)(?:\\\n|.)*/gm;
const TESTS_ABSENCE = /ifndef|!(?!=)|</;
const COMPILERS_OWN = /\b(__\w+__|__\w+_VERSION\w*|_MSC_VER|_WIN32_WINNT)\b/;

/** From an `#if` to its `#endif`. */
interface Group {
  /** Its directives up to the one that opens the branch in question, which is the last. */
  lines: { text: string; start: number }[];
  hasLaterBranch?: boolean;
}

/** The groups that hold an offset, outermost first. */
function groupsAround({ lines: { text } }: SourceFile, offset: number): Group[] {
  const open: Group[] = [];
  let around: Group[] | undefined;
  for (const { 0: line, 1: keyword, index: start } of text.matchAll(CONDITIONAL)) {
    if (start > offset) around ??= [...open];
    const [group, directive] = [open.at(-1), { text: line, start }];
    if (keyword === "if") open.push({ lines: [directive] });
    else if (keyword === "endif") open.pop();
    else if (!around) group?.lines.push(directive);
    else if (group) group.hasLaterBranch = true;
  }
  return around ?? open;
}

/** Whether two declarations stand in different branches of one `#if`, so that no build has both. */
export const areExclusive = (a: CodeSymbol, b: CodeSymbol): boolean =>
  a.file === b.file && isApartFrom(a, b.declaration.start);

/** The same of a declaration and a place in its file. */
export function isApartFrom({ file, declaration }: CodeSymbol, offset: number): boolean {
  const others = groupsAround(file, offset);
  return groupsAround(file, declaration.start).some(({ lines }, depth) => {
    const other = others[depth]?.lines;
    return other?.[0]?.start === lines[0]?.start && other?.length !== lines.length;
  });
}

/**
 * Whether a place stands under no condition, in a file that elsewhere tests the one around a declaration. A file that
 * never does may be left out of the other builds as a whole.
 */
export function isSpared(file: SourceFile, offset: number, { file: home, declaration }: CodeSymbol): boolean {
  const group = groupsAround(home, declaration.start).at(-1);
  const condition = group?.lines.length === 1 && !group.hasLaterBranch ? group.lines[0]?.text : undefined;
  const words: string[] = condition?.replace(/^\W*\w+|\bdefined\b|\/[/*].*/g, "").match(/[A-Za-z_]\w*/g) ?? [];
  if (words.length === 0 || words.includes(declaration.name) || file.enclosing(offset)?.kind === "macro") return false;
  const tests = [...file.lines.text.matchAll(CONDITIONAL)].map(([text]) => text).join("\n");
  return groupsAround(file, offset).length === 0 && words.every((word) => mentions(tests, word));
}

/** Whether every `#include` that brings a header to a file stands under a condition, other than an include guard. */
export function isIncludedForSomeBuilds(head: Resolver, { path, language }: SourceFile, header: string): boolean {
  const route = [path, ...(head.modules(language).inclusions?.(path) ?? [])];
  const isGuard = ({ lines }: Group, depth: number) =>
    depth === 0 && lines.length === 1 && TESTS_ABSENCE.test(lines[0]?.text ?? "");
  const conditions = head
    .filesMentioning(head.tree.searchIn(route, nameOf(header)), nameOf(header))
    .flatMap((file) =>
      file.written
        .filter(({ usage, name }) => usage === "module" && name.includes(nameOf(header)))
        .map(({ start }) => !groupsAround(file, start).every(isGuard)),
    );
  return conditions.length > 0 && conditions.every(Boolean);
}

/** Whether it was declared only for the systems whose own headers lack it. */
function isFallback({ base }: Context, { file, declaration, name, kind }: CodeSymbol): boolean {
  const groups = hasFlag(declaration, "conditional") ? groupsAround(file, declaration.start) : [];
  return groups.some(({ lines: [condition, other], hasLaterBranch }, depth) => {
    const otherwise =
      other && /^\W*else\b/.test(other.text)
        ? file.lines.slice({ start: condition?.start ?? 0, end: other.start })
        : "";
    if (/^\W*if.*\s*(#\s*include\s*<.*\s*)+$/.test(otherwise)) return true;
    if (!condition || other || hasLaterBranch || !TESTS_ABSENCE.test(condition.text)) return false;
    const namesIt = [name, `HAVE_${name.toUpperCase()}`].some((word) => mentions(condition.text, word));
    if (namesIt || depth < groups.length - 1) return namesIt;
    const isForOldLibrary = versionsIn(file, condition).some((each) => base.resolve(file, each).kind !== "declared");
    return isForOldLibrary || (COMPILERS_OWN.test(condition.text) && (kind === "macro" || !isCallable(declaration)));
  });
}

/** Whether a macro stood alone under a condition that a use is not under, and so only covered something of that name. */
function isOverlay({ file, declaration, kind, name }: CodeSymbol, aroundUse: readonly Group[]): boolean {
  const group = kind === "macro" && hasFlag(declaration, "conditional") && groupsAround(file, declaration.start).at(-1);
  if (!group || group.lines.length > 1 || group.hasLaterBranch) return false;
  const condition = group.lines[0]?.text ?? "";
  // A wrapper calls the real function before the macro leads all other calls to itself.
  const wraps = file.referencesTo(name).some(({ start, call }) => call && start < declaration.start);
  return (wraps || COMPILERS_OWN.test(condition)) && !aroundUse.some(({ lines }) => lines.at(-1)?.text === condition);
}

/** Whether a function stood where a feature was absent, and a use does not ask about that feature. */
function standsInForFeature({ file, declaration }: CodeSymbol, aroundUse: readonly Group[]): boolean {
  const group = isCallable(declaration) ? groupsAround(file, declaration.start).at(-1) : undefined;
  const isSole = group?.lines.length === 1 && !group.hasLaterBranch;
  const feature = isSole && /^\W*(?:ifndef|if\s*!\s*defined)[\s(]+(\w+)\W*$/.exec(group.lines[0]?.text ?? "")?.[1];
  return !!feature && !aroundUse.some(({ lines }) => lines.some(({ text }) => mentions(text, feature)));
}

/** The version numbers that a directive compares. */
const versionsIn = (file: SourceFile, { text, start }: Group["lines"][number]): Reference[] =>
  [...text.matchAll(/\w*VERSION\w*(?=\s*[<>])/g)].flatMap(({ index }) => file.referencesAt(start + index));

export function excusedByCondition(
  context: Context,
  { file, reference }: Use,
  olds: readonly CodeSymbol[],
  change: SymbolChange | undefined,
): string | undefined {
  if (change?.kind !== "renamed" && olds.length > 0 && olds.every((old) => isFallback(context, old)))
    return "it was only a fallback for systems that lack it";
  const around = groupsAround(file, reference.start);
  if (
    change?.kind === "removed" &&
    olds.length > 0 &&
    olds.every((old) => old.path === file.path && (isOverlay(old, around) || standsInForFeature(old, around)))
  )
    return "it was defined only in some builds, and this code is in the others too";
  const isOfItsLibrary = ({ path }: CodeSymbol) => olds.some((old) => folderOf(old.path) === folderOf(path));
  const asksForIt = new RegExp(`(ifdef|(?<!!\\s*)defined)[\\s(]+${escapeRegExp(reference.name)}\\b`);
  for (const { lines } of around) {
    const own = lines.at(-1)?.text ?? "";
    if (asksForIt.test(own) && !/\|\||!\s*\(/.test(own)) return "this code is compiled only where the name is defined";
    const version = lines
      .flatMap((line) => versionsIn(file, line))
      .find((each) => symbolsOf(context.head.resolve(file, each)).some(isOfItsLibrary));
    if (version) return `this branch may be for another \`${version.name}\``;
  }
  return undefined;
}
