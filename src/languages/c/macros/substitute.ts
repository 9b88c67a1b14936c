/** Puts the arguments of one use into a macro's body, with `#`, `##` and `__VA_OPT__`. */

import type { Span } from "../../../base/text.js";
import { lex } from "../lexer.js";
import { copyOf, type Token, TokenList, tokenOf } from "../tokens.js";
import { type Macro, spell } from "./macro.js";

export interface Invocation {
  macro: Macro;
  /** Where it is written, which is the span of every token that it makes. */
  span: Span;
  /** As they were passed. The variadic one is absent if the call stops before it. */
  given: readonly (readonly Token[])[];
  /** An argument with its own macros expanded. */
  expanded(position: number): readonly Token[];
  /** Is told of each operand of `##` before it is joined. */
  onPaste(operand: Token): void;
}

/** What one item of a body stands for, and the index of the item's last token. */
interface Operand {
  tokens: readonly Token[];
  last: number;
}

export function substitute(call: Invocation, body: readonly Token[] = call.macro.body): Token[] {
  const { parameters = [], isVariadic } = call.macro;
  const rest = isVariadic ? parameters.at(-1) : undefined;
  const result: Token[] = [];
  // An empty argument is still an operand of `##`, so what stands before it must not be pasted.
  let hasLeftOperand = false;
  for (let index = 0; index < body.length; index += 1) {
    const isPasted = body[index]?.text === "##" && index > 0 && index + 1 < body.length;
    if (isPasted) index += 1;
    const { tokens, last } = operandAt(call, body, index, isPasted);
    const first = tokens[0];
    const isOptionalComma = isPasted && body[index]?.text === rest && body[index - 2]?.text === ",";
    const left = isPasted && !isOptionalComma && hasLeftOperand && first ? result.pop() : undefined;
    if (left && first) result.push(...paste(call, left, first));
    // GNU's `, ## __VA_ARGS__` drops the comma where no such argument is passed.
    if (isOptionalComma && (call.given.length < parameters.length || (parameters.length === 1 && !first))) result.pop();
    for (let at = left ? 1 : 0; at < tokens.length; at += 1) result.push(tokens[at] as Token);
    hasLeftOperand = first !== undefined || (isPasted && hasLeftOperand);
    index = last;
  }
  return result;
}

function operandAt(call: Invocation, body: readonly Token[], index: number, isPasted: boolean): Operand {
  const { macro, span, given } = call;
  const { parameters = [] } = macro;
  const token = body[index] as Token;
  const isOption = (at: number) => macro.isVariadic && body[at]?.text === "__VA_OPT__" && body[at + 1]?.text === "(";
  if (token.text === "#" && (isOption(index + 1) || parameters.includes(body[index + 1]?.text ?? ""))) {
    const { tokens, last } = operandAt(call, body, index + 1, true);
    return { tokens: [made(span, "string", quote(tokens), token.isSpaced)], last };
  }
  if (isOption(index)) {
    const last = new TokenList(body).partnerOf(index + 1) ?? body.length;
    const isPresent = call.expanded(parameters.length - 1).length > 0;
    return { tokens: isPresent ? substitute(call, body.slice(index + 2, last)) : [], last };
  }
  const position = token.kind === "word" ? parameters.indexOf(token.text) : -1;
  if (position === -1) return { tokens: [made(span, token.kind, token.text, token.isSpaced)], last: index };
  const tokens = isPasted || body[index + 1]?.text === "##" ? (given[position] ?? []) : call.expanded(position);
  const first = tokens[0];
  const isAsSpaced = !first || first.isSpaced === token.isSpaced;
  return { tokens: isAsSpaced ? tokens : tokens.with(0, copyOf(first, token.isSpaced)), last: index };
}

function made({ start, end }: Span, kind: Token["kind"], text: string, isSpaced: boolean): Token {
  return tokenOf(kind, text, start, end, false, isSpaced, true);
}

function quote(tokens: readonly Token[]): string {
  const escaped = tokens.map((token) =>
    token.kind === "string" ? { ...token, text: token.text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n") } : token,
  );
  return `"${spell(escaped)}"`;
}

/** Two tokens that make no one token together are an error to a compiler, and stay apart here. */
function paste({ span, onPaste }: Invocation, left: Token, right: Token): Token[] {
  const text = left.text + right.text;
  const [joined, excess] = /^[-+<>=|&]+$/.test(text) ? [left] : lex(` ;${text}`).code.slice(1);
  if (!joined || excess) return [left, right];
  onPaste(left);
  onPaste(right);
  const written = [left, right].find(({ start, end }) => start > span.start && end < span.end);
  return [made(written ?? span, joined.kind, text, left.isSpaced)];
}
