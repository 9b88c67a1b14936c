/**
 * Copies a tree out of the parser's memory by reading its structs, which is several times quicker than a cursor that
 * crosses into wasm for every question. The offsets are those of the pinned runtime's parser.h and subtree.h, in wasm32.
 */

import { MAX_NESTING, TOO_DEEP } from "../config/limits.js";
import type { Span } from "../model/text.js";
import { ParseFailure, type Syntax, SyntaxNode } from "./syntax.js";

const LANGUAGE = {
  symbolCount: 4,
  aliasCount: 8,
  productionCount: 28,
  fieldCount: 32,
  aliasesPerProduction: 36,
  symbolNames: 56,
  fieldNames: 60,
  fieldSlices: 64,
  fieldEntries: 68,
  symbolMetadata: 72,
  publicSymbols: 76,
  aliases: 84,
};

// A subtree is two words: a small leaf itself, marked by its lowest bit, or else a pointer to these words.
const PADDING = 1;
const SIZE = 4;
const CHILD_COUNT = 9;
const SYMBOL = 10;
const FLAGS = 11;
const VISIBLE_CHILD_COUNT = 12;
const PRODUCTION = 16;

const VISIBLE = 1;
const EXTRA = 4;
const MISSING = 512;
const MISSING_WHEN_INLINE = 16;

interface Kind {
  type: string;
  isNamed: boolean;
  isComment: boolean;
}

/** What a grammar rule does to its children, by their place among those that are not extras. */
interface Production {
  aliases: number[];
  roles: (string | undefined)[];
}

const ERROR: Kind = { type: "ERROR", isNamed: true, isComment: false };

/** The names in a linked grammar, each read on first use. */
export class GrammarTables {
  private readonly kinds: (Kind | undefined)[];
  private readonly productions: (Production | undefined)[];

  constructor(
    private readonly memory: { readonly heap: Buffer },
    readonly address: number,
  ) {
    this.kinds = new Array(this.field("symbolCount") + this.field("aliasCount")).fill(undefined);
    this.productions = new Array(this.field("productionCount")).fill(undefined);
  }

  kind(symbol: number): Kind {
    return symbol >= this.kinds.length ? ERROR : (this.kinds[symbol] ?? this.readKind(symbol));
  }

  production(id: number): Production {
    return this.productions[id] ?? this.readProduction(id);
  }

  private readKind(symbol: number): Kind {
    const { heap } = this.memory;
    const shown = heap.readUInt16LE(this.field("publicSymbols") + 2 * symbol);
    const type = this.name("symbolNames", shown);
    const isNamed = heap[this.field("symbolMetadata") + 3 * shown + 1] === 1;
    const kind = { type, isNamed, isComment: isNamed && type.endsWith("comment") };
    this.kinds[symbol] = kind;
    return kind;
  }

  private readProduction(id: number): Production {
    const { heap } = this.memory;
    const length = heap.readUInt16LE(this.address + LANGUAGE.aliasesPerProduction);
    const aliases = Array.from({ length }, (_, index) =>
      id === 0 ? 0 : heap.readUInt16LE(this.field("aliases") + 2 * (id * length + index)),
    );
    const roles = new Array<string | undefined>(length).fill(undefined);
    const slice = this.field("fieldSlices") + 4 * id;
    const count = this.field("fieldCount") === 0 ? 0 : heap.readUInt16LE(slice + 2);
    for (let index = 0; index < count; index += 1) {
      const entry = this.field("fieldEntries") + 4 * (heap.readUInt16LE(slice) + index);
      const isInherited = heap[entry + 3] === 1;
      if (!isInherited) roles[heap.readUInt8(entry + 2)] ??= this.name("fieldNames", heap.readUInt16LE(entry));
    }
    this.productions[id] = { aliases, roles };
    return { aliases, roles };
  }

  private field(name: keyof typeof LANGUAGE): number {
    return this.memory.heap.readInt32LE(this.address + LANGUAGE[name]);
  }

