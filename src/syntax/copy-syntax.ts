/**
 * Copies a tree out of the parser in one walk. Every question to a cursor crosses into wasm, and together they cost
 * nearly as much as the parse. So whatever follows from a node's type is asked once for each grammar, and a bracket or a
 * separator that the text has next is not asked where it is.
 */

import type { Language, Tree } from "web-tree-sitter";
import type { Span } from "../base/text.js";
import { MAX_NESTING, TOO_DEEP } from "../config/limits.js";
import { ParseFailure, type Syntax, SyntaxNode } from "./syntax.js";

interface NodeType {
  name: string;
  isNamed: boolean;
  isComment: boolean;
  /** A bracket or a separator, whose field says nothing. */
  isPunctuation: boolean;
}

const ERROR: NodeType = { name: "ERROR", isNamed: true, isComment: false, isPunctuation: false };
const PUNCTUATION = /^[()[\]{};,]$/;
const SPACE = 32;

/** V8 interns a property key, so the extractors' comparisons of it with literals compare two pointers. */
const interned = (name: string): string => Object.keys({ [name]: true })[0] ?? name;

/** A grammar's node types and field names, by id. */
export class Vocabulary {
  private readonly types: (NodeType | undefined)[];
  readonly roles: readonly (string | undefined)[];

  constructor(private readonly language: Language) {
    this.types = Array.from(language.types, () => undefined);
    this.roles = language.fields.map((name) => (name ? interned(name) : undefined));
  }

  typeOf(id: number): NodeType {
    return this.types[id] ?? this.learn(id);
  }

  private learn(id: number): NodeType {
    const name = this.language.types[id];
    if (name === undefined) return ERROR;
    const isNamed = this.language.nodeTypeIsNamed(id);
    const [isComment, isPunctuation] = [isNamed && name.endsWith("comment"), !isNamed && PUNCTUATION.test(name)];
    this.types[id] = { name: interned(name), isNamed, isComment, isPunctuation };
    return this.types[id];
  }
}

export interface Texts {
  /** What was parsed, unless parts of it were skipped. */
  parsed?: string;
  /** Nodes take their text from this, at the offsets that `place` gives. */
  source: string;
  place?: (offset: number) => number;
}

export function copySyntax(tree: Tree, vocabulary: Vocabulary, { parsed, source, place }: Texts): Syntax {
  const comments: Span[] = [];
  const errors: Span[] = [];
  const cursor = tree.walk();
  // In a tree with errors a token may be missing, whatever the text has next.
  const text = tree.rootNode.hasError ? "" : (parsed ?? "");
  /** Where the last node ended, or its parent started. */
  let offset = 0;
  /** The children so far of each open node. An array that grew by itself would keep room for 16 more. */
  const siblings: SyntaxNode[] = [];
  let count = 0;

  function startIfNext(mark: string): number | undefined {
    let start = offset;
    while (start < text.length && text.charCodeAt(start) <= SPACE) start += 1;
    return text[start] === mark ? start : undefined;
  }

  function copy(type: NodeType, parent: SyntaxNode | undefined, depth: number): SyntaxNode {
    const { name, isNamed, isPunctuation } = type;
    const next = isPunctuation ? startIfNext(name) : undefined;
    const start = next ?? cursor.startIndex;
    const end = next === undefined ? cursor.endIndex : next + 1;
    if (type === ERROR || (start === end && cursor.nodeIsMissing)) errors.push({ start, end });
    const role = isPunctuation ? undefined : vocabulary.roles[cursor.currentFieldId];
    const node = new SyntaxNode(name, isNamed, role, place?.(start) ?? start, place?.(end) ?? end, parent, source);
    offset = start;
    if (isNamed && cursor.gotoFirstChild()) copyChildren(node, depth + 1);
    offset = end;
    return node;
  }

  function copyComment(): void {
    offset = cursor.endIndex;
    comments.push({ start: cursor.startIndex, end: offset });
  }

  function copyChildren(parent: SyntaxNode, depth: number): void {
    if (depth > MAX_NESTING) throw new ParseFailure(TOO_DEEP);
    const first = count;
    let hasTokens = false;
    do {
      const type = vocabulary.typeOf(cursor.nodeTypeId);
      if (type.isComment) copyComment();
      else {
        const child = copy(type, parent, depth);
        siblings[count++] = child;
      }
      hasTokens ||= !type.isNamed;
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    const all = siblings.slice(first, count);
    count = first;
    if (hasTokens) for (const child of all) if (child.isNamed) siblings[count++] = child;
    parent.all = all;
    parent.children = hasTokens ? siblings.slice(first, count) : all;
    count = first;
  }

  try {
    return { root: copy(vocabulary.typeOf(cursor.nodeTypeId), undefined, 0), comments, errors };
  } finally {
    cursor.delete();
  }
}
