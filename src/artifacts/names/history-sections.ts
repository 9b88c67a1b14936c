/** The parts of a document that show the past on purpose. */

import type { Lines } from "../../base/text.js";
import type { Document } from "../documents/document.js";
import { isHistorySentence } from "../history-sentence.js";

const PAST_TITLE =
  /\b(deprecat\w+|removed|removals|renamed|migrat(ion|ing) (guide|from|to|notes)|upgrading|breaking changes?|change ?log|release notes|version history)\b|^(migration|history)$/i;
const BEFORE_LABEL = /^\W*(before|old|previously)\b[\w .]{0,20}\W*$/i;
const AFTER_LABEL = /^\W*(after|new|now)\b[\w .]{0,20}\W*$/i;
/** How many lines above a block its introduction may be: past the fence and a blank line. */
const INTRODUCTION_LINES = 3;

/** Whether an offset is under a heading about the past, or in an example of how things were done before. */
export function isInHistorySection({ anchors, blocks }: Document, lines: Lines, offset: number): boolean {
  let level = Infinity;
  for (const heading of anchors.filter(({ kind, start }) => kind === "heading" && start <= offset).reverse()) {
    if ((heading.level ?? 1) >= level) continue;
    if (PAST_TITLE.test(heading.text)) return true;
    level = heading.level ?? 1;
  }
  const block = blocks.find(({ start, end }) => start <= offset && offset < end);
  if (!block) return false;
  const [first, own] = [lines.lineAt(block.start), lines.lineAt(offset)];
  if (block.language === "diff") return /^\s*-/.test(lines.line(own));
  for (let line = own; line >= Math.max(1, first - INTRODUCTION_LINES); line -= 1) {
    const text = lines.line(line);
    if (BEFORE_LABEL.test(text) || AFTER_LABEL.test(text)) return BEFORE_LABEL.test(text);
    if (line < first && text.endsWith(":") && isHistorySentence(lines.text, lines.spanOf(line).end - 1)) return true;
  }
  return false;
}

/** Tools that compare a library with its last release. What their settings list is gone on purpose. */
const API_COMPARER = /japicmp|revapi|clirr/;

/** Whether an offset is in the settings of such a tool: a file of its own, or its plugin in a Maven build. */
export function isAcceptedBreak(path: string, text: string, offset: number): boolean {
  if (API_COMPARER.test(path)) return !/\.(java|kt|md)$/.test(path);
  const opening = path.endsWith(".xml") ? text.lastIndexOf("<plugin>", offset) : -1;
  const plugin = opening < 0 ? "" : text.slice(opening, offset);
  return API_COMPARER.test(plugin) && !plugin.includes("</plugin>");
}
