/** Where headers are included as text, one that a file no longer includes is lost to all that had it from there. */

import { unique } from "../base/collections.js";
import { isVendored } from "../config/roles.js";
import type { SourceFile } from "../semantics/source-file.js";
import type { Lead } from "./leads.js";
import type { Trees } from "./schema.js";

export function fromLostIncludes({ base, head, patch }: Trees, before: SourceFile, after: SourceFile): Lead[] {
  const [old, fresh] = [base.modules(before.language), head.modules(after.language)];
  const isKept = (name: string) => after.referencesTo(name).some(({ usage }) => usage === "module");
  if (!old.inclusions || before.written.every(({ usage, name }) => usage !== "module" || isKept(name))) return [];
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
