import { type Config, DEFAULT_CONFIG, FILE_ROLES, LEVELS, THRESHOLDS } from "./config.js";
import type { Limits } from "./limits.js";
import type { Schema } from "./validate.js";

const text = (description: string): Schema => ({ description, type: "string", minLength: 1 });
const atLeast = (minimum: number, description: string): Schema => ({ description, type: "integer", minimum });
const list = (items: Schema, description: string): Schema => ({ description, type: "array", items });
const globs = (description: string) =>
  list(text("A glob, from the root. A leading ! marks an exception."), description);

/** An object with just these keys. Each takes its default from `defaults`, or is required if there are none. */
function record<T extends object>(description: string, defaults: T | undefined, keys: Record<keyof T, Schema>): Schema {
  const properties = Object.entries<Schema>(keys).map(([key, schema]) => [
    key,
    { ...schema, default: defaults?.[key as keyof T] },
  ]);
  return {
    description,
    type: "object",
    properties: Object.fromEntries(properties),
    required: defaults ? undefined : Object.keys(keys),
    additionalProperties: false,
  };
}

/** The JSON Schema of the config file. It is both what the package publishes and what the file is checked against. */
export function configSchema(ruleIds?: readonly string[]): Schema {
  const { roles, limits, agent } = DEFAULT_CONFIG;
  const defaults: Config & { $schema?: string; version: 1 } = { version: 1, ...DEFAULT_CONFIG };
  return record("The config of leftout. Every key is optional.", defaults, {
    $schema: text("Where an editor finds this schema."),
    version: { description: "The version of this format.", enum: [1] },
    failOn: { description: "The least certain status that fails the check.", enum: THRESHOLDS },
    ignore: globs("Files in which nothing is reported."),
    history: globs(
      "Files that record the past, so that old names in them are right. An exception marks a current one.",
    ),
    roles: record(
      "The roles of files whose paths do not show it.",
      roles,
      Object.fromEntries(FILE_ROLES.map((role) => [role, globs(`Files whose role is ${role}.`)])) as Record<
        keyof typeof roles,
        Schema
      >,
    ),
    rules: {
      description: "Each rule's level, by its id.",
      type: "object",
      propertyNames: ruleIds && { enum: ruleIds.toSorted() },
      additionalProperties: { description: "The most certain status that the rule may give, or off.", enum: LEVELS },
    },
    limits: record<Limits>("What exceeds a limit is never passed as clean.", limits, {
      maxFileBytes: atLeast(1, "A larger file is neither searched nor parsed."),
      maxFilesPerName: atLeast(1, "A plain name that more source files mention is followed only into the likeliest."),
      maxSeconds: atLeast(1, "A check that takes longer is given up, with exit status 2."),
    }),
    couplings: list(
      record("When a file that matches `when` changes, one that matches `change` must change too.", undefined, {
        when: text("A glob."),
        change: text("A glob."),
        reason: text("Why, as the finding will say it."),
      }),
      "Files that must change together.",
    ),
    historyCommits: atLeast(0, "How many commits before the base are read for files that change together."),
    agent: record("How hooks treat a coding agent.", agent, {
      brief: { description: "Whether a prompt that names code gets a brief.", type: "boolean" },
      maxBlocks: atLeast(0, "How often an agent may be sent back in one turn."),
      tokenBudget: atLeast(1, "The most tokens in a message to an agent."),
    }),
  });
}
