import { memoised, remember, unique } from "../../base/collections.js";
import { ancestorsOf, extensionOf, folderOf, joinPath, nameOf, relativePath } from "../../base/paths.js";
import { escapeRegExp, isDistinctive } from "../../base/text.js";
import { roleOf } from "../../config/roles.js";
import { HOST_GLOBAL } from "../../model/gaps.js";
import type { ModuleLookup, ModuleSystem, Project } from "../language.js";
import { SOURCE_ENDING, sourcesBehind } from "./build-outputs.js";
import { commonJsNames } from "./evaluation.js";
import { isKnownGlobal } from "./globals.js";
import { importGraph } from "./import-graph.js";
import { Manifests } from "./manifests.js";
import { ImportResolver, moduleIdOf, PLATFORM_ENDINGS, TYPED_FILE } from "./resolver.js";

const MODULE_SYNTAX = /^(import|export)\b(?!\()|\brequire\(|\bmodule\.exports\b/m;
const AUTO_IMPORTERS = ["nuxt", "unplugin-auto-import", "unimport", "nitropack", "wxt"];

export function typeScriptModules(project: Project): ModuleSystem {
  const { tree } = project;
  const manifests = new Manifests(tree);
  const resolver = new ImportResolver(tree, manifests);
  const resolved = new Map<string, ModuleLookup>();
  const lists = new Map<string, string[]>();
  const isScript = (path: string) => SOURCE_ENDING.test(path) && !MODULE_SYNTAX.test(tree.text(path) ?? "");
  const sourcesWith = (term: string) =>
    remember(lists, term, () => tree.search(term).filter((path) => SOURCE_ENDING.test(path)));
  const globalFiles = () =>
    remember(lists, "", () =>
      unique([
        ...tree.paths.filter((path) => path.endsWith(".d.ts") && isScript(path)),
        ...sourcesWith("declare global"),
      ]),
    );

  /** The files of a folder resolve a specifier alike, but for the order of the extensions that they try. */
  const resolve = (specifier: string, from: string) =>
    remember(resolved, `${specifier ? folderOf(from) + extensionOf(from) : from}\0${specifier}`, () =>
      resolver.resolve(specifier, from),
    );
  const entryNames = memoised(findEntryNames);

  function global(name: string, from: string): ModuleLookup | undefined {
    if (isKnownGlobal(name)) return { kind: "external" };
    if (isScript(from)) return { kind: "missing", open: "another script" };
    if (AUTO_IMPORTERS.some((tool) => manifests.dependency(tool, from)))
      return { kind: "missing", open: "an auto-import" };
    const isAssigned = ["globalThis", "global", "window", "self"].some(
      (holder) => tree.search(`${holder}.${name}`).length > 0,
    );
    const isListed = new RegExp(`/\\*\\s*globals?\\s[^*]*(?<![\\w$])${name.replaceAll("$", "\\$")}\\b`).test(
      tree.text(from) ?? "",
    );
    if (isAssigned || isListed || isMadeByAssignment(name, from))
      return { kind: "missing", open: "a global that the repository sets" };
    // Hosts and bundlers define short, capitalised and underscored names. Few define a name like `formatPrice`.
    return /^[a-z]/.test(name) && isDistinctive(name) ? undefined : { kind: "missing", open: HOST_GLOBAL };
  }

  /** Outside a module and strict mode, an assignment to an unknown name makes a global. */
  function isMadeByAssignment(name: string, from: string): boolean {
    const text = /\.c?js$/.test(from) ? (tree.text(from) ?? "") : "";
    return (
      new RegExp(`^${escapeRegExp(name)} =[^=]`, "m").test(text) && !/^(import|export)\b|["']use strict/m.test(text)
    );
  }

  /** Aliases and package names by which a file may be imported without any word of its path. */
  function findEntryNames(path: string): string[] {
    const names = ancestorsOf(path)
      .flatMap((folder) => tree.filesIn(folder).filter((file) => file.endsWith(".json")))
      .flatMap((file) => manifests.prefixesFrom(file));
    return unique(names).filter((specifier) => leadsTo(specifier, path, path));
  }

  function leadsTo(specifier: string, from: string, path: string): boolean {
    const lookup = resolve(specifier, from);
    return lookup.kind === "module" && (lookup.module.files[0] ?? lookup.module.id) === path;
  }

  return {
    resolve,
    global,
    idOf: moduleIdOf,
    hiddenBy(path) {
      const stem = path.replace(SOURCE_ENDING, "");
      return tree.filesIn(stem).filter((other) => nameOf(other).replace(SOURCE_ENDING, "") === "index");
    },
    alternativesTo(path) {
      const platform = PLATFORM_ENDINGS.find((ending) => path.endsWith(ending));
      const stem = platform ? path.slice(0, -platform.length) : path.replace(SOURCE_ENDING, "");
      const all = [...PLATFORM_ENDINGS, ...(platform ? [".ts", ".tsx", ".js"] : [])].map((ending) => stem + ending);
      return all.filter((other) => other !== path && tree.has(other));
    },
    isAlwaysBuilt: (path) => !PLATFORM_ENDINGS.some((ending) => path.endsWith(ending)),
    isUnchecked: (path) => manifests.isLeftOut(path),
    prefixesFrom: (manifest) => manifests.prefixesFrom(manifest),
    flawsIn(path) {
      const facts = project.factsOf(path);
      return facts ? commonJsNames(manifests, path, tree.text(path) ?? "", facts) : [];
    },
    ambientFiles(from, name) {
      // Tests for one runtime describe its globals, which the code that they test need not run on.
      const isForTests = (path: string) =>
        isKnownGlobal(name) && roleOf(path, true) !== "code" && roleOf(from, true) === "code";
      return tree.searchIn(globalFiles(), name).filter((path) => path !== from && !isForTests(path));
    },
    distantFiles: (from, name) =>
      isScript(from)
        ? tree.searchIn(tree.filesIn(folderOf(from)), name).filter((path) => path !== from && isScript(path))
        : [],
    extensionFiles: (path, type) => unique([path, ...tree.searchIn(sourcesWith("declare module"), type)]),
    canAccess: ({ visibility }, path, from) => visibility !== "private" || path === from || !TYPED_FILE.test(from),
    ...importGraph(tree, manifests, resolve, () => unique([...globalFiles(), ...sourcesWith("declare module")])),
    importTerms(path) {
      const stem = nameOf(path).replace(SOURCE_ENDING, "");
      const byFolder =
        stem === "index"
          ? [nameOf(folderOf(path)), "/index", ...["'", '"'].flatMap((quote) => [`.${quote}`, `./${quote}`])]
          : [stem];
      return [...byFolder, ...entryNames(path)].filter(Boolean);
    },
    specifierFor(path, from, { name: old }) {
      const [, written = "", query = ""] = /^(.+?)([?#].*)?$/.exec(old) ?? [];
      const ending = SOURCE_ENDING.exec(written)?.[0];
      const compiled = ending?.includes("js") ? path.replace(/(\.d)?\.([cm]?)tsx?$/, ".$2js") : path;
      const target = ending ? compiled : /\/index$/.test(written) ? path.replace(SOURCE_ENDING, "") : moduleIdOf(path);
      const relative = relativePath(folderOf(from), target);
      // An alias or a build's folder keeps some leading parts of the old specifier, and ends with some of the new path.
      const [lead, trail] = [written.split("/"), target.split("/")];
      const joined = lead.flatMap((_, last) =>
        trail.map((_, skip) => [...lead.slice(0, last + 1), ...trail.slice(skip)].join("/")),
      );
      const isBuilt = (specifier: string) =>
        sourcesBehind(tree, manifests, joinPath(folderOf(from), specifier)).length > 0;
      const plain = relative.startsWith("../") || relative === ".." ? relative : `./${relative}`;
      const ofRelative = () => (isBuilt(written) ? joined.filter(isBuilt).reverse() : [plain]);
      const options = written.startsWith(".") ? ofRelative() : [...entryNames(path), ...joined, plain];
      const found = options.find((option) => leadsTo(option, from, path));
      return found && found + query;
    },
  };
}
