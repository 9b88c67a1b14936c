import { entitiesOf } from "../graph/meaning.js";
import { canReach } from "../graph/referrers.js";
import { defineRule } from "./rule.js";
import { changeTo, unreachable } from "./support/causes.js";

export const inaccessibleMember = defineRule({
  id: "inaccessible-member",
  summary: "A declaration is no longer visible from a file that uses it.",
  limits: "Access is judged file by file, so a private member that is used elsewhere in its own file is not seen.",
  *check(context) {
    const { base, head, patch, uses } = context;
    for (const { unit, reference, meaning, before } of uses.all) {
      const [olds, news] = [entitiesOf(before?.meaning), entitiesOf(meaning)];
      const [entity] = news;
      if (!before || !entity || news.some((each) => canReach(head, each, unit.path))) continue;
      if (!olds.some((old) => canReach(base, old, before.unit.path))) continue;
      const cause =
        changeTo(context, olds, ["visibility", "export-dropped", "moved"])?.cause ??
        (before.unit.path === unit.path ? undefined : patch.causeForPath(before.unit.path));
      if (!cause) continue;
      const { visibility } = entity.declaration;
      const isShared = entity.unit.language.traits.openNamespaces && /\bfriend\b/i.test(entity.owner?.text ?? "");
      yield {
        path: unit.path,
        span: reference,
        message: `\`${reference.name}\` is ${visibility === "package" ? "package-private" : visibility}, and no longer visible here`,
        help: "use what is public instead, or widen its visibility",
        cause,
        doubt: unreachable(visibility === "protected" || isShared ? "a subtype or friend may have access" : undefined),
        weight: 0.85,
      };
    }
  },
});
