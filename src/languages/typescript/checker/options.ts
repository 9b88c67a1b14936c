/** The compiler's options for a file: the repository's own strictness, and otherwise whatever accepts the most code. */

import { ts } from "ts-morph";
import { type CompilerConfig, stringsIn } from "../manifests.js";

const LENIENT: ts.CompilerOptions = {
  allowJs: true,
  checkJs: true,
  esModuleInterop: true,
  jsx: ts.JsxEmit.Preserve,
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  resolveJsonModule: true,
  target: ts.ScriptTarget.ESNext,
  types: [],
};

const PARTS_OF_STRICT = [
  "noImplicitAny",
  "noImplicitThis",
  "strictBindCallApply",
  "strictBuiltinIteratorReturn",
  "strictFunctionTypes",
  "strictNullChecks",
  "useUnknownInCatchVariables",
];
const BEYOND_STRICT = ["exactOptionalPropertyTypes", "experimentalDecorators", "noUncheckedIndexedAccess"];

/** Without a config it is strict, as the compiler now is. So is nearly every config that a package offers. */
export function optionsFrom(config: CompilerConfig | undefined): ts.CompilerOptions {
  const written = config?.options ?? {};
  const isStrict = written.strict ?? (!config || config.extendsDependency);
  const hasDom = written.lib === undefined || stringsIn(written.lib).some((name) => /^dom$/i.test(name));
  return {
    ...LENIENT,
    lib: hasDom ? ["lib.esnext.d.ts", "lib.dom.d.ts"] : ["lib.esnext.d.ts"],
    ...Object.fromEntries(PARTS_OF_STRICT.map((flag) => [flag, (written[flag] ?? isStrict) === true])),
    ...Object.fromEntries(BEYOND_STRICT.map((flag) => [flag, written[flag] === true])),
  };
}
