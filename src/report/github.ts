/** The report as GitHub Actions workflow commands, which the runner turns into annotations. */

import { createHash } from "node:crypto";
import type { Change, Finding, Report } from "../model/report.js";
import {
  byUrgency,
  changesById,
  countByKind,
  describeChange,
  inTurns,
  oneLine,
  placeOf,
  REMARK_KINDS,
  type Remark,
  remarksOf,
  tally,
} from "./outline.js";
import { printable } from "./printable.js";

/** GitHub keeps so many annotations of each level from one step, and drops the rest without a word. */
const PER_LEVEL = 10;
/** Four of these and two paths stay within the 4,096 characters of a message. */
const MAX_SENTENCE = 400;

type Level = "error" | "warning" | "notice";
type Properties = Partial<Record<"file" | "line" | "col" | "endColumn" | "title", string | number>>;

const escapeData = (text: string) =>
  printable(text.replaceAll("%", "%25").replaceAll("\r", "%0D").replaceAll("\n", "%0A"));
const escapeProperty = (text: string) => escapeData(text).replaceAll(":", "%3A").replaceAll(",", "%2C");

export function workflowCommand(level: Level, properties: Properties, message: string): string {
  const pairs = Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${escapeProperty(String(value))}`);
  return `::${level} ${pairs.join(",")}::${escapeData(message)}\n`;
}

export function formatGithub(report: Report): string {
  const changes = changesById(report);
  const findings = byUrgency(report.findings);
  const having = (wanted: string) => findings.filter(({ status }) => status === wanted);
  const warnings = inTurns([...remarksOf(report), ...having("suspected")], (item) => "kind" in item && item.kind);
  const levels = [
    { level: "error", items: having("confirmed"), room: PER_LEVEL },
    { level: "warning", items: warnings, room: PER_LEVEL },
    // The closing notice takes one place.
    { level: "notice", items: having("optional"), room: PER_LEVEL - 1 },
  ] as const;
  const commands = levels.flatMap(({ level, items, room }) =>
    items
      .slice(0, room)
      .map((item) => ("kind" in item ? ofRemark(level, item) : ofFinding(level, item, changes.get(item.change)))),
  );
  const cut = levels.flatMap(({ items, room }) => items.slice(room));
  const closing = [`${report.verdict}: ${tally(report)}.`];
  if (cut.length > 0) {
    closing.push(`Not annotated, since GitHub keeps ${PER_LEVEL} of each level: ${countByKind(cut)}.`);
    closing.push("See the job summary, or run `leftout check`.");
  }
  return commands.join("") + workflowCommand("notice", { title: "leftout" }, closing.join(" "));
}

/** The log shows a message without its properties, so the message names the place too. */
function ofFinding(level: Level, finding: Finding, change: Change | undefined): string {
  const { path, line, column, endColumn, status, rule, message, doubt, help, id } = finding;
  const lines = [
    `${placeOf(finding)}: ${oneLine(message, MAX_SENTENCE)} [${id}]`,
    change && `cause: ${describeChange(change)}`,
    doubt && `not certain: ${oneLine(doubt, MAX_SENTENCE)}`,
    `help: ${oneLine(help, MAX_SENTENCE)}`,
  ];
  const properties = { file: path, line, col: column, endColumn, title: `leftout ${rule} (${status})` };
  return workflowCommand(level, properties, lines.filter(Boolean).join("\n"));
}

function ofRemark(level: Level, remark: Remark): string {
  const { path, line, kind, text } = remark;
  const message = `${REMARK_KINDS[kind].heading}: ${placeOf(remark)}: ${oneLine(text, MAX_SENTENCE)}`;
  return workflowCommand(level, { file: path, line, title: `leftout ${kind}` }, message);
}

/**
 * Plain text for the log of a job. Where a quoted line would pass for a workflow command, the runner is told to read no
 * commands until a token comes, which the text cannot hold because it is the text's hash.
 */
export function withoutCommands(text: string): string {
  if (!/##\[|^\s*::(?!: )/m.test(text)) return text;
  const token = createHash("sha256").update(text).digest("hex");
  return `::stop-commands::${token}\n${text}::${token}::\n`;
}
