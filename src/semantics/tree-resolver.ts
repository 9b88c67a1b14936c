import type { Budget } from "../base/budget.js";
import { isDefined, remember } from "../base/collections.js";
import type { FactsReader } from "../facts/reader.js";
import { languageIn, languageOf } from "../languages/index.js";
import type { Language, ModuleSystem } from "../languages/language.js";
import type { Expression, FileFacts, Reference } from "../model/facts.js";
import type { Tree } from "../snapshot/tree.js";
import { FrameworkResolver } from "./frameworks/evaluate.js";
import { type Binding, bindingOf, CIRCULAR, externalName, type Type, UNDECIDED } from "./names/binding.js";
import { TypeHierarchy } from "./names/hierarchy.js";
import { MemberLookup } from "./names/members.js";
import { ScopeLookup } from "./names/scopes.js";
import { chooseSpecialisation } from "./names/specialisations.js";
import type { Frameworks, Hierarchy, Members, Resolver, Scopes, Types } from "./resolver.js";
import { SourceFile } from "./source-file.js";
import { Inference } from "./types/inference.js";
import { lookUpInStub } from "./types/stubs.js";

const UNREAD_FILE = "a file that is not parsed";

/** Resolves the references of one tree, parsing only the files that an answer needs. */
export class TreeResolver implements Resolver {
  readonly scopes: Scopes = new ScopeLookup(this);
  readonly members: Members = new MemberLookup(this);
  readonly hierarchy: Hierarchy = new TypeHierarchy(this);
  readonly frameworks: Frameworks = new FrameworkResolver(this);
  readonly types: Types = new Inference(this);
  cuts = 0;
  private readonly files = new Map<string, SourceFile | undefined>();
  private readonly factsInUse = new Set<FileFacts>();
  private readonly moduleSystems = new Map<string, ModuleSystem>();
  private readonly bindings = new Map<SourceFile, Map<Reference, Binding>>();
  private depth = 0;
  /** The file of the outermost lookup that is under way. */
  private askedOf = "";

  constructor(
    readonly tree: Tree,
    private readonly reader: FactsReader,
    readonly budget: Budget,
  ) {}

  file(path: string): SourceFile | undefined {
    this.budget.countStep();
    return remember(this.files, path, () => {
      this.budget.requireTime();
      const [language, facts] = [languageIn(this.tree, path), this.reader.factsOf(this.tree, path)];
      const lines = facts && this.tree.lines(path);
      return language && facts && lines && new SourceFile(path, language, this.unshared(facts), lines);
    });
  }

  /** Answers are remembered by reference, and the same reference means something else in a file's identical twin. */
  private unshared(facts: FileFacts): FileFacts {
    if (this.factsInUse.has(facts)) return structuredClone(facts);
    this.factsInUse.add(facts);
    return facts;
  }

  load(paths: readonly string[]): Promise<void> {
    return this.reader.load(
      this.tree,
      paths.filter((path) => !this.files.has(path)),
      this.budget,
    );
  }

  factsOf(path: string): FileFacts | undefined {
    return this.file(path)?.facts;
  }

  filesMentioning(paths: readonly string[], name: string): SourceFile[] {
    const mentioning = this.tree.searchIn(paths, name);
    this.tree.expect(mentioning);
    return mentioning.map((path) => this.file(path)).filter(isDefined);
  }

  gapAmong(paths: readonly string[], name: string): string | undefined {
    const isUnread = (path: string) => languageOf(path) && !this.file(path);
    const unread =
      this.tree.searchIn(paths, name).find(isUnread) ??
      paths.find((path) => this.tree.problemWith(path) || this.tree.entries.get(path)?.isLink);
    return unread && UNREAD_FILE;
  }

  modules(language: Language): ModuleSystem {
    return remember(this.moduleSystems, language.family, () => language.modules(this));
  }

  resolve(file: SourceFile, reference: Reference): Binding {
    this.budget.countStep();
    const known = remember(this.bindings, file, () => new Map<Reference, Binding>());
    const remembered = known.get(reference);
    if (remembered === CIRCULAR) this.cuts += 1;
    if (remembered) return remembered;
    if (this.depth === 0) this.askedOf = file.writtenIn;
    if (!this.budget.allowsLookup(this.depth, this.askedOf)) {
      this.cuts += 1;
      return UNDECIDED;
    }
    known.set(reference, CIRCULAR);
    const { cuts } = this;
    this.depth += 1;
    const binding = chooseSpecialisation(this, file, reference, this.lookUp(file, reference));
    this.depth -= 1;
    // A miss within another lookup may only be that one's cycle, and asked by itself the name may be found.
    const isCutShort = this.depth > 0 && cuts !== this.cuts && binding.kind === "missing" && binding.open.length === 0;
    if (binding === CIRCULAR || isCutShort) known.delete(reference);
    else known.set(reference, binding);
    return binding;
  }

  denote(file: SourceFile, scope: number, expression: Expression | undefined): Binding {
    const type = this.types.of(file, scope, expression);
    if (type.kind === "named" || type.kind === "variable") return { kind: "declared", symbols: [type.symbol] };
    if (type.kind === "opaque" || type.kind === "builtin") return externalName(type.name);
    return ("binding" in type && type.binding) || UNDECIDED;
  }

  private lookUp(file: SourceFile, reference: Reference): Binding {
    const { name, receiver, scope, space } = reference;
    if (reference.usage === "module") return bindingOf(this.modules(file.language).resolve(name, file.path), name);
    if (!receiver) return file.isStub ? lookUpInStub(file, reference) : this.scopes.lookUp(file, reference);
    const on = this.types.of(file, scope, receiver);
    if (reference.usage === "case" && on.kind !== "opaque" && !(on.kind === "named" && on.symbol.kind === "enum")) {
      const constant = this.scopes.lookUp(file, reference);
      if ("arguments" in on || constant.kind === "declared") return constant;
    }
    const keyed = reference.usage === "key" && file.language.typing.keysAreValues?.(on, name, this.types.in(file));
    if (keyed && keyed.is !== "no") {
      const value = this.scopes.lookUp(file, reference);
      if (keyed.is === "yes") return value;
      if (value.kind === "declared" && value.symbols[0]?.kind === "constant") return { ...value, isAmbiguous: true };
    }
    if (reference.usage === "destructor") return destroyedClass(on, name, this.scopes.lookUp(file, reference));
    const named = "binding" in on ? on.binding : undefined;
    if (named === CIRCULAR) return named;
    if (named?.kind === "missing") return { kind: "missing", open: named.open, origin: named.origin };
    const binding = this.members.ofValue(on, { name, space, from: file, isOnValue: on.kind !== "name" });
    // A preprocessor replaces a macro even after a dot.
    const mayBeMacro = binding.kind === "missing" && file.language.traits.preprocessor;
    const macro = mayBeMacro ? this.scopes.lookUp(file, { ...reference, scope: 0, space: "macro" }) : undefined;
    if (macro?.kind === "declared" && !macro.distant && macro.symbols.some(({ kind }) => kind === "macro"))
      return macro;
    return binding;
  }
}

function destroyedClass(object: Type, name: string, inScope: Binding): Binding {
  if (inScope.kind !== "missing" || object.kind === "invalid") return inScope;
  if (object.kind !== "named") return UNDECIDED;
  return object.symbol.name === name ? { kind: "declared", symbols: [object.symbol] } : inScope;
}
