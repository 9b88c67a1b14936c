/** A config, message or schema file changed a key, and what reads it did not follow. */

import { isPartOfLongerName, type Mention, roleAt, standsAlone } from "../../../artifacts/names/mentions.js";
import { spellingsOf } from "../../../artifacts/names/spellings.js";
import { nameOf } from "../../../base/paths.js";
import { definersOf, type LostKey } from "../../../changes/keys.js";
import { BY_SPELLING, type Certainty, UNRELATED } from "../../../model/certainty.js";
import type { Context } from "../../rule.js";
import { findLeftovers, isDeclaredInCode, isPartOfLongerKey, type Leftover, MESSAGES } from "./search.js";

const GENERATES_ACCESSORS = /\.(proto|thrift|fbs)$/;
const CONFIG_OBJECT = /\b(env|\w*([cC]onf(ig)?|cfg|[sS]ettings))\.$/;
const MAY_HAVE_DEFAULT: Certainty = { doubt: "the key may have a default, or be set elsewhere" };

const isCode = (path: string): boolean => roleAt(path) === "code";

/** A key that is only removed falls back on its default, but a message has none. */
export async function readersOfDataKey(context: Context, key: LostKey): Promise<Leftover[]> {
  const { head } = context;
  const { name, newName, path } = key;
  const isLost = newName
    ? !head.tree.search(newName).some(isCode)
    : MESSAGES.test(path) && definersOf(key, head).length === 0;
  if (!isLost) return [];
  const found = await findLeftovers(
    context,
    key,
    (each) => (isLookup(each, path) ? MAY_HAVE_DEFAULT : UNRELATED),
    isCode,
  );
  return newName && !name.includes(".") ? [...found, ...(await asBoundFields(context, key))] : found;
}

/** `get("retries")`, a placeholder in a string, `config.retries`, or a member in a file that imports the data. */
function isLookup(mention: Mention, dataPath: string): boolean {
  const { form, before, lines } = mention;
  if (form === "code")
    return CONFIG_OBJECT.test(before) || (before.endsWith(".") && lines.text.includes(`/${nameOf(dataPath)}`));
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
