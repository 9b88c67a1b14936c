/** Names in C and C++ that seem lost, and have a meaning that no lookup in the repository's files finds. */

import { memoisedPer } from "../../base/collections.js";
import { nameOf } from "../../base/paths.js";
import { escapeRegExp, mentions } from "../../base/text.js";
import type { Use } from "../../graph/schema.js";
import { hasFlag, isType } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import type { Tree } from "../../snapshot/tree.js";
import type { Context } from "../rule.js";

type Place = Pick<Use, "file" | "reference">;

export const hasHiddenMeaning = (context: Context, use: Place, olds: readonly CodeSymbol[]): boolean =>
  use.file.language.traits.preprocessor === true &&
  olds.length > 0 &&
  (olds.every((old) => isNamespaceOfDependency(context, old)) ||
    olds.some((old) => isInUnreadBranch(context, old)) ||
    isInMadeHeader(context, use, olds) ||
    olds.every((old) => wasLentByIncluder(context, use, old)) ||
    namesIncludedDefinition(context, use));

/** Whether headers are included from a folder of that name, and the repository has none of them. */
const isLibrary = memoisedPer((tree: Tree, name) => {
  const header = new RegExp(`<${escapeRegExp(name)}/([^>\\n]+)>`, "g");
  const included = tree.search(`<${name}/`).flatMap((path) => [...(tree.text(path) ?? "").matchAll(header)]);
  return included.length > 0 && included.every(([, path = ""]) => tree.filesNamed(nameOf(path)).length === 0);
});

/** The repository only added to it, as it may to `boost`, or declared its types ahead. */
const isNamespaceOfDependency = ({ head }: Context, old: CodeSymbol): boolean =>
  old.kind === "namespace" && (isOnlyAhead(old) || isLibrary(head.tree, old.qualifiedName.split(".")[0] ?? ""));

const isOnlyAhead = ({ kind, declaration, members }: CodeSymbol): boolean =>
  kind === "namespace" ? members.length > 0 && members.every(isOnlyAhead) : hasFlag(declaration, "forward");

/** The line that declared it is as it was, in a branch of an `#if` of which only the names are read now. */
function isInUnreadBranch({ head, patch }: Context, { path, name, line, declaration }: CodeSymbol): boolean {
  const { headPath = "", diff } = patch.fileAtBase(path) ?? {};
  const [file, headLine] = [head.file(headPath), diff?.headLine(line)];
  if (!file || !hasFlag(declaration, "conditional") || hasFlag(declaration, "synthetic")) return false;
  // A type's name that is read so loosely may only be declared ahead.
  return file
    .referencesTo(name)
    .some(({ start, lenient }) => (!lenient || !isType(declaration)) && file.lines.lineAt(start) === headLine);
}

/** A file that takes its macros from what includes it needs none once nothing does. */
function wasLentByIncluder({ base, head }: Context, { file: { path, language } }: Place, old: CodeSymbol): boolean {
  if (old.kind !== "macro" || !base.modules(language).inclusions?.(old.path).has(path)) return false;
  return (
    head
      .modules(language)
      .unitsWith?.(path)
      .every((unit) => unit === path) === true
  );
}

const TEMPLATE_ENDINGS = [".in", ".cmake", ".cmake.in", ".meson"];

/** The template, such as `config.h.in`, from which a build may make one of some headers, if it holds a name. */
export const templateHolding = ({ head: { tree } }: Context, name: string, headers: readonly string[]) =>
  headers
    .flatMap((path) => TEMPLATE_ENDINGS.flatMap((ending) => tree.filesNamed(nameOf(path) + ending)))
    .find((template) => mentions(tree.text(template) ?? "", name));

/** Whether a name is in a header that only the build makes: its old file, or an included one. */
function isInMadeHeader(context: Context, { file, reference }: Place, olds: readonly CodeSymbol[]): boolean {
  const { head } = context;
  const headers = [...olds.map(({ path }) => path), ...(head.modules(file.language).absentIncludes?.(file.path) ?? [])];
  const made = headers.filter((path) => !head.tree.has(path));
  return templateHolding(context, reference.name, made) !== undefined;
}

/** `#define FILL fill_wide` uses nothing where an included file defines `FILL`: it gives that its name. */
function namesIncludedDefinition({ head }: Context, { file, reference }: Place): boolean {
  const macro = file.enclosing(reference.start);
  if (macro?.kind !== "macro" || macro.declaration.parameters || macro.declaration.extent.end > reference.end)
    return false;
  const heading = new RegExp(`\\w[\\s*]+${escapeRegExp(macro.name)}\\s*\\([^;{}]*\\)\\s*\\{`);
  const isIncluded = (path: string) => head.modules(file.language).inclusions?.(file.path).has(path) === true;
  return head.tree.searchWhere(macro.name, isIncluded).some((path) => heading.test(head.tree.text(path) ?? ""));
}
