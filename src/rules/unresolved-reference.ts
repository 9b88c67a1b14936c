import type { Use } from "../changes/uses.js";
import { entitiesOf, type Missing } from "../graph/meaning.js";
import { roleOf } from "../model/roles.js";
import { contains } from "../model/text.js";
import { type CodeContext, defineCodeRule } from "./rule.js";
import { editAt, unreachable } from "./support/causes.js";
import { mayBeAttachedToAnyType, mayBeSetAtRunTime } from "./support/late-members.js";
import { describeLoss } from "./support/lost-names.js";

const OTHER_IMPORTERS_READ = 10;

export const unresolvedReference = defineCodeRule({
  id: "unresolved-reference",
  summary: "A name or import that the patch itself wrote resolves to nothing.",
  limits:
    "It is confirmed only where the whole scope is known: no generated code, macro, outside supertype, " +
    "wildcard import or dynamic attribute could supply the name.",
  *check(context) {
    for (const use of context.uses.all) {
      const { unit, reference, meaning, before } = use;
      if (before || !use.isWritten || meaning.kind !== "missing" || meaning.origin || reference.lenient) continue;
      // New source among the fixtures is data, and need not hold together.
      if (roleOf(unit.path, true) === "fixture") continue;
      if (unit.facts.errors.some((error) => contains(error, reference.start))) continue;
      if (awaitsItsImport(context, use)) continue;
      const isInNamespace = entitiesOf(meaning.receiver).some(({ kind }) => kind === "namespace");
      const change = context.uses.namesakes
        .changesNamed(reference.name, unit.language)
        .find(
          ({ kind, before: old }) =>
            (kind === "renamed" || kind === "removed") && (!old?.isMember || (reference.receiver && !isInNamespace)),
        );
      if (meaning.open.length > 0 && change?.kind !== "renamed") continue;
      const isGone = change && context.uses.namesakes.isDeclaredInHead(reference.name, unit.language) === false;
      if (
        (meaning.open.length > 0 && !isGone) ||
        wasBrokenBefore(context, use) ||
        mayBeSetAtRunTime(context, use, meaning) ||
        mayBeAttachedToAnyType(context, use, meaning)
      )
        continue;
      const text = unit.lines.slice(reference);
      yield {
        path: unit.path,
        span: reference,
        message:
          reference.usage === "module"
            ? `\`${text}\` resolves to nothing`
            : `\`${text}\` is not declared${whereIn(meaning)}`,
        help: "declare it, or correct the name",
        ...(isGone && describeLoss(context, use, change.cause, change)),
        cause: isGone ? change.cause : editAt(unit, reference.start),
        doubt: unreachable(meaning.open[0] && `${meaning.open[0]} may supply it`),
        weight: 0.9,
      };
    }
  },
});

/** It has the new name, and the file's import still has the old. That import is the one thing left to mend. */
function awaitsItsImport({ patch, uses }: CodeContext, { unit, reference }: Use): boolean {
  if (reference.receiver) return false;
  const isStaleImport = ({ unit: own, reference: { name, start }, meaning, before }: Use) =>
    own === unit &&
    before?.meaning.kind === "declared" &&
    meaning.kind === "missing" &&
    meaning.open.length === 0 &&
    unit.named(name).some(({ kind, declaration }) => kind === "import" && declaration.start === start);
  return patch.symbols.some(
    ({ kind, before, after }) =>
      kind === "renamed" &&
      after?.name === reference.name &&
      before &&
      uses.namesakes.usesOf(before.name).some(isStaleImport),
  );
}

function whereIn({ receiver }: Missing): string {
  if (receiver?.kind === "module") return ` in ${receiver.module.id}`;
  const type =
    receiver?.kind === "instance" ? receiver.type : receiver?.kind === "declared" ? receiver.entities[0] : undefined;
  return type?.name ? ` in \`${type.name}\`` : "";
}

/** Code that was moved or copied brings its old problems along, and our blind spots too. */
function wasBrokenBefore({ base, patch }: CodeContext, { reference }: Use): boolean {
  const touched = patch.files.flatMap(({ basePath }) => basePath ?? []);
  // A package may be shared with a dependency, and then other files import the same name from it.
  const others = reference.usage === "import" ? base.tree.search(reference.name).slice(0, OTHER_IMPORTERS_READ) : [];
  return base.unitsMentioning([...touched, ...others], reference.name).some((unit) =>
    unit.referencesTo(reference.name).some((old) => {
      const meaning = !old.receiver === !reference.receiver ? base.resolve(unit, old) : undefined;
      return meaning?.kind === "missing" && meaning.open.length === 0;
    }),
  );
}
