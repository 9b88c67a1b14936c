import { type Expression, type Reference, UNKNOWN, type Visibility } from "../../model/facts.js";
import { ANY_KEY } from "../../model/gaps.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { flagsWhere, instanceOf, type Name } from "../builder.js";
import { readCallable } from "./calls.js";
import { declareTypeParameters, literalTypeOf, readFunction, typeTextOf, valuesAmong } from "./functions.js";
import { isComponentClass, propsParameter } from "./react.js";
import { declared, isDeprecated, isFunctionNode, keyName, newFrame, outerStatement, type Reader } from "./reader.js";

const NO_SUPER_CALL = { message: "the constructor of a subclass does not call `super`", help: "call it first" };
const GAINS_MEMBERS =
  /\b(assign|extend|merge|mixin|definePropert(y|ies))\(\s*this\b|\bthis\[[^\]\n]+\]\s*=[^=]|new Proxy\(/;

function visibilityOf(member: SyntaxNode): Visibility | undefined {
  const modifier = member.child("accessibility_modifier")?.text;
  return modifier === "private" || modifier === "protected" ? modifier : undefined;
}

/** Reads a class. `name` is what the code around a class expression calls it. */
export function readClass(reader: Reader, node: SyntaxNode, name: Name, visibility: Visibility | undefined): number {
  const { out } = reader;
  const extent = outerStatement(node);
  const isAmbient = reader.ambient !== undefined || node.parent?.type === "ambient_declaration";
  const index = reader.bind(name, {
    kind: "class",
    extent,
    visibility,
    flags: flagsWhere({ abstract: node.child("abstract") ?? isAmbient, deprecated: isDeprecated(reader, extent) }),
  });
  for (const decorator of node.fields("decorator")) reader.visit(decorator);
  const read = () =>
    out.within("members", node, index, () => {
      declareTypeParameters(reader, node);
      const parent = readHeritage(reader, node, index);
      if (GAINS_MEMBERS.test(node.text) || (name.text && reader.text.includes(`${name.text}.prototype`)))
        out.scopeAt().open = "code that adds members at run time";
      let isDecorated = false;
      for (const member of node.field("body")?.children ?? []) {
        const self = member.child("static") ? declared(index) : instanceOf(declared(index));
        reader.inFrame({ ...newFrame(out.scope, self), parent }, () => readMember(reader, member, isDecorated));
        isDecorated = member.type === "decorator";
      }
    });
  const ownName = node.field("name");
  if (!ownName || ownName.text === name.text) read();
  else {
    out.within("block", node, undefined, () => {
      out.declare(ownName, { kind: "import", value: { kind: "declaration", index } });
      read();
    });
  }
  return index;
}

/** Returns the name of the class that it extends. */
function readHeritage(reader: Reader, node: SyntaxNode, index: number): Reference | undefined {
  const declaration = reader.out.declarationAt(index);
  const heritage = node.child("class_heritage");
  const extended = heritage?.child("extends_clause");
  const parent = extended?.field("value");
  const supertypes: Expression[] = [];
  let reference: Reference | undefined;
  if (parent) {
    const typeArguments = extended?.field("type_arguments")?.children.map((argument) => reader.type(argument));
    const of = readCallable(reader, parent);
    reference = reader.out.referenceOf(of);
    supertypes.push(reference ? instanceOf(of, typeArguments) : UNKNOWN);
    const [props] = typeArguments ?? [];
    if (props && isComponentClass(parent)) {
      reader.out.declare({ ...parent.span, text: "props" }, { kind: "field", value: props, flags: ["synthetic"] });
      if (!/\bconstructor\s*\(/.test(node.text)) {
        declaration.parameters = [
          propsParameter(reader, parent, props),
          { ...parent.span, name: "rest", passing: "rest" },
        ];
      }
    }
  }
  for (const implemented of heritage?.child("implements_clause")?.children ?? [])
    supertypes.push(reader.type(implemented));
  if (supertypes.length > 0) declaration.supertypes = supertypes;
  return reference;
}

function readMember(reader: Reader, member: SyntaxNode, isDecorated: boolean): void {
  const { out } = reader;
  const isField = member.type === "public_field_definition";
  const { self } = reader.frame;
  if (member.type === "index_signature") {
    out.scopeAt().open = ANY_KEY;
    reader.type(member);
  } else if (isField || member.type.includes("method_")) {
    const key = member.field("name");
    const name = keyName(key) ?? { text: "", start: member.start, end: member.start };
    if (name.text === "") reader.visit(key);
    if (name.text === "" && !key?.text.startsWith("[Symbol.")) out.scopeAt().open = "a member with a computed name";
    for (const decorator of member.fields("decorator")) reader.visit(decorator);
    const [type, given] = [member.field("type"), member.field("value")];
    const held = type ? type.child("function_type") : isFunctionNode(given) ? given : undefined;
    const signature = isField ? held : member;
    const isConstructor = name.text === "constructor" && !isField;
    const steps = isConstructor && reader.frame.parent ? member.field("body")?.text : undefined;
    if (steps && !/\b(super|return|throw)\b/.test(steps)) out.refuse(name, NO_SUPER_CALL);
    const index = out.declare(name, {
      kind: isConstructor ? "constructor" : signature ? "method" : "field",
      extent: member,
      visibility: visibilityOf(member),
      flags: flagsWhere({
        static: member.child("static"),
        abstract: member.child("abstract") && !member.child("?"),
        "read-only": member.child("readonly"),
        override: member.child("override_modifier"),
        prototype: member.type === "method_signature",
        property: member.child("get") ?? member.child("set"),
        wrapped: isDecorated && !reader.isTyped,
        deprecated: isDeprecated(reader, member),
      }),
    });
    reader.holdingTypes(index, () => {
      if (signature) readFunction(reader, signature, { owner: index, self });
      if (isConstructor) declareParameterProperties(reader, member, index);
      if (!isField || (given && signature === given)) return;

      const written = signature ? undefined : type && reader.type(type);
      const value = reader.visit(given, written ? { type: written } : { holder: index });
      const isNull = value.kind === "external" && value.name === "null";
      if (!signature)
        Object.assign(out.declarationAt(index), {
          inferredFrom: type ? undefined : valuesAmong([given]),
          value: written ?? (isNull ? UNKNOWN : value),
          typeText: typeTextOf(type),
        });
    });
  } else {
    out.within("block", member, undefined, () =>
      reader.inFrame(newFrame(out.scope, self), () => reader.visitChildren(member)),
    );
  }
}

/** `constructor(private a: A)` declares a field. */
function declareParameterProperties(reader: Reader, member: SyntaxNode, owner: number): void {
  const { parameters = [] } = reader.out.declarationAt(owner);
  for (const node of member.field("parameters")?.children ?? []) {
    const name = node.field("pattern");
    const isProperty =
      node.child("accessibility_modifier") ?? node.child("readonly") ?? node.child("override_modifier");
    if (!name || !isProperty) continue;
    const { value, typeText } = parameters.find(({ start }) => start === name.start) ?? {};
    reader.out.declare(name, { kind: "field", extent: node, visibility: visibilityOf(node), value, typeText });
  }
}

/** In JavaScript, assigning to a member of `this` declares it. */
export function declareAssignedField(reader: Reader, target: SyntaxNode, value: Expression): void {
  const { out, frame } = reader;
  const name = target.field("property");
  if (!name || target.field("object")?.type !== "this" || frame.self.kind === "unknown") return;
  let scope = out.scope;
  while (scope > 0 && out.scopeAt(scope).kind !== "members") scope = out.scopeAt(scope).parent;
  // `this.a = this.a.bind(this)` needs the member to be there already.
  if (scope === 0 || target.parent?.field("right")?.text.startsWith(`${target.text}.bind(`)) return;
  const flags = flagsWhere({ static: frame.self.kind === "declaration" });
  out.declare(name, { kind: "field", scope, extent: target.parent, value, flags });
}

export function readEnum(reader: Reader, node: SyntaxNode): number | undefined {
  const { out } = reader;
  const name = node.field("name");
  if (!name) return undefined;
  const index = out.declare(name, {
    kind: "enum",
    extent: outerStatement(node),
    visibility: reader.visibilityOf(node),
  });
  const members = node.field("body")?.children ?? [];
  out.within("members", node, index, () => {
    const keys = members.map((member) => keyName(member.field("name") ?? member));
    const first = out.facts.references.length;
    for (const [position, member] of members.entries()) {
      const key = keys[position];
      const typeText = literalTypeOf(member.field("value")) === "string" ? "string" : undefined;
      if (key) out.declare(key, { kind: "enum-member", extent: member, flags: ["static"], typeText });
      reader.visit(member.field("value"));
    }
    // An initialiser names the other members without their enum.
    for (const reference of out.facts.references.slice(first)) {
      if (!reference.receiver && keys.some((key) => key?.text === reference.name))
        reference.receiver = { kind: "declaration", index };
    }
  });
  return index;
}
