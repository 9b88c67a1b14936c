/** Where the walk over a patch starts: for each thing that the patch did, the leads to what may depend on it. */

import { isDefined, unique } from "../base/collections.js";
import { folderOf, stemOf } from "../base/paths.js";
import { isDistinctive } from "../base/text.js";
import { newTemplateFields } from "../changes/differences.js";
import { isLivingNamespace } from "../changes/living-namespaces.js";
import type { FileChange, SymbolChange } from "../changes/patch.js";
import { supersededDeclarations } from "../changes/signals/superseded.js";
import { roleOf } from "../config/roles.js";
import { languageOf } from "../languages/index.js";
import type { Language } from "../languages/language.js";
import { hasFlag, isType } from "../model/facts.js";
import { symbolsOf } from "../semantics/names/binding.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { takesParents } from "../semantics/types/signatures.js";
import { isOnlyAnnotated } from "./annotations.js";
import { editedLocals } from "./edited-locals.js";
import { frameworkUsesAfter } from "./framework-sites.js";
import { callsPassingNull, namesakesBelow, unnamedBuildersOf } from "./indirect-leads.js";
import { fromLayout } from "./layout-leads.js";
import {
  importersOf,
  importsHolding,
  type Lead,
  subtypesOf,
  takersOf,
  usesBesideOwner,
  usesOf,
  usesThroughModule,
} from "./leads.js";
import { fromLostIncludes, fromLostStandardHeaders } from "./lost-includes.js";
import { retypingsOf } from "./retypings.js";
import type { Trees } from "./schema.js";
import { fromThrows } from "./throwers.js";
import { leavesItsModule } from "./twins.js";

export function seedsOf(trees: Trees): Lead[] {
  const { base, patch } = trees;
  const languages = unique(base.tree.paths.map(languageOf)).filter(isDefined);
  return [
    ...patch.files.flatMap((file) => [...fromFile(trees, file, languages)]),
    ...patch.files.flatMap((file) => hiddenBy(trees, file).flatMap((path) => importersOf(trees, path, "base"))),
    ...patch.symbols
      .filter((change) => !isOnlyAnnotated(trees, change))
      .flatMap((change) => [
        ...fromSymbol(trees, change),
        ...fromThrows(trees, change),
        ...retypingsOf(trees).leadsFrom(change),
      ]),
    ...editedLocals(trees).flatMap((change) =>
      change.kind === "type" ? [...retypingsOf(trees).leadsFrom(change)] : [],
    ),
    ...[...supersededDeclarations(trees)].map(({ symbol }) => usesOf(trees, { symbol, side: "head" })),
    ...patch.files.slice(0, 1).map(({ basePath, headPath }) => frameworkUsesAfter(trees, headPath ?? basePath ?? "")),
  ];
}

const usesInBase = (trees: Trees, symbol: CodeSymbol): Lead => usesOf(trees, { symbol, side: "base" });

function* fromFile(trees: Trees, { basePath, headPath }: FileChange, languages: Language[]): Iterable<Lead> {
  if (basePath === undefined) return;
  const { base, head } = trees;
  if (basePath !== headPath && !leavesPackageBehind(trees, basePath)) yield* importersOf(trees, basePath, "base");
  const [before, after] = [base.file(basePath), headPath === undefined ? undefined : head.file(headPath)];
  if (before && after && leavesItsModule(trees, before, after))
    for (const symbol of before.declaredIn(0)) if (isType(symbol.declaration)) yield usesInBase(trees, symbol);
  if (before && after)
    for (const find of [fromLostWildcards, fromLostIncludes, fromLostStandardHeaders, fromLostMacros])
      yield* find(trees, before, after);
  for (const language of before ? [] : languages) {
    const kept = (headPath === basePath && head.modules(language).prefixesFrom?.(headPath)) || [];
    for (const prefix of base.modules(language).prefixesFrom?.(basePath) ?? [])
      if (!kept.includes(prefix)) yield importsHolding(trees, prefix, basePath, language);
  }
}

/** The old files whose imports may now lead to a new one, as when `cart/__init__.py` appears beside `cart.py`. */
function hiddenBy({ base, head }: Trees, { basePath, headPath }: FileChange): readonly string[] {
  const language = basePath !== headPath && headPath !== undefined ? languageOf(headPath) : undefined;
  const rivals = (language && headPath && head.modules(language).hiddenBy?.(headPath)) || [];
  return rivals.filter((path) => base.tree.has(path) && head.tree.has(path));
}

