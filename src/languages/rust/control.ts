/**
 * Blocks, branches, loops and `let`. Where a type is expected of a branching expression, it is expected of each branch,
 * so that a mismatch is found at the value that causes it.
 */

import { type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external } from "../builder.js";
import { type Jumps, judgeJump } from "../jumps.js";
import { patternsOf, readCoverage } from "./coverage.js";
import { readPattern } from "./patterns.js";
import { asUnsafe, BOOL, NEVER, type Reader, UNIT } from "./reader.js";
import { readType, typeTextOf } from "./types.js";

type ControlReader = (reader: Reader, node: SyntaxNode, target?: Expression) => Expression;

/** A value that leaves part of its type to later use. */
const OPEN_VALUE = /^(-?[\d._]+$|None$|vec!\[\]|\w+::(new\(\)|with_capacity\())/;

const scoped = <T>({ out }: Reader, node: SyntaxNode, read: () => T): T => out.within("block", node, undefined, read);

/** The statement or expression whose value a block has. The grammar makes a last `if` or `match` a statement. */
export function tailOf(block: SyntaxNode): SyntaxNode | undefined {
  const last = block.children.at(-1);
  if (last?.type === "expression_statement") return last.child(";") ? undefined : last.children[0];
  return last && !/_(item|declaration|statement|definition)$|^label$/.test(last.type) ? last : undefined;
}

const valueNode = (node: SyntaxNode): SyntaxNode => {
  const inner = node.type === "block" ? tailOf(node) : node.type === "else_clause" ? node.children[0] : undefined;
  return inner ? valueNode(inner) : node;
};

function joined({ out }: Reader, branches: readonly (readonly [SyntaxNode, Expression])[]): Expression {
  const [first, ...others] = branches.filter(([, value]) => value !== NEVER);
  if (!first) return NEVER;
  return others.reduce((earlier, [node, value]) => out.operate(valueNode(node), "either", earlier, value), first[1]);
}

/** Whether nothing takes the value of an expression. */
const isStatement = ({ parent }: SyntaxNode): boolean =>
  parent?.type === "expression_statement" && parent.parent?.children.at(-1) !== parent;

const readLet: ControlReader = (reader, node) => {
  const { out } = reader;
  const [pattern, type, given] = [node.field("pattern"), node.field("type"), node.field("value")];
  const written = type && readType(reader, type);
  const isWhole = written && !/\b_\b/.test(type.text);
  const assigned = reader.visit(given, isWhole ? written : undefined);
  if (!isWhole) out.flow(given, assigned, written);
  reader.visit(node.field("alternative"));
  const value = isWhole ? written : given ? out.operate(node, "let", ...(written ? [written] : []), assigned) : UNKNOWN;
  const isIrrefutable = node.type === "let_declaration" && !node.field("alternative");
  const binding = {
    kind: "variable",
    visibleFrom: node.end,
    typeText: typeTextOf(type),
    isAssignedLater: !given,
    isIrrefutable,
  } as const;
  const [first, firstReference] = [out.facts.declarations.length, out.facts.references.length];
  readPattern(reader, pattern, value, binding);
  if (isIrrefutable && pattern?.text.includes("::")) readCoverage(reader, pattern, [pattern], firstReference);
  if (!written && given && pattern?.type === "identifier" && OPEN_VALUE.test(given.text))
    reader.openLocals.set(first, given);
  return node.type === "let_condition" ? BOOL : UNIT;
};

/** Gives a local that started as `0`, `None` or `Vec::new()` the type of the first value that is put into it. */
export function settleLocal(
  { out, openLocals }: Reader,
  place: SyntaxNode | undefined,
  value: Expression,
  startedAs = OPEN_VALUE,
): void {
  if (place?.type !== "identifier" || openLocals.size === 0) return;
  const { declarations, obligations } = out.facts;
  const isInSight = (scope: number) => out.scopeAt(scope).end >= place.end;
  const index = declarations.findLastIndex(({ name, scope }) => name === place.text && isInSight(scope));
  const isOpen = startedAs.test(openLocals.get(index)?.text ?? "") && openLocals.delete(index);
  const start = isOpen ? declarations[index]?.value : undefined;
  if (start?.kind === "operation") obligations[start.index]?.operands.push(value);
}

/** What the condition binds is not visible in the `else`. */
const readIf: ControlReader = (reader, node, target) => {
  const [consequence, alternative] = [node.field("consequence") ?? node.field("body"), node.field("alternative")];
  const value = scoped(reader, node, () => {
    reader.visit(node.field("condition"), BOOL);
    return reader.visit(consequence, alternative && target);
  });
  if (!consequence || !alternative) return UNIT;
  const otherwise = reader.visit(alternative.children[0], target);
  if (target || isStatement(node)) return target ?? UNIT;
  return joined(reader, [
    [consequence, value],
    [alternative, otherwise],
  ]);
};

const readMatch: ControlReader = (reader, node, target) => {
  const subject = reader.visit(node.field("value"));
  const arms = node.field("body")?.children ?? [];
  const firstReference = reader.out.facts.references.length;
  const branches = arms.flatMap((arm) => {
    const value = arm.field("value");
    if (arm.type !== "match_arm" || !value) {
      reader.visit(arm);
      return [];
    }
    return scoped(reader, arm, () => {
      for (const part of arm.field("pattern")?.children ?? []) {
        if (part.role === "condition") reader.visit(part, BOOL);
        else readPattern(reader, part, subject, { kind: "variable" });
      }
      return [[value, reader.visit(value, target)] as const];
    });
  });
  readCoverage(reader, node.field("value") ?? node, patternsOf(node), firstReference);
  return target ?? (isStatement(node) ? UNIT : joined(reader, branches));
};

const readFor: ControlReader = (reader, node) => {
  const source = node.field("value");
  const item = reader.out.operate(source ?? node, "iterate", reader.visit(source));
  scoped(reader, node, () => {
    readPattern(reader, node.field("pattern"), item, { kind: "variable", isIrrefutable: true });
    reader.visit(node.field("body"));
  });
  return UNIT;
};

/** Reads the body of a function, closure or `async` block, which is what `return` and `?` leave. */
export function readBody(reader: Reader, body: SyntaxNode | undefined, result: Expression | undefined): Expression {
  const outer = reader.result;
  reader.result = result;
  const value = reader.visit(body, result);
  reader.result = outer;
  return value;
}

const readInner: ControlReader = (reader, node, target) => reader.visit(node.children[0], target);

const JUMPS: Jumps = {
  loops: /^(for|while|loop)_expression$/,
  bodies: /^(closure_expression|async_block|function_item)$/,
  label: "label",
};

const leaving: ControlReader = (reader, node) => {
  if (node.type !== "return_expression" && reader.macroDepth === 0) judgeJump(reader.out, node, JUMPS);
  const result = node.type === "return_expression" ? reader.result : undefined;
  if (result && node.children.length === 0) reader.out.operate(node, "flow", UNIT, result);
  for (const child of node.children) reader.visit(child, result);
  return NEVER;
};

/** Each of these sees to an expected type itself. */
export const CONTROL: Readonly<Record<string, ControlReader>> = {
  block: (reader, node, target) => scoped(reader, node, () => reader.readSequence(node, target)),
  unsafe_block: (reader, node, target) => asUnsafe(reader, () => readInner(reader, node, target)),
  const_block: readInner,
  parenthesized_expression: readInner,
  expression_statement: readInner,
  let_declaration: readLet,
  let_condition: readLet,
  let_chain(reader, node) {
    for (const part of node.children) reader.visit(part, BOOL);
    return BOOL;
  },
  if_expression: readIf,
  while_expression: readIf,
  match_expression: readMatch,
  for_expression: readFor,
  loop_expression(reader, node) {
    reader.visit(node.field("body"));
    return UNKNOWN;
  },
  async_block: (reader, node) => {
    readBody(reader, node.child("block"), undefined);
    return external("Future", [UNKNOWN]);
  },
  return_expression: leaving,
  break_expression: leaving,
  continue_expression: leaving,
};
