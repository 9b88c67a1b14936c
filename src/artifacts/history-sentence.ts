/** Prose that tells of the past is right to use an old name or path. */

const REACH = 400;
const AUXILIARY = String.raw`(?:was|were|been|is now|are now|got|will be)\s+(?:\w+\s+)?`;
const TELLS_OF_THE_PAST = new RegExp(
  [
    String.raw`\b${AUXILIARY}(?:renamed|removed|deleted|dropped|moved|replaced|merged|split|retired|relocated)\b`,
    String.raw`\b(?:renamed|deprecated|deprecation|obsoleted?|superseded|formerly|no longer|used to be)\b`,
    String.raw`\b(?:removed|dropped|deleted|changed)\s+(?:in|since|as of)\s+(?:\w+\s+)?v?\d`,
    String.raw`\b(?:previously|originally)\s+(?:called|named|known|in|at|located|lived)\b|\bpreviously[,:]`,
    String.raw`\b(?:moved|migrated?|migrating|upgrading|ported|extracted)\s+(?:here\s+)?from\b`,
    String.raw`\bin favou?r of\b|\b(?:old|former|previous|legacy) (?:name|path|location|spelling)\b`,
    String.raw`\b(?:before|prior to|until)\s+(?:version\s+|v)?\d+\.\d|\bversion \d+\.[\d.]+[:,]`,
    String.raw`^\W*(?:removed|moved|dropped|replaced)\b|\bversion(?:changed|removed)::`,
  ].join("|"),
  "i",
);
/** A full stop, a blank line, or the start of a list item, heading, table row or fence. */
const SENTENCE_BREAK =
  /[.!?](?=\s)(?<!\b(?:e\.g|i\.e|etc|vs|cf)\.|\.\.)|\n[ \t#*/>]*(?=\n)|\n(?=[ \t]*(?:[-+|] |\d+\. |#{2,} |```|<(?:li|tr|p)\b))|\n(?=\* )/g;
const PAST_DIRECTIVE = /^([ \t]*)(?:\.\. (?:deprecated|versionchanged|versionremoved)::|!!! deprecated)/;

/**
 * Whether the sentence around an offset says that something was renamed, removed or deprecated. It is meant for prose
 * and comments: in code or data, a `deprecated` nearby proves nothing.
 */
export function isHistorySentence(text: string, offset: number): boolean {
  const from = Math.max(0, offset - REACH);
  const near = text.slice(from, offset + REACH);
  let [start, end] = [0, near.length];
  for (const { index } of near.matchAll(SENTENCE_BREAK)) {
    if (from + index < offset) start = index + 1;
    else end = Math.min(end, index);
  }
  // A word inside a path, a name or a code span is not the writer's own.
  const prose = near.slice(start, end).replace(/`[^`\n]*`|[\w.-]+(?:[/_][\w.-]+)+/g, "x");
  return TELLS_OF_THE_PAST.test(prose) || isUnderPastDirective(text.slice(Math.max(0, offset - 4 * REACH), offset + 1));
}

/** Whether the last line of a text is in the indented body of a note on deprecation. */
function isUnderPastDirective(text: string): boolean {
  let indent = Infinity;
  for (const line of text.split("\n").reverse()) {
    const depth = line.search(/\S/);
    if (depth < 0 || depth >= indent) continue;
    if (PAST_DIRECTIVE.test(line)) return true;
    indent = depth;
  }
  return false;
}
