/** The places where a value meets a declared type: assignments, returns, the fields of literals and arguments. */

import type { Graph } from "../../graph/graph.js";
import { entitiesOf, type Meaning } from "../../graph/meaning.js";
import { clashes, primitiveOf, shapeOfFunction } from "../../graph/type-fit.js";
import type { Entity, Unit } from "../../graph/unit.js";
import type { Traits } from "../../languages/language.js";
import { remember } from "../../model/collections.js";
import type { Assignment, Expression, Reference } from "../../model/facts.js";
import type { CodeContext } from "../rule.js";
import { isSameType } from "./types.js";

export interface AffectedFlow {
  unit: Unit;
  flow: Assignment;
  before: { unit: Unit; flow: Assignment };
}

/** How many locals a value is followed through. */
const MAX_HOPS = 3;

/** By the functions of a file that are still unread, a list that is replaced whenever its facts grow. */
const known = new WeakMap<object, Assignment[]>();

export function flowsIn({ facts }: Unit): Assignment[] {
  return remember(known, facts.unread ?? facts, () => [
    ...facts.assignments,
    ...facts.references.flatMap(({ call, scope }, index) =>
      (call?.arguments ?? []).flatMap(({ start, end, value, spread }, position): Assignment[] => {
        const target: Expression = { kind: "parameter", of: { kind: "reference", index }, position };
        return spread || value.kind === "unknown" ? [] : [{ start, end, scope, value, target }];
      }),
    ),
  ]);
}

/** The references that decide the type of an expression, with those behind the locals that it reads. */
function referencesIn(unit: Unit, expression: Expression | undefined, hops = MAX_HOPS): Reference[] {
  if (expression && "of" in expression) return referencesIn(unit, expression.of, hops);
  const reference = expression?.kind === "reference" ? unit.facts.references[expression.index] : undefined;
  if (!reference) return [];
  if (reference.receiver) return [reference, ...referencesIn(unit, reference.receiver, hops)];
  const local = unit
    .named(reference.name)
    .findLast(({ declaration }) => (declaration.visibleFrom ?? Infinity) <= reference.start);
  return [reference, ...(hops > 0 ? referencesIn(unit, local?.declaration.value, hops - 1) : [])];
}

export const sourcesOf = (graph: Graph, unit: Unit, expression: Expression): Entity[] =>
  referencesIn(unit, expression).flatMap((reference) => entitiesOf(graph.resolve(unit, reference)));

/** The flows that the patch left as they were, and that involve something whose type or signature it changed. */
export function affectedFlows({ head, patch, uses }: CodeContext, unit: Unit): AffectedFlow[] {
  const isRetyped = ({ kind }: { kind: string }) => kind === "type" || kind === "signature" || kind === "supertypes";
  const changesNamed = (name: string) => uses.namesakes.changesNamed(name, unit.language);
  const names = new Set([...uses.namesIn(unit)].filter((name) => changesNamed(name).some(isRetyped)));
  const twins = uses.twinsOf(unit);
  if (!twins || names.size === 0) return [];
  const meansRetyped = (reference: Reference) =>
    names.has(reference.name) &&
    entitiesOf(head.resolve(unit, reference)).some((entity) => patch.changesTo(entity).some(isRetyped));
  const flows = flowsIn(unit);
  return flows.flatMap((flow) => {
    const enclosing = unit.ownerOf(flow.scope);
    const isAffected =
      (enclosing && patch.changesTo(enclosing).some(isRetyped)) ||
      [flow.value, flow.target].some((side) => referencesIn(unit, side).some(meansRetyped));
    const old = isAffected ? twins.among(flowsIn(twins.before), flows, flow) : undefined;
    return old && twins.haveSameText(old, flow) ? [{ unit, flow, before: { unit: twins.before, flow: old } }] : [];
  });
}

/** Whether a value is known to be of the expected type, which shows that both sides were understood. */
export function fitsExactly(graph: Graph, value: Meaning, expected: Meaning, traits: Traits): boolean {
  if (clashes(graph, value, expected, traits)) return false;
  if (value.kind === "instance" && expected.kind === "instance")
    return graph.hierarchy.isSubtype(value.type, expected.type);
  if (shapeOfFunction(graph, value) && shapeOfFunction(graph, expected)) return true;
  const primitive = primitiveOf(value, traits);
  return isSameType(value, expected) || (primitive !== undefined && primitive === primitiveOf(expected, traits));
}
