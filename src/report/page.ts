/** The shell of a page that is one file: it loads nothing, and runs only the script that it was built with. */

import { createHash } from "node:crypto";
import { type Content, escapeHtml, html } from "./markup.js";

export interface Page {
  title: string;
  body: Content;
  /** Our own CSS, never a user's text. It follows the theme, whose colours it can use. */
  style?: string;
  /** Our own JavaScript, never a user's text. It runs after the body is parsed, with `data` as a constant. */
  script?: string;
  /** Anything that JSON can hold. */
  data?: unknown;
}

/** Light and dark values. The text colours have a contrast of at least 4.5 on each background and on their own tint. */
const COLOURS = {
  page: ["#f6f7f9", "#0f1218"],
  card: ["#ffffff", "#181c24"],
  inset: ["#eef0f4", "#222732"],
  line: ["#d8dce3", "#343b49"],
  text: ["#1b2029", "#e6e9ef"],
  muted: ["#565f6e", "#a0a9b8"],
  red: ["#b42323", "#ff9189"],
  "red-tint": ["#fde8e7", "#43201f"],
  amber: ["#865400", "#f0bd5a"],
  "amber-tint": ["#fdf0d2", "#3b2e12"],
  green: ["#17703a", "#6dd590"],
  "green-tint": ["#dff5e5", "#15341f"],
  blue: ["#1d57c2", "#8ab6ff"],
  "blue-tint": ["#e3edff", "#1a2b4a"],
} as const;

const palette = (scheme: "light" | "dark") =>
  Object.entries(COLOURS)
    .map(([name, [light, dark]]) => `--${name}: ${scheme === "light" ? light : dark};`)
    .concat(`color-scheme: ${scheme};`)
    .join(" ");

const THEME = `
:root { ${palette("light")} --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace; }
@media screen and (prefers-color-scheme: dark) { :root { ${palette("dark")} } }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, "Segoe UI", sans-serif; }
code, pre { font-family: var(--mono); font-size: 0.9em; }
a { color: var(--blue); }
button, input, select { font: inherit; color: inherit; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: 2px; }
`;

export function page({ title, body, style = "", script, data }: Page): string {
  const readData = 'const data = JSON.parse(document.getElementById("data").textContent);\n';
  const code = script === undefined ? undefined : `${data === undefined ? "" : readData}${script}`;
  const allowed = code === undefined ? "'none'" : `'sha256-${createHash("sha256").update(code).digest("base64")}'`;
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src 'unsafe-inline'`;
  return [
    '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}; script-src ${allowed}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n<link rel="icon" href="data:,">',
    `<title>${escapeHtml(title)}</title>\n<style>${THEME}${style}</style>\n</head>\n<body>`,
    html`${body}`,
    ...(data === undefined ? [] : [`<script type="application/json" id="data">${embeddable(data)}</script>`]),
    ...(code === undefined ? [] : [`<script type="module">${code}</script>`]),
    "</body>\n</html>\n",
  ].join("\n");
}

/** Without a `<`, nothing in the JSON can end its element or open a comment. */
const embeddable = (data: unknown): string => JSON.stringify(data).replaceAll("<", "\\u003c");
