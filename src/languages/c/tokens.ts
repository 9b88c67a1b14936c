import type { Span } from "../../base/text.js";
import { type Name, wordSet } from "../builder.js";

export interface Token extends Name {
  kind: "word" | "number" | "string" | "mark";
  startsLine: boolean;
  /** White space or a comment comes before it. */
  isSpaced: boolean;
  /** A macro's body or `##` made it. Its span is that of the macro's use, or of the argument that was pasted. */
  isMade: boolean;
  /** It comes from a macro whose definitions differ, so another build has something else here. */
  isUndecided: boolean;
  /** It names a macro and was met within that macro's own expansion, so it is never expanded. */
  isHidden: boolean;
}

/** All tokens are made here, so that they have one shape, which V8 reads and copies several times as fast. */
export function tokenOf(
  kind: Token["kind"],
  text: string,
  start: number,
  end: number,
  startsLine: boolean,
  isSpaced: boolean,
  isMade = false,
): Token {
  return { kind, text, start, end, startsLine, isSpaced, isMade, isUndecided: false, isHidden: false };
}

/** A spread would give the copy another shape. */
export function copyOf(token: Token, isSpaced = token.isSpaced, startsLine = token.startsLine): Token {
  const copy = tokenOf(token.kind, token.text, token.start, token.end, startsLine, isSpaced, token.isMade);
  copy.isUndecided = token.isUndecided;
  copy.isHidden = token.isHidden;
  return copy;
}

/** A preprocessor line. Its tokens are those after the keyword. */
export interface Directive extends Span {
  keyword: string;
  tokens: Token[];
  /** How many tokens of code come before it. */
  position: number;
}

export interface Lexed {
  code: Token[];
  directives: Directive[];
  comments: Span[];
}

export const PRIMITIVES = wordSet("void char short int long float double signed unsigned bool _Bool auto _Complex");
export const QUALIFIERS = wordSet(`const volatile static extern inline register restrict __restrict __restrict__
  __inline __inline__ __forceinline __extension__ __volatile__ _Atomic _Noreturn _Thread_local __thread thread_local
  constexpr consteval constinit mutable virtual explicit friend typedef typename`);
export const ATTRIBUTES = wordSet("__attribute__ __attribute __declspec alignas _Alignas _Pragma __pragma");
export const TYPE_OF = wordSet("typeof __typeof__ __typeof typeof_unqual __auto_type");
export const TAGS = wordSet("struct class union enum");
const OTHER_KEYWORDS = wordSet(`if else for while do switch case default break continue return goto sizeof alignof
  _Alignof decltype asm __asm __asm__ _Generic static_assert _Static_assert true false nullptr
  NULL this new delete throw try catch namespace using template operator public private protected noexcept override final
  requires concept co_await co_return co_yield and or not xor defined __VA_ARGS__ __VA_OPT__ __attribute__ static_cast
  dynamic_cast const_cast reinterpret_cast typeid`);
const KEYWORDS = new Set([...PRIMITIVES, ...QUALIFIERS, ...TYPE_OF, ...TAGS, ...OTHER_KEYWORDS]);

/** The name of what has none, where the grammar wants one. */
export const UNNAMED = "$";

export const isName = (token: Token | undefined): boolean => token?.kind === "word" && !KEYWORDS.has(token.text);

/** By convention only, for the macros that the repository does not define. */
export const looksLikeMacro = (text: string): boolean =>
  text < "a" && /^(_*[A-Z][A-Z\d_]{2,}|__\w+|_[A-Z]\w*_)$/.test(text);

/** Each opening bracket has an even number, and its partner the next. */
const BRACKETS = new Map([..."()[]{}"].map((bracket, number) => [bracket, number]));

function pairBrackets(tokens: readonly Token[]): (number | undefined)[] {
  const partners = new Array<number | undefined>(tokens.length);
  const open: number[][] = [[], [], []];
  for (let index = 0; index < tokens.length; index += 1) {
    const token = tokens[index] as Token;
    const number = token.kind === "mark" ? BRACKETS.get(token.text) : undefined;
    if (number === undefined) continue;
    const waiting = open[number >> 1] as number[];
    const opener = number & 1 ? waiting.pop() : void waiting.push(index);
    if (opener === undefined) continue;
    partners[opener] = index;
    partners[index] = opener;
  }
  return partners;
}

/** A run of tokens whose brackets are paired. */
export class TokenList {
  private partners: (number | undefined)[] | undefined = undefined;

  constructor(readonly tokens: readonly Token[]) {}

  textAt(index: number): string {
    return index < 0 ? "" : (this.tokens[index]?.text ?? "");
  }

  partnerOf(index: number): number | undefined {
    this.partners ??= pairBrackets(this.tokens);
    return index < 0 ? undefined : this.partners[index];
  }

  /** The last token of a word and of the parentheses that follow it, if any do. */
  endOfInvocation(index: number): number {
    return (this.textAt(index + 1) === "(" ? this.partnerOf(index + 1) : undefined) ?? index;
  }

  /** How many more `<` than `>` there are from one token up to another. */
  openAngles(first: number, end: number): number {
    return this.tokens
      .slice(first, end)
      .reduce((sum, { text }) => sum + Number(text === "<") - Number(text === ">"), 0);
  }

  /** The first token that starts at or after an offset. */
  indexAt(offset: number): number {
    let low = 0;
    let high = this.tokens.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.tokens[middle]?.start ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The bracket at `open`, the commas directly inside it, and its partner. */
  separators(open: number): number[] {
    const close = this.partnerOf(open) ?? open;
    const found = [open];
    for (let at = open + 1; at < close; at = Math.max(at, this.partnerOf(at) ?? at) + 1) {
      if (this.textAt(at) === ",") found.push(at);
    }
    return [...found, close];
  }
}
