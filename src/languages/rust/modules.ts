import { memoised, remember, unique } from "../../base/collections.js";
import { ancestorsOf, nameOf } from "../../base/paths.js";
import { escapeRegExp } from "../../base/text.js";
import { isVendored } from "../../config/roles.js";
import type { Visibility } from "../../model/facts.js";
import type { ModuleLookup, ModuleSystem, Project } from "../language.js";
import { acquaintance } from "./acquaintance.js";
import { alwaysBuilt } from "./conditions.js";
import { memberGenerators } from "./generators.js";
import { type Dependency, Manifests, type Package } from "./manifests.js";
import { aliasesIn, mayStandAs, type Standing } from "./mentions.js";
import { ModuleTree, moduleIdOf } from "./module-tree.js";
import { isCapitalised } from "./reader.js";
import { reroute } from "./rerouting.js";
import { isStandardCrate, readModSpecifier } from "./specifiers.js";
import { PRELUDE, STANDARD_MACROS } from "./standard-library.js";

const EXTERNAL: ModuleLookup = { kind: "external" };
const UNDECIDED: ModuleLookup = { kind: "unknown" };

const EXTERN_CRATE = /\bextern\s+crate\s+(\w+)(?:\s+as\s+(\w+))?/g;

const moduleAt = (file: string | undefined): ModuleLookup =>
  file === undefined ? UNDECIDED : { kind: "module", module: { id: moduleIdOf(file), files: [file] } };

const crateOf = ({ root, hasOnlyMacros }: NonNullable<Package["library"]>): ModuleLookup => ({
  kind: "module",
  module: { id: moduleIdOf(root), files: [root], hasOnlyMacros },
});

