/** A string that is kept under a name, and filled in elsewhere by `str.format`. */

import { unique } from "../../base/collections.js";
import type { SyntaxNode } from "../../syntax/syntax.js";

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
