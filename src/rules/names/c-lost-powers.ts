/** Names in C and C++ that still resolve, and can no longer do what a use asks of them. */

import { mentions } from "../../base/text.js";
import type { Use } from "../../graph/schema.js";
import { hasFlag, isData } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { isOrIncludes } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { causeOfLoss, unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

/** Only a macro's text joins the string beside it, as in `PREFIX "/bin"`. */
export function joinedConstant(context: Context, use: Use): Proposal | undefined {
  const { file, reference, binding, before } = use;
  const [[old], [fresh]] = [symbolsOf(before?.binding), symbolsOf(binding)];
  if (!before || old?.kind !== "macro" || !fresh || !isData(fresh.declaration)) return undefined;
  const { text } = file.lines;
  const isBeside = (from: number, to: number) => from <= to && /^\s*"\s*$/.test(text.slice(from, to));
  if (!file.facts.strings.some(({ start, end }) => isBeside(reference.end, start) || isBeside(end, reference.start)))
    return undefined;
  return {
    path: file.path,
    span: reference,
    message: `\`${reference.name}\` is no longer a macro, and so does not join the string beside it`,
    help: "join the two as the program runs, or keep the macro",
    cause: causeOfLoss(context, use, before),
    weight: 0.9,
  };
}

const seesBodyOf = (resolver: Resolver, file: SourceFile, { path, declaration }: CodeSymbol): boolean =>
  !hasFlag(declaration, "forward") && isOrIncludes(resolver, file, path);

/** The type of which a variable or field holds a value, and not the address of one. */
function heldType(head: Resolver, holder: CodeSymbol): CodeSymbol | undefined {
  const { kind, declaration, file } = holder;
  const { typeText = "" } = declaration;
  const isHolder = (kind === "variable" || kind === "field") && !hasFlag(declaration, "prototype");
  const type = isHolder && !typeText.endsWith("&") ? head.types.declared(holder) : undefined;
  // In C++, `auto` or an alias may hide a reference.
  return type?.kind === "named" && (file.facts.dialect === "c" || mentions(typeText, type.symbol.name))
    ? type.symbol
    : undefined;
}

/** A variable or field needs the size of its type, which a header that only declares the type ahead no longer gives. */
export function* valuesOfOpaqueTypes({ base, head, patch, graph }: Context): Iterable<Proposal> {
  for (const { before, after, cause } of patch.symbols) {
    if (before?.kind !== "class" || !after?.file.language.traits.preprocessor) continue;
    if (before.path === after.path && !hasFlag(after.declaration, "forward")) continue;
    const { unitsWith } = head.modules(after.file.language);
    const isUnit = (path: string) => unitsWith?.(path).includes(path) === true;
    for (const file of graph.files.filter((each) => isUnit(each.path) && seesBodyOf(base, each, before))) {
      for (const holder of file.symbols) {
        const type = heldType(head, holder);
        if (type?.qualifiedName !== after.qualifiedName || seesBodyOf(head, file, type)) continue;
        yield {
          path: holder.path,
          span: holder.declaration,
          message: `\`${holder.name}\` needs the size of \`${type.name}\`, whose definition this file no longer includes`,
          help: "hold a pointer to it, or include its definition",
          cause,
          doubt: unreachable(isUnit(type.path) ? undefined : "a build may include it in a way that we cannot see"),
          weight: 0.85,
        };
      }
    }
  }
}
