const IMPL_HEADER = /\bimpl\b((?:[^{};[\]]|\[[^\]]*\]|\{\s*\w[^{}\n]*\}(?=\s*[,>]))*)/g;
const INNERMOST_ARGUMENTS = /<[^<>]*>/g;
const TARGET = /^[\s&(]*(?:'\w+\s+|mut\s+|dyn\s+|\$?\w*::)*(\w+)/;

/** The names of the types that the `impl` blocks of a file are for, from its text alone. It may list too many. */
export function implTargets(text: string): ReadonlySet<string> {
  const names = new Set<string>();
  for (const [, written = ""] of text.replace(/\/\/.*/g, "").matchAll(IMPL_HEADER)) {
    let header = written.replaceAll("->", "");
    for (let previous = ""; previous !== header; )
      [previous, header] = [header, header.replace(INNERMOST_ARGUMENTS, " ")];
    const [subject = ""] = header.split(/\bwhere\b/);
    const name = TARGET.exec(subject.split(/\bfor\b/).at(-1) ?? "")?.[1];
    if (name) names.add(name);
  }
  return names;
}
