import { parse } from "../../syntax/grammars.js";
import type { Syntax } from "../../syntax/syntax.js";

const TYPE_PARAMETERS = /^[ \t]*(?:async[ \t]+def|def|class|type)[ \t]+\w+[ \t]*\[/gm;

const LAZY_IMPORT = /^([ \t]*)lazy([ \t]+)(import|from)\b/gm;
/** What opens `{**each for each in many}`. */
const UNPACKED_DICTIONARY = /(?<=\{\s{0,80})\*\*(?=[^{},]*\sfor\s)/g;

/** Syntax that is newer than the grammar is shown to it as an older form of the same length. */
export function parsePython(source: string): Syntax {
  const syntax = parse("python", source);
  if (syntax.errors.length === 0) return syntax;
  const respelled = withoutDefaults(source).replace(LAZY_IMPORT, "$1$3$2    ").replace(UNPACKED_DICTIONARY, " *");
  return respelled === source ? syntax : parse("python", respelled, { source });
}

/** The default of a type parameter becomes one more bound: `T: int`. */
function withoutDefaults(source: string): string {
  const defaults = defaultsIn(source);
  if (defaults.length === 0) return source;
  const characters = source.split("");
  for (const at of defaults) {
    characters[at] = ":";
    const star = /^\s*\*/.exec(source.slice(at + 1, at + 80));
    if (star) characters[at + star[0].length] = " ";
  }
  return characters.join("");
}

/** The offset of each `=` that stands directly in a list of type parameters. */
function defaultsIn(source: string): number[] {
  const found: number[] = [];
  let at = 0;
  for (const { 0: heading, index } of source.matchAll(TYPE_PARAMETERS)) {
    at = Math.max(at, index + heading.length);
    for (let depth = 1; depth > 0 && at < source.length; at += 1) {
      const character = source.charAt(at);
      depth += Number("([{".includes(character)) - Number(")]}".includes(character));
      if (character === "=" && depth === 1) found.push(at);
    }
  }
  return found;
}
