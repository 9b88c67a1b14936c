/** How surely a string or a doc comment means a member that its type or module no longer has. */

import { isQtConnection, lookupOf, qualifiersOf } from "../../artifacts/names/context.js";
import { docCommentsOf } from "../../artifacts/names/doc-parameters.js";
import type { Mention } from "../../artifacts/names/mentions.js";
import { contains, escapeRegExp, mentions } from "../../base/text.js";
import type { Loss } from "../../changes/gone-names.js";
import { CERTAIN, type Certainty, ONLY_IN_WRITING, UNRELATED } from "../../model/certainty.js";
import { isType } from "../../model/facts.js";
import { EXTERNAL_SUPERTYPE } from "../../semantics/names/members.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import type { Context } from "../rule.js";

const TOLERATES_ABSENCE = /\bhasattr\b|raising=False|create=True/;

/** `holder` is the name of the type or module that had the member. */
export function certaintyOfLookup(
  context: Context,
  mention: Mention,
  loss: Loss,
  holder: string,
): Certainty | undefined {
  const { before: old } = loss;
  const { form, before, after, isComment } = mention;
  if (isComment && form !== "link") return opensOwnDocComment(context, mention, loss) ? ONLY_IN_WRITING : UNRELATED;
  const file = context.head.file(mention.path);
  const lookup = lookupOf(mention) ?? variantLookupOf(mention, old);
  // `{@link #total}` or [`Self::total`]
  const isOwnLink = form === "link" && (/(^|\W)#$/.test(before) || qualifiersOf(mention).join() === "Self");
  const isLookedUp = lookup !== undefined || isOwnLink || isQtConnection(mention);
  const missing = isLookedUp ? missingFrom(context, old) : undefined;
  if (!missing || isLeftToSupertype(context, loss)) return UNRELATED;
  const atBest = missing.open[0] ? { doubt: `${missing.open[0]} may supply it` } : CERTAIN;
  if (isOwnLink) return file?.named(old.name).length === 0 ? atBest : UNRELATED;
  if (lookup !== undefined && namesHolder(lookup, holder))
    return TOLERATES_ABSENCE.test(lookup + after) || isFromDependency(context, mention, holder) ? UNRELATED : atBest;
  // To ask whether something has a member that standard types have is to ask for their protocol.
  const isProbe = old.file.language.traits.commonMembers.has(old.name) && TOLERATES_ABSENCE.test(lookup + after);
  return old.isMember && !isProbe && !knowsOtherHolder(context, mention, old.name)
    ? { doubt: "the type of the object is not known" }
    : UNRELATED;
}

/** A type that loses a member as it gains an outside supertype most likely has it from there. */
export function isLeftToSupertype(context: Context, { kind, before: old }: Loss): boolean {
  const changes = kind === "removed" && old.owner ? context.patch.changesTo(old.owner) : [];
  const missing = changes.some((change) => change.kind === "supertypes") ? missingFrom(context, old) : undefined;
  return missing?.open.some((reason) => reason.startsWith(EXTERNAL_SUPERTYPE)) ?? false;
}

/** So does a field that gives up the members of its own for a type that we cannot look into. */
export function isLeftToFieldsType({ head, patch }: Context, { kind, before: old }: Loss): boolean {
  let holder = old.owner;
  while (holder && (holder.name === "" || (holder.kind === "field" && !patch.successorOf(holder))))
    holder = holder.owner;
  const field = kind === "removed" && holder?.kind === "field" ? patch.successorOf(holder) : undefined;
  return field !== undefined && /^(unknown|opaque)$/.test(head.types.declared(field).kind);
}

/** `Size["` or `Size.valueOf("`, before the whole name of an enum's member. */
function variantLookupOf({ form, before, after }: Mention, { kind, owner }: CodeSymbol): string | undefined {
  const isWhole = form === "string" && /^["']\s*[\])]/.test(after);
  return kind === "enum-member" && isWhole && namesHolder(before, owner?.name ?? "") ? before : undefined;
}

/** `patch.object(Cart, "`, `Cart.class.getMethod("` or `Size["` */
const namesHolder = (lookup: string, holder: string): boolean =>
  new RegExp(`\\b${escapeRegExp(holder)}(\\.class|\\.prototype)?(, *|\\.(get\\w+|valueOf)\\(|\\[)["']$`).test(lookup);

/** Whether a name on the line of a mention was imported from outside the repository, and is only a namesake of ours. */
function isFromDependency({ head }: Context, { path, line }: Mention, name: string): boolean {
  const file = head.file(path);
  const reference = file?.referencesTo(name).find(({ start }) => file.lines.lineAt(start) === line);
  return !!file && !!reference && head.resolve(file, reference).kind === "external";
}

/** Whether the file of the mention names some type that still has a member of that name. */
function knowsOtherHolder({ head }: Context, { lines }: Mention, name: string): boolean {
  const isKnown = ({ isMember, owner }: CodeSymbol) => isMember && mentions(lines.text, owner?.name ?? "");
  return head.filesMentioning(head.tree.search(name), name).some((file) => file.named(name).some(isKnown));
}

/** `// Total adds the tax.` above what is now `Gross`. */
function opensOwnDocComment({ head }: Context, { path, start }: Mention, { kind, after }: Loss): boolean {
  const file = head.file(path);
  if (kind !== "renamed" || !file?.language.traits.docsOpenWithName || after?.file !== file) return false;
  const [comment] = docCommentsOf(file.lines, file.facts.comments, after.declaration.extent);
  return comment !== undefined && contains(comment, start) && /^\W*$/.test(file.lines.text.slice(comment.start, start));
}

/** What a lookup of the name finds in the type or module that held it, when it finds nothing. */
function missingFrom({ head, patch }: Context, old: CodeSymbol) {
  const { owner, name } = old;
  const file = head.file(patch.headPathOf(old.path) ?? old.path);
  if (!file) return undefined;
  const declared = owner && old.isMember ? patch.successorOf(owner) : undefined;
  const on =
    declared && isType(declared.declaration)
      ? ({ kind: "declared", symbols: [declared] } as const)
      : ({ kind: "module", module: { id: file.path, files: [file.path] } } as const);
  const binding = old.isMember === (on.kind === "declared") ? head.members.lookUp(on, { name, from: file }) : undefined;
  return binding?.kind === "missing" ? binding : undefined;
}
