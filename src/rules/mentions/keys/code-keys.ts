/** Code stopped reading or writing a key, such as a setting or a route, and configs, docs or tests still hold it. */

import { entriesOf } from "../../../artifacts/data/index.js";
import { isUseOf } from "../../../artifacts/names/key-uses.js";
import { isSample, type Mention } from "../../../artifacts/names/mentions.js";
import { essenceOf, spellingsOf } from "../../../artifacts/names/spellings.js";
import { folderOf, isInside } from "../../../base/paths.js";
import { isDistinctive, mentions, wordsOf } from "../../../base/text.js";
import { definersOf, isInManifest, isRespelled, isWrittenAnew, type LostKey } from "../../../changes/keys.js";
import { isReadByImage, serviceHolding, serviceSetAt } from "../../../frameworks/services.js";
import { isSourcePath } from "../../../languages/index.js";
import { BY_SPELLING, CERTAIN, type Certainty, decide, FAINTLY, UNRELATED } from "../../../model/certainty.js";
import { isType } from "../../../model/facts.js";
import type { Tree } from "../../../snapshot/tree.js";
import type { Context } from "../../rule.js";
import { findLeftovers, isDeclaredInCode, isPartOfLongerKey, type Leftover, MAY_BE_EXTERNAL } from "./search.js";

/** The strings of a tool's config are the tool's own words, which other configs use as they like. */
const TOOL_CONFIG = /(\.config|(^|\/)\.\w+rc)\.[cm]?[jt]s$/;

export async function usesOfCodeKey(context: Context, key: LostKey): Promise<Leftover[]> {
  const { kind, name, newName } = key;
  const isDottedSetting = kind === "setting" && name.includes(".");
  if (!isDottedSetting && context.head.tree.search(name).length === 0) return [];
  const { tree } = context.head;
  const definers = definersOf(key, context.head);
  const neighbours = otherServicesAmong(definers, key, tree);
  const isStillDefined = definers.length > 0 && neighbours.length === 0;
  if ((isStillDefined && !isHalfRenamed(context, key)) || hasAnotherMeaning(context, key)) return [];
  const isRenamed = newName !== undefined && kind !== "literal" && !isStillDefined;
  const isDroppedString = kind === "literal" && newName === undefined;
  const atBest = isRenamed && !(kind === "environment" && isReadByImage(tree, name)) ? CERTAIN : MAY_BE_EXTERNAL;
  const found = await findLeftovers(context, key, (mention) => {
    const { form, before, after, role, path } = mention;
    if (kind === "route" ? /^-\w/.test(after) : isPartOfLongerKey(mention)) return UNRELATED;
    const service = neighbours.length > 0 ? serviceSetAt(tree, path, mention.start) : undefined;
    const isShared = neighbours.length > 0 && service !== serviceHolding(tree, key.path);
    const lacksNewName = newName !== undefined && !mentions(mention.lines.text, newName);
    const isBeside = folderOf(path) !== "" && folderOf(path) === folderOf(key.path);
    const isLikelyMeant = (form === "key" || isBeside || wordsOf(name).length > 2) && !TOOL_CONFIG.test(key.path);
    // As in `@shop/vue-cart` or `Inspector.get_keys`, and not in the selector `pre.demo-code`.
    const endsLongerName = (name.includes("-") ? /\w\/$/ : /\w[./]$/).test(before);
    return decide([
      [isShared && (service !== undefined || !lacksNewName), UNRELATED],
      // `process.env.PORT` is the one way to write a key as code.
      [form === "code" && !/\benv\w*\.$/.test(before), UNRELATED],
      // A string that named a function is no key, and an example that calls the function does not use it.
      [newName === undefined && name.includes(".") && after.startsWith("("), UNRELATED],
      // Code has many reasons of its own to hold a string that other code merely dropped.
      [isDroppedString && isSourcePath(path), UNRELATED],
      [isDroppedString && endsLongerName, UNRELATED],
      [isSample(key.path) && !isInside(path, folderOf(key.path)), UNRELATED],
      [isDroppedString && !isLikelyMeant, isDistinctive(name) ? FAINTLY : UNRELATED],
      [!isUseOf(kind, mention), isDistinctive(name) ? BY_SPELLING : UNRELATED],
      [!isDistinctive(name), isRenamed ? BY_SPELLING : UNRELATED],
      [isShared, { doubt: `\`${neighbours[0]}\` still reads it, and this may be set for that service alone` }],
      [role === "config" || role === "docs", atBest],
      [true, BY_SPELLING],
    ]);
  });
  if (!isDottedSetting || isStillDefined) return found;
  return [...found, ...(await asNestedKeys(context, key, atBest)), ...(await asVariable(context, key))];
}

