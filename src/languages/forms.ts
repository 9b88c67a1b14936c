/** What declarations ask of their uses in more than one language. A language's `admits` picks those that hold in it. */

import { plural } from "../base/text.js";
import { type Form, hasFlag, isCallable, isType } from "../model/facts.js";
import { type Fit, no, type TypeSymbol, YES } from "../model/types.js";
import type { Usage } from "./typing.js";

export function typeArgumentsFit({ declaration }: TypeSymbol, { reference }: Usage): Fit {
  const { typeArguments: least, defaults = 0 }: Form = declaration.form ?? {};
  const given = reference.form?.typeArguments;
  if (least === undefined || given === undefined || (given >= least && given <= least + defaults)) return YES;
  return no(`takes ${plural(given < least ? least : least + defaults, "type argument")}`);
}

export const extensionFits = ({ declaration }: TypeSymbol, { heir }: Usage): Fit =>
  heir && isType(declaration) && hasFlag(declaration, "final") ? no("is `final`, and cannot be extended") : YES;

export const writeFits = ({ declaration }: TypeSymbol, { reference }: Usage): Fit =>
  reference.usage === "write" && hasFlag(declaration, "read-only") ? no("cannot be assigned") : YES;

export function constantFits({ declaration, kind }: TypeSymbol, { reference }: Usage): Fit {
  const isEvaluated = kind === "variable" || (isCallable(declaration) && reference.call);
  const isLate = reference.form?.isConstant && isEvaluated && !hasFlag(declaration, "constant");
  return isLate ? no("has no value at compile time") : YES;
}

export const needsInstance = ({ declaration, kind }: TypeSymbol): boolean =>
  (kind === "method" || kind === "field") && !hasFlag(declaration, "static");

export const LACKS_INSTANCE = no("is not `static`, and there is no instance here");

/** Whether a bare name stands in a static method of the type that declares it. */
export const isInStaticSibling = ({ owner }: TypeSymbol, { reference, within: [method] }: Usage): boolean =>
  !reference.receiver && method?.kind === "method" && method.owner === owner && hasFlag(method.declaration, "static");
