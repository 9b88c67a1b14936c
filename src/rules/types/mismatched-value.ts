import { defineRule } from "../rule.js";
import { contrastsIn, functionPassedBy, meetsNewParameter, placeOf } from "./contrasts.js";

export const mismatchedValue = defineRule({
  id: "mismatched-value",
  summary: "A value is assigned, returned or passed as a type that it had before the patch and no longer has.",
  limits: "It is confirmed only where the types of both sides are known and the language enforces them.",
  mend: "Convert the value, or change the type that receives it.",
  example: `
@@ user.go
 package shop
 type Key struct{ Text string }
-type User struct{ ID string }
+type User struct{ ID Key }
@@ guest.go
 package shop
 var guest = User{ID: "guest"}`,
  *check(context) {
    for (const contrast of contrastsIn(context)) {
      const { file, demand, span, after, change } = contrast;
      const [value, target] = after.types;
      if ((demand.kind !== "flow" && demand.kind !== "argument") || !value || !target || meetsNewParameter(contrast))
        continue;
      // A function that is handed over by name has to follow the function type that receives it.
      const isInterface = target.kind === "named" && target.symbol.kind === "interface";
      const isData = target.kind === "builtin" && target.name !== "function" && target.name !== "pointer";
      const callback = isInterface || isData ? undefined : functionPassedBy(after);
      if (callback && callback !== change.after) {
        yield {
          ...placeOf(contrast),
          path: callback.path,
          span: callback.declaration,
          message: `\`${callback.name}\` no longer has the function type that ${file.path}:${file.lines.lineAt(span.start)} needs`,
          help: "give it the new signature",
        };
        continue;
      }
      const types = context.head.types.in(file);
      const why = after.fit.is === "no" && after.fit.why;
      const [has, wants] = [types.show(value), types.show(target)];
      const told = why || (has !== wants && `${has} ${after.fit.is === "no" ? "is not" : "may not be"} ${wants}`);
      const detail = target.kind !== "unknown" && told ? `: ${told}` : "";
      yield {
        ...placeOf(contrast),
        message: `this value ${contrast.isUnfed ? "does not have" : "no longer has"} the type that is expected here${value.kind === "unknown" ? "" : detail}`,
        help: "convert the value, or change the type that receives it",
      };
    }
  },
});
