/**
 * Which files can hold a value of a type, in a language where every declaration outside a function writes its type.
 * A value gets into a file that never names the type only through a declaration that does, so the file holds the name of
 * that declaration. This tells the few callers of one class's `get` from the thousands of other `get`s.
 */

import { remember } from "../../base/collections.js";
import { contains, occurrences } from "../../base/text.js";
import { hasFlag, isCallable, isType } from "../../model/facts.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { sourcesMentioning } from "./reach.js";

/** A type that more files carry, or that one file names more often, is taken to get everywhere. */
const MAX_CARRYING_FILES = 48;
const MAX_MENTIONS = 500;

const known = new WeakMap<CodeSymbol, readonly string[] | undefined>();

/** Those of some files that can hold a value that has a member, or one that the member overrides. */
export function filesMeeting(resolver: Resolver, member: CodeSymbol, paths: readonly string[]): readonly string[] {
  if (!member.file.language.traits.writesTypes) return paths;
  const meeting = new Set(paths.filter((path) => !resolver.tree.has(path)));
  const members = [member, ...resolver.hierarchy.overridden(member).filter(({ isStandard }) => !isStandard)];
  for (const type of new Set(members.map((each) => resolver.hierarchy.typeOf(each)))) {
    const words = isWritten(type) && remember(known, type, () => carriersOf(resolver, type));
    if (!words) return paths;
    for (const path of words.flatMap((word) => resolver.tree.searchIn(paths, word))) meeting.add(path);
  }
  return paths.filter((path) => meeting.has(path));
}

/** A type of the repository's own, which its users must spell. */
const isWritten = (type: CodeSymbol | undefined): type is CodeSymbol =>
  !!type?.name && !type.isStandard && type.kind !== "type-parameter" && !hasFlag(type.declaration, "synthetic");

/** The names of the type, of the types that lead to it, and of all that is declared with one. Nothing if unsure. */
function carriersOf(resolver: Resolver, type: CodeSymbol): string[] | undefined {
  const { language } = type.file;
  const [types, values, opened] = [new Set([type.name]), new Set<string>(), new Set<string>()];
  for (const name of types) {
    const paths = sourcesMentioning(resolver, language, name);
    for (const path of paths) opened.add(path);
    if (opened.size > MAX_CARRYING_FILES || resolver.modules(language).foreignMention?.(name)) return undefined;
    for (const path of paths) {
      const file = resolver.file(path);
      const declared = file && declaredWith(file, name);
      if (!declared) return undefined;
      for (const symbol of declared) {
        const carrier = carryingType(symbol);
        const target = carrier?.kind === "extension" ? resolver.hierarchy.extended(carrier) : carrier;
        if (carrier && !isWritten(target)) return undefined;
        if (target) types.add(target.name);
        // A pattern takes a value apart by its owner's name, and a constructor is called by it.
        values.add(symbol.name).add(symbol.owner?.name ?? "");
      }
      // A variant does not write its type, and nor does the getter that an annotation implies.
      for (const { name, kind, owner, declaration } of file.symbols)
        if (hasFlag(declaration, "synthetic") || (kind === "enum-member" && types.has(owner?.name ?? "")))
          values.add(name);
    }
  }
  const { standInsFor } = resolver.modules(language);
  for (const name of values) for (const other of (name && standInsFor?.(name)) || []) values.add(other);
  return [...types, ...values];
}

/** The declarations that write a name outside a function's body. Nothing where a macro or misread code may hide one. */
function declaredWith(file: SourceFile, name: string): CodeSymbol[] | undefined {
  const { comments, strings, references } = file.facts;
  const isImport = ({ kind, declaration: { value } }: CodeSymbol) =>
    kind === "import" && value?.kind === "reference" && references[value.index]?.name === name;
  const outer = file.symbols.filter((each) => !each.isLocal && !hasFlag(each.declaration, "synthetic"));
  const inert = [...comments, ...strings, ...file.referencesTo(name).filter(({ usage }) => usage === "import")];
  const found = new Set(outer.filter(isImport));
  const places = [...occurrences(file.lines.text, name)];
  if (places.length > MAX_MENTIONS) return undefined;
  for (const { start } of places) {
    if (file.outerDamage.some((span) => contains(span, start))) return undefined;
    if (inert.some((span) => contains(span, start))) continue;
    const around = outer.filter(({ declaration }) => contains(declaration.extent, start));
    const holders = around.filter(({ declaration }) => declaration.scope === around.at(-1)?.declaration.scope);
    if (holders.every(({ kind }) => kind === "namespace" || kind === "macro")) return undefined;
    for (const holder of holders) if (holder.kind !== "import" && start < bodyStartOf(holder)) found.add(holder);
  }
  return [...found];
}

function bodyStartOf({ declaration, file }: CodeSymbol): number {
  const brace = isCallable(declaration)
    ? file.lines.text.indexOf("{", (declaration.parameters?.at(-1) ?? declaration).end)
    : -1;
  return brace < 0 ? Infinity : brace;
}

/**
 * The type whose values lead to a declaration's without its name being written: the declaration itself, the interface
 * that a lambda stands for, or what implements a trait with an associated type.
 */
function carryingType(symbol: CodeSymbol): CodeSymbol | undefined {
  const { declaration, kind, owner, isMember } = symbol;
  if (kind === "type-parameter" || (isMember && kind === "alias")) return owner;
  if (isType(declaration) || kind === "extension" || kind === "import") return symbol;
  return hasFlag(declaration, "abstract") ? owner : undefined;
}
