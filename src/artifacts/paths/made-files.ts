/** A file can leave the repository and still exist where it is used, because a build or a user makes it. */

import { folderOf, nameOf } from "../../base/paths.js";
import { escapeRegExp } from "../../base/text.js";
import { isGenerated } from "../../config/roles.js";
import type { Tree } from "../../snapshot/tree.js";
import { coreOf } from "./spelling.js";

const TEMPLATE_ENDINGS = ["in", "cmake", "tmpl", "template", "j2", "example", "sample", "dist"];
const GENERATOR_INPUT = /\.(proto|thrift|fbs|capnp|idl|fpp|y|yy|l|ll|g4|rl|pyx|scss|less)$/;

/** Why a deleted file may now be made instead. */
export function whyItMayBeMade(base: Tree, head: Tree, path: string): string | undefined {
  const name = nameOf(path);
  const isInput = (file: string) => GENERATOR_INPUT.test(file) && name.startsWith(coreOf(nameOf(file)));
  const source =
    TEMPLATE_ENDINGS.flatMap((ending) => head.filesNamed(`${name}.${ending}`))[0] ??
    head.filesIn(folderOf(path)).find(isInput);
  if (source !== undefined) return `it may now be made from \`${source}\``;
  const target = new RegExp(`^${escapeRegExp(name)} *:(?!=).*\\r?\\n\\t`, "m");
  const hasRecipe = (file: string) => /makefile/i.test(nameOf(file)) && target.test(head.text(file) ?? "");
  if (head.filesIn(folderOf(path)).some(hasRecipe)) return "a Makefile beside it has a recipe for it";
  if (isGenerated(base.text(path) ?? "")) return "it was generated, so a build may still make it";
  return head.isIgnored(path) ? "git ignores that path, so a build may make it" : undefined;
}
