import { type BraceSyntax, bodiesInBraces, literalsAmongBraces, quoted, raw } from "../bodies.js";

const SYNTAX: BraceSyntax = {
  stringAt: (text, at) => (text[at] === "`" ? raw(text, at + 1, "`") : quoted(text, at)),
  blockAfter(head) {
    const declaration = head.slice(head.lastIndexOf("\nfunc ") + 1);
    const isOther = /\n(var|type|const)\b|\b(struct|interface)\s*$/.test(declaration);
    return declaration.startsWith("func ") && !isOther ? "body" : "opaque";
  },
};

export const goBodies = (text: string) => bodiesInBraces(text, SYNTAX);

export const goLiterals = (text: string) => literalsAmongBraces(text, SYNTAX);
