import { writeFileSync } from "node:fs";
import { supportsColor } from "chalk";
import { type Command, Option } from "commander";
import { InputError } from "../model/errors.js";
import type { Report } from "../model/report.js";
import { checkOptionsFrom, fileProblem, type InputFlags, withInputs } from "./inputs.js";
import { progressDisplay } from "./progress.js";

const FORMATS = ["text", "json", "agent"] as const;
const THRESHOLDS = ["confirmed", "suspected", "never"] as const;

interface CheckFlags extends InputFlags {
  format: (typeof FORMATS)[number];
  output?: string;
  failOn: (typeof THRESHOLDS)[number];
  strict?: boolean;
}

export function addCheckCommand(program: Command): void {
  withInputs(program.command("check").description("report what a change left out"))
    .addOption(new Option("--format <format>", "how to print the report").choices(FORMATS).default("text"))
    .option("--output <file>", "write the report to a file")
    .addOption(
      new Option("--fail-on <status>", "the least certain status that exits 1")
        .choices(THRESHOLDS)
        .default("confirmed"),
    )
    .option("--strict", "exit 2 if anything could not be checked")
    .action(runCheck);
}

async function runCheck(flags: CheckFlags): Promise<void> {
  const options = await checkOptionsFrom(flags);
  const { Workspace } = await import("../review/workspace.js");
  const workspace = new Workspace(options.cwd);
  const snapshots = workspace.source.snapshots(options);
  const progress = progressDisplay();
  const report = await workspace.review(snapshots, { ...options, onProgress: progress.show }).finally(progress.clear);
  const { tokenBudget } = (await workspace.config(snapshots.head)).agent;
  write(await render(report, flags, tokenBudget), flags.output);
  process.exitCode = exitStatus(report, flags);
}

async function render(report: Report, { format, output }: CheckFlags, tokenBudget: number): Promise<string> {
  if (format === "json") return (await import("../report/json.js")).formatJson(report);
  if (format === "agent") return (await import("../report/agent.js")).formatAgent(report, tokenBudget);
  const colour = output === undefined && !process.env.NO_COLOR && supportsColor !== false;
  return (await import("../report/text.js")).formatText(report, { colour });
}

function write(text: string, file: string | undefined): void {
  try {
    if (file === undefined) process.stdout.write(text);
    else writeFileSync(file, text);
  } catch (error) {
    throw new InputError(`The report could not be written to ${file}: ${fileProblem(error)}.`);
  }
}

function exitStatus({ findings, unchecked }: Report, { failOn, strict }: CheckFlags): number {
  if (strict && unchecked.length > 0) return 2;
  const failing = { confirmed: ["confirmed"], suspected: ["confirmed", "suspected"], never: [] as string[] }[failOn];
  return findings.some(({ status }) => failing.includes(status)) ? 1 : 0;
}
