import { KEY_NOUNS } from "../../artifacts/names/key-uses.js";
import type { Mention } from "../../artifacts/names/mentions.js";
import { lostFrameworkKeys } from "../../changes/framework-losses.js";
import { type LostKey, lostKeys } from "../../changes/keys.js";
import { holdsAt } from "../../semantics/frameworks/uses.js";
import { defineRule } from "../rule.js";
import { frameworkProposals } from "./framework-proposals.js";
import { leftoversOf } from "./keys/index.js";
import type { Leftover } from "./keys/search.js";
import { certaintyAfterRemoval, proposeFor } from "./mention-search.js";

const MAX_FILES_OF_A_DROPPED_KEY = 25;

/** A string that so many files hold has moved to a reader that we cannot see. */
const isReadElsewhere = ({ kind, newName }: LostKey, leftovers: readonly Leftover[]): boolean =>
  (kind === "literal" || kind === "setting") &&
  newName === undefined &&
  new Set(leftovers.map(({ mention }) => mention.path)).size > MAX_FILES_OF_A_DROPPED_KEY;

/** A framework's readers have found the uses of its keys in pages and code, and the rest only shares their spelling. */
const isReadByFramework = ({ form, path }: Mention) => form === "code" || (form === "prose" && /\.html?$/.test(path));

export const staleKey = defineRule({
  id: "stale-key",
  summary:
    "A config key, environment variable, flag, route, script, feature, package or build name that the patch renamed or removed is still in use.",
  details: [
    "A key is gone when its last definition is, so deleting the only code that reads a setting leaves behind every config that sets it. A [framework](../frameworks.md) adds kinds of its own.",
    "",
    "| Kind | Defined by | Used as |",
    "|---|---|---|",
    "| Environment variable | `getenv`, `os.environ`, `process.env`, `env::var`, `env` tags | `$NAME`, `NAME=`, a key in YAML or `.env` |",
    "| Setting or serialised key | A string in source, a `${placeholder}`, a struct tag, a serde rename | A flat or nested key, `-Dname`, its upper-case variable |",
    "| Flag, subcommand | argparse, Click, cobra, pflag, clap, commander, `getopt_long`, a shell `case` | A command that runs one of the repository's programs; `args.name` |",
    "| Route | Express, `net/http`, axum, OpenAPI paths | A URL in a string or a request |",
    "| Package, dependency | `package.json`, `Cargo.toml`, `pyproject.toml`, `setup.py`, `pom.xml`, `go.mod` | A dependency entry, an import, `-p`, `install` |",
    "| Feature, script | Cargo features, Python extras, npm scripts | `cfg(feature)`, `--features`, `crate/feature`, `npm run` |",
    "| Build option, variable, target | CMake, Make, Meson, Bazel, Gradle, Maven, Dockerfile `ARG` | `-DNAME`, `${NAME}`, `make name`, `--target` |",
    "| Input, output, secret | A GitHub action or reusable workflow | `inputs.name`, `with:` under a local `uses:`, `getInput` |",
    "| Style variable | `--name:` in a style sheet | `var(--name)`, `getPropertyValue` |",
    "| Model name | XML `name` and `id`, JSON Schema, OpenAPI, Protocol Buffers, Thrift, GraphQL and similar; a table or column of an SQL schema; a class of a CSS module; a shell script's function | Any distinctive mention, generated code's spellings included |",
    "| Config key | A key that a config renamed, or that a message file or an imported JSON file dropped | The string or field by which code reads it |",
    "",
    "A use is confirmed when the key was renamed, or is a feature, script or build option. After a plain removal it is suspected, because a tool outside the repository may read the same name. Scripts and features belong to their manifest's folder. A flag that another subcommand still defines counts as present. A project's own wrapper around `getenv` or a flag library gives a plain string, whose mentions are only suspected. After its removal, they are hints, but for a config's key, a name of three words, and what lies in the same subfolder. In strings and test data, they are always hints.",
  ],
  limits:
    "A key that is put together at run time is not seen. One that is a plain word counts only where syntax marks its use. A string that code dropped and that over 25 files hold is taken to have another reader.",
  mend: "Use the new key. If deployed configs still have the old one, read both for a while.",
  example: `
@@ config.yaml
-retry_limit: 3
+retry_count: 3
 retry_delay: 5
@@ client.py
 def attempts(config):
     return config["retry_limit"]`,
  async *check(context) {
    yield* frameworkProposals(context, "key");
    for (const key of lostKeys(context.base, context.head, context.patch)) {
      const leftovers = await leftoversOf(context, key);
      if (isReadElsewhere(key, leftovers)) continue;
      const isFrameworks = lostFrameworkKeys(context).some(({ before }) => before.name === key.name);
      for (const { mention, certainty, spelling } of leftovers) {
        if ((isFrameworks && isReadByFramework(mention)) || holdsAt(context.head, mention.path, mention.start))
          continue;
        const subject = `the ${KEY_NOUNS[key.kind]} \`${key.name}\``;
        const { newName } = spelling;
        yield proposeFor(
          mention,
          key.cause.newName === undefined ? certaintyAfterRemoval(mention, certainty) : certainty,
          {
            message: key.newName
              ? `${subject} was ${key.isExactRename ? "renamed to" : "replaced by"} \`${key.newName}\``
              : `${subject} is gone from ${key.path}`,
            help: newName ? `write \`${newName}\` here` : "remove this, or name what replaced it",
            cause: key.cause,
            replacement: key.isExactRename && certainty.doubt === undefined ? newName : undefined,
          },
        );
      }
    }
  },
});
