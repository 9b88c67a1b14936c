import { isDefined, remember } from "../model/collections.js";
import { Lines } from "../model/text.js";
import { enterStage, timed } from "../model/timings.js";
import { type Content, type ContentStore, mayBeText } from "./contents.js";
import { Layout } from "./layout.js";
import { FilterTable, mayHold, type Probe, probeFor, type WordFilter } from "./word-filter.js";

const BINARY_EXTENSION =
  /\.(png|jpe?g|gif|ico|icns|bmp|webp|avif|tiff?|psd|pdf|zip|gz|tgz|bz2|xz|zst|7z|tar|jar|war|whl|class|pyc|mo|o|a|so|dll|dylib|exe|lib|bin|wasm|woff2?|ttf|otf|eot|mp[34]|mov|wav|ogg|webm|pt|pth|onnx|npy|npz|pkl|parquet|h5|sqlite3?|db|docx?|xlsx?|pptx?)$/iy;

/** A search reads files in batches, which bounds its memory and lets it stop early. */
const SMALLEST_BATCH = 64;
const LARGEST_BATCH = 2048;

/** Several times the number of filters that pass a word which their files lack. */
const STRAY_HITS = 20;
const STRAY_SHARE = 0.015;

export interface TreeEntry {
  content: Content;
  /** A symbolic link or a submodule: its path exists, and it has no text of its own. */
  isLink?: boolean;
}

interface Filters {
  indexings: number;
  table: FilterTable;
  /** The path of each row. */
  paths: string[];
  unfiltered: number;
}

/** A read-only set of files: a commit, the index, the work tree, or a patch laid over one. */
export class Tree {
  private layout: Layout;
  private readonly hits = new Map<string, readonly string[]>();
  private readonly differences = new WeakMap<Tree, readonly string[]>();
  private readonly likelyHits = new Map<string, string[]>();
  private readonly lineIndexes = new Map<string, Lines | undefined>();
  private textFiles?: { paths: string[]; contents: Content[] };
  private knownFilters?: Filters;
  /** The tree that this one was made from, and the only paths at which the two may differ. */
  private origin?: { tree: Tree; paths: ReadonlySet<string> };

  constructor(
    readonly entries: ReadonlyMap<string, TreeEntry>,
    readonly store: ContentStore,
  ) {
    this.layout = new Layout(entries);
  }

  /** This tree with other entries at some paths, or with none. */
  with(changes: ReadonlyMap<string, TreeEntry | undefined>): Tree {
    const entries = new Map(this.entries);
    for (const [path, entry] of changes) {
      if (entry) entries.set(path, entry);
      else entries.delete(path);
    }
    const tree = new Tree(entries, this.store);
    tree.origin = { tree: this, paths: new Set(changes.keys()) };
    return tree;
  }

  get paths(): readonly string[] {
    return this.layout.paths;
  }

  /** The folders that hold files, without their ancestors, each with those files. */
  get folderListing(): ReadonlyMap<string, readonly string[]> {
    return this.layout.byFolder;
  }

  has(path: string): boolean {
    return this.entries.has(path);
  }

  hasFolder(path: string): boolean {
    return this.layout.folders.has(path);
  }

  /** The files directly in a folder. */
  filesIn(folder: string): readonly string[] {
    return this.layout.byFolder.get(folder) ?? [];
  }

  /** The files in a folder, at any depth. */
  filesBelow(folder: string): readonly string[] {
    return this.layout.below(folder);
  }

  /** The files with this name, in any folder. */
  filesNamed(name: string): readonly string[] {
    return this.layout.named(name);
  }

  /** Equal ids mean equal content. */
  idOf(path: string): string | undefined {
    return this.entries.get(path)?.content.id;
  }

  /** The decoded text. Nothing for a file that is absent, binary or skipped. */
  text(path: string): string | undefined {
    const content = this.contentOf(path);
    return content && this.store.text(content);
  }

  lines(path: string): Lines | undefined {
    return remember(this.lineIndexes, path, () => {
      const text = this.text(path);
      return text === undefined ? undefined : new Lines(text);
    });
  }

  /** Says that these texts are about to be asked for. */
  expect(paths: readonly string[]): void {
    this.store.expect(paths.flatMap((path) => this.contentOf(path) ?? []));
  }

  /** The exact bytes of a text file. */
  bytes(path: string): Buffer | undefined {
    const content = this.contentOf(path);
    return content && this.store.bytes(content);
  }

  /** Why a file that may be text was not read. */
  problemWith(path: string): string | undefined {
    return this.contentOf(path)?.problem;
  }

  /** The files that may be text and were not read, each with the reason. */
  problems(): { path: string; reason: string }[] {
    const { paths, contents } = this.searchable();
    const found: { path: string; reason: string }[] = [];
    contents.forEach(({ problem }, at) => {
      if (problem) found.push({ path: paths[at] ?? "", reason: problem });
    });
    return found;
  }

  /** The paths of `base` that this tree lacks or has other content at, and then those that only this tree has. */
  differingFrom(base: Tree): readonly string[] {
    return remember(this.differences, base, () => {
      const origin = this.origin?.tree === base ? this.origin : base.origin;
      if (origin?.tree === base || origin?.tree === this) {
        const paths = [...origin.paths].filter((path) => this.idOf(path) !== base.idOf(path)).sort();
        return [...paths.filter((path) => base.has(path)), ...paths.filter((path) => !base.has(path))];
      }
      const changed: string[] = [];
      let shared = 0;
      base.entries.forEach(({ content }, path) => {
        const own = this.entries.get(path)?.content;
        if (own) shared += 1;
        if (own !== content && own?.id !== content.id) changed.push(path);
      });
      const added = shared === this.entries.size ? [] : this.paths.filter((path) => !base.has(path));
      return changed.sort().concat(added);
    });
  }

