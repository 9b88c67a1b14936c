import type { Rule } from "./rule.js";

/** Rules about unfinished work that still compiles. */
export const SIGNAL_RULES: readonly Rule[] = [];
