/** What the specifiers of a C++ declaration ask of its uses. */

import { hasFlag } from "../../../model/facts.js";
import { allOf, type Fit, no, type TypeSymbol, YES } from "../../../model/types.js";
import {
  extensionFits,
  isInStaticSibling,
  LACKS_INSTANCE,
  needsInstance,
  typeArgumentsFit,
  writeFits,
} from "../../forms.js";
import type { Usage } from "../../typing.js";

export const admits = (symbol: TypeSymbol, usage: Usage): Fit =>
  allOf([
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
