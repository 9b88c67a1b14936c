import { remember } from "../../base/collections.js";
import { stemOf } from "../../base/paths.js";
import type { Module } from "../../languages/language.js";
import { hasFlag, isCallable, isType, type Reference } from "../../model/facts.js";
import { OUTSIDE_NAMESPACE } from "../../model/gaps.js";
import type { Query, Resolver, Scopes } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { ownType } from "../types/generics.js";
import { type Binding, bindingOf, externalName, Gaps, type Missing, symbolsOf, UNDECIDED } from "./binding.js";
import { bindsName, follow, withoutHiddenTags } from "./names.js";
import { namespacePath, scopesAt, throughIncludes, throughNamespace } from "./namespaces.js";
import { canReach } from "./reach.js";
import { isSpecialisation } from "./specialisations.js";
import { EXTERNAL_WILDCARD, throughWildcards, UNREAD_TEXT } from "./wildcards.js";

const isPrivateToSupertype = (found: Binding): boolean =>
  found.kind === "declared" &&
  found.receiver?.kind === "named" &&
  found.holder !== undefined &&
  found.holder.symbol !== found.receiver.symbol &&
  found.symbols.every(({ declaration }) => declaration.visibility === "private");

/** What a name was found to mean, or else why it may exist all the same. */
interface Outcome {
  binding: Binding | undefined;
  missing: Missing;
}

export class ScopeLookup implements Scopes {
  private readonly outcomes = new Map<SourceFile, Map<string, Outcome>>();

  constructor(private readonly resolver: Resolver) {}

  lookUp(file: SourceFile, reference: Reference): Binding {
    const binding = this.find(file, reference);
    if (reference.space === undefined) return withoutHiddenTags(binding);
    if (reference.space !== "untagged" || (binding.kind === "declared" && !binding.distant)) return binding;
    const tag = this.find(file, { ...reference, space: "tag" });
    return tag.kind === "declared" && this.resolver.modules(file.language).namesTagsBare?.(file.path) ? tag : binding;
  }

  private find(file: SourceFile, reference: Reference): Binding {
    const query: Query = { name: reference.name, space: reference.space, from: file };
    const gaps = new Gaps();
    // No wildcard can hide a root package from an import, and asking them would go round in circles.
    const isRoot = reference.usage === "import" && file.named(query.name).length === 0;
    const imported = isRoot ? this.resolver.modules(file.language).global(query.name, file.path) : undefined;
    if (imported && imported.kind !== "missing") return bindingOf(imported, query.name);
    let index = reference.scope;
    for (let scope = file.scope(index); scope.kind === "block"; scope = file.scope(index)) {
      const found = this.inScope(file, index, reference, query, gaps, []);
      if (found) return found;
      index = scope.parent;
    }
    const outer = this.outsideBlocks(file, index, reference, query);
    if (outer.binding) return outer.binding;
    gaps.sift(outer.missing);
    return gaps.missing();
  }

  /** A file uses most names many times, and outside its functions each means the same every time. */
  private outsideBlocks(file: SourceFile, index: number, reference: Reference, query: Query): Outcome {
    const chain = file.scopesFrom(index);
    const dependsOnPlace = ({ declaration }: CodeSymbol) =>
      declaration.visibleFrom !== undefined && chain.includes(declaration.scope);
    const isOwn = index === reference.scope && file.scope(index).kind === "members";
    const isRepeatable = !isOwn && !query.followed?.size && !file.named(query.name).some(dependsOnPlace);
    const known = isRepeatable ? remember(this.outcomes, file, () => new Map<string, Outcome>()) : undefined;
    const key = `${index} ${query.space} ${query.name}`;
    const earlier = known?.get(key);
    if (earlier) return earlier;
    const [gaps, { cuts }] = [new Gaps(), this.resolver];
    const outcome = { binding: this.through(file, chain, reference, query, gaps), missing: gaps.missing() };
    if (cuts === this.resolver.cuts) known?.set(key, outcome);
    return outcome;
  }

