import type { Span } from "../model/text.js";

const NO_CHILDREN: readonly SyntaxNode[] = [];

/**
 * A syntax tree node as plain data. Each question put to a tree-sitter node crosses into wasm, so the tree is copied
 * out once and read from here.
 */
export class SyntaxNode implements Span {
  /** Every child but comments, keywords and punctuation included. */
  all: readonly SyntaxNode[] = NO_CHILDREN;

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
    return this.all.filter((child) => child.isNamed);
  }

  get span(): Span {
    return { start: this.start, end: this.end };
  }

  field(role: string): SyntaxNode | undefined {
    return this.all.find((child) => child.role === role);
  }

  fields(role: string): SyntaxNode[] {
    return this.all.filter((child) => child.role === role && child.isNamed);
  }

  /** The first child of a type, which may be a keyword such as `async`. */
  child(type: string): SyntaxNode | undefined {
    return this.all.find((child) => child.type === type);
  }
}

/** One text could not be parsed. The message says why, and other texts are not affected. */
export class ParseFailure extends Error {}

export const TOO_DEEP = "nested too deeply to read";

export interface Syntax {
  root: SyntaxNode;
  comments: Span[];
  errors: Span[];
}
