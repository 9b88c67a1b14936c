import { codeBlock, type Line, linesOf } from "./code-block.js";
import { type Document, emptyDocument, groupOf } from "./document.js";

const DELIMITER = /^(-{4,}|\.{4,}|```)(\w*)\s*$/;
const INCLUDE = /^include::([^[\s]+)\[/d;

export function readAsciidoc(text: string): Document {
  const document = emptyDocument();
  let language = "";
  let block: { delimiter: string; lines: Line[] } | undefined;
  for (const line of linesOf(text)) {
    const include = INCLUDE.exec(line.text);
    const delimiter = DELIMITER.exec(line.text);
    if (include) document.links.push({ ...groupOf(include, 1, line.start), kind: "include" });
    else if (block && line.text.trimEnd() === block.delimiter) {
      if (block.lines.length > 0) document.blocks.push(codeBlock(block.lines, language));
      [block, language] = [undefined, ""];
    } else if (block) block.lines.push(line);
    else if (delimiter?.[1]) {
      block = { delimiter: delimiter[1], lines: [] };
      language = delimiter[2] || language;
    } else {
      language = /^\[(?:source)?, *([\w+#-]+)/.exec(line.text)?.[1] ?? (line.text.startsWith(".") ? language : "");
      readLine(document, line);
    }
  }
  return document;
}

function readLine(document: Document, { text, start }: Line): void {
  const heading = /^(={1,6}) +(\S.*)$/d.exec(text);
  if (heading) {
    const { target, ...span } = groupOf(heading, 2, start);
    document.anchors.push({ ...span, kind: "heading", text: target.trim(), level: heading[1]?.length });
  }
  for (const match of text.matchAll(/(?:\[\[|\[#|anchor:)([\w:-]+)/dg)) {
    const { target, ...span } = groupOf(match, 1, start);
    document.anchors.push({ ...span, kind: "id", text: target });
  }
  for (const match of text.matchAll(/\b(?:link|xref|image|video)::?([^[\s]+)\[|<<([^,<>\n]+)(?:,[^>\n]{0,500})?>>/dg)) {
    const found = groupOf(match, match[1] ? 1 : 2, start);
    const isLocal = (match[2] !== undefined || match[0].startsWith("xref")) && !/[#.]/.test(found.target);
    document.links.push({ ...found, kind: "url", target: isLocal ? `#${found.target}` : found.target });
  }
  for (const match of text.matchAll(/`\+?([^`]+?)\+?`/dg)) {
    const { start: from, end } = groupOf(match, 1, start);
    document.codeSpans.push({ start: from, end });
  }
}
