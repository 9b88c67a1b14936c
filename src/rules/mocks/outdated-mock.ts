import type { SymbolChange } from "../../changes/patch.js";
import { displayName, fateOf } from "../../changes/symbols.js";
import { carriedOver } from "../../graph/carried-types.js";
import { retypingsOf } from "../../graph/retypings.js";
import { isCallable } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { unreachable } from "../causes.js";
import { type Context, defineRule } from "../rule.js";
import { bypassedPatches } from "./bypassed-patches.js";
import { type Misfit, misfitsOfCalls } from "./changed-calls.js";
import { type Patching, patchingsOf } from "./patchings.js";
import { fakesOf } from "./stand-ins.js";

export const outdatedMock = defineRule({
  id: "outdated-mock",
  summary: "A test still mocks a function as it was.",
  details: [
    "| Mock | Is behind if it |",
    "|---|---|",
    "| A function given to Python's `patch`, `patch.object` or `monkeypatch.setattr` | does not take a call that it took, or must now be `async` |",
    "| Their `return_value` | no longer has the type of the result |",
    "| The patch itself | replaces the name in a module where the code no longer looks it up |",
    "| A class such as `FakeStore` that extends nothing | keeps the old name or parameters of a method of `Store` |",
    "| `assert_called_with` and its kin, and `toHaveBeenCalledWith` | has the form of no call any more |",
  ],
  limits: "Which calls a test reaches is not known, so it is never more than suspected.",
  mend: "Make the mock, or the assertion, like the function as it is now.",
  example: `
@@ mail.py
-def send(to): ...
+def send(to, subject): ...
@@ test_mail.py
 import mail
 def test_quiet(monkeypatch):
     monkeypatch.setattr(mail, "send", lambda to: None)`,
  check(context) {
    const ofChanges = context.patch.symbols.flatMap((change) =>
      misfitsAfter(context, change).map((misfit) => ({ ...misfit, cause: change.cause })),
    );
    const doubt = unreachable("the test may never reach what changed");
    return [...ofChanges, ...bypassedPatches(context)].map((misfit) => ({ ...misfit, doubt, weight: 0.8 }));
  },
});

function misfitsAfter(context: Context, change: SymbolChange): Misfit[] {
  const { kind, before, after } = change;
  if (!before || !after || !isCallable(after.declaration)) return [];
  if (kind === "renamed") return fakesWithOldName(context, change, before, after);
  const isRetyped = kind !== "signature" && retypingsOf(context).symbols.get(after) === change;
  if (kind !== "signature" && kind !== "type" && !isRetyped) return [];
  const all = after.file.language.traits.patchesModules ? patchingsOf(context, after.name, after.file) : [];
  const patchings = all.filter(({ targets }) => targets.includes(after));
  return kind === "signature"
    ? misfitsOfCalls(context, before, after, patchings)
    : patchings.flatMap((patching) => oldResult(context, before, after, patching));
}

const fakesWithOldName = (context: Context, change: SymbolChange, before: CodeSymbol, after: CodeSymbol): Misfit[] =>
  fakesOf(context, before)
    .filter(({ owner }) => !owner?.members.some(({ name }) => name === after.name))
    .map(({ path, declaration }) => ({
      path,
      span: declaration,
      message: `this stands in for \`${displayName(before)}\`, which was ${fateOf(change)}`,
      help: `call it \`${after.name}\``,
    }));

function oldResult(
  context: Context,
  before: CodeSymbol,
  after: CodeSymbol,
  { file, scope, options }: Patching,
): Misfit[] {
  const { base, head, patch } = context;
  const span = options.find(({ name }) => name === "return_value");
  if (!span) return [];
  const [types, value] = [head.types.in(file), head.types.of(file, scope, span.value)];
  const was = head.types.settle(file, carriedOver(patch, base.types.declared(before)));
  const is = head.types.settle(file, head.types.declared(after));
  if (was.kind === "unknown" || types.fit(value, was).is === "no" || types.fit(value, is).is !== "no") return [];
  const message = `\`${displayName(after)}\` now gives ${types.show(is)}, and its mock still ${types.show(head.types.settle(file, value))}`;
  return [{ path: file.path, span, message, help: "give the mock a result of the new type" }];
}
