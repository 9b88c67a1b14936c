/** Works out which declaration of the base became which of the head: by name, then by body and position. */

import { groupBy, memoised, remember, similarity } from "../base/collections.js";
import { isDistinctive, wordsOf } from "../base/text.js";
import { isCallable, isData, isType } from "../model/facts.js";
import type { CodeSymbol } from "../semantics/source-file.js";
import type { FileChange } from "./patch.js";

const MAX_RENAME_PAIRS = 250_000;
const MAX_TOKENS = 1500;
/** A body shorter than this says little by itself about what became of it. */
const TELLING_TOKENS = 20;
/** Within one hunk, an identical body of this length is enough. */
const SAME_BODY_TOKENS = 6;

function kindGroup({ declaration }: CodeSymbol): string {
  if (isType(declaration)) return "type";
  if (isCallable(declaration)) return declaration.kind === "constructor" ? "constructor" : "function";
  return isData(declaration) ? "data" : declaration.kind;
}

const signatureText = ({ declaration }: CodeSymbol): string =>
  (declaration.parameters ?? []).map(({ name, typeText }) => typeText ?? name).join();

/** What tells a declaration from its siblings. Constructors and destructors take their names from their class. */
const siblingKey = ({ kind, name }: CodeSymbol): string => (kind === "constructor" ? "" : name.replace(/^~.*/, "~"));

const depthOf = (symbol: CodeSymbol): number => (symbol.owner ? depthOf(symbol.owner) + 1 : 0);

/** The new declarations to compare an old one with: all, or where that makes too many pairs, those near its place. */
function rivalsOf(index: number, olds: readonly CodeSymbol[], news: readonly CodeSymbol[]): readonly CodeSymbol[] {
  if (olds.length * news.length <= MAX_RENAME_PAIRS) return news;
  const reach = Math.ceil(MAX_RENAME_PAIRS / olds.length / 2);
  const middle = Math.round((index * news.length) / olds.length);
  return news.slice(Math.max(0, middle - reach), middle + reach + 1);
}

const wordsOfName = memoised(wordsOf);

export class Pairing {
  readonly successors = new Map<CodeSymbol, CodeSymbol>();
  private readonly taken = new Set<CodeSymbol>();
  /** The new qualified names of renamed owners. */
  private readonly newNames = new Map<string, string>();
  /** Macros whose name another definition keeps, each with that one. */
  private readonly outlived: [CodeSymbol, CodeSymbol][] = [];
  private readonly tokens = new Map<CodeSymbol, string[]>();

  constructor(
    private readonly before: readonly CodeSymbol[],
    private readonly after: readonly CodeSymbol[],
    private readonly fileAtBase: (path: string) => FileChange | undefined,
  ) {
    const [olds, news] = [groupBy(before, depthOf), groupBy(after, depthOf)];
    // Owners go first, so that the members of a renamed type find each other.
    for (const depth of [...olds.keys()].sort((a, b) => a - b)) {
      const [old, fresh] = [olds.get(depth) ?? [], news.get(depth) ?? []];
      this.pairByName(old, fresh, true);
      this.pairByName(old, fresh, false);
      this.pairByLikeness(old, fresh);
    }
    this.pairByLikeness(this.before, this.after);
    for (const [old, survivor] of this.outlived) if (!this.successors.has(old)) this.pair(old, survivor);
  }

  /** The qualified name that the owner of a base declaration has in the head. */
  ownerNameAfter({ owner }: CodeSymbol): string {
    if (!owner) return "";
    const renamed = this.successors.get(owner)?.qualifiedName ?? this.newNames.get(owner.qualifiedName);
    return renamed ?? [this.ownerNameAfter(owner), owner.name].filter(Boolean).join(".");
  }

  private pair(old: CodeSymbol, fresh: CodeSymbol): void {
    this.successors.set(old, fresh);
    this.taken.add(fresh);
    if (old.name !== fresh.name && isType(old.declaration)) this.newNames.set(old.qualifiedName, fresh.qualifiedName);
  }

  private pairBest(candidates: { old: CodeSymbol; fresh: CodeSymbol; score: number }[]): void {
    for (const { old, fresh } of candidates.sort((a, b) => b.score - a.score)) {
      if (!this.successors.has(old) && !this.taken.has(fresh)) this.pair(old, fresh);
    }
  }

