/** The calls that a patch may have broken, each with the ways to call its callee before and after. */

import type { Guess } from "../../changes/namesakes.js";
import type { Use } from "../../changes/uses.js";
import { type Binding, bind, binds } from "../../graph/binding.js";
import type { Graph } from "../../graph/graph.js";
import { entitiesOf } from "../../graph/meaning.js";
import { type Signature, signaturesOf } from "../../graph/signatures.js";
import type { Entity } from "../../graph/unit.js";
import { remember } from "../../model/collections.js";
import { type Call, hasFlag, receiverOf } from "../../model/facts.js";
import type { Cause } from "../../model/report.js";
import type { CodeContext, Proposal } from "../rule.js";
import { changeTo, editAt, unreachable } from "./causes.js";

const SIGNATURE = new Set(["signature"] as const);

export interface Attempt extends Signature {
  binding: Binding;
}

export interface ExaminedCall {
  use: Use;
  call: Call;
  /** The call against each signature in the head, best first. */
  after: [Attempt, ...Attempt[]];
  /** The call as it was, against each signature that it fitted in the base. None for a call that the patch wrote. */
  before: Attempt[];
  /** The patch left the text of the call alone. */
  isUntouched: boolean;
  cause: Cause;
  doubt: Proposal["doubt"];
}

const examined = new WeakMap<CodeContext, ExaminedCall[]>();

export function examinedCalls(context: CodeContext): ExaminedCall[] {
  return remember(examined, context, () => context.uses.all.flatMap((use) => examine(context, use) ?? []));
}

/** The calls that fit none of their callee's signatures. */
export const unboundCalls = (context: CodeContext): ExaminedCall[] =>
  examinedCalls(context).filter(({ after }) => !binds(after[0].binding));

const faults = ({ binding }: Attempt) => binding.missing.length + binding.extra.length;

function attempts(call: Call, signatures: Signature[]): Attempt[] {
  const all = signatures.map((signature) => ({
    ...signature,
    binding: bind(call, signature.parameters, signature.offset),
  }));
  return all.sort((a, b) => faults(a) - faults(b));
}

const signaturesOfAll = (graph: Graph, entities: readonly Entity[]) =>
  signaturesOf(graph, { kind: "declared", entities });

function examine(context: CodeContext, use: Use): ExaminedCall | undefined {
  const { base, head, uses } = context;
  const { reference, before, unit } = use;
  const { call } = reference;
  if (!call) return undefined;
  // A call that gives several results may be the only argument, and then passes them all.
  const [sole] = call.arguments.length === 1 && unit.language.traits.interfaces === "implicit" ? call.arguments : [];
  const given = sole?.value.kind === "result" ? head.evaluate(unit, reference.scope, sole.value) : undefined;
  if (given?.kind === "outside" && given.name === "tuple") return undefined;
  if (given && given.kind !== "instance" && use.isWritten) return undefined;
  const guess = uses.namesakes.guess(use, SIGNATURE);
  if (guess && (fitsNamesake(context, guess, call) || guess.isWeak())) return undefined;
  const [best, ...others] = attempts(
    call,
    guess ? signaturesOfAll(head, guess.remaining()) : signaturesOf(head, use.meaning),
  );
  if (!best) return undefined;
  // A call that binds can be at fault only against what it meant before.
  const isSettled = ({ entity }: Attempt) =>
    context.patch.changesTo(entity).every(({ kind }) => kind === "edited") &&
    uses.namesakes.changesNamed(entity.name, unit.language).every(({ kind }) => kind === "edited");
  if (before && !guess && binds(best.binding) && [best, ...others].every(isSettled) && !isRerouted(context, use))
    return undefined;
  const oldCall = before?.reference.call;
  const oldSignatures = guess
    ? signaturesOfAll(
        base,
        guess.changes.flatMap((change) => change.before ?? []),
      )
    : before
      ? signaturesOf(base, before.meaning)
      : [];
  const fitted = oldCall ? attempts(oldCall, oldSignatures).filter(({ binding }) => binds(binding)) : [];
  const isUntouched = oldCall !== undefined && uses.twinsOf(unit)?.haveSameText(oldCall, call) === true;
  // What did not bind in the base, or was not understood there, is not this patch's doing.
  if (fitted.length === 0 && (isUntouched || guess || oldSignatures.length > 0)) return undefined;
  if (mayCopy(context, use, best, fitted.length > 0)) return undefined;
  const involved = [...fitted, best, ...others].map(({ entity }) => entity);
  const change = changeTo(context, involved, ["signature", "removed", "renamed", "moved", "added", "type"]);
  const cause =
    change?.cause ??
    changeTo(context, entitiesOf(before?.meaning), ["supertypes", "edited"])?.cause ??
    editAt(unit, call.start);
  const after: ExaminedCall["after"] = [best, ...others];
  const doubt = guess?.doubt() ?? doubtAbout(context, use, after, fitted.length > 0 && isUntouched);
  // A doubtful new call of an old function is far more often our blind spot than the author's slip.
  if (doubt !== undefined && fitted.length === 0 && change?.kind !== "signature") return undefined;
  return { use, call, after, before: fitted, isUntouched, cause, doubt: unreachable(doubt) };
}

