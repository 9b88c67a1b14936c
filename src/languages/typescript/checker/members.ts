/** What a member's name means on a receiver that only inference can type. */

import { ts } from "ts-morph";
import type { Decision } from "../../checker.js";
import { pathOf } from "./program.js";

export const UNDECIDED: Decision = { kind: "unknown" };
const UNTYPED = ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Never | ts.TypeFlags.Instantiable;

export function decisionOn(checker: ts.TypeChecker, name: ts.Node): Decision {
  const receiver = receiverOf(checker, name);
  if (!receiver || !(ts.isMemberName(name) || ts.isStringLiteralLike(name))) return UNDECIDED;
  return isOnRequiredElement(checker, name)
    ? UNDECIDED
    : memberOf(checker, checker.getNonNullableType(receiver), name.text);
}

/** The compiler takes `const first = require("./list")[0]` for the module itself. */
function isOnRequiredElement(checker: ts.TypeChecker, { parent }: ts.Node): boolean {
  const holder = ts.isPropertyAccessExpression(parent) ? checker.getSymbolAtLocation(parent.expression) : undefined;
  const [declaration] = holder && holder.flags & ts.SymbolFlags.Alias ? (holder.declarations ?? []) : [];
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  return value !== undefined && ts.isElementAccessExpression(value);
}

/** Whether a name is read from, or given to, a type that may have more members than the checker sees. */
export function hasOpenReceiver(checker: ts.TypeChecker, name: ts.Node): boolean {
  const receiver = receiverOf(checker, name);
  // The type that a literal is given, if it is a dependency's, may say that `this` in its methods is something else.
  const isOnThis =
    ts.isPropertyAccessExpression(name.parent) && name.parent.expression.kind === ts.SyntaxKind.ThisKeyword;
  const isRebound = isOnThis && receiver?.symbol?.declarations?.some(ts.isObjectLiteralExpression) === true;
  return receiver !== undefined && (isRebound || extendsUnseen(checker, receiver, new Set()));
}

/** Whether a value is a union with such a type in it. An assignment or test that would narrow it fails for the checker. */
export function mayBeNarrowed(checker: ts.TypeChecker, node: ts.Node): boolean {
  const value = ts.isSpreadAssignment(node) ? node.expression : node;
  const isWhole = ts.isIdentifier(value) && !ts.isPropertyAccessExpression(value.parent);
  const type = isWhole ? checker.getNonNullableType(checker.getTypeAtLocation(value)) : undefined;
  return type?.isUnion() === true && extendsUnseen(checker, type, new Set());
}

/** Whether a type, as the compiler prints it, is such a class or interface. It need not be in scope, so any of its name counts. */
export function namesOpenType(program: ts.Program, printed: string): boolean {
  const names = new Set(printed.includes("{") ? [] : printed.match(/[\w$]+/g));
  const checker = program.getTypeChecker();
  const isOpen = (node: ts.Statement) =>
    (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) &&
    names.has(node.name?.text ?? "") &&
    extendsUnseen(checker, checker.getTypeAtLocation(node), new Set());
  return names.size > 0 && program.getSourceFiles().some(({ statements }) => statements.some(isOpen));
}

/** The type of which a name is meant to be a member. */
function receiverOf(checker: ts.TypeChecker, name: ts.Node): ts.Type | undefined {
  const { parent } = name;
  if (!parent) return undefined;
  if (ts.isPropertyAccessExpression(parent) && parent.name === name)
    return checker.getTypeAtLocation(parent.expression);
  if (ts.isElementAccessExpression(parent) && ts.isStringLiteralLike(name))
    return checker.getTypeAtLocation(parent.expression);
  if (ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent))
    return checker.getTypeAtLocation(parent.parent);
  if (ts.isJsxAttribute(parent)) return checker.getContextualType(parent.parent);
  if (ts.isLiteralTypeNode(parent) && ts.isIndexedAccessTypeNode(parent.parent))
    return checker.getTypeAtLocation(parent.parent.objectType);
  const literal = parent.parent;
  return literal && ts.isObjectLiteralExpression(literal) ? checker.getContextualType(literal) : undefined;
}

function memberOf(checker: ts.TypeChecker, receiver: ts.Type, name: string): Decision {
  const options = (receiver.isUnion() ? receiver.types : [receiver]).map((type) => checker.getApparentType(type));
  const members = options.flatMap((type) => checker.getPropertyOfType(type, name) ?? []);
  if (members.length === 0) {
    const isKnown = !(receiver.flags & UNTYPED) && options.every((type) => isClosed(checker, type));
    return isKnown ? { kind: "missing" } : UNDECIDED;
  }
  const declarations = members.flatMap((member) => member.declarations ?? []);
  const sites = declarations.flatMap((declaration) => {
    const path = pathOf(declaration.getSourceFile().fileName);
    const written = ts.getNameOfDeclaration(declaration) ?? declaration;
    const quotes = ts.isStringLiteralLike(written) ? 1 : 0;
    return path === undefined ? [] : [{ path, start: written.getStart() + quotes, end: written.end - quotes }];
  });
  if (sites.length > 0) return { kind: "declared", sites };
  return declarations.length > 0 ? { kind: "external" } : UNDECIDED;
}

/** Whether all of a type's members are in sight, and it takes no others. */
function isClosed(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (type.flags & UNTYPED || extendsUnseen(checker, type, new Set())) return false;
  if (checker.getIndexInfosOfType(type).some(({ keyType }) => keyType.flags & ts.TypeFlags.String)) return false;
  return checker.getPropertiesOfType(type).length > 0 || type.isClassOrInterface();
}

/** Whether a type is made from one of a dependency, which is `any` to the checker. */
function extendsUnseen(checker: ts.TypeChecker, type: ts.Type, seen: Set<ts.Type>): boolean {
  if (type.flags & ts.TypeFlags.Any) return true;
  if (seen.has(type)) return false;
  seen.add(type);
  const declarations = type.symbol?.declarations ?? [];
  const parents = declarations
    .flatMap((each) => (ts.isClassLike(each) || ts.isInterfaceDeclaration(each) ? (each.heritageClauses ?? []) : []))
    .flatMap(({ token, types }) => (token === ts.SyntaxKind.ExtendsKeyword ? types : []))
    .map((parent) => checker.getTypeAtLocation(parent));
  const reshaped = declarations.some(ts.isMappedTypeNode) ? (type.aliasTypeArguments?.slice(0, 1) ?? []) : [];
  const parts = type.isUnionOrIntersection() ? type.types : [];
  return [...parents, ...reshaped, ...parts].some((part) => extendsUnseen(checker, part, seen));
}
