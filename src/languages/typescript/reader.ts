import { remember } from "../../base/collections.js";
import type { Span } from "../../base/text.js";
import {
  type Call,
  type Declaration,
  type Expression,
  type Reference,
  UNKNOWN,
  type Visibility,
} from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import type { DeclarationDetails, FactsBuilder, Name } from "../builder.js";

/** What the context wants of a value. It gives literals and callbacks their types. */
export interface Expected {
  type?: Expression;
  /** The compiler lets the value have more or fewer keys than the type, as in a cast. */
  loose?: boolean;
  /** The values of a callback's first parameters. */
  parameters?: Expression[];
  /** The declaration to which an object literal with no other type belongs. */
  holder?: number;
}

/** The function being read, or the file. */
export interface Frame {
  /** Where `var` declares. */
  scope: number;
  self: Expression;
  /** In a method, what the class extends. */
  parent?: Reference;
  returns?: Expected;
  returned: Expression[];
  returnedAt: SyntaxNode[];
  /** The source text of values that a type guard has tested, after which their declared type may not hold. */
  narrowed: Set<string>;
  usesArguments?: boolean;
}

export const newFrame = (scope: number, self: Expression): Frame => ({
  scope,
  self,
  returned: [],
  returnedAt: [],
  narrowed: new Set(),
});

/** The state that the readers of one file share. */
export abstract class Reader {
  frame = newFrame(0, UNKNOWN);
  /** Whether declarations in the current file or namespace are visible outside it without `export`. */
  exportsAll = false;
  /** Set where other files may add to an interface: in global declarations, or in `declare module` of `module`. */
  ambient?: { module?: Expression };
  /** The declaration to which the inline types being read belong. */
  typeHolder?: number;
  /** Calls whose result went into a variable, by the index of that variable. */
  readonly storedCalls = new Map<number, Call>();
  /** The code that a test of types expects the compiler to refuse. */
  readonly excused: Span[] = [];
  private readonly names = new Map<string, number>();
  private readonly heldScopes = new Map<number | undefined, number>();

  constructor(
    readonly out: FactsBuilder,
    readonly text: string,
    /** Whether a compiler holds the file to its types. */
    readonly isTyped: boolean,
    readonly importTypes: ReadonlyMap<number, Name>,
  ) {}

  /** Reads a statement or expression, and returns what it evaluates to. */
  abstract visit(node: SyntaxNode | undefined, expected?: Expected): Expression;

  /** Reads a type, and returns a value of it. */
  abstract type(node: SyntaxNode | undefined): Expression;

  visitChildren(node: SyntaxNode): void {
    for (const child of node.all) if (child.isNamed) this.visit(child);
  }

  /** Declares a name that `lookup` can find. */
  bind(name: Name, details: DeclarationDetails): number {
    const index = this.out.declare(name, details);
    this.names.set(`${details.scope ?? this.out.scope} ${name.text}`, index);
    return index;
  }

  /** The nearest binding of a name among those read so far. */
  lookup(name: string): { index: number; declaration: Declaration } | undefined {
    for (let scope = this.out.scope; scope >= 0; scope = this.out.scopeAt(scope).parent) {
      const index = this.names.get(`${scope} ${name}`);
      if (index !== undefined) return { index, declaration: this.out.declarationAt(index) };
    }
    return undefined;
  }

  visibilityOf(statement: SyntaxNode): Visibility | undefined {
    if (this.out.scopeAt().kind === "block") return undefined;
    const parent = outerStatement(statement);
    const isExported = parent.type === "export_statement" && !parent.child("default");
    return isExported || (this.exportsAll && !parent.child("default")) ? undefined : "file";
  }

  module(specifier: SyntaxNode | undefined): Expression {
    const name = literalText(specifier);
    return name?.text ? this.out.refer(name, { usage: "module" }) : UNKNOWN;
  }

  /** Opens the body of a type without entering it, so that the members' own code keeps the scopes around it. */
  membersOf(owner: number, span: Span): number {
    const scope = this.out.within("members", span, owner, () => this.out.scope);
    this.out.scopeAt(scope).parent = this.out.declarationAt(owner).scope;
    return scope;
  }

  /**
   * Declares a type or function that has no name. It goes in a scope of its holder's, which tells its members from their
   * namesakes. Without a holder it is local, and nothing else can depend on it.
   */
  anonymous(node: Span, holder: number | undefined, details: DeclarationDetails): number {
    const scope = remember(this.heldScopes, holder, () => {
      const { start, end } = node;
      const parent = holder === undefined ? 0 : this.out.declarationAt(holder).scope;
      const kind = holder === undefined ? "block" : "namespace";
      return (
        this.out.facts.scopes.push({ kind, parent, owner: holder, start, end: holder === undefined ? start : end }) - 1
      );
    });
    return this.out.declare({ text: "", start: node.start, end: node.start }, { extent: node, scope, ...details });
  }

  holdingTypes<T>(holder: number | undefined, read: () => T): T {
    const outer = this.typeHolder;
    this.typeHolder = holder;
    const result = read();
    this.typeHolder = outer;
    return result;
  }

  inFrame<T>(frame: Frame, read: () => T): T {
    const outer = this.frame;
    this.frame = frame;
    const result = this.holdingTypes(undefined, read);
    this.frame = outer;
    return result;
  }
}

/** A declaration with the `export` and `declare` around it. */
export function outerStatement(node: SyntaxNode): SyntaxNode {
  let outer = node;
  while (outer.parent?.type === "export_statement" || outer.parent?.type === "ambient_declaration")
    outer = outer.parent;
  return outer;
}

/** The contents of a string, or of a template without substitutions. */
export function literalText(node: SyntaxNode | undefined): Name | undefined {
  const isPlain = node?.type === "string" || (node?.type === "template_string" && !node.child("template_substitution"));
  return node && isPlain ? { text: node.text.slice(1, -1), start: node.start + 1, end: node.end - 1 } : undefined;
}

/** The name of a member or key, unless it is computed. */
export const keyName = (node: SyntaxNode | undefined): Name | undefined =>
  node?.type === "computed_property_name" ? literalText(node.children[0]) : (literalText(node) ?? node);

/** The last name of `a.b.c`. */
export const lastName = (node: SyntaxNode | undefined): string =>
  (node?.field("property") ?? (node?.type.endsWith("identifier") ? (node.field("name") ?? node) : undefined))?.text ??
  "";

type FunctionNode = SyntaxNode & { type: "arrow_function" | "function_expression" | "generator_function" };

export const isFunctionNode = (node: SyntaxNode | undefined): node is FunctionNode =>
  node?.type === "arrow_function" || node?.type === "function_expression" || node?.type === "generator_function";

export const declared = (index: number): Expression => ({ kind: "declaration", index });

/** The block comment that a declaration follows. */
export function docCommentOf({ text }: Reader, node: Span): string {
  let end = node.start;
  while (end > 0 && text.charCodeAt(end - 1) <= 32) end -= 1;
  return text.startsWith("*/", end - 2) ? text.slice(text.lastIndexOf("/*", end - 3), end) : "";
}

export const isDeprecated = (reader: Reader, node: Span): boolean => docCommentOf(reader, node).includes("@deprecated");
