/**
 * Where a method declares a field by assigning to it, the name always resolves. The assignment raises all the same if
 * the class has no slot for it, or inherits a property of that name without a setter.
 */

import { remember, unique } from "../../base/collections.js";
import type { SymbolChange } from "../../changes/patch.js";
import { hasFlag } from "../../model/facts.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

const bodyOf = ({ file, declaration: { body } }: CodeSymbol) => (body === undefined ? undefined : file.scope(body));
const slotsOf = (type: CodeSymbol | undefined) => type && bodyOf(type)?.slots;
const isAssigned = ({ declaration }: CodeSymbol) => hasFlag(declaration, "assigned");

export function* refusedAssignments(context: Context): Generator<Proposal> {
  const { base, head, patch } = context;
  const heirs = new Map<CodeSymbol, boolean>();
  for (const change of patch.symbols) {
    for (const field of assignmentsAtRisk(context, change)) {
      const { owner, name, path, declaration } = field;
      const old = owner && patch.predecessorOf(owner);
      const wasRefused = old?.members.some((each) => each.name === name) && refusalOf(base, old, name);
      const refusal = owner && old && !wasRefused ? refusalOf(head, owner, name) : undefined;
      if (!owner || !refusal || field.file.isWaived(declaration.start)) continue;
      const isForHeirs = refusal === "slots" && remember(heirs, owner, () => hasSubtypes(context, owner));
      yield {
        path,
        span: declaration,
        message:
          refusal === "slots"
            ? `\`${owner.name}\` has no slot for \`${name}\``
            : `\`${refusal.qualifiedName}\` now cannot be assigned`,
        help:
          refusal === "slots"
            ? "list it in `__slots__`, or assign another attribute"
            : "assign what the property reads",
        cause: change.cause,
        doubt: unproven(isForHeirs ? "a subclass may have room for it" : undefined),
        weight: 0.9,
      };
    }
  }
}

function assignmentsAtRisk({ head, graph }: Context, { kind, before, after }: SymbolChange): CodeSymbol[] {
  if (!after?.file.language.traits.dynamic) return [];
  if (isAssigned(after) && (kind === "renamed" || kind === "added")) return slotsOf(after.owner) ? [after] : [];
  const named = (name: string) => graph.declarationsIn(sourcesMentioning(head, after.file.language, name), name);
  // Those of the property's own class are uses of it, and are judged as such.
  if (hasFlag(after.declaration, "read-only") && hasFlag(after.declaration, "property"))
    return kind === "edited" ? [] : named(after.name).filter((each) => isAssigned(each) && isHeir(head, each, after));
  const slots = slotsOf(after);
  if (!slots || !before || slots.join() === slotsOf(before)?.join()) return [];
  const lost = (slotsOf(before) ?? []).filter((name) => !slots.includes(name));
  const inHeirs = lost.flatMap(named).filter(({ owner }) => owner && head.hierarchy.isSubtype(owner, after));
  return unique([...after.members, ...inHeirs]).filter(isAssigned);
}

const isHeir = ({ hierarchy }: Resolver, { owner }: CodeSymbol, { owner: above }: CodeSymbol): boolean =>
  owner !== undefined && above !== undefined && owner !== above && hierarchy.isSubtype(owner, above);

/** What keeps an instance of a type from taking an attribute: a property, or its slots. */
function refusalOf({ hierarchy }: Resolver, type: CodeSymbol, name: string): CodeSymbol | "slots" | undefined {
  const { ancestors, isComplete } = hierarchy.ancestry(type);
  const lineage = [type, ...ancestors];
  const attributes = (wanted: string) =>
    lineage.flatMap(({ members }) => members.filter((each) => each.name === wanted && !isAssigned(each)));
  if (attributes("__setattr__").length > 0) return undefined;
  // An annotation alone makes no attribute, but is taken for one.
  const [nearest] = attributes(name);
  if (nearest) return hasFlag(nearest.declaration, "read-only") && nearest.kind === "method" ? nearest : undefined;
  const lacksRoom = (each: CodeSymbol) =>
    !bodyOf(each)?.open && slotsOf(each)?.every((slot) => slot !== name && slot !== "__dict__");
  return isComplete && lineage.every(lacksRoom) ? "slots" : undefined;
}

const hasSubtypes = ({ head }: Context, type: CodeSymbol): boolean =>
  head
    .filesMentioning(sourcesMentioning(head, type.file.language, type.name), type.name)
    .flatMap(({ symbols }) => symbols)
    .some((each) => each !== type && each.declaration.supertypes?.length && head.hierarchy.isSubtype(each, type));
