/** Completes what the syntax tree gave: reads the names that it did not account for, and maps all back to the text. */

import { countWhile } from "../../base/collections.js";
import type { Span } from "../../base/text.js";
import type { Call, Scope } from "../../model/facts.js";
import type { FactsBuilder } from "../builder.js";
import { callAt, declaredAmong, referToLooseNames, withUnknownCount } from "./loose-names.js";
import { isGlibPrefix } from "./masks/libraries.js";
import type { Source } from "./source.js";
import { isName, looksLikeMacro, type Token, TokenList } from "./tokens.js";

/** Gives a reference to every name in the parsed code that has none yet, and opens the scopes that hide some. */
export function readUnparsedNames(out: FactsBuilder, source: Source, seen: ReadonlySet<number>): void {
  const scopeAt = scopeFinder(out.facts.scopes);
  const { code, masked, syntax, layout } = source;
  const isKeyword = (index: number) =>
    /^(emit|slots|signals)$/.test(code.textAt(index)) && masked.replacements.has(index);
  // The argument of a macro may hold locals, as a lambda does, and those are no uses of anything outside.
  const locals = new Set<number>();
  for (const { start, end } of masked.macroCalls) {
    const first = code.indexAt(start);
    const tokens = code.tokens.slice(first, code.indexAt(end));
    const own = declaredAmong(new TokenList(code.tokens.slice(first, first + tokens.length + 1)));
    for (const [at, { text }] of tokens.entries()) if (own.has(text)) locals.add(first + at);
    // An argument that is one declaration, as in `WITH_CLEANUP(struct buffer copy = {0}, release)`.
    const name = tokens.find(({ text }) => own.has(text));
    const isArgument = masked.replacements.get(first) === "0" && tokens.at(-1)?.text !== ";";
    if (name && isArgument) out.declare(name, { kind: "variable", scope: scopeAt(start), visibleFrom: name.start });
  }
  referToLooseNames(out, code, {
    skips(index) {
      const start = code.tokens[index]?.start ?? 0;
      return (
        seen.has(start) || isKeyword(index) || isGlibPrefix(code, index) || layout.originAt(start)?.isMade === true
      );
    },
    isLenient: (index) => locals.has(index),
    scopeAt,
    space: source.space,
    varies: (call) => source.variesWithin(call),
  });
  const calls = masked.macroCalls.filter(({ start }) => !code.textAt(code.indexAt(start)).startsWith("Q_"));
  open(out, scopeAt, calls, "a macro call");
  for (const { start } of masked.macroCalls) declareQtMembers(out, code, start, scopeAt(start));
  open(out, scopeAt, syntax.errors, "code that could not be read");
  out.facts.unexpanded = calls.filter(({ start }) => source.levelAt(start) !== "code").map((span) => ({ ...span }));
  for (const { start } of out.facts.unexpanded) {
    // By convention, what a macro declares is its first argument.
    const at = code.indexAt(start);
    const first = code.textAt(at + 1) === "(" && /^[,)]$/.test(code.textAt(at + 3)) ? code.tokens[at + 2] : undefined;
    if (first && isName(first)) out.offer(first, code.textAt(at));
  }
}

/** The name that a branch gives to the function whose body follows it, if the branch that is read gives another. */
function headingIn({ facts }: FactsBuilder, source: Source, list: TokenList): Token | undefined {
  const last = list.tokens.length - 1;
  const name = list.textAt(last) === ")" ? list.tokens[(list.partnerOf(last) ?? 0) - 1] : undefined;
  if (!name || !isName(name) || name === list.tokens[0] || looksLikeMacro(name.text)) return undefined;
  const isShared = source.written.textAt(source.written.indexAt(name.start)) === "{";
  const isNew = !facts.declarations.some((each) => each.name === name.text);
  return isShared && isNew && !list.tokens.some(({ text }) => /^(::|[;=]|if|else)$/.test(text)) ? name : undefined;
}

/** The members that Qt's macros give to a class, whatever it inherits. */
const QT_MEMBERS = new Map([
  ["Q_DECLARE_TR_FUNCTIONS", ["tr"]],
  ["Q_DECLARE_PRIVATE", ["d_func"]],
  ["Q_DECLARE_PUBLIC", ["q_func"]],
  ["Q_GADGET", ["staticMetaObject"]],
]);

function declareQtMembers(out: FactsBuilder, code: TokenList, offset: number, scope: number): void {
  const macro = code.tokens[code.indexAt(offset)];
  if (!macro) return;
  for (const text of QT_MEMBERS.get(macro.text) ?? [])
    out.declare({ ...macro, text }, { kind: "field", scope, flags: ["synthetic", "static"] });
}

