/** Finds declarations from the names that people write for them. */

import type { Graph } from "../graph/graph.js";
import type { Entity, Unit } from "../graph/unit.js";
import { isSourcePath } from "../languages/index.js";
import { hasFlag, isCallable, isType } from "../model/facts.js";
import type { Role } from "../model/report.js";
import { roleOf } from "../model/roles.js";
import { contains, escapeRegExp, occurrences } from "../model/text.js";

const DECLARING_WORD =
  /\b(def|class|fn|func|function\*?|struct|interface|enum|trait|type|record|union|mod|define)\s+(\([^()]*\)\s*)?$/;
const BINDING_WORD = /^\s*(\w+\s+)*(const|let|var|static)\s+$/;
/** What stands before a name that is declared with its type: `static int *`. */
const TYPE_BEFORE =
  /^\s*(?!(return|else|new|throw|await|yield|if|elif|assert|not|raise|case|while|with|for)\b)\w[\w:<>[\], *&]*[ *&:]$/;
const LONGEST_LEAD = 120;

export const roleOfPath = (path: string): Role => roleOf(path, isSourcePath(path));

/** Whether it is a thing of its own that other code can name. */
export function isSymbol(entity: Entity): boolean {
  const { kind, name, declaration } = entity;
  if (name === "" || kind === "import" || kind === "extension" || kind === "parameter" || kind === "type-parameter")
    return false;
  return !entity.isLocal && !hasFlag(declaration, "synthetic") && !hasFlag(declaration, "forward");
}

/**
 * From the text alone, how much a file looks as if it declares a name: 2 after a keyword, 1 after a type or before a
 * value, else 0. It only decides what is worth parsing.
 */
export function declarationHint(text: string, name: string): number {
  let hint = 0;
  for (const { start, end } of occurrences(text, name)) {
    const lead = text.slice(Math.max(0, start - LONGEST_LEAD), start);
    const before = lead.slice(lead.lastIndexOf("\n") + 1);
    if (DECLARING_WORD.test(before)) return 2;
    const after = text.slice(end, end + LONGEST_LEAD);
    const isTyped = /^(\(|;| =)/.test(after) && TYPE_BEFORE.test(before);
    const isMethod = before.trim() === "" && /^\(.*\{\n/.test(after);
    if (isTyped || isMethod || BINDING_WORD.test(before) || (before === "" && /^( =|:)/.test(after))) hint = 1;
  }
  return hint;
}

/** Whether the parts before a name are, in order, among the folders, file and owners of a declaration. */
export function fitsQualifiers({ path, qualifiedName, unit }: Entity, qualifiers: readonly string[]): boolean {
  const owners = qualifiedName.split(".").slice(0, -1);
  const chain = [...path.split(/[/.]/), ...(unit.facts.package?.split(".") ?? []), ...owners].join(" ");
  return new RegExp(qualifiers.map((part) => `(^| )${escapeRegExp(part)}(?= |$)`).join(".*")).test(chain);
}

/** The innermost function or type around an offset that other code can name. */
export function symbolAround(unit: Unit, offset: number): Entity | undefined {
  const around = unit.entities.filter(({ declaration }) => contains(declaration.extent, offset));
  return around.findLast(
    (entity) => (isCallable(entity.declaration) || isType(entity.declaration)) && isSymbol(entity),
  );
}

/** The members in these files that override one. */
export function overridersOf(graph: Graph, member: Entity, units: Iterable<Unit>): Entity[] {
  return [...units]
    .flatMap((unit) => unit.named(member.name))
    .filter((other) => other !== member && other.isMember && graph.hierarchy.overridden(other).includes(member));
}
