/** A flag or a subcommand belongs to a program, so the command line that it stands in decides. */

import { commandBefore, programsOf, runsProgram } from "../../../artifacts/names/key-uses.js";
import { isPartOfLongerName, type Mention, standsAlone } from "../../../artifacts/names/mentions.js";
import { spell } from "../../../artifacts/names/spellings.js";
import { remember } from "../../../base/collections.js";
import { isDistinctive, mentions } from "../../../base/text.js";
import { definersOf, type LostKey } from "../../../changes/keys.js";
import { isSourcePath } from "../../../languages/index.js";
import { BY_SPELLING, CERTAIN, type Certainty, decide, UNRELATED } from "../../../model/certainty.js";
import type { Tree } from "../../../snapshot/tree.js";
import type { Context } from "../../rule.js";
import { findLeftovers, type Leftover, MAY_BE_EXTERNAL } from "./search.js";

const programsByTree = new WeakMap<Tree, string[]>();

export async function usesOnCommandLines(context: Context, key: LostKey): Promise<Leftover[]> {
  const { tree } = context.base;
  // Every library for command lines has its own `--help`.
  if (key.name === "--help" || definersOf(key, context.head).length > 0) return [];
  const programs = isSourcePath(key.path) ? remember(programsByTree, tree, () => programsOf(tree)) : [];
  const judge = key.kind === "flag" ? certaintyOfFlag : certaintyOfSubcommand;
  const found = await findLeftovers(context, key, (mention) =>
    isPartOfLongerName(mention) || mention.form === "code" ? UNRELATED : judge(mention, key, programs),
  );
  return key.kind === "flag" ? [...found, ...(await asArgparseAttribute(context, key))] : found;
}

/** The words of a command line, without the prompt or the opening of the string that holds it. */
const wordsOfCommand = (command: string): string[] =>
  command
    .replace(/^.*["']|^\W+/, "")
    .trim()
    .split(/\s+/);

function certaintyOfFlag(mention: Mention, key: LostKey, programs: string[]): Certainty | undefined {
  const command = commandBefore(mention);
  const [first = ""] = wordsOfCommand(command);
  const runsOurs = runsProgram(command, programs, key.path);
  const runsAnother = mention.form !== "prose" && /^[\w./-]{2,}$/.test(first) && !/^-\w,?$/.test(first);
  const isPassedOn = mention.role === "code" && standsAlone(mention) && mention.path !== key.path;
  return decide([
    [runsOurs && Boolean(key.newName) && !isSourcePath(mention.path) && isDistinctive(key.name), CERTAIN],
    [runsOurs, MAY_BE_EXTERNAL],
    [runsAnother || isPassedOn, UNRELATED],
    [isDistinctive(key.name), BY_SPELLING],
  ]);
}

function certaintyOfSubcommand(mention: Mention, key: LostKey, programs: string[]): Certainty | undefined {
  const command = commandBefore(mention);
  const words = wordsOfCommand(command);
  const [program = "", group = ""] = words;
  const followsProgram =
    /\s$/.test(command) && mention.form !== "prose" && runsProgram(words.at(-1) ?? "", programs, key.path);
  // `shop orders list`, where `list` was defined under `orders/`.
  const followsGroup = words.length === 2 && programs.includes(program) && mentions(key.path, group);
  return followsProgram || followsGroup ? MAY_BE_EXTERNAL : UNRELATED;
}

/** Python's argparse makes `args.dry_run` of `--dry-run`, unless the file names the attribute itself. */
async function asArgparseAttribute(context: Context, { name, newName, path }: LostKey): Promise<Leftover[]> {
  const attribute = { name: spell(name, "snake"), newName: newName && spell(newName, "snake") };
  if (!path.endsWith(".py") || attribute.name === attribute.newName) return [];
  const namesIt = new RegExp(`["']${attribute.name}["']|\\b${attribute.name} ?=[^=]`);
  if (namesIt.test(context.head.tree.text(path) ?? "")) return [];
  const judge = ({ form, before }: Mention) =>
    form === "code" && /\b\w*(args|opt(ion)?s)\.$/.test(before) ? BY_SPELLING : UNRELATED;
  return findLeftovers(context, attribute, judge, (each) => each === path);
}
