import { type Declaration, type Expression, type Flag, type Parameter, UNKNOWN } from "../../model/facts.js";
import { DERIVE } from "../../model/gaps.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { type DeclarationDetails, external, flagsWhere, instanceOf, type Name } from "../builder.js";
import { type Attributed, visibilityOf, withAttributes } from "./attributes.js";
import { declareBuilder } from "./builders.js";
import { readBody } from "./control.js";
import { fieldsOf, functionForm, genericsForm } from "./forms.js";
import { readPattern } from "./patterns.js";
import { asUnsafe, borrowing, entriesOf, plainName, type Reader, UNIT } from "./reader.js";
import { ASSOCIATED_TYPES } from "./standard-library.js";
import { lastName, readBounds, readType, typeTextOf, withGenerics } from "./types.js";

/** The trait or `impl` whose body is being read. */
function holderOf({ out }: Reader): Declaration | undefined {
  const { kind, owner } = out.scopeAt();
  return kind === "members" && owner !== undefined ? out.declarationAt(owner) : undefined;
}

/** Declares an item with the flags and visibility that its attributes and its place give it. */
export function declareItem(
  reader: Reader,
  item: Attributed,
  name: Name,
  details: DeclarationDetails,
  conditions: Partial<Record<Flag, unknown>> = {},
): number {
  const holder = holderOf(reader);
  const implementsTrait = holder?.kind === "extension" && holder.supertypes !== undefined;
  const isAlwaysPublic = implementsTrait || (holder && /^(interface|enum|enum-member)$/.test(holder.kind));
  const flags = flagsWhere({
    ...conditions,
    override: implementsTrait,
    conditional: item.has("cfg"),
    "for-tests": item.isForTests,
    deprecated: item.has("deprecated"),
  });
  const visibility = isAlwaysPublic ? undefined : visibilityOf(item.node);
  return reader.out.declare(plainName(name), { extent: item.extent, visibility, flags, ...details });
}

