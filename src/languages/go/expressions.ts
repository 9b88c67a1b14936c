import { type Argument, type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, literal, wordSet } from "../builder.js";
import { readFormat } from "../printf.js";
import { NUMBER_TYPES } from "./standard-library.js";
import { GoTypes, pointerTo } from "./types.js";

const LITERALS: Record<string, string> = {
  int_literal: "int",
  float_literal: "float64",
  imaginary_literal: "complex128",
  rune_literal: "int32",
  iota: "int",
  true: "bool",
  false: "bool",
  nil: "null",
};
/**
 * Builtin functions, which no signature can describe, with their numbers of operands. A call with another number is of
 * a package's own function of that name.
 */
const OPERATORS = new Map(Object.entries({ len: 1, cap: 1, copy: 2, delete: 2, close: 1 }));
const MAY_BE_TYPE = /(_type|identifier|^selector_expression)$/;
const STATEMENTS = wordSet("expression_statement go_statement defer_statement");
const SINGLE_VALUE_USES = wordSet(`selector_expression binary_expression unary_expression index_expression
  slice_expression literal_element type_assertion_expression if_statement range_clause`);

/** Reads Go expressions. Statements and declarations are left to the subclass. */
export abstract class GoExpressions extends GoTypes {
  /** Whether a function being read has declared a name so far, and so hides a builtin. */
  protected abstract isLocal(name: string): boolean;

  protected expression(node: SyntaxNode): Expression {
    switch (node.type) {
      case "identifier":
        return node.text === "_" ? UNKNOWN : this.out.refer(node);
      case "selector_expression": {
        const [receiver, name] = [this.visit(node.field("operand")), node.field("field")];
        return name ? this.out.refer(name, { receiver }) : UNKNOWN;
      }
      case "call_expression":
        return this.call(node);
      case "type_conversion_expression":
        return this.conversion(node);
      case "type_assertion_expression": {
        const [operand, type] = [this.visit(node.field("operand")), this.type(node.field("type"))];
        this.out.operate(node, "assert", operand, type);
        return type;
      }
      case "composite_literal": {
        const type = this.type(node.field("type"));
        const named = type.kind === "instance" ? this.out.referenceOf(type.of) : undefined;
        if (named) named.form = { ...named.form, isInstantiated: true };
        return this.literal(node.field("body"), type, node);
      }
      case "parenthesized_expression":
      case "variadic_argument":
        return this.visit(node.children[0]);
      case "unary_expression": {
        const of = this.visit(node.field("operand"));
        const operator = node.field("operator")?.text ?? "";
        if (operator === "&") return pointerTo(of);
        return isLiteral(of) ? of : this.out.operate(node, operator === "*" ? "dereference" : operator, of);
      }
      case "binary_expression":
        return this.binary(node);
      case "index_expression":
      case "type_instantiation_expression":
        return this.value(node);
      case "slice_expression":
        return this.out.operate(node, "slice", ...node.children.map((part) => this.visit(part)));
      case "interpreted_string_literal":
      case "raw_string_literal":
        this.out.facts.strings.push({ start: node.start + 1, end: Math.max(node.start + 1, node.end - 1) });
        return literal("string");
      default: {
        const type = LITERALS[node.type];
        if (type) return literal(type);
        if (node.type === "type_identifier" || node.type.endsWith("_type")) return this.type(node);
        for (const child of node.children) this.visit(child);
        return UNKNOWN;
      }
    }
  }

  /** Records how many values are taken from an expression, if it is a call. */
  protected takes(node: SyntaxNode | undefined, value: Expression, count: number): void {
    const call = node?.type === "call_expression" && value.kind === "result" && this.out.referenceOf(value.of)?.call;
    if (call && call.end === node.end) call.results = count;
  }

  /** Long chains of `+` lean left, so they are walked without recursion. */
  private binary(node: SyntaxNode): Expression {
    const chain: SyntaxNode[] = [];
    let left: SyntaxNode | undefined = node;
    for (; left?.type === "binary_expression"; left = left.field("left")) chain.push(left);
    return chain.reduceRight((value, each) => {
      const [operator = "", right] = [each.field("operator")?.text, this.visit(each.field("right"))];
      const isPlain = isLiteral(value) && isLiteral(right) && value.name === right.name && !/^[=!<>]=?$/.test(operator);
      return isPlain ? value : this.out.operate(each, operator, value, right);
    }, this.visit(left));
  }

