import { memoised, once, remember, unique } from "../../base/collections.js";
import { ancestorsOf, folderOf, joinPath, nameOf, relativePath } from "../../base/paths.js";
import { escapeRegExp } from "../../base/text.js";
import { roleOf } from "../../config/roles.js";
import { SYSTEM_NAME } from "../../model/gaps.js";
import type { Content } from "../../snapshot/content.js";
import type { Tree } from "../../snapshot/tree.js";
import type { ModuleSystem, Project } from "../language.js";
import { definesNamesake, signOfDeclaration, standsInCode } from "./declared-names.js";
import { isCode, isHeader, isSource, LARGE_HEADER } from "./dialects.js";
import { includesOf, isAnothersTestHeader, nearestFirst, withoutBrackets } from "./includes.js";
import { macrosOf } from "./macros/visible.js";
import { undeclaredStandardNames } from "./standard-headers.js";
import { isStandardName } from "./standard-library.js";

/** Two definitions of a name leave open which one a build takes, and further ones leave it no more open. */
const RIVALS = 2;

/** Remembers an answer about a name in a file, for every tree that has the same content. */
function byContent<T>(ask: (text: string, name: string) => T): (tree: Tree, path: string, name: string) => T {
  const known = new WeakMap<Content, Map<string, T>>();
  return (tree, path, name) => {
    const content = tree.contentOf(path);
    const answers = content ? remember(known, content, () => new Map<string, T>()) : new Map<string, T>();
    return remember(answers, name, () => ask(tree.text(path) ?? "", name));
  };
}

const signOf = byContent(signOfDeclaration);
const isInCode = byContent(standsInCode);

