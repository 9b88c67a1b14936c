/** What `unittest.mock` and pytest's `monkeypatch` put in the place of a function, and what tests assert of its calls. */

import { unique } from "../../base/collections.js";
import { contains, escapeRegExp } from "../../base/text.js";
import { type Argument, type Call, hasFlag, type Parameter, type Reference, receiverOf } from "../../model/facts.js";
import { symbolsOf, type Type, UNDECIDED } from "../../semantics/names/binding.js";
import { resolveDotted } from "../../semantics/names/dotted-names.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { signaturesOf } from "../../semantics/types/signatures.js";
import type { Context } from "../rule.js";
import type { StandIn } from "./stand-ins.js";

const RUNS_INSTEAD = /^(new|value|side_effect)$/;
const ASSERTIONS = ["called", "called_once", "awaited", "awaited_once"]
  .map((event) => `assert_${event}_with`)
  .concat("assert_any_call", "assert_any_await");

/** One call that replaces a name for the length of a test. */
export interface Patching {
  file: SourceFile;
  scope: number;
  call: Call;
  /** The module, class or object on which the name is replaced. */
  holder: Type;
  targets: readonly CodeSymbol[];
  /** The arguments after those that say what is replaced. */
  options: readonly Argument[];
}

const stringIn = ({ lines }: SourceFile, argument: Argument | undefined): string | undefined =>
  argument && /^["']([\w.]+)["']$/.exec(lines.slice(argument))?.[1];

export function patchingsOf({ head, budget }: Context, name: string, home: SourceFile): Patching[] {
  const holders = sourcesMentioning(head, home.language, name);
  const paths = unique(["patch", "setattr"].flatMap((word) => head.tree.searchIn(holders, word)));
  const isQuoted = new RegExp(`["'.]${escapeRegExp(name)}["']`);
  return budget
    .filesHolding(
      name,
      paths.filter((path) => isQuoted.test(head.tree.text(path) ?? "")),
      home.path,
    )
    .flatMap((path) => head.file(path) ?? [])
    .flatMap((file) => patchersIn(file).flatMap((patcher) => readPatching(head, file, patcher, name) ?? []));
}

function readPatching(
  resolver: Resolver,
  file: SourceFile,
  { call, scope }: Reference,
  name: string,
): Patching | undefined {
  const [first, second] = call?.arguments ?? [];
  const parts = stringIn(file, first)?.split(".");
  if (!call || (parts?.at(-1) ?? stringIn(file, second)) !== name) return undefined;
  const holder: Type = parts
    ? { kind: "name", binding: resolveDotted(resolver, parts.slice(0, -1), file) ?? UNDECIDED }
    : resolver.types.of(file, scope, first?.value);
  const targets = symbolsOf(resolver.members.ofValue(holder, { name, from: file }));
  return { file, scope, call, holder, targets, options: call.arguments.slice(parts ? 1 : 2) };
}

/** A mock that knows the signature is given `self`, and takes an argument by name or by position alike. */
const knowsSignature = ({ options }: Patching): boolean => options.some(({ name }) => name === "autospec");

/** The function that runs in the place of the target, with the parameters that are left once it is bound. */
export function standInOf(resolver: Resolver, patching: Patching): StandIn | undefined {
  const { file, scope, holder, targets, options } = patching;
  const argument = options.find(({ name }) => !name || RUNS_INSTEAD.test(name));
  const written = argument && functionIn(resolver, file, scope, argument);
  if (!written) return undefined;
  const isOnClass = holder.kind === "name" && targets.some(({ declaration }) => hasFlag(declaration, "takes-self"));
  const isBehindMock = argument.name === "side_effect";
  const getsSelf = isOnClass && (!isBehindMock || knowsSignature(patching));
  // A mock is asynchronous if its target is.
  const isAsync = isBehindMock ? undefined : written.isAsync;
  return { path: file.path, span: argument, parameters: written.parameters.slice(Number(getsSelf)), isAsync };
}

const patchersIn = (file: SourceFile): Reference[] => [
  ...file.referencesTo("patch"),
  ...file.referencesTo("object").filter((each) => receiverOf(file.facts, each)?.name === "patch"),
  ...file.referencesTo("setattr").filter(({ receiver }) => receiver),
];

function functionIn(resolver: Resolver, file: SourceFile, scope: number, argument: Argument) {
  if (argument.value.kind === "lambda") {
    const body = file.facts.scopes.findIndex(({ start, end }) => start >= argument.start && end === argument.end);
    const parameters = file
      .declaredIn(body)
      .map(({ declaration: { name, start, end } }): Parameter => ({ name, start, end }));
    // What it calls may give something to await.
    return { parameters, isAsync: argument.value.result?.kind === "external" ? false : undefined };
  }
  const value = resolver.types.of(file, scope, argument.value);
  const [only, ...others] = value.kind === "name" ? signaturesOf(resolver, value.binding) : [];
  const isPlain = only?.symbol.kind === "function" && !hasFlag(only.symbol.declaration, "wrapped");
  return isPlain && others.length === 0
    ? { parameters: only.parameters, isAsync: hasFlag(only.symbol.declaration, "async") }
    : undefined;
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

/** Each gives the arguments of a call that the test expects. */
export function assertionsOn(resolver: Resolver, patching: Patching): Call[] {
  const { file } = patching;
  const mock = knowsSignature(patching) ? undefined : mockMadeBy(file, patching.call);
  if (!mock || file.named(mock.name, mock.declaration.scope).length > 1) return [];
  return ASSERTIONS.flatMap((name) => file.referencesTo(name)).flatMap(({ receiver, call }) => {
    const subject = receiver?.kind === "reference" ? file.facts.references[receiver.index] : undefined;
    return subject && call && symbolsOf(resolver.resolve(file, subject)).includes(mock) ? call : [];
  });
}
