import { uniqueBy } from "../../base/collections.js";
import { isDistinctive } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { displayName } from "../../changes/symbols.js";
import { roleOf } from "../../config/roles.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import { areExclusive } from "../names/c-conditions.js";
import { type Context, defineRule, type Proposal } from "../rule.js";
import { abandoned, arePartners, isPrivate, isPrototype, leftInOldScope, madeStatic } from "./partners.js";
import { bodiesInHeaders, lostBodies, secondDefinitions, secondValues } from "./second-definitions.js";
import { agreement, agreesFully, strictDisagreement } from "./shapes.js";
import { unpartnered } from "./written-partners.js";

const BREAKING: ReadonlySet<SymbolChange["kind"]> = new Set([
  "signature",
  "type",
  "renamed",
  "removed",
  "moved",
  "export-dropped",
]);

export const mismatchedDefinition = defineRule({
  id: "mismatched-definition",
  summary: "A declaration and its definition, as in a header and its source, no longer agree.",
  details: [
    "It also finds a function or type that went into a header and is still defined where it was, one that went there without `inline`, and a body that left a header and went nowhere.",
  ],
  limits: "A leftover prototype or stub that nothing needs is only suspected, as is a half that the patch added.",
  mend: "Make the same edit on the other side.",
  example: `
@@ tax.h
-int gross(int net);
+int gross(long net);
@@ tax.c
 #include "tax.h"
 int gross(int net) { return net * 2; }`,
  *check(context) {
    const { graph } = context;
    const files = graph.files.filter(({ language }) => language.traits.separateDefinitions);
    const named = files.flatMap((file) => [...graph.namesIn(file)].flatMap((name) => file.named(name)));
    // A macro may put the name of a prototype together, so that only its uses lead to it.
    const used = graph.uses.flatMap(({ binding }) => symbolsOf(binding).filter(isPrototype));
    for (const symbol of new Set([...named, ...used]))
      if (symbol.file.language.traits.separateDefinitions && !symbol.isLocal) yield* examine(context, symbol);
    for (const change of uniqueBy(context.patch.symbols, ({ after }) => after))
      for (const find of [unpartnered, secondDefinitions, secondValues, lostBodies, bodiesInHeaders])
        yield* find(context, change);
  },
});

function* examine(context: Context, own: CodeSymbol): Generator<Proposal> {
  const { patch, graph } = context;
  const { language } = own.file;
  const old = patch.predecessorOf(own);
  // A prototype that gained a body no longer needs the definition that it had.
  if (!old || old.name !== own.name || (isPrototype(old) && !isPrototype(own))) return;
  const change = graph
    .changesNamed(own.name, language)
    .find(
      ({ kind, before, after }) =>
        before &&
        BREAKING.has(kind) &&
        (kind !== "moved" || before.qualifiedName !== after?.qualifiedName) &&
        arePartners(old, before) &&
        matched(old, before, kind),
    );
  if (!change) return;
  const near = isPrivate(own) ? [own.path] : context.head.tree.search((own.isMember && own.owner?.name) || own.name);
  const partners = graph.declarationsIn(near, own.name).filter((other) => arePartners(own, other));
  if (change.kind === "signature" || change.kind === "type") {
    const proposal = disagreeing(context, own, old, change, partners);
    if (proposal) yield proposal;
  } else if (change.kind === "moved") {
    if (partners.length === 0) yield* leftInOldScope(context, own, change);
  } else if (change.kind === "export-dropped") {
    if (partners.length === 0) yield* madeStatic(context, own, change);
  } else if (!partners.some((model) => !isOverloadable(own, model) || agreement({ own, model }) >= 0))
    yield* abandoned(context, own, change);
}

/** A C function is one function whatever its parameters, even where it is declared in a C++ file. */
const isOverloadable = (...pair: CodeSymbol[]) => pair.every(({ file }) => file.language.traits.overloads);

/** Whether the two were one function in the base. A test's stub often leaves the parameters out. */
function matched(own: CodeSymbol, model: CodeSymbol, kind: SymbolChange["kind"]): boolean {
  const isStub = !own.isMember && !isPrototype(own) && roleOf(own.path, true) === "test" && isDistinctive(own.name);
  if (isStub && (kind === "renamed" || kind === "removed")) return true;
  return isOverloadable(own, model) ? agreesFully({ own, model }) : agreement({ own, model }) >= 0;
}

function disagreeing(
  context: Context,
  own: CodeSymbol,
  old: CodeSymbol,
  change: SymbolChange,
  partners: CodeSymbol[],
): Proposal | undefined {
  const { head, patch } = context;
  const model = change.after;
  if (!change.before || !model || !partners.includes(model) || areExclusive(own, model)) return undefined;
  // When both were edited, the definition takes the blame.
  if (isPrototype(own) && patch.changesTo(own).length > 0) return undefined;
  const was = { own: old, model: change.before };
  const problem = strictDisagreement(head, { own, model }, was);
  if (!problem) return undefined;
  const fitsAnother = partners.some(
    (other) =>
      other !== model &&
      (isPrototype(own) || other.path !== own.path) &&
      !strictDisagreement(head, { own, model: other }, was),
  );
  // Each build declares it in its own way, and of a definition with a heading for each, one is read.
  const isForOtherBuild = own.file
    .named(own.name)
    .some((twin) => areExclusive(own, twin) && !strictDisagreement(head, { own: twin, model }, was));
  // A free function that differs from a prototype is one more overload, so long as the prototype has a body of its own.
  const isServed = (other: CodeSymbol) =>
    other !== own && arePartners(other, model) && !strictDisagreement(head, { own: other, model }, was);
  if (isOverloadable(own, model) && own.kind === "function" && own.file.named(own.name).some(isServed))
    return undefined;
  const isVisible = own.isMember || own.path === model.path || sees(context, own, model) || sees(context, model, own);
  if (fitsAnother || isForOtherBuild || !(isVisible || isDistinctive(own.name))) return undefined;
  return {
    path: own.path,
    span: own.declaration,
    message: `\`${displayName(own)}\` no longer matches its ${isPrototype(own) ? "definition" : "declaration"}: it ${problem.detail}`,
    help: `give it the signature at ${model.path}:${model.line}`,
    cause: change.cause,
    doubt: unproven(problem.doubt ?? (isVisible ? undefined : "no file is seen to compile the two together")),
    weight: 0.9,
  };
}

const sees = ({ head }: Context, from: CodeSymbol, target: CodeSymbol) =>
  head.modules(from.file.language).ambientFiles?.(from.path, target.name).includes(target.path) === true;
