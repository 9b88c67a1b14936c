import { type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, instanceOf, literal, wordSet } from "../builder.js";
import { enclosingMember } from "../flaws.js";
import { NO_INSTANCE } from "./flaws.js";
import { BOXES } from "./standard-library.js";
import { arrayOf, BOOLEAN, isTypeNode, JavaTypes, packageLength, partsOf, STRING } from "./types.js";

const TRUTH_OPERATORS = wordSet("== != < <= > >= && || !");

type Plain = Extract<Expression, { kind: "external" }>;

/** Its type is in its own text, so no patch elsewhere can change it. */
const isPlain = (value: Expression): value is Plain => value.kind === "external" && !value.arguments;
const isText = (value: Expression) => isPlain(value) && value.name === "String";

/** Reads Java's operators and literals. Calls, statements and declarations are left to the subclasses. */
export abstract class JavaExpressions extends JavaTypes {
  /** The names of the variables and fields met so far, and those that the file imports statically. */
  protected readonly valueNames = new Set<string>();

  protected expression(node: SyntaxNode, target?: Expression): Expression {
    const { out } = this;
    switch (node.type) {
      case "identifier":
        return out.refer(node, { space: "data" });
      case "this":
        if (enclosingMember(out.facts, out.scope)?.flags?.includes("static")) out.refuse(node, NO_INSTANCE);
        return { kind: "self" };
      case "super":
        return { kind: "super" };
      case "field_access":
        return this.fieldAccess(node);
      case "annotation":
      case "marker_annotation":
        this.annotation(node);
        return UNKNOWN;
      case "class_literal": {
        const type = this.type(node.children[0]);
        return external("Class", [isPlain(type) ? external(BOXES.get(type.name) ?? "Void") : type]);
      }
      case "cast_expression":
        return this.cast(node);
      case "array_creation_expression":
        return this.arrayCreation(node);
      case "array_access":
        return out.operate(node, "index", this.visit(node.field("array")), this.visit(node.field("index")));
      case "parenthesized_expression":
      case "condition":
        return node.children.map((child) => this.visit(child, target))[0] ?? UNKNOWN;
      case "ternary_expression": {
        this.condition(node.field("condition"));
        const branches = [node.field("consequence"), node.field("alternative")];
        return this.either(
          node,
          branches.map((branch) => this.visit(branch, target)),
        );
      }
      case "unary_expression":
        return this.unary(node);
      case "update_expression":
        return out.operate(node, node.child("++") ? "++" : "--", this.written(node.children[0]));
      case "binary_expression":
        return this.binary(node);
      case "assignment_expression":
        return this.assignment(node);
      case "string_literal": {
        const quote = node.text.startsWith('"""') ? 3 : 1;
        out.facts.strings.push({ start: node.start + quote, end: Math.max(node.start + quote, node.end - quote) });
        return STRING;
      }
      default: {
        if (isTypeNode(node)) return this.type(node);
        const constant = constantOf(node);
        if (!constant) for (const child of node.children) this.visit(child);
        return constant ?? UNKNOWN;
      }
    }
  }

  /** Records an operation whose result nothing needs. */
  protected demand(at: SyntaxNode | undefined, operator: string, ...operands: Expression[]): void {
    if (at && !operands.every((operand) => isPlain(operand) || operand === UNKNOWN))
      this.out.operate(at, operator, ...operands);
  }

  protected condition(node: SyntaxNode | undefined): void {
    this.demand(node, "condition", this.visit(node));
  }

  /** Reads a value that is put where the type of `target` is expected. */
  protected put(node: SyntaxNode | undefined, target: Expression | undefined): Expression {
    if (node?.type === "array_initializer") {
      const item = itemOf(target);
      const wanted = this.out.operate(node, "items", target ?? UNKNOWN);
      for (const child of node.children) this.put(child, item ?? wanted);
      return target ?? UNKNOWN;
    }
    const value = this.visit(node, target);
    // A literal can be broken by the declaration that holds it. In a table of them, the first speaks for all.
    const isInTable = node?.parent?.type === "array_initializer" && node.parent.children[0] !== node;
    if (node && target && !isInTable) this.out.operate(node, "flow", value, target);
    else this.out.flow(node, value, target);
    return value;
  }

  protected either(at: SyntaxNode, branches: Expression[]): Expression {
    const [first = UNKNOWN] = branches;
    return branches.every((branch) => branch === first) ? first : this.out.operate(at, "either", ...branches);
  }

  private cast(node: SyntaxNode): Expression {
    const [written, operand] = [node.field("type"), node.field("value")];
    // Only a primitive can be cast to before a sign, so `(rate) + 1` is a sum, whatever the grammar makes of it.
    if (written?.type.endsWith("type_identifier") && operand && /^[-+]/.test(operand.text)) {
      this.misreadName(written);
      this.visit(operand);
      return UNKNOWN;
    }
    const types = node.fields("type").map((type) => this.type(type));
    const [type = UNKNOWN] = types.length === 1 ? types : [];
    const value = this.visit(node.field("value"), type);
    if (value.kind === "lambda" || node.field("value")?.type === "method_reference")
      this.out.flow(node.field("value"), value, type);
    else this.demand(node, "cast", value, type);

    return isPlain(type) && BOXES.has(type.name) && value.kind !== "result" ? literal(type.name) : type;
  }

