/**
 * Users' text for Markdown. A backslash is not enough on GitHub and GitLab, which find mentions, issue numbers, links
 * and emoji in the rendered text. Only code is left alone, so every word that is not plainly a word is set as code.
 */

import { oneLine } from "./outline.js";

const PLAIN_WORD = /^(?!.*(?:www\.|gh-\d|--))["'(]*(?:[\p{L}\p{N}\p{M}]+(?:['./-][\p{L}\p{N}\p{M}]+)*)?["'),.:;?…]*$/iu;

export function codeSpan(text: string): string {
  // GitHub's runner takes `##[` anywhere in a log for a command.
  if (text.includes("##["))
    return text
      .split(/(?<=##)(?=\[)/)
      .map(codeSpan)
      .join("<!---->");
  if (text === "") return "";
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  const padding = /^[` ]|[` ]$/.test(text) ? " " : "";
  return `${fence}${padding}${text}${padding}${fence}`;
}

/** One of our sentences, which marks code with backticks and may quote anything. It must not start a line. */
export function sentence(text: string): string {
  const pieces = oneLine(text, 500)
    .split(/`([^`]+)`/)
    .flatMap((part, index) =>
      index % 2 === 1
        ? [{ text: part, isCode: true }]
        : part.split(/( +)/).map((word) => ({ text: word, isCode: word.trim() !== "" && !PLAIN_WORD.test(word) })),
    );
  // Two spans that touch would run their fences together.
  const runs: typeof pieces = [];
  for (const piece of pieces.filter((each) => each.text !== "")) {
    const last = runs.at(-1);
    if (last?.isCode && piece.isCode) last.text += piece.text;
    else runs.push(piece);
  }
  return runs.map((run) => (run.isCode ? codeSpan(run.text) : run.text)).join("");
}
