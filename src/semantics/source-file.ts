import { append, groupBy } from "../base/collections.js";
import { contains, type Lines, mentions, type Span, spacedAsIn } from "../base/text.js";
import type { Language } from "../languages/language.js";
import type { Declaration, FileFacts, Reference, Scope, Wildcard } from "../model/facts.js";

/** No path of a tree starts so. */
export const STUB_FOLDER = "/standard/";

const NONE: readonly never[] = [];

/** A declaration in one tree. Each exists once, so they compare by identity. */
export class CodeSymbol {
  constructor(
    readonly file: SourceFile,
    readonly declaration: Declaration,
    readonly index: number,
  ) {}

  get name(): string {
    return this.declaration.name;
  }

  get kind(): Declaration["kind"] {
    return this.declaration.kind;
  }

  get path(): string {
    return this.file.path;
  }

  get line(): number {
    return this.file.lines.lineAt(this.declaration.start);
  }

  /** The whole declaration. */
  get text(): string {
    return this.file.lines.slice(this.declaration.extent);
  }

  /** A `typeText` of its heading with its spaces back, for a message: `impl Into<Bytes>`. */
  spell(typeText: string | undefined): string | undefined {
    return typeText && spacedAsIn(this.text, typeText);
  }

  /** The type, extension, namespace or function that holds it. */
  get owner(): CodeSymbol | undefined {
    return this.file.ownerOf(this.declaration.scope);
  }

  get isMember(): boolean {
    return this.file.scope(this.declaration.scope).kind === "members";
  }

  /** Whether a stub of the standard library declares it. */
  get isStandard(): boolean {
    return this.file.isStub;
  }

  /** Whether it is declared within a function, where no other file can name it. */
  get isLocal(): boolean {
    let scope = this.file.scope(this.declaration.scope);
    while (scope.kind !== "block" && scope.parent >= 0) scope = this.file.scope(scope.parent);
    return scope.kind === "block";
  }

  /** Its name after those of its owners: `Cart.total`. */
  get qualifiedName(): string {
    const { owner } = this;
    const outer = owner?.qualifiedName;
    return outer && this.name ? `${outer}.${this.name}` : outer || this.name;
  }

  /** What its body declares. */
  get members(): readonly CodeSymbol[] {
    return this.declaration.body === undefined ? NONE : this.file.declaredIn(this.declaration.body);
  }
}

/** One source file of one tree, with its facts indexed on first use. */
export class SourceFile {
  private readonly all: CodeSymbol[] = [];
  private readonly byScope = new Map<number, CodeSymbol[]>();
  private readonly byName = new Map<string, CodeSymbol[]>();
  private wildcards?: Map<number, Wildcard[]>;
  private startIndex?: Map<number, Reference[]>;
  private lineIndex?: Map<number, Reference[]>;
  private placedDamage?: { span: Span; block?: Scope }[];
  private references?: Map<string, Reference[]>;

  constructor(
    readonly path: string,
    readonly language: Language,
    readonly facts: FileFacts,
    readonly lines: Lines,
    /** For an example, the document or source file that holds it. */
    readonly writtenIn = path,
  ) {}

  get isStub(): boolean {
    return this.path.startsWith(STUB_FOLDER);
  }

  get symbols(): readonly CodeSymbol[] {
    if (this.all.length < this.facts.declarations.length) this.indexDeclarations();
    return this.all;
  }

  scope(index: number): Scope {
    const scope = this.facts.scopes[index];
    if (!scope) throw new Error(`${this.path} has no scope ${index}.`);
    return scope;
  }

  /** A scope and those around it, innermost first. */
  scopesFrom(index: number): number[] {
    const chain: number[] = [];
    for (let at = index; at >= 0; at = this.scope(at).parent) chain.push(at);
    return chain;
  }

  /** The innermost declaration whose body is or holds a scope. */
  ownerOf(scope: number): CodeSymbol | undefined {
    for (let at = scope; at > 0; at = this.scope(at).parent) {
      const { owner } = this.scope(at);
      if (owner !== undefined) return this.symbols[owner];
    }
    return undefined;
  }

  declaredIn(scope: number): readonly CodeSymbol[] {
    return (this.symbols.length > 0 && this.byScope.get(scope)) || NONE;
  }

