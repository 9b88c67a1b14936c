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
    sortFits(symbol, usage),
    usage.reference.form?.isInstantiated && hasFlag(symbol.declaration, "abstract") ? no("is `abstract`") : YES,
  ]);

const isInitialising = ({ owner }: TypeSymbol, { within: [inner] }: Usage): boolean =>
  inner === owner || (inner?.kind === "constructor" && inner.owner === owner);

function instanceFits(symbol: TypeSymbol, usage: Usage): Fit {
  const isOfInterface = symbol.kind === "method" && symbol.owner?.kind === "interface" && !needsInstance(symbol);
  if (isOfInterface && usage.reference.call && usage.holders.length > 0)
    return no("is `static`, and can be called only on its interface");
  // `Type::method` takes its instance as an argument.
  const isUsed = symbol.kind === "field" || usage.reference.call;
  return needsInstance(symbol) && isUsed && (usage.isOnType || isInStaticSibling(symbol, usage)) ? LACKS_INSTANCE : YES;
}

function sortFits(symbol: TypeSymbol, usage: Usage): Fit {
  const [{ sort } = {}, { form = {}, receiver }] = [symbol.declaration.form, usage.reference];
  const refusal = no(`is ${sort === "class" || sort === "record" ? "a" : "an"} ${sort}`);
  if (!sort) return YES;
  if (form.sort) return sort.endsWith(form.sort) ? YES : refusal;
  if (!form.isInstantiated || sort === "class" || sort === "record") return YES;
  if (sort !== "inner class") return refusal;
  const hasOuter = (receiver && !usage.isOnType) || (usage.isInHeir && !isInStaticSibling(symbol, usage));
  return hasOuter ? YES : LACKS_INSTANCE;
}
