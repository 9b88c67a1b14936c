import { groupBy } from "../model/collections.js";
import type { Edit, Finding, Report } from "../model/report.js";
import { compareText } from "../model/text.js";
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
/** Edits keep line numbers, and change the ids of all the findings on their lines. */
const defectOf = (finding: Finding) => `${placeOf(finding)} ${finding.message}`;

/**
 * Works out the mechanical edits that finish a change, and writes nothing. The result is checked again, and edits that
 * would bring a new finding with them are withdrawn.
 */
export async function planFix(workspace: Workspace, snapshots: Snapshots, options: CheckOptions = {}): Promise<Fix> {
  const reviewWith = (files: readonly FixedFile[]) =>
    workspace.review({ ...snapshots, head: overlay(snapshots.head, files) }, options);
  const first = await workspace.review(snapshots, options);
  const spared = new Set<string>();
  // Each pass spares at least one more file, and with none edited nothing is new.
  for (;;) {
    let fix: Fix = { files: [], mended: [], report: first };
    for (let round = 0; round < MAX_ROUNDS; round += 1) {
      const next = await nextRound(fix, snapshots.head, spared, reviewWith);
      if (!next) break;
      fix = next;
    }
    const harmful = harmfulFiles(first, fix);
    if (harmful.length === 0) return fix;
    for (const path of harmful) spared.add(path);
  }
}

/** Makes the edits that the last report offers. Nothing when there are none to make. */
async function nextRound(
  { files, mended, report }: Fix,
  head: Tree,
  spared: ReadonlySet<string>,
  reviewWith: (files: readonly FixedFile[]) => Promise<Report>,
): Promise<Fix | undefined> {
  const wanted = report.findings.filter(
    (each): each is Mendable => isConfirmed(each) && each.edit !== undefined && !spared.has(each.path),
  );
  const byPath = new Map(files.map((file) => [file.path, file]));
  const attempted: Finding[] = [];
  for (const [path, findings] of groupBy(wanted, (each) => each.path)) {
    const edits = findings.map(({ edit }) => edit);
    const before = byPath.get(path)?.before ?? head.bytes(path);
    const after = before && applyEdits(byPath.get(path)?.after ?? before, edits);
    if (!before || !after) continue;
    byPath.set(path, { path, before, after });
    attempted.push(...findings);
  }
  if (attempted.length === 0) return undefined;
  const edited = [...byPath.values()].sort((a, b) => compareText(a.path, b.path));
  const next = await reviewWith(edited);
  // An edit that overlaps another waits for the next round.
  const left = new Set(next.findings.map(defectOf));
  return { files: edited, mended: [...mended, ...attempted.filter((each) => !left.has(defectOf(each)))], report: next };
}

/** The edited files that are to blame for a confirmed finding on a line that had no finding. */
function harmfulFiles(first: Report, { files, report }: Fix): string[] {
  const known = new Set(first.findings.filter(({ status }) => status !== "optional").map(placeOf));
  const fresh = report.findings.filter((each) => isConfirmed(each) && !known.has(placeOf(each)));
  if (fresh.length === 0) return [];
  const edited = files.map(({ path }) => path);
  const among = (places: readonly { path: string }[]) =>
    edited.filter((file) => places.some(({ path }) => path === file));
  // Harm in a file that was not edited comes from a declaration that an edit renamed.
  const causes = report.changes.filter(({ id }) => fresh.some(({ change }) => change === id));
  return [among(fresh), among(causes)].find(({ length }) => length > 0) ?? edited;
}

function overlay(tree: Tree, files: readonly FixedFile[]): Tree {
  const entries = new Map(tree.entries);
  for (const { path, after } of files) entries.set(path, { content: tree.store.add(after) });
  return new Tree(entries, tree.store);
}
