import { type Declaration, type Expression, hasFlag, isCallable, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, instanceOf } from "../builder.js";
import { enclosingMember, judgeAwait } from "../flaws.js";
import { readCall, readClosure } from "./calls.js";
import { settleLocal } from "./control.js";
import { BOOL, borrowing, entriesOf, FREE, plainName, type Reader, readString, UNIT } from "./reader.js";
import { ANY_FLOAT, ANY_INTEGER } from "./shapes.js";
import { namesType, readPath, readType, typeArguments } from "./types.js";

/** In a hexadecimal number, `f32` is three digits. */
const SUFFIX = /[ui](\d+|size)$|(?<!^0x.*)f(32|64)$/;

const NO_SELF = { message: "this function takes no `self`", help: "take `self` again, or do without it" };

const lacksSelf = (around: Declaration | undefined): boolean =>
  around !== undefined && isCallable(around) && !hasFlag(around, "takes-self") && !hasFlag(around, "wrapped");

function isAsyncBody(node: SyntaxNode): boolean | undefined {
  if (node.type === "function_item") return node.child("function_modifiers")?.child("async") !== undefined;
  return /^(async_block|gen_block|closure_expression|ERROR)$/.test(node.type) || undefined;
}

export function readExpression(reader: Reader, node: SyntaxNode): Expression {
  const { out } = reader;
  switch (node.type) {
    case "self":
      if (reader.macroDepth === 0 && lacksSelf(enclosingMember(out.facts, out.scope))) out.refuse(node, NO_SELF);
      return reader.receiver;
    case "identifier":
    case "scoped_identifier":
      return node.text === "_" ? FREE : readPath(reader, node, "value");
    case "type_identifier":
    case "scoped_type_identifier":
    case "generic_type":
      return readType(reader, node);
    case "generic_function":
      typeArguments(reader, node);
      return reader.visit(node.field("function"));
    case "field_expression":
      return readField(reader, node);
    case "call_expression":
      return readCall(reader, node);
    case "struct_expression":
      return readStructLiteral(reader, node);
    case "closure_expression":
      return readClosure(reader, node);
    case "string_literal":
    case "raw_string_literal":
      return readString(reader, node);
    case "integer_literal":
    case "float_literal":
      return external(SUFFIX.exec(node.text)?.[0] ?? (node.type === "float_literal" ? ANY_FLOAT : ANY_INTEGER));
    case "negative_literal":
      return reader.visit(node.children[0]);
    case "boolean_literal":
      return BOOL;
    case "char_literal":
      return external(node.text.startsWith("b") ? "u8" : "char");
    case "unit_expression":
      return UNIT;
    case "try_expression":
      return readTry(reader, node);
    case "await_expression":
      if (reader.macroDepth === 0) judgeAwait(out, node, isAsyncBody);
      return out.operate(node.child("await") ?? node, "await", reader.visit(node.children[0]));
    case "reference_expression":
      return node.child("raw")
        ? external("pointer", [reader.visit(node.field("value"))])
        : borrowing(node, reader.visit(node.field("value")));
    case "type_cast_expression":
      return out.operate(node, "as", reader.visit(node.field("value")), readType(reader, node.field("type")));
    case "index_expression":
      return out.operate(node, "index", ...node.children.map((part) => reader.visit(part)));
    case "unary_expression":
      return out.operate(node, `unary ${node.all[0]?.type}`, reader.visit(node.children[0]));
    case "binary_expression":
    case "compound_assignment_expr":
      return readBinary(reader, node);
    case "assignment_expression":
      return readAssignment(reader, node);
    case "range_expression":
      return readRange(reader, node);
    case "tuple_expression":
    case "array_expression": {
      const values = entriesOf(node).map((item) => reader.visit(item));
      return node.type === "tuple_expression" ? external("tuple", values) : external("array", [values[0] ?? FREE]);
    }
    case "lifetime":
    case "label":
    case "visibility_modifier":
      return UNKNOWN;
    default:
      for (const child of node.children) reader.visit(child);
      return UNKNOWN;
  }
}

function readField(reader: Reader, node: SyntaxNode): Expression {
  const [name, receiver] = [node.field("field"), reader.visit(node.field("value"))];
  if (!name || name.text.includes("$")) return UNKNOWN;
  if (name.type !== "integer_literal") return reader.out.refer(plainName(name), { receiver, space: "data" });
  // No name leads from `self.0` to its declaration, so the `impl`'s own mention of the type does.
  const named = receiver === reader.receiver && reader.implemented ? [reader.implemented] : [];
  return {
    kind: "parameter",
    of: reader.out.operate(name, "positional", receiver, ...named),
    position: Number(name.text),
  };
}

