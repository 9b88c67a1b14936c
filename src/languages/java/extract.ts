import { withoutSpace } from "../../base/text.js";
import { type Expression, type FileFacts, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, FactsBuilder, wordSet } from "../builder.js";
import { type Jumps, judgeJump } from "../jumps.js";
import { TYPE_KINDS } from "./definitions.js";
import { isBridgedDelegation, MODULE_IMPORT, parseJava } from "./grammar-gaps.js";
import { Modifiers } from "./modifiers.js";
import { BASE_PACKAGES } from "./stubs/index.js";
import { JavaSwitches } from "./switches.js";
import { asConstant, packageLength, partsOf, withDimensions } from "./types.js";

const JUMPS: Jumps = {
  loops: /^(for|enhanced_for|while|do)_statement$/,
  switches: /^switch_block$/,
  bodies: /^(lambda_expression|class_body)$/,
  label: "identifier",
};

const BLOCKS = wordSet("block for_statement try_with_resources_statement catch_clause");
const TESTS = wordSet("if_statement while_statement do_statement for_statement");

export function extractJava(text: string): FileFacts {
  const syntax = parseJava(text);
  const out = new FactsBuilder(syntax, text.length);
  new JavaStatements(out, /\blombok\./.test(text)).visit(syntax.root);
  return out.finish();
}

class JavaStatements extends JavaSwitches {
  /** A file that declares a method outside any class is the body of one, and imports the module `java.base`. */
  private isCompact = false;

  visit(node: SyntaxNode | undefined, target?: Expression): Expression {
    if (!node || node.type === "requires_module_directive") return UNKNOWN;
    switch (node.type) {
      case "method_invocation":
        if (!isBridgedDelegation(node)) return this.invocation(node, target);
        this.delegation(node, node.field("name"));
        return UNKNOWN;
      case "object_creation_expression":
        return this.creation(node, target);
      case "method_reference":
        return this.methodReference(node);
      case "lambda_expression":
        return this.lambda(node, target);
      case "switch_expression":
        return this.switchExpression(node, target);
      case "instanceof_expression":
        return this.instanceTest(node);
      default:
        if (this.declaration(node) || this.statement(node)) return UNKNOWN;
        if (!BLOCKS.has(node.type) && !confinesPatterns(node)) return this.parts(node, target);
        return this.out.within("block", node, undefined, () => this.parts(node));
    }
  }

  private parts(node: SyntaxNode, target?: Expression): Expression {
    if (!TESTS.has(node.type)) return this.expression(node, target);
    for (const child of node.children) {
      if (child.role === "condition") this.condition(child);
      else this.visit(child);
    }
    return UNKNOWN;
  }

  /** Whether the node is a declaration, which it has then read. */
  private declaration(node: SyntaxNode): boolean {
    switch (node.type) {
      case "program":
        this.isCompact = node.child("method_declaration") !== undefined;
        if (this.isCompact) this.importModule({ start: 0, end: 0 });
        return false;
      case "package_declaration":
        for (const annotation of node.children.slice(0, -1)) this.visit(annotation);
        this.out.facts.package = withoutSpace(node.children.at(-1)?.text ?? "");
        break;
      case "import_declaration":
        this.importDeclaration(node);
        break;
      case "module_declaration":
        for (const directive of node.field("body")?.children ?? []) this.moduleDirective(directive);
        break;
      case "field_declaration":
      case "constant_declaration":
        this.fields(node);
        break;
      case "method_declaration":
      case "constructor_declaration":
      case "annotation_type_element_declaration":
        this.method(node);
        break;
      case "compact_constructor_declaration":
        this.typeName(node.field("name"));
        this.visit(node.field("body"));
        break;
      case "enum_constant":
        this.enumConstant(node);
        break;
      case "local_variable_declaration":
        if (this.isCompact && node.parent?.type === "program") this.fields(node);
        else this.locals(node, node.fields("declarator"));
        break;
      case "resource":
        this.out.mayThrow(node);
        if (!node.field("type")) return false;
        this.locals(node, [node]);
        break;
      case "catch_formal_parameter": {
        const written = node.child("catch_type")?.children ?? [];
        const types = written.map((type) => this.type(type));
        const statement = node.parent?.parent;
        const guarded = { start: statement?.start ?? 0, end: statement?.field("body")?.end ?? 0 };
        for (const [at, type] of types.entries()) this.out.handle(guarded, type, written[at]?.span);
        this.local(node.field("name"), (types.length === 1 && types[0]) || external("union", types));
        break;
      }
      default: {
        const kind = TYPE_KINDS[node.type];
        if (!kind) return false;
        this.typeDeclaration(node, kind);
      }
    }
    return true;
  }

