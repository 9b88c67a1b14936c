import { entitiesOf, type Meaning } from "../graph/meaning.js";
import { clashes, convertsNothing } from "../graph/type-fit.js";
import type { Entity } from "../graph/unit.js";
import { isCallable } from "../model/facts.js";
import { type CodeContext, defineCodeRule, type Proposal } from "./rule.js";
import { changeTo } from "./support/causes.js";
import { type AffectedFlow, affectedFlows, fitsExactly, sourcesOf } from "./support/flows.js";

export const mismatchedValue = defineCodeRule({
  id: "mismatched-value",
  summary: "A value is assigned, returned or passed as a type that it had before the patch and no longer has.",
  limits:
    "Only for languages without implicit conversions, and only where the types of both sides are known in both trees.",
  *check(context) {
    for (const unit of context.uses.units) {
      if (!convertsNothing(unit.language.traits)) continue;
      for (const flow of affectedFlows(context, unit)) {
        const proposal = examine(context, flow);
        if (proposal) yield proposal;
      }
    }
  },
});

function examine(context: CodeContext, { unit, flow, before }: AffectedFlow): Proposal | undefined {
  const { base, head } = context;
  const { traits } = unit.language;
  const value = head.evaluate(unit, flow.scope, flow.value);
  // Several results may fill several parameters, and otherwise they are a matter for `result-count`.
  if (value.kind === "unknown" || (value.kind === "outside" && value.name === "tuple")) return undefined;
  if (!clashes(head, value, head.evaluate(unit, flow.scope, flow.target), traits)) return undefined;
  const old = (side: "value" | "target") => base.evaluate(before.unit, before.flow.scope, before.flow[side]);
  if (!fitsExactly(base, old("value"), old("target"), traits)) return undefined;
  const changeOn = (side: "value" | "target") =>
    changeTo(context, sourcesOf(head, unit, flow[side]), ["type", "signature", "supertypes"]);
  const [ofValue, ofTarget] = [changeOn("value"), changeOn("target")];
  const enclosing = unit.ownerOf(flow.scope);
  const change = ofValue ?? ofTarget ?? changeTo(context, enclosing ? [enclosing] : [], ["type", "signature"]);
  if (!change) return undefined;
  // A function that is handed over by name has to follow the type that receives it.
  const callback = ofValue ? undefined : functionIn(value);
  const line = unit.lines.lineAt(flow.start);
  return {
    path: (callback ?? unit).path,
    span: callback?.declaration ?? flow,
    message: callback
      ? `\`${callback.name}\` no longer has the function type that ${unit.path}:${line} needs`
      : "this value no longer has the type that is expected here",
    help: callback ? "give it the new signature" : "convert the value, or change the type that receives it",
    cause: change.cause,
    weight: 0.85,
  };
}

const functionIn = (value: Meaning): Entity | undefined =>
  entitiesOf(value).find(({ declaration }) => isCallable(declaration));
