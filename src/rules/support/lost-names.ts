import type { SymbolChange } from "../../changes/patch.js";
import { displayName } from "../../changes/symbols.js";
import type { Use } from "../../changes/uses.js";
import type { Entity } from "../../graph/unit.js";
import { receiverOf } from "../../model/facts.js";
import { stemOf } from "../../model/paths.js";
import type { Cause } from "../../model/report.js";
import type { CodeContext, Proposal } from "../rule.js";
import { viaOf } from "./causes.js";
import { destinationOfImports, retarget } from "./import-edits.js";

/** What to say about a name that no longer resolves, and the edit that mends it where one is certain. */
export function describeLoss(
  context: CodeContext,
  use: Use,
  cause: Cause,
  change: SymbolChange | undefined,
): Pick<Proposal, "message" | "help" | "edit"> {
  const { name } = use.reference;
  const { before, after } = change ?? {};
  if (change?.kind === "renamed" && before && after) {
    const keepsPlace = before.isMember === after.isMember && context.patch.headPathOf(before.path) === after.path;
    const isPlain =
      before.name === use.unit.lines.slice(use.reference) &&
      (keepsPlace || !before.isMember) &&
      !isShorthand(use) &&
      !isCaptured(use, after.name) &&
      !leftItsHierarchy(before, after);
    const text = qualifiedByImport(context, use, after) ?? after.name;
    return {
      message: `\`${before.name}\` was renamed to \`${after.name}\``,
      help: keepsPlace ? `use \`${text}\`` : `use \`${displayName(after)}\` from ${after.path}`,
      edit: isPlain ? { span: use.reference, text } : undefined,
    };
  }
  if (change?.kind === "moved" && after) {
    const specifier = use.reference.usage === "import" ? receiverOf(use.unit.facts, use.reference) : undefined;
    const edit =
      specifier?.usage === "module"
        ? retarget(context, use, specifier, destinationOfImports(context, use, specifier))
        : undefined;
    const help = edit ? `import it from \`${edit.text}\`` : `use \`${displayName(after)}\` from ${after.path}`;
    return { message: `\`${name}\` moved to ${after.path}`, help, edit };
  }
  if (cause.kind === "removed" && cause.name === name && !cause.summary.includes("import")) {
    return { message: `\`${name}\` was removed`, help: "remove this use, or replace it" };
  }
  const help =
    cause.kind === "file-moved" && cause.newName
      ? `it is now ${cause.newName}`
      : "update this use, or restore what it needs";
  return {
    message: `\`${name}\` no longer resolves: the patch ${cause.summary}`,
    help,
    edit: renamedModule(context, use, cause),
  };
}

/** A type that lost all of its supertypes cannot stand wherever it stood, so its new name mends no use for certain. */
const leftItsHierarchy = (before: Entity, after: Entity): boolean =>
  (before.declaration.supertypes?.length ?? 0) > 0 && (after.declaration.supertypes?.length ?? 0) === 0;

/** A bare name of the same package that went to another is reached through an import of that one, if the file has it. */
function qualifiedByImport({ head }: CodeContext, { unit, reference, before }: Use, after: Entity): string | undefined {
  if (reference.receiver || reference.usage === "import" || !before || viaOf(before.meaning).length > 0)
    return undefined;
  const leadsThere = ({ kind, declaration }: Entity) => {
    const meaning = kind === "import" ? head.evaluate(unit, declaration.scope, declaration.value) : undefined;
    return meaning?.kind === "module" && meaning.module.files.includes(after.path);
  };
  const imported = unit.language.family === "go" ? unit.entities.find(leadsThere) : undefined;
  return imported && `${imported.name}.${after.name}`;
}

/** Whether something else in this file has the new name, and would take the reference for itself. */
function isCaptured({ unit, reference }: Use, newName: string): boolean {
  if (reference.receiver && reference.usage !== "import") return false;
  const around = unit.scopesFrom(reference.scope);
  const isInTheWay = (other: Entity) =>
    other.isLocal && !other.isMember && other.kind !== "import" && around.includes(other.declaration.scope);
  return unit.named(newName).some(isInTheWay);
}

/** In `{ total }` the one name is both a key and a variable, so it cannot simply be replaced. */
function isShorthand({ unit, reference }: Use): boolean {
  const isHere = ({ start }: { start: number }) => start === reference.start;
  const local = unit.named(reference.name).some(({ declaration, kind }) => kind !== "import" && isHere(declaration));
  return (
    local ||
    unit.referencesNear(reference.start).filter((other) => other.name === reference.name && isHere(other)).length > 1
  );
}

/** A module that is named as a member of its package, and kept its folder. */
function renamedModule(
  { head }: CodeContext,
  { unit, reference, meaning }: Use,
  { kind, newName }: Cause,
): Proposal["edit"] {
  const on = meaning.kind === "missing" ? meaning.receiver : undefined;
  if (kind !== "file-moved" || newName === undefined || on?.kind !== "module" || reference.usage === "import")
    return undefined;
  const text = stemOf(newName);
  const found = head.members.lookUp(on, { name: text, from: unit });
  return found.kind === "module" && found.module.files.includes(newName) ? { span: reference, text } : undefined;
}
