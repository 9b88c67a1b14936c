import { memoised } from "./collections.js";

/** Offsets in UTF-16 code units into a file's decoded text, in which every line ends with `\n`. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Lines and columns count from 1. */
export interface Position {
  line: number;
  column: number;
}

export const contains = (span: Span, offset: number): boolean => offset >= span.start && offset < span.end;

/** A text, with conversion between offsets and lines. */
export class Lines {
  private knownStarts: number[] | undefined = undefined;

  constructor(readonly text: string) {}

  private get starts(): readonly number[] {
    if (this.knownStarts) return this.knownStarts;
    const { text } = this;
    const starts = [0];
    for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
    this.knownStarts = starts;
    return starts;
  }

  get count(): number {
    return this.starts.length;
  }

  lineAt(offset: number): number {
    const { starts } = this;
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low + 1;
  }

  positionAt(offset: number): Position {
    const line = this.lineAt(offset);
    return { line, column: offset - this.spanOf(line).start + 1 };
  }

  /** The span of a line, without its line end. */
  spanOf(line: number): Span {
    const start = this.starts[line - 1] ?? this.text.length;
    return { start, end: (this.starts[line] ?? this.text.length + 1) - 1 };
  }

  line(line: number): string {
    return this.slice(this.spanOf(line));
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export const withoutSpace = (text: string): string => text.replace(/\s+/g, "");

/** Text that lost its spaces, and perhaps `module::` prefixes and lifetimes, as it stands in `source`. */
export function spacedAsIn(source: string, compact: string): string {
  for (const lost of [/\s/g, /'\w+\s*,?|\b[a-z_]\w*::(?!<)/g]) {
    const blanked = source.replace(lost, (text) => " ".repeat(text.length));
    const first = withoutSpace(blanked).indexOf(compact);
    if (first < 0) continue;
    const offsets = [...blanked.matchAll(/\S/g)].slice(first, first + compact.length).map(({ index }) => index);
    return source.slice(offsets[0], (offsets.at(-1) ?? 0) + 1).replace(/\s+/g, " ");
  }
  return compact;
}

export const isWordCode = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) || code === 95;

/** Every place where `term` stands in `text` and is not part of a longer word. */
export function* occurrences(text: string, term: string): Generator<Span> {
  if (term === "") return;
  const opensWord = isWordCode(term.charCodeAt(0));
  const closesWord = isWordCode(term.charCodeAt(term.length - 1));
  for (let start = text.indexOf(term); start !== -1; start = text.indexOf(term, start + 1)) {
    const end = start + term.length;
    if (opensWord && isWordCode(text.charCodeAt(start - 1))) continue;
    if (!(closesWord && isWordCode(text.charCodeAt(end)))) yield { start, end };
  }
}

/** Whether there is any such place. Searches ask this of many files, so it makes no objects. */
export function mentions(text: string, term: string): boolean {
  if (term === "") return false;
  const opensWord = isWordCode(term.charCodeAt(0));
  const closesWord = isWordCode(term.charCodeAt(term.length - 1));
  for (let start = text.indexOf(term); start !== -1; start = text.indexOf(term, start + 1)) {
    if (opensWord && isWordCode(text.charCodeAt(start - 1))) continue;
    if (!(closesWord && isWordCode(text.charCodeAt(start + term.length)))) return true;
  }
  return false;
}

/** The lower-case words of a name in any case style. */
export function wordsOf(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{Lo}]+\d*|\d+/gu) ?? []).map((word) => word.toLowerCase());
}

/** Whether a name is unlikely to be a plain word, or to belong to an unrelated library. */
export const isDistinctive = memoised((name) => {
  const words = wordsOf(name);
  return words.length >= 3 || (words.length === 2 && words.join("").length >= 8);
});

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Orders by code unit, which unlike `localeCompare` is the same on every machine. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);
