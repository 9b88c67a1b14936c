import { renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readTask } from "../../src/cli/inputs.js";
import { check } from "../../src/index.js";
import { reviewFiles } from "../support/fixture.js";
import { type Files, scratchFolder, TestRepository, writeFiles } from "../support/repository.js";
import { RENAMED, SHOP, stalePlaces } from "../support/shop.js";

const FINISHED = { ...RENAMED, "cart.py": SHOP["cart.py"].replaceAll("total", "gross") };
const SMALL_LIMIT = { "leftout.json": '{ "limits": { "maxFileBytes": 2000 } }' };
const PADDING = "size = 1\n".repeat(300);
const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 48\n`;
const CONFLICT = "<<<<<<< ours\nrate: 1\n=======\nrate: 2\n>>>>>>> theirs\n";

async function uncheckedIn({ root }: TestRepository, inputs = {}): Promise<string[]> {
  const { unchecked } = await check({ cwd: root, cache: false, ...inputs });
  return unchecked.map(({ path, reason }) => `${path}: ${reason}`);
}

describe("a touched source file that cannot be read", () => {
  test("fails a blobless clone, and says what to do", () => {
    const origin = new TestRepository(SHOP);
    origin.write(RENAMED).commit();
    const cwd = join(scratchFolder(), "clone");
    origin.git("config", "uploadpack.allowFilter", "true");
    origin.git("clone", "--quiet", "--filter=blob:none", `file://${origin.root}`, cwd);
    expect(origin.run(["check", "--base", "HEAD~1"], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/"tax.py" changed and could not be read .*clone without --filter/),
    });
  });

  test.for<[string, Files, RegExp | undefined]>([
    ["past the limit", { "tax.py": SHOP["tax.py"] + PADDING }, /maxFileBytes/],
    ["an LFS pointer", { "cart.py": POINTER }, /git lfs pull/],
    ["overwritten with bytes", { "cart.py": Buffer.from([0, 1, 2, 3]) }, /make it readable/],
    ["generated", { "table.py": `# @generated\n${PADDING}` }, undefined],
    ["a bundle", { "app.js": "run();".repeat(500) }, undefined],
    ["vendored", { "vendor/big.py": PADDING }, undefined],
    ["a video", { "intro.ts": Buffer.from([71, 0, 1, 2]) }, undefined],
    ["no source", { "rows.csv": PADDING }, undefined],
  ])("%s", async ([, files, remedy]) => {
    const { root } = new TestRepository({ ...SHOP, ...SMALL_LIMIT }).write(files);
    const remedies = (await check({ cwd: root })).unchecked.flatMap((gap) => gap.remedy ?? []);
    expect(remedies).toEqual(remedy ? [expect.stringMatching(remedy)] : []);
  });
});

test("pictures and other binaries leave a finished refactor clean, whatever their size", async () => {
  const bytes = Buffer.alloc(3000, Buffer.from([0, 1, 200]));
  const files = { "logo.PNG": bytes, "logo.custom": bytes, "logo.svg": `<svg>${PADDING}</svg>`, "logo.ai": POINTER };
  const { root } = new TestRepository({ ...SHOP, ...SMALL_LIMIT, ...files }).write(FINISHED);
  expect((await check({ cwd: root })).verdict).toBe("clean");
});

test.for([
  ["py", "PY", "from tax import total\n", SHOP["tax.py"]],
  ["h", "CPP", '#include "tax.h"\nint due = total(4);\n', "int total(int net);\n"],
  ["H", "C", '#include "tax.H"\nint due = total(4);\n', "int total(int net);\n"],
  ["ts", "TS", 'import { total } from "./tax";\n', "export const total = (net: number) => net;\n"],
  ["java", "JAVA", "class cart { int due = tax.total(); }\n", "class tax { static int total() { return 1; } }\n"],
])("a user of tax.%s in cart.%s is read", async ([home, extension, user, declaration]) => {
  const repo = new TestRepository({ [`tax.${home}`]: declaration, [`cart.${extension}`]: user });
  repo.write({ [`tax.${home}`]: declaration.replace("total", "gross") });
  expect(stalePlaces(await check({ cwd: repo.root }))).toEqual([expect.stringContaining(`cart.${extension}:`)]);
});

test.for(["rates.yaml", "NOTES", "new.py"])("a conflict that the patch adds to %s is listed", async (path) => {
  const repo = new TestRepository({ "rates.yaml": "rate: 1\n", NOTES: "rate\n", "guide.md": CONFLICT });
  repo.write({ [path]: CONFLICT, "guide.md": `# Merging\n\n${CONFLICT}` });
  expect(await uncheckedIn(repo)).toEqual([`${path}: it holds an unresolved merge conflict`]);
});

