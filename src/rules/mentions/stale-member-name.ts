import { stemOf } from "../../base/paths.js";
import { escapeRegExp } from "../../base/text.js";
import { describeLoss, goneNames } from "../../changes/gone-names.js";
import { isSourcePath } from "../../languages/index.js";
import { defineRule } from "../rule.js";
import { frameworkProposals } from "./framework-proposals.js";
import { certaintyOfLookup } from "./member-lookups.js";
import { isNewlyWritten, proposeFor, searchMentions } from "./mention-search.js";

export const staleMemberName = defineRule({
  id: "stale-member-name",
  summary:
    "Reflection, a mock, a Qt connection, a template or a doc comment names a member that its type no longer has.",
  details: [
    "It reads `getattr`, `patch.object`, `monkeypatch`, `spyOn`, Java reflection, an enum's `[\"NAME\"]` and `valueOf`, Qt's `SIGNAL` and `SLOT`, `{@link #member}`, and what a [framework](../frameworks.md) makes of a member.",
  ],
  limits:
    "The type of the object is read from the text, so it is confirmed only where the same call names the type or module.",
  mend: "Write the member's new name in the string or template.",
  example: `
@@ cart.py
 class Cart:
-    def total(self):
+    def gross(self):
         return 40
@@ test_cart.py
 from unittest import mock
 from cart import Cart
 fake = mock.patch.object(Cart, "total")`,
  async *check(context) {
    yield* frameworkProposals(context, "code");
    const { head, patch } = context;
    for (const { name, losses } of goneNames(patch)) {
      const byName = new RegExp(`["']${escapeRegExp(name)}["']|(SIGNAL|SLOT)\\s*\\(\\s*${escapeRegExp(name)}\\b`);
      for (const loss of losses) {
        const { before: old } = loss;
        const home = patch.headPathOf(old.path);
        const holder = old.isMember ? (old.owner?.name ?? "") : stemOf(old.path);
        const isWanted = (path: string) => {
          if (path === home || path === loss.after?.path) return true;
          if (!isSourcePath(path)) return old.isMember && stemOf(path) === stemOf(old.path);
          return head.tree.searchIn([path], holder).length > 0 && byName.test(head.tree.text(path) ?? "");
        };
        if (old.kind === "parameter" || head.tree.search(name).length === 0) continue;
        const found = await searchMentions(context, name, { isWanted });
        for (const mention of found) {
          const certainty = isNewlyWritten(context, mention)
            ? undefined
            : certaintyOfLookup(context, mention, loss, holder);
          const replacement =
            loss.kind === "renamed" && (!certainty?.doubt || mention.isComment) ? loss.after?.name : undefined;
          if (certainty)
            yield proposeFor(mention, certainty, {
              ...describeLoss(loss, old.qualifiedName),
              cause: loss.cause,
              replacement,
            });
        }
      }
    }
  },
});
