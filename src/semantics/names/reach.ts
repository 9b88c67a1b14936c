/** Which files can name a declaration. */

import { sharedDepth } from "../../base/paths.js";
import { occurrences } from "../../base/text.js";
import { isVendored } from "../../config/roles.js";
import { languageIn, languageOf, OF_FRAGMENTS } from "../../languages/index.js";
import type { Language } from "../../languages/language.js";
import type { Wildcard } from "../../model/facts.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";

/** The source files of a language family that mention a term, outside vendored code. */
export function sourcesMentioning(resolver: Resolver, language: Language, term: string): string[] {
  const { tree } = resolver;
  const takesFragments = language.family === OF_FRAGMENTS?.family;
  const familyOf = (path: string) => (takesFragments ? languageIn(tree, path) : languageOf(path))?.family;
  return tree.searchWhere(term, (path) => familyOf(path) === language.family && !isVendored(path));
}

/** A line up to a place in a comment. A quote before the comment, or an interpolation in it, leaves that in doubt. */
const IN_LINE_COMMENT = {
  slashes: /^[^"'`/]*(?:\/(?![/*])[^"'`/]*)*(?:\/\/|\/\*(?!.*\*\/))(?!.*(?:\$\{|\*\/|["`]\s*[,)+;]))/,
  hashes: /^[^"'#]*#[^{"']*$/,
};
const LONGEST_COMMENT = 8000;

/** Whether a word may stand in a file's code. Licences and doc comments are full of words such as `copy` and `timer`. */
export function holdsInCode({ tree }: Resolver, { traits }: Language, path: string, word: string): boolean {
  const text = tree.text(path);
  // A name that ends in marks has more than one spelling.
  if (text === undefined || /\w\W+$/.test(word)) return true;
  for (const { start } of occurrences(text, word)) {
    const line = text.slice(text.lastIndexOf("\n", start) + 1, start);
    const isComment = traits.hashComments
      ? IN_LINE_COMMENT.hashes.test(line)
      : IN_LINE_COMMENT.slashes.test(line) || (/^\s*\*/.test(line) && isInBlockComment(text, start));
    if (!isComment) return true;
  }
  return false;
}

/** Only a comment that opens its line counts, since `/*` also stands in globs. */
function isInBlockComment(text: string, offset: number): boolean {
  const before = text.slice(Math.max(0, offset - LONGEST_COMMENT), offset);
  const opening = before.lastIndexOf("/*");
  const opensLine = opening >= 0 && before.slice(before.lastIndexOf("\n", opening) + 1, opening).trim() === "";
  return opensLine && !/\*\/|\$\{/.test(before.slice(opening));
}

/** Whether a file is allowed to name a declaration at all. */
export function canReach(resolver: Resolver, { declaration, path, file }: CodeSymbol, from: string): boolean {
  if (from === path || declaration.visibility === undefined || declaration.visibility === "public") return true;
  const modules = resolver.modules(file.language);
  if (declaration.visibility === "file") return modules.sharesUnit?.(path, from) ?? false;
  return modules.canAccess?.(declaration, path, from) ?? true;
}

export const isOrIncludes = (resolver: Resolver, file: SourceFile, path: string): boolean =>
  path === file.path || resolver.modules(file.language).inclusions?.(file.path).has(path) === true;

/** Whether a file is outside the package or crate of a declaration. */
export const isOfOtherPackage = (resolver: Resolver, { declaration, path, file }: CodeSymbol, from: string): boolean =>
  resolver.modules(file.language).canAccess?.({ ...declaration, visibility: "package" }, path, from) === false;

/** Whether a file sees the names that a wildcard of `unit` brings. */
export function canSee(resolver: Resolver, { path, language }: SourceFile, wildcard: Wildcard, from: string): boolean {
  if (from === path || (wildcard.visibility ?? "public") === "public") return true;
  return (
    resolver.modules(language).canAccess?.({ ...wildcard, name: "*", kind: "import", extent: wildcard }, path, from) ??
    true
  );
}

/** Orders files by how likely they are to mean a declaration: those that name its type or module, then the nearest. */
export function likeliestFirst(
  resolver: Resolver,
  { owner, file, path }: CodeSymbol,
  paths: readonly string[],
): string[] {
  const terms = owner?.name ? [owner.name] : resolver.modules(file.language).importTerms(path);
  const qualified = new Set(terms.flatMap((term) => resolver.tree.searchIn(paths, term)));
  const isQualified = (each: string) => Number(qualified.has(each));
  return paths.toSorted((a, b) => isQualified(b) - isQualified(a) || sharedDepth(b, path) - sharedDepth(a, path));
}
