import { folderOf, isInside, nameOf } from "../../base/paths.js";
import { mentions, occurrences, type Span } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { fateOf } from "../../changes/symbols.js";
import { CERTAIN } from "../../model/certainty.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { defineRule, type Proposal } from "../rule.js";
import { proposeFor } from "./mention-search.js";

const FIXTURE = /@(pytest(_asyncio)?\.)?(yield_)?fixture\b/;
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/;
/** A project may override one of pytest's own, which is there again once the override goes. */
const BUILT_IN =
  /^(tmp_?(path|dir)(_factory)?|cap(sys|fd|log)\w*|monkeypatch|request|cache|recwarn|pytestconfig|mocker|event_loop\w*|anyio_backend|client|db|settings|benchmark)$/;

export const staleFixtureRequest = defineRule({
  id: "stale-fixture-request",
  summary: "A test asks for a pytest fixture that the patch renamed, removed or moved out of its reach.",
  details: [
    "It reads a test's parameters, `usefixtures` and `getfixturevalue`. It also finds a `parametrize` that names a parameter which its test lost.",
  ],
  limits:
    "Fixtures of installed plugins are not known, so a request for a removed fixture with a one-word name is only suspected.",
  mend: "Ask for the fixture by its new name, or move it to a `conftest.py` above the test.",
  example: `
@@ tests/conftest.py
 import pytest
 @pytest.fixture
-def full_cart():
+def filled_cart():
     return [40]
@@ tests/test_cart.py
 def test_size(full_cart):
     assert len(full_cart) == 1`,
  *check({ head, patch }) {
    for (const change of patch.symbols) {
      const { kind, before, after, cause } = change;
      yield* unclaimedValues(head, change);
      if (!before || !/^(removed|renamed|moved)$/.test(kind) || !isFixture(before) || BUILT_IN.test(before.name))
        continue;
      const { name } = before;
      const files = filesMentioning(head, name);
      const suppliers = files.filter((file) => supplies(file, name)).map(({ path }) => path);
      const newName = kind === "renamed" ? after?.name : undefined;
      for (const file of files) {
        if (!reaches(before.path, patch.basePathOf(file.path) ?? file.path)) continue;
        if (suppliers.some((path) => reaches(path, file.path))) continue;
        const certainty = kind !== "removed" || name.includes("_") ? CERTAIN : { doubt: "a plugin may supply it" };
        // A test's `parametrize` also supplies the fixtures that the test uses.
        const isParametrised = files.some((test) => reaches(file.path, test.path) && parametrises(test, name));
        for (const span of requestsIn(file, name, isParametrised)) {
          // No edit is offered: a parameter's uses in the body would have to change with it.
          yield proposeFor({ path: file.path, ...span }, certainty, {
            message: newName
              ? `the fixture \`${name}\` was ${fateOf(change)}`
              : `no fixture \`${name}\` reaches this test`,
            help: newName ? `ask for \`${newName}\`` : "remove the request, or supply the fixture",
            cause,
          });
        }
      }
    }
  },
});

/** pytest refuses to collect a test that is parametrised over a name which neither it nor a fixture takes. */
function* unclaimedValues(head: Resolver, { kind, before, after, cause }: SymbolChange): Iterable<Proposal> {
  if (kind !== "signature" || !before || !after?.path.endsWith(".py")) return;
  const { file, declaration } = after;
  const marks = file
    .referencesTo("parametrize")
    .filter(({ start }) => start >= declaration.extent.start && start < declaration.start);
  for (const { name } of marks.length > 0 ? (before.declaration.parameters ?? []) : []) {
    const takesIt = (symbol: CodeSymbol) => symbol.declaration.parameters?.some((each) => each.name === name);
    const hasUse = (other: SourceFile) =>
      other.symbols.some(
        (each) => (each.name === name || takesIt(each)) && each.kind !== "parameter" && isFixture(each),
      );
    if (takesIt(after) || filesMentioning(head, name).some(hasUse)) continue;
    for (const names of marks.flatMap(({ call }) => call?.arguments[0] ?? [])) {
      const [at] = occurrences(file.lines.slice(names), name);
      if (!at) continue;
      yield proposeFor({ path: file.path, start: names.start + at.start, end: names.start + at.end }, CERTAIN, {
        message: `\`${after.name}\` no longer takes \`${name}\``,
        help: "name the parameter as the test does, or remove it with its values",
        cause,
      });
    }
  }
}

