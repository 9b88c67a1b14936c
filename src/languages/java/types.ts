import { withoutSpace } from "../../base/text.js";
import { type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, type FactsBuilder, instanceOf, literal, type Name, wordSet } from "../builder.js";

const PRIMITIVES = wordSet("integral_type floating_point_type boolean_type void_type");

export const STRING = external("String");
export const BOOLEAN = external("boolean");

export const isAnnotation = ({ type }: SyntaxNode): boolean => type.endsWith("annotation");
export const isTypeNode = ({ type }: SyntaxNode): boolean => type.endsWith("_type") || type.endsWith("type_identifier");
export const arrayOf = (item: Expression): Expression => external("array", [item]);
const isCapitalised = ({ text }: Name): boolean => /^[\p{Lu}$]/u.test(text);

/** Without annotations and qualifiers, which differ between files that mean the same type. */
export function typeTextOf(node: SyntaxNode | undefined): string {
  if (!node || isAnnotation(node)) return "";
  if (node.type === "scoped_type_identifier") return node.children.at(-1)?.text ?? "";
  return node.all.length === 0 ? withoutSpace(node.text) : node.all.map(typeTextOf).join("");
}

/** The parts of a dotted name. Nothing for any other node. */
export function partsOf(node: SyntaxNode | undefined): SyntaxNode[] | undefined {
  if (node?.type === "identifier" || node?.type === "type_identifier") return [node];
  if (!node || !/^(scoped_(type_)?identifier|field_access)$/.test(node.type)) return undefined;
  const [first, ...others] = node.children.filter((child) => !isAnnotation(child));
  const leading = others.every(({ type }) => type.endsWith("identifier")) ? partsOf(first) : undefined;
  return leading && [...leading, ...others];
}

/** How many leading parts of a dotted name are a package, going by the convention that only types are capitalised. */
export const packageLength = (parts: Name[]): number => parts.findIndex(isCapitalised);

/** Reads Java types, dotted names and annotations. */
export abstract class JavaTypes {
  constructor(protected readonly out: FactsBuilder) {}

  /** Reads any node, and returns what it evaluates to. A lambda in it takes its type from `target`. */
  abstract visit(node: SyntaxNode | undefined, target?: Expression): Expression;

  /** A value of the type. */
  protected type(node: SyntaxNode | undefined): Expression {
    if (!node || node.text === "var") return UNKNOWN;
    if (PRIMITIVES.has(node.type)) return external(node.text);
    switch (node.type) {
      case "array_type":
        for (const annotation of node.field("dimensions")?.children ?? []) this.visit(annotation);
        return withDimensions(this.type(node.field("element")), node.field("dimensions"));
      case "annotated_type":
      case "wildcard": {
        const values = node.children.map((child) => (isTypeNode(child) ? this.type(child) : this.visit(child)));
        const of = node.children.some(isTypeNode) ? (values.at(-1) ?? UNKNOWN) : undefined;
        if (node.type === "annotated_type" || !of) return of ?? external("any");
        return { kind: "variance", of, variance: node.child("super") ? "in" : "out" };
      }
      default:
        return instanceOf(this.typeName(node), this.typeArguments(node));
    }
  }

  protected typeName(node: SyntaxNode | undefined): Expression {
    if (!node) return UNKNOWN;
    if (node.type === "generic_type") {
      const name = this.typeName(node.children[0]);
      const [reference, typeArguments] = [this.out.referenceOf(name), node.child("type_arguments")?.children.length];
      if (reference && typeArguments) reference.form = { typeArguments };
      return name;
    }
    const parts = partsOf(node);
    if (parts) return this.dotted(parts, Math.max(0, packageLength(parts)), "type");
    const [first, last] = [node.children[0], node.children.at(-1)];
    if (node.type === "scoped_type_identifier" && last) {
      return this.out.refer(last, { receiver: this.typeName(first), space: "type" });
    }
    for (const child of node.children) this.visit(child);
    return UNKNOWN;
  }

  protected typeArguments(node: SyntaxNode | undefined): Expression[] {
    return (node?.child("type_arguments")?.children ?? []).map((argument) => this.type(argument));
  }

  /** A dotted name whose first `length` parts are a package. */
  protected dotted(parts: Name[], length: number, space: "type" | "data"): Expression {
    let receiver = length > 0 ? this.packageName(parts.slice(0, length)) : undefined;
    for (const part of parts.slice(length)) receiver = this.out.refer(part, { receiver, space });
    return receiver ?? UNKNOWN;
  }

  protected packageName(parts: Name[]): Expression {
    const [first, last] = [parts[0], parts.at(-1)];
    if (!first || !last) return UNKNOWN;
    const text = parts.map((part) => part.text).join(".");
    return this.out.refer({ text, start: first.start, end: last.end }, { usage: "module" });
  }

  protected typeParameters(node: SyntaxNode): void {
    for (const parameter of node.child("type_parameters")?.children ?? []) {
      const name = parameter.child("type_identifier");
      const supertypes = (parameter.child("type_bound")?.children ?? []).map((bound) => this.type(bound));
      if (name) this.out.declare(name, { kind: "type-parameter", supertypes, visibility: "file" });
    }
  }
}

export function withDimensions(item: Expression, dimensions: SyntaxNode | undefined): Expression {
  return (dimensions?.all ?? []).reduce((value, { type }) => (type === "[" ? arrayOf(value) : value), item);
}

/** What a final variable holds. If that may be a constant, it can be assigned to a smaller type than its own. */
export function asConstant(type: Expression, value: Expression): Expression {
  const isSmall = type.kind === "external" && /^(byte|short|char|int)$/.test(type.name);
  if (!isSmall || value.kind === "result" || value.kind === "unknown") return type;
  return instanceOf(literal(type.name, value.kind === "external" ? value.literal : ""));
}
