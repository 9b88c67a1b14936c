import { type Branches, readBranches } from "./branches.js";
import { lex } from "./lexer.js";
import { Definitions } from "./macros/definitions.js";
import type { Lexed } from "./tokens.js";

/** What follows from a file's text alone, before any macro is expanded. */
export interface Written {
  text: string;
  lexed: Lexed;
  branches: Branches;
  definitions: Definitions;
}

let last: Written | undefined;

/** A file is read for its prelude and, most often right after that, for its facts. So the last reading is kept. */
export function readWritten(text: string, definitions?: Definitions): Written {
  if (last?.text === text) return last;
  const lexed = lex(text);
  last = { text, lexed, branches: readBranches(lexed, text.length), definitions: definitions ?? new Definitions(text) };
  return last;
}
