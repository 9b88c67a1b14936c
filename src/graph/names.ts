/** From the declarations that bind a name in one scope to what the name means. */

import { unique } from "../model/collections.js";
import { hasFlag, isCallable, isType, type NameSpace, type Wildcard } from "../model/facts.js";
import type { Graph } from "./graph.js";
import { CIRCULAR, entitiesOf, type Meaning, NOT_KNOWN } from "./meaning.js";
import type { Entity, Unit } from "./unit.js";

export interface Query {
  name: string;
  space?: NameSpace;
  /** The file that asks. */
  from: Unit;
  /** The file whose wildcard is being followed, where a wildcard takes only what its own file may use. */
  importer?: Unit;
  /** The wildcards that this search has been through. They may form cycles. */
  followed?: Set<Wildcard>;
}

function fitsSpace({ declaration, isMember, unit }: Entity, space: NameSpace | undefined): boolean {
  const { kind } = declaration;
  if (kind === "import" || space === undefined) return true;
  // Where macros replace text, one can stand for anything.
  if (kind === "macro") return space === "macro" || (unit.language.family === "c" && !isMember);
  switch (space) {
    case "type":
      return isType(declaration) || kind === "namespace";
    case "value":
      return kind !== "interface" && kind !== "alias" && kind !== "type-parameter";
    case "method":
      return isCallable(declaration);
    case "data":
      return kind !== "method";
    case "macro":
      return false;
  }
}

/** Whether a declaration is what a lookup of its name can find. */
export function bindsName(entity: Entity, space: NameSpace | undefined): boolean {
  if (entity.kind === "extension" || hasFlag(entity.declaration, "out-of-line")) return false;
  // A constructor that has its type's name must not hide the type.
  return !(entity.kind === "constructor" && entity.name === entity.owner?.name) && fitsSpace(entity, space);
}

/** Follows the imports among `entities`. Nothing when none of them gives a thing of the right kind. */
export function follow(graph: Graph, entities: readonly Entity[], space: NameSpace | undefined): Meaning | undefined {
  if (entities.length === 0) return undefined;
  const own = entities.filter(({ kind }) => kind !== "import");
  if (own.length === entities.length) return own.length > 0 ? { kind: "declared", entities } : undefined;
  const imported = entities.flatMap((entity) => (entity.kind === "import" ? (target(graph, entity, space) ?? []) : []));
  // What a file declares beside an outside import of the same name is only the fallback for a missing dependency.
  if (own[0]?.unit.language.id === "python" && imported.some(({ kind }) => kind === "outside")) return NOT_KNOWN;
  const declared = imported.filter((meaning) => meaning.kind === "declared");
  if (own.length + declared.length > 0) {
    const all = unique([...own, ...declared.flatMap(entitiesOf)]);
    return { ...declared[0], kind: "declared", entities: all, via: declared.flatMap(({ via }) => via ?? []) };
  }
  return imported.find(({ kind }) => kind !== "missing") ?? imported[0];
}

function target(graph: Graph, entity: Entity, space: NameSpace | undefined): Meaning | undefined {
  const { unit, declaration } = entity;
  const reference =
    declaration.value?.kind === "reference" ? unit.facts.references[declaration.value.index] : undefined;
  const meaning = reference
    ? graph.resolve(unit, reference)
    : graph.values.named(unit, declaration.scope, declaration.value);
  switch (meaning.kind) {
    case "declared": {
      const entities = meaning.entities.filter((found) => fitsSpace(found, space));
      return entities.length > 0 ? { ...meaning, entities, via: [entity, ...(meaning.via ?? [])] } : undefined;
    }
    case "module":
      return space === "macro" || space === "method"
        ? undefined
        : { ...meaning, via: [entity, ...(meaning.via ?? [])] };
    case "missing":
      return { kind: "missing", open: meaning.open, origin: meaning.origin ?? (reference && { unit, reference }) };
    default:
      return meaning === CIRCULAR ? undefined : meaning;
  }
}
