import type { SymbolChange } from "../changes/patch.js";
import type { Resolved, Use } from "../changes/uses.js";
import { entitiesOf, type Missing } from "../graph/meaning.js";
import type { Cause } from "../model/report.js";
import { type CodeContext, defineCodeRule, type Proposal } from "./rule.js";
import { causeOfLoss, changeTo, TAKES_NAME_AWAY, unreachable, viaOf } from "./support/causes.js";
import { counterExplanation, subtypeSupplies, wasOverride } from "./support/counter-explanations.js";
import { describeLoss } from "./support/lost-names.js";

const GUESSED_KINDS = new Set(["renamed", "removed"] as const);

export const staleReference = defineCodeRule({
  id: "stale-reference",
  summary: "A name that resolved before the patch no longer does.",
  limits:
    "On a receiver of unknown type it is confirmed only when the name is distinctive and nothing else has it. " +
    "Where a dynamic attribute, macro or outside supertype may now supply the name, it is suspected.",
  *check(context) {
    for (const use of context.uses.all) {
      const { before, reference } = use;
      if (reference.usage === "module" || !before || !mayBeLost(context, use) || !isSpelledOut(use)) continue;
      const held = before.meaning.kind === "declared" || before.meaning.kind === "module";
      const proposal = held ? lost(context, use, before) : (lostImport(context, use, before) ?? guessed(context, use));
      if (proposal) yield proposal;
    }
  },
});

/** It goes by the head alone, which spares resolving most uses in the base. */
function mayBeLost({ uses }: CodeContext, { unit, reference, meaning }: Use): boolean {
  if (meaning.kind === "declared") return meaning.distant === true;
  return meaning.kind === "missing" || uses.namesakes.changesNamed(reference.name, unit.language).length > 0;
}

/** `super(...)` refers to a type without naming it, so only its arguments can go stale. */
const isSpelledOut = ({ unit, reference }: Use) =>
  !reference.call || unit.lines.slice(reference).includes(reference.name);

function propose(
  context: CodeContext,
  use: Use,
  cause: Cause,
  change: SymbolChange | undefined,
  doubt: string | undefined,
): Proposal {
  const weight = doubt ? 0.7 : 0.95;
  return {
    path: use.unit.path,
    span: use.reference,
    cause,
    doubt: unreachable(doubt),
    weight,
    ...describeLoss(context, use, cause, change),
  };
}

function lost(context: CodeContext, use: Use, before: Resolved): Proposal | undefined {
  const { meaning, reference } = use;
  const olds = entitiesOf(before.meaning);
  const change = changeTo(context, olds, TAKES_NAME_AWAY);
  const isRenamedHere = change?.kind === "renamed" && change.before?.name === reference.name;
  const report = (doubt: string | undefined) => propose(context, use, causeOfLoss(context, use, before), change, doubt);
  if (meaning.kind === "declared") {
    const isOutOfSight = meaning.distant && before.meaning.kind === "declared" && !before.meaning.distant;
    if (!isOutOfSight || !change || use.isWritten) return undefined;
    return report(
      isRenamedHere
        ? undefined
        : `${meaning.entities[0]?.path} declares it, and may be included in a way that we cannot see`,
    );
  }
  if (meaning.kind !== "missing") {
    // Its import now leads outside the repository, or the name now falls through to a builtin.
    if (!isRenamedHere || use.isWritten || (meaning.kind !== "outside" && !reference.receiver)) return undefined;
    const imported = viaOf(before.meaning)[0];
    const keepsImport = imported?.unit === before.unit && context.patch.successorOf(imported) !== undefined;
    if (meaning.kind === "outside" && (keepsImport || reference.usage === "import")) return report(undefined);
    return meaning.kind === "outside" && (reference.receiver || imported)
      ? undefined
      : report("the name may now mean something else on purpose");
  }
  if (meaning.origin && !isRenamedHere && !needsItsOwnEdit(context, use, meaning.origin, change)) return undefined;
  if ((!isRenamedHere && wasOverride(context, olds, meaning)) || subtypeSupplies(context, use, meaning))
    return undefined;
  return report(counterExplanation(context, use, before, meaning, change));
}

/** Mending the import that it follows from would not mend this one. An import that the patch wrote promises the name. */
function needsItsOwnEdit(
  { uses }: CodeContext,
  { unit, reference, before }: Use,
  origin: NonNullable<Missing["origin"]>,
  change: SymbolChange | undefined,
): boolean {
  // A `mod` line can only be mended under another name or in another place.
  if (unit.language.traits.sealedModules && origin.reference.usage === "module" && before?.meaning.kind === "module")
    return true;
  const isRemoved = change?.kind === "removed" && change.before?.name === reference.name && !change.before.isMember;
  const isPromised = uses.namesakes
    .usesOf(reference.name)
    .some((use) => use.reference === origin.reference && !use.before);
  return isRemoved && !isPromised;
}

/** The patch removed the import or re-export of something outside the repository, and a use of it remains. */
function lostImport(context: CodeContext, use: Use, before: Resolved): Proposal | undefined {
  const { meaning, reference, unit } = use;
  if (before.meaning.kind !== "outside" || meaning.kind !== "missing" || meaning.origin) return undefined;
  if (reference.receiver) {
    const files = meaning.receiver?.kind === "module" ? meaning.receiver.module.files : [];
    const dropped = context.uses.namesakes
      .changesNamed(reference.name, unit.language)
      .find((change) => change.kind === "export-dropped" && change.before && files.includes(change.before.path));
    return dropped && propose(context, use, dropped.cause, undefined, anyGap(use, meaning));
  }
  const imported = before.unit.named(reference.name).find(({ kind }) => kind === "import");
  const gainsWildcard = unit.facts.wildcards.some((each) => !before.unit.lines.text.includes(unit.lines.slice(each)));
  if (!imported || gainsWildcard || unit.named(reference.name).length > 0) return undefined;
  const via: Resolved = {
    unit: before.unit,
    reference: before.reference,
    meaning: { kind: "declared", entities: [], via: [imported] },
  };
  return propose(context, use, causeOfLoss(context, use, via), undefined, anyGap(use, meaning));
}

const anyGap = ({ reference }: Use, { open }: Missing) =>
  reference.lenient ? "the code may expect the name to be absent" : open[0] && `${open[0]} may supply it`;

function guessed(context: CodeContext, use: Use): Proposal | undefined {
  const guess = context.uses.namesakes.guess(use, GUESSED_KINDS);
  const [change] = guess?.changes.toSorted((a, b) => Number(b.kind === "renamed") - Number(a.kind === "renamed")) ?? [];
  if (!guess || !change || guess.hasRemaining()) return undefined;
  if (use.isWritten || guess.isWeak()) {
    const reason = `\`${use.reference.name}\` is used on a receiver of unknown type, and the patch ${change.cause.summary}`;
    if (!use.isWritten)
      context.unchecked({ path: use.unit.path, line: use.unit.lines.lineAt(use.reference.start), reason });
    return undefined;
  }
  const isAmbiguous = new Set(guess.changes.map(({ after }) => after?.name)).size > 1;
  const proposal = propose(
    context,
    use,
    change.cause,
    change,
    guess.doubt() ?? (use.reference.lenient ? "the code may expect the name to be absent" : undefined),
  );
  return isAmbiguous ? { ...proposal, edit: undefined } : proposal;
}
