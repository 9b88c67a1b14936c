import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../config/cache-folder.js";
import type { FileFacts } from "../model/facts.js";

/** The build defines this: a digest of each language family's extractor. Unbundled source runs without a cache. */
declare const EXTRACTOR_VERSIONS: Record<string, string> | undefined;

const UNUSED_VERSION_LIFE_MS = 14 * 24 * 60 * 60 * 1000;

/** Facts on disk, by content. The cache is disposable, so whatever goes wrong with it only costs a parse. */
export class FactsCache {
  private readonly root = join(cacheFolder(), "facts");
  private readonly prepared = new Set<string>();

  read(family: string, key: string): FileFacts | undefined {
    const folder = this.folderFor(family);
    try {
      const facts = folder ? (JSON.parse(readFileSync(join(folder, key), "utf8")) as FileFacts) : undefined;
      return Array.isArray(facts?.scopes) ? facts : undefined;
    } catch {
      return undefined;
    }
  }

  write(family: string, key: string, facts: FileFacts): void {
    const folder = this.folderFor(family);
    if (!folder) return;
    try {
      if (!this.prepared.has(folder)) this.prepare(folder);
      const temporary = join(folder, `${key}.${process.pid}`);
      writeFileSync(temporary, JSON.stringify(facts));
      renameSync(temporary, join(folder, key));
    } catch {
      // A full or read-only disk must not stop a check.
    }
  }

  private folderFor(family: string): string | undefined {
    const version = typeof EXTRACTOR_VERSIONS === "undefined" ? undefined : EXTRACTOR_VERSIONS[family];
    return version && join(this.root, `${family}-${version}`);
  }

  private prepare(folder: string): void {
    this.prepared.add(folder);
    if (mkdirSync(folder, { recursive: true, mode: 0o700 }) === undefined) return;
    for (const other of readdirSync(this.root).map((name) => join(this.root, name))) {
      if (Date.now() - statSync(other).mtimeMs > UNUSED_VERSION_LIFE_MS) rmSync(other, { recursive: true });
    }
  }
}
