/** Reads what binds a name or writes an attribute: assignments, and the targets of loops, `with` and patterns. */

import { isDefined, once } from "../../base/collections.js";
import { type Expression, UNKNOWN } from "../../model/facts.js";
import { MEMBER_HOOK } from "../../model/gaps.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { flagsWhere } from "../builder.js";
import { annotation, subscriptOf, typeParameters } from "./annotations.js";
import { refer, subscript } from "./expressions.js";
import { readMadeClass } from "./made-classes.js";
import { countOf, keyOf, lastNameOf, NONE, operate, type Reader, typeTextOf } from "./reader.js";
import { fieldsOfTemplate } from "./templates.js";

const CONSTANT_NAME = /^_?[A-Z][A-Z\d_]+$/;
const TYPE_NAME = /^_*[A-Z]\w*[a-z]\w*$/;
const GENERIC_NAME = /^(_*[A-Z]\w*[a-z]\w*|list|dict|set|frozenset|tuple|type)$/;

/** What is bound, and by which statement. */
interface Assigned {
  value: Expression;
  extent: SyntaxNode;
  annotation?: { value: Expression; text: string | undefined };
}

export function readAssignment(reader: Reader, node: SyntaxNode): Expression {
  const [left, type, right] = [node.field("left"), node.field("type"), node.field("right")];
  if (node.field("left")?.text === "__getattr__") reader.out.scopeAt().open ??= MEMBER_HOOK;
  if (readPublicNames(reader, node) || readMadeClass(reader, node)) return UNKNOWN;
  if (left && right && isAlias(reader, left, type, right)) {
    reader.visit(type);
    declareAlias(reader, left, [], right, node);
    return UNKNOWN;
  }
  const value = reader.visit(right);
  if (left && lastNameOf(right?.field("function")) === "TypeVar") return defineVariable(reader, left, value, node);
  if (left?.text === "sys.modules[__name__]") replaceModule(reader, node, value);
  const isTyped = type && !/^(\w+\.)?(Final|ClassVar|TypeAlias)$/.test(type.text);
  const written = isTyped ? { value: annotation(reader, type), text: typeTextOf(type) } : undefined;
  if (!isTyped) reader.visit(type);
  bind(reader, left, { value, extent: node, annotation: written });
  return value;
}

/** The name keeps its declarations, and so its type: `+=` seldom changes that. */
export function readAugmented(reader: Reader, node: SyntaxNode): void {
  if (readPublicNames(reader, node)) return;
  const [left, right] = [reader.visit(node.field("left")), reader.visit(node.field("right"))];
  const result = operate(reader, node, node.field("operator")?.type ?? "", left, right);
  const [target, key] = [reader.out.referenceOf(left), keyOf(node.field("left"))];
  if (target && !target.receiver) reader.frame.updated.push(target);
  if (key && node.field("operator")?.type === "/=") reader.flow.assign(key, { value: () => result });
}

/** `:=` in a comprehension binds in the scope around it. */
export function readNamedExpression(reader: Reader, node: SyntaxNode): Expression {
  const { out } = reader;
  const value = reader.visit(node.field("value"));
  const inner = out.scope;
  while (out.scope > 0 && out.scopeAt().owner === undefined) out.scope = out.scopeAt().parent;
  bind(reader, node.field("name"), { value, extent: node });
  out.scope = inner;
  return value;
}

export function readTypeAlias(reader: Reader, node: SyntaxNode): void {
  const [left, right] = node.children;
  const { base, parts } = (left && subscriptOf(left)) ?? { base: left, parts: [] };
  if (base && right) declareAlias(reader, base, parts, right, node);
}

export function bind(reader: Reader, target: SyntaxNode | undefined, assigned: Assigned): void {
  if (!target) return;
  switch (target.type) {
    case "identifier":
      bindName(reader, target, assigned);
      break;
    case "attribute":
      bindAttribute(reader, target, assigned);
      break;
    case "subscript":
      put(reader, assigned, subscript(reader, target, "store"));
      break;
    default:
      if (/^(pattern_list|expression_list|list|list_pattern)$/.test(target.type) || target.child(","))
        unpack(reader, target, assigned);
      else for (const part of target.children) bind(reader, part, assigned);
  }
}

/** Records that an assigned value must fit a type. */
function put({ out }: Reader, { value, extent }: Assigned, target: Expression | undefined): void {
  if (target?.kind !== "unknown")
    out.flow(extent.type === "assignment" ? extent.field("right") : extent, value, target);
}

