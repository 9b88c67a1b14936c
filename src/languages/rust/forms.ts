/** What a declaration asks of the way that it is used, beyond its types, and whether a use gives that. */

import { plural } from "../../base/text.js";
import { type Form, hasFlag } from "../../model/facts.js";
import { allOf, type Fit, isBuiltin, isNominal, maybe, no, type TypeSymbol, YES } from "../../model/types.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { constantFits, typeArgumentsFit } from "../forms.js";
import type { Holder, Usage } from "../typing.js";
import { entriesOf } from "./reader.js";
import { isReference, nameOf, referent } from "./shapes.js";

const TYPE_PARTS = /^(generic_type|type_arguments|reference_type|tuple_type|array_type)$/;
const WITHOUT_ELISION = /^(field_declaration|ordered_field_declaration_list|type_item|impl_item)$/;

const FIELDS = { none: "no fields", positional: "numbered fields", named: "named fields" };

export function functionForm(node: SyntaxNode, self: SyntaxNode | undefined): Form {
  const written = self?.field("type")?.text.replace(/Self$/, "self") ?? self?.text ?? "";
  const [, borrow, mutable] = /^(&\s*(?:'\w+\s+)?)?(mut\s+)?self$/.exec(written) ?? [];
  const receiver = borrow ? (mutable ? "mutable" : "shared") : written.endsWith("self") ? "owned" : undefined;
  return { receiver, isUnsafe: node.child("function_modifiers")?.child("unsafe") && true };
}

export function genericsForm(item: SyntaxNode): Form {
  const all = entriesOf(item.field("type_parameters"));
  const others = all.filter(({ type }) => type !== "lifetime_parameter");
  // One under `#[cfg]` is there in some builds only.
  const listed = item.field("type_parameters")?.children ?? [];
  const isConditional = (parameter: SyntaxNode) => listed[listed.indexOf(parameter) - 1]?.text.startsWith("#[cfg(");
  const defaults = others.filter((parameter) => parameter.child("=") || isConditional(parameter)).length;
  return { lifetimes: all.length - others.length, typeArguments: others.length - defaults, defaults };
}

export function fieldsOf(item: SyntaxNode): Form["fields"] {
  const body = item.field("body");
  return !body ? "none" : body.type === "ordered_field_declaration_list" ? "positional" : "named";
}

const forbidsElision = ({ parent }: SyntaxNode): boolean =>
  !!parent && (TYPE_PARTS.test(parent.type) ? forbidsElision(parent) : WITHOUT_ELISION.test(parent.type));

/** The arguments that a written type gives. Lifetimes do not count where it may leave them all out, and does. */
export function argumentsForm(type: SyntaxNode): Form | undefined {
  const list = type.field("type_arguments");
  if (list?.text.includes("$")) return undefined;
  // Neither `Item = u8` nor `Item: Copy` is one.
  const given = entriesOf(list).filter(
    ({ type }, at, all) => type !== "type_binding" && type !== "trait_bounds" && all[at + 1]?.type !== "trait_bounds",
  );
  const lifetimes = given.filter(({ type }) => type === "lifetime").length;
  const typeArguments = given.length - lifetimes;
  return lifetimes > 0 || forbidsElision(type) ? { typeArguments, lifetimes } : { typeArguments };
}

export function admits(symbol: TypeSymbol, usage: Usage): Fit {
  const [asked = {}, { form: given = {}, call }] = [symbol.declaration.form, usage.reference];
  return allOf([
    asked.isUnsafe && call && !given.isUnsafe ? no("is `unsafe`") : YES,
    typeArgumentsFit(symbol, usage),
    lifetimesFit(asked, given),
    constantFits(symbol, usage),
    fieldsFit(asked, usage),
    receiverFits(symbol, usage),
  ]);
}

const lifetimesFit = ({ typeArguments, lifetimes = 0 }: Form, given: Form): Fit =>
  typeArguments === undefined || (given.lifetimes ?? lifetimes) === lifetimes
    ? YES
    : no(`takes ${plural(lifetimes, "lifetime")}`);

/** Braces suit any struct or variant, and the bare name of one with numbered fields is its constructor. */
function fieldsFit({ fields }: Form, { reference: { form, call, space } }: Usage): Fit {
  if (!fields || space !== "value") return YES;
  const given = form?.fields ?? (call ? "positional" : undefined);
  return fields === "named" || (given ?? fields) !== fields ? no(`has ${FIELDS[fields]}`) : YES;
}

function receiverFits({ declaration, kind, owner }: TypeSymbol, { holders, reference }: Usage): Fit {
  const [receiver] = holders;
  if (receiver && reference.usage === "write") return changeFits(holders, "is assigned");
  if (!receiver || kind !== "method") return YES;
  if (hasFlag(declaration, "static")) return no("takes no `self`");
  if (declaration.form?.receiver === "mutable") {
    const isMovable = isReference(receiver.type) && receiver.name?.declaration.form?.isMutable;
    return isMovable && owner?.kind !== "class" && !isNominal(referent(receiver.type))
      ? maybe("its trait may be implemented for the reference itself")
      : changeFits(holders, "takes `&mut self`");
  }
  const value = referent(receiver.type);
  const isCopied = value.kind === "named" && value.symbol.declaration.form?.grants?.includes("`Copy`");
  if (declaration.form?.receiver !== "owned" || isCopied) return YES;
  return holders.some(({ type }) => isReference(type))
    ? no("takes `self`, and its receiver is borrowed", "the receiver may be `Copy`")
    : maybe("it moves its receiver, whose later uses are not followed");
}

/** Whether a value can be changed through all that holds it. `need` says why it has to be. */
function changeFits(holders: readonly Holder[], need: string): Fit {
  const [types, root] = [holders.map(({ type }) => type), holders.at(-1)?.name];
  if (types.some((type) => /^(&|Rc|Arc|Ref|RwLockReadGuard)$/.test(nameOf(type))))
    return no(`${need}, and its receiver is shared`);
  if (types.some(({ kind }) => kind === "unknown" || kind === "opaque"))
    return maybe("whether its receiver can be changed is not known");
  const isFixed = root && /^(variable|parameter)$/.test(root.kind) && !root.declaration.form?.isMutable;
  return isFixed && !types.some((type) => isBuiltin(type, "&mut"))
    ? no(`${need}, and \`${root.name}\` is not \`mut\``)
    : YES;
}
