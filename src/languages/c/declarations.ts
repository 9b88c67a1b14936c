import { groupBy, unique } from "../../base/collections.js";
import {
  type Declaration,
  type DeclarationKind,
  type Expression,
  type Form,
  UNKNOWN,
  type Visibility,
} from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { flagsWhere, instanceOf, literal, type Name } from "../builder.js";
import {
  type Declarator,
  isConst,
  type Layer,
  lastPart,
  readDeclarator,
  readTypeDeclarator,
  withoutTemplateArguments,
} from "./declarators.js";
import { CFunctions, DEFINITION, hasKeyword } from "./functions.js";
import type { TokenList } from "./tokens.js";
import { boundAs } from "./types.js";

export const unnamedAt = ({ start }: SyntaxNode): Name => ({ text: "", start, end: start });

/** A variable or a part of one. The part of a temporary is moved from. */
function isLasting(value: SyntaxNode | undefined): boolean {
  if (value?.type !== "field_expression") return value?.type === "identifier";
  return value.field("operator")?.text === "->" || isLasting(value.field("argument"));
}

/** Reads variables, fields, types and templates. */
export abstract class CDeclarations extends CFunctions {
  protected declaration(node: SyntaxNode): void {
    const declarators = node.fields("declarator").map(readDeclarator);
    const base = this.type(node.field("type"));
    for (const declarator of declarators) {
      if (declarator.callable && !this.isConstruction(node, declarator.callable)) this.callable(node, declarator, base);
      else this.variable(node, declarator, base);
    }
    for (const child of node.children) if (child.type === "bitfield_clause") this.visit(child);
    // In `static COMPARER(by_price) { … }`, the grammar sees a variable in brackets.
    const isMade = node.field("declarator")?.type === "parenthesized_declarator" && !declarators[0]?.callable;
    const body = isMade ? node.field("body") : undefined;
    if (!body) return;
    this.out.within("block", body, undefined, () => {
      this.out.scopeAt().open = "the macro that heads the function";
      this.visit(body);
    });
  }

  /** The grammar reads `Lock lock(mutex);` as a prototype, which is seldom what a function body means by it. */
  private isConstruction(node: SyntaxNode, callable: SyntaxNode): boolean {
    const given = callable.field("parameters")?.children ?? [];
    if (!this.source.isCpp || node.type !== "declaration" || hasKeyword(node, "extern") || given.length === 0)
      return false;
    const isValue = (parameter: SyntaxNode) =>
      /identifier$/.test(parameter.field("type")?.type ?? "") && !/\w\s+\w|[*&]$/.test(parameter.text);
    const mayHoldValues =
      this.out.scopeAt().kind === "block" ||
      (!this.source.isHeader &&
        node.field("type")?.type !== "primitive_type" &&
        given.every(({ text }) => /^(\w+::)*([a-z]\w*(?<!_[te])|[A-Z\d_]{5,})$/.test(text)));
    return mayHoldValues && node.field("type")?.text !== "void" && given.every(isValue);
  }

