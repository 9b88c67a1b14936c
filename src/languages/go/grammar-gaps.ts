/** Syntax that is newer than the grammar is shown to it as an older form of the same length. */

import type { Span } from "../../base/text.js";
import { parse } from "../../syntax/grammars.js";
import type { Syntax } from "../../syntax/syntax.js";

/** A `new` whose operand does not start as a type literal does, or is a slice or map literal. */
const NEW_OF_VALUE =
  /\bnew(?=\((?!\s*(\[|\*|<-|(map|chan|func|struct|interface)\b))|\((\[|map\[)[^()\n]*(?<!struct|interface)\{)/g;

/** From `func` to the bracket that opens a method's own type parameters. */
const GENERIC_METHOD = /^func[ \t]*(\([^()]*\))[ \t]*[\p{L}\p{N}_]+\[/dgmu;

interface GenericMethod {
  start: number;
  receiver: Span;
  typeParameters: Span;
}

export function parseGo(source: string): Syntax {
  const plain = parse("go", source);
  if (plain.errors.length === 0) return plain;
  // The grammar wants a type after `new`, and since Go 1.26 a value will do. Under another name it is a plain call.
  const text = source.replace(NEW_OF_VALUE, "neu");
  const methods = genericMethodsIn(text);
  if (text === source && methods.length === 0) return plain;
  const without = (spans: Span[]) => parse("go", text, { source, skipped: spans });
  const syntax = without(methods.map(({ typeParameters }) => typeParameters));
  if (methods.length > 0) addTypeParameters(syntax, without(methods.map(({ receiver }) => receiver)), methods);
  return syntax;
}

function genericMethodsIn(text: string): GenericMethod[] {
  return [...text.matchAll(GENERIC_METHOD)].flatMap(({ 0: heading, index: start, indices }) => {
    const [from = 0, to = 0] = indices?.[1] ?? [];
    const open = start + heading.length - 1;
    let end = open + 1;
    for (let depth = 1; depth > 0; end += 1) {
      if (end >= text.length || text.startsWith("\nfunc", end)) return [];
      depth += Number(text[end] === "[") - Number(text[end] === "]");
    }
    return { start, receiver: { start: from, end: to }, typeParameters: { start: open, end } };
  });
}

/** A method has type parameters since Go 1.27. The grammar reads them where the method is shown as a function. */
function addTypeParameters(syntax: Syntax, asFunctions: Syntax, methods: readonly GenericMethod[]): void {
  const byStart = ({ root }: Syntax) => new Map(root.children.map((node) => [node.start, node]));
  const [own, twins] = [byStart(syntax), byStart(asFunctions)];
  for (const { start } of methods) {
    const [method, list] = [own.get(start), twins.get(start)?.field("type_parameters")];
    if (method && list) method.all = [...method.all, list];
  }
}
