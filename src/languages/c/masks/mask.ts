/** A walk over the expanded tokens that knows which braces it is in, and records what the grammar is not to see. */

import type { Span } from "../../../base/text.js";
import type { Token, TokenList } from "../tokens.js";

/** What a pair of braces holds. A `list` is an initialiser or the body of an enum. */
export type Level = "file" | "class" | "code" | "list";

const LONGEST_HEAD = 200;

export class Mask {
  readonly tokens: readonly Token[];
  /** What the grammar reads in place of a token, by index. It is never longer than the token. */
  readonly replacements = new Map<number, string>();
  /** For each token, what kind of braces it is in. */
  readonly levels: Level[] = [];
  /** The hidden macro calls, and arguments of them, that may declare anything. */
  readonly macroCalls: Span[] = [];
  /** For the offset of a block that follows a macro call, the index of the macro's name. */
  readonly macroBlocks = new Map<number, number>();
  /** The offsets of the words that are read as a type for want of a macro's definition. */
  readonly undecided = new Set<number>();

  level: Level = "file";
  statementStart = 0;
  parentheses = 0;
  /** The token after the last run of specifiers. */
  runEnd = 0;
  /** The token after the body of the last type, where a declaration needs no further type. */
  afterType = -1;
  private readonly braces: { level: Level; name?: string; parentheses: number }[] = [];

  constructor(
    readonly list: TokenList,
    readonly isCpp: boolean,
  ) {
    this.tokens = list.tokens;
  }

  get className(): string | undefined {
    return this.braces.at(-1)?.name;
  }

  isHidden(index: number): boolean {
    return this.replacements.get(index) === "";
  }

  replace(index: number, text: string): void {
    this.replacements.set(index, text);
  }

  hide(first: number, last = first): void {
    for (let index = first; index <= last; index += 1) this.replace(index, "");
  }

  hideCall(first: number, last: number): void {
    this.hide(first, last);
    this.macroCalls.push({ start: this.tokens[first]?.start ?? 0, end: this.tokens[last]?.end ?? 0 });
  }

  shown(index: number): string {
    return this.replacements.get(index) ?? this.list.textAt(index);
  }

  /** What the grammar sees of the current statement before a token. */
  head(index: number): string {
    const words: string[] = [];
    for (let at = Math.max(this.statementStart, index - LONGEST_HEAD); at < index; at += 1) {
      if (!this.isHidden(at)) words.push(this.shown(at));
    }
    return words.join(" ");
  }

  /** Moves past a token. */
  pass({ kind, text }: Token, index: number): void {
    this.levels.push(this.level);
    const shown = this.replacements.get(index);
    if (shown === "{}" || (shown === "" && index === this.statementStart)) this.statementStart = index + 1;
    if (shown !== undefined || kind !== "mark") return;
    if (text === "(") this.parentheses += 1;
    else if (text === ")") this.parentheses = Math.max(0, this.parentheses - 1);
    else if (text === "{") {
      const { level, name } = this.opened(index);
      this.braces.push({ level, name, parentheses: this.parentheses });
      this.parentheses = 0;
    } else if (text === "}") {
      if (this.level === "class" || this.level === "list") this.afterType = index + 1;
      this.parentheses = this.braces.pop()?.parentheses ?? 0;
    }
    this.level = this.braces.at(-1)?.level ?? "file";
    const isLabel = text === ":" && /^(public|private|protected|case|default)$/.test(this.shown(this.statementStart));
    if (this.parentheses === 0 && (isLabel || ";{}".includes(text))) this.statementStart = index + 1;
  }

  private opened(brace: number): { level: Level; name?: string } {
    const head = this.head(brace).replace(/^template <.*?> (?=class |struct |union )/, "");
    if (/^(inline |export )?namespace\b[^=(]*$|^extern "[^"]*"$/.test(head)) return { level: "file" };
    if (/\benum\b[^=()]*$/.test(head)) return { level: "list" };
    const type = /^[^=(]*\b(?:class|struct|union)\b(?: \w+ ::)*(?: (\w+))?(?: final)?(?: [:<] .*)?$/.exec(head);
    if (type) return { level: "class", name: type[1] };
    const isValue =
      /(^return|[=,(])$|^(?!(else )?(if|while|for|switch) ).*= \(.*\)$/.test(head) && !/\] \(|\boperator\b/.test(head);
    return { level: isValue || (this.level === "list" && !head.endsWith(")")) ? "list" : "code" };
  }
}
