/** Where a name or a path is written outside code: in docs, configs, fixtures, comments and strings. */

import type { Graph } from "../../graph/graph.js";
import type { Entity } from "../../graph/unit.js";
import { isSourcePath } from "../../languages/index.js";
import { nameOf, stemOf } from "../../model/paths.js";
import type { Role } from "../../model/report.js";
import { isHistory, isVendored } from "../../model/roles.js";
import { contains, isDistinctive, occurrences, type Span } from "../../model/text.js";
import { LEDGER_FILE } from "../../review/ledger.js";
import { roleOfPath } from "../symbols.js";

export interface Mention {
  path: string;
  line: number;
  role: Role;
}

type Accepts = (text: string, span: Span) => boolean;

/** Source files are parsed to tell their comments and strings from code, so only `maxSources` of them are read. */
function mentionsOf(graph: Graph, term: string, maxSources: number, accepts: Accepts): Mention[] {
  const { tree } = graph;
  const paths = tree
    .search(term)
    .filter((path) => path !== LEDGER_FILE && !isVendored(path) && !isHistory(path, isSourcePath(path)));
  return [...paths.filter((path) => !isSourcePath(path)), ...paths.filter(isSourcePath).slice(0, maxSources)].flatMap(
    (path) => {
      const lines = tree.lines(path);
      if (!lines) return [];
      return [...occurrences(lines.text, term)].flatMap((span): Mention[] => {
        if (!accepts(lines.text, span)) return [];
        const facts = graph.factsOf(path);
        const isIn = (spans: readonly Span[]) => spans.some((around) => contains(around, span.start));
        const line = lines.lineAt(span.start);
        if (facts && isIn(facts.comments)) return [{ path, line, role: "comment" }];
        return !facts || isIn(facts.strings) ? [{ path, line, role: roleOfPath(path) }] : [];
      });
    },
  );
}

/** A name that could be a plain word counts only where it is written as code. */
export function textMentions(graph: Graph, { name, owner }: Entity, maxSources = 0): Mention[] {
  return mentionsOf(graph, name, maxSources, (text, { start, end }) => {
    if (isDistinctive(name)) return true;
    const before = text.slice(Math.max(0, start - 80), start);
    if (owner?.name && [".", "::", "#"].some((joint) => before.endsWith(owner.name + joint))) return true;
    if (owner && !text.includes(owner.name)) return false;
    return /(`|\w[.:#])$/.test(before) || text[end] === "(";
  });
}

/** The whole path, or the name alone where nothing else has it. */
export function pathMentions(graph: Graph, path: string, maxSources: number): Mention[] {
  const isOnlyOne = graph.tree.filesNamed(nameOf(path)).length === 1 && stemOf(path) !== nameOf(path);
  const isPlainWord = /^\w+$/.test(path);
  return mentionsOf(graph, isOnlyOne ? nameOf(path) : path, maxSources, (text, { start, end }) => {
    if (text[start - 1] === "-" || /^(-|\.\w)/.test(text.slice(end, end + 2))) return false;
    return !isPlainWord || text[end] === "/" || /["'`/]/.test(text[start - 1] ?? "");
  });
}
