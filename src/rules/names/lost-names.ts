import { stemOf } from "../../base/paths.js";
import { contains } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { displayName, fateOf, newPlaceOf } from "../../changes/symbols.js";
import type { Use } from "../../graph/schema.js";
import { isData, receiverOf } from "../../model/facts.js";
import type { Cause } from "../../model/report.js";
import { symbolsOf, viaOf } from "../../semantics/names/binding.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import type { Context, Proposal } from "../rule.js";
import { mendImport } from "./import-edits.js";
import { reroutePath } from "./rerouted-paths.js";

/** What to say about a name that no longer resolves, and the edit that may mend it. */
export function describeLoss(
  context: Context,
  use: Use,
  cause: Cause,
  change: SymbolChange | undefined,
): Pick<Proposal, "message" | "help" | "edit"> {
  const { name } = use.reference;
  const { before, after } = change ?? {};
  if (change?.kind === "renamed" && before && after) {
    const keepsPlace = before.isMember === after.isMember && context.patch.headPathOf(before.path) === after.path;
    const isPlain = before.name === use.file.lines.slice(use.reference) && (keepsPlace || !before.isMember);
    const text = qualifiedByImport(context, use, after) ?? after.name;
    return {
      message: `\`${before.name}\` was ${fateOf(change)}`,
      help: keepsPlace ? `use \`${text}\`` : `use \`${displayName(after)}\` from ${after.path}`,
      edit: isPlain ? renaming(context, use, text) : undefined,
    };
  }
  if (change?.kind === "moved" && before && after) {
    const edit = statementEdit(context, use);
    const isRetargeted = edit && !contains(edit.span, use.reference.start);
    const help = isRetargeted ? `import it from \`${edit.text}\`` : `use \`${displayName(after)}\` from ${after.path}`;
    return { message: `\`${name}\` moved to ${newPlaceOf(before, after)}`, help, edit };
  }
  const olds = use.before ? symbolsOf(use.before.binding) : [];
  const isLocal = (symbol: CodeSymbol) => symbol.isLocal && !symbol.isMember;
  if (olds.some(isLocal) && use.file.named(name).some(isLocal))
    return {
      message: `\`${name}\` is no longer in scope here`,
      help: "declare it where this can see it, or pass it on",
    };
  if (cause.kind === "removed" && cause.name === name && !cause.summary.includes("import")) {
    return { message: `\`${name}\` was removed`, help: "remove this use, or replace it" };
  }
  const hasMoved = cause.kind === "file-moved" && cause.newName !== undefined;
  return {
    message: `\`${name}\` no longer resolves: the patch ${cause.summary}`,
    help: hasMoved ? `it is now ${cause.newName}` : "update this use, or restore what it needs",
    edit: hasMoved ? (statementEdit(context, use) ?? renamedModule(context, use, cause.newName ?? "")) : undefined,
  };
}

/** For a name in an import list, the edit of its statement. A specifier that is lost too has its own finding. */
function statementEdit(context: Context, { file, reference }: Use): Proposal["edit"] {
  if (context.head.modules(file.language).reroute) return reroutePath(context, file, reference);
  const specifier = reference.usage === "import" ? receiverOf(file.facts, reference) : undefined;
  const isSound = specifier?.usage === "module" && context.head.resolve(file, specifier).kind === "module";
  return isSound ? mendImport(context, file, specifier) : undefined;
}

function renaming(context: Context, use: Use, text: string): Proposal["edit"] {
  const { start, end } = use.reference;
  const statement = statementEdit(context, use);
  if (!statement) return { span: use.reference, text: spelledOut(use, text) };
  const isRewritten = statement.span.start <= start && statement.span.end >= end;
  return isRewritten ? statement : { ...statement, also: [...(statement.also ?? []), { start, end, text }] };
}

/** In `{ total }` the one name is both a key and a variable, and only one of the two gets the new name. */
function spelledOut({ file, reference }: Use, newName: string): string {
  const { name, usage, receiver } = reference;
  const isHere = ({ start }: { start: number }) => start === reference.start;
  const declared = file.named(name).find(({ declaration }) => isHere(declaration));
  const isKey = usage === "key" || receiver !== undefined;
  // An embedded field takes its name from its written type, and so follows it.
  const isShorthand =
    (declared !== undefined && isData(declared.declaration) && declared.declaration.typeText === undefined) ||
    file.referencesTo(name).some((other) => other !== reference && isHere(other) && other.usage !== "import");
  if (!isShorthand) return newName;
  return isKey ? `${newName}: ${name}` : `${name}: ${newName}`;
}

/** A bare name of the same package that went to another is reached through an import of that one, if the file has it. */
function qualifiedByImport({ head }: Context, { file, reference, before }: Use, after: CodeSymbol): string | undefined {
  if (reference.receiver || reference.usage === "import" || !before || viaOf(before.binding).length > 0)
    return undefined;
  const leadsThere = ({ kind, declaration }: CodeSymbol) => {
    const binding = kind === "import" ? head.denote(file, declaration.scope, declaration.value) : undefined;
    return binding?.kind === "module" && binding.module.files.includes(after.path);
  };
  const imported = file.language.traits.packagesSpanFiles ? file.symbols.find(leadsThere) : undefined;
  return imported && `${imported.name}.${after.name}`;
}

/** A module that is named as a member of its package, and kept its folder. */
function renamedModule({ head }: Context, { file, reference, binding }: Use, path: string): Proposal["edit"] {
  const on = binding.kind === "missing" ? binding.receiver : undefined;
  if (on?.kind !== "module" || reference.usage === "import") return undefined;
  const text = stemOf(path);
  const found = head.members.lookUp(on, { name: text, from: file });
  return found.kind === "module" && found.module.files.includes(path) ? { span: reference, text } : undefined;
}
