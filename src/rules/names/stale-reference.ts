import type { SymbolChange } from "../../changes/patch.js";
import type { Resolved, Use } from "../../graph/schema.js";
import { hasFlag } from "../../model/facts.js";
import { NAMING_MACRO } from "../../model/gaps.js";
import type { Cause } from "../../model/report.js";
import { argumentsOf, isBuiltin } from "../../model/types.js";
import { fullNameOf, type Missing, symbolsOf, type Type, viaOf } from "../../semantics/names/binding.js";
import { EXTERNAL_WILDCARD } from "../../semantics/names/wildcards.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { causeOfLoss, changeTo, isServedOnRequest, isSpelledOut, TAKES_NAME_AWAY, unreachable } from "../causes.js";
import { guessAbout } from "../guess.js";
import { type Context, defineRule, type Proposal } from "../rule.js";
import { calledModule, unloadedModule } from "./bare-modules.js";
import { isBuildSwitch, newExternalHeader } from "./c-builds.js";
import { hasHiddenMeaning } from "./c-hidden-meanings.js";
import { joinedConstant, valuesOfOpaqueTypes } from "./c-lost-powers.js";
import { counterExplanation, newOutsideSource, subtypeSupplies, wasOverride } from "./counter-explanations.js";
import { usesOfLostKeys } from "./derived-members.js";
import { hadUnseenRoute, usesOfLostIncludes } from "./lost-includes.js";
import { describeLoss } from "./lost-names.js";
import { lostDefinition, renamedOverload } from "./lost-overloads.js";
import { isDeclaredByTemplate, isLeftToMacro, usesOfLostOffers } from "./macro-made.js";
import { oldConstructors } from "./old-constructors.js";
import { isLostToOneBuild } from "./other-builds.js";
import { usesWithoutStandardHeader } from "./standard-headers.js";

const GUESSED_KINDS = new Set(["renamed", "removed"] as const);

export const staleReference = defineRule({
  id: "stale-reference",
  summary: "A name that resolved before the patch no longer does.",
  limits:
    "On a receiver of unknown type it is confirmed only when the name is distinctive and nothing else has it. " +
    "Where a dynamic attribute, macro or outside supertype may now supply the name, it is suspected. " +
    "So is a name that is declared nowhere, once the patch takes it from a macro that is not expanded, and a name of the C library in a file that lacks its header.",
  mend: "Use the new name, which `leftout fix` does for a rename. If others depend on the old one, keep it as an alias.",
  example: `
@@ tax.py
-def total(net):
+def gross(net):
     return net * 1.2
@@ cart.py
 import tax
 due = tax.total(40)`,
  *check(context) {
    const isName = (use: Use) => use.reference.usage !== "module" && isSpelledOut(use);
    for (const use of context.graph.leftovers().filter(isName)) {
      const proposal = lost(context, use, use.before);
      if (proposal) yield proposal;
    }
    for (const use of context.graph.uses.filter(isName)) {
      const { before } = use;
      if (!before || before.binding.kind === "module") continue;
      const proposal =
        before.binding.kind === "declared"
          ? (lostInPart(context, use, before) ?? lostOverload(context, use, before))
          : (lostImport(context, use, before) ?? guessed(context, use));
      if (proposal) yield proposal;
    }
    yield* context.graph.uses.flatMap(
      (use) => calledModule(context, use) ?? unloadedModule(context, use) ?? joinedConstant(context, use) ?? [],
    );
    yield* valuesOfOpaqueTypes(context);
    for (const change of context.patch.symbols) yield* oldConstructors(context, change);
    yield* usesOfLostOffers(context);
    yield* usesOfLostKeys(context);
    yield* usesOfLostIncludes(context);
    yield* usesWithoutStandardHeader(context);
  },
});

function propose(
  context: Context,
  use: Use,
  cause: Cause,
  change: SymbolChange | undefined,
  doubt: string | undefined,
): Proposal {
  const weight = doubt ? 0.7 : 0.95;
  return {
    path: use.file.path,
    span: use.reference,
    cause,
    doubt: unreachable(doubt),
    weight,
    ...describeLoss(context, use, cause, change),
  };
}

function lostOverload(context: Context, use: Use, before: Resolved): Proposal | undefined {
  const change = lostDefinition(context, use, before);
  const found = change ? { change, doubt: undefined } : renamedOverload(context, use, before);
  return found && propose(context, use, found.change.cause, found.change, found.doubt);
}