  /** The declarations of a name, in one scope or in any. */
  named(name: string, scope?: number): readonly CodeSymbol[] {
    const all = (this.symbols.length > 0 && this.byName.get(name)) || NONE;
    if (scope === undefined || all.length === 0) return all;
    const inScope = this.byScope.get(scope) ?? NONE;
    const fewer = inScope.length < all.length ? inScope : all;
    let found: CodeSymbol[] | undefined;
    for (let at = 0; at < fewer.length; at += 1) {
      const symbol = fewer[at] as CodeSymbol;
      let holder = symbol.declaration.name === name ? symbol.declaration.scope : -1;
      while (holder > scope) holder = this.showsThrough(holder);
      if (holder !== scope) continue;
      found ??= [];
      found.push(symbol);
    }
    return found ?? NONE;
  }

  /** The references that stand in the text, and not only in the expansion of a macro. */
  get written(): readonly Reference[] {
    return this.facts.references.filter(({ expanded }) => !expanded);
  }

  referencesTo(name: string): readonly Reference[] {
    this.references ??= groupBy(this.written, (reference) => reference.name);
    return this.references.get(name) ?? NONE;
  }

  /** The references that start at an offset. A shorthand, as the `a` of `{ a }`, is two. */
  referencesAt(offset: number): readonly Reference[] {
    this.startIndex ??= groupBy(this.written, ({ start }) => start);
    return this.startIndex.get(offset) ?? NONE;
  }

  /** The references on the line of an offset, and those whose calls run over that line. */
  referencesNear(offset: number): readonly Reference[] {
    if (!this.lineIndex) {
      this.lineIndex = new Map();
      for (const reference of this.written) {
        const { start, end } = reference.call ?? reference;
        const last = this.lines.lineAt(Math.max(end, reference.start));
        for (let line = this.lines.lineAt(Math.min(start, reference.start)); line <= last; line += 1)
          append(this.lineIndex, line, reference);
      }
    }
    return this.lineIndex.get(this.lines.lineAt(offset)) ?? NONE;
  }

  wildcardsIn(scope: number): readonly Wildcard[] {
    this.wildcards ??= groupBy(this.facts.wildcards, (wildcard) => wildcard.scope);
    return this.wildcards.get(scope) ?? NONE;
  }

  /** Whether the author has said that the line at an offset is ill-typed. */
  isWaived(offset: number): boolean {
    return this.language.traits.waiver?.test(this.lines.line(this.lines.lineAt(offset))) ?? false;
  }

  /** The misread code that lies within no function, and so may declare names for other files. */
  get outerDamage(): Span[] {
    return this.damage.filter(({ block }) => !block).map(({ span }) => span);
  }

  /** Whether a name stands in misread code that may declare it in a scope. */
  hasDamageNaming(name: string, index: number): boolean {
    const scope = this.scope(index);
    return this.damage.some(
      ({ span, block }) =>
        span.end > scope.start &&
        span.start < scope.end &&
        (!block || block.start <= scope.start) &&
        mentions(this.lines.slice(span), name),
    );
  }

  /** Each misread span, with the innermost block that holds it and more. */
  private get damage(): readonly { span: Span; block?: Scope }[] {
    const holds = (scope: Scope, { start, end }: Span) =>
      scope.kind === "block" && scope.start < start && end <= scope.end;
    this.placedDamage ??= this.facts.damage.map((span) => ({
      span,
      block: this.facts.scopes.findLast((scope) => holds(scope, span)),
    }));
    return this.placedDamage;
  }

  /** The innermost declaration outside any function whose text holds an offset. */
  enclosing(offset: number): CodeSymbol | undefined {
    return this.symbols.findLast(
      (symbol) => contains(symbol.declaration.extent, offset) && symbol.kind !== "extension" && !symbol.isLocal,
    );
  }

  private indexDeclarations(): void {
    const { declarations } = this.facts;
    for (let index = 0; index < declarations.length; index += 1) {
      const symbol = new CodeSymbol(this, declarations[index] as Declaration, index);
      this.all.push(symbol);
      append(this.byName, symbol.name, symbol);
      for (let scope = symbol.declaration.scope; scope >= 0; scope = this.showsThrough(scope))
        append(this.byScope, scope, symbol);
    }
  }

  /** The scope around one whose declarations are its own too, or else -1. */
  private showsThrough(index: number): number {
    const { owner, parent } = this.scope(index);
    return owner !== undefined && this.facts.declarations[owner]?.flags?.includes("transparent") ? parent : -1;
  }
}
