/**
 * The file contents of a repository, by git object id, so that all its trees share them.
 *
 * A content is read once for the word index, and again only when a search or a rule needs its text. Its bytes come
 * from the first of three places: memory, for what git may not hold, such as an edited file; the work tree; and git,
 * which is slow to start and so is asked for many at a time.
 */

import { readFileSync, statSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { remember, unique } from "../base/collections.js";
import { codeOf } from "../base/errors.js";
import { timed } from "../base/timings.js";
import { DEFAULT_LIMITS, RESIDENT_BYTES } from "../config/limits.js";
import type { DiskCache } from "../storage/disk-cache.js";
import { blobSizes, objectId, readBlobs, readCheckedOut, readInto, readOpening } from "./blobs.js";
import { type Content, kindOf, MISSING, TOO_LARGE } from "./content.js";
import { ContentIndex } from "./content-index.js";
import { decode, OPENING_BYTES } from "./encoding.js";
import type { Git } from "./git.js";

/** Git is asked for no more at once, which bounds the memory that its answer takes. */
const BATCH_BYTES = 32 * 1024 * 1024;
/** Starting git costs about as much as reading so many files through it, so a trip for fewer is filled up. */
const FILES_PER_TRIP = 64;

/** Opens the made-up id of a work tree file that was too large to read when it was listed. */
const LARGE_FILE = "large-";

export class ContentStore {
  readonly words: ContentIndex;
  readonly byId = new Map<string, Content>();
  /** Bytes from git are held as they came, since most are never needed as text. */
  private readonly held = new LRUCache<Content, Buffer | string>({
    maxSize: RESIDENT_BYTES,
    sizeCalculation: ({ length }) => length + 1,
  });
  /** The list that was last indexed, which is in the order of paths. */
  private neighbourhood: readonly Content[] = [];
  /** A larger file has no text. */
  fileLimit = DEFAULT_LIMITS.maxFileBytes;

  constructor(
    readonly git: Git | undefined,
    cache?: DiskCache,
  ) {
    this.words = new ContentIndex(this, git?.folder, cache);
  }

  get(id: string): Content {
    return remember(this.byId, id, () => ({ id }));
  }

  /** Content that git may not hold. It stays in memory, since it could not be read again. */
  add(bytes: Buffer): Content {
    const known = { bytes, size: bytes.length, kind: kindOf(bytes), failure: undefined };
    return Object.assign(this.get(objectId(bytes)), known);
  }

  addFile(file: string | Buffer): Content {
    try {
      const { size, ctimeMs, ino } = statSync(file);
      if (size <= this.fileLimit) return this.add(readFileSync(file));
      // The config, which is read later, may raise the limit.
      const content = Object.assign(this.get(`${LARGE_FILE}${size}-${ctimeMs}-${ino}`), { file, size });
      return Object.assign(content, { kind: kindOf(this.opening(content)) });
    } catch (error) {
      return Object.assign(this.get(`unreadable-${file}`), { failure: `could not be read (${codeOf(error)})` });
    }
  }

  /** Forgets every version but these. */
  keepOnly(wanted: ReadonlySet<Content>): void {
    for (const content of this.byId.values()) {
      if (wanted.has(content)) continue;
      this.held.delete(content);
      this.byId.delete(content.id);
    }
    this.words.prune();
  }

  /** Why a content that may be text has none. It is known once the content was read or indexed. */
  problemWith({ failure, kind, size = 0 }: Content): string | undefined {
    if (failure || kind === "binary") return failure;
    if (kind !== undefined && kind !== "text") return kind;
    return size > this.fileLimit ? TOO_LARGE : undefined;
  }

  /** Nothing for binary content, or where there is a problem. */
  text(content: Content): string | undefined {
    if (!this.mayBeText(content)) return undefined;
    if (this.needsGit(content)) this.expect([content]);
    const held = this.held.get(content);
    if (typeof held === "string") return held;
    const [found] = this.read([content]);
    const text = found && decode(found.bytes);
    this.held.set(content, text);
    return text;
  }

  /** The exact bytes, whatever their kind and size. */
  bytes({ id, bytes }: Content): Buffer | undefined {
    return bytes ?? (this.git && readBlobs(this.git, [id]).get(id));
  }

  /** The same for many, in few trips to git. */
  *bytesOfEach(contents: readonly Content[]): Generator<[Content, Buffer | undefined]> {
    for (const batch of inBatches(contents)) {
      const blobs = this.git && readBlobs(this.git, idsOf(batch.filter(({ bytes }) => !bytes)));
      for (const content of batch) yield [content, content.bytes ?? blobs?.get(content.id)];
    }
  }

  /** The first few thousand bytes, which even a file past the limit has. */
  opening({ id, bytes, file }: Content): Buffer {
    if (bytes) return bytes.subarray(0, OPENING_BYTES);
    if (!file || !id.startsWith(LARGE_FILE)) return this.git ? readOpening(this.git, id) : Buffer.alloc(0);
    const opening = Buffer.alloc(OPENING_BYTES);
    return opening.subarray(0, readInto(file, opening));
  }

  /** Says that these texts are about to be asked for, so that those which only git has come in one trip. */
  expect(contents: readonly Content[]): void {
    const wanted = contents.filter((content) => this.needsGit(content));
    const [first] = wanted;
    if (!first) return;
    // Files that are needed together tend to lie side by side.
    const place = wanted.length < FILES_PER_TRIP ? this.neighbourhood.indexOf(first) : -1;
    const near = place < 0 ? [] : this.neighbourhood.slice(Math.max(0, place - FILES_PER_TRIP), place + FILES_PER_TRIP);
    for (const _ of this.readFromGit(unique([...near.filter((content) => this.needsGit(content)), ...wanted])));
  }

  /** Makes the words of a tree's contents searchable. They come in the order of their paths. */
  index(contents: readonly Content[]): void {
    this.neighbourhood = contents;
    this.words.add(contents);
  }

  mayBeText(content: Content): boolean {
    return content.kind !== "binary" && this.problemWith(content) === undefined;
  }

  private needsGit(content: Content): boolean {
    return !content.bytes && !content.file && this.mayBeText(content) && !this.held.has(content);
  }

  /** Records what some bytes say of their content, and gives whether it has a text. */
  private classify(content: Content, bytes: Buffer): boolean {
    content.size ??= bytes.length;
    content.kind ??= kindOf(bytes);
    return this.mayBeText(content);
  }

  /** The bytes of those of these contents that turn out to be text. Each is good until the next. */
  *read(contents: readonly Content[]): Generator<{ content: Content; bytes: Buffer }> {
    const inGit: Content[] = [];
    for (const content of contents.filter((each) => this.mayBeText(each))) {
      const bytes = this.bytesWithoutGit(content);
      if (!bytes) inGit.push(content);
      else if (this.classify(content, bytes)) yield { content, bytes };
    }
    yield* this.readFromGit(inGit);
  }

  private bytesWithoutGit(content: Content): Buffer | undefined {
    const inMemory = content.bytes ?? this.held.get(content);
    if (inMemory !== undefined) return typeof inMemory === "string" ? Buffer.from(inMemory) : inMemory;
    const { id, file } = content;
    if (!file) return undefined;
    // The config has raised the limit since this file was listed.
    if (id.startsWith(LARGE_FILE)) content.bytes = this.addFile(file).bytes;
    const onDisk = content.bytes ?? readCheckedOut(file.toString(), id);
    if (!onDisk) content.file = undefined;
    return onDisk;
  }

  private *readFromGit(contents: readonly Content[]): Generator<{ content: Content; bytes: Buffer }> {
    const { git } = this;
    if (git) this.measure(git, contents);
    for (const batch of inBatches(contents.filter((content) => this.mayBeText(content)))) {
      const blobs = git && timed("reading blobs", () => readBlobs(git, idsOf(batch)));
      for (const content of batch) {
        const bytes = blobs?.get(content.id);
        if (!bytes) content.failure = MISSING;
        if (!bytes || !this.classify(content, bytes)) continue;
        // A view of the batch would keep all of it alive.
        this.held.set(content, Buffer.from(bytes));
        yield { content, bytes };
      }
    }
  }

  /** Sizes come first, so that an object past the limit is never read whole. */
  private measure(git: Git, contents: readonly Content[]): void {
    const unmeasured = contents.filter(({ size }) => size === undefined);
    const sizes = timed("reading blobs", () => blobSizes(git, idsOf(unmeasured)));
    for (const content of unmeasured) {
      content.size = sizes.get(content.id);
      if (content.size === undefined) content.failure = MISSING;
      else if (content.size > this.fileLimit) content.kind = kindOf(this.opening(content));
    }
  }
}

const idsOf = (contents: readonly Content[]): string[] => contents.map(({ id }) => id);

function* inBatches(contents: readonly Content[]): Generator<Content[]> {
  let [batch, bytes]: [Content[], number] = [[], 0];
  for (const content of contents) {
    batch.push(content);
    bytes += content.size ?? 0;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
