/** The grammar reads all the branches of an `#if` as one text. This decides which of them can be read together. */

import { once } from "../../base/collections.js";
import type { Span } from "../../base/text.js";
import { withoutObjectiveC } from "./objective-c.js";
import type { Directive, Lexed, Token } from "./tokens.js";

export interface Branches {
  /** The code to parse. */
  kept: Token[];
  /** Alternatives that make no sense after the branch before them, such as a second header for one function body. */
  setAside: Token[][];
  /** The directives outside `#if 0`, without the include guard. */
  directives: Directive[];
  /** The outermost conditional regions, in order. */
  conditional: Span[];
  /** What `#if 0` turns off. */
  disabled: Span[];
  /** The directives that open a branch which never ends, or that end one which never opened. */
  unpaired: Span[];
}

interface Group {
  start: number;
  isGuard: boolean;
  state: "kept" | "aside" | "disabled";
  /** Where the current branch began, in the text and in the kept tokens. */
  branchStart: number;
  firstToken: number;
}

/** Only a documentation tool takes the second kind. */
const NEVER_BUILT = /^(el)?if 0$|^(ifdef |if (defined)?\(?)_*DOXYGEN_*\)?$/;
const OPENS = /^if(n?def)?$/;
const CONTINUES = /^(else|elif(n?def)?)$/;
const endsBranch = (keyword: string): boolean => keyword === "endif" || CONTINUES.test(keyword);
/** Of two alternatives the first is parsed, unless the second has so many tokens more that it declares things. */
const MUCH_LONGER = 100;

export function readBranches({ code, directives }: Lexed, length: number): Branches {
  const result: Branches = { kept: [], setAside: [], directives: [], conditional: [], disabled: [], unpaired: [] };
  const groups: Group[] = [];
  const guard = includeGuard(directives);
  const ends = once(() => branchEnds(directives));
  const inState = (state: Group["state"]) => groups.some((group) => group.state === state);
  let position = 0;
  const takeCodeUpTo = (end: number) => {
    if (inState("disabled")) position = end;
    else if (inState("aside")) result.setAside.push(code.slice(position, end));
    else for (; position < end; position += 1) result.kept.push(code[position] as Token);
    position = end;
  };
  for (const directive of directives) {
    if (directive.position > position) takeCodeUpTo(directive.position);
    const { keyword, tokens, start, end } = directive;
    // A vendor's header has tens of thousands of these, and they change no branch.
    if (keyword === "define") {
      if (!inState("disabled") && directive !== guard[1]) result.directives.push(directive);
      continue;
    }
    const isOff = NEVER_BUILT.test(`${keyword} ${tokens.map(({ text }) => text).join("")}`);
    const closes = endsBranch(keyword);
    const group = closes ? groups.pop() : undefined;
    if (closes && !group) result.unpaired.push({ start, end });
    const isLive = !inState("disabled");
    if (isLive && !guard.includes(directive)) result.directives.push(directive);
    if (isLive && group?.state === "disabled") result.disabled.push({ start: group.branchStart, end: start });
    if (OPENS.test(keyword)) {
      const branch = { branchStart: end, firstToken: result.kept.length };
      groups.push({ ...branch, start, isGuard: directive === guard[0], state: isOff ? "disabled" : "kept" });
    } else if (group && keyword !== "endif") {
      const isSole = takesOneThing(result.kept[group.firstToken - 1], code[ends().get(directive) ?? 0]);
      const follows = group.state !== "aside" && !isSole && isWhole(result.kept.slice(group.firstToken));
      const rival = result.kept.length - group.firstToken;
      const length = (ends().get(directive) ?? 0) - directive.position;
      const outweighs = !follows && !isOff && group.state === "kept" && length > rival + MUCH_LONGER;
      if (outweighs) result.setAside.push(result.kept.splice(group.firstToken));
      const state = !follows && !outweighs ? "aside" : isOff ? "disabled" : "kept";
      groups.push({ ...group, branchStart: end, firstToken: result.kept.length, state });
    } else if (group && !group.isGuard && groups.every(({ isGuard }) => isGuard)) {
      result.conditional.push({ start: group.start, end });
    }
  }
  takeCodeUpTo(code.length);
  result.unpaired.push(...groups.map(({ start }) => ({ start, end: start + 1 })));
  const unclosed = groups.find(({ isGuard }) => !isGuard);
  if (unclosed) result.conditional.push({ start: unclosed.start, end: length });
  return { ...result, kept: withoutObjectiveC(result.kept) };
}

/** A loop has one body, a variable one value, and an `if` one statement before its `else`. */
const takesOneThing = (before: Token | undefined, after: Token | undefined): boolean =>
  before?.text === "do" || before?.text === "=" || (before?.text === ")" && after?.text === "else");

/** The position in the code at which the branch ends that each directive opens. */
function branchEnds(directives: readonly Directive[]): Map<Directive, number> {
  const ends = new Map<Directive, number>();
  const open: Directive[] = [];
  for (const directive of directives) {
    const { keyword, position } = directive;
    const ended = endsBranch(keyword) ? open.pop() : undefined;
    if (ended) ends.set(ended, position);
    if (OPENS.test(keyword) || CONTINUES.test(keyword)) open.push(directive);
  }
  return ends;
}

/** The `#ifndef` and `#define` that open a header. */
function includeGuard([first, second]: Directive[]): Directive[] {
  if (!first || second?.keyword !== "define" || first.position > 0 || !OPENS.test(first.keyword)) return [];
  const [name, value] = second.tokens.map(({ text }) => text);
  const condition = [first.keyword, ...first.tokens.map(({ text }) => text)].join(" ").replace(/ [()]/g, "");
  const isTested = condition === `ifndef ${name}` || condition === `if ! defined ${name}`;
  return isTested && (value === undefined || /_H(PP)?_*$|INCLUDED/i.test(name ?? "")) ? [first, second] : [];
}

/** Whether a branch holds whole statements or list items, so that another can follow it. */
function isWhole(tokens: Token[]): boolean {
  let depth = 0;
  for (const { kind, text } of tokens) {
    if (kind === "mark") depth += "({".includes(text) ? 1 : ")}".includes(text) ? -1 : 0;
    if (depth < 0) return false;
  }
  // The last row of a table needs no comma, until another follows it.
  const endsTable =
    tokens[0]?.text === "{" &&
    tokens.at(-1)?.text === "}" &&
    tokens.length > 2 &&
    !tokens.some(({ text }) => text === ";");
  return depth === 0 && !endsTable && tokens[0]?.text !== "else" && /^[;},:]?$/.test(tokens.at(-1)?.text ?? "");
}
