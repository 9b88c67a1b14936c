/** What the text around a mention says about the name: whose it is, and whether a program will look it up. */

import { memoisedPer } from "../../base/collections.js";
import { escapeRegExp, isWordCode, type Lines } from "../../base/text.js";
import { type Mention, standsAlone } from "./mentions.js";

const LOOKUP_BY_NAME =
  /\b(\w*attr|attrgetter|methodcaller|patch\.(object|multiple)|spy(On)?|stub|(get|find)(Declared)?(Field|Method)|\w*(set|get|read|write|inject|invoke)\w*(Field|Method|State|Object)\w*|(Field|Method)ByName|dlsym|GetProcAddress)\s*\((?:[^()]|\([^()]*\))*["']$/;
const STATEMENT_REACH = 200;

/** The names written before an offset, outermost first: `a` and `B` in `a.B#c`. */
export function qualifiersAt(text: string, offset: number): string[] {
  const names: string[] = [];
  for (let at = offset; ".:#$".includes(text[at - 1] ?? " "); ) {
    const end = text.endsWith("::", at) ? at - 2 : at - 1;
    for (at = end; isWordCode(text.charCodeAt(at - 1)); ) at -= 1;
    if (at === end) break;
    names.unshift(text.slice(at, end));
  }
  return names;
}

/** The qualifiers written before a mention, or else given to it by markup. */
export function qualifiersOf(mention: Mention): string[] {
  const written = qualifiersAt(mention.lines.text, mention.start);
  return written.length > 0 || mention.role !== "docs" ? written : qualifiersFromMarkup(mention);
}

/** Whether a page has any of the directives that `qualifiersOf` reads. */
export const mayQualifyByMarkup = (text: string): boolean => /:::|\.\. (auto\w+|(py:)?(current)?module)::/.test(text);

/** An entry in a list of members belongs to the directive above it, and a Sphinx target to the current module. */
function qualifiersFromMarkup({ lines, start, before, after, form }: Mention): string[] {
  const isListed = (/^\s+- $/.test(before) && after.trim() === "") || /^\s+:(\w+-)?members:/.test(before);
  // An indented entry describes a member of the directive that it stands under, not of the module.
  if (!isListed && (form !== "link" || /^\s+\.\. /.test(before))) return [];
  const above = lines.text.slice(0, start);
  const directive = isListed
    ? /(?:^|\n)[ \t]*(?::::|\.\. auto\w+::) +([\w.]+).*(?:\n[ \t]+\S.*)*$/.exec(above.slice(-4000))
    : [...above.matchAll(/^\.\. (?:py:)?(?:current)?module:: +([\w.]+)/gm)].at(-1);
  return directive?.[1]?.split(".") ?? [];
}

/** Whether a documentation tool resolves the mention. */
export const isResolvedByTool = (mention: Mention): boolean =>
  mention.form === "link" || (mention.role === "docs" && qualifiersFromMarkup(mention).length > 0);

/** The call that looks a member up by the mention's string, as `getattr` or reflection does. */
export function lookupOf(mention: Mention): string | undefined {
  if (mention.form !== "string" || !standsAlone(mention)) return undefined;
  const before = mention.lines.text.slice(Math.max(0, mention.start - STATEMENT_REACH), mention.start);
  const call = LOOKUP_BY_NAME.exec(before);
  return call ? before.slice(before.lastIndexOf("\n", call.index) + 1) : undefined;
}

type Definition = "assigned" | "declared" | undefined;

/** How the file of a mention gives the name a meaning of its own, if it does. */
export const ownDefinitionOf = (mention: Mention): Definition =>
  definitionIn(mention.lines, mention.lines.slice(mention));

const definitionIn = memoisedPer(({ text }: Lines, written): Definition => {
  const name = escapeRegExp(written);
  if (new RegExp(`(^[ \\t">]*|\\b(let|mut|const|var) )${name}(: [\\w[\\]]+)? :?= `, "m").test(text)) return "assigned";
  return new RegExp(`\\b(def|class|function|fn|func|struct|interface|enum|type) ${name}\\b`).test(text)
    ? "declared"
    : undefined;
});

export const isQtConnection = ({ before }: Mention): boolean =>
  /\b(SIGNAL|SLOT)\s*\(\s*$|<(slot|signal)>$/.test(before);

/** Whether a mention is in the double braces or the tags that most template languages have. */
export const isInTemplate = ({ before, form }: Mention): boolean =>
  form !== "code" && /(?<!\$)\{[{%](?:(?![%}]\}).)*$/.test(before);
