/** A name still resolves while any of its overloads keeps it, so what a use meant is told by its arguments. */

import type { SymbolChange } from "../../changes/patch.js";
import type { Resolved, Use } from "../../graph/schema.js";
import { hasFlag, isCallable } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { Application } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { chosenAmong, fitOfApplication } from "../../semantics/types/applications.js";
import { changeTo, isStubFile } from "../causes.js";
import type { Context } from "../rule.js";

/** The loss of the definition behind some signatures that are only for type checkers. A call of those raises. */
export function lostDefinition(context: Context, { binding }: Use, before: Resolved): SymbolChange | undefined {
  const isSignature = ({ declaration }: CodeSymbol) => hasFlag(declaration, "typing-only");
  const left = symbolsOf(binding);
  if (left.length === 0 || !left.every(isSignature) || left.some(({ path }) => isStubFile(path))) return undefined;
  const definitions = symbolsOf(before.binding).filter((symbol) => !isSignature(symbol));
  return changeTo(context, definitions, ["renamed", "removed"]);
}

/** The rename of the overload that a use meant, and why it may work all the same. */
export function renamedOverload(
  context: Context,
  { file, reference, binding, isWritten }: Use,
  before: Resolved,
): { change: SymbolChange; doubt?: string } | undefined {
  const { base, head, patch } = context;
  if (!file.language.traits.overloads || isWritten || binding.kind !== "declared") return undefined;
  const renameOf = (symbol: CodeSymbol) =>
    isCallable(symbol.declaration) ? changeTo(context, [symbol], ["renamed"]) : undefined;
  const named = symbolsOf(before.binding);
  if (!named.some(renameOf) || reference.usage === "import") return undefined;
  const chosen = chosenAmong(base, base.types.applications(before.file, before.reference), before.file);
  // An override that kept the old name is reported where it stands.
  const meant = (reference.call ? chosen.map(({ symbol }) => symbol) : named).map(renameOf);
  const renames = meant.filter((each) => each !== undefined);
  const [change] = renames;
  if (!change || renames.some(({ after }) => after?.name !== change.after?.name)) return undefined;
  if (!reference.call) return { change, doubt: "it may mean an overload that kept the name" };
  if (chosen.every((each) => fitOfApplication(each).is === "no")) return undefined;
  const takers = head.types.applications(file, reference).filter((each) => fitOfApplication(each).is !== "no");
  if (takers.length === 0) return { change };
  // The call goes on to what a renamed override overrode.
  const overridden = chosen.flatMap(({ symbol }) => base.hierarchy.overridden(symbol));
  if (takers.some(({ symbol }) => overridden.some((parent) => patch.successorOf(parent) === symbol))) return undefined;
  // A function that the patch wrote to take such a call stands in for the old one.
  const isAsItWas = ({ symbol }: Application) =>
    patch.predecessorOf(symbol) && patch.changesTo(symbol).every(({ kind }) => kind === "edited");
  if (takers.some((each) => fitOfApplication(each).is === "yes" && !isAsItWas(each))) return undefined;
  return { change, doubt: "an overload that kept the name may take these arguments" };
}
