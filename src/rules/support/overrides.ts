import { entitiesOf, type Meaning } from "../../graph/meaning.js";
import type { Entity } from "../../graph/unit.js";
import { remember } from "../../model/collections.js";
import { hasFlag, isCallable } from "../../model/facts.js";
import type { CodeContext } from "../rule.js";
import { agreement, type Couple } from "./shapes.js";

/** A method, with what it overrides now and what it overrode in the base. */
export interface Override {
  method: Entity;
  inherited: Meaning;
  parents: readonly Entity[];
  was?: Couple;
  /** The patch added the method. */
  isNew: boolean;
}

const known = new WeakMap<CodeContext, Override[]>();

const isMethod = (entity: Entity) => entity.isMember && entity.kind !== "constructor" && isCallable(entity.declaration);

/** The methods whose own name or whose parent's the patch changed. */
export function affectedOverrides(context: CodeContext): Override[] {
  const { head, patch, uses } = context;
  return remember(known, context, () =>
    uses.units.flatMap((unit) => {
      if (unit.language.traits.interfaces === "implicit") return [];
      const names = uses.namesIn(unit);
      const isAffected = (entity: Entity) =>
        names.has(entity.name) || patch.changesTo(entity).some(({ kind }) => kind !== "edited");
      const methods = unit.entities.filter(
        (entity) => isMethod(entity) && entity.owner?.declaration.supertypes?.length && isAffected(entity),
      );
      return methods.map((method) => {
        const [inherited, old] = [head.hierarchy.inherited(method), patch.predecessorOf(method)];
        return {
          method,
          inherited,
          parents: entitiesOf(inherited).filter(isMethod),
          was: old && coupleInBase(context, old),
          isNew: !old,
        };
      });
    }),
  );
}

function coupleInBase({ base }: CodeContext, own: Entity): Couple | undefined {
  const { overloads, openNamespaces } = own.unit.language.traits;
  const couples = entitiesOf(base.hierarchy.inherited(own))
    .filter(
      (model) =>
        isMethod(model) &&
        !(
          overloads &&
          (hasFlag(model.declaration, "static") || (model.declaration.visibility === "private" && !openNamespaces))
        ),
    )
    .map((model) => ({ own, model }));
  if (couples.every(({ model }) => hasFlag(model.declaration, "non-virtual"))) return undefined;
  const [best] = couples.sort((a, b) => agreement(b) - agreement(a));
  if (!best || !overloads || own.unit.language.traits.overrides === "compatible") return best;
  // Among overloads, a method overrides only the one with its own parameters.
  const count = own.declaration.parameters?.length ?? 0;
  return agreement(best) === count || (agreement(best) >= 0 && hasFlag(own.declaration, "override")) ? best : undefined;
}