/** Whether a call may have meant another function in the base, by way of an edited import or a changed receiver. */
const isRerouted = ({ patch, uses }: CodeContext, { unit, reference }: Use): boolean =>
  (!reference.receiver && patch.fileAtHead(unit.path) !== undefined) ||
  uses.namesIn(unit).has(reference.name) ||
  uses.namesakes
    .changesNamed(receiverOf(unit.facts, reference)?.name ?? "", unit.language)
    .some(({ kind }) => kind === "type");

/** Whether a call on a receiver of unknown type may well be one of a function that the patch left alone. */
const fitsNamesake = ({ head, patch }: CodeContext, guess: Guess, call: Call): boolean =>
  guess.hasRemaining(
    (entity) =>
      patch.changesTo(entity).length === 0 &&
      !guess.changes.some(({ after }) => after?.qualifiedName === entity.qualifiedName) &&
      attempts(call, signaturesOfAll(head, [entity])).some(({ binding }) => binds(binding)),
  );

/** Where every class has a copy constructor, whether a call may mean that one. */
function mayCopy(
  { head }: CodeContext,
  { unit, reference }: Use,
  { entity }: Attempt,
  fittedAnother: boolean,
): boolean {
  const [argument, ...others] = reference.call?.arguments ?? [];
  if (!unit.language.traits.openNamespaces || entity.kind !== "constructor" || !argument || others.length > 0)
    return false;
  const value = head.evaluate(unit, reference.scope, argument.value);
  if (value.kind === "instance" && entity.owner) return head.hierarchy.isSubtype(value.type, entity.owner);
  return value.kind !== "outside" && !fittedAnother;
}

function doubtAbout(
  { head }: CodeContext,
  { reference, unit, meaning }: Use,
  after: Attempt[],
  heldBefore: boolean,
): string | undefined {
  if (reference.lenient) return "the call may be meant to fail, or be a macro's own syntax";
  const isWrapped = ({ entity }: Attempt) =>
    hasFlag(entity.declaration, "wrapped") ||
    (entity.kind === "constructor" && entity.owner && hasFlag(entity.owner.declaration, "wrapped") && !heldBefore);
  if (after.some(isWrapped)) return "a decorator may change the signature";
  if (heldBefore) return undefined;
  if (meaning.kind === "declared" && meaning.distant) return "the declaration that applies here may be another";
  const { overloads, openNamespaces } = unit.language.traits;
  if (after.some(({ entity }) => hasFlag(entity.declaration, "conditional") && openNamespaces))
    return "another build variant may take these arguments";
  const hasAllOverloads = ({ entity }: Attempt) => {
    const holder =
      (meaning.kind === "declared" && meaning.receiver?.kind === "instance" && meaning.receiver.type) || entity.owner;
    const body = entity.owner?.declaration.body;
    if (!holder || openNamespaces || (body !== undefined && entity.unit.scope(body).open)) return false;
    return (
      entity.kind === "constructor" ||
      (head.hierarchy.ancestry(holder).isComplete && !unit.language.traits.universalMembers.has(entity.name))
    );
  };
  return overloads && !after.every(hasAllOverloads)
    ? "an overload that we cannot see may take these arguments"
    : undefined;
}
