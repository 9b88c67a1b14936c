/** Ranks the files that the patch left alone by how much ties them to what it changed. */

import { isSourcePath } from "../../languages/index.js";
import { groupBy, remember } from "../../model/collections.js";
import { extensionOf, folderOf, nameOf, sharedDepth, stemOf } from "../../model/paths.js";
import type { Cause } from "../../model/report.js";
import { roleOf } from "../../model/roles.js";
import { isDistinctive } from "../../model/text.js";
import { coChangesOf, type SidesWithHistory, strengthOf } from "./co-changes.js";
import { causeOfEdit, causeOfRemoval, type EditedFile, editsOf, isMaintained } from "./edits.js";
import { subjectOf } from "./relatives.js";
import { looksLikeComment, namesIn } from "./tokens.js";

/** How many names of each kind are searched for. */
const MAX_NAMES = 60;
/** A name in more files than this says nothing about any of them. */
const MAX_FILES = 200;

export type TieKind =
  "reshaped" | "edited" | "owner" | "lost" | "gained" | "kept" | "module" | "gone" | "subject" | "history" | "used";

/** One reason to think that a file has to do with the patch. */
export interface Tie {
  kind: TieKind;
  /** From 0 to 1. A name counts for less the more files hold it. */
  strength: number;
  /** The name that the file holds, where the tie is one. */
  term?: string;
  /** It completes "this file …". */
  reason: string;
  cause: Cause;
}

type Term = Required<Omit<Tie, "strength">>;

export function tiesOf(sides: SidesWithHistory): Map<string, Tie[]> {
  const {
    head: { tree },
    patch,
  } = sides;
  const ties = new Map<string, Tie[]>();
  const tie = (path: string, one: Tie) => {
    if (!patch.fileAtHead(path)) remember(ties, path, (): Tie[] => []).push(one);
  };
  for (const terms of groupBy(termsOf(sides), ({ kind }) => kind).values()) {
    const distinct = [...new Map(terms.toReversed().map((one) => [one.term, one])).values()].reverse();
    const telling = distinct.toSorted((a, b) => Number(isDistinctive(b.term)) - Number(isDistinctive(a.term)));
    for (const one of telling.slice(0, MAX_NAMES)) {
      const paths = tree.search(one.term);
      if (paths.length > MAX_FILES) continue;
      const untouched = paths.filter((path) => !patch.fileAtHead(path));
      const strength = (isDistinctive(one.term) ? 1 : 0.4) / (untouched.length + 2) ** 0.7;
      for (const path of untouched) tie(path, { ...one, strength });
    }
  }
  const { files } = editsOf(sides);
  const subjects = new Map(files.map((file) => [subjectOf(file.path), file]));
  for (const [subject, paths] of groupBy(tree.paths.filter(isSourcePath), subjectOf)) {
    const file = subjects.get(subject);
    for (const path of file ? paths : []) {
      if (!file) continue;
      const reason = `${roleOf(path, true) === "test" ? "tests" : "goes with"} \`${file.path}\``;
      tie(path, {
        kind: "subject",
        strength: 1 / Math.max(1, paths.length - 1),
        reason,
        cause: causeOfEdit(file.change),
      });
    }
  }
  for (const [path, coChanges] of coChangesOf(sides)) {
    for (const one of coChanges.slice(0, 3)) {
      const reason = `changed in ${one.together} of the last ${one.total} commits that changed \`${one.change.basePath}\``;
      tie(path, { kind: "history", strength: strengthOf(one), reason, cause: causeOfEdit(one.change) });
    }
  }
  for (const path of ties.keys()) if (!isMaintained(tree, path)) ties.delete(path);
  return ties;
}

function* termsOf(sides: SidesWithHistory): Generator<Term> {
  const edits = editsOf(sides);
  for (const { kind, before, after, cause } of sides.patch.symbols) {
    const entity = before ?? after;
    if (!entity || entity.kind === "import" || entity.name.length < 3) continue;
    const { name, owner } = entity;
    if (kind === "edited")
      yield { kind: "edited", term: name, reason: `names \`${name}\`, which the patch edited`, cause };
    else if (before)
      yield { kind: "reshaped", term: name, reason: `names \`${name}\`, and the patch ${cause.summary}`, cause };
    if (owner?.name && kind !== "edited")
      yield {
        kind: "owner",
        term: owner.name,
        reason: `names \`${owner.name}\`, and the patch ${cause.summary}`,
        cause,
      };
  }
  for (const file of edits.files) {
    const { basePath, headPath } = file.change;
    const cause = causeOfEdit(file.change);
    const term = moduleNameOf(basePath ?? file.path);
    if (basePath && basePath !== headPath)
      yield { kind: "gone", term, reason: `names \`${term}\`, whose file moved or was deleted`, cause };
    else yield { kind: "module", term, reason: `names \`${term}\`, whose file the patch changed`, cause };
    yield* editedNames(file, sides);
  }
}

function* editedNames(file: EditedFile, sides: SidesWithHistory): Generator<Term> {
  const edits = editsOf(sides);
  for (const { line, text } of file.removed) {
    for (const term of looksLikeComment(text) ? [] : namesIn(text)) {
      const cause = causeOfRemoval(file, line, term, `edited a line with \`${term}\``);
      if (edits.lossOf(term) > 0)
        yield { kind: "lost", term, reason: `names \`${term}\`, which the patch took out of \`${file.path}\``, cause };
      else
        yield {
          kind: "kept",
          term,
          reason: `names \`${term}\`, whose use the patch edited in \`${file.path}\``,
          cause,
        };
    }
  }
  for (const { line, text } of file.added) {
    for (const term of looksLikeComment(text) ? [] : namesIn(text)) {
      if (edits.lossOf(term) >= 0) continue;
      const cause: Cause = {
        kind: "edited",
        name: term,
        path: file.path,
        line,
        summary: `wrote a line with \`${term}\``,
      };
      yield {
        kind: "gained",
        term,
        reason: `names \`${term}\`, which the patch began to use in \`${file.path}\``,
        cause,
      };
    }
  }
}

const moduleNameOf = (path: string): string =>
  /^(index|__init__|mod|lib|main)$/.test(stemOf(path)) ? nameOf(folderOf(path)) || nameOf(path) : stemOf(path);

/** What is known of a file apart from its ties. */
export function traitsOf(path: string, sides: SidesWithHistory): Record<string, number> {
  const { files } = editsOf(sides);
  const depth = path.split("/").length - 1;
  const role = roleOf(path, isSourcePath(path));
  return {
    nearness: Math.max(
      0,
      ...files.map(
        (file) => (sharedDepth(path, file.path) + 1) / (Math.max(depth, file.path.split("/").length - 1) + 1),
      ),
    ),
    sameKind: Number(files.some((file) => extensionOf(file.path) === extensionOf(path))),
    test: Number(role === "test"),
    other: Number(role !== "test" && role !== "code"),
    size: Math.log((sides.head.tree.text(path)?.length ?? 0) + 500) - 9,
    patchSize: Math.log(files.length),
  };
}
