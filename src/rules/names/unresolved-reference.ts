import { sharedDepth } from "../../base/paths.js";
import { contains } from "../../base/text.js";
import { editAt } from "../../changes/symbols.js";
import type { Use } from "../../graph/schema.js";
import { hasFlag, type Reference, receiverOf } from "../../model/facts.js";
import { MACRO_TOKENS } from "../../model/gaps.js";
import { type Missing, symbolsOf, typeBehind } from "../../semantics/names/binding.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { INCOMPLETE_STUB, isNewTestInput, isStubFile, unreachable } from "../causes.js";
import { type Context, defineRule } from "../rule.js";
import { isPassedToConditionalMacro, mayHaveOtherType } from "./c-builds.js";
import { isStandardReceiver, mayBeAttachedToAnyType, mayBeSetAtRunTime } from "./late-members.js";
import { usesOfUnincluded } from "./lost-includes.js";
import { describeLoss } from "./lost-names.js";
import { isOnNamesakeType } from "./other-builds.js";
import { looksLikeOwnName } from "./own-names.js";

const NEIGHBOURS = 40;

export const unresolvedReference = defineRule({
  id: "unresolved-reference",
  summary: "A name or import that the patch itself wrote resolves to nothing.",
  limits:
    "It is confirmed only where the whole scope is known: no generated code, macro, outside supertype, " +
    "wildcard import or dynamic attribute could supply the name. Where only a host or a system header could, one that " +
    "looks like the repository's own is suspected. If one of the " +
    `${NEIGHBOURS} nearest files with the name already used it in the same way, it is suspected, and a member passes.`,
  mend: "Correct the spelling, import the name, or add the declaration that the patch assumes.",
  example: `
@@ tax.py
 def gross(net):
     return net * 1.2
@@ cart.py
 import tax
+due = tax.gros(40)`,
  async *check(context) {
    for (const use of context.graph.uses) {
      const { file, reference, binding, before } = use;
      if (before || !use.isWritten || binding.kind !== "missing" || binding.origin || reference.lenient) continue;
      if (isNewTestInput(use) || file.facts.errors.some((error) => contains(error, reference.start))) continue;
      // The language, and what decorates a class, give it special members of their own.
      if (
        reference.receiver &&
        file.language.traits.protocolMembers?.test(reference.name) &&
        typeBehind(binding.receiver)
      )
        continue;
      if (awaitsItsImport(context, use) || file.isWaived(reference.start)) continue;
      const isInNamespace = symbolsOf(binding.receiver).some(({ kind }) => kind === "namespace");
      const change = context.graph
        .changesNamed(reference.name, file.language)
        .find(
          ({ kind, before: old }) =>
            (kind === "renamed" || kind === "removed") && (!old?.isMember || (reference.receiver && !isInNamespace)),
        );
      const isGone = change && !context.graph.declares(reference.name, file.language);
      const isTiedToRename = (isGone && change.kind === "renamed") || isNewNameOnModule(context, use, binding);
      const isPassedToGap = binding.open.length > 0 && !isTiedToRename;
      if (
        (isPassedToGap && !(await looksLikeOwnName(context, use, binding))) ||
        wasBrokenBefore(context, use) ||
        mayHaveOtherType(context, use, binding) ||
        mayHaveOtherQualifier(context, use, binding) ||
        isOnNamesakeType(context, use, binding) ||
        isStandardReceiver(context, binding) ||
        mayBeSetAtRunTime(context, use, binding) ||
        mayBeAttachedToAnyType(context, use, binding)
      )
        continue;
      const usedBefore = precedent(context, use, binding);
      if (usedBefore && (isPassedToGap || (typeBehind(binding.receiver) && !isGone))) continue;
      const text = file.lines.slice(reference);
      yield {
        path: file.path,
        span: reference,
        message:
          reference.usage === "module"
            ? `\`${text}\` resolves to nothing`
            : `\`${text}\` is not declared${whereIn(binding)}`,
        help: "declare it, or correct the name",
        ...(isGone && describeLoss(context, use, change.cause, change)),
        cause: isGone ? change.cause : editAt(file, reference.start),
        doubt: unreachable(doubtAbout(context, use, binding, Boolean(isGone)) ?? usedBefore),
        weight: 0.9,
      };
    }
    yield* usesOfUnincluded(context);
  },
});

