import { describe, expect, test } from "vitest";
import { readBounded, unreadArtifacts } from "../../src/artifacts/bounded.js";
import { DEFAULT_LIMITS, MAX_PATCH_BYTES, MAX_TASK_BYTES, workLimitsOf } from "../../src/config/limits.js";
import { check, InputError, Workspace } from "../../src/index.js";
import { ContentStore } from "../../src/snapshot/contents.js";
import { applyHunks, parsePatch } from "../../src/snapshot/patch/index.js";
import { Tree } from "../../src/snapshot/tree.js";
import { reviewFiles } from "../support/fixture.js";
import { TestRepository } from "../support/repository.js";
import { RENAMED, SHOP, stalePlaces } from "../support/shop.js";

const STALE = ["cart.py:1", "cart.py:2"];
const SMALL_HEAP = { env: { NODE_OPTIONS: "--max-old-space-size=256" } };
const OVERSIZE = "\n".padStart(256).repeat(DEFAULT_LIMITS.maxFileBytes / 256);
const nested = (open: string, close: string, core = "1") =>
  `${`${open}\n`.repeat(50_000)}${core}${close.repeat(50_000)}\n`;
const listed = ({ unchecked }) => Object.fromEntries(unchecked.map(({ path, reason }) => [path, reason]));

describe("a file past a limit is listed, and the rest is checked in a small heap", () => {
  test("a 60 MB bundle on one line, in the work tree and in a patch", () => {
    const bundle = "total(1);".repeat(7_000_000);
    const repo = new TestRepository(SHOP).write(RENAMED);
    const input = `${repo.git("diff")}--- /dev/null\n+++ b/bundle.js\n@@ -0,0 +1 @@\n+${bundle}\n`;
    repo.write({ "bundle.js": bundle });
    for (const report of [repo.report([], SMALL_HEAP), repo.report(["--patch", "-"], { ...SMALL_HEAP, input })]) {
      expect([stalePlaces(report), listed(report)]).toEqual([STALE, { "bundle.js": "larger than the file limit" }]);
    }
    expect(repo.run(["check", "--strict"]).status).toBe(2);
  });

  test("50,000 nested brackets, in every language and format that nests", () => {
    const files = {
      "deep.py": `x = (${nested("[", "]")})`,
      "deep.ts": `x = ${nested("[", "]")}`,
      "Deep.java": `class Deep { int x = ${nested("(", ")")}; }`,
      "deep.go": `package deep\nvar x = ${nested("(", ")")}`,
      "deep.c": `int x = ${nested("(", ")")};`,
      "deep.cpp": nested("namespace {", "}", ""),
      "deep.rs": `const X: u8 = ${nested("(", ")")};`,
      "deep.json": nested("[", "]"),
      "deep.yaml": nested("[", "]"),
      "deep.toml": `x = ${nested("[", "]")}`,
      "deep.xml": nested("<a>", "</a>"),
      "deep.md": nested("[", "]"),
      "deep.ipynb": nested("[", "]"),
    };
    const each = (make: (text: string) => string) =>
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, make(text)]));
    const repo = new TestRepository({
      ...SHOP,
      "old_rates.csv": "1\n",
      ...each((text) => `${text}\nold_rates.csv total_due_now`),
      "due.py": "def total_due_now(): pass\n",
    });
    const report = repo
      .write({ ...RENAMED, "due.py": "\n", ...each((text) => `${text}\ntotal_due_now`) })
      .report([], SMALL_HEAP);
    expect(stalePlaces(report)).toEqual(STALE);
    expect(listed(report)).toEqual(each(() => expect.stringMatching(/^nested too deeply|grammar crashed/)));
  });

  test("YAML aliases are not expanded, so a bomb is an ordinary file", () => {
    const levels = Array.from(
      { length: 40 },
      (_, level) => `l${level + 1}: &l${level + 1} [${`*l${level},`.repeat(9)}]`,
    );
    const bomb = `l0: &l0 data/rates.csv\n${levels.join("\n")}\n`;
    const repo = new TestRepository({ "data/rates.csv": "1\n", "data/other.csv": "2\n", "app.yaml": bomb });
    const report = repo.write({ "data/rates.csv": null, "app.yaml": `${bomb}end: *l40\n` }).report([], SMALL_HEAP);
    expect(report).toMatchObject({ findings: [{ path: "app.yaml", line: 1 }], unchecked: [] });
  });
});

test("a reader that runs out of time is stopped, even inside a regular expression", () => {
  const store = new ContentStore(undefined);
  const tree = new Tree(new Map([["a.md", { content: store.add(Buffer.from("a".repeat(5000))) }]]), store);
  expect(readBounded(tree, "a.md", (text) => /(a+)+b/.test(text), { limitMs: 50 })).toBeUndefined();
  expect([...unreadArtifacts(tree)]).toEqual([["a.md", "took over 0.05 seconds to parse"]]);
  expect(readBounded(tree, "a.md", (text) => text.length)).toBe(5000);
});

