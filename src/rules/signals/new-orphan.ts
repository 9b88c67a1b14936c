import { dataFormatOf, entriesOf } from "../../artifacts/data/index.js";
import { folderOf, nameOf, stemOf } from "../../base/paths.js";
import { isDistinctive, occurrences, type Span } from "../../base/text.js";
import { causeOfRemoval, type EditedFile, editsOf, isOpenToSignals } from "../../changes/signals/edits.js";
import { contentOf, looksLikeComment, namesIn } from "../../changes/signals/tokens.js";
import { roleOf } from "../../config/roles.js";
import { isSourcePath } from "../../languages/index.js";
import { hasFlag } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { type Context, defineRule } from "../rule.js";
import { grade } from "./grade.js";

/** A declaration and its prototype, or a key in a few configs. */
const MAX_HOLDERS = 4;
/** Each costs a search. One that is not asked could only have excused a finding. */
const MAX_NEIGHBOURS = 8;
const QUOTED = /["'`]([\w./-]{4,})["'`]/g;

interface Orphan {
  path: string;
  span: Span;
  /** Whether nothing outside the repository could still use it. */
  isPrivate: boolean;
}

export const newOrphan = defineRule({
  id: "new-orphan",
  summary: "The patch removed the last use of a helper, config key or fixture, and left it behind.",
  details: [
    "| What lost its last use | Status |",
    "|---|---|",
    "| A private function, type, field or constant | `suspected` |",
    "| A fixture file that was named in a string | `suspected` |",
    "| A public declaration, which other projects may use | `optional` |",
    "| A config key that was named in a string | `optional` |",
    "",
    "Uses are found as words, so a namesake or a mention in the docs keeps a declaration alive.",
  ],
  limits: "Uses are found as words, so a namesake hides an orphan. What other projects could use gives only a hint.",
  mend: "Delete what is no longer used.",
  example: `
@@ tax.py
 def _round_cents(amount):
     return round(amount, 2)
 def gross(net):
-    return _round_cents(net * 1.2)
+    return net * 1.2`,
  *check(context) {
    for (const [term, { file, line, isQuoted }] of droppedTerms(context)) {
      const orphans = isQuoted ? [...fixtures(context, term), ...configKeys(context, term)] : helpers(context, term);
      // A word of a removed line need not have been a use. Finding out may cost a parse, so it is asked last.
      const wasUsed = () => isQuoted || context.base.file(file.change.basePath ?? "")?.referencesTo(term).length;
      for (const { path, span, isPrivate } of orphans.length > 0 && wasUsed() ? orphans : []) {
        yield {
          path,
          span,
          message: `the patch removed the last use of \`${term}\``,
          help: "remove it too, unless it is used from outside",
          cause: causeOfRemoval(file, line, term, `removed the last use of \`${term}\``),
          ...grade(isPrivate, 0.7, "unused code breaks nothing"),
        };
      }
    }
  },
});

/** The strings and referenced names of the lines that the patch took out of source files, and did not write again. */
function droppedTerms(context: Context): [string, { file: EditedFile; line: number; isQuoted: boolean }][] {
  const edits = editsOf(context);
  const terms = new Map<string, { file: EditedFile; line: number; isQuoted: boolean }>();
  for (const otherFile of edits.files) {
    const file = otherFile.removed.length > 0 ? context.base.file(otherFile.change.basePath ?? "") : undefined;
    for (const { line, text } of otherFile.removed) {
      if (!file || looksLikeComment(text) || edits.addedLines.has(text)) continue;
      for (const [, term = ""] of text.matchAll(QUOTED)) terms.set(term, { file: otherFile, line, isQuoted: true });
      for (const name of namesIn(text)) {
        if (edits.addedNames.has(name) || terms.has(name)) continue;
        if (otherFile.change.headPath !== undefined && file.referencesTo(name).length === 0) continue;
        // A plain word is costly to search for, and is seldom declared and used once unless both are in one file.
        if (isDistinctive(name) || file.named(name).some(isHelper))
          terms.set(name, { file: otherFile, line, isQuoted: false });
      }
    }
  }
  return [...terms];
}

const isHelper = ({ isLocal, kind, declaration }: CodeSymbol): boolean =>
  !isLocal &&
  !/^(import|parameter|type-parameter|enum-member|namespace)$/.test(kind) &&
  !hasFlag(declaration, "override");

const isTestCase = ({ text, name }: CodeSymbol): boolean =>
  /^[Tt]est/.test(name) || /@\w*Test\b|#\[[\w:]*test\b/.test(text);

function helpers({ head, patch }: Context, name: string): Orphan[] {
  const paths = head.tree.search(name);
  const countIn = (path: string) => [...occurrences(head.tree.text(path) ?? "", name)].length;
  if (paths.length > 2 || paths.some((path) => countIn(path) > 2 || !isOpenToSignals(head.tree, path))) return [];
  const declared = paths.flatMap((path) => head.file(path)?.named(name) ?? []);
  if (declared.length !== paths.reduce((sum, path) => sum + countIn(path), 0) || !declared.every(isHelper)) return [];
  // A test runner finds its cases by itself, and a decorator may register what it is given.
  if (declared.some((symbol) => isTestCase(symbol) || hasFlag(symbol.declaration, "wrapped"))) return [];
  // An embedded field is a declaration and a use in one word.
  if (declared.some(({ file }) => file.referencesTo(name).length > 0)) return [];
  return declared
    .filter((symbol) => patch.predecessorOf(symbol))
    .map(({ path, declaration }) => ({
      path,
      span: declaration,
      isPrivate: /^(private|file|package)$/.test(declaration.visibility ?? "") || /^_[^_]/.test(name),
    }));
}

function configKeys({ head: { tree }, patch }: Context, key: string): Orphan[] {
  const isConfig = (path: string) =>
    dataFormatOf(path) !== undefined && roleOf(path, false) === "config" && patch.basePathOf(path) !== undefined;
  const configs = isDistinctive(key) ? tree.searchWhere(key, isConfig) : [];
  if (configs.length === 0 || configs.length > MAX_HOLDERS || tree.search(key).some(isSourcePath)) return [];
  return configs.flatMap((path) =>
    (entriesOf(tree, path) ?? []).flatMap((entry) =>
      entry.key && (entry.key.text === key || entry.path.join(".") === key)
        ? [{ path, span: entry.key, isPrivate: false }]
        : [],
    ),
  );
}

function fixtures({ head: { tree }, patch }: Context, mention: string): Orphan[] {
  const [path, ...namesakes] = tree.filesNamed(nameOf(mention));
  if (!path || namesakes.length > 0 || roleOf(path, isSourcePath(path)) !== "fixture" || patch.fileAtHead(path))
    return [];
  if (tree.search(stemOf(path)).some((user) => user !== path)) return [];
  // Where a neighbour is not named either, tests take the whole folder.
  const neighbours = tree.filesIn(folderOf(path)).filter((other) => other !== path);
  if (neighbours.slice(0, MAX_NEIGHBOURS).some((other) => !tree.mentions(stemOf(other)))) return [];
  const lines = tree.lines(path);
  return [{ path, span: lines ? contentOf(lines, 1) : { start: 0, end: 0 }, isPrivate: true }];
}