  /** Whether the node is a statement that asks something of its parts, which it has then read. */
  private statement(node: SyntaxNode): boolean {
    const [first, ...others] = node.children;
    switch (node.type) {
      case "explicit_constructor_invocation":
        this.delegation(node, node.field("constructor"));
        return true;
      case "enhanced_for_statement":
        this.forEach(node);
        return true;
      case "return_statement":
        this.returns(node, first);
        return true;
      case "yield_statement":
        this.yields(first);
        return true;
      case "throw_statement":
        this.out.mayThrow(node);
        if (first?.type === "object_creation_expression") this.visit(first);
        else this.put(first, external("Throwable"));
        return true;
      case "assert_statement":
        this.condition(first);
        break;
      case "synchronized_statement":
        this.demand(first, "synchronized", this.visit(first));
        break;
      case "break_statement":
      case "continue_statement":
        judgeJump(this.out, node, JUMPS);
        break;
      case "labeled_statement":
        break;
      default:
        return false;
    }
    for (const other of others) this.visit(other);
    return true;
  }

  private importDeclaration(node: SyntaxNode): void {
    const { out } = this;
    const parts = partsOf(node.children[0]) ?? [];
    const [isStatic, isWildcard, last] = [node.child("static"), node.child("asterisk"), parts.at(-1)];
    if (last?.text === MODULE_IMPORT) this.importModule(node.span);
    if (!last || last.text === MODULE_IMPORT) return;
    if (isStatic) this.valueNames.add(last.text);
    const longest = parts.length - Number(!isWildcard) - Number(!!isStatic);
    const length = packageLength(parts) > 0 ? Math.min(packageLength(parts), longest) : longest;
    let value = this.packageName(parts.slice(0, length));
    for (const part of parts.slice(length)) {
      const isMember = isStatic && !isWildcard && part === last;
      value = out.refer(part, { receiver: value, usage: "import", space: isMember ? undefined : "type" });
    }
    if (isWildcard) out.facts.wildcards.push({ ...node.span, scope: 0, of: value, onlyTypes: !isStatic });
    else out.declare(last, { kind: "import", value, extent: node, visibility: "file" });
  }

  /** A module may bring any name. One that a stub has is taken to be that of the JDK. */
  private importModule(span: { start: number; end: number }): void {
    for (const name of BASE_PACKAGES) this.out.facts.wildcards.push({ ...span, scope: 0, of: external(name) });
  }

  private moduleDirective(node: SyntaxNode): void {
    if (/^(exports|opens)_/.test(node.type)) this.packageName(partsOf(node.field("package")) ?? []);
    else if (/^(uses|provides)_/.test(node.type)) for (const name of node.children) this.typeName(name);
  }

  private isInferred(type: SyntaxNode | undefined): boolean {
    return type?.text === "var" || (this.usesLombok && /^(lombok\.)?va[lr]$/.test(type?.text ?? ""));
  }

  private locals(node: SyntaxNode, declarators: SyntaxNode[]): void {
    const [modifiers, type] = [new Modifiers(node), node.field("type")];
    this.visit(modifiers.node);
    const declared = this.isInferred(type) ? undefined : this.type(type);
    for (const declarator of declarators) {
      const target = declared && withDimensions(declared, declarator.field("dimensions"));
      const value = this.put(declarator.field("value"), target);
      if (node.type === "resource")
        this.out.flow(target ? type : declarator.field("value"), target ?? value, external("AutoCloseable"));
      this.local(
        declarator.field("name"),
        target && modifiers.has("final") ? asConstant(target, value) : (target ?? value),
        modifiers.has("final") && declarator.field("value") !== undefined,
      );
    }
  }

  private forEach(node: SyntaxNode): void {
    const [type, source] = [node.field("type"), node.field("value")];
    const item = source ? this.out.operate(source, "iterate", this.visit(source)) : UNKNOWN;
    this.out.within("block", node, undefined, () => {
      const declared = this.isInferred(type) ? undefined : withDimensions(this.type(type), node.field("dimensions"));
      this.out.flow(source, item, declared);
      this.local(node.field("name"), declared ?? item);
      this.visit(node.field("body"));
    });
  }
}

/** A pattern's variable outlives its statement only when a test is negated. */
function confinesPatterns(node: SyntaxNode): boolean {
  const test = node.type === "expression_statement" ? node : TESTS.has(node.type) ? node.field("condition") : undefined;
  const text = test?.text ?? "";
  return text.includes("instanceof") && (test === node || !/!\s*\(|\bfalse\b/.test(text));
}
