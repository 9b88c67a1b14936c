import type { Type } from "../../semantics/names/binding.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { type Context, defineRule } from "../rule.js";
import { contrastsIn, placeOf } from "./contrasts.js";

export const mismatchedOperand = defineRule({
  id: "mismatched-operand",
  summary: "A value whose type changed no longer suits its operator, condition, loop, call or unpacking.",
  limits: "It is confirmed only where the operands' types are known and the code would not build, or would raise.",
  mend: "Take what is needed out of the new type, or change the operation.",
  example: `
@@ task.go
 package shop
-type Task struct{ Done bool }
+type Task struct{ Done int }
@@ list.go
 package shop
 func open(task Task) bool { return !task.Done }`,
  *check(context) {
    for (const contrast of contrastsIn(context)) {
      const { file, demand, after, differs } = contrast;
      const changed = after.types[differs.indexOf(true)];
      if (demand.kind !== "operation" && demand.kind !== "call") continue;
      const isAllowedBelow = demand.kind === "operation" && subclassMayAllow(context, file, after.types[0]);
      if (isAllowedBelow && context.graph.twinsOf(file)?.isWritten(contrast.span.start) !== false) continue;
      const now = changed
        ? `an operand is now ${context.head.types.in(file).show(changed)}`
        : `no operator is seen to serve this, since the patch ${contrast.change.cause.summary}`;
      yield {
        ...placeOf(isAllowedBelow ? { ...contrast, doubt: contrast.doubt ?? "a subclass may allow it" } : contrast),
        message: (after.fit.is === "no" && after.fit.why) || now,
        help: "adapt this to the new type",
        isGeneral: demand.kind === "call",
      };
    }
  },
});

/** Where nothing holds a value to its declared class, it may be of one below that adds the special methods of operators. */
function subclassMayAllow({ head }: Context, { language }: SourceFile, type: Type | undefined): boolean {
  const { dynamic, protocolMembers } = language.traits;
  if (!dynamic || type?.kind !== "named" || type.symbol.isStandard) return false;
  const { symbol } = type;
  const isSpecial = ({ kind, name }: CodeSymbol) =>
    kind === "method" && protocolMembers?.test(name) && !symbol.members.some((own) => own.name === name);
  const addsOperators = (other: CodeSymbol) =>
    other.declaration.supertypes?.length &&
    head.hierarchy.isSubtype(other, symbol) &&
    (other.members.some(isSpecial) || !head.hierarchy.ancestry(other).isComplete) &&
    other !== symbol;
  const files = head.filesMentioning(sourcesMentioning(head, language, symbol.name), symbol.name);
  return files.some(({ symbols }) => symbols.some(addsOperators));
}
