/**
 * Whether anything in the head tree still answers to a name that the patch took away. If something does, a mention in
 * a doc may mean that, and is no leftover. Each declaration, string and reference of the name casts a vote, and the
 * strongest wins.
 */

import { isInBuiltSite } from "../../artifacts/built-sites.js";
import { roleAt } from "../../artifacts/names/mentions.js";
import { extensionOf, stemOf } from "../../base/paths.js";
import { isDistinctive, type Span, wordsOf } from "../../base/text.js";
import { isRenamedKey } from "../../changes/framework-losses.js";
import type { GoneName } from "../../changes/gone-names.js";
import { isAmalgamation } from "../../config/roles.js";
import { isSourcePath, languageOf } from "../../languages/index.js";
import { hasFlag, isData } from "../../model/facts.js";
import { holdsInCode } from "../../semantics/names/reach.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { isBuildSwitch } from "../names/c-builds.js";
import { hasHiddenMeaning } from "../names/c-hidden-meanings.js";
import type { Context } from "../rule.js";
import { isLeftToFieldsType, isLeftToSupertype } from "./member-lookups.js";

/**
 * An `echoed` name lives on only in things that took it from the lost declaration, such as locals and overrides. A
 * `quoted` one is a model's renamed field, which only strings and reads from untyped rows still spell.
 */
export type Survival = "kept" | "echoed" | "quoted" | "gone";

/** One file, searched for the name of some lost declarations. */
interface Search {
  context: Context;
  file: SourceFile;
  name: string;
  lost: readonly CodeSymbol[];
}

export function survivalOf({ name, losses }: GoneName, context: Context): Survival {
  const { head, patch, budget } = context;
  const lost = losses.map(({ before }) => before);
  const isInherited = ({ file: { language }, declaration }: CodeSymbol) =>
    language.traits.commonMembers.has(name) ||
    language.traits.universalMembers.has(name) ||
    (hasFlag(declaration, "override") && lost.length === 1);
  if (lost.some(isInherited) || !losses.some(({ kind }) => kind === "renamed" || kind === "removed")) return "kept";
  if (losses.some((loss) => isLeftToSupertype(context, loss) || isLeftToFieldsType(context, loss))) return "kept";
  if (hasFileOfItsName(context, name, lost)) return "kept";
  // The touched files are parsed already, and the first vote for `kept` ends the search.
  const isTouched = (path: string) => Number(patch.fileAtHead(path) !== undefined);
  const isInCode = (path: string) => {
    const language = languageOf(path);
    return !language || holdsInCode(head, language, path, name);
  };
  const paths = head.tree
    .searchWhere(name, (path) => isSourcePath(path) && roleAt(path) !== "fixture")
    .filter((path) => !isInBuiltSite(head.tree, path) && isInCode(path))
    .sort((a, b) => isTouched(b) - isTouched(a));
  let survival: Survival = "gone";
  for (const path of budget.filesHolding(name, paths, lost[0]?.path ?? "")) {
    budget.requireTime();
    const file = head.file(path);
    if (!file || isAmalgamation(file.lines.text)) continue;
    for (const vote of votesIn({ context, file, name, lost })) {
      // A local called `total` is no echo: anyone would choose that word.
      if (vote === "kept" || !isDistinctive(name)) return "kept";
      if (survival !== "echoed") survival = vote;
    }
  }
  return survival;
}

/** A build names a target or a module after its file. */
const hasFileOfItsName = ({ head }: Context, name: string, lost: readonly CodeSymbol[]): boolean =>
  lost.some(({ path }) => stemOf(path) !== name && head.tree.filesNamed(name + extensionOf(path)).length > 0);

function* votesIn(search: Search): Generator<Survival> {
  yield* votesOfDeclarations(search);
  if (isServedOnDemand(search)) yield "kept";
  const isField = search.lost.every(
    (old) => old.isMember && old.file.language.traits.dynamic && isRenamedKey(search.context, old),
  );
  for (const vote of [...votesOfStrings(search, isField), ...votesOfReferences(search)])
    yield isField && vote === "echoed" ? "quoted" : vote;
}

