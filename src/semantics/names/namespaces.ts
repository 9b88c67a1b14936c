/** A namespace that any file may add to is known by its path, and has a scope wherever it is opened. */

import { memoisedPer } from "../../base/collections.js";
import { hasFlag } from "../../model/facts.js";
import type { Query, Resolver } from "../resolver.js";
import type { SourceFile } from "../source-file.js";
import type { Binding, Gaps } from "./binding.js";
import { throughWildcards } from "./wildcards.js";

/** The names of the namespaces around a scope, outermost first. */
export function namespacePath(file: SourceFile, scope: number): string[] {
  const names: string[] = [];
  for (let owner = file.ownerOf(scope); owner; owner = owner.owner) {
    if (owner.kind === "namespace" && !hasFlag(owner.declaration, "transparent")) names.unshift(owner.name);
  }
  return names;
}

/** The scopes of one file that make up a namespace. A header may reopen one hundreds of times. */
export const scopesAt = (file: SourceFile, path: readonly string[]): readonly number[] =>
  path.length === 0 ? [0] : bodiesOf(file, path.join(" "));

const bodiesOf = memoisedPer((file: SourceFile, path): readonly number[] => {
  const inner = (scope: number, name: string) =>
    file.named(name, scope).flatMap(({ kind, declaration }) => (kind === "namespace" ? (declaration.body ?? []) : []));
  return path.split(" ").reduce((scopes, name) => scopes.flatMap((scope) => inner(scope, name)), [0]);
});

/** Looks a name up through the wildcards that some files have in a namespace. */
export function throughNamespace(
  resolver: Resolver,
  files: readonly SourceFile[],
  path: readonly string[],
  query: Query,
  gaps: Gaps,
): Binding | undefined {
  for (const file of files) {
    for (const scope of scopesAt(file, path)) {
      const found = throughWildcards(resolver, file, scope, query, gaps, true);
      if (found) return found;
    }
  }
  return undefined;
}

/** A header's `using namespace` holds for all that includes it. */
export function throughIncludes(resolver: Resolver, path: readonly string[], query: Query, gaps: Gaps) {
  const { language, path: from } = query.from;
  const headers = query.space === "macro" ? [] : (resolver.modules(language).includedWildcards?.(from) ?? []);
  return throughNamespace(
    resolver,
    headers.flatMap((header) => resolver.file(header) ?? []),
    path,
    query,
    gaps,
  );
}
