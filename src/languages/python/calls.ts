/** Reads calls and lambdas, and knows the standard functions whose meaning no stub can give. */

import { type Argument, type Call, type Expression, type Reference, UNKNOWN } from "../../model/facts.js";
import { METACLASS } from "../../model/gaps.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, wordSet } from "../builder.js";
import { annotation } from "./annotations.js";
import { resultUse } from "./expressions.js";
import { originOf } from "./imports.js";
import { declareParameters, readParameters } from "./parameters.js";
import { inFrame, lastNameOf, newFrame, operate, type Reader } from "./reader.js";
import { readFormatted } from "./templates.js";

const ITERATES_FIRST = wordSet("all any enumerate frozenset list set sorted sum tuple");
const BUILDS_A_TYPE = wordSet("Enum Flag IntEnum IntFlag NamedTuple NewType ParamSpec StrEnum TypeVar TypedDict");
const TAKES_A_KEY = wordSet("get pop setdefault");
const MAKES_MOCK = /^((Magic|Async|NonCallable(Magic)?)?Mock|create_autospec)$/;
/** What gives a copy of a record with some fields changed. */
const REPLACES_FIELDS = /^((dataclasses|copy)\.replace|attrs?\.evolve)$/;
/** A project may gather these in a module of its own, named after the standard one. */
const CAST = /(^|\.)_?typing\w*\.cast$/;

export function readCall(reader: Reader, node: SyntaxNode): Expression {
  const { out } = reader;
  const [callee, list] = [node.field("function"), node.field("arguments")];
  const given = (list?.type === "argument_list" ? list.children : list ? [list] : []).filter(
    ({ type }) => type !== "line_continuation",
  );
  const [name, of] = [lastNameOf(callee), reader.visit(callee)];
  const builtin = callee?.type === "identifier" && !isDeclared(reader, name) ? name : "";
  const values = given.map((child, position): Argument => {
    const keyword = child.type === "keyword_argument" ? child.field("name")?.text : undefined;
    const spread =
      child.type === "dictionary_splat" ? "keyword" : child.text.startsWith("*") ? "positional" : undefined;
    const written = keyword ? child.field("value") : child;
    const isType = (name === "cast" && position === 0 && given.length === 2) || (name === "TypeVar" && position > 0);
    const value = isType
      ? annotation(reader, written)
      : written?.type === "lambda"
        ? readLambda(reader, written, { kind: "parameter", of, position })
        : reader.visit(written);
    const isIterated = !keyword && !spread && value.kind !== "unknown" && iterates(builtin, position, given);
    const items = isIterated && external("Iterable", [operate(reader, child, "iterate", value)]);
    return { ...child.span, name: keyword, spread, value: items || value };
  });
  if (callee?.text === "super") return skipsAhead(node, given[0]) ? UNKNOWN : { kind: "super" };
  noteReflection(reader, node, builtin);
  const call: Call = { ...node.span, arguments: values, result: resultUse(node) };
  const reference = out.referenceOf(of) ?? classSubscripted(reader, callee, of);
  if (callee && buildsOwnClass(reader, callee, call)) return { kind: "self" };
  if (reference) reference.call ??= call;
  const [first] = values;
  const origin = originOf(reader, callee);
  if (origin === "functools.partial") applyPartly(reader, call);
  const imported = origin === "importlib.import_module" && given.length === 1 && given[0]?.text.slice(1, -1);
  const specifier = imported && /^\w[\w.]*$/.test(imported) ? given[0]?.child("string_content") : undefined;
  if (specifier) return moduleNamedIn(reader, specifier);
  const template = name === "format" ? callee?.field("object") : undefined;
  if (template) readFormatted(reader, template, values);
  if (builtin === "len" && first) operate(reader, node, "len", first.value);
  if (reference?.receiver && TAKES_A_KEY.has(name) && given[0]?.type === "string" && first)
    operate(reader, node, "key", reference.receiver, first.value);
  if (CAST.test(origin) && first && given.length === 2) return first.value;
  // A mock has any member, and a test gives it those of the class that it stands for.
  if (MAKES_MOCK.test(name)) return out.operate(node, "mock", { kind: "result", of });
  const copied = name === "_replace" ? reference?.receiver : REPLACES_FIELDS.test(origin) ? first?.value : undefined;
  if (copied) return replaced(reader, copied, values, origin.endsWith(".evolve"));
  return BUILDS_A_TYPE.has(name) && name !== "TypeVar" ? UNKNOWN : { kind: "result", of };
}

/** The `Box` of `Box[int](1)`. A table of functions is not named as a class is. */
function classSubscripted({ out }: Reader, callee: SyntaxNode | undefined, of: Expression): Reference | undefined {
  const isSubscript = callee?.type === "subscript" && of.kind === "operation";
  const reference = isSubscript ? out.referenceOf(out.facts.obligations[of.index]?.operands[0] ?? UNKNOWN) : undefined;
  return reference && /^_?[A-Z]\w*[a-z]/.test(reference.name) ? reference : undefined;
}

