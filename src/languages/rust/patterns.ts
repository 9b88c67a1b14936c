import { remember } from "../../base/collections.js";
import { type Argument, type Expression, type Form, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, instanceOf, literal } from "../builder.js";
import { borrowing, entriesOf, FREE, inForm, isCapitalised, plainName, type Reader } from "./reader.js";
import { readPath } from "./types.js";

export interface Binding {
  kind: "variable" | "parameter";
  visibleFrom?: number;
  typeText?: string;
  /** As in `let total;`. */
  isAssignedLater?: boolean;
  /** The pattern has to match every value, so that no name in it is a constant. */
  isIrrefutable?: boolean;
}

export const isRest = ({ type }: SyntaxNode): boolean => type === "remaining_field_pattern";

/** The wildcard `_` is no named node, and still takes a position. */
export const partsOf = (pattern: SyntaxNode): SyntaxNode[] =>
  pattern.all.filter(
    ({ isNamed, type, role }) => (isNamed || type === "_") && role !== "type" && type !== "mutable_specifier",
  );

const isMutable = ({ parent }: SyntaxNode): SyntaxNode | undefined =>
  parent?.child("mutable_specifier") ?? (parent?.type === "captured_pattern" ? isMutable(parent) : undefined);

/** Mostly the naming convention tells a constant or unit variant from a new name. A file may waive it for what it calls. */
function namesConstant(reader: Reader, name: SyntaxNode, { kind, isIrrefutable }: Binding): boolean {
  if (!isCapitalised(name.text) || kind === "parameter" || isIrrefutable || isMutable(name)) return false;
  return !calledAgainstConvention(reader).has(name.text);
}

const called = new WeakMap<Reader, Set<string>>();

const calledAgainstConvention = (reader: Reader): ReadonlySet<string> =>
  remember(
    called,
    reader,
    () => new Set(reader.source.includes("non_snake_case") ? reader.source.match(/(?<![\w:.])[A-Z]\w*(?=\()/g) : []),
  );

function declareName({ out }: Reader, name: SyntaxNode, value: Expression, binding: Binding): void {
  const form = isMutable(name) && { isMutable: true };
  const index = out.declare(plainName(name), { ...binding, value, form });
  if (!form && !binding.isAssignedLater) out.reassignments.fix(index);
}

/** Declares the names that a pattern binds when it is matched against `value`. */
export function readPattern(
  reader: Reader,
  pattern: SyntaxNode | undefined,
  value: Expression,
  binding: Binding,
): void {
  if (!pattern?.isNamed) return;
  const { out } = reader;
  const inner = (node: SyntaxNode | undefined, part: Expression) =>
    readPattern(reader, node, part, { ...binding, typeText: undefined });
  const derived = (at: SyntaxNode, operator: string, ...operands: Expression[]) =>
    at.isNamed ? out.operate(at, operator, ...operands) : UNKNOWN;
  /** `ref` borrows the part itself, and `&` reads through it, even where the subject is matched through a reference. */
  const seenBy = (part: SyntaxNode, subject: Expression) =>
    /^ref(erence)?_pattern$/.test(part.type) || part.child("ref") ? derived(part, "referent", subject) : subject;
  /** The subject, unless the pattern cannot match it. */
  const matching = (example: Expression) => out.operate(pattern.field("type") ?? pattern, "pattern", value, example);
  const constructorAt = (path: SyntaxNode | undefined, fields: Form["fields"]) =>
    inForm(reader, readPath(reader, path, "value"), { fields });
  const parts = partsOf(pattern);
  switch (pattern.type) {
    case "identifier":
    case "shorthand_field_identifier":
      if (namesConstant(reader, pattern, binding)) matching(constructorAt(pattern, "none"));
      else declareName(reader, pattern, value, binding);
      break;
    case "scoped_identifier":
      matching(constructorAt(pattern, "none"));
      break;
    case "mut_pattern":
    case "captured_pattern":
    case "or_pattern":
      for (const part of parts) inner(part, value);
      break;
    case "ref_pattern":
      inner(parts[0], borrowing(parts[0] ?? pattern, value));
      break;
    case "reference_pattern":
      inner(parts[0], derived(pattern, "unary *", value));
      break;
    case "tuple_pattern": {
      const isOpen = parts.some(isRest) || pattern.text.includes("$");
      if (!pattern.child(",") && parts.length === 1) inner(parts[0], value);
      else {
        const tuple = isOpen ? UNKNOWN : matching(external("tuple", Array(parts.length).fill(FREE)));
        for (const [at, part] of parts.entries())
          inner(part, derived(part, "position", seenBy(part, tuple), literal("usize", `${at}`)));
      }
      break;
    }
    case "slice_pattern":
      for (const part of parts)
        inner(part, part.text.endsWith("..") ? UNKNOWN : derived(part, "item", seenBy(part, value)));
      break;
    case "tuple_struct_pattern": {
      const type = pattern.field("type");
      const of = constructorAt(type, "positional");
      const isOpen = parts.some(isRest) || pattern.text.includes("$");
      const subject = matching({ kind: "result", of });
      const isStandard = /^(Some|Ok|Err)$/.test(type?.text ?? "");
      const given = parts.map((part, position): Argument => {
        const field: Expression = isOpen ? UNKNOWN : { kind: "parameter", of: instanceOf(of), position };
        inner(part, derived(part, isStandard && type ? type.text : "field", seenBy(part, subject), field));
        return { ...part.span, value: FREE };
      });
      const reference = out.referenceOf(of);
      // `..` fits any number of fields, so only a full list is held to the declaration.
      if (reference && !isOpen) reference.call = { ...pattern.span, arguments: given };
      break;
    }
    case "struct_pattern": {
      const of = instanceOf(readPath(reader, pattern.field("type")));
      const subject = matching(of);
      const entries = entriesOf(pattern).filter(({ role }) => role !== "type");
      const fields = entries.flatMap((entry) => {
        const name = entry.field("name");
        if (!name) return [];
        const key = out.refer(plainName(name), { receiver: of, space: "data", usage: "key" });
        const field = derived(name, "field", seenBy(entry.field("pattern") ?? entry, subject), key);
        inner(entry.field("pattern") ?? name, entry.child("ref") ? borrowing(entry, field) : field);
        return [plainName(name).text];
      });
      const open = fields.length < entries.length || pattern.text.includes("$");
      out.facts.constructions.push({ ...pattern.span, scope: out.scope, of, fields, open });
      break;
    }
    case "macro_invocation":
      // It may stand for a pattern that binds names.
      out.scopeAt().open ??= "a macro call";
      reader.visit(pattern);
      break;
    case "range_pattern":
      for (const bound of pattern.children) matching(reader.visit(bound));
      break;
    default: {
      const example = reader.visit(pattern);
      if (example.kind !== "unknown") matching(example);
    }
  }
}
