import { withoutSpace } from "../../base/text.js";
import { type Expression, type NameSpace, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, flagsWhere, instanceOf, sizedArray } from "../builder.js";
import { argumentsForm } from "./forms.js";
import { EXTERN_ROOT, extendPath, type Prefix } from "./paths.js";
import { borrowing, entriesOf, FREE, inForm, isCapitalised, NEVER, plainName, type Reader, UNIT } from "./reader.js";
import { ASSOCIATED_TYPES, EMPTY_TRAITS, MARKER_TRAITS, NUMBER_TYPES } from "./standard-library.js";

const PRIMITIVE_PATH = /^(::)?(std|core)::primitive::/;
const NOT_A_TYPE = /^(lifetime|removed_trait_bound|use_bounds)$/;

/** Without lifetimes and module prefixes, which a caller cannot notice. */
export const typeTextOf = (node: SyntaxNode | undefined): string | undefined =>
  node &&
  withoutSpace(node.text.replace(/\+\s*'\w+|'\w+\s*,?|(::)?\b[a-z_]\w*::(?!<)/g, ""))
    .replace(/,(?=[>)])/g, "")
    .replaceAll("<>", "");

/** What a path names. `space` is that of its last segment. */
export const readPath = (reader: Reader, node: SyntaxNode | undefined, space?: NameSpace): Expression =>
  node ? prefixOf(reader, node, space).value : UNKNOWN;

function prefixOf(reader: Reader, node: SyntaxNode, space: NameSpace | undefined): Prefix {
  switch (node.type) {
    case "scoped_identifier":
    case "scoped_type_identifier": {
      const [path, name] = [node.field("path"), node.field("name")];
      const prefix = path ? prefixOf(reader, path, "type") : EXTERN_ROOT;
      if (!name) return { value: UNKNOWN };
      // A path never leads to a field, though a field may share its name with a method.
      const isMethod = space === "value" && path && namesType(path) && !/[A-Z]/.test(name.text);
      return extendPath(reader, prefix, name, isMethod ? "method" : space);
    }
    case "generic_type":
    case "generic_type_with_turbofish":
      typeArguments(reader, node);
      return { value: readPath(reader, node.field("type"), space) };
    case "bracketed_type": {
      const [inner] = node.children;
      const isQualified = inner?.type === "qualified_type";
      if (isQualified) readType(reader, inner.field("type"));
      return { value: typeOf(readType(reader, isQualified ? inner.field("alias") : inner)) };
    }
    default:
      return node.all.length > 0 ? { value: UNKNOWN } : extendPath(reader, undefined, node, space);
  }
}

/** Whether a path ends in a type, as opposed to a module. */
export const namesType = (path: SyntaxNode): boolean =>
  path.type === "bracketed_type" ||
  isCapitalised((path.field("name") ?? path).text) ||
  path.type === "generic_type" ||
  NUMBER_TYPES.has(path.text) ||
  path.text === "char";

/** The type that a value is declared to have. */
function typeOf(value: Expression): Expression {
  if (value.kind === "self") return { kind: "self-type" };
  return value.kind === "instance" ? value.of : UNKNOWN;
}

/** An associated type that is given with them, as in `Iterator<Item = u8>`, counts as the last for a standard trait. */
export function typeArguments(reader: Reader, node: SyntaxNode, of?: Expression): Expression[] {
  const given = entriesOf(node.field("type_arguments")).filter(({ type }) => type !== "lifetime");
  return given.flatMap((argument, at) => {
    // In `Iterator<Item: Copy>`, the name is that of an associated type.
    if (given[at + 1]?.type === "trait_bounds") return [];
    if (argument.type === "trait_bounds") {
      readBounds(reader, argument);
      return [];
    }
    const name = argument.type === "type_binding" ? argument.field("name") : undefined;
    if (name && of) reader.out.refer(name, { receiver: of, space: "type" });
    // A bare name here may be a constant as well as a type.
    const mayBeConstant = argument.type === "type_identifier" && /^[A-Z][A-Z\d_]*$/.test(argument.text);
    if (mayBeConstant) return instanceOf(reader.out.refer(argument));
    const value = readType(reader, name ? argument.field("type") : argument);
    if (name) return ASSOCIATED_TYPES.get(lastName(node).text) === name.text ? value : [];
    return /_literal$|^block$/.test(argument.type) ? FREE : value;
  });
}

/** The last name in the path of a type, without its arguments. */
export function lastName(node: SyntaxNode): SyntaxNode {
  const inner = node.field("name") ?? node.field("type") ?? node.field("trait");
  return inner ? lastName(inner) : node;
}

