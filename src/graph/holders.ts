/** Of the files that hold a declaration's name, those in which the name can mean it. */

import { unique } from "../base/collections.js";
import { isDistinctive } from "../base/text.js";
import { languageOf } from "../languages/index.js";
import { hasFlag } from "../model/facts.js";
import { filesMeeting } from "../semantics/names/carriers.js";
import { canReach, holdsInCode, sourcesMentioning } from "../semantics/names/reach.js";
import type { Resolver } from "../semantics/resolver.js";
import type { CodeSymbol } from "../semantics/source-file.js";
import type { Side, Trees } from "./schema.js";

export interface Subject {
  symbol: CodeSymbol;
  side: Side;
}

/** `holders` narrows the search to some of the files that hold the name. */
export function othersThatMayName(
  trees: Trees,
  { symbol, side }: Subject,
  holders?: readonly string[],
): readonly string[] {
  const { name, declaration, file, isMember, isLocal } = symbol;
  const modules = trees[side].modules(file.language);
  if (name === "" || isLocal || (declaration.visibility === "file" && !modules.sharesUnit)) return [];
  const asOnThatSide = (path: string) => (side === "base" ? trees.patch.basePathOf(path) : undefined) ?? path;
  // A line that the patch wrote may name the declaration for the first time.
  const isTouched = (path: string) => trees.patch.fileAtHead(path) !== undefined;
  // Each importer gives a default export a name of its own, so what its file holds is the module's name.
  if (isDefaultExport(symbol))
    return holdingModuleName(trees, side, symbol.path).filter(
      (path) => isTouched(path) || modules.mayImport?.(asOnThatSide(path), symbol.path) !== false,
    );
  const word = (hasFlag(declaration, "nameless") && symbol.owner?.name) || name;
  const others = (holders ?? sourcesMentioning(trees.head, file.language, word)).filter(
    (path) => canReach(trees[side], symbol, asOnThatSide(path)) && holdsInCode(trees.head, file.language, path, word),
  );
  if (!isMember) return others.filter((path) => !modules.hasOwn?.(asOnThatSide(path), declaration, symbol.path));
  // Where interfaces are implicit, one that asks for a method need not know of any type that has it.
  const mayBeDuty = symbol.kind === "method" && file.language.traits.interfaces === "implicit";
  if (mayBeDuty || word !== name || others.length === 0) return others;
  const acquainted = new Set(acquaintedWith(trees[side], symbol, others.map(asOnThatSide)));
  return others.filter((path) => acquainted.has(asOnThatSide(path)) || isTouched(path));
}

export const isDefaultExport = ({ name, file, isMember }: CodeSymbol): boolean =>
  name === file.language.traits.defaultExport && !isMember;

/** Those of some files that can come by the type which has a member. */
function acquaintedWith(resolver: Resolver, member: CodeSymbol, paths: readonly string[]): readonly string[] {
  const modules = resolver.modules(member.file.language);
  const type = resolver.hierarchy.typeOf(member);
  const namers = type && isOwnStatic(member) ? modules.namersOf?.(type.name, member.name, paths) : undefined;
  const strangers = new Set(modules.strangersTo?.(member.path, namers ?? paths));
  const acquainted = (namers ?? paths).filter((path) => !strangers.has(path));
  // A distinctive name is worth a look wherever it stands, since generated code may hand the value on.
  const isPlain = !namers && acquainted.length > 0 && !isDistinctive(member.name);
  return isPlain ? filesMeeting(resolver, member, acquainted) : acquainted;
}

/** A static member that no trait asks for, so that no type parameter can stand for its type. */
const isOwnStatic = ({ declaration, owner }: CodeSymbol): boolean =>
  hasFlag(declaration, "static") &&
  (owner?.kind === "extension" ? !owner.declaration.supertypes?.length : owner?.kind !== "interface");

export function holdingModuleName(trees: Trees, side: Side, path: string): string[] {
  const language = languageOf(path);
  if (!language) return [];
  const terms = trees[side].modules(language).importTerms(path);
  return unique(terms.flatMap((term) => sourcesMentioning(trees.head, language, term)));
}
