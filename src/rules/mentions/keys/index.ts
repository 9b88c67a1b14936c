/** Finds the mentions of a lost key that were left behind. What counts as a use depends on who defined the key. */

import type { KeyKind } from "../../../artifacts/names/key-definition.js";
import type { LostKey } from "../../../changes/keys.js";
import type { Context } from "../../rule.js";
import { usesOfInput } from "./action-inputs.js";
import { usesOfCodeKey } from "./code-keys.js";
import { usesOnCommandLines } from "./command-lines.js";
import { readersOfDataKey, usesOfSchemaName } from "./data-keys.js";
import { importsOfDependency, usesOfManifestKey } from "./manifest-keys.js";
import { asPrefixedVariable } from "./prefixed-variables.js";
import type { Leftover } from "./search.js";
import { usesOfStyleVariable } from "./style-variables.js";

const SEARCHES: Readonly<Record<KeyKind, (context: Context, key: LostKey) => Promise<Leftover[]>>> = {
  environment: usesOfCodeKey,
  route: usesOfCodeKey,
  serialised: usesOfCodeKey,
  setting: usesOfCodeKey,
  literal: usesOfCodeKey,
  flag: usesOnCommandLines,
  command: usesOnCommandLines,
  dependency: importsOfDependency,
  package: usesOfManifestKey,
  feature: usesOfManifestKey,
  script: usesOfManifestKey,
  option: usesOfManifestKey,
  variable: usesOfManifestKey,
  target: usesOfManifestKey,
  input: usesOfInput,
  style: usesOfStyleVariable,
  model: usesOfSchemaName,
  data: readersOfDataKey,
};

export const leftoversOf = async (context: Context, key: LostKey): Promise<Leftover[]> => [
  ...(await SEARCHES[key.kind](context, key)),
  ...(await asPrefixedVariable(context, key)),
];
