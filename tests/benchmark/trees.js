// Builds the trees that the benchmark measures, and makes its edits. A given repository is copied, never changed.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const GENERATED_FILES = 2000;
const SOURCE = /\.(py|java|[cm]?[jt]sx?|go|rs|[ch]|cc|[ch]pp)$/;
const DEFINITION = "^(export |pub )?(def|function|func|fn) [A-Za-z_]{12,}\\(";
const NOT_PRODUCT = /(^|\/)(tests?|docs?|examples?|scripts|vendor|migrations)\/|[._]test\./;
const SETTINGS = ["user.name=benchmark", "user.email=benchmark@example.com", "commit.gpgsign=false", "gc.auto=0"];
/** Files stored whole in one pack are the quickest for git to add. */
const QUICK_ADD = ["-c", "core.bigFileThreshold=1", "-c", "core.compression=1"];

export const git = (cwd, ...args) =>
  execFileSync("git", [...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });

const records = (cwd, ...args) =>
  git(cwd, ...args)
    .split("\0")
    .slice(0, -1);

export const filesOf = (root) => records(root, "ls-files", "-z");

export const sourcesOf = (root) => filesOf(root).filter((path) => SOURCE.test(path));

function write(root, path, content) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}

function commit(root) {
  git(root, ...QUICK_ADD, "add", "--all", "--force");
  git(root, "commit", "--quiet", "--message=benchmark");
  // A clone has its trees in a pack too.
  git(root, "repack", "-dq", "--window=0");
}

function generatedModule(file) {
  const other = Math.floor(file / 3);
  const method = (_, index) => `    def step_${index}(self, items, limit=${index}):
        """Keeps the items of group ${file} that are below a limit."""
        kept = [item for item in items if item.weight < limit and item.group == ${file}]
        self.totals["step_${index}"] = sum(item.weight for item in kept) / max(len(kept), 1)
        return sorted(kept, key=lambda item: (item.weight, item.name))
`;
  const [own, used] = [file, other].map(
    (each) => `weigh_part_${[...String(each)].map((digit) => "abcdefghij"[digit]).join("")}`,
  );
  const methods = Array.from({ length: 24 }, method).join("\n");
  return `from generated.part_${other} import ${used}\n\n\ndef ${own}(value):\n    return ${used}(value) + ${file}\n\n\nclass Part${file}:\n${methods}`;
}

function generate(root, count) {
  write(root, "generated/__init__.py", "");
  for (let file = 0; file < count; file += 1) write(root, `generated/part_${file}.py`, generatedModule(file));
}

/** A checkout of `given`, which may be a folder within a repository. Without one, 2,000 generated Python files. */
export function startTree(root, given) {
  mkdirSync(root);
  if (given && git(given, "rev-parse", "--show-prefix").trim() === "") git(root, "clone", "--quiet", given, ".");
  else {
    git(root, "init", "--quiet");
    if (!given) generate(root, GENERATED_FILES);
    for (const path of given ? plainFilesOf(given) : []) write(root, path, readFileSync(join(given, path)));
    commit(root);
  }
}

const plainFilesOf = (root) =>
  filesOf(root).filter((path) => lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile());

/** A top-level function that three to six files mention, taken in an order that favours none. */
export function chooseFunction(root, wanted) {
  const pattern = wanted ? DEFINITION.replace("[A-Za-z_]{12,}", wanted) : DEFINITION;
  const order = ({ name }) => createHash("sha1").update(name).digest("hex");
  const definitions = git(root, "grep", "-zoE", pattern)
    .split("\n")
    .map((line) => ({ path: line.split("\0")[0], name: /(\w+)\($/.exec(line)?.[1] }))
    .filter(({ path, name }) => name && SOURCE.test(path) && (wanted || !NOT_PRODUCT.test(path)))
    .sort((a, b) => order(a).localeCompare(order(b)));
  const chosen = definitions.find(({ name }) => {
    const users = records(root, "grep", "-lzw", name).filter((path) => SOURCE.test(path));
    const isUnique = definitions.filter((other) => other.name === name).length === 1;
    return wanted || (isUnique && users.length >= 3 && users.length <= 6);
  });
  if (!chosen) throw new Error("Found no function to rename; name one with --name.");
  return chosen;
}

/** Renames a definition and none of its uses. */
export function rename(root, { path, name }) {
  const text = readFileSync(join(root, path), "latin1");
  const definition = new RegExp(`\\b(def|function|func|fn) ${name}\\(`);
  writeFileSync(join(root, path), text.replace(definition, `$1 ${name}_anew(`), "latin1");
}

export const undoEdits = (root) => git(root, "checkout", "--quiet", "--", ".");

/**
 * Adds copies of the `originals` until the tree has `total` files. No copy holds `name`, and each ends differently, so
 * that no two have the same content.
 */
export function grow(root, originals, total, name) {
  const plain = originals.filter((path) => lstatSync(join(root, path)).isFile());
  const texts = plain.map((path) => readFileSync(join(root, path), "latin1").replaceAll(name, "something_else"));
  for (let count = filesOf(root).length; count < total; count += 1) {
    const [copy, index] = [Math.floor(count / plain.length), count % plain.length];
    const mark = plain[index].endsWith(".py") ? "#" : "//";
    write(root, `copies/c${copy}/${plain[index]}`, Buffer.from(`${texts[index]}\n${mark} copy ${count}\n`, "latin1"));
  }
  commit(root);
}

/**
 * Appends to real Python files: a function to each of `defining` files with a use in another, and a use of one more
 * function to `using` files. That makes the right answer known. Generated files make up any shortfall.
 */
export function plantUses(root, defining, using) {
  const usable = () =>
    sourcesOf(root).filter((path) => {
      if (!/^(\w+\/)+[a-z]\w*\.py$/.test(path) || /migrations|fixtures?\/|test_?data|vendor|releases/.test(path))
        return false;
      return lstatSync(join(root, path)).isFile();
    });
  if (usable().length < using) {
    generate(root, using);
    commit(root);
  }
  const all = usable();
  const spread = (paths, count) =>
    Array.from({ length: count }, (_, at) => paths[Math.floor((at * paths.length) / count)]);
  const append = (path, text) => appendFileSync(join(root, path), `\n\n${text}\n`);
  const use = (path, { path: home, name }) =>
    append(path, `from ${home.slice(0, -3).replaceAll("/", ".")} import ${name}\n${name}(1)`);
  const shared = { path: "planted/common.py", name: "widely_used_helper", users: spread(all, using) };
  write(root, "planted/__init__.py", "");
  write(root, shared.path, `def ${shared.name}(value):\n    return value\n`);
  for (const path of shared.users) use(path, shared);
  const pairs = spread(all, 2 * defining);
  const separate = Array.from({ length: defining }, (_, at) => {
    const planted = { path: pairs[2 * at], name: `planted_helper_${at}`, users: [pairs[2 * at + 1]] };
    append(planted.path, `def ${planted.name}(value):\n    return value + ${at}`);
    use(planted.users[0], planted);
    return planted;
  });
  commit(root);
  return { shared, separate };
}