function unpack(reader: Reader, target: SyntaxNode, { value, extent }: Assigned): void {
  const parts = target.children.filter(({ type }) => type !== "line_continuation");
  const star = parts.findIndex(({ type }) => type.includes("splat"));
  const written = value.kind === "external" && value.name === "tuple" ? value.arguments : undefined;
  const isPaired = star < 0 && written?.length === parts.length;
  const of =
    isPaired || value.kind === "unknown"
      ? UNKNOWN
      : operate(reader, target, "unpack", value, countOf(parts.length), countOf(star));
  for (const [position, part] of parts.entries()) {
    const item: Expression = of.kind === "unknown" ? of : { kind: "element", of, position };
    bind(reader, part, { value: (isPaired && written[position]) || item, extent });
  }
}

function bindName(reader: Reader, name: SyntaxNode, assigned: Assigned): void {
  const { out, frame, flow } = reader;
  const { value, extent, annotation: written } = assigned;
  const scope = frame.outerNames.has(name.text) ? frame.outerNames.get(name.text) : out.scope;
  if (scope === undefined || isStandIn(reader, name, scope)) {
    flow.assign(name.text, undefined);
    return;
  }
  if (written) frame.annotations.set(name.text, written.value);
  const isComprehension = scope > 0 && out.scopeAt(scope).owner === undefined;
  const expected = isComprehension ? undefined : frame.annotations.get(name.text);
  const isField = out.scopeAt(scope).kind === "members";
  if (!(isField && value === NONE)) put(reader, assigned, expected);
  if (isField) {
    declareField(reader, name, assigned);
    return;
  }
  const kind = scope === 0 && CONSTANT_NAME.test(name.text) ? "constant" : "variable";
  const earlier = frame.outsideLoops.get(name.text);
  const kept = frame.breaks.length > 0 && isRenewal(name, extent) ? earlier : undefined;
  const index = out.declare(name, {
    kind,
    scope,
    value: written?.value ?? kept ?? value,
    extent,
    typeText: written?.text,
    templateFields: scope === 0 ? fieldsOfTemplate(extent.field("right")) : undefined,
  });
  if (frame.breaks.length === 0 && !isComprehension) frame.outsideLoops.set(name.text, { kind: "declaration", index });
  const held = (): Expression => {
    if (expected) return out.operate(name, "assigned", expected, value);
    return value === NONE || kept ? value : { kind: "declaration", index };
  };
  const call =
    value.kind === "result" && extent.field("right")?.type === "call" ? out.referenceOf(value.of)?.call : undefined;
  const isFollowed = kind === "variable" && !reader.volatile.has(name.text);
  flow.assign(name.text, isFollowed ? { value: once(held), call, result: call && value } : undefined);
}

function declareField(reader: Reader, name: SyntaxNode, { value, extent, annotation: written }: Assigned): void {
  const { out, frame } = reader;
  const right = extent.field("right");
  // Outside a stub, an annotation alone binds no name in the class's body.
  const isUnbound = written && !right && !reader.isStub;
  const details = { extent, typeText: written?.text, visibleFrom: isUnbound ? out.scopeAt(0).end : extent.end };
  if (frame.holder?.isEnum && right && right.type !== "lambda" && !name.text.startsWith("_")) {
    out.declare(name, { ...details, kind: "enum-member" });
    return;
  }
  const isOpen = !written && value.kind !== "unknown" && value !== NONE;
  const mayDescribe = written?.value.kind === "instance" && right !== undefined && value !== NONE;
  const declared = mayDescribe ? out.operate(name, "descriptor", written.value) : written?.value;
  const held = isOpen ? out.operate(name, "class attribute", { kind: "self" }, value) : (declared ?? value);
  const index = out.declare(name, { ...details, kind: "field", value: held, templateFields: fieldsOfTemplate(right) });
  if (written) frame.holder?.fields.set(name.text, { kind: "declaration", index });
}

function bindAttribute(reader: Reader, target: SyntaxNode, assigned: Assigned): void {
  const { out } = reader;
  const { value, extent, annotation: written } = assigned;
  const [object, name] = [target.field("object"), target.field("attribute")];
  const owner = reader.receivers.findLast((receiver) => receiver.name === object?.text);
  const declares = owner && name && (!owner.onlyWrites || written || name.text.startsWith("_"));
  const earlier = name && owner?.of.fields.get(name.text);
  if (declares) {
    const own = written?.value ?? ((isRenewal(target, extent) && earlier) || value);
    // An attribute that a method sets is never visible by bare name in the class body.
    const place = { scope: owner.of.scope, visibleFrom: out.scopeAt(0).end };
    const flags = flagsWhere({ assigned: !owner.isClass });
    const index = out.declare(name, { ...place, kind: "field", flags, value: own, extent, typeText: written?.text });
    if (written || (!earlier && value !== NONE)) owner.of.fields.set(name.text, { kind: "declaration", index });
  }
  const field = refer(reader, target);
  const [reference, key] = [out.referenceOf(field), keyOf(target)];
  if (reference) reference.usage = "write";
  const isAnnotated = written || (earlier?.kind === "declaration" && out.declarationAt(earlier.index).typeText);
  const isReset = declares && value === NONE && !isAnnotated;
  if (!isReset) put(reader, assigned, declares ? (written?.value ?? earlier) : field);
  // Any call may fill an attribute that was emptied.
  const held = value === NONE ? undefined : { value: once(() => out.operate(target, "assigned", field, value)) };
  if (key) reader.flow.assign(key, held);
}

