/** The uses of the C library's names in a unit that no longer includes their header, or that did not need it before. */

import { uniqueBy } from "../../base/collections.js";
import { editAt } from "../../changes/symbols.js";
import type { Use } from "../../graph/schema.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { SourceFile } from "../../semantics/source-file.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

const lackingIn = (resolver: Resolver, { language, path }: SourceFile) =>
  resolver.modules(language).undeclaredStandardNames?.(path);

export function* usesWithoutStandardHeader(context: Context): Iterable<Proposal> {
  const lacks = context.graph.uses.flatMap((use) => {
    const header = headerLackedBy(context, use);
    return header ? { ...use, header } : [];
  });
  for (const { file, reference, header } of uniqueBy(lacks, ({ file, header }) => `${file.path} ${header}`))
    yield {
      path: file.path,
      span: reference,
      message: `\`${reference.name}\` is declared in \`${header}\`, which this file does not include`,
      help: "include it here",
      cause: droppedAt(context, file, header) ?? editAt(file, reference.start),
      doubt: unreachable("the build or another system header may include it"),
      isGeneral: true,
      weight: 0.7,
    };
}

function headerLackedBy({ base, head, graph }: Context, { file, reference, binding }: Use): string | undefined {
  if (binding.kind === "declared" || reference.receiver || reference.lenient) return undefined;
  const header = lackingIn(head, file)?.get(reference.name);
  if (!header || file.enclosing(reference.start)?.kind === "macro") return undefined;
  const old = graph.twinsOf(file)?.before;
  // A unit that already did without the header gets it by a route that we cannot follow.
  const didWithout = ([name, home]: [string, string]) => home === header && old?.referencesTo(name).length !== 0;
  return old && ![...(lackingIn(base, old) ?? [])].some(didWithout) ? header : undefined;
}

/** The edit that took the header from a unit, or from one of the files that it includes. */
function droppedAt({ base, head, patch }: Context, { path, language }: SourceFile, header: string) {
  const route = [path, ...(base.modules(language).inclusions?.(path) ?? [])];
  const dropper = route.find((each) => patch.fileAtHead(each) && base.file(each)?.referencesTo(header).length);
  const file = dropper === undefined ? undefined : head.file(dropper);
  return file && editAt(file, file.lines.spanOf(patch.fileAtHead(file.path)?.diff.hunks[0]?.headStart ?? 1).start);
}
