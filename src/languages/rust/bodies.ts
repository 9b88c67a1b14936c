import { type BraceSyntax, bodiesInBraces, literalsAmongBraces, quoted, raw } from "../bodies.js";

const STRING = /"[^"\\]*(?:\\[\s\S][^"\\]*)*"/y;
const RAW_OPENING = /(?<=\b[bc]?r(#*))"/y;

const SYNTAX: BraceSyntax = {
  stringAt(text, at) {
    RAW_OPENING.lastIndex = at;
    const fence = RAW_OPENING.exec(text)?.[1];
    return fence === undefined ? quoted(text, at, STRING) : raw(text, at + 1, `"${fence}`);
  },
  blockAfter(head) {
    if (/\w!\s*(\w+\s*)?$|<\s*$/.test(head)) return "opaque";
    return /\bfn\s+\w/.test(head) ? "body" : "open";
  },
  impliesNames: /\bSelf\s*[{(]/,
  nestsComments: true,
  skipsComments: true,
};

export const rustBodies = (text: string) => bodiesInBraces(text, SYNTAX);

export const rustLiterals = (text: string) => literalsAmongBraces(text, SYNTAX);
