import type { Limits } from "../config/limits.js";
import { decide } from "../graph/decide.js";
import type { Graph } from "../graph/graph.js";
import { entitiesOf, type Meaning, NOT_KNOWN } from "../graph/meaning.js";
import type { Entity, Unit } from "../graph/unit.js";
import { groupBy, isDefined, remember, unique } from "../model/collections.js";
import { type Reference, receiverOf } from "../model/facts.js";
import { isVendored } from "../model/roles.js";
import type { Candidates } from "./candidates.js";
import { Namesakes } from "./namesakes.js";
import { BREAKING_KINDS, type Patch, type SymbolChange } from "./patch.js";
import { Twins } from "./twins.js";

/** A reference, resolved in its own tree. */
export interface Resolved {
  unit: Unit;
  reference: Reference;
  meaning: Meaning;
}

/** A reference of the head tree, with what it was in the base. One that the patch added has no `before`. */
export interface Use extends Resolved {
  before?: Resolved;
  /** The patch wrote its line. */
  isWritten: boolean;
}

/** Most uses are plainly sound in the head, and then nothing asks what they meant in the base. */
class ResolvedLater implements Resolved {
  private known: Meaning | undefined = undefined;

  constructor(
    private readonly graph: Graph,
    readonly unit: Unit,
    readonly reference: Reference,
  ) {}

  get meaning(): Meaning {
    this.known ??= this.graph.resolve(this.unit, this.reference);
    return this.known;
  }

  set meaning(meaning: Meaning) {
    this.known = meaning;
  }
}

/** What may tell a language where its modules are. */
const MANIFEST = /\.(json|toml|cfg|mod|work)$|(^|\/)(setup\.py|\w+\.config\.\w+)$/;
const MODULE_HOOKS = ["__all__", "__getattr__", "default"];

/** The references that a patch may have affected, each resolved twice. */
export class Uses {
  readonly all: readonly Use[];
  /** The head files that the patch touched or that mention something that it changed. */
  readonly units: readonly Unit[];
  readonly namesakes: Namesakes;
  private readonly movingNames: ReadonlySet<string> | undefined;
  private readonly knownTwins = new Map<Unit, Twins | undefined>();

  constructor(
    private readonly base: Graph,
    private readonly head: Graph,
    private readonly patch: Patch,
    private readonly candidates: Candidates,
    limits: Limits,
  ) {
    const touched = patch.files.flatMap(({ headPath }) =>
      headPath === undefined || isVendored(headPath) ? [] : (head.unit(headPath) ?? []),
    );
    this.movingNames = this.namesThatMayMove(touched);
    const paths = unique([
      ...patch.files.map(({ headPath }) => headPath).filter(isDefined),
      ...this.candidates.names.keys(),
    ]);
    const own = paths.filter((path) => !isVendored(path)).sort();
    const fullyChecked = touched.filter(({ path }) => !this.movingNames || patch.basePathOf(path) !== path);
    head.expect(unique(fullyChecked.flatMap((unit) => importedFiles(head, unit))));
    head.expect(own);
    // The touched files are at hand, so other cores get the time that those take to parse the rest.
    const inTouched = new Map(touched.map((unit) => [unit, this.resolveIn(unit)]));
    this.all = own.flatMap((path) => {
      const unit = head.unit(path);
      return unit ? (inTouched.get(unit) ?? this.resolveIn(unit)) : [];
    });
    this.units = own.flatMap((path) => head.unit(path) ?? []);
    this.namesakes = new Namesakes(base, head, patch, this.all, limits, this.candidates.passedOver);
  }

