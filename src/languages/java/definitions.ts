import type { Span } from "../../base/text.js";
import { type DeclarationKind, type Expression, type Form, type Parameter, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, type FactsBuilder, flagsWhere, wordSet } from "../builder.js";
import { JavaCalls } from "./calls.js";
import { DELEGATION } from "./grammar-gaps.js";
import { declareEnumMembers, declareRecordMembers, imply, instanceAt } from "./implied-members.js";
import { applyLombok, type LombokField } from "./lombok.js";
import { Modifiers } from "./modifiers.js";
import { arrayOf, asConstant, isTypeNode, typeTextOf, withDimensions } from "./types.js";

export const TYPE_KINDS: Record<string, DeclarationKind> = {
  class_declaration: "class",
  record_declaration: "class",
  interface_declaration: "interface",
  annotation_type_declaration: "interface",
  enum_declaration: "enum",
};

const isInInterface = (member: SyntaxNode) => /^(interface|annotation_type)_body$/.test(member.parent?.type ?? "");

function sortOf(node: SyntaxNode, kind: DeclarationKind, modifiers: Modifiers): Form["sort"] {
  if (kind === "interface" || kind === "enum") return kind;
  if (node.type === "record_declaration") return "record";
  const isMember = /^(class_body|enum_body_declarations)$/.test(node.parent?.type ?? "");
  return isMember && !modifiers.has("static") ? "inner class" : "class";
}

/** The type whose body is being read. */
interface Enclosing {
  index: number;
  superclass?: Expression;
  fields: LombokField[];
}

/** A method or lambda being read: what it must return, and what it has returned so far. */
interface Returning {
  target: Expression | undefined;
  values: Expression[];
}

/** The expressions that can stand as statements, and so as the body of a lambda that returns nothing. */
const STATEMENT_EXPRESSIONS = wordSet(
  "method_invocation object_creation_expression assignment_expression update_expression",
);

/** Reads types, their members, lambdas and variables. */
export abstract class JavaDefinitions extends JavaCalls {
  private readonly returning: Returning[] = [];
  private readonly enclosing: Enclosing[] = [];

  constructor(
    out: FactsBuilder,
    protected readonly usesLombok: boolean,
  ) {
    super(out);
  }

  protected typeDeclaration(node: SyntaxNode, kind: DeclarationKind): void {
    const { out } = this;
    const [name, body, modifiers] = [node.field("name"), node.field("body"), new Modifiers(node)];
    if (!name) return;
    this.visit(modifiers.node);
    const index = out.declare(name, {
      kind,
      extent: node,
      visibility: modifiers.visibility(isInInterface(node) ? "public" : "package"),
      form: { typeArguments: node.child("type_parameters")?.children.length ?? 0, sort: sortOf(node, kind, modifiers) },
      flags: flagsWhere({
        abstract: modifiers.has("abstract"),
        final: modifiers.has("final"),
        deprecated: modifiers.annotation("Deprecated"),
      }),
    });
    const header = out.scope;
    if (modifiers.annotation("FunctionalInterface")) out.operate(name, "functional", instanceAt(index));
    out.within("members", node, index, () => {
      this.typeParameters(node);
      const first = out.facts.references.length;
      const superclass = node.field("superclass")?.children.map((type) => this.supertype(type, "class")) ?? [];
      const list = (node.field("interfaces") ?? node.child("extends_interfaces"))?.children[0];
      const supertypes = [...superclass, ...(list?.children ?? []).map((type) => this.supertype(type, "interface"))];
      const permitted = (node.field("permits")?.children[0]?.children ?? []).map((type) => this.type(type));
      if (modifiers.has("sealed")) out.declarationAt(index).permits = permitted;
      // A header sees the type's parameters and not its members, which would need the header to be found.
      const parameters = node.child("type_parameters")?.children.map((item) => item.child("type_identifier")?.text);
      for (const reference of out.facts.references.slice(first)) {
        if (!parameters?.includes(reference.name)) reference.scope = header;
      }
      out.declarationAt(index).supertypes = supertypes;
      const components = this.parameters(node.field("parameters"));
      for (const { name } of components) this.valueNames.add(name);
      const [start, fields] = [out.facts.declarations.length, [] as LombokField[]];
      this.members(body, { index, superclass: superclass[0], fields });
      if (node.type === "record_declaration") declareRecordMembers(out, { index, start }, components);
      if (kind === "enum") declareEnumMembers(out, index);
      if (node.type === "annotation_type_declaration") imply(out, "annotationType", name, {});
      if (this.usesLombok) applyLombok(out, { index, start, node, fields, components });
      const constructs = out.facts.declarations
        .slice(start)
        .some((d) => d.kind === "constructor" && d.scope === out.scope);
      if (kind !== "interface" && !constructs) out.declarationAt(index).parameters = [];
      if (body && !body.child("constructor_declaration")) this.impliedDelegation(body, superclass[0]);
    });
  }

