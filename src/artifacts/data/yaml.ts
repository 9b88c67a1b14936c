import type * as Yaml from "yaml";
import { type Entry, loadParser, scalarAt, type Token } from "./entry.js";

/** Reads every document of a YAML file. What a syntax error or a template leaves readable is still given. */
export function readYaml(text: string): Entry[] {
  const { parseAllDocuments, isMap, isScalar, isSeq } = loadParser("yaml") as typeof Yaml;
  const entries: Entry[] = [];
  const tokenOf = (node: unknown): Token | undefined => {
    if (!isScalar(node) || !node.range || node.range[0] === node.range[1]) return undefined;
    const [start, end] = node.range;
    const isBlock = node.type === "BLOCK_LITERAL" || node.type === "BLOCK_FOLDED";
    const headerEnd = isBlock ? text.indexOf("\n", start) : start;
    return headerEnd === -1 || headerEnd > end ? undefined : scalarAt(text, headerEnd, end);
  };
  const walk = (node: unknown, path: readonly string[]): void => {
    if (isMap(node)) {
      for (const pair of node.items) {
        const key = tokenOf(pair.key);
        const own = key ? [...path, key.text] : path;
        if (key) entries.push({ path: own, key, value: tokenOf(pair.value) });
        walk(pair.value, own);
      }
    } else if (isSeq(node)) {
      for (const item of node.items) {
        const value = tokenOf(item);
        if (value) entries.push({ path, value });
        else walk(item, path);
      }
    }
  };
  const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, logLevel: "silent" } as const;
  for (const document of parseAllDocuments(text, options)) walk(document.contents, []);
  return entries;
}
