/** The keys, flags, variables and other names without a declaration that a patch took away. */

import type { KeyDefinition, KeyKind } from "../artifacts/names/key-definition.js";
import { canDefineKeys, keysDefinedIn } from "../artifacts/names/key-definitions.js";
import { KEY_NOUNS } from "../artifacts/names/key-uses.js";
import { essenceOf, type Spelling, spellingsOfFlag } from "../artifacts/names/spellings.js";
import { groupBy, remember, similarity, unique } from "../base/collections.js";
import {
  escapeRegExp,
  isDistinctive,
  type Lines,
  mentions,
  occurrences,
  type Span,
  withoutSpace,
  wordsOf,
} from "../base/text.js";
import { isForeignSource } from "../config/roles.js";
import { isSourcePath } from "../languages/index.js";
import type { Project } from "../languages/language.js";
import type { Cause } from "../model/report.js";
import type { FileChange, Patch } from "./patch.js";

export interface LostKey extends Spelling {
  kind: KeyKind;
  /** The file that defined it, where that file is now. */
  path: string;
  /** Whether the line that defined it differs by the new name alone. */
  isExactRename: boolean;
  cause: Cause;
}

/** No syntax marks a use of these, so only a distinctive name can be followed. */
const KNOWN_BY_NAME: ReadonlySet<KeyKind> = new Set(["serialised", "setting", "literal", "model", "data", "route"]);
const READ_BY_CODE: ReadonlySet<KeyKind> = new Set(["environment", "serialised", "setting", "literal"]);
const TOOL_VARIABLE =
  /^(CMAKE|CPACK|CTEST|BUILD_SHARED|GITHUB|RUNNER|XDG|LC|LD)_|^(\w*FLAGS|CC|CXX|AR|LD|LDLIBS|PATH|HOME|SHELL|MAKE)$/;
const MIN_RENAME_SIMILARITY = 0.6;
const LONGEST_LINE = 1000;

const known = new WeakMap<Patch, LostKey[]>();

const isReadByCode = (kind: KeyKind): boolean => READ_BY_CODE.has(kind);

/** Those that a touched file defined and no longer does. Another file may still define them. */
export const lostKeys = (base: Project, head: Project, patch: Patch): readonly LostKey[] =>
  remember(known, patch, () => findLostKeys(base, head, patch));

function findLostKeys(base: Project, head: Project, patch: Patch): LostKey[] {
  const foreign = patch.files.flatMap(({ headPath }) => (headPath && isForeignSource(headPath) ? headPath : []));
  // Code that was rewritten in a language that we do not read takes its strings along.
  const wentAbroad = ({ kind, name }: LostKey) => isReadByCode(kind) && head.tree.searchIn(foreign, name).length > 0;
  const lost = patch.files.flatMap((file) => lostFrom(file, base, head)).filter((key) => !wentAbroad(key));
  const byKey = groupBy(lost, ({ kind, name, path }) => (isReadByCode(kind) ? name : `${kind} ${name} ${path}`));
  const worth = ({ kind, newName }: LostKey) => Number(kind !== "literal") + 2 * Number(newName !== undefined);
  return [...byKey.values()].flatMap((same) => same.sort((a, b) => worth(b) - worth(a)).slice(0, 1));
}

