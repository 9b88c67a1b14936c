import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(PROJECT, "bin", "leftout.js");

/** A `null` deletes the file. */
export type Files = Record<string, string | Buffer | null>;

/** A folder that is removed when the test ends. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "leftout-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeFiles(root: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    if (content === null) rmSync(join(root, path));
    else writeFileSync(join(root, path), content);
  }
}

/** The environment without what would tell a check that it runs in a CI job, as these tests themselves may. */
export const outsideCi = (): NodeJS.ProcessEnv =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(CI$|CI_|GITHUB_|GITLAB_|PRE_COMMIT)/.test(name)),
  );

export interface RunOptions {
  input?: string | Buffer;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

/** A git repository whose first commit holds `files`, with a cache folder of its own. */
export class TestRepository {
  readonly root = scratchFolder();
  readonly cache = scratchFolder();

  constructor(files: Files = {}) {
    this.git("init", "--quiet", "--initial-branch=main");
    this.write(files).commit();
  }

  git(...args: string[]): string {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    return execFileSync("git", [...identity, ...args], { cwd: this.root, encoding: "utf8", stdio: "pipe" });
  }

  write(files: Files): this {
    writeFiles(this.root, files);
    return this;
  }

  read(path: string): string {
    return readFileSync(join(this.root, path), "utf8");
  }

  commit(): string {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message=change");
    return this.git("rev-parse", "HEAD").trim();
  }

  /** Runs the built command line as a process. */
  run(args: string[], { input, env, cwd = this.root }: RunOptions = {}) {
    const variables = {
      ...outsideCi(),
      XDG_CACHE_HOME: this.cache,
      FORCE_COLOR: undefined,
      NO_COLOR: undefined,
      ...env,
    };
    const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
      cwd,
      input,
      env: variables,
      encoding: "utf8",
    });
    return { status, stdout, stderr };
  }

  /** The JSON report of a check. */
  report(args: string[] = [], options?: RunOptions) {
    const { stdout, stderr } = this.run(["check", "--format", "json", ...args], options);
    if (stdout === "") throw new Error(stderr);
    return JSON.parse(stdout);
  }
}
