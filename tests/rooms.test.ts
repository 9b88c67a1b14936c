import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { PROJECT } from "./support/repository.js";

/** A room may import from those on earlier rows, and from nothing on its own row or later. */
const ROWS = [
  ["model"],
  ["config"],
  ["snapshot"],
  ["languages"],
  ["artifacts"],
  ["facts"],
  ["graph"],
  ["changes"],
  ["rules"],
  ["review"],
  ["report"],
  ["fix", "explain", "replay", "agent", "triage"],
  ["cli", "index.ts"],
];

const roomOf = (path: string) => path.split("/")[0];
const rowOf = (path: string) => ROWS.findIndex((row) => row.includes(roomOf(path)));

const sources = readdirSync(join(PROJECT, "src"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts"))
  .map((file) => {
    const path = file.replaceAll("\\", "/");
    const text = readFileSync(join(PROJECT, "src", file), "utf8");
    const specifiers = [...text.matchAll(/(?:from|import\(|[rR]equire\()\s*"([^"\n]+)"/g)].map(
      ([, specifier]) => specifier,
    );
    const targets = specifiers
      .filter((each) => each.startsWith("."))
      .map((each) => posix.join(posix.dirname(path), each));
    return { path, specifiers, targets };
  });

const importersOf = (module: RegExp) =>
  sources.filter(({ specifiers }) => specifiers.some((each) => module.test(each))).map(({ path }) => path);

test("every source file is in a room", () => {
  expect(sources.filter(({ path }) => rowOf(path) < 0).map(({ path }) => path)).toEqual([]);
});

test("data flows one way", () => {
  const upstream = sources.flatMap(({ path, targets }) =>
    targets
      .filter((target) => roomOf(target) !== roomOf(path) && rowOf(target) >= rowOf(path))
      .map((target) => `${path} -> ${target}`),
  );
  expect(upstream).toEqual([]);
});

test.for([
  { what: "runs git", module: /^node:child_process$/, only: /^snapshot\// },
  { what: "knows syntax trees", module: /^web-tree-sitter$|\/syntax\.js$/, only: /^languages\// },
  { what: "loads the TypeScript compiler", module: /^ts-morph$/, only: /^languages\/typescript\// },
  { what: "sets flags in the process", module: /^node:v8$/, only: /^cli\// },
])("only one place $what", ({ module, only }) => {
  expect(importersOf(module).filter((path) => !only.test(path))).toEqual([]);
});

test("what judges a patch never reads the disk", () => {
  expect(
    importersOf(/^node:fs/).filter((path) => /^(model|artifacts|graph|changes|rules|report)\//.test(path)),
  ).toEqual([]);
});
