import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_CONFIG, parseConfig } from "../src/config/config.js";
import { CODE_RULES } from "../src/rules/index.js";
import { MENTION_RULES } from "../src/rules/mention-rules.js";
import { PATH_RULES } from "../src/rules/path-rules.js";
import { SIGNAL_RULES } from "../src/rules/signal-rules.js";
import { PROJECT } from "./support/repository.js";

const START = "<!-- tables -->\n";
const GROUPS = { Code: CODE_RULES, "Paths and links": PATH_RULES, "Names and keys outside code": MENTION_RULES };

const page = (name: string) => join(PROJECT, "docs", name);

test("the rules page lists every rule as its source describes it", async () => {
  const [introduction] = readFileSync(page("rules.md"), "utf8").split(START);
  const tables = Object.entries({ ...GROUPS, "Work that still compiles": SIGNAL_RULES }).map(([title, rules]) => {
    const rows = rules.map(
      ({ id, summary, limits }) =>
        `| ${[`\`${id}\``, summary, limits].map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`,
    );
    return `\n## ${title}\n\n| Rule | Reports | Limits |\n|---|---|---|\n${rows.join("")}`;
  });
  await expect(introduction + START + tables.join("")).toMatchFileSnapshot(page("rules.md"));
});

test("the config in the manual is the default one", async () => {
  const [, example] = /```jsonc\n(.*?)```/s.exec(readFileSync(page("configuration.md"), "utf8"));
  expect(await parseConfig(example)).toEqual({ $schema: expect.any(String), version: 1, ...DEFAULT_CONFIG });
});
