import { type Declaration, type Expression, type FileFacts, hasFlag, isType, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { FactsBuilder } from "../builder.js";
import { redeclarations } from "../flaws.js";
import { Attributed, withAttributes } from "./attributes.js";
import { conditionalCode } from "./conditions.js";
import { CONTROL, tailOf } from "./control.js";
import { readExpression } from "./expressions.js";
import { readExternCrate, readModLine, readUse } from "./imports.js";
import { declareItem, readAlias, readConstant, readDataType, readFunction, readImpl, readTrait } from "./items.js";
import { readAttribute, readMacroCall, readMacroRules } from "./macros.js";
import { parseFile } from "./parsing.js";
import { NEVER, plainName, type Reader, UNIT } from "./reader.js";

type NamedItemReader = (reader: Reader, item: Attributed, name: SyntaxNode) => void;

const NAMED_ITEMS = new Map<string, NamedItemReader>([
  ["function_item", readFunction],
  ["function_signature_item", readFunction],
  ["struct_item", readDataType],
  ["union_item", readDataType],
  ["enum_item", readDataType],
  ["trait_item", readTrait],
  ["type_item", readAlias],
  ["associated_type", readAlias],
  ["const_item", readConstant],
  ["static_item", readConstant],
  ["macro_definition", readMacroRules],
  ["mod_item", readModule],
]);

const ENDING = /^(assignment_expression|compound_assignment_expr|try_expression)$/;

export function extractRust(text: string): FileFacts {
  const syntax = parseFile(text);
  const out = new FactsBuilder(syntax, text.length);
  new RustStatements(out, text).visit(syntax.root);
  out.facts.conditionalCode = conditionalCode(syntax.root);
  if (syntax.errors.length === 0)
    for (const flaw of redeclarations(out.facts.declarations, (each) => keyOf(out.facts, each))) out.refuse(flaw, flaw);
  return out.finish();
}

/** Two functions or types of one name clash, unless a `#[cfg]` or a macro has a say in either. */
function keyOf({ scopes }: FileFacts, declaration: Declaration): string | undefined {
  const isItem = ["function", "method", "class", "enum", "interface"].includes(declaration.kind);
  const isPlain = (["conditional", "wrapped", "synthetic"] as const).every((flag) => !hasFlag(declaration, flag));
  return isItem && isPlain && !scopes[declaration.scope]?.open ? `${isType(declaration)}` : undefined;
}

function readModule(reader: Reader, item: Attributed, name: SyntaxNode): void {
  const body = item.node.field("body");
  if (!body) {
    readModLine(reader, item, plainName(name));
    return;
  }
  const index = declareItem(reader, item, name, { kind: "namespace" });
  reader.modules.push(index);
  reader.out.within("namespace", item.node, index, () => {
    if (item.isRewritten) reader.out.scopeAt().open = "an attribute macro";
    reader.visit(body);
  });
  reader.modules.pop();
}

class RustStatements implements Reader {
  readonly modules: number[] = [];
  readonly generics: number[] = [];
  readonly openLocals = new Map<number, SyntaxNode>();
  macroDepth = 0;
  isUnsafe = false;
  receiver: Expression = { kind: "self" };
  implemented: Expression | undefined;
  result: Expression | undefined;

  constructor(
    readonly out: FactsBuilder,
    readonly source: string,
  ) {}

  visit(node: SyntaxNode | undefined, target?: Expression): Expression {
    if (!node) return UNKNOWN;
    const control = CONTROL[node.type];
    if (control) return control(this, node, target);
    const value = this.read(new Attributed(node, []));
    if (value !== NEVER) this.out.flow(node, value, target);
    return value;
  }

  private read(item: Attributed): Expression {
    const { node } = item;
    const readNamed = NAMED_ITEMS.get(node.type);
    const name = readNamed && node.field("name");
    if (name) {
      readNamed(this, item, name);
      return UNKNOWN;
    }
    switch (node.type) {
      case "ERROR":
        this.out.scopeAt().open ??= "code that could not be parsed";
        this.unparsed(node);
        break;
      case "source_file":
      case "declaration_list":
        return this.readSequence(node);
      case "foreign_mod_item":
        this.visit(node.field("body"));
        break;
      case "impl_item":
        readImpl(this, item);
        break;
      case "use_declaration":
        readUse(this, item);
        break;
      case "extern_crate_declaration":
        readExternCrate(this, item);
        break;
      case "macro_invocation":
        return readMacroCall(this, node);
      case "attribute_item":
      case "inner_attribute_item":
        readAttribute(this, node);
        break;
      default:
        return CONTROL[node.type]?.(this, node) ?? readExpression(this, node);
    }
    return UNKNOWN;
  }

  /** A block without a last value gives `()` or never ends. It suits any use, unless its last statement is seen to end. */
  readSequence(node: SyntaxNode, target?: Expression): Expression {
    const tail = node.type === "block" ? tailOf(node) : undefined;
    let [value, last] = [NEVER, UNKNOWN];
    for (const item of withAttributes(node.children)) {
      for (const attribute of item.attributes) readAttribute(this, attribute);
      if (tail && item.node === node.children.at(-1)) value = this.visit(item.node, target);
      else last = this.read(item);
    }
    const statement = !tail && node.parent?.type === "function_item" ? node.children.at(-1) : undefined;
    if (statement && target && last !== NEVER) {
      const given = ENDING.test(statement.children[0]?.type ?? "")
        ? UNIT
        : this.out.operate(statement, "statement", last);
      this.out.operate({ start: node.end - 1, end: node.end }, "flow", given, target);
    }
    return value;
  }

  /** Out of their place, names may be anything. */
  private unparsed(node: SyntaxNode): void {
    const { references } = this.out.facts;
    for (const item of withAttributes(node.children)) {
      const first = references.length;
      this.read(item);
      if (!/_(item|declaration|statement)$/.test(item.node.type)) {
        for (const reference of references.slice(first)) reference.lenient = true;
      }
    }
  }
}
