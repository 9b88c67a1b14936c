import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { WorkLimits } from "../../src/base/budget.js";
import { review } from "../../src/check/review.js";
import { configOf } from "../../src/check/settings.js";
import { FactsStore } from "../../src/facts/facts-store.js";
import type { Finding, Report } from "../../src/model/report.js";
import { ContentStore } from "../../src/snapshot/contents.js";
import { Tree } from "../../src/snapshot/tree.js";
import { PROJECT } from "./repository.js";

const KIND = "(?:expect|suspect|hint|unchecked|checked):";
const MARKER = new RegExp(`[ \\t]*(?:#|//|<!--|/\\*|;;?|\\.\\.)\\s*(${KIND}.*?)\\s*(?:-->|\\*/)?$`);
const EXPECTATION =
  /(?:(expect|suspect|hint|unchecked|checked):\s*)?(?:([a-z][a-z-]+)\b(?!:))?\s*(?:"((?:\\.|[^"\\])*)")?\s*(?:;\s*|$)/g;
const STATUS = {
  expect: "confirmed",
  suspect: "suspected",
  hint: "optional",
  unchecked: "unchecked",
  checked: "checked",
};

export interface Expectation {
  path: string;
  line: number;
  status: string;
  rule?: string;
  text: string;
}

export interface Fixture {
  before: Record<string, string>;
  after: Record<string, string>;
  expectations: Expectation[];
  task?: string;
}

export const FIXTURES = join(PROJECT, "fixtures");

export function fixtureNames(): string[] {
  const folders = (path: string) => readdirSync(path, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders(FIXTURES).flatMap((rule) =>
    folders(join(FIXTURES, rule.name)).map(({ name }) => `${rule.name}/${name}`),
  );
}

export function readSide(folder: string, expectations: Expectation[] = []): Record<string, string> {
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    files.map((file) => {
      const path = relative(folder, file).replaceAll("\\", "/");
      const lines = readFileSync(file, "utf8")
        .split("\n")
        .map((text, index) => {
          let kind = "expect";
          for (const [whole, given, rule, quoted = ""] of (MARKER.exec(text)?.[1] ?? "").matchAll(EXPECTATION)) {
            kind = given ?? kind;
            if (whole)
              expectations.push({
                path,
                line: index + 1,
                status: STATUS[kind],
                rule,
                text: quoted.replace(/\\"/g, '"'),
              });
          }
          return text.replace(MARKER, "");
        });
      return [path, lines.join("\n")];
    }),
  );
}

/** `same/` holds the files that are in both trees. Markers are stripped, so they never count as edits. */
export function readFixture(name: string): Fixture {
  const folder = join(FIXTURES, name);
  const expectations: Expectation[] = [];
  const same = readSide(join(folder, "same"), expectations);
  const before = { ...same, ...readSide(join(folder, "before"), []) };
  const after = { ...same, ...readSide(join(folder, "after"), expectations) };
  const task = existsSync(join(folder, "task.md")) ? readFileSync(join(folder, "task.md"), "utf8") : undefined;
  return { before, after, expectations, task };
}

export const treeOf = (files: Record<string, string>, store = new ContentStore(undefined)): Tree =>
  new Tree(
    new Map(Object.entries(files).map(([path, text]) => [path, { content: store.add(Buffer.from(text)) }])),
    store,
  );

/** Checks two sets of files against each other, with no repository. */
export async function reviewFiles(
  before: Record<string, string>,
  after: Record<string, string>,
  task?: string,
  limits?: Partial<WorkLimits>,
): Promise<Report> {
  const store = new ContentStore(undefined);
  const [base, head] = [treeOf(before, store), treeOf(after, store)];
  return review({ base, head }, { facts: new FactsStore(), config: await configOf(head), limits }, { task });
}

export const isFlagged = ({ status }: Finding) => status === "confirmed" || status === "suspected";

const COMMENTS: [RegExp, string][] = [
  [/\.(java|[cm]?[jt]sx?|go|rs|[ch]|cc|[ch]pp|inl|mm|proto|gradle|mod|work)$/, "// a remark"],
  [/\.(pyi?|toml|ya?ml|sh|mk|cmake|cfg|ini|properties)$|(Makefile|Dockerfile|CMakeLists\.txt)$/, "# a remark"],
  [/\.(md|html|xml|vue|svelte)$/, "<!-- a remark -->"],
];

/** Touches every file without changing what it means. A format that has no comments gains a blank line. */
export const withComments = (files: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      path,
      `${text}\n${COMMENTS.find(([kind]) => kind.test(path))?.[1] ?? ""}\n`,
    ]),
  );

/** Each way in which a report differs from the markers: a finding that is missed, wrong or noisy. */
export function discrepancies({ findings, unchecked }: Report, expectations: Expectation[]): string[] {
  const actual = [
    ...findings.map(({ path, line, status, rule, message, doubt }) => ({
      path,
      line,
      status,
      rule,
      text: message,
      doubt,
    })),
    ...unchecked.map(({ path, line, reason }) => ({
      path,
      line,
      status: "unchecked",
      rule: undefined,
      text: reason,
      doubt: undefined,
    })),
  ];
  const show = ({ path, line, status, rule = "", text }) => `${path}:${line} ${status} ${rule} "${text}"`;
  const problems = expectations.flatMap((wanted) => {
    const here = actual.filter(({ path, line }) => path === wanted.path && (line ?? wanted.line) === wanted.line);
    if (wanted.status === "checked") return here.map((each) => `doubted: ${show(each)}`);
    const match = here.find(
      ({ status, rule, text }) =>
        status === wanted.status && (!wanted.rule || !rule || rule === wanted.rule) && text.includes(wanted.text),
    );
    if (match) actual.splice(actual.indexOf(match), 1);
    return match ? [] : `${here.length > 0 ? "wrong" : "missed"}: ${show(wanted)}`;
  });
  const noisy = actual.filter(({ status }) => status !== "unchecked");
  return [...problems, ...noisy.map((each) => `noisy: ${show(each)} ${each.doubt ?? ""}`)];
}
