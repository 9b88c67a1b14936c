/** A line reader for reStructuredText as Sphinx uses it. It also suits Python docstrings. */

import { codeBlock, indentOf, type Line, linesOf, opensDoctest } from "./code-block.js";
import { type Document, emptyDocument, groupOf } from "./document.js";

const DIRECTIVE = /^\s*\.\. +(?:\|[^|]+\| +)?([\w:-]+?)::(?: +(\S.*?))?\s*$/d;
const LABEL = /^\s*\.\. _`?([^`:]+)`?:(?: +(\S+))?\s*$/d;
const UNDERLINE = /^([=\-~^"'`#*+_.:])\1{2,}\s*$/;
const OPTION = /^\s*:[\w-]+:(\s|$)/;
const INLINE = /``([^`]+)``|:([\w:.+-]+):`([^`]+)`|`([^`]+)`(_?)/dg;
const CODE_DIRECTIVES = /^(code|code-block|sourcecode|ipython|testcode|testsetup|testcleanup|doctest)$/;
const FILE_DIRECTIVES = /^(include|literalinclude|image|figure|mdinclude|graphviz)$/;
const ROLE_LINKS = new Map<string, "label" | "page" | "include">([
  ["ref", "label"],
  ["numref", "label"],
  ["doc", "page"],
  ["download", "include"],
]);

export function readRst(text: string): Document {
  const document = emptyDocument();
  const lines = linesOf(text);
  const underlines: string[] = [];
  let paragraph: Line[] = [];
  const endParagraph = () => {
    if (paragraph[0]) readInline(document, paragraph.map((line) => line.text).join("\n"), paragraph[0].start);
    paragraph = [];
  };
  for (let at = 0; at < lines.length; at += 1) {
    const line = lines[at];
    if (!line) break;
    const taken = readConstruct(document, lines, at, line);
    if (taken > 0 || indentOf(line) < 0 || UNDERLINE.test(line.text)) {
      endParagraph();
      at += Math.max(0, taken - 1);
      continue;
    }
    paragraph.push(line);
    const mark = UNDERLINE.exec(lines[at + 1]?.text ?? "")?.[1];
    if (mark && paragraph.length === 1) {
      if (!underlines.includes(mark)) underlines.push(mark);
      const span = { start: line.start + indentOf(line), end: line.start + line.text.trimEnd().length };
      const title = line.text.replace(/:[\w:]+:(?=`)|[`*]/g, "").trim();
      document.anchors.push({ ...span, kind: "heading", text: title, level: underlines.indexOf(mark) + 1 });
    } else if (/::\s*$/.test(line.text) && !DIRECTIVE.test(line.text)) {
      const body = bodyOf(lines, at, line);
      endParagraph();
      if (body.length > 0) document.blocks.push(codeBlock(body, ""));
      at += body.length;
    }
  }
  endParagraph();
  return document;
}

/** The lines indented under a line. */
function bodyOf(lines: readonly Line[], at: number, head: Line): Line[] {
  let end = at + 1;
  for (let next = at + 1, line = lines[next]; line; line = lines[++next]) {
    if (indentOf(line) > indentOf(head)) end = next + 1;
    else if (indentOf(line) >= 0) break;
  }
  return lines.slice(at + 1, end);
}

/** Reads the doctest, label or directive that starts at a line, and says how many lines are not prose. */
function readConstruct(document: Document, lines: readonly Line[], at: number, line: Line): number {
  if (opensDoctest(line)) {
    let end = at + 1;
    while (lines[end]?.text.trim()) end += 1;
    document.blocks.push(codeBlock(lines.slice(at, end), "python"));
    return end - at;
  }
  const label = LABEL.exec(line.text);
  if (label) {
    const { target, ...span } = groupOf(label, 1, line.start);
    if (label[2]) document.links.push({ ...groupOf(label, 2, line.start), kind: "url" });
    else document.anchors.push({ ...span, kind: "label", text: target });
    return 1;
  }
  const directive = DIRECTIVE.exec(line.text);
  const name = directive?.[1];
  if (!directive || !name) return 0;
  const argument = directive[2] ? groupOf(directive, 2, line.start) : undefined;
  const body = bodyOf(lines, at, line);
  const contentAt = body.findIndex((each) => !OPTION.test(each.text));
  const content = contentAt < 0 ? [] : body.slice(contentAt);
  for (const option of body.slice(0, body.length - content.length)) readOption(document, option);
  if (argument) document.directives.push({ ...argument, name });
  if (argument && FILE_DIRECTIVES.test(name)) document.links.push({ ...argument, kind: "include" });
  if (CODE_DIRECTIVES.test(name)) {
    const language = /code/.test(name) && name !== "testcode" ? (argument?.target ?? "") : "python";
    if (content.length > 0) document.blocks.push(codeBlock(content, language));
  } else if (name === "toctree" || name === "autosummary") {
    for (const entry of content.filter((each) => indentOf(each) >= 0 && !OPTION.test(each.text))) {
      const target = targetOf(entry.text, entry.start);
      document.directives.push({ ...target, name });
      if (name === "toctree") document.links.push({ ...target, kind: "page" });
    }
  } else return 0;
  return body.length + 1;
}

function readOption(document: Document, line: Line): void {
  const option = /^\s*:(name|file|target):\s+(\S.*?)\s*$/d.exec(line.text);
  if (!option) return;
  const { target, ...span } = groupOf(option, 2, line.start);
  if (option[1] === "name") document.anchors.push({ ...span, kind: "label", text: target });
  else document.links.push({ ...span, target, kind: option[1] === "file" ? "include" : "url" });
}

/** The target in `target`, `~target` or `title <target>`. */
function targetOf(written: string, offset: number) {
  const match = /<[~!]?([^<>]+)>\s*$/d.exec(written) ?? /^\s*[~!]?(.*\S|)/ds.exec(written);
  return match ? groupOf(match, 1, offset) : { start: offset, end: offset, target: "" };
}

/** Records a role whose content starts at `offset`, and the link that it makes. */
export function addRole(document: Document, name: string, content: string, offset: number): void {
  const target = targetOf(content, offset);
  document.roles.push({ ...target, name });
  const kind = ROLE_LINKS.get(name.replace(/^std:/, ""));
  if (kind) document.links.push({ ...target, kind });
}

function readInline(document: Document, paragraph: string, offset: number): void {
  for (const match of paragraph.matchAll(INLINE)) {
    const { target, ...span } = groupOf(match, match[1] ? 1 : match[3] ? 3 : 4, offset);
    if (match[2]) addRole(document, match[2], target, span.start);
    else if (!match[5]) document.codeSpans.push(span);
    else if (target.endsWith(">")) document.links.push({ ...targetOf(target, span.start), kind: "url" });
  }
}
