const IMPL_HEADER = /\bimpl\b((?:[^{};[\]]|\[[^\]]*\]|\{\s*\w[^{}\n]*\}(?=\s*[,>]))*)/g;
const INNERMOST_ARGUMENTS = /<[^<>]*>/g;
const TARGET = /^[\s&(]*(?:'\w+\s+|mut\s+|dyn\s+|\$?\w*::)*(\w+)/;

/**
 * The names of the types that the `impl` blocks of a file are for, each with whether one implements a trait. It goes by
 * the text alone, and may list too many.
 */
export function implTargets(text: string): ReadonlyMap<string, boolean> {
  const names = new Map<string, boolean>();
  for (const [, written = ""] of text.replace(/\/\/.*/g, "").matchAll(IMPL_HEADER)) {
    let header = written.replaceAll("->", "");
    for (let previous = ""; previous !== header; )
      [previous, header] = [header, header.replace(INNERMOST_ARGUMENTS, " ")];
    const [subject = ""] = header.split(/\bwhere\b/);
    const parts = subject.split(/\bfor\b/);
    const name = TARGET.exec(parts.at(-1) ?? "")?.[1];
    if (name) names.set(name, parts.length > 1 || names.get(name) === true);
  }
  return names;
}
