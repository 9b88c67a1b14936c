/** The `#define` and `#undef` lines of one text, and which of them hold at a place when every `#if` may go either way. */

import { countWhile, once, remember, unique } from "../../../base/collections.js";
import { contains, type Span } from "../../../base/text.js";
import { endOfMatch, lex } from "../tokens.js";
import { type Macro, readMacro } from "./macro.js";
import { KeyPositions, keyOf } from "./word-keys.js";

/** What comes before the next directive, with comments and literals whole. The count bounds the matcher's stack. */
const PASSED_OVER =
  /(?:[^#/"']+|\/\*[\s\S]*?(?:\*\/|$)|\/\/(?:\\\n|.)*|"(?<=R")(\w{0,16})\([\s\S]*?\)\1"|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|[^#]|#(?<!(?:^|\n)[ \t]*#)){1,500}/y;
const DEFINE = /#[ \t]*define\b[ \t]*/y;
const DIRECTIVE = /#[ \t]*(\w*)[ \t]*(?=([\w$]*))/y;
const NAME = /[\w$\u00c0-\ufefe]*/y;
/** What follows the name in `#define SIZE (4 * 8)`. A chip vendor's header has tens of thousands. */
const CONSTANT = /[ \t]+[-("\d][^,\\\n/]*[/\n]/y;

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
  /** Where the line's name starts. */
  private readonly starts: number[] = [];
  private readonly keys: number[] = [];
  private readonly kinds: ("notable" | "constant" | "undef")[] = [];
  private readonly branches: Branch[] = [];
  private readonly positions = once(() => new KeyPositions(this.keys));
  private readonly linesByName = new Map<string, number[]>();
  private readonly macros = new Map<number, { macro: Macro; end: number }>();

  constructor(readonly text: string) {
    const whole = { start: 0, end: Infinity };
    let branch: Branch = { ...whole, group: whole, isDisabled: false };
    for (let start = this.directiveFrom(0); start < text.length; start = this.directiveFrom(start + 1)) {
      const name = endOfMatch(DEFINE, text, start);
      if (name > 0) this.add(name, branch, true);
      else {
        DIRECTIVE.lastIndex = start;
        const [, keyword = "", word = ""] = DIRECTIVE.exec(text) ?? [];
        if (keyword === "undef") this.add(DIRECTIVE.lastIndex, branch, false);
        else branch = branchAfter(branch, start, keyword, word);
      }
    }
  }

  private directiveFrom(offset: number): number {
    let start = offset;
    for (PASSED_OVER.lastIndex = start; PASSED_OVER.test(this.text); ) start = PASSED_OVER.lastIndex;
    return start;
  }

  private add(start: number, branch: Branch, isDefine: boolean): void {
    if (branch.isDisabled) return;
    const end = endOfMatch(NAME, this.text, start);
    this.starts.push(start);
    this.keys.push(keyOf(this.text, start, end));
    this.kinds.push(!isDefine ? "undef" : endOfMatch(CONSTANT, this.text, end) > 0 ? "constant" : "notable");
    this.branches.push(branch);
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
    return this.kinds[line] === "notable" || (selection === "all" && this.kinds[line] === "constant");
  }

  /** Whether a line defines a name or undefines it. */
  has(name: string): boolean {
    return this.keys.length > 0 && this.linesOf(name).length > 0;
  }

  defines(name: string, selection: Selection): boolean {
    return this.linesOf(name).some((line) => this.isSelected(line, selection));
  }

  keysOf(selection: Selection): number[] {
    return this.keys.filter((_, line) => this.isSelected(line, selection));
  }

  notableNames(): string[] {
    return unique(this.kinds.flatMap((kind, line) => (kind === "notable" ? this.nameAt(line) : [])));
  }

  /** The definitions that may hold at an offset, in order. By default, those that the text leaves to its includers. */
  at(name: string, offset = this.text.length): Holding {
    const lines = this.linesOf(name);
    const macros: Macro[] = [];
    let overriddenFrom = Infinity;
    for (let index = countWhile(lines, (line) => this.startOf(line) < offset) - 1; index >= 0; index -= 1) {
      const line = lines[index] as number;
      const branch = this.branches[line] as Branch;
      if (this.startOf(line) >= overriddenFrom || excludes(branch, offset)) continue;
      if (this.kinds[line] !== "undef") macros.push(this.read(line).macro);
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
