/** The commands that open a check. They are apart from their readers, since they start before those are loaded. */

export const FULL_ID = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

export const DESCRIBE_REPOSITORY = [
  "rev-parse",
  "--is-inside-work-tree",
  "--is-shallow-repository",
  "--absolute-git-dir",
  "--show-cdup",
];

export const RAW_DIFF_OPTIONS = ["-r", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none", "--"];

export const LIST_INDEX = ["ls-files", "--stage", "-v", "-z"];

export const LIST_INDEX_AND_UNTRACKED = [...LIST_INDEX, "--others", "--exclude-standard"];

export const showDescent = (base: string, head: string): string[] => [
  "rev-parse",
  `${base}^{commit}...${head}^{commit}`,
  "--",
];

export const listCommit = (commit: string, { withSizes = false } = {}): string[] => [
  ...["ls-tree", "-r", "-z", "--full-tree"],
  ...(withSizes ? ["--long"] : []),
  commit,
];

export const compareCommits = (first: string, second: string): string[] => [
  ...["diff-tree", first, second],
  ...RAW_DIFF_OPTIONS,
];
