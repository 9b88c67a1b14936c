/**
 * What a use may have meant when its receiver could not be typed in either tree. Only its name ties it to a change, so
 * this weighs what else speaks for that: the receiver's own name, the place, and whether anything else has the name.
 */

import { memoised, memoisedPer, once, remember } from "../base/collections.js";
import { folderOf } from "../base/paths.js";
import { contains, isDistinctive, mentions, wordsOf } from "../base/text.js";
import type { SymbolChange } from "../changes/patch.js";
import type { Use } from "../graph/schema.js";
import { type Expression, hasFlag, isCallable, receiverOf } from "../model/facts.js";
import { type Binding, isUndecided, symbolsOf } from "../semantics/names/binding.js";
import { canReach } from "../semantics/names/reach.js";
import type { Resolver } from "../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { fitsSignature, matchArguments } from "../semantics/types/arguments.js";
import { nominal } from "../semantics/types/generics.js";
import { signaturesOf } from "../semantics/types/signatures.js";
import { couldHaveMeant, couldMean } from "./guess-candidates.js";
import { isDeclaredByTemplate } from "./names/macro-made.js";
import type { Context } from "./rule.js";

/** Nothing if the use is decided, or no change of these kinds was to something that it could have meant. */
export function guessAbout(context: Context, use: Use, kinds: ReadonlySet<SymbolChange["kind"]>): Guess | undefined {
  const { file, reference, binding, before } = use;
  const { name } = reference;
  const { commonMembers, universalMembers } = file.language.traits;
  const isOpen = (each: Binding) => isUndecided(each) || (file.language.traits.dynamic && isLackedByValue(each));
  if (!isOpen(binding) || (before && !isOpen(before.binding)) || reference.usage === "module") return undefined;
  if (commonMembers.has(name) || universalMembers.has(name)) return undefined;
  // What a file's own import or variable stands for is judged there.
  if (file.language.traits.dynamic && !reference.receiver && file.named(name).length > 0) return undefined;
  const changes = context.graph
    .changesNamed(name, file.language)
    .filter((change) => kinds.has(change.kind) && change.before && couldHaveMeant(context, use, change.before));
  return changes.length > 0 ? new Guess(context, use, changes) : undefined;
}

export class Guess {
  constructor(
    private readonly context: Context,
    private readonly use: Use,
    /** The changes to declarations that the use may have meant. */
    readonly changes: SymbolChange[],
  ) {}

  /** Every declaration in the head that it could mean now. A receiver that is named after a type means that type's. */
  readonly remaining = once((): CodeSymbol[] => {
    const { file, reference } = this.use;
    return this.context.graph.declarationsNamed(reference.name, file.language).filter((each) => this.mayMean(each));
  });

  /** Whether one of those passes a test. Few files may have to be parsed to find one. */
  anyRemains(test: (symbol: CodeSymbol) => boolean = () => true): boolean {
    return this.hasNamesake((symbol) => this.mayMean(symbol) && test(symbol));
  }

  /** Why it may mean something else. Nothing when nothing else could be meant. */
  doubt(): string | undefined {
    if (this.isSharedWithDependency()) return `a dependency may also have a \`${this.use.reference.name}\``;
    const { usage, name, receiver, scope } = this.use.reference;
    const isOpaque = receiver && this.context.head.types.of(this.use.file, scope, receiver).kind === "opaque";
    if (isOpaque || comesFromDependency(this.context.head, this.use.file, receiver))
      return "its receiver comes from a dependency";
    const isLooseKey = (other: Use) => other.reference.usage === "key" && other.binding.kind !== "declared";
    const { structuralTypes } = this.use.file.language.traits;
    if (structuralTypes && usage !== "key" && this.context.graph.usesOf(name).some(isLooseKey))
      return `an object of unknown type is also given a \`${name}\``;
    const foreign = this.context.head.modules(this.use.file.language).foreignMention?.(this.use.reference.name);
    if (foreign) return `${foreign} may declare one too, and its language is not read`;
    if (this.isOnlyChoice()) return undefined;
    return receiver ? "the type of its receiver is not known" : "it could not be resolved here, and may be another";
  }

