/** What a language's own type checker can be asked about one tree. It is slow, so it is asked last, and in batches. */

import type { Span } from "../base/text.js";

export interface Site extends Span {
  path: string;
}

/** By path. */
export type Places = ReadonlyMap<string, readonly Span[]>;

/** The answer for a member reference: where it is declared, or that it is not. */
export type Decision = { kind: "declared"; sites: Site[] } | { kind: "missing" | "external" | "unknown" };

/** The kinds of type error that a refactor causes. */
export type Fault =
  | "name"
  | "argument"
  | "too-few-arguments"
  | "too-many-arguments"
  | "value"
  | "operand"
  | "member"
  | "field"
  | "access"
  | "override"
  | "implementation"
  | "variant";

export interface CheckerError extends Site {
  fault: Fault;
  message: string;
  /** Why it may come only from the dependencies, which the checker does not see. */
  doubt?: string;
}

/** A file on which the checker fails is recorded as a gap, and gets no answers. */
export interface Checker {
  decide(references: readonly Site[]): Decision[];
  /**
   * `names` are those in question. Any file may add a member of such a name to a type. In a file that has `places`,
   * only the errors there can be relied on.
   */
  errorsIn(paths: readonly string[], names: readonly string[], places?: Places): CheckerError[];
  /** For each site, whether it is sure that no error touches it, but for those that any missing dependency gives. */
  accepts(sites: readonly Site[], names: readonly string[]): boolean[];
  /** The options that a file is checked with, as text. Errors can be compared only where these are equal. */
  optionsOf(path: string): string;
  /** The type of each declaration, as text. */
  typesOf(declarations: readonly Site[]): (string | undefined)[];
}
