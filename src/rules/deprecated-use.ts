import { isTraceable } from "../changes/member-users.js";
import { editsOf, isOpenToSignals } from "../changes/signals/edits.js";
import { grade } from "../changes/signals/odds.js";
import { isDeprecated, supersededDeclarations } from "../changes/signals/superseded.js";
import { FEW_FILES, TRACING_SHARE } from "../config/economies.js";
import { filesReaching } from "../graph/carriers.js";
import type { Graph } from "../graph/graph.js";
import { entitiesOf } from "../graph/meaning.js";
import { filesThatMayName } from "../graph/namers.js";
import type { Entity, Unit } from "../graph/unit.js";
import type { Reference } from "../model/facts.js";
import { roleOf } from "../model/roles.js";
import { contains, plural } from "../model/text.js";
import { type Context, defineRule } from "./rule.js";

export const deprecatedUse = defineRule({
  id: "deprecated-use",
  summary: "The patch deprecated something, or turned it into a shim, and uses of it remain.",
  limits: "A use must resolve. It is only a hint in a test, for a shim, or where the patch moved no use at all.",
  *check(context) {
    const { head, patch, config, unchecked } = context;
    for (const { entity, successor, cause } of supersededDeclarations(context)) {
      const { name } = entity;
      const paths = head.tree.search(name).filter((path) => isOpenToSignals(head.tree, path));
      if (paths.length > config.limits.maxFilesPerName) {
        const reason = `the deprecated \`${name}\` is too common a name to follow`;
        if (!successor) unchecked({ path: entity.path, line: entity.line, reason });
        continue;
      }
      const able = new Set(filesThatMayName(head, entity));
      const likely = reachingHolder(
        head,
        entity,
        paths.filter((path) => able.has(path)),
      );
      head.foresee(likely, name);
      const units = likely.flatMap((path) => head.unit(path) ?? []);
      const uses = units.flatMap((unit) => unit.referencesTo(name).map((reference) => ({ unit, reference })));
      const left = uses.filter(({ unit, reference }) => isLiveUse(context, entity, unit, reference));
      const isMigrating = editsOf(context).lossOf(name) > 0;
      const state = successor ? `now only forwards to \`${successor}\`` : "is now deprecated";
      for (const {
        unit: { path },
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

/** For a member, those of some files in which a receiver can be of its type. */
function reachingHolder(head: Graph, entity: Entity, paths: string[]): string[] {
  const type = isTraceable(entity) && paths.length >= FEW_FILES ? head.hierarchy.typeOf(entity) : undefined;
  const reached =
    type && filesReaching(head, [type], paths, { files: TRACING_SHARE * paths.length, isFree: () => false });
  return reached ? paths.filter((path) => reached.has(path)) : paths;
}

/** Whether an old reference means the entity, from code that is not itself on its way out. */
function isLiveUse({ head, patch }: Context, entity: Entity, unit: Unit, reference: Reference): boolean {
  if (reference.usage === "import" || patch.wrote(unit.path, unit.lines.lineAt(reference.start))) return false;
  const [target, ...overloads] = entitiesOf(head.resolve(unit, reference));
  if (target !== entity || overloads.length > 0) return false;
  const around = unit.entities.filter(({ declaration }) => contains(declaration.extent, reference.start));
  return !around.some((holder) => holder === entity || isDeprecated(holder));
}
