/** The entry point of a worker thread. It parses files, and runs the rules that need no resolved uses. */

import { workerData } from "node:worker_threads";
import { parseBatch } from "../facts/parse-batch.js";
import type { Batch } from "../facts/parse-pool.js";
import type { WorkerSetup } from "../facts/threads.js";
import { DiskCache } from "../snapshot/disk-cache.js";
import { serveRules } from "./rule-server.js";
import type { RuleJob } from "./rule-thread.js";

const { port, cacheFolder } = workerData as WorkerSetup;
const cache = cacheFolder === undefined ? undefined : new DiskCache(cacheFolder);

port.on("message", (work: Batch | RuleJob) => {
  if ("trees" in work) serveRules(work, cache);
  else parseBatch(work, port, cache);
});
