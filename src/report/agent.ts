import type { Report } from "../model/report.js";

export function formatAgent(report: Report, _tokenBudget?: number): string {
  return report.findings.map(({ path, line, message }) => `${path}:${line} ${message}\n`).join("");
}
