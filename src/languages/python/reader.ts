import { type Span, withoutSpace } from "../../base/text.js";
import { type Expression, type Reference, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, type FactsBuilder, literal } from "../builder.js";
import type { Flow, Held } from "./flow.js";
import type { TypeVariables } from "./type-variables.js";

/** What the parts of the extractor share while they walk one file. */
export interface Reader {
  readonly out: FactsBuilder;
  readonly source: string;
  readonly isStub: boolean;
  readonly variables: TypeVariables;
  /** The names that some function declares `global` or `nonlocal`, so that any call may rebind them. */
  readonly volatile: ReadonlySet<string>;
  /** The functions, classes and imports of the file, which hide any builtin of their name. */
  readonly ownNames: Set<string>;
  /** For each imported name, what it is called where it comes from: `functools.partial`. */
  readonly origins: Map<string, string>;
  /** The `TypedDict` classes that have been read. */
  readonly dictionaries: Set<string>;
  /** The receivers of the methods being read, outermost first. */
  readonly receivers: Receiver[];
  frame: Frame;
  flow: Flow;
  /** Whether the code at hand is expected to fail, or is ready for that. */
  expectsFailure: boolean;
  /** Reads any node, and returns what it evaluates to. */
  visit(node: SyntaxNode | undefined): Expression;
}

/** The module, class or function whose body is being read. */
export interface Frame {
  /** The annotation of each name that has one. */
  annotations: Map<string, Expression>;
  /** The latest declaration of each variable that is in no loop. */
  outsideLoops: Map<string, Expression>;
  /** The names that `global` and `nonlocal` bind further out, and in which scope. */
  outerNames: Map<string, number | undefined>;
  /** The bare names that stand left of an operator such as `+=`. */
  updated: Reference[];
  /** What `return` and `yield` must give, where that is written. */
  result?: Expression;
  item?: Expression;
  returned: Expression[];
  yielded: Expression[];
  /** For each loop around the current place, the ways out of it by `break`. */
  breaks: Flow[][];
  holder?: ClassBody;
}

export interface ClassBody {
  scope: number;
  name: string;
  isEnum: boolean;
  /** It lists its fields, as a record or the model of an ORM or a validator does. */
  listsFields: boolean;
  /** The declaration that gives each field its type: one with an annotation, or else the first that is not `None`. */
  fields: Map<string, Expression>;
}

/** The first parameter of a method. */
export interface Receiver {
  name: string;
  of: ClassBody;
  isClass: boolean;
  /** What the flow knows of it until its name is bound again. */
  held: Held | undefined;
  /** In a class that lists its fields, to assign to one only writes it. As a declaration, it would outlive the field. */
  onlyWrites: boolean;
}

export const NONE = external("null");
export const BOOL = external("bool");

export const countOf = (count: number): Expression => literal("int constant", String(count));

export const newFrame = (details: Partial<Frame> = {}): Frame => ({
  annotations: new Map(),
  outsideLoops: new Map(),
  outerNames: new Map(),
  updated: [],
  returned: [],
  yielded: [],
  breaks: [],
  ...details,
});

/** Reads a body that runs by itself, and so knows nothing of the assignments and tests around it. */
export function inFrame(reader: Reader, frame: Frame, flow: Flow, read: () => void): void {
  const outer = { frame: reader.frame, flow: reader.flow };
  Object.assign(reader, { frame, flow });
  read();
  Object.assign(reader, outer);
}

/** An operation that would raise on an operand of the wrong type. One whose operands can never be typed is not kept. */
export function operate(reader: Reader, at: Span, operator: string, ...operands: Expression[]): Expression {
  const isIdle = reader.expectsFailure || operands.every(({ kind }) => kind === "unknown");
  return isIdle ? UNKNOWN : reader.out.operate(at, operator, ...operands);
}

/** A value that is any one of some. */
export function either({ out }: Reader, at: Span, values: readonly Expression[]): Expression {
  const [first = UNKNOWN] = values;
  if (values.some(({ kind }) => kind === "unknown")) return UNKNOWN;
  return values.length > 1 ? out.operate(at, "either", ...values) : first;
}

export const joined = (reader: Reader, at: Span, first: Flow, ...others: Flow[]): Flow =>
  others.reduce((sum, flow) => sum.join(flow, (a, b) => either(reader, at, [a, b])), first);

/** The name or path of attributes under which the flow knows an expression. */
export function keyOf(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === "identifier") return node.text;
  const owner = node?.type === "attribute" ? keyOf(node.field("object")) : undefined;
  return owner && `${owner}.${node?.field("attribute")?.text}`;
}

/** The last part of a name, so that `typing.Optional` and `Optional` are one. */
export const lastNameOf = (node: SyntaxNode | undefined): string => (node?.field("attribute") ?? node)?.text ?? "";

export const typeTextOf = (node: SyntaxNode | undefined): string | undefined =>
  node && withoutSpace(node.text).replace(/["']/g, "");
