import { entitiesOf } from "../graph/meaning.js";
import { canReach } from "../graph/referrers.js";
import { convertsNothing } from "../graph/type-fit.js";
import { hasFlag } from "../model/facts.js";
import { defineRule } from "./rule.js";
import { changeTo, editAt, unreachable, viaOf } from "./support/causes.js";

export const inaccessibleMember = defineRule({
  id: "inaccessible-member",
  summary: "A declaration is not visible from a file that uses it.",
  limits: "Access is judged file by file, so a private member that is used elsewhere in its own file is not seen.",
  *check(context) {
    const { base, head, patch, uses } = context;
    for (const { unit, reference, meaning, before, isWritten } of uses.all) {
      const [olds, news] = [entitiesOf(before?.meaning), entitiesOf(meaning)];
      const [entity] = news;
      if (!entity || news.some((each) => canReach(head, each, unit.path))) continue;
      // A name that is private to its file can be reached from another only by an export under some other name.
      if (viaOf(meaning).some(({ declaration }) => hasFlag(declaration, "export-only"))) continue;
      // Without a twin, it is judged only where files and packages alone decide access.
      const isNew =
        !before &&
        isWritten &&
        convertsNothing(unit.language.traits) &&
        head.hierarchy.ancestry(head.hierarchy.typeOf(entity) ?? entity).isComplete;
      if (before ? !olds.some((old) => canReach(base, old, before.unit.path)) : !isNew) continue;
      const cause = before
        ? (changeTo(context, olds, ["visibility", "export-dropped", "moved"])?.cause ??
          (before.unit.path === unit.path ? undefined : patch.causeForPath(before.unit.path)))
        : editAt(unit, reference.start);
      if (!cause) continue;
      const { visibility } = entity.declaration;
      const isShared = entity.unit.language.traits.openNamespaces && /\bfriend\b/i.test(entity.owner?.text ?? "");
      yield {
        path: unit.path,
        span: reference,
        message: `\`${reference.name}\` is ${visibility === "package" ? "package-private" : visibility}, and ${before ? "no longer" : "not"} visible here`,
        help: "use what is public instead, or widen its visibility",
        cause,
        doubt: unreachable(visibility === "protected" || isShared ? "a subtype or friend may have access" : undefined),
        weight: 0.85,
      };
    }
  },
});
