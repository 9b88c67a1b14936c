/** A declaration that each build has in a form of its own, and that code for all of them uses by one name. */

import { contains } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { displayName, fateOf } from "../../changes/symbols.js";
import type { Use } from "../../graph/schema.js";
import { hasFlag, isRequired } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import { areExclusive, isApartFrom } from "../names/c-conditions.js";
import type { Context, Proposal } from "../rule.js";

const arityOf = ({ declaration: { parameters } }: CodeSymbol): string =>
  `${parameters?.filter(isRequired).length} ${parameters?.length}`;

const typesOf = ({ declaration: { parameters, typeText } }: CodeSymbol): string =>
  JSON.stringify([typeText, parameters?.map((parameter) => parameter.typeText)]);

/** Whether an attribute of its own, or of what holds it, keeps it to some builds. */
const isMarked = (symbol: CodeSymbol | undefined): boolean =>
  symbol?.file.facts.conditionalCode !== undefined &&
  (hasFlag(symbol.declaration, "conditional") || isMarked(symbol.owner));

function areBranchesApart(own: CodeSymbol, other: CodeSymbol): boolean {
  const { preprocessor, dynamic } = own.file.language.traits;
  if (preprocessor) return areExclusive(own, other);
  const isPlainFunction = ({ kind, declaration }: CodeSymbol) =>
    kind === "function" && !hasFlag(declaration, "typing-only");
  if (dynamic) return [own, other].every(isPlainFunction);
  // The methods that two traits ask of one type are no twins.
  return [own, other].every(isMarked) && !hasFlag(other.declaration, "override") && own.kind !== "import";
}

/** Its namesakes in the other branches of a condition, or in the files that other systems have in place of its own. */
function twinsOf({ base }: Context, own: CodeSymbol): CodeSymbol[] {
  const { file, name, path, qualifiedName, kind, isMember } = own;
  const alternatives = base.modules(file.language).alternativesTo?.(path, name, isMember) ?? [];
  const isNamesake = (other: CodeSymbol) => other !== own && other.qualifiedName === qualifiedName;
  return [
    ...file.named(name).filter((other) => isNamesake(other) && areBranchesApart(own, other)),
    ...base
      .filesMentioning(alternatives, name)
      .flatMap((each) => each.named(name).filter((other) => isNamesake(other) && other.kind === kind)),
  ];
}

/** A use that is compiled with either. Had the two one name, it would mean both, or the first where a bundler picks one. */
function sharedUse({ head, graph }: Context, both: readonly [CodeSymbol, CodeSymbol]): Use | undefined {
  const { isAlwaysBuilt } = head.modules(both[0].file.language);
  const sees = ({ file, reference }: Use, symbol: CodeSymbol) =>
    !(
      file === symbol.file &&
      (contains(symbol.declaration.extent, reference.start) || isApartFrom(symbol, reference.start))
    ) && symbolsOf(head.resolve(file, { ...reference, name: symbol.name })).includes(symbol);
  const servesBoth = (use: Use) =>
    use.file.language.traits.picksOneAlternative
      ? both.some((symbol) => sees(use, symbol)) && both.every(({ file }) => file !== use.file)
      : both.every((symbol) => sees(use, symbol));
  return both
    .flatMap(({ name }) => graph.usesOf(name))
    .find((use) => servesBoth(use) && (isAlwaysBuilt?.(use.file.path, use.reference.start, both[0].path) ?? true));
}

export function* buildTwinsLeftBehind(context: Context, change: SymbolChange): Iterable<Proposal> {
  const { patch } = context;
  const { kind, before, after, cause } = change;
  if (!before || !after || !/^(renamed|signature|type)$/.test(kind)) return;
  const { preprocessor, dynamic, picksOneAlternative } = after.file.language.traits;
  const changesUses = kind === "renamed" || arityOf(before) !== arityOf(after);
  const isRetyped = !preprocessor && !dynamic && typesOf(before) !== typesOf(after);
  const wasAlike = (old: CodeSymbol) =>
    arityOf(old) === arityOf(before) && (changesUses || typesOf(old) === typesOf(before));
  for (const old of changesUses || isRetyped ? twinsOf(context, before).filter(wasAlike) : []) {
    const twin = patch.successorOf(old);
    const isAsItWas =
      twin?.path === patch.headPathOf(old.path) && patch.changesTo(old).every((each) => each.kind === "edited");
    if (!twin || !isAsItWas) continue;
    // A macro without parameters stands for a name, which takes whatever follows it.
    if (kind === "signature" && ![twin, after].every(({ declaration }) => declaration.parameters)) continue;
    const hasHeir = twin.file.named(after.name).some((each) => each !== after && !isPartOf(each, after));
    if (kind === "renamed" && hasHeir) continue;
    const use = sharedUse(context, [after, twin]);
    const standsBeside = twin.file === after.file && [twin, after].every(isMarked) && typesOf(old) === typesOf(before);
    if (!use && !standsBeside) continue;
    // What builds a whole file is for is written in it. A condition around a use may repeat one around a declaration.
    const isSure = changesUses && twin.file !== after.file && !patch.fileAtHead(twin.path) && !picksOneAlternative;
    const reason =
      use && changesUses ? "what uses it may serve only one of the builds" : "the two builds may be meant to differ";
    yield {
      path: twin.path,
      span: twin.declaration,
      message: `the twin of \`${displayName(twin)}\` for another build ${kind === "renamed" ? `was ${fateOf(change)}` : "has a new signature"}`,
      help: `make the edit of ${after.path}:${after.line} here too${use ? `, since ${use.file.path} serves both` : ""}`,
      cause,
      doubt: unproven(isSure ? undefined : reason),
      weight: 0.8,
    };
  }
}

/** Whether the two are one build's, as a prototype and its definition are. */
const isPartOf = (a: CodeSymbol, b: CodeSymbol): boolean =>
  a.file === b.file && a.file.language.traits.preprocessor === true && !areExclusive(a, b);

/** A declaration that the patch gave to some systems, and that code for another one uses too. */
export function* twinsNeverWritten({ head, graph }: Context, { kind, after, cause }: SymbolChange): Iterable<Proposal> {
  const { buildWithout } = after && kind === "added" ? head.modules(after.file.language) : {};
  if (!after || !buildWithout) return;
  for (const { file, binding, isWritten } of graph.usesOf(after.name)) {
    const meant = symbolsOf(binding);
    const other =
      meant[0] === after && isWritten
        ? buildWithout(
            file.path,
            meant.map(({ path }) => path),
          )
        : undefined;
    if (other === undefined) continue;
    yield {
      path: after.path,
      span: after.declaration,
      message: `${file.path} uses \`${displayName(after)}\`, which a build with ${other} lacks`,
      help: `give ${other} one too, or keep the use to the systems that have it`,
      cause,
      doubt: unproven("that system may not be built"),
      weight: 0.7,
    };
    return;
  }
}
