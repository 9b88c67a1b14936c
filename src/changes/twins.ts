import type { Unit } from "../graph/unit.js";
import { groupBy, remember } from "../model/collections.js";
import type { Reference } from "../model/facts.js";
import { type Span, withoutSpace } from "../model/text.js";
import type { LineDiff } from "./line-diff.js";

/** Each list of facts that was searched, by line. */
const byLine = new WeakMap<readonly Span[], Map<number, Span[]>>();

/** Finds what a place in the head version of a file was in its base version. */
export class Twins {
  /** Without a diff, the file is untouched and both versions have the same facts. */
  constructor(
    readonly before: Unit,
    private readonly after: Unit,
    private readonly diff: LineDiff | undefined,
  ) {}

  /** Whether the patch wrote the line that holds an offset. */
  isWritten(offset: number): boolean {
    return this.diff?.isWritten(this.after.lines.lineAt(offset)) ?? false;
  }

  /** The same reference on the same line, or one spelled the same among the lines that its own replaced. */
  ofReference(reference: Reference): Reference | undefined {
    if (!this.diff) return reference;
    const { name } = reference;
    const same = this.among(this.before.referencesTo(name), this.after.referencesTo(name), reference);
    const hunk = same ? undefined : this.diff.hunkAtHead(this.after.lines.lineAt(reference.start));
    if (!hunk) return same;
    const spelling = spellingOf(this.after, reference);
    return this.before.referencesTo(name).find((old) => {
      const line = this.before.lines.lineAt(old.start);
      return line >= hunk.baseStart && line < hunk.baseEnd && spellingOf(this.before, old) === spelling;
    });
  }

  /** The item of `olds` that has the same place on the same line as `item` has among `news`. */
  among<T extends Span>(olds: readonly T[], news: readonly T[], item: T): T | undefined {
    if (!this.diff) return item;
    const line = this.after.lines.lineAt(item.start);
    const baseLine = this.diff.baseLine(line);
    if (baseLine === undefined) return undefined;
    const onLine = ({ lines }: Unit, items: readonly T[], wanted: number) =>
      remember(byLine, items, () => groupBy(items, ({ start }) => lines.lineAt(start))).get(wanted) as T[] | undefined;
    return onLine(this.before, olds, baseLine)?.[onLine(this.after, news, line)?.indexOf(item) ?? -1];
  }

  /** Whether two spans have the same text, white space aside. */
  haveSameText(old: Span, fresh: Span): boolean {
    return !this.diff || withoutSpace(this.before.lines.slice(old)) === withoutSpace(this.after.lines.slice(fresh));
  }
}

/** A name with the names that qualify it. */
function spellingOf(unit: Unit, { name, receiver, usage }: Reference): string {
  const on = receiver?.kind === "reference" ? unit.facts.references[receiver.index] : undefined;
  return `${on ? spellingOf(unit, on) : (receiver?.kind ?? usage ?? "")}.${name}`;
}
