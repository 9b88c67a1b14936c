/** A body that went into a header or out of one, while its other half stayed as it was. */

import type { SymbolChange } from "../../changes/patch.js";
import { displayName } from "../../changes/symbols.js";
import { roleOf } from "../../config/roles.js";
import { type Flag, hasFlag, isCallable } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";
import { arePartners, haveSameHome, isPrototype } from "./partners.js";

const UNSURE: readonly Flag[] = ["prototype", "forward", "conditional", "abstract", "wrapped", "synthetic"];

/** A template may be specialised, and one in an unnamed namespace is its file's own. */
function isPlainDefinition({ kind, declaration, members, owner, isLocal }: CodeSymbol): boolean {
  const isTemplate = declaration.specialises !== undefined || declaration.form?.undeduced !== undefined;
  const isGeneric = [...members, ...(owner?.members ?? [])].some((each) => each.kind === "type-parameter");
  const hasBody = isCallable(declaration) || kind === "class" || kind === "enum";
  return (
    hasBody &&
    !isLocal &&
    !isTemplate &&
    !isGeneric &&
    owner?.name !== "" &&
    !UNSURE.some((flag) => hasFlag(declaration, flag))
  );
}

function areOneThing(own: CodeSymbol, model: CodeSymbol): boolean {
  if (own.kind !== model.kind || !haveSameHome(own, model)) return false;
  if (!isCallable(own.declaration)) return hasFlag(own.declaration, "tag") === hasFlag(model.declaration, "tag");
  const [mine, theirs] = [own, model].map(
    ({ declaration }) => declaration.form?.qualifiers?.includes("const") === true,
  );
  const typesOf = ({ declaration }: CodeSymbol) => declaration.parameters?.map(({ typeText }) => typeText).join();
  return !own.file.language.traits.overloads || (mine === theirs && typesOf(own) === typesOf(model));
}

export function* secondDefinitions(context: Context, { before, after, cause }: SymbolChange): Iterable<Proposal> {
  const { head, graph, patch } = context;
  if (!after?.file.language.traits.separateDefinitions || !isPlainDefinition(after)) return;
  // A member of a new class is reported with its class.
  if (before ? !isPrototype(before) : after.isMember) return;
  const holders = head.tree.search(after.name).filter((path) => path !== after.path);
  const includers = holders.filter((path) => head.modules(after.file.language).inclusions?.(path).has(after.path));
  const near = after.isMember ? head.tree.searchIn(includers, after.owner?.name ?? "") : includers;
  for (const other of graph.declarationsIn(near, after.name)) {
    if (!patch.predecessorOf(other) || !isPlainDefinition(other) || !areOneThing(other, after)) continue;
    yield {
      path: other.path,
      span: other.declaration,
      message: `\`${displayName(other)}\` is now also defined in ${after.path}, which this file includes`,
      help: "remove one of the two",
      cause,
      weight: 0.9,
    };
  }
}

export function* lostBodies({ head, graph }: Context, { before, after, cause }: SymbolChange): Iterable<Proposal> {
  if (!before || !after?.file.language.traits.separateDefinitions || !isPrototype(after)) return;
  if (!isCallable(before.declaration) || !isPlainDefinition(before) || before.path !== after.path) return;
  const near = head.tree.search(after.isMember ? (after.owner?.name ?? "") : after.name);
  const mayDefine = (other: CodeSymbol) => arePartners(after, other) || other.kind === "macro";
  const files = head.filesMentioning(head.tree.searchIn(near, after.name), after.name);
  if (
    files.some((file) => file.hasDamageNaming(after.name, 0)) ||
    graph.declarationsIn(near, after.name).some(mayDefine)
  )
    return;
  yield {
    path: after.path,
    span: after.declaration,
    message: `\`${displayName(after)}\` lost its body, and no file defines it`,
    help: "define it in a source file",
    cause,
    doubt: unproven("a library or another language may define it"),
    weight: 0.8,
  };
}

/** A static field that its class now gives a value, and that a source file still gives one. */
export function* secondValues(
  { head, graph, patch }: Context,
  { before, after, cause }: SymbolChange,
): Iterable<Proposal> {
  if (
    after?.kind !== "field" ||
    !before ||
    !isPrototype(before) ||
    isPrototype(after) ||
    !hasFlag(after.declaration, "static")
  )
    return;
  for (const other of graph.declarationsIn(head.tree.search(`${after.owner?.name}::${after.name}`), after.name)) {
    if (!hasFlag(other.declaration, "out-of-line") || !patch.predecessorOf(other) || !haveSameHome(other, after))
      continue;
    // Before C++17 a constant still needs a definition, without its value.
    if (other.text.includes("="))
      yield {
        path: other.path,
        span: other.declaration,
        message: `\`${displayName(other)}\` is now also given its value in ${after.path}`,
        help: "remove this one",
        cause,
        weight: 0.9,
      };
  }
}

/** A header gained a body that is not inline, so that each unit which includes it defines the function again. */
export function* bodiesInHeaders({ head, patch }: Context, { before, after, cause }: SymbolChange): Iterable<Proposal> {
  const isUnique = (symbol: CodeSymbol) => hasFlag(symbol.declaration, "unique-body") && isPlainDefinition(symbol);
  if (!after || !isUnique(after) || (before && isUnique(before) && before.path === patch.basePathOf(after.path)))
    return;
  const units = head.modules(after.file.language).unitsWith?.(after.path) ?? [];
  // A header that always had such bodies is included once in each program.
  const isOld = (symbol: CodeSymbol) => {
    const old = patch.predecessorOf(symbol);
    return old !== undefined && old.path === patch.basePathOf(after.path) && isUnique(old);
  };
  const linked = units.filter((unit) => !head.tree.searchIn([unit], "main").length && roleOf(unit, true) === "code");
  // A new file that is included whole may be a library in one header, or a source file that a test looks into.
  const isNewWhole = !before && patch.basePathOf(after.path) === undefined;
  if (units.length < 2 || linked.length === 0 || isNewWhole || after.file.symbols.some(isOld)) return;
  yield {
    path: after.path,
    span: after.declaration,
    message: `\`${displayName(after)}\` is not inline, and is now defined in each of the ${units.length} files that include this one`,
    help: "make it `inline`, or move its body to a source file",
    cause,
    doubt: unproven("no program may link two of them"),
    weight: 0.8,
  };
}
