import { type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { flagsWhere } from "../builder.js";
import { isRequire } from "./calls.js";
import { readClass } from "./classes.js";
import { readFunction, typeTextOf, valuesAmong } from "./functions.js";
import { destructure } from "./patterns.js";
import { lazyImport, unwrapFunction, wrapperProps } from "./react.js";
import { isDeprecated, keyName, lastName, outerStatement, type Reader } from "./reader.js";

/** Reads `const`, `let` and `var`. */
export function readVariables(reader: Reader, statement: SyntaxNode): void {
  const declarators = statement.children;
  for (const declarator of declarators) {
    if (declarator.type !== "variable_declarator") reader.visit(declarator);
    else
      readDeclarator(reader, statement, declarator, declarators.length === 1 ? outerStatement(statement) : declarator);
  }
}

function readDeclarator(reader: Reader, statement: SyntaxNode, declarator: SyntaxNode, extent: SyntaxNode): void {
  const { out } = reader;
  const [target, type, given] = [declarator.field("name"), declarator.field("type"), declarator.field("value")];
  if (!target) return;
  const scope = statement.type === "variable_declaration" ? reader.frame.scope : out.scope;
  const visibility = scope === 0 && out.scope !== 0 && !reader.exportsAll ? "file" : reader.visibilityOf(statement);
  const shared = { scope, visibility, extent, flags: flagsWhere({ deprecated: isDeprecated(reader, extent) }) };
  const isConstant = statement.child("const") !== undefined;
  if (target.type === "identifier") {
    const signature = type?.child("function_type");
    const wrapped = type ? undefined : unwrapFunction(given);
    const lazy = type ? undefined : lazyImport(given);
    if (lazy) {
      reader.visit(given?.field("function"));
      const value = out.refer({ ...target.span, text: "default" }, { receiver: reader.module(lazy), usage: "import" });
      reader.bind(target, { kind: "import", ...shared, value });
      return;
    }
    if (signature) {
      const value = readFunction(reader, signature, { owner: reader.bind(target, { kind: "function", ...shared }) });
      reader.visit(given, { type: value });
      return;
    }
    if (wrapped) {
      const owner = reader.bind(target, { kind: "function", ...shared });
      const props = wrapped.calls.map((call) => readWrapper(reader, call)).find(Boolean);
      readFunction(reader, wrapped.inner, { owner, expected: props && { parameters: [props] } });
      return;
    }
    if (given?.type === "class" && !type && scope === out.scope) {
      readClass(reader, given, target, visibility);
      return;
    }
  }
  const isImport = !type && isRequire(given?.type === "member_expression" ? given.field("object") : given);
  const kind = isImport ? "import" : isConstant ? "constant" : "variable";
  const holder =
    target.type === "identifier" ? reader.bind(target, { kind, ...shared, typeText: typeTextOf(type) }) : undefined;
  const written = type && reader.holdingTypes(holder, () => reader.type(type));
  const found = reader.visit(given, written ? { type: written } : { holder });
  const value = written ?? (found.kind === "external" && found.name === "null" ? UNKNOWN : found);
  if (holder === undefined) {
    destructure(reader, target, value, (name, part) => {
      const index = reader.bind(name, { kind, ...shared, value: part, extent: name });
      if (isConstant) out.reassignments.fix(index);
    });
    return;
  }
  if (isConstant) out.reassignments.fix(holder);
  out.declarationAt(holder).value = value;
  if (!type && scope === 0 && !isImport) out.declarationAt(holder).inferredFrom = valuesAmong([given]);
  if (out.scope === 0 && given?.type === "call_expression") noteKeys(reader, given, out.declarationAt(holder).name);

  const call = found.kind === "result" ? out.referenceOf(found.of)?.call : undefined;
  if (call && isConstant) reader.storedCalls.set(holder, call);
}

/** The keys of the object literals that a call, or a chain of calls, is given. */
function noteKeys(reader: Reader, node: SyntaxNode, holder: string): void {
  const isShorthand = node.type === "shorthand_property_identifier";
  const key = isShorthand ? node : keyName(node.field(node.type === "method_definition" ? "name" : "key"));
  if (key) reader.out.giveKey(key, holder);
  if (/^(call_expression|member_expression|arguments|object|pair)$/.test(node.type))
    for (const child of node.children) noteKeys(reader, child, holder);
}

/** At the top of a component's script, `$: total = …` declares what it assigns. Returns whether it was that. */
export function readReactiveAssignment(reader: Reader, statement: SyntaxNode): boolean {
  const written = statement.field("body")?.children[0];
  const assignment = written?.type === "parenthesized_expression" ? written.children[0] : written;
  const isReactive = statement.field("label")?.text === "$" && reader.out.scope === 0;
  if (!isReactive || assignment?.type !== "assignment_expression") return false;
  destructure(reader, assignment.field("left"), reader.visit(assignment.field("right")), (name, value) => {
    if (reader.lookup(name.text) || name.text.startsWith("$"))
      reader.out.refer(name, { usage: "write", space: "value" });
    else reader.bind(name, { kind: "variable", value, extent: statement, visibility: "file" });
  });
  return true;
}

/** Reads all of a wrapping call but the function that it wraps, and returns the props that it names. */
function readWrapper(reader: Reader, call: SyntaxNode): Expression | undefined {
  const callee = call.field("function");
  reader.visit(callee);
  for (const argument of call.field("arguments")?.children.slice(1) ?? []) reader.visit(argument);
  const typeArguments = call.field("type_arguments")?.children.map((argument) => reader.type(argument)) ?? [];
  return wrapperProps(lastName(callee), typeArguments);
}

/** Reads `for … of` and `for … in`, within the scope of the loop. */
export function readLoop(reader: Reader, node: SyntaxNode): void {
  const [target, keyword] = [node.field("left"), node.field("kind")?.text];
  const of = reader.visit(node.field("right"));
  // A map yields pairs, which its type arguments do not describe.
  const item: Expression = node.child("of") && target?.type !== "array_pattern" ? { kind: "element", of } : UNKNOWN;
  const scope = keyword === "var" ? reader.frame.scope : reader.out.scope;
  destructure(reader, target, item, (name, value) => {
    if (keyword) reader.bind(name, { kind: "variable", scope, value, visibility: scope === 0 ? "file" : undefined });
    else reader.out.refer(name, { usage: "write", space: "value" });
  });
  reader.visit(node.field("body"));
}
