/**
 * Tells a rename from a replacement. Pairing goes by likeness, so it also pairs `is_on` with the `is_off` that took its
 * place. A rename is proved only if the two declarations are the same tokens but for names, and each name that differs
 * is a local, or means something whose own rename is proved. `min(xs)` and `max(xs)` therefore differ.
 */

import { append, groupBy, unique } from "../base/collections.js";
import { contains, type Span } from "../base/text.js";
import { hasFlag, isCallable, isData, type Reference } from "../model/facts.js";
import { symbolsOf } from "../semantics/names/binding.js";
import type { Resolver } from "../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import type { Hunk } from "./hunks.js";
import type { Patch, SymbolChange } from "./patch.js";

interface Token extends Span {
  text: string;
  isQuoted?: boolean;
}

interface Pair extends SymbolChange {
  before: CodeSymbol;
  after: CodeSymbol;
}

interface Sides {
  base: Resolver;
  head: Resolver;
  patch: Pick<Patch, "fileAtBase">;
  /** The renames, by old and new name. */
  renames: ReadonlyMap<string, readonly Pair[]>;
}

const TOKEN = /[\p{L}\p{N}_$]+|\s+|./gsu;
const WORD = /^[\p{L}_$]/u;
/** What says who may use a declaration, and nothing of what it does. */
const ACCESS = /^(export|extern|public|protected|private|pub|crate)$/;

const isPair = (change: SymbolChange): change is Pair => change.before !== undefined && change.after !== undefined;
const namesOf = ({ before, after }: Pair) => `${before.name} ${after.name}`;
const hasNoBody = ({ declaration }: CodeSymbol) =>
  (["prototype", "forward"] as const).some((flag) => hasFlag(declaration, flag)) ||
  (isCallable(declaration) && hasFlag(declaration, "abstract"));

/** Callers may spell the names of parameters, so their renames need the same proof. */
function renamesParameters({ kind, before, after }: Pair): boolean {
  const [olds = [], news = []] = [before, after].map(({ declaration }) => declaration.parameters);
  return kind === "signature" && olds.length === news.length && olds.some(({ name }, at) => name !== news[at]?.name);
}

/** The changes after which a declaration does what it did, under other names. */
export function provedRenames(
  base: Resolver,
  head: Resolver,
  patch: Sides["patch"],
  changes: readonly SymbolChange[],
): Set<SymbolChange> {
  const pairs = changes.filter(isPair);
  const renamed = pairs.filter(({ kind }) => kind === "renamed");
  const sides: Sides = { base, head, patch, renames: groupBy(renamed, namesOf) };
  const reliance = new Map<SymbolChange, readonly Pair[]>();
  for (const pair of [...renamed, ...pairs.filter(renamesParameters)]) {
    const needed = premisesOf(sides, pair);
    if (needed) reliance.set(pair, needed);
  }
  // Renames may rest on each other in a circle, so all stand until one that they rest on falls.
  for (let size = -1; size !== reliance.size; ) {
    size = reliance.size;
    for (const [pair, needed] of reliance) if (!needed.every((other) => reliance.has(other))) reliance.delete(pair);
  }
  return new Set(reliance.keys());
}

/** The renames that must hold for two declarations to be the same. Nothing if they differ even then. */
function premisesOf(sides: Sides, pair: Pair): Pair[] | undefined {
  const { before, after } = pair;
  const [old, fresh] = [new Body(sides.base, before, after), new Body(sides.head, after, before)];
  if (old.tokens.length !== fresh.tokens.length) return undefined;
  if (isData(before.declaration) && isUsedOtherwise(sides, pair)) return undefined;
  // A heading says nothing of what a function does. Its definitions do.
  const premises = hasNoBody(before) ? [...(sides.renames.get(namesOf(pair)) ?? [])] : [];
  const renamedLocals = new Set(
    old.tokens.flatMap(({ text }, at) => (text === fresh.tokens[at]?.text ? [] : [text, fresh.tokens[at]?.text])),
  );
  for (const [at, was] of old.tokens.entries()) {
    const is = fresh.tokens[at] as Token;
    if (!renamedLocals.has(was.text)) continue;
    const [local, otherLocal] = [old.localAt(was), fresh.localAt(is)];
    if (local !== otherLocal) return undefined;
    if (local !== undefined || was.text === is.text) continue;
    const meant = renamesAt(sides, pair, was, old.referenceAt(was), is.text);
    if (meant.length === 0) return undefined;
    premises.push(...meant);
  }
  return premises;
}

