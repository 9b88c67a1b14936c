import type { Rule } from "./rule.js";

/** Rules about names and keys that configs, docs, comments, fixtures and strings hold. */
export const MENTION_RULES: readonly Rule[] = [];
