import { type Span, withoutSpace } from "../../base/text.js";
import { type Expression, type Flag, type Parameter, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, flagsWhere, instanceOf } from "../builder.js";
import { destructure, patternKey } from "./patterns.js";
import { declared, docCommentOf, type Expected, keyName, newFrame, type Reader } from "./reader.js";

/** Quotes and separators are a matter of style, which callers cannot notice. */
export const typeTextOf = (node: SyntaxNode | undefined): string | undefined =>
  node &&
  withoutSpace(node.text.replace(/\/\*[\s\S]*?\*\/|\/\/ .*|\breadonly\s(?=[\w$]+\??:)/g, ""))
    .replace(/^:\|?|[;,](?=[}\]>)])/g, "")
    .replaceAll("'", '"');

const LITERAL_TYPES = new Map(
  Object.entries({ string: "string", number: "number", true: "boolean", false: "boolean" }),
);

export const literalTypeOf = (node: SyntaxNode | undefined): string | undefined => LITERAL_TYPES.get(node?.type ?? "");

export function declareTypeParameters(reader: Reader, node: SyntaxNode): void {
  for (const parameter of node.field("type_parameters")?.children ?? []) {
    const [name, bound] = [parameter.field("name"), parameter.field("constraint")];
    const supertypes = bound ? [reader.type(bound)] : undefined;
    reader.type(parameter.field("value"));
    if (name) reader.bind(name, { kind: "type-parameter", supertypes });
  }
}

export interface FunctionOptions {
  /** The declaration that receives the signature. */
  owner?: number;
  expected?: Expected;
  /** What `this` is. An arrow function always keeps that of its surroundings. */
  self?: Expression;
}

/** Reads anything with parameters: a function, a method, a signature or a function type. */
export function readFunction(reader: Reader, node: SyntaxNode, { owner, expected, self }: FunctionOptions): Expression {
  const { out } = reader;
  const declaration = owner === undefined ? undefined : out.declarationAt(owner);

  const isArrow = node.type === "arrow_function";
  const isGenerator = node.child("*") !== undefined;
  const isAsync = node.child("async") !== undefined && !isGenerator;
  const returnType = node.field("return_type") ?? node.field("type");
  const doc = declaration && !reader.isTyped ? docCommentOf(reader, declaration.extent) : "";
  out.within("block", node, owner, () => {
    const frame = newFrame(out.scope, isArrow ? reader.frame.self : (self ?? UNKNOWN));
    frame.parent = reader.frame.parent;
    if (reader.frame.narrowed.size > 0) frame.narrowed = new Set(reader.frame.narrowed);
    const ownName =
      node.type === "function_expression" || node.type === "generator_function" ? node.field("name") : undefined;
    if (ownName) reader.bind(ownName, { kind: "variable" });
    reader.inFrame(frame, () => {
      const [parameters, returns] = reader.holdingTypes(owner, () => {
        declareTypeParameters(reader, node);
        return [readParameters(reader, node, expected, doc), returnType && reader.type(returnType)] as const;
      });
      if (!isGenerator)
        frame.returns = returns ? { type: isAsync ? { kind: "awaited", of: returns } : returns } : { holder: owner };
      const body = node.field("body");
      readBody(reader, body);
      if (!declaration) return;
      if (frame.usesArguments) parameters.push({ ...node.span, name: "arguments", passing: "rest" });
      const [only] = frame.returned.length === 1 && !isGenerator ? frame.returned : [];
      const inferred = isAsync ? external("Promise", [{ kind: "awaited", of: only ?? UNKNOWN }]) : only;
      declaration.parameters = parameters;
      const isFluent = declaration.kind === "method" && only?.kind === "instance" && only === self && !isAsync;
      declaration.value = returns ?? (isFluent ? { kind: "self" } : inferred);
      declaration.typeText = typeTextOf(returnType);
      if (!returnType)
        declaration.inferredFrom = valuesAmong(body?.type === "statement_block" ? frame.returnedAt : [body]);
      addFlags(reader, owner, flagsWhere({ async: isAsync || /^Promise<[^|]*>$/.test(declaration.typeText ?? "") }));
    });
    if (isArrow && frame.usesArguments) reader.frame.usesArguments = true;
  });
  return owner === undefined ? external("function") : declared(owner);
}

