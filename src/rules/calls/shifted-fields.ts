/** A literal that gives a type's fields by position still builds when they change places, and then fills the wrong ones. */

import { fieldsOf, firstShifted } from "../../changes/differences.js";
import type { Construction } from "../../model/facts.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

const ALL_ZERO = /\{([\s,{}]|0|NULL|nullptr|nil|false|"")*\}$/;

export function* shiftedFields({ base, head, patch, graph }: Context): Iterable<Proposal> {
  const shifts = new Map(
    patch.symbols.flatMap(({ before, after, cause }) => {
      const at = before && after ? firstShifted(patch, before, after) : -1;
      return at < 0 ? [] : [[after, { before, at, cause }] as const];
    }),
  );
  for (const file of shifts.size > 0 ? graph.files : []) {
    const twins = graph.twinsOf(file);
    for (const literal of twins ? file.facts.constructions.filter(({ positional }) => positional) : []) {
      const type = typeOf(head, file, literal);
      const shift = shifts.get(type);
      const old = shift && twins?.among(twins.before.facts.constructions, file.facts.constructions, literal);
      if (!type || !shift?.before || !twins || !old || !twins.haveSameText(old, literal)) continue;
      const [was, is] = [shift.before, type].map((each) => fieldsOf(each)[shift.at]?.name);
      const isReached = shift.at < (literal.positional ?? 0) && typeOf(base, twins.before, old) === shift.before;
      if (!isReached || !is || ALL_ZERO.test(file.lines.slice(literal))) continue;
      yield {
        path: file.path,
        span: literal,
        message: `value ${shift.at + 1} went to \`${was}\`, and now goes to \`${is}\``,
        help: "put the values in the new order, or name their fields",
        cause: shift.cause,
        doubt: unproven("the value may suit both fields"),
        isGeneral: true,
        weight: 0.8,
      };
    }
  }
}

function typeOf({ types }: Resolver, file: SourceFile, { scope, of }: Construction): CodeSymbol | undefined {
  const type = types.of(file, scope, of);
  return type.kind === "named" ? type.symbol : undefined;
}
