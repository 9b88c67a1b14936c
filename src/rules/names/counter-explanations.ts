/** Reasons why a name that no longer resolves may work all the same. */

import { memoisedPer } from "../../base/collections.js";
import { contains, isDistinctive, mentions } from "../../base/text.js";
import { isRenamedKey } from "../../changes/framework-losses.js";
import type { SymbolChange } from "../../changes/patch.js";
import { roleOf } from "../../config/roles.js";
import { gainsAnnotation, ONLY_ANNOTATED } from "../../graph/contrasts.js";
import type { Graph } from "../../graph/graph.js";
import type { Resolved, Use } from "../../graph/schema.js";
import { isSourcePath } from "../../languages/index.js";
import { hasFlag, isCallable, type Reference, receiverOf } from "../../model/facts.js";
import { ANY_KEY } from "../../model/gaps.js";
import { type Missing, symbolsOf, typeBehind, viaOf } from "../../semantics/names/binding.js";
import { EXTERNAL_SUPERTYPE } from "../../semantics/names/members.js";
import { EXTERNAL_WILDCARD } from "../../semantics/names/wildcards.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { fileThatGained, stringsWritten, wasGenerated } from "../causes.js";
import type { Context } from "../rule.js";
import { SYSTEM_COPY, suppliedByBuild, wasBundled } from "./c-builds.js";

/** Looking this up shows every gap that a lookup from some place has to pass. */
const ABSENT_NAME = "leftoutAbsentName";
/** This one also meets the gaps that only a name's spelling opens, such as a host's globals. A rename outweighs those. */
const ABSENT_GLOBAL = "Leftoutabsent";

/** What a lookup from a place has to pass. A wildcard that brings only types is met only by a name that may be one. */
function gapsAround(resolver: Resolver, { file, reference }: Resolved, absent: string): readonly string[] | undefined {
  const probe = (name: string) => resolver.resolve(file, { ...reference, name });
  const plain = probe(absent);
  if (plain.kind !== "missing") return undefined;
  if (absent === ABSENT_GLOBAL) return plain.open;
  const asType = probe(ABSENT_GLOBAL);
  const wildcards = asType.kind === "missing" ? asType.open.filter((gap) => gap === EXTERNAL_WILDCARD) : [];
  return [...plain.open, ...wildcards];
}

/** A write to a member that some other type declares supplies nothing. */
const writesOf = memoisedPer((graph: Graph, name) =>
  graph.usesOf(name).filter(({ reference, binding }) => reference.usage === "write" && binding.kind !== "declared"),
);

export const isBuildInput = (path: string): boolean => !isSourcePath(path) && roleOf(path, false) === "config";

/** Whether the object at hand can be of a subtype that has the member, in a language that lets it be used so. */
export function subtypeSupplies(
  { head, graph }: Context,
  { file, reference }: Pick<Use, "file" | "reference">,
  missing: Pick<Missing, "receiver">,
): boolean {
  const type = typeBehind(missing.receiver);
  const isOnThatClass =
    reference.receiver?.kind === "reference" && receiverOf(file.facts, reference)?.name === type?.name;
  if (!file.language.traits.dynamic || !type || isOnThatClass) return false;
  return graph.declares(reference.name, file.language, (member) => {
    const holder = head.hierarchy.typeOf(member);
    return holder !== undefined && head.hierarchy.isSubtype(holder, type);
  });
}

/** Whether the old member only overrode one that an outside supertype still supplies. */
export function wasOverride({ base }: Context, olds: readonly CodeSymbol[], { open }: Missing): boolean {
  const overridesExternal = (old: CodeSymbol) => {
    const callsSuper = new RegExp(`\\bsuper(\\([^)]*\\))?\\.${old.name.replace(/\W/g, ".")}\\b`).test(old.text);
    const root = base.hierarchy.overridden(old).at(-1);
    return root ? hasFlag(root.declaration, "override") : hasFlag(old.declaration, "override") || callsSuper;
  };
  return open.length > 0 && olds.some(overridesExternal);
}

/** The outside supertype or wildcard import that a scope gained as it lost a name, most likely to have it from there. */
export function newOutsideSource({ base }: Context, before: Resolved, { open }: Missing): string | undefined {
  const sources = open.filter((reason) => reason.startsWith(EXTERNAL_SUPERTYPE) || reason === EXTERNAL_WILDCARD);
  const oldGaps = sources.length > 0 ? gapsAround(base, before, ABSENT_NAME) : undefined;
  const gained = oldGaps && sources.find((reason) => !oldGaps.includes(reason));
  return gained === EXTERNAL_WILDCARD ? "the source of a new wildcard import" : gained;
}

