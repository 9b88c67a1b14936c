import { remember } from "../../base/collections.js";
import { type Contrast, contrastOf } from "../../graph/contrasts.js";
import { retypingsOf } from "../../graph/retypings.js";
import { isCallable } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import type { Judgement } from "../../semantics/types/obligations.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";
import { noteUntypedUses } from "./untyped-uses.js";

const known = new WeakMap<Context, Contrast[]>();

/** The demands on types that the patch may have broken. Those that nothing is known of are listed as unchecked. */
export function contrastsIn(context: Context): Contrast[] {
  return remember(known, context, () => {
    const { graph } = context;
    const retypings = retypingsOf(context);
    const all = graph.files.flatMap((file) => {
      const twins = graph.twinsOf(file);
      return retypings.demandsIn(file, twins).flatMap((fed) => contrastOf(context, file, twins, fed) ?? []);
    });
    for (const { file, span, change, doubt } of all.filter(({ isUnchecked }) => isUnchecked)) {
      const reason = `the patch ${change.cause.summary}, and here ${doubt}`;
      context.unchecked({ path: file.path, line: file.lines.lineAt(span.start), reason });
    }
    noteUntypedUses(context);
    return all.filter(({ isUnchecked }) => !isUnchecked);
  });
}

/** What every finding on a contrast has in common. */
export const placeOf = ({ file, span, change, doubt }: Contrast): Omit<Proposal, "message" | "help"> => ({
  path: file.path,
  span,
  cause: change.cause,
  doubt: unproven(doubt),
  weight: doubt ? 0.6 : 0.9,
});

/** Whether an argument is at fault because its parameter changed, and it did not. */
export const meetsNewParameter = ({ demand, differs, after, change }: Contrast): boolean =>
  demand.kind === "argument" && differs[1] === true && after.callee === change.after && !functionPassedBy(after);

/** The function of the repository that a value names. */
export const functionPassedBy = ({ types: [value] }: Judgement): CodeSymbol | undefined =>
  symbolsOf(value?.kind === "name" ? value.binding : undefined).find(
    ({ declaration, isStandard }) => isCallable(declaration) && !isStandard,
  );
