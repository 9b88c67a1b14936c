/** What the hidden tests use that the gold patch brings in and the agent's patch does not. */

import { compareFiles } from "../../changes/files.js";
import type { Graph } from "../../graph/graph.js";
import type { Entity, Unit } from "../../graph/unit.js";
import { unique } from "../../model/collections.js";
import { isData, type Reference } from "../../model/facts.js";
import { isDistinctive } from "../../model/text.js";
import type { Tree } from "../../snapshot/tree.js";
import { roleAt } from "./files.js";
import type { WrittenTests } from "./tests.js";

/** A shorter message may be a coincidence. */
const MESSAGE_WORDS = 4;
const PLACEHOLDER = /\{[^}]*\}|%(?:\(\w+\))?[a-z]|\\./;

export interface GoldName {
  name: string;
  what: "module" | "dependency" | "name" | "parameter" | "key" | "message";
  /** The file in which the gold patch gives it. */
  path: string;
  isMember?: boolean;
  /** A test file that needs it. */
  neededBy?: string;
}

interface Trees {
  base: Graph;
  head: Graph;
  gold: Graph;
}

const counterparts = (graph: Graph, { path, name, qualifiedName }: Entity): Entity[] =>
  graph
    .unit(path)
    ?.named(name)
    .filter((entity) => entity.qualifiedName === qualifiedName) ?? [];

const takes = ({ declaration }: Entity, parameter: string): boolean =>
  declaration.parameters?.some(({ name, passing }) => name === parameter || passing === "keyword-rest") ?? false;

const passes = (references: readonly Reference[], callee: string | undefined, keyword: string): boolean =>
  references.some(({ name, call }) => name === callee && call?.arguments.some((argument) => argument.name === keyword));

/** Tests that the agent wrote do not supply a name. */
const isInProduct = (tree: Tree, term: string): boolean =>
  tree.search(term).some((path) => ["code", "config"].includes(roleAt(path)));

export function goldNames(trees: Trees, tests: readonly WrittenTests[]): GoldName[] {
  return compareFiles(trees.base.tree, trees.gold.tree).flatMap(({ headPath, diff }) => {
    const unit = headPath !== undefined && roleAt(headPath) === "code" ? trees.gold.unit(headPath) : undefined;
    if (!unit) return [];
    const declared = unit.entities.filter((entity) => !entity.isLocal && entity.kind !== "parameter");
    const strings = unit.facts.strings
      .filter(({ start }) => diff.baseLine(unit.lines.lineAt(start)) === undefined)
      .map((span) => unit.lines.slice(span));
    return [
      ...newModule(unit.path, trees, tests),
      ...newLibraries(unit, trees, tests),
      ...declared.flatMap((entity) => [...newName(entity, trees, tests), ...newParameters(entity, trees, tests)]),
      ...strings.flatMap((text) => newStrings(text, unit.path, trees, tests)),
    ];
  });
}

/** The last parts of the name by which a file is imported. */
const moduleOf = (path: string): string[] =>
  path
    .replace(/(\/(__init__|index|mod))?\.\w+$/, "")
    .split("/")
    .slice(-2);

function newModule(path: string, { head }: Trees, tests: readonly WrittenTests[]): GoldName[] {
  const name = moduleOf(path).at(-1) ?? "";
  const isSame = (other: string) => moduleOf(other).join() === moduleOf(path).join();
  if (head.tree.paths.some(isSame)) return [];
  const user = tests.find(({ references }) =>
    references.some(
      (use) =>
        use.usage === "module" &&
        use.name
          .replace(/\.[cm]?[jt]s$|\.h\w*$/, "")
          .split(/[./]/)
          .at(-1) === name,
    ),
  );
  return [{ name, what: "module", path, neededBy: user?.unit.path }];
}

