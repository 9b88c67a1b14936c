import { remember } from "../../base/collections.js";
import { mentions } from "../../base/text.js";
import { type Expression, type Parameter, type Reference, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, type FactsBuilder, instanceOf, wordSet } from "../builder.js";
import {
  type Declarator,
  isConst,
  isParameter,
  type Layer,
  lastPart,
  qualifiersOf,
  readParameterDeclarator,
  readTypeDeclarator,
  typeTextOf,
  withoutTemplateArguments,
} from "./declarators.js";
import type { Source } from "./source.js";
import { TYPE_OF, UNNAMED } from "./tokens.js";
import { NUMBERS, numberSpelled } from "./typing/numbers.js";
import { STANDARD_CLASSES } from "./typing/stubs.js";

const MOCK_WRAPPERS = wordSet("NiceMock StrictMock NaggyMock");

export const pointerTo = (value: Expression): Expression => external("pointer", [value]);

const asConst = (value: Expression): Expression =>
  value.kind === "instance" || value.kind === "external" ? Object.assign({}, value, { isConst: true }) : value;

/** What a declarator's name is bound to. Only a reference that can be written through takes less than its type would. */
export const boundAs = (value: Expression, { layers }: Declarator): Expression =>
  layers.at(-1)?.form === "&" && value.kind !== "unknown" && !("isConst" in value)
    ? external("reference", [value])
    : value;

/** Reads names, and the types that they and their declarators spell. A reference is read as what it refers to. */
export abstract class CTypes {
  /** The offsets of the words that have been dealt with. The rest are read from their tokens afterwards. */
  readonly seen = new Set<number>();
  /** Template parameters that no scope declares. What they stand for is not known. */
  protected readonly placeholders: string[] = [];
  private readonly lists = new Map<SyntaxNode, Parameter[]>();

  constructor(
    protected readonly out: FactsBuilder,
    protected readonly source: Source,
  ) {}

  /** Reads any node, and returns what it evaluates to. */
  abstract visit(node: SyntaxNode | undefined): Expression;

  /** Reads a `struct`, `union`, `class` or `enum` specifier, and returns an instance of it. */
  protected abstract tagged(node: SyntaxNode): Expression;

  /** Reads a value that is given to something of a known type. */
  protected abstract initialise(node: SyntaxNode | undefined, target: Expression): Expression;

  protected refer(node: SyntaxNode, details?: Partial<Reference>): Expression {
    this.seen.add(node.start);
    if (
      node.start === node.end ||
      node.text === UNNAMED ||
      (!details?.receiver && this.placeholders.includes(node.text))
    )
      return UNKNOWN;
    const value = this.out.refer(node, details);
    const reference = this.out.referenceOf(value);
    if (reference && !reference.receiver) reference.space ??= this.source.space;
    return value;
  }

  /** A plain, qualified or templated name. `details` go to its first part. */
  protected name(node: SyntaxNode | undefined, details?: Partial<Reference>): Expression {
    if (!node) return UNKNOWN;
    if (node.type === "qualified_identifier") {
      const scope = node.field("scope");
      // `Type::Type` is a constructor, which is no member to look up.
      if (scope && withoutTemplateArguments(scope).text === node.field("name")?.text)
        return this.qualifier(scope, details);
      return this.name(node.fields("name").at(-1), scope ? { receiver: this.qualifier(scope, details) } : { scope: 0 });
    }
    if (node.type.startsWith("template_")) {
      this.visit(node.field("arguments"));
      return this.name(node.field("name"), { ...this.instantiation(node), ...details });
    }
    if (node.type === "dependent_name") return this.name(node.children[0], details);
    if (node.type.endsWith("identifier")) return this.refer(node, details);
    for (const child of node.children) this.visit(child);
    return UNKNOWN;
  }

  /** A name before `::`, which only a type or a namespace can answer to. */
  protected qualifier(node: SyntaxNode, details?: Partial<Reference>): Expression {
    return this.name(node, { space: "type", ...details });
  }

  /** The template arguments of a name, as `Declaration.specialises` has them. */
  protected argumentsOf(name: SyntaxNode): string | undefined {
    const met: string[] = [];
    const numbered = (word: string) => `$${met.includes(word) ? met.indexOf(word) : met.push(word) - 1}`;
    return name
      .field("arguments")
      ?.text.slice(1, -1)
      .replace(/\b(struct|class|typename)\b|\b\w+\s*::(?!\s*(type|value)\b)/g, "")
      .replace(/\w+/g, (word) => (this.placeholders.includes(word) ? numbered(word) : word))
      .replace(/\s+(?![\w$])|(?<!\w)\s+/g, "");
  }

