/** Declarations that make one thing by sharing its name, and that a rename of the main one left behind. */

import type { SymbolChange } from "../../changes/patch.js";
import { displayName, fateOf } from "../../changes/symbols.js";
import { hasFlag } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

const isSignature = ({ declaration, file }: CodeSymbol): boolean =>
  !file.language.traits.separateDefinitions &&
  (hasFlag(declaration, "prototype") || hasFlag(declaration, "typing-only"));
const isAccessor = ({ kind, declaration }: CodeSymbol): boolean =>
  kind === "method" && hasFlag(declaration, "property");
const isSpecialisation = ({ declaration }: CodeSymbol): boolean => declaration.specialises !== undefined;

function roleBeside(main: CodeSymbol, part: CodeSymbol): string | undefined {
  if (part === main || part.qualifiedName !== main.qualifiedName || part.kind !== main.kind) return undefined;
  if (isSpecialisation(part)) return isSpecialisation(main) ? undefined : "specialisation";
  if (part.file !== main.file || part.declaration.scope !== main.declaration.scope) return undefined;
  if (isAccessor(main) && isAccessor(part)) return "accessor";
  return isSignature(part) && !isSignature(main) ? "overload signature" : undefined;
}

export function* partsLeftBehind({ patch, graph }: Context, change: SymbolChange): Iterable<Proposal> {
  const { kind, before, after, cause } = change;
  if (kind !== "renamed" || !before || !after) return;
  const namesakes = graph.files.flatMap((file) =>
    file.language.family === after.file.language.family ? file.named(before.name) : [],
  );
  const roleOf = (part: CodeSymbol) => roleBeside(before, patch.predecessorOf(part) ?? part);
  const alike = namesakes.filter(
    ({ qualifiedName, kind }) => qualifiedName === before.qualifiedName && kind === before.kind,
  );
  // The patch wrote the old name a main declaration of its own.
  const isNewMain = (each: CodeSymbol, old = patch.predecessorOf(each)) =>
    !isSpecialisation(each) && (!old || isSpecialisation(old));
  if (alike.some((each) => isNewMain(each))) return;
  for (const part of alike) {
    const role = roleOf(part);
    if (!role) continue;
    const isRefused = role !== "accessor" && part.file.language.typing.isEnforced(part.path);
    yield {
      path: part.path,
      span: part.declaration,
      message: `\`${displayName(before)}\` was ${fateOf(change)}, and this ${role} was not`,
      help: `rename it to \`${after.name}\``,
      cause,
      doubt: unproven(isRefused ? undefined : "the language lets it stand alone"),
      edit: { span: part.declaration, text: after.name },
      weight: 0.85,
    };
  }
}
