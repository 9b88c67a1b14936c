import type { Fault } from "../../languages/checker.js";
import { unproven } from "../causes.js";
import { type Context, type Proposal, proposalsOf, type Rule } from "../rule.js";
import { withSecondOpinion } from "./second-opinion.js";

/** The rule under which each kind of a checker's errors is reported. */
const RULE_IDS: Record<Fault, string> = {
  name: "stale-reference",
  argument: "argument-type",
  "too-few-arguments": "missing-argument",
  "too-many-arguments": "extra-argument",
  value: "mismatched-value",
  operand: "mismatched-operand",
  member: "missing-member",
  field: "missing-field",
  access: "inaccessible-member",
  override: "mismatched-override",
  implementation: "missing-implementation",
  variant: "unhandled-variant",
};

function rejectionsFor(id: string, context: Context): Proposal[] {
  const rejections = context.graph.rejections.filter(({ fault }) => RULE_IDS[fault] === id);
  for (const { path, start, message, gap } of rejections.filter(({ gap }) => gap)) {
    const reason = `${gap}, so it is not known what to make of this type error: ${message}`;
    context.unchecked({ path, line: context.head.tree.lines(path)?.lineAt(start), reason });
  }
  return rejections
    .filter(({ gap }) => !gap)
    .map(({ path, start, end, message, change, doubt }) => ({
      path,
      span: { start, end },
      message,
      help:
        change.before || change.after
          ? `make this agree with \`${change.after?.name ?? change.cause.name}\` as it is now`
          : "finish the change that this line expects, or correct it",
      cause: change.cause,
      doubt: unproven(doubt),
      weight: doubt ? 0.6 : 0.9,
      isGeneral: true,
    }));
}

/** A rule that also reports what a language's own checker finds of its kind, and asks it about its own findings. */
export const withRejections = (rule: Rule): Rule => ({
  ...rule,
  async *check(context) {
    yield* await withSecondOpinion(context, await proposalsOf(rule, context));
    yield* rejectionsFor(rule.id, context);
  },
});
