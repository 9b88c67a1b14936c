import { defineRule } from "../rule.js";
import { buildTwinsLeftBehind, twinsNeverWritten } from "./build-twins.js";
import { partsLeftBehind } from "./parts.js";

export const mismatchedTwin = defineRule({
  id: "mismatched-twin",
  summary: "One of several declarations that make one thing was renamed or retyped, and another was not.",
  details: [
    "They are the `#[cfg]` items of one name and signature in one file, a getter and its setter, an implementation and its overload signatures, or a template and its specialisations.",
    "",
    "So are Go's files, Rust's modules and React Native's `.ios` and `.android` files for each system, the branches of an `#if`, and Python's `def` in each branch, where code for all of them uses the name. A rename and a new number of parameters are followed, and in Go and Rust a new type. A Go declaration that is added for one system and used for all is suspected.",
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
    for (const change of context.patch.symbols)
      for (const find of [partsLeftBehind, buildTwinsLeftBehind, twinsNeverWritten]) yield* find(context, change);
  },
});
