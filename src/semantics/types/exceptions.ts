/** Checked exceptions: whether a call deals with those of its callee, a `catch` has any to catch, and an override adds none. */

import { contains } from "../../base/text.js";
import { type Handler, isCallable, isType, type Reference } from "../../model/facts.js";
import { allOf, anyOf, type Fit, maybe, NO, no, UNKNOWN_TYPE, YES } from "../../model/types.js";
import { type Resolved, symbolsOf, type Type } from "../names/binding.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { chosenAmong } from "./applications.js";
import { nominal } from "./generics.js";

const UNCHECKED = ["RuntimeException", "Error"];

/** What a type variable stands for at each call is not worked out. */
export const thrownBy = ({ types }: Resolver, { file, declaration: { throws = [], body = 0 } }: CodeSymbol): Type[] =>
  throws.map((thrown) => types.of(file, body, thrown)).map((type) => (type.kind === "variable" ? UNKNOWN_TYPE : type));

export function exceptionsFit(resolver: Resolver, callee: CodeSymbol, { file, reference }: Resolved): Fit {
  const isThrown = file.language.traits.checkedExceptions && isType(callee.declaration) && reference.form?.isThrown;
  if (!(callee.declaration.throws || isThrown) || !reference.call) return YES;
  const { types } = resolver;
  const queries = types.in(file);
  const caller = file.symbols.findLast(
    ({ declaration }) => isCallable(declaration) && contains(declaration.extent, reference.start),
  );
  const handlers = (file.facts.handlers ?? []).filter(
    (handler) => contains(handler, reference.start) && handler.start >= (caller?.declaration.extent.start ?? 0),
  );
  const handled = [
    ...UNCHECKED.map((name) => queries.standard(name)),
    ...handlers.map(({ scope, of }) => types.of(file, scope, of)),
  ];
  const isHandled = (thrown: Type): Fit => {
    const shown = queries.show(thrown);
    const fits = handled.map((type) => (type.kind === "unknown" ? maybe("") : queries.fit(thrown, type)));
    const { is } = anyOf(fits);
    if (is === "yes") return YES;
    if (is === "maybe" || thrown.kind !== "named" || !caller)
      return maybe(`whether ${shown} must be dealt with here is not known`);
    return no(`${isThrown ? "is a checked exception" : `throws ${shown}`}, which is neither caught nor declared here`);
  };
  return allOf((isThrown ? [nominal(callee)] : thrownBy(resolver, callee)).map(isHandled));
}

/** What is declared as thrown may turn out to be any of its subtypes. */
export function mayCatch({ types }: Resolver, file: SourceFile, handler: Handler, thrown: Type): Fit {
  const [queries, caught] = [types.in(file), types.of(file, handler.scope, handler.of)];
  return anyOf([queries.fit(thrown, caught), queries.fit(caught, thrown)]);
}

/** Whether the code that a `catch` guards can throw its exception. Any code can throw an unchecked one. */
export function catchFits(resolver: Resolver, file: SourceFile, handler: Handler): Fit {
  const queries = resolver.types.in(file);
  const isRelated = (thrown: Type) => mayCatch(resolver, file, handler, thrown);
  const mayThrow = (reference: Reference): Fit => {
    const binding = resolver.resolve(file, reference);
    const chosen = chosenAmong(resolver, resolver.types.applications(file, reference), file).map((each) => each.symbol);
    const callees = chosen.length > 0 ? chosen : symbolsOf(binding);
    // A stub does not say what it throws.
    if (callees.length === 0 || callees.some(({ isStandard }) => isStandard)) return maybe("");
    const fits = callees.map((callee) => anyOf(thrownBy(resolver, callee).map(isRelated)));
    return fits.every(({ is }) => is === fits[0]?.is) ? (fits[0] ?? NO) : maybe("");
  };
  const calls = file.facts.references.filter((reference) => reference.call && contains(handler, reference.start));
  return anyOf([
    ...UNCHECKED.map((name) => isRelated(queries.standard(name) as Type)),
    ...calls.map(mayThrow),
    file.facts.throwsAt?.some((offset) => contains(handler, offset)) ? maybe("") : NO,
  ]);
}

/** Whether a method declares no checked exception beyond those of one that it overrides. */
export function overrideFits(resolver: Resolver, own: CodeSymbol, model: CodeSymbol): Fit {
  const queries = resolver.types.in(own.file);
  if (!own.declaration.throws || model.isStandard) return YES;
  const allowed = [...UNCHECKED.map((name) => queries.standard(name)), ...thrownBy(resolver, model)];
  const isAllowed = (thrown: Type): Fit => {
    const { is } = anyOf(allowed.map((type) => queries.fit(thrown, type)));
    const shown = queries.show(thrown);
    if (is === "maybe") return maybe(`whether an override may still declare ${shown} is not known`);
    return is === "yes" ? YES : no(`declares ${shown}, which that does not throw`);
  };
  return allOf(thrownBy(resolver, own).map(isAllowed));
}
