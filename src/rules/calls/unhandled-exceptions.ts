/** Whether a call deals with the checked exceptions of its callee. */

import { contains } from "../../base/text.js";
import { isCallable } from "../../model/facts.js";
import { allOf, anyOf, type Fit, maybe, no, YES } from "../../model/types.js";
import type { Resolved, Type } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";

const UNCHECKED = ["RuntimeException", "Error"];

export function exceptionsFit({ types }: Resolver, callee: CodeSymbol, { file, reference }: Resolved): Fit {
  const { throws, body = 0 } = callee.declaration;
  if (!throws || !reference.call) return YES;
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
    return no(`throws ${shown}, which is neither caught nor declared here`);
  };
  return allOf(throws.map((thrown) => isHandled(types.of(callee.file, body, thrown))));
}
