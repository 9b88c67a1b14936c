import { expect, test } from "vitest";
import { reviewFiles } from "../support/fixture.js";

test("a result is followed through any number of locals", async () => {
  const steps = Array.from({ length: 3000 }, (_, at) => `\tv${at + 1} := v${at}\n`).join("");
  const use = `package depot\n\nfunc show() string {\n\tv0 := Find()\n${steps}\treturn v3000.Label\n}\n`;
  const treeWith = (result: string) => ({
    "go.mod": "module depot\n",
    "find.go": `package depot\n\ntype Crate struct{ Label string }\n\nfunc Find() (found ${result}) { return }\n`,
    "show.go": use,
  });
  const { findings, unchecked } = await reviewFiles(treeWith("Crate"), treeWith("[]Crate"));
  expect(findings).toMatchObject([{ rule: "missing-member", status: "confirmed", path: "show.go", line: 3005 }]);
  expect(unchecked).toEqual([]);
});

test("a changed type is judged beside a match of thousands of arms", async () => {
  const arms = Array.from({ length: 3000 }, (_, at) => `        ${at} => crate::label(${at}),\n`).join("");
  const show = `pub fn show(code: u32) -> usize {\n    let text = match code {\n${arms}        _ => crate::label(0),\n    };\n    text.len()\n}\n`;
  const treeWith = (result: string) => ({
    "Cargo.toml": '[package]\nname = "depot"\nedition = "2021"\n',
    "src/lib.rs": `mod show;\npub fn label(code: u32) -> String { todo!() }\npub fn size() -> ${result} { 1 }\n`,
    "src/show.rs": `${show}pub fn twice() -> u8 { crate::size() }\n`,
  });
  const { findings } = await reviewFiles(treeWith("u8"), treeWith("u64"));
  expect(findings).toMatchObject([{ rule: "mismatched-value", status: "confirmed", path: "src/show.rs" }]);
});
