import { contains } from "../../base/text.js";
import type { Contrast } from "../../graph/contrasts.js";
import { defineRule } from "../rule.js";
import { contrastsIn, placeOf } from "./contrasts.js";
import { matchesOverOpenTypes, shortenedMatches } from "./shortened-matches.js";

export const unhandledVariant = defineRule({
  id: "unhandled-variant",
  summary: "A match or switch listed every variant of a type, and does not handle a new one.",
  details: [
    "Where the compiler insists, it also finds a match that lost a case or its default, and one in another crate than an enum that became `#[non_exhaustive]`.",
  ],
  limits:
    "One with a default is left alone. Where the compiler does not insist, it is suspected, unless the function names the variant elsewhere.",
  mend: "Handle the new variant.",
  example: `
@@ size.go
 package shop
 type Size int
 const (
     Small Size = iota
     Large
+    Huge
 )
@@ price.go
 package shop
 func price(size Size) int {
     switch size {
     case Small: return 1
     case Large: return 2
     }
     return 0
 }`,
  *check(context) {
    yield* [...shortenedMatches(context), ...matchesOverOpenTypes(context)];
    for (const contrast of contrastsIn(context)) {
      const {
        demand,
        after: { fit },
      } = contrast;
      if (demand.kind !== "match" || fit.is !== "no" || (contrast.doubt && isHandledNearby(contrast))) continue;
      yield { ...placeOf(contrast), message: `this does not handle ${fit.why}`, help: `add a case for ${fit.why}` };
    }
  },
});

/** Whether the function around a switch names the new variant elsewhere, as in an `if` before it. */
function isHandledNearby({ file, span, change: { after } }: Contrast): boolean {
  const around = file.enclosing(span.start)?.declaration.extent;
  return !!around && file.referencesTo(after?.name ?? "").some(({ start }) => contains(around, start));
}
