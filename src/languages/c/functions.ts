import { withoutSpace } from "../../base/text.js";
import { type Expression, type Form, type Parameter, UNKNOWN, type Visibility } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { type DeclarationDetails, external, flagsWhere, type Name } from "../builder.js";
import { type Declarator, lastPart, qualifiersOf, withoutTemplateArguments } from "./declarators.js";
import { CExpressions } from "./expressions.js";
import type { Notes } from "./flaws.js";
import { UNNAMED } from "./tokens.js";

/** What a member has unless it is `= delete`. */
export const DEFINITION = "the definition";

const MAY_REPEAT =
  /^(static|template|consteval|constexpr|_*\w*inline_*|_*attribute_*|_*[A-Z][A-Z\d]*_[A-Z\d_]*|INLINE)$/;

export const hasKeyword = (node: SyntaxNode, keyword: string): boolean =>
  node.all.some((child) => child.role === undefined && child.end - child.start < 16 && child.text === keyword);

/** Reads functions, methods and lambdas. */
export abstract class CFunctions extends CExpressions {
  readonly notes: Notes = { captures: new Map(), lasting: new Set() };
  /** The access level in force in the class body being read. */
  protected access: Visibility | undefined;

  protected declare(name: Name, details: DeclarationDetails): number {
    if (name.text !== "") this.seen.add(name.start);
    const holder = this.out.scopeAt(details.scope).kind;
    const origin = this.source.layout.originAt(name.start);
    const flags = [
      ...(details.flags ?? []),
      ...flagsWhere({
        conditional: origin?.isUndecided || this.source.isConditional(origin?.start ?? 0),
        synthetic: origin?.isMade,
        deprecated: holder !== "block" && this.source.isDeprecated(name.start),
      }),
    ];
    // A macro makes a new name of each of these, which nothing else can spell.
    const isUnnamed = name.text === UNNAMED || (origin?.isMade && /__(LINE|COUNTER)__/.test(name.text));
    const named = isUnnamed ? { text: "", start: name.start, end: name.start } : name;
    const index = this.out.declare(named, details);
    const declaration = this.out.declarationAt(index);
    if (flags.length > 0) declaration.flags = flags;
    if (holder === "members") declaration.visibility ??= this.access;
    return index;
  }

  /** `static` keeps a name to its file, but a header's text is part of every file that includes it. */
  protected linkage(node: SyntaxNode): Visibility | undefined {
    const isShared = this.source.isHeader || !/^(file|namespace)$/.test(this.out.scopeAt().kind);
    return !isShared && hasKeyword(node, "static") ? "file" : undefined;
  }

  /** Runs `read` where a name belongs: for `Type::name`, in an extension of that type. */
  protected atHome(name: SyntaxNode, extent: SyntaxNode, read: (isOutOfLine: boolean) => void): void {
    const qualifiers = qualifiersOf(name);
    const [holder, last] = [qualifiers.at(-1), lastPart(name)];
    let around: Expression | undefined;
    let value: Expression | undefined;
    for (const qualifier of qualifiers) {
      around = value;
      value = this.qualifier(qualifier, { receiver: around });
      const reference = this.out.referenceOf(value);
      // `Stack<T>::push` defines a member of the template itself.
      if (reference && /^(\$\d+(\.\.\.)?,?)+$/.test(reference.templateArguments ?? ""))
        reference.templateArguments = "";
    }
    // In `shop::Till::~Till`, the second `Till` is looked up where the first is.
    if (last.type === "destructor_name") this.name(last.children[0], { receiver: around });
    if (holder) this.extend(withoutTemplateArguments(holder), extent, value ?? UNKNOWN, () => read(true));
    else read(false);
  }

  protected extend(name: Name, extent: SyntaxNode, value: Expression, read: () => void): void {
    const outer = this.access;
    this.access = undefined;
    this.out.within("members", extent, this.out.declare(name, { kind: "extension", extent, value }), read);
    this.access = outer;
  }