  private through(
    file: SourceFile,
    chain: number[],
    reference: Reference,
    query: Query,
    gaps: Gaps,
  ): Binding | undefined {
    const namespaces: string[][] = [];
    let passedOver: Binding | undefined;
    for (const index of chain) {
      const found =
        file.scope(index).kind === "members"
          ? this.inTypeBody(file, index, reference, query, gaps, namespaces)
          : this.inScope(file, index, reference, query, gaps, namespaces);
      if (found && !(file.language.traits.passesOverPrivateMembers && isPrivateToSupertype(found))) return found;
      passedOver ??= found;
      const isSealed = file.language.traits.sealedModules && file.scope(index).kind === "namespace";
      if (isSealed && reference.space !== "macro") break;
    }
    if (passedOver) return gaps.missing().open.length > 0 ? UNDECIDED : passedOver;
    const global = this.resolver.modules(file.language).global(query.name, file.path);
    // Outside an import, what a sealed module's own wildcard may bring comes before anything further off.
    const mayBeNearer =
      file.language.traits.sealedModules &&
      reference.usage !== "import" &&
      query.space !== "macro" &&
      gaps.missing().open.includes(EXTERNAL_WILDCARD);
    const binding =
      gaps.sift(global && bindingOf(global, query.name)) ?? (mayBeNearer ? undefined : this.distant(namespaces, query));
    if (binding) return binding;
    const ambient = this.resolver.modules(file.language).ambientFiles?.(file.path, query.name, query.space) ?? [];
    gaps.add(this.resolver.gapAmong(ambient, query.name));
    return undefined;
  }

  /**
   * The files of a module that are read to find a name. A sole file always is, since its wildcards may bring the name
   * in. So is a file that is named after a type that it declares, since a package has each type once.
   */
  private filesFor({ files }: Module, { name, from }: Query): readonly string[] {
    if (files.length === 1) return files;
    const holding = this.resolver.tree.searchIn(files, name);
    const declaresIt = (path: string) => stemOf(path) === name && this.resolver.file(path)?.named(name, 0).length;
    const own = from.language.traits.oneTypePerFile ? holding.filter(declaresIt) : [];
    return own.length > 0 ? own : holding;
  }

  inModule(module: Module, query: Query): Binding {
    const gaps = new Gaps();
    gaps.add(module.open);
    const { name } = query;
    const paths = this.filesFor(module, query);
    const files = paths.flatMap((path) => {
      const file = this.resolver.file(path);
      if (!file) gaps.add("a file that is not parsed");
      return file ?? [];
    });
    const bound = follow(
      this.resolver,
      files
        .flatMap((file) => this.exported(file, 0, query))
        .filter(({ kind }) => !module.hasOnlyMacros || kind === "macro"),
      query.space,
    );
    if (bound && bound.kind !== "missing") return bound;
    for (const file of files) {
      const found = throughWildcards(this.resolver, file, 0, query, gaps, true);
      if (found) return found;
    }
    const { language } = query.from;
    const macros = (this.resolver.modules(language).macroFiles?.(module, query.name) ?? []).flatMap(
      (path) => this.resolver.file(path)?.named(query.name) ?? [],
    );
    const adopted = macros.filter((symbol) => symbol.kind === "macro" && bindsName(symbol, query.space));
    if (adopted.length > 0) return { kind: "declared", symbols: adopted };
    const submodule = this.resolver.modules(language).submodule?.(module, query.name, query.from.path);
    if (submodule) return { kind: "module", module: submodule };
    if (this.resolver.modules(language).foreignSource?.(module.id, name)) return UNDECIDED;
    gaps.add(this.resolver.gapAmong(module.files, name));
    return (
      bound ??
      (language.traits.universalMembers.has(query.name) && language.traits.dynamic
        ? externalName(query.name)
        : gaps.missing())
    );
  }

