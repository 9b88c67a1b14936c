import type { Rule } from "./rule.js";

/** Rules about paths, links and anchors that configs, docs and strings hold. */
export const PATH_RULES: readonly Rule[] = [];
