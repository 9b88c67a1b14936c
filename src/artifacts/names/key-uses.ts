/** The syntax by which each kind of key is used. A use ties a mention to its key more surely than its spelling can. */

import { nameOf, stemOf } from "../../base/paths.js";
import { mentions } from "../../base/text.js";
import type { Tree } from "../../snapshot/tree.js";
import { keysInFile } from "./file-keys.js";
import type { KeyKind } from "./key-definition.js";
import { type Mention, standsAlone } from "./mentions.js";

export const KEY_NOUNS: Readonly<Record<KeyKind, string>> = {
  environment: "environment variable",
  flag: "flag",
  command: "subcommand",
  route: "route",
  serialised: "serialised key",
  setting: "key",
  literal: "string",
  package: "package",
  dependency: "dependency",
  feature: "feature",
  script: "script",
  option: "build option",
  variable: "build variable",
  target: "target",
  input: "input or output",
  style: "style variable",
  model: "model name",
  data: "config key",
};

const pathOf = ({ entry }: Mention) => entry?.path.join("/") ?? "";
const isWholeKey = (mention: Mention) => mention.form === "key" && standsAlone(mention);
const isCMake = ({ path }: Mention) => /CMakeLists\.txt$|\.cmake(\.in)?$/.test(path);
const isExpanded = ({ before, after }: Mention) => /\$[{(]$/.test(before) && /^[})]/.test(after);
const isImported = ({ before, after }: Mention) =>
  /\b(from|import|require|mock|requireActual)\s*\(?\s*["']$/.test(before) && /^["'/]/.test(after);

const USES: Partial<Record<KeyKind, (mention: Mention) => boolean>> = {
  environment: (mention) =>
    isWholeKey(mention) ||
    (/^\s*- name: ["']?$/.test(mention.before) && /^["']?\s*$/.test(mention.after)) ||
    /(\$\{?|\b(export|ENV|-e|--env) +|[Ee]nv\w*[.([]["']?)$/.test(mention.before) ||
    mention.after.startsWith("="),
  serialised: isWholeKey,
  setting: (mention) => isWholeKey(mention) || /(\$\{|-D)$/.test(mention.before) || /^ ?=/.test(mention.after),
  route: ({ before, form }) => form === "string" || /\b(curl|GET|POST|PUT|DELETE|PATCH|localhost)\b/.test(before),
  package: (mention) =>
    (standsAlone(mention) && /(ependencies\/.+|(dependency|parent)\/artifactId)$/.test(pathOf(mention))) ||
    /(\s(-p|--package|--filter|--workspace|-pl|-w)[ =]:?|\b(install|add|go get) +|\b(crate|package): *)["']?$/.test(
      mention.before,
    ) ||
    isImported(mention),
  dependency: (mention) =>
    isImported(mention) ||
    (mention.form === "code" && /^\s*(pub )?use $/.test(mention.before) && mention.after.startsWith("::")),
  feature: (mention) =>
    /\bfeature\s*=\s*"$|(--features|-F|--extras?)[ =]["']?([\w/-]+[, ])*$|\binstall\b.*\[([\w-]+, ?)*$/.test(
      mention.before,
    ) ||
    (mention.form === "value" && /(^features\/[^/]+|features)$/.test(pathOf(mention))),
  script: ({ before }) =>
    /\b((npm|pnpm|yarn|bun)( -[\w-]+)* run(-script)?( -[\w-]+)*|pnpm|yarn|run-[sp]( [\w:-]+)*|npm-run-all( [\w:-]+)*) +$|\bnpm:$/.test(
      before,
    ),
  option: (mention) =>
    /(-D ?|get_option\(')$/.test(mention.before) ||
    isExpanded(mention) ||
    (isCMake(mention) && mention.form === "text"),
  variable: (mention) =>
    isExpanded(mention) ||
    /--build-arg[ =]$/.test(mention.before) ||
    (isCMake(mention) && /^\s*(\w*if\s*\(.*)?$/i.test(mention.before) && /^[\s()]/.test(mention.after)),
  target: (mention) =>
    /(\b(g?make|just|ninja|gradlew?)( -[\w-]+| \w+=\S+)* +|\$\(MAKE\) +|--(target|bin|example|bench|test)[ =]| -P ?|\bbin\/|(^|\s)\.\/|["' ](\/\/[\w/-]*)?:)$/.test(
      mention.before,
    ) ||
    (isCMake(mention) &&
      /^\s*(target_\w+|add_dependencies|set_target_properties|install)\s*\((.*\s)?$/i.test(mention.before)) ||
    (/akefile|\.mk$/.test(mention.path) && /^[\w-][\w -]*:(?!=)([^=]*\s)?$/.test(mention.before)),
};

export const isUseOf = (kind: KeyKind, mention: Mention): boolean => USES[kind]?.(mention) ?? false;

/** The names by which the repository's own programs are run. */
export function programsOf(tree: Tree): string[] {
  const manifests = ["package.json", "Cargo.toml", "pyproject.toml", "setup.py", "go.mod", "CMakeLists.txt"];
  const declared = manifests
    .flatMap((name) => tree.filesNamed(name))
    .filter((path) => path.split("/").length <= 3)
    .flatMap((path) => keysInFile(tree, path))
    .filter(({ kind }) => kind === "package" || kind === "target");
  const folders = tree.paths.flatMap((path) => /^(?:cmd|bin|src\/bin)\/([\w-]+)/.exec(path)?.[1] ?? []);
  return [...new Set([...declared.map(({ name }) => nameOf(name)), ...folders])];
}

/** The command that a mention is part of, from its start. A backslash at the end of a line continues it. */
export function commandBefore({ lines, line, before }: Mention): string {
  let command = before;
  for (let above = line - 1; above > 0 && lines.line(above).endsWith("\\"); above -= 1) {
    command = lines.line(above).slice(0, -1) + command;
  }
  return command.split(/&&|\|\|?|;|`|\$\(/).at(-1) ?? "";
}

/** Whether a command runs one of `programs`, or the file at `path`. */
export function runsProgram(command: string, programs: readonly string[], path: string): boolean {
  const words = command.split(/[\s"'(,[]+/).map((word) => nameOf(word));
  return (
    mentions(command, nameOf(path)) ||
    words.some((word) => programs.includes(word) || word.endsWith(`.${stemOf(path)}`))
  );
}
