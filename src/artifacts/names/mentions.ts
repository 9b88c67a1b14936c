/** Where a name stands in a file: in code, a string, a comment, a document or data. */

import type { Budget } from "../../base/budget.js";
import { isMinified } from "../../base/minified.js";
import { abovePackages } from "../../base/paths.js";
import { contains, type Lines, occurrences, type Span } from "../../base/text.js";
import { isHistory, isQtCatalogue, isVendored, roleOf } from "../../config/roles.js";
import { isSourcePath } from "../../languages/index.js";
import type { Project } from "../../languages/language.js";
import type { FileFacts } from "../../model/facts.js";
import type { Role } from "../../model/report.js";
import { isInBuiltSite } from "../built-sites.js";
import { type Entry, entriesOf } from "../data/index.js";
import type { Document } from "../documents/document.js";
import { documentAt } from "../documents/index.js";
import { isHistorySentence } from "../history-sentence.js";
import { isAcceptedBreak, isInHistorySection } from "./history-sections.js";

/** `link` is markup that a tool resolves: a Sphinx role, an autodoc directive, `{@link}`. `text` has no known format. */
export type Form = "code" | "string" | "prose" | "code-span" | "example" | "link" | "key" | "value" | "text";

interface Place {
  form: Form;
  /** The string, comment, block or value that holds it. */
  within?: Span;
  /** The language that its block is labelled with. */
  label?: string;
  isComment?: boolean;
  entry?: Entry;
}

export interface Mention extends Span, Place {
  path: string;
  role: Role;
  lines: Lines;
  line: number;
  /** The text of its line on either side. */
  before: string;
  after: string;
}

