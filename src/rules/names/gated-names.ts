/** A declaration that the patch left out of some builds, and the uses that those builds still compile. */

import { isNewlyGated } from "../../changes/differences.js";
import { editAt } from "../../changes/symbols.js";
import type { Use } from "../../graph/schema.js";
import { hasFlag } from "../../model/facts.js";
import { symbolsOf, viaOf } from "../../semantics/names/binding.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";
import { isSpared } from "./c-conditions.js";

export function gatedName(context: Context, use: Use): Proposal | undefined {
  const { file, reference, binding, before } = use;
  if (!before || reference.lenient || reference.usage === "module") return undefined;
  const { gated, cause } = gatedDeclaration(context, use) ?? gatedImport(context, use, before.file) ?? {};
  // A wildcard, a macro or another `impl` may give the other builds their own.
  const mayHaveStandIn = ({ file, name, declaration: { scope } }: CodeSymbol) =>
    file.named(name, scope).length > 1 ||
    symbolsOf(binding).length > 1 ||
    file.wildcardsIn(scope).some(({ isConditional }) => isConditional);
  if (!gated || !cause || mayHaveStandIn(gated)) return undefined;
  const { isAlwaysBuilt } = context.head.modules(file.language);
  const isExposed = file.language.traits.preprocessor
    ? isSpared(file, reference.start, gated)
    : isAlwaysBuilt?.(file.path, reference.start, gated.path);
  if (!isExposed) return undefined;
  return {
    path: file.path,
    span: reference,
    message: `\`${reference.name}\` is now left out of some builds, and this is not`,
    help: `put this under the same condition as ${gated.path}:${gated.line}`,
    cause,
    doubt: unproven(
      hasFlag(gated.declaration, "for-tests") ? undefined : "every build that is made may meet the condition",
    ),
    weight: 0.8,
  };
}

function gatedDeclaration({ patch }: Context, { binding }: Use) {
  const { after, cause } =
    [...viaOf(binding), ...symbolsOf(binding)]
      .flatMap((symbol) => patch.changesTo(symbol))
      .find(({ kind, before, after }) => kind === "visibility" && before && after && isNewlyGated(before, after)) ?? {};
  return after && cause && { gated: after, cause };
}

/** An import that no other file uses is no change of the patch's. */
function gatedImport({ head }: Context, { file, reference }: Use, old: SourceFile) {
  const importsIn = (source: SourceFile) => source.named(reference.name);
  const [[was, ...others], [gated]] = [importsIn(old), importsIn(file)];
  if (reference.receiver || reference.usage || gated?.kind !== "import" || !was || others.length > 0) return undefined;
  const isInSight = file.scopesFrom(reference.scope).includes(gated.declaration.scope);
  // The other builds may have the name from the prelude, as when one without `std` imports `Vec`.
  const mayHaveOther =
    head.modules(file.language).global(reference.name, file.path) ||
    file.wildcardsIn(gated.declaration.scope).length > 0;
  return isInSight && !mayHaveOther && isNewlyGated(was, gated)
    ? { gated, cause: editAt(file, gated.declaration.start) }
    : undefined;
}
