import { groupBy } from "../model/collections.js";
import type { Edit, Finding, Report } from "../model/report.js";
import type { CheckOptions, Workspace } from "../review/workspace.js";
import type { Snapshots } from "../snapshot/snapshots.js";
import { Tree } from "../snapshot/tree.js";
import { applyEdits } from "./edits.js";

/** One edit can uncover the next, as a corrected import does the names that come through it. */
const MAX_ROUNDS = 4;

export interface FixedFile {
  path: string;
  /** The bytes of the file in the head tree, and with the edits made. */
  before: Buffer;
  after: Buffer;
}

export interface Fix {
  files: FixedFile[];
  /** The findings that the edits mend. */
  mended: Finding[];
  /** The report on the tree with the edits made. */
  report: Report;
}

type Mendable = Finding & { edit: Edit };

const isConfirmed = ({ status }: Finding) => status === "confirmed";
const placeOf = ({ path, line }: Finding) => `${path}:${line}`;

/**
 * Works out the mechanical edits that finish a change, and writes nothing. The result is checked again, and edits that
 * would bring a new finding with them are withdrawn.
 */
export async function planFix(workspace: Workspace, snapshots: Snapshots, options: CheckOptions = {}): Promise<Fix> {
  const original = snapshots.head;
  const files = new Map<string, FixedFile>();
  const mended: Finding[] = [];
  const refused = new Set<string>();
  let report = await workspace.review(snapshots, options);
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const wanted = report.findings.filter(
      (each): each is Mendable => isConfirmed(each) && each.edit !== undefined && !refused.has(placeOf(each)),
    );
    const edited = [...groupBy(wanted, ({ path }) => path)].flatMap(([path, findings]) => {
      const before = files.get(path)?.before ?? original.bytes(path);
      const after =
        before &&
        applyEdits(
          files.get(path)?.after ?? before,
          findings.map(({ edit }) => edit),
        );
      return before && after ? [{ path, before, after }] : [];
    });
    if (edited.length === 0) break;
    const next = await workspace.review(
      { ...snapshots, head: overlay(original, [...files.values(), ...edited]) },
      options,
    );
    const harmful = harmfulEdits(wanted, report, next);
    for (const finding of harmful) refused.add(placeOf(finding));
    if (harmful.length > 0) continue;
    for (const file of edited) files.set(file.path, file);
    mended.push(...wanted.filter(({ path }) => edited.some((file) => file.path === path)));
    report = next;
  }
  return { files: [...files.keys()].sort().flatMap((path) => files.get(path) ?? []), mended, report };
}

/** The edits in files that now have a confirmed finding, on a line that had none, that no further edit would mend. */
function harmfulEdits(wanted: readonly Mendable[], before: Report, after: Report): Mendable[] {
  const known = new Set(before.findings.map(placeOf));
  const fresh = after.findings.filter((each) => isConfirmed(each) && !each.edit && !known.has(placeOf(each)));
  const spoiled = new Set(fresh.map(({ path }) => path));
  const inSpoiled = wanted.filter(({ path }) => spoiled.has(path));
  if (inSpoiled.length > 0 || fresh.length === 0) return inSpoiled;
  // The harm is in another file, so it comes from a declaration that an edit renamed.
  const causes = new Set(
    after.changes.filter(({ id }) => fresh.some(({ change }) => change === id)).map(({ path }) => path),
  );
  const blamed = wanted.filter(({ path }) => causes.has(path));
  return blamed.length > 0 ? blamed : [...wanted];
}

function overlay(tree: Tree, files: readonly FixedFile[]): Tree {
  const entries = new Map(tree.entries);
  for (const { path, after } of files) entries.set(path, { content: tree.store.add(after) });
  return new Tree(entries, tree.store);
}