/** A value of the type that is written. */
export function readType(reader: Reader, node: SyntaxNode | undefined): Expression {
  if (!node || NOT_A_TYPE.test(node.type)) return UNKNOWN;
  switch (node.type) {
    case "primitive_type":
      return external(node.text);
    case "type_identifier":
    case "scoped_type_identifier":
    case "scoped_identifier":
      if (node.text === "_") return FREE;
      if (node.text === "Self") return { kind: "self" };
      if (PRIMITIVE_PATH.test(node.text)) return external(node.text.replace(PRIMITIVE_PATH, ""));
      return instanceOf(inForm(reader, readPath(reader, node, "type"), argumentsForm(node)));
    case "generic_type": {
      const of = inForm(reader, readPath(reader, node.field("type"), "type"), argumentsForm(node));
      return instanceOf(of, typeArguments(reader, node, of));
    }
    case "unit_type":
      return UNIT;
    case "never_type":
      return NEVER;
    case "reference_type":
      return borrowing(node, readType(reader, node.field("type")));
    case "pointer_type":
      return external("pointer", [readType(reader, node.field("type"))]);
    case "higher_ranked_trait_bound":
      return readType(reader, node.field("type"));
    case "dynamic_type":
    case "abstract_type":
    case "bounded_type":
      return readTraitType(reader, node);
    case "array_type":
      reader.visit(node.field("length"));
      return arrayOrSlice(readType(reader, node.field("element")), node.field("length"));
    case "tuple_type": {
      const parts = node.children.map((part) => readType(reader, part));
      // In a macro's template, `($($item,)*)` has any number of parts.
      if (reader.source.slice(node.start, node.end).includes("$(")) return UNKNOWN;
      return node.child(",") ? external("tuple", parts) : (parts[0] ?? UNKNOWN);
    }
    case "function_type": {
      const parameters = node.field("parameters")?.all.filter(({ isNamed, type }) => isNamed || type === "_") ?? [];
      const takes = parameters.map((part) => readType(reader, part.type === "parameter" ? part.field("type") : part));
      const written = node.field("return_type");
      const result = written ? readType(reader, written) : UNIT;
      const isAsync = node.field("trait")?.text.includes("Async");
      return external("function", [external("tuple", takes), isAsync ? external("Future", [result]) : result]);
    }
    default:
      reader.visit(node);
      return UNKNOWN;
  }
}

/** The traits that `impl A + B` or `dyn A + B` lists. The grammar binds `impl` to the first alone. */
function traitsIn(node: SyntaxNode): SyntaxNode[] {
  if (node.type === "bounded_type") return node.children.flatMap(traitsIn);
  const inner = node.type === "dynamic_type" || node.type === "abstract_type" ? node.field("trait") : undefined;
  return inner ? traitsIn(inner) : [node];
}

/** Where several of its traits bring members, it has no one type. */
function readTraitType(reader: Reader, node: SyntaxNode): Expression {
  const all = traitsIn(node)
    .filter(({ type }) => !NOT_A_TYPE.test(type))
    .map((trait) => ({ name: lastName(trait).text, value: readType(reader, trait) }));
  const [main = all[0], ...others] = all.filter(({ name }) => !EMPTY_TRAITS.has(name));
  if (!main || others.length > 0) return UNKNOWN;
  return main.value.kind === "instance" ? reader.out.operate(node, "trait", main.value) : main.value;
}

/** The traits of a list of bounds, apart from those that bring no members. */
export function readBounds(reader: Reader, list: SyntaxNode | undefined): Expression[] {
  return (list?.children ?? []).flatMap((bound) => {
    if (bound.type === "bounded_type") return readBounds(reader, bound);
    const value = readType(reader, bound);
    return NOT_A_TYPE.test(bound.type) || MARKER_TRAITS.has(bound.text) ? [] : [value];
  });
}

/** Declares the generics of an item in the current scope, and keeps them in force while `read` runs. */
export function withGenerics(reader: Reader, item: SyntaxNode, read: (boundsOfSelf: Expression[]) => void): void {
  const { out, generics } = reader;
  const outer = generics.length;
  for (const parameter of entriesOf(item.field("type_parameters"))) {
    const name = parameter.field("name");
    if (!name || parameter.type === "lifetime_parameter") continue;
    const value = parameter.field("default_type") && readType(reader, parameter.field("default_type"));
    readType(reader, parameter.field("type"));
    reader.visit(parameter.field("value"));
    const supertypes = readBounds(reader, parameter.field("bounds"));
    const flags = flagsWhere({ "stands-for-value": parameter.type === "const_parameter" });
    generics.push(
      out.declare(plainName(name), { kind: "type-parameter", extent: parameter, value, supertypes, flags }),
    );
  }
  const boundsOfSelf: Expression[] = [];
  for (const predicate of item.child("where_clause")?.children ?? []) {
    const subject = predicate.field("left");
    const bounds = readBounds(reader, predicate.field("bounds"));
    const index = generics.findLast((candidate) => out.declarationAt(candidate).name === subject?.text);
    if (subject?.text === "Self") boundsOfSelf.push(...bounds);
    else if (index === undefined) readType(reader, subject);
    else out.declarationAt(index).supertypes?.push(...bounds);
  }
  read(boundsOfSelf);
  generics.length = outer;
}

const arrayOrSlice = (item: Expression, length: SyntaxNode | undefined): Expression =>
  length ? sizedArray(item, length.text) : external("slice", [item]);
