/** A lead is one reason to open files: a word, the files that hold it, and what those may lead on to. */

import { groupBy, memoisedPer, unique } from "../base/collections.js";
import { folderOf, isInside, nameOf } from "../base/paths.js";
import { mentions } from "../base/text.js";
import { isSourcePath, languageOf } from "../languages/index.js";
import type { Language } from "../languages/language.js";
import { hasFlag, type Reference } from "../model/facts.js";
import { typeBehind } from "../semantics/names/binding.js";
import { likeliestFirst, sourcesMentioning } from "../semantics/names/reach.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { nominal } from "../semantics/types/generics.js";
import type { Tree } from "../snapshot/tree.js";
import { holdingModuleName, isDefaultExport, othersThatMayName, type Subject } from "./holders.js";
import type { Side, TextMention, Trees } from "./schema.js";
import type { Slice } from "./slice.js";

export interface Lead {
  /** Leads with one id are followed once. */
  id: string;
  /** The references with this name are resolved in each file. */
  word: string;
  /** The file that the lead comes from. */
  home: string;
  /** The declaration whose uses are sought. Without one, it is the file `home`. */
  subject?: Subject;
  /** Whether a file's imports are resolved too, whatever their names. */
  checksImports?: boolean;
  /** The files of the head tree that hold the word. */
  paths(): readonly string[];
  /** For when the budget does not allow them all. */
  likeliestFirst?(paths: readonly string[]): readonly string[];
  /** What those files lead on to. It adds the edges by which they do. */
  onward?(files: readonly SourceFile[], slice: Slice): Iterable<Lead>;
}

const idOf = (purpose: string, { symbol, side }: Subject) => `${purpose} ${side} ${symbol.path}#${symbol.index}`;

const homeInHead = ({ patch }: Trees, { symbol: { path }, side }: Subject): string =>
  (side === "base" ? patch.headPathOf(path) : undefined) ?? path;

/** The uses of a declaration, under its own name and under any that an import or an alias gives it. */
export function usesOf(trees: Trees, subject: Subject): Lead {
  const { symbol } = subject;
  const home = homeInHead(trees, subject);
  return {
    id: idOf("uses", subject),
    word: symbol.name,
    home,
    subject,
    paths: () => unique([home, ...othersThatMayName(trees, subject)]).filter((path) => trees.head.tree.has(path)),
    likeliestFirst: (paths) => likeliestFirst(trees.head, symbol, paths),
    onward(files, slice) {
      if (symbol.isMember) for (const file of files) linkOverrides(trees, slice, file, subject);
      const aliases = files.flatMap((file) => aliasesIn(trees, file, subject));
      return aliases.map((alias) => usesOf(trees, { symbol: alias, side: "head" }));
    },
  };
}

/**
 * The uses of a member that was removed with its type, where the build enforces types. A value of that type reaches a
 * file that never names it only through a declaration that does, and that one is stale itself, or is followed as retyped.
 */
export function usesBesideOwner(trees: Trees, subject: Subject): Lead {
  const lead = usesOf(trees, subject);
  const { name, owner, file } = subject.symbol;
  const holders = () => trees.head.tree.searchIn(sourcesMentioning(trees.head, file.language, owner?.name ?? ""), name);
  return { ...lead, id: `${lead.id} beside its owner`, paths: () => othersThatMayName(trees, subject, holders()) };
}

/** The reference that an import or a type alias stands for. */
function aliasedBy({ kind, declaration: { value }, file }: CodeSymbol): Reference | undefined {
  const named = kind === "alias" && value?.kind === "instance" ? value.of : kind === "import" ? value : undefined;
  return named?.kind === "reference" ? file.facts.references[named.index] : undefined;
}

