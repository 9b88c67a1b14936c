/** Reads `class`, and the constructor that a dataclass, a `NamedTuple` or a `TypedDict` gets from its fields. */

import type { Parameter } from "../../model/facts.js";
import { METACLASS } from "../../model/gaps.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { flagsWhere, wordSet } from "../builder.js";
import { baseClass, subscriptOf, typeParameters } from "./annotations.js";
import { PLAIN_DECORATORS, readDecorators } from "./definitions.js";
import { Flow } from "./flow.js";
import { type ClassBody, inFrame, lastNameOf, newFrame, type Reader, typeTextOf } from "./reader.js";

const ATTRS_DECORATORS = wordSet("define frozen mutable");
const FIELD_CONSTRUCTORS = new Set(["dataclass", ...ATTRS_DECORATORS]);
const HAS_DEFAULT = /\b(default|default_factory|factory)\s*=|Field\([^.]/;
const FIELD_DESCRIPTOR = /(Field|ForeignKey|Column|_column)$/;
/** Slots that are listed in plain strings supply nothing until they are assigned. */
const COMPUTED_SLOTS = /^__slots__\b[^=]*=(?![\s()[\],]*((["']\w+["']|#.*)[\s()[\],]*)*$)/;
const SLOT = /(?<=^[^#\n]*["'])\w+(?=["'])/gm;

const declaresField = ({ children: [assignment] }: SyntaxNode) =>
  FIELD_DESCRIPTOR.test(assignment?.field("right")?.field("function")?.text ?? "");

export function readClass(reader: Reader, node: SyntaxNode, extent: SyntaxNode): void {
  const { out } = reader;
  const decorators = readDecorators(reader, extent);
  const [name, body] = [node.field("name"), node.field("body")];
  if (!name || !body) return;
  const given = node.field("superclasses")?.children ?? [];
  const bases = given.filter(({ type }) => type !== "keyword_argument");
  const metaclass = given.find((option) => option.field("name")?.text === "metaclass");
  const extend = (pattern: RegExp) => given.some(({ text }) => pattern.test(text));
  const decoration = extent.text.slice(0, node.start - extent.start);
  const isTuple = extend(/\bNamedTuple$/);
  const isDictionary = extend(/\bTypedDict$/) || bases.some(({ text }) => reader.dictionaries.has(text));
  const isDataclass = decorators.some((each) => FIELD_CONSTRUCTORS.has(each)) && !/init\s*=\s*False/.test(decoration);
  const hasFieldConstructor = isDataclass || isTuple || isDictionary;
  const isWrapped = decorators.some((each) => !PLAIN_DECORATORS.has(each) && !FIELD_CONSTRUCTORS.has(each));
  const index = out.declare(name, {
    kind: extend(/\bProtocol\b/) ? "interface" : extend(/(Enum|Flag)$/) ? "enum" : "class",
    extent,
    flags: flagsWhere({
      abstract: extend(/\bABC(Meta)?$/) || /@(abc\.)?abstractmethod/.test(body.text),
      "inherits-parameters": hasFieldConstructor && !extend(/\b(NamedTuple|TypedDict)$/),
      lenient: isDictionary || (/\bdef __new__\(/.test(body.text) && !/\bdef __init__\(/.test(body.text)),
      transparent: decorators.includes("global_enum"),
      wrapped: isWrapped || (metaclass !== undefined && !/\bABCMeta$/.test(metaclass.text)),
      deprecated: decorators.some((decorator) => /^deprecated/.test(decorator)),
    }),
  });
  const declaration = out.declarationAt(index);
  if (isDictionary) reader.dictionaries.add(name.text);
  reader.flow.assign(name.text, undefined);

  const readHeading = () => {
    typeParameters(reader, node.field("type_parameters")?.children ?? []);
    listVariables(reader, bases);
    for (const option of given) if (option.type === "keyword_argument") reader.visit(option);
    declaration.supertypes = bases.map((base) => baseClass(reader, base));
  };
  const readBody = () => {
    if (isWrapped) out.scopeAt().open = "a class decorator";
    const slots = body.children.map(({ text }) => text).filter((text) => /^__slots__\b[^=]*=/.test(text));
    if (slots.some((text) => COMPUTED_SLOTS.test(text))) out.scopeAt().open = "`__slots__`";
    else if (slots.length > 0) out.scopeAt().slots = slots.flatMap((text) => text.match(SLOT) ?? []);
    if (metaclass && !metaclass.text.endsWith("ABCMeta")) out.scopeAt().open = METACLASS;
    if (declaration.kind === "enum" && /\bdef __new__\(/.test(body.text)) out.scopeAt().open = "`__new__`";
    const holder: ClassBody = {
      scope: out.scope,
      name: name.text,
      isEnum: extend(/Enum$|\b(Int)?Flag$/),
      listsFields: hasFieldConstructor || extend(/\b(Base|SQL)Model$/) || body.children.some(declaresField),
      fields: new Map(),
    };
    const frame = newFrame({ holder });
    inFrame(reader, frame, new Flow(), () => reader.visit(body));
    if (!hasFieldConstructor) return;
    const isFrozen = isTuple || decorators.includes("frozen") || /\bfrozen\s*=\s*True/.test(decoration);
    for (const field of isFrozen ? out.facts.declarations.slice(index) : [])
      if (field.kind === "field" && field.scope === out.scope) field.flags = [...(field.flags ?? []), "read-only"];
    const grants = Object.entries({ "its order": /\border\s*=\s*True/.test(decoration), "its hash": isFrozen });
    if (decorators.some((each) => each === "dataclass" || ATTRS_DECORATORS.has(each)))
      declaration.flags = [...(declaration.flags ?? []), "ordered-defaults"];
    if (isDataclass) declaration.form = { grants: grants.flatMap(([grant, isGiven]) => (isGiven ? grant : [])) };
    const parameters = isDictionary
      ? keyParameters(body, extend(/^total\s*=\s*False/))
      : fieldParameters(body, decoration);
    const isAttrs = decorators.some((each) => ATTRS_DECORATORS.has(each));
    declaration.parameters = parameters.map(({ alias, ...each }: FieldParameter) => ({
      ...each,
      // attrs takes a private attribute without its underscores.
      name: alias ?? (isAttrs ? each.name.replace(/^_+/, "") : each.name),
      value: frame.annotations.get(each.name),
    }));
    const hasOptionalFields = body.children.some(({ type, text }) => type === "if_statement" && /^\s+\w+:/m.test(text));
    if (hasOptionalFields && !isDictionary) declaration.parameters.push(...anyFurther(name));
    // Values of these are used by position or by key, so a change of their fields is a change of the type itself.
    if (!isDataclass) declaration.typeText = parameters.map((each) => shapeOf(each, isDictionary)).join();
  };
  out.within("members", node, index, () => reader.variables.within(readHeading, readBody));
}

/** Fields under an `if` are there on some platforms only. */
const anyFurther = ({ span }: SyntaxNode): Parameter[] => [
  { ...span, name: "args", passing: "rest" },
  { ...span, name: "kwargs", passing: "keyword-rest" },
];

const shapeOf = ({ name, typeText, optional }: Parameter, isNamed: boolean) =>
  isNamed ? `${name}${optional ? "?" : ""}:${typeText}` : typeText;

/** `Generic[K, V]` sets the order of the parameters, and shows that these names are variables even if imported. */
function listVariables({ variables }: Reader, bases: readonly SyntaxNode[]): void {
  for (const generic of bases.map(subscriptOf)) {
    if (!generic || !/^(Generic|Protocol)$/.test(lastNameOf(generic.base))) continue;
    for (const part of generic.parts.filter(({ type }) => type === "identifier")) {
      variables.define(part.text);
      variables.valueOf(part);
    }
  }
}

const assignmentsIn = (body: SyntaxNode) =>
  body.children.flatMap(({ children: [field] }) => {
    const name = field?.type === "assignment" ? field.field("left") : undefined;
    return field && name ? { name, type: field.field("type"), given: field.field("right")?.text } : [];
  });

const keyParameters = (body: SyntaxNode, isPartial: boolean): Parameter[] =>
  assignmentsIn(body).map(({ name, type }) => ({
    ...name.span,
    name: name.text,
    passing: "keyword",
    optional: isPartial ? !/\bRequired\[/.test(type?.text ?? "") : /\bNotRequired\[/.test(type?.text ?? ""),
    typeText: typeTextOf(type),
  }));

type FieldParameter = Parameter & { alias?: string };

function fieldParameters(body: SyntaxNode, decoration: string): FieldParameter[] {
  const parameters: FieldParameter[] = [];
  const takesAnnotations = !/auto_attribs\s*=\s*False/.test(decoration);
  const defaulted = new Set(Array.from(body.text.matchAll(/@(\w+)\.default\b/g), ([, name]) => name));
  let keywordOnly = /kw_only\s*=\s*True/.test(decoration);
  for (const { name, type, given } of assignmentsIn(body)) {
    const options = given !== undefined && /^(\w+\.)?(field|Field|ib)\(/.test(given) ? given : undefined;
    if (!((type && takesAnnotations) || options) || /\bClassVar\b/.test(type?.text ?? "")) continue;
    if (type?.text.endsWith("KW_ONLY")) keywordOnly = true;
    else if (!/\binit\s*=\s*False/.test(options ?? "")) {
      parameters.push({
        ...name.span,
        name: name.text,
        passing: keywordOnly || /kw_only\s*=\s*True/.test(options ?? "") ? "keyword" : undefined,
        alias: /^(?:\w+\.)?(?:field|ib)\(.*\balias\s*=\s*["'](\w+)["']/s.exec(options ?? "")?.[1],
        optional: options ? HAS_DEFAULT.test(options) || defaulted.has(name.text) : given !== undefined,
        typeText: typeTextOf(type),
      });
    }
  }
  return parameters;
}
