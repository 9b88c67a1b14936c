/** Which code only some builds compile. */

import { nameOf } from "../../base/paths.js";
import { contains, escapeRegExp, type Span } from "../../base/text.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import type { Project } from "../language.js";
import { type ModuleTree, moduleIdOf } from "./module-tree.js";

const CONDITION = /^#!?\[\s*(cfg|bench|(\w+::)*\w*test)\b/;
/** The grammar puts their attributes within them, and all others beside what they govern. */
const HOLDS_ITS_ATTRIBUTES = /^(match_arm|(shorthand_)?field_initializer)$/;

/** What stands under a `#[cfg]` or is a test. A macro that is given items may put them under one. */
export function conditionalCode(node: SyntaxNode, found: Span[] = []): Span[] {
  let condition: SyntaxNode | undefined;
  const governsNode = ({ type }: SyntaxNode) =>
    type === "inner_attribute_item" || (type === "attribute_item" && HOLDS_ITS_ATTRIBUTES.test(node.type));
  for (const child of node.children) {
    if (governsNode(child) && CONDITION.test(child.text)) found.push(node.span);
    else if (child.type === "attribute_item") condition ??= CONDITION.test(child.text) ? child : undefined;
    else if (condition || child.type === "macro_definition" || (child.type === "token_tree" && child.child("{"))) {
      found.push({ start: (condition ?? child).start, end: child.end });
      condition = undefined;
    } else conditionalCode(child, found);
  }
  return found;
}

/** Whether every build of the crate that holds the file `home` compiles a place. */
export const alwaysBuilt =
  (project: Project, modules: ModuleTree) =>
  (path: string, offset: number, home: string): boolean => {
    const isPlain = (file: string, at: number) =>
      project.factsOf(file)?.conditionalCode?.some((span) => contains(span, at)) !== true;
    const hasPlainLine = (file: string) => {
      const parent = modules.parentOf(file);
      const line = new RegExp(`\\bmod\\s+${escapeRegExp(nameOf(moduleIdOf(file)))}\\s*;`);
      return parent?.link === "direct" && isPlain(parent.file, project.tree.text(parent.file)?.search(line) ?? 0);
    };
    const root = modules.rootOf(path);
    return (
      root !== undefined &&
      root === modules.rootOf(home) &&
      isPlain(path, offset) &&
      modules.lineageOf(path).slice(0, -1).every(hasPlainLine)
    );
  };
