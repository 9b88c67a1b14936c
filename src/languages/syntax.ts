import type { Tree } from "web-tree-sitter";
import type { Span } from "../model/text.js";

const NO_CHILDREN: readonly SyntaxNode[] = [];

/**
 * A syntax tree node as plain data. Each question put to a tree-sitter node crosses into wasm, so the tree is copied
 * out in one cursor walk and read from here.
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

export interface Syntax {
  root: SyntaxNode;
  comments: Span[];
  errors: Span[];
}

export function copySyntax(tree: Tree, source: string): Syntax {
  const { language } = tree;
  const [comments, errors]: [Span[], Span[]] = [[], []];
  const mayLackTokens = tree.rootNode.hasError;
  const kinds = new Map<number, { type: string; isNamed: boolean; isComment: boolean }>();
  const cursor = tree.walk();
  const read = (parent: SyntaxNode | undefined): SyntaxNode | undefined => {
    const id = cursor.nodeTypeId;
    let kind = kinds.get(id);
    if (!kind) {
      const [type, isNamed] = [cursor.nodeType, cursor.nodeIsNamed];
      kind = { type, isNamed, isComment: isNamed && type.endsWith("comment") };
      kinds.set(id, kind);
    }
    const [start, end] = [cursor.startIndex, cursor.endIndex];
    if (kind.isComment) {
      comments.push({ start, end });
      return undefined;
    }
    if (mayLackTokens && (kind.type === "ERROR" || (start === end && cursor.nodeIsMissing)))
      errors.push({ start, end });
    const role = language.fields[cursor.currentFieldId] ?? undefined;
    const node = new SyntaxNode(kind.type, kind.isNamed, role, start, end, parent, source);
    if (parent?.all === NO_CHILDREN) parent.all = [node];
    else (parent?.all as SyntaxNode[] | undefined)?.push(node);
    return node;
  };
  try {
    const root = read(undefined) ?? new SyntaxNode("ERROR", true, undefined, 0, source.length, undefined, source);
    let parent: SyntaxNode | undefined = cursor.gotoFirstChild() ? root : undefined;
    while (parent) {
      const node = read(parent);
      if (node?.isNamed && cursor.gotoFirstChild()) parent = node;
      else {
        while (parent && !cursor.gotoNextSibling()) {
          cursor.gotoParent();
          parent = parent.parent;
        }
      }
    }
    return { root, comments, errors };
  } finally {
    cursor.delete();
  }
}
