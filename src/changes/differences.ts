/** The ways in which two paired declarations differ. */

import { withoutSpace } from "../base/text.js";
import {
  type Expression,
  type Flag,
  hasFlag,
  isCallable,
  isType,
  type Parameter,
  type Visibility,
} from "../model/facts.js";
import type { CodeSymbol } from "../semantics/source-file.js";
import { variablesOf } from "../semantics/types/generics.js";
import type { Patch, SymbolChangeKind } from "./patch.js";

const OPENNESS: Visibility[] = ["file", "private", "package", "protected", "public"];

function shapeOf(symbol: CodeSymbol): string {
  const { declaration } = symbol;
  const parameters = declaration.parameters?.map(({ name, passing, optional, typeText }) => [
    name,
    passing,
    !optional,
    typeText,
  ]);
  const flags = (
    ["async", "property", "takes-self", "takes-pointer", "static", "abstract", "required"] as const
  ).filter((flag) => hasFlag(declaration, flag));
  const form = { ...declaration.form, grants: undefined };
  const thrown = namesOf(symbol, declaration.throws).sort();
  return JSON.stringify([parameters, declaration.results, flags, isCallable(declaration), form, thrown]);
}

/** Whether it allows less than it did, in a way whose reverse can break nothing. */
function isRestricted(before: CodeSymbol, after: CodeSymbol): boolean {
  const isOnlyIn = (one: CodeSymbol, other: CodeSymbol, flag: Flag) =>
    hasFlag(one.declaration, flag) && !hasFlag(other.declaration, flag);
  return (
    (["final", "read-only", "explicit", "assigned", "non-virtual", "typing-only", "non-exhaustive"] as const).some(
      (flag) => isOnlyIn(after, before, flag),
    ) ||
    isOnlyIn(before, after, "constant") ||
    permitsFewer(before, after) ||
    asksMoreOfOverrides(before, after) ||
    newBounds(before, after).length > 0
  );
}

function permitsFewer(before: CodeSymbol, after: CodeSymbol): boolean {
  const [olds, news] = [before.declaration.permits, after.declaration.permits];
  return news !== undefined && (!olds || namesOf(before, olds).length > namesOf(after, news).length);
}

const asksMoreOfOverrides = (before: CodeSymbol, after: CodeSymbol): boolean =>
  after.file.language.traits.overridesKeepModifiers === true &&
  after.kind === "method" &&
  before.declaration.visibility !== "private" &&
  !hasFlag(after.declaration, "static") &&
  opennessOf(after) > opennessOf(before);

/** What it asks of the type arguments that it already took, where no checker judges that and the build does. */
export function newBounds(before: CodeSymbol, after: CodeSymbol): string[] {
  const { checker, typing } = after.file.language;
  if (checker || !typing.isEnforced(after.path)) return [];
  const olds = variablesOf(before);
  return variablesOf(after).flatMap((variable, at) => {
    const old = olds[at];
    // A bound that stands in for another is most often that one, renamed.
    const [had, has] = [old && boundsOf(old), boundsOf(variable)];
    return had && has.length > had.length ? has.filter((name) => !had.includes(name)) : [];
  });
}

const boundsOf = (variable: CodeSymbol): string[] =>
  supertypeNames(variable).filter((name) => name !== "any" && name !== "Object");

function namesOf({ file }: CodeSymbol, types: readonly Expression[] = []): string[] {
  const nameIn = (expression: Expression): string | undefined => {
    if (expression.kind === "instance") return nameIn(expression.of);
    // What is embedded may be a pointer.
    if (expression.kind === "external" && expression.arguments?.[0]) return nameIn(expression.arguments[0]);
    return expression.kind === "reference" ? file.facts.references[expression.index]?.name : undefined;
  };
  return types.flatMap((type) => nameIn(type) ?? []);
}

const supertypeNames = (symbol: CodeSymbol) => namesOf(symbol, symbol.declaration.supertypes);

export const opennessOf = ({ declaration }: CodeSymbol): number => OPENNESS.indexOf(declaration.visibility ?? "public");

/** A condition that a declaration gains hides it from some builds. Under a preprocessor it must have stayed in its file. */
export const isNewlyGated = (before: CodeSymbol, after: CodeSymbol): boolean =>
  (after.file.facts.conditionalCode !== undefined ||
    (!!after.file.language.traits.preprocessor && before.path === after.path)) &&
  hasFlag(after.declaration, "conditional") &&
  !hasFlag(before.declaration, "conditional");

