import { contains, type Span } from "../../base/text.js";
import { isQtCatalogue } from "../../config/roles.js";
import { type GrammarName, parse } from "../../syntax/grammars.js";
import type { Syntax } from "../../syntax/syntax.js";
import type { Name } from "../builder.js";

export const COMPONENT_EXTENSIONS = [".vue", ".svelte"];

const SCRIPT_BLOCK = /<!--[\s\S]*?-->|(<script(?=[\s>])(?:"[^"]*"|'[^']*'|[^"'>])*>)([\s\S]*?)<\/script\s*>/g;
const OTHER_SCRIPT = /\blang=["']?(?![jt]sx?\b|typescript\b|["'])|\btype=["'](?!module|\w+\/(java|type)script)|\/>$/;
// Each lookbehind comes after a lookahead, or it would walk back through white space from every place in it.
const IMPORT_TYPE =
  /(?=import)(?<=\btypeof\s+)import\(\s*["'][^"'\n]+["']\s*\)|\bimport\(\s*["'][^"'\n]+["']\s*\)(?=\.[A-Z])/g;
/** Valid syntax that the grammar lacks, and that says nothing about names. */
const UNREADABLE = [
  /(?=type)(?<=\bexport\s+)type(?=\s+\*)/g,
  /(?=in|out)(?<=(?:[<,\n]|\*\/)\s*)(in\s+out|in|out)(?=\s+[A-Z]\w*\s*([,>=]|extends\b))/g,
  /(?=with|assert)(?<=\bfrom\s*["'][^"'\n]+["'] *)(with|assert)\s*\{[^}]*\}/g,
  /(?=defer)(?<=\bimport\s+)defer(?=\s+\*)/g,
];
/** The grammar takes a generic call signature for the type arguments of the line above it. */
const GENERIC_SIGNATURE =
  /(?=[ \t]<\s*(?:const )?[A-Z])(?<=[\w\]>)}'"][ \t]*(?:\/\/[^\n]*)?\n(?:\s*(?:\/\/[^\n]*|\/\*(?:[^*]|\*(?!\/))*\*\/)\n)*\s*)[ \t](?=<[^;]{1,2000}?>\s*\()/g;
/** It takes a member of that name for an operator that continues the line above. */
const OPERATOR_AS_MEMBER = /(?=[ \t]in(?:stanceof)?\??:)(?<=[\w\]>)}'"][ \t]*\r?\n\s*)[ \t]/g;

export interface Source {
  syntax: Syntax;
  /** The specifiers of `import("m")` types that were replaced by a plain name, by the offset of that name. */
  importTypes: ReadonlyMap<number, Name>;
}

const blank = (text: string) => text.replace(/[^\n]/g, " ");

const damage = (errors: readonly Span[]) => errors.reduce((sum, { start, end }) => sum + end - start + 1, 0);

/** Every rewrite keeps the length of the text, so that offsets hold. */
export function parseSource(whole: string, extension: string): Source {
  const isComponent = COMPONENT_EXTENSIONS.includes(extension);
  const text = isComponent ? scriptBlocks(whole) : isQtCatalogue(whole) ? "" : whole;
  const allowsJsx = isComponent ? /<script[^>]*\blang=["']?[jt]sx/.test(whole) : !/\.[cm]?ts$/.test(extension);
  const grammar: GrammarName = allowsJsx ? "tsx" : "typescript";
  const plain: Source = { syntax: parse(grammar, text), importTypes: new Map() };
  if (plain.syntax.errors.length === 0 && !text.includes("<typeof import(")) return plain;
  const importTypes = new Map<number, Name>();
  let mended = text.replace(IMPORT_TYPE, (found: string, offset: number) => {
    const specifier = found.replace(/^[^"']*["']|["'][^"']*$/g, "");
    const start = offset + found.search(/["']/) + 1;
    importTypes.set(offset, { text: specifier, start, end: start + specifier.length });
    return "_".repeat(found.length);
  });
  for (const pattern of UNREADABLE) mended = mended.replace(pattern, blank);
  mended = mended.replace(OPERATOR_AS_MEMBER, ";");
  mended = allowsJsx ? withoutAmpersands(mended, plain.syntax) : mended.replace(GENERIC_SIGNATURE, ";");
  if (mended === text) return plain;
  const syntax = parse(grammar, mended);
  return damage(syntax.errors) <= damage(plain.syntax.errors) ? { syntax, importTypes } : plain;
}

/** In JSX text and attributes, the grammar wants `&` before a letter to open an entity, which in a URL it does not. */
function withoutAmpersands(text: string, { errors }: Syntax): string {
  const opensEntity = (offset: number) => text[offset] === "&" && /[A-Za-z#]/.test(text[offset + 1] ?? "");
  const misread = errors.filter(({ start }) => opensEntity(start));
  if (misread.length === 0) return text;
  const isMisread = (offset: number) => misread.some((span) => contains(span, offset));
  return text.replace(/&(?=[A-Za-z#])/g, (mark, offset: number) => (isMisread(offset) ? "+" : mark));
}

/** A Vue or Svelte component with all but its scripts blanked. */
export function scriptBlocks(text: string): string {
  let kept = "";
  for (const { 1: tag, 2: script, index } of text.matchAll(SCRIPT_BLOCK)) {
    if (tag === undefined || script === undefined || OTHER_SCRIPT.test(tag)) continue;
    kept += `${blank(text.slice(kept.length, index + tag.length))}${script};`;
  }
  return kept + blank(text.slice(kept.length));
}
