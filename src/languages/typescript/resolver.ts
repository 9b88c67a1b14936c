import { isBuiltin } from "node:module";
import { isRecord } from "../../base/collections.js";
import { ancestorsOf, extensionOf, folderOf, isInside, joinPath, relativePath } from "../../base/paths.js";
import type { Tree } from "../../snapshot/tree.js";
import type { Module, ModuleLookup } from "../language.js";
import { SOURCE_ENDING, sourcesBehind, sourcesOf } from "./build-outputs.js";
import { aliasedPaths } from "./bundler-aliases.js";
import { type Manifests, type Package, splitSpecifier, stringsIn } from "./manifests.js";

const TYPED_FIRST = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue"];
const UNTYPED_FIRST = [".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".json", ".vue", ".d.ts"];
export const PLATFORM_ENDINGS = ["web", "native", "ios", "android"].flatMap((name) =>
  [".ts", ".tsx", ".js"].map((end) => `.${name}${end}`),
);
const COMPILED_FROM: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".d.ts", ".jsx"],
  ".jsx": [".tsx"],
  ".mjs": [".mts", ".d.mts"],
  // A bundler gives this ending to what it makes of any source.
  ".cjs": [".cts", ".d.cts", ".ts"],
};
export const TYPED_FILE = /\.[cm]?tsx?$/;
const DECLARATION_FILE = /\.d\.[cm]?ts$/;
const BUILT_PATH =
  /(^|\/)(dist|build|out|\.\w+|_*generated_*|\+types)(\/|$)|\.(gen|generated|node|wasm)(\.|$)|\/\$types$/;

const EXTERNAL: ModuleLookup = { kind: "external" };
const UNKNOWN_MODULE: ModuleLookup = { kind: "unknown" };

export const moduleIdOf = (path: string): string => path.replace(SOURCE_ENDING, "").replace(/\/index$/, "");

/** The value of the key that best fits a name, in a table whose keys may hold one `*`, and what that stood for. */
function matchPattern(
  table: Record<string, unknown>,
  name: string,
): { value: unknown; star: string; key: string } | undefined {
  if (Object.hasOwn(table, name)) return { value: table[name], star: "", key: name };
  for (const key of Object.keys(table).sort((a, b) => b.indexOf("*") - a.indexOf("*") || b.length - a.length)) {
    const [prefix = "", suffix] = key.split("*");
    if (suffix === undefined || !name.startsWith(prefix) || !name.slice(prefix.length).endsWith(suffix)) continue;
    return { value: table[key], star: name.slice(prefix.length, name.length - suffix.length), key };
  }
  return undefined;
}

/** A module to which something that we cannot see adds members. */
const withGap = (module: Module, open: string): ModuleLookup => ({ kind: "module", module: { ...module, open } });

const presumed = (lookup: ModuleLookup | undefined): ModuleLookup | undefined =>
  lookup?.kind === "module" ? { ...lookup, module: { ...lookup.module, isPresumed: true } } : lookup;

/** The paths of an `exports` or `imports` entry, under any condition but the one that is known not to hold. */
function targetsOf(value: unknown, unmet: string | undefined): string[] {
  if (typeof value === "string") return [value];
  const branches = Array.isArray(value) || isRecord(value) ? Object.entries(value) : [];
  return branches.flatMap(([condition, branch]) => (condition === unmet ? [] : targetsOf(branch, unmet)));
}

/** Finds the file that a specifier means. It accepts whatever Node, the compiler or a common bundler would. */
export class ImportResolver {
  constructor(
    private readonly tree: Tree,
    private readonly manifests: Manifests,
  ) {}

