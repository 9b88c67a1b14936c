/** Reads the expressions that bind no name: names, literals, operators and subscripts. */

import { type Call, type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, literal, wordSet } from "../builder.js";
import { judgeAwait } from "../flaws.js";
import { test } from "./conditions.js";
import { countOf, either, joined, keyOf, NONE, operate, type Reader } from "./reader.js";

/** A longer text is no key or member of a `Literal`, and a longer display is a table of data. */
const MAX_CONSTANT = 60;
const MAX_ITEMS = 40;

const OPERAND_OF = wordSet("subscript binary_operator unary_operator list_splat dictionary_splat");
const COROUTINE_MEMBER = /^(send|throw|close|cr_\w+|__\w+__)$/;

export function readExpression(reader: Reader, node: SyntaxNode): Expression {
  switch (node.type) {
    case "identifier":
    case "attribute":
      return use(reader, node);
    case "string":
      return readString(reader, node);
    case "concatenated_string": {
      const [first] = node.children.map((part) => reader.visit(part));
      return first?.kind === "external" ? external(first.name.replace(" constant", "")) : UNKNOWN;
    }
    case "integer":
    case "float":
      if (/j$/i.test(node.text)) return UNKNOWN;
      return node.type === "float" ? external("float") : literal("int constant", node.text);
    case "true":
    case "false":
      return literal("bool constant", node.text);
    case "none":
      return NONE;
    case "await":
      return awaited(reader, node);
    case "parenthesized_expression":
    case "list_splat":
      return reader.visit(node.children[0]);
    case "keyword_argument":
      return reader.visit(node.field("value"));
    case "subscript":
      return subscript(reader, node, "index");
    case "binary_operator":
    case "unary_operator":
      return arithmetic(reader, node);
    case "boolean_operator":
    case "comparison_operator":
    case "not_operator": {
      const before = reader.flow;
      const { value, yes, no } = test(reader, node);
      reader.flow = node.text.includes(":=") ? joined(reader, node, yes, no) : before;
      return value;
    }
    case "conditional_expression":
      return conditional(reader, node);
    case "list":
    case "set":
    case "tuple":
    case "expression_list":
      return display(reader, node);
    case "dictionary":
      return dictionary(reader, node);
    default:
      for (const child of node.children) reader.visit(child);
      return UNKNOWN;
  }
}

/** A reference to a name or an attribute, whatever it was last given. */
export function refer(reader: Reader, node: SyntaxNode): Expression {
  if (node.type === "identifier") return reader.out.refer(node);
  const [receiver, name] = [reader.visit(node.field("object")), node.field("attribute")];
  return name ? reader.out.refer(name, { receiver }) : UNKNOWN;
}

function use(reader: Reader, node: SyntaxNode): Expression {
  const value = refer(reader, node);
  const [reference, held] = [reader.out.referenceOf(value), reader.flow.get(keyOf(node) ?? "")];
  if (!reference) return value;
  if (held && !held.isDeclared) reference.holds = held.value();
  if (held?.call && needsValue(node)) held.call.result = "consumed";
  return value;
}

/** Whether a coroutine in this place would raise. */
function needsValue({ parent, role }: SyntaxNode): boolean {
  if (parent?.type === "attribute") return !COROUTINE_MEMBER.test(parent.field("attribute")?.text ?? "");
  if (parent?.type === "assignment") return role === "right" && /pattern/.test(parent.field("left")?.type ?? "");
  if (parent?.type === "subscript") return role === "value";
  return OPERAND_OF.has(parent?.type ?? "") || (role === "right" && /^for_/.test(parent?.type ?? ""));
}

export function resultUse(call: SyntaxNode): Call["result"] {
  const parent = call.parent?.type ?? "";
  if (parent === "await") return "awaited";
  if (parent === "expression_statement") return "discarded";
  const isTested = call.role === "condition" || /^(assert_statement|comparison_operator|not_operator)$/.test(parent);
  return isTested || needsValue(call) ? "consumed" : "passed";
}

/** An `async def` is typed by what awaiting it gives. That a call lacks its `await` is for `missing-await` to say. */
function awaited(reader: Reader, node: SyntaxNode): Expression {
  judgeAwait(reader.out, node, isAsyncBody);
  const value = reader.visit(node.children[0]);
  return value.kind === "unknown" ? value : reader.out.operate(node, "awaited", value);
}

function readString(reader: Reader, node: SyntaxNode): Expression {
  const { out, source } = reader;
  const [opening, closing] = [node.child("string_start"), node.child("string_end")];
  const span = { start: opening?.end ?? node.start, end: closing?.start ?? node.end };
  const isDocstring = node.parent?.type === "expression_statement" && node.parent.children.length === 1;
  if (isDocstring) out.facts.comments.push(node.span);
  else out.facts.strings.push(span);
  interpolate(reader, node);
  const prefix = opening?.text ?? "";
  if (/t/i.test(prefix)) return UNKNOWN;
  if (/b/i.test(prefix)) return external("bytes");
  const isConstant = !/f/i.test(prefix) && span.end - span.start <= MAX_CONSTANT;
  return isConstant ? literal("str constant", source.slice(span.start, span.end)) : external("str");
}