  private instantiation(name: SyntaxNode): Partial<Reference> {
    const list = name.field("arguments");
    const isCounted = list && !list.text.includes("...");
    return {
      templateArguments: this.argumentsOf(name),
      form: isCounted ? { typeArguments: list.children.length } : undefined,
    };
  }

  protected member(name: SyntaxNode | undefined, receiver: Expression): Expression {
    if (name?.type === "qualified_identifier") return this.name(name);
    if (name?.type !== "destructor_name") return this.name(name, { receiver });
    this.name(name.children[0], { receiver, usage: "destructor" });
    return UNKNOWN;
  }

  /** A value of the type that a node names. */
  protected type(node: SyntaxNode | undefined): Expression {
    if (!node) return UNKNOWN;
    if (TYPE_OF.has(node.text)) return UNKNOWN;
    const value = this.writtenType(node);
    return this.source.isUndecided(node.start) ? UNKNOWN : value;
  }

  protected typeText(holder: SyntaxNode, declarator: Declarator): string | undefined {
    const type = holder.field("type") ?? holder;
    return this.source.isUndecided(type.start) || TYPE_OF.has(type.text) ? undefined : typeTextOf(holder, declarator);
  }

  private writtenType(node: SyntaxNode): Expression {
    switch (node.type) {
      case "type_descriptor":
        return this.declared(node, this.type(node.field("type")), readTypeDeclarator(node.field("declarator")));
      case "primitive_type":
        // The grammars take names such as `uint8_t` and `bool` for keywords, so these get no reference.
        this.seen.add(node.start);
        return external(node.text);
      case "sized_type_specifier":
        return external(numberSpelled(node.text));
      case "struct_specifier":
      case "union_specifier":
      case "class_specifier":
      case "enum_specifier":
        return this.tagged(node);
      case "type_identifier":
      case "qualified_identifier":
      case "template_type":
        return this.namedType(node);
      default:
        this.visit(node);
        return UNKNOWN;
    }
  }

  /** A standard type needs no lookup, which a file that adds to `std` would lead astray. */
  protected isStandardType(node: SyntaxNode): boolean {
    const { text } = withoutTemplateArguments(lastPart(node));
    return node.field("scope")?.text === "std" && (STANDARD_CLASSES.has(text) || NUMBERS.has(text));
  }

  protected namedType(node: SyntaxNode): Expression {
    const last = lastPart(node);
    const name = withoutTemplateArguments(last).text;
    const holder = qualifiersOf(node).at(-1);
    if (holder && name.endsWith("iterator")) return this.iteratorOf(node, holder);
    if (holder?.type === "template_type" && last.type === "type_identifier") return this.memberType(node, holder);
    const given = this.typeArguments(last);
    // A mask has hidden its qualifier.
    if (node.type === "template_type" && this.source.textBefore(node.start) === "::") {
      this.seen.add(node.start);
      return STANDARD_CLASSES.has(name) ? external(name, given) : UNKNOWN;
    }
    const of = this.withoutArguments(node);
    if (MOCK_WRAPPERS.has(name)) return given[0] ?? UNKNOWN;
    if (this.isStandardType(node)) return external(name, given);
    const text = /^std::basic_(string(_view)?)<\s*char\s*[,>]/.exec(node.text)?.[1];
    if (text) return external(text);
    return of.kind === "unknown" ? UNKNOWN : instanceOf(of, given);
  }

  /** The type of `Items::iterator` comes from `Items`, since no stub has such members. */
  private iteratorOf(node: SyntaxNode, holder: SyntaxNode): Expression {
    return this.out.operate(node, "iterator", this.holderAndMember(node, holder)[0]);
  }

  private memberType(node: SyntaxNode, holder: SyntaxNode): Expression {
    const [outer, of] = this.holderAndMember(node, holder);
    return of.kind === "unknown" ? UNKNOWN : { kind: "instance", of, outer };
  }

  /** A value of the last qualifier of a name, with its template arguments, and the name that follows. */
  private holderAndMember(node: SyntaxNode, holder: SyntaxNode): [Expression, Expression] {
    let receiver: Expression | undefined;
    for (const outer of qualifiersOf(node).slice(0, -1)) receiver = this.qualifier(outer, { receiver });
    const given = this.typeArguments(holder);
    const of = this.withoutArguments(holder, { receiver, space: "type" });
    const member = this.name(lastPart(node), { receiver: of });
    const { text } = withoutTemplateArguments(holder);
    const isStandard = node.field("scope")?.text === "std" && STANDARD_CLASSES.has(text);
    return [isStandard ? external(text, given) : instanceOf(of, given), member];
  }

