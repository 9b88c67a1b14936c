/** What loops, subscripts, unpacking and `with` ask of a value, and what they give. */

import { plural } from "../../base/text.js";
import {
  argumentOf,
  argumentsOf,
  builtin,
  invalid,
  isBuiltin,
  isStandard,
  type Type,
  UNKNOWN_TYPE,
} from "../../model/types.js";
import type { TypeQueries } from "../typing.js";
import {
  classOf,
  declarerOf,
  entriesOf,
  fieldsOf,
  itemsOf,
  keysOf,
  lacks,
  partsOf,
  refusal,
  textOf,
  unionOf,
  widened,
} from "./values.js";

/** It is given one alternative of its first operand. */
type Protocol = (value: Type, others: readonly Type[], types: TypeQueries) => Type;

const MAY_HOLD_OTHER_KEYS = "nothing holds a dictionary to its declared keys";

/** What the first of some special methods that a value has gives. */
function byMethod(value: Type, methods: readonly string[], phrase: string, types: TypeQueries): Type {
  const method = methods.find((name) => !lacks(value, name, types));
  if (!method) return refusal(value, phrase, types);
  return value.kind === "name" ? UNKNOWN_TYPE : types.memberType(classOf(value, types), method);
}

/** A dependency's collection is taken to hold its only type argument. */
const heldByForeign = (value: Type): Type => (argumentsOf(value).length === 1 ? argumentOf(value, 0) : UNKNOWN_TYPE);

const iterate: Protocol = (value, _, types) => {
  if (value.kind === "opaque") return heldByForeign(value);
  if (value.kind === "name") {
    const instance = types.instanceOf(value);
    return instance.kind === "named" && instance.symbol.kind === "enum" ? instance : UNKNOWN_TYPE;
  }
  const items = itemsOf(value, types);
  if (items) return classOf(unionOf(items, types), types);
  if (lacks(value, "__iter__", types)) return byMethod(value, ["__getitem__"], "cannot be iterated", types);
  const iterator = types.memberType(classOf(value, types), "__iter__");
  const declared = types.asStandard(iterator, "Iterable");
  if (declared) return argumentOf(declared, 0);
  return declarerOf(iterator, "__next__", types) ? types.memberType(iterator, "__next__") : UNKNOWN_TYPE;
};

const iterateAsync: Protocol = (value, _, types) => {
  if (value.kind === "opaque") return heldByForeign(value);
  const iterator = byMethod(value, ["__aiter__"], "cannot be iterated with `async for`", types);
  if (!declarerOf(iterator, "__anext__", types)) return iterator.kind === "invalid" ? iterator : UNKNOWN_TYPE;
  return types.memberType(iterator, "__anext__");
};

/** Its other operands are the number of targets, and the place of the starred one or else -1. */
const unpack: Protocol = (value, others, types) => {
  const [count = 0, star = -1] = others.map((each) => Number(textOf(each)));
  const items = itemsOf(value, types);
  // A tuple without arguments is what overloads that differ have in common.
  if (items?.length && (star < 0 ? items.length !== count : items.length < count - 1))
    return invalid(`${types.show(value)} gives ${plural(items.length, "value")} for ${plural(count, "target")}`);
  const item = iterate(value, [], types);
  if (item.kind === "invalid") return refusal(value, "cannot be unpacked", types);
  // The stub of a tuple has one type for all its items, which a subclass of `tuple[A, B]` has not.
  const isMixed = value.kind === "named" && !value.symbol.isStandard && types.asStandard(value, "tuple");
  const itemAt = (at: number) => items?.at(star >= 0 && at > star ? at - count : at) ?? (isMixed ? UNKNOWN_TYPE : item);
  const rest = () => types.standard("list", [items ? UNKNOWN_TYPE : item]);
  return builtin(
    "tuple",
    Array.from({ length: count }, (_, at) => (at === star ? rest() : itemAt(at))),
  );
};

function keyLeftOut(value: Type, key: Type | undefined): Type | undefined {
  const [entries, name] = [isBuiltin(value, "record") ? entriesOf(value) : [], textOf(key)];
  if (name === undefined || entries.length === 0 || entries.some(([each]) => each === name)) return undefined;
  return invalid(`the dictionary is made without the key \`${name}\``, "the key may be put in later");
}

/** What a `TypedDict` has under a key, or that a dictionary was made without it. Nothing for another type. */
function underKey(value: Type, key: Type | undefined, types: TypeQueries): Type | undefined {
  const [keys, name] = [keysOf(value, types), textOf(key)];
  if (!keys || name === undefined) return keys ? UNKNOWN_TYPE : keyLeftOut(value, key);
  if (keys.has(name)) return types.memberType(value, name);
  return invalid(`${types.show(value)} has no key \`${name}\``, MAY_HOLD_OTHER_KEYS);
}

