import { once, remember, unique } from "../../base/collections.js";
import {
  ancestorsOf,
  folderOf,
  isInside,
  joinPath,
  nameOf,
  relativePath,
  sharedDepth,
  stemOf,
} from "../../base/paths.js";
import { escapeRegExp } from "../../base/text.js";
import { roleOf } from "../../config/roles.js";
import type { Module, ModuleLookup, ModuleSystem, Project } from "../language.js";
import { importRunner } from "./import-order.js";
import { BUILTINS, RECENT_BUILTINS, STANDARD_MODULES } from "./standard-library.js";

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];
const SOURCE_FOLDERS = ["", "src", "lib", "python"];
/** Modules that a build writes or compiles, and that are never committed as Python. */
const BUILT_MODULE = /^_*version_*$|_pb2(_grpc)?$|^_[A-Z]|^_(lib|ext|native|core|c)\w*$|(^|_)local(_|$)/;
const COMPILED_EXTENSIONS = [".pyx", ".c", ".cpp", ".py.in", ".pyx.in", ".pyx.tp"];

const withoutExtension = (path: string) => path.replace(/(^|\/)__init__\.pyi?$|\.pyi?$/, "");

/** A project that is kept as a test's input is on nobody else's path. */
const isSample = (path: string) => roleOf(path, true) === "fixture";
const PROJECT_AMONG_TESTS = /^(.*\/)?tests?\/[^/]+\//;
const PYTHON_FILE = /\.pyi?$/;
const WRITES_MODULES = /\bsys\.modules(\[.*\]\s*=[^=]|\.(setdefault|update)\()/;
const PUBLIC_NAMES = /^__all__\b[^=]*=\s*[[(][^\])]*/gm;

/** The word by which a module is imported. */
const termOf = (path: string): string => (stemOf(path) === "__init__" ? nameOf(folderOf(path)) : stemOf(path));

export function pythonModules(project: Project): ModuleSystem {
  const { tree } = project;
  const isPackage = (folder: string) => tree.has(joinPath(folder, "__init__.py"));
  const knownFolders = new Map<string, boolean>();
  const holdsPython = (folder: string) =>
    remember(knownFolders, folder, () => tree.filesBelow(folder).some((path) => PYTHON_FILE.test(path)));
  const projectRoots = once(() =>
    unique(["", ...MANIFESTS.flatMap((name) => tree.filesNamed(name).map(folderOf))]).flatMap((root) =>
      SOURCE_FOLDERS.map((folder) => joinPath(root, folder)),
    ),
  );
  const otherRoots = once(() =>
    unique(tree.filesNamed("__init__.py").map((path) => folderOf(folderOf(path)))).filter(
      (folder) => !ancestorsOf(joinPath(folder, "_")).some(isPackage),
    ),
  );
  const rootsByFolder = new Map<string, string[]>();

  /** Where absolute imports start from: nearest first, then folders that only hold a package. */
  const rootsFor = (from: string) =>
    remember(rootsByFolder, folderOf(from), () => {
      const nearness = (root: string) => sharedDepth(joinPath(root, "_"), from);
      const shared = projectRoots().filter(
        (root) =>
          holdsPython(root) &&
          (root === "" || !isPackage(root)) &&
          (!isSample(`${root}/`) || isSample(from)) &&
          from.startsWith(PROJECT_AMONG_TESTS.exec(`${root}/`)?.[0] ?? ""),
      );
      const own = ancestorsOf(from).filter((folder) => folder === "" || !isPackage(folder));
      return unique([...own, ...shared.sort((a, b) => nearness(b) - nearness(a))]);
    });

  function moduleAt(id: string): Module | undefined {
    for (const stem of [joinPath(id, "__init__"), id]) {
      const file = [`${stem}.py`, `${stem}.pyi`].find((path) => tree.has(path));
      if (file) return { id, files: [file] };
    }
    if (COMPILED_EXTENSIONS.some((ending) => tree.has(id + ending)) || isMadeInFolder(id))
      return { id, files: [], open: "compiled code" };
    return holdsPython(id) ? { id, files: [] } : undefined;
  }

  /** Whether a source file in or beside its package defines an extension module of its name, by a binding library or by hand. */
  function isMadeInFolder(id: string): boolean {
    if (!tree.has(joinPath(folderOf(id), "__init__.py"))) return false;
    const definition = new RegExp(`(_MODULE\\(\\s*|PyInit_)${escapeRegExp(nameOf(id))}\\b`);
    return [folderOf(id), folderOf(folderOf(id))]
      .flatMap((folder) => tree.filesIn(folder))
      .some((path) => /\.c(c|pp|xx)?$/.test(path) && definition.test(tree.text(path) ?? ""));
  }

  /** A module that is in no file, and that a package around it puts into `sys.modules` by name. */
  function registeredAt(id: string): Module | undefined {
    const registers = (folder: string) => {
      const text = tree.text(joinPath(folder, "__init__.py")) ?? "";
      return (
        WRITES_MODULES.test(text) &&
        new RegExp(`["'.]${escapeRegExp(nameOf(id))}["']`).test(text.replace(PUBLIC_NAMES, ""))
      );
    };
    return ancestorsOf(id).some(registers) ? { id, files: [], open: "`sys.modules`" } : undefined;
  }

  function below(root: string, parts: string[]): ModuleLookup {
    const module = moduleAt(joinPath(root, ...parts)) ?? registeredAt(joinPath(root, ...parts));
    if (module) return { kind: "module", module };
    if (parts.some((part) => BUILT_MODULE.test(part))) return { kind: "missing", open: "the build" };
    const present = parts.findLastIndex((_, count) => moduleAt(joinPath(root, ...parts.slice(0, count))));
    const [parent] = moduleAt(joinPath(root, ...parts.slice(0, Math.max(0, present))))?.files ?? [];
    if (!parent) return { kind: "missing", open: "another part of a namespace package" };
    const registers = /sys\.modules|__path__|sys\.meta_path/.test(tree.text(parent) ?? "");
    return { kind: "missing", open: registers ? "`sys.modules`" : undefined };
  }

  function absolute(parts: string[], from: string): ModuleLookup {
    const [top = ""] = parts;
    if (STANDARD_MODULES.has(top)) return { kind: "external" };
    const holds = (root: string) => {
      // From within the namespace package `shop`, `shop.cart` is not sought in a `shop/shop.py`.
      if (parts.length > 1 && nameOf(root) === top && !tree.hasFolder(joinPath(root, top))) return false;
      const module = moduleAt(joinPath(root, top));
      return module !== undefined && (module.files[0] !== from || stemOf(from) === "__init__");
    };
    const near = rootsFor(from).filter(holds);
    const roots = near.length > 0 ? near : otherRoots().filter((root) => isPackage(joinPath(root, top)));
    const lookups = roots.map((root) => below(root, parts));
    const found = lookups.filter((lookup) => lookup.kind === "module");
    const regular = found.find(({ module }) => module.files.length > 0);
    // A plain folder named like an installed package, such as `examples/torch`, loses to that package.
    const isOurs = roots.some((root) => moduleAt(joinPath(root, top))?.files.length);
    if (regular) return regular;
    if (isOurs) return found[0] ?? lookups[0] ?? { kind: "external" };
    if (found[0]?.kind === "module")
      return { kind: "module", module: { ...found[0].module, open: "a namespace package" } };
    return { kind: "external" };
  }

  /** A `__builtins__.pyi` lists the globals that the modules in and below its folder are given at run time. */
  const isInjected = (name: string, from: string) =>
    tree
      .filesNamed("__builtins__.pyi")
      .filter((path) => ancestorsOf(from).includes(folderOf(path)))
      .some((path) => project.factsOf(path)?.declarations.some((each) => each.name === name && each.scope === 0));

  const system: ModuleSystem = {
    resolve(specifier, from) {
      // The empty specifier is the module itself, of which the names in `__all__` are members.
      if (specifier === "") return { kind: "module", module: { id: withoutExtension(from), files: [from] } };
      const dots = specifier.length - specifier.replace(/^\.+/, "").length;
      const parts = specifier.slice(dots).split(".").filter(Boolean);
      return dots === 0 ? absolute(parts, from) : below(joinPath(folderOf(from), "../".repeat(dots - 1)), parts);
    },
    idOf: withoutExtension,
    hiddenBy: (path) => (nameOf(path) === "__init__.py" ? [`${folderOf(path)}.py`] : []),
    submodule: ({ id }, name) =>
      moduleAt(joinPath(id, name)) ??
      registeredAt(joinPath(id, name)) ??
      (BUILT_MODULE.test(name) && !name.endsWith("__") && isPackage(id) && name.startsWith("_")
        ? { id: joinPath(id, name), files: [], open: "the build" }
        : undefined),
    global(name, from) {
      if (BUILTINS.has(name) || /^__\w+__$/.test(name) || isInjected(name, from)) return { kind: "external" };
      if (name === "tags" && nameOf(from) === "conf.py") return { kind: "missing", open: "Sphinx" };
      if (RECENT_BUILTINS.has(name)) return { kind: "missing", open: "a recent Python" };
      // No import can name a hidden file, so a tool runs it.
      return nameOf(from).startsWith(".") ? { kind: "missing", open: "the tool that runs this file" } : undefined;
    },
    runImports: importRunner(project, () => system),
    importTerms: (path) => [termOf(path)],
    specifierFor(path, from, old) {
      const id = withoutExtension(path);
      if (old.name.startsWith(".")) {
        const parts = relativePath(folderOf(from), id).split("/").filter(Boolean);
        const ups = parts.filter((part) => part === "..").length;
        return ".".repeat(ups + 1) + parts.slice(ups).join(".");
      }
      const top = ancestorsOf(path).findLast((folder) => folder !== "" && isPackage(folder));
      const root = rootsFor(from).find((folder) => isInside(top ?? id, folder) && !isPackage(folder)) ?? "";
      const packageRoot = top === undefined || old.name.startsWith(`${relativePath(root, id).split("/")[0]}.`);
      return relativePath(packageRoot ? root : folderOf(top), id).replaceAll("/", ".");
    },
  };
  return system;
}
