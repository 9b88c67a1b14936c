/** What C and C++ refuse of one file. All of it is found once the facts have their written places. */

import { groupBy } from "../../base/collections.js";
import { escapeRegExp, type Span } from "../../base/text.js";
import type { Declaration, FileFacts, Flaw, Reference } from "../../model/facts.js";
import { redeclarations } from "../flaws.js";
import type { Source } from "./source.js";

/** What the reader notes on its way. */
export interface Notes {
  /** For each lambda that captures only what it lists, by its scope: those names. */
  captures: Map<number, ReadonlySet<string>>;
  /** The locals that a lambda may use uncaptured, since they are static or constant. */
  lasting: Set<number>;
}

export function flawsOf(facts: FileFacts, source: Source, notes: Notes): Flaw[] {
  if (facts.errors.length > 0) return [];
  return [
    ...(source.isCpp ? uncaptured(facts, source, notes) : redeclarations(facts.declarations, asDefinition)),
    ...strayJumps(facts, source),
  ];
}

/** Without overloads, a function that every build has may have only one body. */
const asDefinition = ({ kind, scope, body, flags = [] }: Declaration): string | undefined =>
  kind === "function" &&
  scope === 0 &&
  body !== undefined &&
  flags.every((flag) => /^(lenient|unique-body)$/.test(flag))
    ? ""
    : undefined;

/** Each `goto` whose function writes no such label, in any branch of an `#if`, and gets none from a macro. */
function strayJumps({ declarations, unexpanded = [] }: FileFacts, { written, code, text }: Source): Flaw[] {
  const targets = written.tokens.filter((token, at) => token.kind === "word" && written.textAt(at - 1) === "goto");
  if (targets.length === 0) return [];
  const functions = declarations.filter(({ body, parameters }) => body !== undefined && parameters);
  const made = new Set(code.tokens.filter((_, at) => code.textAt(at + 1) === ":").map((token) => token.text));
  return targets.flatMap(({ text: label, start, end }) => {
    const isAround = (span: Span) => span.start <= start && end <= span.end;
    const around = functions.find(({ extent }) => isAround(extent))?.extent;
    if (!around || unexpanded.some((use) => around.start <= use.start && use.start < around.end)) return [];
    const labelled = new RegExp(`\\b${escapeRegExp(label)}\\s*:`);
    if (labelled.test(text.slice(around.start, around.end)) || (made.has(label) && !labelled.test(text))) return [];
    const message = `the function around this \`goto\` has no label \`${label}\``;
    return { start, end, message, help: "use the label as it is now", needsTwin: true };
  });
}

const UNEVALUATED = /\b(sizeof|decltype|alignof|typeid|noexcept)\b[^;]*$/;

function uncaptured(facts: FileFacts, { text }: Source, { captures, lasting }: Notes): Flaw[] {
  if (captures.size === 0) return [];
  const { declarations, references, scopes } = facts;
  const byPlace = groupBy(declarations.entries(), ([, { scope, name }]) => `${scope} ${name}`);
  const needsCapture = ({ name, start, scope: innermost }: Reference): boolean => {
    let isShutOut = false;
    for (let index = innermost; scopes[index]?.kind === "block"; index = scopes[index]?.parent ?? -1) {
      const meant = byPlace.get(`${index} ${name}`)?.findLast(([, each]) => each.start <= start);
      if (meant) return isShutOut && /^(variable|parameter)$/.test(meant[1].kind) && !lasting.has(meant[0]);
      isShutOut ||= captures.get(index)?.has(name) === false;
    }
    return false;
  };
  const isEvaluated = ({ start, end }: Reference) =>
    !text.startsWith("::", end) && !UNEVALUATED.test(text.slice(text.lastIndexOf("\n", start), start));
  return references
    .filter((each) => !each.receiver && !each.lenient && !each.expanded && needsCapture(each) && isEvaluated(each))
    .map(({ name, start, end }) => ({
      start,
      end,
      message: `the lambda around this does not capture \`${name}\``,
      help: "capture it, or pass it in",
    }));
}
