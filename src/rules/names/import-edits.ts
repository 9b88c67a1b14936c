/** The edits that point an import at what moved. They are only proposals: each is tried in memory before it is offered. */

import { isDefined, unique } from "../../base/collections.js";
import { folderOf, nameOf } from "../../base/paths.js";
import type { Replacement } from "../../base/splice.js";
import { contains } from "../../base/text.js";
import type { Use } from "../../graph/schema.js";
import type { Module } from "../../languages/language.js";
import { type Reference, receiverOf } from "../../model/facts.js";
import { type Binding, symbolsOf, viaOf } from "../../semantics/names/binding.js";
import type { SourceFile } from "../../semantics/source-file.js";
import { changeTo } from "../causes.js";
import type { Context, Proposal } from "../rule.js";
import { type Item, splitImport } from "./import-list.js";

type Edit = Proposal["edit"];

const importedThrough = ({ facts }: SourceFile, specifier: Reference): Reference[] =>
  facts.references.filter((other) => other.usage === "import" && receiverOf(facts, other) === specifier);

export function inBase({ graph, base }: Context, file: SourceFile, reference: Reference): Binding | undefined {
  const twins = graph.twinsOf(file);
  const old = twins?.ofReference(reference);
  return twins && old && base.resolve(twins.before, old);
}

/** Where the things that an import statement names have gone, if they all went to one file. */
export function destinationOfImports(context: Context, { file }: Use, specifier: Reference): string | undefined {
  const destinations = importedThrough(file, specifier).map((reference) => {
    const binding = inBase(context, file, reference);
    const [symbol] = viaOf(binding).length > 0 ? [] : symbolsOf(binding);
    const successor = symbol && context.patch.successorOf(symbol);
    return successor?.isMember ? undefined : successor?.path;
  });
  return unique(destinations).length === 1 ? destinations[0] : undefined;
}

/**
 * Mends the import statement of a specifier: it is pointed elsewhere, or split. `destination` is where the module itself
 * went, if it is gone. A name that was renamed on the way is left to its own finding, unless the statement is split.
 */
export function mendImport(context: Context, file: SourceFile, specifier: Reference, destination?: string): Edit {
  if (file.lines.slice(specifier) !== specifier.name) return undefined;
  const isAlive = context.head.resolve(file, specifier).kind === "module";
  const home = isAlive ? specifier.name : spell(context, file, specifier, destination);
  const references = importedThrough(file, specifier);
  const items = references.flatMap((reference) => {
    const isBroken = !isAlive || context.head.resolve(file, reference).kind === "missing";
    const item = isBroken ? movedItem(context, file, specifier, reference) : undefined;
    return item ?? (home === undefined ? [] : { reference, from: home, name: reference.name });
  });
  if (items.length < references.length) return undefined;
  const [from = home, ...others] = unique(items.map((item) => item.from));
  const renamedModules = items.filter(
    ({ reference, name }) => name !== reference.name && inBase(context, file, reference)?.kind === "module",
  );
  const uses = renamedModules.flatMap(({ reference, name }) =>
    usesOfModule(context, file, reference, reference.name, name),
  );
  if (others.length > 0) {
    const split = splitImport(file, specifier, items);
    return split && editOf([split, ...uses]);
  }
  const names = renamedModules.map(({ reference: { start, end }, name }) => ({ start, end, text: name }));
  return editOf([...(from === undefined ? [] : retargeted(context, file, specifier, from)), ...names, ...uses]);
}

export function editOf([first, ...also]: readonly Replacement[]): Edit {
  return first && { span: { start: first.start, end: first.end }, text: first.text, also };
}

