export * from "./agent/index.js";
export type { ConfigSide } from "./config/config.js";
export { type Fix, type FixedFile, type FixOptions, fix, patchOf } from "./fix/index.js";
export { InputError } from "./model/errors.js";
export type * from "./model/report.js";
export * from "./replay/index.js";
export { formatAgent } from "./report/agent.js";
export { formatGithub } from "./report/github.js";
export { formatGitlab } from "./report/gitlab.js";
export { formatHtml } from "./report/html.js";
export { formatJson } from "./report/json.js";
export { formatMarkdown, type MarkdownOptions } from "./report/markdown.js";
export type { LinkOptions } from "./report/outline.js";
export { formatSarif, type SarifOptions } from "./report/sarif.js";
export { formatText } from "./report/text.js";
export type { Progress } from "./review/review.js";
export { type CheckOptions, check, Workspace } from "./review/workspace.js";
export {
  type FailureCause,
  type TriagedInstance,
  type TriageOptions,
  type TriageSummary,
  triage,
} from "./triage/index.js";
