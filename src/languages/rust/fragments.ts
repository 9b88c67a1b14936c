import type { Span } from "../../model/text.js";
import { parse } from "../grammars.js";
import { SyntaxNode } from "../syntax.js";

/**
 * Parses `text` between `before` and `after`, and places the nodes as if the text stood at `start` in `source`.
 * Nothing comes back unless all of it is plain Rust.
 */
export function parseFragment(
  source: string,
  start: number,
  [before, text, after]: readonly [string, string, string],
): SyntaxNode | undefined {
  const { root, errors } = parse("rust", before + text + after);
  if (errors.length > 0) return undefined;
  const place = (offset: number) => start + Math.min(text.length, Math.max(0, offset - before.length));
  const copy = (node: SyntaxNode, parent: SyntaxNode | undefined): SyntaxNode => {
    const moved = new SyntaxNode(
      node.type,
      node.isNamed,
      node.role,
      place(node.start),
      place(node.end),
      parent,
      source,
    );
    if (node.all.length > 0) moved.all = node.all.map((child) => copy(child, moved));
    return moved;
  };
  return copy(root, undefined);
}

/** What lies between the brackets of a token tree. */
export const insideOf = (tree: SyntaxNode): Span => ({ start: tree.start + 1, end: tree.end - 1 });

/** The text of a macro's template with each `$( ... ),*` reduced to one round, at the same offsets. */
export function withoutRepetition(source: string, tree: SyntaxNode): string {
  const { start, end } = insideOf(tree);
  const characters = source.slice(start, end).split("");
  const blank = (from: number, to: number) => characters.fill(" ", from - start, to - start);
  const walk = (node: SyntaxNode) => {
    const [opening, closing] = [node.child("("), node.all.findLast(({ type }) => type === ")")];
    if (node.type === "token_repetition" && opening && closing) {
      blank(node.start, opening.end);
      blank(closing.start, node.end);
    }
    for (const child of node.children) walk(child);
  };
  walk(tree);
  return characters.join("");
}