/** How a name in an import list is imported now. */
function movedItem(context: Context, file: SourceFile, specifier: Reference, reference: Reference): Item | undefined {
  const binding = inBase(context, file, reference);
  if (binding?.kind === "module") return movedSubmodule(context, file, specifier, reference, binding.module);
  const [symbol] = symbolsOf(binding);
  const successor = symbol && context.patch.successorOf(symbol);
  // What came through a re-export is better imported from wherever that went than from its home.
  if (!successor || successor.isMember || viaOf(binding).length > 0) return undefined;
  const from = spell(context, file, specifier, successor.path);
  const isRenamed = symbol.name === reference.name && changeTo(context, [symbol], ["renamed"])?.isProved;
  return from === undefined ? undefined : { reference, from, name: isRenamed ? successor.name : reference.name };
}

/** In `from shop import tax`, `tax` is a file. Its new name and its new package both follow from where that went. */
function movedSubmodule(
  { head, patch }: Context,
  file: SourceFile,
  specifier: Reference,
  reference: Reference,
  { files: [old] }: Module,
): Item | undefined {
  const modules = head.modules(file.language);
  const path = old === undefined ? undefined : patch.headPathOf(old);
  if (path === undefined || path === old) return undefined;
  const id = modules.idOf(path);
  const name = nameOf(id);
  const from = [specifier.name, modules.specifierFor?.(folderOf(id), file.path, specifier)]
    .filter(isDefined)
    .find((text) => {
      const lookup = text === "" ? undefined : modules.resolve(text, file.path);
      return lookup?.kind === "module" && modules.submodule?.(lookup.module, name, file.path)?.files.includes(path);
    });
  return from === undefined ? undefined : { reference, from, name };
}

/** A specifier in the style of an old one, provided that it resolves to the file. */
function spell(
  { head }: Context,
  file: SourceFile,
  specifier: Reference,
  path: string | undefined,
): string | undefined {
  const modules = head.modules(file.language);
  const text = path === undefined ? undefined : modules.specifierFor?.(path, file.path, specifier);
  const lookup = text === undefined ? undefined : modules.resolve(text, file.path);
  return lookup?.kind === "module" && lookup.module.files.includes(path ?? "") ? text : undefined;
}

/** The new specifier and, where the old one also gave the module its name in this file, the uses of that name. */
function retargeted(context: Context, file: SourceFile, specifier: Reference, text: string): Replacement[] {
  if (text === specifier.name) return [];
  const own = { start: specifier.start, end: specifier.end, text };
  const bound = file.symbols.find(
    ({ kind, declaration }) => kind === "import" && contains(specifier, declaration.start),
  );
  if (!bound) return [own];
  const lookup = context.head.modules(file.language).resolve(text, file.path);
  const clause = context.head.file((lookup.kind === "module" && lookup.module.files[0]) || "")?.facts.package;
  const [old, fresh] = clause === undefined ? [specifier.name, text] : [bound.name, clause];
  return old === fresh ? [own] : [own, ...usesOfModule(context, file, specifier, old, fresh)];
}

/** Respells the dotted name by which a file uses a module. An import with an alias has no such uses. */
export function usesOfModule(
  context: Context,
  file: SourceFile,
  imported: Reference,
  old: string,
  fresh: string,
): Replacement[] {
  if (!file.symbols.some(({ declaration }) => contains(imported, declaration.start))) return [];
  const [olds, news] = [old.split("."), fresh.split(".")];
  // Only the parts that differ are rewritten, as a finding on the use itself does.
  const shared =
    olds
      .slice(0, -1)
      .findLastIndex((_, at) => at < news.length - 1 && olds.slice(0, at + 1).join() === news.slice(0, at + 1).join()) +
    1;
  const [taken, text] = [olds, news].map((parts) => parts.slice(shared).join(".")) as [string, string];
  return file.referencesTo(olds.at(-1) ?? "").flatMap((reference) => {
    const { end, usage, receiver } = reference;
    const binding = context.head.resolve(file, reference);
    const isListed = binding.kind === "missing" && binding.origin?.reference === imported;
    const isUse = usage === undefined && file.lines.text.endsWith(old, end) && !receiver === (olds.length === 1);
    const isLost = binding.kind !== "declared" && binding.kind !== "module";
    return (isUse && isLost) || (isListed && usage === "import") ? { start: end - taken.length, end, text } : [];
  });
}
