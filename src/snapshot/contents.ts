import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { DEFAULT_LIMITS, RESIDENT_BYTES } from "../config/limits.js";
import { codeOf } from "../model/errors.js";
import { mentions } from "../model/text.js";
import { decode } from "./encoding.js";
import type { Git } from "./git.js";
import { WordFilter } from "./word-filter.js";

/** Indexing a text costs about as much as this many plain scans of it. */
const SCANS_BEFORE_INDEXING = 12;
const BLOBS_WORTH_TWO_READERS = 500;
const SHA256_LENGTH = 64;

export const TOO_LARGE = "larger than the file limit";

/** One version of a file, shared by every tree that holds it. */
export interface Content {
  /** Its git object id. */
  readonly id: string;
  /** A work tree file with this content, which is quicker to read than the object. */
  file?: string;
  state: "unread" | "text" | "binary" | "skipped";
  /** Why it was skipped. */
  problem?: string;
  text?: string;
  /** Kept only for content that no object store is known to hold. */
  bytes?: Buffer;
  filter?: WordFilter;
  scans: number;
}

/** The texts of files by object id. It outlives a check, so a long-running process reads each version once. */
export class ContentStore {
  private readonly contents = new Map<string, Content>();
  private residentBytes = 0;
  private maxFileBytes = DEFAULT_LIMITS.maxFileBytes;

  constructor(private readonly git: Git | undefined) {}

  setFileLimit(bytes: number): void {
    if (bytes === this.maxFileBytes) return;
    this.maxFileBytes = bytes;
    for (const content of this.contents.values()) {
      if (content.problem === TOO_LARGE) Object.assign(content, { state: "unread", problem: undefined });
    }
  }

  get(id: string): Content {
    let content = this.contents.get(id);
    if (!content) {
      content = { id, state: "unread", scans: 0 };
      this.contents.set(id, content);
    }
    return content;
  }

  /** Content that may be in no object store. It stays in memory, since it could not be read again. */
  add(bytes: Buffer): Content {
    const content = this.get(objectId(bytes, "sha1"));
    content.bytes = bytes;
    if (content.text === undefined) this.accept(content, bytes, true);
    return content;
  }

  addFile(file: string | Buffer): Content {
    try {
      const { size, mtimeMs } = statSync(file);
      if (size <= this.maxFileBytes) return this.add(readFileSync(file));
      return skip(this.get(`large-${size}-${mtimeMs}`), TOO_LARGE);
    } catch (error) {
      return skip(this.get(`unreadable-${file}`), `could not be read (${codeOf(error)})`);
    }
  }

  /** Forgets every version but these. */
  keepOnly(wanted: ReadonlySet<Content>): void {
    for (const [id, content] of this.contents) {
      if (wanted.has(content)) continue;
      this.residentBytes -= content.text?.length ?? 0;
      this.contents.delete(id);
    }
  }

  text(content: Content): string | undefined {
    if (content.text !== undefined || (content.state !== "unread" && content.state !== "text")) return content.text;
    const bytes = this.bytes(content);
    if (bytes) this.accept(content, bytes, true);
    else skip(content, "missing from the object store");
    return content.text;
  }

  /** The bytes as they were added, or else as git stores them. */
  bytes({ id, bytes }: Content): Buffer | undefined {
    if (bytes) return bytes;
    const result = this.git?.attempt(["cat-file", "blob", id]);
    return result?.ok ? result.output : undefined;
  }

  mentions(content: Content, term: string, hashes: readonly number[]): boolean {
    if (content.filter && !content.filter.mayHold(hashes)) return false;
    const text = this.text(content);
    if (text === undefined) return false;
    content.scans += 1;
    if (content.scans > SCANS_BEFORE_INDEXING) content.filter ??= new WordFilter(text);
    return mentions(text, term);
  }

  /** Reads many at once, which is far quicker than one at a time. */
  async load(contents: Iterable<Content>): Promise<void> {
    const fromGit: Content[] = [];
    for (const content of new Set(contents)) {
      if (content.state === "unread" && !this.loadFromFile(content)) fromGit.push(content);
    }
    if (fromGit.length === 0) return;
    const half = fromGit.length < BLOBS_WORTH_TWO_READERS ? fromGit.length : fromGit.length >> 1;
    await Promise.all([fromGit.slice(0, half), fromGit.slice(half)].map((share) => this.loadFromGit(share)));
  }

  private loadFromFile(content: Content): boolean {
    if (!content.file) return false;
    try {
      const bytes = statSync(content.file).size > this.maxFileBytes ? undefined : readFileSync(content.file);
      // The file may have been edited since git listed it, or converted on checkout.
      if (!bytes || objectId(bytes, content.id.length === SHA256_LENGTH ? "sha256" : "sha1") !== content.id)
        return false;
      this.accept(content, bytes, false);
      return true;
    } catch {
      return false;
    }
  }

  private async loadFromGit(contents: readonly Content[]): Promise<void> {
    if (!this.git || contents.length === 0) return;
    const request = (wanted: readonly Content[]) => wanted.map(({ id }) => `${id}\n`).join("");
    const listing: Buffer[] = [];
    try {
      await this.git.stream(["cat-file", "--batch-check", "--buffer"], request(contents), (chunk) =>
        listing.push(chunk),
      );
    } catch (error) {
      const present = this.git.present(contents.map(({ id }) => id));
      if (present.size === contents.length) throw error;
      for (const content of contents) if (!present.has(content.id)) skip(content, "missing from the object store");
      return this.loadFromGit(contents.filter(({ id }) => present.has(id)));
    }
    const headers = Buffer.concat(listing).toString().split("\n");
    const queue: { content: Content; headerBytes: number; bytes: number }[] = [];
    for (const [index, content] of contents.entries()) {
      const header = headers[index] ?? "";
      const size = Number(header.split(" ")[2]);
      if (Number.isNaN(size)) skip(content, "missing from the object store");
      else if (size > this.maxFileBytes) skip(content, TOO_LARGE);
      else queue.push({ content, headerBytes: header.length + 1, bytes: header.length + size + 2 });
    }
    let [next, held, chunks] = [0, 0, [] as Buffer[]];
    await this.git.stream(
      ["cat-file", "--batch", "--buffer"],
      request(queue.map(({ content }) => content)),
      (chunk) => {
        chunks.push(chunk);
        held += chunk.length;
        for (let entry = queue[next]; entry && held >= entry.bytes; entry = queue[next]) {
          const whole = chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
          this.accept(entry.content, whole.subarray(entry.headerBytes, entry.bytes - 1), false);
          chunks = [whole.subarray(entry.bytes)];
          held -= entry.bytes;
          next += 1;
        }
      },
    );
  }

  private accept(content: Content, bytes: Buffer, mustKeep: boolean): void {
    const text = bytes.length > this.maxFileBytes ? undefined : decode(bytes);
    if (bytes.length > this.maxFileBytes) skip(content, TOO_LARGE);
    else content.state = text === undefined ? "binary" : "text";
    if (text === undefined) return;
    if (mustKeep || this.residentBytes < RESIDENT_BYTES) {
      content.text = text;
      this.residentBytes += text.length;
    } else content.filter = new WordFilter(text);
  }
}

const objectId = (bytes: Buffer, algorithm: "sha1" | "sha256"): string =>
  createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");

function skip(content: Content, problem: string): Content {
  content.state = "skipped";
  content.problem = problem;
  return content;
}
