/** Judges, in one tree, whether a use has the form that its declaration asks for. */

import type { Holder, Usage } from "../../languages/typing.js";
import { type Expression, isType } from "../../model/facts.js";
import { allOf, anyOf, type Fit, no, YES } from "../../model/types.js";
import { type Binding, isTypeName, type Resolved, symbolsOf } from "../names/binding.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol } from "../source-file.js";
import { exceptionsFit } from "./exceptions.js";

/** What a use is held against. Of the form in a stub, only a receiver that can be changed is sure. */
export const askersOf = (binding: Binding): readonly CodeSymbol[] =>
  binding.kind === "external"
    ? symbolsOf(binding.stub).filter(({ declaration }) => declaration.form?.receiver === "mutable")
    : symbolsOf(binding);

export function formFit(resolver: Resolver, use: Resolved): Fit {
  const usage = usageOf(resolver, use);
  const fits = askersOf(use.binding).map((symbol) =>
    allOf([
      use.file.language.typing.admits?.(symbol, usage) ?? YES,
      exceptionsFit(resolver, symbol, use),
      sealFits(resolver, symbol, usage),
    ]),
  );
  return anyOf(fits, fits[0]);
}

function sealFits(resolver: Resolver, { file, declaration }: CodeSymbol, { heir }: Usage): Fit {
  const { permits, scope } = declaration;
  if (!permits || !heir) return YES;
  const mayBeHeir = (each: Expression) => (symbolsOf(resolver.denote(file, scope, each))[0] ?? heir) === heir;
  const isPermitted = permits.length > 0 ? permits.some(mayBeHeir) : file.symbols.some((each) => each === heir);
  return isPermitted ? YES : no(`is \`sealed\`, and does not permit \`${heir.name}\``);
}

function usageOf(resolver: Resolver, use: Resolved): Usage {
  const { file, reference, binding } = use;
  const { hierarchy } = resolver;
  const within = file.scopesFrom(reference.scope).flatMap((scope) => file.ownerOf(scope) ?? []);
  const [member] = symbolsOf(binding);
  const holder = member && hierarchy.typeOf(member);
  const mayInherit = (type: CodeSymbol | undefined) =>
    !type || !holder || hierarchy.isSubtype(type, holder) || !hierarchy.ancestry(type).isComplete;
  const isThis = (type: Expression) =>
    type.kind === "instance" && type.of.kind === "reference" && file.facts.references[type.of.index] === reference;
  const extendsIt = ({ declaration, kind }: CodeSymbol) =>
    kind !== "type-parameter" && declaration.supertypes?.some(isThis);
  const isOnType = binding.kind === "declared" && reference.receiver !== undefined && isTypeName(binding.receiver);
  const mayChangeIt = reference.call !== undefined || reference.usage === "write";
  return {
    reference,
    within,
    isOnType,
    heir: member && isType(member.declaration) ? file.symbols.find(extendsIt) : undefined,
    isInHeir: within.some(
      (each) => (each.isMember && mayInherit(hierarchy.typeOf(each))) || (isType(each.declaration) && mayInherit(each)),
    ),
    holders: mayChangeIt && !isOnType ? holdersOf(resolver, use, reference.receiver) : [],
  };
}

function holdersOf(resolver: Resolver, use: Resolved, value: Expression | undefined): Holder[] {
  if (!value) return [];
  const { file, reference } = use;
  const written = value.kind === "reference" ? file.facts.references[value.index] : undefined;
  const [name] = written ? symbolsOf(resolver.resolve(file, written)) : [];
  const [source] = value.kind === "operation" ? holdersOf(resolver, use, value.of) : [];
  const isField = written?.space === "data" || name?.kind === "field";
  return [
    { type: resolver.types.of(file, reference.scope, value), name, source },
    ...(isField ? holdersOf(resolver, use, written?.receiver) : []),
  ];
}
