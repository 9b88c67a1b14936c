/** What changed its type may be used where no demand reaches it: on a receiver or as a value that cannot be typed, in a macro, or in a table. */

import type { SymbolChange } from "../../changes/patch.js";
import { carriedOver } from "../../graph/carried-types.js";
import type { Use } from "../../graph/schema.js";
import { isCallable, isRequired } from "../../model/facts.js";
import { symbolsOf, type Type } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { parameterType } from "../../semantics/types/applications.js";
import { changeTo } from "../causes.js";
import { guessAbout } from "../guess.js";
import type { Context } from "../rule.js";

const RETYPING = new Set<SymbolChange["kind"]>(["type", "signature"]);

export function noteUntypedUses(context: Context): void {
  for (const use of context.graph.uses) {
    const { file, reference, isWritten } = use;
    const { traits, checker } = file.language;
    if (!isWritten && traits.dynamic) noteHandedOn(context, use);
    if (!isWritten && checker) noteLeftToDependency(context, use);
    if (isWritten || !(traits.dynamic || traits.preprocessor) || checker) continue;
    const isInMacro = traits.preprocessor && file.enclosing(reference.start)?.kind === "macro";
    const known = isInMacro ? symbolsOf(use.binding).flatMap((symbol) => context.patch.changesTo(symbol)) : [];
    const guess = reference.receiver && guessAbout(context, use, RETYPING);
    const guessed = guess && !guess.isOutOfSight() ? guess.changes : [];
    const change = [...known, ...guessed].find((each) => RETYPING.has(each.kind) && isIncompatible(context, each));
    if (!change) continue;
    const place = isInMacro ? "in the body of a macro" : "on a receiver of unknown type";
    const reason = `\`${reference.name}\` is used ${place}, and the patch ${change.cause.summary}`;
    context.unchecked({ path: file.path, line: file.lines.lineAt(reference.start), reason });
  }
}

/** To a checker a dependency's type is `any`, which would pass whatever was done with the plain type that it replaced. */
function noteLeftToDependency(context: Context, { file, reference, binding }: Use): void {
  const { base, head, patch } = context;
  const { before, after, cause } = changeTo(context, symbolsOf(binding), ["type", "signature"]) ?? {};
  // Who edited another file as well has been through its uses.
  const isAdapted = patch.fileAtHead(file.path) !== undefined && file.path !== after?.path;
  if (!before || !after || !cause || isAdapted || reference.usage === "import") return;
  const givesWay = (old: Type, fresh: Type) =>
    "name" in old && /^(string|number|boolean|list)$/.test(old.name) && fresh.kind === "opaque" && !!fresh.qualifier;
  const isGiven =
    reference.call?.result !== "discarded" && givesWay(base.types.declared(before), head.types.declared(after));
  const isTaken = after.declaration.parameters
    ?.slice(0, reference.call?.arguments.length ?? 0)
    .some((parameter, at) => {
      const old = before.declaration.parameters?.[at];
      return old && givesWay(parameterType(base, before, old), parameterType(head, after, parameter));
    });
  if (!isGiven && !isTaken) return;
  const reason = `the patch ${cause.summary}, and the dependency's type that it now has is not known`;
  context.unchecked({ path: file.path, line: file.lines.lineAt(reference.start), reason });
}

/** A function that is put in a table is called from who knows where. */
function noteHandedOn(context: Context, { file, reference, binding }: Use): void {
  const { before, after, cause } = changeTo(context, symbolsOf(binding), ["signature"]) ?? {};
  if (!before || !after || !cause || reference.call || reference.usage || !isCallable(after.declaration)) return;
  const neededBy = ({ declaration }: CodeSymbol) => declaration.parameters?.filter(isRequired).length;
  const isItem = /^\s*[,\]}]/.test(file.lines.text.slice(reference.end, reference.end + 80));
  const isImported =
    file.enclosing(reference.start)?.kind === "import" ||
    file.named(reference.name).some(({ declaration }) => declaration.start === reference.start);
  if (!isItem || isImported || neededBy(before) === neededBy(after)) return;
  if (file.referencesNear(reference.start).some(({ call }) => call?.arguments.some(({ end }) => end === reference.end)))
    return;
  const reason = `the patch ${cause.summary}, and the calls that reach it through this table are not followed`;
  context.unchecked({ path: file.path, line: file.lines.lineAt(reference.start), reason });
}

/** Whether it gives what its old type did not allow, or refuses what a parameter took. */
function isIncompatible({ base, head, patch }: Context, { before, after }: SymbolChange): boolean {
  if (!before || !after) return false;
  const misfits = (from: Type, to: Type) => head.types.in(after.file).fit(from, to).is === "no";
  const isNarrowed = after.declaration.parameters?.some((parameter) => {
    const old = before.declaration.parameters?.find(({ name }) => name === parameter.name);
    if (!old || old.typeText === parameter.typeText) return false;
    return misfits(carriedOver(patch, parameterType(base, before, old)), parameterType(head, after, parameter));
  });
  return isNarrowed || misfits(head.types.declared(after), carriedOver(patch, base.types.declared(before)));
}
