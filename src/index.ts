export * from "./agent/index.js";
export { type Fix, type FixedFile, type FixOptions, fix, patchOf } from "./fix/index.js";
export { InputError } from "./model/errors.js";
export type * from "./model/report.js";
export { formatAgent } from "./report/agent.js";
export { formatJson } from "./report/json.js";
export { formatText } from "./report/text.js";
export type { Progress } from "./review/review.js";
export { type CheckOptions, check, Workspace } from "./review/workspace.js";
