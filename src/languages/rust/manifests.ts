import type * as Toml from "smol-toml";
import { isRecord, remember } from "../../base/collections.js";
import { ancestorsOf, joinPath, nameOf } from "../../base/paths.js";
import type { Tree } from "../../snapshot/tree.js";

const DEPENDENCY_TABLES = ["dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies"];
const TARGET_TABLES = ["bin", "test", "example", "bench"];

type Table = Record<string, unknown>;

export interface Package {
  folder: string;
  /** The name and root file of its library, if it has one. */
  library?: { name: string; root: string; hasOnlyMacros: boolean };
  /** The root files that its manifest names. */
  roots: ReadonlySet<string>;
  /** Whether `use` paths start at the crate root, as they do in the 2015 edition. */
  hasRootedImports: boolean;
  /** Each dependency by the name in its manifest. */
  dependencies: ReadonlyMap<string, Dependency>;
}

export interface Dependency {
  /** Where it is, if it is in the repository. */
  folder?: string;
  isRenamed: boolean;
}

const tableOf = (value: unknown): Table => (isRecord(value) ? value : {});
const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
const crateName = (name: string): string => name.replaceAll("-", "_");

/** The `Cargo.toml` files of a tree, each read when it is first needed. */
export class Manifests {
  private readonly tables = new Map<string, Table | undefined>();
  private readonly packages = new Map<string, Package | undefined>();
  private readonly owners = new Map<string, Package | undefined>();

  constructor(private readonly tree: Tree) {}

  /** The package that holds a file. Nothing where there is no manifest, or it is not valid TOML. */
  packageOf(path: string): Package | undefined {
    return remember(this.owners, path, () => {
      const folder = ancestorsOf(path).find((candidate) => this.tree.has(joinPath(candidate, "Cargo.toml")));
      return folder === undefined ? undefined : this.packageAt(folder);
    });
  }

  packageAt(folder: string): Package | undefined {
    return remember(this.packages, folder, () => {
      const manifest = this.tableAt(folder);
      return manifest?.package ? this.readPackage(folder, manifest) : undefined;
    });
  }

  private tableAt(folder: string): Table | undefined {
    return remember(this.tables, folder, () => {
      const text = this.tree.text(joinPath(folder, "Cargo.toml"));
      const { parse, TomlError } = require("smol-toml") as typeof Toml;
      try {
        return text === undefined ? undefined : parse(text);
      } catch (error) {
        if (error instanceof TomlError) return undefined;
        throw error;
      }
    });
  }

  private readPackage(folder: string, manifest: Table): Package {
    const [details, lib] = [tableOf(manifest.package), tableOf(manifest.lib)];
    const root = joinPath(folder, textOf(lib.path) ?? "src/lib.rs");
    const name = crateName(textOf(lib.name) ?? textOf(details.name) ?? nameOf(folder));
    const targets = TARGET_TABLES.flatMap((kind) => manifest[kind]).map((target) => tableOf(target).path);
    const roots = [...targets, details.build].flatMap((path) =>
      typeof path === "string" ? [joinPath(folder, path)] : [],
    );
    return {
      folder,
      library: this.tree.has(root) ? { name, root, hasOnlyMacros: lib["proc-macro"] === true } : undefined,
      roots: new Set([root, ...roots]),
      hasRootedImports: (details.edition ?? "2015") === "2015",
      dependencies: this.readDependencies(folder, manifest),
    };
  }

  private readDependencies(folder: string, manifest: Table): Package["dependencies"] {
    const explicit = textOf(tableOf(manifest.package).workspace);
    const candidates = explicit === undefined ? ancestorsOf(joinPath(folder, "_")) : [joinPath(folder, explicit)];
    const workspace = candidates.find((candidate) => this.tableAt(candidate)?.workspace) ?? folder;
    const top = this.tableAt(workspace);
    const shared = tableOf(tableOf(top?.workspace).dependencies);
    const patched = tableOf(tableOf(top?.patch)["crates-io"]);
    const sections = [manifest, ...Object.values(tableOf(manifest.target)).map(tableOf)];
    const entries = sections.flatMap((section) =>
      DEPENDENCY_TABLES.flatMap((key) => Object.entries(tableOf(section[key]))),
    );
    return new Map(
      entries.map(([key, entry]) => {
        const isShared = tableOf(entry).workspace === true;
        const { path, package: original } = tableOf(isShared ? shared[key] : entry);
        const [own, patch] = [textOf(path), textOf(tableOf(patched[textOf(original) ?? key]).path)];
        const place = own ? joinPath(isShared ? workspace : folder, own) : patch && joinPath(workspace, patch);
        return [crateName(key), { folder: place, isRenamed: original !== undefined }];
      }),
    );
  }
}
