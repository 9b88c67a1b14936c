/**
 * Asks git what a check will ask first, while the rest of the program loads. A wrong guess only costs time, since an
 * answer is used for nothing but the very same command in the same folder.
 */

import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { type EarlyAnswers, Git } from "./git.js";
import {
  compareCommits,
  DESCRIBE_REPOSITORY,
  FULL_ID,
  LIST_INDEX_AND_UNTRACKED,
  listCommit,
  showDescent,
} from "./git-commands.js";

export interface Guess {
  folder: string;
  base?: string;
  head?: string;
  /** Without a cache, the size of every file will be needed. */
  isCold: boolean;
}

type Answer = [command: readonly string[], output: Buffer];

/** What `showDescent` prints: commits, some of them negated, and then its `--`. */
const DESCENT = /(?<=\n)(?:\^?[0-9a-f]{40,64}\n)+--\n$/;

async function ask(git: Git, command: readonly string[]): Promise<Answer[]> {
  const output = await git.askEarly(command);
  return output ? [[command, output]] : [];
}

/** Both are `rev-parse`, which answers its arguments in turn, and starting git costs more than either. */
async function describeWithDescent(git: Git, base: string, head: string): Promise<Answer[]> {
  const descent = showDescent(base, head);
  const output = await git.askEarly([...DESCRIBE_REPOSITORY, ...descent.slice(1)]);
  const cut = output?.toString("latin1").search(DESCENT) ?? -1;
  if (!output || cut === -1) return [];
  return [
    [DESCRIBE_REPOSITORY, output.subarray(0, cut)],
    [descent, output.subarray(cut)],
  ];
}

function askAll(git: Git, { base, head, isCold }: Guess): Promise<Answer[]>[] {
  if (head === undefined) return [ask(git, LIST_INDEX_AND_UNTRACKED), ask(git, DESCRIBE_REPOSITORY)];
  // A name could move between two commands that run side by side.
  if (base === undefined || !FULL_ID.test(base) || !FULL_ID.test(head)) return [];
  return [
    ask(git, listCommit(head, { withSizes: isCold })),
    ask(git, compareCommits(base, head)),
    describeWithDescent(git, base, head),
  ];
}

/** It never rejects: whatever goes wrong will go wrong again, where it can be explained. */
export async function askOpeningQuestions(guess: Guess): Promise<EarlyAnswers> {
  const { folder } = guess;
  const answers: EarlyAnswers = new Map();
  try {
    const isRoot = [".git", "HEAD"].some((name) => existsSync(join(folder, name)));
    if (!isRoot || realpathSync.native(folder) !== folder) return answers;
    const git = new Git(folder);
    for (const [command, output] of (await Promise.all(askAll(git, guess))).flat())
      answers.set(git.questionOf(command), output);
  } catch {
    answers.clear();
  }
  return answers;
}
