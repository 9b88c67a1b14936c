import { countWhile, unique } from "../../../base/collections.js";
import type { Definitions } from "./definitions.js";
import { KeyPositions, keyOf } from "./word-keys.js";

const NONE: readonly string[] = [];

/** Which files of a tree have a `#define` or an `#undef` of a name. Each is read when it is first asked about. */
export class Definers {
  private readonly added = new Set<string>();
  private readonly addedGroups = new WeakSet<ReadonlySet<string>>();
  private readonly positions = new KeyPositions();
  /** Each file with the position of its first key. */
  private readonly files: { path: string; first: number }[] = [];

  constructor(private readonly definitionsIn: (path: string) => Definitions) {}

  /** Those of `paths` that have one, and rarely one that has none. */
  among(paths: ReadonlySet<string>, name: string): readonly string[] {
    if (!this.addedGroups.has(paths)) this.add(paths);
    const positions = this.positions.of(keyOf(name));
    return positions.length === 0
      ? NONE
      : unique(positions.map((at) => this.pathAt(at))).filter((path) => paths.has(path));
  }

  private pathAt(position: number): string {
    return this.files[countWhile(this.files, ({ first }) => first <= position) - 1]?.path ?? "";
  }

  private add(paths: ReadonlySet<string>): void {
    this.addedGroups.add(paths);
    for (const path of paths) {
      if (this.added.size === this.added.add(path).size) continue;
      this.files.push({ path, first: this.positions.length });
      this.positions.add(this.definitionsIn(path).keys);
    }
  }
}
