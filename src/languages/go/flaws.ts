/** What Go refuses of a file, apart from names and types. */

import { groupBy } from "../../base/collections.js";
import { ancestorsOf, folderOf, isInside, nameOf } from "../../base/paths.js";
import { contains } from "../../base/text.js";
import type { Declaration, FileFacts, Flaw } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { redeclarations, redeclared } from "../flaws.js";
import type { ModuleLookup, Project } from "../language.js";
import { constraintIn } from "./build-constraints.js";
import { isStandard } from "./manifests.js";

/** A file among the others of its folder. */
export interface Placed {
  path: string;
  facts: FileFacts;
  /** The others that every build compiles with it, each with the name of its package. */
  siblings: ReadonlyMap<string, string>;
  resolve(specifier: string): ModuleLookup;
  packageOf(path: string): string;
}

export const flawsOf = (project: Project, file: Placed): Flaw[] => [
  ...unusedNames(file),
  ...redeclarations(file.facts.declarations, (each) => (isUnique(file.facts, each) ? "" : undefined)),
  ...declaredBeside(project, file),
  ...strayPackage(project, file),
  ...outdatedQualifiers(file),
  ...forbiddenImports(file),
];

/** cgo's package, and the predeclared values that the grammar takes for literals even where a variable hides them. */
const UNTRACKED = /^(C|true|false|nil|iota)$/;

/** What the files of a package of ours call it, for an import of it that has no alias. */
function packageNamesOf({ facts, resolve, packageOf }: Placed, { kind, value, start }: Declaration): string[] {
  const source = kind === "import" && value?.kind === "reference" ? facts.references[value.index] : undefined;
  const lookup = source?.start === start ? resolve(source.name) : undefined;
  return lookup?.kind === "module" ? lookup.module.files.map(packageOf) : [];
}

function unusedNames(file: Placed): Flaw[] {
  const { facts, resolve, packageOf } = file;
  const { declarations, references, scopes } = facts;
  // What a dependency's package is called is only a guess from its path, until it is seen to be used by that name.
  const hasSureName = ({ value, start, name }: Declaration) => {
    const source = value?.kind === "reference" ? references[value.index] : undefined;
    const lookup = source?.start === start ? resolve(source.name) : undefined;
    if (lookup?.kind === "module") return lookup.module.files.some((path) => packageOf(path) === name);
    return source !== undefined && (!lookup || (lookup.kind === "external" && isStandard(source.name)));
  };
  // A key in a literal may be a variable.
  const reads = references.filter(
    ({ receiver, usage, form }) => usage === "key" || (!receiver && (!usage || form?.isUpdated)),
  );
  const byName = groupBy(reads, ({ name }) => name);
  const isRead = ({ name, scope, visibleFrom = 0 }: Declaration) =>
    byName.get(name)?.some(({ start }) => start >= visibleFrom && contains(scopes[scope] ?? { start, end: 0 }, start));
  const needy = declarations.filter(({ kind, scope }) => kind === "import" || (kind === "variable" && scope > 0));
  // The name that a type switch binds is declared once for each case.
  return [...groupBy(needy, ({ start }) => start).values()].flatMap((all) => {
    const [first] = all;
    if (!first || all.some(isRead) || UNTRACKED.test(first.name)) return [];
    if (packageNamesOf(file, first).some((name) => name !== first.name && byName.has(name))) return [];
    const { name, kind, start, end } = first;
    const message = `\`${name}\` is ${kind === "import" ? "imported" : "declared"} and not used`;
    return { start, end, message, help: "remove it", needsTwin: kind === "import" && !hasSureName(first) };
  });
}

const isUnique = ({ scopes }: FileFacts, { kind, scope, visibility }: Declaration): boolean =>
  kind !== "extension" && kind !== "type-parameter" && visibility !== "file" && scopes[scope]?.kind !== "block";

/** A method goes by the name of its type too. */
function packageNames(facts: FileFacts): Map<string, Declaration> {
  const { declarations, scopes } = facts;
  const named = declarations.flatMap((each) => {
    const owner = declarations[scopes[each.scope]?.owner ?? -1];
    const isMethod = each.kind === "method" && owner?.kind === "extension";
    if (!isUnique(facts, each) || each.name === "_" || (each.scope > 0 && !isMethod)) return [];
    return [[isMethod ? `${owner.name}.${each.name}` : each.name, each] as const];
  });
  return new Map(named);
}

