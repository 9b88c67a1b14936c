/** Follows `#include` lines without knowing the compiler's search path, and without parsing. */

import { memoised, once, remember, unique } from "../../base/collections.js";
import { folderOf, joinPath, nameOf, sharedDepth } from "../../base/paths.js";
import type { Content } from "../../snapshot/content.js";
import type { Tree } from "../../snapshot/tree.js";
import { isCode } from "./dialects.js";
import { STANDARD_HEADERS } from "./standard-library.js";

/** It starts from the word, which is much quicker to find than the start of each line. */
const INCLUDE = /i(?:nclude|mport)(?<=^[ \t]*#[ \t]*\w+)[ \t]*(?:"([^"\n]+)"|(<[^>\n]+>))/gm;

const IN_TESTS = /(^|\/)tests?\//;

const specifiersByContent = new WeakMap<Content, readonly string[]>();

export const withoutBrackets = (specifier: string): string => specifier.replace(/^<|>$/g, "");

export const nearestFirst = (paths: readonly string[], from: string): string[] =>
  paths
    .map((path) => ({ path, depth: sharedDepth(path, from) }))
    .sort((a, b) => b.depth - a.depth)
    .map(({ path }) => path);

const componentOf = memoised((path) => /^(.+?\/)tests?\//.exec(path)?.[1]);

/** The test folder of one component is on no other's include path, where a header of that name is often generated. */
export function isAnothersTestHeader(path: string, from: string): boolean {
  const component = componentOf(path);
  return component !== undefined && componentOf(from) !== undefined && !from.startsWith(component);
}

const byTree = new WeakMap<Tree, Includes>();

export const includesOf = (tree: Tree): Includes => remember(byTree, tree, () => new Includes(tree));

export class Includes {
  private readonly targetsByPlace = new Map<string, readonly string[]>();
  private readonly includedByFile = new Map<string, readonly string[]>();
  private readonly includersByFile = new Map<string, readonly string[]>();
  private readonly absentByFile = new Map<string, string[]>();
  private readonly hasCode = once(() => this.tree.paths.some(isCode));
  private readonly closures = new Map<string, ReadonlySet<string>>();

  constructor(private readonly tree: Tree) {}

  /** The files that a specifier may mean: the nearest that fit. Builds for different targets may take different ones. */
  targets(specifier: string, from: string): readonly string[] {
    const found = remember(
      this.targetsByPlace,
      `${nameOf(specifier).startsWith(nameOf(from)) ? from : folderOf(from)}\n${specifier}`,
      () => {
        const written = withoutBrackets(specifier).replaceAll("\\", "/");
        const isSystem = specifier.startsWith("<");
        const beside = joinPath(folderOf(from), written);
        if (isSystem && STANDARD_HEADERS.has(written)) return [];
        if (!isSystem && this.tree.has(beside)) return [beside];
        const suffix = `/${joinPath(written).replace(/^(\.\.\/)+/, "")}`;
        const searchedIn = (path: string) => path.slice(0, 1 - suffix.length);
        const fitting = this.tree
          .filesNamed(nameOf(suffix))
          .filter((path) => `/${path}`.endsWith(suffix) && !isAnothersTestHeader(searchedIn(path), from));
        // A test's stand-in for a header is on the path of that test alone.
        const real = IN_TESTS.test(from) ? [] : fitting.filter((path) => !IN_TESTS.test(searchedIn(path)));
        const named = real.length > 0 ? real : fitting;
        // A build may link the project's root under its name: `<shop/src/tax.h>`.
        const fromRoot = suffix.replace(/^\/[^/]+\//, "");
        if (named.length === 0 && fromRoot.includes("/") && this.tree.has(fromRoot)) return [fromRoot];
        const nearest = Math.max(...named.filter((path) => path !== from).map((path) => sharedDepth(path, from)));
        return named.filter((path) => sharedDepth(path, from) >= nearest);
      },
    );
    return found.filter((path) => path !== from);
  }

  specifiersIn(path: string): readonly string[] {
    const content = this.tree.contentOf(path);
    if (!content) return [];
    return remember(specifiersByContent, content, () => {
      const text = this.tree.text(path) ?? "";
      return [...text.matchAll(INCLUDE)].map(([, quoted, bracketed]) => quoted ?? bracketed ?? "");
    });
  }

  /** Everything that a file includes, directly or not, nearest in the chain first. */
  closure(from: string): ReadonlySet<string> {
    return remember(this.closures, from, () => {
      const reached = new Set([from]);
      for (let level = [from]; level.length > 0; ) {
        this.tree.expect(level.filter((path) => !this.includedByFile.has(path)));
        const deeper: string[] = [];
        for (const path of level)
          for (const next of this.includedBy(path)) if (reached.size < reached.add(next).size) deeper.push(next);
        level = deeper;
      }
      reached.delete(from);
      return reached;
    });
  }

  /** What a file includes in quotes, at any remove, and the repository lacks. Each is taken to lie beside its includer. */
  absent(from: string): string[] {
    const beside = (path: string) =>
      this.specifiersIn(path)
        .filter((specifier) => !specifier.startsWith("<") && this.targets(specifier, path).length === 0)
        .map((specifier) => joinPath(folderOf(path), specifier));
    return remember(this.absentByFile, from, () => unique([from, ...this.closure(from)].flatMap(beside)));
  }

  /** The specifiers by which a file includes, at any remove, what is not in the repository. */
  outside(from: string): string[] {
    const of = (path: string) => this.specifiersIn(path).filter((each) => this.targets(each, path).length === 0);
    return unique([from, ...this.closure(from)].flatMap(of));
  }

  /** The headers and source files that have an `#include` of a file. */
  includersOf(path: string): readonly string[] {
    return remember(this.includersByFile, path, () => {
      const others = this.hasCode() ? this.tree.searchRoughly(nameOf(path), isCode) : [];
      this.tree.expect(others.filter((other) => !this.includedByFile.has(other)));
      return others.filter((other) => this.includedBy(other).includes(path));
    });
  }

  private includedBy(path: string): readonly string[] {
    return remember(this.includedByFile, path, () =>
      unique(this.specifiersIn(path).flatMap((specifier) => this.targets(specifier, path))),
    );
  }
}
