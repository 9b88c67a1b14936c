/** A config, message or schema file changed a key, and what reads it did not follow. */

import { isPartOfLongerName, type Mention, roleAt, standsAlone } from "../../../artifacts/names/mentions.js";
import { spellingsOf } from "../../../artifacts/names/spellings.js";
import { folderOf, joinPath, nameOf } from "../../../base/paths.js";
import { definersOf, type LostKey } from "../../../changes/keys.js";
import { BY_SPELLING, type Certainty, UNRELATED } from "../../../model/certainty.js";
import type { Context } from "../../rule.js";
import { findLeftovers, isDeclaredInCode, isPartOfLongerKey, type Leftover, MESSAGES } from "./search.js";

const GENERATES_ACCESSORS = /\.(proto|thrift|fbs)$/;
const CONFIG_OBJECT = /\b(env|\w*([cC]onf(ig)?|cfg|[sS]ettings))\.$/;
const MAY_HAVE_DEFAULT: Certainty = { doubt: "the key may have a default, or be set elsewhere" };
const MAY_HAVE_FALLBACK: Certainty = { doubt: "the code may do without it" };
const JSON_IMPORT = /(?<![\w$])([\w$]+)\s*(?:from|=\s*require\()\s*["'](\.[^"'\n]*\.json)["']/g;

const isCode = (path: string): boolean => roleAt(path) === "code";

/** A key that is only removed falls back on its default, but a message has none. */
export async function readersOfDataKey(context: Context, key: LostKey): Promise<Leftover[]> {
  const { head } = context;
  const { name, newName, path } = key;
  const isLost = newName
    ? !head.tree.search(newName).some(isCode)
    : MESSAGES.test(path) && definersOf(key, head).length === 0;
  const members = await membersOfImport(context, key);
  if (!isLost) return members;
  const found = await findLeftovers(context, key, (each) => (isLookup(each) ? MAY_HAVE_DEFAULT : UNRELATED), isCode);
  return [...members, ...found, ...(newName && !name.includes(".") ? await asBoundFields(context, key) : [])];
}

/** `limits.retries`, where `limits` is the JSON file itself, so that nothing else can set the key. */
async function membersOfImport(context: Context, key: LostKey): Promise<Leftover[]> {
  const { tree } = context.head;
  if (!key.path.endsWith(".json") || !tree.entries.has(key.path)) return [];
  const holdersIn = (path: string) =>
    [...(tree.text(path) ?? "").matchAll(JSON_IMPORT)]
      .filter(([, , specifier = ""]) => joinPath(folderOf(path), specifier) === key.path)
      .map(([, holder]) => holder);
  const importers = tree.searchWhere(nameOf(key.path), isCode).filter((path) => holdersIn(path).length > 0);
  if (importers.length === 0) return [];
  const isMember = ({ form, before, path }: Mention) =>
    form === "code" && holdersIn(path).includes(/(?<![\w$.])([\w$]+)\??\.$/.exec(before)?.[1]);
  const judge = (mention: Mention) => (isMember(mention) ? MAY_HAVE_FALLBACK : UNRELATED);
  return findLeftovers(context, key, judge, (path) => importers.includes(path));
}

/** `get("retries")`, a placeholder in a string, or `config.retries`. */
function isLookup(mention: Mention): boolean {
  const { form, before } = mention;
  if (form === "code") return CONFIG_OBJECT.test(before);
  return form === "string" && (standsAlone(mention) || before.endsWith("${")) && !isPartOfLongerKey(mention);
}

/** The fields that a deserialiser fills from the key, in the case style of their language. */
async function asBoundFields(context: Context, key: LostKey): Promise<Leftover[]> {
  const { head } = context;
  const found: Leftover[] = [];
  for (const spelling of spellingsOf(key, ["snake", "camel", "pascal"])) {
    if (head.tree.search(spelling.newName ?? "").some(isCode)) break;
    const judge = ({ path, start }: Mention) => {
      const symbols = head.file(path)?.named(spelling.name) ?? [];
      const isField = symbols.some(({ kind, declaration }) => kind === "field" && declaration.start === start);
      return isField ? MAY_HAVE_DEFAULT : UNRELATED;
    };
    found.push(...(await findLeftovers(context, spelling, judge, isCode)));
  }
  return found;
}

export async function usesOfSchemaName(context: Context, key: LostKey): Promise<Leftover[]> {
  const { head } = context;
  const spellings = spellingsOf(key, GENERATES_ACCESSORS.test(key.path) ? ["camel", "pascal"] : []);
  if (spellings.every(({ name }) => head.tree.search(name).length === 0)) return [];
  if (definersOf(key, head).length > 0 || (!key.newName && isDeclaredInCode(context, key.name))) return [];
  const judge = (mention: Mention) => (isPartOfLongerName(mention) ? UNRELATED : BY_SPELLING);
  return (await Promise.all(spellings.map((spelling) => findLeftovers(context, spelling, judge)))).flat();
}
