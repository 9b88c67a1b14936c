import { createHash } from "node:crypto";
import { memoised, remember } from "../base/collections.js";
import { extensionOf } from "../base/paths.js";
import { Lines } from "../base/text.js";
import type { Content } from "./content.js";
import type { ContentStore } from "./contents.js";
import { gitignoreTest } from "./gitignore.js";
import { Layout } from "./layout.js";
import { type Origin, WordSearch } from "./word-search.js";

/** Formats that hold no name of the code. Known by their extension, they need not be read, or even be there. */
const BINARY_FORMATS = {
  pictures: "png jpg jpeg gif ico icns bmp webp avif heic tif tiff tga dds exr ktx psd xcf ai sketch fig svgz",
  soundAndVideo: "mp3 mp4 m4a m4v mov avi mkv wav flac aac ogg ogv opus webm",
  fonts: "woff woff2 ttf ttc otf eot",
  documents: "pdf doc docx xls xlsx ppt pptx odt ods odp epub",
  archives: "zip gz tgz bz2 xz zst lz4 7z rar tar jar war aar apk whl deb rpm dmg iso",
  compiled: "class pyc pyd mo o a so dll dylib exe lib bin wasm",
  data: "pt pth onnx safetensors gguf tflite npy npz pkl parquet h5 sqlite sqlite3 db glb fbx blend",
};
const BINARY_EXTENSIONS = new Set(Object.values(BINARY_FORMATS).flatMap((list) => list.split(" ")));

const isBinaryExtension = memoised((extension) => BINARY_EXTENSIONS.has(extension.slice(1).toLowerCase()));
const isNamedAsBinary = (path: string): boolean => isBinaryExtension(extensionOf(path));

export interface TreeEntry {
  content: Content;
  /** A symbolic link or a submodule: its path exists, and it has no text of its own. */
  isLink?: boolean;
  isSubmodule?: boolean;
}

/** A read-only set of files: a commit, the index, the work tree, or a patch laid over one. */
export class Tree {
  /** Whether the `.gitignore` files of this tree name a path, which need not exist. */
  readonly isIgnored = gitignoreTest((path) => this.text(path));
  /** Whether it was read from a repository's disk, where ignored files lie beside it. */
  isWorkTree = false;
  private readonly layout: Layout;
  private readonly words: WordSearch;
  private readonly differences = new WeakMap<Tree, readonly string[]>();
  private readonly lineIndexes = new Map<string, Lines | undefined>();

  constructor(
    readonly entries: ReadonlyMap<string, TreeEntry>,
    readonly store: ContentStore,
    layout = new Layout(entries),
    private readonly origin?: Origin<Tree>,
  ) {
    this.layout = layout;
    this.words = new WordSearch(this, origin && { ...origin, of: origin.of.words });
  }

  /** This tree with other entries at some paths, or with none. */
  with(changes: ReadonlyMap<string, TreeEntry | undefined>): Tree {
    const entries = new Map(this.entries);
    for (const [path, entry] of changes) {
      if (entry) entries.set(path, entry);
      else entries.delete(path);
    }
    const hasSamePaths = [...changes.keys()].every((path) => this.has(path) === entries.has(path));
    const origin = { of: this, paths: new Set(changes.keys()) };
    const tree = new Tree(entries, this.store, hasSamePaths ? this.layout : undefined, origin);
    tree.isWorkTree = this.isWorkTree;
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
    const content = this.contentOf(path);
    if (content && content.kind === undefined) this.store.text(content);
    return content && this.store.problemWith(content);
  }

  /** The files that may be text and were not read, each with the reason. */
  problems(): { path: string; reason: string }[] {
    return this.words.covered().flatMap(({ path, content }) => {
      const reason = this.store.problemWith(content);
      return reason ? { path, reason } : [];
    });
  }

  /** The paths of `base` that this tree lacks or has other content at, and then those that only this tree has. */
  differingFrom(base: Tree): readonly string[] {
    return remember(this.differences, base, () => {
      const origin = this.origin?.of === base ? this.origin : base.origin;
      if (origin?.of === base || origin?.of === this) {
        const paths = [...origin.paths].filter((path) => this.idOf(path) !== base.idOf(path)).sort();
        return [...paths.filter((path) => base.has(path)), ...paths.filter((path) => !base.has(path))];
      }
      const changed = base.paths.filter((path) => this.idOf(path) !== base.idOf(path));
      return changed.concat(this.paths.filter((path) => !base.has(path)));
    });
  }

  /** Indexes the words of every text file, as the first search would. Until then git is asked for files one by one. */
  index(): void {
    this.words.index();
  }

  /** The files that hold `term`, case-sensitively and not as part of a longer word. It may hold punctuation. */
  search(term: string): readonly string[] {
    return this.words.holders(term);
  }

  /**
   * The first `limit` files of `search` whose paths pass a test. The others are never read, which is what makes a
   * common word affordable.
   */
  searchWhere(term: string, isWanted: (path: string) => boolean, limit?: number): string[] {
    return this.words.someHolders(term, isWanted, limit);
  }

  /** The wanted files that hold `term` and each of some other words. */
  searchLikely(term: string, others: readonly string[], isWanted: (path: string) => boolean): string[] {
    return this.words.holdersOfAll([term, ...others], isWanted);
  }

  /** The wanted files that hold `term`, and a few that do not. It suits a caller with a quicker test of its own. */
  searchRoughly(term: string, isWanted: (path: string) => boolean): string[] {
    return this.words.candidatesFor(term, isWanted);
  }

  /** Those of `paths` that hold `term`. It costs far less than `search` for a few paths. */
  searchIn(paths: readonly string[], term: string): string[] {
    return this.words.holdersAmong(paths, term);
  }

  /** Whether any file holds `term`. */
  mentions(term: string): boolean {
    return this.searchWhere(term, () => true, 1).length > 0;
  }

  /** Nothing for a link, or a file that is absent or named as a binary one. */
  contentOf(path: string): Content | undefined {
    const entry = this.entries.get(path);
    return !entry || entry.isLink || isNamedAsBinary(path) ? undefined : entry.content;
  }
}

/** Equal digests mean equal trees. */
export function digestOf(tree: Tree): string {
  const hash = createHash("sha256");
  for (const path of tree.paths) hash.update(`${path}\0${tree.idOf(path)}\0`);
  return hash.digest("hex");
}
