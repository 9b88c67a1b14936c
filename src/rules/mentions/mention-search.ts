/** What the rules about names share: finding the mentions of a name in the head tree, and proposing their repair. */

import { isResolvedByTool } from "../../artifacts/names/context.js";
import { isMaintained, type Mention, mentionsIn, roleAt } from "../../artifacts/names/mentions.js";
import { unique } from "../../base/collections.js";
import { isSourcePath } from "../../languages/index.js";
import { BY_SPELLING, type Certainty, FAINTLY, ONLY_IN_WRITING } from "../../model/certainty.js";
import type { Cause } from "../../model/report.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { Context, Proposal } from "../rule.js";

/** `-DNAME` on a command line is one word to a search. */
export const filesMentioning = ({ tree }: Resolver, term: string, among?: (path: string) => boolean): string[] =>
  unique([term, `-D${term}`].flatMap((each) => (among ? tree.searchWhere(each, among) : tree.search(each))));

interface Wanted {
  /** A test of the path alone. The other files are not read. */
  among?(path: string): boolean;
  /** A test of a file that holds the term. */
  isWanted?(path: string): boolean;
}

/** The mentions of `term` in the maintained files that are wanted. */
export async function searchMentions(
  { head, budget }: Context,
  term: string,
  { among, isWanted = () => true }: Wanted = {},
): Promise<Mention[]> {
  const paths = filesMentioning(head, term, among).filter((path) => isMaintained(head, path) && isWanted(path));
  const found: Mention[] = [];
  for (const path of budget.filesHolding(term, paths, paths.at(-1) ?? "")) {
    budget.requireTime();
    for (const mention of await mentionsIn(head, path, term, budget)) found.push(mention);
  }
  return found;
}

/** Whether the patch wrote this line. An old name in new writing is usually there on purpose. */
export const isNewlyWritten = ({ patch }: Context, { path, line }: Pick<Mention, "path" | "line">): boolean =>
  patch.wrote(path, line);

export function proposeFor(
  { path, start, end }: Pick<Mention, "path" | "start" | "end">,
  { doubt, isFaint }: Certainty,
  details: { message: string; help: string; cause: Cause; replacement?: string },
): Proposal {
  const { replacement, ...described } = details;
  const span = { start, end };
  if (isFaint) return { path, span, ...described, optional: true, weight: 0.3 };
  return {
    path,
    span,
    ...described,
    doubt: doubt === undefined ? undefined : { gate: "reachable", reason: doubt },
    edit: replacement === undefined ? undefined : { span, text: replacement },
  };
}

/** A statement, or a call that has its line to itself, which is in no doc comment. */
const COMMENTED_OUT = /^(?!\s*(\*(?!\w)|\/\/[/!]|\/\/\t))(.*([;{]|:= .*)|\W*[\w.]+\(.*\))\s*$/;

/** Strings, test data and code in comments have words of their own, and a removal does not show that this was the name. */
export function certaintyAfterRemoval(mention: Mention, certainty: Certainty): Certainty {
  const { path, form, isComment, lines, line } = mention;
  const isCommentedOut = isComment && isSourcePath(path) && COMMENTED_OUT.test(lines.line(line));
  const hasOwnWords = (isSourcePath(path) && form !== "code" && !isComment) || roleAt(path) === "fixture";
  const isFaint = isCommentedOut ? certainty.doubt !== undefined : hasOwnWords && certainty === BY_SPELLING;
  return isFaint ? FAINTLY : certainty;
}

/** What leads up to a logger's name, an expected message, or a reference that Sphinx is told will not resolve. */
const NOT_LOOKED_UP = /getLogger|raises|assert|["']py:\w+["'],/i;

/**
 * Certainty is weakened where nothing depends on the mention: in prose, in a comment that is no link, and in a string
 * that no program resolves.
 */
export function certaintyInPlace(mention: Mention, certainty: Certainty, isFullName = false): Certainty {
  const { form, isComment, role, before, within, lines } = mention;
  if (certainty.doubt || isResolvedByTool(mention)) return certainty;
  if (form === "prose" || (isComment && form !== "example")) return ONLY_IN_WRITING;
  if (role === "fixture") return { doubt: "a fixture may hold it on purpose" };
  if (form !== "string") return certainty;
  const isAllName = within !== undefined && /^[\w.:$]+$/.test(lines.slice(within));
  return isFullName && isAllName && !NOT_LOOKED_UP.test(before)
    ? certainty
    : { doubt: "the string may never be looked up" };
}
