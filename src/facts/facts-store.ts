import { hash } from "node:crypto";
import { type Extent, endingOf, extractFacts } from "../languages/extract-facts.js";
import { languageOf } from "../languages/index.js";
import { remember } from "../model/collections.js";
import type { FileFacts } from "../model/facts.js";
import { tally, timed } from "../model/timings.js";
import { type DiskCache, entryName } from "../snapshot/disk-cache.js";
import type { Tree } from "../snapshot/tree.js";
import { type Parsable, ParsePool, type PoolOptions } from "./parse-pool.js";

/** Code that is bundled or minified has lines far longer than anyone writes. */
const MINIFIED_LINE_LENGTH = 500;
const MINIFIED_BYTES = 20_000;
const MAX_REMEMBERED_FILES = 5000;
/** A new cache is often that of a CI job, and never read again. Its first check keeps the facts of no more than this. */
const FIRST_CHECK_CACHED_BYTES = 256 * 1024;

export interface FactsListener {
  /** The facts of a file were needed. */
  read(path: string): void;
  failed(path: string, reason: string): void;
}

export interface Request {
  tree: Tree;
  path: string;
  extent?: Extent;
}

/** Facts by content: from memory, else from the disk cache, else from a parse. */
export class FactsStore {
  /** A string says why a content has no facts. Those never reach the disk, since a time-out may not recur. */
  private readonly known = new Map<string, FileFacts | string>();

  private readonly pool: ParsePool;
  private cacheableBytes: number;

  constructor(
    private readonly cache?: DiskCache,
    pool?: PoolOptions,
  ) {
    this.pool = new ParsePool(cache?.folder, pool);
    this.cacheableBytes = cache?.isNew ? FIRST_CHECK_CACHED_BYTES : Infinity;
  }

  /** Says that these are about to be asked for, in this order, so that other cores can start on them. */
  expect(requests: readonly Request[]): void {
    const files = new Map<string, Parsable>();
    for (const request of requests) {
      const file = parsable(request);
      if (file && !this.known.has(file.key) && !this.pool.has(file.key)) files.set(file.key, file);
    }
    if ([...files.values()].reduce((sum, { text }) => sum + text.length, 0) > this.cacheableBytes)
      this.cacheableBytes = 0;
    for (const file of files.values()) {
      if (this.cacheableBytes <= 0) file.entry = undefined;
      else if (file.entry && this.cache?.has(file.entry)) files.delete(file.key);
    }
    timed("offering files to workers", () => this.pool.offer([...files.values()]));
  }

  /** Says that a check is over, which ends the workers that `expect` started. */
  rest(): void {
    this.cacheableBytes = Infinity;
    this.pool.stop();
  }

  /** Bounds the memory of a long-running process. Facts compare by identity, so call it only between checks. */
  trim(): void {
    if (this.known.size > MAX_REMEMBERED_FILES) this.known.clear();
  }

  factsOf(request: Request, listener?: FactsListener): FileFacts | undefined {
    const [{ tree, path }, file] = [request, parsable(request)];
    if (!file) {
      // Minified JavaScript is a bundle, which holds its own copy of whatever it uses.
      const family = languageOf(path)?.family;
      if (family && family !== "typescript" && isMinified(tree.text(path) ?? "")) listener?.failed(path, MINIFIED);
      return undefined;
    }
    listener?.read(path);
    if (this.cacheableBytes <= 0) file.entry = undefined;
    const facts = remember(
      this.known,
      file.key,
      () => this.fromWorker(file) ?? this.fromCache(file) ?? this.parse(file),
    );
    if (typeof facts !== "string") return facts;
    listener?.failed(path, facts);
    return undefined;
  }

  private fromWorker(file: Parsable): FileFacts | undefined {
    if (!this.pool.has(file.key)) return undefined;
    return timed("receiving facts from workers", () => {
      const json = this.pool.take(file);
      if (json) tally("files parsed by workers");
      return json ? (JSON.parse(json) as FileFacts) : undefined;
    });
  }

  private fromCache({ entry }: Parsable): FileFacts | undefined {
    return timed("reading cached facts", () => {
      const stored = entry && this.cache?.read(entry);
      if (stored) tally("files whose facts were cached");
      return stored ? (JSON.parse(stored.toString()) as FileFacts) : undefined;
    });
  }

  private parse({ path, text, extent, entry }: Parsable): FileFacts | string {
    const facts = timed("parsing", () => extractFacts(path, text, extent));
    const skipped = extent && "skipped" in extent ? extent.skipped : typeof facts === "string" ? [] : facts.unread;
    tally(extent && "skipped" in extent ? "files parsed again, for more of their functions" : "files parsed");
    tally("KB parsed", (skipped ?? []).reduce((left, { start, end }) => left - end + start, text.length) / 1024);
    this.cacheableBytes -= text.length;
    if (entry && typeof facts !== "string")
      timed("caching facts", () => this.cache?.write(entry, Buffer.from(JSON.stringify(facts))));
    return facts;
  }
}

/** Equal keys mean equal facts. */
export function contentKey(tree: Tree, path: string): string | undefined {
  const language = languageOf(path);
  return language && `${tree.idOf(path)}${endingOf(language, path)}`;
}

function parsable({ tree, path, extent }: Request): Parsable | undefined {
  const language = languageOf(path);
  const text = language && tree.text(path);
  if (!language || text === undefined || isMinified(text)) return undefined;
  const key = `${contentKey(tree, path)}${extent ? `-${hash("sha1", JSON.stringify(extent)).slice(0, 20)}` : ""}`;
  return { path, text, extent, key, entry: entryName(language.family, key) };
}

export const MINIFIED = "minified, so not parsed";

export function isMinified(text: string): boolean {
  if (text.length < MINIFIED_BYTES) return false;
  let lines = 1;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) {
    lines += 1;
    if (lines * MINIFIED_LINE_LENGTH > text.length) return false;
  }
  return true;
}
