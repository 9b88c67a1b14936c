/** Whether anything in the head tree still answers to a name that the patch took away. */

import { roleAt } from "../artifacts/names/mentions.js";
import type { Graph } from "../graph/graph.js";
import type { Entity, Unit } from "../graph/unit.js";
import { isSourcePath } from "../languages/index.js";
import { hasFlag, isData, type Reference } from "../model/facts.js";
import { isAmalgamation } from "../model/roles.js";
import { isDistinctive, type Span, wordsOf } from "../model/text.js";
import type { GoneName } from "./gone-names.js";
import type { Patch } from "./patch.js";

/** An `echoed` name lives on only in things that took it from the lost declaration, such as locals and overrides. */
export type Survival = "kept" | "echoed" | "gone";

interface Sides {
  base: Graph;
  head: Graph;
  patch: Patch;
}

/** A plain word that more source files hold is sure to mean something else in one of them. */
const MAX_FILES_FOR_PLAIN_WORD = 12;

export function survivalOf({ name, losses }: GoneName, sides: Sides): Survival {
  const { head, patch } = sides;
  const olds = losses.map(({ before }) => before);
  const isInherited = ({ unit: { language }, declaration }: Entity) =>
    language.traits.commonMembers.has(name) ||
    language.traits.universalMembers.has(name) ||
    (hasFlag(declaration, "override") && olds.length === 1);
  if (olds.some(isInherited) || !losses.some(({ kind }) => kind === "renamed" || kind === "removed")) return "kept";
  const isTouched = (path: string) => Number(patch.fileAtHead(path) !== undefined);
  const isCommonWord = !isDistinctive(name) && !/^[A-Z]\w*[a-z][A-Z]|_/.test(name);
  const paths = head.tree.searchWhere(
    name,
    (path) => isSourcePath(path) && roleAt(path) !== "fixture",
    isCommonWord ? MAX_FILES_FOR_PLAIN_WORD + 1 : undefined,
  );
  if (isCommonWord && paths.length > MAX_FILES_FOR_PLAIN_WORD) return "kept";
  let survival: Survival = "gone";
  for (const path of paths.sort((a, b) => isTouched(b) - isTouched(a))) {
    const unit = head.unitNaming(path, name);
    for (const sign of unit && !isAmalgamation(unit.lines.text) ? signsIn(unit, name, olds, sides) : []) {
      if (sign === "kept" || (sign === "echoed" && !isDistinctive(name))) return "kept";
      if (sign === "echoed") survival = sign;
    }
  }
  return survival;
}

function* signsIn(unit: Unit, name: string, olds: readonly Entity[], sides: Sides): Generator<Survival> {
  const { base, head, patch } = sides;
  const { lines, facts, language } = unit;
  const isWritten = ({ start }: Span) => patch.wrote(unit.path, lines.lineAt(start));
  const isEcho = (entity: Entity) => {
    if (entity.kind === "parameter") return !language.traits.keywordArguments;
    if (entity.isLocal || (entity.isMember && entity.owner?.name === "")) return true;
    const old = entity.isMember ? patch.predecessorOf(entity) : undefined;
    return old !== undefined && base.hierarchy.overridden(old).some((parent) => olds.includes(parent));
  };
  for (const entity of unit.named(name)) {
    if (entity.kind === "import" || entity.kind === "extension" || hasFlag(entity.declaration, "out-of-line")) continue;
    yield isEcho(entity) && !isWritten(entity.declaration) ? "echoed" : "kept";
  }
  const references = unit.referencesTo(name);
  const isKey = (string: Span) =>
    lines.slice(string) === name &&
    !references.some(({ start }) => start === string.start) &&
    !/attr\(/.test(lines.line(lines.lineAt(string.start)));
  const mayBeKey = olds.every(({ declaration }) => isData(declaration)) && roleAt(unit.path) === "code";
  // A string by which another file still looks up a renamed or long name is likely to be left over itself.
  const isLeftOver = olds.every(
    (old) =>
      patch.headPathOf(old.path) !== unit.path &&
      (patch.successorOf(old) || (wordsOf(name).length > 2 && !patch.fileAtHead(unit.path))),
  );
  for (const string of mayBeKey ? facts.strings.filter(isKey) : [])
    yield isLeftOver && !isWritten(string) ? "echoed" : "kept";
  const signOf = (reference: Reference): Survival => {
    const meaning = head.resolve(unit, reference);
    if (meaning.kind === "missing" || meaning.kind === "unknown") return isWritten(reference) ? "kept" : "gone";
    if (!olds.some((old) => old.unit.language.family === language.family)) return "gone";
    const echoes = meaning.kind === "declared" ? meaning.entities.every(isEcho) : reference.usage === "key";
    return echoes && !isWritten(reference) ? "echoed" : "kept";
  };
  for (const reference of references) yield signOf(reference);
}
