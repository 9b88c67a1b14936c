/** A declaration that each build has in a form of its own, and that code for all of them uses by one name. */

import { folderOf } from "../../base/paths.js";
import { contains } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { displayName, fateOf } from "../../changes/symbols.js";
import type { Use } from "../../graph/schema.js";
import { hasFlag, isRequired } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import { areExclusive, isApartFrom } from "../names/c-conditions.js";
import type { Context, Proposal } from "../rule.js";

const arityOf = ({ declaration: { parameters } }: CodeSymbol): string =>
  `${parameters?.filter(isRequired).length} ${parameters?.length}`;

/** Its namesakes in the other branches of a condition, or in the files that other systems have in place of its own. */
function twinsOf({ base }: Context, own: CodeSymbol): CodeSymbol[] {
  const { file, name, path, qualifiedName } = own;
  const { preprocessor, dynamic, packagesSpanFiles, sealedModules, overloads } = file.language.traits;
  const namesakes = (files: readonly CodeSymbol["file"][]) =>
    files.flatMap((each) => each.named(name)).filter((each) => each !== own && each.qualifiedName === qualifiedName);
  const isPlainFunction = ({ kind, declaration }: CodeSymbol) =>
    kind === "function" && !hasFlag(declaration, "typing-only");
  if (preprocessor) return namesakes([file]).filter((other) => areExclusive(own, other));
  if (dynamic) return isPlainFunction(own) ? namesakes([file]).filter(isPlainFunction) : [];
  if (!(packagesSpanFiles || (sealedModules && !own.isMember)) || overloads) return [];
  const near = sealedModules
    ? sourcesMentioning(base, file.language, name)
    : base.tree.searchIn(base.tree.filesIn(folderOf(path)), name);
  return namesakes(
    base.filesMentioning(
      near.filter((other) => other !== path),
      name,
    ),
  ).filter(({ kind }) => kind === own.kind);
}

/** A use that is compiled with either. Had the two one name, it would mean both. */
function sharedUse({ head, graph }: Context, both: readonly [CodeSymbol, CodeSymbol]): Use | undefined {
  const sees = ({ file, reference }: Use, symbol: CodeSymbol) =>
    !(
      file === symbol.file &&
      (contains(symbol.declaration.extent, reference.start) || isApartFrom(symbol, reference.start))
    ) && symbolsOf(head.resolve(file, { ...reference, name: symbol.name })).includes(symbol);
  const isInBoth = ({ file, reference }: Use) =>
    head.modules(file.language).isAlwaysBuilt?.(file.path, reference.start, both[0].path) ?? true;
  return both
    .flatMap(({ name }) => graph.usesOf(name))
    .find((use) => both.every((symbol) => sees(use, symbol)) && isInBoth(use));
}

export function* buildTwinsLeftBehind(context: Context, change: SymbolChange): Iterable<Proposal> {
  const { patch } = context;
  const { kind, before, after, cause } = change;
  if (!before || !after || !(kind === "renamed" || (kind === "signature" && arityOf(before) !== arityOf(after))))
    return;
  for (const old of twinsOf(context, before).filter((each) => arityOf(each) === arityOf(before))) {
    const twin = patch.successorOf(old);
    if (
      !twin ||
      twin.path !== patch.headPathOf(old.path) ||
      patch.changesTo(twin).some((each) => each.kind !== "edited")
    )
      continue;
    // A macro without parameters stands for a name, which takes whatever follows it.
    if (kind === "signature" && ![twin, after].every(({ declaration }) => declaration.parameters)) continue;
    const hasHeir =
      kind === "renamed" && twin.file.named(after.name).some((each) => each !== after && !isPartOf(each, after));
    const use = hasHeir ? undefined : sharedUse(context, [after, twin]);
    if (!use) continue;
    // What builds a whole file is for is written in it. A condition around a use may repeat one around a declaration.
    const isSure = twin.file !== after.file && !patch.fileAtHead(twin.path);
    yield {
      path: twin.path,
      span: twin.declaration,
      message: `the twin of \`${displayName(twin)}\` for another build ${kind === "renamed" ? `was ${fateOf(change)}` : "has a new signature"}`,
      help: `make the edit of ${after.path}:${after.line} here too, since ${use.file.path} serves both`,
      cause,
      doubt: unproven(isSure ? undefined : "what uses it may serve only one of the builds"),
      weight: 0.8,
    };
  }
}

/** Whether the two are one build's, as a prototype and its definition are. */
const isPartOf = (a: CodeSymbol, b: CodeSymbol): boolean =>
  a.file === b.file && a.file.language.traits.preprocessor === true && !areExclusive(a, b);
