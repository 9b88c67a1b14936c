import type * as Jsonc from "jsonc-parser";
import picomatch from "picomatch";
import { groupBy, isDefined, isRecord, memoised, remember } from "../../base/collections.js";
import { ancestorsOf, folderOf, joinPath, nameOf, relativePath } from "../../base/paths.js";
import { roleOf } from "../../config/roles.js";
import type { Tree } from "../../snapshot/tree.js";

/** A glob of a tsconfig also takes what lies below a folder that it matches. */
const matcherOf = memoised((glob) => picomatch([glob, `${glob}/**`], { dot: true }));

const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
const COMPILER_CONFIG = /^[jt]sconfig(\..+)?\.json$/;

export interface Package {
  folder: string;
  manifest: Record<string, unknown>;
}

/** A tsconfig with its `extends` applied. Folders are repository paths. */
export interface CompilerConfig {
  /** Its `compilerOptions`, as written. */
  options: Record<string, unknown>;
  /** Some of them come from a package that is not in the repository. */
  extendsDependency?: boolean;
  baseUrl?: string;
  paths?: { folder: string; patterns: Record<string, unknown> };
  rootDirs?: string[];
  /** The globs and files that it is limited to, if it names any. */
  included?: string[];
  excluded?: string[];
}

export const stringsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

const keysOf = (table: unknown): string[] => (isRecord(table) ? Object.keys(table) : []);

export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const parts = specifier.split("/");
  const length = specifier.startsWith("@") ? 2 : 1;
  return { name: parts.slice(0, length).join("/"), subpath: parts.slice(length).join("/") };
}

/** The `package.json` and tsconfig files of a tree, each read when first needed. */
export class Manifests {
  private readonly documents = new Map<string, Record<string, unknown> | undefined>();
  private readonly configs = new Map<string, CompilerConfig[]>();
  private byName?: Map<unknown, Package[]>;

  constructor(private readonly tree: Tree) {}

  packageAt(folder: string): Package | undefined {
    const manifest = this.read(joinPath(folder, "package.json"));
    return manifest && { folder, manifest };
  }

  /** The packages that hold a file, nearest first. */
  packagesAround(path: string): Package[] {
    return ancestorsOf(path)
      .map((folder) => this.packageAt(folder))
      .filter(isDefined);
  }

  isInModulePackage(path: string): boolean {
    return this.packagesAround(path)[0]?.manifest.type === "module";
  }

  /** The version range under which a file depends on a package, and the folder that says so. */
  dependency(name: string, from: string): { range: string; folder: string } | undefined {
    for (const { folder, manifest } of this.packagesAround(from)) {
      for (const field of DEPENDENCY_FIELDS) {
        const listed = manifest[field];
        const range = isRecord(listed) ? listed[name] : undefined;
        if (typeof range === "string") return { range, folder };
      }
    }
    return undefined;
  }

