import { UNKNOWN_TYPE } from "../../model/types.js";
import { wordSet } from "../builder.js";
import type { Typing } from "../typing.js";
import { converts } from "./conversions.js";
import { DERIVATIONS } from "./derivations.js";
import { admits } from "./forms.js";
import { OPERATORS } from "./operators.js";
import { dereference, enumOf, FLOATS, INFERRED, INTEGERS, lacksTrait } from "./shapes.js";
import { RUST_STUBS } from "./stubs.js";

const lentBy = (stub: string, names: Iterable<string>) => [...names].map((name) => [name, stub] as const);

export const rustTyping: Typing = {
  builtins: new Set([...INTEGERS, ...FLOATS, ...INFERRED, ...wordSet("bool char str slice array & &mut dyn")]),
  membersOf: new Map([
    ...lentBy("Integer", INTEGERS),
    ...lentBy("Float", FLOATS),
    ...lentBy("Unlisted", ["pointer", "function"]),
    ...Object.entries({ bool: "Bool", char: "Char", str: "Str", slice: "Slice", array: "Array" }),
  ]),
  notation: {
    "&": (to) => `&${to}`,
    "&mut": (to) => `&mut ${to}`,
    slice: (item) => `[${item}]`,
    array: (item, length = "_") => `[${item}; ${length}]`,
    dyn: (trait) => `impl ${trait}`,
    function: (parameters, result) => `fn${parameters}${result === "()" ? "" : ` -> ${result}`}`,
    never: () => "!",
    any: () => "_",
    collected: (item) => `a collection of ${item}`,
    converted: (source) => `a conversion of ${source}`,
  },
  stubs: RUST_STUBS,
  isEnforced: () => true,
  converts,
  admits,
  lacksTrait,
  operate: (operator, [first = UNKNOWN_TYPE, second = UNKNOWN_TYPE, ...others], types) =>
    (OPERATORS[operator] ?? DERIVATIONS[operator])?.(types, first, second, ...others) ?? UNKNOWN_TYPE,
  derivations: new Set(Object.keys(DERIVATIONS)),
  dereference,
  settle: enumOf,
};
