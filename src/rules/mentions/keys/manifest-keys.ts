/** A manifest's names belong to its folder, so the nearest file that defines a name answers for a mention of it. */

import { entriesOf } from "../../../artifacts/data/index.js";
import type { KeyKind } from "../../../artifacts/names/key-definition.js";
import { isUseOf } from "../../../artifacts/names/key-uses.js";
import { type Mention, standsAlone } from "../../../artifacts/names/mentions.js";
import { spellingsOf } from "../../../artifacts/names/spellings.js";
import { ancestorsOf, folderOf, isInside, joinPath, nameOf, sharedDepth } from "../../../base/paths.js";
import { isDistinctive } from "../../../base/text.js";
import { definersOf, type LostKey } from "../../../changes/keys.js";
import { isSourcePath } from "../../../languages/index.js";
import { BY_SPELLING, CERTAIN, type Certainty, decide, FAINTLY, UNRELATED } from "../../../model/certainty.js";
import type { Tree } from "../../../snapshot/tree.js";
import type { Context } from "../../rule.js";
import { isNewlyWritten } from "../mention-search.js";
import { findLeftovers, isPartOfLongerKey, type Leftover, MAY_BE_EXTERNAL } from "./search.js";

/** Each package has its own of these. The other kinds are shared by the whole repository. */
const PER_PACKAGE: ReadonlySet<KeyKind> = new Set(["script", "feature"]);
/** Nothing outside the repository can supply one of these. */
const NEVER_EXTERNAL: ReadonlySet<KeyKind> = new Set(["script", "feature", "option"]);

/** Whether the nearest manifest of its kind above a file is the one that lost the key. */
const isInPackageOf = ({ path }: LostKey, file: string, tree: Tree): boolean =>
  ancestorsOf(file).find((folder) => tree.has(joinPath(folder, nameOf(path)))) === folderOf(path);

export async function importsOfDependency(context: Context, key: LostKey): Promise<Leftover[]> {
  const { head } = context;
  const manifest = nameOf(key.path);
  // Node also finds what an enclosing package installs, and the packages of its workspace.
  const isStillInstalled =
    manifest === "package.json" &&
    (definersOf(key, head).some((other) => isInside(key.path, folderOf(other))) ||
      definersOf({ ...key, kind: "package" }, head).length > 0);
  if (isStillInstalled) return [];
  const spelling = manifest === "Cargo.toml" ? (spellingsOf(key, ["snake"]).at(-1) ?? key) : key;
  const judge = (mention: Mention) => (isUseOf(key.kind, mention) && !mention.isComment ? MAY_BE_EXTERNAL : UNRELATED);
  return findLeftovers(context, spelling, judge, (file) => isSourcePath(file) && isInPackageOf(key, file, head.tree));
}

export async function usesOfManifestKey(context: Context, key: LostKey): Promise<Leftover[]> {
  const definers = definersOf(key, context.head);
  if (definers.length > 0 && !PER_PACKAGE.has(key.kind)) return [];
  // Yarn, pnpm and Bun run a program of that name when there is no such script.
  const isProgram =
    key.kind === "script" &&
    (["target", "dependency"] as const).some((kind) => definersOf({ ...key, kind }, context.head).length > 0);
  const runsProgram = ({ before }: Mention) => isProgram && /\b(yarn|pnpm|bun run|yarn run) +$/.test(before);
  // Who renames a variable and writes its old name anew reads it for those who still set it.
  const isKeptReadable = (mention: Mention) => key.kind === "variable" && isNewlyWritten(context, mention);
  const judge = (mention: Mention) =>
    runsProgram(mention) || isKeptReadable(mention)
      ? UNRELATED
      : certaintyOf(mention, key, definers, context.head.tree);
  return findLeftovers(context, key, judge, (file) => key.kind !== "variable" || !isSourcePath(file));
}

/** `definers` are the other manifests that still have a key of that name. */
function certaintyOf(mention: Mention, key: LostKey, definers: readonly string[], tree: Tree): Certainty | undefined {
  const { kind, name } = key;
  const { before, after, entry, form, path } = mention;
  const isPartOfScript = kind === "script" && (/\w:$/.test(before) || /^:\w/.test(after));
  if (isPartOfScript || isPartOfLongerKey(mention)) return UNRELATED;
  const isUse = isUseOf(kind, mention);
  const namesItsCrate = kind === "feature" && (before.endsWith("/") || /dependencies/.test(entry?.path.join() ?? ""));
  const isInPackage = isInPackageOf(key, path, tree);
  const isDefinedElsewhere = definers.length > 0;
  // Source and manifests mean their own package. A command may be run in any.
  const meansOwnPackage = isSourcePath(path) || nameOf(path) === nameOf(key.path);
  const isUnambiguous =
    (!isDefinedElsewhere || meansOwnPackage) && (PER_PACKAGE.has(kind) || kind === "package" || isDistinctive(name));
  const isOwnString = form === "string" && standsAlone(mention) && isInPackage && name.includes("-");
  return decide([
    // A sentence may "make changes" without running a target.
    [kind === "target" && form === "prose" && !isDistinctive(name), UNRELATED],
    [namesItsCrate, namesItsCrate && isUse && isFeatureOfCrate(mention, key, tree) ? CERTAIN : UNRELATED],
    // Test data that a tool wrote down, or that is a project of its own.
    [mention.role === "fixture", isDistinctive(name) ? FAINTLY : UNRELATED],
    [definers.some((other) => sharedDepth(other, path) > sharedDepth(key.path, path)), UNRELATED],
    [PER_PACKAGE.has(kind) && !isInPackage && (isDefinedElsewhere || meansOwnPackage), UNRELATED],
    [isUse && isUnambiguous && (NEVER_EXTERNAL.has(kind) || key.newName !== undefined), CERTAIN],
    // Any script has a `version` of its own.
    [kind === "variable" && /^[a-z]+$/.test(name) && !isInPackage, UNRELATED],
    [isUse, MAY_BE_EXTERNAL],
    [kind === "variable" || form === "code" || (isDefinedElsewhere && form !== "string"), UNRELATED],
    [isDistinctive(name) || isOwnString, BY_SPELLING],
  ]);
}

/** `"shop/tls"`, or `features = ["tls"]` under the dependency `shop`. */
function isFeatureOfCrate({ before, entry }: Mention, key: LostKey, tree: Tree): boolean {
  const crate = entriesOf(tree, key.path)?.find(({ path }) => path.join("/") === "package/name")?.value?.text;
  return before.replace(/\??\/$/, "").endsWith(`"${crate}`) || entry?.path.at(-2) === crate;
}
