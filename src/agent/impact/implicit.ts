/** In a language where a type implements an interface by having its methods, the methods that are tied in that way. */

import type { Graph } from "../../graph/graph.js";
import { instanceOfType } from "../../graph/hierarchy.js";
import { entitiesOf } from "../../graph/meaning.js";
import type { Entity, Unit } from "../../graph/unit.js";
import { agreesFully } from "../../rules/support/shapes.js";

function satisfies(graph: Graph, type: Entity, contract: Entity): boolean {
  const duties = [contract, ...graph.hierarchy.ancestry(contract).ancestors].flatMap(({ members }) => members);
  return duties
    .filter(({ kind }) => kind === "method")
    .every((model) => {
      const [own] = entitiesOf(graph.members.ofType(instanceOfType(type), { name: model.name, from: type.unit }));
      return own?.kind === "method" && agreesFully({ own, model });
    });
}

/** For an interface's method, those in `units` that implement it. For any other, those that it implements. */
export function implicitRelatives(graph: Graph, method: Entity, units: readonly Unit[]): Entity[] {
  const holder = method.unit.language.traits.interfaces === "implicit" ? graph.hierarchy.typeOf(method) : undefined;
  if (!holder || method.kind !== "method") return [];
  const isContract = holder.kind === "interface";
  return units
    .flatMap((unit) => unit.named(method.name))
    .filter((other) => {
      const type = other.kind === "method" ? graph.hierarchy.typeOf(other) : undefined;
      if (!type || (type.kind === "interface") === isContract) return false;
      return isContract ? satisfies(graph, type, holder) : satisfies(graph, holder, type);
    });
}
