import { hasFlag, isCallable, isData, type Parameter } from "../model/facts.js";
import type { Graph } from "./graph.js";
import { instanceOfType } from "./hierarchy.js";
import { type Declared, entitiesOf, type Meaning } from "./meaning.js";
import type { Entity } from "./unit.js";

/** One way to call something. */
export interface Signature {
  /** The function, or the type whose constructor is implicit. */
  entity: Entity;
  parameters: readonly Parameter[];
  /** How many leading arguments go to the receiver: 1 for a method called through its type. */
  offset: number;
}

/** Every way to call what a name means. None when any part of that is not known. */
export function signaturesOf(graph: Graph, callee: Meaning): Signature[] {
  if (callee.kind !== "declared") return [];
  const callable = callee.entities.filter(({ kind }) => kind !== "namespace" && kind !== "interface");
  const each = callable.map((entity) => signaturesOfEntity(graph, entity, callee));
  return each.some((signatures) => signatures.length === 0) ? [] : each.flat();
}

function signaturesOfEntity(graph: Graph, entity: Entity, { receiver }: Declared): Signature[] {
  const { declaration } = entity;
  if (entity.kind === "alias") {
    const aliased = graph.values.declaredValue(entity);
    return aliased.kind === "instance" ? constructorsOf(graph, aliased.type) : [];
  }
  if (entity.kind === "class" || entity.kind === "enum") return constructorsOf(graph, entity);
  if (isData(declaration) && !declaration.parameters && !entity.unit.language.traits.dynamic) {
    const held = graph.values.declaredValue(entity);
    return entitiesOf(held).some((each) => isData(each.declaration)) ? [] : signaturesOf(graph, held);
  }
  if (!declaration.parameters || hasFlag(declaration, "property")) return [];
  const passesSelf = isCallable(declaration) && hasFlag(declaration, "takes-self") && receiver?.kind === "declared";
  return [{ entity, parameters: declaration.parameters, offset: Number(passesSelf) }];
}

export function constructorsOf(graph: Graph, type: Entity, seen = new Set<Entity>()): Signature[] {
  if (seen.has(type)) return [];
  seen.add(type);
  const { traits } = type.unit.language;
  const declared = type.members.filter(({ kind }) => kind === "constructor");
  const explicit = declared.map((entity) => ({ entity, parameters: entity.declaration.parameters ?? [], offset: 0 }));
  if (explicit.length > 0 && !traits.overloads) return explicit;
  const implicit = type.declaration.parameters && fieldParameters(graph, type);
  if (implicit) return [...explicit, { entity: type, parameters: implicit, offset: 0 }];
  if (explicit.length > 0 || type.declaration.parameters || !traits.inheritsConstructors) return explicit;
  const { body } = type.declaration;
  if (body !== undefined && type.unit.scope(body).open) return [];
  for (const supertype of graph.hierarchy.supertypes(instanceOfType(type))) {
    if (supertype.kind === "outside" && traits.emptySupertypes.has(supertype.name)) continue;
    if (supertype.kind !== "instance") return [];
    const inherited = constructorsOf(graph, supertype.type, seen);
    if (inherited.length > 0 || !graph.hierarchy.ancestry(supertype.type).isComplete) return inherited;
  }
  return [];
}

/** The parameters of an implicit constructor. A field that a subtype declares again keeps its place. */
function fieldParameters(graph: Graph, type: Entity): readonly Parameter[] | undefined {
  if (!hasFlag(type.declaration, "inherits-parameters")) return type.declaration.parameters;
  const { ancestors, isComplete } = graph.hierarchy.ancestry(type);
  if (!isComplete) return undefined;
  const all = [...ancestors.reverse(), type].flatMap(({ declaration }) => declaration.parameters ?? []);
  return [...new Map(all.map((parameter) => [parameter.name, parameter])).values()];
}
