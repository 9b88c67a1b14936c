/** Operations that only take a type apart or put one together, where a signature in a stub cannot say how. */

import { argumentOf, argumentsOf, builtin, invalid, isBuiltin, type Type, UNKNOWN_TYPE } from "../../model/types.js";
import type { TypeQueries } from "../typing.js";
import { convertsInto, itemOf } from "./conversions.js";
import { type Operation, sliced, unsuited } from "./operators.js";
import {
  borrowed,
  completed,
  dereferences,
  enumOf,
  FREE,
  INFERRED,
  implementations,
  isFallible,
  isOurs,
  isReference,
  isScalar,
  mapParts,
  nameOf,
  partOf,
  referent,
} from "./shapes.js";

const OWNED: Readonly<Record<string, string>> = { str: "String", slice: "Vec", Path: "std.path.PathBuf" };

const isUnsized = (type: Type) => nameOf(type) in OWNED;

const cloned: Operation = (_types, value) => {
  const inner = isReference(value) ? argumentOf(value, 0) : value;
  if (inner.kind === "opaque" && /^(Os|C)Str$/.test(inner.name)) return UNKNOWN_TYPE;
  // A guard is not cloned itself: what it holds is.
  if (/^(Ref|RefMut|\w+Guard|LazyLock)$/.test(nameOf(inner))) return argumentOf(inner, 0);
  return isUnsized(inner) ? value : inner;
};

const gotten: Operation = (types, receiver, declared, index = UNKNOWN_TYPE) => {
  const held = dereferences(receiver, types, isOurs).at(-1) ?? receiver;
  if (!isBuiltin(held, "slice") && !isBuiltin(held, "str")) return declared;
  const part = sliced(types, held, index);
  return part.kind === "invalid" ? part : mapParts(declared, (reference) => borrowed(part, reference));
};

/** The `T` of a parameter that is declared as `impl Into<T>` or `P: AsRef<T>`, if it has one such bound. */
function promisedBy(types: TypeQueries, value: Type, trait: string): Type | undefined {
  const bounds = isBuiltin(value, "dyn")
    ? argumentsOf(value)
    : value.kind === "variable"
      ? types.supertypes(value)
      : [];
  const [only, ...others] = bounds.filter((bound) => bound.kind === "opaque" && bound.name === trait);
  return only && others.length === 0 ? argumentOf(only, 0) : undefined;
}

const lentBy =
  (trait: string): Operation =>
  (types, value, declared) => {
    const lent = declared.kind === "unknown" ? promisedBy(types, referent(value), trait) : undefined;
    return lent ? borrowed(lent) : declared;
  };

/** Methods whose result depends on a trait. Each gets its receiver, the result that is declared, and its arguments. */
export const METHODS: Readonly<Record<string, Operation>> = {
  clone: cloned,
  to_owned(types, value, declared) {
    const inner = isReference(value) ? argumentOf(value, 0) : value;
    const owner = OWNED[nameOf(inner)];
    if (owner) return types.standard(owner, argumentsOf(inner));
    return declared.kind === "unknown" ? cloned(types, value, declared) : declared;
  },
  to_string: (types, value, declared) =>
    isFallible(referent(value)) ? unsuited(types, value, "`to_string`") : completed(declared, types.standard("String")),
  into: (types, value, declared) =>
    declared.kind === "unknown" ? (promisedBy(types, value, "Into") ?? builtin("converted", [value])) : declared,
  as_ref: lentBy("AsRef"),
  borrow: lentBy("Borrow"),
  try_into: (types) => types.standard("Result", [FREE, FREE]),
  into_iter(types, value, declared) {
    const item = isOurs(declared) && !isReference(value) ? undefined : itemOf(value, types);
    return item ? (isOurs(referent(value)) ? UNKNOWN_TYPE : types.standard("Iterator", [item])) : declared;
  },
  collect(types, value, declared) {
    const item = itemOf(value, types, false);
    return item ? completed(declared, builtin("collected", [item])) : declared;
  },
  as_deref(types, value) {
    const held = referent(value);
    const [, target = UNKNOWN_TYPE] = dereferences(argumentOf(held, 0), types);
    return isFallible(held) ? mapParts(held, (part, at) => borrowed(at === 0 ? target : part)) : UNKNOWN_TYPE;
  },
  get: gotten,
  get_mut: gotten,
};

/** What a later use would have settled is not known. */
const closed = (type: Type): Type => (INFERRED.has(nameOf(type)) ? UNKNOWN_TYPE : mapParts(type, closed));

/** Puts a generic value's arguments into the declared type of one of its fields. */
function within(holder: Type, field: Type): Type {
  const variable = field.kind === "unknown" ? field.bound : undefined;
  if (variable?.kind !== "variable" || holder.kind !== "named") return mapParts(field, (part) => within(holder, part));
  const variables = holder.symbol.members.filter(({ kind }) => kind === "type-parameter");
  return holder.arguments[variables.indexOf(variable.symbol)] ?? field;
}