/** Where tests ask for a declaration as a fixture. Nothing if it is none. */
export const fixtureRequestsOf = (resolver: Resolver, symbol: CodeSymbol): { file: SourceFile; start: number }[] =>
  (isFixture(symbol) ? filesMentioning(resolver, symbol.name) : [])
    .filter(({ path }) => reaches(symbol.path, path))
    .flatMap((file) => requestsIn(file, symbol.name).map(({ start }) => ({ file, start })));

const filesMentioning = (resolver: Resolver, name: string): SourceFile[] =>
  resolver.tree.search(name).flatMap((path) => (path.endsWith(".py") ? (resolver.file(path) ?? []) : []));

/** The decorators of a function, and its `def`. */
function headerOf({ file: { lines }, declaration, line }: CodeSymbol): string {
  let first = line;
  while (first > 1 && lines.line(first - 1).trim() !== "") first -= 1;
  return lines.text.slice(Math.min(declaration.extent.start, lines.spanOf(first).start), declaration.start);
}

const isFixture = (symbol: CodeSymbol): boolean => symbol.path.endsWith(".py") && FIXTURE.test(headerOf(symbol));

/** A module that is not a test may be loaded as a plugin, and then reaches every test. */
function reaches(from: string, to: string): boolean {
  return nameOf(from) === "conftest.py" ? isInside(to, folderOf(from)) : from === to || !TEST_FILE.test(from);
}

function supplies(file: SourceFile, name: string): boolean {
  const isNamed = new RegExp(`(fixture\\([^)]*name=|metafunc\\.parametrize\\(\\s*)["']${name}["']`).test(
    file.lines.text,
  );
  const isImported = (symbol: CodeSymbol) => symbol.kind === "import" && TEST_FILE.test(file.path);
  return (
    isNamed ||
    file
      .named(name)
      .some((symbol) => isImported(symbol) || (symbol.kind !== "parameter" && !symbol.isLocal && isFixture(symbol)))
  );
}

const parametrises = (file: SourceFile, name: string): boolean =>
  file.referencesTo("parametrize").some(({ call }) => {
    const [names] = call?.arguments ?? [];
    return names !== undefined && mentions(file.lines.slice(names), name);
  });

function requestsIn({ symbols, facts, lines }: SourceFile, name: string, skipsFixtures = false): Span[] {
  const parameters = symbols.flatMap((symbol) => {
    const parameter = symbol.declaration.parameters?.find((each) => each.name === name && !each.optional);
    if (!parameter || symbol.isLocal || (isFixture(symbol) ? skipsFixtures : !symbol.name.startsWith("test")))
      return [];
    const marks =
      headerOf(symbol) + (symbol.owner ? headerOf(symbol.owner) : "") + (/^pytestmark.*/m.exec(lines.text)?.[0] ?? "");
    const isGiven = /@(\w+\.)*(patch|given)\b/.test(marks) || (marks.includes("parametrize") && mentions(marks, name));
    return isGiven ? [] : [{ start: parameter.start, end: parameter.start + name.length }];
  });
  const strings = facts.strings.filter((string) => {
    const before = lines.text.slice(Math.max(0, string.start - 200), string.start);
    return lines.slice(string) === name && /\b(usefixtures|getfixturevalue|lazy_fixture)\([^()]*$/.test(before);
  });
  return [...parameters, ...strings];
}
