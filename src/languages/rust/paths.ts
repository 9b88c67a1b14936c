import { type Expression, type NameSpace, type Reference, UNKNOWN } from "../../model/facts.js";
import type { Name } from "../builder.js";
import { plainName, type Reader } from "./reader.js";
import { externSpecifier } from "./specifiers.js";

/** A path read so far. `ups` counts its leading `super`s while it holds nothing else. */
export interface Prefix {
  value: Expression;
  ups?: number;
}

/** A leading `::`, after which a crate is named. */
export const EXTERN_ROOT: Prefix = { value: UNKNOWN };

/** Adds one segment to a path, or starts one. */
export function extendPath(
  reader: Reader,
  prefix: Prefix | undefined,
  segment: Name,
  space: NameSpace | undefined,
  usage?: Reference["usage"],
): Prefix {
  const { out } = reader;
  const name = plainName(segment);
  const module = (text: string) => out.refer({ ...name, text }, { usage: "module" });
  if (name.text === "crate" || name.text === "$crate") return { value: module("crate") };
  if (name.text.includes("$")) return { value: UNKNOWN };
  if (prefix === EXTERN_ROOT) return { value: module(externSpecifier(name.text)) };
  if (name.text === "Self") return { value: { kind: "self-type" } };
  if (name.text === "self" && prefix) return prefix;
  if (name.text !== "self" && name.text !== "super") {
    return { value: out.refer(name, { receiver: prefix?.value, space, usage }) };
  }
  const ups = name.text === "self" ? 0 : (prefix?.ups ?? 0) + 1;
  const inline = reader.modules[reader.modules.length - 1 - ups];
  if (inline !== undefined) return { value: { kind: "declaration", index: inline }, ups };
  return { value: module(new Array(ups - reader.modules.length).fill("super").join("::") || "self"), ups };
}
