import { requireShallow } from "../bounded.js";
import { type Entry, scalarAt, type Token } from "./entry.js";

const BLANK = /(?:\s|#.*)*/y;
const KEY_PART = /[ \t]*(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w-]+)[ \t]*/y;
const SCALAR = /"""(?:[^\\]|\\[\s\S])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^,\]}#\n]+/y;

/** TOML libraries give values without their places, so this scans the text itself. It skips a line that it cannot read. */
export function readToml(text: string): Entry[] {
  const entries: Entry[] = [];
  let at = 0;

  function take(pattern: RegExp): Token | undefined {
    pattern.lastIndex = at;
    if (!pattern.test(text)) return undefined;
    const start = at;
    at = pattern.lastIndex;
    return scalarAt(text, start, at);
  }

  function dottedKey(parent: readonly string[]): Entry | undefined {
    let entry: Entry | undefined;
    for (let key = take(KEY_PART); key; key = take(/\./y) && take(KEY_PART)) {
      entry = { path: [...(entry?.path ?? parent), key.text], key };
      requireShallow(entry.path.length);
      entries.push(entry);
    }
    return entry;
  }

  function pair(parent: readonly string[], depth: number): void {
    const entry = dottedKey(parent);
    if (entry && take(/=[ \t]*/y)) entry.value = value(entry.path, depth);
  }

  function value(path: readonly string[], depth: number): Token | undefined {
    requireShallow(depth);
    const opening = take(/[[{]/y)?.text;
    if (!opening) return take(SCALAR);
    for (let before = -1; at > before && take(BLANK) && !take(/[\]}]/y); take(BLANK) && take(/,/y)) {
      before = at;
      if (opening === "{") pair(path, depth + 1);
      else {
        const item = value(path, depth + 1);
        if (item) entries.push({ path, value: item });
      }
    }
    return undefined;
  }

  let table: readonly string[] = [];
  while (take(BLANK) && at < text.length) {
    if (take(/\[\[?/y)) table = dottedKey([])?.path ?? [];
    else pair(table, 0);
    take(/[^\n]*/y);
  }
  return entries;
}