  protected callable(node: SyntaxNode, declarator: Declarator, base: Expression): void {
    const { name: written, callable } = declarator;
    if (!written || !callable) return;
    const { out } = this;
    const name = this.functionName(withoutTemplateArguments(lastPart(written)));
    // The grammar takes the empty body of `void reset() {};` for a value.
    const hasEmptyBody = node.field("default_value")?.type === "initializer_list";
    const isPure = !hasEmptyBody && (node.child("pure_virtual_clause") ?? node.field("default_value"));
    const isDefinition = hasEmptyBody || (node.type === "function_definition" && !isPure);
    const isMarked = callable.child("virtual_specifier");
    // No function returns a function, so in `NAME(total)(int net)` a macro makes the name.
    const outer = declarator.layers.at(-1);
    const isNamedByMacro = outer?.form === "function";
    const list = (isNamedByMacro ? outer.node : callable).field("parameters");
    const isUnsure = isNamedByMacro || (list && this.isUnsure(list));
    this.atHome(written, node, (isOutOfLine) => {
      const { kind, owner } = out.scopeAt();
      const isMember = kind === "members";
      const isConstructor = isMember && owner !== undefined && out.declarationAt(owner).name === name.text;
      const index = this.declare(name, {
        kind: isConstructor ? "constructor" : isMember ? "method" : "function",
        extent: node,
        typeText: isConstructor ? undefined : this.typeText(node, declarator),
        visibility: this.linkage(node),
        form: this.formOf(node, callable, isMember && !isOutOfLine, isConstructor),
        flags: flagsWhere({
          static: isMember && hasKeyword(node, "static"),
          abstract: isPure && !name.text.startsWith("~"),
          final: callable.all.some(({ text }) => text === "final"),
          override: isMarked && !name.text.startsWith("~"),
          "non-virtual": isMember && !isPure && !isMarked && !hasKeyword(node, "virtual"),
          "inherits-virtual": isMarked && !hasKeyword(node, "virtual"),
          prototype: !isDefinition && !isPure,
          "unique-body": isDefinition && (isOutOfLine || !isMember) && this.hasUniqueBody(node, name),
          "out-of-line": isOutOfLine,
          explicit: isMember && hasKeyword(node, "explicit"),
          wrapped: isUnsure,
          // Before C23, empty brackets say nothing of the parameters.
          lenient: !this.source.isCpp && list?.children.length === 0,
        }),
      });
      out.within("block", node, index, () => {
        const declaration = out.declarationAt(index);
        const trailing = callable.child("trailing_return_type")?.children[0];
        const parameters = this.parameters(list);
        if (isDefinition || trailing) this.declareParameters(parameters);
        declaration.parameters = parameters.map((each) => {
          // Such a constructor takes any number of values in braces.
          if (isConstructor && each.typeText?.includes("initializer_list<") && parameters.length === 1)
            return { ...each, passing: "rest", value: UNKNOWN };
          return isUnsure ? { ...each, value: UNKNOWN } : each;
        });
        const cast = lastPart(written).type === "operator_cast" ? lastPart(written) : undefined;
        const result = () => this.declared(cast ?? node, cast ? this.type(cast.field("type")) : base, declarator);
        if (!isConstructor && !isNamedByMacro) declaration.value = trailing ? this.type(trailing) : result();
        const initialisers = node.child("field_initializer_list")?.children ?? [];
        for (const initialiser of initialisers) this.initialiser(initialiser);
        if (isConstructor && isDefinition && !this.endsWith(node, "default") && !this.endsWith(node, "delete"))
          declaration.initialises = initialisers.map(({ children: [first] }) => first?.text ?? "");
        const isTyped = declaration.value !== undefined && declaration.value.kind !== "unknown";
        // A `const` method may later be given the result of its twin, which is for its callers alone.
        const isShared = declaration.form?.qualifiers?.includes("const") && declaration.typeText?.startsWith("const");
        const own: Expression = (isShared && declaration.value) || {
          kind: "result",
          of: { kind: "declaration", index },
        };
        this.results.push(isTyped ? own : UNKNOWN);
        this.visit(node.field("body") ?? node.child("try_statement"));
        this.results.pop();
      });
    });
  }

  /** A macro before the name may stand for `inline`, and a mask may hide that. */
  private hasUniqueBody(definition: SyntaxNode, name: Name): boolean {
    const isFreeStanding = /^(translation_unit|declaration_list)$/.test(definition.parent?.type ?? "");
    const type = definition.field("type") ?? name;
    return isFreeStanding && ![type, name].some(({ start }) => this.source.isPrecededBy(start, MAY_REPEAT));
  }