/** The renames that explain why a word of a declaration is now another. */
function renamesAt(
  { base, renames }: Sides,
  pair: Pair,
  token: Token,
  reference: Reference | undefined,
  newName: string,
): readonly Pair[] {
  const { file, declaration } = pair.before;
  const alike = renames.get(`${token.text} ${newName}`) ?? [];
  if (!reference) {
    const declared = alike.filter(({ before }) => before.file === file && before.declaration.start === token.start);
    // A function may quote its name in a message. The string of a constant is its value.
    return declared.length > 0 || (token.isQuoted && isData(declaration)) ? declared : alike;
  }
  const binding = alike.length > 0 ? base.resolve(file, reference) : undefined;
  if (binding?.kind === "declared") return alike.filter(({ before }) => binding.symbols.includes(before));
  // In `start() { engine.start() }` and `stop() { engine.stop() }` the inner name is not the outer one.
  return binding?.kind === "unknown" ? alike.filter(({ before }) => before.isMember && before !== pair.before) : [];
}

/** A field has no body but its uses: `on` was not renamed to `off` if `if (on)` became `if (!off)`. */
function isUsedOtherwise({ patch }: Sides, { before, after }: Pair): boolean {
  const change = patch.fileAtBase(before.path);
  if (change?.headPath !== after.path) return false;
  const shapesByHunk = ({ file, name }: CodeSymbol, hunkAt: (line: number) => Hunk | undefined) => {
    const shapes = new Map<Hunk, string[]>();
    for (const line of unique(file.referencesTo(name).map(({ start }) => file.lines.lineAt(start)))) {
      const hunk = hunkAt(line);
      const tokens = hunk ? tokensIn(file, file.lines.spanOf(line)) : [];
      if (hunk) append(shapes, hunk, tokens.map(({ text }) => (WORD.test(text) ? "w" : text.trim())).join(""));
    }
    return shapes;
  };
  const written = shapesByHunk(after, (line) => change.diff.hunkAtHead(line));
  return [...shapesByHunk(before, (line) => change.diff.hunkAtBase(line))].some(([hunk, olds]) => {
    const news = written.get(hunk) ?? [];
    // A line that was wrapped anew is a part of another.
    const mayBeWrapped = hunk.baseEnd - hunk.baseStart !== hunk.headEnd - hunk.headStart;
    const isAmong = (others: string[]) => (shape: string) =>
      others.some((other) => shape === other || (mayBeWrapped && (shape.includes(other) || other.includes(shape))));
    return !olds.every(isAmong(news)) && !news.every(isAmong(olds));
  });
}

/** One side of a comparison. */
class Body {
  readonly tokens: readonly Token[];
  /** The locals, in the order in which they were asked for. */
  private readonly locals = new Map<number, number>();

  constructor(
    private readonly resolver: Resolver,
    private readonly symbol: CodeSymbol,
    private readonly other: CodeSymbol,
  ) {
    const { extent, start } = symbol.declaration;
    const all = tokensIn(symbol.file, extent);
    const isAccess = (token: Token | undefined) => token && token.start < start && ACCESS.test(token.text);
    // Rust's `pub(crate)` has parentheses.
    const isAround = ({ text }: Token, at: number) => isAccess(all[at + (text === "(" ? 1 : -1)]) && /[()]/.test(text);
    const isQualifier = (at: number) => all[at + 1]?.text === "." && this.namesOtherHome(all[at]);
    this.tokens = all.filter(
      (token, at) => !isAccess(token) && !isAround(token, at) && !isQualifier(at) && !isQualifier(at - 1),
    );
  }

