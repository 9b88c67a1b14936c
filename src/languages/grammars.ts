import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Language as Grammar, Parser } from "web-tree-sitter";
import { remember } from "../model/collections.js";
import { copySyntax } from "./copy-syntax.js";
import type { Syntax } from "./syntax.js";

export type GrammarName = "python" | "java" | "typescript" | "tsx" | "javascript" | "go" | "c" | "cpp" | "rust";

const loading = new Map<GrammarName, Promise<void>>();
const parsers = new Map<GrammarName, Parser>();
let runtime: Promise<void> | undefined;

/** The source and the bundle sit at different depths below it. */
export function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "grammars", "manifest.json"))) {
    if (folder === dirname(folder)) throw new Error("The grammars folder is missing; reinstall leftout.");
    folder = dirname(folder);
  }
  return folder;
}

/** Loading is the only asynchronous step, so it is done up front and parsing can happen on demand. */
export async function loadGrammars(names: Iterable<GrammarName>): Promise<void> {
  runtime ??= Parser.init();
  await runtime;
  for (const name of names) {
    await remember(loading, name, async () => {
      const grammar = await Grammar.load(join(packageRoot(), "grammars", `${name}.wasm`));
      parsers.set(name, new Parser().setLanguage(grammar));
    });
  }
}

export function parse(name: GrammarName, text: string): Syntax {
  const tree = parsers.get(name)?.parse(text);
  if (!tree) throw new Error(`The ${name} grammar is not loaded.`);
  try {
    return copySyntax(tree, text);
  } finally {
    tree.delete();
  }
}
