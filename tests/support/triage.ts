import { createTwoFilesPatch } from "diff";

export const jsonLines = (rows: readonly unknown[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** The patch that gives these files new texts. */
export const patchFrom = (base: Record<string, string>, edits: Record<string, string>): string =>
  Object.entries(edits)
    .map(([path, text]) =>
      createTwoFilesPatch(path in base ? `a/${path}` : "/dev/null", `b/${path}`, base[path] ?? "", text),
    )
    .join("");
