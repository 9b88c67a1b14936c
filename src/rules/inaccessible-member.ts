import type { Resolved } from "../changes/uses.js";
import type { Graph } from "../graph/graph.js";
import { entitiesOf, type Meaning } from "../graph/meaning.js";
import { canReach } from "../graph/referrers.js";
import { type Signature, signaturesOf } from "../graph/signatures.js";
import { convertsNothing } from "../graph/type-fit.js";
import type { Entity, Unit } from "../graph/unit.js";
import { hasFlag } from "../model/facts.js";
import { type CodeContext, defineCodeRule } from "./rule.js";
import { changeTo, editAt, unreachable, viaOf } from "./support/causes.js";

/** A call names the type, so a constructor that became private is not among what it resolves to. */
function sealedConstructor(
  { base, head }: CodeContext,
  unit: Unit,
  before: Resolved,
  meaning: Meaning,
): Entity | undefined {
  const isSealed = (graph: Graph, called: Meaning, from: string) => {
    const signatures = entitiesOf(called).some(({ kind }) => kind === "class") ? signaturesOf(graph, called) : [];
    const isHidden = ({ entity }: Signature) =>
      entity.kind === "constructor" && entity.declaration.visibility === "private" && !canReach(graph, entity, from);
    return signatures.every(isHidden) ? signatures[0]?.entity : undefined;
  };
  // In C++ a copy constructor or a friend may still serve.
  const sealed = unit.language.traits.openNamespaces ? undefined : isSealed(head, meaning, unit.path);
  if (!sealed || before.meaning.kind !== "declared") return undefined;
  return isSealed(base, before.meaning, before.unit.path) ? undefined : sealed;
}

export const inaccessibleMember = defineCodeRule({
  id: "inaccessible-member",
  summary: "A declaration is not visible from a file that uses it.",
  limits: "Access is judged file by file, so a private member that is used elsewhere in its own file is not seen.",
  *check(context) {
    const { base, head, patch, uses } = context;
    for (const { unit, reference, meaning, before, isWritten } of uses.all) {
      const news = entitiesOf(meaning);
      const sealed = before && reference.call && sealedConstructor(context, unit, before, meaning);
      if (sealed) {
        yield {
          path: unit.path,
          span: reference,
          message: `the constructor of \`${reference.name}\` is private, and no longer visible here`,
          help: "use what is public instead, or widen its visibility",
          cause:
            changeTo(context, [sealed], ["visibility", "added"])?.cause ??
            editAt(sealed.unit, sealed.declaration.start),
          weight: 0.85,
        };
      }
      const [entity] = news;
      if (!entity || news.some((each) => canReach(head, each, unit.path))) continue;
      // A name that is private to its file can be reached from another only by an export under some other name.
      if (viaOf(meaning).some(({ declaration }) => hasFlag(declaration, "export-only"))) continue;
      const olds = entitiesOf(before?.meaning);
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
