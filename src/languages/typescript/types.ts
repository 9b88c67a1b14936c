import { type Expression, type Scope, UNKNOWN } from "../../model/facts.js";
import { ANY_KEY } from "../../model/gaps.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, flagsWhere, instanceOf, type Name, wordSet } from "../builder.js";
import { declareTypeParameters, readFunction, typeTextOf } from "./functions.js";
import { componentType } from "./react.js";
import { declared, isDeprecated, keyName, lastName, literalText, outerStatement, type Reader } from "./reader.js";

const PRIMITIVES = wordSet("string number boolean");
const LITERALS: Record<string, string> = { string: "string", number: "number", true: "boolean", false: "boolean" };
/** Utility types whose values have exactly the members of their argument. */
const TRANSPARENT = wordSet("Readonly Required NonNullable NoInfer");

export function readType(reader: Reader, node: SyntaxNode | undefined): Expression {
  if (!node) return UNKNOWN;
  const parts = node.children;
  const [first, second] = parts;
  switch (node.type) {
    case "type_annotation":
    case "parenthesized_type":
    case "readonly_type":
    case "constraint":
    case "optional_type":
      return reader.type(first);
    case "predefined_type":
      return PRIMITIVES.has(node.text) ? external(node.text) : UNKNOWN;
    case "literal_type": {
      const [text, primitive] = [literalText(first), LITERALS[first?.type ?? ""]];
      if (text) reader.out.facts.strings.push({ start: text.start, end: text.end });
      return primitive ? external(primitive) : UNKNOWN;
    }
    case "type_identifier":
    case "nested_type_identifier":
    case "member_expression":
      return node.text === "bigint" ? UNKNOWN : instanceOf(typeName(reader, node));
    case "generic_type":
      return generic(reader, node.field("name"), node.field("type_arguments")?.children ?? []);
    case "this_type":
      return node.parent?.role === "return_type" ? { kind: "self" } : UNKNOWN;
    case "array_type":
      return external("list", [reader.type(first)]);
    case "tuple_type":
      // The last argument stands for an item at a position that is not known.
      return external("tuple", [...parts.map((item) => reader.type(item.field("type") ?? item)), UNKNOWN]);
    case "union_type":
      return union(reader, node);
    case "intersection_type":
    case "object_type": {
      if (!isObjectType(node)) return unknownAfter(reader, parts);

      const index = reader.anonymous(node, reader.typeHolder, { kind: "interface" });
      readObjectType(reader, node, index, reader.membersOf(index, node));
      return instanceOf(declared(index));
    }
    case "function_type": {
      return readFunction(reader, node, { owner: reader.anonymous(node, reader.typeHolder, { kind: "function" }) });
    }
    case "constructor_type":
    case "call_signature":
    case "construct_signature":
      readFunction(reader, node, {});
      return UNKNOWN;
    case "type_query":
      return queried(reader, first);
    case "lookup_type": {
      const [receiver, key] = [reader.type(first), literalText(second?.children[0])];
      if (key && second?.type === "literal_type")
        return reader.out.refer(key, { receiver: isNarrowed(node, first) ? UNKNOWN : receiver });
      reader.type(second);
      return second?.text === "number" ? { kind: "element", of: receiver } : UNKNOWN;
    }
    case "conditional_type":
    case "index_signature":
      return reader.out.within("block", node, undefined, () => unknownAfter(reader, parts));
    case "infer_type":
    case "mapped_type_clause":
      if (first) reader.out.declare(first, { kind: "type-parameter", scope: inferenceScope(reader, node) });
      return unknownAfter(reader, parts.slice(1));
    case "call_expression":
      reader.visit(node);
      return UNKNOWN;
    default:
      return unknownAfter(reader, parts);
  }
}

function unknownAfter(reader: Reader, nodes: readonly SyntaxNode[]): Expression {
  for (const node of nodes) reader.type(node);
  return UNKNOWN;
}

/** Where `T extends Shelf ? T["items"] : T` holds, `T` has more members than its own bound. */
function isNarrowed(place: SyntaxNode, type: SyntaxNode | undefined): boolean {
  const { parent } = place;
  if (!parent) return false;
  return (place.role === "consequence" && parent.field("left")?.text === type?.text) || isNarrowed(parent, type);
}

