/** New members of a group, and the places that list the rest of the group. */

import { unique } from "../../base/collections.js";
import { folderOf } from "../../base/paths.js";
import { type Lines, mentions, occurrences, type Span, wordsOf } from "../../base/text.js";
import { hasFlag, isData } from "../../model/facts.js";
import type { Cause } from "../../model/report.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { isSentinel } from "../../semantics/types/obligations.js";
import { isOpenToSignals, isProductCode } from "./edits.js";
import { type Resolvers, supertypeNamesOf } from "./siblings.js";

const MIN_SIBLINGS = 2;
const MAX_SUBTYPE_FILES = 40;
/** How many lines a list may spend on each member. */
const LINES_PER_MEMBER = 12;
const FLAG = /["'`](--[a-z][a-z\d-]+)["'`]/g;

/** A variant that stands for none of the others has no place in a list of them. */
const meansNone = (name: string): boolean =>
  /\b(none|unknown|invalid|unspecified|no flags?)$/.test(wordsOf(name).join(" "));

/** It is hidden where its siblings are not, and so is no option for users. */
const isInternal = ({ declaration: { visibility, scope }, kind, file }: CodeSymbol): boolean =>
  visibility !== undefined &&
  file.declaredIn(scope).some((other) => other.kind === kind && other.declaration.visibility === undefined);

export interface Newcomer {
  kind: "variant" | "subtype" | "field" | "flag";
  name: string;
  /** What the siblings are, in the plural: "variants of `Shape`". */
  noun: string;
  /** The members that the group had before the patch. */
  siblings: string[];
  /** The enum or type whose members they are. */
  owner?: string;
  cause: Cause;
}

export interface Roster {
  path: string;
  /** The first sibling that it names, and the last. */
  first: Span;
  last: Span;
}

export function newcomersOf(resolvers: Resolvers): Newcomer[] {
  const added = resolvers.patch.symbols.filter(
    ({ kind, after }) => kind === "added" && after && isProductCode(after.path),
  );
  const members = added.flatMap(({ after, cause }) => {
    const group = after && groupOf(resolvers, after);
    return after && group ? [{ ...group, name: after.name, cause }] : [];
  });
  return [...members, ...newFlags(resolvers)].filter(({ siblings }) => siblings.length >= MIN_SIBLINGS);
}

/** The stretches that name every sibling close together, and not the newcomer. */
export function* rostersWithout({ name, siblings, cause, kind }: Newcomer, { head }: Resolvers): Generator<Roster> {
  const { tree } = head;
  const [longest = "", ...rest] = siblings.toSorted((a, b) => b.length - a.length);
  const paths = rest.reduce((found, sibling) => tree.searchIn(found, sibling), [...tree.search(longest)]);
  for (const path of paths) {
    const lines = isOpenToSignals(tree, path) ? tree.lines(path) : undefined;
    // An enum may have several switches in one file. For other members, one mention shows that the file knows of them.
    if (!lines || (kind !== "variant" && mentions(lines.text, name))) continue;
    const declarations = path === cause.path ? (head.file(path)?.symbols ?? []) : [];
    const declared = new Set(declarations.map(({ declaration }) => declaration.start));
    const usesOf = (term: string) => [...occurrences(lines.text, term)].filter(({ start }) => !declared.has(start));
    const known = usesOf(name).map(({ start }) => lines.lineAt(start));
    for (const { first, last } of stretchesOf(lines, siblings.map(usesOf))) {
      const [from, to] = [
        lines.lineAt(first.start) - LINES_PER_MEMBER,
        lines.lineAt(last.start) + 2 * LINES_PER_MEMBER,
      ];
      if (!known.some((line) => line >= from && line <= to)) yield { path, first, last };
    }
  }
}

/** The shortest stretches, one after another, that each hold a place of every member. */
function* stretchesOf(lines: Lines, members: readonly Span[][]): Generator<{ first: Span; last: Span }> {
  const places = members.flatMap((spans, member) => spans.map((span) => ({ member, span })));
  const latest = new Map<number, Span>();
  for (const { member, span } of places.sort((a, b) => a.span.start - b.span.start)) {
    latest.delete(member);
    latest.set(member, span);
    const [first] = latest.values();
    if (!first || latest.size < members.length) continue;
    if (lines.lineAt(span.start) - lines.lineAt(first.start) > LINES_PER_MEMBER * members.length) continue;
    yield { first, last: span };
    latest.clear();
  }
}

function groupOf({ head, patch }: Resolvers, symbol: CodeSymbol): Omit<Newcomer, "name" | "cause"> | undefined {
  const older = (symbols: readonly CodeSymbol[]) =>
    unique(symbols.filter((other) => other.kind === symbol.kind && patch.predecessorOf(other)).map(({ name }) => name));
  const { owner, kind, file, declaration } = symbol;
  if (
    kind === "enum-member" ||
    (owner && isData(declaration) && supertypeNamesOf(owner).some((name) => name.endsWith("Enum")))
  ) {
    // An enum without a name is a bag of constants.
    if (isSentinel(symbol.name) || meansNone(symbol.name) || !owner?.name) return undefined;
    const siblings = older(owner.members).filter((name) => !isSentinel(name));
    return {
      kind: "variant",
      noun: `variants of \`${owner.name}\``,
      siblings,
      owner: owner.name,
    };
  }
  if (
    kind === "constant" &&
    !isInternal(symbol) &&
    !isSentinel(symbol.name) &&
    declaration.typeText &&
    file.named(declaration.typeText).some(({ kind }) => kind !== "import")
  ) {
    const siblings = older(
      file.declaredIn(declaration.scope).filter((other) => other.declaration.typeText === declaration.typeText),
    );
    return { kind: "variant", noun: `constants of \`${declaration.typeText}\``, siblings, owner: declaration.typeText };
  }
  if (
    kind === "field" &&
    !isInternal(symbol) &&
    owner &&
    /(Options|Opts|Config|Configuration|Settings|Props|Args|Params)$/i.test(owner.name)
  ) {
    return { kind: "field", noun: `options of \`${owner.name}\``, siblings: older(owner.members), owner: owner.name };
  }
  const [supertype] = kind === "class" && !hasFlag(declaration, "abstract") ? supertypeNamesOf(symbol) : [];
  if (!supertype || file.language.typing.builtins.has(supertype)) return undefined;
  const paths = head.tree.search(supertype).filter(isProductCode);
  if (paths.length > MAX_SUBTYPE_FILES) return undefined;
  const near = paths.filter((path) => folderOf(folderOf(path)) === folderOf(folderOf(symbol.path)));
  const subtypes = near
    .flatMap((path) => head.file(path)?.symbols ?? [])
    .filter((other) => supertypeNamesOf(other).includes(supertype));
  return {
    kind: "subtype",
    noun: `subtypes of \`${supertype}\``,
    siblings: older(subtypes).filter((name) => !name.startsWith("_")),
  };
}

function* newFlags({ base, head, patch }: Resolvers): Generator<Newcomer> {
  const flagsIn = (text = "") => new Map([...text.matchAll(FLAG)].map((match) => [match[1] ?? "", match.index]));
  for (const { basePath, headPath: path } of patch.files) {
    const lines = basePath && path && isProductCode(path) ? head.tree.lines(path) : undefined;
    if (!lines || !basePath || !path) continue;
    const [before, after] = [flagsIn(base.tree.text(basePath)), flagsIn(lines.text)];
    const siblings = [...before.keys()].filter((flag) => after.has(flag));
    for (const [name, offset] of after) {
      if (before.has(name) || base.tree.search(name).length > 0) continue;
      const cause: Cause = { kind: "added", name, path, line: lines.lineAt(offset), summary: `added \`${name}\`` };
      yield { kind: "flag", name, noun: `flags of \`${path}\``, siblings, cause };
    }
  }
}
