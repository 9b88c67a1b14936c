/** What `.proto` files define, and how a name that a generator has respelled leads back to it. */

import { spell } from "../../artifacts/names/spellings.js";
import { groupBy, memoised, memoisedPer, remember, unique } from "../../base/collections.js";
import type { Tree } from "../../snapshot/tree.js";
import type { KeyReader } from "../framework.js";
import { first, type KeySpace, key, type Lookup } from "../lookups.js";
import { matchesIn, spanOf, type Token, tokenOf } from "../text.js";

export const PROTO = /\.proto$/;

/** Services keep copies of one schema, and each copy must follow. A key's scope is its package. */
export const TYPES: KeySpace = { noun: "protobuf type", isPerDeclaration: true };
/** Also a `oneof`, the values of enums and the methods of services. A key's scope is the package and the last name of its type. */
export const FIELDS: KeySpace = {
  noun: "protobuf field",
  isPerDeclaration: true,
  fullName: (name, scope) => `${scope.replace(/.*\./, "")}.${name}`,
};

export interface Definition {
  space: KeySpace;
  name: Token;
  scope: string;
}

const MARK =
  /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"|\[[^\]]*\]|\bpackage\s+([\w.]+)\s*;|\b(?:message|enum|service)\s+(\w+)\s*\{|\brpc\s+(\w+)|\boption\s[^;{]*|\b(\w+)\s*=\s*-?\d|(?:\boneof\s+(\w+)\s*)?\{|\}/dg;

export const definitionsIn = memoisedPer((tree: Tree, path): Definition[] => {
  const definitions: Definition[] = [];
  const open: (string | undefined)[] = [];
  let home = "";
  for (const [mark, packageName, type, method, field, oneof] of matchesIn(tokenOf(tree.text(path) ?? ""), MARK)) {
    const [name, scope] = [method ?? field, open.at(-1)];
    if (packageName) home = packageName.text;
    else if (type) {
      definitions.push({ space: TYPES, name: type, scope: home });
      open.push(`${home}.${type.text}`);
    } else if (name && scope) definitions.push({ space: FIELDS, name, scope });
    else if (oneof) {
      if (scope) definitions.push({ space: FIELDS, name: oneof, scope });
      open.push(scope);
    } else if (mark?.text === "{") open.push(undefined);
    else if (mark?.text === "}") open.pop();
  }
  return definitions;
});

export const definitionsOf = (space: KeySpace, description: string): KeyReader => ({
  space,
  description,
  paths: PROTO,
  read: ({ tree, path }) =>
    definitionsIn(tree, path)
      .filter((each) => each.space === space)
      .map(({ name, scope }) => ({ ...spanOf(name), name: name.text, scope })),
});

const typesByTree = new WeakMap<Tree, Map<string, Definition[]>>();

const typesIn = (tree: Tree, paths: readonly string[]) =>
  paths.flatMap((path) => definitionsIn(tree, path).filter(({ space }) => space === TYPES));

/** The scopes of the fields of every type that has a name. */
export function scopesNamed(tree: Tree, name: string): string[] {
  const byName = remember(typesByTree, tree, () =>
    groupBy(
      typesIn(
        tree,
        tree.paths.filter((path) => PROTO.test(path)),
      ),
      (type) => type.name.text,
    ),
  );
  return unique(byName.get(name)?.map(({ scope }) => `${scope}.${name}`) ?? []);
}

const SOURCE = /\b(?:source|generated from file|protobuf file):? "?([\w/.-]+\.proto)\b/;
const HEADER_LENGTH = 3000;

/** The packages of the schemas that a file says it was generated from. None for any other file. */
export const packagesBehind = memoisedPer((tree: Tree, path): string[] => {
  const header = tree.text(path)?.slice(0, HEADER_LENGTH) ?? "";
  const [, source] = (/generated/i.test(header) && SOURCE.exec(header)) || [];
  if (!source) return [];
  const named = tree.filesNamed(source.replace(/.*\//, "")).filter((each) => `/${each}`.endsWith(`/${source}`));
  const beside = named.filter((each) => each === source || each === path.replace(/[^/]*$/, source));
  return unique(typesIn(tree, beside.length > 0 ? beside : named).map(({ scope }) => scope));
});

const ACCESSOR = /^(?:[Gg]et|[Ss]et|[Hh]as|[Cc]lear|add(?:All)?|put(?:All)?|mutable|release)(?:_|(?=[A-Z]))/;

/** The names in a schema that a generator may have turned into this one. */
export const namesBehind = memoised((generated): string[] => {
  const constant = generated.replace(/^k(?=[A-Z]\w*FieldNumber$)|_FIELD_NUMBER$|FieldNumber$/g, "");
  const accessed = generated.replace(ACCESSOR, "");
  const stems = [
    constant,
    accessed,
    accessed === generated ? accessed : accessed.replace(/(List|Map|Count|Bytes)$/, ""),
  ];
  return unique(stems.flatMap((stem) => [stem, spell(stem, "snake"), spell(stem, "camel"), spell(stem, "pascal")]));
});

export const fieldBehind = (generated: string, scopes: readonly (string | undefined)[]): Lookup =>
  first(...scopes.flatMap((scope) => namesBehind(generated).map((name) => key(FIELDS, name, scope))));
