import { KEY_NOUNS } from "../artifacts/names/key-uses.js";
import { lostKeys } from "../changes/keys.js";
import { defineRule } from "./rule.js";
import { KeyTies } from "./support/key-ties.js";
import { proposeFor } from "./support/mention-search.js";

export const staleKey = defineRule({
  id: "stale-key",
  summary:
    "A config key, environment variable, flag, route, script, feature, package or build name that the patch renamed or removed is still in use.",
  limits:
    "A key that is put together at run time is not seen. One that is a plain word counts only where syntax marks its use.",
  async *check(context) {
    const ties = new KeyTies(context);
    for (const key of lostKeys(context.base, context.head, context.patch)) {
      for (const { mention, tie, spelling } of await ties.leftoversOf(key)) {
        const subject = `the ${KEY_NOUNS[key.kind]} \`${key.name}\``;
        const { newName } = spelling;
        yield proposeFor(mention, tie, {
          message: key.newName ? `${subject} was renamed to \`${key.newName}\`` : `${subject} is gone from ${key.path}`,
          help: newName ? `write \`${newName}\` here` : "remove this, or name what replaced it",
          cause: key.cause,
          replacement: key.isExactRename && tie.doubt === undefined ? newName : undefined,
        });
      }
    }
  },
});
