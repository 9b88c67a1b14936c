/** Guesses from text alone whether a file declares a name, to choose which files are worth a parse. */

import { occurrences } from "../../base/text.js";
import { type Declaration, hasFlag } from "../../model/facts.js";
import { isStandardName } from "./standard-library.js";

/** `type` and `macro` are definitions, and nearly certain. `other` is a function, variable, enumerator or alias. */
export type Sign = "type" | "macro" | "other";

const DEFINE = /#\s*define\s+$/;
const CONDITION = /#\s*(el)?if|defined\W*$/;
const TAG = /\b(struct|class|union|enum)\s+([A-Z_]+\s+|\w+::)*$/;
const INTRODUCER = /\b(using|concept|namespace)\s+(\w+::)*$/;
const AFTER_TYPE = /(\w\s+|[\w>]\s*[*&]+\s*|[^-]>\s+|\)\s+|^\s*\}\s*|\(\s*\*\s*)$/;
const NOT_A_TYPE = /\b(return|else|case|goto|new|delete|throw|if|while|for)\b|=|\/\/|^\s*\/?\*/;
const ONLY_QUALIFIER = /\b(public|protected|private|virtual|typename)\s+$|(^|[(,])\s*const\s+$/;
const ENUMERATOR_BEFORE = /^\s*(,\s*)?(\w+\s*(=[^,]*)?,\s*)*$|\benum\b[^}]*$/;
const NO_PLACE_TO_DECLARE = /^\s*#|^[^"]*(\/\/|\/\*(?!.*\*\/))|[\w)\]](\.|->)$/;
const LONGEST_LINE = 300;

export function signOfDeclaration(text: string, name: string): Sign | undefined {
  let sign: Sign | undefined;
  for (const { start, end } of occurrences(text, name)) {
    const reach = text.slice(Math.max(0, start - LONGEST_LINE), start);
    const before = reach.slice(reach.lastIndexOf("\n") + 1);
    const after = text.slice(end, end + LONGEST_LINE);
    if (DEFINE.test(before)) return "macro";
    // What a macro's body declares is declared where the macro is used.
    if (/^\s*#/.test(before) || reach.endsWith(`\\\n${before}`)) continue;
    if (TAG.test(before)) {
      if (/^\s*(final\s*)?(\{|:(?!:))/.test(after) && !/^\s*(\/\/|\/?\*)/.test(before)) return "type";
    } else if (/^\}\s*([A-Z_]+\s+)?$/.test(before) && /^\s*[;,]/.test(after)) return "type";
    else if (sign === undefined && (INTRODUCER.test(before) || isDeclarator(before, name, after))) sign = "other";
  }
  return sign;
}

/** Whether a name is written anywhere but in a comment, after a dot, or in a directive, where only `#define` declares. */
export function standsInCode(text: string, name: string): boolean {
  for (const { start } of occurrences(text, name)) {
    const before = text.slice(text.lastIndexOf("\n", start) + 1, start);
    const continuesComment = /^\s*\*/.test(before) && text.lastIndexOf("/*", start) > text.lastIndexOf("*/", start);
    if (!continuesComment && !NO_PLACE_TO_DECLARE.test(before)) return true;
  }
  return false;
}

/**
 * Whether every use of a name in a text means a definition of its own, as each chip's header has its registers and each
 * test its `main`. An `#if` that asks for the name, or a prototype, may speak of another file's.
 */
export function definesNamesake(text: string, declaration: Declaration): boolean {
  const places = Array.from(occurrences(text, declaration.name), ({ start, end }) => ({
    before: text.slice(text.lastIndexOf("\n", start) + 1, start),
    after: text.slice(end, end + LONGEST_LINE),
  }));
  if (places.some(({ before, after }) => /^\} *$/.test(before) && /^ *;/.test(after))) return true;
  if (declaration.kind === "macro")
    return places.some(({ before }) => DEFINE.test(before)) && !places.some(({ before }) => CONDITION.test(before));
  if (declaration.kind !== "function" || hasFlag(declaration, "prototype")) return false;
  const headings = places.filter(({ before }) => /^(\w[\w *&]*)?$/.test(before));
  return headings.length > 0 && headings.every(({ after }) => /^\s*\([^(){};]*\)\s*\{/.test(after));
}

function isDeclarator(before: string, name: string, after: string): boolean {
  // In `__IO uint32_t CR1;` it is no variable with an attribute.
  if (isStandardName(name) && !/^\s*[(;=[{]/.test(after)) return false;
  const followsType =
    before === "" || (AFTER_TYPE.test(before) && !NOT_A_TYPE.test(before) && !ONLY_QUALIFIER.test(before));
  if (followsType && /^\s*([(;=[,{)]|__|[A-Z_]{3})/.test(after)) return true;
  return /^[ \t]*([=,}\n]|\/[/*])/.test(after) && ENUMERATOR_BEFORE.test(before);
}