/** It has the new name, and the file's import still has the old. That import is the one thing left to mend. */
function awaitsItsImport({ patch, graph }: Context, { file, reference }: Use): boolean {
  if (reference.receiver) return false;
  const isStaleImport = ({ file: own, reference: { name, start }, binding, before }: Use) =>
    own === file &&
    before?.binding.kind === "declared" &&
    binding.kind === "missing" &&
    binding.open.length === 0 &&
    file.named(name).some(({ kind, declaration }) => kind === "import" && declaration.start === start);
  return patch.symbols.some(
    ({ kind, before, after }) =>
      kind === "renamed" && after?.name === reference.name && before && graph.usesOf(before.name).some(isStaleImport),
  );
}

/** A rename was carried to a module's member, though that module may still export the thing under its old name. */
function isNewNameOnModule({ head, patch }: Context, { file, reference }: Use, { receiver }: Missing): boolean {
  if (receiver?.kind !== "module") return false;
  const exportsOld = (name: string) => head.members.lookUp(receiver, { name, from: file }).kind === "declared";
  return patch.symbols.some(
    ({ kind, before, after }) =>
      kind === "renamed" && after?.name === reference.name && before && exportsOld(before.name),
  );
}

function doubtAbout(context: Context, use: Use, missing: Missing, isGone: boolean): string | undefined {
  if (missing.open[0]) return `${missing.open[0]} may supply it`;
  const { file, reference } = use;
  if (!isGone && missing.receiver?.kind === "module" && missing.receiver.module.isPresumed)
    return "the package's entry is built, and may be built from another file";
  if (file.language.traits.preprocessor && isPassedToConditionalMacro(context, use))
    return "a macro may drop its argument";
  const stem = /^(\w+)(Impl|Builder)$/.exec(reference.name)?.[1];
  const isAnnotated = ({ text }: CodeSymbol) => text.startsWith("@");
  if (!isGone && stem && context.graph.declares(stem, file.language, isAnnotated))
    return `an annotation processor may make it from \`${stem}\``;
  const script =
    !reference.receiver &&
    /^[A-Z]/.test(reference.name) &&
    context.head.modules(file.language).generatingScript?.(file.path);
  if (!isGone && script) return `${script} adds generated sources, which may declare it`;
  if (!isGone && mayBeIntersected(context, missing)) return "a dependency's type may add to this one";
  if (!isGone && joinsGenerated(context, use, missing)) return "other imports from that package are made by the build";
  if (
    reference.usage === "key" &&
    file.language.checker &&
    context.head.modules(file.language).isUnchecked?.(file.path)
  )
    return "no tsconfig includes this file, and a key too many raises nothing";
  return !isGone && isOnlyDescribed(missing) ? INCOMPLETE_STUB : undefined;
}

/**
 * A path in a macro's template is read where that is used, and one in an included file where that is included. A module
 * gives way to a builtin of its name, and what we took for a trait is some type that implements it.
 */
function mayHaveOtherQualifier({ head }: Context, { file, reference }: Use, { receiver }: Missing): boolean {
  const { traits, typing } = file.language;
  if (!traits.sealedModules || !reference.receiver) return false;
  if (file.enclosing(reference.start)?.kind === "macro") return true;
  // A macro may put what it is given into a module of its own making.
  const isInMacro = file.scopesFrom(reference.scope).some((index) => file.scope(index).open === MACRO_TOKENS);
  if (isInMacro && receiverOf(file.facts, reference)?.name.startsWith("super")) return true;
  const isOwn = receiver?.kind === "module" && receiver.module.files.includes(file.path);
  const around = isOwn ? head.modules(file.language).global(reference.name, file.path) : undefined;
  if (around?.kind === "missing" && around.open) return true;
  // A module that only some builds have may stand in for a crate of its name.
  const qualifier = receiverOf(file.facts, reference);
  const isStandIn = ({ declaration }: CodeSymbol) => hasFlag(declaration, "conditional");
  if (
    qualifier &&
    !qualifier.receiver &&
    file.named(qualifier.name).some(isStandIn) &&
    head.modules(file.language).global(qualifier.name, file.path)?.kind === "external"
  )
    return true;
  const isModule = receiver?.kind === "module" || symbolsOf(receiver).some(({ kind }) => kind === "namespace");
  if (isModule) return typing.builtins.has(qualifier?.name ?? "");
  return reference.space === "data" && typeBehind(receiver)?.kind === "interface";
}

