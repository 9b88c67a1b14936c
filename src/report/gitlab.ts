/** The report as a GitLab Code Quality artifact. */

import type { Finding, Report, Status } from "../model/report.js";
import { toJson } from "./json.js";
import { changesById, describeChange, oneLine, REMARK_KINDS, remarksOf } from "./outline.js";

/** The format cannot say that a finding was ruled on, so such findings are left out. */
const SEVERITIES: Partial<Record<Status, string>> = { confirmed: "major", suspected: "minor", optional: "info" };

export function formatGitlab(report: Report): string {
  const changes = changesById(report);
  const describe = ({ message, help, doubt, change }: Finding) => {
    const cause = changes.get(change);
    const sentences = [message, doubt && `Not certain: ${doubt}`, `Help: ${help}`].flatMap((each) => each ?? []);
    return [...sentences.map((each) => oneLine(each)), ...(cause ? [`Cause: ${describeChange(cause)}`] : [])].join(
      ". ",
    );
  };
  const findings = report.findings
    .filter(({ status }) => status in SEVERITIES)
    .map((finding) => ({
      description: describe(finding),
      check_name: finding.rule,
      fingerprint: `leftout-${finding.id}`,
      severity: SEVERITIES[finding.status],
      location: { path: finding.path, lines: { begin: finding.line } },
    }));
  const remarks = remarksOf(report).map((remark) => ({
    description: `${REMARK_KINDS[remark.kind].heading}: ${oneLine(remark.text)}`,
    check_name: remark.kind,
    fingerprint: `leftout-${remark.id}`,
    severity: remark.kind === "unchecked" ? "info" : "minor",
    location: { path: remark.path, lines: { begin: remark.line ?? 1 } },
  }));
  return toJson([...findings, ...remarks]);
}