function lostFrom(file: FileChange, base: Project, head: Project): LostKey[] {
  const { basePath, headPath } = file;
  const before = basePath === undefined ? [] : keysDefinedIn(base, basePath);
  const baseLines = basePath !== undefined && before.length > 0 ? base.tree.lines(basePath) : undefined;
  if (basePath === undefined || !baseLines) return [];
  const after = headPath === undefined ? [] : keysDefinedIn(head, headPath);
  const headLines = headPath === undefined ? undefined : head.tree.lines(headPath);
  // A file that can no longer be read has not lost its keys.
  if (headPath !== undefined && (!headLines || (isSourcePath(headPath) && !head.factsOf(headPath)))) return [];
  const [oldNames, newNames] = [before, after].map((keys) => new Set(keys.map(({ name }) => name)));
  const gained = after.filter(({ name }) => !oldNames?.has(name));
  // A setting that is now taken from its section is still read.
  const isInGained = ({ kind, name }: KeyDefinition) =>
    kind === "setting" &&
    gained.some((section) => section.kind === kind && name.startsWith(`${section.name}.`)) &&
    mentions(headLines?.text ?? "", name.slice(name.lastIndexOf(".") + 1));
  const isLost = ({ name, kind }: KeyDefinition) =>
    !newNames?.has(name) && !TOOL_VARIABLE.test(name) && (!KNOWN_BY_NAME.has(kind) || isDistinctive(name));
  const lost = before.filter((key) => isLost(key) && !isInGained(key));
  return lost.map((key) => {
    const line = baseLines.lineAt(key.start);
    const hunk = file.diff.hunkAtBase(line);
    const depth = (name: string) => (key.kind === "data" ? name.split(".").length : 0);
    const nearby = gained.filter(({ kind, name, start }) => {
      const at = kind === key.kind && depth(name) === depth(key.name) ? (headLines?.lineAt(start) ?? 0) : 0;
      if (!hunk || at < hunk.headStart || at >= hunk.headEnd) return false;
      // A key that is now looked up in something else was not renamed.
      return kind !== "setting" || (headLines && readerAt(headLines, start) === readerAt(baseLines, key.start));
    });
    const heir = headLines && heirOf(key, baseLines, nearby, headLines);
    const { kind, name } = key;
    const subject = `the ${KEY_NOUNS[kind]} \`${name}\``;
    const cause: Cause =
      heir && headPath !== undefined
        ? {
            kind: "renamed",
            name,
            newName: heir.name,
            path: headPath,
            line: heir.line,
            summary: `${heir.isExact ? `renamed ${subject} to` : `replaced ${subject} with`} \`${heir.name}\``,
          }
        : { kind: "removed", name, path: basePath, line, tree: "base", summary: `removed ${subject}` };
    return {
      kind,
      name,
      newName: heir?.name,
      path: headPath ?? basePath,
      isExactRename: heir?.isExact ?? false,
      cause,
    };
  });
}