/**
 * A write that was there before a rename excuses only what is read from the same object. One under the old name of a
 * model's field raises nothing, but is never stored, so it excuses nothing.
 */
function isSetFromOutside(context: Context, { file, reference }: Use, change: SymbolChange | undefined): boolean {
  const isStored = change?.before !== undefined && isRenamedKey(context, change.before);
  const holderOf = (each: Reference) => receiverOf(file.facts, each)?.name;
  const mayReach = (other: Use) =>
    other.file === file && (change?.kind !== "renamed" || holderOf(other.reference) === holderOf(reference));
  return writesOf(context.graph, reference.name).some((other) => other.isWritten || (!isStored && mayReach(other)));
}

/** Whether the object literal that lost a key is still assigned it by the function that makes it. */
function isSetByItsMaker({ head }: Context, name: string, { receiver }: Missing): boolean {
  const literal = typeBehind(receiver);
  if (!literal?.isLocal || literal.name !== "") return false;
  return literal.file.referencesTo(name).some((reference) => {
    const binding = reference.usage === "write" ? head.resolve(literal.file, reference) : undefined;
    return binding?.kind === "missing" && typeBehind(binding.receiver) === literal;
  });
}

/** Whether a module that lost a name now has it as a key, as one does that keeps deprecated aliases. */
export function isNowQuoted({ head, patch }: Context, { name, path, isMember, isLocal, file }: CodeSymbol): boolean {
  const home = file.language.traits.wildcardImport && !isMember && !isLocal ? head.file(path) : undefined;
  return home !== undefined && stringsWritten(patch, home, name).some(({ end }) => home.lines.text[end + 1] === ":");
}

function isOnlyAnnotated(
  { head, patch }: Context,
  { file, reference }: Use,
  change: SymbolChange | undefined,
): boolean {
  const source = change || file.language.typing.isEnforced(file.path) ? undefined : receiverOf(file.facts, reference);
  return symbolsOf(source && head.resolve(file, source)).some((symbol) =>
    patch.changesTo(symbol).some(gainsAnnotation),
  );
}

/** Whether a macro made the declaration, and the patch applies a new one to something in its file. */
function mayBeMadeAnew({ head, patch }: Context, { declaration, path, file }: CodeSymbol): boolean {
  const home = hasFlag(declaration, "synthetic") ? head.file(patch.headPathOf(path) ?? "") : undefined;
  const macrosIn = ({ written, symbols }: SourceFile) => [
    ...written.flatMap(({ space, lenient, name }) => (space === "macro" && lenient ? name : [])),
    ...symbols.flatMap((symbol) => symbol.declaration.form?.grants ?? []),
  ];
  const earlier = new Set(home && macrosIn(file));
  return home !== undefined && macrosIn(home).some((macro) => !earlier.has(macro));
}

const isInNoCrate = ({ base, head }: Context, { file }: Use, before: Resolved): boolean =>
  !!head.modules(file.language).isUnchecked?.(file.path) &&
  !!base.modules(file.language).isUnchecked?.(before.file.path);

