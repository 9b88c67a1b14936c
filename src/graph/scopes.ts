import type { Language, Module } from "../languages/language.js";
import { remember } from "../model/collections.js";
import { hasFlag, isCallable, isType, type Reference } from "../model/facts.js";
import { stemOf } from "../model/paths.js";
import { type Graph, meaningOf } from "./graph.js";
import { entitiesOf, Gaps, type Meaning, type Missing, outsideName } from "./meaning.js";
import { bindsName, follow, type Query } from "./names.js";
import { canReach } from "./referrers.js";
import type { Entity, Unit } from "./unit.js";
import { throughWildcards, UNREAD_TEXT } from "./wildcards.js";

/** The names of the namespaces around a scope, outermost first. */
function namespacePath(unit: Unit, scope: number): string[] {
  const names: string[] = [];
  for (let owner = unit.ownerOf(scope); owner; owner = owner.owner) {
    if (owner.kind === "namespace" && !hasFlag(owner.declaration, "transparent")) names.unshift(owner.name);
  }
  return names;
}

/** What a name was found to mean, or else why it may exist all the same. */
interface Outcome {
  meaning: Meaning | undefined;
  missing: Missing;
}

/** Looks names up in lexical scopes, modules and namespaces. */
export class Scopes {
  private readonly outcomes = new Map<Unit, Map<string, Outcome>>();

  constructor(private readonly graph: Graph) {}

  /** What a name with no receiver means. */
  lookUp(unit: Unit, reference: Reference): Meaning {
    const query: Query = { name: reference.name, space: reference.space, from: unit };
    const gaps = new Gaps();
    // No wildcard can hide a root package from an import, and asking them would go round in circles.
    const isRoot = reference.usage === "import" && unit.named(query.name).length === 0;
    const imported = isRoot ? this.graph.modules(unit.language).global(query.name, unit.path) : undefined;
    if (imported && imported.kind !== "missing") return meaningOf(imported, query.name);
    let index = reference.scope;
    for (let scope = unit.scope(index); scope.kind === "block"; scope = unit.scope(index)) {
      const found = this.inScope(unit, index, reference, query, gaps, []);
      if (found) return found;
      index = scope.parent;
    }
    const outer = this.outsideBlocks(unit, index, reference, query);
    if (outer.meaning) return outer.meaning;
    gaps.sift(outer.missing);
    return gaps.missing();
  }

  /** A file uses most names many times, and outside its functions each means the same every time. */
  private outsideBlocks(unit: Unit, index: number, reference: Reference, query: Query): Outcome {
    const chain = unit.scopesFrom(index);
    const dependsOnPlace = ({ declaration }: Entity) =>
      declaration.visibleFrom !== undefined && chain.includes(declaration.scope);
    const isOwn = index === reference.scope && unit.scope(index).kind === "members";
    const isRepeatable = !isOwn && !query.followed?.size && !unit.named(query.name).some(dependsOnPlace);
    const known = isRepeatable ? remember(this.outcomes, unit, () => new Map<string, Outcome>()) : undefined;
    const key = `${index} ${query.space} ${query.name}`;
    const earlier = known?.get(key);
    if (earlier) return earlier;
    const [gaps, { cuts, shortcuts }] = [new Gaps(), this.graph];
    const outcome = { meaning: this.through(unit, chain, reference, query, gaps), missing: gaps.missing() };
    const isFound = outcome.meaning !== undefined && outcome.meaning.kind !== "missing";
    if (cuts === this.graph.cuts && (isFound || shortcuts === this.graph.shortcuts)) known?.set(key, outcome);
    return outcome;
  }

  private through(unit: Unit, chain: number[], reference: Reference, query: Query, gaps: Gaps): Meaning | undefined {
    const namespaces: string[][] = [];
    for (const index of chain) {
      const found =
        unit.scope(index).kind === "members"
          ? this.inTypeBody(unit, index, reference, query, gaps, namespaces)
          : this.inScope(unit, index, reference, query, gaps, namespaces);
      if (found) return found;
      const isSealed = unit.language.traits.sealedModules && unit.scope(index).kind === "namespace";
      if (isSealed && reference.space !== "macro") break;
    }
    const global = this.graph.modules(unit.language).global(query.name, unit.path);
    const meaning = gaps.sift(global && meaningOf(global, query.name)) ?? this.distant(namespaces, query);
    if (meaning) return meaning;
    const ambient = this.graph.modules(unit.language).ambientFiles?.(unit.path, query.name) ?? [];
    gaps.add(this.graph.gapAmong(ambient, query.name));
    return undefined;
  }

  /** The files of a module that are read to find a name. A sole file always is, since its wildcards may bring the name in. */
  filesFor({ files }: Module, name: string, language: Language): readonly string[] {
    return files.length === 1 ? files : this.likelyDeclarers(files, name, language);
  }

