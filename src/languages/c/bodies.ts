import { type BraceSyntax, bodiesInBraces, quoted, raw } from "../bodies.js";

const RAW_OPENING = /(?<=R)"([^\s()\\]{0,16})\(/y;
const AFTER_PARAMETERS = /^(\s|\b(const|noexcept|override|final)\b)*$/;
/** A value, or a type whose name follows an attribute. */
const NO_FUNCTION = /^[^(]*(?<!operator\s*\S{0,2})=|\b(struct|class|union|enum)\s+\w+\s*\(/;

const SYNTAX: BraceSyntax = {
  stringAt(text, at) {
    RAW_OPENING.lastIndex = at;
    const fence = RAW_OPENING.exec(text)?.[1];
    const string = fence === undefined ? quoted(text, at) : raw(text, at + 1, `)${fence}"`);
    return string && { ...string, end: string.next - 1 };
  },
  blockAfter(head) {
    const close = head.lastIndexOf(")");
    return close !== -1 && AFTER_PARAMETERS.test(head.slice(close + 1)) && !NO_FUNCTION.test(head) ? "body" : "open";
  },
  hasPreprocessor: true,
};

export const cBodies = (text: string) => bodiesInBraces(text, SYNTAX);
