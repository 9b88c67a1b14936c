/** A null suits every class alike, so a new overload can leave a call that passes one with two to choose from. */

import type { Use } from "../../graph/schema.js";
import { isBuiltin } from "../../model/types.js";
import type { Resolved } from "../../semantics/names/binding.js";
import type { Application, Resolver } from "../../semantics/resolver.js";
import { chosenAmong, fitOfApplication } from "../../semantics/types/applications.js";
import { changeTo } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

const chosenBy = (resolver: Resolver, { file, reference }: Resolved) =>
  chosenAmong(resolver, resolver.types.applications(file, reference), file);

/** Whether two overloads differ only where a null is passed, and there take types of which neither is the other's. */
function areTied({ types }: Resolver, { file }: Use, a: Application, b: Application): boolean {
  const queries = types.in(file);
  const places = a.fits().map(({ value, target }, at) => {
    const other = b.fits()[at]?.target;
    if (other && queries.same(target, other).is === "yes") return "alike";
    const areApart = other && [queries.fit(target, other), queries.fit(other, target)].every(({ is }) => is === "no");
    return areApart && isBuiltin(value, "null") ? "tied" : "decided";
  });
  return places.includes("tied") && !places.includes("decided");
}

export function ambiguousNull(context: Context, use: Use): Proposal | undefined {
  const { base, head, graph } = context;
  const { file, reference, before } = use;
  const passesNull = reference.call?.arguments.some(({ value }) => value.kind === "external" && value.name === "null");
  if (!passesNull || !before || !file.language.traits.overloads || !graph.namesIn(file).has(reference.name))
    return undefined;
  const [a, b, ...others] = chosenBy(head, use);
  if (!a || !b || others.length > 0 || chosenBy(base, before).length !== 1) return undefined;
  const change = changeTo(context, [a.symbol, b.symbol], ["added"]);
  const isPlain = (each: Application) => !each.isVariadic && fitOfApplication(each).is === "yes";
  if (!change || ![a, b].every(isPlain) || !areTied(head, use, a, b)) return undefined;
  return {
    path: file.path,
    span: reference,
    message: `this call of \`${reference.name}\` passes a null that suits the new overload as well as the old`,
    help: "cast the null to the type that is meant",
    cause: change.cause,
    weight: 0.9,
  };
}
