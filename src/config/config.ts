import { DEFAULT_LIMITS, type Limits } from "./limits.js";

export const CONFIG_FILE = "leftout.json";

/** When a file that matches the glob `when` changes, one that matches `change` must change too. */
export interface Coupling {
  when: string;
  change: string;
  reason: string;
}

export interface Config {
  /** Globs of files in which nothing is reported. */
  ignore: string[];
  /** Ids of rules that do not run. */
  disable: string[];
  limits: Limits;
  couplings: Coupling[];
  /** How many commits before the base are read for files that change together. */
  historyCommits: number;
  agent: { brief: boolean; maxBlocks: number; tokenBudget: number };
}

export const DEFAULT_CONFIG: Config = {
  ignore: [],
  disable: [],
  limits: DEFAULT_LIMITS,
  couplings: [],
  historyCommits: 500,
  agent: { brief: true, maxBlocks: 3, tokenBudget: 1500 },
};

/** The schema is loaded only for repositories that have a config file, because zod is slow to import. */
export async function parseConfig(text: string | undefined): Promise<Config> {
  return text === undefined ? DEFAULT_CONFIG : (await import("./schema.js")).validateConfig(text);
}