/** A format may have fields of its own, as in `{price:>{width}}`. */
function interpolate(reader: Reader, node: SyntaxNode): void {
  for (const child of node.children) {
    if (child.role === "expression") reader.visit(child);
    else if (/^(interpolation|format_)/.test(child.type)) interpolate(reader, child);
  }
}

/** `store` gives what may be put there. */
export function subscript(reader: Reader, node: SyntaxNode, operator: "index" | "store"): Expression {
  const of = reader.visit(node.field("value"));
  const indexes = node.fields("subscript");
  const [index = UNKNOWN, ...others] = indexes.map((each) => reader.visit(each));
  if (of.kind === "unknown") return UNKNOWN;
  if (operator === "index") readFieldByKey(reader, node, of);
  // A variable's type forgets the keys that its dictionary was made with.
  const made = operator === "index" && reader.flow.get(keyOf(node.field("value")) ?? "")?.result;
  if (made && indexes[0]?.type === "string") operate(reader, node, "made with", made, index);
  if (!indexes.some(({ type }) => type === "slice"))
    return operate(reader, node, operator, of, others.length > 0 ? UNKNOWN : index);
  const slice = operate(reader, node, "slice", of);
  return operator === "store" ? UNKNOWN : slice;
}

/** `asdict(item)["price"]`, `vars(item)["price"]` and `item._asdict()["price"]` read a field by its name. */
function readFieldByKey({ out }: Reader, node: SyntaxNode, dictionary: Expression): void {
  const maker = dictionary.kind === "result" ? out.referenceOf(dictionary.of) : undefined;
  const key = node.field("subscript")?.child("string_content");
  const given = /^(asdict|vars)$/.test(maker?.name ?? "") ? maker?.call?.arguments : undefined;
  const receiver = maker?.name === "_asdict" ? maker.receiver : given?.length === 1 ? given[0]?.value : undefined;
  if (key && receiver && /^[a-z]\w*$/i.test(key.text)) out.refer(key, { receiver });
}

function arithmetic(reader: Reader, node: SyntaxNode): Expression {
  const operator = node.field("operator")?.type ?? "";
  if (node.type === "binary_operator")
    return operate(reader, node, operator, reader.visit(node.field("left")), reader.visit(node.field("right")));
  const argument = node.field("argument");
  const value = reader.visit(argument);
  if (argument?.type === "integer" && operator === "-") return countOf(-Number(argument.text));
  return value.kind === "external" ? value : operate(reader, node, "sign", value);
}

function conditional(reader: Reader, node: SyntaxNode): Expression {
  const [chosen, condition, otherwise] = node.children.filter(({ type }) => type !== "line_continuation");
  const before = reader.flow;
  const { yes, no } = test(reader, condition);
  reader.flow = yes;
  const first = reader.visit(chosen);
  reader.flow = no;
  const second = reader.visit(otherwise);
  reader.flow = condition?.text.includes(":=") ? joined(reader, node, yes, no) : before;
  return either(reader, node, [first, second]);
}

/** The type of the items of a display. Constants of one kind need no operation. */
function itemOf(reader: Reader, node: SyntaxNode, values: readonly Expression[]): Expression {
  const [first] = values;
  const isPlain = (value: Expression) =>
    value.kind === "external" && first?.kind === "external" && value.name === first.name && !value.arguments;
  if (first?.kind === "external" && values.every(isPlain)) return external(first.name.replace(" constant", ""));
  return values.length > MAX_ITEMS ? UNKNOWN : either(reader, node, values);
}

function display(reader: Reader, node: SyntaxNode): Expression {
  const items = node.children.filter(({ type }) => type !== "line_continuation");
  const values = items.map((item) => reader.visit(item));
  if (node.type === "list" || node.type === "set") return external(node.type, [itemOf(reader, node, values)]);
  const isCounted = values.length > 0 && values.length <= MAX_ITEMS && !items.some(({ text }) => text.startsWith("*"));
  return isCounted ? external("tuple", values) : external("Tuple", [itemOf(reader, node, values)]);
}

/** One whose keys are all in sight is a `record` of them and their values in turn, which a `TypedDict` can take. */
function dictionary(reader: Reader, node: SyntaxNode): Expression {
  const entries = node.children.map((entry) =>
    entry.type === "pair"
      ? ([reader.visit(entry.field("key")), reader.visit(entry.field("value"))] as const)
      : ([reader.visit(entry), UNKNOWN] as const),
  );
  const isNamed = entries.every(([key]) => key.kind === "external" && key.name === "str constant");
  if (isNamed && entries.length > 0 && entries.length <= MAX_ITEMS) return external("record", entries.flat());
  const [keys, values] = [entries.map(([key]) => key), entries.map(([, value]) => value)];
  return external("dict", [itemOf(reader, node, keys), itemOf(reader, node, values)]);
}

/** A generator expression that awaits is asynchronous by itself. */
const isAsyncBody = (node: SyntaxNode): boolean | undefined =>
  node.type === "function_definition"
    ? node.child("async") !== undefined
    : node.type === "generator_expression" || undefined;
