/** The stand-ins and assertions that suited the calls of a function until its signature changed. */

import { displayName } from "../../changes/symbols.js";
import { languageOf } from "../../languages/index.js";
import { type Argument, type Call, hasFlag, isRequired, receiverOf, UNKNOWN } from "../../model/facts.js";
import { isUndecided, symbolsOf } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { fitsSignature, matchArguments } from "../../semantics/types/arguments.js";
import type { Context, Proposal } from "../rule.js";
import { assertionsOn, type Patching, standInOf } from "./patchings.js";
import { asStandIn, fakesOf, type StandIn } from "./stand-ins.js";

export type Misfit = Pick<Proposal, "path" | "span" | "message" | "help">;

type Arguments = Pick<Call, "arguments">;

/** A call in the head, and what it was in the base. */
interface Made {
  now: Arguments;
  was?: Arguments;
}

const JEST_ASSERTIONS = ["toHaveBeenCalledWith", "toHaveBeenLastCalledWith", "toBeCalledWith"];

export function misfitsOfCalls(
  context: Context,
  before: CodeSymbol,
  after: CodeSymbol,
  patchings: Patching[],
): Misfit[] {
  const { head, patch, graph } = context;
  const calls = graph.usesOf(after.name).flatMap(({ reference: { call }, binding, before: twin }): Made[] => {
    const isOfIt = symbolsOf(binding).includes(after) || (after.isMember && isUndecided(binding));
    return call && isOfIt ? [{ now: call, was: twin?.reference.call }] : [];
  });
  const name = `\`${displayName(after)}\``;
  const standIns = [
    ...patchings.flatMap((each) => standInOf(head, each) ?? []),
    ...fakesOf(context, after).map(asStandIn),
  ];
  // With no call in sight, the least that any call gives stands for them.
  const seen = calls.length > 0 ? calls : [{ now: leastCall(after), was: leastCall(before) }];
  const turnsAsync = hasFlag(after.declaration, "async") && !hasFlag(before.declaration, "async");
  const unfit = standIns.flatMap((standIn) => {
    const mustAwait = turnsAsync && standIn.isAsync === false;
    const problem = refusesOne(standIn, seen) ? "does not take its new arguments" : mustAwait && "is not `async`";
    const { path, span } = standIn;
    return problem
      ? { path, span, message: `this stands in for ${name}, and ${problem}`, help: `make it like ${name}` }
      : [];
  });
  const assertions = [
    ...patchings.flatMap((each) => assertionsOn(head, each).map((call) => ({ file: each.file, call }))),
    ...jestAssertions(context, after),
  ];
  const unmet = assertions
    .filter(({ file, call }) => !patch.wrote(file.path, file.lines.lineAt(call.start)) && isNoLongerMet(call, calls))
    .map(({ file: { path }, call }) => ({
      path,
      span: call,
      message: `nothing calls ${name} with these arguments any more`,
      help: "assert the arguments that it is given now",
    }));
  return [...unfit, ...unmet];
}

function refusesOne({ parameters, path }: StandIn, calls: readonly Made[]): boolean {
  const takes = (call: Arguments | undefined) => call !== undefined && fitsSignature(matchArguments(call, parameters));
  return !languageOf(path)?.traits.ignoresArguments && calls.some(({ was, now }) => takes(was) && !takes(now));
}

const formOf = (call: Arguments): string => `${call.arguments.map(({ name, spread }) => name ?? spread ?? "_").sort()}`;

const isNoLongerMet = (expected: Arguments, calls: readonly Made[]): boolean =>
  calls.some(({ was }) => was && formOf(was) === formOf(expected)) &&
  !calls.some(({ now }) => formOf(now) === formOf(expected) || now.arguments.some(({ spread }) => spread));

function leastCall({ declaration: { parameters = [] } }: CodeSymbol): Arguments {
  const required = parameters.filter(isRequired);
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

/** `expect(send).toHaveBeenCalledWith(…)` */
function jestAssertions({ graph }: Context, target: CodeSymbol) {
  return graph.usesOf(target.name).flatMap(({ file, reference, binding }) => {
    if (reference.call || !symbolsOf(binding).includes(target)) return [];
    return JEST_ASSERTIONS.flatMap((name) => file.referencesTo(name)).flatMap((assertion) => {
      const { name, call } = receiverOf(file.facts, assertion) ?? {};
      const isOfIt = name === "expect" && call?.arguments[0]?.end === reference.end;
      return isOfIt && assertion.call ? { file, call: assertion.call } : [];
    });
  });
}