  /** `item` is what a loop gives to the variable. */
  protected variable(node: SyntaxNode, declarator: Declarator, base: Expression, item?: Expression): void {
    const { name, layers, callable } = declarator;
    const { out } = this;
    const isAuto = node.field("type")?.type === "placeholder_type_specifier";
    const given =
      callable?.field("parameters") ?? declarator.initialiser ?? node.field("default_value") ?? node.field("value");
    const declared = this.declared(node, base, declarator);
    if (!name || name.start === name.end || name.type === "structured_binding_declarator") {
      const whole = item ?? this.visit(given);
      if (name?.type === "structured_binding_declarator") this.unpack(name, whole);
      for (const [at, part] of name?.children.entries() ?? [])
        this.declare(part, { kind: "variable", value: this.operate(part, "part", whole, literal("int", `${at}`)) });
      return;
    }
    this.atHome(name, node, (isOutOfLine) => {
      const holder = out.scopeAt().kind;
      const isExternal = hasKeyword(node, "extern") && !given;
      const isObject = this.source.isCpp && layers.length === 0 && !isAuto && !isExternal;
      const isDirect = given?.type.endsWith("_list");
      const isBuilt = given ? isDirect : holder !== "members" && node.type === "declaration";
      const extent = { start: node.start, end: given?.end ?? name.end };
      let value = item ?? UNKNOWN;
      if (item) this.give(name, item, isAuto ? UNKNOWN : boundAs(declared, declarator));
      else if (isObject && isBuilt && node.fields("declarator").length === 1) this.construct(declared, extent, given);
      else if (given && isDirect && given.type !== "initializer_list") {
        const values = this.attachCall(UNKNOWN, extent, given);
        this.giveDirectly(values, isAuto ? UNKNOWN : declared);
        if (isObject) this.noteConstructorCall(declared, given, values);
      } else value = this.initialise(given, isAuto ? UNKNOWN : isDirect ? declared : boundAs(declared, declarator));
      if (given && this.source.isCpp && layers.length === 0 && isLasting(given))
        this.operate(given, "copy", value, isAuto ? value : declared);
      if (isAuto) value = this.operate(given ?? name, layers[0]?.form === "pointer" ? "auto*" : "auto", value);
      const isConstant = hasKeyword(node, "constexpr") || (isConst(node) && !layers.some(isIndirection));
      // A C++ class may take an assignment though it is `const`.
      const isPlain =
        !this.source.isCpp || /^(primitive_type|sized_type_specifier)$/.test(node.field("type")?.type ?? "");
      const isFixed = isConstant && isPlain && layers.length === 0;
      const isStatic = holder === "members" && hasKeyword(node, "static");
      const pointee = layers.findLast(({ form }) => form === "function")?.node;
      const index = this.declare(withoutTemplateArguments(lastPart(name)), {
        kind: holder === "members" ? "field" : isConstant && holder !== "block" ? "constant" : "variable",
        extent: node.type === "for_range_loop" ? name : node,
        value: isAuto ? value : declared,
        typeText: this.typeText(node, declarator),
        parameters: this.parametersOfPointee(pointee),
        visibleFrom: holder === "block" ? name.start : undefined,
        visibility: this.linkage(node),
        form: holder === "members" && hasKeyword(node, "mutable") ? { isMutable: true } : undefined,
        flags: flagsWhere({
          static: isStatic,
          prototype: isExternal || (isStatic && !given && !hasKeyword(node, "inline")),
          "out-of-line": isOutOfLine,
          "read-only": isFixed && holder !== "block",
        }),
      });
      if (holder !== "block") return;
      if (isFixed) out.reassignments.fix(index);
      if (isConstant || ["static", "extern", "thread_local"].some((word) => hasKeyword(node, word)))
        this.notes.lasting.add(index);
    });
  }

  private unpack({ span, children }: SyntaxNode, of: Expression): void {
    const { facts, scope } = this.out;
    facts.constructions.push({ ...span, scope, of, fields: [], positional: children.length, isWhole: true });
  }

  /** In C, `(*run)()` says nothing of its parameters. */
  private parametersOfPointee(pointee: SyntaxNode | undefined): Declaration["parameters"] {
    const list = pointee?.field("parameters");
    return pointee && (this.source.isCpp || list?.children.length) ? this.parameters(list) : undefined;
  }

  protected typeDefinition(node: SyntaxNode): void {
    const type = node.field("type");
    const declarators = node.fields("declarator").map(readTypeDeclarator);
    const isUnnamed = type?.field("body") && !type.field("name");
    // `typedef struct { ... } point;` has only this name for the type, so the type takes it.
    const naming = isUnnamed ? declarators.find(({ name }) => name?.parent === node) : undefined;
    const base = type && naming ? this.tagged(type, naming.name) : this.type(type);
    for (const declarator of declarators) {
      const { name } = declarator;
      if (!name || name.start === name.end || declarator === naming) continue;
      const value = this.declared(node, base, declarator);
      this.declare(name, { kind: "alias", extent: node, value, typeText: this.typeText(node, declarator) });
    }
  }

