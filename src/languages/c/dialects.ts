/** Which of C and C++ a file is written in, and whether it is a header. */

import { memoised } from "../../base/collections.js";
import { extensionOf } from "../../base/paths.js";
import { wordSet } from "../builder.js";
import { isName, PRIMITIVES, type Token, UNNAMED } from "./tokens.js";

export const SOURCE_EXTENSIONS = [".c", ".C", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".mm"];
export const HEADER_EXTENSIONS = [".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".tcc", ".cppm", ".cuh"];

/** Chip vendors ship a header of this size for each model, nearly all of it macros, and all with the same names. */
export const LARGE_HEADER = 200_000;

export const isHeader = memoised((path) => HEADER_EXTENSIONS.includes(extensionOf(path).toLowerCase()));
export const isSource = memoised((path) => SOURCE_EXTENSIONS.includes(extensionOf(path).toLowerCase()));
export const isCode = (path: string): boolean => isHeader(path) || isSource(path);

const CPP_SIGNS = wordSet(`:: template & public private protected class namespace using virtual explicit operator struct
  override noexcept const ~ static_cast reinterpret_cast const_cast dynamic_cast`);

/** A `.h` file, or a fragment such as a `.inc`, is C++ if its code has something that C lacks. So is a `.c` that uses `std::`. */
export function isCppFile(extension: string, tokens: readonly Token[]): boolean {
  const textAt = (index: number) => tokens[index]?.text ?? "";
  if (extension === ".c") return tokens.some(({ text }, index) => text === "::" && textAt(index - 1) === "std");
  if (extension !== ".h" && [...SOURCE_EXTENSIONS, ...HEADER_EXTENSIONS].includes(extension)) return true;
  return tokens.some(({ text }, index) => {
    if (!CPP_SIGNS.has(text)) return false;
    const next = textAt(index + 1);
    switch (text) {
      case "&":
        return textAt(index - 2) === "const" || PRIMITIVES.has(textAt(index - 1)) || next === "," || next === ")";
      case "public":
      case "private":
      case "protected":
        return next === ":";
      case "struct":
        return next === UNNAMED || (isName(tokens[index + 1]) && /^(:|final)$/.test(textAt(index + 2)));
      case "override":
      case "noexcept":
        return /^(\)|const)$/.test(textAt(index - 1));
      case "const":
        return textAt(index - 1) === ")" && /^[;{]$/.test(next);
      case "~":
        return /^[;{}]$/.test(textAt(index - 1));
      case "operator":
        return (
          tokens[index + 1]?.kind === "word" || (/^(\(|\[|=|==|<|<<)$/.test(next) && /^[()\]]$/.test(textAt(index + 2)))
        );
      default:
        return /^template$|_cast$/.test(text) ? next === "<" : tokens[index + 1]?.kind === "word";
    }
  });
}