  /** Asks a language's type checker about the members that the facts could not place. */
  async consultCheckers(): Promise<void> {
    const isOpen = (meaning: Meaning) =>
      meaning.kind === "unknown" || (meaning.kind === "missing" && meaning.open.length > 0 && !meaning.origin);
    const isUndecided = ({ unit, reference, meaning, before }: Use) => {
      if (!unit.language.decide || !reference.receiver || !before) return false;
      const isLost = meaning.kind === "missing" && !meaning.origin && isOpen(before.meaning);
      const matters = ({ kind, before: old }: SymbolChange) =>
        old?.isMember && BREAKING_KINDS.has(kind) && (kind !== "signature" || reference.call);
      return (
        (meaning.kind === "unknown" || isLost) &&
        this.namesakes.changesNamed(reference.name, unit.language).some(matters)
      );
    };
    for (const uses of groupBy(this.all.filter(isUndecided), ({ unit }) => unit.language.family).values()) {
      const language = uses[0]?.unit.language;
      if (!language) continue;
      await decide(
        this.base,
        language,
        uses.flatMap(({ before }) => (before && isOpen(before.meaning) ? before : [])),
      );
      const meansChanged = ({ before }: Use) =>
        entitiesOf(before?.meaning).some((old) => this.patch.changesTo(old).length > 0);
      // The checker's answer for the base may be compared only with its own answer for the head.
      for (const use of uses) if (!meansChanged(use) && isOpen(use.meaning)) use.meaning = NOT_KNOWN;
      await decide(this.head, language, uses.filter(meansChanged));
    }
  }

  /** The changed names that a file mentions. */
  namesIn(unit: Unit): ReadonlySet<string> {
    return this.candidates.names.get(unit.path) ?? new Set();
  }

  /** Nothing for a file that the patch added. */
  twinsOf(unit: Unit): Twins | undefined {
    return this.pairOf(unit)?.level();
  }

  private pairOf(unit: Unit): Twins | undefined {
    return remember(this.knownTwins, unit, () => {
      const path = this.patch.basePathOf(unit.path);
      const before = path === undefined ? undefined : this.base.unit(path);
      const isSame = before?.facts === unit.facts;
      return before && new Twins(before, unit, isSame ? undefined : this.patch.fileAtHead(unit.path)?.diff);
    });
  }

  /**
   * The only names whose imports the patch can break, which spares parsing all else that a touched file imports.
   * Nothing where any import may break: a manifest changed, or a wildcard or a module's hook did.
   */
  private namesThatMayMove(touched: readonly Unit[]): Set<string> | undefined {
    const { files, symbols } = this.patch;
    if (files.some(({ basePath, headPath }) => MANIFEST.test(basePath ?? headPath ?? ""))) return undefined;
    const names = new Set([...this.candidates.names.values()].flatMap((followed) => [...followed]));
    for (const { before, after } of symbols) for (const entity of [before, after]) if (entity) names.add(entity.name);
    for (const unit of touched) {
      const twins = this.pairOf(unit);
      if (!twins) continue;
      if (losesWildcard(twins.before, unit) || losesWildcard(unit, twins.before)) return undefined;
      const [olds, news] = twins.unmatchedDeclarations();
      for (const { name } of [...lostAmong(olds, news), ...lostAmong(news, olds)]) names.add(name);
    }
    return MODULE_HOOKS.some((hook) => names.has(hook)) ? undefined : names;
  }

  private resolveIn(unit: Unit): Use[] {
    const found: Use[] = [];
    const twins = this.pairOf(unit);
    const file = this.patch.fileAtHead(unit.path);
    const lost = file && twins ? lostAmong(...twins.unmatchedDeclarations()) : [];
    const names = new Set([...this.namesIn(unit), ...lost.map(({ name }) => name)]);
    const checksImports = file !== undefined || this.candidates.importers.has(unit.path);
    const checksAll = file && twins && (losesWildcard(twins.before, unit) || this.changesPackage(twins.before, unit));
    const hasLooseImports = file && (!this.movingNames || file.basePath !== file.headPath);
    const sought = [...this.namesIn(unit), ...lost.flatMap(({ name, isLocal }) => (isLocal ? [] : name))];
    const words = checksAll ? undefined : sought.concat((hasLooseImports && unit.language.traits.localImport) || []);
    for (const version of [unit, twins?.before]) version?.read(words);
    const mayBreak = (reference: Reference) =>
      file?.basePath !== file?.headPath ||
      (this.movingNames?.has(reference.name) ?? file !== undefined) ||
      (this.candidates.importers.has(unit.path) && this.comesThroughChange(unit, reference, names));
    const isAffected = (reference: Reference) => {
      const isImport = reference.usage === "module" || (reference.usage === "import" && mayBreak(reference));
      if (names.has(reference.name) || (isImport && checksImports) || (checksAll && !reference.receiver)) return true;
      // A member is affected by a change to the type of what it is read from.
      const source = receiverOf(unit.facts, reference);
      return source !== undefined && names.has(source.name) && (file !== undefined || !this.isNamesake(unit, source));
    };
    for (const reference of unit.facts.references) {
      const isWritten = !twins || twins.isWritten(reference.start);
      if (!isWritten && !isAffected(reference) && !(reference.call && twins.isWritten(reference.call.end - 1)))
        continue;
      const old = twins?.ofReference(reference);
      const before = twins && old && new ResolvedLater(this.base, twins.before, old);
      found.push({ unit, reference, meaning: this.head.resolve(unit, reference), before, isWritten });
    }
    return found;
  }

