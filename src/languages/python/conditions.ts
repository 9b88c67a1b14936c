/** Reads tests, and works out what each outcome of one says about the values that it examines. */

import { type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { instanceOf } from "../builder.js";
import type { Flow } from "./flow.js";
import { BOOL, either, joined, keyOf, lastNameOf, operate, type Reader } from "./reader.js";

export interface Test {
  value: Expression;
  yes: Flow;
  no: Flow;
  /** What a comparison for equality holds its subject against. */
  comparedWith?: Expression;
}

/** An expression that a test examines, as it was read there. */
export interface Subject {
  node: SyntaxNode | undefined;
  value: Expression;
}

/** The operators that give what is left of a subject where a test holds, and where it fails. */
export interface Narrowing {
  yes?: string;
  no?: string;
  by?: Expression[];
}

const ORDERINGS = new Set(["<", "<=", ">", ">="]);
const SOUNDS_LIKE_A_TEST = /^_*is/;

export function test(reader: Reader, node: SyntaxNode | undefined): Test {
  switch (node?.type) {
    case "parenthesized_expression":
      return test(reader, node.children[0]);
    case "not_operator":
      return { ...negated(test(reader, node.field("argument"))), value: BOOL };
    case "boolean_operator":
      return connected(reader, node);
    case "comparison_operator":
      return comparison(reader, node);
    case "call":
      return predicate(reader, node);
    default: {
      const value = reader.visit(node);
      const outcome = split(reader, { node, value }, { yes: "present" }, value);
      if (node?.type === "true") outcome.no.isReached = false;
      return outcome;
    }
  }
}

export function split(reader: Reader, subject: Subject, narrowing: Narrowing, value: Expression = BOOL): Test {
  const outcome = { value, yes: reader.flow.fork(), no: reader.flow.fork() };
  const { node } = subject;
  const key = keyOf(nameIn(node));
  if (!node || !key) return outcome;
  for (const side of ["yes", "no"] as const) {
    const operator = narrowing[side];
    if (operator)
      outcome[side].narrow(key, narrowing, () =>
        reader.out.operate(node, operator, subject.value, ...(narrowing.by ?? [])),
      );
  }
  return outcome;
}

export const instanceTest = (classes: readonly Expression[]): Narrowing => ({
  yes: "instance of",
  no: "no instance of",
  by: classes.map((each) => instanceOf(each)),
});

const negated = ({ value, yes, no }: Test): Test => ({ value, yes: no, no: yes });

function nameIn(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (node?.type === "parenthesized_expression") return nameIn(node.children[0]);
  return node?.type === "named_expression" ? node.field("name") : node;
}

function connected(reader: Reader, node: SyntaxNode): Test {
  const isAnd = node.field("operator")?.type === "and";
  const left = test(reader, node.field("left"));
  reader.flow = isAnd ? left.yes : left.no;
  const right = test(reader, node.field("right"));
  const areTruths = left.value === BOOL && right.value === BOOL;
  if (isAnd) return { value: areTruths ? BOOL : UNKNOWN, yes: right.yes, no: joined(reader, node, left.no, right.no) };
  const isNeeded = !areTruths && node.role !== "condition" && left.value !== UNKNOWN && right.value !== UNKNOWN;
  const value = isNeeded
    ? either(reader, node, [reader.out.operate(node, "present", left.value), right.value])
    : UNKNOWN;
  return { value: areTruths ? BOOL : value, yes: joined(reader, node, left.yes, right.yes), no: right.no };
}

function comparison(reader: Reader, node: SyntaxNode): Test {
  const sides = node.children.filter(({ type }) => type !== "line_continuation");
  const values = sides.map((side) => reader.visit(side));
  const operators = node.all.filter(({ role }) => role === "operators").map(({ type }) => type);
  const results = operators.map((operator, at) => {
    const [left = UNKNOWN, right = UNKNOWN] = values.slice(at);
    if (operator.endsWith("in")) operate(reader, node, "in", right, left);
    // An array compares item by item, and gives no `bool`.
    return ORDERINGS.has(operator) ? operate(reader, node, operator, left, right) : /^i|in$/.test(operator) && BOOL;
  });
  const [[left, right], [value = UNKNOWN, other = UNKNOWN], [operator = ""]] = [sides, values, operators];
  const result = results[0] || UNKNOWN;
  const measured = left?.field("function")?.text === "len" ? firstArgumentOf(reader, left, value) : undefined;
  if (measured) return split(reader, measured, { yes: "measured", no: "measured" }, result);
  if (operators.length > 1 || ORDERINGS.has(operator)) return split(reader, { node, value }, {}, result);
  const typed = left?.field("function")?.text === "type" ? firstArgumentOf(reader, left, value) : undefined;
  const outcome = typed
    ? split(reader, typed, { ...instanceTest(partsOf(other)), no: undefined }, result)
    : split(reader, { node: left, value }, right?.type === "none" ? { no: "present" } : { yes: "present" }, result);
  return /not|!/.test(operator) ? negated(outcome) : { ...outcome, comparedWith: other };
}

function firstArgumentOf({ out }: Reader, node: SyntaxNode, result: Expression): Subject | undefined {
  const [first] = (result.kind === "result" && out.referenceOf(result.of)?.call?.arguments) || [];
  return first && { node: node.field("arguments")?.children[0], value: first.value };
}

const partsOf = (value: Expression): Expression[] =>
  value.kind === "external" && value.name === "tuple" ? (value.arguments ?? []).flatMap(partsOf) : [value];

function predicate(reader: Reader, node: SyntaxNode): Test {
  const value = reader.visit(node);
  const subject = firstArgumentOf(reader, node, value) ?? { node, value };
  const second = (value.kind === "result" && reader.out.referenceOf(value.of)?.call?.arguments[1]?.value) || UNKNOWN;
  const name = lastNameOf(node.field("function"));
  switch (name) {
    case "isinstance":
      return split(reader, subject, instanceTest(partsOf(second)));
    case "hasattr":
    case "getattr":
      return split(reader, subject, { yes: "having", by: [second] }, value);
    case "callable":
      return split(reader, subject, { yes: "callable", no: "not callable" });
    default: {
      const yes = SOUNDS_LIKE_A_TEST.test(name) ? "tested" : "guarded";
      return split(reader, subject, { yes, no: "unguarded", by: [value] }, value);
    }
  }
}
