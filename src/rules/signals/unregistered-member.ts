import { groupBy } from "../../base/collections.js";
import { contains, isDistinctive, type Lines, mentions, type Span } from "../../base/text.js";
import { type Newcomer, newcomersOf, type Roster, rostersWithout } from "../../changes/signals/rosters.js";
import { looksLikeComment } from "../../changes/signals/tokens.js";
import { roleOf } from "../../config/roles.js";
import { isSourcePath } from "../../languages/index.js";
import { isCallable } from "../../model/facts.js";
import type { SourceFile } from "../../semantics/source-file.js";
import { demandOf } from "../../semantics/types/obligations.js";
import { defineRule } from "../rule.js";
import { grade } from "./grade.js";

/** Two names may meet by chance. Code that lists a few, and maps them to nothing, has often chosen them. */
const CONVINCING_SIBLINGS = { inPlainCode: 6, elsewhere: 3 };
/** What follows a key of a table, or a case. */
const MAPS_TO = /^["']?\]?\s*(:(?!:)|=[ >]|->)/;

/** Names that stand together more often than this are shared by many types, as `format` and `style` may be. */
const MAX_LISTS_IN_A_FILE = 5;

export const unregisteredMember = defineRule({
  id: "unregistered-member",
  summary:
    "A new variant, subtype, option or flag is missing from a switch, table or page that names all of its siblings.",
  details: [
    "| New member | Its siblings |",
    "|---|---|",
    "| An enum variant, or a constant of a named type | The other variants, except sentinels such as `SHAPE_COUNT` |",
    "| A subclass | The other subtypes of its first supertype, in nearby folders |",
    "| A field of a type named `…Options`, `…Config`, `…Settings`, `…Props` or the like | The other fields |",
    "| A quoted `--flag` | The other flags of that file |",
    "",
    "Any stretch of any file that names all the siblings close together counts as a list: a switch, a table, an export list or a docs page. It is `suspected` with three or more siblings outside tests and comments, or six in code that only lists them, and otherwise a hint.",
  ],
  limits: "Siblings are matched as words. A short list, or one in a test, gives a hint.",
  mend: "Add the new member beside its siblings.",
  example: `
@@ packing.py
 class Codec: ...
 class GzipCodec(Codec): ...
 class BrotliCodec(Codec): ...
 class SnappyCodec(Codec): ...
+class ZstdCodec(Codec): ...
@@ docs/codecs.md
 Choose \`GzipCodec\`, \`BrotliCodec\` or \`SnappyCodec\`.`,
  *check(context) {
    const { tree } = context.head;
    for (const newcomer of newcomersOf(context)) {
      const { name, noun, siblings, cause } = newcomer;
      const byFile = groupBy([...rostersWithout(newcomer, context)], ({ path }) => path);
      for (const roster of [...byFile.values()].filter(({ length }) => length <= MAX_LISTS_IN_A_FILE).flat()) {
        const lines = tree.lines(roster.path);
        if (!lines || !isAbout(newcomer, lines)) continue;
        const file = context.head.file(roster.path);
        if (isCaseOfMatch(file, roster.first) || isImportForOwnUse(file, roster.first) || isScattered(file, roster))
          continue;
        const isTest = ["test", "fixture"].includes(roleOf(roster.path, true));
        const isPlainCode = isSourcePath(roster.path) && !MAPS_TO.test(lines.text.slice(roster.first.end));
        const isInComment = isSourcePath(roster.path) && looksLikeComment(lines.line(lines.lineAt(roster.first.start)));
        // Code is free to leave out a new option. A required field is for `missing-field`.
        const mayOmit = isTest || isInComment || (newcomer.kind === "field" && isSourcePath(roster.path));
        const isLikely = siblings.length >= CONVINCING_SIBLINGS[isPlainCode ? "inPlainCode" : "elsewhere"] && !mayOmit;
        yield {
          path: roster.path,
          span: roster.first,
          message: `this names all ${siblings.length} other ${noun}, and not the new \`${name}\``,
          help: `add \`${name}\` here, unless it is left out on purpose`,
          cause,
          ...grade(isLikely, isLikely ? 0.7 : 0.3, "the list may not be meant to be complete"),
        };
      }
    }
  },
});

/** `unhandled-variant` judges those. */
const isCaseOfMatch = (file: SourceFile | undefined, { start }: Span): boolean =>
  file?.facts.obligations.some(
    (obligation) =>
      demandOf(obligation).kind === "match" &&
      obligation.operands.some(
        (each) => each.kind === "reference" && file.facts.references[each.index]?.start === start,
      ),
  ) ?? false;

/** Functions that each use some of the siblings make no list, however close they stand. */
function isScattered(file: SourceFile | undefined, { first, last }: Roster): boolean {
  const around = file?.enclosing(first.start)?.declaration;
  const isInBody = around && (isCallable(around) || around.kind === "macro") && first.start > around.end;
  return isInBody === true && !contains(around.extent, last.start);
}

/** A file imports what it needs. One that does not use the name again hands it on, and is a list of exports. */
function isImportForOwnUse(file: SourceFile | undefined, { start }: Span): boolean {
  const name = file?.referencesAt(start).find(({ usage }) => usage === "import")?.name;
  return name !== undefined && file?.referencesTo(name).some(({ usage }) => usage !== "import") === true;
}

/** Plain words such as `name` and `size` are members of many things. */
const isAbout = ({ siblings, owner }: Newcomer, { text }: Lines): boolean =>
  !owner || mentions(text, owner) || siblings.filter(isDistinctive).length * 2 >= siblings.length;
