import { ambiguousNull } from "../calls/ambiguous-nulls.js";
import { defineRule } from "../rule.js";
import { contrastsIn, meetsNewParameter, placeOf } from "./contrasts.js";

export const argumentType = defineRule({
  id: "argument-type",
  summary: "A parameter now has another type, and a call still passes the old one.",
  details: ["It also finds a call that passes a null, and that a new overload makes ambiguous."],
  limits:
    "It is confirmed only where the types of both sides are known and the language enforces them or the callee would raise.",
  mend: "Pass a value of the new type.",
  example: `
@@ users.go
 package shop
-func Find(key string) {}
+func Find(key int) {}
@@ cart.go
 package shop
 func owner() { Find("ada") }`,
  *check(context) {
    yield* context.graph.uses.flatMap((use) => ambiguousNull(context, use) ?? []);
    for (const contrast of contrastsIn(context).filter(meetsNewParameter)) {
      const { demand, after } = contrast;
      if (demand.kind !== "argument" || !after.parameter) continue;
      const { name } = after.parameter;
      const typeText = after.callee?.spell(after.parameter.typeText) ?? after.parameter.typeText;
      yield {
        ...placeOf(contrast),
        message: `\`${demand.reference.name}\` now takes ${typeText === undefined ? "another type" : `\`${typeText}\``} for ${name ? `\`${name}\`` : `argument ${demand.position + 1}`}`,
        help: "pass a value of the new type",
      };
    }
  },
});