export function differences(before: CodeSymbol, after: CodeSymbol, hasMoved: boolean): SymbolChangeKind[] {
  const is = opennessOf(after);
  const isNarrower = is < opennessOf(before);
  const isRenamed = before.name !== after.name && before.kind !== "constructor";
  const found: Partial<Record<SymbolChangeKind, boolean>> = {
    renamed: isRenamed,
    moved: hasMoved && !isRenamed,
    signature: shapeOf(before) !== shapeOf(after) || isRestricted(before, after),
    type:
      before.declaration.typeText !== after.declaration.typeText ||
      (before.kind !== "enum-member" && after.kind === "enum-member") ||
      (isType(before.declaration) &&
        isType(after.declaration) &&
        (before.kind === "alias") !== (after.kind === "alias")),
    "export-dropped": isNarrower && is === 0,
    visibility: (isNarrower && is !== 0) || isNewlyGated(before, after),
    supertypes: supertypeNames(before).join() !== supertypeNames(after).join(),
  };
  const kinds = (Object.keys(found) as SymbolChangeKind[]).filter((kind) => found[kind]);
  const isEdited = () => before.text !== after.text && withoutSpace(before.text) !== withoutSpace(after.text);
  return kinds.length === 0 && isEdited() ? ["edited"] : kinds;
}

/** The names of what may no longer use the members that a type hides. */
export function lostFriends(before: CodeSymbol, after: CodeSymbol): string[] {
  const friendsOf = ({ file, declaration: { body } }: CodeSymbol) => (body && file.scope(body).friends) || [];
  return friendsOf(before).filter((name) => !friendsOf(after).includes(name));
}

/** The fields that a template did not have, and that whatever fills it in must now give. */
export function newTemplateFields(before: CodeSymbol, after: CodeSymbol): string[] {
  const [olds, news = []] = [before.declaration.templateFields, after.declaration.templateFields];
  return olds ? news.filter((field) => !olds.includes(field)) : [];
}

export function onlyGainsOptions({ declaration: before }: CodeSymbol, { declaration: after }: CodeSymbol): boolean {
  const [olds, news] = [before.parameters, after.parameters];
  if (
    !olds ||
    !news ||
    before.kind !== after.kind ||
    news.length < olds.length ||
    before.flags?.join() !== after.flags?.join()
  )
    return false;
  const takesAsMuch = (fresh: Parameter, old: Parameter | undefined) =>
    old ? gainsOnlyOptionalKeys(old.typeText, fresh.typeText) && (fresh.optional || !old.optional) : fresh.optional;
  return news.every((fresh, at) => takesAsMuch(fresh, olds[at]));
}

/** Whether two written types are the same, but for members such as `size?: number;` in the second. */
function gainsOnlyOptionalKeys(old = "", fresh = ""): boolean {
  const [olds = [], news = []] = [old, fresh].map((text) => text.match(/[{}]|[^{};]+/g) ?? []);
  let kept = 0;
  for (const part of news) {
    if (part === olds[kept]) kept += 1;
    else if (!/^[\w$]+\?:/.test(part)) return false;
  }
  return kept === olds.length;
}

export const fieldsOf = ({ members }: CodeSymbol): CodeSymbol[] =>
  members.filter(({ kind, declaration }) => kind === "field" && !hasFlag(declaration, "static"));

/** The first position at which a list of a type's fields now fills another one, or -1. */
export function firstShifted(patch: Patch, before: CodeSymbol, after: CodeSymbol): number {
  const { positionalLiterals, preprocessor } = after.file.language.traits;
  const isListed = (positionalLiterals || preprocessor) && !hasFlag(after.declaration, "overlaid");
  if (!isListed || after.kind !== "class" || after.members.some(({ kind }) => kind === "constructor")) return -1;
  const news = fieldsOf(after);
  // A field that took the place of one that is gone is most often that one.
  const isShifted = (old: CodeSymbol, fresh: CodeSymbol | undefined) =>
    fresh !== undefined &&
    fresh.name !== old.name &&
    [patch.successorOf(old), patch.predecessorOf(fresh)].some((each) => each && each !== fresh && each !== old);
  return fieldsOf(before).findIndex((old, at) => isShifted(old, news[at]));
}
