/** Reads the classes that a call makes from a list of names: `namedtuple`, `NamedTuple`, `TypedDict` and the enums. */

import { type Expression, type Parameter, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, flagsWhere, instanceOf, type Name } from "../builder.js";
import { originOf } from "./imports.js";
import type { Reader } from "./reader.js";

const MAKER =
  /^(?:collections|enum|typing|typing_extensions)\.(namedtuple|NamedTuple|TypedDict|(Int|Str)?Enum|(Int)?Flag)$/;

const contentOf = (node: SyntaxNode | undefined): SyntaxNode | undefined =>
  node?.type === "string" && !node.child("interpolation") ? node.child("string_content") : undefined;

/** Nothing if any of them is computed. */
function namesIn(list: SyntaxNode): Name[] | undefined {
  const content = contentOf(list);
  if (content?.text.includes("\\")) return undefined;
  if (content) {
    return Array.from(content.text.matchAll(/[^\s,]+/g), ({ 0: text, index }) => ({
      text,
      start: content.start + index,
      end: content.start + index + text.length,
    }));
  }
  if (!/^(list|tuple|dictionary)$/.test(list.type)) return undefined;
  const names = list.children.flatMap(
    (item) => contentOf(/^(pair|tuple)$/.test(item.type) ? item.children[0] : item) ?? [],
  );
  return names.length === list.children.length ? names : undefined;
}

/** Whether an assignment makes such a class, which it has then read. */
export function readMadeClass(reader: Reader, assignment: SyntaxNode): boolean {
  const { out } = reader;
  const [name, call] = [assignment.field("left"), assignment.field("right")];
  const callee = call?.field("function");
  const maker = MAKER.exec(originOf(reader, callee))?.[1];
  if (name?.type !== "identifier" || !callee || !maker) return false;
  const [, list, ...options] = call?.field("arguments")?.children ?? [];
  const names = list && namesIn(list);
  if (!names || options.some(({ text }) => !/^(defaults|total|module|start|qualname)\s*=/.test(text))) return false;

  const [isEnum, isDictionary] = [/(Enum|Flag)$/.test(maker), maker === "TypedDict"];
  const of = reader.visit(callee);
  for (const part of [list, ...options]) reader.visit(part);
  const supertype: Expression = maker === "namedtuple" ? external("NamedTuple") : instanceOf(of);
  // Defaults may be computed, or set afterwards through `__new__`.
  const optional = isDictionary || options.length > 0 || reader.source.includes(`${name.text}.__new__`);
  const parameters = names.map(
    ({ text, start, end }): Parameter => ({
      name: text,
      start,
      end,
      optional,
      passing: isDictionary ? "keyword" : undefined,
    }),
  );
  const index = out.declare(name, {
    kind: isEnum ? "enum" : "class",
    extent: assignment,
    supertypes: [supertype],
    parameters: isEnum ? undefined : parameters,
    flags: flagsWhere({ lenient: isDictionary }),
  });
  reader.flow.assign(name.text, undefined);
  if (isDictionary) reader.dictionaries.add(name.text);
  out.within("members", list, index, () => {
    for (const each of names) out.declare(each, isEnum ? { kind: "enum-member" } : { kind: "field", value: UNKNOWN });
  });
  return true;
}
