import { countWhile, groupBy, remember } from "../base/collections.js";
import { type Span, withoutSpace } from "../base/text.js";
import type { Obligation, Reference } from "../model/facts.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { LineDiff } from "./line-diff.js";

/** Why what a patch wrote is only suspected. */
export const NO_TWIN = "there is no earlier version to compare it with";

/** Each list of facts that was searched, by line. */
const byLine = new WeakMap<readonly Span[], Map<number, Span[]>>();

function onLine<T extends Span>({ lines }: SourceFile, list: readonly T[], line: number): T[] | undefined {
  const items = remember(byLine, list, () => groupBy(list, ({ start }) => lines.lineAt(start)));
  return items.get(line) as T[] | undefined;
}

/** Finds what a place in the head version of a file was in its base version. */
export class Twins {
  /** Absent where both versions have the same facts. */
  private readonly diff: LineDiff | undefined;
  /** The base's references to a name, by their qualifiers and in order. A table of data may hold thousands. */
  private readonly spellings = new Map<readonly Reference[], Map<string, Reference[]>>();

  /** Without a diff the file is untouched, though a changed macro may still give it other facts. */
  constructor(
    readonly before: SourceFile,
    readonly after: SourceFile,
    diff: LineDiff | undefined,
  ) {
    this.diff =
      diff ?? (before.facts === after.facts ? undefined : LineDiff.between(before.lines.text, after.lines.text));
  }

  /** Whether the patch wrote the line that holds an offset. */
  isWritten(offset: number): boolean {
    return this.diff?.isWritten(this.after.lines.lineAt(offset)) ?? false;
  }

  /** Whether the line that holds an offset of the base is among those that the line of a head offset replaced. */
  replaces(old: number, offset: number): boolean {
    const [hunk, line] = [this.diff?.hunkAtHead(this.after.lines.lineAt(offset)), this.before.lines.lineAt(old)];
    return hunk !== undefined && hunk.baseStart <= line && line < hunk.baseEnd;
  }

  /** The same reference on the same line, or one spelled the same among the lines that its own replaced. */
  ofReference(reference: Reference): Reference | undefined {
    if (!this.diff) return reference;
    const { name } = reference;
    const olds = this.before.referencesTo(name);
    const same = this.among(olds, this.after.referencesTo(name), reference);
    const hunk = same ? undefined : this.diff.hunkAtHead(this.after.lines.lineAt(reference.start));
    if (!hunk) return same;
    const bySpelling = remember(this.spellings, olds, () =>
      groupBy(
        olds.toSorted((a, b) => a.start - b.start),
        (old) => spellingOf(this.before, old),
      ),
    );
    const alike = bySpelling.get(spellingOf(this.after, reference)) ?? [];
    const lineOf = ({ start }: Reference) => this.before.lines.lineAt(start);
    const first = alike[countWhile(alike, (old) => lineOf(old) < hunk.baseStart)];
    return first && lineOf(first) < hunk.baseEnd ? first : undefined;
  }

  /** The same obligation on the same line, or one with the same text among the lines that its own replaced. */
  ofObligation(obligation: Obligation): Obligation | undefined {
    const { obligations } = this.before.facts;
    const isSame = (old: Obligation) => old.operator === obligation.operator && this.haveSameText(old, obligation);
    const same = this.among(obligations, this.after.facts.obligations, obligation);
    const hunk = same ? undefined : this.diff?.hunkAtHead(this.after.lines.lineAt(obligation.start));
    for (let line = hunk?.baseStart ?? 0; hunk && line < hunk.baseEnd; line += 1) {
      const old = onLine(this.before, obligations, line)?.find(isSame);
      if (old) return old;
    }
    return same && isSame(same) ? same : undefined;
  }

  /** The item of `olds` that has the same place on the same line as `item` has among `news`. */
  among<T extends Span>(olds: readonly T[], news: readonly T[], item: T): T | undefined {
    if (!this.diff) return item;
    const line = this.after.lines.lineAt(item.start);
    const baseLine = this.diff.baseLine(line);
    if (baseLine === undefined) return undefined;
    return onLine(this.before, olds, baseLine)?.[onLine(this.after, news, line)?.indexOf(item) ?? -1];
  }

  /** The declarations of the base version and of the head version, but for the locals that both have. */
  unmatchedDeclarations(): [CodeSymbol[], CodeSymbol[]] {
    const { diff } = this;
    return [
      this.before.symbols.filter((symbol) => !symbol.isLocal || (diff && diff.headLine(symbol.line) === undefined)),
      this.after.symbols.filter((symbol) => !symbol.isLocal || diff?.isWritten(symbol.line)),
    ];
  }

  /** Whether two spans have the same text, white space aside. */
  haveSameText(old: Span, fresh: Span): boolean {
    return !this.diff || withoutSpace(this.before.lines.slice(old)) === withoutSpace(this.after.lines.slice(fresh));
  }
}

/** A name with the names that qualify it. */
function spellingOf(file: SourceFile, { name, receiver, usage, start }: Reference): string {
  if (!receiver && file.lines.text.endsWith("::", start)) return `::${name}`;
  const on = receiver?.kind === "reference" ? file.facts.references[receiver.index] : undefined;
  return `${on ? spellingOf(file, on) : (receiver?.kind ?? usage ?? "")}.${name}`;
}
