import fc from "fast-check";
import { expect, test } from "vitest";
import { LineDiff } from "../src/changes/line-diff.js";
import { isSourcePath } from "../src/languages/index.js";
import { mentions } from "../src/model/text.js";
import { WordFilter, wordHashes } from "../src/snapshot/word-filter.js";
import { fixtureNames, readFixture, reviewFiles } from "./support/fixture.js";

const lines = fc.array(fc.constantFrom("a", "b", "c", "d", "e", "f", "}"), { minLength: 1, maxLength: 40 });

test("a line diff rebuilds the head from the base", () => {
  fc.assert(
    fc.property(lines, lines, (base, head) => {
      const rebuilt = [...base];
      for (const { baseStart, baseEnd, headStart, headEnd } of new LineDiff(
        base.join("\n"),
        head.join("\n"),
      ).hunks.toReversed()) {
        rebuilt.splice(baseStart - 1, baseEnd - baseStart, ...head.slice(headStart - 1, headEnd - 1));
      }
      expect(rebuilt).toEqual(head);
    }),
  );
});

test("the word filter never rules out a text that has the term", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(..."ab_1 ./\u00e9\n"), minLength: 1, maxLength: 80 }),
      fc.nat(),
      fc.nat(12),
      (text, at, length) => {
        const term = text.slice(at % text.length, (at % text.length) + length + 1);
        fc.pre(mentions(text, term));
        expect(new WordFilter(text).mayHold(wordHashes(term))).toBe(true);
      },
    ),
  );
});

test("a file with any stretch cut out of it still gets a report", async () => {
  const files = fixtureNames().flatMap((name) => {
    const { after } = readFixture(name);
    return Object.keys(after)
      .filter(isSourcePath)
      .map((path) => ({ name, path }));
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...files), fc.nat(), fc.nat(60), async ({ name, path }, at, length) => {
      const { before, after } = readFixture(name);
      const start = at % (after[path].length + 1);
      const { findings } = await reviewFiles(before, {
        ...after,
        [path]: after[path].slice(0, start) + after[path].slice(start + length),
      });
      expect(findings.filter(({ line, column }) => !(line >= 1 && column >= 1))).toEqual([]);
    }),
    { numRuns: Number(process.env.LEFTOUT_PROPERTY_RUNS ?? 300), seed: 1 },
  );
});
