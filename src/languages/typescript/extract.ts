import { contains, type Span } from "../../base/text.js";
import { type Declaration, type Expression, type FileFacts, hasFlag, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { FactsBuilder, flagsWhere, wordSet } from "../builder.js";
import { redeclarations } from "../flaws.js";
import { type Jumps, judgeJump } from "../jumps.js";
import { refuseAbsentNames } from "../run-time.js";
import { readClass, readEnum } from "./classes.js";
import { evaluationOf } from "./evaluation.js";
import { readExport, readImport } from "./exports.js";
import { readExpression } from "./expressions.js";
import { readFunction } from "./functions.js";
import { destructure } from "./patterns.js";
import { declared, type Expected, isDeprecated, newFrame, outerStatement, Reader } from "./reader.js";
import { COMPONENT_EXTENSIONS, parseSource } from "./source.js";
import { readType, readTypeDeclaration } from "./types.js";
import { readLoop, readReactiveAssignment, readVariables } from "./variables.js";

const JUMPS: Jumps = {
  loops: /^(for|for_in|while|do)_statement$/,
  switches: /^switch_statement$/,
  bodies: /function|^method_definition$/,
  label: "statement_identifier",
};

const COMMON_JS = /\bmodule\.exports\b|(?<![.\w])exports\s*[.[,]|\brequire\(/;
const COMPUTED_EXPORTS =
  /\(\s*(module\.)?exports\s*[,)]|,\s*exports\s*\)|\bexports\[[^"']|=\s*(module\.)?exports\s*[;=\n]/;
const PLAIN_STATEMENTS = wordSet("expression_statement return_statement if_statement throw_statement");

export function extractTypeScript(text: string, extension: string): FileFacts {
  const { syntax, importTypes } = parseSource(text, extension);
  const out = new FactsBuilder(syntax, text.length);
  const isComponent = COMPONENT_EXTENSIONS.includes(extension);
  const isTyped = isComponent ? /<script[^>]*\blang=["']?ts/.test(text) : extension.includes("ts");
  const reader = new Statements(out, text, isTyped, importTypes);
  const statements = syntax.root.children;
  const hasModuleSyntax = statements.some(({ type }) => type === "import_statement" || type === "export_statement");
  const isCommonJs =
    !isComponent && COMMON_JS.test(text) && !statements.some(({ type }) => type === "export_statement");
  const isScript = !hasModuleSyntax && !isCommonJs && !isComponent && !/\.[cm]/.test(extension);
  reader.isDeclarationFile = extension.startsWith(".d.");
  reader.exportsAll = isScript || (reader.isDeclarationFile && !statements.some(listsExports));
  if (isScript) reader.ambient = {};
  reader.visitChildren(syntax.root);
  const hasDefault = out.facts.declarations.some((entry) => entry.name === "default" && hasFlag(entry, "export-only"));
  if ((isComponent || (isCommonJs && /\bexports\b/.test(text))) && !hasDefault) {
    const start = { start: 0, end: 0 };
    // Imported as a default, a CommonJS module is the object of its exports. The empty specifier names it.
    const value = isComponent ? UNKNOWN : out.refer({ text: "", ...start }, { usage: "module" });
    out.declare({ text: "default", ...start }, { kind: "import", flags: ["export-only", "synthetic"], value });
  }
  if (isCommonJs && COMPUTED_EXPORTS.test(text)) out.scopeAt(0).open = "code that exports at run time";
  if (syntax.errors.length > 0) out.scopeAt(0).open ??= "text that could not be parsed";
  readDirectives(reader);
  if (!isComponent && !reader.isDeclarationFile) {
    refuseAbsentNames(out, syntax.root, evaluationOf(text));
    const twice =
      syntax.errors.length > 0 ? [] : redeclarations(out.facts.declarations, (each) => reader.lexical.get(each));
    for (const flaw of twice) out.refuse(flaw, flaw);
  }
  return out.finish();
}

/** A declaration file exports all that it declares, unless it says what it exports. */
const listsExports = (node: SyntaxNode) =>
  node.type === "export_statement" && !node.field("declaration") && !node.child("namespace");

const DIRECTIVE_REACH = 2000;

/** Reads the comments that speak to the compiler. Code under `@ts-expect-error` may fail on purpose. */
function readDirectives({ out, text, excused }: Reader): void {
  for (const { start, end } of out.facts.comments) {
    const comment = text.slice(start, end);
    const [, before, path] = /^(\/\/\/\s*<reference\s+path=["'])([^"']+)/.exec(comment) ?? [];
    if (before && path) {
      const at = start + before.length;
      out.refer(
        { text: path.startsWith(".") ? path : `./${path}`, start: at, end: at + path.length },
        { usage: "module" },
      );
    }
    if (!/@ts-(expect-error|ignore)/.test(comment)) continue;
    // The compiler passes over further comment lines.
    const next =
      end +
      (/^.*\n([ \t]*(\/\/.*)?\n)*/.exec(text.slice(end, end + DIRECTIVE_REACH).replace(/\r/g, " "))?.[0].length ?? 0);
    const lineEnd = text.indexOf("\n", next);
    excused.push({ start: next, end: lineEnd === -1 ? text.length : lineEnd });
  }
  if (excused.length === 0) return;
  const isExcused = ({ start }: Span) => excused.some((line) => contains(line, start));
  for (const reference of out.facts.references) if (isExcused(reference)) reference.lenient = true;
  out.facts.constructions = out.facts.constructions.filter(
    (literal) => !excused.some((line) => line.start < literal.end && literal.start <= line.end),
  );
}

class Statements extends Reader {
  isDeclarationFile = false;
  /** The declarations that may have no namesake of their sort in a scope, each with its sort. */
  readonly lexical = new Map<Declaration, string>();

  type(node: SyntaxNode | undefined): Expression {
    return readType(this, node);
  }

  visit(node: SyntaxNode | undefined, expected?: Expected): Expression {
    if (!node) return UNKNOWN;
    const { out } = this;
    let index: number | undefined;
    switch (node.type) {
      case "import_statement":
        this.declaringOnce(node, readImport);
        break;
      case "export_statement":
        readExport(this, node);
        break;
      case "import_alias": {
        const [name, target] = node.children;
        const value = target?.type === "identifier" ? out.refer(target) : this.visit(target);
        if (name) this.bind(name, { kind: "import", value, extent: node, visibility: this.visibilityOf(node) });
        break;
      }
      case "lexical_declaration":
        this.declaringOnce(node, readVariables);
        break;
      case "variable_declaration":
        readVariables(this, node);
        break;
      case "function_declaration":
      case "generator_function_declaration":
      case "function_signature":
        return this.functionDeclaration(node);
      case "class_declaration":
      case "abstract_class_declaration":
        index = readClass(this, node, node.field("name") ?? { ...node.span, text: "" }, this.visibilityOf(node));
        break;
      case "interface_declaration":
      case "type_alias_declaration":
        index = readTypeDeclaration(this, node);
        break;
      case "enum_declaration":
        index = readEnum(this, node);
        break;
      case "ambient_declaration":
        this.ambientDeclaration(node);
        break;
      case "module":
      case "internal_module":
        this.namespace(node);
        break;
      case "statement_block":
        if (node.all.every(({ type, isNamed }) => !isNamed || PLAIN_STATEMENTS.has(type))) this.visitChildren(node);
        else out.within("block", node, undefined, () => this.visitChildren(node));
        break;
      case "switch_body":
      case "for_statement":
        out.within("block", node, undefined, () => this.visitChildren(node));
        break;
      case "for_in_statement":
        out.within("block", node, undefined, () => readLoop(this, node));
        break;
      case "try_statement":
        this.tryStatement(node);
        break;
      case "catch_clause":
        out.within("block", node, undefined, () => {
          destructure(this, node.field("parameter"), UNKNOWN, (name) => this.bind(name, { kind: "variable" }));
          this.visit(node.field("body"));
        });
        break;
      case "with_statement":
        out.within("block", node, undefined, () => {
          out.scopeAt().open = "a `with` statement";
          this.visitChildren(node);
        });
        break;
      case "labeled_statement":
        if (!readReactiveAssignment(this, node)) this.visitChildren(node);
        break;
      case "break_statement":
      case "continue_statement":
        judgeJump(out, node, JUMPS);
        break;
      case "return_statement":
        this.frame.returned.push(this.visit(node.children[0], this.frame.returns));
        this.frame.returnedAt.push(node);
        break;
      default:
        return readExpression(this, node, expected);
    }
    return index === undefined ? UNKNOWN : declared(index);
  }

  private functionDeclaration(node: SyntaxNode): Expression {
    const [name, extent] = [node.field("name"), outerStatement(node)];
    const flags = flagsWhere({ deprecated: isDeprecated(this, extent), prototype: !node.field("body") });
    const owner = name && this.bind(name, { kind: "function", extent, flags, visibility: this.visibilityOf(node) });
    return readFunction(this, node, { owner });
  }

  /** A module that is loaded in a `try` may be absent on purpose. */
  private tryStatement(node: SyntaxNode): void {
    const { references } = this.out.facts;
    const first = references.length;
    this.visit(node.field("body"));
    if (node.field("handler"))
      for (const reference of references.slice(first)) if (reference.usage === "module") reference.lenient = true;
    for (const role of ["handler", "finalizer"]) this.visit(node.field(role));
  }

  private declaringOnce(node: SyntaxNode, read: (reader: Reader, node: SyntaxNode) => void): void {
    const { declarations } = this.out.facts;
    const first = declarations.length;
    read(this, node);
    // A value may be exported or named on its way: `const Rate = (exports.Rate = class Rate {})`.
    const values =
      node.type === "lexical_declaration" ? node.children.flatMap((each) => each.field("value") ?? []) : [];
    for (const each of declarations.slice(first))
      if (
        each.scope === this.out.scope &&
        !hasFlag(each, "export-only") &&
        !values.some((value) => contains(value, each.start))
      )
        this.lexical.set(each, node.type);
  }

  private ambientDeclaration(node: SyntaxNode): void {
    const block = node.child("statement_block");
    if (block) this.exposing(true, {}, () => this.visitChildren(block));
    else this.visitChildren(node);
  }

  private exposing(exportsAll: boolean, ambient: Reader["ambient"], read: () => void): void {
    const outer = [this.exportsAll, this.ambient] as const;
    [this.exportsAll, this.ambient] = [exportsAll, ambient];
    read();
    [this.exportsAll, this.ambient] = outer;
  }

  private namespace(node: SyntaxNode): void {
    const { out } = this;
    const [name, body] = [node.field("name"), node.field("body")];
    if (!name || !body) return;
    if (name.type === "string") {
      // An ambient module need not exist as a file.
      const module = name.text.includes("*") ? undefined : this.module(name);
      const reference = module && out.referenceOf(module);
      if (reference) reference.lenient = true;
      // A manifest may name this file as that module's types.
      if (this.exportsAll) out.scopeAt(0).open ??= "a `declare module`";
      const owner = this.anonymous(node, undefined, { kind: "namespace", visibility: "file", scope: out.scope });
      out.within("namespace", node, owner, () => {
        out.scopeAt().open = "the module that it augments";
        this.exposing(true, { module }, () =>
          this.inFrame(newFrame(out.scope, UNKNOWN), () => this.visitChildren(body)),
        );
      });
      return;
    }
    const statement = node.parent?.type === "expression_statement" ? node.parent : node;
    const isAmbient = node.parent?.type === "ambient_declaration" || this.exportsAll || this.isDeclarationFile;
    const enter = ([part, ...inner]: RegExpExecArray[], isOutermost: boolean): void => {
      if (!part) {
        this.exposing(isAmbient, this.ambient, () =>
          this.inFrame(newFrame(out.scope, UNKNOWN), () => this.visitChildren(body)),
        );
        return;
      }
      const start = name.start + part.index;
      const owner = out.declare(
        { text: part[0], start, end: start + part[0].length },
        {
          kind: "namespace",
          extent: outerStatement(node),
          visibility: isOutermost ? this.visibilityOf(statement) : undefined,
        },
      );
      out.within("namespace", node, owner, () => {
        if (this.ambient) out.scopeAt().open = "another declaration of the namespace";
        enter(inner, false);
      });
    };
    enter([...name.text.matchAll(/[^.\s]+/g)], true);
  }
}
