import { contains } from "../../base/text.js";
import { type Argument, type Call, type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, instanceOf, wordSet } from "../builder.js";
import { readBody, settleLocal } from "./control.js";
import { METHODS } from "./derivations.js";
import { readPattern } from "./patterns.js";
import { entriesOf, FREE, inForm, NEVER, plainName, type Reader } from "./reader.js";
import { FUTURE_TAKERS } from "./standard-library.js";
import { namesType, readType, typeArguments, typeTextOf } from "./types.js";

const CONSUMERS = wordSet("try_expression binary_expression unary_expression index_expression");

export function readCall(reader: Reader, node: SyntaxNode): Expression {
  const { out } = reader;
  const generic = node.field("function")?.type === "generic_function" ? node.field("function") : undefined;
  const callee = (generic ?? node).field("function");
  const written = generic && typeArguments(reader, generic);
  const method = callee?.type === "field_expression" ? callee.field("field") : undefined;
  const receiver = method && reader.visit(callee?.field("value"));
  const of = !method
    ? (ownConstructor(reader, callee) ?? reader.visit(callee))
    : /^[\d$]/.test(method.text)
      ? UNKNOWN
      : out.refer(plainName(method), { receiver, space: "method" });
  const given = readArguments(reader, node.field("arguments"), of);
  const reference = out.referenceOf(of);
  if (reference) reference.call ??= { ...node.span, arguments: given, typeArguments: written, result: resultUse(node) };
  if (reader.isUnsafe) inForm(reader, of, { isUnsafe: true });
  const values = given.map(({ value }) => value);
  const result: Expression = { kind: "result", of };
  if (callee?.text.endsWith("mem::replace")) return out.operate(node, "replace", result, values[1] ?? UNKNOWN);
  if (!method || !receiver) return (callee && converted(reader, node, callee, reference?.receiver, values)) ?? result;
  if (method.text === "push") settleLocal(reader, callee?.field("value"), external("Vec", values), /^(vec!|Vec::)/);
  if (!Object.hasOwn(METHODS, method.text)) return result;
  return out.operate({ start: method.start, end: node.end }, `.${method.text}`, receiver, result, ...values);
}

/** `Self(..)` calls the struct of its `impl` without spelling the name. That is sure to be in scope where the file declares it. */
function ownConstructor({ out }: Reader, callee: SyntaxNode | undefined): Expression | undefined {
  if (callee?.text !== "Self") return undefined;
  const { declarations } = out.facts;
  const holder = declarations.findLast(({ kind, extent }) => kind === "extension" && contains(extent, callee.start));
  const isHere = declarations.some(
    ({ kind, name, scope }) => kind === "class" && name === holder?.name && scope === holder.scope,
  );
  return holder && isHere ? out.refer({ ...callee.span, text: holder.name }, { space: "value" }) : undefined;
}

function readArguments(reader: Reader, list: SyntaxNode | undefined, callee: Expression): Argument[] {
  const isInexact = ({ start, end, type }: SyntaxNode) =>
    type === "attribute_item" || (reader.macroDepth > 0 && /\$\s*\(/.test(reader.source.slice(start, end)));
  const spread = list && (isInexact(list) || list.children.some(isInexact)) ? "positional" : undefined;
  return entriesOf(list).map((argument, position) => {
    const expected: Expression = { kind: "parameter", of: callee, position };
    const value =
      argument.type === "closure_expression" ? readClosure(reader, argument, expected) : reader.visit(argument);
    return { ...argument.span, value, spread };
  });
}

/** What the functions of the standard conversion traits give, which are mostly derived or written by a macro. */
function converted(
  { out }: Reader,
  call: SyntaxNode,
  callee: SyntaxNode,
  owner: Expression | undefined,
  [value = UNKNOWN, ...others]: Expression[],
): Expression | undefined {
  const [path, name] = [callee.field("path"), callee.field("name")?.text];
  if (!path || !owner || !namesType(path) || others.length > 0) return undefined;
  const target = /\b(Default|From|TryFrom)$/.test(path.text) ? FREE : instanceOf(owner);
  if (name === "default") return target;
  if (name === "from") return out.operate(call, "from", target, value);
  if (name === "clone") return out.operate(call, ".clone", value);
  return name === "try_from" ? external("Result", [target, FREE]) : undefined;
}

/** `expected` is the function that it is passed as, which gives their types to the parameters that have none. */
export function readClosure(reader: Reader, node: SyntaxNode, expected?: Expression): Expression {
  const { out } = reader;
  return out.within("block", node, undefined, () => {
    const list = node.field("parameters")?.all.filter(({ isNamed, type }) => isNamed || type === "_") ?? [];
    const parameters = list
      .filter(({ type }) => type !== "attribute_item")
      .map((parameter, position) => {
        const type = parameter.type === "parameter" ? parameter.field("type") : undefined;
        const taken: Expression = expected ? { kind: "parameter", of: expected, position } : UNKNOWN;
        const value = type ? readType(reader, type) : taken;
        const pattern = type ? parameter.field("pattern") : parameter;
        readPattern(reader, pattern, value, { kind: "parameter", typeText: typeTextOf(type) });
        return type ? value : UNKNOWN;
      });
    const [written, body] = [node.field("return_type"), node.field("body")];
    // One that is kept in a variable has a result for its calls to give.
    const giving = (result: Expression): Expression =>
      node.parent?.type === "let_declaration" && result !== NEVER
        ? external("function", [external("tuple", parameters), result])
        : { kind: "lambda", parameters, result };
    if (node.child("async")) {
      readBody(reader, body, written && readType(reader, written));
      return giving(external("Future", [UNKNOWN]));
    }
    if (written) {
      const result = readType(reader, written);
      readBody(reader, body, result);
      return giving(result);
    }
    const result = readBody(reader, body, undefined);
    if (expected) out.flow(body, result, out.operate(node, "returns", expected));
    return giving(result);
  });
}

/** The method or function to which a value is handed next. */
function takerOf({ parent }: SyntaxNode): string {
  const callee = parent?.type === "arguments" ? parent.parent?.field("function") : parent;
  return (
    (callee?.field("field") ?? callee?.field("name") ?? (callee?.type === "identifier" ? callee : undefined))?.text ??
    ""
  );
}

function resultUse(node: SyntaxNode): Call["result"] {
  const [parent, taker] = [node.parent?.type ?? "", takerOf(node)];
  if (parent === "await_expression" || FUTURE_TAKERS.has(taker)) return "awaited";
  if (parent === "expression_statement") return "discarded";
  // A future has methods of its own, and no fields.
  const isRead = parent === "field_expression" && (node.parent?.role !== "function" || /^(unwrap|expect)$/.test(taker));
  return CONSUMERS.has(parent) || isRead || node.role === "condition" ? "consumed" : "passed";
}
