/** What `unittest.mock` and pytest's `monkeypatch` put in the place of a function, and what tests assert of its calls. */

import { contains } from "../../base/text.js";
import { type Argument, type Call, hasFlag, type Parameter, type Reference, receiverOf } from "../../model/facts.js";
import { type Binding, symbolsOf } from "../../semantics/names/binding.js";
import { resolveDotted } from "../../semantics/names/dotted-names.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { signaturesOf } from "../../semantics/types/signatures.js";

export const PATCHING_WORDS = ["patch", "setattr"];
const RUNS_INSTEAD = /^(new|value|side_effect)$/;
const ASSERTIONS = ["called", "called_once", "awaited", "awaited_once"]
  .map((event) => `assert_${event}_with`)
  .concat("assert_any_call", "assert_any_await");

export interface Patching {
  /** A function that runs in its place, with the parameters that are left once it is bound. */
  standIn?: { argument: Argument; parameters: readonly Parameter[] };
  /** Each gives the arguments of a call that the test expects. */
  assertions: Call[];
}

const stringIn = ({ lines }: SourceFile, argument: Argument | undefined): string | undefined =>
  argument && /^["']([\w.]+)["']$/.exec(lines.slice(argument))?.[1];

export function patchingsOf(resolver: Resolver, file: SourceFile, target: CodeSymbol): Patching[] {
  return patchersIn(file).flatMap(({ call, scope }) => {
    const [first, second, ...others] = call?.arguments ?? [];
    const [path, member] = [stringIn(file, first), stringIn(file, second)];
    if (!call || (path ?? member)?.split(".").at(-1) !== target.name) return [];
    const holder = resolver.types.of(file, scope, first?.value);
    const query = { name: target.name, from: file };
    const patched: Binding | undefined = path
      ? resolveDotted(resolver, path.split("."), file)
      : holder.kind === "name"
        ? resolver.members.lookUp(holder.binding, query)
        : resolver.members.ofValue(holder, query);
    if (!symbolsOf(patched).includes(target)) return [];
    const options = path && second ? [second, ...others] : others;
    const argument = options.find(({ name }) => !name || RUNS_INSTEAD.test(name));
    const isAutospec = options.some(({ name }) => name === "autospec");
    const isOnClass = hasFlag(target.declaration, "takes-self") && (path !== undefined || holder.kind === "name");
    const getsSelf = isOnClass && (argument?.name !== "side_effect" || isAutospec);
    const parameters = argument && parametersOf(resolver, file, scope, argument)?.slice(Number(getsSelf));
    return {
      standIn: parameters && { argument, parameters },
      // A mock that knows the signature takes an argument by name or by position alike.
      assertions: isAutospec ? [] : assertionsOn(resolver, file, mockMadeBy(file, call)),
    };
  });
}

const patchersIn = (file: SourceFile): Reference[] => [
  ...file.referencesTo("patch"),
  ...file.referencesTo("object").filter((each) => receiverOf(file.facts, each)?.name === "patch"),
  ...file.referencesTo("setattr").filter(({ receiver }) => receiver),
];

function parametersOf(resolver: Resolver, file: SourceFile, scope: number, argument: Argument) {
  if (argument.value.kind === "lambda") {
    const body = file.facts.scopes.findIndex(({ start, end }) => start >= argument.start && end === argument.end);
    return file.declaredIn(body).map(({ declaration: { name, start, end } }): Parameter => ({ name, start, end }));
  }
  const value = resolver.types.of(file, scope, argument.value);
  const [only, ...others] = value.kind === "name" ? signaturesOf(resolver, value.binding) : [];
  const isPlain = only?.symbol.kind === "function" && !hasFlag(only.symbol.declaration, "wrapped");
  return isPlain && others.length === 0 ? only.parameters : undefined;
}

/** The variable that takes the mock, or the parameter: decorators hand theirs over from the innermost out. */
function mockMadeBy(file: SourceFile, call: Call): CodeSymbol | undefined {
  const holder = file.symbols.findLast(({ declaration }) => contains(declaration.extent, call.start));
  if (holder?.kind === "variable") return holder;
  if (!holder || call.start > holder.declaration.start) return undefined;
  const handsOne = ({ name, call: other }: Reference) =>
    other?.arguments.filter((each) => !each.name || each.name === "new").length === (name === "patch" ? 1 : 2);
  const inner = patchersIn(file).filter(({ start }) => start > call.end && start < holder.declaration.start);
  const parameter = holder.declaration.parameters?.[inner.filter(handsOne).length];
  return holder.members.find(({ name }) => name === parameter?.name);
}

function assertionsOn(resolver: Resolver, file: SourceFile, mock: CodeSymbol | undefined): Call[] {
  if (!mock || file.named(mock.name, mock.declaration.scope).length > 1) return [];
  return ASSERTIONS.flatMap((name) => file.referencesTo(name)).flatMap(({ receiver, call }) => {
    const subject = receiver?.kind === "reference" ? file.facts.references[receiver.index] : undefined;
    return subject && call && symbolsOf(resolver.resolve(file, subject)).includes(mock) ? call : [];
  });
}