  /** Whether nothing but the bare name ties it to the change. */
  isWeak(): boolean {
    // Code that is deleted takes uses of every kind with it, so only a rename or a new signature shows in its updates.
    const isRemoved = this.changes.every(({ kind }) => kind === "removed");
    if (this.isNamedAfterType() || (!isRemoved && wasUpdatedAlike(this.context, this.use))) return false;
    const { name, receiver, usage } = this.use.reference;
    if (this.isSharedWithDependency() || isDeclaredByTemplate(this.context, this.use.file.language, name)) return true;
    if (!isDistinctive(name) && comesFromDependency(this.context.head, this.use.file, receiver)) return true;
    const isOnlyOurs = receiver !== undefined && isDistinctive(name) && !this.hasNamesake();
    return !((this.isNear() && usage !== "key") || this.isOnlyChoice() || isOnlyOurs);
  }

  /** Whether a name is all that it shares with the declarations, whose types its file knows nothing of. */
  isOutOfSight(): boolean {
    const { base, patch } = this.context;
    const { path, lines } = (this.use.before ?? this.use).file;
    return this.olds.every((old) => {
      const { owner, file } = old;
      // No value of a removed type is left, and what gives another in its place is followed by its type.
      if (owner && old.isMember && !patch.successorOf(owner) && !namesOwner(this.use, old)) return true;
      if (path === old.path) return false;
      // Where types are structural, an object does not come from the type that describes it.
      if (file.language.traits.structuralTypes)
        return owner?.name === "" || (owner?.kind === "interface" && isPrivate(owner));
      const sharesUnit = base.modules(file.language).sharesUnit?.(path, old.path);
      return file.language.traits.preprocessor === true && !sharesUnit && !mentions(lines.text, owner?.name ?? "");
    });
  }

  /** Whether each was one of several of its name, and the place that had it still has another that fits. */
  readonly isStillSupplied = once((): boolean => {
    const { head, patch } = this.context;
    const { file, reference } = this.use;
    const { name, call } = reference;
    return this.olds.every((old) => {
      const holder = old.isMember && old.owner ? patch.successorOf(old.owner) : undefined;
      const home = old.isMember ? undefined : head.file(patch.headPathOf(old.path) ?? old.path);
      const symbols = holder
        ? symbolsOf(head.members.ofType(nominal(holder), { name, from: file }))
        : (home?.named(name).filter(({ qualifiedName }) => qualifiedName === old.qualifiedName) ?? []);
      const signatures = call ? signaturesOf(head, { kind: "declared", symbols }) : [];
      if (!call || signatures.length === 0) return symbols.length > 0;
      return signatures.some(({ parameters, offset }) => fitsSignature(matchArguments(call, parameters, offset)));
    });
  });

  private get olds(): CodeSymbol[] {
    return this.changes.flatMap(({ before }) => before ?? []);
  }

  private isNamesake(symbol: CodeSymbol): boolean {
    return couldMean(this.use, symbol) && canReach(this.context.head, symbol, this.use.file.path);
  }

  private mayMean(symbol: CodeSymbol): boolean {
    return this.isNamesake(symbol) && (!this.isNamedAfterType() || namesOwner(this.use, symbol));
  }

  private hasNamesake(test: (symbol: CodeSymbol) => boolean = () => true): boolean {
    const { file, reference } = this.use;
    return this.context.graph.declares(reference.name, file.language, (each) => this.isNamesake(each) && test(each));
  }

  private isNamedAfterType(): boolean {
    return this.olds.some((old) => namesOwner(this.use, old));
  }

  /** Whether the use is in the declaration's folder, or in a file that names its type. */
  private isNear(): boolean {
    const { path, lines } = this.use.file;
    return this.olds.some(
      (old) => folderOf(old.path) === folderOf(path) || (old.owner && mentions(lines.text, old.owner.name)),
    );
  }

  isSharedWithDependency(): boolean {
    return this.olds.some((old) => isUsedOnExternal(this.context, old));
  }

  private isOnlyChoice(): boolean {
    return this.nameAloneTells() && this.isVisible() && !this.hasRival();
  }

  /** Whether only the name of the receiver rules some declaration out. */
  private hasRival(): boolean {
    return this.isNamedAfterType() && this.hasNamesake((symbol) => !namesOwner(this.use, symbol));
  }

  private nameAloneTells(): boolean {
    const { file, reference } = this.use;
    const { dynamic, externalStaysExternal } = file.language.traits;
    if (reference.usage === "key") return false;
    if (dynamic)
      return isDistinctive(reference.name) && (this.isNear() || this.olds.some((old) => isCallable(old.declaration)));
    // No external type can have a member that only this package may name.
    const isPackageOnly = this.olds.every(({ declaration }) => (declaration.visibility ?? "public") !== "public");
    return (externalStaysExternal && isPackageOnly) || isDistinctive(reference.name);
  }