describe("a check that runs out of time", () => {
  test.for(["0", "1"])("is given up, and does not pass (%s workers)", (LEFTOUT_WORKERS) => {
    // Each class has all the later ones as ancestors, so the work is quadratic, and takes over a minute.
    const chain = Array.from({ length: 8000 }, (_, at) => `class A${at} extends A${at + 1} { m() {} }\n`).join("");
    const others = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`note_${at}.txt`, `${at}\n`]));
    const repo = new TestRepository({ ...SHOP, "leftout.json": '{ "limits": { "maxSeconds": 4 } }' });
    const { status, stdout, stderr } = repo
      .write({ "chain.ts": chain, ...others })
      .run(["check"], { env: { LEFTOUT_WORKERS } });
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(
      /leftout: The check was given up after 4 s, at "[a-z -]+"; `limits.maxSeconds` allows it more.\n$/,
    );
  });

  test("leaves its workspace fit for the next", async () => {
    const workspace = new Workspace(new TestRepository(SHOP).write(RENAMED).root, { cache: false });
    await expect(workspace.check({ maxSeconds: 0 })).rejects.toThrow(InputError);
    expect(stalePlaces(await workspace.check())).toEqual(STALE);
  });
});

describe("a page that mentions a name very often", () => {
  const { maxMentions } = workLimitsOf(DEFAULT_LIMITS);
  const STALE_ROW = "| `tax.total` | |\n";
  const onPage = async (before: string, after = before) => {
    const report = await reviewFiles({ ...SHOP, "api.md": before }, { ...SHOP, ...RENAMED, "api.md": after });
    const lines = report.findings.filter(({ path }) => path === "api.md").map(({ line }) => line);
    return { lines, unchecked: listed(report) };
  };

  test("has its one stale place found after many that are fine", async () => {
    expect(await onPage(`${"The total is due.\n".repeat(1000)}${STALE_ROW}`)).toEqual({ lines: [1001], unchecked: {} });
  });

  test("is listed once it is past the limit", async () => {
    expect((await onPage(STALE_ROW.repeat(maxMentions))).unchecked).toEqual({});
    const { lines, unchecked } = await onPage(STALE_ROW.repeat(maxMentions + 1));
    expect(lines).toHaveLength(maxMentions);
    expect(unchecked).toEqual({ "api.md": "`total` is mentioned too often to examine every place" });
  });

  test("has the places found that a long, repetitive edit skipped", async () => {
    const mended = STALE_ROW.replace("total", "gross").repeat(400);
    const page = STALE_ROW.repeat(801);
    expect((await onPage(page, `${mended}${STALE_ROW}${mended}`)).lines).toEqual([401]);
    expect((await onPage(page, `${mended}${STALE_ROW}`)).lines).toEqual([401]);
  });
});

test("a higher limit in the config reaches every file, however it is given", async () => {
  const repo = new TestRepository({
    "tax.py": SHOP["tax.py"] + OVERSIZE,
    "cart.py": SHOP["cart.py"] + OVERSIZE,
    "leftout.json": '{ "limits": { "maxFileBytes": 3000000 } }',
  });
  repo.write({ "tax.py": RENAMED["tax.py"] + OVERSIZE });
  for (const patch of [undefined, repo.git("diff")]) {
    const report = await check({ cwd: repo.root, patch });
    expect([stalePlaces(report), listed(report)]).toEqual([STALE, {}]);
  }
});

test("a patch past the limit is refused", async () => {
  const patch = Buffer.alloc(MAX_PATCH_BYTES + 1);
  await expect(check({ cwd: new TestRepository().root, patch })).rejects.toThrow("larger than the limit of 128 MB");
});

test("a long run of blank lines in TypeScript that does not parse is no burden", async () => {
  const before = { ...SHOP, "draft.ts": `let a = = 1;${"\n".repeat(100_000)}` };
  expect(
    stalePlaces(await reviewFiles(before, { ...before, ...RENAMED, "draft.ts": `${before["draft.ts"]}//` })),
  ).toEqual(STALE);
});

test("a hunk that nearly fits everywhere is given up", () => {
  const [file] = parsePatch(`--- a/x\n+++ b/x\n@@ -1 +1 @@\n${" a\n".repeat(50_000)}-b\n+c\n`);
  expect(() => applyHunks("a\n".repeat(500_000), file)).toThrow("the hunks of x lie too far from their line numbers");
});

test("a task past the limit is refused", () => {
  const input = "x".repeat(MAX_TASK_BYTES + 1);
  expect(new TestRepository().run(["check", "--task", "-"], { input })).toMatchObject({
    status: 2,
    stderr: "leftout: The task file on standard input could not be read: it is larger than the limit of 2 MB.\n",
  });
});