/** Whether a file was one of a package that lives on, so that only its declarations can be missed. */
function leavesPackageBehind({ base, head }: Trees, path: string): boolean {
  const language = base.file(path)?.language;
  if (!language?.traits.packagesSpanFiles) return false;
  const id = base.modules(language).idOf(path);
  const isPeer = (other: string) =>
    languageOf(other) === language &&
    (roleOf(other, true) !== "test" || roleOf(path, true) === "test") &&
    head.modules(language).idOf(other) === id;
  return head.tree.filesIn(folderOf(path)).some(isPeer);
}

/** A wildcard that is no longer there takes with it every name that it passed on. */
function* fromLostWildcards(trees: Trees, before: SourceFile, after: SourceFile): Iterable<Lead> {
  const kept = new Set(after.facts.wildcards.map((wildcard) => after.lines.slice(wildcard)));
  for (const wildcard of before.facts.wildcards) {
    if (!wildcard.exported || kept.has(before.lines.slice(wildcard))) continue;
    const source = trees.base.denote(before, wildcard.scope, wildcard.of);
    const paths = source.kind === "module" ? source.module.files : [];
    const brought = [
      ...paths.flatMap((path) => trees.base.file(path)?.declaredIn(0) ?? []),
      ...symbolsOf(source).flatMap(({ members }) => members),
    ];
    for (const symbol of brought) if (symbol.declaration.visibility !== "file") yield usesInBase(trees, symbol);
  }
}

/** A module whose line no longer lends its macros to the code that follows. */
function* fromLostMacros(trees: Trees, before: SourceFile, after: SourceFile): Iterable<Lead> {
  const lends = ({ declaration }: CodeSymbol) => hasFlag(declaration, "lends-macros");
  for (const { name, declaration } of before.symbols.filter(lends)) {
    const source = after.named(name).some(lends)
      ? undefined
      : trees.base.denote(before, declaration.scope, declaration.value);
    const declared =
      source?.kind === "module" ? source.module.files.flatMap((path) => trees.base.file(path)?.symbols ?? []) : [];
    for (const symbol of declared) if (symbol.kind === "macro") yield usesInBase(trees, symbol);
  }
}

/** Where every import is also a member of its module, few are meant to be. */
const isIncidentalImport = ({ kind, file }: CodeSymbol): boolean =>
  kind === "import" && file.language.traits.wildcardImport !== undefined;

function* fromSymbol(trees: Trees, change: SymbolChange): Iterable<Lead> {
  const { kind, before, after } = change;
  const subject = before ?? after;
  if (before && after) yield* fromLayout(trees, before, after);
  if (before && after && newTemplateFields(before, after).length > 0) yield usesInBase(trees, before);
  if (!subject || kind === "edited" || isLivingNamespace(trees.head, subject)) return;
  const { owner } = subject;
  const holder = before?.owner ? trees.patch.successorOf(before.owner) : owner;
  if (kind === "added" && after) yield* [...callsPassingNull(trees, after), ...namesakesBelow(trees, after)];
  if (after && holder && addsDuty(trees, kind, after)) yield* fromType(trees, holder);
  if (subject.kind === "constructor") {
    if (!holder || !trees.patch.predecessorOf(holder)) return;
    yield* fromType(trees, holder, before);
    if (holder.file.language.traits.copyConstructors && (before || hadNoConstructor(trees, holder)))
      yield unnamedBuildersOf(trees, holder);
  } else if (kind === "supertypes" && before && after) yield* fromSupertypes(trees, before, after);
  else if (before && canBreakItsUses(trees, change, before)) {
    if (kind === "signature" && after && before.kind === "class") yield* fromType(trees, after);
    yield leadTo(trees, change, before)(trees, { symbol: before, side: "base" });
  }
}

const hadNoConstructor = ({ patch }: Trees, type: CodeSymbol): boolean =>
  patch.predecessorOf(type)?.members.every(({ kind }) => kind !== "constructor") === true;

function leadTo(trees: Trees, change: SymbolChange, before: CodeSymbol): typeof usesOf {
  if (isIncidentalImport(before)) return usesThroughModule;
  const { typing, checker, traits } = before.file.language;
  // In C a tag can be named without being declared, so a use of a removed one is not stale by itself.
  const isFollowedByType = typing.isEnforced(before.path) && !checker && !traits.preprocessor;
  return isFollowedByType && before.owner?.name && goesWithItsType(trees, change) ? usesBesideOwner : usesOf;
}

