import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { absorb, type Document, emptyDocument } from "./document.js";
import { Excerpt } from "./excerpt.js";
import { readMarkdown } from "./markdown.js";

/** Reads the sources of a Jupyter notebook's cells. Their outputs are a record of a past run. */
export function readNotebook(text: string): Document {
  const document = emptyDocument();
  const root = parseTree(text);
  if (!root) return document;
  const language =
    findNodeAtLocation(root, ["metadata", "language_info", "name"]) ??
    findNodeAtLocation(root, ["metadata", "kernelspec", "language"]);
  for (const cell of findNodeAtLocation(root, ["cells"])?.children ?? []) {
    const source = findNodeAtLocation(cell, ["source"]);
    if (!source) continue;
    const code = Excerpt.of((source.children ?? [source]).flatMap((line) => piecesOf(text, line)));
    const span = { start: source.offset, end: source.offset + source.length };
    if (findNodeAtLocation(cell, ["cell_type"])?.value !== "code") absorb(document, readMarkdown(code.text), code);
    else document.blocks.push({ ...span, language: String(language?.value ?? "python").toLowerCase(), code });
  }
  return document;
}

/** A JSON string, cut at its escapes so that each piece keeps its offset. */
function piecesOf(text: string, node: Node): { text: string; start: number }[] {
  if (node.type !== "string") return [];
  const written = text.slice(node.offset + 1, node.offset + node.length - 1);
  return [...written.matchAll(/[^\\]+|\\u[\da-fA-F]{4}|\\["\\/bfnrt]/g)].map(({ 0: piece, index }) => ({
    text: piece.startsWith("\\") ? String(JSON.parse(`"${piece}"`)) : piece,
    start: node.offset + 1 + index,
  }));
}
