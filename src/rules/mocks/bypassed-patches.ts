/**
 * A patch replaces a name in one module, so it catches only the code that looks the name up there. Code that moved, or
 * that now imports the name for itself, gets the real thing, though the patched name still resolves.
 */

import { groupBy, unique } from "../../base/collections.js";
import { stemOf } from "../../base/paths.js";
import { mentions } from "../../base/text.js";
import { editAt } from "../../changes/symbols.js";
import { roleOf } from "../../config/roles.js";
import type { Resolved } from "../../graph/schema.js";
import { type Reference, receiverOf } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { SourceFile } from "../../semantics/source-file.js";
import type { Context, Proposal } from "../rule.js";
import type { Misfit } from "./changed-calls.js";
import { patchingsOf } from "./patchings.js";

/** The file of the module in which a call looks its callee up. */
function lookedUpIn(resolver: Resolver, file: SourceFile, reference: Reference): string | undefined {
  if (!reference.call || reference.scope === 0) return undefined;
  if (!reference.receiver) return file.named(reference.name, 0).length > 0 ? file.path : undefined;
  const holder = reference.receiver.kind === "reference" ? receiverOf(file.facts, reference) : undefined;
  const binding = holder && resolver.resolve(file, holder);
  return binding?.kind === "module" ? binding.module.files[0] : undefined;
}

const isPatchable = ({ language, path }: SourceFile): boolean =>
  language.traits.patchesModules === true && roleOf(path, true) === "code";

export function* bypassedPatches(context: Context): Iterable<Misfit & Pick<Proposal, "cause">> {
  const { base, head, patch, graph } = context;
  const written = graph.uses.filter(({ file, isWritten }) => isWritten && isPatchable(file));
  const writtenCalls = groupBy(
    written.filter(({ file, reference }) => lookedUpIn(head, file, reference)),
    ({ reference }) => reference.name,
  );
  for (const { basePath = "", headPath = "" } of writtenCalls.size > 0 ? patch.files : []) {
    const [old, fresh] = [base.file(basePath), head.file(headPath)];
    if (!old || !fresh || !isPatchable(fresh)) continue;
    for (const name of unique(old.written.map((each) => each.name))) {
      const heirs = writtenCalls.get(name) ?? [];
      const heir = heirs.find(({ file }) => file === fresh) ?? heirs[0];
      if (!heir) continue;
      const homesIn = (resolver: Resolver, file: SourceFile) =>
        file.referencesTo(name).flatMap((each) => lookedUpIn(resolver, file, each) ?? []);
      const kept = [...homesIn(head, fresh), lookedUpIn(head, heir.file, heir.reference)];
      const lost = homesIn(base, old).find((home) => !kept.includes(patch.headPathOf(home)));
      if (lost !== undefined) yield* patchesOn(context, lost, fresh, heir);
    }
  }
}

function patchesOn(context: Context, home: string, user: SourceFile, { file: heir, reference }: Resolved) {
  const { name } = reference;
  const now = lookedUpIn(context.head, heir, reference);
  return patchingsOf(context, name, user).flatMap(({ file, call, holder, targets }) => {
    const module = holder.kind === "name" && holder.binding.kind === "module" ? holder.binding.module : undefined;
    const isKnowing = context.patch.wrote(file.path, file.lines.lineAt(call.start));
    const isOfUser = mentions(file.lines.text, stemOf(user.path));
    const isSameThing = symbolsOf(context.head.resolve(heir, reference))[0] === targets[0];
    if (!module?.files.includes(home) || isKnowing || !isOfUser || !isSameThing) return [];
    return {
      path: file.path,
      span: call,
      message: `this replaces \`${name}\` in ${home}, and ${heir.path} now looks it up in ${now}`,
      help: `replace it in ${now}`,
      cause: editAt(heir, reference.start),
    };
  });
}
