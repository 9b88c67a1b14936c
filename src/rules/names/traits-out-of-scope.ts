/** Where a trait's method can be called only while the trait is in scope: the calls that lack it. */

import { isDistinctive } from "../../base/text.js";
import { editAt } from "../../changes/symbols.js";
import { type Resolved, symbolsOf } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { nominal } from "../../semantics/types/generics.js";
import { changeTo, isNewTestInput, unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

export function* traitsOutOfScope(context: Context): Iterable<Proposal> {
  for (const use of context.graph.uses) {
    const { file, reference, binding, before } = use;
    if (!file.language.traits.importsTraits || reference.lenient || isNewTestInput(use)) continue;
    const trait = unseenTrait(context.head, use);
    const held = before?.binding.kind === "declared";
    if (!trait || (before && unseenTrait(context.base, before)) || !(held || isDistinctive(reference.name))) continue;
    const olds = symbolsOf(before?.binding);
    yield {
      path: file.path,
      span: reference,
      message: `\`${reference.name}\` belongs to the trait \`${trait.name}\`, which is not in scope here`,
      help: `import \`${trait.name}\` from ${trait.path}`,
      cause:
        changeTo(context, [...olds, ...symbolsOf(binding)], ["signature", "moved"])?.cause ??
        editAt(file, reference.start),
      doubt: unreachable(held ? undefined : "a trait that is in scope may have the method too"),
      weight: 0.85,
    };
  }
}

/** A generic value has the methods of its bounds, and `dyn Trait` those of its trait, with no import. */
function unseenTrait(resolver: Resolver, use: Resolved): CodeSymbol | undefined {
  const { file, reference, binding } = use;
  const on = binding.kind === "declared" && reference.call ? binding.receiver : undefined;
  const [type] = on?.kind === "named" ? [on.symbol] : symbolsOf(on);
  if (type?.kind !== "class" && type?.kind !== "enum") return undefined;
  if (file.language.traits.commonMembers.has(reference.name)) return undefined;
  const traits = symbolsOf(binding).map((method) => traitOf(resolver, method));
  return traits.every((trait) => trait && !trait.isStandard && !mayBeInScope(resolver, use, trait))
    ? traits[0]
    : undefined;
}

function traitOf({ hierarchy }: Resolver, { owner, kind }: CodeSymbol): CodeSymbol | undefined {
  if (kind !== "method" || !owner) return undefined;
  if (owner.kind === "interface") return owner;
  const [trait] = owner.kind === "extension" ? hierarchy.supertypes(nominal(owner)) : [];
  return trait?.kind === "named" ? trait.symbol : undefined;
}

/** A macro may bring a trait under no name, and so may a glob if some import renames it. */
function mayBeInScope(resolver: Resolver, { file, reference }: Resolved, trait: CodeSymbol): boolean {
  const mayComeByGlob = () => {
    const named = resolver.resolve(file, {
      ...reference,
      name: trait.name,
      receiver: undefined,
      space: "type",
      call: undefined,
    });
    return named.kind !== "missing" || named.open.length > 0 || resolver.tree.search(`${trait.name} as `).length > 0;
  };
  for (const scope of file.scopesFrom(reference.scope)) {
    const { kind, open } = file.scope(scope);
    const holder = kind === "members" ? file.ownerOf(scope) : undefined;
    const isOwn = holder === trait || holder?.members.some((member) => traitOf(resolver, member) === trait);
    if (isOwn || open !== undefined || (file.wildcardsIn(scope).length > 0 && mayComeByGlob())) return true;
    const bringsIt = (symbol: CodeSymbol) => {
      const imported = symbol.kind === "import" ? resolver.denote(file, scope, symbol.declaration.value) : undefined;
      return (
        symbol === trait || imported?.kind === "unknown" || symbolsOf(imported).some(({ name }) => name === trait.name)
      );
    };
    // `use Trait as _` declares nothing.
    const isImported = file.referencesTo(trait.name).some((each) => each.scope === scope && each.usage === "import");
    if (isImported || file.declaredIn(scope).some(bringsIt)) return true;
    if (kind === "namespace") break;
  }
  return false;
}
