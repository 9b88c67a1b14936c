/** Collects the places that a change would touch, each with the place that it follows from. */

import type { Graph } from "../../graph/graph.js";
import { entitiesOf, type Meaning } from "../../graph/meaning.js";
import { type Referrer, referrersOf, sourcesMentioning, subtypesOf } from "../../graph/referrers.js";
import type { Entity, Unit } from "../../graph/unit.js";
import { isDefined } from "../../model/collections.js";
import { hasFlag, isType } from "../../model/facts.js";
import { isInside } from "../../model/paths.js";
import type { Role, Unchecked } from "../../model/report.js";
import { contains, plural } from "../../model/text.js";
import { isSymbol, overridersOf, roleOfPath, symbolAround } from "../symbols.js";
import { implicitRelatives } from "./implicit.js";
import { type Mention, pathMentions, textMentions } from "./mentions.js";

export const RELATIONS = [
  "declaration",
  "override",
  "overridden",
  "subtype",
  "re-export",
  "import",
  "call",
  "use",
  "mention",
] as const;
export type Relation = (typeof RELATIONS)[number];

export interface Place {
  /** `path:line`. */
  id: string;
  path: string;
  line: number;
  role: Role;
  relation: Relation;
  /** The declaration that it is or lies in. */
  within?: string;
  /** The text of the line. */
  source: string;
  /** False where only the name matches: in text, on a value of unknown type, or by an implicit interface. */
  isCertain: boolean;
  /** The id of the place that it follows from. Without one it follows from the target itself. */
  via?: string;
}

const MAX_SOURCE = 200;
const idOf = ({ path, line }: { path: string; line: number }) => `${path}:${line}`;

export class Cascade {
  readonly unchecked: Unchecked[] = [];
  private readonly found = new Map<string, Place>();

  constructor(
    private readonly graph: Graph,
    private readonly maxFiles: number,
    /** Whether a place is the target or part of it. */
    private readonly isTarget: (place: { path: string; line: number }) => boolean,
  ) {}

  /** An import that another file goes through is a re-export. */
  get places(): Place[] {
    const all = [...this.found.values()].map((place) =>
      this.found.has(place.via ?? "") ? place : { ...place, via: undefined },
    );
    const passedOn = new Set(
      all.filter(({ via, path }) => via && this.found.get(via)?.path !== path).map(({ via }) => via),
    );
    return all.map((place) =>
      place.relation === "import" && passedOn.has(place.id) ? { ...place, relation: "re-export" } : place,
    );
  }

  followSymbol(declarations: readonly Entity[]): void {
    for (const entity of declarations) this.addDeclaration(entity, "declaration");
    const relatives = declarations.flatMap((entity) => this.addRelatives(entity));
    for (const entity of [...declarations, ...relatives]) this.addReferrers(entity);
    const [first] = declarations;
    if (first) this.addImplicitRelatives(first);
    if (first && first.kind !== "constructor") this.addMentions(textMentions(this.graph, first, this.maxFiles));
  }

  followPath(path: string): void {
    const { graph, maxFiles } = this;
    const files = graph.tree.has(path) ? [path] : graph.tree.paths.filter((file) => isInside(file, path));
    const symbols = files.slice(0, maxFiles).flatMap((file) => {
      this.addImporters(file);
      return graph.unit(file)?.entities.filter((entity) => !entity.isMember && isSymbol(entity)) ?? [];
    });
    for (const entity of symbols.slice(0, maxFiles)) this.addReferrers(entity);
    this.skipped(path, files.length - maxFiles, "file", "in it");
    this.skipped(path, symbols.length - maxFiles, "declaration", "in it");
    this.addMentions(pathMentions(graph, path, maxFiles));
  }

  private addImporters(path: string): void {
    const { graph, maxFiles } = this;
    const language = graph.unit(path)?.language;
    if (!language) return;
    const paths = [
      ...new Set(
        graph
          .modules(language)
          .importTerms(path)
          .flatMap((term) => sourcesMentioning(graph, language, term)),
      ),
    ];
    this.skipped(path, paths.length - maxFiles, "file", "that may import it");
    for (const unit of paths
      .slice(0, maxFiles)
      .map((other) => graph.unit(other))
      .filter(isDefined)) {
      for (const reference of unit.facts.references.filter(({ usage }) => usage === "module" || usage === "import")) {
        const meaning = graph.resolve(unit, reference);
        // Of a package of several files, only the uses of this file's declarations count.
        const isOurs =
          meaning.kind === "module" &&
          meaning.module.files.includes(path) &&
          meaning.module.files.every((file) => this.isTarget({ path: file, line: 0 }));
        if (isOurs) this.addReferrer({ unit, reference, meaning }, true);
      }
    }
  }

