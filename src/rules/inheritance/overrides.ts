import { remember } from "../../base/collections.js";
import { hasFlag, isCallable } from "../../model/facts.js";
import { type Binding, symbolsOf } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import type { Context } from "../rule.js";
import { agreement, type Couple, takesSameTypes } from "./shapes.js";

/** A method, with what it overrides now and what it overrode in the base. */
export interface Override {
  method: CodeSymbol;
  inherited: Binding;
  parents: readonly CodeSymbol[];
  was?: Couple;
  /** The patch added the method. */
  isNew: boolean;
}

const known = new WeakMap<Context, Override[]>();

/** A trait's associated types and constants are implemented as its methods are. */
const isAssociated = ({ kind, file }: CodeSymbol) =>
  (kind === "alias" || kind === "constant") && file.language.traits.importsTraits === true;

const isMethod = (symbol: CodeSymbol) =>
  symbol.isMember && symbol.kind !== "constructor" && (isCallable(symbol.declaration) || isAssociated(symbol));

/** The methods whose own name or whose parent's the patch changed. */
export function affectedOverrides(context: Context): Override[] {
  const { head, patch, graph } = context;
  return remember(known, context, () =>
    graph.files.flatMap((file) => {
      if (file.language.traits.interfaces === "implicit") return [];
      const names = graph.namesIn(file);
      const isAffected = (symbol: CodeSymbol) =>
        names.has(symbol.name) || patch.changesTo(symbol).some(({ kind }) => kind !== "edited");
      const methods = file.symbols.filter(
        (symbol) => isMethod(symbol) && symbol.owner?.declaration.supertypes?.length && isAffected(symbol),
      );
      return methods.flatMap((method) => {
        const [inherited, old] = [head.hierarchy.inherited(method), patch.predecessorOf(method)];
        const was = old && coupleInBase(context, old);
        // The stubs of standard traits leave these out.
        if (isAssociated(method) && !was) return [];
        return { method, inherited, parents: symbolsOf(inherited).filter(isMethod), was, isNew: !old };
      });
    }),
  );
}

function coupleInBase({ base }: Context, own: CodeSymbol): Couple | undefined {
  const { overloads, overridesPrivate } = own.file.language.traits;
  const couples = symbolsOf(base.hierarchy.inherited(own))
    .filter(
      (model) =>
        isMethod(model) &&
        !(
          overloads &&
          (hasFlag(model.declaration, "static") || (model.declaration.visibility === "private" && !overridesPrivate))
        ),
    )
    .map((model) => ({ own, model }));
  if (couples.every(({ model }) => hasFlag(model.declaration, "non-virtual"))) return undefined;
  const [best] = couples.sort((a, b) => agreement(b) - agreement(a));
  if (!best || !overloads || own.file.language.traits.overrides === "compatible") return best;
  // Among overloads, a method overrides only the one with its own parameters.
  const exact = couples.find((couple) => takesSameTypes(base, couple));
  return exact ?? (agreement(best) >= 0 && hasFlag(own.declaration, "override") ? best : undefined);
}
