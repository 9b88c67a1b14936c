import { type BraceSyntax, bodiesInBraces, literalsAmongBraces, quoted } from "../bodies.js";

const TEXT_BLOCK = /"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"""/y;
const AFTER_PARAMETERS = /^\s*(throws\s[\w\s.,]*)?$/;
/** What stands before a name and its parentheses in a method, and not in an enum constant, a record or a value. */
const RETURN_TYPE = /[\w>\]]\s+\w+\s*\(/;
const NO_METHOD = /\b(new|record|class|interface|enum)\s/;

const SYNTAX: BraceSyntax = {
  stringAt: (text, at) => (text.startsWith('"""', at) ? quoted(text, at, TEXT_BLOCK, 3) : quoted(text, at)),
  blockAfter: (head) =>
    AFTER_PARAMETERS.test(head.slice(head.lastIndexOf(")") + 1)) && RETURN_TYPE.test(head) && !NO_METHOD.test(head)
      ? "body"
      : "open",
  pinsBody: /\b(super|this)\s*\(/,
};

export const javaBodies = (text: string) => bodiesInBraces(text, SYNTAX);

export const javaLiterals = (text: string) => literalsAmongBraces(text, SYNTAX);
