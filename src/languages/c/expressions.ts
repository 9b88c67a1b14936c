import { type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { literal, wordSet } from "../builder.js";
import { CCalls, isLiteral } from "./calls.js";
import { isReference } from "./declarators.js";
import { looksLikeMacro } from "./tokens.js";
import { pointerTo } from "./types.js";
import { numberLiteral } from "./typing/numbers.js";

const COMPARISONS = wordSet("== != < <= > >=");
const CONNECTIVES = wordSet("&& || and or");
const TRUTH = literal("bool");

/** Reads expressions. Declarations and statements are left to the subclasses. */
export abstract class CExpressions extends CCalls {
  protected expression(node: SyntaxNode): Expression {
    switch (node.type) {
      case "identifier":
      case "type_identifier":
      case "namespace_identifier":
      case "qualified_identifier":
      case "template_function":
      case "template_type":
        return this.name(node);
      case "this":
        return pointerTo({ kind: "self" });
      case "field_expression": {
        const [of, arrow] = [this.visit(node.field("argument")), node.child("->")];
        return this.member(node.field("field"), arrow ? this.reach(arrow, "->", of) : of);
      }
      case "call_expression":
        return this.call(node);
      case "new_expression": {
        const [written, sizes] = [this.type(node.field("type")), node.field("declarator")];
        // A mask hides the stars before the size.
        const value = sizes && this.source.textBefore(sizes.start) === "*" ? UNKNOWN : written;
        for (const part of [node.field("placement"), sizes]) this.visit(part);
        this.construct(sizes && node.field("arguments") ? UNKNOWN : value, node, node.field("arguments"));
        return sizes?.child("new_declarator") ? UNKNOWN : pointerTo(value);
      }
      case "delete_expression":
        this.operate(node, "delete", ...this.operands(node));
        return UNKNOWN;
      case "comma_expression":
        return this.operate(node, ",", ...this.operands(node));
      case "parenthesized_expression":
      case "condition_clause":
      case "subscript_argument_list":
        return this.operands(node).at(-1) ?? UNKNOWN;
      case "pointer_expression": {
        const of = this.visit(node.field("argument"));
        return node.child("&") ? pointerTo(of) : this.reach(node, "dereference", of);
      }
      case "subscript_expression": {
        const [of = UNKNOWN, index = UNKNOWN] = this.operands(node);
        return this.reach(node, "[]", of, index);
      }
      case "unary_expression":
      case "update_expression":
        return this.unary(node, node.field("operator")?.text ?? "", node.field("argument"));
      case "binary_expression":
        return this.binary(node);
      case "conditional_expression": {
        const [test, ...branches] = this.operands(node);
        this.condition(node.field("condition"), test ?? UNKNOWN);
        const [first = UNKNOWN, second] = branches;
        if (!second) return UNKNOWN;
        return areAlikeLiterals(first, second) ? computed(first) : this.operate(node, "?:", first, second);
      }
      case "cast_expression":
        return this.cast(node);
      case "compound_literal_expression": {
        const value = this.type(node.field("type"));
        if (node.child("(")) this.initialise(node.field("value"), value);
        else this.construct(value, node, node.field("value"));
        return value;
      }
      case "assignment_expression":
        return this.assignment(node);
      case "initializer_list":
        return this.initialise(node, UNKNOWN);
      case "type_descriptor":
        return this.type(node);
      case "statement_identifier":
        this.seen.add(node.start);
        return UNKNOWN;
      default:
        for (const child of node.children) this.visit(child);
        return this.constant(node);
    }
  }

  private operands({ children }: SyntaxNode): Expression[] {
    return children.map((child) => this.visit(child));
  }

  /** An operation that leads into a value, which stays the thing that a member is read from. */
  private reach(at: SyntaxNode, operator: string, of: Expression, ...others: Expression[]): Expression {
    if (operator === "->" && of.kind === "external" && of.name === "pointer" && of.arguments?.[0]?.kind === "self")
      return of.arguments[0];
    const operation = this.operate(at, operator, of, ...others);
    return operation.kind === "operation" ? { kind: "operation", index: operation.index, of } : operation;
  }

  private constant({ type, text, start, end }: SyntaxNode): Expression {
    const { code, isCpp } = this.source;
    switch (type) {
      case "number_literal":
        // A mask puts a zero in place of what the grammar cannot read.
        return text === "0" && code.textAt(code.indexAt(start)) !== text ? UNKNOWN : numberLiteral(text);
      case "char_literal":
        return literal(isCpp && text.startsWith("'") ? "char" : "int", text === "'\\0'" ? "0" : "");
      case "string_literal":
      case "raw_string_literal":
      case "concatenated_string": {
        const hasSuffix = isCpp && code.tokens[code.indexAt(end)]?.kind === "word";
        return /^R?"/.test(text) && !hasSuffix ? literal("text") : UNKNOWN;
      }
      case "true":
      case "false":
        return literal(text === type ? "bool" : "int", type === "false" ? "0" : "");
      case "null":
        return isCpp && text === "NULL" ? literal("number", "0") : literal("null");
      case "sizeof_expression":
      case "alignof_expression":
        return literal("size_t");
      default:
        return UNKNOWN;
    }
  }

  protected condition(node: SyntaxNode | undefined, value: Expression): void {
    if (node) this.operate(node, "condition", value);
  }

  private noteWrite(at: SyntaxNode, target: Expression): void {
    const reference = this.out.referenceOf(target);
    if (reference) reference.usage = "write";
    else this.operate(at, "change", target);
    this.out.reassignments.assignTo(reference);
  }

  private unary(node: SyntaxNode, operator: string, argument: SyntaxNode | undefined): Expression {
    const of = this.visit(argument);
    if (node.type === "update_expression") this.noteWrite(node, of);
    if (operator !== "!" && operator !== "not") return isLiteral(of) ? computed(of) : this.operate(node, operator, of);
    this.operate(node, "!", of);
    return TRUTH;
  }

  private binary(node: SyntaxNode): Expression {
    const [left, mark, right] = [node.field("left"), node.field("operator"), node.field("right")];
    const [a, b] = [this.visit(left), this.visit(right)];
    if (!mark) return UNKNOWN;
    // A mask leaves only the star of `.*` and `->*`.
    if (mark.text === "*" && /^(\.|->)$/.test(this.source.textBefore(mark.start))) return UNKNOWN;
    if (mark.text === "<<" && this.source.isCpp && isArgumentOfMacro(node)) return UNKNOWN;
    // `(Handle) &place` looks like an operation too.
    if (
      /^[*&]$/.test(mark.text) &&
      left?.type === "parenthesized_expression" &&
      left.children[0]?.type === "identifier"
    )
      return UNKNOWN;
    if (CONNECTIVES.has(mark.text)) {
      this.condition(left, a);
      this.condition(right, b);
      return TRUTH;
    }
    // The operator is where a compiler points, and a long expression has many on as many lines.
    const result = this.operate({ start: mark.start, end: node.end }, mark.text, a, b);
    if (COMPARISONS.has(mark.text)) return TRUTH;
    return areAlikeLiterals(a, b) ? computed(a) : result;
  }

  private assignment(node: SyntaxNode): Expression {
    const target = this.visit(node.field("left"));
    const [operator = "=", right] = [node.field("operator")?.text, node.field("right")];
    this.noteWrite(node, target);
    if (operator === "=") this.initialise(right, target, "assignee");
    else this.operate(node, operator, target, this.visit(right));
    return target;
  }

  private cast(node: SyntaxNode): Expression {
    const [written, operand] = [node.field("type"), node.field("value")];
    const type = this.type(written);
    // `(a) - b` and `(a) & b` look like casts too.
    const isAmbiguous = written?.children.length === 1 && written.field("type")?.type === "type_identifier";
    if (isAmbiguous && operand && /^[-+*&](?![-+])/.test(operand.text)) {
      this.visit(operand.field("argument") ?? operand);
      return this.operate(node, "either cast", type);
    }
    const value = this.visit(operand);
    const isDiscarded = type.kind === "external" && type.name === "void";
    if (!isDiscarded && !isLiteral(value) && !isReference(written)) this.operate(node, "cast", value, type);
    return type;
  }
}

/** A logging macro puts a stream in front of `name << count`. */
function isArgumentOfMacro(operation: SyntaxNode): boolean {
  let list = operation.parent;
  while (list?.type === "binary_expression") list = list.parent;
  return list?.type === "argument_list" && looksLikeMacro(list.parent?.field("function")?.text ?? "");
}

const areAlikeLiterals = (a: Expression, b: Expression): boolean =>
  a.kind === "external" && b.kind === "external" && isLiteral(a) && isLiteral(b) && a.name === b.name;

const computed = (value: Expression): Expression => (value.kind === "external" ? literal(value.name) : value);