function lost(context: Context, use: Use, before: Resolved): Proposal | undefined {
  const { binding, reference } = use;
  const olds = symbolsOf(before.binding);
  const change = changeTo(context, olds, TAKES_NAME_AWAY);
  const isRenamedHere = change?.kind === "renamed" && change.before?.name === reference.name;
  const report = (doubt: string | undefined) => propose(context, use, causeOfLoss(context, use, before), change, doubt);
  if (hasHiddenMeaning(context, use, olds)) return undefined;
  const isTestedSwitch = (old: CodeSymbol) => binding.kind === "declared" || isBuildSwitch(context.head, old);
  if (reference.lenient && reference.space === "macro" && !isRenamedHere && olds.some(isTestedSwitch)) return undefined;
  if (binding.kind === "declared") {
    const isOutOfSight = binding.distant && before.binding.kind === "declared" && !before.binding.distant;
    if (!isOutOfSight || !change || use.isWritten) return undefined;
    // One of several definitions of a tag went, and a pointer to it needs none in sight.
    if (reference.space === "tag" && change.kind === "removed") return undefined;
    if (!isRenamedHere && hadUnseenRoute(context.base, before.file)) {
      const reason = `\`${reference.name}\` is now declared in ${binding.symbols[0]?.path}, and not all that this file includes can be followed`;
      context.unchecked({ path: use.file.path, line: use.file.lines.lineAt(reference.start), reason });
      return undefined;
    }
    return report(
      isRenamedHere
        ? undefined
        : `${binding.symbols[0]?.path} declares it, and may be included in a way that we cannot see`,
    );
  }
  if (binding.kind !== "missing") {
    const on = before.binding.kind === "declared" ? before.binding.receiver : undefined;
    const wasAttached = (on?.kind === "external" || on?.kind === "opaque") && olds.every(({ isMember }) => isMember);
    if (wasAttached && change && !use.isWritten) return report("the dependency's type may have one of its own");
    const wasKey = reference.usage === "key" && before.binding.kind === "declared" && before.binding.isAmbiguous;
    if (wasKey) return change && !use.isWritten ? report("it may be a field of a dependency's type") : undefined;
    // Its import now leads outside the repository, or the name now falls through to a builtin.
    if (!isRenamedHere || use.isWritten || (binding.kind !== "external" && !reference.receiver)) return undefined;
    if (isReexportedAnew(context, reference.name, [...viaOf(before.binding), ...olds])) return undefined;
    const imported = viaOf(before.binding)[0];
    const keepsImport = imported?.file === before.file && context.patch.successorOf(imported) !== undefined;
    if (binding.kind === "external" && (keepsImport || reference.usage === "import")) return report(undefined);
    return binding.kind === "external" && (reference.receiver || imported)
      ? undefined
      : report("the name may now mean something else on purpose");
  }
  // A local that was rewritten into a call, as `text` into `text()`, is meant to be something else.
  const becameCall = use.isWritten && reference.call && !before.reference.call && olds.every(({ isLocal }) => isLocal);
  if (becameCall && binding.open.length > 0) return undefined;
  const isHandedOver = olds.some(({ owner }) => owner && context.patch.successorOf(owner)?.kind === "alias");
  // A type that now stands for one that we cannot see into was most likely replaced by its like.
  if (isHandedOver && binding.open.length > 0) return undefined;
  if (!isRenamedHere && binding.open.length > 0 && olds.some((old) => isLeftToMacro(context, old))) return undefined;
  if (
    change?.kind === "removed" &&
    binding.open.includes(NAMING_MACRO) &&
    isDeclaredByTemplate(context, use.file.language, reference.name)
  )
    return undefined;
  if (binding.origin && !isRenamedHere && !needsItsOwnEdit(context, use, binding.origin, change)) return undefined;
  // After a rename, a subtype that still has the old name is an override that was left behind too.
  if (!isRenamedHere && (wasOverride(context, olds, binding) || subtypeSupplies(context, use, binding)))
    return undefined;
  // A member that was declared only for old versions of the language stood in for one of its supertype.
  const isBackport = ({ isMember, declaration }: CodeSymbol) => isMember && hasFlag(declaration, "backport");
  if (change?.kind === "removed" && binding.open.length > 0 && olds.every(isBackport)) return undefined;
  if (olds.some((old) => isServedOnRequest(context, old, binding))) return undefined;
  const heir = change?.kind === "renamed" ? undefined : outsideHeir(context, use, before, binding);
  if (!heir) return report(counterExplanation(context, use, before, binding, change));
  const reason = `names that the patch removed are left to ${heir}, which is not in the repository`;
  context.unchecked({ path: use.file.path, line: use.file.lines.lineAt(reference.start), reason });
  return undefined;
}

function outsideHeir(context: Context, use: Use, before: Resolved, missing: Missing): string | undefined {
  const header = newExternalHeader(context, use, before);
  return header ? `\`${header}\`` : newOutsideSource(context, before, missing);
}

/** A file on the old way to the declaration now imports the name from outside, and so hands it on by intent. */
const isReexportedAnew = ({ head, patch }: Context, name: string, route: readonly CodeSymbol[]): boolean =>
  route.some(({ path }) => {
    const file = head.file(patch.fileAtBase(path)?.headPath ?? "");
    return file?.named(name, 0).some(({ kind, line }) => kind === "import" && patch.wrote(file.path, line));
  });

