/** What the specifiers of a C++ declaration ask of its uses. */

import { hasFlag } from "../../../model/facts.js";
import { allOf, type Fit, isNominal, maybe, no, type TypeSymbol, YES } from "../../../model/types.js";
import {
  extensionFits,
  isInStaticSibling,
  LACKS_INSTANCE,
  needsInstance,
  typeArgumentsFit,
  writeFits,
} from "../../forms.js";
import type { Holder, Usage } from "../../typing.js";
import { isConst, isPointer, standardName } from "./values.js";

export const admits = (symbol: TypeSymbol, usage: Usage): Fit =>
  allOf([
    constFits(symbol, usage),
    extensionFits(symbol, usage),
    instanceFits(symbol, usage),
    templateFits(symbol, usage),
    writeFits(symbol, usage),
  ]);

function templateFits(symbol: TypeSymbol, usage: Usage): Fit {
  const fit = typeArgumentsFit(symbol, usage);
  return fit.is === "no" ? { ...fit, doubt: "a declaration elsewhere may give defaults" } : fit;
}

function instanceFits(symbol: TypeSymbol, usage: Usage): Fit {
  // A definition outside the class does not repeat `static`.
  if (!usage.reference.call || !needsInstance(symbol) || hasFlag(symbol.declaration, "out-of-line")) return YES;
  if (isInStaticSibling(symbol, usage)) return LACKS_INSTANCE;
  if (!usage.isOnType || usage.isInHeir) return YES;
  return no("is not `static`, and is called on its class", "the class may only qualify a call on an object");
}

const isConstMethod = ({ declaration }: TypeSymbol) => declaration.form?.qualifiers?.includes("const") === true;

/** Whether a field is `const` when the object that holds it is. */
const isPart = ({ kind, declaration }: TypeSymbol) =>
  kind === "field" &&
  !hasFlag(declaration, "static") &&
  !declaration.form?.isMutable &&
  !declaration.typeText?.endsWith("&");

function constFits(symbol: TypeSymbol, usage: Usage): Fit {
  const { reference, holders, isOnType } = usage;
  const isCalled = reference.call && symbol.kind === "method" && needsInstance(symbol) && !isConstMethod(symbol);
  if (isOnType || !(isCalled || (reference.usage === "write" && isPart(symbol)))) return YES;
  const isFixed = isConstObject(holders, usage);
  if (isFixed === undefined) return maybe("whether its object is `const` is not known");
  if (!isFixed) return YES;
  return no(isCalled ? "is not `const`, and is called on a `const` object" : "is assigned in a `const` object");
}

/** Nothing where that rests on what is inferred: the overload that gave the object, an `auto`, or an iterator. */
function isConstObject([holder, ...outer]: readonly Holder[], usage: Usage): boolean | undefined {
  if (!holder || (isNominal(holder.type) && holder.type.role === "self" && !holder.name)) {
    const method = usage.within.find(({ kind }) => kind === "method" || kind === "constructor");
    return method !== undefined && isConstMethod(method);
  }
  const { type, name, source } = holder;
  if (source) {
    const isPlainPointer = isPointer(source.type) || standardName(source.type).endsWith("_ptr");
    return isPlainPointer && source.name && isDeclaredInFull(source.name) ? isConst(type) : undefined;
  }
  if (!name || !isDeclaredInFull(name)) return undefined;
  return isConst(type) || (isPart(name) && isConstObject(outer, usage));
}

const isDeclaredInFull = ({ kind, declaration }: TypeSymbol): boolean =>
  kind === "parameter" || declaration.typeText !== undefined;
