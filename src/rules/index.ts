import { calledProperty } from "./calls/called-property.js";
import { extraArgument } from "./calls/extra-argument.js";
import { mismatchedForm } from "./calls/mismatched-form.js";
import { missingArgument } from "./calls/missing-argument.js";
import { missingAwait } from "./calls/missing-await.js";
import { resultCount } from "./calls/result-count.js";
import { shiftedArgument } from "./calls/shifted-argument.js";
import { mismatchedDefinition } from "./inheritance/mismatched-definition.js";
import { mismatchedOverride } from "./inheritance/mismatched-override.js";
import { mismatchedTwin } from "./inheritance/mismatched-twin.js";
import { missingImplementation } from "./inheritance/missing-implementation.js";
import { orphanedOverride } from "./inheritance/orphaned-override.js";
import { MENTION_RULES } from "./mentions/index.js";
import { circularImport } from "./names/circular-import.js";
import { inaccessibleMember } from "./names/inaccessible-member.js";
import { staleImport } from "./names/stale-import.js";
import { staleReference } from "./names/stale-reference.js";
import { unresolvedReference } from "./names/unresolved-reference.js";
import { PATH_RULES } from "./paths/index.js";
import type { Rule } from "./rule.js";
import { SIGNAL_RULES } from "./signals/index.js";
import { brokenSyntax } from "./syntax/broken-syntax.js";
import { illFormedCode } from "./syntax/ill-formed-code.js";
import { argumentType } from "./types/argument-type.js";
import { mismatchedOperand } from "./types/mismatched-operand.js";
import { mismatchedValue } from "./types/mismatched-value.js";
import { missingField } from "./types/missing-field.js";
import { missingMember } from "./types/missing-member.js";
import { withRejections } from "./types/rejections.js";
import { unhandledVariant } from "./types/unhandled-variant.js";

export const CODE_RULES: readonly Rule[] = [
  brokenSyntax,
  staleImport,
  staleReference,
  unresolvedReference,
  circularImport,
  missingArgument,
  extraArgument,
  shiftedArgument,
  argumentType,
  resultCount,
  mismatchedValue,
  mismatchedOperand,
  missingMember,
  unhandledVariant,
  missingAwait,
  calledProperty,
  mismatchedForm,
  inaccessibleMember,
  orphanedOverride,
  mismatchedOverride,
  missingImplementation,
  missingField,
  mismatchedDefinition,
  mismatchedTwin,
]
  .map(withRejections)
  .concat(illFormedCode);

/** Where two rules say the same of one place, the earlier is reported. */
export const RULES: readonly Rule[] = [...CODE_RULES, ...PATH_RULES, ...MENTION_RULES, ...SIGNAL_RULES];
