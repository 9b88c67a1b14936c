/** The macro expander agrees with a real preprocessor, and answers whatever it is given. */

import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ExpansionBudget } from "../../src/base/budget.js";
import { EXPANSION_LIMITS } from "../../src/config/limits.js";
import { extractC } from "../../src/languages/c/extract.js";
import { lex } from "../../src/languages/c/lexer.js";
import { Definitions } from "../../src/languages/c/macros/definitions.js";
import { Expander } from "../../src/languages/c/macros/expander.js";
import { reviewFiles } from "../support/fixture.js";
import { needProgram } from "../support/programs.js";
import { runs } from "../support/runs.js";

/** Expands every use, as a compiler does. */
function expanded(text: string): string[] {
  const definitions = new Definitions(text);
  const policy = {
    definitionsOf: ({ text: name, start }) => definitions.at(name, start).macros,
    choose: ([macro]) => ({ macro }),
  };
  const tokens = new Expander(policy, new ExpansionBudget(EXPANSION_LIMITS)).expand(lex(text).code);
  return tokens.map((token) => token.text);
}

/** Where a string has spaces is left to each preprocessor once macros are nested. */
const comparable = (tokens: string[]) => tokens.map((token) => token.replaceAll(" ", "")).join(" ");

const HEADS = { OBJ: [], ALT: [], ONE: ["a"], TWO: ["a", "b"], ANY: ["a", "..."] };

function code(words: string[]): fc.Arbitrary<string> {
  const word = fc.constantFrom(...words, ...Object.keys(HEADS), "x", "O", "BJ", "7", "+", '"q\\n"');
  return fc.letrec<{ run: string; call: string }>((tie) => ({
    run: fc
      .array(fc.oneof({ maxDepth: 2, depthIdentifier: "call" }, word, word, tie("call")), { maxLength: 3 })
      .map((items) => items.join(" ")),
    call: fc
      .tuple(fc.constantFrom("ONE(@)", "TWO(@,@)", "ANY(@)", "ANY(@,@,@)", "(@)"), tie("run"), tie("run"), tie("run"))
      .map(([form, ...given]) => form.replace(/@/g, () => given.pop() ?? "")),
  })).run;
}

function definition([name, parameters]: [string, string[]]): fc.Arbitrary<string> {
  const named = parameters.map((each) => each.replace("...", "__VA_ARGS__"));
  const pasted = named.flatMap((each) => [`#${each}`, `x ## ${each}`, `${each} ## BJ`, `${each} ## ${named[0]}`]);
  const optional = parameters.includes("...") ? ["__VA_OPT__(x a)", "(x, ## __VA_ARGS__)"] : [];
  const head = parameters.length > 0 ? `${name}(${parameters.join(", ")})` : name;
  return code([...named, ...named, ...pasted, ...optional, "O ## BJ"]).map((body) => `#define ${head} ${body}\n`);
}

const program = fc
  .tuple(...Object.entries(HEADS).map(definition), code([]), code([]))
  .map((parts) => `${parts.join(" ")} ;\n`);

test("expansion agrees with gcc on generated programs", (context) => {
  const gcc = needProgram(context, "gcc");
  const programs = fc.sample(program, runs(400));
  const reset = `NEXT_PROGRAM\n${Object.keys(HEADS)
    .map((name) => `#undef ${name}\n`)
    .join("")}`;
  const input = programs.map((text, index) => `#line 1 "p${index}"\n${text}${reset}`).join("");
  const flags = ["-E", "-P", "-w", "-std=gnu2x", "-fno-diagnostics-show-caret", "-x", "c", "-"];
  const { stdout, stderr } = spawnSync(gcc, flags, { input, encoding: "utf8", maxBuffer: 2 ** 28 });
  const outputs = stdout.split("NEXT_PROGRAM");
  // Pasting can make something that is no token, and a call can end up with the wrong number of arguments.
  const valid = [...programs.entries()].filter(([index]) => !new RegExp(`^p${index}:`, "m").test(stderr));
  expect(valid.length).toBeGreaterThan(programs.length / 2);
  for (const [index, text] of valid) {
    const wanted = lex(`; ${outputs[index]}`).code.map((token) => token.text);
    expect(comparable(expanded(text)), text).toBe(comparable(wanted.slice(1)));
  }
});

