/** Where headers are included as text, one that a file no longer includes is lost to all that had it from there. */

import { groupBy, unique } from "../base/collections.js";
import { isVendored } from "../config/roles.js";
import type { SourceFile } from "../semantics/source-file.js";
import type { Lead } from "./leads.js";
import type { Trees } from "./schema.js";

export function fromLostIncludes({ base, head, patch }: Trees, before: SourceFile, after: SourceFile): Lead[] {
  const [old, fresh] = [base.modules(before.language), head.modules(after.language)];
  if (!old.inclusions || !losesInclude(before, after)) return [];
  const dropped = [...old.inclusions(before.path)].filter(
    (path) => patch.headPathOf(path) === path && !isVendored(path) && !fresh.inclusions?.(after.path).has(path),
  );
  const units = dropped.length > 0 ? (fresh.unitsWith?.(after.path) ?? []) : [];
  const lacks = (unit: string, header: string) => unit !== header && !fresh.inclusions?.(unit).has(header);
  const bereft = units.filter((unit) => dropped.some((header) => lacks(unit, header)));
  const lost = dropped.filter((header) => bereft.some((unit) => lacks(unit, header)));
  // The names at stake are those that a unit uses and a header declares. The shorter list of files is parsed for them.
  const named =
    bereft.length < lost.length
      ? bereft.flatMap((path) => head.file(path)?.written ?? [])
      : lost.flatMap(
          (path) => base.file(path)?.symbols.filter(({ isLocal, kind }) => !isLocal && kind !== "namespace") ?? [],
        );
  return unique(named.map(({ name }) => name)).flatMap((word) => {
    const headers = word === "" ? [] : head.tree.searchIn(lost, word);
    const paths = head.tree.searchIn(
      bereft.filter((unit) => headers.some((header) => lacks(unit, header))),
      word,
    );
    return paths.length > 0 ? { id: `${word} lost by ${after.path}`, word, home: after.path, paths: () => paths } : [];
  });
}

/** The same for a header of the standard library. */
export function fromLostStandardHeaders({ base, head }: Trees, before: SourceFile, after: SourceFile): Lead[] {
  const [old, fresh] = [base.modules(before.language), head.modules(after.language)];
  if (!fresh.undeclaredStandardNames || !losesInclude(before, after)) return [];
  const lost = (fresh.unitsWith?.(after.path) ?? []).flatMap((unit) =>
    [...(fresh.undeclaredStandardNames?.(unit).keys() ?? [])]
      .filter((word) => !old.undeclaredStandardNames?.(unit).has(word))
      .map((word) => ({ word, unit })),
  );
  return [...groupBy(lost, ({ word }) => word)].map(([word, all]) => {
    const units = all.map(({ unit }) => unit);
    return {
      id: `${word} lost by ${after.path}`,
      word,
      home: after.path,
      paths: () => head.tree.searchIn(units, word),
    };
  });
}

const losesInclude = (before: SourceFile, after: SourceFile): boolean =>
  before.written.some(
    ({ usage, name }) => usage === "module" && !after.referencesTo(name).some((kept) => kept.usage === "module"),
  );
