/** What the modifiers and type parameters of a Java declaration ask of its uses. */

import { hasFlag } from "../../model/facts.js";
import { allOf, type Fit, no, type TypeSymbol, YES } from "../../model/types.js";
import {
  extensionFits,
  isInStaticSibling,
  LACKS_INSTANCE,
  needsInstance,
  typeArgumentsFit,
  writeFits,
} from "../forms.js";
import type { Usage } from "../typing.js";

export const admits = (symbol: TypeSymbol, usage: Usage): Fit =>
  allOf([
    typeArgumentsFit(symbol, usage),
    extensionFits(symbol, usage),
    isInitialising(symbol, usage) ? YES : writeFits(symbol, usage),
    instanceFits(symbol, usage),
    usage.reference.form?.isInstantiated && hasFlag(symbol.declaration, "abstract") ? no("is `abstract`") : YES,
  ]);

const isInitialising = ({ owner }: TypeSymbol, { within: [inner] }: Usage): boolean =>
  inner === owner || (inner?.kind === "constructor" && inner.owner === owner);

function instanceFits(symbol: TypeSymbol, usage: Usage): Fit {
  // `Type::method` takes its instance as an argument.
  const isUsed = symbol.kind === "field" || usage.reference.call;
  return needsInstance(symbol) && isUsed && (usage.isOnType || isInStaticSibling(symbol, usage)) ? LACKS_INSTANCE : YES;
}
