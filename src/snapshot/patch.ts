import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { unique } from "../model/collections.js";
import { InputError } from "../model/errors.js";
import { decode, detectEncoding } from "./encoding.js";
import { Git } from "./git.js";
import { diskEntry } from "./read-tree.js";
import { Tree } from "./tree.js";

/** Tried in turn. Models miscount hunk lines, and editors change white space and line ends. */
const LENIENCE = [[], ["--recount"], ["--recount", "--ignore-whitespace", "--unidiff-zero"]];

/**
 * The tree that a patch makes of `base`. Only the files that it names are copied, into a scratch folder where git
 * applies it, so the cost does not grow with the repository and nothing of the user's is written.
 */
export function applyPatch(base: Tree, given: Buffer, bytesOf: (path: string) => Buffer | undefined): Tree {
  const text = decode(given);
  if (text?.trim() === "") return base;
  const scratch = mkdtempSync(join(tmpdir(), "leftout-"));
  try {
    const git = new Git(scratch, { GIT_CEILING_DIRECTORIES: dirname(scratch) });
    let problem: string | undefined;
    for (const patch of spellings(given, text)) {
      for (const lenience of LENIENCE) {
        const apply = ["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn", ...lenience, ...prefixOption(text)];
        const listing = [[], ["--reverse"]].map((way) => git.attempt([...apply, ...way, "--numstat", "-z"], patch));
        const unreadable = listing.find(({ ok }) => !ok);
        if (unreadable) {
          problem ??= `The patch could not be read: ${unreadable.problem.replace(/ \(allow with .*/, "")}.`;
          continue;
        }
        const paths = unique(listing.flatMap(({ output }) => pathsIn(output.toString())));
        for (const path of paths) copyInto(scratch, path, base.has(path) ? bytesOf(path) : undefined);
        const applied = git.attempt(apply, patch);
        if (applied.ok) return overlay(base, scratch, paths);
        problem ??= `The patch does not apply to the base: ${applied.problem}.`;
      }
    }
    throw new InputError(problem);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The patch as given, then as it was before a shell or an editor saved it another way. */
function spellings(given: Buffer, text: string | undefined): Buffer[] {
  if (text === undefined) return [given];
  const encoding = detectEncoding(given)?.encoding === "latin1" ? "latin1" : "utf8";
  const plain = Buffer.from(text.endsWith("\n") ? text : `${text}\n`, encoding);
  return plain.equals(given) ? [given] : [given, plain];
}

/** `git diff --no-prefix` gives the same path on both sides, with no folder to strip. */
function prefixOption(text: string | undefined): string[] {
  return text && /^diff --git (\S+) \1$/m.test(text) ? ["-p0"] : [];
}

function pathsIn(numstat: string): string[] {
  const paths = numstat.split("\0").map((record) => record.replace(/^[\d-]+\t[\d-]+\t/, ""));
  const escaping = paths.find((path) => isAbsolute(path) || path.split(/[\\/]/).includes(".."));
  if (escaping) throw new InputError(`The patch names ${escaping}, which is outside the repository.`);
  return paths.filter(Boolean);
}

function copyInto(scratch: string, path: string, bytes: Buffer | undefined): void {
  if (!bytes) return;
  mkdirSync(dirname(join(scratch, path)), { recursive: true });
  writeFileSync(join(scratch, path), bytes);
}

function overlay(base: Tree, scratch: string, paths: readonly string[]): Tree {
  const entries = new Map(base.entries);
  for (const path of paths) {
    const entry = diskEntry(join(scratch, path), base.store);
    if (entry) entries.set(path, { ...entry, isLink: entry.isLink || base.entries.get(path)?.isLink });
    else entries.delete(path);
  }
  return new Tree(entries, base.store);
}
