/** The `#define` and `#undef` lines of one text, and which of them hold at a place when every `#if` may go either way. */

import { append, countWhile } from "../../../base/collections.js";
import { contains, type Span } from "../../../base/text.js";
import { lex } from "../tokens.js";
import { type Macro, readMacro } from "./macro.js";

/** Comments and literals are matched so that a directive within one is passed over. */
const DIRECTIVE_OR_NOISE =
  /\/\*[\s\S]*?(?:\*\/|$)|\/\/(?:\\\n|.)*|R"(\w{0,16})\([\s\S]*?\)\1"|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|#(?<=(?:^|\n)[ \t]*#)[ \t]*(\w+)[ \t]*([\w$]*)/g;

/** The lines between two of `#if`, `#elif`, `#else` and `#endif`, or the whole text. */
interface Branch extends Span {
  parent?: Branch;
  /** From its `#if` to its `#endif`. */
  group: Span;
  isDisabled: boolean;
}

interface Line {
  start: number;
  branch: Branch;
  isDefine: boolean;
  /** It is read on first use, since a chip's header has tens of thousands. */
  definition?: { macro: Macro; end: number };
}

export interface Holding {
  macros: Macro[];
  /** Every way to the place passes a line of this text, so that what its includes define does not matter. */
  isSettled: boolean;
}

export class Definitions {
  private readonly byName = new Map<string, Line[]>();
  private readonly defines: Line[] = [];

  constructor(private readonly text: string) {
    const whole = { start: 0, end: Infinity };
    let branch: Branch = { ...whole, group: whole, isDisabled: false };
    for (const { 2: keyword, 3: word = "", index: start } of text.matchAll(DIRECTIVE_OR_NOISE)) {
      if (keyword === undefined) continue;
      if (keyword === "define" || keyword === "undef") {
        if (!branch.isDisabled) this.add(word, start, branch, keyword === "define");
        continue;
      }
      const opens = keyword.startsWith("if");
      if (!opens && !/^(el|endif)/.test(keyword)) continue;
      const parent: Branch | undefined = opens ? branch : branch.parent;
      if (!parent) continue;
      const group = opens ? { start, end: Infinity } : branch.group;
      if (!opens) branch.end = start;
      if (keyword === "endif") group.end = start;
      const isDisabled: boolean = parent.isDisabled || (word === "0" && keyword.endsWith("if"));
      branch = keyword === "endif" ? parent : { start, end: Infinity, parent, group, isDisabled };
    }
  }

  private add(name: string, start: number, branch: Branch, isDefine: boolean): void {
    const line = { start, branch, isDefine, definition: undefined };
    append(this.byName, name, line);
    if (isDefine) this.defines.push(line);
  }

  private read(line: Line): { macro: Macro; end: number } {
    if (!line.definition) {
      const [directive] = lex(this.text, line.start).directives;
      line.definition = { macro: readMacro(directive?.tokens ?? []), end: directive?.end ?? line.start };
    }
    return line.definition;
  }

  has(name: string): boolean {
    return this.byName.has(name);
  }

  /** The definitions that may hold at an offset, in order. By default, those that the text leaves to its includers. */
  at(name: string, offset = this.text.length): Holding {
    const lines = this.byName.get(name) ?? [];
    const macros: Macro[] = [];
    let overriddenFrom = Infinity;
    for (let index = countWhile(lines, ({ start }) => start < offset) - 1; index >= 0; index -= 1) {
      const line = lines[index] as Line;
      const { start, branch } = line;
      if (start >= overriddenFrom || excludes(branch, offset)) continue;
      if (line.isDefine) macros.push(this.read(line).macro);
      if (contains(branch, offset)) return { macros: macros.reverse(), isSettled: true };
      overriddenFrom = branch.start;
    }
    return { macros: macros.reverse(), isSettled: false };
  }

  /** The macro whose definition holds an offset. */
  around(offset: number): Macro | undefined {
    const line = this.defines[countWhile(this.defines, ({ start }) => start <= offset) - 1];
    const found = line && this.read(line);
    return found && offset < found.end ? found.macro : undefined;
  }
}

/** Whether no build reads both a branch and an offset. */
function excludes(inner: Branch, offset: number): boolean {
  let branch = inner;
  while (branch.parent && !contains(branch.group, offset)) branch = branch.parent;
  return !contains(branch, offset);
}
