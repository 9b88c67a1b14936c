/** Names the ways in which paired declarations differ. */

import type { Graph } from "../graph/graph.js";
import type { Entity, Unit } from "../graph/unit.js";
import { type Expression, hasFlag, isCallable, type Visibility } from "../model/facts.js";
import type { Cause } from "../model/report.js";
import { withoutSpace } from "../model/text.js";
import type { Pairing } from "./pairing.js";
import type { FileChange, SymbolChange, SymbolChangeKind } from "./patch.js";

const OPENNESS: Visibility[] = ["file", "private", "package", "protected", "public"];

/** The declarations of a file that other code can come to depend on. */
export function symbolsOf(unit: Unit | undefined): Entity[] {
  const skipped = new Set(["import", "extension", "parameter", "type-parameter"]);
  return unit?.entities.filter((entity) => !skipped.has(entity.kind) && entity.name !== "" && !entity.isLocal) ?? [];
}

/** How a person would name it: a member with its type, a constructor by its type alone. */
export function displayName(entity: Entity): string {
  const owner = entity.isMember ? entity.owner?.name : undefined;
  if (!owner) return entity.name;
  return entity.kind === "constructor" ? owner : `${owner}.${entity.name}`;
}

function summaryOf(kind: SymbolChangeKind, before: Entity | undefined, after: Entity | undefined): string {
  const subject = before ?? after;
  const name = `\`${subject ? displayName(subject) : ""}\``;
  switch (kind) {
    case "renamed":
      return `renamed ${name} to \`${after?.name}\``;
    case "moved":
      return `moved ${name} to ${after && after.path === before?.path ? `\`${displayName(after)}\`` : after?.path}`;
    case "signature":
    case "type":
    case "supertypes":
      return `changed the ${kind} of ${name}`;
    case "visibility":
      return `made ${name} ${after?.declaration.visibility}`;
    case "export-dropped":
      return `stopped exporting ${name}`;
    default:
      return `${kind} ${name}`;
  }
}

export function symbolChange(
  kind: SymbolChangeKind,
  before: Entity | undefined,
  after: Entity | undefined,
): SymbolChange {
  const place = after ?? before;
  const cause: Cause = {
    kind,
    name: (before ?? after)?.name ?? "",
    newName: before && after && before.name !== after.name ? after.name : undefined,
    path: place?.path ?? "",
    line: place?.line ?? 1,
    tree: after ? undefined : "base",
    oldPath: before && after && before.path !== after.path ? before.path : undefined,
    summary: summaryOf(kind, before, after),
  };
  return { kind, before, after, cause };
}

function shapeOf({ declaration }: Entity): string {
  const parameters = declaration.parameters?.map(({ name, passing, optional, typeText }) => [
    name,
    passing,
    !optional,
    typeText,
  ]);
  const flags = (["async", "property", "takes-self", "static", "abstract", "required"] as const).filter((flag) =>
    hasFlag(declaration, flag),
  );
  return JSON.stringify([parameters, declaration.results, flags, isCallable(declaration)]);
}

function supertypeNames({ declaration, unit }: Entity): string[] {
  const nameIn = (expression: Expression): string | undefined => {
    if (expression.kind === "instance") return nameIn(expression.of);
    return expression.kind === "reference" ? unit.facts.references[expression.index]?.name : undefined;
  };
  return (declaration.supertypes ?? []).flatMap((supertype) => nameIn(supertype) ?? []);
}

function differences(before: Entity, after: Entity, hasMoved: boolean): SymbolChangeKind[] {
  const [was, is] = [before, after].map(({ declaration }) => OPENNESS.indexOf(declaration.visibility ?? "public"));
  const isNarrower = (is ?? 0) < (was ?? 0);
  const isRenamed = before.name !== after.name && before.kind !== "constructor";
  const found: Partial<Record<SymbolChangeKind, boolean>> = {
    renamed: isRenamed,
    moved: hasMoved && !isRenamed,
    signature: shapeOf(before) !== shapeOf(after),
    type: before.declaration.typeText !== after.declaration.typeText,
    "export-dropped": isNarrower && is === 0,
    visibility: isNarrower && is !== 0,
    supertypes: supertypeNames(before).join() !== supertypeNames(after).join(),
  };
  const kinds = (Object.keys(found) as SymbolChangeKind[]).filter((kind) => found[kind]);
  const isEdited = () => before.text !== after.text && withoutSpace(before.text) !== withoutSpace(after.text);
  return kinds.length === 0 && isEdited() ? ["edited"] : kinds;
}

export function compareSymbols(
  base: Graph,
  head: Graph,
  before: Entity[],
  after: Entity[],
  pairing: Pairing,
): SymbolChange[] {
  const survivors = new Set(pairing.successors.values());
  const changes = before.flatMap((old) => {
    const fresh = pairing.successors.get(old);
    if (!fresh) return [symbolChange("removed", old, undefined)];
    const { language } = old.unit;
    const hasOtherOwner = pairing.ownerNameAfter(old) !== (fresh.owner?.qualifiedName ?? "");
    const isTopLevel = !old.isMember && old.kind !== "namespace";
    const hasOtherModule =
      isTopLevel && base.modules(language).idOf(old.path) !== head.modules(language).idOf(fresh.path);
    return differences(old, fresh, hasOtherOwner || hasOtherModule).map((kind) => symbolChange(kind, old, fresh));
  });
  return [
    ...changes,
    ...after.filter((fresh) => !survivors.has(fresh)).map((fresh) => symbolChange("added", undefined, fresh)),
  ];
}

/** Imports that other files could import in turn, and names that left the list of what a wildcard takes. */
export function droppedExports(base: Graph, head: Graph, { basePath, headPath }: FileChange): SymbolChange[] {
  const [before, after] = [basePath ? base.unit(basePath) : undefined, headPath ? head.unit(headPath) : undefined];
  if (!before) return [];
  const isExported = (entity: Entity) => entity.declaration.visibility !== "file" && !entity.isLocal;
  const isKept = ({ name, qualifiedName }: Entity) =>
    after?.named(name).some((entity) => isExported(entity) && entity.qualifiedName === qualifiedName);
  const imports = before.entities.filter((entity) => entity.kind === "import" && isExported(entity) && !isKept(entity));
  const listed = after?.facts.publicNames;
  const wasPublic = ({ name }: Entity) => before.facts.publicNames?.includes(name) ?? true;
  const unlisted = listed
    ? before.declaredIn(0).filter((entity) => wasPublic(entity) && !listed.includes(entity.name) && isKept(entity))
    : [];
  return [...imports, ...unlisted].map((entity) => symbolChange("export-dropped", entity, undefined));
}
