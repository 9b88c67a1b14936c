import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Parser } from "web-tree-sitter";
import { MAX_NESTING, MAX_PARSE_MS, TOO_DEEP } from "../../src/config/limits.js";
import { parse, parseIfValid } from "../../src/syntax/grammars.js";
import type { SyntaxNode } from "../../src/syntax/syntax.js";
import { reviewFiles } from "../support/fixture.js";
import { outsideCi, PROJECT, TestRepository } from "../support/repository.js";
import { RENAMED, SHOP, stalePlaces } from "../support/shop.js";

function outline({ type, role, all, text }: SyntaxNode): string {
  const own = all.length > 0 ? `${type}(${all.map(outline).join(" ")})` : text;
  return role ? `${role}:${own}` : own;
}

test("a NUL in a comment or a literal does not end the text", () => {
  const { root, errors } = parse("java", "/** a\0b */ class Cart { char end = '\0'; } class Till {}");
  expect([errors, root.children.map((each) => each.field("name")?.text)]).toEqual([[], ["Cart", "Till"]]);
});

test("a tree has its fields and tokens, with the comments apart", () => {
  const text = "f(a + 1) # why\n";
  const { root, comments, errors } = parse("python", text);
  expect(outline(root)).toBe(
    "module(expression_statement(call(function:f arguments:argument_list(( binary_operator(left:a operator:+ right:1) )))))",
  );
  const sum = root.children[0]?.children[0]?.field("arguments")?.children[0];
  expect([sum?.children.map(({ type }) => type), sum?.parent?.type]).toEqual([
    ["identifier", "integer"],
    "argument_list",
  ]);
  expect([comments.map(({ start, end }) => text.slice(start, end)), errors]).toEqual([["# why"], []]);
});

test("offsets count UTF-16 units, also in a text that the parser takes in several reads", () => {
  const { root, errors } = parse("python", `"${"é😀".repeat(4000)}"\nlast\n`);
  expect([root.children[1]?.text, errors]).toEqual(["last", []]);
});

test("unreadable text and a missing token are both errors", () => {
  expect(parse("java", "class A { int a = 1 }").errors).toEqual([{ start: 19, end: 19 }]);
  expect(parse("java", "class A { ) }").errors).toEqual([{ start: 10, end: 11 }]);
});

test("what is skipped leaves the other offsets as they are", () => {
  const { root, errors } = parse("c", "int a; )))) int b;", { skipped: [{ start: 7, end: 11 }] });
  expect([root.children.map(({ text }) => text), errors]).toEqual([["int a;", "int b;"], []]);
});

test("a parse that stops at an error gives nothing, and does not disturb the next", () => {
  const valid = "fn main() { call(1, 2); }";
  const expected = outline(parse("rust", valid).root);
  const long = `fn main() { a => b; ${"call(1, 2); ".repeat(500)} }`;
  for (const broken of [long, "fn main() { call(1, 2) ", "fn main() { let a = 1 }"]) {
    expect(parseIfValid("rust", broken, {})).toBeUndefined();
    const next = parseIfValid("rust", valid, {});
    expect(next && outline(next.root)).toBe(expected);
  }
});

test("nesting is read up to its limit, and refused beyond", () => {
  const nested = (depth: number) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
  expect(parse("python", nested(MAX_NESTING - 2)).errors).toEqual([]);
  expect(() => parse("python", nested(MAX_NESTING))).toThrow(TOO_DEEP);
});

test("a parse is given up at its time limit, and the next starts afresh", () => {
  let now = 0;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => (now += MAX_PARSE_MS / 2));
  expect(() => parse("python", "a = 1\n".repeat(2000))).toThrow("seconds to parse");
  clock.mockRestore();
  expect(outline(parse("python", "b").root)).toBe("module(expression_statement(b))");
});

/** Throws out of the middle of the wasm, as a trap does, while it reads a text that holds "poison". */
function poisonParser(error: Error): void {
  const { parse: original } = Parser.prototype;
  const spy = vi.spyOn(Parser.prototype, "parse").mockImplementation(function (this: Parser, text, ...rest) {
    if (typeof text !== "string" || !text.includes("poison")) return original.call(this, text, ...rest);
    return original.call(this, (offset) => {
      if (offset > 0) throw error;
      return text.slice(0, 20);
    });
  });
  onTestFinished(() => spy.mockRestore());
}

const POISONED = { ...SHOP, "basket.py": "from tax import total  # poison\n" };

test("a grammar that crashes costs that file and not the run", async () => {
  poisonParser(new Error("memory access out of bounds"));
  const report = await reviewFiles(POISONED, { ...POISONED, ...RENAMED });
  expect(stalePlaces(report)).toEqual(["cart.py:1", "cart.py:2"]);
  expect(report.unchecked).toMatchObject([{ path: "basket.py", reason: expect.stringContaining("grammar crashed") }]);
});

test.for([new RangeError("Array buffer allocation failed"), new Error("Aborted(). Build with -sASSERTIONS")])(
  "a failed allocation ends the check: $message",
  async (error) => {
    poisonParser(error);
    await expect(reviewFiles(POISONED, { ...POISONED, ...RENAMED })).rejects.toThrow("Memory ran out while parsing");
  },
);

test.runIf(process.platform === "linux")("with too little address space for the parser, a check never passes", () => {
  const repo = new TestRepository(SHOP).write(RENAMED);
  const command = [process.execPath, join(PROJECT, "bin", "leftout.js"), "check", "--no-cache"];
  const options = { cwd: repo.root, env: outsideCi(), encoding: "utf8" } as const;
  const { status, stdout, stderr } = spawnSync(
    "bash",
    ["-c", 'ulimit -v 4000000; exec "$@"', "-", ...command],
    options,
  );
  // A later Node finds out that it cannot reserve guard regions, and does without.
  if (status === 1) expect(stdout).toContain("`total` was renamed to `gross`");
  else expect([status, stderr]).toEqual([2, expect.stringContaining("Memory ran out while starting the parser")]);
});

test.each([
  ["python", 'f( # (\n  [a , b], f"{x:{w}} {{,}}" \\\n  , {1: (2,)})\n'],
  ["java", 'class A { /* } */ int[] a = { 1 ,2 }; String s = """\n  ;{""" ; }'],
  ["tsx", "const a = <b c={1}>, ( {`${x};`}</b> // ;\n;[/[;]/,(2)]\n"],
  ["go", "package a\nfunc f() {\n\tg(`)`, ')' ,\n\t\t[]int{1},\n\t)\n}\n"],
  ["cpp", 'auto a = f(R"((;))" /* ) */ ) ; [[nodiscard]] int b[2]{ 1 , 2 };'],
  ["rust", "fn f() { m!( r#\"(\"# , [ b'(' ] ); /* { */ { } }"],
] as const)("%s: each bracket and separator is placed where the parser has it", (grammar, text) => {
  const places = ({ type, start, end, all }: SyntaxNode): unknown[] => [type, start, end, ...all.map(places)];
  // With anything skipped, every place is asked of the parser.
  const asked = parse(grammar, `${text} \n`, { skipped: [{ start: text.length + 1, end: text.length + 2 }] });
  const { root, errors } = parse(grammar, text);
  expect(errors).toEqual([]);
  expect(root.all.map(places)).toEqual(asked.root.all.map(places));
});