const goesWithItsType = ({ patch }: Trees, { kind, before }: SymbolChange): boolean =>
  kind === "removed" &&
  !!before?.isMember &&
  !!before.owner &&
  before.owner.kind !== "extension" &&
  !patch.successorOf(before.owner);

/** What code calls a declaration by: itself, or for an inline type or a constructor, what holds it. */
const namedHolder = (symbol: CodeSymbol): CodeSymbol | undefined =>
  symbol.name === "" || symbol.kind === "constructor" ? symbol.owner && namedHolder(symbol.owner) : symbol;

/** Whether implementations or literals of an existing type must now supply something more. */
export function addsDuty({ patch }: Trees, kind: SymbolChange["kind"], after: CodeSymbol): boolean {
  if (kind !== "added" && kind !== "signature" && kind !== "renamed") return false;
  const isDuty = hasFlag(after.declaration, "abstract") || hasFlag(after.declaration, "required");
  const isPositional = kind === "added" && after.kind === "field" && after.file.language.traits.positionalLiterals;
  const holder = after.isMember && after.owner && namedHolder(after.owner);
  return (isDuty || isPositional === true) && !!holder && patch.predecessorOf(holder) !== undefined;
}

function canBreakItsUses(trees: Trees, change: SymbolChange, before: CodeSymbol): boolean {
  const { kind, after } = change;
  const { base, patch } = trees;
  if (kind === "type" && !after?.declaration.typeText) return false;
  // Every object still has such a member.
  if (kind === "removed" && before.isMember && before.file.language.traits.universalMembers.has(before.name))
    return false;
  // A value of a removed type comes from a use of the type's own name, which is followed. Its members' names add
  // something only where they could mean nothing else.
  if (goesWithItsType(trees, change)) return isDistinctive(before.name);
  const goesWithItsFile =
    kind === "moved" && before.path !== after?.path && patch.headPathOf(before.path) === after?.path;
  if (!goesWithItsFile || leavesPackageBehind(trees, before.path)) return true;
  // Where a file is a module, what breaks is the imports of the file.
  return !base.modules(before.file.language).idOf(before.path).includes(stemOf(before.path));
}

/** The places that build a type of the head, and the subtypes that take its duties or its constructor. */
function* fromType(trees: Trees, type: CodeSymbol, oldConstructor?: CodeSymbol): Iterable<Lead> {
  const { contextualLiterals, inheritsConstructors, interfaces } = type.file.language.traits;
  const builders = (built: CodeSymbol): Lead[] => {
    const uses = usesOf(trees, { symbol: built, side: "head" });
    // A subtype may call the constructor by its own name, as in `super().__init__()`.
    const byName = oldConstructor && {
      ...usesInBase(trees, oldConstructor),
      id: `${uses.id} by constructor`,
      paths: uses.paths,
    };
    return [uses, byName, contextualLiterals && built.kind === "interface" ? takersOf(trees, built) : undefined].filter(
      isDefined,
    );
  };
  const named = namedHolder(type);
  if (named) yield* builders(named);
  const purpose = oldConstructor ? "constructed" : "built";
  const heirsBuilders = (heir: CodeSymbol) =>
    inheritsConstructors || heir.members.some(takesParents) ? builders(heir) : [];
  if (type.name) yield subtypesOf(trees, type, { purpose, leads: heirsBuilders });
  // An implicit implementation never names its interface, but it has every method of it, the rarest included.
  if (type.kind !== "interface" || interfaces !== "implicit") return;
  const methods = (trees.patch.predecessorOf(type)?.members ?? []).filter(({ kind }) => kind === "method");
  const spread = ({ name }: CodeSymbol) => trees.head.tree.search(name).length;
  const [rarest] = methods.sort((a, b) => spread(a) - spread(b));
  if (rarest) yield usesInBase(trees, rarest);
}

function* fromSupertypes(trees: Trees, before: CodeSymbol, after: CodeSymbol): Iterable<Lead> {
  const { base, head, patch } = trees;
  yield* fromType(trees, after);
  const kept = new Set(head.hierarchy.ancestry(after).ancestors.map(({ name }) => name));
  for (const lost of base.hierarchy.ancestry(before).ancestors) {
    if (kept.has(patch.successorOf(lost)?.name ?? lost.name)) continue;
    for (const member of lost.members) if (member.kind !== "constructor") yield usesInBase(trees, member);
  }
}
