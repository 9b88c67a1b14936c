import { expect, test } from "vitest";
import { spacedAsIn, withoutSpace } from "../../src/base/text.js";

test.for([
  ["void add(const std::string &name)", "conststd::string&", "const std::string &"],
  ["fn add(out: &'a mut dyn io::Write)", "&mutdynWrite", "&'a mut dyn io::Write"],
  ["fn all() -> Map<\n    Key,\n    u8>", "Map<Key,u8>", "Map< Key, u8>"],
  ["fn add(size: usize)", "Vec<u8>", "Vec<u8>"],
])("a type in %j is shown as it is written", ([source, compact, shown]) => {
  expect(spacedAsIn(source, compact)).toBe(shown);
});

test("a type with thousands of members is shown whole", () => {
  const type = `{ ${Array.from({ length: 3000 }, (_, at) => `key${at}: string;`).join(" ")} }`;
  expect(spacedAsIn(`function load(): ${type} {}`, withoutSpace(type))).toBe(type);
});
