import { transformSync } from "esbuild";
import { Project } from "ts-morph";
import { expect, test } from "vitest";
import { HELPERS, withArraysIndexed } from "../bin/index-arrays.mjs";

const project = new Project({ useInMemoryFileSystem: true, compilerOptions: { strict: true, target: 99 } });

function rewritten(text) {
  const source = project.createSourceFile("case.ts", text, { overwrite: true }).compilerNode;
  return withArraysIndexed(source, project.getTypeChecker().compilerObject);
}

/** What a text leaves in `out`. */
function outcomeOf(text) {
  const script = `${HELPERS.text.replace("export", "")}\n${text.replace(/^import .*/, "")}`;
  return new Function(`${transformSync(script, { loader: "ts" }).code}; return out;`)();
}

const withOut = (code) => `const out: unknown[] = [];\n${code}`;

test.for([
  "const list = [1, 2]; for (const item of list) { out.push(item); if (item < 3) list.push(item + 2); }",
  "rows: for (const row of [[1, 2], [3, 4]]) for (const cell of row) { if (cell === 2) continue rows; out.push(cell); }",
  "const later: (() => number)[] = []; for (const item of [1, 2]) later.push(() => item); out.push(later.map((f) => f()));",
  "for (const [key, [, second = 9]] of new Map([['a', [1]], ['b', [1, 2]]])) out.push(key, second);",
  "let count = 0; const [first, { length }] = [count++, 'ab'.repeat(count)]; out.push(first, length);",
  "let [left, right] = [1, 2]; [left, right] = [right, left]; out.push(left, right);",
  "const [, word = ''] = /(b+)/.exec('abb') ?? []; out.push(word);",
  "out.push([1, 2, 3].flatMap((item, at) => (item === 2 ? [] : item === 1 ? at : [item, [at]])));",
])("indexing changes the text and not the outcome of: %s", (code) => {
  const text = withOut(code);
  expect(rewritten(text)).not.toBe(text);
  expect(outcomeOf(text)).not.toEqual([]);
  expect(outcomeOf(rewritten(text))).toEqual(outcomeOf(text));
});

test.for([
  "const seen = new Set([1]); for (const item of seen) if (item < 3) seen.add(item + 1);",
  "function* count() { yield 1; } const [first] = count(); for (const letter of '😀') out.push(first, letter);",
  "function take(items: Iterable<number> | number[]) { for (const item of items) out.push(item); }",
  "const [first, ...rest] = [1, 2, 3]; out.push(first, rest);",
  "function take(items?: number[]) { return items?.flatMap((item) => item); }",
])("what may be no array, or needs its iterator, is left alone: %s", (code) => {
  expect(rewritten(withOut(code))).toBe(withOut(code));
});
