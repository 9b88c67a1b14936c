/** Code that may use what a patch changed and is not held against it, as Kotlin is beside Java. */

import { groupBy, uniqueBy } from "../base/collections.js";
import { stemOf } from "../base/paths.js";
import { isDistinctive, mentions, occurrences } from "../base/text.js";
import { onlyGainsOptions } from "../changes/differences.js";
import type { SymbolChange } from "../changes/patch.js";
import { isVendored, roleOf } from "../config/roles.js";
import { isOnlyAnnotated } from "../graph/annotations.js";
import { addsDuty } from "../graph/seeds.js";
import type { Neighbour } from "../languages/language.js";
import { hasFlag, isCallable } from "../model/facts.js";
import type { Unchecked } from "../model/report.js";
import type { Context } from "../rules/rule.js";
import type { CodeSymbol } from "../semantics/source-file.js";

const OPENS_TYPE = /\b(class|object|trait|new)\b/;
/** A comment, or a line of a template that defines the name itself. */
const NO_USE = /^\s*(\/\/|\/?\*|# |#(cmakedefine|mesondefine|undef))/;

/** A word that a use of a change would hold, and whether a line of some text that holds it may be one. */
interface Trace {
  word: string;
  isIn(text: string, line: string): boolean;
}

export function unreadUsers(context: Context): Unchecked[] {
  const { head, patch } = context;
  const telling = patch.symbols.filter(({ kind }) => kind !== "edited" && kind !== "supertypes");
  const byLanguage = groupBy(telling, ({ before, after }) => (before ?? after)?.file.language);
  return [...byLanguage].flatMap(([language, changes]) =>
    (language?.neighbours ?? []).flatMap((neighbour) => {
      const paths = head.tree.paths.filter(
        (path) => neighbour.paths.test(path) && !isVendored(path) && roleOf(path, true) !== "fixture",
      );
      if (paths.length === 0) return [];
      const found = changes.flatMap((change) => usersOf(context, change, neighbour, paths));
      return uniqueBy(found, ({ path }) => path);
    }),
  );
}

function usersOf(context: Context, change: SymbolChange, neighbour: Neighbour, paths: readonly string[]): Unchecked[] {
  const { head, patch } = context;
  return tracesOf(context, change, neighbour).flatMap(({ word, isIn }) =>
    head.tree.searchIn(paths, word).flatMap((path) => {
      const lines = head.tree.lines(path);
      if (!lines || neighbour.sign?.test(lines.text) === false) return [];
      const line = [...occurrences(lines.text, word)]
        .map(({ start }) => lines.lineAt(start))
        .find((at) => !patch.wrote(path, at) && !NO_USE.test(lines.line(at)) && isIn(lines.text, lines.line(at)));
      const reason = `the patch ${change.cause.summary}, and ${neighbour.name} that may depend on it is not checked`;
      return line === undefined ? [] : { path, line, reason };
    }),
  );
}

function tracesOf(context: Context, change: SymbolChange, { spellings, onlyCalls }: Neighbour): Trace[] {
  const { kind, before, after } = change;
  if (kind === "added" && after?.owner && hasFlag(after.declaration, "abstract") && addsDuty(context, kind, after)) {
    const lacksIt = (text: string, line: string) => OPENS_TYPE.test(line) && !mentions(text, after.name);
    return onlyCalls ? [] : [{ word: after.owner.name, isIn: lacksIt }];
  }
  if (!before || !mayBreakUses(context, change, before) || (onlyCalls && !isCallable(before.declaration))) return [];
  const named = (before.kind === "constructor" && before.owner) || before;
  const words = spellings?.(named.name) ?? [named.name];
  return words.map((word) => ({ word, isIn: (text) => mayMean(context, text, named) }));
}

function mayBreakUses(context: Context, change: SymbolChange, before: CodeSymbol): boolean {
  const { kind, after } = change;
  const { visibility } = before.declaration;
  if (visibility === "private") return false;
  if (visibility === "file" && !before.file.language.traits.preprocessor) return false;
  return !isOnlyAnnotated(context, change) && !(kind === "signature" && after && onlyGainsOptions(before, after));
}

/** A text may mean a declaration if it names what holds that, or if the name is distinctive and nothing else has it. */
function mayMean({ graph, patch }: Context, text: string, symbol: CodeSymbol): boolean {
  const { name, isMember, owner, path, file } = symbol;
  if (mentions(text, (isMember && owner?.name) || stemOf(path))) return true;
  const isOther = (each: CodeSymbol) => patch.changesTo(each).length === 0 && each.path !== path;
  return isDistinctive(name) && !(isMember && graph.declares(name, file.language, isOther));
}