/** The imports and aliases of a head file that give the subject another name, or that cannot be shown not to. */
function aliasesIn(trees: Trees, file: SourceFile, { symbol, side }: Subject): CodeSymbol[] {
  if (file.referencesTo(symbol.name).length === 0) return [];
  return file.symbols.filter((alias) => {
    const exportsIt = symbol.declaration.visibility === "file" && hasFlag(alias.declaration, "export-only");
    const isFoundAnyway = alias.name === symbol.name && !exportsIt && !isDefaultExport(symbol);
    if (isFoundAnyway || aliasedBy(alias)?.name !== symbol.name) return false;
    const onThatSide = side === "base" ? trees.patch.predecessorOf(alias) : alias;
    const reference = onThatSide && aliasedBy(onThatSide);
    const binding = onThatSide && reference && trees[side].resolve(onThatSide.file, reference);
    if (binding?.kind !== "declared") return binding?.kind !== "external" || symbol.kind === "import";
    return binding.symbols.includes(symbol) || binding.via?.includes(symbol) === true;
  });
}

function linkOverrides(trees: Trees, slice: Slice, file: SourceFile, { symbol, side }: Subject): void {
  for (const member of symbol.kind === "constructor" ? [] : file.named(symbol.name)) {
    const own = member.isMember && (side === "base" ? trees.patch.predecessorOf(member) : member);
    const overridden = own ? trees[side].hierarchy.overridden(own) : [];
    if (!own || !overridden.includes(symbol)) continue;
    const nearest = overridden.find(
      (each) => each === symbol || trees[side].hierarchy.overridden(each).includes(symbol),
    );
    const [from, to] = [slice.addSymbol(own, side), slice.addSymbol(nearest ?? symbol, side)];
    slice.link(from, to, { kind: "overrides", side, isCertain: true });
  }
}

// A rename asks these two for each import that it rewrote, so the answers are kept.
const folderHolds = memoisedPer((tree: Tree, folderAndTerm) => {
  const [folder = "", term = ""] = folderAndTerm.split("\0");
  return tree.searchIn(tree.filesIn(folder).filter(isSourcePath), term).length > 0;
});
const holdersByFolder = memoisedPer((tree: Tree, term) => groupBy(tree.searchWhere(term, isSourcePath), folderOf));

/**
 * The uses of a name that a module had only because it imported it. They are in files that also name that module,
 * unless a wildcard import takes the name further.
 */
export function usesThroughModule(trees: Trees, subject: Subject): Lead {
  const lead = usesOf(trees, subject);
  const { path, file } = subject.symbol;
  return {
    ...lead,
    paths() {
      const { tree } = trees.head;
      const { language } = file;
      const folder = folderOf(path);
      const importers = holdingModuleName(trees, subject.side, path);
      const wildcard = language.traits.wildcardImport ?? "";
      // A file of the same package can name the module by dots alone.
      const isTakenFurther =
        folderHolds(tree, `${folder}\0${wildcard}`) || tree.searchIn(importers, wildcard).length > 0;
      if (isTakenFurther) return lead.paths();
      const inPackage = [...holdersByFolder(tree, lead.word)].flatMap(([each, paths]) =>
        each === folder || (folder !== "" && isInside(each, folder)) ? paths : [],
      );
      const holders = unique([...tree.searchIn(importers, lead.word), ...inPackage]).sort();
      const others = holders.filter((each) => languageOf(each)?.family === language.family);
      return unique([lead.home, ...othersThatMayName(trees, subject, others)]).filter((each) => tree.has(each));
    },
  };
}

/** The types of the head that descend from one, at any depth. They name it, or an alias of it. */
export function subtypesOf(trees: Trees, type: CodeSymbol, then = NOTHING_MORE, namedAs = type): Lead {
  const subject: Subject = { symbol: namedAs, side: "head" };
  return {
    ...usesOf(trees, subject),
    id: idOf(`subtypes, ${then.purpose},`, subject),
    *onward(files, slice) {
      for (const file of files) {
        for (const alias of aliasesIn(trees, file, subject)) yield subtypesOf(trees, type, then, alias);
        for (const heir of file.symbols.filter((each) => isDirectHeir(trees, each, type))) {
          const [from, to] = [slice.addSymbol(heir, "head"), slice.addSymbol(type, "head")];
          slice.link(from, to, { kind: "extends", side: "head", isCertain: true });
          // What implements a trait does not pass its duties on.
          if (heir.kind !== "extension" && heir.name !== "") yield subtypesOf(trees, heir, then);
          if (heir.name !== "") yield* then.leads(heir);
        }
      }
    },
  };
}

/** What else to follow for each subtype that is found. */
export interface EachSubtype {
  purpose: string;
  leads(subtype: CodeSymbol): Lead[];
}

