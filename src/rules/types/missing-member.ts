import type { Reference } from "../../model/facts.js";
import { subtypeSupplies } from "../names/counter-explanations.js";
import { foreignTraitsIn } from "../names/late-members.js";
import { defineRule } from "../rule.js";
import { contrastsIn, placeOf } from "./contrasts.js";

export const missingMember = defineRule({
  id: "missing-member",
  summary: "A value's type changed, and the new type lacks a member that is used on it.",
  limits: "It is confirmed only where every member of the new type is known.",
  mend: "Unwrap the value first, or use what the new type offers.",
  example: `
@@ users.go
 package shop
 type User struct{ Name string }
-func Find() User { return User{} }
+func Find() []User { return nil }
@@ cart.go
 package shop
 func owner() string {
     found := Find()
     return found.Name
 }`,
  *check(context) {
    for (const contrast of contrastsIn(context)) {
      const { file, demand, after } = contrast;
      const [receiver] = after.types;
      if (demand.kind !== "member" || !receiver) continue;
      const isSupplied = subtypeSupplies(context, { file, reference: demand.reference }, { receiver });
      if (isSupplied && !contrast.differs[0]) continue;
      const isNew = ({ name }: Reference) => !context.graph.twinsOf(file)?.before.referencesTo(name).length;
      const trait = demand.reference.call && foreignTraitsIn(context.head, file).find(isNew);
      if (trait) {
        const reason = `\`${demand.reference.name}\` is left to the dependency's \`${trait.name}\`, which the patch imports`;
        context.unchecked({ path: file.path, line: file.lines.lineAt(demand.reference.start), reason });
        continue;
      }
      const shown = context.head.types.in(file).show(receiver);
      yield {
        ...placeOf(isSupplied ? { ...contrast, doubt: contrast.doubt ?? "a subtype has it" } : contrast),
        message: (after.fit.is === "no" && after.fit.why) || `\`${demand.reference.name}\` is now used on ${shown}`,
        help: "unwrap the value, or use what its new type offers",
      };
    }
  },
});