  referenceAt({ text, start }: Token): Reference | undefined {
    return this.symbol.file.referencesAt(start).find(({ name }) => name === text);
  }

  /** Which local a token declares or names. Two bodies that differ only in the names of locals give equal numbers. */
  localAt(token: Token): number | undefined {
    const { file, declaration } = this.symbol;
    const isOwn = (symbol: CodeSymbol) =>
      (symbol.isLocal || symbol.kind === "type-parameter") &&
      symbol.kind !== "import" &&
      contains(declaration.extent, symbol.declaration.start);
    const namesakes = file.named(token.text).filter(isOwn);
    const reference = namesakes.length > 0 ? this.referenceAt(token) : undefined;
    const local =
      namesakes.find((symbol) => symbol.declaration.start === token.start) ??
      (reference && symbolsOf(this.resolver.resolve(file, reference)).find(isOwn));
    // A variable that is assigned twice is declared twice.
    const first = local && namesakes.find((symbol) => symbol.declaration.scope === local.declaration.scope);
    const parameter = declaration.parameters?.find((each) => each.name === token.text && contains(each, token.start));
    const start = first ? first.declaration.start : parameter?.start;
    if (start !== undefined && !this.locals.has(start)) this.locals.set(start, this.locals.size);
    return start === undefined ? undefined : this.locals.get(start);
  }

  /** A declaration that went to another module reaches its old neighbours through their module's name, and the reverse. */
  private namesOtherHome(token: Token | undefined): boolean {
    const { file } = this.symbol;
    if (!token || file.path === this.other.path || !file.named(token.text).some(({ kind }) => kind === "import"))
      return false;
    const reference = this.referenceAt(token);
    const binding = reference && this.resolver.resolve(file, reference);
    const modules = this.resolver.modules(file.language);
    return binding?.kind === "module" && binding.module.id === modules.idOf(this.other.path);
  }
}

/** The words and marks of some code, without comments, the kind of quotes, and layout that means nothing. */
function tokensIn({ facts, lines, language }: SourceFile, span: Span): Token[] {
  const within = (spans: readonly Span[]) =>
    spans.filter(({ start, end }) => start < span.end && end > span.start).sort((a, b) => b.start - a.start);
  const [comments, strings] = [within(facts.comments), within(facts.strings)];
  const isIn = (pending: Span[], offset: number) => {
    while ((pending.at(-1)?.end ?? Infinity) <= offset) pending.pop();
    return (pending.at(-1)?.start ?? Infinity) <= offset;
  };
  const tokens: Token[] = [];
  const indents: number[] = [];
  let [depth, opensLine] = [0, true];
  for (const { 0: text, index } of lines.slice(span).matchAll(TOKEN)) {
    const token = { text, start: span.start + index, end: span.start + index + text.length };
    if (isIn(comments, token.start)) continue;
    if (isIn(strings, token.start)) tokens.push({ ...token, isQuoted: true });
    else if (text.trim() === "") opensLine ||= text.includes("\n") && tokens.at(-1)?.text !== "\\";
    else if (!/^["']$/.test(text)) {
      if (opensLine && depth === 0 && language.traits.indentsBlocks) {
        const { column } = lines.positionAt(token.start);
        while ((indents.at(-1) ?? 0) >= column) indents.pop();
        tokens.push({ ...token, text: `\n${indents.push(column)}` });
      }
      if (opensLine && /^[)\]}]$/.test(text) && tokens.at(-1)?.text === ",") tokens.pop();
      depth += Number(/^[([{]$/.test(text)) - Number(/^[)\]}]$/.test(text));
      opensLine = false;
      tokens.push(token);
    }
  }
  return tokens;
}