export function readFunction(reader: Reader, item: Attributed, name: Name): void {
  const { out } = reader;
  const { node } = item;
  const holder = holderOf(reader);
  const entries = withAttributes(node.field("parameters")?.children ?? []);
  const first = entries[0]?.node;
  const takesSelf = first?.type === "self_parameter" || first?.field("pattern")?.type === "self";
  // A runtime's `#[main]` makes a plain function of it.
  const isAsync = !item.matching(/^#\[(\w+::)*main\b/) && node.child("function_modifiers")?.child("async");
  const isConstant = node.child("function_modifiers")?.child("const");
  const isMacro = item.has("proc_macro") || item.has("proc_macro_attribute");
  // An `impl` has no function without a body, so the macro around one writes the rest of it.
  if (reader.macroDepth > 0 && holder?.kind === "extension" && !node.field("body")) {
    declareItem(reader, item, name, { kind: "method", visibility: undefined }, { wrapped: true });
    return;
  }
  const isRepeated = reader.macroDepth > 0 && /\$\s*\(/.test(node.field("parameters")?.text ?? "");
  const form = { ...functionForm(node, takesSelf ? first : undefined), isOfTrait: holder?.supertypes && true };
  const index = declareItem(
    reader,
    item,
    name,
    { kind: isMacro ? "macro" : holder ? "method" : "function", typeText: typeTextOf(node.field("return_type")), form },
    {
      "takes-self": takesSelf,
      static: holder && !takesSelf,
      abstract: holder?.kind === "interface" && !node.field("body"),
      async: isAsync,
      constant: isConstant,
      wrapped: item.isRewritten || isRepeated,
    },
  );
  if (item.isRewritten) out.scopeAt().open ??= "an attribute macro";
  declareDerive(reader, item);
  out.within("block", node, index, () =>
    withGenerics(reader, node, () => {
      if (item.isRewritten) out.scopeAt().open = "an attribute macro";
      const parameters = entries.slice(takesSelf ? 1 : 0).map((entry) => readParameter(reader, entry));
      const outer = reader.receiver;
      if (first && takesSelf) reader.receiver = readReceiver(reader, first);
      if (!isMacro) out.declarationAt(index).parameters = inAnyBuild(parameters);
      const result = node.field("return_type") ? readType(reader, node.field("return_type")) : UNIT;
      out.declarationAt(index).value = isAsync ? external("Future", [result]) : result;
      const body = () => readBody(reader, node.field("body"), item.isRewritten ? undefined : result);
      const read = isConstant ? () => evaluated(reader, node.field("body"), body) : body;
      if (form.isUnsafe) asUnsafe(reader, read);
      else read();
      reader.receiver = outer;
    }),
  );
}

/** Reads code that the compiler runs. A closure or a function in it, or a macro in or around it, may put some of it off. */
function evaluated({ out, macroDepth }: Reader, code: SyntaxNode | undefined, read: () => unknown): void {
  if (macroDepth > 0 || /\||\bfn\b|\w!/.test(code?.text ?? "")) read();
  else out.asConstant(read);
}

function readReceiver(reader: Reader, parameter: SyntaxNode): Expression {
  if (parameter.field("type")) return readType(reader, parameter.field("type"));
  return parameter.child("&") ? borrowing(parameter, { kind: "self" }) : { kind: "self" };
}

/** `#[proc_macro_derive(Name)]` exports `Name`, and not the function below it. */
function declareDerive({ out }: Reader, item: Attributed): void {
  const attribute = item.matching(/^#\[\s*proc_macro_derive\b/);
  const name = attribute?.child("attribute")?.field("arguments")?.child("identifier");
  if (name) out.declare(name, { kind: "macro", extent: item.extent, flags: ["synthetic"] });
}

const CFG_AHEAD = /#\[cfg\([^\]]*\]\s*(#\[[^\]]*\]\s*)*$/;

function readParameter(reader: Reader, entry: Attributed): Parameter {
  const { node } = entry;
  if (node.type === "variadic_parameter") return { ...node.span, name: "...", passing: "rest" };
  const [pattern, type] = node.type === "parameter" ? [node.field("pattern"), node.field("type")] : [undefined, node];
  const [value, typeText] = [readType(reader, type), typeTextOf(type)];
  // An attribute such as rstest's `#[future]` gives the body another type than is written.
  readPattern(reader, pattern, entry.isRewritten ? UNKNOWN : value, { kind: "parameter", typeText });
  // A leading underscore only says that the body does not use it.
  const name = pattern?.text.replace(/^(mut |ref |r#)|^_(?=\w)/, "") ?? "_";
  // The grammar takes one attribute on a parameter, so others are only in the text.
  const isConditional = entry.has("cfg") || CFG_AHEAD.test(reader.source.slice(node.parent?.start, node.start));
  return { ...(pattern ?? node).span, name, value, typeText, optional: isConditional || undefined };
}

/** After a parameter that only some builds have, an argument's position does not tell which one it goes to. */
function inAnyBuild(parameters: Parameter[]): Parameter[] {
  const first = parameters.slice(0, -1).findIndex(({ optional }) => optional);
  return parameters.map((each, at) => (first < 0 || at < first ? each : { ...each, optional: true, value: UNKNOWN }));
}

export function readDataType(reader: Reader, item: Attributed, name: Name): void {
  const { out } = reader;
  const { node } = item;
  const isEnum = node.type === "enum_item";
  const form = { ...genericsForm(node), fields: isEnum ? undefined : fieldsOf(node), grants: grantsOf(item) };
  const index = declareItem(
    reader,
    item,
    name,
    { kind: isEnum ? "enum" : "class", form },
    { wrapped: item.isRewritten, unit: !node.field("body"), "non-exhaustive": item.has("non_exhaustive") },
  );
  if (item.derives.includes("Deref")) out.declarationAt(index).supertypes = [external("Deref", [UNKNOWN])];
  const open = item.isRewritten ? "an attribute macro" : item.hasForeignDerive ? DERIVE : undefined;
  out.scopeAt().open ??= open;
  out.within("members", node, index, () =>
    withGenerics(reader, node, () => {
      out.scopeAt().open = open;
      if (!isEnum) declareDerivedConstructor(reader, item, readFields(reader, node, index));
      else
        for (const variant of withAttributes(node.field("body")?.children ?? [])) readVariant(reader, variant, index);
    }),
  );
  if (form.fields === "named") declareBuilder(reader, item, index);
}

/** A numbered field has no declaration to hold its visibility. */
function grantsOf({ node, derives }: Attributed): string[] {
  const parts = fieldsOf(node) === "positional" ? entriesOf(node.field("body")) : [];
  const isModifier = (part?: SyntaxNode) => part?.type === "visibility_modifier";
  const areOpen = parts.flatMap((part, at) => (isModifier(part) ? [] : isModifier(parts[at - 1])));
  return [
    ...derives.map((name) => `\`${name}\``),
    ...areOpen.flatMap((isOpen, position) => (isOpen ? `access to \`.${position}\`` : [])),
  ];
}

function readVariant(reader: Reader, item: Attributed, enumIndex: number): void {
  const name = item.node.field("name");
  if (!name) return;
  const value = instanceOf({ kind: "declaration", index: enumIndex });
  const form = { fields: fieldsOf(item.node) };
  const index = declareItem(
    reader,
    item,
    name,
    { kind: "enum-member", value, form },
    { unit: !item.node.field("body") },
  );
  reader.visit(item.node.field("value"));
  if (item.node.field("body"))
    reader.out.within("members", item.node, index, () => readFields(reader, item.node, index));
}

/** Returns the fields that a derived constructor would take. */
function readFields(reader: Reader, node: SyntaxNode, owner: number): Parameter[] {
  const body = node.field("body");
  const entries = withAttributes(body?.children.filter(({ type }) => type !== "visibility_modifier") ?? []);
  const isTuple = body?.type === "ordered_field_declaration_list";
  const fields = entries.map((entry, position) => {
    const [name, type] = isTuple ? [undefined, entry.node] : [entry.node.field("name"), entry.node.field("type")];
    const [value, typeText] = [readType(reader, type), typeTextOf(type)];
    const required = node.type !== "union_item" && !entry.has("cfg");
    if (name) declareItem(reader, entry, name, { kind: "field", value, typeText }, { required });
    const optional = entry.has("cfg") || undefined;
    return { ...(name ?? entry.node).span, name: name?.text ?? String(position), value, typeText, optional };
  });
  if (isTuple) reader.out.declarationAt(owner).parameters = fields;
  const isFilledIn = (entry: Attributed | undefined, typeText = "") =>
    entry?.matching(/^#\[\s*new\s*\(\s*(default|value)/) || typeText.startsWith("PhantomData");
  return fields.filter(({ typeText }, position) => !isFilledIn(entries[position], typeText));
}

/** `#[derive(new)]` writes a `new` that takes the fields in order. */
function declareDerivedConstructor({ out }: Reader, item: Attributed, parameters: Parameter[]): void {
  const attribute = item.derives.includes("new") ? item.matching(/\bderive\b.*\bnew\s*[,)]/s) : undefined;
  if (!attribute) return;
  const start = attribute.start + attribute.text.search(/\bnew\s*[,)]/);
  out.declare(
    { text: "new", start, end: start + "new".length },
    { kind: "method", flags: ["static", "synthetic"], parameters, value: { kind: "self" }, extent: item.extent },
  );
}

export function readTrait(reader: Reader, item: Attributed, name: Name): void {
  const { out } = reader;
  const index = declareItem(reader, item, name, { kind: "interface", form: genericsForm(item.node) });
  if (item.isRewritten) out.scopeAt().open ??= "an attribute macro";
  out.within("members", item.node, index, () =>
    withGenerics(reader, item.node, (boundsOfSelf) => {
      if (item.isRewritten) out.scopeAt().open = "an attribute macro";
      out.declarationAt(index).supertypes = [...readBounds(reader, item.node.field("bounds")), ...boundsOfSelf];
      reader.visit(item.node.field("body"));
    }),
  );
}

export function readImpl(reader: Reader, item: Attributed): void {
  const { out } = reader;
  const { node } = item;
  const [type, trait] = [node.field("type"), node.field("trait")];
  if (!type) return;
  const flags = flagsWhere({ conditional: item.has("cfg"), abstract: node.child("!") });
  const index = out.declare(plainName(lastName(type)), { kind: "extension", extent: item.extent, flags });
  out.within("members", node, index, () =>
    withGenerics(reader, node, () => {
      const extension = out.declarationAt(index);
      const outer = reader.implemented;
      extension.value = readType(reader, type);
      const implemented = trait && readType(reader, trait);
      if (implemented) extension.supertypes = [implemented];
      if (item.isRewritten) out.scopeAt().open = "an attribute macro";
      reader.implemented = extension.value;
      reader.visit(node.field("body"));
      reader.implemented = outer;
      const name = trait && ASSOCIATED_TYPES.get(lastName(trait).text);
      const associated =
        name && out.facts.declarations.findLast((each) => each.name === name && each.scope === out.scope);
      if (implemented?.kind === "instance" && associated && associated.value)
        implemented.arguments = [...(implemented.arguments ?? []), associated.value];
    }),
  );
}

/** Reads a type alias, or an associated type, which has bounds in a trait and a value in an `impl`. */
export function readAlias(reader: Reader, item: Attributed, name: Name): void {
  const { out } = reader;
  const { node } = item;
  const type = node.field("type");
  const abstract = holderOf(reader)?.kind === "interface" && !type;
  const form = genericsForm(node);
  const index = declareItem(reader, item, name, { kind: "alias", typeText: typeTextOf(type), form }, { abstract });
  out.within("block", node, index, () =>
    withGenerics(reader, node, () => {
      const bounds = readBounds(reader, node.field("bounds"));
      if (bounds.length > 0) out.declarationAt(index).supertypes = bounds;
      if (type) out.declarationAt(index).value = readType(reader, type);
      else out.scopeAt().open = "the type that is given for an associated type";
    }),
  );
}

export function readConstant(reader: Reader, item: Attributed, name: Name): void {
  const { node } = item;
  const holder = holderOf(reader);
  const value = readType(reader, node.field("type"));
  const details = { kind: "constant", value, typeText: typeTextOf(node.field("type")) } as const;
  const abstract = holder?.kind === "interface" && !node.field("value");
  if (name.text !== "_") declareItem(reader, item, name, details, { static: holder, abstract });
  evaluated(reader, node.field("value"), () => reader.visit(node.field("value"), value));
  for (const part of entriesOf(node)) if (part.type === "ERROR") reader.visit(part);
}
