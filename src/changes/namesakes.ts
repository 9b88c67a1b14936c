/** What a reference must have meant when its receiver cannot be typed, because nothing else has its name. */

import type { Limits } from "../config/limits.js";
import type { Graph } from "../graph/graph.js";
import { entitiesOf } from "../graph/meaning.js";
import { canReach, sourcesMentioning } from "../graph/referrers.js";
import type { Entity } from "../graph/unit.js";
import type { Language } from "../languages/language.js";
import { groupBy, remember } from "../model/collections.js";
import { hasFlag, isCallable } from "../model/facts.js";
import { folderOf } from "../model/paths.js";
import { isDistinctive, mentions } from "../model/text.js";
import type { Patch, SymbolChange } from "./patch.js";
import type { Use } from "./uses.js";

export interface Guess {
  /** The changes to declarations that the reference may have meant. */
  changes: SymbolChange[];
  /** Every declaration in the head that it could mean now. */
  remaining: Entity[];
  /** Why it may mean something else. Nothing when nothing else could be meant. */
  doubt?: string;
  /** Nothing but the bare name ties it to the change. */
  isWeak: boolean;
}

export class Namesakes {
  private readonly changesByName: Map<string | undefined, SymbolChange[]>;
  private readonly usesByName: Map<string, Use[]>;
  private readonly declarations = new Map<string, Entity[] | undefined>();

  constructor(
    private readonly base: Graph,
    private readonly head: Graph,
    private readonly patch: Patch,
    uses: readonly Use[],
    private readonly limits: Limits,
  ) {
    this.changesByName = groupBy(patch.symbols, ({ before }) => before?.name);
    this.usesByName = groupBy(uses, ({ reference }) => reference.name);
  }

  usesOf(name: string): readonly Use[] {
    return this.usesByName.get(name) ?? [];
  }

  changesNamed(name: string, language: Language): SymbolChange[] {
    return (this.changesByName.get(name) ?? []).filter(
      ({ before }) => before?.unit.language.family === language.family,
    );
  }

  /** Every declaration of a name in the head, other than imports and locals. Nothing when it is too common to list. */
  declaredInHead(name: string, language: Language): Entity[] | undefined {
    return remember(this.declarations, `${language.family} ${name}`, () => {
      const paths = sourcesMentioning(this.head, language, name);
      if (paths.length > this.limits.maxFilesPerName) return undefined;
      const named = paths.flatMap((path) => this.head.unit(path)?.named(name) ?? []);
      return named.filter(
        (entity) => entity.kind !== "import" && entity.kind !== "extension" && (entity.isMember || !entity.isLocal),
      );
    });
  }

  /** For a use that resolves in neither tree, the changes of the given kinds that it may follow from. */
  guess(use: Use, kinds: ReadonlySet<SymbolChange["kind"]>): Guess | undefined {
    const { unit, reference, meaning, before } = use;
    const isUndecided = ({ kind }: { kind: string }) => kind === "unknown" || kind === "missing";
    if (!isUndecided(meaning) || (before && !isUndecided(before.meaning)) || reference.usage === "module")
      return undefined;
    if ([meaning, before?.meaning].some((each) => each?.kind === "missing" && (each.origin || each.open.length === 0)))
      return undefined;
    const { name } = reference;
    const { traits } = unit.language;
    const couldBeMeant = (entity: Entity) => {
      if (reference.space === "method" && !isCallable(entity.declaration)) return false;
      if (reference.space === "data" && isCallable(entity.declaration)) return false;
      return reference.receiver ? entity.isMember : traits.bareMembers === "everywhere" || !entity.isMember;
    };
    const changes = this.changesNamed(name, unit.language).filter(
      ({ kind, before: old }) =>
        kinds.has(kind) &&
        old &&
        old.kind !== "import" &&
        couldBeMeant(old) &&
        canReach(this.base, old, before?.unit.path ?? unit.path),
    );
    const olds = changes.flatMap(({ before: old }) => old ?? []);
    if (olds.length === 0 || traits.commonMembers.has(name) || traits.universalMembers.has(name)) return undefined;
    const isPrivate = olds.every(({ declaration }) =>
      ["private", "package", "file"].includes(declaration.visibility ?? ""),
    );
    const declared = this.declaredInHead(name, unit.language);
    if (!declared) return undefined;
    const remaining = declared.filter(
      (entity) =>
        couldBeMeant(entity) && !hasFlag(entity.declaration, "out-of-line") && canReach(this.head, entity, unit.path),
    );
    const isNear = olds.some(
      (old) => folderOf(old.path) === folderOf(unit.path) || (old.owner && mentions(unit.lines.text, old.owner.name)),
    );
    const isTelling =
      isDistinctive(name) ||
      (isPrivate && !traits.dynamic && reference.usage !== "key" && traits.interfaces === "implicit");
    const doubt = this.isUsedOutside(name, olds)
      ? `a dependency also has a \`${name}\``
      : !isTelling ||
          reference.usage === "key" ||
          (traits.dynamic && !isNear && !olds.some(({ declaration }) => isCallable(declaration)))
        ? "the type of its receiver is not known"
        : undefined;
    return { changes, remaining, doubt, isWeak: doubt !== undefined && !isNear && !this.wasUpdatedAlike(use) };
  }

  /** Whether the name is seen on something from outside the repository, as a wrapper's name often is. */
  private isUsedOutside(name: string, olds: readonly Entity[]): boolean {
    const delegates = (old: Entity) =>
      hasFlag(old.declaration, "override") && entitiesOf(this.base.hierarchy.inherited(old)).length === 0
        ? true
        : old.unit.referencesTo(name).some((inner) => {
            const { start, end } = old.declaration.extent;
            return (
              inner.start > old.declaration.end &&
              inner.start >= start &&
              inner.end <= end &&
              this.base.resolve(old.unit, inner).kind !== "declared"
            );
          });
    const isOutside = ({ meaning, isWritten, before }: Use) =>
      meaning.kind === "outside" || (isWritten && !before && meaning.kind === "unknown");
    return olds.some(delegates) || this.usesOf(name).some(isOutside);
  }

  /** Whether the patch rewrote a line that had the same name on a receiver of the same name. */
  private wasUpdatedAlike({ unit, reference }: Use): boolean {
    const on = reference.receiver?.kind === "reference" ? unit.facts.references[reference.receiver.index] : undefined;
    if (!on) return false;
    const spelled = unit.lines.slice({ start: on.start, end: reference.end });
    const count = (text: string | undefined) => (text ?? "").split(spelled).length;
    return this.patch.files.some(
      ({ basePath, headPath }) =>
        basePath && headPath && count(this.base.tree.text(basePath)) > count(this.head.tree.text(headPath)),
    );
  }
}
