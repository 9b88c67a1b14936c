import { newBounds } from "../../changes/differences.js";
import type { SymbolChange } from "../../changes/patch.js";
import { displayName, editAt } from "../../changes/symbols.js";
import { NO_TWIN } from "../../changes/twins.js";
import type { Use } from "../../graph/schema.js";
import { isType } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { mayInheritOverload } from "../../semantics/types/signatures.js";
import { askersOf, formFit } from "../../semantics/types/usage.js";
import { changeTo, isNewTestInput, unproven, WAIVED } from "../causes.js";
import { type Context, defineRule, type Proposal } from "../rule.js";
import { needlessCatches } from "./needless-catches.js";
import { refusedAssignments } from "./refused-assignments.js";

export const mismatchedForm = defineRule({
  id: "mismatched-form",
  summary: "A use no longer suits a declaration's modifiers, receiver, type parameters, checked exceptions or slots.",
  limits:
    "TypeScript's compiler judges these under other rules. " +
    "A Rust method that now moves its receiver is suspected or unchecked. " +
    "A `catch` whose exception is no longer thrown is unchecked where a library's method may throw it.",
  mend: "Write the use as the declaration now asks.",
  example: `
@@ src/lib.rs
 pub struct Till(u8);
 impl Till {
-    pub fn total(&self) -> u8 { self.0 }
+    pub fn total(&mut self) -> u8 { self.0 }
 }
 pub fn due(till: &Till) -> u8 { till.total() }`,
  *check(context) {
    for (const use of context.graph.uses) {
      const { file, reference, binding } = use;
      if (!file.language.typing.admits) continue;
      const kinds = reference.form?.isThrown ? (["signature", "supertypes"] as const) : (["signature"] as const);
      const change = changeTo(context, symbolsOf(binding), kinds);
      yield* change?.after ? leftBehind(context, use, change, change.after) : editedAmiss(context, use);
    }
    yield* needlessCatches(context);
    yield* refusedAssignments(context);
  },
});

/** How a use fits in the head, and how it did in the base. Nothing if it fits, or the patch made no difference. */
function misfitOf({ base, head }: Context, use: Use) {
  const fit = formFit(head, use);
  if (fit.is === "yes") return undefined;
  const old = use.before && askersOf(use.before.binding).length > 0 ? formFit(base, use.before).is : undefined;
  return fit.is === old ? undefined : { fit, old };
}

function* leftBehind(context: Context, use: Use, change: SymbolChange, symbol: CodeSymbol): Iterable<Proposal> {
  const { file, reference } = use;
  const note = (reason: string) =>
    context.unchecked({ path: file.path, line: file.lines.lineAt(reference.start), reason });
  // A lone name among a macro's tokens is more often a type than a value.
  if (reference.lenient && !reference.call && isType(symbol.declaration)) return;
  const givesTypes = reference.usage !== "import" && (reference.call || reference.form?.typeArguments);
  const bounds = change.before && givesTypes && !use.isWritten ? newBounds(change.before, symbol) : [];
  if (bounds.length > 0)
    note(`\`${displayName(symbol)}\` now asks its type arguments for \`${bounds.join("`, `")}\`, which is not checked`);
  const { fit, old } = misfitOf(context, use) ?? {};
  if (fit?.is === "maybe" && old === "yes") note(`the patch ${change.cause.summary}, and ${fit.why}`);
  // Where only a run can fail, new code may mean to, as a test does.
  if (fit?.is !== "no" || (!old && file.language.traits.dynamic)) return;
  const waiver = file.language.traits.dynamic && file.isWaived(reference.start) ? WAIVED : undefined;
  const inMacro = reference.lenient ? "a macro may give it another meaning" : undefined;
  yield {
    path: file.path,
    span: reference,
    message: `\`${displayName(symbol)}\` now ${fit.why}`,
    help: `write this as ${symbol.path}:${symbol.line} asks`,
    cause: change.cause,
    doubt: unproven(fit.doubt ?? waiver ?? (old ? inMacro : NO_TWIN)),
    isGeneral: true,
    weight: 0.9,
  };
}

/** A use that lost what permitted it, or that was written for a change which the patch did not get to. */
function* editedAmiss(context: Context, use: Use): Iterable<Proposal> {
  const { file, reference, binding } = use;
  const [symbol] = askersOf(binding);
  const isJudged = context.patch.fileAtHead(file.path) && !file.language.traits.dynamic && !reference.lenient;
  if (!symbol || !isJudged || isNewTestInput(use)) return;
  // A local of a constant's own block has its value at compile time.
  if (symbol.isLocal && reference.form?.isConstant) return;
  // What is read as a value among a macro's arguments may be a type.
  if (isType(symbol.declaration) && reference.space === "value" && !reference.call) return;
  const { fit, old } = misfitOf(context, use) ?? {};
  if (fit?.is !== "no" || fit.doubt || (old !== "yes" && !use.isWritten)) return;
  if (old !== "yes" && mayInheritOverload(context.head, file, reference)) return;
  const mend = "write the use as it asks";
  yield {
    path: file.path,
    span: reference,
    message: `\`${displayName(symbol)}\` ${fit.why}`,
    help: symbol.isStandard ? mend : `change ${symbol.path}:${symbol.line} to suit this use, or ${mend}`,
    cause: editAt(file, reference.start),
    doubt: unproven(old === "yes" ? undefined : NO_TWIN),
    isGeneral: true,
  };
}
