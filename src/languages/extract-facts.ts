import { withoutConflictMarkers } from "../model/conflicts.js";
import { messageOf } from "../model/errors.js";
import type { FileFacts } from "../model/facts.js";
import { extensionOf } from "../model/paths.js";
import { languageOf } from "./index.js";
import type { Language } from "./language.js";
import { ParseFailure, TOO_DEEP } from "./syntax.js";

/** The first of a language's extensions that fits. One may have several parts. */
export const endingOf = ({ extensions }: Language, path: string): string =>
  extensions.find((ending) => path.endsWith(ending)) ?? extensionOf(path);

/** The facts of a source file, or why it has none. Whatever goes wrong costs that file and not the run. */
export function extractFacts(path: string, text: string): FileFacts | string {
  const language = languageOf(path);
  try {
    return language?.extract(withoutConflictMarkers(text), endingOf(language, path)) ?? "not source code";
  } catch (error) {
    if (error instanceof ParseFailure) return error.message;
    return error instanceof RangeError ? TOO_DEEP : `leftout failed to read it (${messageOf(error)})`;
  }
}
