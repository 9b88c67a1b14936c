/** A C++ constructor builds each base and field that it does not list with no arguments, which its type may not allow. */

import { unique, uniqueBy } from "../../base/collections.js";
import type { SymbolChange } from "../../changes/patch.js";
import { hasFlag } from "../../model/facts.js";
import type { Cause } from "../../model/report.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { fitsSignature, matchArguments } from "../../semantics/types/arguments.js";
import { nominal } from "../../semantics/types/generics.js";
import { constructorsOf } from "../../semantics/types/signatures.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

/** A base or a field of a class that no constructor may leave out. */
interface Part {
  holder: CodeSymbol;
  name: string;
  why: string;
  cause: Cause;
  doubt?: string;
}

export function impliedConstructions(context: Context): Proposal[] {
  const changes = context.patch.symbols.filter(
    ({ kind, before, after }) => kind !== "edited" && (after ?? before)?.file.language.traits.copyConstructors,
  );
  const parts = changes.flatMap((change) => [...needingArguments(context, change), ...newReference(context, change)]);
  return uniqueBy(parts, ({ holder, name }) => `${holder.path} ${holder.index} ${name}`).flatMap((part) =>
    definitionsOf(context, part.holder)
      .filter((definition) => omits(definition, part))
      .map(({ path, declaration }) => ({
        path,
        span: declaration,
        message: `this constructor does not initialise \`${part.name}\`, ${part.why}`,
        help: `list \`${part.name}\` after the colon`,
        cause: part.cause,
        doubt: unreachable(part.doubt),
        weight: 0.9,
      })),
  );
}

function needingArguments({ base, head, patch, graph }: Context, { before, after, cause }: SymbolChange): Part[] {
  const { kind, owner } = after ?? before ?? {};
  if (kind !== "constructor" || !owner) return [];
  const [old, type] = after ? [patch.predecessorOf(owner), owner] : [owner, patch.successorOf(owner)];
  if (!old || type?.kind !== "class" || !needsNothing(base, old) || needsNothing(head, type)) return [];
  const why = `and \`${type.name}\` now needs arguments`;
  const doubt = head.types.in(type.file).isOpen(nominal(type)) ? "a macro may declare a constructor" : undefined;
  return graph.files
    .flatMap((file) => (file.referencesTo(type.name).length > 0 ? file.symbols : []))
    .filter((holder) => holder.kind === "class" && patch.predecessorOf(holder))
    .flatMap((holder) => partsOf(head, holder, type).map((name) => ({ holder, name, why, cause, doubt })));
}

function newReference({ patch }: Context, { before, after, cause }: SymbolChange): Part[] {
  const isReference = ({ file, declaration: { extent, start } }: CodeSymbol) =>
    /&\s*$/.test(file.lines.slice({ start: extent.start, end: start }));
  if (!after?.owner || !isBareField(after) || !isReference(after) || (before && isReference(before))) return [];
  const doubt = hasFlag(after.declaration, "conditional") ? "only some builds have the field" : undefined;
  const part = { holder: after.owner, name: after.name, why: "which is a reference", cause, doubt };
  return patch.predecessorOf(after.owner) ? [part] : [];
}

/** A field with no initialiser of its own. */
const isBareField = ({ kind, file, declaration }: CodeSymbol): boolean =>
  kind === "field" &&
  !hasFlag(declaration, "static") &&
  /^\s*;/.test(file.lines.slice({ start: declaration.end, end: declaration.extent.end }));

function needsNothing(resolver: Resolver, type: CodeSymbol): boolean {
  const all = constructorsOf(resolver, type);
  const takesNothing = ({ parameters, symbol }: (typeof all)[number]) =>
    hasFlag(symbol.declaration, "wrapped") || fitsSignature(matchArguments({ arguments: [] }, parameters));
  return all.length === 0 || all.some(takesNothing) || /\busing\s+[\w:<>]*(\w+)::\1\s*;/.test(type.text);
}

/** The names under which a class holds a type by value: as a base, or as a field that has no initialiser of its own. */
function partsOf({ hierarchy, types }: Resolver, holder: CodeSymbol, type: CodeSymbol): string[] {
  const isIt = (each: ReturnType<typeof types.declared>) => each.kind === "named" && each.symbol === type;
  const isBare = (field: CodeSymbol) => isBareField(field) && field.declaration.typeText?.endsWith(type.name);
  const fields = hasFlag(holder.declaration, "overlaid") ? [] : holder.members.filter(isBare);
  return [
    ...(hierarchy.supertypes(nominal(holder)).some(isIt) ? [type.name] : []),
    ...fields.filter((field) => isIt(types.declared(field))).map(({ name }) => name),
  ];
}

function definitionsOf({ head, graph }: Context, { path, name, file, members }: CodeSymbol): CodeSymbol[] {
  const others = head.modules(file.language).extensionFiles?.(path, name, name) ?? [];
  const sees = (other: string) => other === path || head.modules(file.language).inclusions?.(other).has(path);
  const outOfLine = graph
    .declarationsIn(others.filter(sees), name)
    .filter((each) => hasFlag(each.declaration, "out-of-line"));
  return unique([...members, ...outOfLine]).filter(({ declaration }) => declaration.initialises);
}

/** An item that is no field may be an alias of the base, a macro, or the class itself, which hands the work on. */
function omits({ declaration: { initialises = [] }, text }: CodeSymbol, { holder, name }: Part): boolean {
  const isOtherField = (item: string) =>
    item !== name && holder.members.some((each) => each.kind === "field" && each.name === item);
  return !text.includes("#") && initialises.every(isOtherField);
}
