import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { MAX_PARSE_MS } from "../config/limits.js";
import { remember } from "../model/collections.js";
import { copySyntax, GrammarTables } from "./copy-syntax.js";
import { compileWasm, ParserRuntime } from "./parser-runtime.js";
import { ParseFailure, type Syntax } from "./syntax.js";

export type GrammarName = "python" | "java" | "typescript" | "tsx" | "javascript" | "go" | "c" | "cpp" | "rust";

/** Optimising the runtime costs about as much as it saves on this much text. */
const BYTES_WORTH_OPTIMISING = 600_000;
/** An empty custom section. V8 would otherwise hand back the module that it compiled from the same bytes before. */
const DISTINGUISHING_SECTION = Uint8Array.of(0, 1, 0);

let optimising: ((compile: () => object) => object) | undefined;
let isOptimised = false;
let bytesParsed = 0;
const modules = new Map<string, object>();
let loaded: { runtime: ParserRuntime; grammars: Map<GrammarName, GrammarTables> } | undefined;

/** The source and the bundle sit at different depths below it. */
export function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "grammars", "manifest.json"))) {
    if (folder === dirname(folder)) throw new Error("The grammars folder is missing; reinstall leftout.");
    folder = dirname(folder);
  }
  return folder;
}

const wasmOf = (name: GrammarName | "tree-sitter"): Buffer =>
  readFileSync(join(packageRoot(), "grammars", `${name}.wasm`));

const moduleOf = (name: GrammarName | "tree-sitter"): object =>
  remember(modules, name, () => compileWasm(wasmOf(name)));

/** For a host that has switched V8's optimising of wasm off: how to compile one module with it on. */
export function optimiseParserWith(wrapper: (compile: () => object) => object): void {
  optimising = wrapper;
}

/** The runtime for a long spell of parsing, which threads can share. */
export function optimisedRuntime(): object {
  if (optimising && !isOptimised)
    adoptRuntime(optimising(() => compileWasm(Buffer.concat([wasmOf("tree-sitter"), DISTINGUISHING_SECTION]))));
  return moduleOf("tree-sitter");
}

export function adoptRuntime(module: object): void {
  modules.set("tree-sitter", module);
  isOptimised = true;
  loaded = undefined;
}

/** A grammar is loaded when its first file is parsed. */
export function parse(name: GrammarName, text: string): Syntax {
  bytesParsed += text.length;
  if (bytesParsed > BYTES_WORTH_OPTIMISING) optimisedRuntime();
  loaded ??= { runtime: new ParserRuntime(moduleOf("tree-sitter")), grammars: new Map() };
  const { runtime, grammars } = loaded;
  const tables = remember(grammars, name, () => new GrammarTables(runtime, runtime.link(moduleOf(name), name)));
  let syntax: Syntax | undefined;
  try {
    syntax = runtime.parse(tables.address, text, MAX_PARSE_MS, (tree) => copySyntax(runtime.heap, tree, tables, text));
  } catch (error) {
    if (error instanceof ParseFailure) throw error;
    // Its memory may be in any state now, so the next text gets a new runtime.
    loaded = undefined;
    throw new ParseFailure(`the ${name} grammar crashed on it`, { cause: error });
  }
  if (!syntax) throw new ParseFailure(`took over ${MAX_PARSE_MS / 1000} seconds to parse`);
  return syntax;
}
