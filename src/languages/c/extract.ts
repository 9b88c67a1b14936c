import { type Expression, type FileFacts, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, FactsBuilder, flagsWhere } from "../builder.js";
import { CDeclarations, unnamedAt } from "./declarations.js";
import { lastPart, qualifiersOf, readDeclarator, readTypeDeclarator, withoutTemplateArguments } from "./declarators.js";
import { readDirectives } from "./directives.js";
import { flawsOf } from "./flaws.js";
import { placeFacts, readReplacedNames, readUnparsedNames } from "./leftovers.js";
import { Source } from "./source.js";
import { isName, type Token } from "./tokens.js";

const NAMED_TEST = /^(TYPED_)?TEST(_[FP])?$/;
/** Test macros whose body is a method of the class that their first argument names. */
const FIXTURE_TEST = /^(TEST_[FP]|TYPED_TEST(_P)?|TEST_CASE_METHOD|TEST_CASE_FIXTURE|BENCHMARK(_DEFINE)?_F)$/;

export function extractC(text: string, extension: string, prelude = ""): FileFacts {
  const source = new Source(text, extension, prelude);
  const out = new FactsBuilder(source.syntax, source.code.tokens.at(-1)?.end ?? 0);
  const reader = new CStatements(out, source);
  reader.visit(source.syntax.root);
  readUnparsedNames(out, source, reader.seen);
  placeFacts(out, source);
  readReplacedNames(out, source);
  readDirectives(out, source);
  out.facts.comments = source.comments;
  out.facts.dialect = source.isCpp ? "c++" : "c";
  const readString = ({ kind, text, start, end }: Token) => {
    if (kind === "string" && text.endsWith('"'))
      out.facts.strings.push({ start: start + text.indexOf('"') + 1, end: end - 1 });
  };
  for (const tokens of [source.written.tokens, ...source.branches.setAside]) tokens.forEach(readString);
  for (const { keyword, tokens } of source.branches.directives) if (keyword === "define") tokens.forEach(readString);
  for (const flaw of flawsOf(out.facts, source, reader.notes)) out.refuse(flaw, flaw);
  return out.finish();
}

interface Switch {
  subject: Expression;
  labels: Expression[];
  hasDefault: boolean;
}

class CStatements extends CDeclarations {
  private readonly switches: Switch[] = [];

