/** A hosted repository with a pull request, and the checkouts that CI services make of it. */

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Files, scratchFolder, TestRepository } from "./repository.js";
import { RENAMED, SHOP } from "./shop.js";

export const FINISHED = { "cart.py": "from tax import gross\ndue = gross(40)\n" };

export interface Checkout {
  folder: string;
  env: NodeJS.ProcessEnv;
}

export const gitIn = (cwd: string, ...args: string[]): string =>
  execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();

/**
 * `topic` renames `total` and leaves the cart behind. Meanwhile `main` gained an unfinished rename of its own, which a
 * check from the wrong base would blame on the request.
 */
export class PullRequest {
  readonly origin = new TestRepository({
    ...SHOP,
    "post.py": "def postage(weight):\n    return weight * 3\n",
    "parcel.py": "from post import postage\n",
  });
  readonly forkPoint = this.idOf("main");

  constructor() {
    this.origin.git("branch", "topic");
    this.origin.write({ "post.py": "def carriage(weight):\n    return weight * 3\n" }).commit();
    this.push(RENAMED).push({ "notes.txt": "A later commit, which mends nothing.\n" });
  }

  idOf(ref: string): string {
    return gitIn(this.origin.root, "rev-parse", ref);
  }

  /** Commits to the branch, and makes the trial merge anew. */
  push(files: Files): this {
    const { origin } = this;
    origin.git("switch", "--quiet", "topic");
    origin.write(files).commit();
    origin.git("switch", "--quiet", "--detach", "main");
    origin.git("merge", "--quiet", "--no-ff", "--message=merge", "topic");
    origin.git("update-ref", "refs/pull/1/merge", "HEAD");
    return this;
  }

  /** One ref, detached, to a depth; or with a depth of 0 that and every branch in full. */
  clone(ref: string, depth: number): string {
    const folder = scratchFolder();
    const place = `refs/remotes/${ref.replace(/^refs\/heads/, "origin").replace(/^refs\//, "")}`;
    const history = depth > 0 ? `--depth=${depth}` : "+refs/heads/*:refs/remotes/origin/*";
    gitIn(folder, "init", "--quiet");
    gitIn(folder, "remote", "add", "origin", pathToFileURL(this.origin.root).href);
    gitIn(folder, "fetch", "--quiet", "--no-tags", "origin", history, `+${ref}:${place}`);
    gitIn(folder, "checkout", "--quiet", "--detach", place);
    return folder;
  }

  /** A GitHub job for an event, in which `ref` was checked out. */
  githubJob(name: string, event: object, githubRef: string, depth: number, ref = githubRef): Checkout {
    const [folder, temp] = [this.clone(ref, depth), scratchFolder()];
    writeFileSync(join(temp, "event.json"), JSON.stringify({ repository: { default_branch: "main" }, ...event }));
    const env = {
      CI: "true",
      GITHUB_ACTIONS: "true",
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: join(temp, "event.json"),
      GITHUB_BASE_REF: name.startsWith("pull_request") ? "main" : "",
      GITHUB_REF: githubRef,
      GITHUB_SHA: this.idOf(githubRef),
      GITHUB_WORKSPACE: folder,
      GITHUB_SERVER_URL: "https://example.com",
      GITHUB_REPOSITORY: "OWNER/shop",
      GITHUB_STEP_SUMMARY: join(temp, "summary.md"),
      RUNNER_TEMP: temp,
    };
    return { folder, env };
  }

  /** The event's own base is stale here, as it often is. */
  get event(): object {
    return { pull_request: { base: { ref: "main", sha: this.forkPoint }, head: { sha: this.idOf("topic") } } };
  }

  checkout(depth: number, ref?: string): Checkout {
    return this.githubJob("pull_request", this.event, "refs/pull/1/merge", depth, ref);
  }

  gitlabJob(variables: NodeJS.ProcessEnv, ref: string, depth: number): Checkout {
    const folder = this.clone(ref, depth);
    const env = { CI: "true", GITLAB_CI: "true", CI_PROJECT_DIR: folder, CI_DEFAULT_BRANCH: "main" };
    return { folder, env: { ...env, CI_COMMIT_SHA: this.idOf(ref), ...variables } };
  }
}