  /** A variable, or a field of one, that the grammar took for a type. */
  private misreadName(node: SyntaxNode): Expression {
    const [holder, name] = node.children;
    return holder && name
      ? this.out.refer(name, { receiver: this.misreadName(holder), space: "data" })
      : this.out.refer(node, { space: "data" });
  }

  private arrayCreation(node: SyntaxNode): Expression {
    const dimensions = node.fields("dimensions");
    const brackets = dimensions.flatMap(({ all }) => all.filter(({ type }) => type === "["));
    const array = brackets.reduce(arrayOf, this.type(node.field("type")));
    for (const size of dimensions.flatMap(({ children }) => children)) this.demand(size, "size", this.visit(size));
    if (node.field("value")) this.put(node.field("value"), array);
    return array;
  }

  private written(node: SyntaxNode | undefined): Expression {
    const target = this.visit(node);
    const reference = this.out.referenceOf(target);
    if (reference) reference.usage = "write";
    this.out.reassignments.assignTo(reference);
    return target;
  }

  private assignment(node: SyntaxNode): Expression {
    const [target, right] = [this.written(node.field("left")), node.field("right")];
    const operator = node.field("operator")?.text ?? "=";
    if (operator === "=") this.put(right, target);
    else this.out.operate(node, operator, target, this.visit(right));
    return target;
  }

  private unary(node: SyntaxNode): Expression {
    const [operator = "", operand] = [node.field("operator")?.text, this.visit(node.field("operand"))];
    if (operator === "-" && isPlain(operand) && operand.literal) return literal(operand.name, `${-operand.literal}`);
    return this.operation(node, operator === "+" ? "-" : operator, operand);
  }

  /** Long chains of `+` lean left, so they are walked without recursion. */
  private binary(node: SyntaxNode): Expression {
    const chain: SyntaxNode[] = [];
    let left: SyntaxNode | undefined = node;
    for (; left?.type === "binary_expression"; left = left.field("left")) chain.push(left);
    return chain.reduceRight(
      (value, each) => this.operation(each, each.field("operator")?.text ?? "", value, this.visit(each.field("right"))),
      this.visit(left),
    );
  }

  private operation(node: SyntaxNode, operator: string, ...operands: Expression[]): Expression {
    if (TRUTH_OPERATORS.has(operator)) {
      this.demand(node, operator, ...operands);
      return BOOLEAN;
    }
    if (operator !== "+" || !operands.some(isText)) return this.out.operate(node, operator, ...operands);
    // Any value can be joined to a text, but a call may give none.
    const [call] = operands.filter(({ kind }) => kind === "result");
    if (call) this.out.operate(node.field(call === operands[0] ? "left" : "right") ?? node, "concatenate", call);
    return STRING;
  }

  private fieldAccess(node: SyntaxNode): Expression {
    const parts = partsOf(node);
    if (parts) {
      // `a.b.C` starts with a package unless `a` is a variable. One lower-case part is left to the scopes.
      const length = packageLength(parts);
      return this.dotted(parts, length > 1 && !this.valueNames.has(parts[0]?.text ?? "") ? length : 0, "data");
    }
    const [object, name] = [node.field("object"), node.field("field")];
    if (name?.type === "this") return instanceOf(this.typeName(object));
    const receiver = this.receiverOf(node);
    return name ? this.out.refer(name, { receiver, space: "data" }) : UNKNOWN;
  }

  /** In `Outer.super.run()` the qualifier is an interface or an enclosing class, and either has the member. */
  protected receiverOf(node: SyntaxNode): Expression | undefined {
    const object = node.field("object");
    if (object?.type !== "super" && node.child("super")) return instanceOf(this.typeName(object));
    return object && this.visit(object);
  }

  private annotation(node: SyntaxNode): void {
    const receiver = instanceOf(this.typeName(node.field("name")));
    const written = node.field("arguments")?.children ?? [];
    const fields = written.map((each) => (each.type === "element_value_pair" && each.field("key")?.text) || "value");
    if (node.text !== "@Override")
      this.out.facts.constructions.push({ ...node.span, scope: this.out.scope, of: receiver, fields });
    for (const argument of written) {
      const key = argument.type === "element_value_pair" ? argument.field("key") : undefined;
      const given = key ? argument.field("value") : argument;
      const items = given?.type === "element_value_array_initializer" ? given.children : given ? [given] : [];
      // A lone value is given to the element `value`, whose name stands nowhere but at the bracket.
      const name = key ?? { text: "value", start: argument.start - 1, end: argument.start };
      const of = this.out.refer(name, { receiver, space: "method", usage: "key" });
      const wanted = this.out.operate(name, items[0] === given ? "item or whole" : "items", { kind: "result", of });
      for (const item of items) this.put(item, wanted);
    }
  }
}

/** Tables of literals are common and large. With their item's type at hand, they need no obligations. */
const itemOf = (array: Expression | undefined) =>
  array?.kind === "external" && array.name === "array" ? array.arguments?.[0] : undefined;

function constantOf({ type, text }: SyntaxNode): Expression | undefined {
  if (type === "true" || type === "false") return BOOLEAN;
  if (type === "null_literal") return external("null");
  if (type === "character_literal") return literal("char", text.length === 3 ? `${text.charCodeAt(1)}` : "");
  if (type.endsWith("point_literal")) return literal(/f$/i.test(text) ? "float" : "double");
  if (!type.endsWith("integer_literal")) return undefined;
  if (/l$/i.test(text)) return literal("long");
  return literal("int", `${Number(text.replaceAll("_", "").replace(/^0(?=\d)/, "0o")) | 0}`);
}