  inNamespace(namespace: CodeSymbol, query: Query): Binding {
    const { file, declaration } = namespace;
    const gaps = new Gaps();
    if (declaration.body === undefined) return { kind: "unknown" };
    if (!file.language.traits.openNamespaces) {
      const bound = follow(this.resolver, this.exported(file, declaration.body, query), query.space);
      return bound ?? throughWildcards(this.resolver, file, declaration.body, query, gaps, true) ?? gaps.missing();
    }
    const path = namespacePath(file, declaration.body);
    gaps.add(OUTSIDE_NAMESPACE);
    return this.inSharedScope(path, query, gaps) ?? this.distant([path], query) ?? gaps.missing();
  }

  private exported(file: SourceFile, scope: number, { name, space, from, importer }: Query): CodeSymbol[] {
    const isHidden = (symbol: CodeSymbol) =>
      (symbol.declaration.visibility === "file" && !canReach(this.resolver, symbol, from.path)) ||
      (importer !== undefined && !canReach(this.resolver, symbol, importer.path));
    return file.named(name, scope).filter((symbol) => bindsName(symbol, space) && !isHidden(symbol));
  }

  /** The declarations in one scope that a name at a place can mean. A later local hides an earlier one. */
  private visible(file: SourceFile, scope: number, { name, space, start }: Reference): CodeSymbol[] {
    const named = file.named(name, scope);
    if (named.length === 0) return [];
    const all = named.filter((symbol) => bindsName(symbol, space) && !hasFlag(symbol.declaration, "export-only"));
    const from = (symbol: CodeSymbol) => symbol.declaration.visibleFrom ?? Number.POSITIVE_INFINITY;
    const latest = all
      .filter((symbol) => from(symbol) <= start)
      .sort((a, b) => from(a) - from(b))
      .at(-1);
    return latest ? [latest] : all.filter(({ declaration }) => declaration.visibleFrom === undefined);
  }

  private inScope(
    file: SourceFile,
    index: number,
    reference: Reference,
    query: Query,
    gaps: Gaps,
    namespaces: string[][],
  ) {
    const { kind } = file.scope(index);
    const { openNamespaces, overloads } = file.language.traits;
    const isShared = kind === "file" || (kind === "namespace" && openNamespaces === true);
    const all = this.visible(file, index, reference);
    const { isMisnamed } = all.length > 1 ? this.resolver.modules(file.language) : {};
    const own = all.filter(({ kind, declaration }) => kind !== "import" || !isMisnamed?.(file.path, declaration));
    const isPartial = (symbol: CodeSymbol) =>
      hasFlag(symbol.declaration, "forward") ||
      isSpecialisation(symbol) ||
      (overloads && isCallable(symbol.declaration));
    if (!isShared || !own.every(isPartial)) {
      const bound = follow(this.resolver, own, query.space);
      if (bound) return bound;
    }
    const imported = () => throughWildcards(this.resolver, file, index, query, gaps, false);
    if (!isShared) return imported();
    const path = namespacePath(file, index);
    namespaces.push(path);
    // An import that is still here brings nothing of the wanted kind, as when a static method is named like a type.
    const partial = own.filter(({ kind }) => kind !== "import");
    return (
      this.inSharedScope(path, query, gaps, partial) ?? imported() ?? throughIncludes(this.resolver, path, query, gaps)
    );
  }

  private inTypeBody(
    file: SourceFile,
    index: number,
    reference: Reference,
    query: Query,
    gaps: Gaps,
    namespaces: string[][],
  ) {
    const { bareMembers, openNamespaces } = file.language.traits;
    const seesOwn = bareMembers === "body" && index === reference.scope;
    const own = this.visible(file, index, reference).filter(({ kind }) => seesOwn || kind === "type-parameter");
    const owner = file.ownerOf(index);
    if (own.length > 0 || bareMembers !== "everywhere" || !owner) return follow(this.resolver, own, query.space);
    const target =
      owner.kind === "extension"
        ? this.resolver.denote(file, owner.declaration.scope, owner.declaration.value)
        : undefined;
    if (target && target.kind !== "declared") gaps.add("a type that is not known");
    // An out-of-line definition also sees what lies around its type, wherever that is declared.
    let around = target ? symbolsOf(target)[0] : owner;
    for (; around; around = target && openNamespaces ? this.holderOf(around) : undefined) {
      const { body } = around.declaration;
      if (around.kind === "namespace" && body !== undefined) namespaces.push(namespacePath(around.file, body));
      const found =
        around.kind === "namespace"
          ? this.inSharedScope(namespaces.at(-1) ?? [], query, gaps)
          : gaps.sift(this.resolver.members.ofType(ownType(around), query));
      if (found?.kind === "declared") return { ...found, receiver: ownType(around) };
      if (found) return found;
    }
    return undefined;
  }