  /** Whether the file could see the declaration. A bare name that the base could not find was not seen to mean it. */
  private isVisible(): boolean {
    const { file, reference, before } = this.use;
    const isMember = this.olds.some((old) => old.isMember);
    if (!file.language.traits.preprocessor) return reference.receiver !== undefined || isMember;
    // Where headers are included as text, a file can only mean what it includes, and a bare member would be found there.
    if (!reference.receiver && isMember) return false;
    // A framework's classes have most of the short method names too.
    const isMethod =
      this.olds.some(({ kind }) => kind === "method") || (reference.call && file.language.traits.overloads);
    if (isMethod && wordsOf(reference.name).length < 3) return false;
    const from = (before ?? this.use).file.path;
    const included = this.context.base.modules(file.language).ambientFiles?.(from, reference.name) ?? [];
    return this.olds.some(({ path }) => path === from || included.includes(path));
  }
}

const isPrivate = ({ name, declaration }: CodeSymbol): boolean => name === "" || declaration.visibility === "file";

const isLackedByValue = (binding: Binding): boolean =>
  binding.kind === "missing" && !binding.origin && binding.receiver?.kind === "named";

const spokenAs = memoised((name) => ` ${wordsOf(name).join(" ")}`);

/** Whether a receiver is named after the type that has a member, as `frozen_trial` is after `FrozenTrial`. */
function namesOwner({ file, reference }: Use, { owner, isMember }: CodeSymbol): boolean {
  const [receiver, type] = [spokenAs(receiverOf(file.facts, reference)?.name ?? ""), spokenAs(owner?.name ?? "")];
  return isMember && receiver.length > 4 && type.length > 4 && (receiver.endsWith(type) || type.endsWith(receiver));
}

const LONGEST_TRAIL = 12;

/** Whether a value is had from a dependency's module by way of calls, members and locals alone. */
function comesFromDependency(resolver: Resolver, file: SourceFile, value: Expression | undefined): boolean {
  for (let [step, source] = [0, value]; source && step < LONGEST_TRAIL; step += 1) {
    const reference = source.kind === "reference" ? file.facts.references[source.index] : undefined;
    const binding = reference && resolver.resolve(file, reference);
    if (binding?.kind === "external" && !binding.isOpaque && !binding.stub) return binding.qualifier !== undefined;
    // Where namespaces are open, a name that ours lack is a library's.
    const isQualified = reference?.receiver && reference.call && binding?.kind === "missing" && binding.open.length > 0;
    if (isQualified && file.lines.text.endsWith("::", reference.start)) return true;
    const [held, ...others] = symbolsOf(binding);
    if (held) source = held.isLocal && others.length === 0 ? held.declaration.value : undefined;
    else if (source.kind === "operation") source = file.facts.obligations[source.index]?.operands[0];
    else source = source.kind === "result" || source.kind === "awaited" ? source.of : reference?.receiver;
  }
  return false;
}

const usedOnExternal = new WeakMap<CodeSymbol, boolean>();

/** Whether a member's name is seen on something from a dependency, as the name of a wrapper or an override often is. */
function isUsedOnExternal({ base, graph, patch }: Context, old: CodeSymbol): boolean {
  return remember(usedOnExternal, old, () => {
    const { file, declaration, name } = old;
    if (hasFlag(declaration, "override") && symbolsOf(base.hierarchy.inherited(old)).length === 0) return true;
    const inside = file
      .referencesTo(name)
      .filter(({ start }) => start > declaration.end && contains(declaration.extent, start));
    if (inside.some((inner) => base.resolve(file, inner).kind !== "declared")) return true;
    const isGone = patch.successorOf(old)?.name !== name;
    const showsIt = ({ binding, isWritten }: Use) =>
      binding.kind === "external" || (isGone && isWritten && isUndecided(binding));
    return graph.usesOf(name).some(showsIt);
  });
}

/** Whether the patch took away a use of the same name on a receiver of the same name. */
function wasUpdatedAlike(context: Context, { file, reference }: Use): boolean {
  const on = receiverOf(file.facts, reference);
  return on !== undefined && isWrittenLessOften(context, file.lines.slice({ start: on.start, end: reference.end }));
}

const isWrittenLessOften = memoisedPer(({ base, head, patch }: Context, spelling) => {
  const count = (text = "") => text.split(spelling).length;
  return patch.files.some(
    ({ basePath, headPath }) =>
      basePath && headPath && count(base.tree.text(basePath)) > count(head.tree.text(headPath)),
  );
});
