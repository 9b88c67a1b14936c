/** Finds the files of the head tree in which a name may mean a declaration of either tree, by their text alone. */

import type { Graph } from "../graph/graph.js";
import { ableToName, isDefaultExport, mayImport, mayUse } from "../graph/namers.js";
import { canReach, sourcesMentioning } from "../graph/referrers.js";
import type { Entity } from "../graph/unit.js";
import { isDistinctive } from "../model/text.js";
import type { Patch } from "./patch.js";

export interface Narrowing {
  /** Only the files that may import this one. */
  through?: string;
  /** Only those that also mention this. */
  qualifier?: string;
  /** Only those that may construct the type. */
  isBuilt?: boolean;
}

export class Mentioners {
  constructor(
    private readonly base: Graph,
    private readonly head: Graph,
    private readonly patch: Patch,
  ) {}

  graphOf(entity: Entity): Graph {
    return this.base.unit(entity.path) === entity.unit ? this.base : this.head;
  }

  headPathOf(entity: Entity): string {
    return (this.graphOf(entity) === this.base ? this.patch.headPathOf(entity.path) : undefined) ?? entity.path;
  }

  /** A file that the patch touched may have imported it in either tree. */
  mayImport(graph: Graph, from: string, path: string): boolean {
    return this.patch.fileAtHead(from) !== undefined || mayImport(graph, from, path);
  }

  of(entity: Entity, { through, qualifier, isBuilt }: Narrowing): string[] {
    const { name, declaration, unit } = entity;
    if (declaration.visibility === "file") return [];
    const { head } = this;
    let paths = isDefaultExport(entity) ? this.importersOf(entity, entity.path) : this.naming(entity);
    if (qualifier) paths = head.tree.searchIn(paths, qualifier);
    if (through !== undefined && !isDistinctive(name)) {
      const importers = new Set(this.importersOf(entity, through));
      paths = paths.filter((path) => importers.has(path) || path.startsWith(through.replace(/(\/[^/]*|\.\w+)$/, "/")));
    }
    const { mayBuild, mayAlias } = unit.language;
    const passes = (text = "") => mayBuild?.(text, name) !== false || mayAlias?.(text, name) !== false;
    return isBuilt ? paths.filter((path) => passes(head.tree.text(path))) : paths;
  }

  private naming(entity: Entity): string[] {
    const { head, patch } = this;
    const { name, isMember, unit } = entity;
    const graph = this.graphOf(entity);
    const paths = sourcesMentioning(head, unit.language, name).filter((path) => mayUse(head, path, name));
    // A file that the patch touched may have passed the name on in the base, and no longer mention it.
    const earlier = graph === head || isMember ? [] : patch.files.flatMap(({ basePath }) => basePath ?? []);
    const able = new Set(ableToName(graph, entity, [...paths, ...graph.tree.searchIn(earlier, name)]));
    const isImportedNow = (path: string) =>
      !isMember && unit.language.traits.importsByHome && mayImport(head, path, this.headPathOf(entity));
    return paths.filter(
      (path) =>
        able.has(path) ||
        ((patch.fileAtHead(path) || isImportedNow(path)) && canReach(graph, entity, patch.basePathOf(path) ?? path)),
    );
  }

  private importersOf(entity: Entity, path: string): string[] {
    const [graph, { language }] = [this.graphOf(entity), entity.unit];
    return graph
      .modules(language)
      .importTerms(path)
      .flatMap((term) => sourcesMentioning(this.head, language, term))
      .filter((file) => this.mayImport(graph, file, path));
  }
}