describe("a repository inside the work tree", () => {
  const withSubmodule = () => {
    const repo = new TestRepository({ "app.py": "from shop.tax import total\n" });
    repo.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", new TestRepository(SHOP).root, "shop");
    repo.commit();
    return repo;
  };

  test("is listed once it is edited, and once it is at another commit", async () => {
    const repo = withSubmodule();
    expect(await uncheckedIn(repo)).toEqual([]);
    writeFiles(join(repo.root, "shop"), RENAMED);
    expect(await uncheckedIn(repo)).toEqual([expect.stringMatching(/^shop: .*edits/)]);
    repo.git("-C", "shop", "commit", "--quiet", "--all", "--message=rename");
    expect(await uncheckedIn(repo)).toEqual([expect.stringMatching(/^shop: .*another commit/)]);
    repo.commit();
    expect(await uncheckedIn(repo, { base: "HEAD~1", head: "HEAD" })).toHaveLength(1);
  });

  test("that takes over a deleted header is listed in place of the names that were there", async () => {
    const user = (header: string) => `#include ${header}\nint width(void) { return padded_width(4); }\n`;
    const repo = new TestRepository({ "text.h": "int padded_width(int size);\n", "main.c": user('"text.h"') });
    const shared = new TestRepository({ "shared.h": "int padded_width(int size);\n" });
    repo.git("rm", "--quiet", "text.h");
    repo.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", shared.root, "shared");
    repo.write({ "main.c": user("<shared.h>") });
    expect(await uncheckedIn(repo)).toContainEqual(expect.stringMatching(/^main\.c.*left to `<shared\.h>`/));
  });

  test("is listed when edited, though it is no submodule", async () => {
    const repo = new TestRepository(SHOP);
    repo.git("clone", "--quiet", ".", "copy");
    expect(await uncheckedIn(repo)).toEqual([]);
    writeFiles(join(repo.root, "copy"), RENAMED);
    expect(await uncheckedIn(repo)).toEqual([expect.stringMatching(/^copy: .*edits/)]);
  });
});

describe("a module behind a link", () => {
  const linked = (target: string, link: string, module: string) => {
    const repo = new TestRepository({ "core/tax.py": SHOP["tax.py"], "app/cart.py": `from ${module} import total\n` });
    symlinkSync(target, join(repo.root, link));
    repo.commit();
    return repo;
  };

  test.for([
    ["../core/tax.py", "app/duty.py", "duty"],
    ["../core", "app/shared", "shared.tax"],
  ])("%s is listed while a name that it lost is still in use", async ([target, link, module]) => {
    const repo = linked(target, link, module).write({ "core/tax.py": RENAMED["tax.py"] });
    expect(await uncheckedIn(repo)).toContainEqual(expect.stringMatching(`^${link}: a link`));
    repo.write({ "app/cart.py": `from ${module} import gross\n` });
    expect(await uncheckedIn(repo)).toEqual([]);
  });

  test("is listed when the link is left dangling", async () => {
    const repo = linked("../core/tax.py", "app/duty.py", "duty");
    renameSync(join(repo.root, "core/tax.py"), join(repo.root, "core/levy.py"));
    expect(await uncheckedIn(repo)).toContainEqual(expect.stringMatching(/^app\/duty.py: .*takes core\/tax.py away/));
  });
});

test("a module that moved into an ignored folder is listed, on disk and in the commit", async () => {
  const repo = new TestRepository({ ...SHOP, ".gitignore": "out/\n" });
  rmSync(join(repo.root, "tax.py"));
  repo.write({ "out/tax.py": SHOP["tax.py"], "cart.py": SHOP["cart.py"].replace("from tax", "from out.tax") });
  const listed = [expect.stringMatching(/^tax.py: .*out\/tax.py, which git ignores/)];
  expect(await uncheckedIn(repo)).toEqual(listed);
  repo.commit();
  expect(await uncheckedIn(repo, { base: "HEAD~1", head: "HEAD" })).toEqual(listed);
});

test.for(["--assume-unchanged", "--skip-worktree"])("an edit under %s is checked", async (flag) => {
  const repo = new TestRepository(SHOP);
  repo.git("update-index", flag, "tax.py");
  expect(stalePlaces(await check({ cwd: repo.write(RENAMED).root }))).toEqual(["cart.py:1", "cart.py:2"]);
});

test("each of many files of one name is followed to its own new place", async () => {
  const under = (root: string, text: string) =>
    Object.fromEntries(Array.from({ length: 250 }, (_, at) => [`${root}/part${at}/notes.txt`, text]));
  const readme = { "README.md": "[Notes](old/part170/notes.txt)\n" };
  const { findings } = await reviewFiles(
    { ...readme, ...under("old", "same\n") },
    { ...readme, ...under("new", "same\n") },
  );
  expect(findings).toMatchObject([{ path: "README.md", edit: { text: expect.stringContaining("new") } }]);
});

test("colour codes hide no name of a task", async () => {
  const folder = scratchFolder();
  writeFiles(folder, { "task.txt": "Remove \u001b[1mold_rate\u001b[0m." });
  expect(await readTask(join(folder, "task.txt"))).toBe("Remove old_rate.");
});
