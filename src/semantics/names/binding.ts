import type { Module, ModuleLookup } from "../../languages/language.js";
import type { Reference } from "../../model/facts.js";
import type * as model from "../../model/types.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";

interface Code {
  symbol: CodeSymbol;
  binding: Binding;
}

export type Type = model.Type<Code>;
export type Nominal = model.Nominal<Code>;

export interface Declared {
  kind: "declared";
  /** More than one for overloads, or for a name that is bound in several branches. */
  symbols: readonly CodeSymbol[];
  /** What it was looked up on: a module or type by its name, or the type of a value. */
  receiver?: Binding | Type;
  /** The receiver, seen as the supertype that declares the member. */
  holder?: Nominal;
  /** The overloads that a standard supertype adds. */
  standardOverloads?: readonly CodeSymbol[];
  /** The imports and re-exports on the way, nearest first. */
  via?: readonly CodeSymbol[];
  /** It was found only in files that this one does not visibly include. */
  distant?: boolean;
  /** They are a template and its specialisations, and which of them is meant cannot be told. */
  isAmbiguous?: boolean;
}

export interface Missing {
  kind: "missing";
  /** What might supply it all the same, as noun phrases. Empty when the whole scope is known. */
  open: readonly string[];
  /** What it was looked up on: a module or type by its name, or the type of a value. */
  receiver?: Binding | Type;
  /** The reference that failed, when this one only follows from it by way of an import. */
  origin?: { file: SourceFile; reference: Reference };
}

/** Something that the repository does not declare. */
export interface External {
  kind: "external";
  name: string;
  /** The full name of the module or type that it was read from. */
  qualifier?: string;
  /** It is a member of a value, and may well hold something of ours. */
  isOpaque?: boolean;
  /** A standard type is known to have this member. */
  isListed?: boolean;
  /** The member as a stub declares it. */
  stub?: Declared;
}

/** What a name means in one tree. */
export type Binding =
  Declared | Missing | { kind: "module"; module: Module; via?: readonly CodeSymbol[] } | External | { kind: "unknown" };

/** A reference, resolved in its own tree. */
export interface Resolved {
  file: SourceFile;
  reference: Reference;
  binding: Binding;
}

export const UNDECIDED: Binding = { kind: "unknown" };

export const externalName = (name: string): Binding => ({ kind: "external", name });

export const fullNameOf = ({ name, qualifier }: External): string => (qualifier ? `${qualifier}.${name}` : name);

export const symbolsOf = (binding: Binding | Type | undefined): readonly CodeSymbol[] =>
  binding?.kind === "declared" ? binding.symbols : [];

export const viaOf = (binding: Binding | undefined): readonly CodeSymbol[] =>
  (binding?.kind === "declared" || binding?.kind === "module" ? binding.via : undefined) ?? [];

/** Whether a member was looked up on the name of a type, and not on a value. */
export const isTypeName = (receiver: Binding | Type | undefined): boolean =>
  receiver?.kind === "declared" || receiver?.kind === "external";

/** The type that a member was looked up on, by its name or on a value of it. */
export const typeBehind = (receiver: Binding | Type | undefined): CodeSymbol | undefined =>
  receiver?.kind === "named" || receiver?.kind === "variable" ? receiver.symbol : symbolsOf(receiver)[0];

/** Unknown, or missing from a scope that we cannot see whole. */
export const isUndecided = (binding: Binding): boolean =>
  binding.kind === "unknown" || (binding.kind === "missing" && !binding.origin && binding.open.length > 0);

/** The answer for something that is asked about while it is being worked out. */
export const CIRCULAR: Binding = { kind: "unknown" };

/** What a search through several scopes has passed on its way: what might supply the name, and any broken import. */
export class Gaps {
  private readonly reasons = new Set<string>();
  private origin: Missing["origin"];

  add(reason: string | undefined): void {
    if (reason) this.reasons.add(reason);
  }

  /** Returns a meaning that answers the search. One that does not is noted, and the search goes on. */
  sift(binding: Binding | undefined): Binding | undefined {
    if (binding?.kind !== "missing") return binding;
    for (const reason of binding.open) this.add(reason);
    this.origin ??= binding.origin;
    return undefined;
  }

  missing(): Missing {
    return { kind: "missing", open: [...this.reasons], origin: this.origin };
  }
}

export function bindingOf(lookup: ModuleLookup, name: string): Binding {
  if (lookup.kind === "external") return externalName(name);
  return lookup.kind === "missing" ? { kind: "missing", open: lookup.open ? [lookup.open] : [] } : lookup;
}
