/** Asks a language's own type checker about the members whose receiver the facts could not type. */

import { groupBy } from "../../base/collections.js";
import { BREAKING_KINDS } from "../../changes/patch.js";
import { isUndecided, symbolsOf, UNDECIDED } from "../../semantics/names/binding.js";
import type { SourceFile } from "../../semantics/source-file.js";
import { decide } from "../../semantics/types/decide.js";
import type { Subject } from "../holders.js";
import type { Lead } from "../leads.js";
import type { Trees, Use } from "../schema.js";

export async function consultCheckers(trees: Trees, uses: readonly Use[], leads: readonly Lead[]): Promise<void> {
  const { base, head, patch } = trees;
  const subjects = groupBy(
    leads.flatMap(({ subject }) => subject ?? []),
    ({ symbol }) => symbol.name,
  );
  const isOpen = ({ file, reference, binding, before }: Use) => {
    if (!file.language.checker || !reference.receiver || !before) return false;
    const isLost = binding.kind === "missing" && !binding.origin && isUndecided(before.binding);
    const mayBreakIt = ({ symbol }: Subject) =>
      symbol.file.language.family === file.language.family &&
      (symbol.isMember || loads(trees, file, symbol.path)) &&
      (base === head ||
        patch
          .changesTo(symbol)
          .some(({ kind }) => BREAKING_KINDS.has(kind) && (kind !== "signature" || reference.call)));
    return (binding.kind === "unknown" || isLost) && subjects.get(reference.name)?.some(mayBreakIt);
  };
  for (const open of groupBy(uses.filter(isOpen), ({ file }) => file.language.family).values()) {
    const language = open[0]?.file.language;
    if (!language) continue;
    if (base === head) {
      await decide(head, language, open);
      continue;
    }
    const olds = open.flatMap(({ before }) => (before && isUndecided(before.binding) ? before : []));
    await decide(base, language, olds);
    const meansChanged = ({ before }: Use) => symbolsOf(before?.binding).some((old) => patch.changesTo(old).length > 0);
    // The checker's answer for the base may be compared only with its own answer for the head.
    for (const use of open) if (!meansChanged(use) && isUndecided(use.binding)) use.binding = UNDECIDED;
    await decide(head, language, open.filter(meansChanged));
  }
}

/** A module that is loaded by a call is a value like any other, and its exports are that value's members. */
const loads = ({ base }: Trees, file: SourceFile, path: string): boolean =>
  file.facts.references.some(({ usage, name, start }) => {
    const isCalledFor = usage === "module" && /\(\s*["'`]$/.test(file.lines.text.slice(Math.max(0, start - 40), start));
    const lookup = isCalledFor ? base.modules(file.language).resolve(name, file.path) : undefined;
    return lookup?.kind === "module" && lookup.module.files.includes(path);
  });
