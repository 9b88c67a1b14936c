/** The places that a checker may now reject because of a change. One that it accepts costs only time. */

import { groupBy } from "../../base/collections.js";
import { mentions } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { isType } from "../../model/facts.js";
import { type Binding, isUndecided, symbolsOf, viaOf } from "../../semantics/names/binding.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import type { Trees, Use } from "../schema.js";
import { isCheckable } from "./triggers.js";

export interface Dependency {
  file: SourceFile;
  offset: number;
  symbol: CodeSymbol;
  change: SymbolChange;
  /** It hands no new type on: the declaration lost its name, or the call was rewritten for new parameters. */
  isLast?: boolean;
}

export interface Knowledge extends Trees {
  retyped: ReadonlyMap<CodeSymbol, SymbolChange>;
  /** What a use means in the head, by the checker's word where it was asked. */
  inHead(use: Use): Binding;
}

const isLoss = ({ kind }: SymbolChange) => kind === "renamed" || kind === "removed";

export function dependenciesAmong(known: Knowledge, uses: readonly Use[], files: readonly SourceFile[]): Dependency[] {
  const byName = groupBy(uses, ({ reference }) => reference.name);
  const ofChanges = known.patch.symbols.flatMap((change) => {
    const { before: symbol } = change;
    if (!symbol || !isCheckable(symbol.file) || !(isLoss(change) || known.retyped.get(symbol) === change)) return [];
    const named = byName.get(symbol.name) ?? [];
    const places = [
      ...undecidedUses(known, symbol, named, isLoss(change)),
      ...(isLoss(change) ? traces(known, symbol, named, files) : definitions(known, change, files)),
    ];
    return places.map((place) => ({ ...place, symbol, change, isLast: isLoss(change) }));
  });
  return [...uses.flatMap((use) => bound(known, use) ?? []), ...ofChanges];
}

function bound({ retyped, inHead }: Knowledge, use: Use): Dependency | undefined {
  const { file, reference, before, isWritten } = use;
  const symbol = [inHead(use), before?.binding]
    .flatMap((each) => [...symbolsOf(each), ...viaOf(each)])
    .find((each) => retyped.has(each));
  const change = symbol && retyped.get(symbol);
  if (!change || reference.usage === "import") return undefined;
  return { file, offset: reference.start, symbol, change, isLast: isWritten && change.kind === "signature" };
}

type Place = Pick<Dependency, "file" | "offset">;

const placeOf = ({ file, reference }: Use): Place => ({ file, offset: reference.start });

export const namesOwner = ({ lines }: SourceFile, { isMember, owner }: CodeSymbol): boolean =>
  isMember && mentions(lines.text, owner?.name ?? "");

/** A key of a mapped type binds to nothing. Nor is a member found on such a type once it is private. */
function undecidedUses({ inHead }: Knowledge, symbol: CodeSymbol, named: readonly Use[], isLost: boolean): Place[] {
  const mayBeIt = (use: Use) =>
    isUndecided(inHead(use))
      ? namesOwner(use.file, symbol)
      : !isLost && inHead(use) !== use.binding && inHead(use).kind === "missing";
  return named.filter(mayBeIt).map(placeOf);
}

/** Its own body, and the members that implement it. */
function* definitions({ head }: Knowledge, { after }: SymbolChange, files: readonly SourceFile[]): Iterable<Place> {
  if (!after) return;
  const { owner, declaration, name } = after;
  if (!isType(declaration) && owner?.kind !== "interface") yield { file: after.file, offset: declaration.start };
  if (!after.isMember || !owner) return;
  for (const file of files)
    for (const { isMember, owner: heir, declaration } of file.named(name)) {
      if (!isMember || !heir?.declaration.supertypes?.length) continue;
      if (namesOwner(file, after) || head.hierarchy.isSubtype(heir, owner)) yield { file, offset: declaration.start };
    }
}

/**
 * What shows no loss by its binding. A name still binds where several declarations shared it and one is left: a class
 * and a namespace, overloads, or the members of a union. A string may be a member's name by way of `keyof`.
 */
function* traces(
  known: Knowledge,
  lost: CodeSymbol,
  named: readonly Use[],
  files: readonly SourceFile[],
): Iterable<Place> {
  for (const use of named) {
    const olds = symbolsOf(use.before?.binding);
    const sharedIt = (symbol: CodeSymbol) => {
      const old = known.patch.predecessorOf(symbol);
      return old && (olds.includes(old) || (old.file === lost.file && old.qualifiedName === lost.qualifiedName));
    };
    if (olds.includes(lost) && use.reference.usage !== "import" && symbolsOf(use.binding).some(sharedIt))
      yield placeOf(use);
  }
  const spelled = new Set(named.map(({ reference }) => reference.start));
  for (const file of files.filter((each) => mentions(each.lines.text, lost.name) && namesOwner(each, lost)))
    for (const span of file.facts.strings)
      if (file.lines.slice(span) === lost.name && !spelled.has(span.start)) yield { file, offset: span.start };
}
