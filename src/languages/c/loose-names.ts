/** Reads references from bare tokens, where there is no syntax tree: macro bodies, macros of dependencies and misread code. */

import type { Span } from "../../base/text.js";
import { type Argument, type Call, type Expression, type NameSpace, UNKNOWN } from "../../model/facts.js";
import { type FactsBuilder, instanceOf, literal, wordSet } from "../builder.js";
import { isName, PRIMITIVES, QUALIFIERS, TAGS, type Token, type TokenList, UNNAMED } from "./tokens.js";

const BEFORE_DECLARATOR = wordSet("* & const");
const AFTER_DECLARATOR = wordSet("= ; , [ ( )");

export interface LooseContext {
  /** Whether the word at an index needs no reference. */
  skips(index: number): boolean;
  /** Whether the word at an index may be no use of anything. */
  isLenient?(index: number): boolean;
  scopeAt(offset: number): number;
  /** What a plain name can mean. */
  space: NameSpace | undefined;
  /** Whether the items in a pair of parentheses differ between builds. */
  varies?(call: Call): boolean;
}

export function referToLooseNames(out: FactsBuilder, list: TokenList, context: LooseContext): void {
  const values = new Map<number, Expression>();
  list.tokens.forEach((token, index) => {
    if (!isName(token) || token.text === UNNAMED || context.skips(index)) return;
    const [before, after] = [list.textAt(index - 1), list.textAt(index + 1)];
    if (before === "::" && list.textAt(index - 2) === token.text) return;
    if (before === "goto" || before === "#" || before === "##" || after === "##") return;

    const isDeclared = isDeclarator(list, index);
    const call = after === "(" && !isDeclared ? callAt(list, index + 1, token.start) : undefined;
    const receiver = receiverAt(out, list, index, values.get(index - 2) ?? UNKNOWN);
    const value = out.refer(token, {
      scope: context.scopeAt(token.start),
      receiver,
      space: after === "::" ? "type" : TAGS.has(before) ? "tag" : receiver ? undefined : context.space,
      lenient: isDeclared || context.isLenient?.(index) || undefined,
      call: call && context.varies?.(call) ? withUnknownCount(call) : call,
    });
    values.set(index, value);
    if (call) values.set(list.endOfInvocation(index), { kind: "result", of: value });
  });
}

/** What a word is a member of. `previous` is the value that ends two tokens before it. */
function receiverAt(out: FactsBuilder, list: TokenList, index: number, previous: Expression): Expression | undefined {
  const owner = list.textAt(index - 2);
  switch (list.textAt(index - 1)) {
    case ".":
      return previous;
    case "->":
      if (owner === "this") return { kind: "self" };
      return previous.kind === "unknown" ? previous : pointee(out, list.tokens[index - 1] as Token, previous);
    case "::":
      return isName(list.tokens[index - 2]) || owner === ">" ? previous : undefined;
    case ",":
      return list.textAt(index - (TAGS.has(list.textAt(index - 3)) ? 5 : 4)) === "offsetof"
        ? instanceOf(previous)
        : undefined;
    default:
      return undefined;
  }
}

/** Such code may never be compiled as it stands, so its arrow asks nothing of the value. */
function pointee(out: FactsBuilder, arrow: Span, of: Expression): Expression {
  const operation = out.operate(arrow, "pointee", of);
  return operation.kind === "operation" ? { kind: "operation", index: operation.index, of } : operation;
}

/** The names of the variables and type parameters that some tokens declare. */
export function declaredAmong(list: TokenList): Set<string> {
  const names = new Set<string>();
  for (let at = 1; at < list.tokens.length; at += 1) {
    const { kind, text } = list.tokens[at] as Token;
    const isVariable = isDeclarator(list, at) && list.textAt(at + 1) !== "(";
    if (kind === "word" && (isVariable || isTypeParameter(list, at))) names.add(text);
  }
  return names;
}

const isTypeParameter = (list: TokenList, index: number): boolean =>
  /^[<,] (class|typename) [,>=]$/.test([-2, -1, 1].map((step) => list.textAt(index + step)).join(" "));

/** Whether a word comes after a type, so that it is being declared. */
function isDeclarator(list: TokenList, index: number): boolean {
  if (!AFTER_DECLARATOR.has(list.textAt(index + 1))) return false;
  let before = index - 1;
  while (BEFORE_DECLARATOR.has(list.textAt(before))) before -= 1;
  if (PRIMITIVES.has(list.textAt(before))) return true;
  if (!isName(list.tokens[before])) return false;
  const opening = list.textAt(before - 1);
  return before === index - 1 || /^[;{}]$/.test(opening) || TAGS.has(opening) || QUALIFIERS.has(opening);
}

/** The call whose arguments open at a token. */
export function callAt(list: TokenList, open: number, start: number): Call | undefined {
  const close = list.partnerOf(open);
  if (close === undefined) return undefined;
  const separators = close === open + 1 ? [] : list.separators(open);
  const given = separators.slice(1).map((next, position): Argument => {
    const tokens = list.tokens.slice((separators[position] ?? open) + 1, next);
    const [first] = tokens;
    const at = list.tokens[next]?.start ?? start;
    // A comma between angle brackets may belong to a template, and then it separates nothing.
    const opensTemplate = tokens.some(({ text }) => text === "<") && !tokens.some(({ text }) => text === ">");
    const isSpread = opensTemplate || tokens.some(({ text }) => /^(__VA_ARGS__|__VA_OPT__|\.\.\.)$/.test(text));
    const isString = tokens.length === 1 && first?.text.startsWith('"');
    return {
      start: first?.start ?? at,
      end: tokens.at(-1)?.end ?? at,
      spread: isSpread ? "positional" : undefined,
      value: isString ? literal("text") : UNKNOWN,
    };
  });
  return { start, end: list.tokens[close]?.end ?? start, arguments: given };
}

export const withUnknownCount = (call: Call): Call => ({
  ...call,
  arguments: [{ start: call.start, end: call.end, spread: "positional", value: UNKNOWN }],
});
