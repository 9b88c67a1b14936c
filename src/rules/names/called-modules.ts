/** A name that meant a function still resolves, but to a module, which cannot be called. */

import type { Use } from "../../graph/schema.js";
import { hasFlag } from "../../model/facts.js";
import { type Binding, symbolsOf, viaOf } from "../../semantics/names/binding.js";
import { causeOfLoss, unreachable } from "../causes.js";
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
