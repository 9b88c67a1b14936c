/** Compares a type of the base tree with one of the head tree. */

import type { Patch } from "../changes/patch.js";
import { argumentsOf, differInLength, isBuiltin, isNominal, UNKNOWN_TYPE } from "../model/types.js";
import { symbolsOf, type Type } from "../semantics/names/binding.js";

/** A type of the base tree, in the symbols of the head tree. */
export function carriedOver(patch: Patch, type: Type): Type {
  if (type.kind === "name") return type;
  if (!("arguments" in type)) return UNKNOWN_TYPE;
  const parts = type.arguments.map((part) => carriedOver(patch, part));
  if (!isNominal(type) || type.symbol.isStandard) return { ...type, arguments: parts };
  return { ...type, symbol: patch.successorOf(type.symbol) ?? type.symbol, arguments: parts };
}

export const isNameless = (type: Type): boolean =>
  type.kind === "unknown" || (type.kind === "opaque" && type.name === "");

const headOf = (type: Type) =>
  isNominal(type) ? type.symbol.qualifiedName : "name" in type ? type.name : type.kind === "name" ? "name" : "";

const keysOf = (type: Type): string =>
  isBuiltin(type, "record")
    ? `${argumentsOf(type).map((key, at) => at % 2 === 0 && "literal" in key && key.literal)}`
    : "";

function agreeBy(old: Type, fresh: Type, partsAgree: (old: Type, fresh: Type) => boolean): boolean {
  const [olds, news] = [argumentsOf(old), argumentsOf(fresh)];
  return (
    headOf(old) === headOf(fresh) &&
    !differInLength(old, fresh) &&
    keysOf(old) === keysOf(fresh) &&
    ("isConst" in old && old.isConst) === ("isConst" in fresh && fresh.isConst) &&
    olds.length === news.length &&
    olds.every((part, at) => partsAgree(part, news[at] ?? UNKNOWN_TYPE))
  );
}

/** Two unknown types are alike. So are two that are local or unnamed and have one name, since nothing pairs those. */
export const isAlike = (old: Type, fresh: Type): boolean => agreeBy(old, fresh, isAlike);

/** Whether a type differs from an old one only where the old one said nothing. */
export function fillsIn(old: Type, fresh: Type): boolean {
  if (old.kind === "unknown") return true;
  if (old.kind === "builtin" && fresh.kind === "builtin" && old.literal !== fresh.literal) return false;
  if (old.kind === "name" && fresh.kind === "name") return namesIn(old) === namesIn(fresh);
  return (headOf(old) === headOf(fresh) && argumentsOf(old).length === 0) || agreeBy(old, fresh, fillsIn);
}

const namesIn = ({ binding }: Extract<Type, { kind: "name" }>) =>
  symbolsOf(binding)
    .map(({ name }) => name)
    .join();
