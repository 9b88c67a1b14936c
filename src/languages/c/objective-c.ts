/**
 * Rewrites Objective-C as the C++ that has the same scopes and uses the same C names. A class becomes a struct, each
 * method a function of a struct that derives from it, and a message a list of its receiver and arguments. Selectors and
 * properties are left out: they are looked up at run time, and are no names of C.
 */

import { wordSet } from "../builder.js";
import { isName, type Token, TokenList, UNNAMED } from "./tokens.js";

const ANNOTATIONS =
  wordSet(`__block __weak __strong __unsafe_unretained __autoreleasing __kindof __bridge __bridge_transfer
  __bridge_retained _Nullable _Nonnull nullable nonnull IBOutlet NS_ASSUME_NONNULL_BEGIN NS_ASSUME_NONNULL_END`);
const LABELS = wordSet("public private protected package optional required finally autoreleasepool");

export const withoutObjectiveC = (tokens: Token[]): Token[] =>
  tokens.some(({ text }) => text === "@") ? new Translator(tokens).run() : tokens;

const endsOperand = (token: Token | undefined): boolean =>
  token !== undefined && (token.kind === "mark" ? /^[)\]}]$/.test(token.text) : !/^(return|else|in)$/.test(token.text));

class Translator {
  private readonly list: TokenList;
  /** What stands in place of a token, by its index. */
  private readonly edits = new Map<number, Token[]>();
  /** The `@interface`, `@protocol` or `@implementation` that is open, by the index of its name. */
  private container: { name: number; hasBodies: boolean } | undefined;

  constructor(private readonly tokens: Token[]) {
    this.list = new TokenList(tokens);
  }

