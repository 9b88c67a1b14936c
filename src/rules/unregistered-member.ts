import { type Newcomer, newcomersOf, type Roster, rostersWithout } from "../changes/signals/rosters.js";
import { isSourcePath } from "../languages/index.js";
import { roleOf } from "../model/roles.js";
import { isDistinctive, type Lines, mentions } from "../model/text.js";
import { defineRule } from "./rule.js";

/** Two names may meet by chance. This many do not. */
const CONVINCING_SIBLINGS = 3;

export const unregisteredMember = defineRule({
  id: "unregistered-member",
  summary:
    "A new variant, subtype, option or flag is missing from a switch, table or page that names all of its siblings.",
  limits: "Siblings are matched as words. A list of only two, or one in a test, gives a hint.",
  *check(context) {
    const { tree } = context.head;
    for (const newcomer of newcomersOf(context)) {
      const { name, noun, siblings, cause } = newcomer;
      for (const roster of rostersWithout(newcomer, tree)) {
        const lines = tree.lines(roster.path);
        if (!lines) continue;
        const isLikely = isConvincing(newcomer, roster, lines);
        yield {
          path: roster.path,
          span: roster.first,
          message: `this names all ${siblings.length} other ${noun}, and not the new \`${name}\``,
          help: `add \`${name}\` here, unless it is left out on purpose`,
          cause,
          ...(isLikely
            ? { doubt: { gate: "contract", reason: "the list may not be meant to be complete" } }
            : { optional: true }),
          weight: isLikely ? 0.7 : 0.2,
        };
      }
    }
  },
});

function isConvincing({ siblings, owner }: Newcomer, { path }: Roster, lines: Lines): boolean {
  const isAboutOwner = !owner || mentions(lines.text, owner) || siblings.every(isDistinctive);
  return (
    siblings.length >= CONVINCING_SIBLINGS &&
    isAboutOwner &&
    !["test", "fixture"].includes(roleOf(path, isSourcePath(path)))
  );
}
