import { unique } from "../../base/collections.js";
import { folderOf, nameOf, stemOf } from "../../base/paths.js";
import { escapeRegExp } from "../../base/text.js";
import type { Use } from "../../graph/schema.js";
import type { Module } from "../../languages/language.js";
import { causeOfLoss, fileThatGained, unreachable, wasGenerated } from "../causes.js";
import { type Context, defineRule } from "../rule.js";
import { SYSTEM_COPY, wasBundled } from "./c-builds.js";
import { isBuildInput } from "./counter-explanations.js";
import { destinationOfImports, mendImport } from "./import-edits.js";
import { movedHeader } from "./moved-headers.js";

export const staleImport = defineRule({
  id: "stale-import",
  summary: "An import, include or `mod` line names a module that moved or is gone.",
  limits:
    "A deleted file that the build may now generate is only suspected, as is a header that moved to a folder which no build is seen to search.",
  mend: "Import from the new place, which `leftout fix` does where there is one. For a deleted module, replace what it supplied.",
  example: `
@@ tax.py -> levies.py
 RATE = 1.2
@@ cart.py
 from tax import RATE`,
  *check(context) {
    const { patch } = context;
    for (const use of context.graph.uses) {
      const { file, reference, binding, before } = use;
      if (reference.usage !== "module") continue;
      const astray = movedHeader(context, use);
      if (astray) yield astray;
      if (binding.kind === "module") continue;
      if (before?.binding.kind !== "module" || reference.start === reference.end) continue;
      const { module } = before.binding;
      const isGone = module.files.length > 0 && module.files.every((path) => patch.headPathOf(path) !== path);
      const hasMovedAway = before.file.path !== file.path && binding.kind === "external";
      if (binding.kind !== "missing" && !(binding.kind === "external" && (isGone || hasMovedAway))) continue;
      const moves = unique(module.files.flatMap((path) => patch.headPathOf(path) ?? []));
      const [moved] = unique(moves.map(folderOf)).length === 1 ? moves : [];
      const destination = destinationOfImports(context, use, reference) ?? moved;
      const edit = mendImport(context, file, reference, destination);
      yield {
        path: file.path,
        span: reference,
        message: `\`${file.lines.slice(reference)}\` no longer resolves`,
        help:
          edit?.span.start === reference.start
            ? `change it to \`${edit.text}\``
            : destination
              ? `point it at ${destination}`
              : "remove it, or point it at the replacement",
        cause: causeOfLoss(context, use, before),
        doubt: unreachable(doubtAbout(context, use, module, moves.length > 0)),
        weight: 0.95,
        edit,
      };
    }
  },
});

const IF_AVAILABLE = /^\s*#\s*(el)?if(def)?\b[^!]*\bHAVE_\w+_H\b/;

function doubtAbout(
  context: Context,
  { reference, binding, file: user }: Use,
  module: Module,
  hasMoved: boolean,
): string | undefined {
  if (reference.lenient) return "the code may expect the module to be absent";
  const lineBefore = user.lines.line(user.lines.lineAt(reference.start) - 1);
  const switchOfIt = new RegExp(`^\\s*#\\s*(el)?if[^!n].*(USE|WITH|HAVE)_${escapeRegExp(stemOf(module.id))}\\b`, "i");
  if (user.language.traits.preprocessor && [IF_AVAILABLE, switchOfIt].some((test) => test.test(lineBefore)))
    return "it is included only where the build has it";
  const isWrittenAnew = context.graph
    .usesOf(reference.name)
    .some((other) => other.isWritten && !other.before && other.binding.kind === "external");
  if (isWrittenAnew) return "the patch itself writes the same import, so a dependency or the build may supply it";
  const gainsDependency =
    binding.kind === "external" &&
    fileThatGained(context, `"${reference.name}"`, (path) => nameOf(path) === "package.json");
  if (gainsDependency) return `${gainsDependency} now takes it from a registry`;
  const [file] = module.files;
  if (file === undefined || module.files.length > 1) return undefined;
  if (wasBundled(context, file)) return SYSTEM_COPY;
  if (wasGenerated(context, file)) return `${file} was generated, and the build may now write it`;
  const isTemplate = (path: string | undefined) => path !== undefined && path !== file && stemOf(path) === nameOf(file);
  const hasTemplate = context.head.tree.filesNamed(`${nameOf(file)}.in`).length > 0;
  if (hasTemplate || context.patch.files.some(({ headPath }) => isTemplate(headPath)))
    return "the build may now generate the file";
  if (hasMoved || (binding.kind === "missing" && context.head.tree.has(file))) return undefined;
  const builder = fileThatGained(context, nameOf(file), isBuildInput);
  return builder && `${builder} now names the file, so the build may generate it`;
}
