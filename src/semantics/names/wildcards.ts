/** Looks a name up through the wildcard imports of a scope. */

import type { Wildcard } from "../../model/facts.js";
import { MEMBER_HOOK } from "../../model/gaps.js";
import type { Query, Resolver } from "../resolver.js";
import type { SourceFile } from "../source-file.js";
import { type Binding, CIRCULAR, fullNameOf, type Gaps } from "./binding.js";
import { canReach, canSee } from "./reach.js";

export const EXTERNAL_WILDCARD = "a wildcard import from outside the repository";
export const UNREAD_TEXT = "text that the grammar could not read";

/** Also notes why the scope may hold names that we cannot see. */
export function throughWildcards(
  resolver: Resolver,
  file: SourceFile,
  scope: number,
  query: Query,
  gaps: Gaps,
  fromOutside: boolean,
) {
  if (fromOutside || file.scope(scope).open !== MEMBER_HOOK) gaps.add(file.scope(scope).open);
  if (file.scope(scope).kind === "block" && file.facts.wildcards.length === 0) return undefined;
  if (file !== query.from && file.scope(scope).kind !== "block" && file.hasDamageNaming(query.name, scope))
    gaps.add(UNREAD_TEXT);
  const { path } = query.importer ?? query.from;
  const isVisible = (wildcard: Wildcard) => canSee(resolver, file, wildcard, path);
  query.followed ??= new Set();
  let found: Binding | undefined;
  const { standardPackages, laterImportsWin } = file.language.traits;
  let hasDependency = false;
  const wildcards = file.wildcardsIn(scope);
  for (const wildcard of laterImportsWin ? wildcards.toReversed() : wildcards) {
    const { of, exported, exportOnly, visibility } = wildcard;
    if (query.followed.has(wildcard) || (fromOutside ? !exported || !isVisible(wildcard) : exportOnly)) continue;
    if (wildcard.onlyTypes && !mayBeType(query)) continue;
    query.followed.add(wildcard);
    const source = resolver.denote(file, scope, of);
    if (source === CIRCULAR) continue;
    hasDependency ||= source.kind === "external" && standardPackages?.test(fullNameOf(source)) === false;
    if (source.kind === "external" || source.kind === "unknown") gaps.add(EXTERNAL_WILDCARD);
    else if (source.kind === "missing") {
      const reference = of.kind === "reference" ? file.facts.references[of.index] : undefined;
      gaps.sift({ ...source, origin: source.origin ?? (reference && { file, reference }) });
    } else if (wildcardTakes(resolver, file, source, query.name)) {
      const member = gaps.sift(resolver.members.lookUp(source, { ...query, importer: visibility && file }));
      if (found?.kind === "declared" && member?.kind === "declared") {
        found = { ...found, symbols: [...found.symbols, ...member.symbols] };
      } else found ??= member;
      if (found && !file.language.traits.overloads && !wildcard.isConditional) break;
    }
  }
  // A wildcard brings only what is visible, so a hidden namesake gives way to whatever a dependency has.
  const isHidden = found?.kind === "declared" && !found.symbols.some((symbol) => canReach(resolver, symbol, path));
  return isHidden && hasDependency ? undefined : found;
}

/** A qualifier is asked for as data, since it may be a variable. */
const mayBeType = ({ name, space }: Query): boolean =>
  space !== "method" && (space !== "data" || /^\p{Lu}/u.test(name));

function wildcardTakes(resolver: Resolver, { language }: SourceFile, source: Binding, name: string): boolean {
  const [path] = language.wildcardTakes && source.kind === "module" ? source.module.files : [];
  const facts = path === undefined ? undefined : resolver.factsOf(path);
  return !facts || (language.wildcardTakes?.(name, facts) ?? true);
}
