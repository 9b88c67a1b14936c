/** Where files are included as text, the ways in which a build may supply a name that we no longer find. */

import type { SymbolChange } from "../../changes/patch.js";
import type { Resolved, Use, Uses } from "../../changes/uses.js";
import { entitiesOf } from "../../graph/meaning.js";
import type { Entity } from "../../graph/unit.js";
import { remember } from "../../model/collections.js";
import { hasFlag } from "../../model/facts.js";
import { folderOf, nameOf } from "../../model/paths.js";
import { roleOf } from "../../model/roles.js";
import { contains, isDistinctive, occurrences } from "../../model/text.js";
import type { CodeContext } from "../rule.js";

const ERRORS_OF_A_MISREAD_FILE = 5;
const outsideHeaders = new WeakMap<Uses, Use[]>();

export const SYSTEM_COPY = "the patch deleted a bundled library, and the system may have it";

export const wasBundled = ({ patch }: CodeContext, path: string): boolean =>
  /(^|\/)(deps|dependencies|extern(als?)?|bundled)\/.*\.h(pp|h)?$/.test(path) && patch.headPathOf(path) === undefined;

export function suppliedByBuild(
  context: CodeContext,
  use: Use,
  before: Resolved,
  change: SymbolChange | undefined,
): string | undefined {
  if (isIgnoredByMacro(context, use)) return "the macro that it is passed to makes no use of it";
  const variant = buildVariant(context, use, before) ?? unseenVariant(context, use, before);
  if (variant) return `${variant.path} also declares it, and another build may use that`;
  if (change?.kind === "renamed") return undefined;
  const wasOwn = entitiesOf(before.meaning).some(({ unit }) => unit === before.unit);
  if (wasOwn && (use.unit.facts.errors.length >= ERRORS_OF_A_MISREAD_FILE || use.unit.path.endsWith(".mm")))
    return "the grammar could not read all of this file, and may have missed its declaration";
  const header = newOutsideHeader(context, use, before);
  return header ? `the patch now includes \`${header}\`, which may declare it` : stillDefined(context, use);
}

function isIgnoredByMacro({ head }: CodeContext, { unit, reference }: Use): boolean {
  return unit.referencesNear(reference.start).some((callee) => {
    const position = callee.call?.arguments.findIndex((argument) => contains(argument, reference.start)) ?? -1;
    if (position < 0) return false;
    const macros = entitiesOf(head.resolve(unit, callee));
    const ignores = ({ kind, declaration, text }: Entity) => {
      const parameter = kind === "macro" ? declaration.parameters?.[position] : undefined;
      return parameter?.passing === undefined && !!parameter && [...occurrences(text, parameter.name)].length === 1;
    };
    return macros.length > 0 && macros.every(ignores);
  });
}

/** The name lost its place in a header, and a source file still has it. */
function stillDefined({ uses }: CodeContext, { unit, reference }: Use): string | undefined {
  const isInMacro = unit.entities.some(
    ({ kind, declaration }) => kind === "macro" && contains(declaration.extent, reference.start),
  );
  if (reference.receiver || !(isInMacro || roleOf(unit.path, true) === "test")) return undefined;
  const remaining = uses.namesakes.declaredInHead(reference.name, unit.language) ?? [];
  const [other] = remaining.filter(({ isMember }) => !isMember);
  if (isInMacro && other) return `${other.path} declares it, and the macro may be expanded only there`;
  const linked = remaining.find(
    ({ kind, declaration, unit: { language } }) =>
      language.id === "c" &&
      kind === "function" &&
      declaration.visibility !== "file" &&
      !hasFlag(declaration, "prototype"),
  );
  return linked && roleOf(unit.path, true) === "test"
    ? `${linked.path} still defines it, and a header generated for the tests may declare it`
    : undefined;
}

/** A header from outside the repository that the patch includes where a name was declared, or that is named after it. */
function newOutsideHeader({ patch, uses }: CodeContext, { reference }: Use, before: Resolved): string | undefined {
  const olds = entitiesOf(before.meaning).filter(
    ({ isMember, isLocal, kind }) => !isLocal && (!isMember || kind === "enum-member"),
  );
  const homes = olds.map(({ path }) => patch.headPathOf(path));
  const names = olds.flatMap(({ owner, isMember }) => (isMember && owner?.name ? [owner.name] : [reference.name]));
  const added = remember(outsideHeaders, uses, () =>
    uses.all.filter((use) => use.reference.usage === "module" && use.meaning.kind === "outside" && !use.before),
  );
  return added.find(
    ({ unit, reference: { name } }) =>
      name.includes(".") &&
      (homes.includes(unit.path) || names.some((declared) => isDistinctive(declared) && name.includes(declared))),
  )?.reference.name;
}

/** Where the build chooses among headers, the one that the name resolved to may never have been the right one. */
function buildVariant(
  { head, patch, uses }: CodeContext,
  { unit, reference }: Use,
  before: Resolved,
): Entity | undefined {
  const olds = entitiesOf(before.meaning).filter((old) => old.unit !== before.unit);
  const outermostOf = (entity: Entity) => (entity.isMember ? (entity.owner ?? entity) : entity);
  const included = olds.flatMap(
    (old) => head.modules(unit.language).ambientFiles?.(unit.path, outermostOf(old).name) ?? [],
  );
  const namesakes = uses.namesakes.declaredAmong(included, reference.name, unit.language);
  return namesakes?.find((other) => {
    const isSibling = (old: Entity) =>
      old.qualifiedName === other.qualifiedName && patch.headPathOf(old.path) !== other.path;
    return olds.some(isSibling) && !hasFlag(other.declaration, "out-of-line") && !hasFlag(other.declaration, "forward");
  });
}

/** The name resolved to one of several headers of one name, and a header that is reached in some other way has it too. */
function unseenVariant(
  { base, head, patch }: CodeContext,
  { unit, reference }: Use,
  before: Resolved,
): Entity | undefined {
  const isOneOfMany = ({ path }: Entity) =>
    folderOf(path) !== folderOf(before.unit.path) && base.tree.filesNamed(nameOf(path)).length > 1;
  for (const old of entitiesOf(before.meaning).filter(isOneOfMany)) {
    const modules = head.modules(unit.language);
    const { name } = old.isMember ? (old.owner ?? old) : old;
    const twin = [
      ...(modules.ambientFiles?.(unit.path, name) ?? []),
      ...(modules.distantFiles?.(unit.path, name) ?? []),
    ]
      .filter((path) => path !== patch.headPathOf(old.path))
      .flatMap((path) => head.unit(path)?.named(reference.name) ?? [])
      .find(({ qualifiedName }) => qualifiedName === old.qualifiedName);
    if (twin) return twin;
  }
  return undefined;
}
