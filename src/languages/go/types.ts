import { withoutSpace } from "../../base/text.js";
import { type Declaration, type Expression, type Parameter, UNKNOWN, type Visibility } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, type FactsBuilder, instanceOf, type Name, sizedArray } from "../builder.js";

export type Signature = Required<Pick<Declaration, "parameters" | "results">> &
  Pick<Declaration, "value" | "typeText"> & { returned: Parameter[] };

const SYNONYMS: Record<string, string> = { any: "interface{}", byte: "uint8", rune: "int32" };

export const visibilityOf = ({ text }: Name): Visibility | undefined => (/^\p{Lu}/u.test(text) ? undefined : "package");

export const listOf = (item: Expression): Expression => external("slice", [item]);

export const pointerTo = (item: Expression): Expression => external("pointer", [item]);

/** Package qualifiers and parameter names are left out, because they differ between files that mean the same type. */
export function typeTextOf(node: SyntaxNode | undefined): string {
  if (!node) return "";
  if (node.type === "qualified_type") return node.field("name")?.text ?? "";
  if (node.type === "type_identifier") return (Object.hasOwn(SYNONYMS, node.text) && SYNONYMS[node.text]) || node.text;
  if (node.type === "function_type") {
    return `func(${typeTextsOf(node.field("parameters")).join(",")})${resultTextOf(node.field("result"))}`;
  }
  return node.all.length === 0 ? withoutSpace(node.text) : node.all.map(typeTextOf).join("");
}

function typeTextsOf(list: SyntaxNode | undefined): string[] {
  return (list?.children ?? []).flatMap((item) => {
    const text = (item.child("...") ? "..." : "") + typeTextOf(item.field("type"));
    return Array<string>(item.fields("name").length || 1).fill(text);
  });
}

function resultTextOf(result: SyntaxNode | undefined): string {
  if (result?.type !== "parameter_list") return typeTextOf(result);
  const texts = typeTextsOf(result);
  return texts.length > 1 ? `(${texts.join(",")})` : texts.join("");
}

/** The name of a type without its pointer, package and type arguments. */
export function baseNameOf(type: SyntaxNode | undefined): SyntaxNode | undefined {
  if (!type || type.type === "type_identifier") return type;
  return baseNameOf(type.field("name") ?? type.field("type") ?? type.children[0]);
}

/** Reads Go types and signatures. */
export abstract class GoTypes {
  private readonly signatures = new Map<Expression, Signature>();

  constructor(protected readonly out: FactsBuilder) {}

  /** Reads any node, and returns what it evaluates to. */
  abstract visit(node: SyntaxNode | undefined): Expression;

