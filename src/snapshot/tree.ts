import { groupBy, remember } from "../model/collections.js";
import { ancestorsOf, folderOf, nameOf } from "../model/paths.js";
import { Lines } from "../model/text.js";
import type { Content, ContentStore } from "./contents.js";
import { wordHashes } from "./word-filter.js";

const BINARY_EXTENSION =
  /\.(png|jpe?g|gif|ico|icns|bmp|webp|avif|tiff?|psd|pdf|zip|gz|tgz|bz2|xz|zst|7z|tar|jar|war|whl|class|pyc|o|a|so|dll|dylib|exe|lib|bin|wasm|woff2?|ttf|otf|eot|mp[34]|mov|wav|ogg|webm|pt|pth|onnx|npy|npz|pkl|parquet|h5|sqlite3?|db|docx?|xlsx?|pptx?)$/i;

export interface TreeEntry {
  content: Content;
  /** A symbolic link or a submodule: its path exists, and it has no text of its own. */
  isLink?: boolean;
}

/** A read-only set of files: a commit, the index, the work tree, or a patch laid over one. */
export class Tree {
  readonly paths: readonly string[];
  private readonly hits = new Map<string, readonly string[]>();
  private readonly lineIndexes = new Map<string, Lines | undefined>();
  private folders?: Set<string>;
  private byFolder?: Map<string, string[]>;
  private byName?: Map<string, string[]>;
  private textFiles?: { path: string; content: Content }[];

  constructor(
    readonly entries: ReadonlyMap<string, TreeEntry>,
    readonly store: ContentStore,
  ) {
    this.paths = [...entries.keys()].sort();
  }

  has(path: string): boolean {
    return this.entries.has(path);
  }

  hasFolder(path: string): boolean {
    this.folders ??= new Set([...this.folderListing().values()].flatMap(([file = ""]) => ancestorsOf(file)));
    return this.folders.has(path);
  }

  /** The files directly in a folder. */
  filesIn(folder: string): readonly string[] {
    return this.folderListing().get(folder) ?? [];
  }

  /** The files with this name, in any folder. */
  filesNamed(name: string): readonly string[] {
    this.byName ??= groupBy(this.paths, nameOf);
    return this.byName.get(name) ?? [];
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

  /** The exact bytes of a text file. */
  bytes(path: string): Buffer | undefined {
    const content = this.contentOf(path);
    return content && this.store.bytes(content);
  }

  /** Why a file that may be text was not read. */
  problemWith(path: string): string | undefined {
    return this.contentOf(path)?.problem;
  }

  /** Reads every text file. Without this, a search works but starts git once for each file. */
  load(): Promise<void> {
    return this.store.load(this.searchable().map(({ content }) => content));
  }

  /** The files that hold `term`, case-sensitively and not as part of a longer word. It may hold punctuation. */
  search(term: string): readonly string[] {
    return remember(this.hits, term, () => {
      const hashes = wordHashes(term);
      const found: string[] = [];
      for (const { path, content } of this.searchable())
        if (this.store.mentions(content, term, hashes)) found.push(path);
      return found;
    });
  }

  /** Those of `paths` that hold `term`. It costs far less than `search` for a few paths. */
  searchIn(paths: readonly string[], term: string): string[] {
    const hashes = wordHashes(term);
    return paths.filter((path) => {
      const content = this.contentOf(path);
      return content !== undefined && this.store.mentions(content, term, hashes);
    });
  }

  private contentOf(path: string): Content | undefined {
    const entry = this.entries.get(path);
    return entry && !entry.isLink && !BINARY_EXTENSION.test(path) ? entry.content : undefined;
  }

  private searchable(): { path: string; content: Content }[] {
    this.textFiles ??= this.paths.flatMap((path) => {
      const content = this.contentOf(path);
      return content ? [{ path, content }] : [];
    });
    return this.textFiles;
  }

  private folderListing(): Map<string, string[]> {
    this.byFolder ??= groupBy(this.paths, folderOf);
    return this.byFolder;
  }
}
