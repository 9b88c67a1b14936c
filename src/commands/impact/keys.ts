/** From what the user typed to the keys that it means: a route, a URL name, a variable, a config key. */

import { keysDefinedIn } from "../../artifacts/names/key-definitions.js";
import { KEY_NOUNS } from "../../artifacts/names/key-uses.js";
import { spellingsOfFlag } from "../../artifacts/names/spellings.js";
import { unique } from "../../base/collections.js";
import { contains } from "../../base/text.js";
import { isGenerated } from "../../config/roles.js";
import { isSourcePath } from "../../languages/index.js";
import { idOfSymbol, type KeyDeclaration, lastWordOf } from "../../semantics/frameworks/keys.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";

export interface KeyPlace {
  noun: string;
  path: string;
  line: number;
  /** Only a framework's key has one. The others are known by their spelling. */
  declaration?: KeyDeclaration;
}

export function keysFor(resolver: Resolver, name: string): KeyPlace[] {
  const { tree, budget } = resolver;
  const at = (path: string, start: number) => ({ path, line: tree.lines(path)?.lineAt(start) ?? 1 });
  const declared = frameworkKeys(resolver, name);
  // A schema stands for a key, before the code that was generated from it.
  const isMade = ({ path }: KeyDeclaration) => Number(isGenerated(tree.text(path) ?? ""));
  if (declared.length > 0)
    return declared
      .toSorted((a, b) => isMade(a) - isMade(b))
      .map((key) => ({ ...at(key.path, key.start), noun: key.space.noun, declaration: key }));
  const terms = name.startsWith("--") ? spellingsOfFlag(name) : [lastWordOf(name)];
  // The code that reads a key stands for it, before the files that set it.
  const holders = unique(terms.flatMap((term) => tree.search(term))).toSorted(
    (a, b) => Number(isSourcePath(b)) - Number(isSourcePath(a)),
  );
  return budget.filesHolding(name, holders, holders[0] ?? "").flatMap((path) =>
    keysDefinedIn(resolver, path)
      .filter((key) => key.name === name && key.kind !== "literal")
      .map(({ kind, start }) => ({ ...at(path, start), noun: KEY_NOUNS[kind] })),
  );
}

/** Those that a use of the name would reach. Failing that, those behind a prefix of that name. */
function frameworkKeys({ frameworks }: Resolver, name: string): KeyDeclaration[] {
  const { readers, keys } = frameworks;
  const spaces = unique(readers.select((framework) => framework.keys).map(({ space }) => space));
  const found = spaces.flatMap((space) => {
    const answer = space.match && frameworks.resolve("", { kind: "key", space, name });
    // A namespace, such as `shop:`, stands in no file that declares its keys.
    const candidates = keys.candidates(space, /[:.]$/.test(name) ? undefined : name);
    const isMeant = (key: (typeof candidates)[number]) =>
      key.name === name ||
      key.declaration.name === name ||
      space.label?.(key.name) === name ||
      space.fullName?.(key.name, key.scope) === name ||
      key.via.some((mount) => mount.name === name);
    return [...(answer?.is === "keys" ? answer.keys : []), ...candidates.filter(isMeant)];
  });
  return unique(found.map(({ declaration }) => declaration));
}

/** The keys that a declaration gives rise to, as a field does to its column, its serialised name and its property. */
export function keysImpliedBy(
  { frameworks: { readers, keys } }: Resolver,
  { path, declaration, owner }: CodeSymbol,
): KeyDeclaration[] {
  // `const level = defineModel("level")` is both a variable and a prop.
  const isItsOwn = ({ start, scope }: KeyDeclaration) =>
    contains(declaration.extent, start) || (owner && scope === idOfSymbol(owner));
  return readers
    .select((framework) => framework.keys?.filter((reader) => readers.among(reader, [path]).length > 0))
    .flatMap((reader) => keys.declaredIn(reader, path))
    .filter((key) => key.start === declaration.start || (key.name === declaration.name && isItsOwn(key)));
}
