import type { Report } from "../model/report.js";

export const formatJson = (report: Report): string => `${JSON.stringify(report, undefined, 2)}\n`;