/** In `Outside & { part: { size: number } }`, `part` also has the members that `Outside` gives it. */
function mayBeIntersected({ head }: Context, { receiver }: Missing): boolean {
  for (let type = typeBehind(receiver); type?.name === "" || type?.kind === "field"; type = type.owner)
    if (type.owner?.declaration.supertypes && !head.hierarchy.ancestry(type.owner).isComplete) return true;
  return false;
}

/** Whether the file already imported something from the same package that is not there either. */
function joinsGenerated({ base, patch }: Context, { file, reference }: Use, missing: Missing): boolean {
  const isOfPackage = reference.usage === "import" && file.language.traits.packagesSpanFiles;
  const old = isOfPackage ? base.file(patch.basePathOf(file.path) ?? "") : undefined;
  return (old?.written ?? []).some((each) => {
    const binding = old && each.usage === "import" ? base.resolve(old, each) : undefined;
    return binding?.kind === "missing" && whereIn(binding) !== "" && whereIn(binding) === whereIn(missing);
  });
}

function isOnlyDescribed({ receiver }: Missing): boolean {
  const [path] = receiver?.kind === "module" ? receiver.module.files : [typeBehind(receiver)?.path];
  return path !== undefined && isStubFile(path);
}

function whereIn({ receiver }: Missing): string {
  if (receiver?.kind === "module") return ` in ${receiver.module.id || "the root package"}`;
  const type = typeBehind(receiver);
  return type?.name ? ` in \`${type.name}\`` : "";
}

/** Code that was moved or copied brings its old problems along, and our blind spots too. */
function wasBrokenBefore({ base, patch }: Context, { reference }: Use): boolean {
  // A package may be shared with a dependency, and then other files import the same name from it.
  const holding = base.tree.search(reference.name);
  const isShared = reference.usage === "import" || (reference.usage === "module" && !reference.name.startsWith("."));
  const paths = isShared ? holding : holding.filter((path) => patch.fileAtBase(path));
  return paths.some((path) => isMissedIn(base, path, reference));
}

/** Whether a file uses a name in the same way as a reference does, and finds nothing. */
function isMissedIn(
  resolver: Resolver,
  path: string,
  { name, receiver }: Reference,
  counts: (use: Reference, missing: Missing) => boolean = (_, { open }) => open.length === 0,
): boolean {
  const file = resolver.file(path);
  if (!file) return false;
  return file.referencesTo(name).some((use) => {
    const binding = !use.receiver === !receiver ? resolver.resolve(file, use) : undefined;
    return binding?.kind === "missing" && counts(use, binding);
  });
}

/** Code that was there before presumably works. If it has the same miss, something that we cannot see supplies the name. */
function precedent({ base }: Context, { file, reference }: Use, missing: Missing): string | undefined {
  if (reference.usage === "module") return undefined;
  const isAlike = (old: Reference, miss: Missing) =>
    !old.lenient &&
    !miss.origin &&
    (missing.open.length > 0 || miss.open.length === 0) &&
    whereIn(miss) === whereIn(missing);
  const path = sourcesMentioning(base, file.language, reference.name)
    .toSorted((a, b) => sharedDepth(b, file.path) - sharedDepth(a, file.path))
    .slice(0, NEIGHBOURS)
    .find((each) => isMissedIn(base, each, reference, isAlike));
  return path && `${path} already used it so, and something that we cannot see may supply it`;
}
