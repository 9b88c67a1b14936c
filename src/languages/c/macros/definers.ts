import { append, remember } from "../../../base/collections.js";

/** A file with more is a table, such as that of a chip's registers. Few of its names are ever asked for. */
const MAX_INDEXED_NAMES = 200;

/** Which of the files that were added define a name. */
export class Definers {
  private readonly added = new Set<string>();
  private readonly byName = new Map<string, string[]>();
  private readonly tables: { path: string; names: ReadonlySet<string> }[] = [];
  /** For each name, how many of the tables were asked for it. */
  private readonly asked = new Map<string, number>();

  constructor(private readonly namesIn: (path: string) => ReadonlySet<string>) {}

  add(path: string): void {
    if (this.added.size === this.added.add(path).size) return;
    const names = this.namesIn(path);
    if (names.size > MAX_INDEXED_NAMES) this.tables.push({ path, names });
    else for (const name of names) append(this.byName, name, path);
  }

  of(name: string): readonly string[] {
    const paths = remember(this.byName, name, () => []);
    for (const { path, names } of this.tables.slice(this.asked.get(name))) if (names.has(name)) paths.push(path);
    this.asked.set(name, this.tables.length);
    return paths;
  }
}
