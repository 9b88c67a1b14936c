/**
 * The locals that a patch declared anew above a use that it left alone. Locals have no names by which to pair them, so
 * the use does it: what it meant in the base is what the local was.
 */

import { countWhile, memoisedPer, remember } from "../base/collections.js";
import { withoutSpace } from "../base/text.js";
import type { Patch, SymbolChange } from "../changes/patch.js";
import { symbolChange } from "../changes/symbols.js";
import type { Twins } from "../changes/twins.js";
import { isVendored } from "../config/roles.js";
import { isData } from "../model/facts.js";
import { symbolsOf } from "../semantics/names/binding.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { carriedOver, fillsIn, isAlike, isNameless } from "./carried-types.js";
import type { Trees } from "./schema.js";
import { twinsOf } from "./twins.js";

const known = new WeakMap<Patch, SymbolChange[]>();

/** The kind of each is `type` where the facts show another type, and otherwise `edited`. */
export const editedLocals = (trees: Trees): SymbolChange[] =>
  remember(known, trees.patch, () =>
    trees.patch.files.flatMap(({ headPath = "" }) => {
      const file = isVendored(headPath) ? undefined : trees.head.file(headPath);
      const twins = file && twinsOf(trees, file);
      return twins ? twins.after.symbols.flatMap((symbol) => changeOf(trees, twins, symbol) ?? []) : [];
    }),
  );

/** The parameters of a function that other code can name are part of its signature. */
const isPlainLocal = ({ isLocal, isMember, declaration, kind, owner }: CodeSymbol): boolean =>
  isLocal && !isMember && isData(declaration) && (kind !== "parameter" || owner?.isLocal !== false);

function changeOf(trees: Trees, twins: Twins, local: CodeSymbol): SymbolChange | undefined {
  const { start, extent } = local.declaration;
  if (!isPlainLocal(local) || !(twins.isWritten(start) || twins.isWritten(extent.end - 1))) return undefined;
  const old = formerMeaning(trees, twins, local);
  if (!old || !isData(old.declaration) || headingOf(old) === headingOf(local)) return undefined;
  return symbolChange(isRetyped(trees, old, local) ? "type" : "edited", old, local);
}

/** What it is declared with may stand before or after it on its line, as a C type and the source of a loop do. */
const headingOf = ({ file: { lines }, line, text }: CodeSymbol): string =>
  withoutSpace(lines.slice(lines.spanOf(line)) + text);

const bareUsesOf = memoisedPer((file: SourceFile, name) =>
  file
    .referencesTo(name)
    .filter(({ receiver }) => !receiver)
    .sort((a, b) => a.start - b.start),
);

function formerMeaning({ base, head }: Trees, twins: Twins, local: CodeSymbol): CodeSymbol | undefined {
  const { file, name, declaration } = local;
  const [all, scope] = [bareUsesOf(file, name), file.scope(declaration.scope)];
  const placeOf = (offset: number) => countWhile(all, ({ start }) => start < offset);
  const use = all
    .slice(placeOf(scope.start), placeOf(scope.end))
    .find((each) => !twins.isWritten(each.start) && symbolsOf(head.resolve(file, each)).includes(local));
  const twin = use && twins.ofReference(use);
  const olds = symbolsOf(twin && base.resolve(twins.before, twin));
  // A name that is assigned several times has as many declarations.
  return olds.find((old) => twins.replaces(old.declaration.start, declaration.start)) ?? olds[0];
}

function isRetyped({ base, head, patch }: Trees, old: CodeSymbol, local: CodeSymbol): boolean {
  const [was, is] = [carriedOver(patch, base.types.declared(old)), head.types.declared(local)];
  const isWritten = old.declaration.typeText !== undefined && local.declaration.typeText !== undefined;
  const isTold = isWritten || !([was, is].some(isNameless) || fillsIn(was, is) || fillsIn(is, was));
  return isTold && "arguments" in is && !isAlike(was, is);
}
