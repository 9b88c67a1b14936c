/** The code examples of a document, or of the doc comments of a source file. */

import { groupBy } from "../../base/collections.js";
import { mentions, type Span } from "../../base/text.js";
import { languageOf } from "../../languages/index.js";
import type { Language, Project } from "../../languages/language.js";
import { readBounded } from "../bounded.js";
import { linesOf } from "../documents/code-block.js";
import type { CodeBlock } from "../documents/document.js";
import { Excerpt } from "../documents/excerpt.js";
import { documentAt, documentFormatOf, readerOf } from "../documents/index.js";

export interface Example {
  language: Language;
  code: Excerpt;
}

const EXTENSIONS: Readonly<Record<string, string>> = {
  python: "py",
  python3: "py",
  ipython3: "py",
  typescript: "ts",
  javascript: "js",
  golang: "go",
  rust: "rs",
  "c++": "cpp",
};
const UNREAD_LANGUAGE = /^(swift|cs|csharp|c#|php|rb|ruby|dart|lua|elixir|haskell|perl|zig|nim)\b/;
const FENCE = /^([^`~\n]*)(`{3,}|~{3,})[^\w\n+#-]*([\w+#-]+)/gm;
const COMMENT_MARK = /^\s*(\/\/[/!]?|\/?\*+(?!\/)) ?(# (?=use |let ))?/;

/** Those that may show one of some names. Where examples build on each other, those of one file make one. */
export async function examplesIn(project: Project, path: string, names: readonly string[]): Promise<Example[]> {
  const own = languageOf(path);
  const blocks = own
    ? await blocksInComments(project, path, own, names)
    : ((await documentAt(project.tree, path))?.blocks ?? []);
  const fallback = own ?? (documentFormatOf(path) === "rst" ? languageOf("_.py") : undefined);
  const byLanguage = groupBy(blocks, ({ language }) => languageCalled(language, fallback));
  return [...byLanguage].flatMap(([language, same]) => {
    if (!language) return [];
    const codes = same.map(({ code }) => code);
    return (language.traits.examplesShareScope ? [joined(codes)] : codes).map((code) => ({ language, code }));
  });
}

function languageCalled(label: string, fallback?: Language): Language | undefined {
  const name = /^[\w+]*/.exec(label)?.[0] ?? "";
  if (/^(|no_run|ignore|should_panic)$/.test(name)) return fallback;
  return languageOf(`_.${Object.hasOwn(EXTENSIONS, name) ? EXTENSIONS[name] : name}`);
}

/** Whether a block is labelled as code of another language than one. A shell or a data format is none. */
export function isForeignTo({ family }: Language, label: string): boolean {
  const language = languageCalled(label);
  return language ? language.family !== family : UNREAD_LANGUAGE.test(label);
}

/** False only for Markdown in which no fence of source code can hold one of the names. It spares a slow parse. */
export function mayShow(path: string, text: string, names: readonly string[]): boolean {
  if (documentFormatOf(path) !== "markdown" || /<pre|eval-rst|>>> /i.test(text)) return true;
  for (const { 0: opening, 1: lead = "", 2: fence, 3: label = "", index } of text.matchAll(FENCE)) {
    if (!languageCalled(label.toLowerCase())) continue;
    const closing = new RegExp(`^[ >]{0,${lead.length}}${fence}+[ \\t]*$`, "gm");
    closing.lastIndex = index + opening.length;
    const code = text.slice(index, closing.exec(text)?.index);
    if (names.some((name) => mentions(code, name))) return true;
  }
  return false;
}

function joined(codes: readonly Excerpt[]): Excerpt {
  return new Excerpt(codes.map(({ text }) => `${text}\n`).join(""), (index) => {
    let rest = index;
    for (const code of codes) {
      if (rest <= code.text.length) return code.offsetOf(rest);
      rest -= code.text.length + 1;
    }
    return codes.at(-1)?.offsetOf(0) ?? 0;
  });
}

/** The comments of each run, with nothing but space between them, that has a fence with one of the names after it. */
function showing(text: string, comments: readonly Span[], names: readonly string[]): Span[] {
  let run = 0;
  const runs = groupBy(comments.entries(), ([index, { start }]) => {
    if (text.slice(comments[index - 1]?.end ?? 0, start).trim() !== "") run += 1;
    return run;
  });
  return [...runs.values()].flatMap((entries) => {
    const spans = entries.map(([, span]) => span);
    const [, ...fenced] = text.slice(spans[0]?.start, spans.at(-1)?.end).split("```");
    return fenced.some((code) => names.some((name) => mentions(code, name))) ? spans : [];
  });
}

async function blocksInComments(
  project: Project,
  path: string,
  language: Language,
  names: readonly string[],
): Promise<CodeBlock[]> {
  const text = project.tree.text(path) ?? "";
  const { docstrings } = language.traits;
  if (!(docstrings ? />>> |\.\. (testcode|code)/ : /```/).test(text)) return [];
  const comments = project.factsOf(path)?.comments ?? [];
  const pieces = (docstrings ? comments : showing(text, comments, names)).flatMap((comment) => {
    const inner =
      docstrings && text.endsWith('"""', comment.end) ? { start: comment.start + 3, end: comment.end - 3 } : comment;
    const lines = linesOf(text, { start: inner.start, end: inner.end - Number(text[inner.end - 1] === "\n") }).map(
      (line) => {
        const cut = docstrings ? 0 : (COMMENT_MARK.exec(line.text)?.[0].length ?? 0);
        return { text: `${line.text.slice(cut)}\n`, start: line.start + cut };
      },
    );
    return docstrings ? [...lines, { text: "\n.\n\n", start: inner.end }] : lines;
  });
  const whole = Excerpt.of(pieces);
  const read = await readerOf(docstrings ? "rst" : "markdown");
  const blocks = readBounded(project.tree, path, read, { text: whole.text })?.blocks ?? [];
  return blocks.map((block) => ({ ...block, code: block.code.within(whole) }));
}
