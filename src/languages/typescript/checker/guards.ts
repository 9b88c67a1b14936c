/**
 * A dependency's function may be a type guard or an assertion, never return, or give what a type argument is inferred
 * from. To the checker it is just `any`.
 */

import { ts } from "ts-morph";

/** Whether the union or type parameter that an error is about was handed to such a function, or came from one, earlier in its body. */
export function mayBeGuarded(checker: ts.TypeChecker, node: ts.Node): boolean {
  const root = rootOf(node);
  const body = ts.findAncestor(node, (each) => ts.isFunctionLike(each) || ts.isSourceFile(each));
  if (!root || !body) return false;
  // A guard such as `isFunction` makes any object callable.
  const isRefusedCall = ts.isCallExpression(node.parent) && node.parent.expression === root;
  const isTested = (each: ts.Node): boolean | undefined =>
    ts.isIdentifier(each) || ts.isPropertyAccessExpression(each)
      ? rootOf(each)?.text === root.text &&
        (isRefusedCall ||
          (checker.getTypeAtLocation(each).flags & (ts.TypeFlags.Union | ts.TypeFlags.TypeParameter)) !== 0)
      : !ts.isFunctionLike(each) && !ts.isCallExpression(each) && ts.forEachChild(each, isTested);
  // A variable that is given an `any` goes back to its declared type.
  const isReset = (each: ts.Node) =>
    ts.isBinaryExpression(each) &&
    each.operatorToken.kind === ts.SyntaxKind.EqualsToken &&
    ts.isIdentifier(each.left) &&
    isTested(each.left) &&
    (checker.getTypeAtLocation(each.right).flags & ts.TypeFlags.Any) !== 0;
  const holdsGuard = (each: ts.Node): boolean | undefined => {
    if (each.pos >= node.pos) return false;
    if (isReset(each)) return true;
    const isCall = ts.isCallExpression(each) && each.end <= node.pos && canNarrow(each);
    return (isCall && each.arguments.some(isTested) && isUnread(checker, each)) || ts.forEachChild(each, holdsGuard);
  };
  return ts.forEachChild(body, holdsGuard) === true;
}

/** Whether a function nearby ends in a call that may never return, and so may add no `void` to what is inferred from it. */
export function mayNeverReturn(checker: ts.TypeChecker, node: ts.Node): boolean {
  const endsUnread = (each: ts.Node): boolean | undefined => {
    const isInferred = (ts.isArrowFunction(each) || ts.isFunctionExpression(each)) && !each.type;
    const last = isInferred && ts.isBlock(each.body) ? each.body.statements.at(-1) : undefined;
    const call = last && ts.isExpressionStatement(last) ? last.expression : undefined;
    if (call && call.end <= node.pos && ts.isCallExpression(call) && isUnread(checker, call)) return true;
    return ts.forEachChild(each, endsUnread);
  };
  const statement = ts.findAncestor(node, ({ parent }) => parent !== undefined && ts.isSourceFile(parent));
  return statement !== undefined && endsUnread(statement) === true;
}

/** Whether a value comes, by way of locals and callbacks, from a generic function that was handed such a result. */
export function mayBeInferredFromUnread(checker: ts.TypeChecker, node: ts.Node): boolean {
  const holdsUnread = (each: ts.Node): boolean | undefined => {
    if (ts.isCallExpression(each)) return isUnread(checker, each);
    if (ts.isIdentifier(each)) return isUnreadResult(checker, originOf(checker, each));
    return !ts.isFunctionLike(each) && ts.forEachChild(each, holdsUnread);
  };
  const isGeneric = ({ expression }: ts.CallExpression) =>
    checker
      .getTypeAtLocation(expression)
      .getCallSignatures()
      .some(({ typeParameters }) => typeParameters);
  const passed = new Set<ts.Node>();
  // An argument is refused by a parameter, whose type comes from the callee.
  const call = ts.isLiteralExpression(node) && ts.isCallExpression(node.parent) ? node.parent.expression : node;
  let source: ts.Node | undefined = rootOf(ts.isSatisfiesExpression(call) ? call.expression : call);
  for (; source && !passed.has(source); source = originOf(checker, source)) {
    passed.add(source);
    if (ts.isCallExpression(source) && !source.typeArguments && source.arguments.some(holdsUnread) && isGeneric(source))
      return true;
  }
  return false;
}

/** The expression from which another takes its type, where none is written. */
function originOf(checker: ts.TypeChecker, node: ts.Node): ts.Node | undefined {
  if (ts.isCallExpression(node) || ts.isPropertyAccessExpression(node) || ts.isAwaitExpression(node))
    return node.expression;
  const declaration = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node)?.valueDeclaration : undefined;
  const whole =
    declaration && ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
  if (whole && ts.isVariableDeclaration(whole)) return whole.type ? undefined : whole.initializer;
  const isContextual = declaration && ts.isParameter(declaration) && !declaration.type;
  return isContextual ? ts.findAncestor(declaration, ts.isCallExpression) : undefined;
}

const isUnread = (checker: ts.TypeChecker, { expression }: ts.CallExpression): boolean =>
  (checker.getTypeAtLocation(expression).flags & ts.TypeFlags.Any) !== 0;

const isUnreadResult = (checker: ts.TypeChecker, node: ts.Node | undefined): boolean =>
  node !== undefined && ts.isCallExpression(node) && isUnread(checker, node);

/** An assertion is a statement, and a guard is part of a condition. */
const canNarrow = ({ parent }: ts.Node): boolean =>
  ts.isExpressionStatement(parent) ||
  ts.isIfStatement(parent) ||
  ts.isWhileStatement(parent) ||
  ts.isConditionalExpression(parent) ||
  ts.isPrefixUnaryExpression(parent) ||
  (ts.isBinaryExpression(parent) && parent.operatorToken.kind !== ts.SyntaxKind.EqualsToken);

/** The variable from which a chain of members starts. */
function rootOf(node: ts.Node): ts.Identifier | undefined {
  const isMemberName = node.parent && ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
  // What a function returns is refused at its `return`.
  let inner = (ts.isReturnStatement(node) && node.expression) || (isMemberName ? node.parent : node);
  while (ts.isPropertyAccessExpression(inner)) inner = inner.expression;
  return ts.isIdentifier(inner) ? inner : undefined;
}