/** The `settings.get` of `settings.get("key")`. */
const readerAt = (lines: Lines, start: number): string | undefined =>
  /([\w.]+)[([]\s*["']$/.exec(lines.slice({ start: lines.spanOf(lines.lineAt(start)).start, end: start }))?.[1];

/** The new key whose line is most like that of the old one. */
export function heirOf<K extends Span & { name: string }>(
  key: K,
  baseLines: Lines,
  candidates: readonly K[],
  headLines: Lines,
) {
  const oldLine = baseLines.line(baseLines.lineAt(key.start));
  const column = baseLines.positionAt(key.start).column - 1;
  // Many keys share a long line, which says nothing of any. There only one in the very same place can be the heir.
  const isComparable = ({ start }: K) =>
    Math.max(oldLine.length, headLines.line(headLines.lineAt(start)).length) <= LONGEST_LINE ||
    headLines.positionAt(start).column - 1 === column;
  const scored = candidates
    .filter(isComparable)
    .map((candidate) => {
      const line = headLines.lineAt(candidate.start);
      const replaced = oldLine.replaceAll(baseLines.slice(key), () => headLines.slice(candidate));
      const inPlace =
        oldLine.slice(0, column) + headLines.slice(candidate) + oldLine.slice(column + key.end - key.start);
      const isExact = [replaced, inPlace].map(withoutSpace).includes(withoutSpace(headLines.line(line)));
      const likeness = similarity(wordsOf(key.name), wordsOf(candidate.name));
      const context = isExact ? 1 : likeness > 0 ? similarity(wordsOf(replaced), wordsOf(headLines.line(line))) : 0;
      return { key: candidate, name: candidate.name, line, isExact, context, score: context + likeness };
    })
    .filter(({ context }) => context >= MIN_RENAME_SIMILARITY)
    .sort((a, b) => b.score - a.score);
  const [best] = scored;
  return scored.some(({ name, score }) => name !== best?.name && score === best?.score) ? undefined : best;
}

/** The files of the head tree that still define a key. */
export function definersOf(key: LostKey, head: Project): string[] {
  const bare = key.name.replace(/^--/, "");
  const isSourceKind = isReadByCode(key.kind) || /^(flag|command|route)$/.test(key.kind);
  const terms = key.kind === "flag" ? spellingsOfFlag(key.name) : [bare];
  const quoted = new RegExp(`["'\`.{-]${escapeRegExp(bare)}|\\blong\\b`);
  const defines = ({ kind, name }: KeyDefinition) => {
    if (isReadByCode(key.kind)) return name === key.name && isReadByCode(kind);
    if (key.kind === "flag") return name === key.name || (kind === "literal" && name === bare);
    return name === key.name && (kind === key.kind || KINDRED[key.kind] === kind);
  };
  return unique(terms.flatMap((term) => head.tree.search(term))).filter((path) => {
    if (!canDefineKeys(head, path)) return false;
    const mayDefine = isSourcePath(path)
      ? isSourceKind && quoted.test(head.tree.text(path) ?? "")
      : !isReadByCode(key.kind);
    return (mayDefine || path.endsWith("setup.py")) && keysDefinedIn(head, path).some(defines);
  });
}

/** An optional dependency is also a feature, and a CMake option is a variable. */
const KINDRED: Partial<Record<KeyKind, KeyKind>> = { feature: "dependency", option: "variable", variable: "option" };

/** Whether the code that the patch wrote puts a key together from pieces, or names it in another style. */
export function isRespelled({ name, newName }: LostKey, head: Project, patch: Patch): boolean {
  return patch.files.some(({ headPath, diff }) => {
    const lines = headPath !== undefined && isSourcePath(headPath) ? head.tree.lines(headPath) : undefined;
    if (headPath === undefined || !lines) return false;
    return keysDefinedIn(head, headPath).some((piece) => {
      // A section or a prefix of variables may come from elsewhere, but nothing supplies the start of `no-cache`.
      const isPiece = [".", "_"].some((mark) => name.endsWith(mark + piece.name));
      const isSame = essenceOf(piece.name) === essenceOf(name) && piece.name !== newName;
      return (
        (isSame || (isPiece && !newName) || isCompletedIn(lines.text, name, piece.name)) &&
        diff.hunkAtHead(lines.lineAt(piece.start)) !== undefined
      );
    });
  });
}

/** Whether a text has the rest of a name as a string of its own, as it has `"before-"` for `before-save` and `save`. */
function isCompletedIn(text: string, name: string, piece: string): boolean {
  const rest = name.endsWith(piece) ? name.slice(0, -piece.length) : name.startsWith(piece) && name.slice(piece.length);
  return (
    !!rest &&
    /^\W|\W$|^_|_$/.test(rest) &&
    /\w\w/.test(rest) &&
    ['"', "'"].some((quote) => text.includes(quote + rest + quote))
  );
}

/** Whether the patch wrote a name as a string, as it does when it moves code to where keys are not defined. */
export function isWrittenAnew(name: string, { tree }: Project, patch: Patch): boolean {
  return tree.search(name).some((path) => {
    const [diff, lines] = [patch.fileAtHead(path)?.diff, isSourcePath(path) ? tree.lines(path) : undefined];
    if (!diff || !lines) return false;
    const isMoved = patch.basePathOf(path) !== path;
    return [...occurrences(lines.text, name)].some(
      ({ start }) => /["']/.test(lines.text[start - 1] ?? "") && (isMoved || diff.hunkAtHead(lines.lineAt(start))),
    );
  });
}

/** Whether a manifest or build file defines a name, so that code only ever repeated it. */
export function isInManifest(name: string, head: Project): boolean {
  const defines = (key: KeyDefinition) => key.kind !== "data" && key.name === name;
  return head.tree.search(name).some((path) => !isSourcePath(path) && keysDefinedIn(head, path).some(defines));
}

/** Whether a model or schema defines a name, so that code may be generated for it. */
export function isModelled(name: string, head: Project): boolean {
  const defines = (key: KeyDefinition) => key.kind === "model" && key.name === name;
  const isModel = (path: string) => !isSourcePath(path) && !/\.(json|ya?ml)$/.test(path);
  return head.tree.search(name).some((path) => isModel(path) && keysDefinedIn(head, path).some(defines));
}
