/** Python's types. Annotations are not enforced, so only an operation that would raise is a sure fault. */

import { hasFlag, isCallable } from "../../model/facts.js";
import {
  allOf,
  argumentOf,
  argumentsOf,
  builtin,
  type Fit,
  isBuiltin,
  no,
  type Type,
  type TypeSymbol,
  UNKNOWN_TYPE,
  YES,
} from "../../model/types.js";
import { writeFits } from "../forms.js";
import type { TypeQueries, Typing, Usage } from "../typing.js";
import { binary, isBinary } from "./arithmetic.js";
import { converts } from "./conversions.js";
import { DERIVATIONS } from "./narrowing.js";
import { PROTOCOLS } from "./protocols.js";
import { PYTHON_STUBS } from "./stubs.js";
import { lacks, onEach, partsOf, refusal, unionOf, widened } from "./values.js";

/** The types of literals and of type guards, and the class of each. No name in the source means one. */
const CLASSES = new Map([
  ["str constant", "str"],
  ["int constant", "int"],
  ["bool constant", "bool"],
  ["guard", "bool"],
  ["record", "dict"],
]);

function operate(operator: string, operands: readonly Type[], types: TypeQueries): Type {
  const [first = UNKNOWN_TYPE, ...others] = operands;
  const derive = DERIVATIONS.get(operator);
  if (derive) return derive(first, others, types);
  const protocol = PROTOCOLS.get(operator);
  if (protocol) {
    const outcome = onEach(first, types, (part) => protocol(part, others, types));
    return operator === "unpack" ? byPlace(outcome, types) : outcome;
  }
  const [second = UNKNOWN_TYPE] = others;
  if (!isBinary(operator)) return UNKNOWN_TYPE;
  if (operator === "|" && operands.some((each) => each.kind === "name" || isBuiltin(each, "null")))
    return eitherClass(operands, types);
  if (operator === "%" && second.kind === "unknown")
    return onEach(first, types, (left) => binary(operator, left, second, types));
  return onEach(first, types, (left) => onEach(second, types, (right) => binary(operator, left, right, types)));
}

/** Each target of an unpacking takes what any of the alternatives has at its place. */
function byPlace(unpacked: Type, types: TypeQueries): Type {
  if (unpacked.kind === "invalid" && unpacked.otherwise)
    return { ...unpacked, otherwise: byPlace(unpacked.otherwise, types) };
  if (!isBuiltin(unpacked, "union")) return unpacked;
  const options = partsOf(unpacked);
  const itemAt = (at: number) =>
    unionOf(
      options.map((each) => argumentOf(each, at)),
      types,
    );
  return builtin(
    "tuple",
    argumentsOf(options[0]).map((_, at) => itemAt(at)),
  );
}

/** `A | B` as a value, which `isinstance` takes. */
function eitherClass(operands: readonly Type[], types: TypeQueries): Type {
  const classes = operands.map((each) => (each.kind === "name" ? types.instanceOf(each) : each));
  const areClasses = classes.every((each) => each.kind !== "named" || each.symbol.kind !== "enum-member");
  return areClasses ? unionOf(classes, types) : UNKNOWN_TYPE;
}

function call(callee: Type, _given: readonly Type[], types: TypeQueries): Fit {
  const outcome = onEach(callee, types, (part) =>
    part.kind !== "name" && lacks(part, "__call__", types) ? refusal(part, "cannot be called", types) : part,
  );
  return outcome.kind === "invalid" && outcome.why ? no(outcome.why, outcome.doubt) : YES;
}

/** A variable may later hold any value of its class. */
function settle(type: Type, types: TypeQueries): Type {
  const settled = (part: Type) => settle(part, types);
  if (isBuiltin(type, "union")) return unionOf(partsOf(type).map(settled), types);
  return isBuiltin(type, "tuple") ? builtin("tuple", argumentsOf(type).map(settled)) : widened(type, types);
}

/** An assignment to `self.size` declares a field, even where it goes to a property of that name. */
function admits(symbol: TypeSymbol, usage: Usage): Fit {
  const { lenient, call } = usage.reference;
  if (lenient) return YES;
  if (call?.result === "awaited") return awaitFits(symbol);
  if (!usage.isOnType) {
    const namesakes = (symbol.owner?.members ?? []).filter(({ name }) => name === symbol.name);
    return allOf(namesakes.map((each) => writeFits(each, usage)));
  }
  if (call?.arguments.length === 0 && hasFlag(symbol.declaration, "takes-self")) return no("needs an instance");
  const isOfInstances = usage.reference.usage !== "write" && hasFlag(symbol.declaration, "assigned");
  return isOfInstances ? no("is set only on instances", "a supertype or a metaclass may supply it") : YES;
}

function awaitFits({ declaration }: TypeSymbol): Fit {
  const { typeText, value } = declaration;
  const mayBeLate = /Awaitable|Coroutine|Future|Task|Deferred|Any/.test(typeText ?? "");
  if (!isCallable(declaration) || hasFlag(declaration, "async") || mayBeLate) return YES;
  const isPlain = !hasFlag(declaration, "wrapped") && (typeText !== undefined || value?.kind === "external");
  return no(
    "is not `async`, and is still awaited",
    isPlain ? undefined : "it may return something that can be awaited",
  );
}

export const pythonTyping: Typing = {
  admits,
  builtins: new Set(CLASSES.keys()),
  membersOf: new Map([
    ...[...CLASSES].filter(([name]) => name !== "record"),
    ["tuple", "tuple"],
    ["function", "function"],
  ]),
  notation: {
    ...Object.fromEntries([...CLASSES].map(([name, shown]) => [name, () => shown])),
    tuple: (...parts) => `tuple[${parts.join(", ")}]`,
    union: (...parts) => [...new Set(parts)].join(" | "),
    function: (parameters = "?", result = "?") =>
      `Callable[${parameters.replace(/^tuple/, "").replace(/^\?$/, "...")}, ${result}]`,
    null: () => "None",
    any: () => "object",
    never: () => "Never",
    applied: (name, ...parts) => `${name}[${parts.join(", ")}]`,
  },
  stubs: PYTHON_STUBS,
  isEnforced: () => false,
  covariant: { arguments: true, results: true },
  derivations: new Set([...DERIVATIONS.keys(), "made with", "mock"]),
  converts,
  operate,
  call,
  settle,
  dereference(type, types) {
    if (isBuiltin(type, "record")) return widened(type, types);
    // A lambda takes its parameters from a `Callable` that is optional.
    const [only, ...others] = isBuiltin(type, "union") ? partsOf(type).filter((part) => !isBuiltin(part, "null")) : [];
    return others.length === 0 ? only : undefined;
  },
};
