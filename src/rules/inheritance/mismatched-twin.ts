import { displayName, fateOf } from "../../changes/symbols.js";
import { hasFlag } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import { defineRule } from "../rule.js";
import { buildTwinsLeftBehind } from "./build-twins.js";
import { partsLeftBehind } from "./parts.js";

const isConditional = (symbol: CodeSymbol | undefined): boolean =>
  symbol !== undefined && (hasFlag(symbol.declaration, "conditional") || isConditional(symbol.owner));

/** What a user of a declaration depends on. */
const outlineOf = ({ name, declaration: { parameters, typeText } }: CodeSymbol) =>
  JSON.stringify([name, typeText, parameters?.map((parameter) => parameter.typeText)]);

/** The methods that two traits ask of one type are no twins. */
const areTwins = (a: CodeSymbol, b: CodeSymbol) =>
  a !== b && a.qualifiedName === b.qualifiedName && isConditional(b) && !hasFlag(b.declaration, "override");

export const mismatchedTwin = defineRule({
  id: "mismatched-twin",
  summary: "One of several declarations that make one thing was renamed or retyped, and another was not.",
  details: [
    "They are the `#[cfg]` items of one name and signature in one file, a getter and its setter, an implementation and its overload signatures, or a template and its specialisations.",
    "",
    "So are Go's files and Rust's modules for each system, the branches of an `#if`, and Python's `def` in each branch, where code for all of them uses the name. Of those, a rename and a new number of parameters are followed.",
  ],
  limits: "It is confirmed only where a compiler refuses what is left.",
  mend: "Make the same edit in the twin.",
  example: `
@@ src/lib.rs
 #[cfg(unix)]
-pub fn line_end() -> &'static str { "\\n" }
+pub fn newline() -> &'static str { "\\n" }
 #[cfg(windows)]
 pub fn line_end() -> &'static str { "\\r\\n" }`,
  *check(context) {
    const { patch } = context;
    for (const change of patch.symbols) {
      yield* [...partsLeftBehind(context, change), ...buildTwinsLeftBehind(context, change)];
      const { kind, before, after, cause } = change;
      if (!before || !after || before.kind === "import" || outlineOf(before) === outlineOf(after)) continue;
      if (!isConditional(before) || !isConditional(after) || before.file.language.traits.preprocessor) continue;
      const isAsBefore = (twin: CodeSymbol) => outlineOf(twin) === outlineOf(before);
      const twins = before.file.named(before.name).filter((other) => areTwins(before, other) && isAsBefore(other));
      for (const twin of twins.flatMap((old) => patch.successorOf(old) ?? []).filter(isAsBefore)) {
        yield {
          path: twin.path,
          span: twin.declaration,
          message: `the twin of \`${displayName(twin)}\` for another build ${kind === "renamed" ? `was ${fateOf(change)}` : "has a new signature"}`,
          help: `make the edit of ${after.path}:${after.line} here too`,
          cause,
          doubt: unproven("the two builds may be meant to differ"),
          weight: 0.8,
        };
      }
    }
  },
});
