/** Where declared types are not enforced, an argument of the wrong type fails only by what its function does with it. */

import { contains } from "../../base/text.js";
import { type Expression, hasFlag, type Parameter } from "../../model/facts.js";
import { isBuiltin } from "../../model/types.js";
import { symbolsOf, type Type } from "../names/binding.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol } from "../source-file.js";

/** Whether the body of a function uses a parameter, untested and as it came, in a way that would raise on a value. */
export function raisesOn(resolver: Resolver, callee: CodeSymbol, parameter: Parameter, value: Type): boolean {
  const { file, declaration } = callee;
  const { references, obligations } = file.facts;
  if (hasFlag(declaration, "wrapped")) return false;
  // A null is often passed on just the paths that do not use it.
  if (parameter.passing?.endsWith("rest") || !("arguments" in value) || isBuiltin(value, "null")) return false;
  // What stands for an interface, or for `self`, may be of any subtype.
  const mayHaveMore = value.kind === "named" && (value.symbol.kind === "interface" || value.role === "self");
  if (isBuiltin(value, "union") || mayHaveMore) return false;
  const isParameter = (expression: Expression | undefined) => {
    const reference = expression?.kind === "reference" ? references[expression.index] : undefined;
    if (reference?.name !== parameter.name || reference.holds || !contains(declaration.extent, reference.start))
      return false;
    return symbolsOf(resolver.resolve(file, reference)).every((each) => each.declaration.start === parameter.start);
  };
  const types = resolver.types.in(file);
  const lacksMember = references.some(
    ({ receiver, name, lenient, usage }) =>
      !lenient && !usage && isParameter(receiver) && types.memberType(value, name).kind === "invalid",
  );
  return (
    lacksMember ||
    obligations.some((obligation) => {
      const { operator, operands, scope } = obligation;
      if (!operands.some(isParameter) || resolver.types.outcome(file, obligation).kind === "invalid") return false;
      const given = operands.map((each) => (isParameter(each) ? value : resolver.types.of(file, scope, each)));
      const outcome = file.language.typing.operate?.(operator, given, types);
      return outcome?.kind === "invalid" && outcome.why !== undefined && !outcome.doubt;
    })
  );
}
