import { type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external } from "../builder.js";
import { judgeAwait } from "../flaws.js";
import { noteNarrowed, readCall, resultUse } from "./calls.js";
import { declareAssignedField, readClass } from "./classes.js";
import { isOwnExports, readCommonJsExport } from "./exports.js";
import { addFlags, readFunction } from "./functions.js";
import { readArray, readObject, readTag } from "./literals.js";
import { destructure } from "./patterns.js";
import { declared, type Expected, literalText, type Reader } from "./reader.js";

const LITERALS: Record<string, string> = { number: "number", true: "boolean", false: "boolean", null: "null" };

export function readExpression(reader: Reader, node: SyntaxNode, expected: Expected | undefined): Expression {
  const { out } = reader;
  switch (node.type) {
    case "identifier":
    case "shorthand_property_identifier":
      return readName(reader, node);
    case "this":
      return reader.frame.self;
    case "super":
      return reader.frame.self.kind === "instance" ? { kind: "super" } : UNKNOWN;
    case "member_expression":
    case "nested_identifier": {
      const [receiver, name] = [readReceiver(reader, node.field("object")), node.field("property")];
      return name ? out.refer(name, { receiver }) : UNKNOWN;
    }
    case "subscript_expression": {
      const [receiver, index] = [readReceiver(reader, node.field("object")), node.field("index")];
      const key = literalText(index);
      reader.visit(index);
      // Brackets are the sanctioned way around `private`, and around a missing declaration.
      if (key) return out.refer(key, { receiver, lenient: true });
      return { kind: "element", of: receiver };
    }
    case "call_expression":
    case "new_expression":
      return readCall(reader, node, expected);
    case "string":
    case "template_string":
      return readString(reader, node);
    case "object":
      return readObject(reader, node, expected);
    case "array":
      return readArray(reader, node, expected);
    case "arrow_function":
    case "function_expression":
    case "generator_function":
      return readFunction(reader, node, { expected });
    case "class":
      return declared(readClass(reader, node, { text: "", start: node.start, end: node.start }, undefined));
    case "jsx_opening_element":
    case "jsx_self_closing_element":
      readTag(reader, node);
      return UNKNOWN;
    case "jsx_closing_element":
      return UNKNOWN;
    case "parenthesized_expression":
    case "non_null_expression":
    case "jsx_expression":
    case "instantiation_expression": {
      const [inner, ...others] = node.children;
      for (const other of others) reader.visit(other);
      return reader.visit(inner, expected);
    }
    case "await_expression":
      judgeAwait(reader.out, node, isAsyncBody);
      return { kind: "awaited", of: reader.visit(node.children[0]) };
    case "as_expression":
    case "satisfies_expression":
    case "type_assertion":
      return readCast(reader, node, expected);
    case "ternary_expression":
      reader.visit(node.field("condition"));
      for (const role of ["consequence", "alternative"]) reader.visit(node.field(role), branch(expected));
      return UNKNOWN;
    case "binary_expression":
      return readBinary(reader, node);
    case "unary_expression": {
      const operand = out.referenceOf(reader.visit(node.field("argument")));
      if (operand && !operand.receiver && node.child("typeof")) operand.lenient = true;
      return node.child("!") ? external("boolean") : UNKNOWN;
    }
    case "assignment_expression":
      return readAssignment(reader, node);
    case "augmented_assignment_expression":
    case "update_expression":
      out.reassignments.assignTo(out.referenceOf(reader.visit(node.field("left") ?? node.field("argument"))));
      reader.visit(node.field("right"));
      return UNKNOWN;
    case "type_annotation":
    case "type_arguments":
    case "type_identifier":
      reader.type(node);
      return UNKNOWN;
    default: {
      reader.visitChildren(node);
      const literal = LITERALS[node.type];
      return literal ? external(literal) : UNKNOWN;
    }
  }
}

const branch = (expected: Expected | undefined) => expected && { ...expected, holder: undefined };

