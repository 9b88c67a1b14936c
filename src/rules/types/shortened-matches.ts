/** A match that the compiler needs whole, and that is no longer so though its type has no new variant. */

import { groupBy } from "../../base/collections.js";
import { editAt } from "../../changes/symbols.js";
import { hasFlag, type Obligation } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { isOfOtherPackage } from "../../semantics/names/reach.js";
import type { SourceFile } from "../../semantics/source-file.js";
import { demandOf, judge } from "../../semantics/types/obligations.js";
import { changeTo } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

const isInsisted = ({ operator }: Obligation) => operator === "match" || operator === "cover";

const matchesByLine = ({ facts, lines }: SourceFile) =>
  groupBy(facts.obligations.filter(isInsisted), ({ start }) => lines.lineAt(start));

const countCases = (matches: readonly Obligation[]) => matches.flatMap(({ operands }) => operands).length;

/** The patch took a case or the default from it. */
export function* shortenedMatches({ base, head, patch, graph }: Context): Iterable<Proposal> {
  for (const file of graph.files) {
    const [diff, twins] = [patch.fileAtHead(file.path)?.diff, graph.twinsOf(file)];
    if (!diff || !twins || file.facts.errors.length > 0 || !file.language.typing.isEnforced(file.path)) continue;
    const olds = matchesByLine(twins.before);
    for (const [line, matches] of matchesByLine(file)) {
      const oldLine = diff.baseLine(line);
      const were = olds.get(oldLine ?? 0) ?? [];
      if (oldLine === undefined || countCases(were) === countCases(matches)) continue;
      if (were.some((each) => judge(base, twins.before, demandOf(each))?.fit.is !== "yes")) continue;
      for (const match of matches) {
        const fit = judge(head, file, demandOf(match))?.fit;
        if (fit?.is !== "no" || fit.doubt) continue;
        const [message, help] = [`this does not handle ${fit.why}`, `add a case for ${fit.why}`];
        yield {
          path: file.path,
          span: match,
          message,
          help,
          cause: editAt(file, match.start),
          isGeneral: true,
          weight: 0.9,
        };
      }
    }
  }
}

/** Its type now keeps the right to more variants, which binds every other package. */
export function* matchesOverOpenTypes(context: Context): Iterable<Proposal> {
  const { head, patch, graph } = context;
  if (
    !patch.symbols.some(
      ({ kind, after }) => kind === "signature" && after && hasFlag(after.declaration, "non-exhaustive"),
    )
  )
    return;
  for (const file of graph.files)
    for (const match of file.facts.obligations.filter(isInsisted)) {
      const [first] = match.operands;
      const variant = first?.kind === "reference" ? file.facts.references[first.index] : undefined;
      const type = symbolsOf(variant && head.resolve(file, variant))[0]?.owner;
      const change = type && hasFlag(type.declaration, "non-exhaustive") && changeTo(context, [type], ["signature"]);
      if (!change || !isOfOtherPackage(head, type, file.path)) continue;
      const message = `\`${type.name}\` may now have more variants than it lists, and this has no default`;
      yield { path: file.path, span: match, message, help: "add a default case", cause: change.cause, weight: 0.9 };
    }
}
