/** Makes the compiler's program from texts in memory. */

import { ts, Project as Workspace } from "ts-morph";

const LIBRARY_FOLDER = "/node_modules/typescript/lib";
const OPTIONS: ts.CompilerOptions = {
  allowJs: true,
  esModuleInterop: true,
  strictNullChecks: true,
  jsx: ts.JsxEmit.Preserve,
  lib: ["lib.es2023.d.ts"],
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  target: ts.ScriptTarget.ESNext,
  types: [],
};

/** ts-morph holds the standard library's declarations. */
const library = new Workspace({ useInMemoryFileSystem: true }).getModuleResolutionHost();

/** The files of the last program. The two trees of a check share nearly all, and each is parsed and bound once. */
let parsed = new Map<string, ts.SourceFile>();

export function programOf(
  texts: ReadonlyMap<string, string>,
  resolve: (specifier: string, from: string) => string | undefined,
): ts.Program {
  const earlier = parsed;
  parsed = new Map();
  const readFile = (name: string) =>
    texts.get(name) ??
    (name.startsWith(LIBRARY_FOLDER) && library.fileExists(name) ? library.readFile(name) : undefined);
  const host: ts.CompilerHost = {
    readFile,
    getSourceFile(name, options) {
      const [text, known] = [readFile(name), earlier.get(name)];
      if (text === undefined) return undefined;
      const file = known?.text === text ? known : ts.createSourceFile(name, text, options, true);
      parsed.set(name, file);
      return file;
    },
    resolveModuleNames: (specifiers, from) =>
      specifiers.map((specifier) => {
        const resolvedFileName = resolve(specifier, from);
        return resolvedFileName === undefined ? undefined : { resolvedFileName };
      }),
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    fileExists: (name) => readFile(name) !== undefined,
    getDefaultLibLocation: () => LIBRARY_FOLDER,
    getDefaultLibFileName: () => `${LIBRARY_FOLDER}/lib.d.ts`,
    getCurrentDirectory: () => "/",
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
    writeFile() {},
  };
  return ts.createProgram([...texts.keys()], OPTIONS, host);
}