/** Its receiver is of one of several types, or its module one of several builds', and only some of them still have the member. */
function lostInPart(context: Context, use: Use, before: Resolved): Proposal | undefined {
  const { file, reference, binding } = use;
  const change = changeTo(context, symbolsOf(before.binding), [...GUESSED_KINDS]);
  if (!change || binding.kind !== "declared" || file.language.checker) return undefined;
  if (isLostToOneBuild(context, use, before, change))
    return propose(context, use, change.cause, change, "this may be compiled only in the builds that still have it");
  if (!reference.receiver) return undefined;
  const { types, members } = context.head;
  const on = types.of(file, reference.scope, reference.receiver);
  const lacksIt = (part: Type) =>
    part.kind === "named" && members.ofValue(part, { name: reference.name, from: file }).kind === "missing";
  if (!isBuiltin(on, "union") || !argumentsOf(on).some(lacksIt)) return undefined;
  return propose(context, use, change.cause, change, "its receiver may be of another of its types here");
}

/** Mending the import that it follows from would not mend this one. An import that the patch wrote promises the name. */
function needsItsOwnEdit(
  { graph }: Context,
  { file, reference, before }: Use,
  origin: NonNullable<Missing["origin"]>,
  change: SymbolChange | undefined,
): boolean {
  // A `mod` line can only be mended under another name or in another place.
  if (file.language.traits.sealedModules && origin.reference.usage === "module" && before?.binding.kind === "module")
    return true;
  // A namespace that other files still open is not reported itself, though it is out of sight here.
  const isQualifierFollowed = graph.usesOf(origin.reference.name).some((use) => use.reference === origin.reference);
  if (file.language.traits.openNamespaces && origin.file === file && !isQualifierFollowed) return true;
  const isRemoved = change?.kind === "removed" && change.before?.name === reference.name && !change.before.isMember;
  const isPromised = graph.usesOf(reference.name).some((use) => use.reference === origin.reference && !use.before);
  return isRemoved && !isPromised;
}

/** The patch removed the import or re-export of something outside the repository, and a use of it remains. */
function lostImport(context: Context, use: Use, before: Resolved): Proposal | undefined {
  const { binding, reference, file } = use;
  if (before.binding.kind !== "external" || binding.kind !== "missing" || binding.origin) return undefined;
  if (reference.receiver) {
    const files = binding.receiver?.kind === "module" ? binding.receiver.module.files : [];
    const dropped = context.graph
      .changesNamed(reference.name, file.language)
      .find((change) => change.kind === "export-dropped" && change.before && files.includes(change.before.path));
    return dropped && propose(context, use, dropped.cause, undefined, anyGap(use, binding));
  }
  const imported = before.file.named(reference.name).find(({ kind }) => kind === "import");
  const gainsWildcard = file.facts.wildcards.some((each) => !before.file.lines.text.includes(file.lines.slice(each)));
  // The name of a macro, as in `warn!(text)`, is now a word that another is given, as in `log!(warn, text)`.
  if (reference.lenient && before.reference.space === "macro" && reference.space !== "macro") return undefined;
  // Who rewrites a use and drops its import means what a wildcard brings.
  if (use.isWritten && binding.open.includes(EXTERNAL_WILDCARD)) return undefined;
  if (!imported || gainsWildcard || file.named(reference.name).length > 0) return undefined;
  const { qualifier, stub } = before.binding;
  const owner = stub?.receiver?.kind === "external" ? fullNameOf(stub.receiver) : qualifier;
  const keepsItsSource = file.facts.wildcards.some(({ scope, of }) => {
    const source = context.head.denote(file, scope, of);
    return source.kind === "external" && fullNameOf(source) === owner;
  });
  if (keepsItsSource) return undefined;
  const via: Resolved = {
    file: before.file,
    reference: before.reference,
    binding: { kind: "declared", symbols: [], via: [imported] },
  };
  return propose(context, use, causeOfLoss(context, use, via), undefined, anyGap(use, binding));
}

const anyGap = ({ reference }: Use, { open }: Missing) =>
  reference.lenient ? "the code may expect the name to be absent" : open[0] && `${open[0]} may supply it`;

function guessed(context: Context, use: Use): Proposal | undefined {
  const guess = guessAbout(context, use, GUESSED_KINDS);
  const [change] = guess?.changes.toSorted((a, b) => Number(b.kind === "renamed") - Number(a.kind === "renamed")) ?? [];
  if (!guess || !change || (!use.file.language.traits.overloads && guess.isStillSupplied())) return undefined;
  const mayBeDependency = change.kind === "removed" && guess.isSharedWithDependency();
  if (use.isWritten || mayBeDependency || guess.isWeak() || guess.anyRemains()) {
    const unknown = use.reference.receiver ? "is used on a receiver of unknown type" : "could not be resolved here";
    const reason = `\`${use.reference.name}\` ${unknown}, and the patch ${change.cause.summary}`;
    if (!use.isWritten && !guess.isOutOfSight() && !guess.isStillSupplied())
      context.unchecked({ path: use.file.path, line: use.file.lines.lineAt(use.reference.start), reason });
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
