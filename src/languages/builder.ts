import type { Declaration, Expression, FileFacts, Flag, Reference, Scope } from "../model/facts.js";
import type { Span } from "../model/text.js";
import type { Syntax } from "./syntax.js";

/** A syntax node is one. */
export interface Name extends Span {
  text: string;
}

export type DeclarationDetails = Partial<Declaration> & Pick<Declaration, "kind">;

/** Collects the facts of one file while a language walks its syntax, and keeps track of the current scope. */
export class FactsBuilder {
  readonly facts: FileFacts;
  scope = 0;

  constructor({ comments, errors }: Syntax, length: number) {
    this.facts = {
      scopes: [{ kind: "file", parent: -1, start: 0, end: length }],
      declarations: [],
      references: [],
      wildcards: [],
      constructions: [],
      assignments: [],
      strings: [],
      comments,
      errors,
    };
  }

  scopeAt(index: number = this.scope): Scope {
    const scope = this.facts.scopes[index];
    if (!scope) throw new Error(`There is no scope ${index}.`);
    return scope;
  }

  declarationAt(index: number): Declaration {
    const declaration = this.facts.declarations[index];
    if (!declaration) throw new Error(`There is no declaration ${index}.`);
    return declaration;
  }

  /** The reference that an expression ends in, to which a call or usage can then be attached. */
  referenceOf(expression: Expression): Reference | undefined {
    return expression.kind === "reference" ? this.facts.references[expression.index] : undefined;
  }

  /** Declares a name, by default in the current scope, and returns its index. */
  declare({ text, start, end }: Name, details: DeclarationDetails): number {
    const extent = { start: details.extent?.start ?? start, end: details.extent?.end ?? end };
    const flags = details.flags?.length ? details.flags : undefined;
    return this.facts.declarations.push({ name: text, start, end, scope: this.scope, ...details, extent, flags }) - 1;
  }

  refer({ text, start, end }: Name, details?: Partial<Reference>): Expression {
    const index = this.facts.references.push({ name: text, start, end, scope: this.scope, ...details }) - 1;
    return { kind: "reference", index };
  }

  /** Runs `visit` in a new scope, which is the body of the declaration `owner` if one is given. */
  within<T>(kind: Scope["kind"], { start, end }: Span, owner: number | undefined, visit: () => T): T {
    const parent = this.scope;
    this.scope = this.facts.scopes.push({ kind, parent, owner, start, end }) - 1;
    if (owner !== undefined) this.declarationAt(owner).body = this.scope;
    const result = visit();
    this.scope = parent;
    return result;
  }

  finish(): FileFacts {
    for (const spans of [this.facts.comments, this.facts.strings]) spans.sort((a, b) => a.start - b.start);
    return this.facts;
  }
}

/** The flags whose condition holds. */
export function flagsWhere(conditions: Partial<Record<Flag, unknown>>): Flag[] {
  return (Object.keys(conditions) as Flag[]).filter((flag) => conditions[flag]);
}

export const instanceOf = (of: Expression, typeArguments?: Expression[]): Expression =>
  typeArguments?.length ? { kind: "instance", of, arguments: typeArguments } : { kind: "instance", of };

export const outside = (name: string, typeArguments?: Expression[]): Expression =>
  typeArguments?.length ? { kind: "outside", name, arguments: typeArguments } : { kind: "outside", name };

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
