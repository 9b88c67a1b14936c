import type { SymbolChange } from "../../changes/patch.js";
import { hasFlag, isCallable, isData, isRequired } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { changeTo, unreachable } from "../causes.js";
import { guessAbout } from "../guess.js";
import { defineRule } from "../rule.js";

const SIGNATURE = new Set(["signature"] as const);
const isMethod = ({ declaration }: CodeSymbol) => isCallable(declaration) && !hasFlag(declaration, "property");
const isProperty = ({ declaration }: CodeSymbol) => hasFlag(declaration, "property");
/** Where types are enforced, a field that became a method is told by its type. */
const isRead = (symbol: CodeSymbol) =>
  isProperty(symbol) ||
  (symbol.kind === "field" && symbol.file.language.traits.dynamic && symbol.declaration.value?.kind === "external");
const mayHoldFunction = ({ declaration }: CodeSymbol) =>
  /Callable|=>|Func|[fF]n\b|Handler|Callback/.test(declaration.typeText ?? "") ||
  (isData(declaration) && (declaration.typeText === undefined || declaration.value?.kind !== "external"));

/** Nothing can be passed to a property's getter. Its setter comes after it. */
const isUnreadable = (symbol: CodeSymbol | undefined) =>
  symbol !== undefined &&
  isProperty(symbol) &&
  hasFlag(symbol.declaration, "takes-self") &&
  symbol.declaration.parameters?.some(isRequired);

export const calledProperty = defineRule({
  id: "called-property",
  summary: "A method became a property and is still called, or a property became a method and is still read.",
  limits:
    "A property that may hold a function is left alone. A method that is read may be a callback, so that is suspected.",
  mend: "Drop the parentheses from a property, or add them to a method.",
  example: `
@@ cart.py
 class Cart:
+    @property
     def size(self) -> int:
         return 3
@@ till.py
 from cart import Cart
 count = Cart().size()`,
  *check(context) {
    const turns = ({ before, after }: SymbolChange) =>
      before && after && (isMethod(before) !== isMethod(after) || (isUnreadable(after) && !isUnreadable(before)));
    if (!context.patch.symbols.some(turns)) return;
    for (const use of context.graph.uses) {
      const { file, reference, before } = use;
      const guess = guessAbout(context, use, SIGNATURE);
      const olds = guess ? guess.changes.flatMap((change) => change.before ?? []) : symbolsOf(before?.binding);
      const change = changeTo(context, olds, ["signature"]);
      if (!before || !change || !reference.call !== !before.reference.call) continue;
      const wasUsedSo = olds.every(reference.call ? isMethod : isRead);
      if (!wasUsedSo || guess?.anyRemains((now) => isMethod(now) === !!reference.call)) continue;
      const news = guess ? guess.remaining() : symbolsOf(use.binding);
      if (news.length === 0 || guess?.isWeak()) continue;
      const common = { path: file.path, span: reference, cause: change.cause, weight: 0.85 };
      if (
        reference.call &&
        !news.some(isMethod) &&
        !news.some(mayHoldFunction) &&
        news.every(({ isMember }) => isMember)
      ) {
        const message = `\`${reference.name}\` is now a property, and is still called`;
        yield { ...common, message, help: "drop the parentheses", doubt: unreachable(guess?.doubt()) };
      } else if (!reference.usage && isUnreadable(news[0]) && !isUnreadable(olds[0])) {
        const message = `\`${reference.name}\` now needs an argument, and is still read like a property`;
        yield { ...common, message, help: "make it a method, and call it", doubt: unreachable(guess?.doubt()) };
      } else if (!reference.call && !use.isWritten && news.every(isMethod)) {
        const message = `\`${reference.name}\` is now a method, and is still read like a property`;
        yield {
          ...common,
          message,
          help: "call it",
          doubt: { gate: "contract", reason: "the method itself may be meant" },
        };
      }
    }
  },
});
