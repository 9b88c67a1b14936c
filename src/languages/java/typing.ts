import { builtin, isBuiltin, no, YES } from "../../model/types.js";
import type { Typing } from "../typing.js";
import { boxed, converts, isPrimitive, settle } from "./conversions.js";
import { admits } from "./forms.js";
import { LENIENT_OPERATORS, operate } from "./operators.js";
import { BOXES } from "./standard-library.js";
import { JAVA_STUBS } from "./stubs/index.js";

export const javaTyping: Typing = {
  builtins: new Set([...BOXES.keys(), "array"]),
  membersOf: new Map(["array", "..."].map((name) => [name, "language.ArrayOf"])),
  notation: { array: (item) => `${item}[]`, any: () => "?" },
  stubs: JAVA_STUBS,
  isEnforced: () => true,
  covariant: { results: true },
  functionalInterfaces: true,
  freeTypeArguments: true,
  lacksAliases: true,
  rawTypes: true,
  isLastResort: (from, to) => "arguments" in from && "arguments" in to && isPrimitive(from) !== isPrimitive(to),
  asTypeArgument: boxed,
  admits,
  converts,
  operate,
  derivations: LENIENT_OPERATORS,
  call: (_, given) => (given.some((type) => isBuiltin(type, "void")) ? no("an argument gives no value") : YES),
  settle,
  resultOfMethod: (_, name) => (name === "equals" ? builtin("boolean") : undefined),
};