  visit(node: SyntaxNode | undefined): Expression {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "declaration":
      case "field_declaration":
      case "function_definition":
        if (this.isInPlace(node)) this.declaration(node);
        break;
      case "type_definition":
        this.typeDefinition(node);
        break;
      case "struct_specifier":
      case "union_specifier":
      case "class_specifier":
      case "enum_specifier":
        return this.tagged(node);
      case "template_declaration":
        this.template(node);
        break;
      case "namespace_definition":
        this.namespace(node, namespaceParts(node.field("name")));
        break;
      case "alias_declaration":
      case "concept_definition":
      case "namespace_alias_definition":
        this.alias(node);
        break;
      case "using_declaration":
        this.using(node);
        break;
      case "friend_declaration":
        this.friend(node);
        break;
      case "lambda_expression":
      case "catch_clause":
      case "requires_expression":
        return this.parameterised(node);
      case "parameter_list":
        this.parameters(node);
        break;
      case "field_initializer":
        this.initialiser(node);
        break;
      case "return_statement":
        this.returned(node, this.results.at(-1) ?? UNKNOWN);
        break;
      case "for_range_loop":
        this.out.within("block", node, undefined, () => this.rangeLoop(node));
        break;
      case "compound_statement":
        this.block(node);
        break;
      case "for_statement":
      case "if_statement":
      case "while_statement":
      case "do_statement":
        this.out.within("block", node, undefined, () => this.controlled(node));
        break;
      case "switch_statement":
        this.out.within("block", node, undefined, () => this.switch(node));
        break;
      case "case_statement":
        this.label(node);
        break;
      case "ERROR":
        // Pieces of a misread construct mean nothing alone. Their names are read from the tokens.
        for (const child of node.children) if (WHOLE.test(child.type)) this.visit(child);
        break;
      default:
        return this.expression(node);
    }
    return UNKNOWN;
  }

  /** Whether the braces around a declaration agree with the syntax tree. After an error they may not. */
  private isInPlace(node: SyntaxNode): boolean {
    const { kind } = this.out.scopeAt();
    if (this.source.syntax.errors.length === 0 || kind === "block" || kind === "members") return true;
    return this.source.levelAt(node.start) === "file";
  }

  private block(node: SyntaxNode): void {
    const read = () => this.out.within("block", node, undefined, () => this.expression(node));
    const { code, masked } = this.source;
    const macro = masked.macroBlocks.get(node.start);
    // GoogleTest only pastes the names of a suite and a test together.
    if (macro !== undefined && NAMED_TEST.test(code.textAt(macro)) && code.textAt(macro + 5) === ")")
      for (const { start } of code.tokens.slice(macro + 2, macro + 5)) this.seen.add(start);
    const fixture = macro !== undefined && FIXTURE_TEST.test(code.textAt(macro)) ? code.tokens[macro + 2] : undefined;
    if (!fixture || !isName(fixture)) read();
    else {
      this.seen.add(fixture.start);
      this.extend(fixture, node, this.out.refer(fixture), read);
    }
  }

  private returned(node: SyntaxNode, result: Expression): void {
    if (node.children[0]) this.initialise(node.children[0], result);
    else this.give(node, external("void"), result);
  }

  private controlled({ children }: SyntaxNode): void {
    for (const child of children) {
      const value = this.visit(child);
      if (child.role === "condition") this.condition(child, value);
    }
  }

  private switch(node: SyntaxNode): void {
    const head = node.field("condition") ?? node;
    const own: Switch = { subject: this.visit(node.field("condition")), labels: [], hasDefault: false };
    this.operate(head, "switch on", own.subject);
    this.switches.push(own);
    this.visit(node.field("body"));
    this.switches.pop();
    const listsNames = own.labels.length > 0 && own.labels.every(({ kind }) => kind === "reference");
    if (listsNames && !own.hasDefault) this.out.operate(head, "switch", ...own.labels);
  }

  private label({ children }: SyntaxNode): void {
    const own = this.switches.at(-1);
    if (own && children[0]?.role !== "value") own.hasDefault = true;
    for (const child of children) {
      const value = this.visit(child);
      if (child.role !== "value" || !own) continue;
      own.labels.push(value);
      // Only C++ has values that a switch takes and that cannot be compared with each other.
      if (this.source.isCpp) this.operate(child, "==", own.subject, value);
    }
  }

  private rangeLoop(node: SyntaxNode): void {
    this.visit(node.field("initializer"));
    const range = node.field("right");
    const item = this.operate(range ?? node, "iterate", this.visit(range));
    this.variable(node, readDeclarator(node.field("declarator")), this.type(node.field("type")), item);
    this.visit(node.field("body"));
  }

  private namespace(node: SyntaxNode, [name, ...inner]: SyntaxNode[]): void {
    const index = this.declare(name ?? unnamedAt(node), {
      kind: "namespace",
      extent: node,
      // A file that specialises a standard template opens `std`, and does not declare it.
      flags: flagsWhere({ transparent: !name || node.child("inline"), "out-of-line": name?.text === "std" }),
    });
    const first = this.out.facts.declarations.length;
    this.out.within("namespace", node, index, () => {
      if (inner.length > 0) this.namespace(node, inner);
      else this.visit(node.field("body"));
    });
    if (name || this.source.isHeader) return;
    const body = this.out.declarationAt(index).body;
    for (const member of this.out.facts.declarations.slice(first))
      if (member.scope === body) member.visibility = "file";
  }

  private alias(node: SyntaxNode): void {
    const [name, target] = [node.field("name"), node.children.at(-1)];
    if (!name) return;
    if (node.type !== "namespace_alias_definition") {
      const typeText = target && this.typeText(target, readTypeDeclarator(target.field("declarator")));
      this.declare(name, { kind: "alias", extent: node, value: this.type(target), typeText });
      return;
    }
    let value: Expression | undefined;
    for (const part of namespaceParts(target)) value = this.refer(part, { receiver: value });
    this.declare(name, { kind: "import", extent: node, value });
  }

  private using(node: SyntaxNode): void {
    const [target] = node.children;
    if (!target) return;
    const name = lastPart(target);
    const holder = qualifiersOf(target).at(-1);
    if (holder && withoutTemplateArguments(holder).text === name.text) {
      this.inheritConstructors(name);
      return;
    }
    const value = this.name(target);
    const reference = this.out.referenceOf(value);
    if (reference) reference.usage = "import";
    if (node.child("enum") && this.out.scopeAt().kind === "members") this.out.scopeAt().open = "`using enum`";
    if (node.child("namespace") || node.child("enum")) {
      this.out.facts.wildcards.push({ ...node.span, scope: this.out.scope, of: value, exported: this.source.isHeader });
    } else this.declare(name, { kind: "import", extent: node, value });
  }

  private inheritConstructors({ start, end }: SyntaxNode): void {
    const { owner } = this.out.scopeAt();
    if (owner === undefined) return;
    this.declare(
      { text: this.out.declarationAt(owner).name, start, end },
      {
        kind: "constructor",
        parameters: [{ name: "...", start, end, passing: "rest" }],
        flags: ["synthetic", "inherits-parameters"],
      },
    );
  }

  /** A friend is no member. One with a body belongs to the scope around the class; the others only name something. */
  private friend(node: SyntaxNode): void {
    const [subject] = node.children;
    const { out } = this;
    const { name = subject, callable } = readDeclarator(subject?.field("declarator"));
    const body = out.scopeAt();
    if (name) body.friends = [...(body.friends ?? []), withoutTemplateArguments(lastPart(name)).text];
    if (subject?.type === "function_definition") {
      const inner = out.scope;
      const first = out.facts.scopes.length;
      while (out.scopeAt().kind === "members") out.scope = out.scopeAt().parent;
      const outer = out.scope;
      this.declaration(subject);
      for (const scope of out.facts.scopes.slice(first)) if (scope.parent === outer) scope.parent = inner;
      out.scope = inner;
    } else if (subject?.type === "type_identifier") this.refer(subject, { lenient: true });
    else this.parameters(callable?.field("parameters"));
  }
}

const WHOLE = /_(definition|statement|specifier)$|^((template_|alias_|using_)?declaration|linkage_specification)$/;

function namespaceParts(name: SyntaxNode | undefined): SyntaxNode[] {
  if (!name) return [];
  return name.type === "nested_namespace_specifier" ? name.children.flatMap(namespaceParts) : [name];
}
