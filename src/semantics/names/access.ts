/** Whether one reference may use a declaration. `reach.ts` answers the same for a whole file. */

import { contains } from "../../base/text.js";
import type { Expression, Reference } from "../../model/facts.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { fitOfApplication } from "../types/applications.js";
import { type Resolved, symbolsOf } from "./binding.js";
import { canReach } from "./reach.js";

/** What a reference may mean: of a call's overloads or constructors, those that take its arguments. */
export function candidatesFor(resolver: Resolver, { file, reference, binding }: Resolved): readonly CodeSymbol[] {
  const named = symbolsOf(binding);
  if (named.length < 2 && named[0]?.kind !== "class") return named;
  const all = resolver.types.applications(file, reference);
  const viable = all.length > 1 ? all.filter((each) => fitOfApplication(each).is !== "no") : all;
  return viable.length > 0 ? viable.map(({ symbol }) => symbol) : named;
}

export function mayUse(resolver: Resolver, symbol: CodeSymbol, file: SourceFile, reference: Reference): boolean {
  if (!canReach(resolver, symbol, file.path)) return false;
  if (file.language.traits.sealedModules && isShutIn(symbol, file, reference)) return false;
  if (isInFriend(symbol, file, reference)) return true;
  const { hierarchy } = resolver;
  const { declaration, path } = symbol;
  const { traits, typing } = file.language;
  const isGuarded = declaration.visibility === "protected" || declaration.visibility === "private";
  const owner = isGuarded && traits.guardsByType && typing.isEnforced(file.path) ? hierarchy.typeOf(symbol) : undefined;
  if (!owner || owner.name === "") return true;
  const around = typesAround(resolver, file, reference.scope);
  // The methods at the top of a compact source file belong to the class that holds all its others.
  if (traits.oneTypePerFile && around.length === 0 && path === file.path) return true;
  if (declaration.visibility === "private")
    return around.some((type) => !type || hierarchy.isSameType(outermost(type), outermost(owner)));
  const sharesPackage =
    traits.packagesSpanFiles &&
    resolver.modules(file.language).canAccess?.({ ...declaration, visibility: "package" }, path, file.path);
  const mayInherit = (type: CodeSymbol | undefined) =>
    !type || hierarchy.isSubtype(type, owner) || !hierarchy.ancestry(type).isKnown;
  // An anonymous subclass calls its parent's constructor from outside its own body.
  const isCalledHere = (supertype: Expression) =>
    supertype.kind === "instance" &&
    supertype.of.kind === "reference" &&
    file.facts.references[supertype.of.index] === reference;
  const opensSubclass = () => file.named("").some(({ declaration }) => declaration.supertypes?.some(isCalledHere));
  return sharesPackage || around.some(mayInherit) || opensSubclass();
}

/** What is private to an inline module cannot be named outside it, even in its own file. */
function isShutIn({ file: home, declaration }: CodeSymbol, file: SourceFile, { start }: Reference): boolean {
  if (home !== file || declaration.visibility !== "private" || declaration.kind === "macro") return false;
  const module = file.scopesFrom(declaration.scope).find((index) => file.scope(index).kind === "namespace");
  return module !== undefined && !contains(file.scope(module), start);
}

function isInFriend({ file: home, declaration }: CodeSymbol, file: SourceFile, { start }: Reference): boolean {
  const { friends } = home.scope(declaration.scope);
  for (let holder = friends && file.enclosing(start); holder; holder = holder.owner)
    if (holder.kind !== "namespace" && friends?.includes(holder.name)) return true;
  return false;
}

/** Innermost first. One that an extension adds to may not be known. */
const typesAround = ({ hierarchy }: Resolver, file: SourceFile, scope: number): (CodeSymbol | undefined)[] =>
  file
    .scopesFrom(scope)
    .filter((index) => file.scope(index).kind === "members")
    .map((index) => file.ownerOf(index))
    .map((type) => (type?.kind === "extension" ? hierarchy.extended(type) : type));

function outermost(type: CodeSymbol): CodeSymbol {
  const { owner } = type;
  return owner && owner.kind !== "namespace" && owner.kind !== "function" ? outermost(owner) : type;
}
