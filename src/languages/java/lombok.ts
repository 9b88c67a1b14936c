/** The members that Lombok's annotations generate. */

import { unique } from "../../base/collections.js";
import { type Declaration, hasFlag, type Parameter, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { type DeclarationDetails, external, type FactsBuilder, flagsWhere, wordSet } from "../builder.js";
import { imply, instanceAt, type Owner, writtenMembers } from "./implied-members.js";
import { Modifiers } from "./modifiers.js";

export interface LombokField {
  field: Declaration;
  modifiers: Modifiers;
  isInitialised: boolean;
}

export interface LombokType extends Owner {
  node: SyntaxNode;
  fields: LombokField[];
  /** Those of a record. */
  components: Parameter[];
}

const LOGGERS = wordSet("Log Slf4j XSlf4j Log4j Log4j2 CommonsLog JBossLog Flogger CustomLog");
/** Annotations whose members are not worked out. */
const UNREAD = /@(Delegate|ExtensionMethod|StandardException|WithBy)\b|@Accessors\([^)]*prefix/;

const capitalised = (name: string) => name.charAt(0).toUpperCase() + name.slice(1);
const isOn = (annotation: string | undefined) => annotation !== undefined && !/\bNONE\b/.test(annotation);
const option = (annotation: string | undefined, name: string) =>
  new RegExp(`\\b${name}\\s*=\\s*"?(\\w+)`).exec(annotation ?? "")?.[1];

function parameterFor({ name, start, end, typeText, value }: Declaration): Parameter {
  return { name, start, end, passing: "positional", typeText, value };
}

export function applyLombok(out: FactsBuilder, type: LombokType): void {
  const [declaration, modifiers] = [out.declarationAt(type.index), new Modifiers(type.node)];
  const written = writtenMembers(out, type);
  const add: Add = (name, at, details) => {
    const count = details.parameters?.length ?? 0;
    const isWritten = written.some((member) => member.name === name && member.parameters?.length === count);
    if (!isWritten) imply(out, name, at, details);
  };
  if (modifiers.annotationNames.some((name) => LOGGERS.has(name))) {
    imply(out, "log", declaration, {
      kind: "field",
      value: external("Logger"),
      visibility: "private",
      flags: ["static"],
    });
  }
  if (UNREAD.test(type.node.text)) out.scopeAt().open = "Lombok";
  if (modifiers.annotation("StandardException")) declaration.flags = [...(declaration.flags ?? []), "wrapped"];
  for (const member of modifiers.annotation("UtilityClass") ? written : []) {
    if (member.kind === "method" || member.kind === "field") member.flags = unique([...(member.flags ?? []), "static"]);
    if (member.form?.sort === "inner class") member.form.sort = "class";
  }
  if (modifiers.annotation("FieldDefaults")) for (const { field } of type.fields) field.visibility = undefined;
  if (["Data", "Value", "EqualsAndHashCode"].some((name) => modifiers.annotation(name))) {
    add("canEqual", declaration, {
      parameters: [{ ...parameterFor(declaration), name: "other", typeText: "Object", value: UNKNOWN }],
    });
  }
  for (const field of type.fields) accessors(type, modifiers, field, add);
  for (const component of modifiers.annotation("With") ? type.components : []) {
    imply(out, `with${capitalised(component.name)}`, component, {
      parameters: [component],
      value: instanceAt(type.index),
    });
  }
  fieldNames(out, type, modifiers);
  const settable = settableFields(type, modifiers);
  constructors(out, type, modifiers, settable);
  builder(out, type, modifiers, [...type.components, ...settable.map(({ field }) => parameterFor(field))]);
}

type Add = (name: string, at: Declaration, details: Partial<DeclarationDetails>) => void;

function accessors(type: LombokType, outer: Modifiers, { field, modifiers }: LombokField, add: Add): void {
  const isStatic = hasFlag(field, "static");
  const setting = (...names: string[]) =>
    modifiers.annotation(names[0] ?? "") ??
    (isStatic ? undefined : names.map((name) => outer.annotation(name)).find(Boolean));
  const isFluent = option(setting("Accessors"), "fluent") === "true";
  const isBoolean = field.typeText === "boolean";
  const property = capitalised(isBoolean ? field.name.replace(/^is(?=\P{Ll})/u, "") : field.name);
  const [flags, parameters] = [flagsWhere({ static: isStatic }), [parameterFor(field)]];
  if (isOn(setting("Getter", "Data", "Value"))) {
    add(isFluent ? field.name : (isBoolean ? "is" : "get") + property, field, {
      value: field.value,
      typeText: field.typeText,
      flags,
    });
  }
  if (isOn(setting("Setter", "Data")) && !modifiers.has("final")) {
    // Whether a setter returns its object can be set in `lombok.config`. If it does not, nothing uses the result.
    add(isFluent ? field.name : `set${property}`, field, { parameters, flags, value: instanceAt(type.index) });
  }
  if (isOn(setting("With", "Wither"))) add(`with${property}`, field, { parameters, value: instanceAt(type.index) });
}

function fieldNames(out: FactsBuilder, type: LombokType, modifiers: Modifiers): void {
  const annotation = modifiers.annotation("FieldNameConstants");
  const [at, name] = [out.declarationAt(type.index), option(annotation, "innerTypeName") ?? "Fields"];
  if (!annotation) return;
  const partial = writtenMembers(out, type).find((member) => member.name === name);
  if (partial?.body !== undefined) out.scopeAt(partial.body).open = "Lombok";
  if (partial) return;
  out.within("members", at, imply(out, name, at, { kind: "class" }), () => {
    // `lombok.config` can ask for capitals, and an option for an enum.
    out.scopeAt().open = "Lombok";
    for (const { field } of type.fields) imply(out, field.name, field, { kind: "constant", flags: ["static"] });
  });
}

/** The regular English forms. The builder stays open for the others. */
const singularOf = ({ field, modifiers }: LombokField): string =>
  /"(\w+)"/.exec(modifiers.annotation("Singular") ?? "")?.[1] ??
  field.name.replace(/ies$/, "y").replace(/(?<=ss|x|ch|sh)es$|s$/, "");

function isFinal({ modifiers }: LombokField, outer: Modifiers): boolean {
  const byDefault = outer.annotation("Value") || option(outer.annotation("FieldDefaults"), "makeFinal") === "true";
  return modifiers.has("final") || (!!byDefault && !modifiers.annotation("NonFinal"));
}

/** A final field that has a value cannot be set, unless that value is only the builder's default. */
function settableFields({ fields }: LombokType, outer: Modifiers): LombokField[] {
  return fields.filter((item) => {
    const isFixed = item.isInitialised && isFinal(item, outer) && !item.modifiers.annotation("Default");
    return !isFixed && !hasFlag(item.field, "static");
  });
}

function constructors(out: FactsBuilder, type: LombokType, modifiers: Modifiers, settable: LombokField[]): void {
  const declaration = out.declarationAt(type.index);
  const required = settable.filter((item) =>
    item.isInitialised ? isFinal(item, modifiers) : isFinal(item, modifiers) || item.modifiers.annotation("NonNull"),
  );
  const asked = Object.entries({
    NoArgsConstructor: [],
    RequiredArgsConstructor: required,
    AllArgsConstructor: settable,
  }).filter(([name]) => modifiers.annotation(name));
  if (asked.length === 0 && !writtenMembers(out, type).some(({ kind }) => kind === "constructor")) {
    const implying = ["Value", "Builder", "Data"].find((name) => modifiers.annotation(name));
    if (implying && !modifiers.annotation("SuperBuilder"))
      asked.push([implying, implying === "Data" ? required : settable]);
  }
  for (const [name, fields] of asked) {
    const parameters = fields.map(({ field }) => parameterFor(field));
    imply(out, declaration.name, declaration, { kind: "constructor", parameters });
    const factory = option(modifiers.annotation(name), "static(?:Name|Constructor)");
    if (factory) imply(out, factory, declaration, { parameters, value: instanceAt(type.index), flags: ["static"] });
  }
}

function builder(out: FactsBuilder, type: LombokType, modifiers: Modifiers, properties: Parameter[]): void {
  const declaration = out.declarationAt(type.index);
  const members = type.node.field("body")?.children ?? [];
  const onMembers = members.flatMap(
    (member) =>
      (member.field("body") && member.field("parameters") && new Modifiers(member).annotation("Builder")) || [],
  );
  const own = modifiers.annotation("Builder") ?? modifiers.annotation("SuperBuilder");
  for (const annotation of own ? [own, ...onMembers] : onMembers) {
    const name = option(annotation, "builderClassName") ?? `${declaration.name}Builder`;
    const partial = writtenMembers(out, type).find((member) => member.name === name && member.kind === "class");
    if (partial?.body !== undefined) out.scopeAt(partial.body).open = "Lombok";
    const isPlain = annotation === own && !own.includes("SuperBuilder") && !partial;
    const index = partial ? undefined : imply(out, name, declaration, { kind: "class", flags: ["wrapped"] });
    const value = isPlain && index !== undefined ? instanceAt(index) : UNKNOWN;
    imply(out, option(annotation, "builderMethodName") ?? "builder", declaration, { value, flags: ["static"] });
    if (option(annotation, "toBuilder") === "true") imply(out, "toBuilder", declaration, { value });
    if (index === undefined) continue;
    out.within("members", declaration, index, () => {
      if (!isPlain || /@Singular\b/.test(type.node.text)) out.scopeAt().open = "Lombok";
      const prefix = option(annotation, "setterPrefix");
      for (const property of annotation === own ? properties : []) {
        imply(out, prefix ? prefix + capitalised(property.name) : property.name, property, {
          parameters: [property],
          value,
        });
      }
      for (const each of annotation === own && !prefix ? type.fields : []) {
        if (!each.modifiers.annotation("Singular")) continue;
        const items: Parameter = { ...parameterFor(each.field), passing: "rest", typeText: undefined, value: UNKNOWN };
        imply(out, singularOf(each), each.field, { parameters: [items], value });
        imply(out, `clear${capitalised(each.field.name)}`, each.field, { value });
      }
      imply(out, option(annotation, "buildMethodName") ?? "build", declaration, {
        value: isPlain ? instanceAt(type.index) : UNKNOWN,
      });
    });
  }
}
