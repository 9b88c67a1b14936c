/**
 * Where only an edit ties a finding to the patch, and no declaration changed, nothing cancels a blind spot of ours. So
 * a language's own checker is asked before such a finding is confirmed.
 */

import { groupBy } from "../../base/collections.js";
import { isCheckable } from "../../graph/checker/triggers.js";
import type { Site } from "../../languages/checker.js";
import type { SourceFile } from "../../semantics/source-file.js";
import { checkerOf } from "../../semantics/types/decide.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

interface Question {
  proposal: Proposal;
  file: SourceFile;
  site: Site;
  name: string;
}

export async function withSecondOpinion(context: Context, proposals: readonly Proposal[]): Promise<Proposal[]> {
  const questions = proposals.flatMap((proposal) => questionOn(context, proposal) ?? []);
  const accepted = new Set<Proposal>();
  for (const [language, group] of groupBy(questions, ({ file }) => file.language)) {
    const checker = await checkerOf(context.head, language);
    const answers = checker?.accepts(
      group.map(({ site }) => site),
      group.map(({ name }) => name),
    );
    for (const [at, { proposal }] of group.entries()) if (answers?.[at]) accepted.add(proposal);
  }
  const doubt = unproven("the compiler, which sees no dependencies, finds no error here");
  return proposals.map((proposal) => (accepted.has(proposal) ? { ...proposal, doubt } : proposal));
}

function questionOn({ head }: Context, proposal: Proposal): Question | undefined {
  const { path, span, cause, doubt, optional } = proposal;
  const isUntied = cause.kind === "edited" && cause.name === path;
  const file = isUntied && !doubt && !optional ? head.file(path) : undefined;
  if (!file || !isCheckable(file)) return undefined;
  const [reference] = file.referencesAt(span.start);
  // A checker says nothing of a module that it cannot find, nor of a framework's strings.
  const isDeclared = file.symbols.some(({ declaration }) => declaration.start === span.start);
  if (reference ? reference.usage === "module" : !isDeclared) return undefined;
  const { start } = file.lines.spanOf(file.lines.lineAt(span.start));
  const end = Math.max(file.lines.spanOf(file.lines.lineAt(span.end)).end, reference?.call?.end ?? 0);
  return { proposal, file, site: { path, start, end }, name: file.lines.slice(span) };
}
