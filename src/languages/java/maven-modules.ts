/** Which modules of a Maven build are compiled against which. */

import { groupBy, memoised, once, unique } from "../../base/collections.js";
import { ancestorsOf, joinPath } from "../../base/paths.js";
import type { Tree } from "../../snapshot/tree.js";

const COMMENT_OR_CATALOGUE = /<!--[\s\S]*?-->|<(dependencyManagement|exclusions)>[\s\S]*?<\/\1>/g;
const SECTION = /<(parent|dependencies|build|profiles|reporting)>[\s\S]*<\/\1>/g;
const ARTIFACT = /<artifactId>\s*([^<\s]+)/g;
const BORROWS_SOURCES = /<(source|sourceDirectory|testSourceDirectory)>[^<]*\.\./;

/** The `pom.xml` of a file's module, if that surely does not depend on the module of another, at any remove. */
export function lackingDependency(tree: Tree): (from: string, path: string) => string | undefined {
  const textOf = memoised((manifest) => (tree.text(manifest) ?? "").replace(COMMENT_OR_CATALOGUE, ""));
  const artifactsIn = (text: string) => [...text.matchAll(ARTIFACT)].map(([, name = ""]) => name);
  const byArtifact = once(() =>
    groupBy(tree.filesNamed("pom.xml"), (manifest) => artifactsIn(textOf(manifest).replace(SECTION, ""))[0]),
  );
  const manifestOf = (path: string) =>
    ancestorsOf(path)
      .map((folder) => joinPath(folder, "pom.xml"))
      .find((manifest) => tree.has(manifest));

  /** Every artifact that a manifest names counts, its parent and its plugins too. */
  const reachedFrom = memoised((manifest) => {
    const reached = new Set([manifest]);
    for (const each of reached)
      for (const name of unique(artifactsIn(textOf(each))))
        for (const next of byArtifact().get(name) ?? []) reached.add(next);
    return reached;
  });

  return (from, path) => {
    const [user, home] = [manifestOf(from), manifestOf(path)];
    if (!user || !home || reachedFrom(user).has(home)) return undefined;
    const isComputed = (manifest: string) =>
      artifactsIn(textOf(manifest)).some((name) => name.includes("${")) || BORROWS_SOURCES.test(textOf(manifest));
    return [home, ...reachedFrom(user)].some(isComputed) ? undefined : user;
  };
}