/** `infer` declares for the whole conditional type, however deep it stands. A mapped key does for its own entry. */
function inferenceScope({ out }: Reader, node: SyntaxNode): number {
  let whole = node;
  while (node.type === "infer_type" && whole.parent && whole.role !== "right") whole = whole.parent;
  let scope = out.scope;
  const isWithin = ({ owner, start }: Scope) => owner !== undefined || (whole !== node && start >= whole.start);
  while (scope > 0 && isWithin(out.scopeAt(scope))) scope = out.scopeAt(scope).parent;
  return scope;
}

/** What a possibly qualified name in a type means. */
export function typeName(reader: Reader, node: SyntaxNode | undefined, isQualifier = false): Expression {
  if (!node) return UNKNOWN;
  const specifier = reader.importTypes.get(node.start);
  const [qualifier, name] = [
    node.field("module") ?? node.field("object"),
    node.field("name") ?? node.field("property"),
  ];
  if (qualifier && name) return reader.out.refer(name, { receiver: typeName(reader, qualifier, true) });
  if (specifier) return reader.out.refer(specifier, { usage: "module" });
  if (node.type === "call_expression") return reader.module(node.field("arguments")?.children[0]);
  return reader.out.refer(node, isQualifier ? undefined : { space: "type" });
}

function queried(reader: Reader, node: SyntaxNode | undefined): Expression {
  if (node?.type === "call_expression") return typeName(reader, node);
  return reader.visit(node);
}

function generic(reader: Reader, base: SyntaxNode | undefined, given: readonly SyntaxNode[]): Expression {
  const name = lastName(base);
  const of = typeName(reader, base);
  if (base && (name === "Pick" || name === "Omit")) return selection(reader, base, given);
  const values = given.map((argument) => reader.type(argument));
  const [first = UNKNOWN] = values;
  if (TRANSPARENT.has(name)) return first;
  if (name === "Partial") return external(name, [first]);
  if (base && name === "PropsWithChildren")
    return reshaped(reader, base, [first], [[{ ...base.span, text: "children" }, UNKNOWN]]);
  if (name === "Array" || name === "ReadonlyArray") return external("list", values);
  if (name === "Record") return external("Record", values);
  if (name === "ReturnType") return { kind: "result", of: first };
  if (name === "Awaited") return { kind: "awaited", of: first };
  return (base && componentType(reader, base, values)) ?? instanceOf(of, values);
}

/** `Pick` and `Omit`. With keys that are not spelled out, all that is known is where the members come from. */
function selection(reader: Reader, base: SyntaxNode, [source, keys]: readonly SyntaxNode[]): Expression {
  const omits = lastName(base) === "Omit";
  const receiver = reader.type(source);
  const options = operands(keys, "union_type");
  const members = options.flatMap((option): [Name, Expression][] => {
    const key = option.type === "literal_type" ? literalText(option.children[0]) : undefined;
    if (!key) reader.type(option);
    // `Omit` accepts a key that the type lacks.
    const member = key && reader.out.refer(key, { receiver, usage: "key", lenient: omits || undefined });
    return key && member ? [[key, omits ? UNKNOWN : member]] : [];
  });
  if (members.length < options.length) return external("Partial", [receiver]);
  return reshaped(reader, base, omits ? [receiver] : [], members);
}

/** A type whose own members stand for others, or hide those of its supertypes. */
function reshaped(
  reader: Reader,
  node: SyntaxNode,
  supertypes: Expression[],
  members: [Name, Expression][],
): Expression {
  const index = reader.anonymous(node, undefined, { kind: "interface", supertypes });
  const scope = reader.membersOf(index, node);
  for (const [name, value] of members) reader.out.declare(name, { kind: "import", scope, value, flags: ["synthetic"] });
  return instanceOf(declared(index));
}

function operands(node: SyntaxNode | undefined, operator: string): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  for (const pending = node ? [node] : []; pending.length > 0; ) {
    const next = pending.pop();
    if (next?.type === operator || next?.type === "parenthesized_type") pending.push(...next.children.toReversed());
    else if (next) found.push(next);
  }
  return found;
}

function union(reader: Reader, node: SyntaxNode): Expression {
  const options = operands(node, "union_type").filter(({ text }) => !/^(null|undefined|void)$/.test(text));
  const values = options.map((option) => reader.type(option));
  const [first = UNKNOWN] = values;
  if (values.length === 1) return first;
  const isPrimitive = first.kind === "external" && PRIMITIVES.has(first.name);
  return isPrimitive && values.every((value) => value.kind === "external" && value.name === first.name)
    ? first
    : UNKNOWN;
}

