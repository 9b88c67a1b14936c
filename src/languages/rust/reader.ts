import { type Expression, type Form, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, type FactsBuilder, type Name } from "../builder.js";

/** What the parts of the extractor share while they walk one file. */
export interface Reader {
  readonly out: FactsBuilder;
  readonly source: string;
  /** The declarations of the inline modules around the current place, outermost first. */
  readonly modules: number[];
  /** The declarations of the type parameters in force, outermost first. */
  readonly generics: number[];
  /** How many macro calls enclose the current place. */
  macroDepth: number;
  /** Whether an `unsafe` block or function encloses it, or a macro that may. */
  isUnsafe: boolean;
  /** The locals whose type the first assignment to them settles, by their declarations. */
  readonly openLocals: Map<number, SyntaxNode>;
  /** What `self` is, and the type that the `impl` around it is for. */
  receiver: Expression;
  implemented: Expression | undefined;
  /** What `return` and `?` must give, where that is written. */
  result: Expression | undefined;
  /** Reads any item, statement or expression, and returns its value, which must fit `target` if there is one. */
  visit(node: SyntaxNode | undefined, target?: Expression): Expression;
  /** Reads the items and statements of a block in the current scope, and returns the value of the block. */
  readSequence(node: SyntaxNode, target?: Expression): Expression;
}

export const BOOL = external("bool");
export const UNIT = external("tuple");
export const NEVER = external("never");
/** A type that is taken from its use. */
export const FREE = external("_");

export function asUnsafe<T>(reader: Reader, read: () => T): T {
  const outer = reader.isUnsafe;
  reader.isUnsafe = true;
  const value = read();
  reader.isUnsafe = outer;
  return value;
}

/** Notes how the reference that an expression is, if it is one, was written. */
export function inForm({ out }: Reader, expression: Expression, form: Form | undefined): Expression {
  const reference = out.referenceOf(expression);
  if (reference && form) reference.form = form;
  return expression;
}

/** A reference, which is mutable if `node` says `mut`. */
export const borrowing = (node: SyntaxNode, to: Expression): Expression =>
  external(node.child("mutable_specifier") ? "&mut" : "&", [to]);

export function readString({ out }: Reader, { text, start }: SyntaxNode): Expression {
  out.facts.strings.push({ start: start + text.indexOf('"') + 1, end: start + text.lastIndexOf('"') });
  if (text.startsWith("c")) return UNKNOWN;
  return external("&", [text.startsWith("b") ? external("array", [external("u8")]) : external("str")]);
}

/** A name without the `r#` that lets a keyword be one. */
export const plainName = ({ text, start, end }: Name): Name =>
  text.startsWith("r#") ? { text: text.slice(2), start: start + 2, end } : { text, start, end };

export const isCapitalised = (name: string): boolean => /^_*\p{Lu}/u.test(name);

/** The named children of a list, without the attributes between them. */
export const entriesOf = (list: SyntaxNode | undefined): SyntaxNode[] =>
  list?.children.filter(({ type }) => !type.endsWith("attribute_item")) ?? [];