  private call(node: SyntaxNode): Expression {
    const [callee, given] = [node.field("function"), node.field("arguments")?.children ?? []];
    const name = callee?.type === "identifier" && !this.isLocal(callee.text) ? callee.text : "";
    // A package may have a `new` of its own.
    if ((name === "new" && given.length === 1) || name === "make") {
      for (const size of given.slice(1)) this.out.operate(size, "size", this.visit(size));
      if (name === "make") return this.type(given[0]);
      // `new(true)` points at the constant's default type, and we keep constants untyped.
      if (/^(true|false|\w+_literal)$/.test(given[0]?.type ?? "") && given[0]?.type !== "composite_literal")
        return UNKNOWN;
      return pointerTo(MAY_BE_TYPE.test(given[0]?.type ?? "") ? this.type(given[0]) : this.visit(given[0]));
    }
    const isPointerType = callee?.type === "parenthesized_expression" && /^\(\*+(\w+\.)?[A-Z]\w*\)$/.test(callee.text);
    if (
      given.length === 1 &&
      (isPointerType ||
        name === "string" ||
        NUMBER_TYPES.has(name) ||
        (given[0]?.type === "nil" && callee?.text.startsWith("(*")))
    )
      return this.converted(node, this.visit(given[0]), this.type(callee));
    return this.applied(node, callee, given, name);
  }

  /** `builtin` is the callee's name, unless a local hides it. */
  private applied(node: SyntaxNode, callee: SyntaxNode | undefined, given: readonly SyntaxNode[], builtin = "") {
    // `f[T](x)` calls a generic function and `fs[i](x)` an item, and only the callee's declaration tells which.
    const [generic, subscripts] = this.asGeneric(callee);
    const of = this.value(generic ?? callee);
    const typeArguments = [...this.typeArguments(node), ...subscripts.map((each) => this.type(each))];
    const values = given.map((argument) => this.argument(argument));
    if (given.length > 1) for (const [index, { value }] of values.entries()) this.takes(given[index], value, 1);
    if (OPERATORS.get(builtin) === values.length)
      return this.out.operate(node, builtin, ...values.map(({ value }) => value));
    if (builtin === "append" && values[0]) {
      const list = values[0].value;
      const item = this.out.operate(values[0], "append", list);
      for (const { value, spread, ...span } of values.slice(1)) {
        if (spread) this.out.operate(span, "append all", list, value);
        else this.out.flow(span, value, item);
      }
      return list;
    }
    const reference = this.out.referenceOf(of);
    if (reference) {
      if (/(?<![sS]can)f$/.test(reference.name)) readFormat(this.out, values, given);
      const parent = node.parent?.type ?? "";
      const [result, results] = [
        STATEMENTS.has(parent) ? "discarded" : "passed",
        SINGLE_VALUE_USES.has(parent),
      ] as const;
      reference.call ??= {
        ...node.span,
        arguments: values,
        typeArguments: typeArguments.length > 0 ? typeArguments : undefined,
        result,
        results: results ? 1 : undefined,
      };
    } else if (callee?.type === "call_expression")
      this.out.operate(
        node,
        "call",
        of,
        ...values.map(({ value, spread }) => (spread ? external("...", [value]) : value)),
      );
    const result: Expression = { kind: "result", of };
    return generic ? this.out.operate(node, "instantiated", result, of, ...typeArguments) : result;
  }

  /** What is subscripted and with what, where that can be a generic function or type of some package. */
  private asGeneric(callee: SyntaxNode | undefined): [SyntaxNode | undefined, readonly SyntaxNode[]] {
    const [named, subscripts] = subscripted(callee);
    const [, first] = /^(\w+)(\.\w+)?$/.exec(named?.text ?? "") ?? [];
    const isMethod = named?.type !== "identifier" && subscripts.length > 0 && subscripts.every(isPlainlyType);
    return isMethod || (first && !this.isLocal(first)) ? [named, subscripts] : [undefined, []];
  }