/** Whether a type is a list of members, perhaps joined with other types. `{}` and mapped types are not. */
function isObjectType(node: SyntaxNode): boolean {
  if (node.type === "intersection_type")
    return operands(node, node.type).every(({ type }) => type !== "predefined_type");
  const [first] = node.children;
  return node.type === "object_type" && first !== undefined && !first.child("mapped_type_clause");
}

function readObjectType(reader: Reader, node: SyntaxNode, owner: number, scope: number): void {
  const supertypes: Expression[] = [];
  for (const part of operands(node, "intersection_type")) {
    if (part.type === "object_type" && isObjectType(part)) readMembers(reader, part, scope);
    else supertypes.push(reader.type(part));
  }
  if (supertypes.length > 0) reader.out.declarationAt(owner).supertypes = supertypes;
}

function readMembers(reader: Reader, body: SyntaxNode, scope: number): void {
  const { out } = reader;
  for (const member of body.children) {
    const isNamed = member.type === "property_signature" || member.type === "method_signature";
    const name = isNamed ? keyName(member.field("name")) : undefined;
    if (member.type === "index_signature") out.scopeAt(scope).open = ANY_KEY;
    if (member.type.endsWith("_signature") && !name) out.scopeAt(scope).open ??= "a call signature or computed name";
    const type = member.field("type");
    if (!name) {
      if (isNamed) reader.visit(member.field("name"));
      if (member.type === "method_signature") readFunction(reader, member, {});
      else reader.type(isNamed ? type : member);
      continue;
    }
    const [written] = type?.children ?? [];
    const signature =
      member.type === "method_signature" ? member : written?.type === "function_type" ? written : undefined;
    // Every object has these already.
    const isRequired = !member.child("?") && !/^(to(Locale)?String|valueOf)$/.test(name.text);
    const flags = flagsWhere({
      required: isRequired,
      "read-only": member.child("readonly"),
      abstract: isRequired,
      property: member.child("get") ?? member.child("set"),
      deprecated: isDeprecated(reader, member),
    });
    const index = out.declare(name, { kind: signature ? "method" : "field", scope, extent: member, flags });
    if (signature) readFunction(reader, signature, { owner: index });
    else
      Object.assign(out.declarationAt(index), {
        value: reader.holdingTypes(index, () => reader.type(type)),
        typeText: typeTextOf(type),
      });
  }
}

/** Reads `interface` and `type`. An alias of an object type is declared as the interface that it amounts to. */
export function readTypeDeclaration(reader: Reader, node: SyntaxNode): number | undefined {
  const { out, ambient } = reader;
  const [name, body, value] = [node.field("name"), node.field("body"), node.field("value")];
  if (!name) return undefined;
  const extent = outerStatement(node);
  const isAlias = value !== undefined && !isObjectType(value);
  const index = out.declare(name, {
    kind: isAlias ? "alias" : "interface",
    extent,
    visibility: reader.visibilityOf(node),
    flags: flagsWhere({ deprecated: isDeprecated(reader, extent) }),
  });
  const declaration = out.declarationAt(index);
  const read = () => {
    declareTypeParameters(reader, node);
    if (isAlias) Object.assign(declaration, { value: reader.type(value), typeText: typeTextOf(value) });
    else if (value) readObjectType(reader, value, index, out.scope);
    else if (body) {
      declaration.supertypes = node.child("extends_type_clause")?.children.map((parent) => reader.type(parent));
      readMembers(reader, body, out.scope);
      if (body.children.length === 0 && !declaration.supertypes) out.scopeAt().open = "an empty interface";
      if (ambient) out.scopeAt().open = "another declaration of the interface";
    }
  };
  reader.holdingTypes(index, () => {
    if (isAlias && !node.field("type_parameters")) read();
    else out.within(isAlias ? "block" : "members", node, index, read);
  });
  if (body && ambient?.module) {
    const augmented = out.refer(name, { receiver: ambient.module, lenient: true });
    out.declare(name, { kind: "extension", scope: 0, extent, body: declaration.body, value: augmented });
  }
  return index;
}
