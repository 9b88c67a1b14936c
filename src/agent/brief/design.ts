import { instanceOfType } from "../../graph/hierarchy.js";
import { subtypesOf } from "../../graph/referrers.js";
import type { Entity } from "../../graph/unit.js";
import { isDefined } from "../../model/collections.js";
import { isCallable, isType } from "../../model/facts.js";
import { contains } from "../../model/text.js";
import { overridersOf, roleOfPath } from "../symbols.js";
import {
  type Citation,
  citeAt,
  citeDeclaration,
  citeReferrers,
  code,
  type Pair,
  type Research,
  type Statement,
  state,
} from "./statement.js";

const RAISED =
  /\b(?:raise|throw(?: new)?) +((?:\w+(?:\.|::))*[A-Z]\w*|std::\w+)|\b(panic!?|bail!|errors\.New|fmt\.Errorf|Err)\(/g;

/** Design and contracts: the subject's signature, its hierarchy, the errors that it raises and the tests that pin it. */
export function askDesign(research: Research, subject: Entity): Pair {
  const name = code(subject.qualifiedName);
  const inTests = research
    .referrers(subject)
    .certain.filter(({ unit, reference }) => roleOfPath(unit.path) === "test" && reference.usage !== "import");
  const tests = state("Tests use it in", citeReferrers(research, inTests));
  return {
    kind: "design",
    question: `What does ${name} promise, and what pins that?`,
    answer: [
      ...state("It is declared as", citeDeclaration(subject, code(signatureOf(subject)))),
      ...hierarchyOf(research, subject),
      ...tests,
      ...state("It raises", errorsOf(subject), 4),
    ],
    gaps: tests.length > 0 ? [] : [`No test was found that uses ${name} directly.`],
  };
}

/** From the start of the name's line to the end of the line on which the parameters close. */
function signatureOf({ unit: { lines }, declaration, line }: Entity): string {
  const last = isCallable(declaration) ? declaration.parameters?.at(-1) : undefined;
  const closing = last ? lines.text.indexOf(")", last.end) : -1;
  const end = lines.spanOf(contains(declaration.extent, closing) ? lines.lineAt(closing) : line).end;
  return lines.slice({ start: lines.spanOf(line).start, end }).replace(/\s*[{:]\s*$/, "");
}

function hierarchyOf({ graph, filesToRead }: Research, subject: Entity): Statement[] {
  const cite = (entities: readonly Entity[]) =>
    entities.filter(({ path }) => roleOfPath(path) === "code").flatMap((entity) => citeDeclaration(entity));
  if (isType(subject.declaration)) {
    const supertypes = graph.hierarchy
      .supertypes(instanceOfType(subject))
      .flatMap((type) => (type.kind === "instance" ? [type.type] : []));
    return [
      ...state("Its supertypes are", cite(supertypes)),
      ...state("Its subtypes are", cite(subtypesOf(graph, subject, filesToRead(subject).length))),
    ];
  }
  if (!subject.isMember || subject.kind === "constructor") return [];
  const paths = filesToRead(subject);
  const overriders = overridersOf(graph, subject, paths.map((path) => graph.unit(path)).filter(isDefined));
  return [
    ...state("It overrides", cite(graph.hierarchy.overridden(subject))),
    ...state("It is overridden by", cite(overriders)),
  ];
}

function errorsOf({ unit, declaration, text }: Entity): Citation[] {
  const prose = [...unit.facts.comments, ...unit.facts.strings];
  const found = new Map<string, Citation[]>();
  for (const { 1: type, 2: call = "", index } of text.matchAll(RAISED)) {
    const [error, offset] = [type ?? call, declaration.extent.start + index];
    if (!found.has(error) && !prose.some((span) => contains(span, offset)))
      found.set(error, citeAt(unit, offset, error));
  }
  return [...found.values()].flat();
}