  private name(list: "symbolNames" | "fieldNames", index: number): string {
    const { heap } = this.memory;
    const start = heap.readInt32LE(this.field(list) + 4 * index);
    const name = heap.toString("utf8", start, heap.indexOf(0, start));
    // A property key is interned, so comparing it with a literal compares two pointers.
    return Object.keys({ [name]: true })[0] ?? name;
  }
}

class Copier {
  readonly comments: Span[] = [];
  readonly errors: Span[] = [];
  /** The children found so far, of every node that is still open. */
  private readonly pending: SyntaxNode[] = [];
  private count = 0;
  private depth = 0;

  constructor(
    private readonly words: Int32Array,
    private readonly tables: GrammarTables,
    private readonly source: string,
  ) {}

  /** Gives `node` the children of the subtree at `at`. */
  fill(node: SyntaxNode, at: number): void {
    const first = this.count;
    if (++this.depth > MAX_NESTING) throw new ParseFailure(TOO_DEEP);
    this.collect(node, at, node.start, undefined);
    this.depth -= 1;
    node.all = this.pending.slice(first, this.count);
    this.count = first;
  }

  /** A hidden child is replaced by its own children, which take its role unless they have one. */
  private collect(parent: SyntaxNode, at: number, from: number, outerRole: string | undefined): void {
    const { words } = this;
    const { aliases, roles } = this.tables.production((words[at + PRODUCTION] as number) >>> 16);
    const first = at - 2 * (words[at + CHILD_COUNT] as number);
    let end = from;
    let place = 0;
    for (let slot = first; slot < at; slot += 2) {
      const word = words[slot] as number;
      const isInline = (word & 1) === 1;
      const child = word >>> 2;
      const sizes = words[slot + 1] as number;
      const flags = isInline ? (word & 0xff) >> 1 : (words[child + FLAGS] as number);
      // Lengths are in bytes of UTF-16, and the first child's padding is its parent's.
      const padding = slot === first ? 0 : isInline ? (sizes >>> 16) & 0xff : (words[child + PADDING] as number);
      const start = end + (padding >> 1);
      end = start + ((isInline ? sizes >>> 24 : (words[child + SIZE] as number)) >> 1);
      let alias = 0;
      let role: string | undefined;
      if ((flags & EXTRA) === 0) {
        alias = place < aliases.length ? (aliases[place] as number) : 0;
        role = (place < roles.length ? roles[place] : undefined) ?? outerRole;
        place += 1;
      }
      const hasChildren = !isInline && words[child + CHILD_COUNT] !== 0 && words[child + VISIBLE_CHILD_COUNT] !== 0;
      if (alias === 0 && (flags & VISIBLE) === 0) {
        if (hasChildren) this.collect(parent, child, start, role);
        continue;
      }
      const kind = this.tables.kind(
        alias || (isInline ? (word >>> 8) & 0xff : (words[child + SYMBOL] as number) & 0xffff),
      );
      if (kind.isComment) {
        this.comments.push({ start, end });
        continue;
      }
      const isMissing = (flags & (isInline ? MISSING_WHEN_INLINE : MISSING)) !== 0 && start === end;
      if (kind === ERROR || isMissing) this.errors.push({ start, end });
      const node = new SyntaxNode(kind.type, kind.isNamed, role, start, end, parent, this.source);
      if (hasChildren && kind.isNamed) this.fill(node, child);
      if (kind.isNamed) parent.namedCount += 1;
      this.pending[this.count++] = node;
    }
  }
}

export function copySyntax(heap: Buffer, tree: number, tables: GrammarTables, source: string): Syntax {
  const words = new Int32Array(heap.buffer);
  const word = (index: number) => words[index] as number;
  // A root always has a child, the end of the input, so it is never inline.
  const at = word(tree >>> 2) >>> 2;
  const start = word(at + PADDING) >> 1;
  const kind = tables.kind(word(at + SYMBOL) & 0xffff);
  const root = new SyntaxNode(kind.type, true, undefined, start, start + (word(at + SIZE) >> 1), undefined, source);
  const copier = new Copier(words, tables, source);
  if (kind === ERROR) copier.errors.push(root.span);
  if (word(at + CHILD_COUNT) > 0) copier.fill(root, at);
  return { root, comments: copier.comments, errors: copier.errors };
}