/** What the patch itself wrote is meant to be there. */
const isWritten = ({ context, file }: Search, { start }: Span): boolean =>
  context.patch.wrote(file.path, file.lines.lineAt(start));

/** Whether a declaration is of no interest outside its function, or only overrode a lost one. */
function isEcho({ context: { base, patch }, file, lost }: Search, symbol: CodeSymbol): boolean {
  if (symbol.kind === "parameter") return !file.language.traits.keywordArguments;
  // What went from the top of its file into a function is still there.
  const wasAtTop = (old: CodeSymbol) =>
    patch.headPathOf(old.path) === file.path && old.file.named(old.name).every((each) => each === old || each.isMember);
  if (symbol.isLocal && !symbol.isMember && lost.some((old) => !old.isMember && wasAtTop(old))) return false;
  if (symbol.isLocal || (symbol.isMember && symbol.owner?.name === "")) return true;
  const old = symbol.isMember ? patch.predecessorOf(symbol) : undefined;
  return old !== undefined && base.hierarchy.overridden(old).some((parent) => lost.includes(parent));
}

function* votesOfDeclarations(search: Search): Generator<Survival> {
  for (const symbol of search.file.named(search.name)) {
    if (symbol.kind === "import" || symbol.kind === "extension" || hasFlag(symbol.declaration, "out-of-line")) continue;
    yield isEcho(search, symbol) && !isWritten(search, symbol.declaration) ? "echoed" : "kept";
  }
}

/** A module that makes up its members may go on serving a name that it quotes, as it does to warn of a deprecated one. */
const isServedOnDemand = ({ file, name }: Search): boolean =>
  file.language.traits.dynamic &&
  file.scope(0).open !== undefined &&
  file.facts.strings.some((span) => file.lines.slice(span) === name && file.enclosing(span.start)?.kind === "function");

/** A field or a constant can live on as a key, as in `row["unit_price"]`. */
function* votesOfStrings(search: Search, isField: boolean): Generator<Survival> {
  const { context, file, name, lost } = search;
  const { patch } = context;
  const { lines } = file;
  if (!lost.every(({ declaration }) => isData(declaration)) || roleAt(file.path) !== "code") return;
  const isKey = (string: Span) =>
    lines.slice(string) === name &&
    !file.referencesAt(string.start).some((reference) => reference.name === name) &&
    !/attr\(/.test(lines.line(lines.lineAt(string.start)));
  // A string by which another file still looks up a renamed or long name is likely to be left over itself.
  const isLeftOver = lost.every(
    (old) =>
      (isField || patch.headPathOf(old.path) !== file.path) &&
      (patch.successorOf(old) || (wordsOf(name).length > 2 && !patch.fileAtHead(file.path))),
  );
  for (const string of file.facts.strings.filter(isKey))
    yield isLeftOver && !isWritten(search, string) ? "echoed" : "kept";
}

/** A reference that still resolves, if only to a library, shows that the name has another meaning. */
function* votesOfReferences(search: Search): Generator<Survival> {
  const { context, file, name, lost } = search;
  const isSameFamily = lost.some((old) => old.file.language.family === file.language.family);
  const isLeftToBuild = (old: CodeSymbol) => !context.patch.successorOf(old) && isBuildSwitch(context.head, old);
  for (const reference of file.referencesTo(name)) {
    // `#ifdef NAME` still has a meaning when the build can define the name.
    if (reference.lenient && lost.some(isLeftToBuild)) yield "kept";
    const binding = context.head.resolve(file, reference);
    if (binding.kind === "missing" || binding.kind === "unknown") {
      if (isWritten(search, reference) || hasHiddenMeaning(context, { file, reference }, lost)) yield "kept";
    } else if (isSameFamily) {
      // What is read from a dependency's value may be ours all the same, as a row that an ORM gives is.
      const mayBeOurs = !!reference.receiver && reference.usage !== "import" && lost.some(({ isMember }) => isMember);
      const echoes =
        binding.kind === "declared"
          ? binding.symbols.every((each) => isEcho(search, each))
          : mayBeOurs || reference.usage === "key";
      yield echoes && !isWritten(search, reference) ? "echoed" : "kept";
    }
  }
}
