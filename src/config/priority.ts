import { constants, getPriority, setPriority } from "node:os";

/** Two processes that are this much lower still weigh less than ours, and neither starves on a busy machine. */
const STEPS = 4;

/** Has work that we will only need later leave a core to the main thread, which the whole check waits for. */
export function giveWay(id: number): void {
  try {
    setPriority(id, Math.min(constants.priority.PRIORITY_LOW, getPriority() + STEPS));
  } catch {
    // It has ended already, or the host forbids this.
  }
}