/** A library that the gold patch is the first to import, and that the tests import too. */
function newLibraries({ facts, path }: Unit, { base, head, gold }: Trees, tests: readonly WrittenTests[]): GoldName[] {
  const imported = facts.references.filter(({ usage }) => usage === "module").map(({ name }) => name);
  return unique(imported).flatMap((name): GoldName[] => {
    const user = tests.find(({ references }) => references.some((use) => use.usage === "module" && use.name === name));
    // The standard library is there for any test, so only what the gold patch also lists as a dependency counts.
    const isListed = (tree: Tree) => tree.search(name).some((file) => roleAt(file) === "config");
    if (!user || isListed(base.tree) || isListed(head.tree) || !isListed(gold.tree)) return [];
    return [{ name, what: "dependency", path, neededBy: user.unit.path }];
  });
}

function newName(entity: Entity, { base, head }: Trees, tests: readonly WrittenTests[]): GoldName[] {
  const { name, path } = entity;
  if (
    base.unit(path)?.named(name).length ||
    head
      .unit(path)
      ?.named(name)
      .some(({ isLocal }) => !isLocal)
  )
    return [];
  const isImport = entity.kind === "import";
  const user = tests.find(({ unit, references }) => {
    if (isData(entity.declaration) && entity.isMember && passes(references, entity.owner?.name, name)) return true;
    const uses = references.filter((reference) => reference.name === name);
    if (uses.length === 0 || unit.named(name).some(({ kind }) => kind !== "import")) return false;
    return (!isImport && !isInProduct(head.tree, name)) || (!entity.isMember && isImportedFrom(entity, unit));
  });
  // An import gives a name only to a test that takes it from there.
  if (isImport && !user) return [];
  return [{ name, what: "name", path, isMember: entity.isMember, neededBy: user?.unit.path }];
}

/** A namesake elsewhere does not help a Python test that imports the name from the very file that the gold patch put it in. */
function isImportedFrom({ path, name }: Entity, test: Unit): boolean {
  const module = moduleOf(path).filter((part) => part !== "src");
  return test.named(name).some(({ declaration: { start } }) => {
    const modules = test.facts.references.filter((use) => use.usage === "module" && use.start < start);
    const parts = (test.language.id === "python" ? modules.at(-1)?.name.split(".") : undefined) ?? [];
    return parts.slice(-module.length).join() === module.join();
  });
}

function newParameters(entity: Entity, { base, head }: Trees, tests: readonly WrittenTests[]): GoldName[] {
  const parameters = entity.declaration.parameters ?? [];
  const before = parameters.length > 0 ? counterparts(base, entity) : [];
  if (before.length === 0) return [];
  const callee = entity.kind === "constructor" || entity.name === "__init__" ? entity.owner?.name : entity.name;
  return parameters
    .filter(({ name }) => ![...before, ...counterparts(head, entity)].some((other) => takes(other, name)))
    .map(({ name }) => {
      const user = tests.find(({ references }) => passes(references, callee, name));
      return { name, what: "parameter", path: entity.path, neededBy: user?.unit.path };
    });
}

function newStrings(text: string, path: string, { base, head }: Trees, tests: readonly WrittenTests[]): GoldName[] {
  const isKey = /^(--)?[A-Za-z_][\w.-]*$/.test(text) && (isDistinctive(text) || text.includes("-"));
  const messages = text
    .split(PLACEHOLDER)
    .map((part) => part.replace(/^\W+|\W+$/g, ""))
    .filter((part) => (part.match(/\b[A-Za-z]{2,}\b ?/g) ?? []).length >= MESSAGE_WORDS && /\w \w+ \w/.test(part));
  return (isKey ? [text] : messages).flatMap((name): GoldName[] => {
    const user = tests.find(({ strings }) => strings.some((used) => (isKey ? used === name : used.includes(name))));
    if (!user || base.tree.search(name).length > 0 || isInProduct(head.tree, name)) return [];
    return [{ name, what: isKey ? "key" : "message", path, neededBy: user.unit.path }];
  });
}
