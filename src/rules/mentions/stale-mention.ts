import { isInTemplate, qualifiersOf } from "../../artifacts/names/context.js";
import { isPartOfLongerName, type Mention, roleAt, standsAlone } from "../../artifacts/names/mentions.js";
import { wordsOf } from "../../base/text.js";
import { describeLoss, goneNames, type Loss, replacementOf } from "../../changes/gone-names.js";
import { isModelled } from "../../changes/keys.js";
import { isSourcePath } from "../../languages/index.js";
import { BY_SPELLING, FAINTLY } from "../../model/certainty.js";
import { isType } from "../../model/facts.js";
import { holdsAt } from "../../semantics/frameworks/uses.js";
import { defineRule } from "../rule.js";
import { MESSAGES } from "./keys/search.js";
import { certaintyOfMention } from "./mention-certainty.js";
import {
  certaintyAfterRemoval,
  filesMentioning,
  isNewlyWritten,
  proposeFor,
  searchMentions,
} from "./mention-search.js";
import { survivalOf } from "./survival.js";

export const staleMention = defineRule({
  id: "stale-mention",
  summary:
    "A document, comment, config, fixture, string or file in another language names a declaration that now exists nowhere.",
  details: [
    "It is confirmed where a distinctive name stands in a doc link, in a document's code, or as a whole config value. A name is distinctive when it has three words, or two with eight letters between them.",
  ],
  limits:
    "A plain word counts only in a link or a template. Prose, comments and strings are never more than suspected. A removed name gives only a hint in a string, commented-out code or test data where nothing but its spelling ties it, and in a config if it has two words.",
  mend: "Write the new name, or remove the sentence. Text about the past may stay: dismiss it as `intended`.",
  example: `
@@ tax.py
-def total_price(net):
+def gross_price(net):
     return net * 1.2
@@ README.md
 Tax is added by \`total_price\`.`,
  async *check(context) {
    const { head, patch } = context;
    for (const lost of goneNames(patch)) {
      const [loss] = lost.losses;
      if (!loss || filesMentioning(head, lost.name).length === 0) continue;
      const survival = survivalOf(lost, context);
      if (survival === "kept") continue;
      // Source among the fixtures is a world of its own, and `stale-stored-patch` knows which patches still apply.
      const among = (path: string) => (isSourcePath(path) ? roleAt(path) !== "fixture" : !/\.(diff|patch)$/.test(path));
      const mentions = await searchMentions(context, lost.name, { among });
      const isDefinedAnew = (mention: Mention) =>
        /^(key|value|text)$/.test(mention.form) && isNewlyWritten(context, mention);
      if (mentions.some(isDefinedAnew) || (isType(loss.before.declaration) && isModelled(lost.name, head))) continue;
      // An author who writes a removed name anew knows it to mean something, if only in a dependency.
      const isStillSpoken = loss.kind === "removed" && mentions.some((each) => isNewlyWritten(context, each));
      for (const mention of mentions) {
        const certainty =
          isPartOfLongerName(mention) || isNewlyWritten(context, mention)
            ? undefined
            : certaintyOfMention(context, mention, loss.before);
        // What source says in passing may be about the echo.
        if (!certainty || (survival === "echoed" && isSourcePath(mention.path) && !standsAlone(mention))) continue;
        if (!mention.isComment && holdsAt(head, mention.path, mention.start)) continue;
        const hasMoved = loss.after?.path !== patch.headPathOf(loss.before.path) && qualifiersOf(mention).length > 0;
        const isCertain =
          !hasMoved && (certainty !== BY_SPELLING || wordsOf(lost.name).length > 2) && mention.form !== "code";
        const replacement = isCertain ? replacementOf(lost.losses) : undefined;
        const found = survival === "gone" && !isStillSpoken ? certainty : BY_SPELLING;
        const weighed = loss.cause.newName === undefined ? certaintyAfterRemoval(mention, found) : found;
        yield proposeFor(mention, found.doubt && mayBeData(mention, loss) ? FAINTLY : weighed, {
          ...describeLoss(loss),
          cause: loss.cause,
          replacement,
        });
      }
    }
  },
});

/** A short name in a string or a config is most often a value of its own, unless a rename shows that it was the name. */
function mayBeData(mention: Mention, { kind, before }: Loss): boolean {
  const { form, role, isComment, path } = mention;
  const isData = !isComment && !isInTemplate(mention) && (form === "string" || role === "config");
  return (
    isData &&
    (MESSAGES.test(path) || (kind === "removed" && !isType(before.declaration) && wordsOf(before.name).length < 3))
  );
}
