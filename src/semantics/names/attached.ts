/**
 * The members that a trait of the repository attaches to types that are not its own to list: a builtin, standard or
 * dependency's type, or by a blanket `impl`, every type that meets some bounds.
 */

import { remember, unique } from "../../base/collections.js";
import { mentions } from "../../base/text.js";
import { isBuiltin, isNominal } from "../../model/types.js";
import type { Query, Resolver } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { lineageOf, nominal } from "../types/generics.js";
import { type Binding, type Type, UNDECIDED } from "./binding.js";
import { bindsName } from "./names.js";

const UNSEEN_IMPLEMENTATION: Binding = { kind: "missing", open: ["a blanket or generated `impl`"] };

const isForeign = (type: Type) => type.kind === "builtin" || (type.kind === "named" && type.symbol.isStandard);

export class AttachedMembers {
  private readonly targets = new Map<CodeSymbol, readonly Type[]>();

  constructor(private readonly resolver: Resolver) {}

  /** `receivers` are a type and what it dereferences to. Nothing where no trait that we know can supply the member. */
  lookUp(receivers: readonly Type[], { name, space, from }: Query): Binding | undefined {
    const { resolver } = this;
    const paths = resolver.modules(from.language).traitFiles?.(name) ?? [];
    const isInSight = (trait: CodeSymbol) => from.facts.wildcards.length > 0 || mentions(from.lines.text, trait.name);
    let doubt: Binding | undefined;
    const found = new Map<CodeSymbol, Binding>();
    for (const member of resolver.filesMentioning(paths, name).flatMap((file) => file.named(name))) {
      const { owner } = member;
      if (owner?.kind !== "interface" || !member.isMember || !bindsName(member, space) || !isInSight(owner)) continue;
      for (const target of this.targetsOf(owner)) {
        const fits = receivers.map((receiver) => this.covers(target, receiver, from));
        if (fits.includes("yes") && !found.has(owner))
          found.set(owner, { kind: "declared", symbols: [member], receiver: receivers[fits.indexOf("yes")] });
        if (fits.includes("maybe")) doubt = UNSEEN_IMPLEMENTATION;
      }
    }
    // Which of two traits applies depends on bounds that it takes a solver to judge.
    if (found.size > 0) return found.size > 1 ? UNDECIDED : [...found.values()][0];
    const outside = !doubt && receivers.some(isForeign) && this.outsideTraitWith(name, from);
    return outside ? { kind: "missing", open: [`the dependency's trait \`${outside}\``] } : doubt;
  }

  /** A dependency's trait that a file imports and that has a member, as our own `impl` of it shows. */
  private outsideTraitWith(name: string, from: SourceFile): string | undefined {
    const { resolver } = this;
    const modules = resolver.modules(from.language);
    const isOf = (trait: string, { owner }: CodeSymbol) =>
      owner?.kind === "extension" &&
      resolver.hierarchy.supertypes(nominal(owner)).some((each) => each.kind === "opaque" && each.name === trait);
    const hasMember = ({ kind, name: trait }: CodeSymbol) =>
      kind === "import" &&
      /^[A-Z]/.test(trait) &&
      resolver
        .filesMentioning(modules.implementationFiles?.(trait) ?? [], name)
        .some((file) => file.named(name).some((member) => isOf(trait, member)));
    return from.language.traits.extendsExternalTypes ? from.symbols.find(hasMember)?.name : undefined;
  }

  /** The types for which a trait is implemented, other than those of the repository. */
  private targetsOf(trait: CodeSymbol): readonly Type[] {
    const { hierarchy, types } = this.resolver;
    const implementsIt = (extension: CodeSymbol) =>
      hierarchy.supertypes(nominal(extension)).some((each) => each.kind === "named" && each.symbol === trait);
    return remember(this.targets, trait, () => {
      const paths = this.resolver.modules(trait.file.language).implementationFiles?.(trait.name) ?? [];
      const extensions = this.resolver
        .filesMentioning(paths, trait.name)
        .flatMap((file) => file.referencesTo(trait.name).flatMap(({ scope }) => file.ownerOf(scope) ?? []))
        .filter(({ kind }) => kind === "extension");
      return unique(extensions)
        .filter(implementsIt)
        .map((extension) => types.declared(extension));
    });
  }

  private covers(target: Type, receiver: Type, file: SourceFile): "yes" | "no" | "maybe" {
    const { hierarchy, types } = this.resolver;
    if (target.kind === "variable") {
      const lineage = lineageOf(this.resolver, receiver).filter(isNominal);
      const bounds = hierarchy.supertypes(target);
      const isMet = (bound: Type) => isNominal(bound) && lineage.some(({ symbol }) => symbol === bound.symbol);
      return bounds.every(isMet) && receiver.kind !== "opaque" && types.dereference(file, receiver) === undefined
        ? "yes"
        : "maybe";
    }
    if (receiver.kind === "opaque")
      return target.kind !== "opaque" ? "no" : receiver.name === target.name ? "yes" : "maybe";
    if (!isForeign(receiver)) return "no";
    // The type of an `impl` within a macro is not known.
    if (!("arguments" in target)) return "maybe";
    if (target.kind === "named") return receiver.kind === "named" && receiver.symbol === target.symbol ? "yes" : "no";
    if (target.kind !== "builtin") return "no";
    const inner = types.dereference(file, target);
    return inner ? this.covers(inner, receiver, file) : isBuiltin(receiver, target.name) ? "yes" : "no";
  }
}
