import { once } from "../../base/collections.js";
import { type Expression, type Parameter, UNKNOWN } from "../../model/facts.js";
import { type FactsBuilder, flagsWhere, literal } from "../builder.js";
import { declaredAmong, referToLooseNames } from "./loose-names.js";
import type { Source } from "./source.js";
import { type Directive, isName, type Token, TokenList } from "./tokens.js";
import { numberLiteral } from "./typing/numbers.js";

const UNPAIRED = { message: "this conditional directive has no partner", help: "give each `#if` one `#endif`" };

/** Reads the preprocessor lines. Macros know no scopes, so all of them belong to the file. */
export function readDirectives(out: FactsBuilder, source: Source): void {
  const probes = once(() => source.text.includes("__has_include"));
  for (const span of source.branches.unpaired) out.refuse(span, UNPAIRED);
  judgeGuard(out, source.branches.directives);
  for (const directive of source.branches.directives) {
    if (directive.keyword === "define") define(out, source, directive);
    else if (/^(include(_next)?|import)$/.test(directive.keyword)) include(out, source, directive, probes);
    else if (/^((el)?if(n?def)?|undef)$/.test(directive.keyword)) condition(out, directive);
  }
  openRespelledTypes(out);
}

/** After `#define list_ptr pList`, a field that is written `list_ptr` is called `pList`. */
function openRespelledTypes(out: FactsBuilder): void {
  const macros = new Map<string, number>();
  const { declarations } = out.facts;
  for (const { kind, name, parameters, start } of declarations)
    if (kind === "macro" && !parameters && !macros.has(name)) macros.set(name, start);
  for (const { kind, name, scope, start } of declarations)
    if (kind === "field" && (macros.get(name) ?? start) < start) out.scopeAt(scope).open ??= `the macro \`${name}\``;
}

/** A file that opens with `#ifndef A` and `#define B` is guarded against nothing. */
function judgeGuard(out: FactsBuilder, directives: readonly Directive[]): void {
  const [test, definition, next] = directives;
  if (test?.keyword !== "ifndef" || definition?.keyword !== "define" || definition.position > 0) return;
  const [[tested], [defined, ...value]] = [test.tokens, definition.tokens];
  const isSetLater = directives.some(({ keyword, tokens }) => keyword === "define" && tokens[0]?.text === tested?.text);
  const holdsNoMore = next?.position === 0 && /^(endif|else|elif)/.test(next.keyword);
  if (!tested || !defined || value.length > 0 || isSetLater || holdsNoMore) return;
  out.refuse(defined, {
    message: `the include guard tests \`${tested.text}\` and defines \`${defined.text}\``,
    help: "give the two one name",
    doubt: "no file may include it twice",
  });
}

/** The specifier of `#include <a.h>` keeps its brackets, because they change where the search starts. */
function include(out: FactsBuilder, source: Source, { tokens, keyword }: Directive, probes: () => boolean): void {
  const [first] = tokens;
  const close = tokens.find(({ text }) => text === ">");
  if (!first || keyword === "include_next") return;
  if (first.kind === "word") out.refer(first);
  else if (first.kind === "string" || close) {
    const [start, end] = close ? [first.start, close.end] : [first.start + 1, first.end - 1];
    const text = source.text.slice(start, end);
    const isProbed = source.isConditional(start) && probes();
    out.refer({ text, start, end }, { usage: "module", lenient: isProbed || undefined });
  }
}

function condition(out: FactsBuilder, { tokens }: Directive): void {
  const list = new TokenList(tokens);
  for (let index = 0; index < tokens.length; index += 1) {
    const token = tokens[index];
    if (token?.text.startsWith("__has_")) index = list.endOfInvocation(index);
    else if (token && isName(token)) out.refer(token, { lenient: true, space: "macro" });
  }
}

function define(out: FactsBuilder, source: Source, directive: Directive): void {
  const [name, next] = directive.tokens;
  if (name?.kind !== "word") return;
  const all = next?.start === name.end ? new TokenList(directive.tokens) : undefined;
  const headEnd = all?.endOfInvocation(0) ?? 0;
  const parameters = all && headEnd > 0 ? macroParameters(all, headEnd) : undefined;
  const body = new TokenList(directive.tokens.slice(headEnd + 1));
  const hasNames = body.tokens.some(isName);
  const index = out.declare(name, {
    kind: "macro",
    value: parameters || hasNames ? undefined : constantIn(body.tokens),
    extent: directive,
    parameters,
    flags: flagsWhere({ conditional: source.isConditional(name.start) }),
  });
  if (!hasNames) return;
  const own = declaredAmong(body).add(name.text);
  for (const parameter of parameters ?? []) own.add(parameter.name);
  const rest = parameters?.find(({ passing }) => passing === "rest")?.name;
  const spell = (token: Token) => (token.text === rest ? { ...token, text: "__VA_ARGS__" } : token);
  out.within("block", directive, index, () => {
    out.scopeAt().open = "the place where the macro is used";
    referToLooseNames(out, rest ? new TokenList(body.tokens.map(spell)) : body, {
      skips: (at) => own.has(body.textAt(at)),
      scopeAt: () => out.scope,
      space: source.space,
    });
  });
}

/** What a body gives that is one string, or nothing but numbers and arithmetic. */
function constantIn(body: readonly Token[]): Expression | undefined {
  const [first, ...others] = body.filter(({ text }) => text !== "(" && text !== ")");
  if (!first) return undefined;
  if (others.length === 0 && first.text.startsWith('"')) return literal("text");
  if (others.length === 0) return first.kind === "number" ? numberLiteral(first.text) : undefined;
  const isArithmetic = ({ kind, text }: Token) => kind === "number" || /^([-+*/|&~>]|<<)$/.test(text);
  return isArithmetic(first) && others.every(isArithmetic) ? literal("number") : undefined;
}

function macroParameters(list: TokenList, close: number): Parameter[] {
  return list.tokens.slice(2, close).flatMap(({ kind, text, start, end }, offset): Parameter[] => {
    const index = offset + 2;
    const isNamedRest = text === "..." && list.tokens[index - 1]?.kind === "word";
    if (isNamedRest || (kind !== "word" && text !== "...")) return [];
    const isRest = text === "..." || list.textAt(index + 1) === "...";
    // `NAME()` gives a sole parameter an empty argument.
    const optional = (close === 3 && !isRest) || undefined;
    return [{ name: text, start, end, passing: isRest ? "rest" : undefined, optional, value: UNKNOWN }];
  });
}
