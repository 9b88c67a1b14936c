/**
 * The facts of source files, kept by content, so that a file that is the same in two trees, two checks or two clones is
 * parsed once. They come from memory, else from the disk cache, else from a parse.
 */

import { hash } from "node:crypto";
import type { Budget } from "../base/budget.js";
import { remember, unique } from "../base/collections.js";
import { isMinified } from "../base/minified.js";
import { tally, timed } from "../base/timings.js";
import { endingOf, extractFacts, loadGrammarsFor } from "../languages/extract-facts.js";
import { languageIn } from "../languages/index.js";
import type { FileFacts } from "../model/facts.js";
import type { Tree } from "../snapshot/tree.js";
import { type DiskCache, entryName } from "../storage/disk-cache.js";
import { parseOnAllCores, type Source, workersFor } from "./parallel-parse.js";

const MAX_REMEMBERED_FILES = 5000;

export interface FactsListener {
  /** The facts of a file were needed. */
  read(path: string): void;
  failed(path: string, reason: string): void;
}

export interface Request {
  tree: Tree;
  path: string;
}

interface Parsable extends Source {
  /** Equal keys mean equal facts. */
  key: string;
}

export class FactsStore {
  /** A string says why a content has no facts. Those never reach the disk, since a time-out may not recur. */
  private readonly known = new Map<string, FileFacts | string>();

  constructor(private readonly cache?: DiskCache) {}

  /** Loads the grammars that the files of some trees need. It must settle before any of their facts are asked for. */
  async prepare(...trees: Tree[]): Promise<void> {
    // Facts compare by identity, so a long-running process forgets them only between pieces of work.
    if (this.known.size > MAX_REMEMBERED_FILES) this.known.clear();
    await loadGrammarsFor(unique(trees).flatMap(({ paths }) => paths));
  }

  /** Parses files ahead of need, if they are enough to pay for workers. */
  async load(requests: readonly Request[], budget: Budget): Promise<void> {
    // A key takes a prelude, which is cheapest to work out just before the parse.
    if (workersFor(requests.map(({ tree, path }) => ({ text: tree.text(path) ?? "" }))) === 0) return;
    const files = new Map(requests.flatMap((request) => parsable(request) ?? []).map((file) => [file.key, file]));
    const unknown = [...files.values()].filter(({ key }) => !this.known.has(key));
    if (workersFor(unknown) === 0) return;
    const uncached = unknown.filter(({ key }) => !this.isCached(key));
    await parseOnAllCores(uncached, {
      parseHere: (file) => {
        budget.requireTime();
        this.remembered(file);
      },
      receive: ({ key }, json) => {
        remember(this.known, key, () => timed("loading facts", () => JSON.parse(json) as FileFacts));
        this.save(key, () => json);
      },
    });
  }

  /** Nothing for a file that is absent, not source, or not readable. */
  factsOf(request: Request, listener?: FactsListener): FileFacts | undefined {
    const [{ path }, file] = [request, parsable(request)];
    if (!file) return undefined;
    listener?.read(path);
    const facts = this.remembered(file);
    if (typeof facts !== "string") return facts;
    listener?.failed(path, facts);
    return undefined;
  }

  private remembered(file: Parsable): FileFacts | string {
    return remember(this.known, file.key, () => this.fromCache(file.key) ?? this.parse(file));
  }

  private parse({ path, text, prelude, key }: Parsable): FileFacts | string {
    const facts = timed("parsing", () => extractFacts(path, text, prelude));
    tally("files parsed");
    tally("KB parsed", text.length / 1024);
    if (typeof facts !== "string") this.save(key, () => JSON.stringify(facts));
    return facts;
  }

  private isCached(key: string): boolean {
    const entry = entryName("facts", key);
    return entry !== undefined && this.cache?.has(entry) === true;
  }

  private fromCache(key: string): FileFacts | undefined {
    const entry = entryName("facts", key);
    return timed("loading facts", () => {
      const stored = entry && this.cache?.read(entry);
      if (!stored) return undefined;
      tally("files whose facts were cached");
      return JSON.parse(stored.toString()) as FileFacts;
    });
  }

  private save(key: string, jsonOf: () => string): void {
    const entry = entryName("facts", key);
    if (entry) timed("caching facts", () => this.cache?.write(entry, Buffer.from(jsonOf())));
  }
}

function parsable({ tree, path }: Request): Parsable | undefined {
  const language = languageIn(tree, path);
  const text = language && tree.text(path);
  if (!language || text === undefined || isMinified(path, text)) return undefined;
  const prelude = language.preludeOf?.(tree, path) ?? "";
  const key = `${tree.idOf(path)}${endingOf(language, path)}${prelude && `-${hash("sha1", prelude).slice(0, 20)}`}`;
  return { path, text, prelude, key };
}
