/** A keyword that reaches a function through a dictionary or the `**kwargs` of another, after the first has lost that parameter. */

import { contains, occurrences } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { displayName } from "../../changes/symbols.js";
import type { Use } from "../../graph/schema.js";
import type { Argument } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

const takesByName = ({ declaration }: CodeSymbol, keyword: string): boolean =>
  declaration.parameters?.some(({ name, passing }) => name === keyword && !passing?.endsWith("rest")) ?? false;

const restOf = ({ declaration }: CodeSymbol) =>
  declaration.parameters?.find(({ passing }) => passing === "keyword-rest");

const isSpread = ({ spread }: Argument) => spread === "keyword";

export function* forwardedKeywords(context: Context): Iterable<Proposal> {
  for (const change of context.patch.symbols) {
    const { kind, before, after } = change;
    if (kind !== "signature" || !before || !after?.declaration.parameters || restOf(after)) continue;
    const lost = (before.declaration.parameters ?? []).filter(
      ({ name }) => takesByName(before, name) && !takesByName(after, name),
    );
    const spreading = (lost.length > 0 ? context.graph.uses : []).filter(
      ({ file, reference }) =>
        reference.call?.arguments.some(isSpread) &&
        context.head.types.applications(file, reference)[0]?.symbol === after,
    );
    for (const { name } of spreading.length > 0 ? lost : []) {
      yield* callsPassing(context, name, after, change);
      yield* spreading.flatMap((use) => keysSpreadAt(context, use, name, change));
    }
  }
}

/** The places where a dictionary that a call spreads is made with the keyword. */
function keysSpreadAt(
  { head }: Context,
  { file, reference }: Use,
  keyword: string,
  { cause }: SymbolChange,
): Proposal[] {
  const spread = (reference.call?.arguments.filter(isSpread) ?? []).map(
    ({ start }) => file.referencesAt(start + "**".length)[0],
  );
  const holders = spread.flatMap((each) => symbolsOf(each && head.resolve(file, each)));
  return holders.flatMap(({ kind, path, text, declaration }) => {
    const at =
      kind === "parameter" ? -1 : text.search(new RegExp(`(?<=["'])${keyword}["']\\s*:|(?<=[(,]\\s*)${keyword}=`));
    const start = declaration.extent.start + at;
    return at < 0
      ? []
      : {
          path,
          span: { start, end: start + keyword.length },
          message: `this is spread into \`${reference.name}\`, which has no parameter \`${keyword}\``,
          help: "remove the key, or match the new signature",
          cause,
          doubt: unreachable("it may be taken out or renamed on the way"),
          weight: 0.8,
        };
  });
}

function* callsPassing(
  { head, budget }: Context,
  keyword: string,
  target: CodeSymbol,
  { cause }: SymbolChange,
): Iterable<Proposal> {
  const paths = sourcesMentioning(head, target.file.language, keyword).filter((path) => {
    const text = head.tree.text(path) ?? "";
    return [...occurrences(text, keyword)].some(({ end }) => /^\s*=/.test(text.slice(end, end + 8)));
  });
  for (const file of budget.filesHolding(keyword, paths, target.path).flatMap((path) => head.file(path) ?? [])) {
    for (const reference of file.facts.references) {
      const argument = reference.call?.arguments.find(({ name }) => name === keyword);
      const callee = argument && head.types.applications(file, reference)[0]?.symbol;
      if (!argument || !callee || !handsOn(head, callee, keyword, target, [])) continue;
      yield {
        path: file.path,
        span: { start: argument.start, end: argument.start + keyword.length },
        message: `\`${reference.name}\` hands \`${keyword}\` on to \`${displayName(target)}\`, which has no such parameter`,
        help: "remove the argument, or match the new signature",
        cause,
        doubt: unreachable("it may be taken out or renamed on the way"),
        weight: 0.8,
      };
    }
  }
}

/** Whether a keyword that is given to `callee` lands in its `**kwargs`, and goes on to `target`. */
function handsOn(head: Resolver, callee: CodeSymbol, keyword: string, target: CodeSymbol, met: CodeSymbol[]): boolean {
  const { file, declaration } = callee;
  const rest = restOf(callee);
  if (!rest || met.includes(callee) || takesByName(callee, keyword)) return false;
  if (file.facts.strings.some((span) => contains(declaration.extent, span.start) && file.lines.slice(span) === keyword))
    return false;
  const spreadsRest = (argument: Argument) => isSpread(argument) && file.lines.slice(argument) === `**${rest.name}`;
  return file.facts.references.some((reference) => {
    if (!contains(declaration.extent, reference.start) || !reference.call?.arguments.some(spreadsRest)) return false;
    const next = head.types.applications(file, reference)[0]?.symbol;
    return next !== undefined && (next === target || handsOn(head, next, keyword, target, [...met, callee]));
  });
}
