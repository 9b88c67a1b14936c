import type { Finding, Ruling } from "../model/report.js";
import type { Context } from "../rules/rule.js";

export function applyRulings(
  findings: Finding[],
  _context: Pick<Context, "base" | "head" | "patch">,
): { findings: Finding[]; addedRulings: Ruling[] } {
  return { findings, addedRulings: [] };
}
