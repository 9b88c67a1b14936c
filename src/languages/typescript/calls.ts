import { type Argument, type Call, type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, instanceOf, wordSet } from "../builder.js";
import { reactResult } from "./react.js";
import { type Expected, keyName, lastName, literalText, type Reader } from "./reader.js";

const PROMISE_METHODS = wordSet("then catch finally");
const ITEM_CALLBACKS = wordSet("map forEach filter find findLast findIndex findLastIndex some every flatMap");
const WRAPPERS = wordSet("parenthesized_expression non_null_expression");
const NAMES_MODULE =
  /^((jest|vi|vitest)\.(\w*[mM]ock|(require|import)Actual|unstable_mockModule)|require\.resolve|import\.meta\.resolve)$/;
const DEFINES_KEYS = /^Object\.(defineProperty|defineProperties|assign)$/;
const TYPE_GUARD = /^(is|has|assert|invariant|ensure)([A-Z_]|$)/;

export const isRequire = (node: SyntaxNode | undefined): boolean =>
  node?.type === "call_expression" &&
  node.field("function")?.text === "require" &&
  literalText(node.field("arguments")?.children[0]) !== undefined;

/** Reads a call, a tagged template or `new`. */
export function readCall(reader: Reader, node: SyntaxNode, wanted: Expected | undefined): Expression {
  const list = node.field("arguments");
  const given = list?.type === "arguments" ? list.children : [];
  let callee = node.field("function") ?? node.field("constructor");
  // The grammar binds `await` and `!` to the callee of a call that has type arguments.
  const prefix = callee?.type;
  if (prefix === "await_expression" || prefix === "unary_expression") callee = callee?.children[0];
  if (!callee) return UNKNOWN;
  const typeArguments = node.field("type_arguments")?.children.map((argument) => reader.type(argument)) ?? [];
  const loaded = readModuleCall(reader, node, callee, given);
  if (loaded) return loaded;
  if (lastName(callee) === "freeze" && callee.text === "Object.freeze") return reader.visit(given[0], wanted);
  const of = readCallee(reader, callee);
  const reference = reader.out.referenceOf(of);
  const values = given.map((argument, position): Argument => {
    const follows = given.slice(0, position).some(({ type }) => type === "spread_element");
    const expected = follows ? undefined : expectation(of, lastName(callee), reference?.receiver, position);
    const spread = argument.type === "spread_element" ? "positional" : undefined;
    return { ...argument.span, spread, value: reader.visit(argument, expected) };
  });
  if (list?.type === "template_string") reader.visit(list);
  else if (reference) {
    const result = prefix === "await_expression" ? "awaited" : resultUse(node);
    reference.call ??= { ...node.span, arguments: values, result };
    if (!reader.isTyped && node.type === "call_expression" && callee.type !== "super")
      reference.form = { ...reference.form, isInstantiated: false };
    if (!reader.isTyped && isOptional(reader, callee)) reference.lenient = true;
    if (typeArguments.length > 0) reference.call.typeArguments ??= typeArguments;
    if (node.parent?.type === "return_statement") reference.call.isReturned = true;
  }
  if (lastName(callee) === "expectError") reader.excused.push(node.span);
  noteGuard(reader, node, callee, given[0]);
  if (!reader.isTyped) notePrototypeKeys(reader, callee, given);
  const spied = lastName(callee) === "spyOn" ? literalText(given[1]) : undefined;
  if (spied && values[0]) reader.out.refer(spied, { receiver: values[0].value });
  // In `await load<T>().then(use)` the `await` belongs to the whole chain.
  const isInChain = node.role === "object" || node.role === "function";
  if (prefix === "unary_expression" || (prefix === "await_expression" && isInChain)) return UNKNOWN;
  if (node.type === "new_expression" && typeArguments.length > 0) return instanceOf(of, typeArguments);
  const results = values.map(({ value }) => value);
  const result = reactResult(callee, typeArguments, results) ?? { kind: "result", of };
  return prefix === "await_expression" ? { kind: "awaited", of: result } : result;
}

/** As in `hooks.onStart?.()`. */
const isOptional = ({ text }: Reader, callee: SyntaxNode): boolean => text.startsWith("?.", callee.end);

/** `Object.defineProperty(Cart.prototype, "total", …)`, and the calls that take several keys in an object. */
function notePrototypeKeys({ out }: Reader, callee: SyntaxNode, [target, keys]: readonly SyntaxNode[]): void {
  if (target?.field("property")?.text !== "prototype" || !DEFINES_KEYS.test(callee.text)) return;
  const names =
    keys?.type === "object"
      ? keys.children.map((each) => keyName(each.field("key") ?? each.field("name")))
      : [literalText(keys)];
  for (const name of names) if (name) out.giveKey(name, target.field("object")?.text ?? "");
}

