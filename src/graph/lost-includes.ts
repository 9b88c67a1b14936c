/** Where headers are included as text, one that a file no longer includes is lost to all that had it from there. */

import { mentions } from "../base/text.js";
import { isVendored } from "../config/roles.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { type Lead, usesOf } from "./leads.js";
import type { Trees } from "./schema.js";

export function* fromLostIncludes(trees: Trees, before: SourceFile, after: SourceFile): Iterable<Lead> {
  const { base, head, patch } = trees;
  const [old, fresh] = [base.modules(before.language), head.modules(after.language)];
  const isKept = (name: string) => after.referencesTo(name).some(({ usage }) => usage === "module");
  if (!old.inclusions || before.written.every(({ usage, name }) => usage !== "module" || isKept(name))) return;
  const lost = [...old.inclusions(before.path)].filter(
    (path) => patch.headPathOf(path) === path && !isVendored(path) && !fresh.includes?.(after.path, path),
  );
  const users = lost.length > 0 ? [after.path, ...(fresh.includers?.(after.path) ?? [])] : [];
  for (const path of lost) {
    const bereft = users.filter((user) => user !== path && !fresh.includes?.(user, path));
    // A type that is still declared ahead has lost its members alone.
    const isNeeded = ({ isMember, owner }: CodeSymbol) => !isMember || mentions(after.lines.text, owner?.name ?? "");
    for (const symbol of base.file(path)?.symbols ?? []) {
      const isNamed = symbol.name !== "" && !symbol.isLocal && !/^(namespace|type-parameter)$/.test(symbol.kind);
      const holders = isNamed && isNeeded(symbol) ? head.tree.searchIn(bereft, symbol.name) : [];
      if (holders.length === 0) continue;
      const lead = usesOf(trees, { symbol, side: "base" });
      yield { ...lead, id: `${lead.id} lost by ${after.path}`, paths: () => holders, onward: undefined };
    }
  }
}
