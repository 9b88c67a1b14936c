import { append } from "../../../base/collections.js";
import type { Definitions, Selection } from "./definitions.js";
import { keyOf } from "./word-keys.js";

const NONE: readonly string[] = [];

/** Which files define a name. */
export class Definers {
  private readonly added = new Set<string>();
  private readonly addedGroups = new WeakSet<ReadonlySet<string>>();
  private readonly byKey = new Map<number, string[]>();

  constructor(
    private readonly definitionsIn: (path: string) => Definitions | undefined,
    private readonly selection: Selection,
  ) {}

  among(paths: ReadonlySet<string>, name: string): readonly string[] {
    if (!this.addedGroups.has(paths)) this.add(paths);
    const isDefiner = (path: string) => paths.has(path) && this.definitionsIn(path)?.defines(name, this.selection);
    return this.byKey.get(keyOf(name))?.filter(isDefiner) ?? NONE;
  }

  private add(paths: ReadonlySet<string>): void {
    this.addedGroups.add(paths);
    for (const path of paths) {
      if (this.added.size === this.added.add(path).size) continue;
      for (const key of this.definitionsIn(path)?.keysOf(this.selection) ?? [])
        if (this.byKey.get(key)?.at(-1) !== path) append(this.byKey, key, path);
    }
  }
}
