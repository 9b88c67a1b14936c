/** An `#include` finds a header that moved by the end of its path. A build does so only if it searches the new folder. */

import { memoisedPer } from "../../base/collections.js";
import { folderOf, isInside, nameOf } from "../../base/paths.js";
import { escapeRegExp } from "../../base/text.js";
import type { Use } from "../../graph/schema.js";
import { isSourcePath } from "../../languages/index.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";
import { isBuildInput } from "./counter-explanations.js";

export function movedHeader(
  context: Context,
  { file, reference, binding, before, isWritten }: Use,
): Proposal | undefined {
  if (!file.language.traits.preprocessor || binding.kind !== "module" || before?.binding.kind !== "module")
    return undefined;
  const [was, is] = [before.binding.module.id, binding.module.id];
  const specifier = reference.name.replace(/^<|>$/g, "");
  if (isWritten || was === is || context.patch.headPathOf(was) !== is || !is.endsWith(`/${specifier}`))
    return undefined;
  const root = is.slice(0, -specifier.length - 1);
  if (root === folderOf(file.path) || isSearched(context, root)) return undefined;
  return {
    path: file.path,
    span: reference,
    message: `\`${specifier}\` moved to ${is}`,
    help: `include it from its new place, or put ${root} on the include path`,
    cause: context.patch.causeForPath(was),
    doubt: unreachable(`the build may search ${root}`),
    weight: 0.8,
  };
}

/** The signs: a build file names the folder by itself or lies in it, or another file takes a header from it so. */
const isSearched = memoisedPer(({ head, patch }: Context, root): boolean => {
  const { tree } = head;
  const asFolder = new RegExp(`(-I|[\\s"'(/}])${escapeRegExp(nameOf(root))}/?([\\s"'),>;]|$)`, "m");
  const builders = [nameOf(root), `I${nameOf(root)}`].flatMap((word) => tree.searchWhere(word, isBuildInput));
  if (builders.some((path) => asFolder.test(tree.text(path) ?? "")) || tree.filesIn(root).some(isBuildInput))
    return true;
  const stayers = tree.filesIn(root).filter((path) => patch.basePathOf(path) === path);
  const takesItBare = (user: string, header: string) =>
    !isInside(user, root) && isSourcePath(user) && tree.text(user)?.includes(`include "${nameOf(header)}"`);
  const isAlone = (header: string) => tree.filesNamed(nameOf(header)).length === 1;
  return stayers
    .filter(isAlone)
    .some((header) => tree.search(nameOf(header)).some((user) => takesItBare(user, header)));
});
