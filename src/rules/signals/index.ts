import { outdatedMock } from "../mocks/outdated-mock.js";
import type { Rule } from "../rule.js";
import { brokenCoupling } from "./broken-coupling.js";
import { deprecatedUse } from "./deprecated-use.js";
import { divergedCopy } from "./diverged-copy.js";
import { driftedValue } from "./drifted-value.js";
import { missedCoChange } from "./missed-co-change.js";
import { newOrphan } from "./new-orphan.js";
import { outdatedCatch } from "./outdated-catch.js";
import { outdatedMessage } from "./outdated-message.js";
import { outdatedStub } from "./outdated-stub.js";
import { outdatedTranslation } from "./outdated-translation.js";
import { uneditedSibling } from "./unedited-sibling.js";
import { unfinishedMigration } from "./unfinished-migration.js";
import { unmetTask } from "./unmet-task.js";
import { unregisteredMember } from "./unregistered-member.js";
import { untouchedDependent } from "./untouched-dependent.js";

/** Rules about unfinished work that still compiles, from the most specific to the least. */
export const SIGNAL_RULES: readonly Rule[] = [
  brokenCoupling,
  unmetTask,
  outdatedStub,
  outdatedMock,
  outdatedCatch,
  deprecatedUse,
  driftedValue,
  outdatedMessage,
  unregisteredMember,
  outdatedTranslation,
  newOrphan,
  unfinishedMigration,
  uneditedSibling,
  divergedCopy,
  missedCoChange,
  untouchedDependent,
];