function declaredBeside(project: Project, { facts, siblings }: Placed): Flaw[] {
  const own = packageNames(facts);
  const peers = [...siblings].filter(([, name]) => name === facts.package).map(([path]) => path);
  return peers.flatMap((path) => {
    const others = likelyNames(project.tree.text(path) ?? "").some((name) => own.has(name))
      ? project.factsOf(path)
      : undefined;
    return [...(others ? packageNames(others).keys() : [])].flatMap((key) => {
      const twin = own.get(key);
      return twin ? redeclared(twin, path) : [];
    });
  });
}

const HEADING = /^(?:func *(?:\([^)]*?(\w+)(?:\[[^\]]*\])? *\))? *|(?:type|var|const) +)(\w+)/gm;
const GROUP = /^(?:type|var|const) *\(.*?^\)/gms;

/** What a file seems to declare, by itself or in a group. It saves parsing most files. */
function likelyNames(text: string): string[] {
  const single = [...text.matchAll(HEADING)].map(([, type, name]) => (type ? `${type}.${name}` : `${name}`));
  return [...single, ...(text.match(GROUP) ?? []).flatMap((group) => group.match(/(?<=^[ \t]+)\w+/gm) ?? [])];
}

function strayPackage({ tree }: Project, { path, facts, siblings }: Placed): Flaw[] {
  const plain = (name = "") => name.replace(/_test$/, "");
  const [other, name] = [...siblings].find(([, each]) => each !== "" && plain(each) !== plain(facts.package)) ?? [];
  const text = tree.text(path) ?? "";
  const start = text.search(/^package\s/m);
  // A file under a tag that no build sets may be of any package, as one that only pins tools often is.
  if (other === undefined || start < 0 || constraintIn(text) !== undefined) return [];
  const message = `it is in the package \`${facts.package}\`, and ${nameOf(other)} beside it in \`${name}\``;
  return [{ start, end: start + "package".length, message, help: "give the files of a folder one package" }];
}

/** An import without an alias goes by the name in its package's clause, whatever its path ends in. */
function outdatedQualifiers(file: Placed): Flaw[] {
  const { declarations, references } = file.facts;
  const isUsed = (word: string) => references.some(({ name, receiver, usage }) => name === word && !receiver && !usage);
  return declarations.flatMap((declaration) => {
    const { name, start, end } = declaration;
    const names = packageNamesOf(file, declaration);
    const [actual] = names;
    if (!actual || names.includes(name) || names.some(isUsed) || !isUsed(name)) return [];
    const message = `this package is named \`${actual}\`, and the file calls it \`${name}\``;
    return { start, end, message, help: `write \`${actual}\`, or import it as \`${name}\`` };
  });
}

function forbiddenImports({ path, facts, resolve }: Placed): Flaw[] {
  return facts.references.flatMap(({ name, usage, start, end }) => {
    const lookup = usage === "module" && name.includes("internal") ? resolve(name) : undefined;
    const folders = lookup?.kind === "module" ? [lookup.module.id, ...ancestorsOf(lookup.module.id)] : [];
    const hidden = folders.find((folder) => nameOf(folder) === "internal");
    if (hidden === undefined || isInside(path, folderOf(hidden))) return [];
    const message = `\`${name}\` is internal to ${folderOf(hidden)}`;
    return { start, end, message, help: "move the package out of `internal`, or this use below its parent" };
  });
}

/** Whether a statement surely is none that a function with results may end in. */
export function runsToItsEnd(statement: SyntaxNode | undefined): boolean {
  switch (statement?.type) {
    case "block":
    case "statement_list":
      return statement.children.length === 0 || runsToItsEnd(statement.children.at(-1));
    case "if_statement":
      return !statement.field("alternative") || runsToItsEnd(statement.field("consequence"));
    case "for_statement":
      return statement.child("range_clause") !== undefined;
    case "expression_statement":
      return !/^\(*panic\b/.test(statement.text);
    default:
      return /^((assignment|inc|dec|go|defer|send)_statement|short_var_declaration)$/.test(statement?.type ?? "");
  }
}