/** How much of a line is kept on each side of a mention. */
const REACH = 240;
/** What a tool wrote down as it ran, or rendered from other files. */
const TOOL_OUTPUT = /\.(gcov|lcov|log|map|lst|pot?|sum|csv|tsv|svg|eps|ps|rtf|drawio|excalidraw)$/i;
/** A linker both writes `.map` files and reads them. */
const EXPORT_LIST = /\bglobal\s*:/;
const TEST_EXPECTATION = /(^|\/)(tests?|testsuite|__tests__)\/.*\.(log|csv|tsv|svg)$/;
const LINK_OPENING =
  /(\{@(link|linkcode|linkplain|value)\s+|@(see|throws|exception)\s+|[@\\](ref|sa|copydoc)\s+|:(py:)?(class|func|meth|attr|mod|exc|data|obj|const):`([^`<]*<)?[~.]?)[\w.#:$]*$/;
/** A Bazel label, `//tools:pack`, is no comment. */
const LINE_COMMENT =
  /(^|\s)(#(?![{!]|\s*(define|if|include|elif|import|set)\w*\b)|\/\/(?![a-z\d_/-]*:(\w|$))|\/\*|<!--)|^\s*(\*|;|--|REM)\s/;

export const roleAt = (path: string): Role => roleOf(path, isSourcePath(path));

/** Whether a file only shows or tries out the project, so that its names are its own. */
export const isSample = (path: string): boolean =>
  /(^|\/)(examples?|samples?|demos?|tutorials?|playground|test(s|ing)?|bench(es|marks?)?)\//.test(abovePackages(path));

/** Whether old names in a file matter: it is ours, current and written by a person. */
export function isMaintained({ tree }: Project, path: string): boolean {
  if (isVendored(path) || isHistory(path, isSourcePath(path))) return false;
  if (isInBuiltSite(tree, path)) return false;
  if (/\.[cm]?js$/.test(path) && isMinified(path, tree.text(path) ?? "")) return false;
  if (path.endsWith(".ts")) return !isQtCatalogue(tree.text(path) ?? "");
  if (path.endsWith(".map") && EXPORT_LIST.test(tree.text(path)?.slice(0, 4000) ?? "")) return true;
  return !TOOL_OUTPUT.test(path) || TEST_EXPECTATION.test(path);
}

/** Every place where `term` stands in a file, or follows `-D`, but for sentences that tell of the past. */
export async function mentionsIn(project: Project, path: string, term: string, budget: Budget): Promise<Mention[]> {
  const lines = project.tree.lines(path);
  const placeOf = lines && (await placesOf(project, path, lines));
  if (!lines || !placeOf) return [];
  const document = await documentAt(project.tree, path);
  const found: Mention[] = [];
  const defined = [...occurrences(lines.text, `-D${term}`)].map(({ start, end }) => ({ start: start + 2, end }));
  for (const span of budget.mentionsOf(term, [...occurrences(lines.text, term), ...defined], path)) {
    const line = lines.lineAt(span.start);
    const { start, end } = lines.spanOf(line);
    const before = lines.text.slice(Math.max(start, span.start - REACH), span.start);
    const after = lines.text.slice(span.end, Math.min(end, span.end + REACH));
    const place = placeOf(span.start, before, after);
    if (place.form === "link" && place.isComment && linksToTheWeb(lines.text, term)) continue;
    const isWriting = place.isComment || /^(prose|code-span|link)$/.test(place.form);
    if (isWriting && isHistorySentence(lines.text, span.start)) continue;
    if (isAcceptedBreak(path, lines.text, span.start)) continue;
    if (document && isInHistorySection(document, lines, span.start)) continue;
    // An entry of a table of contents names a page, whatever module that page is named after.
    if (document?.links.some((link) => link.kind === "page" && contains(link, span.start))) continue;
    found.push({ ...span, ...place, path, role: roleAt(path), lines, line, before, after });
  }
  return found;
}

/** A doc comment can give the name in its brackets a web address, and then no tool looks the name up. */
const linksToTheWeb = (text: string, term: string): boolean =>
  [`[\`${term}\`]: http`, `[${term}]: http`].some((definition) => text.includes(definition));

type PlaceFinder = (offset: number, before: string, after: string) => Place;

async function placesOf(project: Project, path: string, lines: Lines): Promise<PlaceFinder | undefined> {
  if (isSourcePath(path)) return placesInSource(project, path);
  const document = await documentAt(project.tree, path);
  if (document) return (offset) => placeInDocument(document, offset);
  const isProse = roleAt(path) === "docs";
  const entries = isProse ? undefined : entriesOf(project.tree, path);
  const hasBlockComments = lines.text.includes("<!--");
  return (offset, before, after) => {
    const place = entries && placeInData(entries, offset);
    if (place) return place;
    if (isProse) return { form: formInWriting(path, before, after) };
    const isComment = LINE_COMMENT.test(before) || (hasBlockComments && isInBlockComment(lines.text, offset));
    return isComment ? { form: formInWriting(path, before, after), isComment } : { form: "text" };
  };
}

function placesInSource(project: Project, path: string): PlaceFinder | undefined {
  const facts = project.factsOf(path);
  // An interpolation, a forward reference or a module specifier is code within a string.
  const isCode = (offset: number) => facts?.references.some(({ start, expanded }) => start === offset && !expanded);
  return (
    facts &&
    ((offset, before, after) => {
      const place = placeInSource(facts, path, offset, before, after);
      return place.form === "string" && isCode(offset) ? { form: "code" } : place;
    })
  );
}

const holding = <T extends Span>(spans: readonly T[], offset: number) =>
  spans.findLast((span) => contains(span, offset));

function placeInSource(facts: FileFacts, path: string, offset: number, before: string, after: string): Place {
  const comment = holding(facts.comments, offset);
  if (comment) {
    const form = /^\s*(>>>|\.\.\.) /.test(before) ? "example" : formInWriting(path, before, after);
    return { form, within: comment, isComment: true };
  }
  const string = holding(facts.strings, offset);
  return string ? { form: "string", within: string } : { form: "code" };
}

function formInWriting(path: string, before: string, after: string): Form {
  if (LINK_OPENING.test(before)) return "link";
  const isDocLine = path.endsWith(".go") || (path.endsWith(".rs") && /^\s*\/\/[/!]/.test(before));
  const opensLink = /(^|[^\w\]#])\[`?\*?[\w.:]*$|\]\([\w:]*$/.test(before);
  if (isDocLine && opensLink && /^[\w.:]*(\(\)|!)?`?(\](?![([])|\))/.test(after)) return "link";
  const isQuoted = (before.match(/`+/g)?.length ?? 0) % 2 === 1 && after.includes("`");
  return isQuoted || /(\{@code\s[^}]*|<(code|tt)>[^<]*|[@\\][cp]\s+)$/.test(before) ? "code-span" : "prose";
}

function placeInDocument({ roles, directives, blocks, codeSpans }: Document, offset: number): Place {
  const block = holding(blocks, offset);
  const candidates = [
    ["link", holding(roles, offset) ?? holding(directives, offset)],
    ["code-span", holding(codeSpans, offset)],
    ["example", block],
  ] as const;
  const [form = "prose", within] = candidates.find(([, span]) => span) ?? [];
  return { form, within, label: block?.language };
}

function placeInData(entries: readonly Entry[], offset: number): Place | undefined {
  for (const entry of entries) {
    if (entry.key && contains(entry.key, offset)) return { form: "key", within: entry.key, entry };
    if (entry.value && contains(entry.value, offset)) return { form: "value", within: entry.value, entry };
  }
  return undefined;
}

function isInBlockComment(text: string, offset: number): boolean {
  return text.lastIndexOf("<!--", offset) > text.lastIndexOf("-->", offset);
}

/** Whether a mention is the whole of its string, key, value or code span. */
export const standsAlone = ({ start, end, within }: Mention): boolean => within?.start === start && within.end === end;

/** Whether a mention is part of a longer name with hyphens, of a file's name or of a web address. */
export function isPartOfLongerName({ before, after }: Mention): boolean {
  return (
    /\w-$/.test(before) ||
    /^-\w/.test(after) ||
    FILE_ENDING.test(after) ||
    /\b(https?:\/\/|www\.)[^\s"')>]*$/.test(before)
  );
}

export const FILE_ENDING =
  /^\.(pyi?|java|[cm]?[jt]sx?|go|rs|[cho]|cc|hh|[ch]pp|cxx|mm|mdx?|rst|txt|html?|xml|json|ya?ml|toml|ini|cfg|sh|bat|cmake|properties|png|jpe?g|gif|svg|s?css|less|lock|log|jar|zip|gz|exe|dll|so|ui|ipynb|git)\b(?!\()/;