/** Moves the facts from the offsets of the parsed code to those of the written text. */
export function placeFacts({ facts }: FactsBuilder, { layout, text }: Source): void {
  // A macro may use an argument several times. It is written once, so it is judged once.
  const firstUses = new Map<number, number>();
  for (const reference of facts.references) {
    const origin = layout.originAt(reference.start);
    if (!origin) continue;
    const first = firstUses.get(origin.start) ?? reference.start;
    if (origin.isMade || first !== reference.start) reference.expanded = true;
    else firstUses.set(origin.start, first);
  }
  for (const declaration of facts.declarations) {
    if (declaration.visibleFrom === undefined) continue;
    // A macro may put its arguments in another order.
    declaration.visibleFrom = layout.place({ start: declaration.extent.start, end: declaration.end }).start;
  }
  const { scopes, declarations, references, wildcards, obligations, errors, damage, unexpanded, offers } = facts;
  for (const spans of [
    scopes,
    declarations,
    references,
    facts.constructions,
    wildcards,
    obligations,
    errors,
    damage,
    unexpanded,
    offers,
  ])
    layout.placeAll(spans);
  layout.placeAll(declarations.map(({ extent }) => extent));
  for (const { parameters } of declarations) layout.placeAll(parameters);
  for (const { call } of references) if (call) layout.placeAll([call, ...call.arguments]);
  for (const call of facts.constructorCalls ?? []) layout.placeAll([call, ...call.arguments]);
  Object.assign(facts.scopes[0] ?? {}, { start: 0, end: text.length });
}

/** Reads the written code that the grammar never saw: uses of macros, arguments that they drop, and other branches. */
export function readReplacedNames(out: FactsBuilder, source: Source): void {
  const scopeAt = scopeFinder(out.facts.scopes);
  const { written, expansion, branches } = source;
  const { uses, pasted, undecided, cuts } = expansion;
  const hasDirective = ({ start, end }: Span) =>
    (branches.directives[countWhile(branches.directives, (each) => each.start < start)]?.start ?? end) < end;
  for (const start of uses) {
    const index = written.indexAt(start);
    const [name, call] = [
      written.tokens[index],
      written.textAt(index + 1) === "(" && callAt(written, index + 1, start),
    ];
    const counted = call && (hasDirective(call) ? withUnknownCount(call) : call);
    if (name) out.refer(name, { scope: scopeAt(start), space: "macro", call: counted || undefined });
  }
  if (uses.size > 0) {
    const accounted = new Set([...uses, ...pasted]);
    for (const { kind, isMade, start } of expansion.tokens) if (kind === "word" && !isMade) accounted.add(start);
    referToLooseNames(out, written, {
      skips: (index) => accounted.has(written.tokens[index]?.start ?? 0),
      isLenient: () => true,
      scopeAt,
      space: source.space,
    });
  }
  for (const tokens of branches.setAside) {
    const list = new TokenList(tokens);
    // Macros are not expanded there, and one may stand for several arguments.
    const varies = ({ arguments: given }: Call) =>
      given.some(({ start }) => looksLikeMacro(list.textAt(list.indexAt(start))));
    const heading = headingIn(out, source, list);
    const scope = heading && out.scopeAt(scopeAt(heading.start)).parent;
    if (heading) out.declare(heading, { kind: "function", scope, flags: ["conditional", "wrapped"] });
    referToLooseNames(out, list, { skips: (at) => tokens[at] === heading, scopeAt, space: source.space, varies });
  }
  open(
    out,
    scopeAt,
    branches.setAside.flatMap(([first]) => first ?? []),
    "another preprocessor branch",
  );
  open(
    out,
    scopeAt,
    branches.directives.filter(({ keyword }) => keyword === "include"),
    "an included file",
  );
  const declaring = undecided.filter(({ mayDeclare }) => mayDeclare);
  open(out, scopeAt, declaring, "another definition of a macro");
  out.facts.unexpanded = [...(out.facts.unexpanded ?? []), ...declaring.map(({ start, end }) => ({ start, end }))];
  for (const { start } of cuts) {
    const end = written.tokens[written.endOfInvocation(written.indexAt(start))]?.end ?? start;
    out.facts.damage.push({ start, end, isCut: true });
  }
}

function open(out: FactsBuilder, scopeAt: (offset: number) => number, places: readonly Span[], reason: string): void {
  for (const { start } of places) {
    const scope = out.scopeAt(scopeAt(start));
    if (scope.kind === "members") scope.open ??= reason;
  }
}

/** Finds the innermost scope at an offset. */
function scopeFinder(scopes: readonly Scope[]): (offset: number) => number {
  const ordered = scopes.map(({ start }, index) => ({ start, index })).sort((a, b) => a.start - b.start);
  return (offset) => {
    let index = ordered[countWhile(ordered, ({ start }) => start <= offset) - 1]?.index ?? 0;
    while (index > 0 && (scopes[index]?.end ?? 0) <= offset) index = scopes[index]?.parent ?? 0;
    return index;
  };
}