const NOTHING_MORE: EachSubtype = { purpose: "alone", leads: () => [] };

function isDirectHeir({ head: { hierarchy } }: Trees, heir: CodeSymbol, type: CodeSymbol): boolean {
  if (!heir.declaration.supertypes?.length || heir.kind === "type-parameter" || heir === type) return false;
  const supertypes = hierarchy.supertypes(nominal(heir));
  return supertypes.some((each) => each.kind === "named" && hierarchy.isSameType(each.symbol, type));
}

/** The functions that a literal of a type can be passed to, in a language where their callers need not name the type. */
export function takersOf(trees: Trees, type: CodeSymbol): Lead {
  const subject: Subject = { symbol: type, side: "head" };
  return {
    ...usesOf(trees, subject),
    id: idOf("takers", subject),
    onward: (files) =>
      files
        .flatMap((file) => file.symbols.filter((symbol) => takes(symbol, type.name)))
        .flatMap((taker) => (taker.kind === "constructor" ? (taker.owner ?? []) : taker))
        .map((symbol) => usesOf(trees, { symbol, side: "head" })),
  };
}

function takes({ declaration, file, isLocal, name }: CodeSymbol, typeName: string): boolean {
  const { parameters = [], typeText = "", extent, body } = declaration;
  if (name === "" || (parameters.length === 0 && typeText === "") || isLocal) return false;
  // Type arguments before the function, as in `wrap<Options>((options) => ...)`, can type its parameters too.
  const heading = file.lines.slice({ start: extent.start, end: file.scope(body ?? 0).start });
  const types = [heading, body === undefined ? typeText : "", ...parameters.map((each) => each.typeText ?? "")];
  return types.some((text) => mentions(text, typeName));
}

/** The lists that fill a type by position, under its own name or under that of an alias beside it. */
export function* listsOf(
  { head }: Trees,
  type: CodeSymbol,
  follow: (named: CodeSymbol) => Iterable<Lead>,
): Iterable<Lead> {
  const { listingFiles } = head.modules(type.file.language);
  const standsForIt = (alias: CodeSymbol) => alias.kind === "alias" && typeBehind(head.types.declared(alias)) === type;
  for (const symbol of listingFiles && type.name ? [type, ...type.file.symbols.filter(standsForIt)] : []) {
    const paths = listingFiles?.(symbol.name) ?? [];
    for (const lead of paths.length > 0 ? follow(symbol) : [])
      yield { ...lead, id: `${lead.id} listed`, paths: () => paths };
  }
}

/** The imports that lead to a file. Code imports stylesheets and data too, so the file need not be source. */
export function importersOf(trees: Trees, path: string, side: Side): Lead[] {
  const language = languageOf(path);
  const terms = language ? trees[side].modules(language).importTerms(path) : [nameOf(path)];
  return terms.map((term) => importsHolding(trees, term, path, language));
}

/** The imports of the files that hold a term, such as a module's name or a prefix that a manifest gave meaning to. */
export const importsHolding = ({ head }: Trees, term: string, home: string, language?: Language): Lead => ({
  id: `imports ${language?.family} ${term} ${home}`,
  word: term,
  home,
  checksImports: true,
  paths: () => (language ? sourcesMentioning(head, language, term) : head.tree.searchWhere(term, isSourcePath)),
});

/** Where a declaration or a path is written outside code. What counts as a mention is the caller's to say. */
export function mentionsOf(target: CodeSymbol | string, find: () => Iterable<TextMention>): Lead {
  const subject = typeof target === "string" ? undefined : ({ symbol: target, side: "head" } as const);
  const home = typeof target === "string" ? target : target.path;
  return {
    id: subject ? idOf("mentions", subject) : `mentions ${home}`,
    word: subject?.symbol.name ?? home,
    home,
    subject,
    paths: () => [],
    onward(_files, slice) {
      const to = subject ? slice.addSymbol(subject.symbol, "head") : slice.addFile(home);
      for (const mention of find())
        slice.link(slice.add({ kind: "site", form: "mention", mention }), to, {
          kind: "mentions",
          side: "head",
          isCertain: false,
        });
      return [];
    },
  };
}