  private formOf(node: SyntaxNode, callable: SyntaxNode, isInClass: boolean, isConstructor: boolean): Form | undefined {
    const throwsNothing = /^(noexcept|throw)\s*(\(\s*(true)?\s*\))?$/;
    const qualifiers = [
      ...(hasKeyword(callable, "const") ? ["const" as const] : []),
      ...(callable.children.some(({ role, text }) => !role && throwsNothing.test(text)) ? ["noexcept" as const] : []),
    ];
    if (!isInClass && qualifiers.length === 0) return undefined;
    const grants = isInClass ? this.grantsOf(node, callable, isConstructor) : undefined;
    return { grants, qualifiers: qualifiers.length > 0 ? qualifiers : undefined };
  }

  /** By the text as written, since the grammar is given a body in place of `= default` and `= delete`. */
  private endsWith(method: SyntaxNode, keyword: string): boolean {
    const { code } = this.source;
    const last = code.indexAt(method.end - 1);
    return [last, last - 1].some((at) => code.textAt(at) === keyword);
  }

  private grantsOf(method: SyntaxNode, callable: SyntaxNode, isConstructor: boolean): string[] {
    const grants = {
      [DEFINITION]: !this.endsWith(method, "delete"),
      "the implicit conversion":
        isConstructor && !hasKeyword(method, "explicit") && callable.field("parameters")?.children.length,
    };
    return Object.entries(grants).flatMap(([grant, isGiven]) => (isGiven ? grant : []));
  }

  /** What each function being read returns. */
  protected readonly results: Expression[] = [];

  private functionName(node: SyntaxNode): Name {
    const text = node.type === "operator_cast" ? `operator ${node.field("type")?.text}` : withoutSpace(node.text);
    return { text, start: node.start, end: node.end };
  }

  /** One item after the colon of a constructor. It names a field or a base class. */
  protected initialiser(node: SyntaxNode): void {
    const [name, list] = [node.children[0], node.children.at(-1)];
    // In `size(size)`, the parameter does not hide the field.
    const { kind, parent } = this.out.scopeAt();
    const target = this.name(name, kind === "block" ? { scope: parent } : undefined);
    if (!list || list === name) return;
    // What is named like a class is taken for a base. The type of anything else is not known here.
    const isBase = /^[A-Z]|::|</.test(name?.text ?? "") && !list.child("initializer_pair");
    if (!isBase && list.type === "initializer_list") this.initialise(list, target);
    else {
      const given = this.attachCall(isBase ? target : UNKNOWN, node, list);
      if (list.type !== "initializer_list") this.giveDirectly(given, target);
      // A field may be named like a class too.
      this.noteConstructorCall(target, list, given);
    }
  }

  protected declareParameters(parameters: Parameter[]): void {
    for (const { name, start, end, value: bound } of parameters) {
      const value = bound?.kind === "external" && bound.name === "reference" ? bound.arguments?.[0] : bound;
      if (/^\w/.test(name)) this.declare({ text: name, start, end }, { kind: "parameter", value });
    }
  }

  /** A lambda, a `catch` clause or a `requires` expression. It gives the type that a lambda has. */
  protected parameterised(node: SyntaxNode): Expression {
    const captures = node.field("captures")?.children ?? [];
    const values = captures.map((capture) => this.visit(capture.field("right") ?? capture));
    const own = node
      .field("template_parameters")
      ?.children.flatMap((each) => each.child("type_identifier")?.text ?? []);
    this.placeholders.push(...(own ?? []));
    const type = this.out.within("block", node, undefined, () => {
      captures.forEach((capture, position) => {
        const name = capture.field("left");
        if (name) this.declare(name, { kind: "variable", value: values[position] });
      });
      if (node.type === "lambda_expression" && captures.every(({ type }) => type !== "lambda_default_capture"))
        this.notes.captures.set(this.out.scope, new Set(node.field("captures")?.text.match(/\w+/g)));
      const head = node.field("declarator") ?? node;
      // What a lambda returns is not inferred, and is taken to suit.
      const shape = this.functionType(head, external("any"));
      this.declareParameters(this.parameters(head.field("parameters")));
      const isWritten = shape.kind === "external" && head.child("trailing_return_type");
      this.results.push((isWritten && shape.arguments?.[1]) || UNKNOWN);
      this.visit(node.field("body"));
      this.results.pop();
      return shape;
    });
    this.placeholders.length -= own?.length ?? 0;
    return node.type === "lambda_expression" ? type : UNKNOWN;
  }
}
