/** Names that only an unexpanded macro can have declared, and that the patch took out of that macro's hands. */

import { uniqueBy } from "../../base/collections.js";
import type { Language } from "../../languages/language.js";
import type { Offer } from "../../model/facts.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

export function* usesOfLostOffers(context: Context): Iterable<Proposal> {
  const { base, head, patch } = context;
  for (const { basePath, headPath } of patch.files) {
    const before = basePath === undefined ? undefined : base.file(basePath);
    if (!before?.facts.offers) continue;
    const kept = new Set(head.file(headPath ?? "")?.facts.offers?.map(({ name }) => name));
    const lost = before.facts.offers.filter(({ name }) => !kept.has(name));
    for (const offer of uniqueBy(lost, ({ name }) => name)) yield* usesOf(context, before, offer);
  }
}

/** Whether a declaration gave way to a macro call in its file that takes its name. */
export function isLeftToMacro({ head, patch }: Context, { path, name, isMember }: CodeSymbol): boolean {
  const file = isMember ? undefined : head.file(patch.headPathOf(path) ?? "");
  return !!file?.facts.offers?.some(
    (each) => each.name === name && patch.wrote(file.path, file.lines.lineAt(each.start)),
  );
}

/** Whether the template of a macro declares a name, in any file. */
export function isDeclaredByTemplate({ head }: Context, language: Language, name: string): boolean {
  const declaresIt = (file: SourceFile) =>
    file.facts.offers?.some((offer) => offer.name === name && file.enclosing(offer.start)?.kind === "macro");
  return head.filesMentioning(sourcesMentioning(head, language, name), name).some(declaresIt);
}

function* usesOf(context: Context, home: SourceFile, { name, macro, start }: Offer): Iterable<Proposal> {
  const { base, head, patch, graph, budget } = context;
  if (graph.changesNamed(name, home.language).length > 0) return;
  const [own] = home.referencesAt(start);
  const meant = own && base.resolve(home, own);
  if (meant && meant.kind !== "missing") return;
  const paths = budget.filesHolding(name, sourcesMentioning(head, home.language, name), home.path);
  const files = paths.flatMap((path) => head.file(path) ?? []);
  const isOfferedAgain = ({ facts, path, lines }: SourceFile) =>
    facts.offers?.some(
      (each) => each.name === name && (each.macro === macro || patch.wrote(path, lines.lineAt(each.start))),
    );
  const isDeclared = (file: SourceFile) =>
    file.named(name).some(({ isLocal, kind }) => !isLocal && kind !== "import" && kind !== "extension");
  if (files.some((file) => isOfferedAgain(file) || isDeclared(file))) return;
  const summary = `took \`${name}\` from the macro \`${macro}\``;
  for (const file of files) {
    for (const reference of file.referencesTo(name)) {
      const binding = head.resolve(file, reference);
      if (binding.kind !== "missing" || binding.origin || reference.usage === "module") continue;
      if (binding.receiver?.kind === "variable") continue;
      // Another macro may make of it whatever the first did.
      if (file.facts.offers?.some((each) => each.start === reference.start)) continue;
      if (patch.wrote(file.path, file.lines.lineAt(reference.start))) continue;
      yield {
        path: file.path,
        span: reference,
        message: `\`${name}\` is declared nowhere, and the macro \`${macro}\` no longer has it`,
        help: "use what the macro declares now, or remove this",
        cause: { kind: "edited", name, path: home.path, line: home.lines.lineAt(start), tree: "base", summary },
        doubt: unreachable("the macro is not expanded, and may never have declared it"),
        weight: 0.7,
      };
    }
  }
}
