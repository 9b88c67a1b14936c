/**
 * Parses files on other threads ahead of need. It only ever saves time: a file that no worker has started, or that a
 * worker failed on or died with, is left to the caller, so the answers are those of a run without it.
 */

import { createRequire } from "node:module";
import { join } from "node:path";
import type * as Threads from "node:worker_threads";
import { packageRoot } from "../config/package-root.js";
import type { Extent } from "../languages/extract-facts.js";
import { optimisedRuntime } from "../languages/grammars.js";
import { tally } from "../model/timings.js";

/** Starting a worker and warming it up costs about as much as parsing this much. */
const BYTES_WORTH_A_WORKER = 400_000;
const SHARE_READ_IN_PART = 0.5;
/** Each worker holds its own heap and grammars. */
const MAX_WORKERS = 4;
/** A worker's death cannot be seen while we wait for it, so the wait ends at several times what a parse takes. */
const PATIENCE_MS = 300;
const PATIENCE_BYTES_PER_MS = 200;

/** Less than the main thread has, so that it alone decides whether a file nests too deeply. */
const WORKER_STACK_MB = 0.8;

export const [OPEN, TAKEN, DONE] = [0, 1, 2];

export interface Parsable {
  path: string;
  text: string;
  extent?: Extent;
  key: string;
  /** Its name in the disk cache. */
  entry: string | undefined;
}

export interface Batch {
  files: readonly Parsable[];
  /** Shared by all threads, which claim a file by moving its state on. */
  states: Int32Array;
  runtime: object | undefined;
}

export interface Answer {
  key: string;
  json: string;
}

export interface WorkerSetup {
  port: Threads.MessagePort;
  cacheFolder: string | undefined;
}

export interface PoolOptions {
  /** By default one for each core but the first, or what `LEFTOUT_WORKERS` says. */
  workers?: number;
  bytesPerWorker?: number;
  script?: string;
}

/** Most checks start no thread, and should not wait for these modules to load. */
const builtIn = createRequire(import.meta.url);
const threads = () => builtIn("node:worker_threads") as typeof Threads;

function workersAllowed(): number {
  const given = Number.parseInt(process.env.LEFTOUT_WORKERS ?? "", 10);
  if (given >= 0) return given;
  // A host that runs checks in threads of its own is using the cores already.
  if (!threads().isMainThread) return 0;
  return Math.min(MAX_WORKERS, (builtIn("node:os") as typeof import("node:os")).availableParallelism() - 1);
}

export class ParsePool {
  private readonly workers: { worker: Threads.Worker; port: Threads.MessagePort }[] = [];
  private readonly offered = new Map<string, { states: Int32Array; index: number }>();
  private readonly answers = new Map<string, string>();
  private bytesSeen = 0;
  private cannotStart = false;

  constructor(
    private readonly cacheFolder: string | undefined,
    private readonly options: PoolOptions = {},
  ) {}

  has(key: string): boolean {
    return this.offered.has(key);
  }

  /** Returns at once. Workers start when the files offered so far are enough to pay for them. */
  offer(files: readonly Parsable[]): void {
    if (files.length < 2) return;
    const bytes = files.reduce((sum, { text, extent }) => sum + text.length * (extent ? SHARE_READ_IN_PART : 1), 0);
    const runtime = optimisedRuntime(bytes);
    this.bytesSeen += bytes;
    // What is behind us only hints at what is to come, so it counts for half.
    const worthwhile = Math.floor(
      Math.max(bytes, this.bytesSeen / 2) / (this.options.bytesPerWorker ?? BYTES_WORTH_A_WORKER),
    );
    if (worthwhile > this.workers.length)
      this.startUpTo(Math.min(worthwhile, this.options.workers ?? workersAllowed()));
    if (this.workers.length === 0) return;
    const states = new Int32Array(new SharedArrayBuffer(4 * files.length));
    for (const [index, { key }] of files.entries()) this.offered.set(key, { states, index });
    for (const { port } of this.workers) port.postMessage({ files, states, runtime } satisfies Batch);
  }

  /** A file's facts as JSON, if a worker has made or is making them. Otherwise no worker will. */
  take({ key, text }: Parsable): string | undefined {
    const job = this.offered.get(key);
    if (!job) return undefined;
    this.offered.delete(key);
    if (Atomics.compareExchange(job.states, job.index, OPEN, DONE) === OPEN) return undefined;
    Atomics.wait(job.states, job.index, TAKEN, PATIENCE_MS + text.length / PATIENCE_BYTES_PER_MS);
    for (const { port } of this.workers) {
      for (let next = threads().receiveMessageOnPort(port); next; next = threads().receiveMessageOnPort(port)) {
        const answer = next.message as Answer;
        this.answers.set(answer.key, answer.json);
      }
    }
    const json = this.answers.get(key);
    this.answers.delete(key);
    return json;
  }

  /** Ends the workers and drops what was not taken. The pool may be used again. */
  stop(): void {
    for (const { worker, port } of this.workers.splice(0)) {
      port.close();
      void worker.terminate();
    }
    this.offered.clear();
    this.answers.clear();
    this.bytesSeen = 0;
  }

  private startUpTo(count: number): void {
    try {
      while (this.workers.length < count && !this.cannotStart) {
        const { port1, port2 } = new (threads().MessageChannel)();
        const setup: WorkerSetup = { port: port2, cacheFolder: this.cacheFolder };
        const script = this.options.script ?? join(packageRoot(), "dist", "launch-worker.cjs");
        const worker = new (threads().Worker)(script, {
          workerData: setup,
          transferList: [port2],
          execArgv: [],
          resourceLimits: { stackSizeMb: WORKER_STACK_MB },
        });
        worker.on("error", () => {}).unref();
        this.workers.push({ worker, port: port1 });
        tally("workers started");
      }
    } catch {
      // A host may forbid threads, or have none to spare.
      this.cannotStart = true;
    }
  }
}
