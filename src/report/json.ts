import type { Report } from "../model/report.js";

/** GitHub's runner takes `##[` anywhere in a log for a command. Written this way, it is the same string to a parser. */
export const toJson = (value: unknown): string =>
  `${JSON.stringify(value, undefined, 2).replaceAll("##[", "##\\u005b")}\n`;

export const formatJson = (report: Report): string => toJson(report);
