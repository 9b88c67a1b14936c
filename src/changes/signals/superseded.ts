/** Declarations that still work, but that the patch deprecated or reduced to a shim. */

import type { Entity } from "../../graph/unit.js";
import { hasFlag, isCallable } from "../../model/facts.js";
import type { Cause } from "../../model/report.js";
import { editsOf } from "./edits.js";
import type { Graphs } from "./siblings.js";
import { looksLikeComment } from "./tokens.js";

const MARK = /@deprecated\b|\bDeprecated:|\.\. deprecated::/i;
const MARKED_LINE = /deprecat/i;
const WARNING = /\bwarn\w*\(.*?(DeprecationWarning|deprecated)/s;
const MIN_BODY_LINES = 3;

export interface Superseded {
  entity: Entity;
  /** What a shim forwards to. A deprecation has none. */
  successor?: string;
  cause: Cause;
}

export function* supersededDeclarations(graphs: Graphs): Generator<Superseded> {
  const { head, patch } = graphs;
  for (const { path, added } of editsOf(graphs).files) {
    const unit = added.some(({ text }) => MARKED_LINE.test(text)) ? head.unit(path) : undefined;
    for (const entity of unit?.entities ?? []) {
      const before = entity.isLocal ? undefined : patch.predecessorOf(entity);
      if (!before || !isDeprecated(entity) || isDeprecated(before)) continue;
      const { name, line } = entity;
      yield { entity, cause: { kind: "deprecated", name, path, line, summary: `deprecated \`${name}\`` } };
    }
  }
  const added = new Set(patch.symbols.flatMap(({ kind, after }) => (kind === "added" && after ? [after.name] : [])));
  for (const { kind, before, after: entity } of patch.symbols) {
    if (kind !== "edited" || !before || !entity || !isCallable(entity.declaration) || isDeprecated(entity)) continue;
    const [statement = "", ...others] = bodyOf(entity);
    const successor = /^(?:return )?(?:await )?(?:\w+(?:\.|::|->))*(\w+)\(.*\);?$/.exec(statement)?.[1];
    if (
      !successor ||
      others.length > 0 ||
      successor === entity.name ||
      !added.has(successor) ||
      bodyOf(before).length < MIN_BODY_LINES
    )
      continue;
    const { name, path, line } = entity;
    const summary = `made \`${name}\` a shim for \`${successor}\``;
    yield { entity, successor, cause: { kind: "deprecated", name, newName: successor, path, line, summary } };
  }
}

export function isDeprecated(entity: Entity): boolean {
  const { declaration, unit } = entity;
  if (hasFlag(declaration, "deprecated")) return true;
  for (
    let line = unit.lines.lineAt(declaration.extent.start) - 1;
    line >= 1 && looksLikeComment(unit.lines.line(line));
    line -= 1
  ) {
    if (MARK.test(unit.lines.line(line)) && entity.kind !== "parameter") return true;
  }
  // A warning further down, under a condition, is about an argument and not about the function.
  const [first = "", ...next] = isCallable(declaration) ? bodyOf(entity) : [];
  return /\bwarn\w*\(/.test(first) && WARNING.test([first, ...next.slice(0, 4)].join(" "));
}

/** The lines of a function after its signature, without comments and lone braces. */
function bodyOf({ declaration, unit: { lines, facts } }: Entity): string[] {
  const signatureEnd = lines.lineAt(declaration.parameters?.at(-1)?.end ?? declaration.end);
  const comments = facts.comments.filter(
    ({ start, end }) => start > declaration.start && end <= declaration.extent.end,
  );
  const body: string[] = [];
  for (let line = signatureEnd + 1; line <= lines.lineAt(declaration.extent.end - 1); line += 1) {
    const [text, { end }] = [lines.line(line).trim(), lines.spanOf(line)];
    const isComment = comments.some((comment) => comment.start <= end - text.length + 3 && comment.end >= end - 3);
    if (/^[^)]*\w/.test(text) && !isComment) body.push(text);
  }
  return body;
}