  private supertype(node: SyntaxNode, sort: Form["sort"]): Expression {
    const type = this.type(node);
    const reference = type.kind === "instance" ? this.out.referenceOf(type.of) : undefined;
    if (reference) reference.form = { ...reference.form, sort };
    return type;
  }

  /** The `super()` that the compiler writes. It stands at the brace that opens a body. */
  private impliedDelegation(body: SyntaxNode, superclass: Expression | undefined): void {
    const brace = body.child("{");
    if (brace) this.constructParent(brace, brace, superclass);
  }

  private constructParent(at: SyntaxNode, call: SyntaxNode, superclass: Expression | undefined): boolean {
    const parent = superclass?.kind === "instance" && this.out.referenceOf(superclass.of);
    if (parent) this.construct(at, call, parent.name, parent.receiver).typeArguments = superclass.arguments;
    return !!parent;
  }

  protected anonymousClass(body: SyntaxNode, supertype: Expression): Expression {
    const name = { text: "", start: body.start, end: body.start + 1 };
    const index = this.out.declare(name, { kind: "class", extent: body, supertypes: [supertype], visibility: "file" });
    this.out.within("members", body, index, () => this.members(body, { index, fields: [] }));
    return instanceAt(index);
  }

  private members(body: SyntaxNode | undefined, type: Enclosing): void {
    this.enclosing.push(type);
    for (const member of body?.children ?? []) this.visit(member);
    this.enclosing.pop();
  }

  protected enumConstant(node: SyntaxNode): void {
    const [name, body, owner, modifiers] = [
      node.field("name"),
      node.field("body"),
      this.enclosing.at(-1),
      new Modifiers(node),
    ];
    if (!name || !owner) return;
    this.visit(modifiers.node);
    const value = instanceAt(owner.index);
    const flags = flagsWhere({ static: true, deprecated: modifiers.annotation("Deprecated") });
    this.out.declare(name, { kind: "enum-member", extent: node, value, flags });
    this.construct(name, node, this.out.declarationAt(owner.index).name);
    if (body) this.anonymousClass(body, value);
  }

  /** `this(…)` and `super(…)`. */
  protected delegation(node: SyntaxNode, keyword: SyntaxNode | undefined): void {
    const owner = this.enclosing.at(-1);
    this.visit(node.field("object"));
    if (!keyword || !owner) return;
    if (keyword.text.endsWith("his")) this.construct(keyword, node, this.out.declarationAt(owner.index).name);
    else if (!this.constructParent(keyword, node, owner.superclass)) this.callOf(node, UNKNOWN);
  }

  protected local(name: SyntaxNode | undefined, value: Expression, isFixed = false): void {
    if (name?.type !== "identifier" || name.text === "_") return;
    this.valueNames.add(name.text);
    const index = this.out.declare(name, { kind: "variable", value, visibleFrom: name.end });
    if (isFixed) this.out.reassignments.fix(index);
  }

  protected fields(node: SyntaxNode): void {
    const [modifiers, type] = [new Modifiers(node), node.field("type")];
    this.visit(modifiers.node);
    const declared = this.type(type);
    const isStatic = modifiers.has("static") || isInInterface(node);
    for (const declarator of node.fields("declarator")) {
      const [name, given, dimensions] = [
        declarator.field("name"),
        declarator.field("value"),
        declarator.field("dimensions"),
      ];
      if (!name) continue;
      const [value, typeText] = [withDimensions(declared, dimensions), typeTextOf(type) + typeTextOf(dimensions)];
      const index = this.out.declare(name, {
        kind: isInInterface(node) || (isStatic && modifiers.has("final")) ? "constant" : "field",
        extent: node,
        value,
        typeText,
        visibility: modifiers.visibility(isInInterface(node) ? "public" : "package"),
        flags: flagsWhere({
          static: isStatic,
          "read-only": modifiers.has("final"),
          deprecated: modifiers.annotation("Deprecated"),
        }),
      });
      this.valueNames.add(name.text);
      this.enclosing.at(-1)?.fields.push({ field: this.out.declarationAt(index), modifiers, isInitialised: !!given });
      const held = this.put(given, value);
      if (modifiers.has("final") || isInInterface(node)) this.out.declarationAt(index).value = asConstant(value, held);
    }
  }

