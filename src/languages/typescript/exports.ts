/** Reads `import`, `export` and their CommonJS forms. */

import { type Expression, type Flag, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { flagsWhere, type Name } from "../builder.js";
import { isRequire } from "./calls.js";
import { readClass } from "./classes.js";
import { addFlags, readFunction } from "./functions.js";
import { isFunctionNode, keyName, literalText, type Reader } from "./reader.js";

const defaultAt = ({ start, end }: SyntaxNode): Name => ({ text: "default", start, end });

/** `type` may stand before a whole list, or before one name of it. */
const typeFlags = (statement: SyntaxNode, item: SyntaxNode) =>
  flagsWhere({ "typing-only": statement.child("type") ?? item.child("type") });

export function readImport(reader: Reader, node: SyntaxNode): void {
  const { out } = reader;
  const required = node.child("import_require_clause");
  const module = reader.module((required ?? node).field("source"));
  const bind = (name: SyntaxNode | undefined, value: Expression, extent: SyntaxNode) =>
    name && reader.bind(name, { kind: "import", visibility: "file", value, extent, flags: typeFlags(node, extent) });
  if (required) bind(required.children[0], module, node);
  for (const part of node.child("import_clause")?.children ?? []) {
    if (part.type === "identifier") bind(part, out.refer(defaultAt(part), { receiver: module, usage: "import" }), part);
    else if (part.type === "namespace_import") bind(part.children[0], module, part);
    else {
      for (const specifier of part.children) {
        const name = keyName(specifier.field("name"));
        if (!name) continue;
        const value = out.refer(name, { receiver: module, usage: "import" });
        bind(specifier.field("alias") ?? specifier.field("name"), value, specifier);
      }
    }
  }
}

function exportAs(reader: Reader, name: Name, value: Expression, extent: SyntaxNode, scope = reader.out.scope): void {
  reader.out.declare(name, { kind: "import", flags: ["export-only"], value, extent, scope });
}

export function readExport(reader: Reader, node: SyntaxNode): void {
  const { out } = reader;
  for (const decorator of node.fields("decorator")) reader.visit(decorator);
  const [source, keyword, declaration] = [node.field("source"), node.child("default"), node.field("declaration")];
  const module = source && reader.module(source);
  const [clause, namespace] = [node.child("export_clause"), node.child("namespace_export")];
  if (declaration) {
    reader.visit(declaration);
    const name = declaration.field("name");
    if (keyword) exportAs(reader, defaultAt(keyword), name ? out.refer(name) : UNKNOWN, keyword);
  } else if (keyword) exportValue(reader, defaultAt(keyword), node.field("value"), node);
  else if (clause) {
    for (const specifier of clause.children) {
      const name = keyName(specifier.field("name"));
      if (!name) continue;
      const value = out.refer(name, { receiver: module, usage: "import" });
      const flags: Flag[] = ["export-only", ...typeFlags(node, specifier)];
      out.declare(keyName(specifier.field("alias")) ?? name, { kind: "import", flags, value, extent: specifier });
    }
  } else if (module && namespace) exportAs(reader, keyName(namespace.all.at(-1)) ?? namespace, module, node);
  else if (module)
    out.facts.wildcards.push({ ...node.span, scope: out.scope, of: module, exported: true, exportOnly: true });
  else if (node.child("=")) exportWhole(reader, node.child("export") ?? node, node.children[0], out.scope);
}

/** Exports an expression. A function or class without a name of its own is declared under the exported one. */
function exportValue(
  reader: Reader,
  name: Name,
  value: SyntaxNode | undefined,
  extent: SyntaxNode,
  scope = reader.out.scope,
): void {
  const { out } = reader;
  if (isFunctionNode(value)) {
    readFunction(reader, value, {
      owner: out.declare(name, { kind: "function", extent, scope, flags: ["export-only"] }),
    });
  } else if (value?.type === "class" && scope === out.scope) {
    const ownName = value.field("name");
    const index = readClass(reader, value, ownName ?? name, ownName && "file");
    if (ownName) exportAs(reader, name, out.refer(ownName), extent, scope);
    else addFlags(reader, index, ["export-only"]);
  } else if (value?.type.endsWith("identifier")) exportAs(reader, name, out.refer(value), extent, scope);
  else if (value?.type === "member_expression" || isRequire(value))
    exportAs(reader, name, reader.visit(value), extent, scope);
  else {
    const holder = out.declare(name, { kind: "constant", flags: ["export-only"], extent, scope });
    out.declarationAt(holder).value = reader.visit(value, { holder });
  }
}

/** `module.exports = value` and `export = value`. */
function exportWhole(reader: Reader, at: SyntaxNode, value: SyntaxNode | undefined, scope: number): void {
  const { out } = reader;
  const extent = at.parent ?? at;
  if (isRequire(value)) {
    const of = reader.visit(value);
    out.facts.wildcards.push({ ...extent.span, scope, of, exported: true, exportOnly: true });
    exportAs(reader, defaultAt(at), UNKNOWN, extent, scope);
  } else if (value?.type === "object") {
    for (const entry of value.children) {
      const key = entry.type === "shorthand_property_identifier" ? entry : (entry.field("key") ?? entry.field("name"));
      const name = keyName(key);
      if (name && entry.type === "method_definition") {
        const flags = entry.child("get") ? (["export-only", "property"] as const) : (["export-only"] as const);
        readFunction(reader, entry, {
          owner: out.declare(name, { kind: "function", extent: entry, scope, flags: [...flags] }),
        });
      } else if (name) exportValue(reader, name, entry.field("value") ?? entry, entry, scope);
      else {
        out.scopeAt(scope).open = "a spread or computed export";
        reader.visitChildren(entry);
      }
    }
  } else {
    out.scopeAt(scope).open = "the exported value";
    exportValue(reader, defaultAt(at), value, extent, scope);
    const index = out.facts.declarations.findLastIndex(({ start }) => start === at.start);
    addFlags(reader, index, ["whole-export"]);
    // What a namespace, a class or an object of that name holds can be imported by name.
    const of = value?.type === "identifier" ? out.declarationAt(index).value : undefined;
    if (of) out.facts.wildcards.push({ ...extent.span, scope, of, exported: true, exportOnly: true });
  }
}

/** Whether this is the object that CommonJS gives a file for its exports. */
export const isOwnExports = (reader: Reader, { text }: SyntaxNode): boolean =>
  /^(module\.)?exports$/.test(text) && !reader.lookup("exports") && !reader.lookup("module");

/** Whether an assignment was an export, and has been read as one. */
export function readCommonJsExport(reader: Reader, left: SyntaxNode, right: SyntaxNode | undefined): boolean {
  if (!/^(module\.)?exports\b/.test(left.text) || reader.lookup("exports") || reader.lookup("module")) return false;
  if (left.text === "module.exports") exportWhole(reader, left, right, 0);
  else if (/^(module\.)?exports$/.test(left.field("object")?.text ?? "")) {
    const name = left.field("property") ?? literalText(left.field("index"));
    if (!name) return false;
    exportValue(reader, name, right, left.parent ?? left, 0);
  } else return false;
  return true;
}
