import { spawn, spawnSync } from "node:child_process";
import { realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { codeOf, InputError } from "../model/errors.js";

/** A git hook exports these for its own repository. They must not reach git in any other. */
const LOCAL_VARIABLES = [
  "GIT_DIR",
  "GIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_COMMON_DIR",
  "GIT_OBJECT_DIRECTORY",
  "GIT_PREFIX",
];
/** A file system monitor is a program that the repository's config names, so it is never started. */
const SAFE_OPTIONS = ["-c", "core.fsmonitor=false", "-c", "core.quotepath=false", "-c", "protocol.allow=never"];

export interface GitResult {
  ok: boolean;
  output: Buffer;
  /** The first line of the complaint, without git's prefix. */
  problem: string;
}

/** Runs read-only git commands in one folder. */
export class Git {
  private readonly env: NodeJS.ProcessEnv;

  constructor(
    readonly folder: string,
    variables: NodeJS.ProcessEnv = {},
  ) {
    const inherited = Object.entries(process.env).filter(([name]) => !LOCAL_VARIABLES.includes(name));
    const quiet = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };
    this.env = { ...Object.fromEntries(inherited), ...quiet, ...variables };
  }

  attempt(args: readonly string[], input?: string | Buffer): GitResult {
    const options = { cwd: this.folder, env: this.env, input, maxBuffer: Number.POSITIVE_INFINITY };
    const run = spawnSync("git", [...SAFE_OPTIONS, ...args], options);
    if (codeOf(run.error) === "ENOENT") throw new InputError("git is not installed, or is not on the PATH.");
    if (run.error && codeOf(run.error) !== "EPIPE") throw run.error;
    const complaints = run.stderr.toString().trim().split("\n");
    const complaint = complaints.find((line) => /^(fatal|error): /.test(line)) ?? complaints[0] ?? "";
    return { ok: run.status === 0, output: run.stdout, problem: complaint.replace(/^(fatal|error): /, "") };
  }

  text(args: readonly string[], input?: string): string {
    const { ok, output, problem } = this.attempt(args, input);
    if (!ok) throw new InputError(`git could not read the repository: ${problem}.`);
    return output.toString();
  }

  /** The records of a command that ends each with a NUL. */
  records(args: readonly string[]): string[] {
    return this.text(args).split("\0").slice(0, -1);
  }

  /** The bytes of those of these objects that the repository has. */
  blobs(ids: readonly string[]): Map<string, Buffer> {
    const blobs = new Map<string, Buffer>();
    if (ids.length === 0) return blobs;
    const { output } = this.attempt(["cat-file", "--batch", "--buffer"], `${[...new Set(ids)].join("\n")}\n`);
    for (let at = 0, end = output.indexOf("\n"); end !== -1; end = output.indexOf("\n", at)) {
      const [id = "", type, size] = output.toString("latin1", at, end).split(" ");
      at = size === undefined ? end + 1 : end + 2 + Number(size);
      if (type === "blob" && at <= output.length) blobs.set(id, output.subarray(end + 1, at - 1));
    }
    return blobs;
  }

  /** Hands over the output in chunks as it comes, for output too large to hold at once. */
  stream(args: readonly string[], input: string, receive: (chunk: Buffer) => void): Promise<void> {
    return new Promise((done, fail) => {
      const child = spawn("git", [...SAFE_OPTIONS, ...args], { cwd: this.folder, env: this.env });
      let complaint = "";
      child.stdout.on("data", receive);
      child.stderr.on("data", (chunk: Buffer) => {
        complaint += chunk.toString();
      });
      // When git stops early, its exit status says why.
      child.stdin.on("error", () => {});
      child.on("error", fail);
      child.on("close", (status) => {
        if (status === 0) done();
        else fail(new InputError(`git could not read the repository: ${complaint.trim().split("\n")[0]}.`));
      });
      child.stdin.end(input);
    });
  }
}

export interface Repository {
  /** The top of the work tree, or the git folder of a bare repository. */
  root: string;
  isBare: boolean;
  git: Git;
}

/** The repository that holds a folder, or nothing where the folder is in none. */
export function findRepository(folder: string): Repository | undefined {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`${folder} is not a folder.`);
  const probe = new Git(folder).attempt(["rev-parse", "--is-inside-work-tree", "--absolute-git-dir", "--show-cdup"]);
  if (!probe.ok) {
    if (probe.problem.startsWith("not a git repository")) return undefined;
    throw new InputError(`git could not open ${folder}: ${probe.problem}.`);
  }
  const [inWorkTree, gitFolder = folder, up = ""] = probe.output.toString().split("\n");
  const isBare = inWorkTree !== "true";
  const root = isBare ? gitFolder : resolve(realpathSync(folder), up);
  return { root, isBare, git: new Git(root, hookIndex(gitFolder)) };
}

/** During `git commit -a` the staged content is in a temporary index, which a hook is told about. */
function hookIndex(gitFolder: string): NodeJS.ProcessEnv {
  const index = process.env.GIT_INDEX_FILE && resolve(process.env.GIT_INDEX_FILE);
  return index && dirname(index) === resolve(gitFolder) ? { GIT_INDEX_FILE: index } : {};
}

export function findCommit({ git }: Repository, revision: string): string | undefined {
  const { ok, output } = git.attempt(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  return ok ? output.toString().trim() : undefined;
}

export function requireCommit(repository: Repository, revision: string): string {
  const commit = findCommit(repository, revision);
  if (!commit) throw new InputError(`\`${revision}\` is not a commit in ${repository.root}.`);
  return commit;
}
