import { withoutSpace } from "../../base/text.js";
import type { Expression } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { flagsWhere } from "../builder.js";
import { isForCheckers } from "./evaluation.js";
import { lastNameOf, type Reader } from "./reader.js";

export function readImport(reader: Reader, node: SyntaxNode): void {
  for (const item of node.fields("name")) {
    const [path, alias] = [item.field("name") ?? item, item.field("alias")];
    const [top] = path.children;
    const whole = moduleNamed(reader, path);
    if (alias) reader.origins.set(alias.text, withoutSpace(path.text));
    if (alias) declareImport(reader, alias, whole, node);
    else if (top) declareImport(reader, top, top.text === path.text ? whole : moduleNamed(reader, top), node);
  }
}

export function readImportFrom(reader: Reader, node: SyntaxNode): void {
  const { out } = reader;
  const source = node.field("module_name");
  if (!source) return;
  const receiver = moduleNamed(reader, source);
  if (node.child("wildcard_import"))
    out.facts.wildcards.push({ ...node.span, scope: out.scope, of: receiver, exported: true });
  for (const item of node.fields("name")) {
    const name = item.field("name") ?? item;
    const own = item.field("alias") ?? name;
    reader.origins.set(own.text, `${withoutSpace(source.text)}.${name.text}`);
    declareImport(reader, own, out.refer(name, { receiver, usage: "import" }), node);
  }
}

/** A name, or an attribute of one, spelled without the aliases that imports gave it. Empty for anything else. */
export function originOf({ origins }: Reader, node: SyntaxNode | undefined): string {
  if (node?.type === "identifier") return origins.get(node.text) ?? node.text;
  const holder = node?.type === "attribute" ? node.field("object") : undefined;
  return holder?.type === "identifier" ? `${origins.get(holder.text) ?? holder.text}.${lastNameOf(node)}` : "";
}

const moduleNamed = ({ out }: Reader, { text, start, end }: SyntaxNode): Expression =>
  out.refer({ text: withoutSpace(text), start, end }, { usage: "module" });

function declareImport({ out, flow, ownNames }: Reader, name: SyntaxNode, value: Expression, extent: SyntaxNode): void {
  out.declare(name, { kind: "import", value, extent, flags: flagsWhere({ "typing-only": isForCheckers(extent) }) });
  flow.assign(name.text, undefined);
  ownNames.add(name.text);
}
