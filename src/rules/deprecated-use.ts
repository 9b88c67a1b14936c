import { isMaintained, isWritten } from "../changes/signals/edits.js";
import { supersededDeclarations } from "../changes/signals/superseded.js";
import { entitiesOf } from "../graph/meaning.js";
import { roleOf } from "../model/roles.js";
import { contains, plural } from "../model/text.js";
import { defineRule } from "./rule.js";

export const deprecatedUse = defineRule({
  id: "deprecated-use",
  summary: "The patch deprecated something, or turned it into a shim, and uses of it remain.",
  limits: "It needs a use that resolves. Uses in tests and uses of a shim give only hints.",
  *check(context) {
    const { head, patch, config, unchecked } = context;
    for (const { entity, successor, cause } of supersededDeclarations(context)) {
      const { name } = entity;
      const paths = head.tree.search(name).filter((path) => isMaintained(head.tree, path));
      if (paths.length > config.limits.maxFilesPerName) {
        if (!successor)
          unchecked({
            path: entity.path,
            line: entity.line,
            reason: `the deprecated \`${name}\` is too common a name to follow`,
          });
        continue;
      }
      const uses = paths.flatMap((path) => {
        const unit = head.unit(path);
        if (!unit) return [];
        return unit
          .referencesTo(name)
          .filter((reference) => {
            if (
              reference.usage === "import" ||
              (unit === entity.unit && contains(entity.declaration.extent, reference.start))
            )
              return false;
            const targets = entitiesOf(head.resolve(unit, reference));
            return (
              targets.length === 1 &&
              targets[0] === entity &&
              !isWritten(patch, path, unit.lines.lineAt(reference.start))
            );
          })
          .map((span) => ({ path, span }));
      });
      for (const { path, span } of uses) {
        // A deprecated thing keeps its tests, and its own file keeps it working.
        const isSuspected = !successor && roleOf(path, true) === "code" && !patch.fileAtHead(path);
        yield {
          path,
          span,
          message: `\`${name}\` ${successor ? `now only forwards to \`${successor}\`` : "is now deprecated"}; ${plural(uses.length, "use")} left`,
          help: successor ? `use \`${successor}\` directly` : "move to what replaces it",
          cause,
          ...(isSuspected
            ? { doubt: { gate: "contract", reason: "a deprecated name still works" } }
            : { optional: true }),
          weight: patch.fileAtHead(path) ? 0.1 : isSuspected ? 0.7 : 0.35,
        };
      }
    }
  },
});
