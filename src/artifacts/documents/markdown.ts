import type { Code, Heading, Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { contains, type Span } from "../../model/text.js";
import { requireShallow } from "../bounded.js";
import { codeBlock, linesOf } from "./code-block.js";
import { absorb, type Document, emptyDocument, groupOf } from "./document.js";
import { Excerpt } from "./excerpt.js";
import { readHtml } from "./html.js";
import { addRole, readRst } from "./rst.js";

const FRONT_MATTER = /^(---|\+\+\+)\n[\s\S]*?\n\1(?=\n|$)/;
const EXPLICIT_ID = /\s*\{(?::?\s*|\/\*\s*)#([^\s}*]+)[^}]*\}\s*$/;
/** The include syntax of MkDocs snippets, mdBook, VitePress, MyST and Jekyll. */
const INCLUDES = [
  /^[ \t]*-+8<-+[ \t]+["']([^"':\n]+)/dgm,
  /\{\{#(?:rustdoc_include|include|playground)\s+([^\s:}]+)/dg,
  /^[ \t]*<<<[ \t]+([^\s#{]+)/dgm,
  /<!--\s*@include:\s*([^\s#{]+?)(?=[\s#{]|-->)/dg,
  /^[ \t]*(?:`{3,}|:{3,})\{(?:literalinclude|include|image|figure)\}[ \t]+(\S+)/dgm,
  /\{%-?\s*include(?:_relative|-markdown)\s+["']?([^\s"'%]+)/dg,
];

const spanOf = ({ position }: Nodes): Span => ({ start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 });

export function readMarkdown(text: string): Document {
  const document = emptyDocument();
  // Front matter would be read as a rule and a heading.
  const body = text.replace(FRONT_MATTER, (matter) => matter.replace(/[^\n]/g, " "));
  requireShallow(bracketDepth(body));
  const pending: Nodes[] = [fromMarkdown(body)];
  for (let node = pending.pop(); node; node = pending.pop()) {
    readNode(document, text, node);
    if ("children" in node) for (const child of node.children.toReversed()) pending.push(child);
  }
  const isQuoted = ({ start }: Span) => document.codeSpans.some((span) => contains(span, start));
  for (const pattern of INCLUDES) {
    for (const match of text.matchAll(pattern)) {
      if (!isQuoted(groupOf(match, 1))) document.links.push({ ...groupOf(match, 1), kind: "include" });
    }
  }
  for (const match of text.matchAll(/^[ \t]*::: +(\w+(?:\.\w+)+)[ \t]*$/dgm))
    document.directives.push({ ...groupOf(match, 1), name: ":::" });
  for (const match of text.matchAll(/^\(([\w.:-]+)\)=[ \t]*$/dgm)) {
    const { target, ...span } = groupOf(match, 1);
    document.anchors.push({ ...span, kind: "label", text: target });
  }
  return document;
}

/** How deep square brackets nest within a paragraph. The parser's time grows with the square of that. */
function bracketDepth(text: string): number {
  let [depth, deepest] = [0, 0];
  for (const [mark] of text.matchAll(/[[\]]|\n\n/g)) {
    depth = mark === "[" ? depth + 1 : mark === "]" ? Math.max(0, depth - 1) : 0;
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

function readNode(document: Document, text: string, node: Nodes): void {
  const span = spanOf(node);
  const written = () => text.slice(span.start, span.end);
  if (node.type === "heading") readHeading(document, node);
  else if (node.type === "code") readCode(document, text, node);
  else if (node.type === "html") absorb(document, readHtml(written()), Excerpt.of([{ text: written(), ...span }]));
  else if (node.type === "inlineCode") {
    const marks = /^`+/.exec(written())?.[0].length ?? 1;
    const inner = { start: span.start + marks, end: span.end - marks };
    const role = /\{([\w:-]+)\}$/.exec(text.slice(Math.max(0, span.start - 30), span.start))?.[1];
    if (role) addRole(document, role, text.slice(inner.start, inner.end), inner.start);
    else document.codeSpans.push(inner);
  } else if (node.type === "link" || node.type === "image" || node.type === "definition") {
    const opening = node.type === "definition" ? written().indexOf("]:") : written().lastIndexOf("](");
    const match = /^(?:\][(:])?\s*(?:<([^>]*)>|(\S+))/d.exec(written().slice(Math.max(0, opening)));
    if (!match || node.url === "") return;
    const found = groupOf(match, match[1] === undefined ? 2 : 1, span.start + Math.max(0, opening));
    const end = node.type !== "definition" && found.end === span.end ? found.end - 1 : found.end;
    document.links.push({ start: found.start, end, kind: "url", target: text.slice(found.start, end) });
  }
}

function plainText(node: Nodes): string {
  if (node.type === "text" || node.type === "inlineCode") return node.value;
  return "children" in node ? node.children.map(plainText).join("") : "";
}

function readHeading(document: Document, node: Heading): void {
  const title = plainText(node);
  const span = { start: spanOf(node.children[0] ?? node).start, end: spanOf(node.children.at(-1) ?? node).end };
  const id = EXPLICIT_ID.exec(title)?.[1];
  document.anchors.push({ ...span, kind: "heading", text: title.replace(EXPLICIT_ID, ""), level: node.depth });
  if (id) document.anchors.push({ ...span, kind: "id", text: id });
}

function readCode(document: Document, text: string, node: Code): void {
  const written = linesOf(text, spanOf(node));
  const first = /^\s*(```|~~~)/.test(written[0]?.text ?? "") ? 1 : 0;
  // The parser has taken away the marks of enclosing quotes and lists, so each line is the end of a written one.
  const lines = node.value.split("\n").flatMap((code, index) => {
    const line = written[first + index];
    return line ? [{ text: code, start: line.start + Math.max(0, line.text.length - code.length) }] : [];
  });
  if (node.value === "") return;
  const block = codeBlock(lines, /[\w+#-]+/.exec(node.lang ?? "")?.[0] ?? "");
  if (block.language === "eval-rst") absorb(document, readRst(block.code.text), block.code);
  else document.blocks.push(block);
}
