import type { Span } from "./text.js";

const MARKER = /^(?:<{7} .*|\|{7}(?: .*)?|={7}|>{7} .*)$/gm;

/** For each unresolved merge conflict, what belongs to neither side: its markers, and any common ancestor's text. */
export function conflictsIn(text: string): Span[][] {
  if (!text.includes(">>>>>>> ")) return [];
  const conflicts: Span[][] = [];
  let marks: Span[] = [];
  let ancestor: number | undefined;
  for (const { 0: marker, index: start } of text.matchAll(MARKER)) {
    const end = start + marker.length;
    if (marker[0] === "<") [marks, ancestor] = [[{ start, end }], undefined];
    else if (marker[0] === "|") ancestor ??= start;
    else if (marker[0] === "=" && marks.length === 1) marks.push({ start: ancestor ?? start, end });
    else if (marker[0] === ">" && marks.length === 2) conflicts.push([...marks.splice(0), { start, end }]);
  }
  return conflicts;
}

/** The text with both sides of each conflict, and spaces for the rest of it, so that every offset holds. */
export function withoutConflictMarkers(text: string): string {
  let [result, at] = ["", 0];
  for (const { start, end } of conflictsIn(text).flat()) {
    result += text.slice(at, start) + text.slice(start, end).replace(/[^\n]/g, " ");
    at = end;
  }
  return result + text.slice(at);
}