  run(): Token[] {
    const { list, tokens } = this;
    tokens.forEach(({ text }, index) => {
      if (this.edits.has(index)) return;
      const [previous, next] = [list.textAt(index - 1), list.textAt(index + 1)];
      if (text === "@") this.directive(index);
      else if (ANNOTATIONS.has(text)) this.drop(index);
      else if (text === "[" && (!endsOperand(tokens[index - 1]) || /^[)}]$/.test(previous))) this.message(index);
      else if (text === "^" && previous === "(" && next !== "{" && next !== "(") this.put(index, "*");
      else if (text === "^" && !endsOperand(tokens[index - 1])) this.put(index, "[ & ]");
      else if (text === "in" && isName(tokens[index - 1]) && tokens[index + 1]?.kind !== "mark") this.put(index, ":");
      else if (/^[-+]$/.test(text) && next === "(" && tokens[index]?.startsLine && !/^[,=(]$/.test(previous))
        this.method(index);
    });
    return tokens.flatMap((token, index) => this.edits.get(index) ?? token);
  }

  private made(index: number, code: string): Token[] {
    return code.split(" ").map((text) => {
      const kind = text === "0" ? "number" : /^[\w$]/.test(text) ? "word" : "mark";
      return { ...(this.tokens[index] as Token), kind, text, isSpaced: true, isMade: true };
    });
  }

  private put(index: number, code: string): void {
    this.edits.set(index, this.made(index, code));
  }

  private drop(first: number, last = first): void {
    for (let index = first; index <= last; index += 1) this.edits.set(index, []);
  }

  /** The first token from an index on that matches, outside any brackets, or else the last of all. */
  private find(from: number, pattern: RegExp): number {
    let at = from;
    while (at + 1 < this.tokens.length && !pattern.test(this.list.textAt(at)))
      at = Math.max(at, this.list.partnerOf(at) ?? at) + 1;
    return Math.min(at, this.tokens.length - 1);
  }

  private directive(at: number): void {
    const { list } = this;
    const keyword = list.textAt(at + 1);
    const isContainer = /^(interface|implementation|protocol)$/.test(keyword) && !/^[;,]$/.test(list.textAt(at + 3));
    this.drop(at);
    if (/^(selector|encode|available|protocol)$/.test(keyword) && list.textAt(at + 2) === "(") {
      this.drop(at, list.endOfInvocation(at + 1));
      this.put(at, "0");
    } else if (isContainer) this.open(at + 2, keyword === "implementation");
    else if (keyword === "class") this.forward(at + 1);
    else if (/^(protocol|synthesize|dynamic|import)$/.test(keyword)) this.drop(at, this.find(at, /^;$/));
    else if (keyword === "property") this.property(at + 1);
    else if (keyword === "synchronized") this.put(at + 1, "if");
    else if (LABELS.has(keyword)) this.drop(at + 1);
    else if (keyword === "[" || keyword === "{") this.collection(at + 1);
    else if (keyword === "end") {
      this.put(at + 1, this.container?.hasBodies === false ? "} ;" : ";");
      this.container = undefined;
    }
  }

  /** The heading, as in `Name : Base (Category) <Protocol>`, and the braces around the instance variables. */
  private open(name: number, hasBodies: boolean): void {
    const { list } = this;
    this.container = { name, hasBodies };
    const base = list.textAt(name + 1) === ":" ? name + 2 : name;
    let last = list.endOfInvocation(base);
    if (list.textAt(last + 1) === "<") last = this.find(last + 1, /^>$/);
    const close = list.textAt(last + 1) === "{" ? list.partnerOf(last + 1) : undefined;
    const isClass = !hasBodies && base !== name;
    this.drop(name - 1, close === undefined ? last : last + 1);
    if (close !== undefined) this.put(close, hasBodies ? "} ;" : ";");
    if (hasBodies && close === undefined) return;
    const heading = isClass ? this.tokens.slice(name, base + 1) : this.made(name, UNNAMED);
    this.edits.set(name, [...this.made(name - 1, "struct"), ...heading, ...this.made(last, "{")]);
  }

  private property(keyword: number): void {
    const end = this.find(keyword, /^;$/);
    const start = this.list.endOfInvocation(keyword);
    this.drop(keyword, start);
    const name = this.tokens
      .slice(start + 2, end)
      .findIndex((token) => isName(token) && /^[a-z_]/.test(token.text) && !ANNOTATIONS.has(token.text));
    if (name === -1 || this.list.textAt(start + name + 1) === "^") this.drop(start, end);
    else {
      this.drop(start + 2 + name, end - 1);
      this.put(start + 2 + name, UNNAMED);
    }
  }

  /** `- (Result)label:(Type)name label:(Type)name`, before a semicolon or a body. */
  private method(sign: number): void {
    const { list, container } = this;
    const [result, end] = [list.partnerOf(sign + 1), this.find(sign, /^[;{]$/)];
    if (!container || result === undefined) return;
    const typeAt = (open: number) =>
      this.tokens.slice(open + 1, list.partnerOf(open)).filter(({ text }) => !ANNOTATIONS.has(text));
    const parameters: Token[] = [];
    for (let at = this.find(result + 1, /^[:;{]$/); at < end; at = this.find(at + 1, /^[:;{]$/)) {
      const name = (list.partnerOf(at + 1) ?? at) + 1;
      const type = typeAt(at + 1);
      const isPlain = list.textAt(at + 1) === "(" && !type.some(({ text }) => text === "^");
      if (parameters.length > 0) parameters.push(...this.made(at, ","));
      parameters.push(...(isPlain ? type : this.made(at, "auto")), ...this.tokens.slice(name, name + 1));
    }
    const close = list.partnerOf(end);
    const holder = this.made(sign, `struct ${UNNAMED} : ${list.textAt(container.name)} {`);
    const heading = [...typeAt(sign + 1), ...this.made(result, `${UNNAMED} (`), ...parameters, ...this.made(end, ")")];
    this.drop(sign, end - 1);
    this.edits.set(sign, close === undefined ? heading : [...holder, ...heading]);
    if (close !== undefined) this.put(close, "} } ;");
  }

  /** `[receiver label:argument label:argument]`, or `[receiver label]`. Other square brackets are left alone. */
  private message(open: number): void {
    const { list, tokens } = this;
    const close = list.partnerOf(open) ?? open;
    const isLabel = (at: number) => tokens[at]?.kind === "word" && at > open + 1 && endsOperand(tokens[at - 1]);
    const labels: number[] = [];
    for (let at = this.find(open + 1, /^[:\]]$/); at < close; at = this.find(at + 1, /^[:\]]$/))
      if (isLabel(at - 1)) labels.push(at - 1);
    if (labels.length === 0 && !isLabel(close - 1)) return;
    for (const label of labels) {
      this.drop(label);
      this.put(label + 1, ",");
    }
    if (labels.length === 0) this.drop(close - 1);
    this.put(open, "( ( void ) 0 ,");
    this.put(close, ", 0 )");
  }

  /** `@class View, Window;` */
  private forward(keyword: number): void {
    const end = this.find(keyword, /^;$/);
    for (let at = keyword; at < end; at += 1) if (this.list.textAt(at) === ",") this.put(at, "; class");
  }

  private collection(open: number): void {
    const close = this.list.partnerOf(open) ?? open;
    for (let at = this.find(open + 1, /^[:\]}]$/); at < close; at = this.find(at + 1, /^[:\]}]$/)) this.put(at, ",");
    this.put(open, close === open + 1 ? "(" : "( ( void ) 0 ,");
    this.put(close, /^[,[{]$/.test(this.list.textAt(close - 1)) ? "0 )" : ")");
  }
}
