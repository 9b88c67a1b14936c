/**
 * Parses with web-tree-sitter. It loads a grammar asynchronously, whereas the resolver parses in the middle of a
 * lookup, so `loadGrammars` must have settled before `parse` is called.
 */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Parser, Range, Tree } from "web-tree-sitter";
import { once, remember } from "../base/collections.js";
import { isFailedAllocation, isStackOverflow, messageOf, OutOfMemory } from "../base/errors.js";
import type { Span } from "../base/text.js";
import { MAX_PARSE_MS } from "../config/limits.js";
import { packageRoot } from "../storage/package-root.js";
import { copySyntax, Vocabulary } from "./copy-syntax.js";
import { ParseFailure, type Syntax } from "./syntax.js";

export type GrammarName = "python" | "java" | "typescript" | "tsx" | "go" | "c" | "cpp" | "rust";

interface Grammar {
  vocabulary: Vocabulary;
  newParser(): Parser;
  parser?: Parser;
}

/** A crash leaks a little of the runtime's small stack, and a thread can start the runtime only once. */
const MAX_CRASHES = 20;
const TOO_SLOW = `took over ${MAX_PARSE_MS / 1000} seconds to parse`;

const loading = new Map<GrammarName, Promise<void>>();
const grammars = new Map<GrammarName, Grammar>();
let crashes = 0;

const wasmFile = (name: string): string => join(packageRoot(), "grammars", `${name}.wasm`);

const runtime = once(async () => {
  const { Parser, Language } = await import("web-tree-sitter");
  // Whatever it would print also comes as an exception.
  await Parser.init({ locateFile: () => wasmFile("tree-sitter"), printErr() {} });
  return { Parser, Language };
});

async function loadGrammar(name: GrammarName): Promise<void> {
  const { Parser, Language } = await runtime();
  const language = await Language.load(readFileSync(wasmFile(name)));
  grammars.set(name, { vocabulary: new Vocabulary(language), newParser: () => new Parser().setLanguage(language) });
}

/** Each is loaded once. That takes a few milliseconds, since V8 compiles a function of wasm when it first runs. */
export async function loadGrammars(names: Iterable<GrammarName>): Promise<void> {
  try {
    for (const name of names) await remember(loading, name, () => loadGrammar(name));
  } catch (error) {
    throw isFailedAllocation(error) ? new OutOfMemory("starting the parser", error) : error;
  }
}

export interface ParseOptions {
  /** What the parser passes over, in order. */
  skipped?: readonly Span[];
  /** The text that nodes give as theirs, where the grammar needs another of the same length. */
  source?: string;
  /** Where an offset of the text lies in `source`, if that is of another length after all. Only nodes are moved. */
  place?: (offset: number) => number;
}

export function parse(name: GrammarName, text: string, options: ParseOptions = {}): Syntax {
  const syntax = attempt(name, text, options, false);
  if (!syntax) throw new ParseFailure(TOO_SLOW);
  return syntax;
}

/** Nothing for a text with an error. Recovering from one is the slowest work of a parser, and this does not try. */
export const parseIfValid = (name: GrammarName, text: string, options: ParseOptions): Syntax | undefined =>
  attempt(name, text, options, true);

function attempt(name: GrammarName, text: string, options: ParseOptions, needsValid: boolean): Syntax | undefined {
  const { skipped = [], source = text, place } = options;
  const grammar = grammars.get(name);
  if (!grammar) throw new Error(`the ${name} grammar was not loaded`);
  if (crashes >= MAX_CRASHES) throw new ParseFailure(`not parsed, since grammars crashed on ${crashes} other files`);
  const deadline = Date.now() + MAX_PARSE_MS;
  let tree: Tree | null = null;
  try {
    grammar.parser ??= grammar.newParser();
    // A grammar takes a NUL for the end of the text, though a literal or a comment may hold one.
    tree = grammar.parser.parse(text.replaceAll("\0", " "), null, {
      includedRanges: skipped.length > 0 ? rangesAround(skipped, text.length) : undefined,
      progressCallback: (state) => (needsValid && "hasError" in state && state.hasError) || Date.now() > deadline,
    });
    const texts = { parsed: skipped.length > 0 ? undefined : text, source, place };
    if (tree) return needsValid && tree.rootNode.hasError ? undefined : copySyntax(tree, grammar.vocabulary, texts);
    // A parser that was stopped would otherwise resume with the next text.
    grammar.parser.reset();
    if (Date.now() > deadline) throw new ParseFailure(TOO_SLOW);
    return undefined;
  } catch (error) {
    if (error instanceof ParseFailure || (tree && isStackOverflow(error))) throw error;
    // The parser was left halfway through a step, so it is neither used again nor freed.
    grammar.parser = undefined;
    crashes += 1;
    // The runtime aborts only when it cannot allocate. A grammar's own fault is a trap.
    if (isFailedAllocation(error) || messageOf(error).startsWith("Aborted(")) throw new OutOfMemory("parsing", error);
    throw new ParseFailure(`the ${name} grammar crashed on it`, { cause: error });
  } finally {
    tree?.delete();
  }
}

/** The parts of a text between some spans. Nothing reads a node's row, which only has to rise, so offsets serve. */
function rangesAround(skipped: readonly Span[], length: number): Range[] {
  return [...skipped, { start: length }].map(({ start: endIndex }, index) => {
    const startIndex = skipped[index - 1]?.end ?? 0;
    return {
      startIndex,
      endIndex,
      startPosition: { row: startIndex, column: 0 },
      endPosition: { row: endIndex, column: 0 },
    };
  });
}
