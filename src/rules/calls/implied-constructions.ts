/** A C++ constructor builds each base and field that it does not list with no arguments, which a type may no longer allow. */

import { unique } from "../../base/collections.js";
import { mentions } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { hasFlag } from "../../model/facts.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { fitsSignature, matchArguments } from "../../semantics/types/arguments.js";
import { nominal } from "../../semantics/types/generics.js";
import { constructorsOf } from "../../semantics/types/signatures.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

export function* impliedConstructions(context: Context): Iterable<Proposal> {
  const { base, head, patch, graph } = context;
  const changes = new Map<CodeSymbol, SymbolChange>();
  for (const change of patch.symbols) {
    const { kind, owner, file } = change.after ?? change.before ?? {};
    if (change.kind === "edited" || kind !== "constructor" || !owner || !file?.language.traits.copyConstructors)
      continue;
    const [old, type] = change.after ? [patch.predecessorOf(owner), owner] : [owner, patch.successorOf(owner)];
    if (old && type?.kind === "class" && needsNothing(base, old) && !needsNothing(head, type))
      changes.set(type, change);
  }
  for (const [type, { cause }] of changes)
    for (const holder of graph.files.flatMap((file) => (file.referencesTo(type.name).length > 0 ? file.symbols : [])))
      for (const part of holder.kind === "class" && patch.predecessorOf(holder) ? partsOf(head, holder, type) : [])
        for (const { path, declaration } of definitionsOf(context, holder).filter((each) => omits(each, holder, part)))
          yield {
            path,
            span: declaration,
            message: `this constructor does not initialise \`${part}\`, and \`${type.name}\` now needs arguments`,
            help: `list \`${part}\` after the colon`,
            cause,
            doubt: unreachable(
              head.types.in(holder.file).isOpen(nominal(type)) ? "a macro may declare a constructor" : undefined,
            ),
            weight: 0.9,
          };
}

function needsNothing(resolver: Resolver, type: CodeSymbol): boolean {
  const all = constructorsOf(resolver, type);
  const takesNothing = ({ parameters, symbol }: (typeof all)[number]) =>
    hasFlag(symbol.declaration, "wrapped") || fitsSignature(matchArguments({ arguments: [] }, parameters));
  return all.length === 0 || all.some(takesNothing) || /\busing\s+[\w:<>]*(\w+)::\1\s*;/.test(type.text);
}

/** The names under which a class holds a type by value: as a base, or as a field that has no initialiser of its own. */
function partsOf({ hierarchy, types }: Resolver, holder: CodeSymbol, type: CodeSymbol): string[] {
  const isIt = (each: ReturnType<typeof types.declared>) => each.kind === "named" && each.symbol === type;
  const isBare = ({ kind, file, declaration }: CodeSymbol) =>
    kind === "field" &&
    !hasFlag(declaration, "static") &&
    declaration.typeText?.endsWith(type.name) &&
    /^\s*;/.test(file.lines.slice({ start: declaration.end, end: declaration.extent.end }));
  const fields = hasFlag(holder.declaration, "overlaid") ? [] : holder.members.filter(isBare);
  return [
    ...(hierarchy.supertypes(nominal(holder)).some(isIt) ? [type.name] : []),
    ...fields.filter((field) => isIt(types.declared(field))).map(({ name }) => name),
  ];
}

function definitionsOf({ head, graph }: Context, { path, name, file, members }: CodeSymbol): CodeSymbol[] {
  const others = head.modules(file.language).extensionFiles?.(path, name, name) ?? [];
  const sees = (other: string) => other === path || head.modules(file.language).includes?.(other, path);
  const outOfLine = graph
    .declarationsIn(others.filter(sees), name)
    .filter((each) => hasFlag(each.declaration, "out-of-line"));
  return unique([...members, ...outOfLine]).filter(({ kind, text }) => kind === "constructor" && text.endsWith("}"));
}

/** An item that is no field may be an alias of the base, a macro, or the class itself, which hands the work on. */
function omits({ file, declaration, text }: CodeSymbol, holder: CodeSymbol, part: string): boolean {
  const rest = file.lines.slice({
    start: declaration.parameters?.at(-1)?.end ?? declaration.end,
    end: declaration.extent.end,
  });
  const list = /^[^{]*?\)[^:{]*:(?!:)([\s\S]*?[)}])\s*\{/.exec(rest)?.[1] ?? "";
  const items = [...list.matchAll(/(?:^|[)}]\s*,)\s*([\w:]+)/g)].map(([, name]) => name);
  const isField = (name?: string) => holder.members.some((each) => each.kind === "field" && each.name === name);
  return !text.includes("#") && !mentions(list, part) && items.every(isField);
}
