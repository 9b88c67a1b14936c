import { type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { instanceOf, wordSet } from "../builder.js";
import { extendPath, type Prefix } from "./paths.js";
import { isCapitalised, plainName, type Reader, readString } from "./reader.js";

const SEGMENTS = wordSet("identifier self super crate metavariable");
/** After these a name is being declared, or is a lifetime or a template's variable. */
const BINDERS = wordSet("fn let struct enum trait type mod const static for ' # $");
const KEYWORDS = wordSet("else in ref move dyn extern yield _");

/** Whether a dotted name is given a value as a whole argument, as a field is in `trace!(wait.unit = "ms")`. */
function isFieldName(tokens: readonly SyntaxNode[], start: number): boolean {
  let at = start;
  while (tokens[at + 1]?.type === ".") at += 2;
  return at > start && tokens[at + 1]?.type === "=" && /^[,(]$/.test(tokens[start - 1]?.type ?? "");
}

/**
 * Recovers paths and method chains from tokens that are not plain Rust. `readGroup` may read a bracketed group in a
 * better way, and says whether it did.
 */
export function scanTokens(reader: Reader, tree: SyntaxNode, readGroup?: (group: SyntaxNode) => boolean): void {
  const { out } = reader;
  const tokens = tree.all;
  let path: Prefix | undefined;
  let value: Expression = UNKNOWN;
  let skipsTo = 0;
  for (const [at, token] of tokens.entries()) {
    const [previous = "", next] = [tokens[at - 1]?.type, tokens[at + 1]];
    if (at < skipsTo || token.type === "." || token.type === "::") continue;
    const [prefix, receiver]: [Prefix | undefined, Expression] = [path, value];
    [path, value] = [undefined, UNKNOWN];
    if (token.type.endsWith("string_literal")) readString(reader, token);
    else if (token.type.startsWith("token_")) {
      if (!readGroup?.(token)) scanTokens(reader, token, readGroup);
      if (token.child("(") && previous === "identifier") value = { kind: "result", of: receiver };
    } else if (token.type === "?") value = out.operate(token, "?", receiver);
    else if (!SEGMENTS.has(token.type) || BINDERS.has(previous) || KEYWORDS.has(token.text)) continue;
    else if (previous === ".") {
      const space = next?.child("(") || next?.type === "::" ? "method" : "data";
      if (token.type === "identifier") value = out.refer(plainName(token), { receiver, space });
    } else if (token.type === "self" && next?.type !== "::") value = reader.receiver;
    else if (isFieldName(tokens, at)) skipsTo = tokens.findIndex((each, place) => place > at && each.type === "=");
    else if (next?.type !== ":" && next?.type !== "=") {
      const isQualifier = next?.type === "::" && tokens[at + 2]?.type !== "<";
      const space = isQualifier ? "type" : next?.type === "!" ? "macro" : next?.type === "." ? "value" : undefined;
      path = extendPath(reader, previous === "::" ? (prefix ?? { value: UNKNOWN }) : undefined, token, space);
      value = next?.child("{") ? instanceOf(path.value) : path.value;
    }
  }
}

const variablesIn = (token: SyntaxNode): SyntaxNode[] =>
  token.type === "identifier" && !isCapitalised(token.text) ? [token] : token.children.flatMap(variablesIn);

/**
 * Macros bind names in the way of Rust's own syntax: `pattern = future => use`, `channel -> name => use` and
 * `(name in items) use`. Such a name hides a variable from outside, and its type is not known.
 */
export function declareBound({ out }: Reader, tree: SyntaxNode): void {
  const declare = (pattern: SyntaxNode | undefined, visibleFrom: number) => {
    for (const name of pattern ? variablesIn(pattern) : [])
      out.declare(plainName(name), { kind: "variable", value: UNKNOWN, visibleFrom });
  };
  let pattern: SyntaxNode | undefined;
  for (const [at, token] of tree.all.entries()) {
    if (token.type === "=") pattern ??= tree.all[at - 1];
    if (token.type === "->") pattern = tree.all[at + 1];
    if (token.type === "=>") declare(pattern, token.end);
    if (token.type === "=>" || token.type === ";") pattern = undefined;
    if (token.child("("))
      for (const [place, word] of token.all.entries()) if (word.text === "in") declare(token.all[place - 1], token.end);
  }
}
