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

function commandsFor({ base, head, isCold }: Guess): string[][] {
  if (head === undefined) return [LIST_INDEX_AND_UNTRACKED, DESCRIBE_REPOSITORY];
  // A name could move between two commands that run side by side.
  if (base === undefined || !FULL_ID.test(base) || !FULL_ID.test(head)) return [];
  return [
    listCommit(head, { withSizes: isCold }),
    compareCommits(base, head),
    showDescent(base, head),
    DESCRIBE_REPOSITORY,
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
    await Promise.all(commandsFor(guess).map((args) => git.askEarly(args, answers)));
  } catch {
    answers.clear();
  }
  return answers;
}
