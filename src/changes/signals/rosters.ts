/** New members of a group, and the places that list the rest of the group. */

import type { Entity } from "../../graph/unit.js";
import { unique } from "../../model/collections.js";
import { hasFlag, isData } from "../../model/facts.js";
import { folderOf } from "../../model/paths.js";
import type { Cause } from "../../model/report.js";
import { type Lines, mentions, occurrences, type Span, wordsOf } from "../../model/text.js";
import type { Tree } from "../../snapshot/tree.js";
import { isMaintained, isProductCode } from "./edits.js";
import { type Graphs, supertypeNamesOf } from "./siblings.js";

const MIN_SIBLINGS = 2;
const MAX_SUBTYPE_FILES = 40;
const MAX_NEWCOMERS = 30;
/** How many lines a list may spend on each member. */
const LINES_PER_MEMBER = 12;
const FLAG = /["'`](--[a-z][a-z\d-]+)["'`]/g;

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
  /** From the first sibling to the last. */
  extent: Span;
  first: Span;
}

export function newcomersOf(graphs: Graphs): Newcomer[] {
  const added = graphs.patch.symbols.filter(
    ({ kind, after }) => kind === "added" && after && isProductCode(after.path),
  );
  const members = added.flatMap(({ after, cause }) => {
    const group = after && groupOf(graphs, after);
    return after && group ? [{ ...group, name: after.name, cause }] : [];
  });
  return [...members, ...newFlags(graphs)]
    .filter(({ siblings }) => siblings.length >= MIN_SIBLINGS)
    .slice(0, MAX_NEWCOMERS);
}

/** The stretches that name every sibling close together, and not the newcomer. */
export function* rostersWithout({ name, siblings, cause, kind }: Newcomer, tree: Tree): Generator<Roster> {
  const [longest = "", ...rest] = siblings.toSorted((a, b) => b.length - a.length);
  for (const path of rest.reduce<readonly string[]>(
    (paths, sibling) => tree.searchIn(paths, sibling),
    tree.search(longest),
  )) {
    const lines = isMaintained(tree, path) ? tree.lines(path) : undefined;
    // An enum's own file may hold a switch over it. Other members are used one by one where they are declared.
    if (!lines || (kind !== "variant" && mentions(lines.text, name)) || (kind === "flag" && path === cause.path))
      continue;
    for (const roster of stretchesOf(lines, siblings)) {
      const [first, last] = [lines.lineAt(roster.extent.start), lines.lineAt(roster.extent.end)];
      const around = {
        start: lines.spanOf(Math.max(1, first - LINES_PER_MEMBER)).start,
        end: lines.spanOf(last + 2 * LINES_PER_MEMBER).end,
      };
      const holdsDeclaration =
        path === cause.path &&
        cause.line >= first - 1 &&
        cause.line <= last + LINES_PER_MEMBER &&
        cause.line - last <= 3;
      if (
        !holdsDeclaration &&
        !mentions(path === cause.path ? withoutLine(lines, around, cause.line) : lines.slice(around), name)
      )
        yield { path, ...roster };
    }
  }
}

function withoutLine(lines: Lines, { start, end }: Span, line: number): string {
  const hole = lines.spanOf(line);
  if (hole.end < start || hole.start > end) return lines.slice({ start, end });
  return lines.slice({ start, end: hole.start }) + lines.slice({ start: hole.end, end });
}

/** The shortest stretches, one after another, that each hold all of the names. */
function* stretchesOf(lines: Lines, names: readonly string[]): Generator<Omit<Roster, "path">> {
  const places = names.flatMap((name) => [...occurrences(lines.text, name)].map((span) => ({ name, span })));
  const latest = new Map<string, Span>();
  for (const { name, span } of places.sort((a, b) => a.span.start - b.span.start)) {
    latest.delete(name);
    latest.set(name, span);
    const [first] = latest.values();
    if (!first || latest.size < names.length) continue;
    if (lines.lineAt(span.start) - lines.lineAt(first.start) > LINES_PER_MEMBER * names.length) continue;
    yield { extent: { start: first.start, end: span.end }, first };
    latest.clear();
  }
}

/** A variant that marks an end of its enum, and that no list has to name. */
const isSentinel = (name: string): boolean =>
  /^(count|min|max|first|last|end|sentinel)$/.test(wordsOf(name).at(-1) ?? "");

function groupOf({ head, patch }: Graphs, entity: Entity): Omit<Newcomer, "name" | "cause"> | undefined {
  const older = (entities: readonly Entity[]) =>
    unique(
      entities.filter((other) => other.kind === entity.kind && patch.predecessorOf(other)).map(({ name }) => name),
    );
  const { owner, kind, unit, declaration } = entity;
  if (
    kind === "enum-member" ||
    (owner && isData(declaration) && supertypeNamesOf(owner).some((name) => name.endsWith("Enum")))
  ) {
    if (isSentinel(entity.name)) return undefined;
    const siblings = older(owner?.members ?? []).filter((name) => !isSentinel(name));
    return {
      kind: "variant",
      noun: owner?.name ? `variants of \`${owner.name}\`` : "variants of its enum",
      siblings,
      owner: owner?.name,
    };
  }
  if (kind === "constant" && declaration.typeText && unit.named(declaration.typeText).length > 0) {
    const siblings = older(
      unit.declaredIn(declaration.scope).filter((other) => other.declaration.typeText === declaration.typeText),
    );
    return { kind: "variant", noun: `constants of \`${declaration.typeText}\``, siblings, owner: declaration.typeText };
  }
  if (
    kind === "field" &&
    owner &&
    /(Options|Opts|Config|Configuration|Settings|Props|Args|Params)$/i.test(owner.name)
  ) {
    return { kind: "field", noun: `options of \`${owner.name}\``, siblings: older(owner.members), owner: owner.name };
  }
  const [supertype] = kind === "class" && !hasFlag(declaration, "abstract") ? supertypeNamesOf(entity) : [];
  const paths = supertype ? head.tree.search(supertype).filter(isProductCode) : [];
  if (!supertype || paths.length > MAX_SUBTYPE_FILES) return undefined;
  const near = paths.filter((path) => folderOf(folderOf(path)) === folderOf(folderOf(entity.path)));
  const subtypes = near
    .flatMap((path) => head.unit(path)?.entities ?? [])
    .filter((other) => supertypeNamesOf(other).includes(supertype));
  return {
    kind: "subtype",
    noun: `subtypes of \`${supertype}\``,
    siblings: older(subtypes).filter((name) => !name.startsWith("_")),
  };
}

function* newFlags({ base, head, patch }: Graphs): Generator<Newcomer> {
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
