/** C writes a type around the name that it declares. These take such a declarator apart. */

import { memoised } from "../../base/collections.js";
import type { SyntaxNode } from "../../syntax/syntax.js";

export interface Declarator {
  /** Absent in an unnamed parameter or a cast. It may be qualified. */
  name?: SyntaxNode;
  /** The part that holds the parameters, when a function is declared. */
  callable?: SyntaxNode;
  /** The pointers, references, arrays and parameter lists that wrap the type in turn, but for `callable`. */
  layers: Layer[];
  isPack: boolean;
  initialiser?: SyntaxNode;
}

export interface Layer {
  form: "pointer" | "array" | "function" | "&" | "&&";
  node: SyntaxNode;
}

const isWrapper = ({ type }: SyntaxNode) => type.endsWith("_declarator") && type !== "structured_binding_declarator";

const formOf = memoised((type) => type.replace(/^abstract_|_declarator$/g, ""));

export function readDeclarator(outermost: SyntaxNode | undefined): Declarator {
  const layers: Layer[] = [];
  let [node, isPack] = [outermost, false];
  let initialiser: SyntaxNode | undefined;
  while (node && isWrapper(node)) {
    const form = formOf(node.type);
    if (form === "init") initialiser = node.field("value");
    else if (form === "variadic") isPack = true;
    else if (form === "reference") layers.push({ form: node.child("&&") ? "&&" : "&", node });
    else if (form === "pointer" || form === "array" || form === "function") layers.push({ form, node });
    node = node.field("declarator") ?? node.children.find((child) => isWrapper(child) || NAMES.test(child.type));
    if (node?.role === "size") node = undefined;
  }
  const cast = node && lastPart(node);
  if (cast?.type === "operator_cast") return { ...readDeclarator(cast.field("declarator")), name: node };
  const callable = layers.at(-1)?.form === "function" ? layers.pop()?.node : undefined;
  return { name: node, callable, layers, isPack, initialiser };
}

/** The same, where a parameter list makes a type and declares no function: in a typedef, a parameter or a cast. */
export function readTypeDeclarator(outermost: SyntaxNode | undefined): Declarator {
  const declarator = readDeclarator(outermost);
  const { callable: node, layers } = declarator;
  return node ? { ...declarator, callable: undefined, layers: [...layers, { form: "function", node }] } : declarator;
}

/** `View<char>(buffer)` names a parameter, though the grammar reads the type of a function that takes a `buffer`. */
export function readParameterDeclarator(outermost: SyntaxNode | undefined): Declarator {
  const isBare = outermost?.type === "abstract_function_declarator" && !outermost.field("declarator");
  const isNamed = isBare && /^\([a-z]\w*(?<!_t)\)$/.test(outermost.text);
  const name = isNamed ? outermost.field("parameters")?.children[0]?.child("type_identifier") : undefined;
  return name ? { name, layers: [], isPack: false } : readTypeDeclarator(outermost);
}

export const isParameter = ({ type, text }: SyntaxNode): boolean =>
  type.endsWith("parameter_declaration") && text !== "void" && text !== "VOID";

export const isReference = (type: SyntaxNode | undefined): boolean => type?.text.endsWith("&") === true;

export const isConst = ({ children }: SyntaxNode): boolean =>
  children.some(({ type, text }) => type === "type_qualifier" && text === "const");

const NAMES =
  /identifier$|^(operator_name|operator_cast|destructor_name|template_function|primitive_type|structured_binding_declarator)$/;

/** The `c` of `a::b::c`. */
export function lastPart(name: SyntaxNode): SyntaxNode {
  const inner = name.type === "qualified_identifier" ? name.fields("name").at(-1) : undefined;
  return inner ? lastPart(inner) : name;
}

/** The `a` and `b` of `a::b::c`. */
export function qualifiersOf(name: SyntaxNode): SyntaxNode[] {
  const inner = name.type === "qualified_identifier" ? name.fields("name").at(-1) : undefined;
  return inner ? [...name.fields("scope"), ...qualifiersOf(inner)] : [];
}

/** The `a` of `a<b>`. */
export const withoutTemplateArguments = (name: SyntaxNode): SyntaxNode =>
  (name.type.startsWith("template_") && name.field("name")) || name;

const plainTypeText = memoised((written) =>
  written
    .replace(/\b(struct|class|union|enum|typename|const|volatile)\b|(\w+\s*)?::/g, " ")
    .replace(/\b(unsigned|long|short)\s+int\b/, "$1")
    .replace(/\s+/g, ""),
);

/**
 * A type as callers see it. Namespaces and outermost qualifiers are left out, because a declaration and its definition
 * may spell them differently. For the same reason a parameter's array or function is written as the pointer that it is.
 */
export function typeTextOf(holder: SyntaxNode, { layers }: Declarator): string | undefined {
  const type = holder.field("type");
  if (!type || type.type === "placeholder_type_specifier") return undefined;
  const base = plainTypeText(type.field("body") ? (type.field("name")?.text ?? "") : type.text);
  if (layers.length === 0) return base;
  const suffixes = layers.map(({ form, node }, at) => {
    const decays = at === layers.length - 1 && isParameter(holder);
    if (form === "function") return `(${parameterTexts(node).join()})${decays ? "*" : ""}`;
    return form === "array" && !decays ? "[]" : form === "&" || form === "&&" ? form : "*";
  });
  return `${isConst(holder) ? "const " : ""}${base}${suffixes.join("")}`;
}

const parameterTexts = (callable: SyntaxNode): string[] =>
  (callable.field("parameters")?.all ?? []).flatMap((each) => {
    if (isParameter(each)) return typeTextOf(each, readTypeDeclarator(each.field("declarator"))) ?? "";
    return each.text === "..." ? each.text : [];
  });