function readName(reader: Reader, node: SyntaxNode): Expression {
  const specifier = reader.importTypes.get(node.start);
  if (specifier) return reader.out.refer(specifier, { usage: "module" });
  if (node.text === "arguments") {
    reader.frame.usesArguments = true;
    return UNKNOWN;
  }
  const stored = reader.storedCalls.size > 0 && reader.storedCalls.get(reader.lookup(node.text)?.index ?? -1);
  if (stored && stored.result !== "awaited") {
    const use = resultUse(node);
    // Testing a stored promise is how it is cached, so only reaching into it counts.
    if (
      use === "awaited" ||
      (use === "consumed" && (node.role === "object" || node.role === "value" || node.role === "right"))
    )
      stored.result = use;
  }
  return node.start === node.end ? UNKNOWN : reader.out.refer(node, { space: "value" });
}

function readReceiver(reader: Reader, node: SyntaxNode | undefined): Expression {
  if (node && isOwnExports(reader, node))
    return reader.out.refer({ text: "", start: node.start, end: node.start }, { usage: "module" });
  const value = reader.visit(node);
  const { narrowed } = reader.frame;
  return node && narrowed.size > 0 && narrowed.has(node.text) ? UNKNOWN : value;
}

function readString(reader: Reader, node: SyntaxNode): Expression {
  let start = node.start + 1;
  const keep = (end: number) => end > start && reader.out.facts.strings.push({ start, end });
  for (const part of node.all) {
    if (part.type !== "template_substitution") continue;
    keep(part.start);
    reader.visitChildren(part);
    start = part.end;
  }
  keep(node.end - 1);
  return external("string");
}

function readCast(reader: Reader, node: SyntaxNode, expected: Expected | undefined): Expression {
  const [first, second] = node.children;
  const [value, written] = node.type === "type_assertion" ? [second, first?.children[0]] : [first, second];
  if (!written || written.text === "const") return reader.visit(value, expected);
  const type = reader.type(written);
  reader.visit(value, { type, loose: node.type !== "satisfies_expression" });
  return node.type === "satisfies_expression" ? UNKNOWN : type;
}

/** Long chains nest to the left, so they are read in a loop. */
function readBinary(reader: Reader, node: SyntaxNode): Expression {
  const chain = [node];
  for (let left = node.field("left"); left?.type === node.type; left = left.field("left")) chain.push(left);
  reader.visit(chain.at(-1)?.field("left"));
  for (const link of chain.reverse()) {
    if (link.child("instanceof")) noteNarrowed(reader, link.field("left"));
    if (link.child("in")) noteNarrowed(reader, link.field("right"));
    for (const part of link.children) if (part.role !== "left") reader.visit(part);
  }
  return UNKNOWN;
}

function readAssignment(reader: Reader, node: SyntaxNode): Expression {
  const { out } = reader;
  const [left, right] = [node.field("left"), node.field("right")];
  if (!left || readCommonJsExport(reader, left, right)) return UNKNOWN;
  if (node.child("using")) {
    reader.bind(left, {
      kind: "constant",
      extent: node,
      value: reader.visit(right),
      visibility: reader.visibilityOf(node),
    });
    return UNKNOWN;
  }
  if (left.type.endsWith("_pattern")) {
    destructure(reader, left, reader.visit(right), (name) => out.refer(name, { usage: "write", space: "value" }));
    return UNKNOWN;
  }
  const target = reader.visit(left);
  const reference = out.referenceOf(target);
  if (reference) reference.usage = "write";
  out.reassignments.assignTo(reference);
  const value = reader.visit(right, reader.isTyped ? { type: target } : undefined);
  if (reader.isTyped) return value;
  const [object, property] = [left.field("object"), left.field("property")];
  if (property && object?.field("property")?.text === "prototype")
    out.giveKey(property, object.field("object")?.text ?? "");
  if (left.type === "member_expression")
    declareAssignedField(reader, left, right?.type === "new_expression" ? value : UNKNOWN);
  // A JavaScript variable that is assigned again may hold anything.
  const binding = left.type === "identifier" ? reader.lookup(left.text) : undefined;
  if (binding) binding.declaration.value = UNKNOWN;
  if (binding?.declaration.kind === "function") addFlags(reader, binding.index, ["wrapped"]);
  return value;
}

const FUNCTION = /^(arrow_function|method_definition|(generator_)?function(_declaration|_expression)?)$/;

const isAsyncBody = (node: SyntaxNode): boolean | undefined =>
  FUNCTION.test(node.type) ? node.child("async") !== undefined : node.type === "ERROR" || undefined;
