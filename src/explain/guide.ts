/** What a rule's page says beyond the rule's own summary and limits. */
export interface Guide {
  /** What to do about a true finding. */
  mend: string;
  /**
   * A change that the rule reports. `@@ PATH` or `@@ OLD -> NEW` opens a file, and each of its lines starts with `-`,
   * `+` or a space, as in a diff. A rule that reads history has none.
   */
  example?: string;
  /** The task that the example answers. */
  task?: string;
}

export type Guides = Record<string, Guide>;