describe("no finding rests on a file that cannot be read", () => {
  const GO = { "go.mod": "module shop\n", "type.go": "package shop\n\ntype Cart struct{}\n" };
  /** The files that stay, a file with declarations that they use, and where those could also stand. */
  const PROJECTS = [
    [
      { "cart.py": "from all import total\n", "all.py": "from tax import *\nfrom big import *\n" },
      "tax.py",
      "def total(): pass\n",
      "big.py",
      "",
    ],
    [
      { "cart.ts": 'import { total } from "./all";\n', "all.ts": 'export * from "./tax";\nexport * from "./big";\n' },
      "tax.ts",
      "export function total() {}\n",
      "big.ts",
      "export {};\n",
    ],
    [
      { ...GO, "cart.go": "package shop\n\nfunc pay(c Cart) { total(); c.Sum() }\n" },
      "tax.go",
      "func total() {}\nfunc (c Cart) Sum() {}\n",
      "big.go",
      "package shop\n",
    ],
    [
      { ...GO, "cmd/main.go": 'package main\n\nimport "shop"\n\nfunc main() { shop.Total() }\n' },
      "tax.go",
      "func Total() {}\n",
      "big.go",
      "package shop\n",
    ],
    [
      { "cart.c": '#include "tax.h"\n#include "big.h"\nint pay(void) { return total(); }\n' },
      "tax.h",
      "static int total(void) { return 1; }\n",
      "big.h",
      "",
    ],
    [
      {
        "Cargo.toml": '[package]\nname = "shop"\n',
        "src/lib.rs":
          "mod tax;\nmod big;\nuse tax::*;\nuse big::*;\npub struct Cart;\nfn pay(c: Cart) { total(); c.sum(); }\n",
      },
      "src/tax.rs",
      "pub fn total() {}\nimpl crate::Cart { pub fn sum(&self) {} }\n",
      "src/big.rs",
      "",
    ],
  ] as const;

  test.for(PROJECTS)("declarations that move into one: %#", async ([users, from, code, to, opening]) => {
    const before = { ...users, [from]: opening + code, [to]: opening + OVERSIZE };
    const report = await reviewFiles(before, { ...users, [from]: opening, [to]: opening + code + OVERSIZE });
    expect([stalePlaces(report), listed(report)]).toEqual([[], { [to]: "larger than the file limit" }]);
    const lost = await reviewFiles({ ...before, [to]: opening }, { ...users, [from]: opening, [to]: opening });
    expect(stalePlaces(lost)).not.toEqual([]);
  });

  test.for([
    ["tax.py", SHOP["tax.py"], { "cart.py": SHOP["cart.py"] }],
    ["guide.md", "# Sales tax\n", { "README.md": "[tax](guide.md#sales-tax)\n" }],
    ["package.json", '{ "scripts": { "build-site": "x" } }\n', { "README.md": "`npm run build-site`\n" }],
  ] as const)("%s, as it grows past the limit, shrinks again, or is deleted", async ([path, text, users]) => {
    const [small, large] = [text, text + OVERSIZE].map((each) => ({ ...users, [path]: each }));
    for (const [before, after] of [
      [small, large],
      [large, small],
    ]) {
      const report = await reviewFiles(before, after);
      expect([report.findings, Object.keys(listed(report))]).toEqual([[], [path]]);
    }
    expect(listed(await reviewFiles(large, users))).toEqual({ [path]: "before the patch, larger than the file limit" });
  });

  test("an untouched one is listed only if the patch takes away a name that it may hold", async () => {
    const before = {
      ...SHOP,
      "package.json": '{ "scripts": { "build-site": "x" } }\n',
      "notes.md": `Call \`tax.total\`, then run build-site.${OVERSIZE}`,
      "other.md": `The total is large.${OVERSIZE}`,
    };
    const unchecked = async (edit) => Object.keys(listed(await reviewFiles(before, { ...before, ...edit })));
    expect(await unchecked({ "tax.py": SHOP["tax.py"].replace("1.2", "1.3") })).toEqual([]);
    expect(await unchecked(RENAMED)).toEqual(["notes.md"]);
    expect(await unchecked({ "package.json": "{}\n" })).toEqual(["notes.md"]);
  });

  test("long lines of data do not keep a Python file from being read", async () => {
    const before = {
      ...SHOP,
      "table.py": `from tax import total\nx = [${"1, ".repeat(9000)}]\n`,
    };
    const report = await reviewFiles(before, { ...before, ...RENAMED });
    expect(listed(report)).toEqual({});
    expect(report.findings).toContainEqual(expect.objectContaining({ path: "table.py", status: "confirmed" }));
  });
});

test("a key is still followed to its new name in a data file that is one long line", async () => {
  const others = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`other_key_${at}`, at]));
  const reader = { "client.py": 'def attempts(config):\n    return config["retry_limit"]\n' };
  const report = await reviewFiles(
    { ...reader, "config.json": JSON.stringify({ ...others, retry_limit: 3 }) },
    { ...reader, "config.json": JSON.stringify({ ...others, retry_count: 3 }) },
  );
  expect(report.findings.map(({ message }) => message)).toEqual([expect.stringContaining("renamed to `retry_count`")]);
});
