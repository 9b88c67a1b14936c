/** A manual speaks of the reader's files, which may be named like the project's own. */

import type { Lines, Span } from "../../base/text.js";
import type { Tree } from "../../snapshot/tree.js";
import { entriesOf } from "../data/index.js";

/** The table of each manifest whose keys are the commands that it installs. */
const COMMAND_TABLES = [
  ["package.json", "bin"],
  ["pyproject.toml", "project.scripts"],
  ["pyproject.toml", "tool.poetry.scripts"],
] as const;
const COMMAND = /^\s*(?:\$\s+)?(?:(?:npx|uvx)\s+)?([\w.-]+)\s/;
const LIKE = /\b(file|folder|directory|path) (like|such as) [`"']?$/;

const isOwnCommand = (tree: Tree, command: string): boolean =>
  COMMAND_TABLES.some(([manifest, table]) =>
    entriesOf(tree, manifest)?.some(({ path }) => path.join(".") === `${table}.${command}`),
  );

export function mayBeExample(tree: Tree, lines: Lines, { start }: Span): boolean {
  const opening = lines.slice({ start: lines.spanOf(lines.lineAt(start)).start, end: start });
  const command = COMMAND.exec(opening)?.[1];
  return LIKE.test(opening) || (command !== undefined && isOwnCommand(tree, command));
}