  resolve(specifier: string, from: string): ModuleLookup {
    if (specifier === "") return this.moduleOf(from);
    const plain = specifier.replace(/(?<=.)[?#].*/, "");
    const lookup = /^\.\.?(\/|$)/.test(plain) ? this.relative(plain, from) : this.bare(plain, from);
    if (plain === specifier || lookup.kind === "external") return lookup;
    if (lookup.kind !== "module") return this.tree.has(joinPath(folderOf(from), specifier)) ? UNKNOWN_MODULE : lookup;
    return { kind: "module", module: { id: lookup.module.files[0] ?? lookup.module.id, files: [], open: "a loader" } };
  }

  private moduleOf(path: string): ModuleLookup {
    const isSource = (SOURCE_ENDING.test(path) || /\.(vue|svelte)$/.test(path)) && !this.tree.entries.get(path)?.isLink;
    const module = isSource ? { id: moduleIdOf(path), files: [path] } : { id: path, files: [], open: "a loader" };
    return { kind: "module", module };
  }

  private fileAt(path: string, from: string, isFolder = false): string | undefined {
    const isTyped = TYPED_FILE.test(from);
    const endings = isTyped ? TYPED_FIRST : UNTYPED_FIRST;
    const extension = extensionOf(path);
    const sources = (COMPILED_FROM[extension] ?? []).map((ending) => path.slice(0, -extension.length) + ending);
    const exact = isTyped ? [...sources, path] : [path, ...sources];
    const files = isFolder ? [] : [...exact, ...[...endings, ...PLATFORM_ENDINGS].map((ending) => path + ending)];
    const file = files.find((option) => this.tree.has(option));
    if (file !== undefined || !this.tree.hasFolder(path)) return file;
    const manifest = this.manifests.packageAt(path)?.manifest;
    const entries = [manifest?.module, manifest?.main];
    const mains = stringsIn(isTyped ? [manifest?.types, ...entries] : [...entries, manifest?.types]).map((main) =>
      joinPath(path, main),
    );
    const stems = [...mains, joinPath(path, "index")];
    return stems
      .flatMap((stem) => ["", ...endings, ...PLATFORM_ENDINGS].map((ending) => stem + ending))
      .find((option) => this.tree.has(option));
  }

  private firstOf(paths: string[], from: string, isFolder = false): ModuleLookup | undefined {
    for (const path of paths) {
      const file = this.fileAt(path, from, isFolder);
      if (file !== undefined) return this.moduleOf(file);
    }
    return undefined;
  }

  /** What it means that nothing is at a path. */
  private absent(path: string): ModuleLookup {
    if (/(^|\/)node_modules\//.test(path)) return EXTERNAL;
    if (path.startsWith("..") || ancestorsOf(path).some((folder) => this.tree.has(folder))) return UNKNOWN_MODULE;
    const isBuilt = [folderOf(path), path].some((each) => BUILT_PATH.test(`${each}/`) && !this.tree.hasFolder(each));
    const isIgnored = [path, ...TYPED_FIRST.map((ending) => path.replace(SOURCE_ENDING, "") + ending)].some((file) =>
      this.tree.isIgnored(file),
    );
    const isGenerated = /\.(gen|generated|node|wasm)(\.|$)|\/\$types$/.test(path);
    return {
      kind: "missing",
      open: isBuilt || isIgnored || isGenerated || this.manifests.packageAt(path) ? "the build" : undefined,
    };
  }

  private relative(specifier: string, from: string): ModuleLookup {
    const path = joinPath(folderOf(from), specifier);
    const found = this.firstOf([path], from, /(^|\/)\.{0,2}$/.test(specifier));
    if (
      found?.kind === "module" &&
      /\.data(\.m?[jt]s)?$/.test(specifier) &&
      this.manifests.dependency("vitepress", from)
    )
      return withGap(found.module, "VitePress, which runs it as a loader");
    if (found) return found;
    const whole = this.manifests.packageAt(path);
    const built = whole
      ? this.inPackage(whole, "", from)
      : presumed(this.firstOf(sourcesBehind(this.tree, this.manifests, path), from));
    if (built?.kind === "module") return built;
    const merged = this.manifests.configsFor(from).flatMap(({ rootDirs = [] }) => {
      const own = rootDirs.find((root) => isInside(path, root));
      return own === undefined ? [] : rootDirs.map((root) => joinPath(root, relativePath(own, path)));
    });
    const isRedirected = isRecord(this.manifests.packagesAround(from)[0]?.manifest.browser);
    return (
      this.firstOf(merged, from) ??
      (isRedirected ? { kind: "missing", open: "the `browser` field" } : this.absent(path))
    );
  }

  private bare(specifier: string, from: string): ModuleLookup {
    if (/^[a-z][\w+-]*:|!/.test(specifier)) return EXTERNAL;
    const { name, subpath } = splitSpecifier(specifier);
    const [own] = this.manifests.packagesAround(from);
    let aliased: string | undefined;
    for (const { baseUrl, paths } of this.manifests.configsFor(from)) {
      const match = paths && matchPattern(paths.patterns, specifier);
      const targets = stringsIn(match?.value).map((target) =>
        joinPath(baseUrl ?? paths?.folder ?? "", target.replace("*", match?.star ?? "")),
      );
      const isElsewhere = isBuiltin(specifier) || (!subpath && this.manifests.dependency(name, from));
      const below = baseUrl === undefined || isElsewhere ? [] : [joinPath(baseUrl, specifier)];
      const found = this.firstOf([...targets, ...below], from);
      if (found) return found;
      if (match?.key !== "*") aliased ??= targets[0];
      if (subpath && baseUrl !== undefined && !isBuiltin(name) && this.tree.hasFolder(joinPath(baseUrl, name)))
        aliased ??= below[0];
    }
    const imports = own?.manifest.imports;
    if (own && specifier.startsWith("#") && isRecord(imports))
      return this.mapped(own, imports, specifier, from) ?? UNKNOWN_MODULE;
    const local = isBuiltin(specifier) ? undefined : this.manifests.localPackage(name, from);
    const inPackage = local && this.inPackage(local, subpath, from);
    // A package that is written in JavaScript may have its types from elsewhere.
    if (
      inPackage?.kind === "module" &&
      TYPED_FILE.test(from) &&
      !inPackage.module.files.some((path) => TYPED_FILE.test(path))
    )
      return withGap(inPackage.module, `the package \`@types/${name.replace(/^@(.*)\//, "$1__")}\``);
    if (inPackage?.kind === "module" || (inPackage?.kind === "missing" && inPackage.open)) return inPackage;
    if (aliased !== undefined && (local || !this.manifests.dependency(name, from)) && !this.isAmbient(specifier))
      return this.absent(aliased);
    if (inPackage) return inPackage;
    const bundled =
      isBuiltin(specifier) || this.manifests.dependency(name, from) ? [] : aliasedPaths(this.tree, specifier, from);
    const byBundler = presumed(this.firstOf(bundled, from));
    if (byBundler) return byBundler;
    const conventional = /^([@~]|\$lib|)\/(.*)/.exec(specifier);
    if (!conventional) return this.installed(name, specifier, from);
    const roots = conventional[1] === "$lib" ? ["src/lib"] : conventional[1] === "" ? [""] : ["src", ""];
    const paths = roots.map((root) => joinPath(own?.folder ?? "", root, conventional[2] ?? ""));
    return this.firstOf(paths, from) ?? { kind: "missing", open: "a bundler alias" };
  }

  /** A package that no manifest asks for may still be there, as a dependency of a dependency. */
  private installed(name: string, specifier: string, from: string): ModuleLookup {
    if (isBuiltin(specifier) || this.manifests.packagesAround(from).length === 0) return EXTERNAL;
    const dependency = this.manifests.dependency(name, from) ?? this.manifests.dependency(`@types/${name}`, from);
    const isSupplied = dependency ? !dependency.range.startsWith("workspace:") : this.isAmbient(specifier);
    return isSupplied ? EXTERNAL : { kind: "missing", open: "an installed package" };
  }

  private isAmbient(specifier: string): boolean {
    return ["'", '"'].some((quote) => this.tree.search(`declare module ${quote}${specifier}${quote}`).length > 0);
  }

  private inPackage(local: Package, subpath: string, from: string): ModuleLookup {
    const { exports, source, types, typings, module, main } = local.manifest;
    if (exports) {
      const table =
        isRecord(exports) && Object.keys(exports).some((key) => key.startsWith(".")) ? exports : { ".": exports };
      return (
        this.mapped(local, table, subpath ? `./${subpath}` : ".", from) ?? { kind: "missing", open: "a bundler plugin" }
      );
    }
    return this.entry(
      local,
      subpath ? [subpath] : [...stringsIn([source, types, typings, module, main]), "index"],
      from,
    );
  }

  private mapped(local: Package, table: Record<string, unknown>, name: string, from: string): ModuleLookup | undefined {
    const match = matchPattern(table, name);
    if (!match) return undefined;
    const isModule = /\.m[jt]s$/.test(from) || (this.manifests.isInModulePackage(from) && !/\.c[jt]s$/.test(from));
    const [fitting, all] = [
      targetsOf(match.value, isModule ? "require" : undefined),
      targetsOf(match.value, undefined),
    ];
    // A module may still get at the others through `createRequire`.
    const targets = (fitting.length > 0 ? fitting : all).map((target) => target.replaceAll("*", match.star));
    const own = targets.filter((target) => target.startsWith("."));
    return own.length === 0 && targets.length > 0 ? EXTERNAL : this.entry(local, own, from);
  }

  /** Entry points usually name build output, so the source is sought where builds take it from. */
  private entry({ folder }: Package, targets: string[], from: string): ModuleLookup {
    const written = targets.map((target) => joinPath(target));
    const sources = written.flatMap((target) => sourcesOf(this.manifests, folder, target));
    const [first] = written;
    const among = (paths: string[]) =>
      this.firstOf(
        paths.map((path) => joinPath(folder, path)),
        from,
      );
    // A wrapper that is kept beside the build's output has none of the types.
    const wantsTypes = TYPED_FILE.test(from) && DECLARATION_FILE.test(first ?? "");
    // JavaScript runs the code, whatever its declarations say.
    const wanted = TYPED_FILE.test(from) ? written : written.filter((path) => !DECLARATION_FILE.test(path));
    const found = among(wantsTypes ? written.slice(0, 1) : wanted) ?? presumed(among(sources)) ?? among(written);
    if (found || first === undefined) return found ?? { kind: "missing" };
    return sources.length > 0 || first === "index" || written.some((path) => BUILT_PATH.test(path))
      ? { kind: "missing", open: "the build" }
      : this.absent(joinPath(folder, first));
  }
}
