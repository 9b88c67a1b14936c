/**
 * The builder that derive_builder, typed-builder or bon derives for a struct. Only the names of its setters are known:
 * options change what they take, and add others.
 */

import { type Parameter, UNKNOWN } from "../../model/facts.js";
import { DERIVE } from "../../model/gaps.js";
import { instanceOf, type Name } from "../builder.js";
import { type Attributed, withAttributes } from "./attributes.js";
import type { Reader } from "./reader.js";

const BUILDER_DERIVE = /^(Typed)?Builder$/;
/** The name that an option gives to a setter, as in `setter(name = "size")` or `each = "item"`. */
const GIVEN_NAME = /(?<=\b(?:name|each|some_fn|option_fn|fallback)\s*=\s*"?)\w+/g;

export function declareBuilder({ out, source }: Reader, item: Attributed, struct: number): void {
  const { name, start, end, body, visibility } = out.declarationAt(struct);
  const builder = `${name}Builder`;
  const isDerived = item.derives.some((each) => BUILDER_DERIVE.test(each)) && !source.includes(`struct ${builder}`);
  if (!isDerived) return;
  const index = out.declare(
    { text: builder, start, end },
    { kind: "class", visibility, flags: ["synthetic", "wrapped"] },
  );
  const value = instanceOf({ kind: "declaration", index });
  const anything = (at: Name): Parameter[] => [
    { name: "...", start: at.start, end: at.end, passing: "rest", value: UNKNOWN },
  ];
  const opener = { text: "builder", start, end };
  out.declare(opener, {
    kind: "method",
    scope: body,
    flags: ["static", "synthetic"],
    parameters: anything(opener),
    value,
  });
  out.within("members", { start, end }, index, () => {
    out.scopeAt().open = DERIVE;
    const closer = { text: "build", start, end };
    out.declare(closer, { kind: "method", flags: ["synthetic"], parameters: anything(closer), value: UNKNOWN });
    for (const setter of withAttributes(item.node.field("body")?.children ?? []).flatMap(settersOf))
      out.declare(setter, { kind: "method", flags: ["synthetic"], parameters: anything(setter), value });
  });
}

function settersOf({ node, attributes }: Attributed): Name[] {
  const options = attributes.filter(({ text }) => /^#\[\s*builder\b/.test(text));
  const given = options.flatMap(({ text, start }) =>
    Array.from(text.matchAll(GIVEN_NAME), ({ 0: name, index }) => ({
      text: name,
      start: start + index,
      end: start + index + name.length,
    })),
  );
  const own = node.field("name");
  return own ? [own, ...given] : [];
}
