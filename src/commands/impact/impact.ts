/** Before any edit: everything that a change to a declaration, a key, a file or a folder would touch. */

import { InputError } from "../../base/errors.js";
import { joinPath } from "../../base/paths.js";
import { compareText } from "../../base/text.js";
import { tidyUnchecked } from "../../check/unchecked.js";
import { isVendored } from "../../config/roles.js";
import type { Role, Unchecked } from "../../model/report.js";
import type { Resolver } from "../../semantics/resolver.js";
import { isSymbol } from "../symbols.js";
import { dependantsOfKey, dependantsOfPath, dependantsOfSymbol, overriddenBy } from "./cascade.js";
import { type KeyPlace, keysFor } from "./keys.js";
import { type Place, placesOf, type Sighting, sightingOf, sightingOfSymbol } from "./places.js";
import { type Declarations, symbolsFor } from "./target.js";

export const ROLES = ["code", "test", "fixture", "config", "docs", "comment"] as const satisfies Role[];

export interface Target {
  name: string;
  /** A kind of declaration or of key, `file` or `folder`. */
  kind: string;
  path: string;
  line?: number;
}

export interface Impact {
  schemaVersion: 1;
  /** Nothing when the name is ambiguous. */
  target?: Target;
  /** What an ambiguous name can mean. Ask again with the `path:line` of one. */
  choices: Target[];
  places: Place[];
  unchecked: Unchecked[];
}

const targetOf = ([{ qualifiedName: name, kind, path, line }]: Declarations): Target => ({ name, kind, path, line });

export async function impactOf(resolver: Resolver, query: string): Promise<Impact> {
  const { tree, budget } = resolver;
  const path = joinPath(query.replaceAll("\\", "/"));
  if (query.trim() === "" || path === "")
    throw new InputError("Name a declaration, a key, a file or a folder within the repository.");
  const isPath = tree.has(path) || tree.hasFolder(path);
  // A bare word that is both a declaration and a folder means the declaration. `word/` means the folder.
  const symbols = isPath && /[./\\]/.test(query) ? [] : await symbolsFor(resolver, query);
  const [symbol] = symbols;
  if (symbols.length > 1) return { schemaVersion: 1, choices: symbols.map(targetOf), places: [], unchecked: [] };
  const keys = symbol || (isPath && !query.startsWith("/")) ? [] : keysFor(resolver, query);
  const [key] = keys;
  if (!symbol && !isPath && !key) {
    const limit = budget.gaps[0] ? ` (${budget.gaps[0].reason})` : "";
    throw new InputError(`\`${query}\` is neither a declaration nor a path nor a key in this repository${limit}.`);
  }
  const { target, sightings } = await (symbol
    ? aroundSymbol(resolver, symbol)
    : key
      ? aroundKey(resolver, query, [key, ...keys.slice(1)])
      : aroundPath(resolver, path));
  const isTarget = (place: Sighting) =>
    target.line ? place.path === target.path && place.line === target.line : `${place.path}/`.startsWith(`${path}/`);
  const places = placesOf(
    sightings.filter((each) => !isTarget(each)),
    tree,
  ).sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role) || compareText(a.path, b.path) || a.line - b.line);
  const unreadable = tree.paths.flatMap((file) => {
    const reason = tree.problemWith(file);
    return reason && !isVendored(file) ? [{ path: file, reason }] : [];
  });
  return { schemaVersion: 1, target, choices: [], places, unchecked: tidyUnchecked([...budget.gaps, ...unreadable]) };
}

interface Surroundings {
  target: Target;
  sightings: Sighting[];
}

async function aroundPath(resolver: Resolver, path: string): Promise<Surroundings> {
  const target = { name: path, kind: resolver.tree.has(path) ? "file" : "folder", path };
  return { target, sightings: (await dependantsOfPath(resolver, path, resolver.budget)).flatMap(sightingOf) };
}

async function aroundKey(resolver: Resolver, name: string, keys: [KeyPlace, ...KeyPlace[]]): Promise<Surroundings> {
  const [{ noun: kind, path, line }] = keys;
  const declarations = keys.map(
    ({ path, line }): Sighting => ({ path, line, relation: "declaration", isCertain: true }),
  );
  const uses = (await dependantsOfKey(resolver, name, keys)).flatMap(sightingOf);
  return { target: { name, kind, path, line }, sightings: [...declarations, ...uses] };
}

async function aroundSymbol(resolver: Resolver, declarations: Declarations): Promise<Surroundings> {
  const parents = overriddenBy(resolver, declarations);
  const constructors = declarations.flatMap(({ name, members }) =>
    members.filter((each) => each.kind === "constructor" && each.name === name && isSymbol(each)),
  );
  const sightings = [
    ...[...declarations, ...constructors].map((symbol) => sightingOfSymbol(symbol, "declaration")),
    ...parents.map((parent, index) => sightingOfSymbol(parent, "overridden", parents[index - 1])),
    ...(await dependantsOfSymbol(resolver, declarations, resolver.budget)).flatMap(sightingOf),
  ];
  return { target: targetOf(declarations), sightings };
}
