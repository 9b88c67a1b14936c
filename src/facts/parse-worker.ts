/** The entry point of a thread that parses for `ParsePool`. */

import { workerData } from "node:worker_threads";
import { extractFacts } from "../languages/extract-facts.js";
import { adoptRuntime } from "../languages/grammars.js";
import { DiskCache } from "../snapshot/disk-cache.js";
import { type Answer, type Batch, DONE, OPEN, TAKEN, type WorkerSetup } from "./parse-pool.js";

const { port, cacheFolder } = workerData as WorkerSetup;
const cache = cacheFolder === undefined ? undefined : new DiskCache(cacheFolder);
let hasAdopted = false;

port.on("message", ({ files, states, runtime }: Batch) => {
  if (runtime && !hasAdopted) adoptRuntime(runtime);
  hasAdopted ||= runtime !== undefined;
  // The main thread works from the front, so the two seldom want the same file.
  for (const [index, { path, text, extent, key, entry }] of [...files.entries()].reverse()) {
    if (Atomics.compareExchange(states, index, OPEN, TAKEN) !== OPEN) continue;
    const facts = extractFacts(path, text, extent);
    const json = typeof facts === "string" ? undefined : JSON.stringify(facts);
    if (json) port.postMessage({ key, json } satisfies Answer);
    Atomics.store(states, index, DONE);
    Atomics.notify(states, index);
    if (json && entry) cache?.write(entry, Buffer.from(json));
  }
});
