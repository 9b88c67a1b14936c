import type { Span } from "../base/text.js";
import type { Declaration, Expression, FileFacts, Flag, Flaw, Reference, Scope } from "../model/facts.js";
import { damageIn } from "../syntax/damage.js";
import type { Syntax } from "../syntax/syntax.js";
import { Reassignments } from "./reassignments.js";

/** A syntax node is one. */
export interface Name extends Span {
  text: string;
}

export type DeclarationDetails = Partial<Omit<Declaration, "name" | keyof Span>> & Pick<Declaration, "kind">;
export type ReferenceDetails = Partial<Omit<Reference, "name" | keyof Span>>;

/** Has every field of a fact, set or not. V8 reads objects of one shape much faster. */
type Shaped<T> = { [K in keyof Required<T>]: T[K] };

/** Collects the facts of one file while a language walks its syntax, and keeps track of the current scope. */
export class FactsBuilder {
  readonly facts: FileFacts;
  readonly reassignments = new Reassignments();
  scope = 0;

  /** Facts that are not read from a syntax tree have no root. */
  constructor({ root, comments, errors }: Omit<Syntax, "root"> & Partial<Syntax>, length: number) {
    this.facts = {
      scopes: [{ kind: "file", parent: -1, owner: undefined, start: 0, end: length, open: undefined }],
      declarations: [],
      references: [],
      wildcards: [],
      constructions: [],
      obligations: [],
      strings: [],
      comments,
      errors,
      damage: root ? damageIn(root, errors) : errors,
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
    const { extent, flags } = details;
    const declaration: Shaped<Declaration> = {
      name: text,
      kind: details.kind,
      start,
      end,
      scope: details.scope ?? this.scope,
      body: details.body,
      extent: { start: extent?.start ?? start, end: extent?.end ?? end },
      flags: flags?.length ? flags : undefined,
      form: details.form,
      visibility: details.visibility,
      visibleFrom: details.visibleFrom,
      parameters: details.parameters,
      value: details.value,
      typeText: details.typeText,
      inferredFrom: details.inferredFrom,
      templateFields: details.templateFields,
      results: details.results,
      initialises: details.initialises,
      specialises: details.specialises,
      supertypes: details.supertypes,
      permits: details.permits,
      throws: details.throws,
    };
    return this.facts.declarations.push(declaration) - 1;
  }

  refer({ text, start, end }: Name, details?: ReferenceDetails): Expression {
    const reference: Shaped<Reference> = {
      name: text,
      start,
      end,
      scope: details?.scope ?? this.scope,
      receiver: details?.receiver,
      space: details?.space,
      usage: details?.usage,
      lenient: details?.lenient,
      holds: undefined,
      expanded: undefined,
      templateArguments: details?.templateArguments,
      form: details?.form,
      call: details?.call,
    };
    return { kind: "reference", index: this.facts.references.push(reference) - 1 };
  }

  /** Records that a macro which is not expanded may declare a word. */
  offer({ text, start, end }: Name, macro: string): void {
    this.facts.offers ??= [];
    this.facts.offers.push({ name: text, start, end, macro });
  }

  giveKey({ text, start, end }: Name, holder: string): void {
    this.facts.givenKeys ??= [];
    this.facts.givenKeys.push({ name: text, start, end, holder });
  }

  refuse({ start, end }: Span, reason: Omit<Flaw, keyof Span>): void {
    this.facts.flaws ??= [];
    this.facts.flaws.push({ ...reason, start, end });
  }

  mayThrow({ start }: Span): void {
    this.facts.throwsAt ??= [];
    this.facts.throwsAt.push(start);
  }

  handle({ start, end }: Span, of: Expression, caughtAt?: Span): void {
    this.facts.handlers ??= [];
    this.facts.handlers.push({ start, end, scope: this.scope, of, caughtAt });
  }

  /** Runs `read`, and marks each name that it reads as standing where only a constant may. */
  asConstant<T>(read: () => T): T {
    const first = this.facts.references.length;
    const result = read();
    for (const reference of this.facts.references.slice(first))
      reference.form = { ...reference.form, isConstant: true };
    return result;
  }

  /** Records an operation, and returns what it gives. */
  operate({ start, end }: Span, operator: string, ...operands: Expression[]): Expression {
    return {
      kind: "operation",
      index: this.facts.obligations.push({ start, end, scope: this.scope, operator, operands }) - 1,
    };
  }

  /** Records that a value is put where a type is expected, other than as an argument. */
  flow(at: Span | undefined, value: Expression, target: Expression | undefined): void {
    // Tables of plain literals are common and large, and nothing outside their own line can break them.
    if (at && target && !(isSelfContained(value) && isSelfContained(target))) this.operate(at, "flow", value, target);
  }

  /** Runs `visit` in a new scope, which is the body of the declaration `owner` if one is given. */
  within<T>(kind: Scope["kind"], { start, end }: Span, owner: number | undefined, visit: () => T): T {
    const parent = this.scope;
    this.scope = this.facts.scopes.push({ kind, parent, owner, start, end, open: undefined }) - 1;
    if (owner !== undefined) this.declarationAt(owner).body = this.scope;
    const result = visit();
    this.scope = parent;
    return result;
  }

  finish(): FileFacts {
    for (const flaw of this.reassignments.flawsIn(this.facts)) this.refuse(flaw, flaw);
    for (const spans of [this.facts.comments, this.facts.strings]) spans.sort((a, b) => a.start - b.start);
    return this.facts;
  }
}

const isSelfContained = (value: Expression): boolean =>
  value.kind === "unknown" || (value.kind === "external" && !value.arguments);

/** The flags whose condition holds. */
export function flagsWhere(conditions: Partial<Record<Flag, unknown>>): Flag[] {
  const flags: Flag[] = [];
  for (const flag in conditions) if (conditions[flag as Flag]) flags.push(flag as Flag);
  return flags;
}

export const instanceOf = (of: Expression, typeArguments?: Expression[]): Expression =>
  typeArguments?.length ? { kind: "instance", of, arguments: typeArguments } : { kind: "instance", of };

export const external = (name: string, typeArguments?: Expression[]): Expression =>
  typeArguments?.length ? { kind: "external", name, arguments: typeArguments } : { kind: "external", name };

/** The length counts only where it is written as a number. */
export function sizedArray(item: Expression, length = ""): Expression {
  const size = /^\d[\d_]*$/.test(length) ? Number(length.replaceAll("_", "")) : undefined;
  return { kind: "external", name: "array", arguments: [item], length: size };
}

export const literal = (name: string, text = ""): Expression => ({ kind: "external", name, literal: text });

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
