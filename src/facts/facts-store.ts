import { endingOf, extractFacts } from "../languages/extract-facts.js";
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

export interface FactsListener {
  /** The facts of a file were needed. */
  read(path: string): void;
  failed(path: string, reason: string): void;
}

/** Facts by content: from memory, else from the disk cache, else from a parse. */
export class FactsStore {
  /** A string says why a content has no facts. Those never reach the disk, since a time-out may not recur. */
  private readonly known = new Map<string, FileFacts | string>();

  private readonly pool: ParsePool;

  constructor(
    private readonly cache?: DiskCache,
    pool?: PoolOptions,
  ) {
    this.pool = new ParsePool(cache?.folder, pool);
  }

  /** Says that these files are about to be asked for, in this order, so that other cores can start on them. */
  expect(...wanted: readonly { tree: Tree; paths: readonly string[] }[]): void {
    const files = new Map<string, Parsable>();
    for (const { tree, paths } of wanted) {
      const unknown = paths.filter((path) => {
        const key = keyOf(tree, path);
        return key !== undefined && !this.known.has(key) && !this.pool.has(key);
      });
      tree.expect(unknown);
      for (const path of unknown) {
        const file = parsable(tree, path);
        if (file && !(file.entry && this.cache?.has(file.entry))) files.set(file.key, file);
      }
    }
    timed("offering files to workers", () => this.pool.offer([...files.values()]));
  }

  /** Ends the workers that `expect` started. */
  rest(): void {
    this.pool.stop();
  }

  /** Bounds the memory of a long-running process. Facts compare by identity, so call it only between checks. */
  trim(): void {
    if (this.known.size > MAX_REMEMBERED_FILES) this.known.clear();
  }

  factsOf(tree: Tree, path: string, listener?: FactsListener): FileFacts | undefined {
    const file = parsable(tree, path);
    if (!file) {
      // Minified JavaScript is a bundle, which holds its own copy of whatever it uses.
      const family = languageOf(path)?.family;
      if (family && family !== "typescript" && isMinified(tree.text(path) ?? "")) listener?.failed(path, MINIFIED);
      return undefined;
    }
    listener?.read(path);
    const facts = remember(
      this.known,
      file.key,
      () => this.fromWorker(file) ?? this.fromCache(file) ?? this.parse(file),
    );
    if (typeof facts !== "string") return facts;
    listener?.failed(path, facts);
    return undefined;
  }

  /** Why a source file that was asked for could not be parsed. */
  problemWith(tree: Tree, path: string): string | undefined {
    const facts = this.known.get(keyOf(tree, path) ?? "");
    return typeof facts === "string" ? facts : undefined;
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

  private parse({ path, text, entry }: Parsable): FileFacts | string {
    const facts = timed("parsing", () => extractFacts(path, text));
    tally("files parsed");
    tally("KB parsed", text.length / 1024);
    if (entry && typeof facts !== "string")
      timed("caching facts", () => this.cache?.write(entry, Buffer.from(JSON.stringify(facts))));
    return facts;
  }
}

function keyOf(tree: Tree, path: string): string | undefined {
  const language = languageOf(path);
  return language && `${tree.idOf(path)}${endingOf(language, path)}`;
}

function parsable(tree: Tree, path: string): Parsable | undefined {
  const [language, key] = [languageOf(path), keyOf(tree, path)];
  const text = language && tree.text(path);
  if (!language || !key || text === undefined || isMinified(text)) return undefined;
  return { path, text, key, entry: entryName(language.family, key) };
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
