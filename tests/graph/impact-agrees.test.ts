import { expect, test } from "vitest";
import { Budget } from "../../src/base/budget.js";
import { LineDiff } from "../../src/changes/line-diff.js";
import { Sides } from "../../src/check/sides.js";
import { impactOf } from "../../src/commands/impact/impact.js";
import { DEFAULT_LIMITS, workLimitsOf } from "../../src/config/limits.js";
import { FactsStore } from "../../src/facts/facts-store.js";
import { fixtureNames, isFlagged, readFixture, reviewFiles, treeOf } from "../support/fixture.js";

const KNOWN_MISSES: Record<string, string[]> = {
  // The line does not name the method. It hands the value to an interface that needs it.
  "mismatched-value/go-type-lost-a-method": ["Write print.go:7"],
  "mismatched-value/go-handler-that-lost-its-method": ["ServeHTTP routes.go:5"],
  // The line is the type's own, which now lacks the method.
  "missing-implementation/java-standard-interface": ["run Job.java:1"],
  // The word is also a view's name, and `impact` takes it for that.
  "stale-key/django-settings-commands-and-routes": ["weigh post/test_views.py:2"],
};

/** The places that `impact` lists for a name, in each of its meanings. */
async function impactPlaces(files: Record<string, string>, name: string): Promise<Set<string>> {
  const tree = treeOf(files);
  const { head } = new Sides({ base: tree, head: tree }, new FactsStore(), new Budget(workLimitsOf(DEFAULT_LIMITS)));
  const first = await impactOf(head, name);
  const impacts = [first];
  for (const choice of first.choices) impacts.push(await impactOf(head, `${choice.path}:${choice.name}`));
  return new Set(
    impacts.flatMap(({ places, target }) => [...places.map(({ id }) => id), `${target?.path}:${target?.line}`]),
  );
}

test.for(fixtureNames())("impact before a rename lists what check reports after it: %s", async (name) => {
  const { before, after } = readFixture(name);
  const { changes, findings } = await reviewFiles(before, after);
  const unlisted: string[] = [];
  for (const change of changes.filter(({ kind }) => kind === "renamed")) {
    const placesBefore = findings.flatMap((finding) => {
      const { path, line } = finding;
      // A heading is nothing that `impact` can be asked about.
      if (finding.rule === "stale-anchor") return [];
      if (finding.change !== change.id || !isFlagged(finding) || !(path in before)) return [];
      const old = LineDiff.between(before[path], after[path]).baseLine(line);
      return old === undefined ? [] : `${path}:${old}`;
    });
    if (placesBefore.length === 0) continue;
    const listed = await impactPlaces(before, change.name);
    unlisted.push(...placesBefore.filter((place) => !listed.has(place)).map((place) => `${change.name} ${place}`));
  }
  expect(unlisted).toEqual(KNOWN_MISSES[name] ?? []);
});
