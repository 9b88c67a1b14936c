/** Has work that we will only need later leave a core to the main thread, which the whole check waits for. */

import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, constants, getPriority, setPriority } from "node:os";

/** Two processes that are this much lower still weigh less than ours, and neither starves on a busy machine. */
const STEPS_IF_BUSY = 4;
/** With nothing else to run, they need only stay out of our way. Git is needed sooner than a worker. */
const STEPS_IF_IDLE = { git: 10, worker: 12 };

let isIdle = false;

/** Whether a core has nothing to run just now. Only Linux says so, and its count includes the caller. */
export function findsIdleCore(): boolean {
  try {
    const [, running] = /(\d+)\//.exec(readFileSync("/proc/loadavg", "latin1")) ?? [];
    return Number(running) < availableParallelism();
  } catch {
    return false;
  }
}

/** For a process that ends before the machine is likely to have changed. */
export function countOnIdleCore(): void {
  isIdle = true;
}

function lower(id: number, steps: number): void {
  try {
    setPriority(id, Math.min(constants.priority.PRIORITY_LOW, getPriority() + steps));
  } catch {
    // It has ended already, or the host forbids this.
  }
}

export const giveWay = (pid: number): void => lower(pid, isIdle ? STEPS_IF_IDLE.git : STEPS_IF_BUSY);

/** Node does not tell a thread's id, so it is the one that is new. On a busy machine a thread keeps its priority. */
export function startGivingWay<T>(startThread: () => T): T {
  const before = threadIds();
  const thread = startThread();
  const [id, another] = threadIds().filter((each) => !before.includes(each));
  if (id && !another) lower(Number(id), STEPS_IF_IDLE.worker);
  return thread;
}

function threadIds(): string[] {
  try {
    return isIdle ? readdirSync("/proc/self/task") : [];
  } catch {
    return [];
  }
}
