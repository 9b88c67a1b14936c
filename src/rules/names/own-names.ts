/**
 * A host, a system header, a build flag or a macro can supply any name, so no name that the patch writes is surely missing
 * where those are in play. These are the signs that one was meant to be the repository's own all the same.
 */

import { remember } from "../../base/collections.js";
import { contains, escapeRegExp, mentions, type Span, wordsOf } from "../../base/text.js";
import { roleOf } from "../../config/roles.js";
import type { Use } from "../../graph/schema.js";
import { isSourcePath } from "../../languages/index.js";
import { isCallable, type Reference } from "../../model/facts.js";
import { DERIVE, HOST_GLOBAL, OUTSIDE_NAMESPACE, SYSTEM_NAME } from "../../model/gaps.js";
import { type Binding, type Missing, symbolsOf, typeBehind } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { checkerOf } from "../../semantics/types/decide.js";
import type { Context } from "../rule.js";

/** What follows neither the type of a declaration or a cast, nor an attribute. */
const AFTER_OPERAND = /^\s*([-+=!|.;,[?]|[<>]\s|\)(?!\s*[\w(]))/;

const familiesByFile = new WeakMap<SourceFile, Map<string, boolean>>();

export async function looksLikeOwnName(context: Context, use: Use, { open, receiver }: Missing): Promise<boolean> {
  const { name } = use.reference;
  // A derive adds no variant.
  if (use.reference.receiver)
    return (
      typeBehind(receiver)?.kind === "enum" && /^[A-Z][A-Z\d]*[a-z]/.test(name) && open.every((gap) => gap === DERIVE)
    );
  // A module imports nearly all that it uses, but for what a bundler puts in.
  if (open.every((gap) => gap === HOST_GLOBAL))
    return !name.startsWith("__") && !isTypeQualifier(context, use) && !(await isOfPlatform(context, use));
  if (!open.every((gap) => gap === SYSTEM_NAME || gap === OUTSIDE_NAMESPACE)) return false;
  // A build writes the header that defines such a mark.
  if (/_(EXPORT|API)$/.test(name)) return false;
  if (isConstantName(name)) return isOfOwnFamily(context, use) && !isNamedByBuild(context, name);
  if (use.reference.call) return isOfOwnFamily(context, use);
  return isPlainVariable(context, use) && !isOfForeignFamily(context, use);
}

const isNamedByBuild = ({ head: { tree } }: Context, name: string): boolean =>
  tree
    .search(name)
    .some((path) => roleOf(path, isSourcePath(path)) === "config" && mentions(tree.text(path) ?? "", name));

/** A dependency may declare its types in a global namespace, as in `React.ReactNode`. */
const isTypeQualifier = ({ graph }: Context, { file, reference: { name, end } }: Use): boolean =>
  /^\.[A-Z][a-z]/.test(file.lines.text.slice(end, end + 3)) && !graph.declares(name, file.language);

/** The checker's libraries list every class of the web platform, where our own list has only the common ones. */
async function isOfPlatform({ head }: Context, { file, reference }: Use): Promise<boolean> {
  const checker = /^[A-Z].*[a-z]/.test(reference.name) ? await checkerOf(head, file.language) : undefined;
  return checker?.accepts([{ ...reference, path: file.path }], [])[0] === true;
}

/** A system has few variables. Its functions may be handed by name to others of its own, and a macro takes any word. */
function isPlainVariable({ head }: Context, { file, reference }: Use): boolean {
  const { name, space, start, end } = reference;
  const around = file.enclosing(start);
  const body = around && isCallable(around.declaration) ? around.declaration.body : undefined;
  if (space === "type" || space === "tag" || !/^[a-z]/.test(name) || name.endsWith("_t") || body === undefined)
    return false;
  // The address of a label, a name that is said to be global, and that of an operator.
  if (/&&|::/.test(file.lines.text.slice(start - 2, start)) || name === "operator") return false;
  const isStatement = file.lines.line(file.lines.lineAt(start)).trim() === `${name};`;
  const isOperand = !isStatement && AFTER_OPERAND.test(file.lines.text.slice(end, end + 20));
  const mayBeMacro = (binding: Binding) =>
    binding.kind === "missing" || symbolsOf(binding).some(({ kind }) => kind === "macro");
  const isHandedOut = file
    .referencesNear(start)
    .some(
      (callee) =>
        callee.call?.arguments.some((argument) => argument.start === start && argument.end === end) &&
        mayBeMacro(head.resolve(file, callee)),
    );
  return (
    isOperand && !isHandedOut && contains(file.scope(body), start) && actsAsLocal(file, reference, file.scope(body))
  );
}

/** A system's variable is mostly read once, and no local has its name. A declaration that we misread leaves none missing. */
function actsAsLocal(file: SourceFile, { name }: Reference, body: Span): boolean {
  const uses = file.referencesTo(name).filter(({ start, receiver }) => !receiver && contains(body, start));
  const declaration = new RegExp(
    `(?<!\\b(return|else|case|delete|throw))(\\w>*\\s+[*&]*|\\w>*[*&]+\\s+)${escapeRegExp(name)}\\s*[=(;:{[]`,
  );
  const isLocalElsewhere = file.named(name).some(({ isLocal }) => isLocal);
  return (
    ((uses.length > 1 && wordsOf(name).length < 4) || uses[0]?.usage === "write" || isLocalElsewhere) &&
    !declaration.test(file.lines.slice(body))
  );
}

const isConstantName = (name: string): boolean => /^[A-Z][A-Z\d_]*$/.test(name);

/** A name's first word, and whether it opens in lower case, has any, and joins its words with underscores. */
const familyOf = (name: string): string =>
  [wordsOf(name)[0], /^_*[a-z]/.test(name), /[a-z]/.test(name), /[^_]_/.test(name)].join();

function isOfOwnFamily({ base, graph }: Context, { file, reference: { name } }: Use): boolean {
  const old = graph.twinsOf(file)?.before;
  if (!old || wordsOf(name).length < 2 || file.named(name).length > 0) return false;
  const families = remember(familiesByFile, old, () => new Map<string, boolean>());
  return remember(families, familyOf(name), () => wasOwnFamily(base, old, familyOf(name)));
}

/** Whether the file already used names with the same prefix that nothing declares, as it does those of a library. */
function isOfForeignFamily({ base, graph }: Context, { file, reference: { name } }: Use): boolean {
  const old = graph.twinsOf(file)?.before;
  const prefix = /^[a-z\d]+_/.exec(name)?.[0];
  if (!old || !prefix) return false;
  const isKin = (each: Reference) => !each.receiver && !each.lenient && each.name.startsWith(prefix);
  return old.written.some((each) => isKin(each) && base.resolve(old, each).kind === "missing");
}

/** Whether a file had functions or constants of a family, and they were all the repository's. */
function wasOwnFamily(base: Resolver, file: SourceFile, family: string): boolean {
  const used = file.written.filter(
    ({ name, call, receiver }) => !receiver && (call || isConstantName(name)) && familyOf(name) === family,
  );
  const isDeclaredKin = ({ name, declaration }: CodeSymbol) =>
    (isCallable(declaration) || isConstantName(name)) && familyOf(name) === family;
  const isOurs = (each: Reference) => !each.lenient && base.resolve(file, each).kind === "declared";
  return (used.length > 0 || file.declaredIn(0).some(isDeclaredKin)) && used.every(isOurs);
}
