import type { Graph } from "../graph/graph.js";
import type { Entity, Unit } from "../graph/unit.js";
import { folderOf, isInside, nameOf } from "../model/paths.js";
import { mentions, type Span } from "../model/text.js";
import { defineRule } from "./rule.js";
import { EXACT, proposeFor } from "./support/mention-search.js";

const FIXTURE = /@(pytest(_asyncio)?\.)?(yield_)?fixture\b/;
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/;
/** A project may override one of pytest's own, which is there again once the override goes. */
const BUILT_IN =
  /^(tmp_?(path|dir)(_factory)?|cap(sys|fd|log)\w*|monkeypatch|request|cache|recwarn|pytestconfig|mocker|event_loop\w*|anyio_backend|client|db|settings|benchmark)$/;

export const staleFixtureRequest = defineRule({
  id: "stale-fixture-request",
  summary: "A test asks for a pytest fixture that the patch renamed, removed or moved out of its reach.",
  limits:
    "Fixtures of installed plugins are not known, so a request for a removed fixture with a one-word name is only suspected.",
  *check({ head, patch }) {
    for (const { kind, before, after, cause } of patch.symbols) {
      if (!before || !/^(removed|renamed|moved)$/.test(kind) || !isFixture(before) || BUILT_IN.test(before.name))
        continue;
      const { name } = before;
      const units = unitsMentioning(head, name);
      const suppliers = units.filter((unit) => supplies(unit, name)).map(({ path }) => path);
      const newName = kind === "renamed" ? after?.name : undefined;
      for (const unit of units) {
        if (!reaches(before.path, patch.basePathOf(unit.path) ?? unit.path)) continue;
        if (suppliers.some((path) => reaches(path, unit.path))) continue;
        const tie = kind !== "removed" || name.includes("_") ? EXACT : { doubt: "a plugin may supply it" };
        for (const span of requestsIn(unit, name)) {
          // No edit is offered: a parameter's uses in the body would have to change with it.
          yield proposeFor({ path: unit.path, ...span }, tie, {
            message: newName
              ? `the fixture \`${name}\` was renamed to \`${newName}\``
              : `no fixture \`${name}\` reaches this test`,
            help: newName ? `ask for \`${newName}\`` : "remove the request, or supply the fixture",
            cause,
          });
        }
      }
    }
  },
});

const unitsMentioning = (graph: Graph, name: string): Unit[] =>
  graph.tree.search(name).flatMap((path) => (path.endsWith(".py") ? (graph.unit(path) ?? []) : []));

/** The decorators of a function, and its `def`. */
function headerOf({ unit: { lines }, declaration, line }: Entity): string {
  let first = line;
  while (first > 1 && lines.line(first - 1).trim() !== "") first -= 1;
  return lines.text.slice(Math.min(declaration.extent.start, lines.spanOf(first).start), declaration.start);
}

const isFixture = (entity: Entity): boolean => entity.path.endsWith(".py") && FIXTURE.test(headerOf(entity));

/** A module that is not a test may be loaded as a plugin, and then reaches every test. */
function reaches(from: string, to: string): boolean {
  return nameOf(from) === "conftest.py" ? isInside(to, folderOf(from)) : from === to || !TEST_FILE.test(from);
}

function supplies(unit: Unit, name: string): boolean {
  const isNamed = new RegExp(`(fixture\\([^)]*name=|metafunc\\.parametrize\\(\\s*)["']${name}["']`).test(
    unit.lines.text,
  );
  const isImported = (entity: Entity) => entity.kind === "import" && TEST_FILE.test(unit.path);
  return (
    isNamed ||
    unit
      .named(name)
      .some((entity) => isImported(entity) || (entity.kind !== "parameter" && !entity.isLocal && isFixture(entity)))
  );
}

function requestsIn({ entities, facts, lines }: Unit, name: string): Span[] {
  const parameters = entities.flatMap((entity) => {
    const parameter = entity.declaration.parameters?.find((each) => each.name === name && !each.optional);
    if (!parameter || entity.isLocal || !(entity.name.startsWith("test") || isFixture(entity))) return [];
    const marks =
      headerOf(entity) + (entity.owner ? headerOf(entity.owner) : "") + (/^pytestmark.*/m.exec(lines.text)?.[0] ?? "");
    const isGiven = /@(\w+\.)*(patch|given)\b/.test(marks) || (marks.includes("parametrize") && mentions(marks, name));
    return isGiven ? [] : [{ start: parameter.start, end: parameter.start + name.length }];
  });
  const strings = facts.strings.filter((string) => {
    const before = lines.text.slice(Math.max(0, string.start - 200), string.start);
    return lines.slice(string) === name && /\b(usefixtures|getfixturevalue|lazy_fixture)\([^()]*$/.test(before);
  });
  return [...parameters, ...strings];
}
