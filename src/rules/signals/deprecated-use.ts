import { contains, plural } from "../../base/text.js";
import { editsOf, isOpenToSignals } from "../../changes/signals/edits.js";
import { isDeprecated, supersededDeclarations } from "../../changes/signals/superseded.js";
import { roleOf } from "../../config/roles.js";
import type { Use } from "../../graph/schema.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { isSpelledOut } from "../causes.js";
import { type Context, defineRule } from "../rule.js";
import { grade } from "./grade.js";

export const deprecatedUse = defineRule({
  id: "deprecated-use",
  summary: "The patch deprecated something, or turned it into a shim, and uses of it remain.",
  details: [
    "Reports the uses that resolve to a declaration that the patch:",
    "",
    "- deprecated, by an annotation or attribute, by a `@deprecated` or `Deprecated:` comment, or by a warning as its first statement; or",
    "- turned into a shim, by cutting its body down to one call of a new function.",
    "",
    "A use of something deprecated is `suspected` when the patch moved a third of the uses away and this one is in untouched code outside the tests. The rest are hints. Uses inside deprecated declarations are ignored.",
  ],
  limits: "A use must resolve. It is only a hint in a test, for a shim, or where the patch moved no use at all.",
  mend: "Move the remaining uses to the replacement.",
  example: `
@@ tax.ts
+/** @deprecated Use gross. */
 export const total = (net: number) => net * 1.2;
+export const gross = (net: number, rate: number) => net * rate;
@@ cart.ts
 import { total } from "./tax";
 export const due = total(40);`,
  *check(context) {
    const { graph, patch } = context;
    for (const { symbol, successor, cause } of supersededDeclarations(context)) {
      const { name } = symbol;
      const left = graph.usesOf(name).filter((use) => isSpelledOut(use) && isLiveUse(context, symbol, use));
      // A patch that moved a few of very many uses did not set out to move them all.
      const isMigrating = 2 * editsOf(context).lossOf(name) >= left.length;
      const state = successor ? `now only forwards to \`${successor}\`` : "is now deprecated";
      for (const {
        file: { path },
        reference,
      } of left) {
        const isSeen = patch.fileAtHead(path) !== undefined;
        const isSuspected = !successor && isMigrating && !isSeen && roleOf(path, true) === "code";
        yield {
          path,
          span: reference,
          message: `\`${name}\` ${state}; ${plural(left.length, "use")} left`,
          help: successor ? `use \`${successor}\` directly` : "move to what replaces it",
          cause,
          ...grade(isSuspected, isSeen ? 0.1 : 0.6, "a deprecated name still works"),
        };
      }
    }
  },
});

/** Whether an old reference means the declaration, from code that is not itself on its way out. */
function isLiveUse({ head }: Context, symbol: CodeSymbol, { file, reference, binding, isWritten }: Use): boolean {
  if (reference.usage === "import" || isWritten || !isOpenToSignals(head.tree, file.path)) return false;
  const [target, ...overloads] = symbolsOf(binding);
  if (target !== symbol || overloads.length > 0) return false;
  const around = file.symbols.filter(({ declaration }) => contains(declaration.extent, reference.start));
  return !around.some((holder) => holder === symbol || isDeprecated(holder));
}
