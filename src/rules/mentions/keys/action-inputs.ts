/** The inputs, outputs and secrets of a GitHub action or a reusable workflow belong to those who call that file. */

import { entriesOf } from "../../../artifacts/data/index.js";
import { type Mention, standsAlone } from "../../../artifacts/names/mentions.js";
import { folderOf, isInside, joinPath, nameOf } from "../../../base/paths.js";
import { isDistinctive } from "../../../base/text.js";
import type { LostKey } from "../../../changes/keys.js";
import { BY_SPELLING, CERTAIN, decide, UNRELATED } from "../../../model/certainty.js";
import type { Tree } from "../../../snapshot/tree.js";
import type { Context } from "../../rule.js";
import { findLeftovers, isPartOfLongerKey, type Leftover } from "./search.js";

export async function usesOfInput(context: Context, key: LostKey): Promise<Leftover[]> {
  const { tree } = context.head;
  // Its callers are told of a file that is gone.
  if (!tree.has(key.path)) return [];
  const isAction = /^action\.ya?ml$/.test(nameOf(key.path));
  const address = isAction ? folderOf(key.path) : key.path;
  const ownerOf = (path: string) =>
    ["action.yml", "action.yaml"]
      .flatMap((name) => tree.filesNamed(name).map(folderOf))
      .filter((folder) => isInside(path, folder))
      .sort((a, b) => b.length - a.length)[0];
  return findLeftovers(context, key, (mention) => {
    const { path, before, role } = mention;
    const calls = callsOf(tree, path, address);
    const isOwn = isAction && ownerOf(path) === address;
    return decide([
      [isPartOfLongerKey(mention), UNRELATED],
      [path === key.path && /(?<![\w.-]|\bneeds\.)(github\.event\.)?inputs\.$/.test(before), CERTAIN],
      [calls.some((call) => isPassedBy(call, mention)), CERTAIN],
      [isOwn && role === "code" && /\b(get\w*Input|setOutput)\(\s*["'`]$/.test(before), CERTAIN],
      [calls.length > 0 && before.endsWith(".outputs."), BY_SPELLING],
      [isOwn && role === "docs" && isDistinctive(key.name), BY_SPELLING],
    ]);
  });
}

interface Call {
  /** The keys that lead to its step or job. */
  holder: string;
  start: number;
}

/** Where a file has `uses: ./address`. */
const callsOf = (tree: Tree, path: string, address: string): Call[] =>
  (entriesOf(tree, path) ?? []).flatMap(({ path: keys, key, value }) =>
    key?.text === "uses" && value?.text.startsWith("./") && joinPath(value.text) === address
      ? { holder: keys.slice(0, -1).join(), start: key.start }
      : [],
  );

function isPassedBy(call: Call, mention: Mention): boolean {
  const { lines, entry, form, start } = mention;
  const keys = form === "key" && standsAlone(mention) ? (entry?.path ?? []) : [];
  if (!/^(with|secrets)$/.test(keys.at(-2) ?? "") || keys.slice(0, -2).join() !== call.holder) return false;
  // All the steps of a job have the same keys above them, so only the dash that opens each tells them apart.
  const dash = `\n${" ".repeat(Math.max(0, lines.positionAt(call.start).column - 3))}- `;
  return lines.text.lastIndexOf(dash, call.start) === lines.text.lastIndexOf(dash, start);
}
