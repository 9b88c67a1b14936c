/** A prototype or a definition that the patch wrote, and whose other half it did not get to. */

import { isDistinctive } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { displayName } from "../../changes/symbols.js";
import { NO_TWIN } from "../../changes/twins.js";
import { hasFlag, isCallable } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { nominal } from "../../semantics/types/generics.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";
import { arePartners, isPrivate, isPrototype } from "./partners.js";
import { agreement } from "./shapes.js";

const isPlain = ({ declaration }: CodeSymbol): boolean =>
  isCallable(declaration) &&
  (["conditional", "wrapped", "lenient"] as const).every((flag) => !hasFlag(declaration, flag));

export function* unpartnered(context: Context, { kind, after, cause }: SymbolChange): Iterable<Proposal> {
  if (kind !== "added" || !after?.file.language.traits.separateDefinitions || !isPlain(after)) return;
  const message = after.owner?.kind === "extension" ? undeclared(context, after, after.owner) : atOdds(context, after);
  const help = "write the other half to match";
  if (message) yield { path: after.path, span: after.declaration, message, help, cause, doubt: unproven(NO_TWIN) };
}

/** Only what its class declares can be defined outside it. */
function undeclared({ head }: Context, own: CodeSymbol, extension: CodeSymbol): string | undefined {
  const type = head.hierarchy.extended(extension);
  if (type?.kind !== "class" || own.kind !== "method" || !/^\w+$/.test(own.name) || /^operator\b/.test(own.name))
    return undefined;
  const member = head.members.ofType(nominal(type), { name: own.name, from: own.file });
  const isGeneric = type.members.some(({ kind }) => kind === "type-parameter");
  if (member.kind !== "missing" || member.open.length > 0 || isGeneric) return undefined;
  return `\`${type.name}\` does not declare \`${own.name}\``;
}

/** A new prototype of a function that was there, and is compiled with it. */
function atOdds({ head, graph, patch }: Context, prototype: CodeSymbol): string | undefined {
  const { name, path, isMember } = prototype;
  if (!isPrototype(prototype) || isMember || isPrivate(prototype) || !isDistinctive(name)) return undefined;
  const seesIt = ({ file }: CodeSymbol) =>
    !file.language.traits.overloads && head.modules(file.language).inclusions?.(file.path).has(path);
  const definitions = graph
    .declarationsNamed(name, prototype.file.language)
    .filter((each) => !isPrototype(each) && isPlain(each) && patch.predecessorOf(each) && seesIt(each));
  const own = definitions.find(
    (each) => !arePartners(each, prototype) || agreement({ own: each, model: prototype }) < 0,
  );
  const how = own && (isPrivate(own) ? "as `static`" : "with other parameters");
  return own && `${own.path}:${own.line} defines \`${displayName(own)}\` ${how}`;
}
