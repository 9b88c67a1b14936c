/** Guesses from text alone whether a file declares a name, to choose which files are worth a parse. */

import { occurrences } from "../../model/text.js";

const INTRODUCER = /(#\s*define|\b(struct|class|union|enum|using|concept|namespace))\s+([A-Z_]+\s+|\w+::)*$/;
const AFTER_TYPE = /(\w\s+|[\w>]\s*[*&]+\s*|[^-]>\s+|\)\s+|^\s*\}\s*|\(\s*\*\s*)$/;
const NOT_A_TYPE = /\b(return|else|case|goto|new|delete|throw|if|while|for)\b|=|\/\/|^\s*(\/?\*|#)/;
const ENUMERATOR_BEFORE = /^\s*(\w+\s*(=[^,]*)?,\s*)*$|\benum\b[^}]*$/;
const LONGEST_LINE = 300;

/** `atMargin` asks for a declaration that is not indented, which rules out the locals of a source file. */
export function seemsToDeclare(text: string, name: string, atMargin: boolean): boolean {
  for (const { start, end } of occurrences(text, name)) {
    const before = text.slice(Math.max(start - LONGEST_LINE, text.lastIndexOf("\n", start) + 1), start);
    const after = text.slice(end, end + LONGEST_LINE);
    if (INTRODUCER.test(before) && (/define|namespace/.test(before) || !/^\s*[*&),]|^ +\w+\s*[;,)=[]/.test(after)))
      return true;
    if (atMargin && /^\s/.test(before)) continue;
    const isDeclarator = /^\s*([(;=[,{)]|__|[A-Z_]{3})/.test(after);
    if (isDeclarator && (before === "" || (AFTER_TYPE.test(before) && !NOT_A_TYPE.test(before)))) return true;
    if (!atMargin && ENUMERATOR_BEFORE.test(before) && /^[ \t]*([=,}\n]|\/[/*])/.test(after)) return true;
  }
  return false;
}
