import type { Span } from "../../base/text.js";

export type KeyKind =
  /** Source code defines these, by reading or declaring them. */
  | "environment"
  | "flag"
  | "command"
  | "route"
  | "serialised"
  | "setting"
  | "literal"
  /** Manifests and build files define these. */
  | "package"
  | "dependency"
  | "feature"
  | "script"
  | "option"
  | "variable"
  | "target"
  /** What a GitHub action or a reusable workflow takes or gives. */
  | "input"
  /** A custom property of CSS, with its dashes. */
  | "style"
  /** A name in a schema or model, from which code is generated or by which it is checked. */
  | "model"
  /** A key that a config or message file gives a value. */
  | "data";

/** A name that is no declaration, at the place that gives it its meaning. A flag's name has its dashes. */
export interface KeyDefinition extends Span {
  kind: KeyKind;
  name: string;
}

/** A definition for the first group that takes part in each match. The pattern needs the `d` and `g` flags. */
export function definitionsMatching(text: string, pattern: RegExp, kind: KeyKind, offset = 0): KeyDefinition[] {
  return [...text.matchAll(pattern)].flatMap(({ indices }) => {
    const [start = 0, end = 0] = indices?.slice(1).find(Boolean) ?? [];
    const name = text.slice(start, end);
    return name ? [{ kind, name, start: offset + start, end: offset + end }] : [];
  });
}
