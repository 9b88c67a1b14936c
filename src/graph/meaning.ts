import type { Module } from "../languages/language.js";
import type { Reference } from "../model/facts.js";
import type { Entity, Unit } from "./unit.js";

export interface Declared {
  kind: "declared";
  /** More than one for overloads, or for a name that is bound in several branches. */
  entities: readonly Entity[];
  /** What it was looked up on. */
  receiver?: Meaning;
  /** It was found only in files that this one does not visibly include. */
  distant?: boolean;
}

export interface Missing {
  kind: "missing";
  /** What might supply it all the same, as noun phrases. Empty when the whole scope is known. */
  open: readonly string[];
  /** What it was looked up on. */
  receiver?: Meaning;
  /** The reference that failed, when this one only follows from it by way of an import. */
  origin?: { unit: Unit; reference: Reference };
}

export interface Instance {
  kind: "instance";
  type: Entity;
  arguments: readonly Meaning[];
}

/** What a reference or an expression means in one tree. */
export type Meaning =
  | Declared
  | Missing
  | Instance
  | { kind: "module"; module: Module }
  /** Something that the repository does not declare, or a value of such a type. */
  | { kind: "outside"; name: string; arguments: readonly Meaning[]; isValue?: boolean }
  /** An instance whose members are looked up from its supertypes on. */
  | { kind: "super"; type: Entity }
  | { kind: "unknown" };

export const NOT_KNOWN: Meaning = { kind: "unknown" };

export const outsideName = (name: string): Meaning => ({ kind: "outside", name, arguments: [] });

export const entitiesOf = (meaning: Meaning | undefined): readonly Entity[] =>
  meaning?.kind === "declared" ? meaning.entities : [];
