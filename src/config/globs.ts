import picomatch from "picomatch";

export const isException = (glob: string): boolean => glob.startsWith("!");

/** A glob counts from the root, and one that matches a folder matches all that is in it. */
function matcher(globs: readonly string[]): (path: string) => boolean {
  const trimmed = globs.map((glob) => glob.replace(/^\.?\/+|\/+$/g, "")).filter(Boolean);
  const patterns = trimmed.flatMap((glob) => [glob, `${glob}/**`]);
  return patterns.length > 0 ? picomatch(patterns, { dot: true, nonegate: true }) : () => false;
}

/** True for a path that a glob names, false for one that an exception names, whatever their order, else nothing. */
export function globList(globs: readonly string[]): (path: string) => boolean | undefined {
  const isNamed = matcher(globs.filter((glob) => !isException(glob)));
  const isExcepted = matcher(globs.filter(isException).map((glob) => glob.slice(1)));
  return (path) => (isExcepted(path) ? false : isNamed(path) || undefined);
}
