import { contains } from "../../base/text.js";
import type { Use } from "../../graph/schema.js";
import { thrownIn } from "../../graph/throwers.js";
import type { Handler } from "../../model/facts.js";
import { symbolsOf, type Type } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { lineageOf } from "../../semantics/types/generics.js";
import { changeTo, unproven } from "../causes.js";
import { type Context, defineRule, type Proposal } from "../rule.js";

export const outdatedCatch = defineRule({
  id: "outdated-catch",
  summary: "A function now throws another exception, and a caller still catches the old one.",
  details: [
    "It reads Python's `except`, `raises` and `assertRaises`, and Java's `catch`. An exception that got another base class counts as another.",
  ],
  limits: "Only what the called function itself throws is known, so it is never more than suspected.",
  mend: "Catch the new exception, or make it a subclass of the old one.",
  example: `
@@ stock.py
+class SoldOut(Exception): ...
 def take(item):
-    raise KeyError(item)
+    raise SoldOut(item)
@@ cart.py
 import stock
 try:
     stock.take("tea")
 except KeyError:
     print("none left")`,
  check: (context) => context.graph.uses.flatMap((use) => missedBy(context, use)),
});

const nameOf = (type: Type): string | undefined =>
  type.kind === "named" ? type.symbol.name : type.kind === "opaque" ? type.name : undefined;

/** Each exception that a function throws, followed by its supertypes. */
function lineagesIn(resolver: Resolver, thrower: CodeSymbol): (readonly Type[])[] {
  const { file } = thrower;
  return thrownIn(thrower).map((reference) => {
    const of = { kind: "reference", index: file.facts.references.indexOf(reference) } as const;
    return lineageOf(resolver, resolver.types.of(file, reference.scope, { kind: "instance", of }));
  });
}

function missedBy(context: Context, { file, reference, binding, before }: Use): Proposal[] {
  const { base, head, patch, graph } = context;
  const handlers = (reference.call && file.facts.handlers?.filter((each) => contains(each, reference.start))) || [];
  const [[old], [callee]] = [symbolsOf(before?.binding), symbolsOf(binding)];
  if (handlers.length === 0 || !old || !callee || patch.successorOf(old) !== callee) return [];
  const [olds, news] = [lineagesIn(base, old), lineagesIn(head, callee)];
  const caughtBy = ({ scope, of }: Handler) => nameOf(head.types.of(file, scope, of));
  const isIn = (lineage: readonly Type[], name: string | undefined) => lineage.some((each) => nameOf(each) === name);
  const escapes = (lineage: readonly Type[]) =>
    lineage.every(({ kind }) => kind === "named") &&
    handlers.every((each) => caughtBy(each) !== undefined && !isIn(lineage, caughtBy(each)));
  const wasThrown = (lineage: readonly Type[]) =>
    olds.some((each) => `${each.map(nameOf)}` === `${lineage.map(nameOf)}`);
  const [thrown] = news.find((lineage) => !wasThrown(lineage) && escapes(lineage)) ?? [];
  if (thrown?.kind !== "named") return [];
  const change = changeTo(context, [thrown.symbol], ["supertypes"]) ?? patch.changesTo(callee)[0];
  return handlers.flatMap((handler) => {
    const [span, name] = [handler.caughtAt, caughtBy(handler)];
    const isLost = olds.some((each) => isIn(each, name)) && !news.some((each) => isIn(each, name));
    if (!change || !span || !isLost || graph.twinsOf(file)?.isWritten(span.start)) return [];
    return {
      path: file.path,
      span,
      message: `\`${callee.name}\` now throws \`${thrown.symbol.name}\`, which is no \`${name}\``,
      help: `catch \`${thrown.symbol.name}\``,
      cause: change.cause,
      doubt: unproven(`something else here may still throw \`${name}\``),
      isGeneral: true,
      weight: 0.8,
    };
  });
}
