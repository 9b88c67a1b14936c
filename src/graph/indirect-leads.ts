/** The places that a change reaches though no name in them changed. */

import { escapeRegExp, mentions } from "../base/text.js";
import { hasFlag, isCallable } from "../model/facts.js";
import { sourcesMentioning } from "../semantics/names/reach.js";
import type { CodeSymbol } from "../semantics/source-file.js";
import { othersThatMayName } from "./holders.js";
import { type Lead, usesOf } from "./leads.js";
import type { Trees } from "./schema.js";

/** The calls that a new overload may leave with two to choose from. */
export function* callsPassingNull(trees: Trees, added: CodeSymbol): Iterable<Lead> {
  const { name, file, declaration, kind, owner } = added;
  const { nullLiteral } = file.language.traits;
  const count = declaration.parameters?.length;
  const isRival = (other: CodeSymbol) =>
    other.declaration.parameters?.length === count && trees.patch.predecessorOf(other);
  if (!nullLiteral || !count || !file.named(name, declaration.scope).some(isRival)) return;
  const lead = usesOf(trees, { symbol: (kind === "constructor" && owner) || added, side: "head" });
  const call = new RegExp(String.raw`\b${escapeRegExp(name)}(<[^(]*>)?\(([^;]*,)?\s*${nullLiteral}\s*[,)]`);
  const passesNull = (path: string) => call.test(trees.head.tree.text(path) ?? "");
  const paths = () =>
    othersThatMayName(
      trees,
      { symbol: added, side: "head" },
      sourcesMentioning(trees.head, file.language, name).filter(passesNull),
    );
  yield { ...lead, id: `${lead.id} with null`, paths, onward: undefined };
}

/** A field or a parameter of a type is built by its initialiser, by `emplace` or from braces, and none of those names the type. */
export function unnamedBuildersOf(trees: Trees, type: CodeSymbol): Lead {
  const uses = usesOf(trees, { symbol: type, side: "head" });
  const holdsIt = (typeText = "") => mentions(typeText, type.name) && !/\*|_ptr</.test(typeText);
  const buildersOf = (symbol: CodeSymbol): Lead[] => {
    const { kind, declaration, isLocal } = symbol;
    const takesIt = isCallable(declaration) && declaration.parameters?.some(({ typeText }) => holdsIt(typeText));
    if (isLocal || !(takesIt || (kind === "field" && holdsIt(declaration.typeText)))) return [];
    const name = escapeRegExp(symbol.name);
    const builds = new RegExp(
      String.raw`[:,]\s*${name}\s*[({]|\b${name}(\.emplace|\s*=\s*\{|(\.\w+)?\(([^;{]*,)?\s*\{)`,
    );
    const lead = usesOf(trees, { symbol, side: "head" });
    const paths = () => lead.paths().filter((path) => builds.test(trees.head.tree.text(path) ?? ""));
    return [{ ...lead, id: `${lead.id} built`, paths, onward: undefined }];
  };
  return {
    ...uses,
    id: `${uses.id} held`,
    onward: (files) => files.flatMap(({ symbols }) => symbols.flatMap(buildersOf)),
  };
}

/** The subtypes that may already have a member of the name that a type gained. */
export function* namesakesBelow(trees: Trees, added: CodeSymbol): Iterable<Lead> {
  const { head, patch } = trees;
  const { owner, name, file, isMember, kind } = added;
  const { interfaces, importsTraits } = file.language.traits;
  const isInherited = interfaces === "declared" && !importsTraits && file.language.typing.isEnforced(file.path);
  if (!isInherited || !isMember || !owner?.name || !patch.predecessorOf(owner) || !/^(method|field)$/.test(kind))
    return;
  if (hasFlag(added.declaration, "non-virtual") || (kind === "field" && !file.language.traits.structuralTypes)) return;
  const heading = new RegExp(
    String.raw`\b(extends|implements|public)\s+([\w.:<>]+,\s*)*(\w+(\.|::))*${escapeRegExp(owner.name)}\b[^;(){]*\{`,
  );
  const lead = usesOf(trees, { symbol: added, side: "head" });
  const paths = () =>
    head.tree
      .searchIn(sourcesMentioning(head, file.language, owner.name), name)
      .filter((path) => heading.test(head.tree.text(path) ?? ""));
  yield { ...lead, id: `${lead.id} below`, paths, onward: undefined };
}
