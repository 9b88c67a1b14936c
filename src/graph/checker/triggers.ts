/** Which changes are worth a checker's time. It goes by the facts alone, so a patch that changes no type pays nothing. */

import { withoutSpace } from "../../base/text.js";
import { onlyGainsOptions } from "../../changes/differences.js";
import type { SymbolChange } from "../../changes/patch.js";
import { hasFlag, isCallable, isType } from "../../model/facts.js";
import { ANY_KEY } from "../../model/gaps.js";
import { describe } from "../../model/types.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import type { Trees } from "../schema.js";

export const isCheckable = ({ language, path }: SourceFile): boolean =>
  language.checker !== undefined && language.typing.isEnforced(path);

/** The declaration of the head whose uses a change may have made ill-typed, in a language that has a checker. */
export function retypedBy(trees: Trees, { kind, before, after }: SymbolChange): CodeSymbol | undefined {
  if (!after?.file.language.checker) return undefined;
  if (!isCheckable(after.file)) return before && becameAnotherThing(trees, before, after) ? after : undefined;
  const named = after.kind === "constructor" ? after.owner : after;
  const owner = after.isMember && after.owner && trees.patch.predecessorOf(after.owner) ? after.owner : undefined;
  switch (kind) {
    case "type":
    case "supertypes":
    case "visibility":
      return named;
    case "signature":
      if (after.kind === "import") return handsOnValue(trees, after) ? after : undefined;
      return before && onlyGainsOptions(before, after) ? undefined : named;
    case "added":
      return after.kind === "enum-member" || after.kind === "constructor" || hasFlag(after.declaration, "required")
        ? owner
        : undefined;
    case "edited":
      return before &&
        (before.kind !== after.kind ||
          genericsOf(before) !== genericsOf(after) ||
          takesAnyKey(before) !== takesAnyKey(after) ||
          infersOtherType(trees, before, after))
        ? after
        : undefined;
    default:
      return undefined;
  }
}

/** Where no types are written, only what plainly gives another sort of value is worth a check. */
const becameAnotherThing = (trees: Trees, before: CodeSymbol, after: CodeSymbol): boolean =>
  before.name === after.name &&
  (isCallable(before.declaration) !== isCallable(after.declaration) || infersOtherType(trees, before, after));

/** To export as a type what is only a type takes nothing away. */
const handsOnValue = ({ head }: Trees, { file, declaration }: CodeSymbol): boolean =>
  symbolsOf(head.denote(file, declaration.scope, declaration.value)).some(
    ({ kind }) => kind !== "interface" && kind !== "alias",
  );

const takesAnyKey = ({ file, declaration: { body } }: CodeSymbol): boolean =>
  body !== undefined && file.scope(body).open === ANY_KEY;

/** Its type parameters and the arguments of its supertypes, which no kind of change stands for. */
function genericsOf({ declaration, file }: CodeSymbol): string {
  const rest = file.lines.slice({ start: declaration.end, end: declaration.extent.end });
  return withoutSpace((isType(declaration) ? /^[^{/]*>/ : /^<[^({/]*>/).exec(rest)?.[0] ?? "");
}

/** Whether a declaration with no written type plainly gives something else than it did. */
function infersOtherType({ base, head }: Trees, before: CodeSymbol, after: CodeSymbol): boolean {
  if (after.declaration.typeText !== undefined || isType(after.declaration)) return false;
  const [old, fresh] = [describe(base.types.declared(before)), describe(head.types.declared(after))];
  return old !== fresh && old !== "?" && fresh !== "?";
}
