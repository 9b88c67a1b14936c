/** The fields of a string that `str.format` fills in. */

import { unique } from "../../base/collections.js";
import type { Argument } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import type { Reader } from "./reader.js";

/** Two braces stand for one. A field's name ends at an attribute, an index, a conversion or a format. */
const FIELD = /\{\{|\{([A-Za-z_]\w*)[.[!:}]/g;

/** The names of the fields of a plain string. Nothing for any other value. */
export function fieldsOfTemplate(node: SyntaxNode | undefined): string[] | undefined {
  if (node?.type === "parenthesized_expression") return fieldsOfTemplate(node.children[0]);
  const parts = node?.type === "concatenated_string" ? node.children : node ? [node] : [];
  const isPlain = (part: SyntaxNode) => /^[ru]?["']/i.test(part.child("string_start")?.text ?? "");
  if (parts.length === 0 || !parts.every(isPlain)) return undefined;
  return unique(parts.flatMap(({ text }) => [...text.matchAll(FIELD)].flatMap(([, name]) => name ?? [])));
}

/** `{0.price}` and `{item.price}` read an attribute of an argument. */
const ATTRIBUTE_FIELD = /\{\{|\{(\w+)\.([A-Za-z_]\w*)/dg;

/** Reads the attributes that `"…".format(…)` looks up. */
export function readFormatted({ out }: Reader, template: SyntaxNode, given: readonly Argument[]): void {
  if (!fieldsOfTemplate(template) || given.some(({ spread }) => spread === "positional")) return;
  for (const { 1: field, 2: text, indices } of template.text.matchAll(ATTRIBUTE_FIELD)) {
    const receiver = given.find(({ name }, position) => (name ?? String(position)) === field)?.value;
    const start = template.start + (indices?.[2]?.[0] ?? 0);
    if (receiver && text) out.refer({ text, start, end: start + text.length }, { receiver });
  }
}