/** `expected` is what the place of a lambda takes, which gives the types of its parameters. */
export function readLambda(reader: Reader, node: SyntaxNode, expected?: Expression): Expression {
  const parameters = readParameters(reader, node.field("parameters"));
  const isPlain = parameters.every(({ passing, optional }) => !passing && !optional);
  for (const [position, parameter] of parameters.entries())
    if (expected && isPlain) parameter.value = { kind: "parameter", of: expected, position };
  let result = UNKNOWN;
  reader.out.within("block", node, undefined, () =>
    inFrame(reader, newFrame(), reader.flow.fork(), () => {
      declareParameters(reader, parameters);
      result = reader.visit(node.field("body"));
    }),
  );
  return isPlain
    ? { kind: "lambda", parameters: parameters.map(() => UNKNOWN), result }
    : external("function", [UNKNOWN, UNKNOWN]);
}

/** Whether a variable, function or import of this file hides a builtin. */
const isDeclared = ({ flow, ownNames }: Reader, name: string): boolean => ownNames.has(name) || !!flow.get(name);

/** A stub's `Iterable[T]` takes only what extends it, so these are given the items of whatever a loop could take. */
function iterates(builtin: string, position: number, given: readonly SyntaxNode[]): boolean {
  if (builtin === "min" || builtin === "max")
    return position === 0 && (given[1]?.type ?? "keyword_argument") === "keyword_argument";
  if (builtin === "map" || builtin === "filter") return position > 0;
  return builtin === "zip" || (position === 0 && ITERATES_FIRST.has(builtin));
}

function noteReflection({ out, receivers }: Reader, { text }: SyntaxNode, builtin: string): void {
  if (builtin === "globals" || builtin === "exec") out.scopeAt(0).open = `\`${builtin}()\``;
  if (/^(vars|locals)\(\)$/.test(text) && out.scope === 0) out.scopeAt(0).open = `\`${text}\``;
  if (/^setattr\(sys\.modules/.test(text)) out.scopeAt(0).open = "`setattr`";
  const own = receivers.at(-1)?.of;
  if (own && /^(setattr\((self|cls)\b|self\.__dict__\.update|vars\(self\))/.test(text))
    out.scopeAt(own.scope).open = "`setattr`";
}

/** `cls(...)`, `type(self)(...)` and `self.__class__(...)` call the class around them without naming it. */
function buildsOwnClass({ out, receivers, flow }: Reader, callee: SyntaxNode, call: Call): boolean {
  const { text, start, end } = callee;
  const receiver = receivers.findLast(({ name, isClass, held }) =>
    isClass
      ? text === name && (flow.get(name) ?? held) === held
      : text === `type(${name})` || text === `${name}.__class__`,
  );
  const { parent, open } = out.scopeAt(receiver?.of.scope);
  if (!receiver || open === METACLASS) return false;
  if (out.scopeAt(parent).kind !== "members")
    out.refer({ text: receiver.of.name, start, end }, { call, scope: parent });
  return true;
}

/** The string itself is judged with all the others that name modules. */
function moduleNamedIn({ out }: Reader, specifier: SyntaxNode): Expression {
  const module = out.refer(specifier, { usage: "module" });
  const reference = out.referenceOf(module);
  if (reference) reference.expanded = true;
  return module;
}

/** `partial` passes some arguments now, and any others later. */
function applyPartly({ out }: Reader, { arguments: [callee, ...given], start, end }: Call): void {
  const reference = callee && out.referenceOf(callee.value);
  if (!reference || reference.call) return;
  const later: Argument = { start: end - 1, end: end - 1, value: UNKNOWN };
  const rest = (["positional", "keyword"] as const).map((spread) => ({ ...later, spread }));
  reference.call = { start, end, arguments: [...given, ...rest], result: "passed" };
}

/** Each keyword names a field of the record that is copied. To attrs it may be an alias, as `size` is of `_size`. */
function replaced({ out }: Reader, receiver: Expression, values: readonly Argument[], mayBeAlias: boolean): Expression {
  for (const argument of values) {
    const { name, start, value } = argument;
    if (name)
      out.flow(
        argument,
        value,
        out.refer(
          { text: name, start, end: start + name.length },
          { receiver, usage: "key", lenient: mayBeAlias || undefined },
        ),
      );
  }
  return values.every(({ name, spread }, at) => name || spread || at === 0) ? receiver : UNKNOWN;
}

/** `super(Parent, self)` starts its search after a class other than the one around it. */
function skipsAhead(call: SyntaxNode, start: SyntaxNode | undefined): boolean {
  let owner = call.parent;
  while (owner && owner.type !== "class_definition") owner = owner.parent;
  return start?.type === "identifier" && start.text !== "__class__" && start.text !== owner?.field("name")?.text;
}