export function counterExplanation(
  context: Context,
  use: Use,
  before: Resolved,
  missing: Missing,
  change: SymbolChange | undefined,
): string | undefined {
  const { file, reference } = use;
  const { name } = reference;
  const { traits } = file.language;
  const isRenamedType = reference.lenient === "quoted" && change?.kind === "renamed";
  if (reference.lenient && !isRenamedType) return "the code may expect the name to be absent";
  if (traits.dynamic && reference.receiver && reference.usage !== "import" && isSetFromOutside(context, use, change))
    return "the attribute is also set from outside its type";
  if (traits.dynamic && isSetByItsMaker(context, name, missing)) return "the function that makes it assigns it too";
  if (traits.sealedModules && isInNoCrate(context, use, before)) return "no `mod` line is seen to bring this file in";
  const byBuild = traits.preprocessor ? suppliedByBuild(context, use, before, change) : undefined;
  if (byBuild) return byBuild;
  if (symbolsOf(before.binding).some(({ path }) => wasBundled(context, path))) return SYSTEM_COPY;
  const generated = symbolsOf(before.binding).find(({ path }) => wasGenerated(context, path));
  if (generated) return `${generated.path} was generated, and the build may now write it`;

  if (change?.before && isNowQuoted(context, change.before)) return "a table that the patch wrote may supply it";
  if (change?.before && mayBeMadeAnew(context, change.before)) return "a macro that the patch wrote may make it now";
  if (isOnlyAnnotated(context, use, change)) return ONLY_ANNOTATED;

  const { receiver } = missing;
  // Any user of a trait can ask more of its associated type.
  const isAssociated = receiver?.kind === "named" && receiver.symbol.isMember && traits.extendsExternalTypes;
  if (isAssociated && !change) return "a bound that is stated elsewhere may supply it";
  const [gap] = missing.open;
  if (gap === undefined) return undefined;
  // The member is still there, so its receiver's type or that type's supertypes changed, and the gaps are others now.
  if (!change && typeBehind(receiver)) return `${gap} may supply it`;
  // An import that the patch took out on purpose leaves its name to whatever else is in scope.
  const [imported] = viaOf(before.binding);
  const isImported = [name, change?.cause.newName ?? name].some((each) =>
    file.named(each).some(({ kind }) => kind === "import"),
  );
  if (!reference.receiver && imported?.file === before.file && !isImported && !traits.preprocessor)
    return `${gap} may supply it`;
  const absent = change?.kind === "renamed" && change.isProved ? ABSENT_GLOBAL : ABSENT_NAME;
  const oldGaps = gapsAround(context.base, before, absent) ?? missing.open;
  // Nobody renames a declaration to uncover a global of its old name.
  const global =
    change?.kind === "renamed" ? context.base.modules(file.language).global(name, before.file.path) : undefined;
  const newGap = missing.open.find(
    (reason) => !oldGaps.includes(reason) && !(global?.kind === "missing" && global.open === reason),
  );
  if (newGap !== undefined) return `${newGap} may supply it`;
  const olds = symbolsOf(before.binding);
  return isSuppliedElsewhere(context, use, olds, missing, change) ? `${gap} may supply it` : undefined;
}

/** Whether a type that lost a field now passes more to the constructor of a supertype that we cannot see. */
function isHandedToSupertype({ patch }: Context, { kind, owner }: CodeSymbol, { open }: Missing): boolean {
  const heir = kind === "field" && owner ? patch.successorOf(owner) : undefined;
  if (!owner || !heir || !open.some((reason) => reason.startsWith(EXTERNAL_SUPERTYPE))) return false;
  const passedUpBy = ({ file, declaration: { extent } }: CodeSymbol) =>
    file.written
      .filter(({ start }) => contains(extent, start) && file.lines.text.startsWith("super(", start))
      .flatMap(({ call }) => call?.arguments ?? []).length;
  return passedUpBy(heir) > passedUpBy(owner);
}

/** The gaps are the same in both trees. They matter only given a sign that the name has moved into one. */
function isSuppliedElsewhere(
  context: Context,
  use: Use,
  olds: readonly CodeSymbol[],
  missing: Missing,
  change: SymbolChange | undefined,
): boolean {
  const { name } = use.reference;
  const { traits } = use.file.language;
  const isKey = olds.some((old) => isRenamedKey(context, old));
  const homes = olds.flatMap(({ path }) => context.head.file(context.patch.headPathOf(path) ?? path) ?? []);
  const isListed = homes.some(({ facts, lines }) => facts.strings.some((span) => mentions(lines.slice(span), name)));
  if (traits.dynamic && isListed && !isKey && missing.open.some((reason) => !reason.startsWith(EXTERNAL_SUPERTYPE)))
    return true;
  const isWrittenAnew = context.graph
    .usesOf(name)
    .some((other) => other.isWritten && !other.before && other.binding.kind !== "declared" && !other.reference.lenient);
  if (isWrittenAnew || fileThatGained(context, name, isBuildInput) !== undefined) return true;
  if (change?.kind === "renamed") return false;
  if (missing.open.includes(ANY_KEY)) return true;
  if (olds.some((old) => isHandedToSupertype(context, old, missing))) return true;
  if (traits.commonMembers.has(name) && olds.some(({ isMember }) => isMember)) return true;
  // A fallback that was declared only where the platform lacked it.
  if (
    olds.some(({ declaration }) => hasFlag(declaration, "conditional")) &&
    traits.preprocessor &&
    !isDistinctive(name)
  )
    return true;
  return (
    traits.dynamic &&
    olds.some(({ isMember, declaration }) => isMember && !(isDistinctive(name) && isCallable(declaration)))
  );
}
