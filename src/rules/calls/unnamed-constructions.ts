/** C++ calls a constructor in places that do not name its class: a member's initialiser, `emplace_back`, `return {…}`. */

import { plural } from "../../base/text.js";
import type { ConstructorCall } from "../../model/facts.js";
import { type Fit, no, YES } from "../../model/types.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { applicationsOf, fitOfApplication } from "../../semantics/types/applications.js";
import { asSupertype, nominal } from "../../semantics/types/generics.js";
import { constructorsOf, impliedConstructorOf } from "../../semantics/types/signatures.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

function classBuiltBy(resolver: Resolver, file: SourceFile, { scope, of }: ConstructorCall): CodeSymbol | undefined {
  const { types } = resolver;
  const written = types.of(file, scope, of);
  const type = written.kind === "name" ? types.instanceOf(written.binding) : written;
  const held = of.kind === "reference" ? file.facts.references[of.index] : undefined;
  // A reference is bound to an object that is there already.
  const isBound = symbolsOf(held && resolver.resolve(file, held)).some(({ declaration }) =>
    declaration.typeText?.endsWith("&"),
  );
  return type.kind === "named" && type.symbol.kind === "class" && !isBound ? type.symbol : undefined;
}

/** How each constructor that takes so many arguments fits them. Nothing where they may be the object to copy. */
function fitsOf(resolver: Resolver, file: SourceFile, call: ConstructorCall, type: CodeSymbol): Fit[] | undefined {
  const [only, ...others] = call.arguments;
  const sole = only && others.length === 0 ? resolver.types.of(file, call.scope, only.value) : undefined;
  const isOther = sole?.kind === "named" ? !asSupertype(resolver, sole, type) : sole?.kind === "builtin";
  const isDesignated = only?.name !== undefined;
  if (sole && !isOther && !isDesignated) return undefined;
  if (impliedConstructorOf(type).length > 0) return [YES];
  if (constructorsOf(resolver, type).length === 0) return undefined;
  // Only a class without constructors can have its fields named in a list.
  if (isDesignated) return [no("its fields are named")];
  const site = { file, scope: call.scope, call };
  return applicationsOf(resolver, { kind: "declared", symbols: [type] }, site).map(fitOfApplication);
}

export function* unnamedConstructions({ base, head, patch, graph }: Context): Iterable<Proposal> {
  const changes = patch.symbols.filter(
    ({ kind, before, after }) => (before ?? after)?.kind === "constructor" && kind !== "edited",
  );
  for (const file of changes.length > 0 ? graph.files : []) {
    const calls = file.facts.constructorCalls ?? [];
    const twins = calls.length > 0 ? graph.twinsOf(file) : undefined;
    for (const call of twins ? calls : []) {
      const old = twins?.among(twins.before.facts.constructorCalls ?? [], calls, call);
      const type = old && classBuiltBy(head, file, call);
      const was = type && patch.predecessorOf(type);
      const change = was && changes.find(({ before, after }) => before?.owner === was || after?.owner === type);
      if (!twins || !old || !type || !was || !change || classBuiltBy(base, twins.before, old) !== was) continue;
      const [before, after] = [fitsOf(base, twins.before, old, was), fitsOf(head, file, call, type)];
      if (!before?.some(({ is }) => is !== "no") || !after?.every(({ is }) => is === "no")) continue;
      const [misfit] = after;
      const isOpen = head.types.in(type.file).isOpen(nominal(type));
      yield {
        path: file.path,
        span: call,
        message: misfit
          ? `this builds a \`${type.name}\` from arguments that its constructor no longer takes`
          : `this builds a \`${type.name}\`, which no longer has a constructor for ${plural(call.arguments.length, "argument")}`,
        help: `pass what the constructor in ${type.path} takes now`,
        cause: change.cause,
        doubt: unreachable(
          isOpen ? "a macro may declare a constructor" : misfit?.is === "no" ? misfit.doubt : undefined,
        ),
        isGeneral: true,
        weight: 0.9,
      };
    }
  }
}
