/** A name that still resolves, but to a module that is of no use there: it is called, or nothing loads it. */

import type { Use } from "../../graph/schema.js";
import { hasFlag, type Reference } from "../../model/facts.js";
import { type Binding, symbolsOf, viaOf } from "../../semantics/names/binding.js";
import { causeOfLoss, changeTo, unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

const isWholeExport = (binding: Binding): boolean =>
  [...viaOf(binding), ...symbolsOf(binding)].some(({ declaration }) => hasFlag(declaration, "whole-export"));

export function calledModule(context: Context, use: Use): Proposal | undefined {
  const { file, reference, binding, before } = use;
  if (!reference.call || reference.lenient || before?.binding.kind !== "declared") return undefined;
  // `require` gives all the exports of an ES module, and not its default.
  const isNowDefault =
    reference.form?.isRequired &&
    binding.kind === "declared" &&
    isWholeExport(before.binding) &&
    !isWholeExport(binding);
  if (!isNowDefault && (binding.kind !== "module" || !file.language.traits.dynamic)) return undefined;
  // After `module.exports = connect`, the module is that function.
  const homes = binding.kind === "module" ? binding.module.files.flatMap((path) => context.head.file(path) ?? []) : [];
  if (homes.some((home) => isWholeExport({ kind: "declared", symbols: home.declaredIn(0) }))) return undefined;
  return {
    path: file.path,
    span: reference,
    message: `\`${file.lines.slice(reference)}\` is now a module, and is still called`,
    help: "take the function from the module",
    cause: causeOfLoss(context, use, before),
    doubt: unreachable(isNowDefault ? "a build may make the default export the whole module" : undefined),
    weight: 0.9,
  };
}

/** A package has a submodule as a member only once something has imported that. */
export function unloadedModule(context: Context, { file, reference, binding, before }: Use): Proposal | undefined {
  if (binding.kind !== "module" || !reference.receiver || reference.usage || viaOf(binding).length > 0)
    return undefined;
  const change = changeTo(context, viaOf(before?.binding), ["export-dropped"]);
  const isLoaded = ({ usage, name }: Reference) => usage !== undefined && name.split(".").includes(reference.name);
  if (!change || !file.language.traits.dynamic || file.written.some(isLoaded)) return undefined;
  return {
    path: file.path,
    span: reference,
    message: `its package no longer imports \`${reference.name}\``,
    help: "import it here",
    cause: change.cause,
    doubt: unreachable("another module may have imported it first"),
    weight: 0.7,
  };
}