function readCallee(reader: Reader, callee: SyntaxNode): Expression {
  const { out } = reader;
  if (callee.type === "super") {
    const { parent } = reader.frame;
    return parent
      ? out.refer({ ...callee.span, text: parent.name }, { receiver: parent.receiver, scope: parent.scope })
      : UNKNOWN;
  }
  return readCallable(reader, callee);
}

/** Reads what is called or extended. Of what `require` returned, that is the value of `module.exports`. */
export function readCallable(reader: Reader, node: SyntaxNode): Expression {
  const { out } = reader;
  const of = reader.visit(node);
  const binding = node.type === "identifier" ? reader.lookup(node.text)?.declaration : undefined;
  const isModule = binding?.kind === "import" && binding.value && out.referenceOf(binding.value)?.usage === "module";
  return isModule ? out.refer({ ...node.span, text: "default" }, { receiver: of, form: { isRequired: true } }) : of;
}

function expectation(callee: Expression, name: string, receiver: Expression | undefined, position: number): Expected {
  const type: Expression = { kind: "parameter", of: callee, position };
  if (receiver && name === "push") return { type: { kind: "element", of: receiver } };
  if (receiver && position === 0 && name === "then") return { parameters: [{ kind: "awaited", of: receiver }] };
  if (receiver && position === 0 && ITEM_CALLBACKS.has(name))
    return { type, parameters: [{ kind: "element", of: receiver }] };
  return callee.kind === "reference" ? { type } : {};
}

/** A call that names a module: `import()`, `require()`, or a test runner's mock. */
function readModuleCall(
  reader: Reader,
  node: SyntaxNode,
  callee: SyntaxNode,
  given: readonly SyntaxNode[],
): Expression | undefined {
  const [specifier, ...others] = given;
  // A pattern is for a bundler to expand.
  if (!literalText(specifier) || specifier?.text.includes("*")) return undefined;
  const isImport = callee.type === "import";
  if (!isImport && !isRequire(node) && !(callee.end - callee.start < 30 && NAMES_MODULE.test(callee.text)))
    return undefined;
  const module = reader.module(specifier);
  const reference = reader.out.referenceOf(module);
  const mayBeAbsent =
    /\bvirtual\s*:\s*true/.test(node.text) ||
    /^\)?\s*\.catch\(|^\)\s*\.rejects/.test(reader.text.slice(node.end, node.end + 30));
  if (reference && mayBeAbsent) reference.lenient = true;
  const [factory] = others;
  const mock = factory?.type === "arrow_function" ? factory.field("body")?.child("object") : undefined;
  for (const entry of mock?.children ?? []) {
    const key = keyName(entry.field("key") ?? entry.field("name"));
    if (key && key.text !== "__esModule") reader.out.refer(key, { receiver: module, usage: "key", lenient: true });
  }
  for (const other of others) reader.visit(other);
  if (isImport || lastName(callee) === "importActual") return external("Promise", [module]);
  return isRequire(node) || lastName(callee) === "requireActual" ? module : UNKNOWN;
}

/** Any call in a condition may be a type guard of its first argument, or of its receiver. */
function noteGuard(reader: Reader, node: SyntaxNode, callee: SyntaxNode, subject: SyntaxNode | undefined): void {
  const isGuard = TYPE_GUARD.test(lastName(callee));
  const isTested = /^(binary|unary|ternary|parenthesized)_expression$/.test(node.parent?.type ?? "");
  const tested = subject ?? (isGuard ? callee.field("object") : undefined);
  if (tested && (isGuard || isTested)) noteNarrowed(reader, tested);
}

export function noteNarrowed(reader: Reader, node: SyntaxNode | undefined): void {
  if (node && /^(identifier|member_expression|this)$/.test(node.type)) reader.frame.narrowed.add(node.text);
}

/** What the code around a value does with it. A promise can be awaited or passed on, and nothing else. */
export function resultUse(node: SyntaxNode): Call["result"] {
  let inner = node;
  while (inner.parent && WRAPPERS.has(inner.parent.type)) inner = inner.parent;
  const { parent, role } = inner;
  switch (parent?.type) {
    case "await_expression":
      return "awaited";
    case "expression_statement":
      return "discarded";
    case "member_expression":
      return PROMISE_METHODS.has(lastName(parent)) ? "awaited" : "consumed";
    case "variable_declarator":
      return parent.field("name")?.type === "identifier" ? "passed" : "consumed";
    case "binary_expression":
      return /^(&&|\|\||\?\?|instanceof|[!=]==?)$/.test(parent.field("operator")?.text ?? "") ? "passed" : "consumed";
    case "unary_expression":
      return /^(void|typeof)\b/.test(parent.text) ? "passed" : "consumed";
    case "for_in_statement":
    case "subscript_expression":
    case "spread_element":
    case "template_substitution":
      return "consumed";
    default:
      return role === "condition" ? "consumed" : "passed";
  }
}
