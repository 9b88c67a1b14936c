/** The page of each rule, in Markdown. `leftout explain` prints it, and docs/rules.md is made of them all. */

import { InputError } from "../model/errors.js";
import { didYouMean } from "../model/nearest.js";
import { CODE_RULES, RULES } from "../rules/index.js";
import { MENTION_RULES } from "../rules/mention-rules.js";
import { PATH_RULES } from "../rules/path-rules.js";
import type { CodeContext, Rule } from "../rules/rule.js";
import { SIGNAL_RULES } from "../rules/signal-rules.js";
import { findingsIn } from "./example.js";
import type { Guide, Guides } from "./guide.js";
import { CODE_GUIDES } from "./guides/code.js";
import { MENTION_GUIDES } from "./guides/mentions.js";
import { SIGNAL_GUIDES } from "./guides/signals.js";

export const GUIDES: Guides = { ...CODE_GUIDES, ...MENTION_GUIDES, ...SIGNAL_GUIDES };

export const RULE_GROUPS: Record<string, readonly Rule<CodeContext>[]> = {
  Code: CODE_RULES,
  "Paths and links": PATH_RULES,
  "Names and keys outside code": MENTION_RULES,
  "Work that still compiles": SIGNAL_RULES,
};

export function listRules(): string {
  const width = Math.max(...RULES.map(({ id }) => id.length));
  const groups = Object.entries(RULE_GROUPS).map(([title, rules]) =>
    [title, ...rules.map(({ id, summary }) => `  ${id.padEnd(width)}  ${summary}`)].join("\n"),
  );
  return `${groups.join("\n\n")}\n`;
}

export async function explainRule(id: string): Promise<string> {
  const rule = RULES.find((each) => each.id === id);
  if (rule) return `# ${id}\n\n${await describeRule(rule)}\n\n${howToDismiss(id)}\n`;
  const ids = RULES.map((each) => each.id);
  throw new InputError(`No rule is called \`${id}\`${didYouMean(id, ids)}; \`leftout explain\` lists them.`);
}

export async function describeRule({ id, summary, limits }: Rule<CodeContext>): Promise<string> {
  const guide = GUIDES[id];
  const advice = guide ? [...(await exampleOf(id, guide)), `To mend it: ${guide.mend}`] : [];
  return [summary, ...advice, `Limits: ${limits}`].join("\n\n");
}

export const howToDismiss = (id: string): string =>
  [
    "If a finding is wrong, or the line should stay:",
    "",
    '- Record a ruling with `leftout dismiss ID --reason "why"`, or put a `leftout-ignore: why` comment on the line.',
    `- For the whole rule, put \`"rules": { "${id}": "off" }\` in \`leftout.json\`, or a level such as \`"optional"\`.`,
  ].join("\n");

async function exampleOf(id: string, { example, task }: Guide): Promise<string[]> {
  if (example === undefined) return [];
  const reported = (await findingsIn(example, task))
    .filter(({ rule }) => rule === id)
    .map(({ status, path, line, message }) => `${path}:${line}  ${status}: ${message}`);
  return [
    ...(task === undefined ? [] : [`With the task "${task}":`]),
    `~~~diff\n${example.trim()}\n~~~`,
    `~~~text\n${reported.join("\n")}\n~~~`,
  ];
}
