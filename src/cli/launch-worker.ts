/** Starts a worker thread, from its compiled code where that fits. */

import { join } from "node:path";
import { load } from "./compiled-code.js";

load(join(__dirname, "worker.cjs"), undefined);
