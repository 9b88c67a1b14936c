/** Members that a function which we do not read derives from the keys that it is given, as a schema's are. */

import { uniqueBy } from "../../base/collections.js";
import { mentions } from "../../base/text.js";
import type { Expression, GivenKey, Reference } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

export function* usesOfLostKeys(context: Context): Iterable<Proposal> {
  const { base, head, patch } = context;
  for (const { basePath, headPath } of patch.files) {
    const before = basePath === undefined ? undefined : base.file(basePath);
    const after = before?.facts.givenKeys && head.file(headPath ?? "");
    if (!before?.facts.givenKeys || !after) continue;
    // It may have moved to another holder, which the first one now takes in.
    const kept = new Set(after.facts.givenKeys?.map(({ name }) => name));
    const lost = before.facts.givenKeys.filter(({ name, holder }) => !kept.has(name) && after.named(holder).length > 0);
    for (const key of uniqueBy(lost, ({ name }) => name)) yield* usesOf(context, before, after, key);
  }
}

function* usesOf(context: Context, before: SourceFile, home: SourceFile, key: GivenKey): Iterable<Proposal> {
  const { head, patch, graph, budget } = context;
  const { name, holder, start } = key;
  if (graph.changesNamed(name, home.language).length > 0) return;
  const bearers = home.declaredIn(0).filter(({ text }) => mentions(text, holder));
  const isNear = (path: string) =>
    patch.fileAtHead(path) || bearers.some((bearer) => mentions(head.tree.text(path) ?? "", bearer.name));
  const paths = sourcesMentioning(head, home.language, name).filter(isNear);
  const files = budget.filesHolding(name, paths, home.path).flatMap((path) => head.file(path) ?? []);
  const isGiven = (file: SourceFile) =>
    file.facts.givenKeys?.some((each) => each.name === name) || file.named(name).some(({ isMember }) => isMember);
  if (files.some(isGiven)) return;
  const summary = `took the key \`${name}\` from \`${holder}\``;
  for (const file of files) {
    for (const reference of file.referencesTo(name)) {
      const isStale = reference.receiver && !patch.wrote(file.path, file.lines.lineAt(reference.start));
      if (!isStale || head.resolve(file, reference).kind === "declared" || !comesFrom(head, file, reference, bearers))
        continue;
      yield {
        path: file.path,
        span: reference,
        message: `\`${holder}\` is no longer given the key \`${name}\``,
        help: "use the key that it has now, or remove this",
        cause: { kind: "edited", name, path: before.path, line: before.lines.lineAt(start), tree: "base", summary },
        doubt: unreachable(`what \`${holder}\` makes of its keys is not read`),
        isGeneral: true,
        weight: 0.7,
      };
    }
  }
}

/** Whether the value that a member is read from is made from one of some declarations, or has one as its type. */
function comesFrom(head: Resolver, file: SourceFile, reference: Reference, bearers: readonly CodeSymbol[]): boolean {
  const met = new Set<Expression>();
  const leadsThere = (expression: Expression | undefined): boolean => {
    if (!expression || met.has(expression)) return false;
    met.add(expression);
    if ("of" in expression) return leadsThere(expression.of);
    if (expression.kind === "declaration") return leadsThere(file.facts.declarations[expression.index]?.value);
    const name = expression.kind === "reference" ? file.facts.references[expression.index] : undefined;
    if (!name) return false;
    const leadsOn = (symbol: CodeSymbol) => symbol.file === file && leadsThere(symbol.declaration.value);
    const symbols = symbolsOf(head.resolve(file, name));
    return symbols.some((symbol) => bearers.includes(symbol) || leadsOn(symbol)) || leadsThere(name.receiver);
  };
  return leadsThere(reference.receiver);
}