  /** Indexes every text file of these trees. Without this, a search works but reads them all. */
  static async load(...trees: [Tree, ...Tree[]]): Promise<void> {
    const [first, ...others] = trees;
    const contents = [...first.searchable().contents];
    for (const tree of others) {
      if (first.differingFrom(tree).every((path) => first.has(path) && tree.has(path))) tree.layout = first.layout;
      for (const path of first.differingFrom(tree)) {
        const content = tree.contentOf(path);
        if (content) contents.push(content);
      }
    }
    await first.store.index(contents);
  }

  /** The files that hold `term`, case-sensitively and not as part of a longer word. It may hold punctuation. */
  search(term: string): readonly string[] {
    return remember(this.hits, term, () => this.holders(this.candidates(term), term));
  }

  /**
   * The first `limit` files of `search` whose paths pass a test. The others are never read, which is what makes a
   * common word affordable.
   */
  searchWhere(term: string, isWanted: (path: string) => boolean, limit?: number): string[] {
    const known = this.hits.get(term);
    return known?.filter(isWanted).slice(0, limit) ?? this.holders(this.candidates(term), term, isWanted, limit);
  }

  /** Whether so many filters pass a word that over `count` files must hold it. It reads none, and `false` says nothing. */
  isCommon(term: string, count: number): boolean {
    if (!/^\w+$/.test(term)) return false;
    const { table, unfiltered } = this.filters();
    return (
      table.passing(probeFor(term)).length - unfiltered >
      count + STRAY_HITS + STRAY_SHARE * this.searchable().paths.length
    );
  }

  /** Whether any file holds `term`. */
  mentions(term: string): boolean {
    return this.searchWhere(term, () => true, 1).length > 0;
  }

  /** Those of `paths` that hold `term`. It costs far less than `search` for a few paths. */
  searchIn(paths: readonly string[], term: string): string[] {
    const words = probeFor(term);
    return this.holders(
      paths.filter((path) => isCandidate(this.entries.get(path)?.content, words)),
      term,
    );
  }

  private candidates(term: string): string[] {
    return remember(this.likelyHits, term, () =>
      timed("searching", () => {
        if (this.origin) {
          const { tree, paths } = this.origin;
          const probe = probeFor(term);
          const own = [...paths].filter((path) => isCandidate(this.searchableAt(path), probe));
          const shared = tree.candidates(term).filter((path) => !paths.has(path));
          return own.length > 0 ? shared.concat(own).sort() : shared;
        }
        const { table, paths } = this.filters();
        const rows = table.passing(probeFor(term));
        const found = new Array<string>(rows.length);
        for (let at = 0; at < rows.length; at += 1) found[at] = paths[rows[at] as number] as string;
        return found;
      }),
    );
  }

  private filters(): Filters {
    const { indexings } = this.store;
    if (this.knownFilters?.indexings === indexings) return this.knownFilters;
    const searchable = this.searchable();
    const [paths, filters]: [string[], (WordFilter | undefined)[]] = [[], []];
    let unfiltered = 0;
    searchable.contents.forEach((content, at) => {
      if (!content.filter && !mayBeText(content)) return;
      if (!content.filter) unfiltered += 1;
      paths.push(searchable.paths[at] as string);
      filters.push(content.filter);
    });
    this.knownFilters = { indexings, table: new FilterTable(filters), paths, unfiltered };
    return this.knownFilters;
  }

  private holders(paths: readonly string[], term: string, isWanted?: (path: string) => boolean, limit = paths.length) {
    const found: string[] = [];
    if (paths.length === 0) return found;
    const outer = enterStage("searching");
    for (let at = 0; at < paths.length && found.length < limit; ) {
      const size = Math.min(LARGEST_BATCH, Math.max(SMALLEST_BATCH, limit, at));
      const stretch = paths.slice(at, at + size);
      const batch = isWanted ? stretch.filter(isWanted) : stretch;
      const contents = batch.map((path) => this.contentOf(path));
      this.store.expect(contents.filter(isDefined));
      for (let index = 0; index < batch.length && found.length < limit; index += 1) {
        const content = contents[index];
        if (content && this.store.mentions(content, term)) found.push(batch[index] ?? "");
      }
      at += size;
    }
    enterStage(outer);
    return found;
  }

  /** Nothing for a link, or a file that is absent or named as a binary one. */
  contentOf(path: string): Content | undefined {
    const entry = this.entries.get(path);
    if (!entry || entry.isLink) return undefined;
    BINARY_EXTENSION.lastIndex = path.lastIndexOf(".");
    return BINARY_EXTENSION.test(path) ? undefined : entry.content;
  }

  private searchableAt(path: string): Content | undefined {
    return path.endsWith(".po") || path.endsWith(".pot") ? undefined : this.contentOf(path);
  }

  /** Gettext's tools rewrite its catalogues from the source, so no search reads them. They can be half of a tree's text. */
  private searchable(): { paths: string[]; contents: Content[] } {
    if (this.textFiles) return this.textFiles;
    const paths: string[] = [];
    const contents: Content[] = [];
    this.paths.forEach((path) => {
      const content = this.searchableAt(path);
      if (!content) return;
      paths.push(path);
      contents.push(content);
    });
    this.textFiles = { paths, contents };
    return this.textFiles;
  }
}

function isCandidate(content: Content | undefined, words: Probe): boolean {
  if (!content) return false;
  return content.filter ? mayHold(content.filter, words) : mayBeText(content);
}
