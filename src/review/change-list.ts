import type { SymbolChange } from "../changes/patch.js";
import { entitiesOf } from "../graph/meaning.js";
import { remember, unique } from "../model/collections.js";
import type { Cause, Change, Finding } from "../model/report.js";
import type { Context } from "../rules/rule.js";

const ALWAYS_LISTED = new Set<Cause["kind"]>(["renamed", "removed", "moved", "signature", "visibility"]);

/** The changes of a report: those that findings cite, and those that could have left something out. */
export class ChangeList {
  private readonly changes = new Map<string, Change>();

  constructor(private readonly context: Context) {}

  idOf(cause: Cause): string {
    return this.entry(cause).id;
  }

  finish(findings: readonly Finding[]): Change[] {
    const { patch } = this.context;
    for (const change of patch.symbols.filter((each) => this.isWorthListing(each))) {
      const entry = this.entry(change.cause);
      const left = findings.filter(
        (finding) => finding.change === entry.id && (finding.role === "code" || finding.role === "test"),
      ).length;
      const updated = left > 0 ? this.updatedUses(change) : 0;
      if (left > 0) entry.uses = { updated, total: updated + left };
    }
    for (const { basePath, headPath } of patch.files) {
      if (basePath !== undefined && basePath !== headPath) this.entry(patch.causeForPath(basePath));
    }
    return [...this.changes.values()];
  }

  private entry(cause: Cause): Change {
    const { kind, name, newName, path, line, tree, oldPath, summary } = cause;
    // Every edit to one file is one cause, wherever in it the line is.
    const key = JSON.stringify([kind, name, newName, path, kind === "edited" ? 0 : line, summary]);
    return remember(this.changes, key, () => ({
      id: `c${this.changes.size + 1}`,
      kind,
      name,
      newName,
      path,
      line,
      tree,
      oldPath,
      summary,
    }));
  }

  /** What goes along with a moved file or a removed owner is not a change of its own. */
  private isWorthListing({ kind, before, after, cause }: SymbolChange): boolean {
    const { patch } = this.context;
    if (!before || !ALWAYS_LISTED.has(kind)) return false;
    const goesWithFile =
      (kind === "moved" || kind === "removed") &&
      patch.headPathOf(before.path) === after?.path &&
      before.path !== after?.path;
    const goesWithOwner =
      kind === "removed" &&
      before.owner !== undefined &&
      patch.changesTo(before.owner).some((each) => each.kind === "removed");
    const isCited = [...this.changes.values()].some(
      ({ name, path, line }) => name === cause.name && path === cause.path && line === cause.line,
    );
    return isCited || !(goesWithFile || goesWithOwner);
  }

  /** The uses in the base that stood on lines that the patch rewrote or removed, and that are not reported. */
  private updatedUses({ before }: SymbolChange): number {
    const { base, patch } = this.context;
    if (!before) return 0;
    const name = before.kind === "constructor" ? (before.owner?.name ?? "") : before.name;
    const target = before.kind === "constructor" ? before.owner : before;
    const touched = unique(patch.files.flatMap(({ basePath }) => basePath ?? []));
    return base.unitsMentioning(touched, name).flatMap((unit) =>
      unit.referencesTo(name).filter((reference) => {
        const { start, end } = reference.call ?? reference;
        const diff = patch.fileAtBase(unit.path)?.diff;
        const isRewritten = [start, end - 1].some((offset) => diff?.headLine(unit.lines.lineAt(offset)) === undefined);
        return isRewritten && entitiesOf(base.resolve(unit, reference)).some((entity) => entity === target);
      }),
    ).length;
  }
}
