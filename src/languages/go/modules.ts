import { memoised, remember } from "../../base/collections.js";
import { ancestorsOf, folderOf, isInside, joinPath, nameOf, relativePath } from "../../base/paths.js";
import { isGenerated } from "../../config/roles.js";
import type { ModuleLookup, ModuleSystem, Project } from "../language.js";
import { canCoexist, constraintOf } from "./build-constraints.js";
import { flawsOf } from "./flaws.js";
import { cycleBack, importGraph, importsIn, packageIn } from "./import-graph.js";
import { type ImportRoot, importRootsOf, inferredRoots, isStandard, likelyPackageName, moduleIn } from "./manifests.js";
import { PREDECLARED } from "./standard-library.js";

const isTest = (path: string) => path.endsWith("_test.go");
export function goModules(project: Project): ModuleSystem {
  const { tree } = project;
  const headers = new Map<string, { name: string; constraint: string; isIgnored: boolean }>();
  const rootsByModule = new Map<string | undefined, ImportRoot[]>();
  const packages = new Map<string, string[]>();
  const unread = new Map<string, string[]>();
  const generators = new Map<string, string | undefined>();
  const coexistence = new Map<string, boolean>();

  const sourcesIn = (folder: string) => tree.filesIn(folder).filter((path) => path.endsWith(".go"));
  const moduleFolderOf = (path: string) => ancestorsOf(path).find((folder) => tree.has(joinPath(folder, "go.mod")));

  const headerOf = (path: string) =>
    remember(headers, path, () => {
      const text = tree.text(path) ?? "";
      const constraint = constraintOf(path, text);
      return {
        name: packageIn(text),
        constraint,
        isIgnored: /^[_.]/.test(nameOf(path)) || /(?<!!)\bignore\b/.test(constraint),
      };
    });

  const specifiersIn = memoised((path) => importsIn(tree.text(path) ?? ""));

  const rootsFor = (from: string) => {
    const folder = moduleFolderOf(from);
    return remember(rootsByModule, folder, () =>
      folder === undefined ? inferredRoots(tree) : importRootsOf(tree, folder),
    );
  };

  /** The files of a folder that some build compiles together with `from`. Only its own tests see a package's tests. */
  function builtWith(from: string, folder: string): string[] {
    const { constraint } = headerOf(from);
    const seesTests = isTest(from) && folderOf(from) === folder;
    return remember(packages, `${folder}\n${seesTests}\n${constraint}`, () =>
      sourcesIn(folder).filter((path) => {
        if (isTest(path) && !seesTests) return false;
        const other = headerOf(path);
        const key = `${constraint}\n${other.constraint}`;
        return !other.isIgnored && remember(coexistence, key, () => canCoexist(constraint, other.constraint));
      }),
    );
  }

  /** A generator whose output is not committed. Output that is committed is read like any other source. */
  const generatorIn = (folder: string) =>
    remember(generators, folder, () => {
      const sources = sourcesIn(folder);
      const hasSchema = tree.filesIn(folder).some((path) => /\.(proto|templ|qtpl|y|rl|peg|go\.in)$/.test(path));
      if (!hasSchema && tree.searchIn(sources, "go:generate").length === 0) return undefined;
      return sources.some((path) => isGenerated(tree.text(path) ?? "")) ? undefined : "generated code";
    });

  function packageAt(folder: string, from: string): ModuleLookup {
    const open = generatorIn(folder);
    if (sourcesIn(folder).length === 0) {
      const isLinked = ancestorsOf(joinPath(folder, "_")).some((path) => tree.entries.get(path)?.isLink);
      if (isLinked) return { kind: "unknown" };
      const looksGenerated = /(^|\/)(\w*pb|protos?|gen|generated|\w*mocks?|\w*fakes)(\/|$)/.test(folder);
      return { kind: "missing", open: looksGenerated ? "generated code" : open };
    }
    const files = builtWith(from, folder).filter((path) => !(isTest(path) && headerOf(path).name.endsWith("_test")));
    return { kind: "module", module: { id: folder, files, open } };
  }

  function resolve(specifier: string, from: string): ModuleLookup {
    if (specifier.startsWith(".")) return packageAt(joinPath(folderOf(from), specifier), from);
    const root = rootsFor(from).find(({ prefix }) => isInside(`${specifier}/`, prefix));
    if (root?.folder !== undefined) return packageAt(joinPath(root.folder, specifier.slice(root.prefix.length)), from);
    if (root) return { kind: "external" };
    if (moduleFolderOf(from) !== undefined) {
      return isStandard(specifier)
        ? { kind: "external" }
        : { kind: "missing", open: "a module that `go.mod` does not list" };
    }
    const path = ancestorsOf(from).find(
      (folder) => nameOf(folder) === "src" && tree.hasFolder(joinPath(folder, specifier)),
    );
    return path === undefined ? { kind: "external" } : packageAt(joinPath(path, specifier), from);
  }

  /** No search finds what these hold, and it may be anything. */
  const unreadBeside = (path: string) =>
    remember(unread, folderOf(path), () => sourcesIn(folderOf(path)).filter((file) => tree.text(file) === undefined));

  const samePackage = (from: string, files: string[]) =>
    files.filter((path) => headerOf(path).name === headerOf(from).name);

  /** An import whose package is not named as its path suggests. Go forbids unused imports, so such a guess goes unused. */
  function misnamedImport(name: string, from: string): ModuleLookup | undefined {
    const { references = [], declarations = [] } = project.factsOf(from) ?? {};
    const isQualifier = (word: string) => new RegExp(`(?<![\\w.])${word}\\.\\p{Lu}`, "u").test(tree.text(from) ?? "");
    const isUsed = (guess: string) =>
      project.factsOf(from)?.references.some((use) => use.name === guess && !use.receiver && !use.usage);
    let fallback: ModuleLookup | undefined;
    for (const { kind, start, value, name: guess } of declarations) {
      const source = kind === "import" && value?.kind === "reference" ? references[value.index] : undefined;
      if (source?.start !== start) continue;
      const lookup = resolve(source.name, from);
      if (lookup.kind === "module") {
        if (lookup.module.files.some((path) => headerOf(path).name === name)) return lookup;
      } else if (!isStandard(source.name) && isQualifier(name) && !isUsed(guess)) fallback = { kind: "unknown" };
    }
    return fallback;
  }

  function importPathOf(folder: string): string | undefined {
    const home = moduleFolderOf(joinPath(folder, "_"));
    const [root] = home === undefined ? [] : moduleIn(tree, home);
    return root && joinPath(root.prefix, relativePath(home ?? "", folder));
  }

  return {
    resolve,
    flawsIn(path) {
      const [facts, { isIgnored, constraint }] = [project.factsOf(path), headerOf(path)];
      if (!facts || isIgnored || /(^|\/)[_.]/.test(path)) return [];
      const isAlong = (other: string) => other !== path && ["", constraint].includes(headerOf(other).constraint);
      const others = builtWith(path, folderOf(path)).filter(isAlong);
      const siblings = new Map(others.map((other) => [other, headerOf(other).name]));
      return flawsOf(project, {
        path,
        facts,
        siblings,
        resolve: (specifier) => resolve(specifier, path),
        packageOf: (each) => headerOf(each).name,
      });
    },
    cycleThrough(from, specifier) {
      const { name, isIgnored } = headerOf(from);
      if (isIgnored || name === "main" || name.endsWith("_test")) return undefined;
      const importedBy = (path: string, specifiers: readonly string[]) =>
        specifiers.map((each) => resolve(each, path)).flatMap((each) => (each.kind === "module" ? each.module.id : []));
      const onward = (folder: string) =>
        builtWith(from, folder).flatMap((path) => importedBy(path, specifiersIn(path)));
      return cycleBack(folderOf(from), importedBy(from, [specifier]), onward);
    },
    listingFiles(type) {
      // `Type{` before anything but a key, and the literals of slices and maps, whose items may leave their type out.
      const list = new RegExp(String.raw`\b${type}\{(?!\s*(\}|\w+:))|\]\*?(\w+\.)?${type}\{`);
      return tree.searchWhere(type, (path) => path.endsWith(".go")).filter((path) => list.test(tree.text(path) ?? ""));
    },
    isMisnamed(from, { value, start, name }) {
      const source = value?.kind === "reference" ? project.factsOf(from)?.references[value.index] : undefined;
      const lookup = source?.start === start ? resolve(source.name, from) : undefined;
      return lookup?.kind === "module" && lookup.module.files.every((path) => headerOf(path).name !== name);
    },
    isForSomeBuilds: (path) => headerOf(path).constraint !== "",
    alternativesTo: (path, name) => tree.searchIn(sourcesIn(folderOf(path)), name).filter((other) => other !== path),
    buildWithout(from, paths) {
      const excludes = (other: string, path: string) =>
        !canCoexist(headerOf(other).constraint, headerOf(path).constraint);
      if (paths.some((path) => headerOf(path).constraint === "" || folderOf(path) !== folderOf(from))) return undefined;
      const others = samePackage(from, builtWith(from, folderOf(from))).filter((other) => !isTest(other));
      return others.find((other) => paths.every((path) => excludes(other, path)));
    },
    strangersTo: importGraph(tree, importPathOf),
    idOf: (path) => folderOf(path) + (isTest(path) && headerOf(path).name.endsWith("_test") ? "_test" : ""),
    ambientFiles: (from, name) => [
      ...samePackage(from, tree.searchIn(builtWith(from, folderOf(from)), name)).filter((path) => path !== from),
      ...unreadBeside(from),
    ],
    extensionFiles(path, type, member) {
      const files = samePackage(path, tree.searchIn(sourcesIn(folderOf(path)), type)).filter(
        (other) =>
          other === path ||
          (!headerOf(other).isIgnored && canCoexist(headerOf(path).constraint, headerOf(other).constraint)),
      );
      return [...(member === undefined ? files : tree.searchIn(files, member)), ...unreadBeside(path)];
    },
    global(name, from) {
      if (PREDECLARED.has(name)) return { kind: "external" };
      const open = headerOf(from).isIgnored ? "a file named beside it to `go run`" : generatorIn(folderOf(from));
      return misnamedImport(name, from) ?? (open ? { kind: "missing", open } : undefined);
    },
    prefixesFrom: (manifest) =>
      nameOf(manifest) === "go.mod" ? moduleIn(tree, folderOf(manifest)).map(({ prefix }) => prefix) : [],
    canAccess: (_declaration, path, from) => folderOf(path) === folderOf(from),
    importTerms(path) {
      const [root] = moduleFolderOf(path) === folderOf(path) ? moduleIn(tree, folderOf(path)) : [];
      return [
        root ? likelyPackageName(root.prefix) : nameOf(folderOf(path)) || headerOf(path).name,
        ...(root ? [root.prefix] : []),
      ];
    },
    specifierFor(path, from) {
      const root = rootsFor(from).find(({ folder }) => folder !== undefined && folder === (moduleFolderOf(path) ?? ""));
      return root && joinPath(root.prefix, relativePath(root.folder ?? "", folderOf(path)));
    },
  };
}
