import { memoised, remember } from "../../base/collections.js";
import { ancestorsOf, folderOf, joinPath, nameOf, relativePath } from "../../base/paths.js";
import { escapeRegExp } from "../../base/text.js";
import type { Tree } from "../../snapshot/tree.js";
import type { Manifests } from "./manifests.js";
import type { ModLine } from "./specifiers.js";

const CONVENTIONAL_ROOT = /^(build\.rs|src\/(lib|main)\.rs|(src\/bin|tests|examples|benches)\/[^/]+(\.rs|\/main\.rs))$/;
const PATH_ATTRIBUTE = /(^[ \t]+)?#\[[^\]]*\bpath\s*=\s*"([^"]+\.rs)"/gm;

export const moduleIdOf = (path: string): string => path.replace(/(^|\/)mod\.rs$|\.rs$/, "");

/** Where a file hangs in its crate. */
export interface Parent {
  file: string;
  /** `inline` is within an inline module of that file. With `none`, no `mod` line was found and its place decided. */
  link: "direct" | "inline" | "path" | "none";
  /** The `#[path]` stands within an inline module. */
  isNested?: boolean;
}

/** Which file is a module of which. It is worked out upwards from each file that asks, from text alone. */
export class ModuleTree {
  private readonly parents = new Map<string, Parent | undefined>();
  private redirected?: Map<string, Parent>;

  constructor(
    private readonly tree: Tree,
    private readonly manifests: Manifests,
  ) {}

  /** Whether Cargo would compile a file as a crate. */
  isTarget(path: string): boolean {
    const owner = this.manifests.packageOf(path);
    if (!owner) return /^(lib|main)\.rs$/.test(nameOf(path));
    return owner.roots.has(path) || CONVENTIONAL_ROOT.test(relativePath(owner.folder, path));
  }

  parentOf(path: string): Parent | undefined {
    return remember(this.parents, path, () => this.findParent(path));
  }

  /** A file and the files above it, ending with the highest that is known. */
  readonly lineageOf = memoised((path): readonly string[] => {
    const files = [path];
    for (
      let parent = this.parentOf(path);
      parent && !files.includes(parent.file);
      parent = this.parentOf(parent.file)
    ) {
      files.push(parent.file);
    }
    return files;
  });

  /** Whether a `#[path]` names one of these files, which may then be part of another crate as well. */
  isRedirected(paths: readonly string[]): boolean {
    return paths.some((path) => this.redirections().has(path));
  }

  rootOf(path: string): string | undefined {
    const top = this.lineageOf(path).at(-1) ?? path;
    return this.isTarget(top) ? top : undefined;
  }

  /** The names that lead from the root of its crate to a file, if the `mod` lines on the way let `from` use them. */
  routeTo(path: string, from: string): string[] | undefined {
    const parent = this.parentOf(path);
    if (!parent) return this.isTarget(path) ? [] : undefined;
    const name = nameOf(moduleIdOf(path));
    const line = new RegExp(`\\b(pub\\s*(?:\\(([^)]*)\\))?\\s*)?mod\\s+${escapeRegExp(name)}\\s*;`);
    const [whole, isShared, limit] = line.exec(this.tree.text(parent.file) ?? "") ?? [];
    const above = this.lineageOf(parent.file);
    const top = limit === "crate" ? above.at(-1) : limit === "super" ? above[1] : parent.file;
    const isOpen = (isShared && !limit) || this.lineageOf(from).includes(top ?? "");
    const route = whole && isOpen && parent.link === "direct" ? this.routeTo(parent.file, from) : undefined;
    return route && [...route, name];
  }

  /** Whether the macros of a file may be in scope in another of its crate: each `mod` line between them says `macro_use`. */
  lendsMacros(path: string, from: string): boolean {
    const shared = this.lineageOf(from);
    const passesOn = (file: string) => {
      const parent = this.parentOf(file);
      if (parent?.link !== "direct" || this.tree.text(file)?.includes("#![macro_use")) return true;
      const line = new RegExp(`macro_use[^;]*\\bmod\\s+(r#)?${escapeRegExp(nameOf(moduleIdOf(file)))}\\s*;`);
      return line.test(this.tree.text(parent.file) ?? "");
    };
    return this.lineageOf(path).every((file) => shared.includes(file) || passesOn(file));
  }

  /** The file of the module that has an id. A crate's root has the id of its folder too. */
  fileOf(id: string): string | undefined {
    return this.ownersOf(id)[0];
  }

  /** The files in which a `mod` line may find its module. */
  candidatesFor({ within, name, path }: ModLine, from: string): string[] {
    if (path !== undefined && within.length === 0) return [joinPath(folderOf(from), path)];
    const parent = this.parentOf(from);
    const ownsFolder = nameOf(from) === "mod.rs" || parent?.link === "path" || (!parent && this.isTarget(from));
    const [beside, below] = [folderOf(from), moduleIdOf(from)];
    const folders = ownsFolder ? [beside] : parent && parent.link !== "none" ? [below] : [below, beside];
    const endings = path === undefined ? [`${name}.rs`, `${name}/mod.rs`] : [path];
    return folders.flatMap((folder) => endings.map((ending) => joinPath(folder, ...within, ending)));
  }

  private findParent(path: string): Parent | undefined {
    const isTarget = this.isTarget(path);
    if (isTarget && /^(lib|main|build)\.rs$/.test(nameOf(path))) return undefined;
    const id = moduleIdOf(path);
    const line = new RegExp(`\\bmod\\s+(r#)?${escapeRegExp(nameOf(id))}\\s*;`);
    const declaring = (files: string[]) => files.find((file) => file !== path && line.test(this.tree.text(file) ?? ""));
    const [nearest = "", ...further] = ancestorsOf(id);
    const owners = this.ownersOf(nearest).filter((file) => file !== path);
    const direct = declaring(owners);
    if (direct) return { file: direct, link: "direct" };
    if (isTarget) return undefined;
    const redirecting = this.redirections().get(path);
    if (redirecting) return redirecting;
    const top = this.manifests.packageOf(path)?.folder ?? "";
    const above = further.filter((folder) => folder.length >= top.length).flatMap((folder) => this.ownersOf(folder));
    const inline = owners.length === 0 ? declaring(above) : undefined;
    if (inline) return { file: inline, link: "inline" };
    return owners[0] === undefined ? undefined : { file: owners[0], link: "none" };
  }

  /** The files whose `mod` lines look in a folder, a library before a program. */
  private ownersOf(folder: string): string[] {
    const usual = [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((name) => joinPath(folder, name))];
    const targets = this.tree.filesIn(folder).filter((file) => file.endsWith(".rs") && this.isTarget(file));
    return [...usual.filter((file) => this.tree.has(file)), ...targets];
  }

  /** For each file that a `#[path]` names, the file that does so. */
  private redirections(): Map<string, Parent> {
    const { tree } = this;
    this.redirected ??= new Map(
      tree
        .search("path")
        .filter((file) => file.endsWith(".rs"))
        .flatMap((file) =>
          [...(tree.text(file) ?? "").matchAll(PATH_ATTRIBUTE)].map(
            ([, indent, target = ""]) =>
              [joinPath(folderOf(file), target), { file, link: "path", isNested: !!indent }] as const,
          ),
        ),
    );
    return this.redirected;
  }
}
