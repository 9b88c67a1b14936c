/** A file that moved to another module of the build keeps its name, and may be out of reach all the same. */

import { uniqueBy } from "../../base/collections.js";
import type { Use } from "../../graph/schema.js";
import { type Resolved, symbolsOf } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

/** The manifest that lacks a dependency on each file that a use may mean. */
function manifestLacking(resolver: Resolver, { file, binding }: Resolved): string | undefined {
  const { lackingDependency } = resolver.modules(file.language);
  const manifests = symbolsOf(binding).map(({ path }) => lackingDependency?.(file.path, path));
  return manifests.includes(undefined) ? undefined : manifests[0];
}

function acrossModules({ base, head, patch }: Context, use: Use): Proposal | undefined {
  const { file, reference, binding, before } = use;
  const [[symbol], [old]] = [symbolsOf(binding), symbolsOf(before?.binding)];
  if (!before || !symbol || !old || symbol.isMember || symbol.isStandard) return undefined;
  const moved = symbol.path !== old.path ? old.path : file.path !== before.file.path ? before.file.path : undefined;
  const manifest = moved === undefined ? undefined : manifestLacking(head, use);
  if (moved === undefined || !manifest || manifestLacking(base, before)) return undefined;
  return {
    path: file.path,
    span: reference,
    message: `\`${symbol.name}\` is in ${symbol.path}, and ${manifest} does not depend on that module`,
    help: "add the dependency, or keep the two in modules that see each other",
    cause: patch.causeForPath(moved),
    doubt: unreachable(patch.fileAtHead(manifest) ? "a new dependency may supply a copy of it" : undefined),
    weight: 0.85,
  };
}

export const usesAcrossModules = (context: Context): Proposal[] =>
  uniqueBy(
    context.graph.uses.flatMap((use) => acrossModules(context, use) ?? []),
    ({ path, message }) => `${path} ${message}`,
  );
