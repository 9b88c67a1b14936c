/** Types that satisfied an interface by having its methods, and no longer do. */

import type { Graph } from "../../graph/graph.js";
import { instanceOfType } from "../../graph/hierarchy.js";
import { entitiesOf, type Meaning } from "../../graph/meaning.js";
import { sourcesMentioning } from "../../graph/referrers.js";
import type { Entity } from "../../graph/unit.js";
import { unique } from "../../model/collections.js";
import type { Expression } from "../../model/facts.js";
import { isDistinctive } from "../../model/text.js";
import type { Context, Proposal } from "../rule.js";
import { changeTo, unreachable } from "./causes.js";
import { agreesFully, type Couple, strictDisagreement } from "./shapes.js";

const dutiesOf = (graph: Graph, contract: Entity) =>
  [contract, ...graph.hierarchy.ancestry(contract).ancestors]
    .flatMap(({ members }) => members)
    .filter(({ kind }) => kind === "method");

const methodOf = (graph: Graph, type: Entity, name: string): Meaning =>
  graph.members.ofType(instanceOfType(type), { name, from: type.unit });

export function* brokenImplicitImplementations(context: Context): Iterable<Proposal> {
  const { head, patch, uses } = context;
  const units = uses.units.filter(({ language }) => language.traits.interfaces === "implicit");
  const changed = patch.symbols.filter(
    ({ kind, before, after }) => kind !== "edited" && ((before ?? after)?.kind === "method" || kind === "supertypes"),
  );
  if (units.length === 0 || changed.length === 0) return;
  const changedTypes = changed.flatMap(({ before, after }) => {
    const old = before && (before.isMember ? context.base.hierarchy.typeOf(before) : before);
    return (
      (old ? patch.successorOf(old) : after?.isMember && after.owner?.kind === "interface" ? after.owner : undefined) ??
      []
    );
  });
  const methods = units
    .flatMap((unit) => [...uses.namesIn(unit)].flatMap((name) => unit.named(name)))
    .filter(({ kind }) => kind === "method");
  const holders = unique([...changedTypes, ...methods.flatMap((method) => head.hierarchy.typeOf(method) ?? [])]);
  for (const contract of holders.filter(({ kind }) => kind === "interface")) {
    for (const type of holders.filter(({ kind }) => kind !== "interface")) {
      if (changedTypes.includes(contract) || changedTypes.includes(type)) yield* examine(context, contract, type);
    }
  }
}

/** Each method of the interface with the type's own, or nothing if the type lacks one. */
function couplesInBase({ base, patch }: Context, contract: Entity, type: Entity): Couple[] | undefined {
  const [oldContract, oldType] = [patch.predecessorOf(contract), patch.predecessorOf(type)];
  if (!oldContract || !oldType) return undefined;
  const couples: Couple[] = [];
  for (const model of dutiesOf(base, oldContract)) {
    const [own] = entitiesOf(methodOf(base, oldType, model.name));
    if (own?.kind !== "method" || !agreesFully({ own, model }) || own.declaration.results !== model.declaration.results)
      return undefined;
    couples.push({ own, model });
  }
  return couples.length > 0 ? couples : undefined;
}

function* examine(context: Context, contract: Entity, type: Entity): Iterable<Proposal> {
  const { head, patch } = context;
  const couples = couplesInBase(context, contract, type);
  for (const model of couples ? dutiesOf(head, contract) : []) {
    const was = couples?.find((couple) => couple.model === patch.predecessorOf(model));
    const found = methodOf(head, type, model.name);
    const [own] = entitiesOf(found);
    const problem = own && strictDisagreement(head, { own, model }, was);
    if (own ? !problem : found.kind !== "missing") continue;
    const ofContract =
      changeTo(context, [model], ["renamed", "signature", "type", "added"]) ??
      changeTo(context, [contract], ["supertypes"]);
    const change = ofContract ?? changeTo(context, was ? [was.own] : [], ["renamed", "removed", "signature", "type"]);
    const stale = own ?? (was && patch.successorOf(was.own));
    if (!change || (stale && !head.hierarchy.isSameType(head.hierarchy.typeOf(stale), type))) continue;
    const isProven = isUsedAs(context, type, contract);
    const isTelling = couples && (couples.length > 1 || couples.some((couple) => isDistinctive(couple.model.name)));
    if (!isProven && !(ofContract && isTelling)) continue;
    const gap = found.kind === "missing" && !was ? found.open[0] : undefined;
    const place = stale ?? type;
    const isRenamed = !own && stale && ofContract?.kind === "renamed" && stale.name === was?.model.name;
    yield {
      path: place.path,
      span: place.declaration,
      message: `\`${type.name}\` no longer implements \`${contract.name}\`: ${problem ? `\`${model.name}\` ${problem.detail}` : `it lacks \`${model.name}\``}`,
      help: isRenamed ? `rename it to \`${model.name}\`` : `match ${model.path}:${model.line}`,
      cause: change.cause,
      doubt: unreachable(
        isProven
          ? (problem?.doubt ?? (gap && `${gap} may supply it`))
          : `nothing shows that it is used as a \`${contract.name}\``,
      ),
      edit: isRenamed ? { span: stale.declaration, text: model.name } : undefined,
      weight: 0.85,
    };
  }
}

/** Whether a value of the type is assigned, returned or passed where the interface is expected. */
function isUsedAs({ head, config }: Context, type: Entity, contract: Entity): boolean {
  const is = (value: Meaning, wanted: Entity): boolean =>
    value.kind === "outside"
      ? value.arguments.length === 1 && value.arguments.every((inner) => is(inner, wanted))
      : value.kind === "instance" && head.hierarchy.isSubtype(value.type, wanted);
  const paths = sourcesMentioning(head, type.unit.language, type.name).slice(0, config.limits.maxFilesPerName);
  return paths.some((path) => {
    const unit = head.unit(path);
    if (!unit) return false;
    const converts = (scope: number, value: Expression, target: Expression) =>
      is(head.evaluate(unit, scope, value), type) && is(head.evaluate(unit, scope, target), contract);
    return (
      unit.facts.assignments.some(({ scope, value, target }) => converts(scope, value, target)) ||
      unit.facts.references.some(({ call, scope }, index) =>
        call?.arguments.some(({ value }, position) =>
          converts(scope, value, { kind: "parameter", of: { kind: "reference", index }, position }),
        ),
      )
    );
  });
}
