/** The literals of a type that may no longer be written where they stand, whatever fields they list. */

import type { SymbolChange } from "../../changes/patch.js";
import { type Construction, hasFlag } from "../../model/facts.js";
import { typeBehind } from "../../semantics/names/binding.js";
import { canReach, isOfOtherPackage } from "../../semantics/names/reach.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import type { Context, Proposal } from "../rule.js";

interface Bar {
  type: CodeSymbol;
  message: string;
  holdsFor(file: SourceFile, literal: Construction): boolean;
}

function barOf({ head }: Context, { kind, after }: SymbolChange): Bar | undefined {
  if (kind === "signature" && after && hasFlag(after.declaration, "non-exhaustive"))
    return {
      type: after,
      message: `\`${after.name}\` may now have more fields than it lists`,
      holdsFor: ({ path }, { open, isUpdate }) => (!open || isUpdate === true) && isOfOtherPackage(head, after, path),
    };
  if ((kind !== "added" && kind !== "visibility") || after?.kind !== "field" || !after.owner) return undefined;
  return {
    type: after.owner,
    message: `this takes \`${after.name}\` from another value, and that field is not visible here`,
    holdsFor: ({ path }, { isUpdate }) => isUpdate === true && !canReach(head, after, path),
  };
}

export function* barredLiterals(context: Context): Iterable<Proposal> {
  const { head, patch, graph } = context;
  for (const change of patch.symbols.filter(({ after }) => after?.file.language.traits.sealedModules)) {
    const bar = barOf(context, change);
    for (const file of bar ? graph.files : [])
      for (const literal of file.facts.constructions) {
        if (!bar?.holdsFor(file, literal) || typeBehind(head.types.of(file, literal.scope, literal.of)) !== bar.type)
          continue;
        const help = "build it with a function of its own, or end a pattern in `..`";
        yield { path: file.path, span: literal, message: bar.message, help, cause: change.cause, weight: 0.9 };
      }
  }
}
