/** An option that no signature lists, and that a function now reads under another key. */

import { escapeRegExp, mentions, type Span } from "../../base/text.js";
import { displayName } from "../../changes/symbols.js";
import { isCallable, type Parameter } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

/** `options.size`, `options["size"]` and `options.get("size")`. */
function keysReadBy({ text }: CodeSymbol, { name }: Parameter): string[] {
  const read = String.raw`(?<![\w$.])${escapeRegExp(name)}(?:(?:\[|\.(?:get|pop)\()["'](\w+)["']|\??\.([\w$]+)\b(?!\())`;
  return [...text.matchAll(new RegExp(read, "g"))].flatMap(([, quoted, bare]) => quoted ?? bare ?? []);
}

export function* unreadOptions(context: Context): Iterable<Proposal> {
  const { head, patch, budget } = context;
  for (const { kind, before, after, cause } of patch.symbols) {
    if (kind !== "edited" || !before || !after?.file.language.traits.dynamic || !isCallable(after.declaration))
      continue;
    for (const [position, parameter] of after.declaration.parameters?.entries() ?? []) {
      const isBag = after.file.language.traits.keywordArguments ? parameter.passing === "keyword-rest" : true;
      const [olds, news] = isBag ? [keysReadBy(before, parameter), keysReadBy(after, parameter)] : [[], []];
      const heir = news.find((key) => !olds.includes(key));
      for (const key of new Set(heir ? olds.filter((each) => !mentions(after.text, each)) : [])) {
        const paths = head.tree.searchIn(
          sourcesMentioning(head, after.file.language, key),
          displayName(after).replace(/.*\./, ""),
        );
        for (const file of budget.filesHolding(key, paths, after.path).flatMap((path) => head.file(path) ?? []))
          for (const span of placesThatGive(context, file, key, after, position))
            yield {
              path: file.path,
              span,
              message: `\`${displayName(after)}\` no longer reads \`${key}\`, and now reads \`${heir}\``,
              help: "give the option its new name, or remove it",
              cause,
              doubt: unproven("the options may be handed on to something that reads it"),
              weight: 0.8,
            };
      }
    }
  }
}

/** A keyword of a call, or a key of the literal or the element that is its argument. */
function placesThatGive(
  { head }: Context,
  file: SourceFile,
  key: string,
  callee: CodeSymbol,
  position: number,
): Span[] {
  const { references } = file.facts;
  const isOfCallee = (reference: (typeof references)[number] | undefined) =>
    reference !== undefined &&
    symbolsOf(head.resolve(file, reference)).some((each) => each === callee || each.members.includes(callee));
  const keywords = references.flatMap((reference) => {
    const argument = reference.call?.arguments.find(({ name }) => name === key);
    return argument && isOfCallee(reference) ? { start: argument.start, end: argument.start + key.length } : [];
  });
  const keys = file.referencesTo(key).filter(({ usage, receiver }) => {
    const of = usage === "key" && receiver?.kind === "parameter" && receiver.position === position && receiver.of;
    return of && of.kind === "reference" && isOfCallee(references[of.index]);
  });
  return [...keywords, ...keys];
}
