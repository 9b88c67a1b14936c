/** Tells a rewrite's old form from text that only looks like it, where the names in it resolve. */

import { isDistinctive } from "../../base/text.js";
import type { Reference } from "../../model/facts.js";
import { type Binding, symbolsOf } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { SourceFile } from "../../semantics/source-file.js";
import { lostKeys } from "../keys.js";
import type { Remnant, Rewrite } from "./rewrites.js";
import type { Resolvers } from "./siblings.js";
import { isWord } from "./tokens.js";

/** Whether all that it replaces is local variables, whose namesakes elsewhere are other things. */
export function renamesLocal({ base }: Resolvers, { from, done: [example] }: Rewrite): boolean {
  const file = base.file(example?.file.change.basePath ?? "");
  const words = from.filter(isWord);
  if (!file || !example || words.length === 0) return false;
  const { start, end } = file.lines.spanOf(example.pair.before.line);
  return words.every((word) => {
    if (
      file
        .named(word)
        .some(({ isLocal, declaration }) => isLocal && declaration.start >= start && declaration.end <= end)
    )
      return true;
    return symbolsOf(bindingOn(base, file.path, example.pair.before.line, word)).some(({ isLocal }) => isLocal);
  });
}

/** Whether it only follows the new name of a declaration. Resolution finds those uses, and knows the namesakes. */
export function followsRename({ patch }: Resolvers, { from, to }: Rewrite): boolean {
  const [name, newName] = [from.join(""), to.join("")];
  return patch.symbols.some(
    ({ kind, before, after }) => kind === "renamed" && before?.name === name && after?.name === newName,
  );
}

/** Whether it only follows the new name of a key that is a plain word. `stale-key` knows which files mean that key. */
export function followsPlainKey(
  { base, head, patch }: Resolvers,
  { before: [word = "", ...rest], to }: Rewrite,
): boolean {
  if (rest.length > 0 || isDistinctive(word)) return false;
  return lostKeys(base, head, patch.original ?? patch).some(
    ({ name, newName }) => name === word && newName === to.join(""),
  );
}

/** False only where the replaced name is known to mean one thing in the edited places and another here. */
export function mayMeanTheSame(
  { base, head, patch }: Resolvers,
  { from, done }: Rewrite,
  { path, line }: Remnant,
): boolean {
  const word = from.findLast(isWord) ?? "";
  if (
    head
      .file(path)
      ?.named(word)
      .some((symbol) => symbol.line === line && symbol.kind !== "import")
  )
    return false;
  const here = bindingOn(head, path, line, word);
  const roleHere = roleOn(head, path, line, word);
  const isLike = ({ file, pair }: Rewrite["done"][number]) =>
    roleOn(base, file.change.basePath ?? "", pair.before.line, word) === roleHere;
  if (!isDistinctive(word) && !done.some(isLike)) return false;
  if (here?.kind !== "declared" && here?.kind !== "external") return true;
  const namesakes = symbolsOf(here).map((symbol) => patch.predecessorOf(symbol));
  return done.some(({ file, pair }) => {
    const [basePath = "", { line: baseLine }] = [file.change.basePath, pair.before];
    const there = bindingOn(base, basePath, baseLine, word);
    const declared = there ? [] : (base.file(basePath)?.named(word) ?? []).filter((symbol) => symbol.line === baseLine);
    if (declared.length > 0) return declared.some((symbol) => namesakes.includes(symbol));
    if (there?.kind === "declared") return there.symbols.some((symbol) => namesakes.includes(symbol));
    return there?.kind !== "external" || here.kind === "external";
  });
}

/** A plain word is another thing as a key than as a method, and another again in a comment. */
function roleOn(resolver: Resolver, path: string, line: number, name: string): "key" | "name" | "text" {
  const file = resolver.file(path);
  const reference = file && referenceOn(file, line, name);
  if (reference) return reference.usage === "key" ? "key" : "name";
  return file?.named(name).some((symbol) => symbol.line === line) ? "name" : "text";
}

function bindingOn(resolver: Resolver, path: string, line: number, name: string): Binding | undefined {
  const file = resolver.file(path);
  const reference = file && referenceOn(file, line, name);
  return file && reference && resolver.resolve(file, reference);
}

const referenceOn = (file: SourceFile, line: number, name: string): Reference | undefined =>
  file
    .referencesNear(file.lines.spanOf(line).start)
    .find((each) => each.name === name && file.lines.lineAt(each.start) === line);