/** Markup is of one type, whatever it holds. */
export const valuesAmong = (nodes: readonly (SyntaxNode | undefined)[]): Span[] =>
  nodes.flatMap((node) => (!node || /^(return\b)?[\s(]*(<|;?$)/.test(node.text.slice(0, 80)) ? [] : node.span));

export function addFlags(reader: Reader, index: number | undefined, flags: Flag[]): void {
  if (index === undefined || flags.length === 0) return;
  const declaration = reader.out.declarationAt(index);
  declaration.flags = [...(declaration.flags ?? []), ...flags];
}

function readBody(reader: Reader, body: SyntaxNode | undefined): void {
  if (body?.type === "statement_block") reader.visitChildren(body);
  else if (body) reader.frame.returned.push(reader.visit(body, reader.frame.returns));
}

/** JSDoc's two ways to say so: `@param {string} [name]` and `@param {string=} name`. */
const OPTIONAL_IN_DOC = /@param\s+(?:(?:\{[^@]*?\}\s*)?\[\s*([\w$]+)\s*[\]=]|\{[^@\n]*=\}\s*([\w$]+))/g;

function readParameters(reader: Reader, node: SyntaxNode, expected: Expected | undefined, doc: string): Parameter[] {
  const parameters: Parameter[] = [];
  const optionalInDoc = [...doc.matchAll(OPTIONAL_IN_DOC)].map(([, bracketed, marked]) => bracketed ?? marked);
  const single = node.field("parameter");
  for (const parameter of single ? [single] : (node.field("parameters")?.children ?? [])) {
    const [pattern, type, given] = [
      parameter.field("pattern") ?? parameter,
      parameter.field("type"),
      parameter.field("value"),
    ];
    for (const decorator of parameter.fields("decorator")) reader.visit(decorator);
    if (pattern.type === "this") {
      reader.frame.self = reader.type(type);
      continue;
    }
    const isRest = pattern.type === "rest_pattern";
    const target = (isRest && pattern.children[0]) || pattern;
    const written = type && reader.type(type);
    reader.visit(given, { type: written });
    const value = written ?? (isRest ? UNKNOWN : fromContext(expected, parameters.length));
    destructure(reader, target, value, (name, part) => reader.bind(name, { kind: "parameter", value: part }));
    // Callers may pass any array for one that is only read. A default gives its type to a parameter that has none.
    const typeText =
      typeTextOf(type)?.replaceAll("readonly", "") ?? (reader.isTyped ? literalTypeOf(given) : undefined);
    const isOptional = given || parameter.type === "optional_parameter" || mayBeVoid(reader, typeText);
    parameters.push({
      ...target.span,
      name: target.type === "object_pattern" ? "{…}" : target.type === "array_pattern" ? "[…]" : target.text,
      passing: isRest ? "rest" : "positional",
      optional: isOptional || optionalInDoc.includes(target.text) ? true : undefined,
      typeText,
      value: isRest ? UNKNOWN : value.kind === "unknown" && !type ? patternType(reader, target) : value,
    });
  }
  return parameters;
}

/** An argument of type `void` may be left out, and the type around a method may have been given `void`. */
function mayBeVoid(reader: Reader, typeText: string | undefined): boolean {
  return (typeText?.split("|") ?? []).some((option) => {
    const named = reader.lookup(option)?.declaration;
    return option === "void" || (named?.kind === "type-parameter" && named.scope !== reader.out.scope);
  });
}

/** A destructured parameter with no type still says which keys its callers should give. */
function patternType(reader: Reader, pattern: SyntaxNode): Expression {
  if (pattern.type !== "object_pattern" || reader.typeHolder === undefined) return UNKNOWN;
  const owner = reader.anonymous(pattern, reader.typeHolder, { kind: "interface" });
  const scope = reader.membersOf(owner, pattern);
  reader.out.scopeAt(scope).open = "a parameter without a type";
  for (const part of pattern.children) {
    const name = keyName(patternKey(part));
    if (name) reader.out.declare(name, { kind: "field", scope, extent: part });
  }
  return instanceOf(declared(owner));
}

function fromContext(expected: Expected | undefined, position: number): Expression {
  if (expected?.parameters) return expected.parameters[position] ?? UNKNOWN;
  return expected?.type && expected.type.kind !== "unknown"
    ? { kind: "parameter", of: expected.type, position }
    : UNKNOWN;
}