  /** A nested class may be defined out of line too. */
  private holderOf({ owner }: CodeSymbol): CodeSymbol | undefined {
    return owner?.kind === "extension" ? this.resolver.hierarchy.extended(owner) : owner;
  }

  /** A scope that several files add to: a package, or a namespace as seen through a file's includes. */
  private inSharedScope(path: string[], query: Query, gaps: Gaps, own?: CodeSymbol[]): Binding | undefined {
    const { from, name } = query;
    const ambient = this.resolver.modules(from.language).ambientFiles?.(from.path, name, query.space) ?? [];
    const others = ambient.filter((file) => file !== from.path);
    const first = own && path.length === 0 ? own : this.collect([from.path], path, query, []);
    const found = this.collect(others, path, query, first);
    const complete = found.filter(({ declaration }) => !hasFlag(declaration, "forward"));
    if (complete.length > 0) return follow(this.resolver, complete, query.space);
    if (found.length === 0) {
      const isMisread = (file: string) => this.resolver.file(file)?.hasDamageNaming(name, 0);
      if (this.resolver.tree.searchIn(others, name).some(isMisread)) gaps.add(UNREAD_TEXT);
      if (path.length === 0 || own) return undefined;
      return (
        throughNamespace(this.resolver, [from], path, query, gaps) ?? throughIncludes(this.resolver, path, query, gaps)
      );
    }
    const definition = this.distant([path], query);
    return definition?.kind === "declared"
      ? { ...definition, distant: false }
      : { kind: "missing", open: ["a forward declaration"] };
  }

  /** Adds to `found` from file after file, and stops once no further file could add to the answer. */
  private collect(paths: readonly string[], namespace: string[], query: Query, found: CodeSymbol[]): CodeSymbol[] {
    const { openNamespaces, preprocessor } = query.from.language.traits;
    // Headers for different targets may each define a type, and then none of them is the one.
    const settles = ({ declaration, path }: CodeSymbol) =>
      !hasFlag(declaration, "forward") &&
      !this.resolver.modules(query.from.language).isForSomeBuilds?.(path) &&
      !(openNamespaces && isType(declaration)) &&
      (declaration.kind === "namespace" ||
        !(hasFlag(declaration, "conditional") || (isCallable(declaration) && query.from.language.traits.overloads)));
    const isNamedAfter = (path: string) => Number(stemOf(path) === query.name);
    const all = [...found];
    if (all.some(settles)) return all;
    // A macro can declare a name that its file does not spell, so there the module system has done the choosing.
    const likely = preprocessor ? paths : this.resolver.tree.searchIn(paths, query.name);
    for (const path of likely.toSorted((a, b) => isNamedAfter(b) - isNamedAfter(a))) {
      const file = this.resolver.file(path);
      if (file) all.push(...scopesAt(file, namespace).flatMap((scope) => this.exported(file, scope, query)));
      if (all.some(settles)) break;
    }
    return all;
  }

  private distant(namespaces: string[][], query: Query): Binding | undefined {
    const { from, name, space } = query;
    const paths = this.resolver.modules(from.language).distantFiles?.(from.path, name, space) ?? [];
    if (paths.length === 0) return undefined;
    // A sealed module has no part in another file.
    for (const namespace of from.language.traits.sealedModules ? [[]] : namespaces) {
      const found = this.collect(paths, namespace, query, []).filter(
        ({ declaration }) => !hasFlag(declaration, "forward"),
      );
      const binding = follow(this.resolver, found, query.space);
      if (binding) return binding.kind === "declared" ? { ...binding, distant: true } : binding;
    }
    return undefined;
  }
}
