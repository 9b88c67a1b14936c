/** Valid Java that the grammar cannot read is rewritten into something that it can, keeping every offset. */

import { parse } from "../../syntax/grammars.js";
import type { Syntax, SyntaxNode } from "../../syntax/syntax.js";

/** A letter that no program uses. It stands for what parts the words of a pattern, and so makes one name of them. */
export const JOINER = "\u00aa";
/** The package that `import module m;` is read as a wildcard import of. */
export const MODULE_IMPORT = JOINER;

const blank = (text: string) => text.replace(/[^\n]/g, " ");
const joined = (text: string) => text.replace(/[^\w$]/g, JOINER);

/** `this(` or `super(`, as written or as bridged. */
export const DELEGATION = new RegExp(`([t${JOINER}]his|[s${JOINER}]uper)\\s*\\(`);

/** Whether a call was `this(…)` or `super(…)`, which the grammar takes only as a constructor's first statement. */
export const isBridgedDelegation = (call: SyntaxNode): boolean => call.field("name")?.text.startsWith(JOINER) ?? false;

/** From `case` or `instanceof` to the end of the patterns that may follow. A `?` that is no wildcard ends them. */
const PATTERNS = /\b(?:case|instanceof)\s(?:[<,]\s*\?|[\w\s$.,@<>[\]()])*/g;

const GENERICS = /(?<=\w)<[^()]*?>(?=\s*[_(])/g;
/** An unnamed variable with its type, or the name of a record. */
const PATTERN_HEADS = new RegExp(`(?!case\\b)\\b[\\w$.${JOINER}[\\]]+(\\s+_\\b|(?=\\s*\\())`, "g");

const UNNAMED = /(?<=[(,]\s*)_\b/g;

function bridgePatterns(text: string): string {
  const [written = ""] = text.split(/\bwhen\b/);
  const patterns = written.replace(/\bfinal\b|@[\w.]+/g, blank);
  // Several patterns in one label bind no names, so they can be read as names and calls.
  const bridged = holdsSeveral(patterns)
    ? patterns
        .replace(GENERICS, (types) => JOINER.repeat(types.length))
        .replace(PATTERN_HEADS, joined)
        .replace(UNNAMED, JOINER)
    : patterns.replace(/\b\w+(\.\w+)+(?=\s*\()/g, joined);
  return bridged + text.slice(written.length);
}

function holdsSeveral(label: string): boolean {
  const enclosed = /\([^()]*\)|<[^<>]*>/;
  let outline = label;
  while (enclosed.test(outline)) outline = outline.replace(enclosed, "#");
  return label.startsWith("case") && /(#|\s_)\s*,/.test(outline);
}

export function parseJava(text: string): Syntax {
  const syntax = parse("java", text);
  if (syntax.errors.length === 0) return syntax;
  const bridged = text
    .replace(/(@[\w.]+\s*)+(?=\.\.\.)/g, blank)
    .replace(/\b\w+\.(?=super\s*\()/g, blank)
    .replace(/\b(this|super)(?=\s*\()/g, (keyword) => JOINER + keyword.slice(1))
    .replace(/\bimport +module +[\w.]+;/g, (line) => `import ${MODULE_IMPORT}.*;`.padEnd(line.length))
    .replace(PATTERNS, bridgePatterns);
  // The grammar takes a variable called `when` for the keyword of a guard.
  const renamed = bridged.replace(/\bwhen(?=\s*[.=:;,)])/g, "then");
  return renamed === text ? syntax : parse("java", renamed, { source: bridged });
}