  protected typeArguments(name: SyntaxNode): Expression[] {
    return name.field("arguments")?.children.map((argument) => this.type(argument)) ?? [];
  }

  /** Reads a name whose last template arguments have been read already. */
  protected withoutArguments(node: SyntaxNode, details?: Partial<Reference>): Expression {
    const inner = node.type === "qualified_identifier" ? node.fields("name").at(-1) : undefined;
    if (!inner) return this.name(withoutTemplateArguments(node), { ...this.instantiation(node), ...details });
    const scope = node.field("scope");
    return this.withoutArguments(inner, scope ? { receiver: this.qualifier(scope, details) } : { scope: 0 });
  }

  /** The type that a declarator makes of the one before it. `holder` has the qualifiers of that one. */
  protected declared(holder: SyntaxNode, base: Expression, { layers }: Declarator): Expression {
    return layers.reduce((value, layer) => this.wrapped(value, layer), isConst(holder) ? asConst(base) : base);
  }

  private wrapped(value: Expression, { form, node }: Layer): Expression {
    if (form === "function") return this.functionType(node, value);
    if (form === "array") {
      this.visit(node.field("size"));
      return "isConst" in value ? asConst(external("array", [value])) : external("array", [value]);
    }
    if (form !== "pointer") return value;
    const isMemberPointer = this.source.textBefore(node.start) === "::";
    if (isMemberPointer) return UNKNOWN;
    // A function and a pointer to it are used alike, so they are one type here.
    const pointer = value.kind === "external" && value.name === "function" ? value : pointerTo(value);
    return isConst(node) ? asConst(pointer) : pointer;
  }

  protected functionType(callable: SyntaxNode | undefined, result: Expression): Expression {
    const list = callable?.field("parameters");
    const parameters = this.parameters(list);
    const takes = parameters.map(({ passing, value = UNKNOWN }) => (passing ? external("...", [value]) : value));
    const isUnspecified = !this.source.isCpp && list?.children.length === 0;
    const isOpen = isUnspecified || parameters.some(({ optional }) => optional) || (list && this.isUnsure(list));
    const trailing = callable?.child("trailing_return_type")?.children[0];
    return external("function", [isOpen ? UNKNOWN : external("tuple", takes), trailing ? this.type(trailing) : result]);
  }

  /** Whether a list may have other items than it was read with. */
  protected isUnsure(list: SyntaxNode): boolean {
    return this.source.variesWithin(list) || this.source.isMisread(list);
  }

  /** Each list is read once, however often it is asked for. */
  protected parameters(list: SyntaxNode | undefined): Parameter[] {
    if (!list) return [];
    return remember(this.lists, list, () =>
      list.all.flatMap((node): Parameter | [] => {
        if (node.text === "...") return { ...node.span, name: "...", passing: "rest" };
        if (node.type === "identifier") return { ...node.span, name: node.text };
        return isParameter(node) ? this.parameter(node) : [];
      }),
    );
  }

  private parameter(node: SyntaxNode): Parameter {
    const { code } = this.source;
    const declarator = readParameterDeclarator(node.field("declarator"));
    const { name, isPack } = declarator;
    const written = this.declared(node, this.type(node.field("type")), declarator);
    const isArray =
      written.kind === "external" && written.name === "array" && declarator.layers.at(-1)?.form === "array";
    const value = isArray ? external("pointer", written.arguments) : written;
    this.initialise(node.field("default_value"), value);
    if (name) this.seen.add(name.start);
    return {
      start: (name ?? node).start,
      end: (name ?? node).end,
      name: name?.text ?? "",
      passing: isPack ? "rest" : undefined,
      optional: node.field("default_value") || code.textAt(code.indexAt(node.end)) === "=" ? true : undefined,
      headsPack: headsPack(node) || undefined,
      typeText: this.typeText(node, declarator),
      value: isPack && value.kind === "unknown" ? external("any") : boundAs(value, declarator),
    };
  }
}

/** Whether the type of a parameter is the template parameter just before a pack. */
function headsPack(parameter: SyntaxNode): boolean {
  let template = parameter.parent;
  while (template && !/^(template_declaration|compound_statement|field_declaration_list)$/.test(template.type))
    template = template.parent;
  const [head, pack] = template?.field("parameters")?.children.slice(-2) ?? [];
  const name = pack?.type === "variadic_type_parameter_declaration" ? head?.child("type_identifier") : undefined;
  return name !== undefined && mentions(parameter.field("type")?.text ?? "", name.text);
}
