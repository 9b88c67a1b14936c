import { argumentType } from "./argument-type.js";
import { brokenSyntax } from "./broken-syntax.js";
import { calledProperty } from "./called-property.js";
import { extraArgument } from "./extra-argument.js";
import { inaccessibleMember } from "./inaccessible-member.js";
import { MENTION_RULES } from "./mention-rules.js";
import { mismatchedDefinition } from "./mismatched-definition.js";
import { mismatchedOverride } from "./mismatched-override.js";
import { mismatchedValue } from "./mismatched-value.js";
import { missingArgument } from "./missing-argument.js";
import { missingAwait } from "./missing-await.js";
import { missingField } from "./missing-field.js";
import { missingImplementation } from "./missing-implementation.js";
import { orphanedOverride } from "./orphaned-override.js";
import { PATH_RULES } from "./path-rules.js";
import { resultCount } from "./result-count.js";
import type { CodeContext, Rule } from "./rule.js";
import { shiftedArgument } from "./shifted-argument.js";
import { SIGNAL_RULES } from "./signal-rules.js";
import { staleImport } from "./stale-import.js";
import { staleReference } from "./stale-reference.js";
import { unresolvedReference } from "./unresolved-reference.js";

export const CODE_RULES: readonly Rule<CodeContext>[] = [
  brokenSyntax,
  staleImport,
  staleReference,
  unresolvedReference,
  missingArgument,
  extraArgument,
  shiftedArgument,
  argumentType,
  resultCount,
  mismatchedValue,
  missingAwait,
  calledProperty,
  inaccessibleMember,
  orphanedOverride,
  mismatchedOverride,
  missingImplementation,
  missingField,
  mismatchedDefinition,
];

/** These read the patch and the trees, and none of the resolved uses. */
export const PATCH_RULES: readonly Rule[] = [...PATH_RULES, ...MENTION_RULES, ...SIGNAL_RULES];

/** Where two rules say the same of one place, the earlier is reported. */
export const RULES: readonly Rule<CodeContext>[] = [...CODE_RULES, ...PATCH_RULES];
