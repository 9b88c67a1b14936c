import type { Tree } from "web-tree-sitter";
import type { Span } from "../model/text.js";
import { NO_CHILDREN, type Syntax, SyntaxNode } from "./syntax.js";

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
