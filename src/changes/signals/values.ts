/** The constants, defaults and messages whose value the patch changed. */

import { unique } from "../../model/collections.js";
import type { Cause } from "../../model/report.js";
import { wordsOf } from "../../model/text.js";
import { type EditedFile, editsOf, isProductCode, type LinePair } from "./edits.js";
import type { Graphs } from "./siblings.js";
import { excerpt, looksLikeComment } from "./tokens.js";

const LITERAL = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<![\w.])-?\d[\w.]*|\b(?:[Tt]rue|[Ff]alse)\b/g;
/** What formatting or escaping puts in a string, and so will not stand in the text that it gives. */
const PLACEHOLDER = /\$?\{[^}]*\}|%[-+#\d.]*l*[a-zA-Z]|\\\n\s*|\\.|\n/;
const MIN_MESSAGE_WORDS = 3;
const MIN_MESSAGE_LENGTH = 16;
const MAX_MESSAGES = 60;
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

export function* valueChanges(graphs: Graphs): Generator<ValueChange> {
  for (const file of editsOf(graphs).files) {
    if (!isProductCode(file.path)) continue;
    for (const pair of file.pairs) {
      const { before, after } = pair;
      if (looksLikeComment(after.text) || before.text.replace(LITERAL, "") !== after.text.replace(LITERAL, ""))
        continue;
      const [old, fresh] = [[...before.text.matchAll(LITERAL)], [...after.text.matchAll(LITERAL)]];
      for (const [index, literal] of fresh.entries()) {
        const [was, is] = [plain(old[index]?.[0] ?? ""), plain(literal[0])];
        const holder = was !== is && was !== "" ? holderOf(graphs, file, pair, literal.index) : undefined;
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

export function lostMessages(graphs: Graphs): LostMessage[] {
  const edits = editsOf(graphs);
  const written = [...edits.addedLines].join("\n");
  const messages = new Map<string, LostMessage>();
  for (const { change, removed } of edits.files) {
    const unit =
      change.basePath && isProductCode(change.basePath) && removed.length > 0
        ? graphs.base.unit(change.basePath)
        : undefined;
    if (!unit) continue;
    for (const span of unit.facts.strings) {
      const whole = unit.lines.slice(span);
      for (const text of whole.length < MIN_MESSAGE_LENGTH
        ? []
        : whole.split(PLACEHOLDER).map((part) => part.replace(/^\W+|\W+$/g, ""))) {
        const line = unit.lines.lineAt(span.start + whole.indexOf(text));
        if (!isMessage(text) || change.diff.headLine(line) !== undefined || written.includes(text)) continue;
        const summary = `took away the text "${excerpt(text)}"`;
        messages.set(text, {
          text,
          cause: { kind: "value", name: excerpt(text), path: unit.path, line, tree: "base", summary },
        });
      }
    }
  }
  return [...messages.values()].slice(0, MAX_MESSAGES);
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
  { head }: Graphs,
  file: EditedFile,
  { after }: LinePair,
  column: number,
): Pick<ValueChange, "name" | "owner"> | undefined {
  const unit = head.unit(file.path);
  if (!unit) return undefined;
  const line = unit.lines.spanOf(after.line);
  const offset = line.start + unit.lines.slice(line).indexOf(after.text) + column;
  if (/\bdefault\w*\s*[=:(]\s*$/i.test(after.text.slice(0, column))) {
    const above = unit.lines.slice({
      start: unit.lines.spanOf(Math.max(1, after.line - OPTION_LINES)).start,
      end: offset,
    });
    const flag = [...above.matchAll(/["']--([a-z][\w-]+)/g)].at(-1)?.[1];
    if (flag) return { name: `--${flag}` };
  }
  const entity = unit.entities.findLast(
    ({ declaration }) => declaration.start >= line.start && declaration.end <= offset,
  );
  if (!entity || (entity.isLocal && entity.kind !== "parameter")) return undefined;
  const between = unit.lines.slice({ start: entity.declaration.end, end: offset });
  const isWholeValue =
    entity.kind === "macro" ? /^\s+\(?$/.test(between) : /^[^=(,]*=\s*(\w+\(\s*(default\s*=\s*)?)?$/.test(between);
  const owner = entity.owner?.kind === "constructor" ? entity.owner.owner : entity.owner;
  return isWholeValue ? { name: entity.name, owner: owner?.name } : undefined;
}