function misfitIndex(value: Type, index: Type, types: TypeQueries): Type | undefined {
  const own = classOf(value, types);
  const declarer = declarerOf(own, "__getitem__", types);
  if (!declarer?.isStandard) return undefined;
  const mapping = types.asStandard(own, "Mapping");
  const wanted = mapping ? argumentOf(mapping, 0) : types.standard("int");
  const isRefused = (part: Type) =>
    types.fit(part, wanted).is === "no" && (!!mapping || (lacks(part, "__index__", types) && !isBuiltin(part, "null")));
  if (!partsOf(index).every(isRefused) || isBuiltin(index, "never")) return undefined;
  const why = `${types.show(own)} cannot be indexed by ${types.show(classOf(index, types))}`;
  return mapping ? { ...invalid(why, MAY_HOLD_OTHER_KEYS), otherwise: argumentOf(mapping, 1) } : invalid(why);
}

const index: Protocol = (value, [key = UNKNOWN_TYPE], types) => {
  if (value.kind === "opaque") return heldByForeign(value);
  // `Box[int]` is still the class.
  if (value.kind === "name") return types.asStandard(types.instanceOf(value), "Enum") ? types.instanceOf(value) : value;
  const items = isBuiltin(key, "int constant") ? itemsOf(value, types) : undefined;
  if (isStandard(key, "slice")) return slice(value, [], types);
  if (items?.length) return items.at(Number(textOf(key))) ?? invalid(`${types.show(value)} has no item ${textOf(key)}`);
  return (
    underKey(value, key, types) ??
    misfitIndex(value, key, types) ??
    byMethod(value, ["__getitem__"], "cannot be indexed", types)
  );
};

const store: Protocol = (value, [key = UNKNOWN_TYPE], types) => {
  if (lacks(value, "__setitem__", types)) return refusal(value, "cannot have its items assigned", types);
  const isKnown = keysOf(value, types) || declarerOf(value, "__setitem__", types)?.isStandard;
  return isKnown ? index(widened(value, types), [key], types) : UNKNOWN_TYPE;
};

const slice: Protocol = (value, _, types) => {
  if (value.kind === "opaque") return value;
  const own = classOf(value, types);
  const takesNoSlice = isStandard(own, "dict") || isStandard(own, "deque");
  if (takesNoSlice || lacks(own, "__getitem__", types)) return refusal(value, "cannot be sliced", types);
  return own.kind === "named" && own.symbol.isStandard ? own : UNKNOWN_TYPE;
};

/** A class pattern takes the fields of a record in the order of its constructor. */
const position: Protocol = (value, [place], types) => {
  const at = Number(textOf(place));
  if (value.kind === "named" && value.symbol.isStandard) return at === 0 ? value : UNKNOWN_TYPE;
  const isPlain = types.isWhole(value) && !declarerOf(value, "__match_args__", types);
  const fields = isPlain ? fieldsOf(value, types) : undefined;
  const name = fields?.[at];
  if (name) return types.memberType(value, name);
  return fields ? invalid(`${types.show(value)} matches ${plural(fields.length, "field")} by position`) : UNKNOWN_TYPE;
};

const checking =
  (methods: readonly string[], phrase: string, gives: string): Protocol =>
  (value, _, types) =>
    methods.every((name) => lacks(value, name, types)) ? refusal(value, phrase, types) : types.standard(gives);

const contains: Protocol = (value, others, types) => {
  const [item = UNKNOWN_TYPE] = others;
  const text = types.standard("str");
  const isRefused = (part: Type) => !isBuiltin(part, "null") && types.fit(part, text).is === "no";
  if (isStandard(classOf(value, types), "str") && partsOf(item).every(isRefused))
    return invalid(`${types.show(classOf(item, types))} cannot be sought in a \`str\``);
  return checking(["__contains__", "__iter__", "__getitem__"], "holds nothing to seek", "bool")(value, others, types);
};

const sign: Protocol = (value, _, types) => {
  const own = classOf(value, types);
  if (isStandard(own, "int") || isStandard(own, "float")) return own;
  const isRefused = ["__neg__", "__pos__", "__invert__"].every((name) => lacks(own, name, types));
  return isRefused ? refusal(value, "takes no sign", types) : UNKNOWN_TYPE;
};

export const PROTOCOLS = new Map<string, Protocol>([
  ["iterate", iterate],
  ["async for", iterateAsync],
  ["unpack", unpack],
  ["index", index],
  ["store", store],
  ["slice", slice],
  ["position", position],
  ["in", contains],
  ["sign", sign],
  [
    "key",
    (value, [key], types) => (underKey(value, key, types)?.kind === "invalid" && underKey(value, key, types)) || value,
  ],
  ["made with", (value, [key]) => keyLeftOut(value, key) ?? value],
  ["len", checking(["__len__"], "has no length", "int")],
  ["with", (value, _, types) => byMethod(value, ["__enter__"], "is no context manager", types)],
  ["async with", (value, _, types) => byMethod(value, ["__aenter__"], "is no asynchronous context manager", types)],
]);