test.for([
  ["a macro within its own expansion", "#define SELF 1 + SELF\nSELF", "1 + SELF"],
  ["a call that an expansion opens", "#define CALL TWICE(\n#define TWICE(a) a a\nCALL 3)", "3 3"],
  ["quotes within a string", '#define QUOTE(a) #a\nQUOTE(say  "hi\\n")', '"say \\"hi\\\\n\\""'],
  [
    "a named variadic parameter",
    "#define LOG(text, rest...) put(text, ## rest)\nLOG(1) LOG(1, 2)",
    "put ( 1 ) put ( 1 , 2 )",
  ],
  ["a macro that was undefined", "#define GONE 1\nGONE\n#undef GONE\nGONE", "1 GONE"],
  ["a definition under #if 0", "#if 0\n#define OFF 1\n#endif\nOFF", "OFF"],
])("%s", ([, text, wanted]) => {
  expect(expanded(text).join(" ")).toBe(wanted);
});

const PIECES =
  `ONE TWO ANY OBJ x int struct class template typeof decltype __VA_ARGS__ __VA_OPT__ ( ( ) ) { } [ ] < > , ; :
  :: * = # ## ... " ' \\ /* */ // @ @interface @implementation @property @end - ^ R"(`.split(/\s+/);
const LINES = [
  "\n",
  "\n#define ONE(x) ",
  "\n#define OBJ ",
  "\n#define ANY(...) ",
  "\n#if x\n",
  "\n#else\n",
  "\n#endif\n",
];

test("any run of tokens gives facts that lie within its text", () => {
  const soup = fc.array(fc.constantFrom(...PIECES, ...LINES, ...LINES), { maxLength: 60, size: "max" });
  const property = fc.property(soup, program, fc.constantFrom(".c", ".h", ".mm"), (pieces, start, extension) => {
    const text = start + pieces.join(" ");
    const { declarations, references, scopes, damage } = extractC(text, extension);
    const spans = [...declarations, ...references, ...scopes, ...damage];
    expect(spans.filter((span) => !(0 <= span.start && span.start <= span.end && span.end <= text.length))).toEqual([]);
    const written = references.filter(({ expanded }) => !expanded);
    expect(written.map((span) => text.slice(span.start, span.end))).toEqual(written.map(({ name }) => name));
  });
  fc.assert(property, runs(300));
});

const doubling = Array.from({ length: 40 }, (_, level) => `#define L${level + 1}(a) L${level}(a) L${level}(a)\n`);

test.for([
  ["doubles at each level", `#define L0(a) int a;\n${doubling.join("")}L40(cell)\n`, 42],
  ["nests without end", `#define SAME(a) a\nint ${"SAME(".repeat(300)}cell${")".repeat(300)};\n`, 2],
])("a macro that %s is listed as unchecked, and the rest of its file is checked", async ([, macros, line]) => {
  const caller = { "main.c": `${macros}#include "sum.h"\nint main(void) { return sum_cells(1); }\n` };
  const { findings, unchecked } = await reviewFiles(
    { ...caller, "sum.h": "int sum_cells(int first);\n" },
    { ...caller, "sum.h": "int sum_cells(int first, int last);\n" },
  );
  expect(findings.map(({ rule }) => rule)).toContain("missing-argument");
  expect(unchecked).toMatchObject([{ path: "main.c", line, reason: "a macro's expansion is too large to read" }]);
});

test("a name is followed into an included file, however many others include it or declare the name", async () => {
  const many = (make: (index: number) => [string, string]) =>
    Object.fromEntries(Array.from({ length: 30 }, (_, index) => make(index)));
  const same = {
    ...many((index) => [`parts/part${index}.h`, `struct Part${index} { int count_rows(); };\n`]),
    ...many((index) => [
      `units/unit${index}.cpp`,
      `#include "../parts/part${index}.h"\n#include "../rows.h"\n#include "../body.inl"\n`,
    ]),
    "body.inl": "inline int doubled() { return 2 * count_rows(1); }\n",
  };
  const { findings } = await reviewFiles(
    { ...same, "rows.h": "int count_rows(int table);\n" },
    { ...same, "rows.h": "int count_rows(int table, int from);\n" },
  );
  expect(findings.filter(({ status }) => status === "confirmed")).toMatchObject([{ path: "body.inl", line: 1 }]);
});
