import type { Span } from "../../base/text.js";
import type { Visibility } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { BUILT_IN_DERIVE, PLAIN_ATTRIBUTES, PLAIN_DERIVES } from "./standard-library.js";

const TOOL_ATTRIBUTE = /^(rustfmt|clippy|diagnostic)::|^rustc_/;

/** A node with the `#[...]` lines above it, which the grammar makes its siblings. */
export class Attributed {
  constructor(
    readonly node: SyntaxNode,
    readonly attributes: readonly SyntaxNode[],
  ) {}

  get extent(): Span {
    return { start: this.attributes[0]?.start ?? this.node.start, end: this.node.end };
  }

  has(name: string): boolean {
    return this.attributes.some((attribute) => pathOf(attribute) === name);
  }

  /** The first attribute whose text matches. */
  matching(pattern: RegExp): SyntaxNode | undefined {
    return this.attributes.find(({ text }) => pattern.test(text));
  }

  get isForTests(): boolean {
    return this.matching(/^#\[\s*cfg\s*\(\s*test\s*\)/) !== undefined;
  }

  get derives(): string[] {
    const lists = this.attributes.flatMap(({ text }) => [...text.matchAll(/\bderive\s*\(([^)]*)\)/g)]);
    return lists.flatMap(([, list = ""]) => list.match(/\w+(?!\w|\s*::)/g) ?? []);
  }

  /** Whether a derive may add items or inherent members. */
  get hasForeignDerive(): boolean {
    return this.derives.some((name) => !PLAIN_DERIVES.has(name));
  }

  /** Whether an attribute macro may rewrite the item. What follows a library's derive is taken for its helper. */
  get isRewritten(): boolean {
    for (const attribute of this.attributes) {
      const path = pathOf(attribute);
      if (/\bderive\s*\(/.test(attribute.text)) {
        if (this.derives.every((name) => BUILT_IN_DERIVE.test(name))) continue;
        return false;
      }
      if ((path === "cfg_attr" ? conditionalPaths(attribute) : [path]).some(mayRewrite)) return true;
    }
    return false;
  }
}

const pathOf = (attribute: SyntaxNode): string => attribute.child("attribute")?.children[0]?.text ?? "";

/** The attributes that a `cfg_attr` lists after its condition. */
function conditionalPaths(attribute: SyntaxNode): string[] {
  const tokens = attribute.child("attribute")?.field("arguments")?.all.slice(1, -1) ?? [];
  const items = tokens
    .map(({ type, text }) => (type === "token_tree" || type.endsWith("literal") ? "" : text))
    .join("");
  return items
    .split(",")
    .slice(1)
    .flatMap((item) => /^[\w:]+/.exec(item)?.[0] ?? []);
}

function mayRewrite(path: string): boolean {
  const name = path.split("::").at(-1) ?? "";
  return !PLAIN_ATTRIBUTES.has(name) && !TOOL_ATTRIBUTE.test(path) && !/(^|_)test$/.test(name);
}

export function withAttributes(nodes: readonly SyntaxNode[]): Attributed[] {
  const items: Attributed[] = [];
  let pending: SyntaxNode[] = [];
  for (const node of nodes) {
    if (node.type === "attribute_item") pending.push(node);
    else {
      items.push(new Attributed(node, pending));
      pending = [];
    }
  }
  return items;
}

/** `protected` stands for `pub(super)`, and `package` for `pub(crate)` and `pub(in path)`. */
export function visibilityOf(node: SyntaxNode): Visibility | undefined {
  const modifier = node.child("visibility_modifier")?.text.replace(/\s+/g, "");
  if (modifier === "pub") return undefined;
  if (modifier === undefined || modifier === "pub(self)") return "private";
  return modifier === "pub(super)" ? "protected" : "package";
}