  /** The grammar takes some values for types, as in `rows[i][order[i]]`. */
  private value(node: SyntaxNode | undefined): Expression {
    const [named, subscripts] = subscripted(node);
    if (node && named)
      return this.out.operate(node, "index", ...[named, ...subscripts].map((each) => this.value(each)));
    if (node?.type === "pointer_type") return this.out.operate(node, "dereference", this.value(node.children[0]));
    return /^(type_identifier|qualified_type)$/.test(node?.type ?? "") ? this.typeName(node) : this.visit(node);
  }

  private argument(node: SyntaxNode): Argument {
    return {
      ...node.span,
      spread: node.type === "variadic_argument" ? "positional" : undefined,
      value: this.visit(node),
    };
  }

  /** The grammar also reads `f[T](x)`, `*f[T](x)` and `table[key](x)` as conversions. */
  private conversion(node: SyntaxNode): Expression {
    const [type, operand] = [node.field("type"), node.field("operand")];
    if (operand && type?.type === "generic_type") return this.applied(node, type, [operand]);
    const [value, target] = [this.visit(operand), this.type(type)];
    return type?.type === "pointer_type" ? UNKNOWN : this.converted(node, value, target);
  }

  /** A conversion has its type even where it is at fault. */
  private converted(node: SyntaxNode, value: Expression, type: Expression): Expression {
    this.out.operate(node, "convert", value, type);
    return type;
  }

  private literal(body: SyntaxNode | undefined, of: Expression, whole: SyntaxNode): Expression {
    const items = body?.children ?? [];
    const parts = of.kind === "external" ? (of.arguments ?? []) : undefined;
    if (of.kind === "external" && of.name === "pointer") {
      this.literal(body, parts?.[0] ?? UNKNOWN, whole);
      return of;
    }
    const itemAt = (item: SyntaxNode, position: number) =>
      parts ? (parts.at(-1) ?? UNKNOWN) : this.out.operate(item, "item", of, literal("int", `${position}`));
    const fields: string[] = [];
    for (const [position, item] of items.entries()) {
      const [key, value] = item.type === "keyed_element" ? item.children : [undefined, item];
      const name = key?.children[0];
      if (!parts && name?.type === "identifier") {
        fields.push(name.text);
        const field = this.out.refer(name, { receiver: of, usage: "key" });
        this.item(value, value?.children[0]?.type === "literal_value" ? itemAt(item, -1) : field);
      } else {
        this.item(key, (parts?.length === 2 && parts[0]) || UNKNOWN);
        this.item(value, itemAt(item, key ? -1 : position));
      }
    }
    if (!parts) {
      const positional = items.filter(({ type }) => type === "literal_element").length || undefined;
      this.out.facts.constructions.push({
        ...whole.span,
        scope: this.out.scope,
        of,
        fields,
        positional,
        isWhole: true,
      });
    }
    return of;
  }

  private item(element: SyntaxNode | undefined, expected: Expression): void {
    const node = element?.type === "literal_element" ? element.children[0] : element;
    if (node?.type === "literal_value") this.literal(node, expected, node);
    else if (node) this.out.flow(node, this.visit(node), expected);
  }
}

/** The `a` and the `b, c` of `a[b, c]`, in each of the shapes that the grammar gives it. */
function subscripted(node: SyntaxNode | undefined): [SyntaxNode | undefined, readonly SyntaxNode[]] {
  const [named, ...rest] = /^(index_expression|type_instantiation_expression|generic_type)$/.test(node?.type ?? "")
    ? (node?.children ?? [])
    : [];
  return [named, node?.field("type_arguments")?.children.flatMap(({ children }) => children) ?? rest];
}

const isPlainlyType = ({ text }: SyntaxNode): boolean =>
  NUMBER_TYPES.has(text) || /^(string|bool|any|\[\].*)$/.test(text);

const isLiteral = (value: Expression): value is Extract<Expression, { kind: "external" }> =>
  value.kind === "external" && value.literal !== undefined;