  protected method(node: SyntaxNode): void {
    const { out } = this;
    const [name, body, modifiers] = [node.field("name"), node.field("body"), new Modifiers(node)];
    if (!name) return;
    this.visit(modifiers.node);
    const index = out.declare(name, {
      kind: node.type === "constructor_declaration" ? "constructor" : "method",
      extent: node,
      visibility: modifiers.visibility(isInInterface(node) ? "public" : "package"),
      flags: flagsWhere({
        static: modifiers.has("static"),
        abstract: node.type === "method_declaration" && !body && !modifiers.has("native"),
        nameless: node.type === "annotation_type_element_declaration" && name.text === "value",
        required: node.type === "annotation_type_element_declaration" && !node.field("value"),
        final: modifiers.has("final"),
        override: modifiers.annotation("Override"),
        deprecated: modifiers.annotation("Deprecated"),
      }),
    });
    out.within("block", node, index, () => {
      this.typeParameters(node);
      const [declaration, type] = [out.declarationAt(index), node.field("type")];
      declaration.parameters = this.parameters(node.field("parameters"));
      const dimensions = node.field("dimensions");
      if (type) declaration.value = withDimensions(this.type(type), dimensions);
      if (type) declaration.typeText = typeTextOf(type) + typeTextOf(dimensions);
      this.declareParameters(declaration.parameters);
      this.returning.push({ target: declaration.value, values: [] });
      declaration.throws = node.child("throws")?.children.map((thrown) => this.type(thrown));
      for (const thrown of declaration.throws ?? []) out.handle(node, thrown);
      if (modifiers.annotation("SneakyThrows")) out.handle(node, external("Throwable"));
      for (const part of [node.field("value"), ...(body?.children ?? [])]) this.visit(part);
      this.returning.pop();
      if (!type && body && !DELEGATION.test(body.text)) this.impliedDelegation(body, this.enclosing.at(-1)?.superclass);
      if (type && body && runsToItsEnd(body))
        this.returnsNothing({ start: body.end - 1, end: body.end }, declaration.value);
    });
  }

  protected returns(statement: SyntaxNode, value: SyntaxNode | undefined): void {
    const current = this.returning.at(-1);
    if (!value) this.returnsNothing(statement, current?.target);
    else if (!current) this.visit(value);
    else current.values.push(this.put(value, current.target));
  }

  private returnsNothing(at: Span, target: Expression | undefined): void {
    if (target) this.out.operate(at, "flow", external("void"), target);
  }

  protected lambda(node: SyntaxNode, target: Expression = UNKNOWN): Expression {
    const [list, body] = [node.field("parameters"), node.field("body")];
    const result: Expression | undefined = target === UNKNOWN ? undefined : { kind: "result", of: target };
    return this.out.within("block", node, undefined, () => {
      this.out.reassignments.capture(this.out.scope);
      const names = list?.type === "inferred_parameters" ? list.children : list ? [list] : [];
      const parameters: Parameter[] =
        list?.type === "formal_parameters"
          ? this.parameters(list)
          : names.map((name) => ({ ...name.span, name: name.text, value: UNKNOWN }));
      this.declareParameters(
        parameters.map((parameter, position) =>
          parameter.value === UNKNOWN
            ? { ...parameter, value: { kind: "parameter", of: target, position } }
            : parameter,
        ),
      );
      // What a lambda may throw is up to the interface that it implements.
      this.out.handle(node, UNKNOWN);
      const values: Expression[] = [];
      this.returning.push({ target: result, values });
      const givesNothing = body?.type === "block" && runsToItsEnd(body);
      const mayBeDropped = STATEMENT_EXPRESSIONS.has(body?.type ?? "");
      if (body?.type === "block") this.visit(body);
      else
        values.push(
          this.put(body, result && mayBeDropped ? { kind: "variance", of: result, variance: "out" } : result),
        );
      if (givesNothing) this.returnsNothing(body, result);
      const givesValue = givesNothing ? false : (values.length > 0 && !mayBeDropped) || undefined;
      this.returning.pop();
      const written = parameters.map(({ value = UNKNOWN, passing }) => (passing === "rest" ? arrayOf(value) : value));
      return { kind: "lambda", parameters: written, result: this.either(node, values), givesValue };
    });
  }

  private parameters(list: SyntaxNode | undefined): Parameter[] {
    return (list?.children ?? []).flatMap((node): Parameter[] => {
      const name = (node.child("variable_declarator") ?? node).field("name");
      const [type, dimensions] = [node.children.find(isTypeNode), node.field("dimensions")];
      if (!name) return [];
      this.visit(node.child("modifiers"));
      return [
        {
          ...name.span,
          name: name.text,
          passing: node.type === "spread_parameter" ? "rest" : "positional",
          typeText: typeTextOf(type) + typeTextOf(dimensions),
          value: withDimensions(this.type(type), dimensions),
        },
      ];
    });
  }

  private declareParameters(parameters: Parameter[]): void {
    for (const { name, start, end, passing, value = UNKNOWN } of parameters) {
      this.valueNames.add(name);
      this.out.declare(
        { text: name, start, end },
        { kind: "parameter", value: passing === "rest" ? arrayOf(value) : value },
      );
    }
  }
}

/** Whether a statement surely can end without a jump. Where that takes an analysis of its flow, it is taken not to. */
function runsToItsEnd(statement: SyntaxNode | undefined): boolean {
  switch (statement?.type) {
    case "block":
      return statement.children.length === 0 || runsToItsEnd(statement.children.at(-1));
    case "if_statement":
      return !statement.field("alternative") || runsToItsEnd(statement.field("consequence"));
    case "try_statement":
    case "try_with_resources_statement":
    case "synchronized_statement":
      return runsToItsEnd(statement.field("body"));
    default:
      return /^(expression_statement|local_variable_declaration|enhanced_for_statement)$/.test(statement?.type ?? "");
  }
}
