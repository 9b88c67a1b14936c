import { roleAt } from "../../artifacts/names/mentions.js";
import { isDistinctive, mentions, occurrences } from "../../base/text.js";
import { hasFlag } from "../../model/facts.js";
import { defineRule } from "../rule.js";
import { proposeFor, searchMentions } from "./mention-search.js";

const MAX_SIGNATURE_LENGTH = 1500;

export const staleDocSignature = defineRule({
  id: "stale-doc-signature",
  summary: "A document spells out the parameters that a function had before the patch.",
  limits: "It compares parameter names, so a change of type alone is not seen. It is only suspected.",
  mend: "Copy the new parameters into the document.",
  example: `
@@ cart.ts
-export function openCart(owner: string, limit: number) {}
+export function openCart(options: { owner: string }) {}
@@ docs/api.md
 ## openCart(owner, limit)`,
  async *check(context) {
    for (const { kind, before, after, cause } of context.patch.symbols) {
      const old = before?.declaration.parameters?.map(({ name }) => name);
      const now = after?.declaration.parameters;
      if (kind !== "signature" || !after || !old || !now || old.length < (isDistinctive(after.name) ? 1 : 2)) continue;
      // Many types have a constructor, or a method such as `__call__`, and every program has a `main`.
      if (after.kind === "constructor" || /^(__\w+__|main)$/.test(after.name)) continue;
      const dropped = old.filter((name) => !now.some((parameter) => parameter.name === name));
      const added = now.filter(({ name }) => !old.includes(name));
      // An example may have its own name for one parameter of several.
      const isOld = (list: string) =>
        old.filter((name) => !mentions(list, name)).length <= Number(old.length > 3 && dropped.length > 1);
      const isWanted = (path: string) => {
        const text = context.head.tree.text(path) ?? "";
        return [...occurrences(text, after.name)].some(({ end }) => isOld(listAt(text, end)));
      };
      const among = (path: string) => roleAt(path) === "docs";
      for (const mention of await searchMentions(context, after.name, { among, isWanted })) {
        const list = listAt(mention.lines.text, mention.end).replace(/\/\*.*?\*\//g, "");
        if (!isOld(list) || now.some(({ name }) => !old.includes(name) && mentions(list, name))) continue;
        const isDeclaration = /\b(def|function|fn|func)\b/.test(mention.before) || mention.form === "link";
        // An example that defines a plain function does not describe a method.
        const lacksReceiver = hasFlag(after.declaration, "takes-self") && !/^\(\W*(mut )?(self|cls)\b/.test(list);
        if (lacksReceiver && mention.form === "example" && /\b(def|fn) $/.test(mention.before)) continue;
        // A call may name its arguments as it likes, and one object may stand for several.
        const isCall = /[.@]$/.test(mention.before) && mention.form === "example" && !isDeclaration;
        if (isCall && (list.startsWith("({") || (old.length === now.length && !/[=:]/.test(list)))) continue;
        if (dropped.length === 0 && !added.some(({ optional }) => isDeclaration || !optional)) continue;
        yield proposeFor(
          mention,
          { doubt: "it may describe another function of that name" },
          {
            message: `these are the parameters that \`${after.name}\` had before`,
            help: `it now takes (${now.map(({ name }) => name).join(", ")})`,
            cause,
          },
        );
      }
    }
  },
});

/** What the parentheses that open at an offset hold. */
function listAt(whole: string, offset: number): string {
  const text = whole.slice(offset, offset + MAX_SIGNATURE_LENGTH);
  let depth = 0;
  if (!/^(<[^()]*>)?\(/.test(text)) return "";
  for (const { 0: mark, index } of text.matchAll(/[()]/g)) {
    depth += mark === "(" ? 1 : -1;
    if (depth === 0) return text.slice(0, index);
  }
  return "";
}
