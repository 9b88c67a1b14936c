/** A prototype and its definition, and what is left of the pair when the patch takes one of them away. */

import { escapeRegExp, isDistinctive, mentions } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { displayName, fateOf } from "../../changes/symbols.js";
import { roleOf } from "../../config/roles.js";
import type { Use } from "../../graph/schema.js";
import { isSourcePath } from "../../languages/index.js";
import { hasFlag, isCallable, receiverOf } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { fileThatGained, unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

export const isPrototype = ({ declaration }: CodeSymbol) => hasFlag(declaration, "prototype");
const isOutOfLine = ({ declaration }: CodeSymbol) => hasFlag(declaration, "out-of-line");
export const isPrivate = ({ declaration }: CodeSymbol) => declaration.visibility === "file";

/** An out-of-line definition spells only as much of its home as it needs to. */
export const haveSameHome = (a: CodeSymbol, b: CodeSymbol) =>
  isOutOfLine(a) || isOutOfLine(b)
    ? a.owner?.name === b.owner?.name && !isInOtherClass(a, b) && !isInOtherClass(b, a)
    : a.qualifiedName === b.qualifiedName;

/** `Lexer::Token::size` does not define what `Parser::Token` declares. */
function isInOtherClass({ owner, file }: CodeSymbol, declared: CodeSymbol): boolean {
  const type = owner?.kind === "extension" ? owner.declaration.value : undefined;
  const reference = type?.kind === "reference" ? file.facts.references[type.index] : undefined;
  const [written, outer] = [reference && receiverOf(file.facts, reference), declared.owner?.owner];
  return written !== undefined && outer !== undefined && outer.kind !== "namespace" && outer.name !== written.name;
}

/** Whether one of the two declares what the other defines, going by their names. */
export function arePartners(a: CodeSymbol, b: CodeSymbol): boolean {
  if (isPrototype(a) === isPrototype(b) || !haveSameHome(a, b) || a.kind === "macro" || b.kind === "macro")
    return false;
  if (a.isMember && !isOutOfLine(a) && !isOutOfLine(b)) return false;
  return (
    isCallable(a.declaration) === isCallable(b.declaration) && (a.path === b.path || !(isPrivate(a) || isPrivate(b)))
  );
}

/** The half that keeps its old name is missed only if the renamed half has no other partner. */
const hasPartner = ({ graph }: Context, renamed: CodeSymbol): boolean =>
  graph.declares(renamed.name, renamed.file.language, (other) => arePartners(renamed, other));

/** The uses of a function that come before its definition, and that only the removed prototype allowed. */
function* earlyUses(
  { base, head, graph }: Context,
  own: CodeSymbol,
  { before, cause }: SymbolChange,
): Iterable<Proposal> {
  const { file, name, path } = own;
  const headersIn = (tree: Resolver) => tree.modules(file.language).ambientFiles?.(path, name) ?? [];
  if (!before || own.kind !== "function" || !(before.path === path || headersIn(base).includes(before.path))) return;
  if (headersIn(head).some((header) => head.file(header)?.named(name).length !== 0)) return;
  const first = Math.min(...file.named(name).map(({ declaration }) => declaration.start));
  const isUnseen = ({ file: user, reference, binding, before }: Use) =>
    user === file && reference.usage === "module" && binding.kind !== "module" && before?.binding.kind === "module";
  const includesUnseen =
    graph.uses.some(isUnseen) ||
    file.facts.references.some(
      (each) => each.usage === "module" && !each.name.startsWith("<") && head.resolve(file, each).kind !== "module",
    );
  const isAlone =
    isDistinctive(name) && !includesUnseen && !file.language.traits.overloads && file.facts.damage.length === 0;
  for (const { reference, binding } of graph.usesOf(name).filter((use) => use.file === file)) {
    const isInMacro = file.enclosing(reference.start)?.kind === "macro";
    if (reference.start >= first || reference.lenient || isInMacro || !symbolsOf(binding).includes(own)) continue;
    yield {
      path,
      span: reference,
      message: `\`${name}\` lost its prototype, and is defined only after this use`,
      help: "declare it before its first use",
      cause,
      doubt: unproven(isAlone ? undefined : "a header that we cannot see may declare it"),
      weight: 0.85,
    };
  }
}

export function* abandoned(context: Context, own: CodeSymbol, change: SymbolChange): Generator<Proposal> {
  const { before, after, cause } = change;
  const { patch, graph } = context;
  if (!after && !isPrototype(own)) yield* earlyUses(context, own, change);
  const ownerIsGone =
    before?.owner && before.owner.kind !== "extension" && before.isMember && !patch.successorOf(before.owner);
  if (ownerIsGone || hasFlag(own.declaration, "abstract") || (!own.isMember && !isDistinctive(own.name) && !after))
    return;
  const callers = graph.usesOf(own.name).filter(({ binding }) => symbolsOf(binding).includes(own));
  const isCalled = callers.length > 0;
  // A private member that is declared and never defined forbids its use.
  if (!after && !isCalled && isPrototype(own) && own.kind === "constructor" && own.declaration.visibility === "private")
    return;
  // A function may lose its prototype because only its own file needs it now.
  const isFree = !isPrototype(own) && !isOutOfLine(own);
  if (!after && isFree && (isCalled || patch.fileAtHead(own.path))) return;
  // With a definition of each name in one file, the prototype was replaced and not renamed.
  if (after && isFree && own.file.named(after.name).some((other) => arePartners(after, other))) return;
  const heir = isPrototype(own)
    ? fileThatGained(context, own.name, (path) => roleOf(path, isSourcePath(path)) !== "docs")
    : undefined;
  const isLinkedElsewhere =
    before !== undefined && roleOf(before.path, true) === "test" && roleOf(own.path, true) !== "test";
  if (isLinkedElsewhere && isPrototype(own)) return;
  // As a test framework's `Main` does: whoever links the prototype's users is to use the macro too.
  const isMacroMade = !after && before !== undefined && !mentions(before.file.lines.text, own.name);
  const isNeeded = !isMacroMade && (isCalled || (after !== undefined && !hasPartner(context, after)));
  const loader = !heir && isPrototype(own) && !change.isProved ? fileThatLoads(context, own) : undefined;
  const ofHeir =
    (heir && `${heir} now names it, and may define it`) ??
    (loader && `${loader} looks it up by name, so a library may define it`);
  const doubt = isOutOfLine(own) ? undefined : (ofHeir ?? (isNeeded ? undefined : "nothing may need it"));
  const message = `the ${isPrototype(own) ? "definition" : "declaration"} of \`${displayName(own)}\` was ${after ? fateOf(change) : "removed"}`;
  // The uses of a prototype still compile, and fail only when the program is linked.
  const sites =
    isPrototype(own) && !doubt ? callers.filter(({ binding }) => symbolsOf(binding).every(isPrototype)) : [];
  for (const { file, span } of [
    { file: own.file, span: own.declaration },
    ...sites.map(({ file, reference }) => ({ file, span: reference })),
  ]) {
    yield {
      path: file.path,
      span,
      message,
      help: after ? `rename this to \`${after.name}\`` : "remove this too",
      cause,
      doubt: unproven(doubt),
      edit: after && file.lines.slice(span) === own.name ? { span, text: after.name } : undefined,
      weight: 0.85,
    };
  }
}

/** One half of a free function stayed in its namespace, and the half that went to another has no partner there. */
export function* leftInOldScope(context: Context, own: CodeSymbol, { after, cause }: SymbolChange): Iterable<Proposal> {
  if (!after || own.isMember || after.isMember || hasPartner(context, after)) return;
  yield {
    path: own.path,
    span: own.declaration,
    message: `the ${isPrototype(own) ? "definition" : "declaration"} of \`${own.qualifiedName}\` is now \`${after.qualifiedName}\``,
    help: "put this in the same namespace",
    cause,
    doubt: unproven(isPrototype(own) ? "nothing may need it" : undefined),
    weight: 0.85,
  };
}

/** The uses of a prototype whose only definition is now private to another file. They fail when the program is linked. */
export function* madeStatic(
  { graph, head }: Context,
  own: CodeSymbol,
  { after, cause }: SymbolChange,
): Iterable<Proposal> {
  for (const { file, reference, binding } of after && isPrototype(own) ? graph.usesOf(own.name) : []) {
    // A unity build includes its source files in one.
    const { unitsWith } = head.modules(file.language);
    const isApart = !unitsWith?.(after?.path ?? "").some(
      (unit) => unit === file.path || unitsWith(file.path).includes(unit),
    );
    if (!isApart || !symbolsOf(binding).includes(own) || !symbolsOf(binding).every(isPrototype)) continue;
    yield {
      path: file.path,
      span: reference,
      message: `the definition of \`${own.name}\` is now \`static\``,
      help: "use something else here, or take `static` off again",
      cause,
      doubt: unproven(isDistinctive(own.name) ? undefined : "a library may define it too"),
      weight: 0.85,
    };
  }
}

/** A program that interposes a library's function gets the real one from `dlsym` or its like. */
function fileThatLoads({ head: { tree } }: Context, { name, isMember }: CodeSymbol): string | undefined {
  if (isMember) return undefined;
  const lookup = new RegExp(`(dl\\w*sym|ProcAddr\\w*)\\([^;]*"${escapeRegExp(name)}"`);
  return tree.search(name).find((path) => lookup.test(tree.text(path) ?? ""));
}
