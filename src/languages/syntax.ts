import type { Span } from "../model/text.js";

const NO_CHILDREN: readonly SyntaxNode[] = [];

/**
 * A syntax tree node as plain data. Each question put to a tree-sitter node crosses into wasm, so the tree is copied
 * out once and read from here. Most runs end before V8 optimises these methods, and until then a plain loop is quickest.
 */
export class SyntaxNode implements Span {
  /** Every child but comments, keywords and punctuation included. */
  all: readonly SyntaxNode[] = NO_CHILDREN;
  /** How many of those are named. */
  namedCount = 0;

  constructor(
    readonly type: string,
    readonly isNamed: boolean,
    /** The field of its parent that it fills. */
    readonly role: string | undefined,
    readonly start: number,
    readonly end: number,
    readonly parent: SyntaxNode | undefined,
    private readonly source: string,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** The named children, without comments. */
  get children(): SyntaxNode[] {
    const { all } = this;
    const named = new Array<SyntaxNode>(this.namedCount);
    for (let at = 0, count = 0; count < named.length; at += 1) {
      const child = all[at] as SyntaxNode;
      if (child.isNamed) named[count++] = child;
    }
    return named;
  }

  get span(): Span {
    return { start: this.start, end: this.end };
  }

  field(role: string): SyntaxNode | undefined {
    const { all } = this;
    for (let at = 0; at < all.length; at += 1) if ((all[at] as SyntaxNode).role === role) return all[at];
    return undefined;
  }

  fields(role: string): SyntaxNode[] {
    return this.all.filter((child) => child.role === role && child.isNamed);
  }

  /** The first child of a type, which may be a keyword such as `async`. */
  child(type: string): SyntaxNode | undefined {
    const { all } = this;
    for (let at = 0; at < all.length; at += 1) if ((all[at] as SyntaxNode).type === type) return all[at];
    return undefined;
  }
}

/** One text could not be parsed. The message says why, and other texts are not affected. */
export class ParseFailure extends Error {}

export interface Syntax {
  root: SyntaxNode;
  comments: Span[];
  errors: Span[];
}
