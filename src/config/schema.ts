import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { z } from "zod";
import { InputError } from "../model/errors.js";
import { Lines } from "../model/text.js";
import { CONFIG_FILE, type Config, DEFAULT_CONFIG } from "./config.js";

const { limits, agent, historyCommits } = DEFAULT_CONFIG;
const text = z.string().min(1);
const positive = z.number().int().positive();
const count = z.number().int().nonnegative();

const schema = z.strictObject({
  version: z.literal(1, "this release reads version 1; upgrade leftout").default(1),
  ignore: z.array(text).default([]),
  disable: z.array(text).default([]),
  limits: z
    .strictObject({
      maxFileBytes: positive.default(limits.maxFileBytes),
      maxFilesPerName: positive.default(limits.maxFilesPerName),
    })
    .default(limits),
  couplings: z.array(z.strictObject({ when: text, change: text, reason: text })).default([]),
  historyCommits: count.default(historyCommits),
  agent: z
    .strictObject({
      brief: z.boolean().default(agent.brief),
      maxBlocks: count.default(agent.maxBlocks),
      tokenBudget: positive.default(agent.tokenBudget),
    })
    .default(agent),
});

export function validateConfig(source: string): Config {
  const errors: ParseError[] = [];
  const data: unknown = parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = new Lines(source).lineAt(error.offset);
    throw new InputError(`${CONFIG_FILE}:${line} is not valid JSON (${printParseErrorCode(error.error)}).`);
  }
  const result = schema.safeParse(data ?? {});
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
  throw new InputError(`${CONFIG_FILE} is not a valid config (${problems.join("; ")}).`);
}
