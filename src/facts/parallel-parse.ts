/**
 * Parses a batch on this thread and on workers together. Workers only ever save time: a file that one fails on, or dies
 * with, is left for the main thread to parse when it is needed, so the answers are those of a run without them.
 */

import { availableParallelism } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isMainThread } from "node:worker_threads";
import type { Tinypool } from "tinypool";
import { tally } from "../base/timings.js";
import { extractFacts, loadGrammarsFor } from "../languages/extract-facts.js";
import { startPool } from "./worker-pool.js";

/** A worker costs about as much CPU to start and warm up as a quarter of this much text costs to parse. */
const CHARACTERS_PER_WORKER = 3_000_000;
/** A worker has its next file at hand while the main thread is busy with one of its own. */
const FILES_IN_HAND = 4;
/** Less than the main thread has, so that it alone decides whether a file nests too deeply. */
const WORKER_STACK_MB = 0.8;

export interface Source {
  path: string;
  text: string;
  /** What other files add to its meaning: see `Language.preludeOf`. */
  prelude: string;
}

export interface Parsing<T> {
  parseHere(file: T): void;
  /** Takes the facts that a worker made, as JSON. */
  receive(file: T, json: string): void;
}

/** At most one for each core but the first, or what `LEFTOUT_WORKERS` says. */
export function workersFor(files: readonly Pick<Source, "text">[]): number {
  const given = Number.parseInt(process.env.LEFTOUT_WORKERS ?? "", 10);
  // A host that runs checks in threads of its own is using the cores already.
  const allowed = given >= 0 ? given : isMainThread ? availableParallelism() - 1 : 0;
  const characters = files.reduce((sum, { text }) => sum + text.length, 0);
  return Math.min(allowed, Math.floor(characters / CHARACTERS_PER_WORKER));
}

export async function parseOnAllCores<T extends Source>(files: readonly T[], parsing: Parsing<T>): Promise<void> {
  const workers = workersFor(files);
  if (workers === 0) return;
  const options = { concurrentTasksPerWorker: FILES_IN_HAND, resourceLimits: { stackSizeMb: WORKER_STACK_MB } };
  // A host may forbid threads, or have none to spare.
  const pool = await startPool("parse", workers, options).catch(() => undefined);
  if (!pool) return;
  tally("workers started", workers);
  const queue = [...files];
  const feeders = Array.from({ length: workers * FILES_IN_HAND }, () => feed(pool, queue, parsing));
  try {
    for (let file = queue.pop(); file; file = queue.pop()) {
      parsing.parseHere(file);
      await nextTurn();
    }
    await Promise.all(feeders);
  } finally {
    queue.length = 0;
    void pool.destroy().catch(() => {});
  }
}

async function feed<T extends Source>(pool: Tinypool, queue: T[], { receive }: Parsing<T>): Promise<void> {
  try {
    for (let file = queue.pop(); file; file = queue.pop()) {
      const json: ReturnType<typeof factsAsJson> = pool.run(file);
      const answer = await json;
      if (answer === undefined) continue;
      tally("files parsed by workers");
      receive(file, answer);
    }
  } catch {
    // The worker died, and the main thread takes over the rest of the queue.
  }
}

/** A worker's side of it. */
export async function factsAsJson({ path, text, prelude }: Source): Promise<string | undefined> {
  await loadGrammarsFor([path]);
  const facts = extractFacts(path, text, prelude);
  return typeof facts === "string" ? undefined : JSON.stringify(facts);
}
