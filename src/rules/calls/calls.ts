/** The calls that a patch may have broken, each with the ways to call its callee before and after. */

import { remember } from "../../base/collections.js";
import { editAt } from "../../changes/symbols.js";
import type { Resolved, Use } from "../../graph/schema.js";
import { type Call, hasFlag, isType, receiverOf } from "../../model/facts.js";
import type { Cause } from "../../model/report.js";
import { isBuiltin } from "../../model/types.js";
import { type Binding, symbolsOf } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { type ArgumentMatch, fitsSignature, matchArguments } from "../../semantics/types/arguments.js";
import { bareConstructorOf, type Signature, signaturesOf } from "../../semantics/types/signatures.js";
import { changeTo, INCOMPLETE_STUB, isNewTestInput, isStubFile, unreachable, WAIVED } from "../causes.js";
import { type Guess, guessAbout } from "../guess.js";
import type { Context, Proposal } from "../rule.js";

const SIGNATURE = new Set(["signature"] as const);

export interface Attempt extends Signature {
  match: ArgumentMatch;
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

const examined = new WeakMap<Context, ExaminedCall[]>();

export function examinedCalls(context: Context): ExaminedCall[] {
  return remember(examined, context, () => context.graph.uses.flatMap((use) => examine(context, use) ?? []));
}

/** The calls that fit none of their callee's signatures. */
export const unboundCalls = (context: Context): ExaminedCall[] =>
  examinedCalls(context).filter(({ after }) => !fitsSignature(after[0].match));

const faults = ({ match }: Attempt) => match.missing.length + match.extra.length;

function attempts(call: Call, signatures: Signature[]): Attempt[] {
  const real = signatures.filter(({ symbol }) => !hasFlag(symbol.declaration, "typing-only"));
  const all = (real.length > 0 ? real : signatures).map((signature) => ({
    ...signature,
    match: matchArguments(call, signature.parameters, signature.offset),
  }));
  return all.sort((a, b) => faults(a) - faults(b));
}

/** A stub may stand for overloads that it does not list with one that takes anything. */
const isSpelledOut = ({ declaration }: CodeSymbol) => declaration.parameters?.[0]?.passing !== "rest";

const signaturesOfAll = (resolver: Resolver, symbols: readonly CodeSymbol[]) =>
  signaturesOf(resolver, { kind: "declared", symbols });

/** New code may call a bare class that is given its constructor at run time, so that counts only beside a twin. */
function signaturesAt(resolver: Resolver, { binding }: Resolved, hasTwin: boolean): Signature[] {
  const signatures = signaturesOf(resolver, binding);
  return signatures.length === 0 && hasTwin ? bareConstructorOf(resolver, binding) : signatures;
}

function examine(context: Context, use: Use): ExaminedCall | undefined {
  const { base, head, graph } = context;
  const { reference, before, file } = use;
  const { call } = reference;
  if (!call) return undefined;
  // A call that gives several results may be the only argument, and then passes them all.
  const [sole] = call.arguments.length === 1 && file.language.traits.interfaces === "implicit" ? call.arguments : [];
  const given = sole?.value.kind === "result" ? head.types.of(file, reference.scope, sole.value) : undefined;
  if (isBuiltin(given, "tuple")) return undefined;
  // While a class is being made, its functions are plain ones, and the first parameter is no receiver.
  const isInClassBody = use.file.language.traits.bareMembers === "body" && !use.reference.receiver;
  if (isInClassBody && symbolsOf(use.binding).some(({ declaration }) => hasFlag(declaration, "takes-self")))
    return undefined;
  if (given && given.kind !== "named" && given.kind !== "builtin" && use.isWritten) return undefined;
  if (isNewTestInput(use)) return undefined;
  const guess = guessAbout(context, use, SIGNATURE);
  if (guess && (guess.isWeak() || fitsNamesake(context, guess, call))) return undefined;
  const [best, ...others] = attempts(
    call,
    guess ? signaturesOfAll(head, guess.remaining()) : signaturesAt(head, use, before !== undefined),
  );
  // A stub lists only some of a standard class's constructors.
  if (!best || (best.symbol.isStandard && best.symbol.kind === "constructor")) return undefined;
  const inherited = (use.binding.kind === "declared" && use.binding.standardOverloads) || [];
  const fitsAny = (all: Attempt[]) => all.some(({ match }) => fitsSignature(match));
  if (!fitsAny([best]) && fitsAny(attempts(call, signaturesOfAll(head, inherited.filter(isSpelledOut)))))
    return undefined;
  // A call that binds can be at fault only against what it meant before.
  const isSettled = ({ symbol }: Attempt) =>
    context.patch.changesTo(symbol).every(({ kind }) => kind === "edited") &&
    graph.changesNamed(symbol.name, file.language).every(({ kind }) => kind === "edited");
  if (before && !guess && fitsSignature(best.match) && [best, ...others].every(isSettled) && !isRerouted(context, use))
    return undefined;
  if (!fitsSignature(best.match) && fitsOtherHeader(context, use, call)) return undefined;
  if (best.symbol.kind === "macro" && best.match.extra.length > 0 && passesListMacro(head, file, call))
    return undefined;
  const oldCall = before?.reference.call;
  const oldSignatures = guess
    ? signaturesOfAll(
        base,
        guess.changes.flatMap((change) => change.before ?? []),
      )
    : before
      ? signaturesAt(base, before, true)
      : [];
  const fitted = oldCall ? attempts(oldCall, oldSignatures).filter(({ match }) => fitsSignature(match)) : [];
  const isUntouched = oldCall !== undefined && graph.twinsOf(file)?.haveSameText(oldCall, call) === true;
  // What did not bind in the base, or was not understood there, is not this patch's doing.
  if (fitted.length === 0 && (isUntouched || guess || oldSignatures.length > 0)) return undefined;
  const fittedConstructor = fitted.some(({ symbol }) => symbol.kind === "constructor");
  if (mayCopy(context, use, best, fittedConstructor)) return undefined;
  const involved = [...fitted, best, ...others].map(({ symbol }) => symbol);
  const change = changeTo(context, involved, ["signature", "removed", "renamed", "moved", "added", "type"]);
  const cause =
    change?.cause ??
    changeTo(context, symbolsOf(before?.binding), ["supertypes", "edited"])?.cause ??
    editAt(file, call.start);
  const after: ExaminedCall["after"] = [best, ...others];
  const doubt = guess?.doubt() ?? doubtAbout(context, use, after, fitted.length > 0 && isUntouched);
  // A doubtful new call of an old function is far more often our blind spot than the author's slip.
  const isDecorated = file.language.traits.dynamic && hasFlag(best.symbol.declaration, "wrapped");
  if (doubt !== undefined && fitted.length === 0 && (change?.kind !== "signature" || isDecorated)) return undefined;
  return { use, call, after, before: fitted, isUntouched, cause, doubt: unreachable(doubt) };
}

/** Whether a call may have meant another function in the base, by way of an edited import or a changed receiver. */
const isRerouted = ({ patch, graph }: Context, { file, reference }: Use): boolean =>
  (!reference.receiver && patch.fileAtHead(file.path) !== undefined) ||
  graph.namesIn(file).has(reference.name) ||
  graph.changesNamed(receiverOf(file.facts, reference)?.name ?? "", file.language).some(({ kind }) => kind === "type");

/** Whether a call on a receiver of unknown type may well be one of a function that the patch left alone. */
const fitsNamesake = ({ head, patch }: Context, guess: Guess, call: Call): boolean =>
  guess.anyRemains(
    (symbol) =>
      patch.changesTo(symbol).length === 0 &&
      !guess.changes.some(({ after }) => after?.qualifiedName === symbol.qualifiedName) &&
      attempts(call, signaturesOfAll(head, [symbol])).some(({ match }) => fitsSignature(match)),
  );

/** Without overloads a lookup ends at the first declaration, though each build may include another header that has one. */
function fitsOtherHeader({ head, graph }: Context, { file, reference, binding }: Use, call: Call): boolean {
  const { preprocessor, overloads } = file.language.traits;
  if (!preprocessor || overloads || reference.receiver) return false;
  const [found] = symbolsOf(binding);
  const included = head.modules(file.language).ambientFiles?.(file.path, reference.name) ?? [];
  const others = graph
    .declarationsIn(included, reference.name)
    .filter(({ kind, path }) => kind === "function" && found?.path !== file.path && path !== found?.path);
  return attempts(call, signaturesOfAll(head, others)).some(({ match }) => fitsSignature(match));
}

/** A macro's arguments are told apart before any of them is expanded, so one that stands for a list counts as one. */
const passesListMacro = (head: Resolver, file: SourceFile, call: Call): boolean =>
  file.written
    .filter(({ start }) => start > call.start && start < call.end)
    .flatMap((reference) => symbolsOf(head.resolve(file, reference)))
    .some(({ kind, text }) => kind === "macro" && text.replace(/\([^()]*\)/g, "").includes(","));

/** Where every class has a copy constructor, whether a call may mean that one. */
function mayCopy({ head }: Context, { file, reference }: Use, { symbol }: Attempt, fittedAnother: boolean): boolean {
  const [argument, ...others] = reference.call?.arguments ?? [];
  const type = symbol.kind === "constructor" ? symbol.owner : symbol.kind === "class" ? symbol : undefined;
  if (!file.language.traits.copyConstructors || !type || !argument || others.length > 0) return false;
  const value = head.types.of(file, reference.scope, argument.value);
  if (value.kind === "named") return head.hierarchy.isSubtype(value.symbol, type);
  return value.kind !== "opaque" && value.kind !== "builtin" && !fittedAnother;
}

/** Whether the base of a file called a function with arguments that it did not take, as a test that is only run may. */
function wasCalledAmiss({ base, graph }: Context, file: SourceFile, name: string): boolean {
  const old = graph.twinsOf(file)?.before;
  return (old?.referencesTo(name) ?? []).some((reference) => {
    const [best] =
      old && reference.call ? attempts(reference.call, signaturesOf(base, base.resolve(old, reference))) : [];
    return best !== undefined && !fitsSignature(best.match);
  });
}

function doubtAbout(
  context: Context,
  { reference, file, binding }: Use,
  after: Attempt[],
  heldBefore: boolean,
): string | undefined {
  const { head } = context;
  if (reference.lenient) return "the call may be meant to fail, or be a macro's own syntax";
  if (!heldBefore && file.isWaived(reference.start)) return WAIVED;
  if (!heldBefore && head.modules(file.language).isUnchecked?.(file.path)) return "no tsconfig includes this file";
  // A class's decorator that let the call through as it was written has shown that it leaves the constructor alone.
  const isWrapped = ({ symbol }: Attempt) =>
    [symbol, symbol.kind === "constructor" ? symbol.owner : undefined].some(
      (each) => each && hasFlag(each.declaration, "wrapped") && !(heldBefore && isType(each.declaration)),
    );
  if (after.some(isWrapped))
    return file.language.traits.preprocessor
      ? "its parameters differ between builds"
      : "a decorator or a metaclass may change the signature";
  const called = [...symbolsOf(binding), ...after.map(({ symbol }) => symbol)];
  const isLenient = ({ declaration }: CodeSymbol) => hasFlag(declaration, "lenient");
  // C++ is strict about what C lets pass.
  if (!file.language.traits.overloads && called.some(isLenient)) return "nothing checks these arguments when it runs";
  const diverter = after
    .flatMap(({ symbol: { kind, owner } }) => (kind === "constructor" && owner?.members) || [])
    .find(buildsAnotherType);
  if (diverter) return `its \`${diverter.name}\` may build something else, and then the constructor does not run`;
  if (comesAfterOutsideBase(head, binding, after, heldBefore))
    return "an outside base class comes first, and may take the call";
  if (heldBefore) return undefined;
  if (file.language.checker && wasCalledAmiss(context, file, reference.name))
    return "its file's types may never be checked";
  if (after.every(({ symbol }) => isStubFile(symbol.path))) return INCOMPLETE_STUB;
  if (
    file.language.traits.inheritsConstructors &&
    file.language.traits.dynamic &&
    file.lines.slice(reference) !== reference.name
  )
    return "a subtype may take other arguments";
  if (after.some(({ symbol }) => symbol.owner?.name === "" && head.hierarchy.overridden(symbol).length > 0))
    return "another part of the intersection may take these arguments";
  if (binding.kind === "declared" && binding.distant) return "the declaration that applies here may be another";
  const { overloads, preprocessor, argumentDependentLookup } = file.language.traits;
  if (after.some(({ symbol }) => hasFlag(symbol.declaration, "conditional") && preprocessor))
    return "another build variant may take these arguments";
  const hasAllOverloads = ({ symbol }: Attempt) => {
    const holder =
      (binding.kind === "declared" && binding.receiver?.kind === "named" && binding.receiver.symbol) || symbol.owner;
    const body = symbol.owner?.declaration.body;
    if (!holder || argumentDependentLookup || (body !== undefined && symbol.file.scope(body).open)) return false;
    return (
      symbol.kind === "constructor" ||
      (head.hierarchy.ancestry(holder).isComplete && !file.language.traits.universalMembers.has(symbol.name))
    );
  };
  return overloads && !after.every(hasAllOverloads)
    ? "an overload that we cannot see may take these arguments"
    : undefined;
}

/** Of several bases, the first that has a method gets the call. Only for `super` does that excuse a call that used to fit. */
function comesAfterOutsideBase(
  { hierarchy }: Resolver,
  binding: Binding,
  [best]: Attempt[],
  heldBefore: boolean,
): boolean {
  const on = binding.kind === "declared" ? binding.receiver : undefined;
  if (on?.kind !== "named" || !best || best.symbol.owner === on.symbol) return false;
  const { dynamic, structuralTypes, emptySupertypes } = on.symbol.file.language.traits;
  const isBuilding = on.role === "super" && best.symbol.kind === "constructor";
  const isOnlyPromised = on.symbol.kind === "class" && structuralTypes && best.symbol.owner?.kind !== "class";
  if (isOnlyPromised && !heldBefore) return !hierarchy.ancestry(on.symbol).isComplete;
  if (!isBuilding && (heldBefore || !dynamic)) return false;
  const [first] = hierarchy.supertypes(on);
  return first?.kind === "opaque" ? !emptySupertypes.has(first.name) : first?.kind === "unknown";
}

function buildsAnotherType({ name, text, file }: CodeSymbol): boolean {
  const { allocator } = file.language.traits;
  return name === allocator?.name && allocator.divertsIf.test(text);
}
