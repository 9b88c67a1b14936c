/**
 * Which contents of a store hold which words. Each content is read once for it. The disk cache keeps the index with
 * each content's size and kind, so that a later run opens only the files that are new or that a search leads to.
 */

import { hash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { memoised, remember } from "../base/collections.js";
import { escapeRegExp, mentions } from "../base/text.js";
import { tally } from "../base/timings.js";
import { type DiskCache, entryName } from "../storage/disk-cache.js";
import type { Content, ContentKind } from "./content.js";
import { decode, encodingOf } from "./encoding.js";
import { type Segment, WordIndex } from "./word-index.js";

/** The cached index is rewritten once it lacks this share of the files. */
const UNSAVED_SHARE = 0.02;

/** Code may put spaces between a word and the marks that end a term, as in `operator ==`. */
const testFor = memoised((term): ((text: string) => boolean) => {
  const [, word, marks = ""] = /^(\w+)([^\w\s]+)$/.exec(term) ?? [];
  if (!word) return (text) => mentions(text, term);
  const spaced = new RegExp([`\\b${word}`, ...[...marks].map(escapeRegExp)].join("\\s*"));
  return (text) => spaced.test(text);
});

/** What the index needs of the store. */
interface Contents {
  readonly byId: ReadonlyMap<string, Content>;
  mayBeText(content: Content): boolean;
  text(content: Content): string | undefined;
  read(contents: readonly Content[]): Iterable<{ content: Content; bytes: Buffer }>;
}

interface SavedIndex {
  segments: Segment[];
  contents: Map<string, [size: number, kind: ContentKind]>;
}

export class ContentIndex {
  /** For each term, the contents that were searched for it. Both trees and several rules ask the same. */
  private readonly searched = new Map<string, Map<Content, boolean>>();
  private words = new WordIndex();
  private saved?: SavedIndex["contents"];
  private unsaved = 0;

  /** Without a `repository`, which is its folder, nothing is cached. */
  constructor(
    private readonly store: Contents,
    private readonly repository?: string,
    private readonly cache?: DiskCache,
  ) {}

  /** The ids of the indexed contents that may hold a term. */
  candidates(term: string): ReadonlySet<string> {
    return this.words.candidates(term);
  }

  mentions(content: Content, term: string): boolean {
    const known = remember(this.searched, term, () => new Map<Content, boolean>());
    return remember(known, content, () => testFor(term)(this.store.text(content) ?? ""));
  }

  /** Finds out which of these are text, and indexes those. */
  add(contents: readonly Content[]): void {
    this.saved ??= this.restore();
    const lacking = new Set<Content>();
    for (const content of contents) {
      if (content.kind === undefined) [content.size, content.kind] = this.saved.get(content.id) ?? [content.size];
      if (this.store.mayBeText(content) && !(content.kind && this.words.has(content.id))) lacking.add(content);
    }
    this.words.add(this.inUtf8([...lacking]));
    // What is in memory is quick to index again, and seldom outlives a run.
    const read = [...lacking].filter(({ bytes }) => !bytes).length;
    tally("files indexed", read);
    this.unsaved += read;
    if (this.unsaved > UNSAVED_SHARE * this.store.byId.size) this.save();
  }

  /** Drops the contents that the store has forgotten. */
  prune(): void {
    this.searched.clear();
    this.words = new WordIndex(this.words.segments, this.store.byId);
  }

  private *inUtf8(contents: readonly Content[]): Generator<{ id: string; text: Buffer }> {
    for (const { content, bytes } of this.store.read(contents)) {
      yield { id: content.id, text: encodingOf(bytes) === "utf-8" ? bytes : Buffer.from(decode(bytes)) };
    }
  }

  private get cacheEntry(): string | undefined {
    return this.repository && entryName("words", hash("sha1", this.repository));
  }

  private restore(): SavedIndex["contents"] {
    const stored = this.cacheEntry && this.cache?.read(this.cacheEntry);
    if (!stored) return new Map();
    const { segments, contents }: SavedIndex = deserialize(stored);
    this.words = new WordIndex(segments, this.store.byId);
    return contents;
  }

  private save(): void {
    this.unsaved = 0;
    if (!this.cache || !this.cacheEntry) return;
    const contents: SavedIndex["contents"] = new Map();
    for (const { id, size, kind } of this.store.byId.values()) if (kind) contents.set(id, [size ?? 0, kind]);
    this.cache.write(this.cacheEntry, serialize({ segments: this.words.segments, contents } satisfies SavedIndex));
  }
}
