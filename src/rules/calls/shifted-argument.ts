import { contains, escapeRegExp, mentions, wordsOf } from "../../base/text.js";
import { roleOf } from "../../config/roles.js";
import type { Use } from "../../graph/schema.js";
import type { Parameter } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { fitsSignature } from "../../semantics/types/arguments.js";
import { unproven } from "../causes.js";
import { defineRule } from "../rule.js";
import { examinedCalls } from "./calls.js";
import { shiftedFields } from "./shifted-fields.js";

/** Whether a function takes the first of its rest arguments apart. A new parameter may then be a name for that one. */
function picksFirstOf({ file, declaration }: CodeSymbol, { name }: Parameter): boolean {
  const rest = escapeRegExp(name);
  const picks = new RegExp(String.raw`(?<![\w.])${rest}(\[0\]|\.shift\(|\.pop\(0)|(,\s*[*.]+\w+|\])\s*=\s*${rest}\b`);
  return picks.test(file.lines.slice(declaration.extent));
}

/** Whether a body treats a parameter as the first of the rest, as in `fields = field, *fields`. */
function joinsAgain({ file, declaration }: CodeSymbol, first: Parameter, rest: Parameter): boolean {
  const body = file.lines.slice({ start: declaration.parameters?.at(-1)?.end ?? 0, end: declaration.extent.end });
  const list = String.raw`${escapeRegExp(first.name)},\s*(\*|\.{3})${escapeRegExp(rest.name)}\b`;
  return new RegExp(String.raw`(=|\b(in|of|return))\s*[[(]?${list}`).test(body);
}

/** Whether a function takes one parameter in place of another, as in `cache or app_data` or `labelOrPredicate`. */
function takesEither({ text }: CodeSymbol, ...both: [Parameter, Parameter]): boolean {
  const [old = "", fresh = ""] = both.map(({ name }) => wordsOf(name).join(" "));
  if (fresh.includes(" or ") && fresh.split(" or ").includes(old)) return true;
  // The old name lives on as a deprecated keyword for the new one.
  if (new RegExp(String.raw`(?<![\w.])${escapeRegExp(both[1].name)} = ${escapeRegExp(both[0].name)}$`, "m").test(text))
    return true;
  const either = `(${both.map(({ name }) => escapeRegExp(name)).join("|")})`;
  return new RegExp(String.raw`(?<![\w.]|\bif |\bnot |\bif \(|!)${either} (or|\?\?|\|\|) ${either}\b`).test(text);
}

/** Whether a body tests the type of what a parameter got, and hands it on to the one that used to get it. */
function handsOn({ text }: CodeSymbol, from: Parameter, to: Parameter): boolean {
  const [old, fresh] = [from, to].map(({ name }) => escapeRegExp(name));
  return new RegExp(String.raw`\b(typeof |isinstance\(|callable\()${fresh}\b[^]*\b${old} = ${fresh}\b`).test(text);
}

/** Whether a parameter became a key of a pattern, where no type says so. */
const isGathered = ({ file }: CodeSymbol, from: Parameter, to: Parameter): boolean =>
  file.language.traits.dynamic && to.name.startsWith("{") && mentions(file.lines.slice(to), from.name);

const isNamedAfter = (argument: string | undefined, { name }: Parameter): boolean =>
  wordsOf(argument ?? "")
    .join(" ")
    .endsWith(wordsOf(name).join(" "));

/** A test that waits for an error may pass anything. */
const whyMeantToFail = ({ file, reference }: Use): string | undefined =>
  roleOf(file.path, true) === "test" &&
  file.facts.handlers?.some((each) => each.caughtAt && contains(each, reference.start))
    ? "the call may be meant to fail"
    : undefined;

export const shiftedArgument = defineRule({
  id: "shifted-argument",
  summary:
    "A call still binds, but an argument now goes to another parameter than it did. So may a value in a list of a struct's fields.",
  limits: "It needs the old parameter to live on under its name, or to be removed from before the others.",
  mend: "Put the arguments in the new order, or pass them by name.",
  example: `
@@ tax.py
-def gross(net, rate):
+def gross(rate, net):
     return net * rate
@@ cart.py
 from tax import gross
 def due(net, rate):
     return gross(net, rate)`,
  *check(context) {
    yield* shiftedFields(context);
    for (const { use, call, after, before, isUntouched, cause, doubt } of examinedCalls(context)) {
      const [was] = before;
      const [now] = after;
      const takesFewer = use.file.language.traits.ignoresArguments?.(use.file.path, "missing");
      const fitting = after.filter(({ match }) => fitsSignature(takesFewer ? { ...match, missing: [] } : match));
      if (!isUntouched || !was || before.length > 1 || fitting.length !== 1) continue;
      if (context.patch.successorOf(was.symbol) !== now.symbol && use.binding.kind === "declared") continue;
      const oldArguments = use.before?.reference.call?.arguments ?? [];
      const has = ({ parameters }: typeof now, name: string) =>
        name !== "" && name !== "_" && parameters.some((each) => each.name === name);
      for (const [index, argument] of call.arguments.entries()) {
        const old = oldArguments[index];
        const [from, to] = [old && was.match.bound.get(old), now.match.bound.get(argument)];
        if (!from || !to || from.name === to.name || argument.name !== undefined || to.passing === "rest") continue;
        if (from.passing === "rest" && picksFirstOf(was.symbol, from) && !picksFirstOf(now.symbol, from)) continue;
        const namesItsFirst = to.headsPack || now.symbol.kind === "macro";
        if (from.passing === "rest" && (namesItsFirst || joinsAgain(now.symbol, to, from))) continue;
        if (isGathered(now.symbol, from, to) && !use.file.lines.slice(argument).startsWith("{")) {
          const message = `\`${use.reference.name}\` now takes \`${from.name}\` as a key of an object`;
          const mayHaveIt = unproven("the argument may be such an object");
          yield {
            path: use.file.path,
            span: argument,
            message,
            help: "pass an object",
            cause,
            doubt: doubt ?? mayHaveIt,
            isGeneral: true,
          };
          break;
        }
        const isDisplaced = has(now, from.name);
        if (isDisplaced && (takesEither(now.symbol, from, to) || handsOn(now.symbol, from, to))) continue;
        if (!isDisplaced && !(has(was, to.name) && now.parameters.length < was.parameters.length)) continue;
        const heir = call.arguments.find((each) => now.match.bound.get(each)?.name === from.name);
        const [text = "", heirText] = [argument, heir].map((each) => each && use.file.lines.slice(each));
        // The old parameter gets the same value as before, or an argument's name shows that only the declaration was wrong.
        const isSwapped =
          heir && was.match.bound.get(oldArguments[call.arguments.indexOf(heir)] ?? heir)?.name === to.name;
        if (text === heirText || isNamedAfter(text, to) || (isSwapped && isNamedAfter(heirText, from))) continue;
        const typesOf = ({ parameters }: typeof now) => parameters.map(({ typeText }) => typeText).join();
        const mayBeRenamed = typesOf(was) === typesOf(now) && !was.parameters.every(({ name }) => has(now, name));
        yield {
          path: use.file.path,
          span: argument,
          message: `this argument of \`${use.reference.name}\` went to \`${from.name}\` and now goes to \`${to.name}\``,
          help: isDisplaced ? "put the arguments in the new order" : `remove the argument for \`${from.name}\``,
          cause,
          doubt: doubt ?? unproven(mayBeRenamed ? "the parameters may only have been renamed" : whyMeantToFail(use)),
          weight: 0.9,
        };
        break;
      }
    }
  },
});
