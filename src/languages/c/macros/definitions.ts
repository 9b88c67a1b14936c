/** The `#define` and `#undef` lines of one text, and which of them hold at a place when every `#if` may go either way. */

import { countWhile, once, remember, unique } from "../../../base/collections.js";
import { contains, type Span } from "../../../base/text.js";
import { directiveStarts } from "../directive-starts.js";
import { endOfMatch, lex } from "../lexer.js";
import { type Macro, readMacro } from "./macro.js";
import { KeyPositions, keyOf } from "./word-keys.js";

const DEFINE = /#[ \t]*define\b[ \t]*/y;
const DIRECTIVE = /#[ \t]*(\w*)[ \t]*(?=([\w$]*))/y;
const NAME = /[\w$\u00c0-\ufefe]*/y;
/** What follows `#define` in `#define SIZE (4 * 8)`. A chip vendor's header has tens of thousands. */
const CONSTANT = /[\w$\u00c0-\ufefe]*[ \t]+[-("\d][^,\\\n/]*[/\n]/y;

/** `notable` leaves the constants out. */
export type Selection = "notable" | "all";

/** The lines between two of `#if`, `#elif`, `#else` and `#endif`, or the whole text. */
interface Branch extends Span {
  parent?: Branch;
  /** From its `#if` to its `#endif`. */
  group: Span;
  isDisabled: boolean;
}

export interface Holding {
  macros: Macro[];
  /** Every way to the place passes a line of this text, so that what its includes define does not matter. */
  isSettled: boolean;
}

/** A line is known by its position in the lists below, so that one that is never asked for needs no object. */
export class Definitions {
  /** The key of the line's name, and where that starts. */
  readonly keys: number[] = [];
  private readonly starts: number[] = [];
  private readonly undefs = new Set<number>();
  /** Each branch with the first line that lies in it, or lies in it again. */
  private readonly runs: { first: number; branch: Branch }[] = [];
  private readonly positions = once(() => new KeyPositions().add(this.keys));
  private readonly linesByName = new Map<string, number[]>();
  private readonly macros = new Map<number, { macro: Macro; end: number }>();

  constructor(readonly text: string) {
    const whole = { start: 0, end: Infinity };
    let branch: Branch = { ...whole, group: whole, isDisabled: false };
    for (const start of directiveStarts(text)) {
      const name = endOfMatch(DEFINE, text, start);
      if (name > 0) this.add(name, branch);
      else {
        DIRECTIVE.lastIndex = start;
        const [, keyword = "", word = ""] = DIRECTIVE.exec(text) ?? [];
        if (keyword !== "undef") branch = branchAfter(branch, start, keyword, word);
        else if (this.add(DIRECTIVE.lastIndex, branch)) this.undefs.add(this.keys.length - 1);
      }
    }
  }

  private add(start: number, branch: Branch): boolean {
    if (branch.isDisabled) return false;
    if (this.runs[this.runs.length - 1]?.branch !== branch) this.runs.push({ first: this.keys.length, branch });
    this.starts.push(start);
    this.keys.push(keyOf(this.text, start));
    return true;
  }

  private read(line: number): { macro: Macro; end: number } {
    return remember(this.macros, line, () => {
      const start = this.text.lastIndexOf("#", this.startOf(line) - 1);
      const [directive] = lex(this.text, start).directives;
      return { macro: readMacro(directive?.tokens ?? []), end: directive?.end ?? start };
    });
  }

  private nameAt(line: number): string {
    const start = this.startOf(line);
    return this.text.slice(start, endOfMatch(NAME, this.text, start));
  }

  private linesOf(name: string): readonly number[] {
    const known = this.linesByName.get(name);
    if (known) return known;
    const candidates = this.positions().of(keyOf(name));
    const lines = candidates.filter((line) => this.nameAt(line) === name);
    if (lines.length > 0) this.linesByName.set(name, lines);
    return lines;
  }

  private isSelected(line: number, selection: Selection): boolean {
    if (line < 0 || this.undefs.has(line)) return false;
    return selection === "all" || endOfMatch(CONSTANT, this.text, this.startOf(line)) === 0;
  }

  /** Whether a line defines a name or undefines it. */
  has(name: string): boolean {
    return this.keys.length > 0 && this.linesOf(name).length > 0;
  }

  defines(name: string, selection: Selection): boolean {
    return this.linesOf(name).some((line) => this.isSelected(line, selection));
  }

  notableNames(): string[] {
    return unique(this.keys.flatMap((_, line) => (this.isSelected(line, "notable") ? this.nameAt(line) : [])));
  }

  /** The definitions that may hold at an offset, in order. By default, those that the text leaves to its includers. */
  at(name: string, offset = this.text.length): Holding {
    const lines = this.linesOf(name);
    const macros: Macro[] = [];
    let overriddenFrom = Infinity;
    for (let index = countWhile(lines, (line) => this.startOf(line) < offset) - 1; index >= 0; index -= 1) {
      const line = lines[index] as number;
      const branch = this.runs[countWhile(this.runs, ({ first }) => first <= line) - 1]?.branch as Branch;
      if (this.startOf(line) >= overriddenFrom || excludes(branch, offset)) continue;
      if (!this.undefs.has(line)) macros.push(this.read(line).macro);
      if (contains(branch, offset)) return { macros: macros.reverse(), isSettled: true };
      overriddenFrom = branch.start;
    }
    return { macros: macros.reverse(), isSettled: false };
  }

  /** The macro whose definition holds an offset. */
  around(offset: number): Macro | undefined {
    const line = countWhile(this.starts, (start) => start <= offset) - 1;
    const found = this.isSelected(line, "all") ? this.read(line) : undefined;
    return found && offset < found.end ? found.macro : undefined;
  }

  private startOf(line: number): number {
    return this.starts[line] as number;
  }
}

/** The branch that the lines after a directive are in. `word` is what follows its keyword. */
function branchAfter(branch: Branch, start: number, keyword: string, word: string): Branch {
  const opens = keyword.startsWith("if");
  const parent = opens ? branch : /^(el|endif)/.test(keyword) ? branch.parent : undefined;
  if (!parent) return branch;
  const group = opens ? { start, end: Infinity } : branch.group;
  if (!opens) branch.end = start;
  if (keyword === "endif") group.end = start;
  const isDisabled = parent.isDisabled || (word === "0" && keyword.endsWith("if"));
  return keyword === "endif" ? parent : { start, end: Infinity, parent, group, isDisabled };
}

/** Whether no build reads both a branch and an offset. */
function excludes(inner: Branch, offset: number): boolean {
  let branch = inner;
  while (branch.parent && !contains(branch.group, offset)) branch = branch.parent;
  return !contains(branch, offset);
}
