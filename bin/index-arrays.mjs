// Most of a check runs before V8 has optimised it. Until then an array's iterator costs several times what indexing
// does, and `flatMap` always does. So wherever the types say that the source reads an array, the bundle indexes it.
import { ts } from "ts-morph";

const FLAT_MAP = `
function $flatMap(items, map) {
  const all = [];
  for (let at = 0, count = items.length; at < count; at += 1) {
    const made = map(items[at], at, items);
    if (!Array.isArray(made)) all.push(made);
    else for (let inner = 0; inner < made.length; inner += 1) all.push(made[inner]);
  }
  return all;
}`;

/** The module that rewritten files import `$flatMap` from. */
export const HELPERS = { name: "indexed-arrays", text: `export ${FLAT_MAP.trim()}` };

/**
 * @typedef {object} Tools
 * @property {(node: ts.Node) => boolean} isArray
 * @property {(node: ts.Node) => string} write The text of a node, rewritten.
 * @typedef {(node: ts.Node, tools: Tools) => string | undefined} Rewrite
 */

/** @type {Rewrite} */
function loop(node, { isArray, write }) {
  if (!ts.isForOfStatement(node) || node.awaitModifier || !isArray(node.expression)) return undefined;
  const heading = `for (let $items = ${write(node.expression)}, $at = 0; $at < $items.length; $at += 1)`;
  return `${heading} { ${write(node.initializer)} = $items[$at]; ${write(node.statement)} }`;
}

/** @type {Rewrite} `const [a, b] = [x, y]` needs no array at all. */
function pairedDeclarations(node, { write }) {
  if (!ts.isVariableDeclaration(node) || !ts.isArrayBindingPattern(node.name)) return undefined;
  if (!node.initializer || !ts.isArrayLiteralExpression(node.initializer)) return undefined;
  const [names, values] = [node.name.elements, node.initializer.elements];
  const isPlain = names.every((name) => ts.isBindingElement(name) && !name.initializer && !name.dotDotDotToken);
  if (!isPlain || names.length !== values.length || values.some(ts.isSpreadElement)) return undefined;
  return names.map((name, at) => `${write(name)} = ${write(values[at])}`).join(", ");
}

/** @type {(elements: readonly ts.Node[], tools: Tools) => string} */
const byIndex = (elements, { write }) =>
  `{ ${elements.flatMap((each, at) => (ts.isOmittedExpression(each) ? [] : `${at}: ${write(each)}`)).join(", ")} }`;

/** @type {Rewrite} */
function pattern(node, tools) {
  if (!ts.isArrayBindingPattern(node)) return undefined;
  const hasRest = node.elements.some((each) => ts.isBindingElement(each) && each.dotDotDotToken);
  return hasRest || !tools.isArray(node) ? undefined : byIndex(node.elements, tools);
}

/** @type {Rewrite} */
function assignment(node, tools) {
  if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== ts.SyntaxKind.EqualsToken) return undefined;
  const { left, right } = node;
  if (!ts.isArrayLiteralExpression(left) || left.elements.some(ts.isSpreadElement)) return undefined;
  return tools.isArray(right) ? `(${byIndex(left.elements, tools)} = ${tools.write(right)})` : undefined;
}

/** @type {Rewrite} Unlike the method, the helper does not pass over holes, and the source makes no array with any. */
function flatMap(node, { isArray, write }) {
  if (!ts.isCallExpression(node) || ts.isOptionalChain(node) || node.arguments.length !== 1) return undefined;
  const callee = node.expression;
  const isIt = ts.isPropertyAccessExpression(callee) && callee.name.text === "flatMap" && isArray(callee.expression);
  return isIt ? `$flatMap(${write(callee.expression)}, ${write(node.arguments[0])})` : undefined;
}

const REWRITES = [loop, pairedDeclarations, pattern, assignment, flatMap];

/**
 * @param {ts.SourceFile} source
 * @param {ts.TypeChecker} checker
 */
export function withArraysIndexed(source, checker) {
  /** @type {(type: ts.Type) => boolean} */
  const isArrayType = (type) =>
    type.isUnion()
      ? type.types.every(isArrayType)
      : checker.isArrayType(type) || checker.isTupleType(type) || /^RegExp\w+Array$/.test(type.symbol?.name);
  /** @type {Tools} */
  const tools = { isArray: (node) => isArrayType(checker.getTypeAtLocation(node)), write };

  /** @type {(node: ts.Node) => string} */
  function write(node) {
    for (const rewrite of REWRITES) {
      const rewritten = rewrite(node, tools);
      if (rewritten !== undefined) return rewritten;
    }
    let [text, at] = ["", node.getStart(source)];
    ts.forEachChild(node, (child) => {
      text += source.text.slice(at, child.getStart(source)) + write(child);
      at = child.end;
    });
    return text + source.text.slice(at, node.end);
  }

  const text = write(source);
  return text.includes("$flatMap(") ? `import { $flatMap } from "${HELPERS.name}";\n${text}` : text;
}
