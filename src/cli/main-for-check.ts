/** `check` alone. It is bundled without the other commands, and so loads sooner. */

import type { EarlyAnswers } from "../snapshot/git.js";
import { addCheckCommand } from "./check-command.js";
import { run } from "./program.js";

export function start(early: Promise<EarlyAnswers> | undefined): void {
  run([(program) => addCheckCommand(program, early)]);
}