  private pairByName(olds: readonly CodeSymbol[], news: readonly CodeSymbol[], withinFile: boolean): void {
    const key = (symbol: CodeSymbol, path: string | undefined, owner: string) =>
      [withinFile ? path : symbol.file.language.family, owner, siblingKey(symbol)].join("\0");
    const open = groupBy(
      news.filter((symbol) => !this.taken.has(symbol)),
      (symbol) => key(symbol, symbol.path, symbol.owner?.qualifiedName ?? ""),
    );
    const waiting = groupBy(
      olds.filter((symbol) => !this.successors.has(symbol)),
      (symbol) => key(symbol, this.fileAtBase(symbol.path)?.headPath, this.ownerNameAfter(symbol)),
    );
    for (const [name, group] of waiting) {
      const namesakes = open.get(name) ?? [];
      const isPlain = withinFile && group.length === 1 && namesakes.length === 1;
      const candidates = group.flatMap((old, index) =>
        rivalsOf(index, group, namesakes).flatMap((fresh) => {
          const likeness = isPlain ? 1 : this.likeness(old, fresh);
          if (!withinFile && likeness < 0.3 && !isDistinctive(old.name) && !old.owner) return [];
          const agreement =
            2 * Number(kindGroup(old) === kindGroup(fresh)) + Number(signatureText(old) === signatureText(fresh));
          const isUnmoved = withinFile && this.fileAtBase(old.path)?.diff.headLine(old.line) === fresh.line;
          return [{ old, fresh, score: likeness + agreement + Number(isUnmoved) / 8 }];
        }),
      );
      this.pairBest(candidates);
      // A name may be bound many times, as an attribute is. It lives on for as long as one binding does.
      const [survivor] = withinFile
        ? namesakes.filter((fresh) => isData(fresh.declaration) || fresh.kind === "macro")
        : [];
      if (!survivor) continue;
      for (const old of group.filter((each) => !this.successors.has(each) && !isCallable(each.declaration))) {
        // One branch of an `#if` may have renamed its own.
        if (old.kind === "macro") this.outlived.push([old, survivor]);
        else this.pair(old, survivor);
      }
    }
  }

  private pairByLikeness(olds: readonly CodeSymbol[], news: readonly CodeSymbol[]): void {
    const isFree = (symbol: CodeSymbol) => symbol.name !== "" && symbol.kind !== "constructor";
    const gone = olds.filter((symbol) => !this.successors.has(symbol) && isFree(symbol));
    const fresh = news.filter((symbol) => !this.taken.has(symbol) && isFree(symbol));
    const isSmall = gone.length * fresh.length <= MAX_RENAME_PAIRS;
    const key = (symbol: CodeSymbol, path: string | undefined) =>
      `${kindGroup(symbol)} ${isSmall ? symbol.file.language.family : path}`;
    const groups = groupBy(fresh, (symbol) => key(symbol, symbol.path));
    const waiting = groupBy(gone, (old) => key(old, this.fileAtBase(old.path)?.headPath));
    this.pairBest(
      [...waiting].flatMap(([name, group]) =>
        group.flatMap((old, index) =>
          rivalsOf(index, group, groups.get(name) ?? []).flatMap((candidate) => {
            const score = this.renameScore(old, candidate);
            return score > 0 ? [{ old, fresh: candidate, score }] : [];
          }),
        ),
      ),
    );
  }

  /** Above zero when `fresh` may be `old` under another name or owner. */
  private renameScore(old: CodeSymbol, fresh: CodeSymbol): number {
    const file = this.fileAtBase(old.path);
    const hasSameOwner = this.ownerNameAfter(old) === (fresh.owner?.qualifiedName ?? "");
    const isInSameFile = file?.headPath === fresh.path;
    const hunk = isInSameFile ? file.diff.hunkAtBase(old.line) : undefined;
    const isInPlace = hasSameOwner && hunk !== undefined && fresh.line >= hunk.headStart && fresh.line < hunk.headEnd;
    const [size, otherSize] = [this.tokensOf(old).length, this.tokensOf(fresh).length];
    const isTelling = Math.min(size, otherSize) >= TELLING_TOKENS;
    const names = similarity(wordsOfName(old.name), wordsOfName(fresh.name));
    if (!isInPlace && ((!isTelling && names < 0.5) || Math.max(size, otherSize) > 3 * Math.min(size, otherSize) + 3))
      return 0;
    const body = size + otherSize === 0 ? 1 : this.likeness(old, fresh);
    const score = body + names + Number(isInPlace) / 2 + Number(isInSameFile) / 4;
    if (isInPlace) {
      const isAlone = hunk.baseEnd - hunk.baseStart === 1 && hunk.headEnd - hunk.headStart === 1;
      const sameRow = old.line - hunk.baseStart === fresh.line - hunk.headStart ? 0.1 : 0;
      return (isTelling ? body >= 0.6 : (isAlone && body >= 0.6) || (body === 1 && size >= SAME_BODY_TOKENS)) ||
        (names > 0 && body + names >= 1)
        ? score + sameRow
        : 0;
    }
    if (!isTelling)
      return (old.name === fresh.name && body >= 0.5 && isDistinctive(old.name)) ||
        (hasSameOwner && body >= 0.9 && names >= 0.6)
        ? score
        : 0;
    return body >= 0.9 || (body >= 0.6 && body + names >= 1.2) ? score : 0;
  }

  private likeness(old: CodeSymbol, fresh: CodeSymbol): number {
    return similarity(this.tokensOf(old), this.tokensOf(fresh));
  }

  /** The words and operators of a declaration, without its own name. */
  private tokensOf(symbol: CodeSymbol): string[] {
    return remember(this.tokens, symbol, () => {
      const tokens = symbol.text.slice(0, MAX_TOKENS * 8).match(/[\p{L}\p{N}_]+|[-+*/%<>=!&|]+/gu) ?? [];
      return tokens.filter((token) => token !== symbol.name).slice(0, MAX_TOKENS);
    });
  }
}
