/** The constants, defaults and messages whose value the patch changed. */

import { once, unique } from "../../base/collections.js";
import { wordsOf } from "../../base/text.js";
import type { Cause } from "../../model/report.js";
import { type EditedFile, editsOf, isProductCode, type LinePair } from "./edits.js";
import type { Resolvers } from "./siblings.js";
import { excerpt, looksLikeComment } from "./tokens.js";

const LITERAL = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<![\w.])-?\d[\w.]*|\b(?:[Tt]rue|[Ff]alse)\b/g;
/** What formatting or escaping puts in a string, and so will not stand in the text that it gives. */
const PLACEHOLDER = /\$?\{[^}]*\}|%[-+#\d.]*l*[a-zA-Z]|\\\n\s*|\\.|\n/;
const MIN_MESSAGE_WORDS = 3;
const MIN_MESSAGE_LENGTH = 16;
/** How many lines above its default an option's name may stand. */
const OPTION_LINES = 4;

export interface ValueChange {
  name: string;
  /** The function or type that it belongs to. */
  owner?: string;
  /** Without quotes. */
  before: string;
  after: string;
  cause: Cause;
}

export interface LostMessage {
  /** A run of plain text from a string that the patch edited or removed. */
  text: string;
  cause: Cause;
}

export function* valueChanges(resolvers: Resolvers): Generator<ValueChange> {
  for (const file of editsOf(resolvers).files) {
    if (!isProductCode(file.path)) continue;
    for (const pair of file.pairs) {
      const { before, after } = pair;
      if (looksLikeComment(after.text) || before.text.replace(LITERAL, "") !== after.text.replace(LITERAL, ""))
        continue;
      const [old, fresh] = [[...before.text.matchAll(LITERAL)], [...after.text.matchAll(LITERAL)]];
      for (const [index, literal] of fresh.entries()) {
        const [was, is] = [plain(old[index]?.[0] ?? ""), plain(literal[0])];
        const holder =
          was !== is && was !== "" && Number(was) !== Number(is)
            ? holderOf(resolvers, file, pair, literal.index)
            : undefined;
        if (!holder) continue;
        const summary = `changed \`${holder.name}\` from \`${excerpt(was)}\` to \`${excerpt(is)}\``;
        yield {
          ...holder,
          before: was,
          after: is,
          cause: { kind: "value", name: holder.name, path: file.path, line: after.line, summary },
        };
      }
    }
  }
}

/** A name as docs, configs and command lines may spell it. */
export function spellingsOf(name: string): string[] {
  const all = wordsOf(name);
  const words = all.length > 2 ? all.filter((word) => word !== "default") : all;
  const camel = words
    .map((word, index) => (index === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1)))
    .join("");
  return words.length < 2
    ? [name]
    : unique([name, words.join("_"), words.join("_").toUpperCase(), words.join("-"), camel]);
}

export function lostMessages(resolvers: Resolvers): LostMessage[] {
  const edits = editsOf(resolvers);
  const written = [...edits.addedLines].join("\n");
  const messages = new Map<string, LostMessage>();
  for (const { change, removed } of edits.files) {
    const file =
      change.basePath && isProductCode(change.basePath) && removed.length > 0
        ? resolvers.base.file(change.basePath)
        : undefined;
    if (!file) continue;
    const templates = once(() => writtenTemplates(resolvers, change.headPath));
    for (const span of file.facts.strings) {
      const whole = file.lines.slice(span);
      for (const text of whole.length < MIN_MESSAGE_LENGTH
        ? []
        : whole.split(PLACEHOLDER).map((part) => part.replace(/^\W+|\W+$/g, ""))) {
        const line = file.lines.lineAt(span.start + whole.indexOf(text));
        if (
          !isMessage(text) ||
          /copyright/i.test(text) ||
          change.diff.headLine(line) !== undefined ||
          written.includes(text) ||
          templates().some((parts) => parts.every((part) => whole.includes(part)))
        )
          continue;
        const summary = `took away the text "${excerpt(text)}"`;
        messages.set(text, {
          text,
          cause: { kind: "value", name: excerpt(text), path: file.path, line, tree: "base", summary },
        });
      }
    }
  }
  return [...messages.values()];
}

/**
 * The fixed parts of each string with placeholders that the patch wrote. It may give the text that another had. The facts
 * would not do: they list the pieces of an interpolated string apart.
 */
function writtenTemplates({ head, patch }: Resolvers, path = ""): string[][] {
  const lines = head.tree.lines(path)?.text.split("\n") ?? [];
  return lines
    .filter((_, index) => patch.wrote(path, index + 1))
    .flatMap((line) => [...line.matchAll(/(["'`])((?:(?!\1).)*)\1/g)])
    .filter(([, , text = ""]) => /\{|%[a-z]/.test(text))
    .map(([, , text = ""]) => text.split(PLACEHOLDER).map((part) => part.replace(/^\W+|\W+$/g, "")))
    .filter((parts) => parts.join("").length >= MIN_MESSAGE_LENGTH / 2);
}

export const isMessage = (text: string): boolean =>
  text.length >= MIN_MESSAGE_LENGTH &&
  (text.match(/(?<!\S)[A-Za-z]{2,}(?=[\s,.:]|$)/g)?.length ?? 0) >= MIN_MESSAGE_WORDS;

function plain(literal: string): string {
  if (/^["']/.test(literal)) return literal.slice(1, -1);
  return /^-?\d/.test(literal)
    ? literal.replace(/_/g, "").replace(/^(-?[\d.]+)([uUlLfF]+|[uif]\d+|usize)$/, "$1")
    : literal;
}

/** The constant, field, parameter or command-line option whose whole value is the literal at a column of the line. */
function holderOf(
  { head }: Resolvers,
  otherFile: EditedFile,
  { after }: LinePair,
  column: number,
): Pick<ValueChange, "name" | "owner"> | undefined {
  const file = head.file(otherFile.path);
  if (!file) return undefined;
  const line = file.lines.spanOf(after.line);
  const offset = line.start + file.lines.slice(line).indexOf(after.text) + column;
  if (/\bdefault\w*\s*[=:(]\s*$/i.test(after.text.slice(0, column))) {
    const above = file.lines.slice({
      start: file.lines.spanOf(Math.max(1, after.line - OPTION_LINES)).start,
      end: offset,
    });
    const flag = [...above.matchAll(/["']--([a-z][\w-]+)/g)].at(-1)?.[1];
    if (flag) return { name: `--${flag}` };
  }
  const symbol = file.symbols.findLast(
    ({ declaration }) => declaration.start >= line.start && declaration.end <= offset,
  );
  if (!symbol || (symbol.isLocal && symbol.kind !== "parameter")) return undefined;
  const between = file.lines.slice({ start: symbol.declaration.end, end: offset });
  const isWholeValue =
    symbol.kind === "macro" ? /^\s+\(?$/.test(between) : /^[^=(,]*=\s*(\w+\(\s*(default\s*=\s*)?)?$/.test(between);
  const owner = symbol.owner?.kind === "constructor" ? symbol.owner.owner : symbol.owner;
  return isWholeValue ? { name: symbol.name, owner: owner?.name } : undefined;
}