/** The services that still read a variable, if the one that stopped and the code that all share are not among them. */
function otherServicesAmong(readers: readonly string[], { kind, path }: LostKey, tree: Tree): string[] {
  const own = kind === "environment" && readers.length > 0 ? serviceHolding(tree, path) : undefined;
  const services = own === undefined ? [] : readers.map((reader) => serviceHolding(tree, reader) ?? own);
  return services.includes(own ?? "") ? [] : services;
}

/** One reader took up a name that is new to the repository, so the readers that kept the old one are behind. */
const isHalfRenamed = ({ base }: Context, { name, newName, isExactRename }: LostKey): boolean =>
  Boolean(isExactRename) && newName !== undefined && base.tree.search(newName).length === 0 && isDistinctive(name);

function hasAnotherMeaning(context: Context, key: LostKey): boolean {
  const { head, patch } = context;
  const { kind, name, newName } = key;
  const canBindToDeclaration = kind !== "environment" && kind !== "route";
  if (isRespelled(key, head, patch) || isHost(name, head.tree)) return true;
  if (!newName && isWrittenAnew(name, head, patch)) return true;
  if (!newName && canBindToDeclaration && isDeclaredInCode(context, name)) return true;
  return (
    (kind === "literal" && (isInManifest(name, head) || namesOwnType(context, key))) || namesModule(name, head.tree)
  );
}

const isHost = (name: string, tree: Tree): boolean => name.includes(".") && tree.search(`://${name}`).length > 0;

/** A log tag, say, that spelled the name of a type beside it. What else has that name means the type. */
const namesOwnType = ({ head }: Context, { path, name }: LostKey): boolean =>
  head
    .file(path)
    ?.named(name)
    .some(({ declaration }) => isType(declaration)) ?? false;

/** A dotted string that leads into a folder or file of the tree only repeats the name of a module. */
function namesModule(name: string, tree: Tree): boolean {
  const path = name.replaceAll(".", "/");
  return (
    name.includes(".") && ["", "src/"].some((root) => tree.hasFolder(root + path) || tree.has(`${root}${path}.py`))
  );
}

/** `server.maxIdle` written as `max-idle` under `server`. */
async function asNestedKeys(context: Context, { name, newName }: LostKey, certainty: Certainty): Promise<Leftover[]> {
  const { tree } = context.head;
  const parent = name.slice(0, name.lastIndexOf(".") + 1);
  const newLeaf = newName?.startsWith(parent) ? newName.slice(parent.length) : undefined;
  const leaf = { name: name.slice(parent.length), newName: newLeaf?.includes(".") ? undefined : newLeaf };
  const judge = ({ form, entry }: Mention) =>
    form === "key" && entry?.path.at(-1) !== name && essenceOf(entry?.path.join("") ?? "") === essenceOf(name)
      ? certainty
      : UNRELATED;
  const mayNest = (path: string) =>
    /\.(ya?ml|json|toml|ini)/.test(path) &&
    mentions(tree.text(path) ?? "", name.split(".")[0] ?? "") &&
    entriesOf(tree, path) !== undefined;
  const found: Leftover[] = [];
  for (const spelling of spellingsOf(leaf, ["kebab"]))
    found.push(...(await findLeftovers(context, spelling, judge, mayNest)));
  return found;
}

/** `server.maxIdle` written as `SERVER_MAX_IDLE`. */
async function asVariable(context: Context, key: LostKey): Promise<Leftover[]> {
  const [, variable] = spellingsOf(key, ["upper"]);
  if (!variable || wordsOf(key.name).length < 3) return [];
  return findLeftovers(context, variable, (mention) =>
    mention.form !== "code" && isUseOf("environment", mention) ? BY_SPELLING : UNRELATED,
  );
}