  protected tagged(node: SyntaxNode, typedefName?: SyntaxNode): Expression {
    const [written, body] = [node.field("name"), node.field("body")];
    const kind = node.type === "enum_specifier" ? "enum" : "class";
    if (!body) return this.mentionedTag(node, kind);
    const { out } = this;
    const last = written && lastPart(written);
    const name = (last && withoutTemplateArguments(last)) ?? typedefName ?? unnamedAt(node);
    const bases = node.child("base_class_clause")?.children.filter(isBase);
    const holdsNothing = node.parent?.type !== "type_definition" && !node.parent?.field("declarator");
    const isScoped = kind === "enum" && (node.child("class") ?? node.child("struct"));
    const template = last?.field("arguments") ? undefined : templateForm(this.source.code, node.parent);
    const grants = kind === "class" && this.source.isCpp && !hidesBase(node) ? [PUBLIC_BASES] : undefined;
    let index = 0;
    const read = () => {
      this.visit(last?.field("arguments"));
      index = this.declare(name, {
        kind,
        extent: typedefName ? node.parent : node,
        specialises: last && this.argumentsOf(last),
        form: template || bases || grants ? { ...template, grants } : undefined,
        supertypes: bases?.map((base) => this.type(base)),
        // Whether an enum is scoped decides what it converts to.
        typeText: isScoped ? "enum class" : undefined,
        flags: flagsWhere({
          tag: written,
          final: node.child("virtual_specifier"),
          overlaid: node.type === "union_specifier",
          transparent: kind === "enum" ? !isScoped : name.text === "" && holdsNothing,
        }),
      });
      out.within("members", body, index, () => (kind === "enum" ? this.enumerators(body) : this.members(node, body)));
    };
    const inner = out.scope;
    // C has no nested types: one that is defined inside a struct belongs to the scope around the struct.
    const isHoisted = !this.source.isCpp && (kind === "enum" || name.text !== "");
    while (isHoisted && out.scopeAt().kind === "members") out.scope = out.scopeAt().parent;
    if (written) this.atHome(written, node, read);
    else read();
    out.scope = inner;
    return instanceOf({ kind: "declaration", index });
  }

  private mentionedTag(node: SyntaxNode, kind: DeclarationKind): Expression {
    const name = node.field("name");
    if (name?.type !== "type_identifier") return this.type(name);
    const { code } = this.source;
    const isForward = code.textAt(code.indexAt(node.end)) === ";";
    const of = this.refer(name, { space: "tag", lenient: isForward || undefined });
    if (isForward) this.declare(name, { kind, extent: node, flags: ["forward", "tag"] });
    return instanceOf(of);
  }

  private enumerators(body: SyntaxNode): void {
    const outer = this.access;
    this.access = undefined;
    for (const item of body.children) {
      const name = item.type === "enumerator" ? item.field("name") : undefined;
      if (name) this.declare(name, { kind: "enum-member", extent: item });
      this.visit(item.field("value"));
    }
    this.access = outer;
  }

  private members(node: SyntaxNode, body: SyntaxNode): void {
    const { out } = this;
    const [outer, first] = [this.access, out.facts.declarations.length];
    const template = node.parent?.type === "template_declaration" ? node.parent : undefined;
    const names = templateParameters(template);
    this.access = undefined;
    for (const name of names) this.declare(name, { kind: "type-parameter" });
    const hidden = this.placeholders.splice(this.placeholders.length - names.length);
    this.access = node.type === "class_specifier" ? "private" : undefined;
    for (const member of body.children) {
      if (member.type !== "access_specifier") this.visit(member);
      else this.access = ACCESS_LEVELS[member.text.replace(/\W/g, "")];
    }
    this.placeholders.push(...hidden);
    this.access = outer;
    const own = out.facts.declarations.slice(first).filter(({ scope }) => scope === out.scope);
    const type = out.declarationAt(out.scopeAt().owner ?? first);
    mergeConstTwins(own);
    if (!own.some(isDeletedSpecial)) type.form?.grants?.push("its implied constructors and assignment");
    if (own.some(({ flags }) => flags?.includes("abstract"))) type.flags = [...(type.flags ?? []), "abstract"];
  }

