import { binds } from "../graph/binding.js";
import { wordsOf } from "../model/text.js";
import { defineCodeRule } from "./rule.js";
import { examinedCalls } from "./support/calls.js";
import { unproven } from "./support/causes.js";

export const shiftedArgument = defineCodeRule({
  id: "shifted-argument",
  summary: "A call still binds, but an argument now goes to another parameter than it did.",
  limits: "It needs the old parameter to live on under its name, or to be removed from before the others.",
  *check(context) {
    for (const { use, call, after, before, isUntouched, cause, doubt } of examinedCalls(context)) {
      const [was] = before;
      const [now] = after;
      const fitting = after.filter(({ binding }) => binds(binding));
      if (!isUntouched || !was || before.length > 1 || fitting.length !== 1) continue;
      if (context.patch.successorOf(was.entity) !== now.entity && use.meaning.kind === "declared") continue;
      const oldArguments = use.before?.reference.call?.arguments ?? [];
      const has = ({ parameters }: typeof now, name: string) =>
        name !== "" && name !== "_" && parameters.some((each) => each.name === name);
      for (const [index, argument] of call.arguments.entries()) {
        const old = oldArguments[index];
        const [from, to] = [old && was.binding.bound.get(old), now.binding.bound.get(argument)];
        if (!from || !to || from.name === to.name || argument.name !== undefined || to.passing === "rest") continue;
        const isDisplaced = has(now, from.name);
        if (!isDisplaced && !(has(was, to.name) && now.parameters.length < was.parameters.length)) continue;
        const text = use.unit.lines.slice(argument);
        // An argument that is named after its new parameter shows that only the declaration was wrong.
        if (wordsOf(text).join(" ").endsWith(wordsOf(to.name).join(" "))) continue;
        const typesOf = ({ parameters }: typeof now) => parameters.map(({ typeText }) => typeText).join();
        const mayBeRenamed = typesOf(was) === typesOf(now) && !was.parameters.every(({ name }) => has(now, name));
        yield {
          path: use.unit.path,
          span: argument,
          message: `this argument of \`${use.reference.name}\` went to \`${from.name}\` and now goes to \`${to.name}\``,
          help: isDisplaced ? "put the arguments in the new order" : `remove the argument for \`${from.name}\``,
          cause,
          doubt: doubt ?? unproven(mayBeRenamed ? "the parameters may only have been renamed" : undefined),
          weight: 0.9,
        };
        break;
      }
    }
  },
});
