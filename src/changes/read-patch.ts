import type { Graph } from "../graph/graph.js";
import type { Entity, Unit } from "../graph/unit.js";
import { append, groupBy, remember } from "../model/collections.js";
import { isInside } from "../model/paths.js";
import type { Cause } from "../model/report.js";
import { isVendored } from "../model/roles.js";
import { compareFiles } from "./files.js";
import { Pairing } from "./pairing.js";
import type { FileChange, Patch, SymbolChange } from "./patch.js";
import { compareSymbols, droppedExports, symbolsOf } from "./symbols.js";

/** The slow part of reading a patch. It needs no search, so it can be done while git reads the other files. */
export function parseTouchedFiles(base: Graph, head: Graph): void {
  const paths = head.tree.differingFrom(base.tree);
  const own = paths.filter((path) => !isVendored(path));
  base.expectWith(own, head);
  for (const graph of [base, head]) for (const path of own) graph.unit(path);
}

export const readPatch = (
  base: Graph,
  head: Graph,
  files: Patch["files"] = compareFiles(base.tree, head.tree),
): Patch => new TreePatch(base, head, files);

class TreePatch implements Patch {
  readonly symbols: readonly SymbolChange[];
  private readonly byHeadPath: Map<string | undefined, FileChange>;
  private readonly byBasePath: Map<string | undefined, FileChange>;
  private readonly successors: Map<Entity, Entity>;
  private readonly predecessors: Map<Entity, Entity>;
  private readonly changesByEntity = new Map<Entity, SymbolChange[]>();
  private readonly folderMoves = new Map<string, string | undefined>();

  constructor(
    private readonly base: Graph,
    private readonly head: Graph,
    readonly files: readonly FileChange[],
  ) {
    this.byHeadPath = new Map(this.files.map((file) => [file.headPath, file]));
    this.byBasePath = new Map(this.files.map((file) => [file.basePath, file]));
    const own = this.files.filter(({ basePath, headPath }) => !isVendored(headPath ?? basePath ?? ""));
    // A file that cannot be read on one side has not lost or gained its declarations.
    const unitAt = (graph: Graph, path: string | undefined) => (path === undefined ? undefined : graph.unit(path));
    const readable = own.filter(
      ({ basePath, headPath }) =>
        basePath === undefined || headPath === undefined || !unitAt(base, basePath) === !unitAt(head, headPath),
    );
    const before = readable.flatMap(({ basePath }) => symbolsOf(unitAt(base, basePath)));
    const after = readable.flatMap(({ headPath }) => symbolsOf(unitAt(head, headPath)));
    const pairing = new Pairing(before, after, (path) => this.fileAtBase(path));
    this.successors = pairing.successors;
    this.predecessors = new Map([...this.successors].reverse().map(([old, fresh]) => [fresh, old]));
    this.symbols = [
      ...compareSymbols(base, head, before, after, pairing),
      ...readable.flatMap((file) => droppedExports(base, head, file)),
    ];
    for (const change of this.symbols) {
      for (const entity of [change.before, change.after]) {
        if (entity) append(this.changesByEntity, entity, change);
      }
    }
  }

  fileAtHead(path: string): FileChange | undefined {
    return this.byHeadPath.get(path);
  }

  fileAtBase(path: string): FileChange | undefined {
    return this.byBasePath.get(path);
  }

  wrote(path: string, line: number): boolean {
    return this.fileAtHead(path)?.diff.isWritten(line) ?? false;
  }

  basePathOf(headPath: string): string | undefined {
    const file = this.fileAtHead(headPath);
    return file ? file.basePath : headPath;
  }

  headPathOf(basePath: string): string | undefined {
    const file = this.fileAtBase(basePath);
    if (file) return file.headPath;
    if (this.head.tree.has(basePath) || this.head.tree.hasFolder(basePath)) return basePath;
    return remember(this.folderMoves, basePath, () => this.destinationOf(basePath));
  }

  /** Where most of the files of a folder went, keeping their places within it. */
  private destinationOf(folder: string): string | undefined {
    const inside = this.files.filter(({ basePath }) => basePath !== undefined && isInside(basePath, folder));
    const byDestination = groupBy(inside, ({ basePath = "", headPath }) => {
      const depth = basePath.slice(folder.length).split("/").length - 1;
      return headPath?.split("/").slice(0, -depth).join("/");
    });
    return [...byDestination].find(([destination, files]) => destination && files.length * 2 > inside.length)?.[0];
  }

  successorOf(before: Entity): Entity | undefined {
    const file = this.fileAtBase(before.path);
    if (!file) return this.head.unit(before.path)?.entities[before.index];
    const unit = file.headPath === undefined ? undefined : this.head.unit(file.headPath);
    return this.successors.get(before) ?? onLine(unit, before, file.diff.headLine(before.line));
  }

  predecessorOf(after: Entity): Entity | undefined {
    const file = this.fileAtHead(after.path);
    if (!file) return this.base.unit(after.path)?.entities[after.index];
    const unit = file.basePath === undefined ? undefined : this.base.unit(file.basePath);
    return this.predecessors.get(after) ?? onLine(unit, after, file.diff.baseLine(after.line));
  }

  changesTo(entity: Entity): readonly SymbolChange[] {
    return this.changesByEntity.get(entity) ?? [];
  }

  causeForPath(basePath: string): Cause {
    const moved = this.headPathOf(basePath);
    const [name, line] = [basePath, 1];
    if (moved === undefined)
      return { kind: "file-deleted", name, path: basePath, line, tree: "base", summary: `deleted ${basePath}` };
    return {
      kind: "file-moved",
      name,
      newName: moved,
      path: moved,
      line,
      oldPath: basePath,
      summary: `moved ${basePath} to ${moved}`,
    };
  }
}

/** Locals, imports and unnamed types are not paired, but one on a line that survived is still the same. */
function onLine(unit: Unit | undefined, { name, kind }: Entity, line: number | undefined): Entity | undefined {
  if (line === undefined) return undefined;
  const find = () => unit?.named(name).find((entity) => entity.kind === kind && entity.line === line);
  return find() ?? (unit?.readLine(line) && find());
}