export function cModules(project: Project): ModuleSystem {
  const { tree } = project;
  const includes = includesOf(tree);
  const ambient = new Map<string, readonly string[]>();
  const mentioning = memoised((name) => tree.search(name).filter(isCode));
  const signIn = (path: string, name: string) => signOf(tree, path, name);
  const mayDefine = (path: string, name: string) => (signIn(path, name) ?? "other") !== "other";

  const declaringFiles = memoised((name) => mentioning(name).filter((path) => signIn(path, name)));

  /** 0 for any file but a large header. */
  const bulkOf = memoised((path) => Math.floor((tree.text(path)?.length ?? 0) / LARGE_HEADER));

  /** Those of `paths` that may declare a name, likeliest first. */
  function declarers(paths: readonly string[], name: string, from: string): string[] {
    // Nothing says which of the equally near a build takes, so those that are far quicker to read come first.
    const near = nearestFirst(
      paths.toSorted((a, b) => bulkOf(a) - bulkOf(b)),
      from,
    );
    const isLarge = (path: string) => bulkOf(path) > 0;
    const [likely, surplus]: [string[], Set<string>] = [[], new Set()];
    let rivals = 0;
    for (const path of near) {
      if (rivals >= RIVALS && (isLarge(path) || signIn(path, name) === "macro")) surplus.add(path);
      else if (signIn(path, name)) {
        likely.push(path);
        if (isLarge(path) || signIn(path, name) === "macro") rivals += 1;
      }
    }
    // A name that nearly every header uses is not worth parsing them all for, and has its usual meaning.
    if (isStandardName(name) || likely.some((path) => mayDefine(path, name))) return likely;
    return unique([...likely, ...near.filter((path) => !surplus.has(path) && isInCode(tree, path, name))]);
  }

  /** The same for a macro, which only a definition declares. */
  function definers(paths: readonly string[], name: string, from: string): string[] {
    const defining = paths.filter((path) => mayDefine(path, name));
    return declarers(defining, name, from);
  }

  /** The source files that a file is compiled as part of. */
  const unitsOf = memoised((path) => {
    const reached = new Set([path]);
    for (const each of reached) for (const includer of includes.includersOf(each)) reached.add(includer);
    return [...reached].filter((each) => each !== path && isSource(each));
  });

  const opensNamespace = memoised((path) => /\busing namespace (?!std\b)/.test(tree.text(path) ?? ""));

  const compilesCAsCpp = memoised((folder) =>
    /\bLANGUAGE\s+CXX\b/.test(tree.text(joinPath(folder, "CMakeLists.txt")) ?? ""),
  );
  const isC = (path: string) => path.endsWith(".c") && !ancestorsOf(path).some(compilesCAsCpp);
  const hasC = once(() => tree.paths.some(isC));

  /** An included file need not include what it uses, so long as all the files that include it have it. */
  function suppliedByIncluders(from: string, name: string): string[] {
    if (isSource(from) && unitsOf(from).length === 0) return [];
    const declaring = declaringFiles(name).filter((path) => path !== from);
    const supplied = new Set<string>();
    for (const unit of declaring.length > 0 ? unitsOf(from) : []) {
      const seen = declaring.filter((path) => path === unit || includes.closure(unit).has(path));
      if (seen.length === 0) return [];
      for (const path of seen) supplied.add(path);
    }
    return [...supplied];
  }

  return {
    resolve(specifier, from) {
      const [path] = includes.targets(specifier, from);
      if (specifier.startsWith("../") && path !== joinPath(folderOf(from), specifier))
        return { kind: "missing", open: "a folder on the include path" };
      return path ? { kind: "module", module: { id: path, files: [path] } } : { kind: "external" };
    },
    idOf: (path) => path,
    ambientFiles: (from, name, space) =>
      remember(ambient, `${name} ${space === "macro"} ${from}`, () => {
        const included = includes.closure(from);
        if (/^operator\W+$/.test(name)) return tree.searchWhere(name, (path) => included.has(path));
        const found = tree.searchRoughly(name, (path) => included.has(path));
        const isOwn = signIn(from, name) && project.factsOf(from)?.declarations.some((each) => each.name === name);
        const needsMore = !isOwn && !found.some((path) => signIn(path, name));
        const holders = needsMore ? [...found, ...suppliedByIncluders(from, name)] : found;
        if (space === "macro") return definers(holders, name, from);
        const isSpelled = isStandardName(name) || found.some((path) => signIn(path, name));
        const makers = isSpelled ? [] : macrosOf(tree).makersAmong(included, name);
        return unique([...makers, ...declarers(holders, name, from)]);
      }),
    distantFiles(from, name, space) {
      const included = includes.closure(from);
      const isTest = (path: string) => roleOf(path, true) === "test";
      const others = mentioning(name).filter(
        (path) =>
          path !== from && !included.has(path) && !isAnothersTestHeader(path, from) && (isTest(from) || !isTest(path)),
      );
      const headers = others.filter((path) => isHeader(path) && signIn(path, name));
      if (space === "macro") return definers(headers, name, from);
      // Of what a source file declares, other files can name only a type, through a forward declaration.
      const sources = headers.length > 0 ? [] : others.filter((path) => signIn(path, name) === "type");
      return declarers([...headers, ...sources], name, from);
    },
    extensionFiles: (path, type, member) => (member === undefined ? [path] : mentioning(`${type}::${member}`)),
    global: (name) => (isStandardName(name) ? { kind: "external" } : { kind: "missing", open: SYSTEM_NAME }),
    canAccess(declaration, path, from) {
      if (declaration.visibility !== "private" || from === path) return true;
      const facts = project.factsOf(path);
      const owner = facts?.declarations[facts.scopes[declaration.scope]?.owner ?? -1];
      const [text, body] = [tree.text(from) ?? "", tree.text(path)?.slice(owner?.extent.start, owner?.extent.end)];
      // Friends are not followed, so a class that has any is taken to be open to all.
      if (!owner || /friend|FRIEND/.test(body ?? "") || /#\s*define\s+private\b/.test(text)) return true;
      return new RegExp(`\\b${escapeRegExp(owner.name)}\\s*(<[^;{]*>\\s*)?::`).test(text) || isHeader(from);
    },
    // A type that a source file defines is incomplete in every other.
    strangersTo: (path, others) =>
      isSource(path) && unitsOf(path).length === 0 ? others.filter((other) => !includes.closure(path).has(other)) : [],
    hasOwn: (from, declaration, path) =>
      definesNamesake(tree.text(from) ?? "", declaration) && !includes.closure(from).has(path),
    absentIncludes: (from) => includes.absent(from),
    undeclaredStandardNames: memoised((unit) =>
      isSource(unit) && unitsOf(unit).length === 0 ? undeclaredStandardNames(includes.outside(unit)) : new Map(),
    ),
    unpackingFiles(path, count) {
      const binding = new RegExp(String.raw`\bauto(\s+const)?[\s&]*\[\s*\w+(\s*,\s*\w+){${count - 1}}\s*\]`);
      const sees = (other: string) => other === path || includes.closure(other).has(path);
      return mentioning("auto").filter((other) => binding.test(tree.text(other) ?? "") && sees(other));
    },
    inclusions: (from) => includes.closure(from),
    includedWildcards: memoised((from) =>
      [...includes.closure(from)].filter((path) => path !== from && opensNamespace(path)),
    ),
    unitsWith: (path) => (isSource(path) && unitsOf(path).length === 0 ? [path] : unitsOf(path)),
    sharesUnit: (path, other) => includes.closure(other).has(path) || includes.closure(path).has(other),
    namesTagsBare: (path) => !isC(path) && !(hasC() && unitsOf(path).some(isC)),
    listingFiles(type) {
      // `Type name[] = {`, `Type name{`, `(Type){` and `Type{`, unless the list is empty, all zero or designated.
      const head = `(?<!(struct|class|union)\\s+(?=\\w+\\s*\\{))\\b${escapeRegExp(type)}\\b(\\)|[^;(){}]*=|>?\\s+\\w+)?`;
      const list = new RegExp(`${head}\\s*\\{(?!\\s*([.}]|0\\s*\\}))`);
      return mentioning(type).filter((path) => list.test(tree.text(path) ?? ""));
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
