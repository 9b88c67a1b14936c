/** A lookup follows one build's declarations. These are the signs that code was written for those of another. */

import { folderOf } from "../../base/paths.js";
import type { Use } from "../../graph/schema.js";
import { hasFlag, type Reference, receiverOf } from "../../model/facts.js";
import { type Missing, typeBehind, viaOf } from "../../semantics/names/binding.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import type { Context } from "../rule.js";

export const mayBeInOtherBuild = (context: Context, use: Use, missing: Missing): boolean =>
  isOnNamesakeType(context, use, missing) ||
  reExportsForEachBuild(context, missing) ||
  passesAliasForEachBuild(context, use.file, use.reference);

/** A type may be declared once for each system, and code that serves several gives whichever the build has. */
function isOnNamesakeType({ head, graph }: Context, { file, reference }: Use, { receiver }: Missing): boolean {
  const type = typeBehind(receiver);
  const { packagesSpanFiles, sealedModules } = file.language.traits;
  if (!type || !(packagesSpanFiles || sealedModules)) return false;
  return graph.declares(reference.name, file.language, (member) => {
    const holder = member.isMember ? head.hierarchy.typeOf(member) : undefined;
    const isNamesake = holder?.name === type.name && holder.path !== type.path;
    return isNamesake && (sealedModules === true || folderOf(holder.path) === folderOf(type.path));
  });
}

/** Whether the module may pass on all that is in another, which each build chooses. */
function reExportsForEachBuild({ head }: Context, { receiver }: Missing): boolean {
  const home = receiver?.kind === "module" ? head.file(receiver.module.files[0] ?? "") : undefined;
  if (!home?.language.traits.sealedModules) return false;
  return home.facts.wildcards.some(({ scope, of }) => viaOf(head.denote(home, scope, of)).some(hasTwinForOtherBuild));
}

/** In `sys::files::open`, each build may import another module as `sys`. */
function passesAliasForEachBuild(context: Context, file: SourceFile, reference: Reference): boolean {
  const qualifier = file.language.traits.sealedModules ? receiverOf(file.facts, reference) : undefined;
  if (!qualifier) return false;
  const binding = context.head.resolve(file, qualifier);
  const isOfModule = binding.kind === "module" && viaOf(binding).some(hasTwinForOtherBuild);
  return isOfModule || passesAliasForEachBuild(context, file, qualifier);
}

const hasTwinForOtherBuild = ({ file, name, declaration }: CodeSymbol): boolean =>
  hasFlag(declaration, "conditional") && file.named(name, declaration.scope).length > 1;