function readTry(reader: Reader, node: SyntaxNode): Expression {
  const { out, result } = reader;
  const [mark, value] = [node.child("?") ?? node, reader.visit(node.children[0])];
  if (result && result.kind !== "unknown")
    out.flow(mark, out.operate(mark, "failure", value), out.operate(mark, "own error", result));
  return out.operate(mark, "?", value, result ? out.operate(mark, "carrier", result) : FREE);
}

function readBinary(reader: Reader, node: SyntaxNode): Expression {
  const [left, right, operator] = [node.field("left"), node.field("right"), node.field("operator")];
  if (operator?.type === "&&" || operator?.type === "||") {
    for (const side of [left, right]) reader.visit(side, BOOL);
    return BOOL;
  }
  const operands = [reader.visit(left), reader.visit(right)] as const;
  if (!operator) return UNKNOWN;
  const value = reader.out.operate({ start: operator.start, end: node.end }, operator.type, ...operands);
  if (node.type === "binary_expression") return value;
  noteWrite(reader, left, operands[0]);
  if (!/<<|>>/.test(operator.type)) settleLocal(reader, left, operands[1]);
  return UNIT;
}

function noteWrite({ out }: Reader, place: SyntaxNode | undefined, value: Expression): void {
  const reference = out.referenceOf(value);
  if (place?.type === "identifier") out.reassignments.assignTo(reference);
  else if (place?.type === "field_expression" && reference) reference.usage = "write";
}

function readAssignment(reader: Reader, node: SyntaxNode): Expression {
  const [left, right] = [node.field("left"), node.field("right")];
  const place = reader.visit(left);
  noteWrite(reader, left, place);
  const isOpen = left?.type === "identifier" && reader.openLocals.size > 0;
  const value = reader.visit(right, isOpen ? undefined : place);
  if (isOpen) {
    reader.out.flow(right, value, place);
    settleLocal(reader, left, value);
  }
  return UNIT;
}

function readRange(reader: Reader, node: SyntaxNode): Expression {
  const bounds = node.children.map((bound) => reader.visit(bound));
  const [first, last = first] = bounds;
  if (!first || !last) return external("RangeFull");
  // The grammar ends `start..(end)` at its dots, and takes the rest for a call.
  const side = bounds.length > 1 || reader.source[node.end] === "(" ? "" : node.all[0]?.isNamed ? "From" : "To";
  const isInclusive = node.child("..=") || node.text.startsWith("..=");
  return reader.out.operate(node, `Range${side}${isInclusive ? "Inclusive" : ""}`, first, last);
}

function readStructLiteral(reader: Reader, node: SyntaxNode): Expression {
  const { out } = reader;
  const [name, entries] = [node.field("name"), entriesOf(node.field("body"))];
  const type = readPath(reader, name);
  const of = instanceOf(type);
  const fields = entries.flatMap((entry) => {
    const isShorthand = entry.type === "shorthand_field_initializer";
    const key = isShorthand ? entry.child("identifier") : entry.field("field");
    const field = key && !/^[\d$]/.test(key.text) ? plainName(key) : undefined;
    const target = field && out.refer(field, { receiver: of, space: "data", usage: "key" });
    reader.visit(isShorthand ? key : (entry.field("value") ?? entry), target);
    return field?.text ?? [];
  });
  const open = fields.length < entries.length || (reader.macroDepth > 0 && /\$\s*\(/.test(node.text));
  const isUpdate = entries.at(-1)?.type === "base_field_initializer" || undefined;
  out.facts.constructions.push({ ...node.span, scope: out.scope, of, fields, open, isUpdate });
  const owner = out.referenceOf(type)?.receiver;
  const path = name?.field("path");
  // After `Self::` comes a variant, or an associated type.
  const isAssociated = ({ kind, name: own }: Declaration) => kind === "alias" && own === name?.field("name")?.text;
  const endsSearch = (each: Declaration) => each.kind === "extension" || isAssociated(each);
  if (path?.text === "Self" && out.facts.declarations.findLast(endsSearch)?.kind === "alias") return of;
  return owner && path && namesType(path) ? instanceOf(owner) : of;
}