/**
 * Whether a value is made from the one that it replaces, as in `self.style = self.style.bold()`. Its type would be
 * defined by itself, so the declaration is taken to keep the type that there was.
 */
const isRenewal = (target: SyntaxNode, statement: SyntaxNode): boolean =>
  statement.type === "assignment" && startsWith(statement.field("right"), target.text);

const startsWith = (node: SyntaxNode | undefined, key: string): boolean =>
  node !== undefined &&
  (keyOf(node) === key || (node.children[0]?.start === node.start && startsWith(node.children[0], key)));

/** Under `if TYPE_CHECKING` a name is imported, and under its `else` bound to a lazy stand-in for the same thing. */
function isStandIn({ out }: Reader, target: SyntaxNode, scope: number): boolean {
  const branch = target.parent?.parent?.parent?.parent;
  if (branch?.type !== "else_clause" || !branch.parent?.field("condition")?.text.endsWith("TYPE_CHECKING"))
    return false;
  return out.facts.declarations.some(
    (other) => other.name === target.text && other.scope === scope && other.kind === "import",
  );
}

/** Whether an assignment gives a type another name, as `Row = tuple[str, int]` does. */
function isAlias({ out }: Reader, left: SyntaxNode, type: SyntaxNode | undefined, right: SyntaxNode): boolean {
  if (left.type !== "identifier" || out.scope !== 0) return false;
  if (type) return lastNameOf(type.children[0]) === "TypeAlias";
  const isType = (node: SyntaxNode | undefined): boolean => {
    if (node?.type === "parenthesized_expression") return isType(node.children[0]);
    if (node?.type === "binary_operator") return node.field("operator")?.type === "|" && node.children.some(isType);
    return node?.type === "none" || GENERIC_NAME.test(lastNameOf(node?.field("value") ?? node));
  };
  return TYPE_NAME.test(left.text) && /^(subscript|binary_operator|parenthesized)/.test(right.type) && isType(right);
}

function declareAlias(
  reader: Reader,
  name: SyntaxNode,
  listed: readonly SyntaxNode[],
  right: SyntaxNode,
  extent: SyntaxNode,
): void {
  const { out } = reader;
  const index = out.declare(name, { kind: "alias", extent, typeText: typeTextOf(right) });
  reader.flow.assign(name.text, undefined);
  out.within("block", extent, index, () =>
    reader.variables.within(() => {
      typeParameters(reader, listed);
      out.declarationAt(index).value = annotation(reader, right);
    }),
  );
}

function defineVariable(reader: Reader, name: SyntaxNode, call: Expression, extent: SyntaxNode): Expression {
  const given = (call.kind === "result" && reader.out.referenceOf(call.of)?.call?.arguments) || [];
  const bound = given.find((each) => each.name === "bound")?.value;
  reader.variables.define(name.text, bound?.kind === "unknown" ? undefined : bound);
  bind(reader, name, { value: UNKNOWN, extent });
  return UNKNOWN;
}

/** Whoever imports a module that has put something else in its place gets that instead. */
function replaceModule({ out }: Reader, at: SyntaxNode, of: Expression): void {
  out.facts.wildcards.push({ ...at.span, scope: 0, of, exported: true, exportOnly: true });
  out.scopeAt(0).open = "`sys.modules`";
}

/** Each name in `__all__` is a reference. A list that is computed says nothing certain. */
function readPublicNames({ out }: Reader, node: SyntaxNode): boolean {
  const [left, right] = [node.field("left"), node.field("right")];
  if (left?.text !== "__all__" || out.scope !== 0 || !right) return false;
  const names = right.children.map((item) => item.child("string_content"));
  if (!/^(list|tuple)$/.test(right.type) || names.includes(undefined)) {
    out.facts.publicNames = undefined;
    return false;
  }
  const isWhole = node.type === "assignment" && !/\b__all__\.(extend|append)\(/.test(node.parent?.parent?.text ?? "");
  if (isWhole) out.facts.publicNames = [];
  if (node.type === "assignment") out.declare(left, { kind: "variable", extent: node });
  for (const name of names.filter(isDefined)) {
    out.facts.publicNames?.push(name.text);
    const receiver = out.refer({ text: "", start: name.start, end: name.start }, { usage: "module" });
    out.refer(name, { receiver, usage: "import" });
  }
  return true;
}