const payload =
  (name: string, position: number): Operation =>
  (_types, subject) => {
    const value = referent(subject);
    // A dependency's `ParseResult<Input, Output>` is of a shape of its own.
    const isAlias =
      value.kind === "opaque" && value.name.endsWith(name) && (value.name === name || value.arguments.length < 2);
    const isSuch = nameOf(value) === name || isAlias;
    return isSuch ? partOf(subject, argumentOf(value, position)) : UNKNOWN_TYPE;
  };

const holdsCoercible = (type: Type): boolean =>
  /^(&|&mut|Box|Rc|Arc|pointer|function)$/.test(nameOf(type)) || argumentsOf(type).some(holdsCoercible);

export const DERIVATIONS: Readonly<Record<string, Operation>> = {
  ...Object.fromEntries(Object.entries(METHODS).map(([name, operation]) => [`.${name}`, operation])),
  /** A variable's type, from its value and from the first thing that is later put into it. */
  let: (_types, value, later) => closed(completed(enumOf(value), later)),
  /** What a block gives that ends in a statement. One that may never return may stand for anything. */
  statement: (_types, value) =>
    value.kind === "unknown" || value.kind === "opaque" || isBuiltin(value, "never")
      ? builtin("never")
      : builtin("tuple"),
  /** Two branches that give one value. Where a coercion may unite them, nothing is asked. */
  either(types, earlier, later) {
    const isRefused =
      earlier.kind !== "name" &&
      !(holdsCoercible(earlier) && holdsCoercible(later)) &&
      types.fit(later, earlier).is === "no" &&
      types.fit(earlier, later).is === "no";
    if (isRefused) return invalid(`this branch gives ${types.show(later)}, and an earlier one ${types.show(earlier)}`);
    return isBuiltin(later, "never") ? earlier : completed(earlier, later);
  },
  /** What a pattern binds in a field of its subject. It is a reference if the subject is. */
  field: (_types, subject, field) =>
    subject.kind === "unknown" ? subject : partOf(subject, within(enumOf(referent(subject)), field)),
  referent: (_types, subject) => referent(subject),
  Some: payload("Option", 0),
  Ok: payload("Result", 0),
  Err: payload("Result", 1),
  position(_types, subject, position) {
    const value = referent(subject);
    const at = Number(position.kind === "builtin" && position.literal);
    return isBuiltin(value, "tuple") ? partOf(subject, argumentOf(value, at)) : UNKNOWN_TYPE;
  },
  item: (_types, subject) =>
    /^(slice|array)$/.test(nameOf(referent(subject)))
      ? partOf(subject, argumentOf(referent(subject), 0))
      : UNKNOWN_TYPE,
  /** What a closure must return to be the function that is expected. */
  returns(_types, expected) {
    const result: Type = isBuiltin(expected, "function") ? argumentOf(expected, 1) : UNKNOWN_TYPE;
    return result.kind === "unknown" && result.bound ? FREE : result;
  },
  /** A trait where it is written as a type. */
  trait(types, trait) {
    if (trait.kind === "opaque") return builtin("dyn", [trait]);
    return /.Iterator$/.test(nameOf(trait)) ? (types.asStandard(trait, "Iterator") ?? trait) : trait;
  },
  /** `Target::from(value)`. */
  from: (types, target, value) =>
    convertsInto(value, target, types).is === "no" && implementations(target, "From", types).length === 0
      ? invalid(`${types.show(value)} does not convert to ${types.show(target)}`)
      : target,
  /** `mem::replace(&mut boxed, value)` may reach through the box, so a value that does not fit the place decides. */
  replace: (types, held, value) => (types.fit(value, held).is === "no" ? value : held),
  /** The error that `?` hands on, and what it must become. Only a conversion to a type of ours is followed. */
  failure: (_types, value) => (nameOf(value) === "Result" ? builtin("converted", [argumentOf(value, 1)]) : FREE),
  "own error": (_types, result) =>
    nameOf(result) === "Result" && isOurs(argumentOf(result, 1)) ? argumentOf(result, 1) : builtin("any"),
  /** As much of a function's result as a `?` in it depends on. */
  carrier: (_types, result) => mapParts(result, (part, at) => (at === 0 ? FREE : part)),
  /** The first argument of `write!`. */
  write: (types, sink) =>
    isFallible(referent(sink)) || isScalar(referent(sink)) ? unsuited(types, sink, "`write!`") : sink,
  /** `{}` in a format string. */
  display: (types, value) =>
    /^(Option|Result|Vec|slice|array|tuple|Path|PathBuf|\w+(Map|Set))$/.test(nameOf(referent(value)))
      ? unsuited(types, value, "`{}`")
      : value,
};
