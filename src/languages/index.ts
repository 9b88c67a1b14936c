import { extensionOf } from "../model/paths.js";
import type { Language } from "./language.js";
import { python } from "./python/index.js";

export const LANGUAGES: readonly Language[] = [python];

const BY_EXTENSION = new Map(LANGUAGES.flatMap((language) => language.extensions.map((ending) => [ending, language])));

export const languageOf = (path: string): Language | undefined => BY_EXTENSION.get(extensionOf(path));

export const isSourcePath = (path: string): boolean => languageOf(path) !== undefined;
