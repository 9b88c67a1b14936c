import { loadGrammars } from "../languages/grammars.js";
import { languageOf } from "../languages/index.js";
import type { Language } from "../languages/language.js";
import { isDefined, unique } from "../model/collections.js";
import type { FileFacts } from "../model/facts.js";
import { extensionOf } from "../model/paths.js";
import type { Tree } from "../snapshot/tree.js";
import { FactsCache } from "./cache.js";

/** Code that is bundled or minified has lines far longer than anyone writes. */
const MINIFIED_LINE_LENGTH = 500;
const MINIFIED_BYTES = 20_000;
const MAX_REMEMBERED_FILES = 5000;

export interface FactsListener {
  /** The facts of a file were needed. */
  read(path: string): void;
  failed(path: string, reason: string): void;
}

/** Facts by content: from memory, else from the disk cache, else from a parse. */
export class FactsStore {
  private readonly known = new Map<string, FileFacts>();
  private readonly cache = new FactsCache();

  /** Must be awaited before facts are asked for files of these trees. */
  async prepare(trees: readonly Tree[]): Promise<void> {
    if (this.known.size > MAX_REMEMBERED_FILES) this.known.clear();
    const languages = unique(trees.flatMap((tree) => tree.paths.map(languageOf))).filter(isDefined);
    await loadGrammars(languages.flatMap((language) => language.grammars));
  }

  factsOf(tree: Tree, path: string, listener?: FactsListener): FileFacts | undefined {
    const language = languageOf(path);
    const text = language && tree.text(path);
    if (!language || text === undefined || isMinified(text)) return undefined;
    listener?.read(path);
    const key = `${tree.idOf(path)}${endingOf(language, path)}.json`;
    try {
      const facts =
        this.known.get(key) ?? this.cache.read(language.family, key) ?? this.extract(language, path, text, key);
      this.known.set(key, facts);
      return facts;
    } catch (error) {
      if (!(error instanceof RangeError)) throw new Error(`Reading ${path} failed: ${error}`, { cause: error });
      listener?.failed(path, "nested too deeply to read");
      return undefined;
    }
  }

  private extract(language: Language, path: string, text: string, key: string): FileFacts {
    const facts = language.extract(text, endingOf(language, path));
    this.cache.write(language.family, key, facts);
    return facts;
  }
}

/** The first of a language's extensions that fits. One may have several parts. */
const endingOf = ({ extensions }: Language, path: string): string =>
  extensions.find((ending) => path.endsWith(ending)) ?? extensionOf(path);

export function isMinified(text: string): boolean {
  if (text.length < MINIFIED_BYTES) return false;
  let lines = 1;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) {
    lines += 1;
    if (lines * MINIFIED_LINE_LENGTH > text.length) return false;
  }
  return true;
}
