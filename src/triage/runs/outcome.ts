/** What a benchmark's harness said of one attempt. */
export interface Outcome {
  resolved?: boolean;
  /** Why the tests gave no verdict on the patch. */
  mishap?: Mishap;
  tests?: TestResults;
  /** The lines of the tests' output that report errors. */
  errors?: string[];
  /** The patch that the harness kept. */
  patch?: string;
}

export interface Mishap {
  kind: "empty-patch" | "not-applied" | "agent-budget" | "harness-error" | "broken-task";
  /** The harness's own word for it. */
  detail: string;
}

export interface TestResults {
  /** Tests that the patch should have fixed, and did or did not. */
  fixed: number;
  stillFailing: string[];
  /** Tests that passed before the patch, and still do or no longer do. */
  kept: number;
  broken: string[];
}

/** A summary and an instance's own files may both speak of it. A vague error gives way to a precise one. */
export function mergeOutcomes(outcomes: readonly Outcome[]): Outcome | undefined {
  if (outcomes.length === 0) return undefined;
  const last = <K extends keyof Outcome>(key: K) => outcomes.findLast((outcome) => outcome[key] !== undefined)?.[key];
  const precise = outcomes.findLast(({ mishap }) => mishap && mishap.kind !== "harness-error")?.mishap;
  return {
    resolved: last("resolved"),
    mishap: precise ?? last("mishap"),
    tests: last("tests"),
    errors: last("errors"),
    patch: last("patch"),
  };
}