  private likelyDeclarers(paths: readonly string[], name: string, { mayDeclare }: Language): string[] {
    const { tree } = this.graph;
    const found = tree.searchIn(paths, name);
    return mayDeclare ? found.filter((path) => mayDeclare(tree.text(path) ?? "", name)) : found;
  }

  inModule(module: Module, query: Query): Meaning {
    const gaps = new Gaps();
    gaps.add(module.open);
    const { name, importer, from } = query;
    const files = this.filesFor(module, name, from.language);
    const modules = importer && this.graph.isHurried ? this.graph.modules(from.language) : undefined;
    if (importer && files.length === 1 && modules?.mayBring?.(files[0] ?? "", name, importer.path) === false) {
      this.graph.shortcuts += 1;
      return gaps.missing();
    }
    const units = files.flatMap((path) => {
      const unit = this.graph.unit(path);
      if (!unit) gaps.add("a file that is not parsed");
      return unit ?? [];
    });
    const bound = follow(
      this.graph,
      units.flatMap((unit) => this.exported(unit, 0, query)),
      query.space,
    );
    if (bound && bound.kind !== "missing") return bound;
    for (const unit of units) {
      const found = throughWildcards(this.graph, unit, 0, query, gaps, true);
      if (found) return found;
    }
    const { language } = query.from;
    const macros = (this.graph.modules(language).macroFiles?.(module, query.name) ?? []).flatMap(
      (path) => this.graph.unit(path)?.named(query.name) ?? [],
    );
    const adopted = macros.filter((entity) => entity.kind === "macro" && bindsName(entity, query.space));
    if (adopted.length > 0) return { kind: "declared", entities: adopted };
    const submodule = this.graph.modules(language).submodule?.(module, query.name);
    if (submodule) return { kind: "module", module: submodule };
    gaps.add(this.graph.gapAmong(module.files, name));
    return (
      bound ??
      (language.traits.universalMembers.has(query.name) && language.traits.dynamic
        ? outsideName(query.name)
        : gaps.missing())
    );
  }

  inNamespace(namespace: Entity, query: Query): Meaning {
    const { unit, declaration } = namespace;
    const gaps = new Gaps();
    if (declaration.body === undefined) return { kind: "unknown" };
    if (!unit.language.traits.openNamespaces) {
      const bound = follow(this.graph, this.exported(unit, declaration.body, query), query.space);
      return bound ?? throughWildcards(this.graph, unit, declaration.body, query, gaps, true) ?? gaps.missing();
    }
    const path = namespacePath(unit, declaration.body);
    gaps.add("a part of the namespace outside the repository");
    return this.inSharedScope(path, query, gaps) ?? this.distant([path], query) ?? gaps.missing();
  }

  private exported(unit: Unit, scope: number, { name, space, from, importer }: Query): Entity[] {
    const isHidden = (entity: Entity) =>
      (entity.declaration.visibility === "file" && unit !== from) ||
      (importer !== undefined && !canReach(this.graph, entity, importer.path));
    return unit.named(name, scope).filter((entity) => bindsName(entity, space) && !isHidden(entity));
  }

  /** The declarations in one scope that a name at a place can mean. A later local hides an earlier one. */
  private visible(unit: Unit, scope: number, { name, space, start }: Reference): Entity[] {
    const named = unit.named(name, scope);
    if (named.length === 0) return [];
    const all = named.filter((entity) => bindsName(entity, space) && !hasFlag(entity.declaration, "export-only"));
    const from = (entity: Entity) => entity.declaration.visibleFrom ?? Number.POSITIVE_INFINITY;
    const latest = all
      .filter((entity) => from(entity) <= start)
      .sort((a, b) => from(a) - from(b))
      .at(-1);
    return latest ? [latest] : all.filter(({ declaration }) => declaration.visibleFrom === undefined);
  }

  private inScope(unit: Unit, index: number, reference: Reference, query: Query, gaps: Gaps, namespaces: string[][]) {
    const { kind } = unit.scope(index);
    const { openNamespaces, overloads } = unit.language.traits;
    const isShared = kind === "file" || (kind === "namespace" && openNamespaces === true);
    const own = this.visible(unit, index, reference);
    const isPartial = (entity: Entity) =>
      hasFlag(entity.declaration, "forward") || (overloads && isCallable(entity.declaration));
    if (!isShared || !own.every(isPartial)) {
      const bound = follow(this.graph, own, query.space);
      if (bound) return bound;
    }
    if (isShared) namespaces.push(namespacePath(unit, index));
    const shared = isShared ? this.inSharedScope(namespacePath(unit, index), query, gaps, own) : undefined;
    return shared ?? throughWildcards(this.graph, unit, index, query, gaps, false);
  }

