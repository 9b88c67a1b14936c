import { type Entry, scalarAt } from "./entry.js";

export type SettingsFormat = "ini" | "properties" | "env";

/** The first group is the key, and the second its value. */
const SETTING: Record<SettingsFormat, RegExp> = {
  ini: /^[ \t]*([^\s=:#;[][^=:]*)[=:](.*)/d,
  properties: /^[ \t]*((?:[^\s=:#!\\]|\\.)+)[ \t]*[=:]?(.*)/d,
  env: /^[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*=[ \t]*("(?:[^"\\]|\\.)*"|'[^']*'|.*?(?=\s#|$))/d,
};

/** Reads the formats that have one setting a line. A line that continues a value is a list item under its key. */
export function readSettings(text: string, format: SettingsFormat): Entry[] {
  const entries: Entry[] = [];
  let section: readonly string[] = [];
  let last: { path: readonly string[]; indent: number; continues: boolean } | undefined;
  for (const { 0: line, index: start } of text.matchAll(/^[ \t]*\S.*/gm)) {
    const indent = line.length - line.trimStart().length;
    const tokenOf = ([from, to]: readonly [number, number]) => scalarAt(text, start + from, start + to);
    const continues = format === "properties" && line.endsWith("\\");
    const end = line.length - Number(continues);
    if (/^\s*[#;!]/.test(line)) continue;
    if (last && (last.continues || (format === "ini" && indent > last.indent))) {
      entries.push({ path: last.path, value: tokenOf([0, end]) });
      last.continues = continues;
      continue;
    }
    const heading = format === "ini" ? /^\s*\[([^\]]+)\]/d.exec(line)?.indices?.[1] : undefined;
    const [, keyRange, valueRange] = SETTING[format].exec(line)?.indices ?? [];
    last = undefined;
    if (heading) {
      const key = tokenOf(heading);
      section = [key.text];
      entries.push({ path: section, key });
    } else if (keyRange && valueRange) {
      const [key, value] = [tokenOf(keyRange), tokenOf([valueRange[0], Math.min(end, valueRange[1])])];
      last = { path: [...section, key.text], indent, continues };
      entries.push({ path: last.path, key, value: value.text === "" ? undefined : value });
    }
  }
  return entries;
}
