/** Reads the statements that branch, loop or leave, and keeps the flow of values in step with them. */

import { type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, instanceOf, wordSet } from "../builder.js";
import { type Jumps, judgeJump } from "../jumps.js";
import { bind } from "./assignments.js";
import { test } from "./conditions.js";
import type { Flow } from "./flow.js";
import { demandEveryVariant } from "./patterns.js";
import { either, joined, keyOf, NONE, operate, type Reader } from "./reader.js";

const TOLERATES_ABSENCE = /ImportError|ModuleNotFoundError|AttributeError|NameError|[Rr]aises\w*\([\s(]*TypeError/;
const TOLERATES_FAILURE = /TypeError|KeyError|[Rr]aises\w*\(/;
const NEVER_RETURNS = /^((sys\.|os\._)?exit|(\w+\.)?(abort|assert_never)|(pytest|self)\.(fail|skip\w*))\(/;

const BINDING_ROLES = new Map([
  ["assignment", "left"],
  ["for_statement", "left"],
  ["named_expression", "name"],
  ["as_pattern", "alias"],
]);
const OWN_SCOPES = wordSet("function_definition class_definition lambda string");

const COMPREHENSIONS = new Map([
  ["list_comprehension", "list"],
  ["set_comprehension", "set"],
  ["dictionary_comprehension", "dict"],
  ["generator_expression", "Generator"],
]);

export function readIf(reader: Reader, node: SyntaxNode): void {
  const clauses = [node, ...node.fields("alternative")];
  const compared: (Expression | undefined)[] = [];
  const branch = ([clause, ...others]: SyntaxNode[]): void => {
    if (!clause?.field("condition")) {
      reader.visit(clause?.field("body"));
      return;
    }
    const { yes, no, comparedWith } = test(reader, clause.field("condition"));
    compared.push(comparedWith);
    reader.flow = yes;
    reader.visit(clause.field("consequence"));
    const end = reader.flow;
    reader.flow = no;
    branch(others);
    reader.flow = joined(reader, node, end, reader.flow);
  };
  tolerating(reader, /\bhasattr\(/.test(node.field("condition")?.text ?? ""), false, () => branch(clauses));
  const [fallback, variants] = [clauses.at(-1)?.field("body"), compared.flatMap((each) => each ?? [])];
  if (fallback?.text.includes("assert_never(") && variants.length === compared.length)
    demandEveryVariant(reader, node.field("condition") ?? node, variants, fallback);
}

export function readLoop(reader: Reader, node: SyntaxNode): void {
  const item = node.type === "for_statement" ? itemIn(reader, node) : undefined;
  forgetAssignedIn(reader.flow, node);
  const { yes, no } = item ? { yes: reader.flow.fork(), no: reader.flow } : test(reader, node.field("condition"));
  reader.flow = yes;
  if (item) bindTarget(reader, node, item);
  const breaks: Flow[] = [];
  reader.frame.breaks.push(breaks);
  reader.visit(node.field("body"));
  reader.frame.breaks.pop();
  reader.flow = no;
  reader.visit(node.field("alternative"));
  reader.flow = joined(reader, node, reader.flow, ...breaks);
}

/** The first iterable is evaluated outside, where a class's own names are still visible. */
export function readComprehension(reader: Reader, node: SyntaxNode): Expression {
  const [first, body, outside] = [node.child("for_in_clause"), node.field("body"), reader.flow];
  const item = first && itemIn(reader, first);
  reader.flow = outside.fork();
  const items = reader.out.within("block", node, undefined, () => {
    for (const clause of node.children) {
      if (clause.type === "for_in_clause")
        bindTarget(reader, clause, (clause === first && item) || itemIn(reader, clause));
      else if (clause.type === "if_clause") reader.flow = test(reader, clause.children[0]).yes;
      else if (clause !== body) reader.visit(clause);
    }
    return (body?.type === "pair" ? body.children : [body]).map((each) => reader.visit(each));
  });
  reader.flow = outside;
  if (node.text.includes(":=")) forgetAssignedIn(outside, node);
  // What it unpacks is a collection of its items.
  if (body?.text.startsWith("*")) return UNKNOWN;
  const isAsync = node.type === "generator_expression" && first?.child("async");
  return external(isAsync ? "AsyncIterator" : (COMPREHENSIONS.get(node.type) ?? ""), items);
}

export function readTry(reader: Reader, node: SyntaxNode): void {
  const handlers = node.children.filter(({ type }) => type.startsWith("except"));
  const caught = handlers
    .map((each) => each.text.slice(0, (each.child("block")?.start ?? each.end) - each.start))
    .join();
  const interrupted = reader.flow.fork();
  forgetAssignedIn(interrupted, node.field("body"));
  tolerating(reader, TOLERATES_ABSENCE.test(caught), false, () => {
    tolerating(reader, false, TOLERATES_FAILURE.test(caught), () => reader.visit(node.field("body")));
    reader.visit(node.child("else_clause"));
    const ends = [reader.flow];
    for (const handler of handlers) {
      reader.flow = interrupted.fork();
      for (const child of handler.children) {
        if (child.type === "block") reader.visit(child);
        else guard(reader, node.field("body") ?? node, child);
      }
      if (handler.children.length === 1) reader.out.handle(node, UNKNOWN);
      ends.push(reader.flow);
    }
    reader.flow = joined(reader, node, reader.flow, ...ends.slice(0, -1));
    reader.visit(node.child("finally_clause"));
  });
}

/** Reads what an `except` or a test's `raises` names, and notes that it is caught in some code. */
function guard(reader: Reader, guarded: SyntaxNode, written: SyntaxNode | undefined, read = written): Expression {
  const { references } = reader.out.facts;
  const first = references.length;
  const value = reader.visit(read);
  const listed = written?.type === "as_pattern" ? written.children[0] : written;
  for (const { end, span } of listed?.type === "tuple" ? listed.children : listed ? [listed] : []) {
    const at = references.slice(first).findIndex((each) => each.end === end);
    reader.out.handle(guarded, at < 0 ? UNKNOWN : instanceOf({ kind: "reference", index: first + at }), span);
  }
  return value;
}

export function readWith(reader: Reader, node: SyntaxNode): void {
  const clause = node.child("with_clause");
  const header = clause?.text ?? "";
  tolerating(reader, TOLERATES_ABSENCE.test(header), TOLERATES_FAILURE.test(header), () => {
    for (const item of clause?.children ?? []) {
      const written = item.field("value");
      const pattern = written?.type === "parenthesized_expression" ? written.children[0] : written;
      const [manager, target] = pattern?.type === "as_pattern" ? pattern.children : [written];
      const isCatching = /(raises|Raises\w*|suppress)$/.test(manager?.field("function")?.text ?? "");
      const caught = isCatching ? manager?.field("arguments")?.children[0] : undefined;
      const entered = guard(reader, node.field("body") ?? node, caught, manager);
      const value = operate(reader, manager ?? item, node.child("async") ? "async with" : "with", entered);
      bind(reader, target, { value, extent: item });
    }
    reader.visit(node.field("body"));
  });
  if (/[Rr]aises|suppress/.test(header)) reader.flow.isReached = true;
}

/** The `as` of an `except`. */
export function readCaught(reader: Reader, node: SyntaxNode): void {
  const [subject, target] = node.children;
  const caught = reader.visit(subject);
  const classes = caught.kind === "external" ? (caught.arguments ?? []) : [caught];
  const isPlain = node.parent?.type === "except_clause" && !node.parent.child("*");
  const instances = isPlain ? classes.map((each) => instanceOf(each)) : [];
  bind(reader, target, { value: either(reader, node, instances), extent: node });
}

export function readAssertion(reader: Reader, node: SyntaxNode): void {
  const [condition, ...message] = node.children;
  const { yes, no } = test(reader, condition);
  reader.flow = no;
  for (const part of message) reader.visit(part);
  reader.flow = yes;
  if (condition?.type === "false") yes.isReached = false;
}

const JUMPS: Jumps = { loops: /^(for|while)_statement$/, bodies: /^(function|class)_definition$/ };

/** `return`, `raise`, `break` and `continue`. */
export function readJump(reader: Reader, node: SyntaxNode): void {
  const { frame, out } = reader;
  const [value = NONE] = node.children.map((child) => reader.visit(child));
  const thrown = node.type === "raise_statement" && out.referenceOf(value.kind === "result" ? value.of : value);
  if (thrown) thrown.form = { isThrown: true };
  if (/^(break|continue)/.test(node.type)) judgeJump(out, node, JUMPS);
  if (node.type === "break_statement") frame.breaks.at(-1)?.push(reader.flow.fork());
  if (node.type === "return_statement") {
    frame.returned.push(value);
    out.flow(node.children[0] ?? node, value, frame.result);
  }
  reader.flow.isReached = false;
}

export function readYield(reader: Reader, node: SyntaxNode): void {
  const [given] = node.children;
  const value = given ? reader.visit(given) : NONE;
  const item = given && node.child("from") ? operate(reader, given, "iterate", value) : value;
  reader.frame.yielded.push(item);
  reader.out.flow(given, item, reader.frame.item);
}

export function readExpressionStatement(reader: Reader, node: SyntaxNode): void {
  for (const child of node.children) reader.visit(child);
  if (node.children[0]?.type === "call" && NEVER_RETURNS.test(node.text)) reader.flow.isReached = false;
}

/** Code that catches or tests for a missing name, or a wrong type, may use one on purpose. */
function tolerating(reader: Reader, absence: boolean, failure: boolean, read: () => void): void {
  const { references } = reader.out.facts;
  const [first, { expectsFailure }] = [references.length, reader];
  reader.expectsFailure ||= failure;
  read();
  reader.expectsFailure = expectsFailure;
  if (absence) for (const reference of references.slice(first)) reference.lenient = true;
}

function itemIn(reader: Reader, loop: SyntaxNode): Expression {
  const sources = loop.fields("right");
  const [source = UNKNOWN] = sources.map((each) => reader.visit(each));
  const [only] = sources.length === 1 ? sources : [];
  return only ? operate(reader, only, loop.child("async") ? "async for" : "iterate", source) : UNKNOWN;
}

function bindTarget(reader: Reader, loop: SyntaxNode, value: Expression): void {
  const target = loop.field("left");
  bind(reader, target, { value, extent: target ?? loop });
}

/** What a loop, or a block that may stop halfway, assigns could have any of its values there. */
function forgetAssignedIn(flow: Flow, node: SyntaxNode | undefined): void {
  if (!node || OWN_SCOPES.has(node.type)) return;
  const forget = (target: SyntaxNode | undefined): void => {
    const key = keyOf(target);
    if (key) flow.assign(key, undefined);
    else if (target?.type !== "subscript") target?.children.forEach(forget);
  };
  const role = BINDING_ROLES.get(node.type);
  if (role) forget(node.field(role));
  for (const child of node.children) forgetAssignedIn(flow, child);
}