  private inTypeBody(
    unit: Unit,
    index: number,
    reference: Reference,
    query: Query,
    gaps: Gaps,
    namespaces: string[][],
  ) {
    const { bareMembers, openNamespaces } = unit.language.traits;
    const seesOwn = bareMembers === "body" && index === reference.scope;
    const own = this.visible(unit, index, reference).filter(({ kind }) => seesOwn || kind === "type-parameter");
    const owner = unit.ownerOf(index);
    if (own.length > 0 || bareMembers !== "everywhere" || !owner) return follow(this.graph, own, query.space);
    const target =
      owner.kind === "extension"
        ? this.graph.evaluate(unit, owner.declaration.scope, owner.declaration.value)
        : undefined;
    if (target && target.kind !== "declared" && target.kind !== "instance") gaps.add("a type that is not known");
    // An out-of-line definition also sees what lies around its type, wherever that is declared.
    let around = target ? (target.kind === "instance" ? target.type : entitiesOf(target)[0]) : owner;
    for (; around; around = target && openNamespaces ? around.owner : undefined) {
      const { body } = around.declaration;
      if (around.kind === "namespace" && body !== undefined) namespaces.push(namespacePath(around.unit, body));
      const found =
        around.kind === "namespace"
          ? this.inSharedScope(namespaces.at(-1) ?? [], query, gaps)
          : gaps.sift(this.graph.members.ofType({ kind: "instance", type: around, arguments: [] }, query));
      if (found?.kind === "declared") return { ...found, receiver: found.holder };
      if (found) return found;
    }
    return undefined;
  }

  /** A scope that several files add to: a package, or a namespace as seen through a file's includes. */
  private inSharedScope(path: string[], query: Query, gaps: Gaps, own?: Entity[]): Meaning | undefined {
    const { from, name } = query;
    const ambient = this.graph.modules(from.language).ambientFiles?.(from.path, name) ?? [];
    const others = ambient.filter((file) => file !== from.path);
    const first = own && path.length === 0 ? own : this.collect([from.path], path, query, []);
    const found = this.collect(others, path, query, first);
    const complete = found.filter(({ declaration }) => !hasFlag(declaration, "forward"));
    if (complete.length > 0) return follow(this.graph, complete, query.space);
    const isMisread = (file: string) => this.graph.unit(file)?.hasErrorNaming(name, 0);
    if (found.length === 0 && this.likelyDeclarers(others, name, from.language).some(isMisread)) gaps.add(UNREAD_TEXT);
    if (found.length === 0) return path.length > 0 && !own ? this.throughSharedWildcards(path, query, gaps) : undefined;
    const definition = this.distant([path], query);
    return definition?.kind === "declared"
      ? { ...definition, distant: false }
      : { kind: "missing", open: ["a forward declaration"] };
  }

  private throughSharedWildcards(path: string[], query: Query, gaps: Gaps): Meaning | undefined {
    for (const scope of scopesAt(query.from, path)) {
      const found = throughWildcards(this.graph, query.from, scope, query, gaps, true);
      if (found) return found;
    }
    return undefined;
  }

  /** Adds to `found` from file after file, and stops once no further file could add to the answer. */
  private collect(paths: readonly string[], namespace: string[], query: Query, found: Entity[]): Entity[] {
    const { openNamespaces } = query.from.language.traits;
    // Headers for different targets may each define a type, and then none of them is the one.
    const settles = ({ declaration }: Entity) =>
      !hasFlag(declaration, "forward") &&
      !(openNamespaces && isType(declaration)) &&
      (declaration.kind === "namespace" ||
        !(hasFlag(declaration, "conditional") || (isCallable(declaration) && query.from.language.traits.overloads)));
    const isNamedAfter = (path: string) => Number(stemOf(path) === query.name);
    const all = [...found];
    if (all.some(settles)) return all;
    const likely = this.likelyDeclarers(paths, query.name, query.from.language);
    for (const path of likely.sort((a, b) => isNamedAfter(b) - isNamedAfter(a))) {
      const unit = this.graph.unit(path);
      if (unit) all.push(...scopesAt(unit, namespace).flatMap((scope) => this.exported(unit, scope, query)));
      if (all.some(settles)) break;
    }
    return all;
  }

  private distant(namespaces: string[][], query: Query): Meaning | undefined {
    const paths = this.graph.modules(query.from.language).distantFiles?.(query.from.path, query.name) ?? [];
    for (const namespace of paths.length > 0 ? namespaces : []) {
      const found = this.collect(paths, namespace, query, []).filter(
        ({ declaration }) => !hasFlag(declaration, "forward"),
      );
      const meaning = follow(this.graph, found, query.space);
      if (meaning) return meaning.kind === "declared" ? { ...meaning, distant: true } : meaning;
    }
    return undefined;
  }
}

/** The scopes of one file that make up a namespace. */
function scopesAt(unit: Unit, path: readonly string[]): number[] {
  const inner = (scope: number, name: string) =>
    unit.named(name, scope).flatMap(({ kind, declaration }) => (kind === "namespace" ? (declaration.body ?? []) : []));
  return path.reduce((scopes, name) => scopes.flatMap((scope) => inner(scope, name)), [0]);
}
