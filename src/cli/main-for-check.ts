/** `check` alone. It is bundled without the other commands, and so loads sooner. */

import { addCheckCommand } from "./check-command.js";
import { run } from "./program.js";

run([addCheckCommand]);
