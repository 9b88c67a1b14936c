import { remember } from "../../model/collections.js";
import { extensionOf, folderOf, joinPath, nameOf, relativePath } from "../../model/paths.js";
import { mentions } from "../../model/text.js";
import type { ModuleSystem, Project } from "../language.js";
import { seemsToDeclare } from "./declared-names.js";
import { Includes, nearestFirst, withoutBrackets } from "./includes.js";
import { HEADER_EXTENSIONS, SOURCE_EXTENSIONS } from "./source.js";
import { STANDARD_NAMES } from "./standard-library.js";

/** Each file costs a parse, and a name such as a feature switch can be declared in hundreds. */
const MOST_INCLUDED = 12;
const MOST_DISTANT = 4;

const isHeader = (path: string) => HEADER_EXTENSIONS.includes(extensionOf(path));
const isSource = (path: string) => SOURCE_EXTENSIONS.includes(extensionOf(path));

export function cModules(project: Project): ModuleSystem {
  const { tree } = project;
  const includes = new Includes(tree);
  const declarersByName = new Map<string, readonly string[]>();
  const mentioning = (name: string) => tree.search(name).filter((path) => isHeader(path) || isSource(path));
  const declarers = (name: string) =>
    remember(declarersByName, name, () =>
      mentioning(name).filter((path) => seemsToDeclare(tree.text(path) ?? "", name, !isHeader(path))),
    );

  return {
    resolve(specifier, from) {
      const [path] = includes.targets(specifier, from);
      if (specifier.startsWith("../") && path !== joinPath(folderOf(from), specifier))
        return { kind: "missing", open: "a folder on the include path" };
      return path ? { kind: "module", module: { id: path, files: [path] } } : { kind: "outside" };
    },
    idOf: (path) => path,
    ambientFiles(from, name) {
      const included = includes.closure(from);
      const found = tree.search(name).filter((path) => included.has(path));
      if (found.length <= MOST_INCLUDED) return found;
      const likely = declarers(name).filter((path) => included.has(path));
      return nearestFirst(likely.length > 0 ? likely : found, from).slice(0, MOST_INCLUDED);
    },
    distantFiles(from, name) {
      const included = includes.closure(from);
      const others = declarers(name).filter((path) => path !== from && !included.has(path));
      const headers = others.filter(isHeader);
      return nearestFirst(headers.length > 0 ? headers : others, from).slice(0, MOST_DISTANT);
    },
    extensionFiles: (path, type, member) => [
      path,
      ...mentioning(member === undefined ? `${type}::` : `${type}::${member}`).filter((other) => other !== path),
    ],
    global: (name) =>
      STANDARD_NAMES.has(name) ? { kind: "outside" } : { kind: "missing", open: "a system header or build flag" },
    canAccess(declaration, path, from) {
      if (declaration.visibility !== "private" || from === path) return true;
      const facts = project.factsOf(path);
      const owner = facts?.declarations[facts.scopes[declaration.scope]?.owner ?? -1];
      const [text, body] = [tree.text(from) ?? "", tree.text(path)?.slice(owner?.extent.start, owner?.extent.end)];
      // Friends are not followed, so a class that has any is taken to be open to all.
      if (!owner || /friend|FRIEND/.test(body ?? "") || /#\s*define\s+private\b/.test(text)) return true;
      return mentions(text, `${owner.name}::`) || mentions(text, `${owner.name} ::`) || isHeader(from);
    },
    importTerms: (path) => [nameOf(path)],
    specifierFor(path, from, old) {
      const written = withoutBrackets(old.name);
      const spell = (specifier: string) => (written === old.name ? specifier : `<${specifier}>`);
      if (written.startsWith(".")) return spell(relativePath(folderOf(from), path));
      if (!written.includes("/") && folderOf(path) === folderOf(from)) return spell(nameOf(path));
      // The folder that the old specifier started in, if the file is still below it, shows where the search starts.
      const parts = path.split("/");
      const [top = ""] = written.split("/");
      if (parts.includes(top)) return spell(parts.slice(parts.lastIndexOf(top)).join("/"));
      const root = parts.findLastIndex((_, count) => tree.hasFolder(joinPath(...parts.slice(0, count), top)));
      return root < 0 ? undefined : spell(parts.slice(root).join("/"));
    },
  };
}
