import { countWhile } from "../model/collections.js";
import { withoutConflictMarkers } from "../model/conflicts.js";
import { messageOf } from "../model/errors.js";
import type { Body, FileFacts } from "../model/facts.js";
import { extensionOf } from "../model/paths.js";
import { mentions, type Span } from "../model/text.js";
import { languageOf } from "./index.js";
import type { Language } from "./language.js";
import { ParseFailure, TOO_DEEP } from "./syntax.js";

/** The functions that mention one of some names, and those that an edit reaches into. */
export interface Wanted {
  names: readonly string[];
  edits?: readonly Span[];
}

/** Which functions of a file to parse: some, or else all but some, for their bodies alone. By default every one. */
export type Extent = Wanted | { skipped: readonly Body[] };

/** The first of a language's extensions that fits. One may have several parts. */
export const endingOf = ({ extensions }: Language, path: string): string =>
  extensions.find((ending) => path.endsWith(ending)) ?? extensionOf(path);

/** Whether the heading or the body of a function holds one of some names. */
export function isMentionedBy(text: string, { from, end }: Body, names: readonly string[]): boolean {
  const own = names.length > 0 ? text.slice(from, end) : "";
  return names.some((name) => mentions(own, name));
}

/** The facts of a source file, or why it has none. Whatever goes wrong costs that file and not the run. */
export function extractFacts(path: string, written: string, extent?: Extent): FileFacts | string {
  const language = languageOf(path);
  if (!language) return "not source code";
  try {
    const [text, ending] = [withoutConflictMarkers(written), endingOf(language, path)];
    if (extent && "names" in extent) return extractAround(language, text, ending, extent);
    return language.extract(text, ending, extent && withHeadings(extent.skipped));
  } catch (error) {
    if (error instanceof ParseFailure) return error.message;
    return error instanceof RangeError ? TOO_DEEP : `leftout failed to read it (${messageOf(error)})`;
  }
}

function withHeadings(bodies: readonly Body[]): Span[] {
  const spans: Span[] = [];
  for (const { from, start, end, isSeparable } of bodies) {
    const last = spans.at(-1);
    if (!isSeparable) spans.push({ start, end });
    else if (last?.end === from) last.end = end + 1;
    else spans.push({ start: from, end: end + 1 });
  }
  return spans;
}

/** An edit may be empty, where the other version has more lines. One that ends a body counts too. */
function isReachedBy(edits: readonly Span[], body: Body): boolean {
  const next = edits[countWhile(edits, ({ end }) => end <= body.from)];
  return body.declares === true || (next !== undefined && next.start <= body.end + 1);
}

function extractAround(language: Language, text: string, ending: string, { names, edits }: Wanted): FileFacts {
  const isWanted = (body: Body) => (edits && isReachedBy(edits, body)) || isMentionedBy(text, body, names);
  const skipped = language.bodiesIn?.(text).filter((body) => !isWanted(body)) ?? [];
  const facts = language.extract(text, ending, skipped);
  if (skipped.length === 0) return facts;
  // An error may mean that a body was misjudged. With a preprocessor, errors are too common to mean that.
  if (facts.errors.length > 0 && language.family !== "c") return language.extract(text, ending);
  const merged = (own: Span[], lexed: Span[]) => own.concat(lexed).sort((a, b) => a.start - b.start);
  facts.strings = merged(
    facts.strings,
    skipped.flatMap(({ strings }) => strings),
  );
  facts.comments = merged(
    facts.comments,
    skipped.flatMap(({ comments }) => comments),
  );
  facts.unread = skipped.map(({ from, start, end, declares, isSeparable }) => ({
    from,
    start,
    end,
    declares,
    isSeparable,
  }));
  return facts;
}