  protected template(node: SyntaxNode): void {
    const names = templateParameters(node);
    for (const name of names) this.seen.add(name.start);
    // An attribute in a class's heading may name them, though only its body has them in scope.
    const { code } = this.source;
    for (let at = code.indexAt(node.field("parameters")?.end ?? node.end); !/^[{;]?$/.test(code.textAt(at)); at += 1)
      if (names.some(({ text }) => text === code.textAt(at))) this.seen.add(code.tokens[at]?.start ?? 0);
    this.placeholders.push(...names.map(({ text }) => text));
    const { declarations } = this.out.facts;
    const first = declarations.length;
    for (const child of node.children) if (child.role !== "parameters") this.visit(child);
    this.placeholders.length -= names.length;
    const own = declarations.slice(first).find(({ kind }) => kind !== "extension");
    if (own?.kind === "function" || own?.kind === "method")
      own.form = { ...own.form, undeduced: undeducedIn(code, node, names, own.end) };
  }
}

const isDeletedSpecial = ({ kind, name, form }: Declaration): boolean =>
  (kind === "constructor" || name === "operator=") && form?.grants?.includes(DEFINITION) === false;

const isIndirection = ({ form }: Layer) => form === "pointer" || form === "array";

/**
 * Two methods with the same parameters differ in being `const`, and which one a call means is not worked out. Both are
 * given the result that allows more, or where the results differ by more than that, none.
 */
function mergeConstTwins(members: readonly Declaration[]): void {
  const methods = members.filter(({ kind }) => kind === "method");
  const signature = ({ name, parameters = [] }: Declaration) =>
    [name, ...parameters.map((each) => each.typeText)].join();
  for (const twins of groupBy(methods, signature).values()) {
    if (twins.length < 2) continue;
    const results = unique(twins.map(({ typeText }) => typeText?.replace(/^const[ _]|&/g, "")));
    const widest = twins.find(({ typeText }) => !typeText?.startsWith("const")) ?? twins[0];
    const value = results.length === 1 && results[0] !== undefined ? widest?.value : UNKNOWN;
    for (const twin of twins) twin.value = value;
  }
}

const ACCESS_LEVELS: Record<string, Visibility> = { private: "private", protected: "protected" };

const PUBLIC_BASES = "the public access to its bases";

/** The bases of a `class` are private unless they say otherwise. */
function hidesBase(type: SyntaxNode): boolean {
  const parts = type.child("base_class_clause")?.children ?? [];
  const accesses = parts.filter((part) => part.type === "access_specifier");
  const isImplied = type.type === "class_specifier" && accesses.length < parts.filter(isBase).length;
  return isImplied || accesses.some(({ text }) => text !== "public");
}

const isBase = ({ type }: SyntaxNode): boolean => /identifier$|type$/.test(type);

function templateForm(code: TokenList, template: SyntaxNode | undefined): Form | undefined {
  const list = template?.type === "template_declaration" ? template.field("parameters") : undefined;
  if (!list || list.text.includes("...")) return undefined;
  // A mask keeps defaults from the grammar, so they are counted in the tokens.
  const tokens = code.tokens.slice(code.indexAt(list.start), code.indexAt(list.end - 1));
  const defaults = Math.min(list.children.length, tokens.filter(({ text }) => text === "=").length);
  return { typeArguments: list.children.length - defaults, defaults };
}

/** The parameters that have no default, are no pack, and do not stand in the list after the function's name. */
function undeducedIn(code: TokenList, template: SyntaxNode, names: readonly SyntaxNode[], nameEnd: number): number {
  const open = code.indexAt(nameEnd);
  const close = code.textAt(open) === "(" ? code.partnerOf(open) : undefined;
  if (close === undefined || template.field("parameters")?.text.includes("...")) return 0;
  const listed = new Set(code.tokens.slice(open, close).map(({ text }) => text));
  return names.filter(({ text, end }) => !listed.has(text) && code.textAt(code.indexAt(end)) !== "=").length;
}

function templateParameters(template: SyntaxNode | undefined): SyntaxNode[] {
  return (template?.field("parameters")?.children ?? []).flatMap((outer) => {
    const parameter = outer.type === "template_template_parameter_declaration" ? outer.children.at(-1) : outer;
    const isType = parameter?.type.includes("type_parameter");
    const name = isType ? parameter?.child("type_identifier") : readDeclarator(parameter?.field("declarator")).name;
    return name ? [name] : [];
  });
}