  /** Whether a name in an untouched file means, in both trees, a declaration that the patch left as it was. */
  private isNamesake(unit: Unit, reference: Reference): boolean {
    const isLeftAlone = (meaning: Meaning) =>
      meaning.kind === "declared" &&
      meaning.entities.every(({ path }) => !this.patch.fileAtHead(path) && !this.patch.fileAtBase(path));
    const meaning = this.head.resolve(unit, reference);
    if (!isLeftAlone(meaning)) return false;
    const before = entitiesOf(meaning).every(({ isLocal }) => isLocal) ? undefined : this.base.unit(unit.path);
    return !before || isLeftAlone(this.base.resolve(before, reference));
  }

  /** Whether an import is from a module that has one of some names, or that is other files than it was. */
  private comesThroughChange({ facts, language, path }: Unit, imported: Reference, names: Set<string>): boolean {
    if (language.traits.importsByHome) return false;
    for (let source = receiverOf(facts, imported); source; source = receiverOf(facts, source)) {
      if (names.has(source.name)) return true;
      if (source.usage !== "module") continue;
      const { name } = source;
      const [before, after] = [this.base, this.head].map((graph) => graph.modules(language).resolve(name, path));
      return JSON.stringify(before) !== JSON.stringify(after);
    }
    return false;
  }

  /** A file that leaves its package no longer sees its old neighbours. */
  private changesPackage(before: Unit, after: Unit): boolean {
    const [old, fresh] = [this.base.modules(before.language), this.head.modules(after.language)];
    return (
      fresh.ambientFiles !== undefined &&
      !after.language.traits.openNamespaces &&
      old.idOf(before.path) !== fresh.idOf(after.path)
    );
  }
}

/** The files that may declare what a file imports by name. */
function importedFiles(graph: Graph, { facts, language, path }: Unit): readonly string[] {
  return facts.references.flatMap((reference) => {
    const source = reference.usage === "import" ? receiverOf(facts, reference) : undefined;
    const lookup = source?.usage === "module" ? graph.modules(language).resolve(source.name, path) : undefined;
    return lookup?.kind === "module" ? graph.scopes.filesFor(lookup.module, reference.name, language) : [];
  });
}

/** The old declarations of each name that a file now declares less often, or imports otherwise. */
function lostAmong(before: readonly Entity[], after: readonly Entity[]): Entity[] {
  const kept = groupBy(after, ({ name }) => name);
  return [...groupBy(before, ({ name }) => name)].flatMap(([name, olds]) => {
    const news = kept.get(name) ?? [];
    const isLost = olds.length > news.length || (olds[0]?.kind === "import" && olds[0].text !== news[0]?.text);
    return isLost ? olds : [];
  });
}

/** It goes by the text, since the other version may have it in a function that was not read. */
function losesWildcard(before: Unit, after: Unit): boolean {
  const kept = new Set(after.facts.wildcards.map((wildcard) => after.lines.slice(wildcard)));
  const isUnread = (text: string) => after.facts.unread?.some((body) => after.lines.slice(body).includes(text));
  return before.facts.wildcards.some((wildcard) => {
    const text = before.lines.slice(wildcard);
    return !kept.has(text) && !(before.scope(wildcard.scope).kind === "block" && isUnread(text));
  });
}