  /** The package of this repository that a file gets by a name. A namesake from a registry is not one. */
  localPackage(name: string, from: string): Package | undefined {
    const around = this.packagesAround(from);
    const dependency = this.dependency(name, from);
    const linked = /^(?:file|link|portal):(.*)/.exec(dependency?.range ?? "")?.[1];
    if (dependency && linked !== undefined) return this.packageAt(joinPath(dependency.folder, linked));
    // A package that depends on its own name means another.
    const isNamesake = dependency && this.packageAt(dependency.folder)?.manifest.name === name;
    const linksByName =
      !isNamesake && around.some((root) => this.isWorkspaceOf(root, dependency?.folder ?? folderOf(from)));
    if (dependency && !/^(workspace:|\*$)/.test(dependency.range) && !linksByName) return undefined;
    const own = around.find(({ manifest }) => manifest.name === name);
    if (own && !own.manifest.workspaces) return own;
    this.byName ??= groupBy(
      this.tree
        .filesNamed("package.json")
        .map((path) => this.packageAt(folderOf(path)))
        .filter(isDefined),
      ({ manifest }) => manifest.name,
    );
    const named = this.byName
      .get(name)
      ?.filter(({ folder }) => !/(^|\/)node_modules\//.test(folder) && roleOf(folder, true) !== "fixture")
      // The root of a workspace may be named after its main package.
      .filter(({ folder }) => folder !== own?.folder);
    const isWorkspace =
      linksByName || ancestorsOf(from).some((folder) => this.tree.has(joinPath(folder, "pnpm-workspace.yaml")));
    return named?.length === 1 && (dependency || isWorkspace) ? named[0] : own;
  }

  /** Every tsconfig that may govern a file, nearest first. Which one does depends on how the compiler is run. */
  configsFor(from: string): CompilerConfig[] {
    const folders = ancestorsOf(from);
    // A package with a tsconfig of its own takes from those above only what it extends.
    const last = folders.findIndex((folder) =>
      ["package.json", "tsconfig.json"].every((name) => this.tree.has(joinPath(folder, name))),
    );
    return folders.slice(0, last === -1 ? undefined : last + 1).flatMap((folder) =>
      remember(this.configs, folder, () => {
        const configs = this.tree.filesIn(folder).filter((path) => COMPILER_CONFIG.test(nameOf(path)));
        return configs.sort((a, b) => a.length - b.length).map((path) => this.readCompilerConfig(path, []));
      }),
    );
  }

  /** Whether there are tsconfigs around a file, and none of them asks for it. */
  isLeftOut(path: string): boolean {
    const configs = this.configsFor(path);
    const takesIt = (glob: string) => glob === "" || glob.includes("$") || matcherOf(glob)(path);
    const leavesItOut = ({ included, excluded = [] }: CompilerConfig) =>
      included?.some(takesIt) === false || excluded.some((glob) => !glob.includes("$") && takesIt(glob));
    return configs.some(({ included, excluded }) => included?.length || excluded?.length) && configs.every(leavesItOut);
  }

  /** The starts of the specifiers that a manifest defines: its aliases, its package's name and its entry points. */
  prefixesFrom(path: string): string[] {
    const isConfig = COMPILER_CONFIG.test(nameOf(path));
    const own = nameOf(path) === "package.json" ? this.read(path) : undefined;
    const aliases = isConfig ? this.readCompilerConfig(path, []).paths?.patterns : own?.imports;
    const entries = keysOf(own?.exports)
      .filter((key) => key.startsWith("./"))
      .map((key) => key.slice(1));
    const names = stringsIn(own?.name).flatMap((name) => ["", ...entries].map((entry) => name + entry));
    return [...keysOf(aliases), ...names].map((key) => key.replace(/\*.*/, "")).filter(Boolean);
  }

  /** Whether npm, Yarn or Lerna installs the dependencies of a folder from the packages beside it. */
  private isWorkspaceOf({ folder, manifest: { workspaces } }: Package, member: string): boolean {
    const listed = isRecord(workspaces) ? workspaces.packages : workspaces;
    const globs = stringsIn(listed ?? this.read(joinPath(folder, "lerna.json"))?.packages)
      .map((glob) => joinPath(glob))
      .filter((glob) => /^[^!]/.test(glob));
    const path = relativePath(folder, member);
    return globs.length > 0 && (path === "" || picomatch(globs.flatMap((glob) => [glob, `${glob}/**`]))(path));
  }

  private readCompilerConfig(path: string, seen: string[]): CompilerConfig {
    const config = seen.includes(path) ? undefined : this.read(path);
    const folder = folderOf(path);
    const found: CompilerConfig = { options: {} };
    for (const parent of stringsIn(config?.extends)) {
      const { name, subpath } = splitSpecifier(parent);
      const root = parent.startsWith(".") ? undefined : this.localPackage(name, path)?.folder;
      const stem = root === undefined ? joinPath(folder, parent) : joinPath(root, subpath);
      const file = [stem, `${stem}.json`, joinPath(stem, "tsconfig.json")].find((option) => this.tree.has(option));
      const inherited = file
        ? this.readCompilerConfig(file, [...seen, path])
        : { options: {}, extendsDependency: true };
      Object.assign(found, inherited, { options: { ...found.options, ...inherited.options } });
    }
    const own = isRecord(config?.compilerOptions) ? config.compilerOptions : {};
    const { baseUrl, paths, rootDirs } = own;
    Object.assign(found.options, own);
    if (typeof baseUrl === "string") found.baseUrl = joinPath(folder, baseUrl);
    if (isRecord(paths)) found.paths = { folder, patterns: paths };
    if (rootDirs) found.rootDirs = stringsIn(rootDirs).map((root) => joinPath(folder, root));
    if (config?.include ?? config?.files)
      found.included = [config?.include, config?.files].flatMap(stringsIn).map((glob) => joinPath(folder, glob));
    if (config?.exclude) found.excluded = stringsIn(config.exclude).map((glob) => joinPath(folder, glob));
    return found;
  }

  private read(path: string): Record<string, unknown> | undefined {
    return remember(this.documents, path, () => {
      const text = this.tree.text(path);
      const { parse } = require("jsonc-parser") as typeof Jsonc;
      const document: unknown = text === undefined ? undefined : parse(text, [], { allowTrailingComma: true });
      return isRecord(document) ? document : undefined;
    });
  }
}
