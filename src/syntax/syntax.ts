import type { Span } from "../base/text.js";

const NO_CHILDREN: readonly SyntaxNode[] = [];

/** A syntax tree node as plain data. It outlives the parser's own tree, and costs no call into wasm to read. */
export class SyntaxNode implements Span {
  /** The named children, without comments. */
  children = NO_CHILDREN;
  /** Every child but comments, keywords and punctuation included. */
  all = NO_CHILDREN;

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

  get span(): Span {
    return { start: this.start, end: this.end };
  }

  field(role: string): SyntaxNode | undefined {
    for (const child of this.all) if (child.role === role) return child;
    return undefined;
  }

  fields(role: string): SyntaxNode[] {
    return this.children.filter((child) => child.role === role);
  }

  /** The first child of a type, which may be a keyword such as `async`. */
  child(type: string): SyntaxNode | undefined {
    for (const child of this.all) if (child.type === type) return child;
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