export function rustModules(project: Project): ModuleSystem {
  const { tree } = project;
  const manifests = new Manifests(tree);
  const modules = new ModuleTree(tree, manifests);
  const externCrates = new Map<string, RegExpExecArray[]>();
  const holders = new Map<string, string[]>();

  const filesWith = (standing: Standing, name: string) =>
    remember(holders, `${standing} ${name}`, () =>
      tree.search(name).filter((path) => path.endsWith(".rs") && mayStandAs(standing, tree.text(path) ?? "", name)),
    );
  const namesOf = memoised((type) => {
    const names = new Set([type]);
    for (const name of names)
      for (const path of tree.search(name).filter((each) => each.endsWith(".rs")))
        for (const alias of aliasesIn(tree.text(path) ?? "", name).filter(isCapitalised)) names.add(alias);
    return [...names];
  });
  const implementing = (standing: Standing, type: string) =>
    unique(namesOf(type).flatMap((name) => filesWith(standing, name)));
  const macroDefinitions = (name: string) => filesWith("macro", name);

  const isExporting = (path: string) => tree.searchIn([path], "macro_export").length > 0;

  function crateNamed(name: string, from: string): ModuleLookup | undefined {
    const owner = manifests.packageOf(from);
    if (!owner) return undefined;
    for (const [key, { folder, isRenamed }] of owner.dependencies) {
      const library = folder === undefined ? undefined : manifests.packageAt(folder)?.library;
      if (name === (library && !isRenamed ? library.name : key)) return library ? crateOf(library) : EXTERNAL;
    }
    return owner.library?.name === name ? crateOf(owner.library) : undefined;
  }

  /** A dependency chooses the name of its library: the package `rust-ini` is used as `ini`, and `md-5` as `md5`. */
  function mayNameDependency(name: string, from: string): boolean {
    const letters = (text: string) => text.replaceAll("_", "");
    const isLike = ([key, { folder, isRenamed }]: [string, Dependency]) =>
      folder === undefined && !isRenamed && letters(key).includes(letters(name));
    const dependencies = manifests.packageOf(from)?.dependencies ?? [];
    if (![...dependencies].some(isLike)) return false;
    const asCrate = new RegExp(`\\b${escapeRegExp(name)}::|\\buse ${escapeRegExp(name)}\\b`);
    return asCrate.test(tree.text(from) ?? "");
  }

  const isSamePackage = (a: string, b: string) => manifests.packageOf(a) === manifests.packageOf(b);
  const isLibrary = (root = "") => manifests.packageOf(root)?.library?.root === root;

  function canAccess(visibility: Visibility | undefined, path: string, from: string): boolean {
    const [owners, users] = [modules.lineageOf(path), modules.lineageOf(from)];
    if (!modules.rootOf(path) || !modules.rootOf(from)) return true;
    // Programs and tests often share modules, so that one file is part of several crates.
    const isShared = () => (isSamePackage(path, from) && !isLibrary(owners.at(-1))) || modules.isRedirected(owners);
    if (visibility === "package") return owners.at(-1) === users.at(-1) || isShared();
    return visibility === "protected"
      ? users.includes(owners[1] ?? path) || modules.isRedirected([path]) || (isShared() && !isLibrary(owners.at(-1)))
      : users.includes(path);
  }

  function pathTo(id: string, from: string): string | undefined {
    const path = modules.fileOf(id);
    const root = path === undefined ? undefined : modules.rootOf(path);
    if (path === undefined || root === undefined) return undefined;
    const route = modules.routeTo(path, from);
    const crate = root === modules.rootOf(from) ? "crate" : isLibrary(root) ? termOf(root) : undefined;
    return route && crate && [crate, ...route].join("::");
  }

  function termOf(path: string): string {
    const library = manifests.packageOf(path)?.library;
    return library?.root === path ? library.name : nameOf(moduleIdOf(path));
  }

  function ancestor(ups: number, from: string): ModuleLookup {
    let file = from;
    for (let step = 0; step < ups; step += 1) {
      const parent = modules.parentOf(file);
      if (!parent || parent.link === "inline" || parent.isNested) return UNDECIDED;
      file = parent.file;
    }
    return moduleAt(file);
  }

  /** What the root of a crate makes visible throughout it. */
  function fromCrateRoot(name: string, from: string): ModuleLookup | undefined {
    const root = modules.rootOf(from);
    if (!manifests.packageOf(from)) return { kind: "missing", open: "a dependency" };
    if (root === undefined || modules.parentOf(from)?.link === "none")
      return { kind: "missing", open: "a file that includes this one" };
    if (mayNameDependency(name, from)) return { kind: "missing", open: "a dependency" };
    const lines = remember(externCrates, root, () => [...(tree.text(root) ?? "").matchAll(EXTERN_CRATE)]);
    const [, crate] = lines.find(([, original, alias = original]) => alias === name) ?? [];
    if (crate !== undefined) return crate === "self" ? moduleAt(root) : (crateNamed(crate, from) ?? EXTERNAL);
    const mayBeMacro = tree.searchIn([root], "macro_use").length > 0 && tree.searchIn([from], `${name}!`).length > 0;
    if (mayBeMacro && lines.length > 0) return { kind: "missing", open: "`#[macro_use] extern crate`" };
    // Several test crates may share one module, which is known as a part of only one of them.
    const isShared = mayBeMacro && macroDefinitions(name).some((path) => modules.rootOf(path) !== root);
    return isShared ? { kind: "missing", open: "a module that crates share" } : undefined;
  }

  /** In the 2015 edition, a `use` path starts at the crate root. */
  function rootOfImports(from: string): string[] {
    const root = manifests.packageOf(from)?.hasRootedImports ? modules.rootOf(from) : undefined;
    return root === undefined ? [] : [root];
  }

  return {
    ...acquaintance(tree, manifests, modules),
    resolve(specifier, from) {
      const line = readModSpecifier(specifier);
      if (line) {
        const candidates = modules.candidatesFor(line, from);
        const file = candidates.find((candidate) => tree.has(candidate));
        const isBehindLink = candidates.flatMap(ancestorsOf).some((folder) => tree.entries.get(folder)?.isLink);
        if (file === undefined) return isBehindLink ? UNDECIDED : { kind: "missing" };
        return tree.entries.get(file)?.isLink ? UNDECIDED : moduleAt(file);
      }
      if (specifier === "crate") return moduleAt(modules.rootOf(from));
      if (specifier.startsWith("::") || isStandardCrate(specifier))
        return crateNamed(specifier.replace("::", ""), from) ?? EXTERNAL;
      return ancestor(specifier === "self" ? 0 : specifier.split("::").length, from);
    },
    idOf: moduleIdOf,
    isUnchecked: (path) => modules.parentOf(path)?.link === "none",
    isAlwaysBuilt: alwaysBuilt(project, modules),
    alternativesTo: (path, name, isMember) =>
      isMember ? [] : tree.searchWhere(name, (other) => other !== path && other.endsWith(".rs") && !isVendored(other)),
    global(name, from) {
      const known = crateNamed(name, from);
      if (known) return known;
      if (PRELUDE.has(name) || STANDARD_MACROS.has(name)) return EXTERNAL;
      return fromCrateRoot(name, from);
    },
    distantFiles: (from, name, space) => [
      ...rootOfImports(from),
      ...(space === undefined || space === "macro" ? macroDefinitions(name) : []).filter(
        (path) =>
          (modules.rootOf(path) === modules.rootOf(from) && modules.lendsMacros(path, from)) || isExporting(path),
      ),
    ],
    macroFiles({ files: [file = ""] }, name) {
      if (!modules.isTarget(file)) return [];
      return macroDefinitions(name).filter((path) => modules.rootOf(path) === file && isExporting(path));
    },
    extensionFiles(_path, type, member) {
      if (member === undefined) return implementing("implementer", type);
      const files = tree.searchIn(implementing("implemented", type), member);
      return files.filter((path) => mayStandAs("member", tree.text(path) ?? "", member));
    },
    generatorOf: memberGenerators(tree, macroDefinitions),
    traitFiles: (member) => tree.searchIn(filesWith("member", member), "trait"),
    implementationFiles: (trait) => filesWith("implemented", trait),
    canAccess: ({ visibility }, path, from) => canAccess(visibility, path, from),
    reroute: (from, move, all) => reroute(tree.text(from) ?? "", move, all, (id) => pathTo(id, from)),
    importTerms: (path) => [termOf(path)],
  };
}
