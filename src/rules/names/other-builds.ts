/** Code that serves several builds may mean another declaration in each. */

import { folderOf } from "../../base/paths.js";
import type { SymbolChange } from "../../changes/patch.js";
import type { Resolved, Use } from "../../graph/schema.js";
import { type Missing, symbolsOf, typeBehind } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import type { Context } from "../rule.js";

/** A type may be declared once for each system, and code that serves several gives whichever the build has. */
export function isOnNamesakeType({ head, graph }: Context, { file, reference }: Use, { receiver }: Missing): boolean {
  const type = typeBehind(receiver);
  const { packagesSpanFiles, sealedModules } = file.language.traits;
  if (!type || !(packagesSpanFiles || sealedModules)) return false;
  return graph.declares(reference.name, file.language, (member) => {
    const holder = member.isMember ? head.hierarchy.typeOf(member) : undefined;
    const isNamesake = holder?.name === type.name && holder.path !== type.path;
    return isNamesake && (sealedModules === true || folderOf(holder.path) === folderOf(type.path));
  });
}

/** Whether a use meant one declaration in each build's module, and the module of one build no longer has the name. */
export function isLostToOneBuild(context: Context, use: Use, before: Resolved, change: SymbolChange): boolean {
  const { head, patch } = context;
  const [lost, olds] = [change.before, symbolsOf(before.binding)];
  const { sealedModules, packagesSpanFiles, overloads } = use.file.language.traits;
  if (!lost || lost.isMember || use.isWritten || !(sealedModules || packagesSpanFiles) || overloads) return false;
  const left = symbolsOf(use.binding);
  const isAsBefore = (symbol: CodeSymbol) => olds.some((old) => patch.successorOf(old) === symbol);
  const home = patch.headPathOf(lost.path);
  return (
    home !== undefined &&
    !head.file(home)?.named(lost.name, 0).length &&
    left.every((symbol) => symbol.path !== home && !patch.fileAtHead(symbol.path) && isAsBefore(symbol))
  );
}
