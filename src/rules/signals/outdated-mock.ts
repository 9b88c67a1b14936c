import { unique } from "../../base/collections.js";
import type { SymbolChange } from "../../changes/patch.js";
import { displayName } from "../../changes/symbols.js";
import { type Argument, type Call, isCallable, UNKNOWN } from "../../model/facts.js";
import { isUndecided, symbolsOf } from "../../semantics/names/binding.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { fitsSignature, matchArguments } from "../../semantics/types/arguments.js";
import { unreachable } from "../causes.js";
import { type Context, defineRule, type Proposal } from "../rule.js";
import { PATCHING_WORDS, patchingsOf } from "./python-mocks.js";

type Arguments = Pick<Call, "arguments">;

export const outdatedMock = defineRule({
  id: "outdated-mock",
  summary: "A function's parameters changed, and a Python test still mocks it with the old ones.",
  details: [
    "It reads `patch`, `patch.object` and `monkeypatch.setattr`. A stand-in must take the calls that it took before, and an assertion such as `assert_called_with` must still have the form of one of them.",
  ],
  limits: "Which calls a test reaches is not known, so it is never more than suspected.",
  mend: "Give the stand-in, or the assertion, the new arguments.",
  example: `
@@ mail.py
-def send(to): ...
+def send(to, subject): ...
@@ test_mail.py
 import mail
 def test_quiet(monkeypatch):
     monkeypatch.setattr(mail, "send", lambda to: None)`,
  check: (context) => context.patch.symbols.flatMap((change) => [...mocksBehind(context, change)]),
});

function* mocksBehind(context: Context, { kind, before, after, cause }: SymbolChange): Iterable<Proposal> {
  if (kind !== "signature" || !before || !after?.file.language.traits.keywordArguments) return;
  if (!isCallable(after.declaration)) return;
  const { head, patch, graph, budget } = context;
  const holders = sourcesMentioning(head, after.file.language, after.name);
  const paths = unique(PATCHING_WORDS.flatMap((word) => head.tree.searchIn(holders, word)));
  const calls = graph.usesOf(after.name).flatMap(({ reference: { call }, binding, before: twin }) => {
    const isOfIt = symbolsOf(binding).includes(after) || (after.isMember && isUndecided(binding));
    return call && isOfIt ? { now: call, was: twin?.reference.call } : [];
  });
  const name = displayName(after);
  const common = { cause, doubt: unreachable("the test may never reach such a call"), weight: 0.8 };
  for (const file of budget.filesHolding(after.name, paths, after.path).flatMap((path) => head.file(path) ?? [])) {
    const { path } = file;
    for (const { standIn, assertions } of patchingsOf(head, file, after)) {
      const takes = (call: Arguments | undefined) =>
        call !== undefined && fitsSignature(matchArguments(call, standIn?.parameters ?? []));
      // With no call in sight, the least that any call gives stands for them.
      const seen = calls.length > 0 ? calls : [{ now: leastCall(after), was: leastCall(before) }];
      if (standIn && seen.some(({ was, now }) => takes(was) && !takes(now))) {
        const message = `this stands in for \`${name}\`, and does not take its new arguments`;
        yield { ...common, path, span: standIn.argument, message, help: `give it the parameters of \`${name}\`` };
      }
      for (const span of assertions.filter(({ start }) => !patch.wrote(path, file.lines.lineAt(start)))) {
        const mayBeMet = ({ now }: { now: Call }) =>
          formOf(now) === formOf(span) || now.arguments.some((each) => each.spread);
        if (!calls.some(({ was }) => was && formOf(was) === formOf(span)) || calls.some(mayBeMet)) continue;
        const message = `nothing calls \`${name}\` with these arguments any more`;
        yield { ...common, path, span, message, help: "assert the arguments that it is given now" };
      }
    }
  }
}

const formOf = (call: Arguments): string => `${call.arguments.map(({ name, spread }) => name ?? spread).sort()}`;

function leastCall({ declaration: { parameters = [] } }: CodeSymbol): Arguments {
  const required = parameters.filter(({ optional, passing }) => !optional && !passing?.endsWith("rest"));
  return {
    arguments: required.map(
      ({ name, passing, start, end }): Argument => ({
        start,
        end,
        name: passing === "keyword" ? name : undefined,
        value: UNKNOWN,
      }),
    ),
  };
}
