/** `check` alone. It is bundled without the other commands, and so loads sooner. */

import { countOnIdleCore } from "../config/priority.js";
import type { EarlyAnswers } from "../snapshot/git.js";
import { addCheckCommand } from "./check-command.js";
import { run } from "./program.js";

export function start(early: Promise<EarlyAnswers> | undefined, hasIdleCore: boolean): void {
  if (hasIdleCore) countOnIdleCore();
  run([(program) => addCheckCommand(program, early)]);
}