  /** A value of the type. The grammar reads some types as expressions, so those are accepted too. */
  protected type(node: SyntaxNode | undefined): Expression {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "type_identifier":
      case "qualified_type":
        return this.instantiated(this.typeName(node), []);
      case "identifier":
      case "selector_expression":
        return instanceOf(this.typeName(node));
      case "generic_type":
        return this.instantiated(this.typeName(node.field("type")), this.typeArguments(node));
      case "pointer_type":
      case "unary_expression":
        return pointerTo(this.type(node.children.at(-1)));
      case "parenthesized_type":
      case "parenthesized_expression":
      case "negated_type":
        return this.type(node.children[0]);
      case "type_elem":
      case "type_constraint": {
        const options = node.children.map((option) => this.type(option));
        return (options.length === 1 && options[0]) || UNKNOWN;
      }
      case "slice_type":
        return listOf(this.type(node.field("element")));
      case "array_type":
      case "implicit_length_array_type":
        this.out.asConstant(() => this.visit(node.field("length")));
        return sizedArray(this.type(node.field("element")), node.field("length")?.text);
      case "map_type": {
        const key = this.type(node.field("key"));
        if (key.kind === "instance" && node.field("key")?.text !== "string") this.out.operate(node, "key", key);
        return external("map", [key, this.type(node.field("value"))]);
      }
      case "channel_type":
        return external(`${node.all[0]?.text === "<-" ? "<-" : ""}chan${node.all[1]?.text === "<-" ? "<-" : ""}`, [
          this.type(node.field("value")),
        ]);
      case "function_type":
        return this.callable(this.signature(node));
      case "struct_type":
      case "interface_type":
        return this.anonymousType(node);
      default:
        for (const child of node.children) this.visit(child);
        return UNKNOWN;
    }
  }

  protected callable(signature: Signature): Expression {
    const value = functionValue(signature);
    this.signatures.set(value, signature);
    return value;
  }

  /** What a field or variable declares by holding a value. One that holds a function is called like a function. */
  protected holding(value: Expression): Partial<Declaration> {
    const signature = this.signatures.get(value);
    return { value, parameters: signature?.parameters, results: signature?.results };
  }

  private instantiated(name: Expression, typeArguments: Expression[]): Expression {
    const reference = this.out.referenceOf(name);
    if (reference) reference.form = { typeArguments: typeArguments.length };
    return instanceOf(name, typeArguments);
  }

  protected typeName(node: SyntaxNode | undefined): Expression {
    const [qualifier, name] = [node?.field("package"), node?.field("name")];
    if (qualifier && name) return this.out.refer(name, { receiver: this.out.refer(qualifier) });
    return node?.type === "type_identifier" ? this.out.refer(node) : this.visit(node);
  }

  protected typeArguments(node: SyntaxNode): Expression[] {
    return (node.field("type_arguments")?.children ?? []).map((argument) => this.type(argument));
  }

  protected typeParameters(node: SyntaxNode): void {
    for (const group of node.field("type_parameters")?.children ?? []) {
      const supertypes = [this.type(group.field("type"))];
      for (const name of group.fields("name")) this.out.declare(name, { kind: "type-parameter", supertypes });
    }
  }

  protected signature(node: SyntaxNode): Signature {
    const parameters = this.parameters(node.field("parameters"));
    const result = node.field("result");
    const returned =
      result && result.type !== "parameter_list"
        ? [{ ...result.span, name: "", value: this.type(result) }]
        : this.parameters(result);
    const values = returned.map(({ value }) => value ?? UNKNOWN);
    const value = values.length > 1 ? external("tuple", values) : (values[0] ?? external("void"));
    return { parameters, returned, value, results: values.length, typeText: resultTextOf(result) };
  }

  private parameters(list: SyntaxNode | undefined): Parameter[] {
    const items = list?.children ?? [];
    return items.flatMap((written, at) => {
      // The grammar takes the first of a long row of names for types, though a list has names throughout or none.
      const item = items.slice(at).find((each) => each.field("name")) ?? written;
      const type = item.field("type");
      const shared = {
        passing: item.type === "variadic_parameter_declaration" ? "rest" : "positional",
        typeText: typeTextOf(type),
        value: this.type(type),
      } as const;
      const names = item === written ? item.fields("name") : [written];
      if (names.length === 0) return [{ ...item.span, name: "", ...shared }];
      return names.map((name) => ({ ...name.span, name: name.text, ...shared }));
    });
  }

  protected typeDeclaration(node: SyntaxNode): void {
    const [name, type] = [node.field("name"), node.field("type")];
    if (!name || !type) return;
    const isAlias = node.type === "type_alias";
    const index = this.out.declare(name, {
      kind: isAlias ? "alias" : type.type === "interface_type" ? "interface" : "class",
      extent: node,
      visibility: visibilityOf(name),
      form: {
        sort: type.type === "interface_type" ? "interface" : undefined,
        typeArguments: (node.field("type_parameters")?.children ?? []).flatMap((group) => group.fields("name")).length,
      },
      typeText: /^(struct|interface)_type$/.test(type.type) ? undefined : typeTextOf(type),
    });
    this.out.within(isAlias ? "block" : "members", node, isAlias ? undefined : index, () => {
      this.typeParameters(node);
      const declaration = this.out.declarationAt(index);
      if (isAlias) declaration.value = this.type(type);
      else declaration.supertypes = this.members(type);
      if (!isAlias && declaration.typeText) declaration.value = declaration.supertypes?.[0];
    });
  }

  private anonymousType(node: SyntaxNode): Expression {
    if (node.type === "interface_type" && node.children.length === 0) return external("any");
    const index = this.out.declare(
      { text: "", start: node.start, end: node.start },
      { kind: node.type === "interface_type" ? "interface" : "class", extent: node, visibility: "file" },
    );
    this.out.declarationAt(index).supertypes = this.out.within("members", node, index, () => this.members(node));
    return instanceOf({ kind: "declaration", index });
  }

  /** Declares the members of a type, and returns the types whose members it takes on. */
  private members(type: SyntaxNode): Expression[] {
    if (type.type === "interface_type") return type.children.flatMap((item) => this.interfaceItem(item));
    if (type.type === "struct_type") return (type.children[0]?.children ?? []).flatMap((item) => this.field(item));
    return [this.type(type)];
  }

  private interfaceItem(node: SyntaxNode): Expression[] {
    const name = node.field("name");
    if (node.type !== "method_elem" || !name) return [this.type(node)];
    const { returned: _, ...signature } = this.signature(node);
    const visibility = visibilityOf(name);
    this.out.declare(name, {
      kind: "method",
      extent: node,
      flags: ["abstract", "takes-self"],
      visibility,
      ...signature,
    });
    return [];
  }

  private field(node: SyntaxNode): Expression[] {
    const [type, names] = [node.field("type"), node.fields("name")];
    const value = names.length === 0 && node.child("*") ? pointerTo(this.type(type)) : this.type(type);
    const embedded = names.length === 0 ? baseNameOf(type) : undefined;
    for (const name of embedded ? [embedded] : names) {
      const typeText = (embedded && node.child("*") ? "*" : "") + typeTextOf(type);
      this.out.declare(name, {
        kind: "field",
        extent: node,
        ...this.holding(value),
        typeText,
        visibility: visibilityOf(name),
      });
    }
    this.visit(node.field("tag"));
    return embedded ? [value] : [];
  }
}

function functionValue({ parameters, value }: Signature): Expression {
  const takes = parameters.map(({ passing, value = UNKNOWN }) =>
    passing === "rest" ? external("...", [value]) : value,
  );
  return external("function", [external("tuple", takes), value ?? UNKNOWN]);
}
