/** Where each trait is implemented apart: the types that lack one which a supertrait or a derive now asks of them. */

import type { SymbolChange } from "../../changes/patch.js";
import { hasFlag } from "../../model/facts.js";
import { argumentOf, describe, isStandard } from "../../model/types.js";
import type { Type } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { nominal } from "../../semantics/types/generics.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

/** The compiler implements these unasked. */
const AUTOMATIC = /^(Send|Sync|Sized|Unpin|Any|(Ref)?UnwindSafe|\?)$/;
/** A derive of one of these asks it of every field, and no attribute excuses one. */
const OF_EVERY_FIELD = ["Debug", "Clone", "Copy", "PartialEq", "Eq", "Hash", "PartialOrd", "Ord"];

const parentsOf = ({ hierarchy }: Resolver, type: CodeSymbol): string[] =>
  hierarchy.supertypes(nominal(type)).map((each) => describe(each).replace(/<.*/, ""));

const derives = ({ declaration }: CodeSymbol, trait: string): boolean =>
  declaration.form?.grants?.includes(`\`${trait}\``) ?? false;

const isOwnData = (type: CodeSymbol | undefined): type is CodeSymbol =>
  type !== undefined && !type.isStandard && /^(class|enum)$/.test(type.kind) && !hasFlag(type.declaration, "wrapped");

const lacks = (resolver: Resolver, type: CodeSymbol, trait: string): boolean =>
  !resolver.types.in(type.file).isOpen(nominal(type)) &&
  !derives(type, trait) &&
  !parentsOf(resolver, type).includes(trait);

export function lackingTraits(context: Context, { kind, before, after, cause }: SymbolChange): Proposal[] {
  if (!before || !after?.file.language.traits.importsTraits) return [];
  const isTrait = after.kind === "interface" && kind === "supertypes";
  const wants = isTrait ? ofImplementers(context, before, after) : ofFields(context, before, after);
  return wants
    .filter(({ traits }) => traits.length > 0)
    .map(({ type, at, traits }) => ({
      path: at.path,
      span: at.declaration,
      message: `\`${type.name}\` does not implement \`${traits.join("`, `")}\`, which \`${after.name}\` now asks for`,
      help: "implement or derive it",
      cause,
      doubt: unreachable("a macro may implement it"),
      weight: 0.8,
    }));
}

/** A field whose standard type is new to its struct, or to one of the struct's derives. */
export function* underivable(
  { base, head, patch }: Context,
  { before, after, cause }: SymbolChange,
): Iterable<Proposal> {
  const { lacksTrait } = after?.file.language.typing ?? {};
  if (!before || !after || !lacksTrait || !isOwnData(after) || head.types.in(after.file).isOpen(nominal(after))) return;
  for (const field of after.members.filter(
    ({ kind, declaration }) => kind === "field" && !hasFlag(declaration, "conditional"),
  )) {
    const [old, type] = [patch.predecessorOf(field), head.types.declared(field)];
    const wasLacking = (trait: string) => old && derives(before, trait) && lacksTrait(base.types.declared(old), trait);
    const traits = OF_EVERY_FIELD.filter(
      (trait) => derives(after, trait) && lacksTrait(type, trait) && !wasLacking(trait),
    );
    if (traits.length === 0) continue;
    yield {
      path: field.path,
      span: field.declaration,
      message: `${head.types.in(field.file).show(type)} is not \`${traits.join("`, `")}\`, which \`${after.name}\` derives`,
      help: "drop the derive, implement it by hand, or choose another type",
      cause,
      doubt: unreachable(isDerivedPlainly(after) ? undefined : "the derive may be for some builds only"),
      weight: 0.85,
    };
  }
}

const isDerivedPlainly = ({ text }: CodeSymbol): boolean => !/\bcfg_attr\b/.test(text);

interface Want {
  type: CodeSymbol;
  /** Where it is reported. */
  at: CodeSymbol;
  traits: string[];
}

function ofImplementers({ base, head, graph }: Context, before: CodeSymbol, after: CodeSymbol): Want[] {
  const { language } = after.file;
  const olds = parentsOf(base, before).map((name) => graph.changesNamed(name, language)[0]?.after?.name ?? name);
  const isBlanket = (each: CodeSymbol) => each.kind === "extension" && head.types.declared(each).kind === "variable";
  const isForAll = (name: string) =>
    (head.modules(language).implementationFiles?.(name) ?? []).some((path) =>
      head.file(path)?.symbols.some((each) => isBlanket(each) && parentsOf(head, each).includes(name)),
    );
  const owed = parentsOf(head, after).filter(
    (name) => !olds.includes(name) && !AUTOMATIC.test(name) && !isForAll(name),
  );
  return (owed.length > 0 ? graph.files.flatMap(({ symbols }) => symbols) : []).flatMap((at) => {
    const implementsIt = at.kind === "extension" && parentsOf(head, at).includes(after.name);
    const type = implementsIt ? head.hierarchy.extended(at) : undefined;
    return isOwnData(type) ? { type, at, traits: owed.filter((trait) => lacks(head, type, trait)) } : [];
  });
}

function ofFields({ base, head, patch }: Context, before: CodeSymbol, after: CodeSymbol): Want[] {
  const asked = OF_EVERY_FIELD.filter((trait) => derives(after, trait));
  if (asked.length === 0) return [];
  const held = new Set(heldBy(base, before).map((type) => patch.successorOf(type)));
  return [...new Set(heldBy(head, after))].map((type) => {
    const isNew = (trait: string) => !held.has(type) || !derives(before, trait);
    return { type, at: type, traits: asked.filter((trait) => isNew(trait) && lacks(head, type, trait)) };
  });
}

/** The repository's own types in the named fields of a struct, by themselves or in an `Option` or a `Vec`. */
function heldBy({ types }: Resolver, { members }: CodeSymbol): CodeSymbol[] {
  const inner = (type: Type): Type =>
    isStandard(type, "Option") || isStandard(type, "Vec") ? inner(argumentOf(type, 0)) : type;
  return members
    .flatMap((field) => (field.kind === "field" ? inner(types.declared(field)) : []))
    .map((type) => (type.kind === "named" ? type.symbol : undefined))
    .filter(isOwnData);
}
