/** HTML in which a plain string can only ever be text. */

import { printable } from "./printable.js";

/** Markup that `html` made, and that it therefore does not escape again. */
class Markup {
  constructor(private readonly source: string) {}

  toString(): string {
    return this.source;
  }
}

export type { Markup };

/** `undefined`, `null` and `false` leave nothing, so `condition && html\`…\`` works. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** Line ends stay. Other control characters, and those that reorder text, show as a replacement mark. */
export function escapeHtml(text: string): string {
  const visible = text.split(/\r?\n/).map(printable).join("\n");
  // The bracket of `##[` goes too, since GitHub's runner takes that for a command where a page is printed to a log.
  return visible.replace(/[&<>"']|(?<=##)\[/g, (character) => ENTITIES[character] ?? "&#91;");
}

function render(content: Content): string {
  if (content === undefined || content === null || content === false) return "";
  if (content instanceof Markup) return content.toString();
  return typeof content === "object" ? content.map(render).join("") : escapeHtml(String(content));
}

/**
 * A template whose values are escaped for element content and for quoted attributes. That does not make a user's text
 * safe as a URL, a style or a script.
 */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + render(values[index])).join(""));
}

/** One of our sentences, with what it has between backticks set as code. */
export function prose(text: string): Markup {
  return html`${text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part))}`;
}
