import type { FactsReader } from "../facts/reader.js";
import { languageOf } from "../languages/index.js";
import type { Language, ModuleLookup, ModuleSystem, Project } from "../languages/language.js";
import { isDefined, remember } from "../model/collections.js";
import { countStep } from "../model/deadline.js";
import type { Expression, FileFacts, Reference } from "../model/facts.js";
import type { Tree } from "../snapshot/tree.js";
import { Hierarchy } from "./hierarchy.js";
import { CIRCULAR, type Meaning, NOT_KNOWN, outsideName } from "./meaning.js";
import { Members } from "./members.js";
import { Scopes } from "./scopes.js";
import { Unit } from "./unit.js";
import { Values } from "./values.js";

/** A chain of lookups this long is generated code, and would otherwise overflow the stack. */
const MAX_DEPTH = 150;

const UNREAD_FILE = "a file that is not parsed";

/** Resolves the references of one tree, parsing only the files that an answer needs. */
export class Graph implements Project {
  readonly scopes = new Scopes(this);
  readonly members = new Members(this);
  readonly hierarchy = new Hierarchy(this);
  readonly values = new Values(this);
  /** How often a lookup was cut short by a cycle. An answer that was found across a cut holds only there. */
  cuts = 0;
  /** A lookup first passes over unlikely files, and counts them. One that then fails is made again in full. */
  isHurried = false;
  shortcuts = 0;
  private readonly units = new Map<string, Unit | undefined>();
  private readonly expected = new Set<string>();
  private readonly moduleSystems = new Map<string, ModuleSystem>();
  private readonly meanings = new Map<Unit, Map<Reference, Meaning>>();
  private depth = 0;

  constructor(
    readonly tree: Tree,
    private readonly reader: FactsReader,
  ) {}

  /** Nothing for a file that is absent, not source, or not readable. */
  unit(path: string): Unit | undefined {
    countStep();
    return remember(this.units, path, () => {
      const [language, reading] = [languageOf(path), this.reader.reading(this.tree, path)];
      const lines = reading && this.tree.lines(path);
      return language && reading && lines && new Unit(path, language, reading, lines);
    });
  }

  /** A file, read as far as its functions mention a name. */
  unitNaming(path: string, name: string): Unit | undefined {
    this.foresee([path], name);
    return this.unit(path)?.read([name]);
  }

  /** Says that the functions of these files that mention a name will be asked about, which may spare a second parse. */
  foresee(paths: Iterable<string>, name: string): void {
    for (const path of paths) this.reader.foresee(path, name);
  }

  /** Says that these files are about to be asked for, in this order. It changes only how soon they are ready. */
  expect(paths: readonly string[]): void {
    const unread = paths.filter((path) => !this.units.has(path) && !this.expected.has(path));
    if (unread.length < 2) return;
    for (const path of unread) this.expected.add(path);
    this.reader.expect({ tree: this.tree, paths: unread });
  }

  /** The same for the two sides of a patch. */
  expectWith(paths: readonly string[], other: Graph): void {
    this.reader.expect({ tree: this.tree, paths }, { tree: other.tree, paths });
  }

  factsOf(path: string, name?: string): FileFacts | undefined {
    return (name === undefined ? this.unit(path) : this.unitNaming(path, name))?.facts;
  }

  /** Those of `paths` that mention a name, parsed. */
  unitsMentioning(paths: readonly string[], name: string): Unit[] {
    const mentioning = this.tree.searchIn(paths, name);
    this.expect(mentioning);
    return mentioning.map((path) => this.unit(path)).filter(isDefined);
  }

  /** Why a name that none of these files was found to declare may be declared in one all the same. */
  gapAmong(paths: readonly string[], name: string): string | undefined {
    const isUnread = (path: string) =>
      languageOf(path) &&
      languageOf(path)?.mayDeclare?.(this.tree.text(path) ?? "", name) !== false &&
      !this.unit(path);
    const unread =
      this.tree.searchIn(paths, name).find(isUnread) ??
      paths.find((path) => this.tree.problemWith(path) || this.tree.entries.get(path)?.isLink);
    return unread && UNREAD_FILE;
  }

  modules(language: Language): ModuleSystem {
    return remember(this.moduleSystems, language.family, () => language.modules(this));
  }

  /** What a reference names. Imports are followed to what they import. */
  resolve(unit: Unit, reference: Reference): Meaning {
    countStep();
    const known = remember(this.meanings, unit, () => new Map<Reference, Meaning>());
    const remembered = known.get(reference);
    if (remembered === CIRCULAR || (!remembered && this.depth > MAX_DEPTH)) this.cuts += 1;
    if (remembered) return remembered;
    if (this.depth > MAX_DEPTH) return NOT_KNOWN;
    known.set(reference, CIRCULAR);
    this.depth += 1;
    const { isHurried, shortcuts } = this;
    this.isHurried = true;
    let meaning = this.lookUp(unit, reference);
    this.isHurried = false;
    if (meaning.kind === "missing" && this.shortcuts !== shortcuts) meaning = this.lookUp(unit, reference);
    this.isHurried = isHurried;
    this.shortcuts = shortcuts;
    this.depth -= 1;
    if (meaning === CIRCULAR) known.delete(reference);
    else known.set(reference, meaning);
    return meaning;
  }

  /** What an expression in a scope evaluates to. A variable gives its value, not itself. */
  evaluate(unit: Unit, scope: number, expression: Expression | undefined): Meaning {
    countStep();
    return this.values.evaluate(unit, scope, expression);
  }

  private lookUp(unit: Unit, reference: Reference): Meaning {
    const { name, receiver, scope, space } = reference;
    if (reference.usage === "module") return meaningOf(this.modules(unit.language).resolve(name, unit.path), name);
    if (!receiver) return this.scopes.lookUp(unit, reference);
    const on = this.evaluate(unit, scope, receiver);
    if (on === CIRCULAR) return on;
    if (on.kind === "missing") {
      const failed = receiver.kind === "reference" ? unit.facts.references[receiver.index] : undefined;
      return { kind: "missing", open: on.open, origin: on.origin ?? (failed && { unit, reference: failed }) };
    }
    const meaning = this.members.lookUp(on, { name, space, from: unit });
    // A preprocessor replaces a macro even after a dot.
    const mayBeMacro = meaning.kind === "missing" && unit.language.traits.openNamespaces;
    const macro = mayBeMacro ? this.scopes.lookUp(unit, { ...reference, scope: 0, space: "macro" }) : undefined;
    if (macro?.kind === "declared" && !macro.distant && macro.entities.some(({ kind }) => kind === "macro"))
      return macro;
    return meaning.kind === "declared" || meaning.kind === "missing" ? { ...meaning, receiver: on } : meaning;
  }
}

export function meaningOf(lookup: ModuleLookup, name: string): Meaning {
  if (lookup.kind === "outside") return outsideName(name);
  return lookup.kind === "missing" ? { kind: "missing", open: lookup.open ? [lookup.open] : [] } : lookup;
}
