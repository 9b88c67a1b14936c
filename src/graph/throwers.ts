/** Where nothing declares what a function throws, its own `throw` statements say so. */

import { remember } from "../base/collections.js";
import { contains } from "../base/text.js";
import type { SymbolChange } from "../changes/patch.js";
import { isCallable, type Reference } from "../model/facts.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { type Lead, usesOf } from "./leads.js";
import type { Trees } from "./schema.js";

const thrownByFile = new WeakMap<SourceFile, Reference[]>();

export function thrownIn({ file, declaration }: CodeSymbol): Reference[] {
  if (!isCallable(declaration)) return [];
  const thrown = remember(thrownByFile, file, () => file.facts.references.filter(({ form }) => form?.isThrown));
  return thrown.filter(({ start }) => contains(declaration.extent, start));
}

/** The callers of a function that throws one exception in place of another, or one that has other supertypes. */
export function* fromThrows(trees: Trees, { kind, before, after }: SymbolChange): Iterable<Lead> {
  if (!before || !after) return;
  const callersOf = (symbol: CodeSymbol) => usesOf(trees, { symbol, side: "head" });
  const lacksOne = (some: Reference[], others: Reference[]) =>
    some.some(({ name }) => others.every((other) => other.name !== name));
  const [olds, news] = [thrownIn(before), thrownIn(after)];
  if (lacksOne(olds, news) && lacksOne(news, olds)) yield callersOf(after);
  if (kind !== "supertypes") return;
  const throwersIn = (file: SourceFile) =>
    file.referencesTo(after.name).flatMap(({ form, scope }) => (form?.isThrown && file.ownerOf(scope)) || []);
  const uses = callersOf(after);
  yield { ...uses, id: `${uses.id} thrown`, onward: (files) => files.flatMap(throwersIn).map(callersOf) };
}
