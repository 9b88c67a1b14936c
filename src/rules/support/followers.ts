import { displayName } from "../../changes/symbols.js";
import { bind, binds } from "../../graph/binding.js";
import { entitiesOf } from "../../graph/meaning.js";
import type { Entity } from "../../graph/unit.js";
import type { CodeContext, Proposal } from "../rule.js";

/**
 * The calls that work only because an implementation was left behind. They break when it is brought in line with
 * `model`, so they belong to the same cascade.
 */
export function* callsThatFollow(
  { uses }: CodeContext,
  stale: Entity,
  model: Entity,
  { cause }: Proposal,
): Iterable<Proposal> {
  const { parameters = [], results } = model.declaration;
  for (const { unit, reference, meaning, isWritten } of uses.namesakes.usesOf(stale.name)) {
    const { call } = reference;
    const isThroughType = meaning.kind === "declared" && meaning.receiver?.kind === "declared";
    if (!call || isWritten || isThroughType || !entitiesOf(meaning).includes(stale)) continue;
    if (!binds(bind(call, stale.declaration.parameters ?? []))) continue;
    const takesOtherResults = call.results !== undefined && results !== undefined && call.results !== results;
    if (stale.name === model.name && binds(bind(call, parameters)) && !takesOtherResults) continue;
    yield {
      path: unit.path,
      span: reference,
      message: `this call will break once \`${displayName(stale)}\` matches \`${displayName(model)}\``,
      help: `update it together with ${stale.path}:${stale.line}`,
      cause,
      doubt: { gate: "contract", reason: "it still fits the method as that stands" },
      weight: 0.75,
    };
  }
}