  /** Adds the hierarchy around a declaration, and gives the members that must keep in step with it. */
  private addRelatives(entity: Entity): Entity[] {
    const { graph, maxFiles } = this;
    if (isType(entity.declaration)) {
      const subtypes = subtypesOf(graph, entity, maxFiles);
      for (const subtype of subtypes) {
        const parent = graph.hierarchy
          .ancestry(subtype)
          .ancestors.find((ancestor) => ancestor === entity || subtypes.includes(ancestor));
        this.addDeclaration(subtype, "subtype", parent);
      }
      return [];
    }
    if (!entity.isMember || entity.kind === "constructor") return [];
    const parents = graph.hierarchy.overridden(entity);
    for (const [index, parent] of parents.entries()) this.addDeclaration(parent, "overridden", parents[index - 1]);
    const units = this.unitsNaming(entity);
    const overriders = [entity, ...parents].flatMap((member) => overridersOf(graph, member, units));
    for (const overrider of overriders)
      this.addDeclaration(overrider, "override", entitiesOf(graph.hierarchy.inherited(overrider))[0]);
    return [...new Set([...parents, ...overriders])].filter((relative) => relative !== entity);
  }

  /** Having an interface's methods may be chance, so nothing that follows from it is certain. */
  private addImplicitRelatives(entity: Entity): void {
    if (entity.unit.language.traits.interfaces !== "implicit" || !entity.isMember) return;
    for (const other of implicitRelatives(this.graph, entity, this.unitsNaming(entity))) {
      const relation = other.owner?.kind === "interface" ? "overridden" : "override";
      this.add(other.path, other.line, { relation, within: other.qualifiedName, isCertain: false });
      this.addReferrers(other, false);
    }
  }

  private unitsNaming({ unit, name }: Entity): Unit[] {
    const paths = sourcesMentioning(this.graph, unit.language, name).slice(0, this.maxFiles);
    return paths.map((path) => this.graph.unit(path)).filter(isDefined);
  }

  /** A constructor is called by the name of its type. */
  private addReferrers(entity: Entity, isCertain = true): void {
    const type = entity.kind === "constructor" ? entity.owner : undefined;
    const { certain, possible, skipped } = referrersOf(this.graph, entity, this.maxFiles);
    const constructions = type
      ? referrersOf(this.graph, type, this.maxFiles).certain.filter(({ reference }) => reference.call)
      : [];
    for (const referrer of [...certain, ...constructions]) this.addReferrer(referrer, isCertain, entity);
    for (const referrer of type ? [] : possible) this.addReferrer(referrer, false);
    this.skipped(entity.path, skipped, "file", `that mention \`${entity.name}\``);
  }

  private addReferrer({ unit, reference, meaning }: Referrer, isCertain: boolean, entity?: Entity): void {
    const line = unit.lines.lineAt(reference.start);
    const isImport = reference.usage === "import" || reference.usage === "module";
    const isExport =
      isImport &&
      unit.entities.some(
        ({ declaration }) => hasFlag(declaration, "export-only") && contains(declaration.extent, reference.start),
      );
    const via = [...importsOn(meaning), entity].find((step) => step && idOf(step) !== idOf({ path: unit.path, line }));
    this.add(unit.path, line, {
      relation: isExport ? "re-export" : isImport ? "import" : reference.call ? "call" : "use",
      within: symbolAround(unit, reference.start)?.qualifiedName,
      isCertain,
      via: via && idOf(via),
    });
  }

  private addDeclaration(entity: Entity, relation: Relation, via?: Entity): void {
    this.add(entity.path, entity.line, {
      relation,
      within: entity.qualifiedName,
      isCertain: true,
      via: via && idOf(via),
    });
  }

  private addMentions(mentions: readonly Mention[]): void {
    for (const { path, line, role } of mentions) this.add(path, line, { relation: "mention", isCertain: false, role });
  }

  /** A line is listed once, for the first certain reason. */
  private add(
    path: string,
    line: number,
    details: Pick<Place, "relation" | "within" | "isCertain" | "via"> & { role?: Role },
  ): void {
    const id = idOf({ path, line });
    const known = this.found.get(id);
    if (this.isTarget({ path, line }) || (known && (known.isCertain || !details.isCertain))) return;
    const source = (this.graph.tree.lines(path)?.line(line) ?? "").trim().slice(0, MAX_SOURCE);
    this.found.set(id, { id, path, line, role: roleOfPath(path), ...details, source });
  }

  private skipped(path: string, count: number, noun: string, which: string): void {
    const reason = `${plural(count, `more ${noun}`)} ${which} went unread (limits.maxFilesPerName)`;
    if (count > 0 && !this.unchecked.some((item) => item.reason === reason)) this.unchecked.push({ path, reason });
  }
}

/** The imports that a lookup went through, the nearest first. */
const importsOn = (meaning: Meaning): readonly Entity[] =>
  meaning.kind === "declared" || meaning.kind === "module" ? (meaning.via ?? []) : [];
