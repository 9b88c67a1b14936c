import type { Module } from "../languages/language.js";
import type { Reference } from "../model/facts.js";
import type { Entity, Unit } from "./unit.js";

export interface Declared {
  kind: "declared";
  /** More than one for overloads, or for a name that is bound in several branches. */
  entities: readonly Entity[];
  /** What it was looked up on. */
  receiver?: Meaning;
  /** The receiver, seen as the supertype that declares the member. */
  holder?: Instance;
  /** The imports and re-exports on the way, nearest first. */
  via?: readonly Entity[];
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

/** Something that the repository does not declare. */
export interface Outside {
  kind: "outside";
  name: string;
  arguments: readonly Meaning[];
  /** It is a value of the type `name`. */
  isValue?: boolean;
  /** It is a member of an outside value, and may well hold something of ours. */
  isOpaque?: boolean;
}

/** What a reference or an expression means in one tree. */
export type Meaning =
  | Declared
  | Missing
  | Instance
  | { kind: "module"; module: Module; via?: readonly Entity[] }
  | Outside
  /** An instance whose members are looked up from its supertypes on. */
  | { kind: "super"; type: Entity }
  | { kind: "unknown" };

export const NOT_KNOWN: Meaning = { kind: "unknown" };

export const outsideName = (name: string): Meaning => ({ kind: "outside", name, arguments: [] });

export const entitiesOf = (meaning: Meaning | undefined): readonly Entity[] =>
  meaning?.kind === "declared" ? meaning.entities : [];

/** The answer for something that is asked about while it is being worked out. */
export const CIRCULAR: Meaning = { kind: "unknown" };

/** What a search through several scopes has passed on its way: what might supply the name, and any broken import. */
export class Gaps {
  private readonly reasons = new Set<string>();
  private origin: Missing["origin"];

  add(reason: string | undefined): void {
    if (reason) this.reasons.add(reason);
  }

  /** Returns a meaning that answers the search. One that does not is noted, and the search goes on. */
  sift(meaning: Meaning | undefined): Meaning | undefined {
    if (meaning?.kind !== "missing") return meaning;
    for (const reason of meaning.open) this.add(reason);
    this.origin ??= meaning.origin;
    return undefined;
  }

  missing(): Missing {
    return { kind: "missing", open: [...this.reasons], origin: this.origin };
  }
}
